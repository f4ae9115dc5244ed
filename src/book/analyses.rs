//! The book as the analyst's memory. Only estimates are stored here: what is proven is read from the proofs.

use std::cmp::Reverse;

use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};

use super::file::{Book, damaged};
use super::position::Lookup;
use crate::analyst::{BookStore, Danger, Rating, Study, Value};
use crate::board::{Move, Point, parse_moves, spaced};
use crate::engine::Score;
use crate::error::Error;
use crate::rules::{Board, Key};
use crate::solver::{Solution, Status, WinKind};

/// A move is worth what its position is, if that has had one part in this many of the nodes that rated the move.
const CHILD_PARTS: u64 = 4;

/// The column `findings`. Lines are points with spaces between them.
#[derive(Serialize, Deserialize)]
struct Findings {
    depth: u32,
    /// Each move, its score and its line.
    candidates: Vec<(String, i32, String)>,
    /// The threat, the moves that hold, and those that are unsettled.
    danger: Option<[String; 3]>,
}

impl Lookup {
    fn write_line(&self, line: &[Point]) -> String {
        spaced(&line.iter().map(|&point| self.inward(point.into())).collect::<Vec<Move>>())
    }

    fn read_line(&self, text: &str) -> Result<Vec<Point>, Error> {
        let point = |mv: Move| self.outward(mv).ok()?.point();
        parse_moves(text).ok().and_then(|moves| moves.into_iter().map(point).collect()).ok_or_else(|| damaged("a line"))
    }

    /// The study as it was stored, and the position's score with later work backed up.
    pub(super) fn study(&self, connection: &Connection) -> Result<Option<(Study, Score)>, Error> {
        let sql = "SELECT weights, nodes, score, findings FROM analyses WHERE position = ?";
        let row: Option<(String, i64, i32, String)> =
            connection.prepare_cached(sql)?.query_row([&*self.key.0], |row| row.try_into()).optional()?;
        let Some((weights, nodes, score, findings)) = row else { return Ok(None) };
        let Findings { depth, candidates, danger } = serde_json::from_str(&findings).map_err(damaged)?;
        let rating = |(mv, score, line): (String, i32, String)| {
            let value = Value::Estimate(Score::of_units(score));
            Ok(Rating { mv: self.read_move(&mv)?, value, line: self.read_line(&line)? })
        };
        let ratings = candidates.into_iter().map(rating).collect::<Result<Vec<Rating>, Error>>()?;
        let danger = match danger.map(|lines| lines.map(|line| self.read_line(&line))) {
            Some([threat, holds, unsettled]) => Some(Danger { threat: threat?, holds: holds?, unsettled: unsettled? }),
            None => None,
        };
        Ok(Some((Study { weights, nodes: nodes.unsigned_abs(), depth, ratings, danger }, Score::of_units(score))))
    }

    pub(super) fn store(&self, connection: &Connection, study: &Study) -> Result<(), Error> {
        let candidate = |rating: &Rating| {
            (self.inward(rating.mv).to_string(), rating.value.score().units(), self.write_line(&rating.line))
        };
        let lines =
            |danger: &Danger| [&danger.threat, &danger.holds, &danger.unsettled].map(|line| self.write_line(line));
        let (candidates, danger) = (study.ratings.iter().map(candidate).collect(), study.danger.as_ref().map(lines));
        let findings = serde_json::to_string(&Findings { depth: study.depth, candidates, danger }).unwrap_or_default();
        let (nodes, score) =
            (study.nodes.min(1 << 62) as i64, study.ratings.first().map_or(0, |best| best.value.score().units()));
        let sql = "INSERT INTO analyses VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE
            SET weights = ?2, nodes = ?3, score = ?4, findings = ?5 WHERE ?3 >= nodes";
        connection.prepare_cached(sql)?.execute((&*self.key.0, &study.weights, nodes, score, findings))?;
        Ok(())
    }
}

/// A move as the book rates it now.
pub(super) struct Rated {
    pub rating: Rating,
    /// Behind an estimate: the weights and the nodes.
    pub work: Option<(String, u64)>,
}

