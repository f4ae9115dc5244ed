//! The manager's end of the protocol, for one game against one program.

use std::fmt::Write;
use std::time::Duration;

use super::process::{Fault, Process};
use super::wire::{move_at, points, spell};
use crate::board::{Color, Move, Point};
use crate::engine::Limits;
use crate::game::{Action, ActionKind, Choice, Game};

const TIME_TO_START: Duration = Duration::from_secs(10);
/// The turn clock of a program that is limited only by nodes, depth or a match clock.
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

pub struct Client {
    process: Process,
    terms: Terms,
    /// How many moves of the game the program has seen, if it is in step.
    seen: Option<usize>,
}

/// The points of an answer; none for `SWAP`.
fn understand(line: &str, game: &Game) -> Option<Result<Vec<Point>, Fault>> {
    let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
    match word.to_ascii_uppercase().as_str() {
        "SWAP" => Some(Ok(Vec::new())),
        "SUGGEST" => points(rest, game.size()).map(Ok),
        "ERROR" | "UNKNOWN" => Some(Err(Fault::Refused(line.chars().take(80).collect()))),
        _ => points(line, game.size()).map(Ok),
    }
}

impl Client {
    pub fn launch(
        command: &[String],
        terms: Terms,
        stop: std::sync::Arc<std::sync::atomic::AtomicBool>,
    ) -> std::io::Result<Client> {
        Ok(Client { process: Process::start(command, stop)?, terms, seen: None })
    }

    pub fn start(&mut self, game: &Game) -> Result<(), Fault> {
        self.process.send(&format!("START {}", game.size()));
        self.process.answer(TIME_TO_START, |line| match understand(line, game) {
            Some(Err(fault)) => Some(Err(fault)),
            _ => line.eq_ignore_ascii_case("OK").then_some(Ok(())),
        })?;
        let Terms { limits, threads, whole_game, .. } = self.terms;
        let facts = [
            ("rule", game.rule().gomocup_code().or(crate::rules::Rule::CaroSix.gomocup_code()).map(u128::from)),
            ("timeout_turn", Some(limits.time.unwrap_or(LONGEST_TURN).as_millis())),
            ("timeout_match", Some(whole_game.unwrap_or_default().as_millis())),
            ("max_memory", Some(MEMORY_BYTES.into())),
            ("thread_num", Some(threads as u128)),
            ("max_node", limits.nodes.map(u128::from)),
            ("max_depth", limits.depth.map(u128::from)),
        ];
        facts
            .iter()
            .filter_map(|&(key, value)| Some(format!("INFO {key} {}", value?)))
            .for_each(|line| self.process.send(&line));
        Ok(())
    }

    /// What the program does next, with `left` on its match clock. The referee has yet to allow it.
    pub fn act(&mut self, game: &Game, left: Option<Duration>) -> Result<Vec<Action>, Fault> {
        let millis = left.map_or(i32::MAX as u128, |left| left.as_millis());
        self.process.send(&format!("INFO time_left {millis}\n{}", self.question(game)));
        let turn = self.terms.limits.time.unwrap_or(LONGEST_TURN);
        let patience = left.map_or(turn, |left| left.min(turn)).saturating_add(self.terms.tolerance);
        let answer = self.process.answer(patience, |line| understand(line, game))?;
        self.seen = game.next().is_none().then_some(game.moves().len() + 1);
        let choice = match (game.next().map(|next| next.action), answer.len()) {
            (None, 1) | (Some(ActionKind::Place), 3) => None,
            (Some(ActionKind::Choose), 0) => Some(Choice::Black),
            (Some(ActionKind::Choose), 1) => Some(Choice::White),
            (Some(ActionKind::Choose), 2) => Some(Choice::Extend),
            (_, count) => return Err(Fault::Illegal(format!("{count} stones at once"))),
        };
        Ok(choice
            .map(Action::Choice)
            .into_iter()
            .chain(answer.into_iter().map(|point| Action::Move(move_at(point, game.size()))))
            .collect())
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
