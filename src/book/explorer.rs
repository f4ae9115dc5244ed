//! All that the book knows of a position and its moves, and the games that went through it.

use std::cmp::Reverse;

use serde::Serialize;

use super::analyses::Rated;
use super::file::{Book, damaged};
use super::position::{Edge, Lookup, Note, Tally};
use crate::analyst::{Rating, Value};
use crate::board::{Grid, Move, Point, Size, Symmetry};
use crate::error::Error;
use crate::game::Game;
use crate::grade::is_same_name;
use crate::rules::{Board, Key, Rule};

/// The games that are read under one lock.
const PAGE: i64 = 1000;

/// What is known of a position or a move, for whoever is to move or makes it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Facts {
    #[serde(flatten)]
    pub tally: Tally,
    pub win_prob: Option<f64>,
    pub nodes: Option<u64>,
    pub weights: Option<String>,
    pub proven: Option<bool>,
    /// Another program's word: `win`, `draw` or `loss`.
    pub claim: Option<&'static str>,
    pub comment: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct KnownMove {
    #[serde(rename = "move")]
    pub mv: Move,
    #[serde(flatten)]
    pub facts: Facts,
    pub label: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    #[serde(flatten)]
    pub facts: Facts,
    /// The most played first, and then the best.
    pub moves: Vec<KnownMove>,
    /// The main line of the position's proof.
    #[serde(skip)]
    pub proof: Vec<Point>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Contents {
    pub positions: u64,
    pub games: u64,
    pub analysed: u64,
    pub proven: u64,
    pub bytes: u64,
}

impl Facts {
    fn new(tally: Tally, rated: Option<(Value, Option<(String, u64)>)>, note: Note, is_move: bool) -> Facts {
        let (value, work) = rated.unzip();
        let ((weights, nodes), claim) = (work.flatten().unzip(), note.claim.result(is_move));
        let (win_prob, proven) = (value.map(Value::chance), value.map(Value::is_proven));
        Facts { tally, win_prob, nodes, weights, proven, claim, comment: note.comment }
    }

    /// Our value in words. Only a proof is 0 or 100%.
    pub fn value(&self) -> Option<String> {
        self.win_prob.map(|chance| match self.proven {
            Some(true) => format!("proven {}", ["loss", "draw", "win"][(2.0 * chance) as usize]),
            _ => format!("chance {:.0}%", (100.0 * chance).clamp(1.0, 99.0)),
        })
    }

    /// The games, our value and any claim, in words.
    pub fn summary(&self) -> Vec<String> {
        let Tally { games, black_wins, draws, white_wins } = self.tally;
        let plural = if games == 1 { "" } else { "s" };
        let played = format!("{games} game{plural}: Black {black_wins}, drawn {draws}, White {white_wins}");
        [(games > 0).then_some(played), self.value(), self.claim.map(|claim| format!("claimed {claim}"))]
            .into_iter()
            .flatten()
            .collect()
    }
}

impl Book {
    pub fn entry(&self, game: &Game) -> Result<Entry, Error> {
        let start = game.boards().next().filter(|_| game.board().outcome().is_none());
        let proven = || start.map_or_else(|| self.proven(game.board(), &[]), |start| self.proven(&start, game.moves()));
        self.at_one_moment(|| self.entry_of(game.board(), proven()?))
    }

    pub(super) fn entry_of(&self, board: &Board, proven: Option<(Value, Vec<Point>)>) -> Result<Entry, Error> {
        let lookup = Lookup::of(board);
        let ((mut edges, tally), note, study) =
            self.read(|reading| Ok((lookup.edges(reading)?, lookup.note(reading)?, lookup.study(reading)?)))?;
        let (study, (proven, proof)) = (study.map(|(study, _)| study), proven.unzip());
        let proof: Vec<Point> = proof.unwrap_or_default();
        let rated = study.iter().flat_map(|study| &study.ratings).map(|rating| rating.mv);
        for mv in proof.first().map(|&point| Move::from(point)).into_iter().chain(rated) {
            // A rated move takes the place of any that is alike to it.
            match edges.iter_mut().find(|edge| lookup.standing_for(edge.mv) == lookup.standing_for(mv)) {
                Some(edge) => edge.mv = mv,
                None => edges.push(Edge { mv, tally: Tally::default(), label: None }),
            }
        }
        let mut moves: Vec<(Option<Value>, KnownMove)> = Vec::new();
        for Edge { mv, tally, label } in edges {
            let mut after = board.clone();
            if after.play_allowing_foul(mv).is_err() {
                continue;
            }
            let is_attack = || proof.first().is_some_and(|&attack| lookup.alike(mv).any(|mv| mv == attack.into()));
            let rated = match proven {
                Some(value) if value.is_loss() || is_attack() => Some((value, None)),
                _ => self
                    .rate(board, mv, study.as_ref())?
                    .map(|Rated { rating: Rating { value, .. }, work }| (value, work)),
            };
            let note = self.with(|connection| Lookup::of(&after).note(connection))?.unwrap_or_default();
            moves.push((
                rated.as_ref().map(|rated| rated.0),
                KnownMove { mv, facts: Facts::new(tally, rated, note, true), label },
            ));
        }
        // Only a proof of the position itself shows that no other move is better.
        let best = moves.iter().filter_map(|known| known.0).max();
        let estimate = study.zip(best).map(|(study, best)| (best.unproven(), Some((study.weights, study.nodes))));
        let rated = proven.or(best.filter(|best| best.is_win())).map(|value| (value, None)).or(estimate);
        moves.sort_by_key(|(value, known)| Reverse((known.facts.tally.games, *value)));
        let moves = moves.into_iter().map(|(_, known)| known).collect();
        Ok(Entry { facts: Facts::new(tally, rated, note.unwrap_or_default(), false), moves, proof })
    }

    /// The ply of the move after which a game is never in a known position again, if there is one. What grading has
    /// stored in passing does not count, or no game would leave the book twice.
    pub fn departure(&self, game: &Game) -> Result<Option<usize>, Error> {
        self.read(|reading| {
            let mut next = 1;
            for (ply, board) in game.boards().enumerate() {
                let lookup = Lookup::of(&board);
                let (edges, tally) = lookup.edges(reading)?;
                let is_studied = lookup.study(reading)?.is_some_and(|(study, _)| study.danger.is_some());
                if tally.games > 0 || !edges.is_empty() || is_studied || lookup.note(reading)?.is_some() {
                    next = ply + 1;
                }
            }
            Ok((next <= game.moves().len()).then_some(next))
        })
    }

    /// Visits the games through `board`, or all, in the order in which they were added.
    pub fn each_game(
        &self,
        board: Option<&Board>,
        player: Option<&str>,
        mut visit: impl FnMut(Game) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let key = board.map(|board| Key::of(board).0);
        let images: Vec<Grid> =
            board.iter().flat_map(|board| Symmetry::all().map(|turn| turn.grid(board.grid()))).collect();
        let (first, last): (Option<i64>, Option<i64>) = self.read(|reading| {
            let sql = "SELECT min(first_game), max(last_game) FROM moves WHERE position = ?";
            Ok(match &key {
                Some(key) => reading.query_row(sql, [&*key.0], |row| row.try_into())?,
                None => reading.query_row("SELECT min(id), max(id) FROM games", [], |row| row.try_into())?,
            })
        })?;
        let (mut next, last) = (first, last.unwrap_or(0));
        while let Some(first) = next.take() {
            let records: Vec<String> = self.read(|reading| {
                let sql =
                    "SELECT id, moves, black, white, record FROM games WHERE id BETWEEN ? AND ? ORDER BY id LIMIT ?";
                let (mut select, mut records) = (reading.prepare_cached(sql)?, Vec::new());
                let mut rows = select.query((first, last, PAGE))?;
                while let Some(row) = rows.next()? {
                    next = row.get::<_, i64>(0)?.checked_add(1);
                    let text = |column: usize| {
                        row.get_ref(column).ok().and_then(|cell| cell.as_str().ok()).unwrap_or_default()
                    };
                    let is_theirs =
                        player.is_none_or(|player| [2, 3].iter().any(|&name| is_same_name(text(name), player)));
                    if is_theirs && (key.is_none() || images.iter().any(|image| may_lead_to(text(1), image))) {
                        records.push(row.get(4)?);
                    }
                }
                Ok(records)
            })?;
            for record in records {
                let game = record.parse::<Game>().map_err(|error| damaged(error).in_file(self.name()))?;
                let is_there = |reached: Board| {
                    images.iter().any(|image| image == reached.grid()) && Some(Key::of(&reached).0) == key
                };
                if key.is_none() || game.boards().any(is_there) {
                    visit(game)?;
                }
            }
        }
        Ok(())
    }

    /// The board and the rule of some position, which in most books are those of all.
    pub fn usual_setting(&self) -> Result<Option<(Size, Rule)>, Error> {
        let first = |table: &str| self.keys(&format!("SELECT position FROM {table} LIMIT 1"));
        let board = [first("moves")?, first("analyses")?].concat().first().and_then(Key::board);
        Ok(board.map(|board| (board.size(), board.rule())))
    }

    pub fn contents(&self) -> Result<Contents, Error> {
        let sql = "SELECT (SELECT count(*) FROM (SELECT position FROM moves UNION SELECT position FROM notes
                UNION SELECT position FROM analyses UNION SELECT position FROM proofs ORDER BY 1)),
            (SELECT count(*) FROM games), (SELECT count(*) FROM analyses), (SELECT count(*) FROM proofs),
            (SELECT page_count * page_size FROM pragma_page_count, pragma_page_size)";
        let counts: (i64, i64, i64, i64, i64) =
            self.read(|reading| Ok(reading.query_row(sql, [], |row| row.try_into())?))?;
        let [positions, games, analysed, proven, bytes] = <[i64; 5]>::from(counts).map(i64::unsigned_abs);
        Ok(Contents { positions, games, analysed, proven, bytes })
    }
}

/// Whether a game's first stones all stand on `grid`. It is cheap, and rules out nearly every game that goes elsewhere.
fn may_lead_to(moves: &str, grid: &Grid) -> bool {
    let mut points = moves.split(' ').filter_map(|word| word.parse::<Point>().ok()).take(grid.stone_count());
    points.all(|point| grid.at(point).is_some())
}