impl Book {
    /// By a proof, or else by the analysis of the position that it leads to, or else as `study` has it.
    pub(super) fn rate(&self, board: &Board, mv: Move, study: Option<&Study>) -> Result<Option<Rated>, Error> {
        let mut after = board.clone();
        if after.play_allowing_foul(mv).is_err() {
            return Ok(None);
        }
        let own = study.and_then(|study| Some((study, study.ratings.iter().find(|rating| rating.mv == mv)?)));
        let line = |rest: &[Point]| mv.point().map(|point| [&[point], rest].concat()).unwrap_or_default();
        if let Some((value, rest)) = self.proven(&after, &[])? {
            // The analyst's own line is the shortest that was found.
            let (value, told) =
                (value.one_ply_earlier(), own.and_then(|(_, own)| Some((own.value.score().win_in()?, own))));
            let (value, line) = match (value, told) {
                (Value::Win(_), Some((plies @ 1.., own))) => (Value::Win(plies as usize), own.line.clone()),
                (Value::Loss(_), Some((plies @ ..0, own))) => (Value::Loss(-plies as usize), own.line.clone()),
                _ => (value, line(&rest)),
            };
            return Ok(Some(Rated { rating: Rating { mv, value, line }, work: None }));
        }
        let below = self.with(|connection| Lookup::of(&after).study(connection))?;
        let is_deep = |below: &Study| own.is_none_or(|(own, _)| below.nodes >= own.nodes / CHILD_PARTS);
        let (rating, by) = match (below.as_ref().filter(|below| is_deep(&below.0)), own) {
            (Some((below, score)), _) => {
                let line = line(below.ratings.first().map_or(&[], |best| &best.line));
                (Rating { mv, value: Value::Estimate(score.one_ply_earlier()), line }, below)
            }
            (None, Some((study, own))) => (own.clone(), study),
            (None, None) => return Ok(None),
        };
        Ok(Some(Rated { rating, work: Some((by.weights.clone(), by.nodes)) }))
    }

    fn revised(&self, board: &Board) -> Result<Option<Study>, Error> {
        let Some((study, _)) = self.with(|connection| Lookup::of(board).study(connection))? else { return Ok(None) };
        let mut ratings: Vec<Rating> = Vec::new();
        let moves =
            study.ratings.iter().map(|rating| rating.mv).chain(self.edges(board)?.into_iter().map(|edge| edge.mv));
        for mv in moves.chain(self.proven(board, &[])?.and_then(|(_, line)| line.first().copied()).map(Move::from)) {
            if ratings.iter().all(|rating| rating.mv != mv) {
                ratings.extend(self.rate(board, mv, Some(&study))?.map(|rated| rated.rating));
            }
        }
        if let Some((value @ Value::Win(_), line)) = self.proven(board, &[])?
            && let Some(&attack) = line.first()
            && !ratings.iter().any(|rating| rating.value.is_win())
        {
            ratings.retain(|rating| rating.mv != attack.into());
            ratings.push(Rating { mv: attack.into(), value, line });
        }
        ratings.sort_by_key(|rating| Reverse(rating.value));
        Ok(Some(Study { ratings, ..study }))
    }

    /// Gives each analysed position the score of its best move, in the order given.
    pub(super) fn back_up<'a>(&self, boards: impl Iterator<Item = &'a Board>) -> Result<(), Error> {
        for board in boards {
            let Some(best) = self.revised(board)?.and_then(|study| study.ratings.into_iter().next()) else { continue };
            let (sql, key) = ("UPDATE analyses SET score = ?2 WHERE position = ?1 AND score != ?2", Key::of(board).0);
            self.with(|connection| {
                Ok(connection.prepare_cached(sql)?.execute((&*key.0, best.value.score().units()))?)
            })?;
        }
        Ok(())
    }
}

impl BookStore for Book {
    fn recall(&self, board: &Board) -> Option<Study> {
        self.revised(board).ok()?
    }

    fn remember(&self, board: &Board, study: &Study) {
        let _ = self.write(|writing| Lookup::of(board).store(writing, study));
    }

    fn played(&self, board: &Board) -> Vec<Point> {
        let (lookup, edges) = (Lookup::of(board), self.edges(board).unwrap_or_default());
        edges.iter().flat_map(|edge| lookup.alike(edge.mv)).filter_map(Move::point).collect()
    }

    fn recall_solution(&self, board: &Board) -> Option<Solution> {
        let (lookup, sql) =
            (Lookup::of(board), "SELECT kind, line, shortest FROM proofs WHERE position = ? AND kind NOT NULL");
        let solution = self.with(|connection| {
            let row: Option<(String, String, bool)> =
                connection.query_row(sql, [&*lookup.key.0], |row| row.try_into()).optional()?;
            let Some((kind, line, shortest)) = row else { return Ok(None) };
            let kind =
                [WinKind::Vcf, WinKind::Vct].into_iter().find(|known| known.name() == kind).unwrap_or(WinKind::Any);
            Ok(Some(Solution {
                line: lookup.read_line(&line)?,
                shortest,
                ..Solution::without_line(Status::Win, kind, 0)
            }))
        });
        solution.ok()?
    }

    fn remember_solution(&self, board: &Board, solution: &Solution) {
        let (lookup, sql) =
            (Lookup::of(board), "UPDATE proofs SET kind = ?, line = ?, shortest = ? WHERE position = ?");
        let row = (solution.kind.name(), lookup.write_line(&solution.line), solution.shortest, &*lookup.key.0);
        let _ = self.write(|writing| Ok(writing.execute(sql, row)?));
    }
}
