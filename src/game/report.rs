//! A game's state as `--json` reports it.

use serde::{Serialize, Serializer};

use super::{Game, Next, OpeningRule, RenjuOpening, Setup};
use crate::board::{ByColor, Color, Move, Point, Size};
use crate::rules::{Foul, Outcome, Rule};

#[derive(Debug, Serialize)]
pub struct State<'a> {
    size: Size,
    rule: Rule,
    ply: usize,
    setup: &'a Option<Setup>,
    moves: &'a [Move],
    players: &'a ByColor<Option<String>>,
    undos_left: Option<u32>,
    to_move: Option<Color>,
    next: Option<Next>,
    opening: Option<OpeningReport>,
    last_move: Option<Move>,
    result: Option<Outcome>,
    winning_line: &'a [Point],
    board: Vec<String>,
    #[serde(serialize_with = "as_map")]
    forbidden: Vec<(Point, Foul)>,
}

/// The opening rule, what it has settled, and the number and name of a Renju opening.
#[derive(Debug, Serialize)]
struct OpeningReport {
    rule: Option<OpeningRule>,
    code: Option<String>,
    name: Option<&'static str>,
    declared: Option<u32>,
    /// How many points an offer made now must have.
    offers_due: Option<usize>,
    offers: Vec<Point>,
}

impl OpeningReport {
    fn of(game: &Game) -> Option<OpeningReport> {
        let (named, state) = (RenjuOpening::of(game.record()), game.opening_state());
        (named.is_some() || state.is_some()).then(|| OpeningReport {
            rule: game.record().opening.as_ref().map(|opening| opening.rule),
            code: named.map(RenjuOpening::code),
            name: named.map(RenjuOpening::name),
            declared: state.and_then(|state| state.declared()),
            offers_due: state.and_then(|state| state.offers_due()),
            offers: state.map_or_else(Vec::new, |state| state.offers().to_vec()),
        })
    }
}

fn as_map<S: Serializer>(fouls: &[(Point, Foul)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(fouls.iter().copied())
}

impl State<'_> {
    pub fn of(game: &Game) -> State<'_> {
        let (record, board) = (game.record(), game.board());
        let (text, side) = (board.grid().text(), record.size.side());
        State {
            size: record.size,
            rule: record.rule,
            ply: record.moves().len(),
            setup: &record.setup,
            moves: record.moves(),
            players: &record.players,
            undos_left: game.undos_left(),
            to_move: game.to_move(),
            next: game.next(),
            opening: OpeningReport::of(game),
            last_move: record.moves().last().copied(),
            result: game.outcome(),
            winning_line: board.winning_line(),
            board: (0..side).map(|row| text[row * side..][..side].to_owned()).collect(),
            forbidden: if game.outcome().is_none() { board.forbidden() } else { Vec::new() },
        }
    }
}
