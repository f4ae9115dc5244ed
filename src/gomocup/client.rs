//! The manager's end of the protocol, for one program's games.

use std::fmt::Write;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::process::Process;
use super::wire::{is_remark, move_at, points, spell};
use super::{Evidence, Fault, Log};
use crate::board::{Color, Move, Point, Size};
use crate::engine::{Limits, Score};
use crate::game::{Action, ActionKind, Choice, Game};
use crate::rules::Rule;

const TIME_TO_START: Duration = Duration::from_secs(10);
/// A program that is silent for so long does not know the command.
const TIME_TO_RESTART: Duration = Duration::from_secs(1);
/// The turn clock of a program that is limited only by nodes or depth.
const LONGEST_TURN: Duration = Duration::from_secs(30);
const MEMORY_BYTES: u64 = 350 << 20;

/// What a program is told, and held to.
#[derive(Clone, Copy, Debug)]
pub struct Terms {
    pub limits: Limits,
    pub threads: usize,
    pub whole_game: Option<Duration>,
    /// How late an answer may be.
    pub tolerance: Duration,
}

impl Terms {
    /// Under a match clock alone, a program may spend all of it on one move.
    fn turn(&self) -> Duration {
        self.limits.time.unwrap_or(self.whole_game.unwrap_or_default().max(LONGEST_TURN))
    }
}

/// What a player does on its turn. The referee has yet to allow it.
#[derive(Clone, Debug)]
pub struct Answer {
    pub actions: Vec<Action>,
    /// In the player's own units, if it told one.
    pub score: Option<i32>,
}

pub struct Client {
    process: Process,
    terms: Terms,
    /// How many moves of the game the program has seen, if it is in step.
    seen: Option<usize>,
    has_played: bool,
    /// Until it fails to answer `RESTART` with `OK`. From then on it gets `START` for each game.
    may_restart: bool,
}

enum Reply {
    /// None for `SWAP`.
    Stones(Vec<Point>),
    /// A move that the program has not made on its own board, and waits to be told to.
    Suggestion(Vec<Point>),
}

fn understand(line: &str, size: Size) -> Option<Result<Reply, Fault>> {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    match word.to_ascii_uppercase().as_str() {
        "SWAP" => Some(Ok(Reply::Stones(Vec::new()))),
        "SUGGEST" => points(rest, size).map(Reply::Suggestion).map(Ok),
        "ERROR" | "UNKNOWN" => Some(Err(Fault::Refused)),
        _ => points(line, size).map(Reply::Stones).map(Ok),
    }
}

/// The protocol has no word for a score, but engines put one in their messages: `ev 123`, `score=-40`, `Eval +M5`.
fn score_in(line: &str) -> Option<i32> {
    let line = is_remark(line).then(|| line.to_ascii_lowercase())?;
    let mut words = line.split([' ', '\t', '|', ':', '=', ',']).filter(|word| !word.is_empty());
    words.find(|word| matches!(*word, "ev" | "eval" | "evaluation" | "score"))?;
    let value = words.next()?;
    let win = |plies: &str| plies.parse::<u8>().ok().map(|plies| Score::win_in_plies(plies.into()).units());
    match value.split_once('m') {
        Some(("" | "+", plies)) => win(plies),
        Some(("-", plies)) => win(plies).map(|units| -units),
        _ => value.parse().ok(),
    }
}

impl Client {
    pub fn launch(command: &[String], terms: Terms, log: Log, stop: Arc<AtomicBool>) -> std::io::Result<Client> {
        Ok(Client {
            process: Process::start(command, log, stop)?,
            terms,
            seen: None,
            has_played: false,
            may_restart: true,
        })
    }

    pub fn has_played(&self) -> bool {
        self.has_played
    }

    pub fn write_to(&self, log: Log) {
        self.process.write_to(log);
    }

