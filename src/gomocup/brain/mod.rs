//! Our engine behind the protocol: one line in, any number of lines out.

mod balance;
mod lacking;
mod messages;
mod openings;
mod state;
mod stones;
mod thinking;

use std::time::Instant;

use self::lacking::Lack;
pub use self::messages::Listener;
pub use self::state::Brain;
use self::state::{Listing, Reply, SoosyrvStep, say};
use self::stones::{Owner, Stones};
use self::thinking::Breadth;
use super::info::LARGEST_TABLE_BYTES;
use super::wire::{numbers, points};
use crate::board::{Point, Size};
use crate::parallel::all_cores;

impl Brain {
    pub fn hear(&mut self, line: &str) -> Vec<String> {
        let line = line.trim();
        if line.is_empty() || self.skips(line) {
            return Vec::new();
        }
        self.asked = Instant::now();
        let (command, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let reply = match (command.to_ascii_uppercase().as_str(), self.listing) {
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

    /// Whether `line` belongs to a command that we lack.
    fn skips(&mut self, line: &str) -> bool {
        let Some(tail) = self.skipping.take() else { return false };
        let is_part = tail.includes(line);
        self.skipping = (is_part && !tail.ends_with(line)).then_some(tail);
        is_part
    }

    /// The commands of the Gomocup protocol.
    fn command(&mut self, command: &str, rest: &str) -> Reply {
        match command {
            "START" | "RECTSTART" => return self.start(square(rest)),
            "RESTART" => return self.start(Some(self.size()?)),
            "ABOUT" => {
                return say(format!("name=\"gomoku\", version=\"{}\", author=\"the gomoku project\"", crate::VERSION));
            }
            "BEGIN" => return self.think(Breadth::Best),
            "TURN" => return self.turn(self.one_point(rest)?),
            "PLAY" => {
                let point = self.one_point(rest)?;
                return self.stones_mut()?.play(point, Owner::Own).and_then(|()| say(rest));
            }
            "TAKEBACK" => {
                let point = self.one_point(rest)?;
                return self.stones_mut()?.take_back(point).and_then(|()| say("OK"));
            }
            "BOARD" => self.begin_listing(Listing::Board),
            "SWAP2BOARD" => self.begin_listing(Listing::Swap2),
            "INFO" => {
                rest.split_once(char::is_whitespace).into_iter().for_each(|(key, value)| self.info.set(key, value))
            }
            "END" => self.is_ended = true,
            _ => return self.yixin_command(command, rest),
        }
        Ok(Vec::new())
    }

    /// The commands that Yixin-Board adds.
    fn yixin_command(&mut self, command: &str, rest: &str) -> Reply {
        let count = || rest.parse::<usize>().map_err(|_| format!("{command} needs a number of moves"));
        let bias = || match rest {
            "" => Ok(0),
            _ => rest.parse::<i16>().map(i32::from).map_err(|_| format!("{command} takes the score to aim for")),
        };
        match command {
            "YXSHOWINFO" => return Ok(self.greet_board()),
            "YXSHOWFORBID" => return say(messages::forbidden(&self.stones()?.as_it_stands(self.info.rule()))),
            "YXNBEST" => return self.think(Breadth::Several(count()?)),
            "YXSEARCHDEFEND" => return self.think(Breadth::Every),
            "YXBALANCEONE" => return self.balance(1, bias()?),
            "YXBALANCETWO" => return self.balance(2, bias()?),
            "YXSWAP2STEP1" => return self.yixin_swap2(0),
            "YXSWAP2STEP2" => return self.yixin_swap2(3),
            "YXSWAP2STEP3" => return self.yixin_swap2(5),
            "YXSOOSORVSTEP1" => return self.soosyrv(SoosyrvStep::Start),
            "YXSOOSORVSTEP2" => self.begin_listing(Listing::Soosyrv(SoosyrvStep::FirstSwap)),
            "YXSOOSORVSTEP3" => self.begin_listing(Listing::Soosyrv(SoosyrvStep::Fourth)),
            "YXSOOSORVSTEP4" => self.begin_listing(Listing::Soosyrv(SoosyrvStep::SecondSwap(count()?))),
            "YXSOOSORVSTEP5" => self.begin_listing(Listing::Soosyrv(SoosyrvStep::Offer(count()?))),
            "YXSOOSORVSTEP6" => self.begin_listing(Listing::Soosyrv(SoosyrvStep::Select)),
            "YXSHOWHASHUSAGE" => {
                return say(format!("MESSAGE the hash table has {} KB", self.info.table_bytes() >> 10));
            }
            "YXBOARD" => self.begin_listing(Listing::SilentBoard),
            "YXBLOCK" => self.begin_listing(Listing::Block),
            "YXBLOCKUNDO" => self.begin_listing(Listing::Unblock),
            "YXBLOCKRESET" => self.blocked.clear(),
            "YXHASHCLEAR" => self.player = None,
            "YXSTOP" | "STOP" => {}
            _ => {
                let Some(lack) = Lack::of(command) else {
                    return say("UNKNOWN this is not a command of the Gomocup protocol");
                };
                self.skipping = lack.tail.filter(|tail| !tail.ends_within(rest));
                return Ok(lack.feature.map(|feature| format!("MESSAGE this engine {feature}")).into_iter().collect());
            }
        }
        Ok(Vec::new())
    }

    /// The board sets the ranges of its sliders by these. The table's size is a power of two, in KB.
    fn greet_board(&mut self) -> Vec<String> {
        self.info.is_yixin = true;
        vec![
            format!("MESSAGE INFO MAX_THREAD_NUM {}", all_cores()),
            format!("MESSAGE INFO MAX_HASH_SIZE {}", (LARGEST_TABLE_BYTES >> 10).ilog2()),
        ]
    }

    fn start(&mut self, size: Option<Size>) -> Reply {
        (self.stones, self.listing) = (size.map(Stones::new), None);
        // Yixin-Board starts again before each position, after it has told the time, and clears the table itself.
        if !self.info.is_yixin {
            self.info.new_game();
            self.player.iter_mut().for_each(|(_, player)| player.engine.clear());
        }
        size.map_or(Err("boards are square, from 5 to 22".to_owned()), |_| say("OK"))
    }

    fn one_point(&self, text: &str) -> Result<Point, String> {
        match points(text, self.size()?).as_deref() {
            Some(&[point]) => Ok(point),
            _ => Err("write a point as x,y".to_owned()),
        }
    }

    fn turn(&mut self, point: Point) -> Reply {
        // Yixin-Board lists a position from the mover's side, whoever that is, and may go on from it with TURN.
        let has_changed_sides = self.info.is_yixin && self.stones()?.alternate_up_to(Owner::Opponent);
        let stones = self.stones_mut()?;
        if has_changed_sides {
            stones.swap_owners();
        }
        stones.play(point, Owner::Opponent)?;
        self.think(Breadth::Best)
    }

    fn begin_listing(&mut self, listing: Listing) {
        (self.listing, self.complaint) = (Some(listing), None);
        if !matches!(listing, Listing::Block | Listing::Unblock) {
            self.stones.iter_mut().for_each(Stones::clear);
        }
    }

    fn list(&mut self, line: &str, listing: Listing) -> Result<(), String> {
        let size = self.size()?;
        match (numbers(line).as_deref(), listing) {
            (Some(&[x, y]), Listing::Block) if size.contains(size.point_from_top(x, y)) => {
                self.blocked.insert((x, y));
            }
            (Some(&[x, y]), Listing::Unblock) => drop(self.blocked.remove(&(x, y))),
            (_, Listing::Block | Listing::Unblock) => return Err("write a point of the board as x,y".to_owned()),
            (Some(&[x, y] | &[x, y, _]), Listing::Swap2 | Listing::Soosyrv(_)) => {
                self.stones_mut()?.add_in_turn(size.point_from_top(x, y))?
            }
            (Some(&[x, y, field @ 1..=3]), _) => {
                let owner = [Owner::Own, Owner::Opponent, Owner::Nobody][field as usize - 1];
                self.stones_mut()?.add(size.point_from_top(x, y), owner)?
            }
            _ => return Err("write a stone as x,y,1 or x,y,2".to_owned()),
        }
        Ok(())
    }

    fn done(&mut self, listing: Listing) -> Reply {
        self.listing = None;
        match (self.complaint.take(), listing) {
            (Some(complaint), _) => Err(complaint),
            (None, Listing::Board) => self.think(Breadth::Best),
            (None, Listing::Swap2) => self.swap2(),
            (None, Listing::Soosyrv(step)) => self.soosyrv(step),
            (None, Listing::SilentBoard | Listing::Block | Listing::Unblock) => Ok(Vec::new()),
        }
    }
}

/// Reads `15`, `15,15` or `15 15`.
fn square(text: &str) -> Option<Size> {
    match numbers(text).as_deref() {
        Some(&[width, height]) => format!("{width}x{height}").parse().ok(),
        _ => text.parse().ok(),
    }
}
