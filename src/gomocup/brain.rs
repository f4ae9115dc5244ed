//! Our engine behind the protocol: one line in, any number of lines out.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use super::info::Info;
use super::wire::{numbers, pass_point, points, spell};
use crate::board::{Color, Grid, Point, Size};
use crate::engine::{Analysis, Limits, Request};
use crate::pattern::Position;
use crate::player::{Chance, Level, Player, Settings, forced_move};
use crate::rules::{Board, Rule};

/// The protocol names stones by owner, not by colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Owner {
    Own,
    Opponent,
    /// A point of a finished five in a continuous game: taken, but nobody's.
    Nobody,
}

/// The command whose stones are being listed until `DONE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Listing {
    Board,
    Silent,
    Swap2,
}

type Reply = Result<Vec<String>, String>;

#[derive(Debug)]
pub struct Brain {
    info: Info,
    size: Option<Size>,
    /// Passes are among them, so that the counts still tell our colour.
    stones: Vec<(Point, Owner)>,
    listing: Option<Listing>,
    /// The first bad line of the listing, which `DONE` reports.
    complaint: Option<String>,
    player: Option<(usize, Player)>,
    chance: Chance,
    stop: Arc<AtomicBool>,
    asked: Instant,
    is_ended: bool,
}

fn say(line: impl Into<String>) -> Reply {
    Ok(vec![line.into()])
}

impl Brain {
    /// Setting `stop` ends a search at once. The `YXSTOP` line clears it again.
    pub fn new(stop: Arc<AtomicBool>, chance: Chance) -> Brain {
        let (info, stones, asked) = (Info::default(), Vec::new(), Instant::now());
        Brain {
            info,
            size: None,
            stones,
            listing: None,
            complaint: None,
            player: None,
            chance,
            stop,
            asked,
            is_ended: false,
        }
    }

    pub fn is_ended(&self) -> bool {
        self.is_ended
    }