    pub fn start(&mut self, game: &Game) -> Result<(), Fault> {
        let Terms { limits, threads, whole_game, tolerance } = self.terms;
        let is_ready = |line: &str| match understand(line, game.size()) {
            Some(Err(fault)) => Some(Err(fault)),
            _ => line.eq_ignore_ascii_case("OK").then_some(Ok(())),
        };
        let is_restart = self.has_played && self.may_restart;
        if is_restart {
            self.may_restart = self.process.ask("RESTART", Instant::now() + TIME_TO_RESTART, is_ready).is_ok();
        }
        if !(is_restart && self.may_restart) {
            self.process.ask(
                &format!("START {}", game.size()),
                Instant::now() + TIME_TO_START + tolerance,
                is_ready,
            )?;
        }
        (self.seen, self.has_played) = (None, true);
        let facts = [
            ("rule", game.rule().gomocup_code().or(Rule::CaroSix.gomocup_code()).map(u128::from)),
            ("timeout_turn", Some(self.terms.turn().as_millis())),
            ("timeout_match", Some(whole_game.unwrap_or_default().as_millis())),
            ("max_memory", Some(MEMORY_BYTES.into())),
            ("thread_num", Some(threads as u128)),
            ("max_node", limits.nodes.map(u128::from)),
            ("max_depth", limits.depth.map(u128::from)),
        ];
        facts
            .iter()
            .filter_map(|&(key, value)| Some(format!("INFO {key} {}", value?)))
            .for_each(|line| self.process.tell(&line));
        Ok(())
    }

    /// What the program does next, with `left` on its match clock.
    pub fn act(&mut self, game: &Game, left: Option<Duration>) -> Result<Answer, Fault> {
        self.process.tell(&format!("INFO time_left {}", left.map_or(i32::MAX as u128, |left| left.as_millis())));
        let turn = self.terms.turn();
        let deadline = Instant::now() + left.map_or(turn, |left| left.min(turn)) + self.terms.tolerance;
        let (size, mut command, mut score) = (game.size(), self.question(game), None);
        let stones = loop {
            let hear = |line: &str| {
                score = score_in(line).or(score);
                understand(line, size)
            };
            match self.process.ask(&command, deadline, hear)? {
                Reply::Stones(stones) => break stones,
                Reply::Suggestion(stones) if command.starts_with("PLAY") => break stones,
                Reply::Suggestion(stones) if !stones.iter().all(|&point| is_playable(game, point)) => break stones,
                Reply::Suggestion(stones) => command = format!("PLAY {}", spell(&stones, size)),
            }
        };
        self.seen = game.next().is_none().then_some(game.moves().len() + 1);
        let choice = match (game.next().map(|next| next.action), stones.len()) {
            (None, 1) | (Some(ActionKind::Place), 3) => None,
            (Some(ActionKind::Choose), 0) => Some(Choice::Black),
            (Some(ActionKind::Choose), 1) => Some(Choice::White),
            (Some(ActionKind::Choose), 2) => Some(Choice::Extend),
            (_, count) => return Err(Fault::Illegal(format!("{count} stones at once"))),
        };
        let moves = stones.into_iter().map(|point| Action::Move(move_at(point, size)));
        Ok(Answer { actions: choice.map(Action::Choice).into_iter().chain(moves).collect(), score })
    }

    /// Ends the program, and gives what it left.
    pub fn evidence(&mut self) -> Evidence {
        self.process.evidence()
    }

    fn question(&self, game: &Game) -> String {
        let (moves, size, is_swap) = (game.moves(), game.size(), game.next().is_some());
        match moves.last() {
            None if !is_swap => return "BEGIN".to_owned(),
            Some(&Move::Place(point)) if self.seen == Some(moves.len() - 1) => {
                return format!("TURN {}", spell(&[point], size));
            }
            _ => {}
        }
        let mut text = String::from(if is_swap { "SWAP2BOARD\n" } else { "BOARD\n" });
        for (point, color) in
            moves.iter().zip(Color::BOTH.into_iter().cycle()).filter_map(|(turn, color)| Some((turn.point()?, color)))
        {
            let owner = match is_swap {
                true => "",
                false if color == game.board().to_move() => ",1",
                false => ",2",
            };
            let _ = writeln!(text, "{}{owner}", spell(&[point], size));
        }
        text + "DONE"
    }
}

fn is_playable(game: &Game, point: Point) -> bool {
    move_at(point, game.size()) == Move::Pass || (game.size().contains(point) && game.stone(point).is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_are_read_as_engines_write_them() {
        let cases = [
            ("MESSAGE depth 5-8 ev -123 n 40K pv h8", Some(-123)),
            ("MESSAGE Depth 9-20 | Eval +M5 | Time 3ms", Some(29_995)),
            ("INFO EVAL -M4", Some(-29_996)),
            ("DEBUG score=7, depth=2", Some(7)),
            ("MESSAGE the score is unknown", None),
            ("score 3", None),
        ];
        cases.into_iter().for_each(|(line, score)| assert_eq!(score_in(line), score, "{line}"));
    }
}
