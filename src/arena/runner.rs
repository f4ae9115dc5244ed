//! Runs one game between two players, and referees it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::player::MatchPlayer;
use crate::board::Color;
use crate::dataset::PositionId;
use crate::game::{Action, ActionKind, Choice, Game, NodeId, Record, Seat};
use crate::gomocup::{Evidence, Fault};
use crate::player::Rng;
use crate::rules::{Outcome, Reason};

/// A game that was lost off the board.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Forfeit {
    /// The game's number in the match, from 1.
    pub game: u64,
    pub player: String,
    /// The [`Fault`]'s name.
    pub cause: String,
    /// All but the standard error, in a sentence.
    pub message: String,
    #[serde(flatten)]
    pub evidence: Evidence,
}

struct MoveNote {
    node: NodeId,
    time: Duration,
    score: Option<i32>,
}

pub struct Runner<'a> {
    number: u64,
    game: Game,
    /// By seat.
    players: [&'a mut MatchPlayer; 2],
    notes: Vec<MoveNote>,
}

/// A game that is over, unless the match was stopped.
pub struct Finished {
    pub record: Record,
    pub winner: Option<Seat>,
    pub ending: PositionId,
    pub black: Seat,
    pub forfeit: Option<Forfeit>,
}

impl<'a> Runner<'a> {
    pub fn new(number: u64, game: Game, players: [&'a mut MatchPlayer; 2]) -> Runner<'a> {
        Runner { number, game, players, notes: Vec::new() }
    }

    pub fn run(mut self, max_moves: Option<usize>, rng: &mut Rng, is_stopped: impl Fn() -> bool) -> Finished {
        let played = self.play(max_moves, rng, is_stopped);
        let forfeit = played.err().map(|(seat, fault)| self.forfeit(seat, &fault));
        let mut record = self.game.record().clone();
        for MoveNote { node, time, score } in self.notes {
            let annotations = record.tree.annotations_mut(node);
            (annotations.time, annotations.score) = (Some(time), score);
        }
        if let Some(forfeit) = &forfeit {
            record.inform("forfeit", &forfeit.message);
            record.inform("stderr", &forfeit.evidence.stderr.join("\n"));
        }
        let winner = self.game.outcome().and_then(|outcome| outcome.winner).map(|color| self.game.seat_of(color));
        let (ending, black) = (PositionId::of(self.game.board()), self.game.seat_of(Color::Black));
        Finished { record, winner, ending, black, forfeit }
    }

    fn play(
        &mut self,
        max_moves: Option<usize>,
        rng: &mut Rng,
        is_stopped: impl Fn() -> bool,
    ) -> Result<(), (Seat, Fault)> {
        for seat in Seat::BOTH {
            self.players[seat as usize].start(&self.game).map_err(|fault| (seat, fault))?;
        }
        while self.game.outcome().is_none() && !is_stopped() {
            if self.game.next().is_none() && max_moves.is_some_and(|most| self.game.moves().len() >= most) {
                self.game.end(Outcome::draw(Reason::MoveLimit));
            } else {
                let seat = self.game.seat_to_act();
                self.take_turn(seat, rng).map_err(|fault| (seat, fault))?;
            }
        }
        Ok(())
    }

    /// A turn of several actions has its time on the last.
    fn take_turn(&mut self, seat: Seat, rng: &mut Rng) -> Result<(), Fault> {
        // The score of a decision, or of an offer that White selects, would not be the mover's.
        let is_plain_move = self.game.next().is_none();
        let (score, time) = self.players[seat as usize].take_turn(&mut self.game, rng)?;
        let (node, score) = (self.game.record().tree.end(), score.filter(|_| is_plain_move));
        self.notes.push(MoveNote { node, time, score });
        Ok(())
    }

    fn forfeit(&mut self, loser: Seat, fault: &Fault) -> Forfeit {
        award(&mut self.game, loser.other(), fault);
        let player = &mut self.players[loser as usize];
        let (message, evidence) = player.dismiss(fault);
        let (player, cause) = (player.name().to_owned(), fault.name().to_owned());
        Forfeit { game: self.number, player, cause, message, evidence }
    }
}

fn award(game: &mut Game, winner: Seat, fault: &Fault) {
    if game.next().is_some_and(|next| next.action == ActionKind::Choose) {
        // A result names a colour, so the choice that is due is made for its owner.
        let _ = game.apply(Action::Choice(Choice::White), false);
    }
    game.end(Outcome::win(
        if game.seat_of(Color::Black) == winner { Color::Black } else { Color::White },
        fault.reason(),
    ));
}
