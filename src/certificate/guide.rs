//! Playing from a certificate. A defence that it does not list is answered as the pass is, so the position that it goes
//! by may lack some of the defender's stones. The check has shown that those do no harm.

use super::cursor::Cursor;
use super::step::{Reply, Step, Steps};
use crate::board::{Color, Move, Point};
use crate::error::Error;
use crate::game::{NodeId, Tree};
use crate::rules::Board;
use crate::solver::short_win;
use crate::verifier::five_points;

/// A win that a certificate proves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProvenLine {
    pub winner: Color,
    pub mover_wins: bool,
    /// From the side to move on, against the toughest defence, to the five or the foul.
    pub line: Vec<Point>,
}

#[derive(Clone, Debug)]
enum Plan {
    /// The attack is taken out once it is played.
    Stored(Step),
    Short(Tree, NodeId),
    /// A five is on the board.
    Five,
}

#[derive(Clone, Debug)]
struct Guide {
    attacker: Color,
    cursor: Cursor,
    plan: Plan,
}

impl Guide {
    fn at(steps: &dyn Steps, cursor: &Cursor) -> Result<Option<Guide>, Error> {
        // After the attacker's pass, the defender draws by passing too.
        let holds = |step: &Step| step.attack.is_some() || !cursor.board.just_passed();
        let (key, cursor, _) = cursor.canonical();
        Ok(steps.step(&key)?.filter(holds).map(|step| {
            let attacker = if step.attack.is_some() { cursor.board.to_move() } else { !cursor.board.to_move() };
            Guide { attacker, cursor, plan: Plan::Stored(step) }
        }))
    }

    /// The attack, or the defences with the toughest first.
    fn moves(&self, board: &Board) -> Vec<Move> {
        let moves: Vec<Move> = match &self.plan {
            Plan::Stored(Step { attack: Some(attack), .. }) => vec![(*attack).into()],
            Plan::Stored(step) => step.replies.iter().map(|reply| reply.mv).collect(),
            Plan::Short(tree, node) => tree.children(*node).filter_map(|child| tree.mv(child)).collect(),
            Plan::Five => Vec::new(),
        };
        let (moves, fives) = (moves.into_iter().map(|mv| self.cursor.outward(mv)), five_points(board, self.attacker));
        match board.to_move() == self.attacker {
            true => fives.into_iter().map(Move::from).chain(moves).take(1).collect(),
            false => moves.filter(|&mv| mv != Move::Pass).chain(fives.into_iter().map(Move::from)).collect(),
        }
    }

    /// `None` if the attacker leaves the proof.
    fn after(mut self, steps: &dyn Steps, mover: Color, mv: Move) -> Result<Option<Guide>, Error> {
        let played = self.cursor.inward(mv);
        let answers = if mover == self.attacker { vec![played] } else { vec![played, Move::Pass] };
        let is_listed = match &mut self.plan {
            Plan::Stored(step) if mover == self.attacker => {
                let is_followed = step.attack.take().map(Move::from) == Some(played);
                let cursor = self.cursor.after(played).ok().filter(|_| is_followed);
                return Ok(cursor.map(|cursor| Guide { cursor, ..self }));
            }
            Plan::Stored(step) => {
                match answers.iter().find_map(|&mv| step.replies.iter().find(|reply| reply.mv == mv)) {
                    Some(&Reply { mv, is_short }) => return self.answering(steps, mv, is_short),
                    None => false,
                }
            }
            Plan::Short(tree, node) => {
                answers.iter().find_map(|&mv| tree.child(*node, mv)).map(|child| *node = child).is_some()
            }
            Plan::Five => false,
        };
        Ok(match is_listed {
            true => Some(self),
            false => (mover != self.attacker).then_some(Guide { plan: Plan::Five, ..self }),
        })
    }

    fn answering(self, steps: &dyn Steps, reply: Move, is_short: bool) -> Result<Option<Guide>, Error> {
        let Ok(cursor) = self.cursor.after(reply) else { return Ok(None) };
        match is_short {
            true => {
                Ok(short_win(&cursor.board).map(|tree| Guide { cursor, plan: Plan::Short(tree, Tree::ROOT), ..self }))
            }
            false => Guide::at(steps, &cursor),
        }
    }

    /// `None` if the steps do not lead to a win, as damaged ones may not.
    fn played_out(mut self, steps: &dyn Steps, mut board: Board) -> Result<Option<ProvenLine>, Error> {
        let (winner, mover_wins, mut line) = (self.attacker, self.attacker == board.to_move(), Vec::new());
        while board.outcome().is_none() {
            let (mover, moves) = (board.to_move(), self.moves(&board));
            let points = || moves.iter().filter_map(|mv| mv.point()).filter(|&point| board.grid().is_free(point));
            let last_stand = || points().chain(board.legal_points()).next().filter(|_| mover != winner);
            let Some(point) = points().find(|&point| board.foul(point).is_none()).or_else(last_stand) else { break };
            board.play_allowing_foul(point.into())?;
            line.push(point);
            match self.after(steps, mover, point.into())? {
                Some(next) => self = next,
                None => break,
            }
        }
        Ok(board.outcome().filter(|outcome| outcome.winner == Some(winner)).map(|_| ProvenLine {
            winner,
            mover_wins,
            line,
        }))
    }
}

/// The win that the steps prove in the position after `moves`.
pub fn proven_line(steps: &dyn Steps, start: &Board, moves: &[Move]) -> Result<Option<ProvenLine>, Error> {
    let (mut board, mut guide) = (start.clone(), None::<Guide>);
    for (ply, &mv) in moves.iter().enumerate() {
        if guide.is_none() && ply < steps.first_positions() {
            guide = Guide::at(steps, &Cursor::new(board.clone()))?;
        }
        guide = guide.map(|guide| guide.after(steps, board.to_move(), mv)).transpose()?.flatten();
        if board.play(mv).is_err() {
            return Ok(None);
        }
    }
    match guide {
        _ if board.outcome().is_some() => Ok(None),
        Some(guide) => guide.played_out(steps, board),
        None => Guide::at(steps, &Cursor::new(board.clone()))?.map_or(Ok(None), |guide| guide.played_out(steps, board)),
    }
}