    pub fn hear(&mut self, line: &str) -> Vec<String> {
        self.asked = Instant::now();
        let (command, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
        let reply = match (command.to_ascii_uppercase().as_str(), self.listing) {
            ("", _) => Ok(Vec::new()),
            ("DONE", Some(listing)) => self.done(listing),
            (_, Some(listing)) if !command.starts_with(char::is_alphabetic) => {
                let problem = self.list(line, listing).err();
                self.complaint = self.complaint.take().or(problem);
                Ok(Vec::new())
            }
            (command, _) => self.command(command, rest.trim()),
        };
        reply.unwrap_or_else(|problem| vec![format!("ERROR {problem}")])
    }

    fn command(&mut self, command: &str, rest: &str) -> Reply {
        match command {
            "START" | "RECTSTART" => {
                return self.start(rest.replace(',', "x").parse().map_err(|_| "boards are square, from 5 to 22")?);
            }
            "RESTART" => return self.start(self.size()?),
            "ABOUT" => {
                return say(format!("name=\"gomoku\", version=\"{}\", author=\"the gomoku project\"", crate::VERSION));
            }
            "BEGIN" => return self.think(1),
            "TURN" => return self.add(self.one_point(rest)?, Owner::Opponent).and_then(|()| self.think(1)),
            "PLAY" => return self.add(self.one_point(rest)?, Owner::Own).and_then(|()| say(rest)),
            "TAKEBACK" => return self.take_back(self.one_point(rest)?),
            "YXNBEST" => return self.think(rest.parse().map_err(|_| "YXNBEST needs a number of moves")?),
            "YXSHOWFORBID" => return self.forbidden(),
            "BOARD" => self.begin_listing(Listing::Board),
            "YXBOARD" => self.begin_listing(Listing::Silent),
            "SWAP2BOARD" => self.begin_listing(Listing::Swap2),
            "INFO" => {
                rest.split_once(char::is_whitespace).into_iter().for_each(|(key, value)| self.info.set(key, value))
            }
            "YXSTOP" | "STOP" => self.stop.store(false, Relaxed),
            "YXHASHCLEAR" => self.player = None,
            "YXSHOWINFO" => {}
            "END" => self.is_ended = true,
            _ => return say("UNKNOWN this is not a command of the Gomocup protocol"),
        }
        Ok(Vec::new())
    }

    fn start(&mut self, size: Size) -> Reply {
        (self.size, self.listing) = (Some(size), None);
        self.stones.clear();
        self.info.new_game();
        self.player.iter_mut().for_each(|(_, player)| player.engine.clear());
        say("OK")
    }

    fn size(&self) -> Result<Size, String> {
        self.size.ok_or_else(|| "send START first".to_owned())
    }

    fn one_point(&self, text: &str) -> Result<Point, String> {
        match points(text, self.size()?).as_deref() {
            Some(&[point]) => Ok(point),
            _ => Err("write a point as x,y".to_owned()),
        }
    }

    fn add(&mut self, point: Point, owner: Owner) -> Result<(), String> {
        let size = self.size()?;
        match size.to_top(point) {
            _ if point == pass_point(size) => self.stones.push((point, owner)),
            (x, y) if !size.contains(point) => return Err(format!("{x},{y} is off the board")),
            (x, y) if self.stones.iter().any(|&(taken, _)| taken == point) => {
                return Err(format!("{x},{y} is occupied"));
            }
            _ => self.stones.push((point, owner)),
        }
        Ok(())
    }

    fn take_back(&mut self, point: Point) -> Reply {
        let index = self.stones.iter().rposition(|&(taken, _)| taken == point).ok_or("there is no stone there")?;
        self.stones.remove(index);
        say("OK")
    }

    fn begin_listing(&mut self, listing: Listing) {
        (self.listing, self.complaint) = (Some(listing), None);
        self.stones.clear();
    }

    fn list(&mut self, line: &str, listing: Listing) -> Result<(), String> {
        let (x, y, owner) = match (numbers(line).as_deref(), listing) {
            // White moves next after three or five stones, so it is ours until we decide otherwise.
            (Some(&[x, y] | &[x, y, _]), Listing::Swap2) => {
                (x, y, [Owner::Opponent, Owner::Own][self.stones.len() % 2])
            }
            (Some(&[x, y, field @ 1..=3]), _) => {
                (x, y, [Owner::Own, Owner::Opponent, Owner::Nobody][field as usize - 1])
            }
            _ => return Err("write a stone as x,y,1 or x,y,2".to_owned()),
        };
        self.add(self.size()?.from_top(x, y), owner)
    }

    fn done(&mut self, listing: Listing) -> Reply {
        self.listing = None;
        match (self.complaint.take(), listing) {
            (Some(complaint), _) => Err(complaint),
            (None, Listing::Board) => self.think(1),
            (None, Listing::Silent) => Ok(Vec::new()),
            (None, Listing::Swap2) => self.swap2(),
        }
    }

    /// The position with us to move. Only Renju promises that the stones come in order.
    fn board(&self) -> Result<Board, String> {
        let count = |wanted: Owner| self.stones.iter().filter(|&&(_, owner)| owner == wanted).count();
        let is_black = match (count(Owner::Own) as isize - count(Owner::Opponent) as isize, self.stones.first()) {
            (0, _) => true,
            (-1, _) => false,
            (_, Some(&(_, first))) if self.info.rule == Rule::Renju => first == Owner::Own,
            (lead, _) => lead > 0,
        };
        let (own, mut grid) = (if is_black { Color::Black } else { Color::White }, Grid::new(self.size()?));
        let pass = pass_point(grid.size());
        for &(point, owner) in self.stones.iter().filter(|&&(point, owner)| point != pass && owner != Owner::Nobody) {
            grid.set(point, Some(if owner == Owner::Own { own } else { !own }));
        }
        Ok(Board::set_up(grid, self.info.rule, own))
    }

    /// The player, with what is left of this move's time after making its table.
    fn ready(&mut self) -> (&mut Player, &mut Chance) {
        let (bytes, limits) = (self.info.table_bytes(), self.info.limits());
        self.player.take_if(|(size, _)| *size != bytes);
        // A clock that is nearly out leaves no time to make a large table.
        let affordable = bytes.min(Limits { nodes: None, depth: None, ..limits }.table_bytes(8));
        let (_, player) =
            self.player.get_or_insert_with(|| (bytes, Player::with_table(Settings::new(Level::Full), affordable)));
        player.settings.limits =
            Limits { time: limits.time.map(|time| time.saturating_sub(self.asked.elapsed())), ..limits };
        (player.settings.threads, player.stop) = (self.info.threads, Some(self.stop.clone()));
        (player, &mut self.chance)
    }

    fn search(&mut self, top: usize) -> Result<(Point, Analysis), String> {
        let board = self.board()?;
        let is_spoiled = |point: &Point| self.stones.contains(&(*point, Owner::Nobody));
        let open: Vec<Point> = board.grid().free_points().filter(|point| !is_spoiled(point)).collect();
        if open.is_empty() {
            return Err("the board is full".to_owned());
        }
        let only = if open.len() < board.grid().free_points().count() { open } else { Vec::new() };
        let (player, _) = self.ready();
        let mut request = Request { top, only, ..player.request() };
        if top == 1 && forced_move(&mut Position::new(&board)).is_some() {
            request.limits.depth = Some(2);
        }
        let analysis = player.engine.search(&board, &request);
        self.info.spend(self.asked.elapsed());
        Ok((analysis.best().turn.point().unwrap_or(pass_point(board.size())), analysis))
    }

    fn think(&mut self, top: usize) -> Reply {
        let (point, analysis) = self.search(top)?;
        self.answer(point, &analysis)
    }

    fn answer(&mut self, point: Point, analysis: &Analysis) -> Reply {
        let (size, Analysis { depth, nodes, time, candidates }) = (self.size()?, analysis);
        let lines = candidates.iter().map(|candidate| {
            let (score, line) = (candidate.score.units(), spell(&candidate.line, size));
            format!("MESSAGE depth {depth} score {score} nodes {nodes} ms {} pv {line}", time.as_millis())
        });
        self.stones.push((point, Owner::Own));
        Ok(lines.chain([spell(&[point], size)]).collect())
    }

    fn swap2(&mut self) -> Reply {
        let board = self.board()?;
        match self.stones.len() {
            0 => {
                let (player, chance) = self.ready();
                let stones = player.lay_opening(&board, 3, chance);
                self.stones = stones.iter().copied().zip([Owner::Own, Owner::Opponent, Owner::Own]).collect();
                say(spell(&stones, board.size()))
            }
            3 | 5 => match self.search(1)? {
                (point, analysis) if analysis.best().score.units() >= 0 => self.answer(point, &analysis),
                _ => {
                    self.stones
                        .iter_mut()
                        .zip([Owner::Own, Owner::Opponent].iter().cycle())
                        .for_each(|(stone, &owner)| stone.1 = owner);
                    say("SWAP")
                }
            },
            _ => Err("SWAP2BOARD takes 0, 3 or 5 stones".to_owned()),
        }
    }

    fn forbidden(&self) -> Reply {
        let board = self.board()?;
        let spelled = board
            .forbidden()
            .into_iter()
            .map(|(point, _)| board.size().to_top(point))
            .map(|(x, y)| format!("{x:02}{y:02}"));
        say(format!("FORBID {}.", spelled.collect::<String>()))
    }
}
