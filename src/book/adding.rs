//! Adding to a book. All goes into temporary tables first, and from there into the book in the order of its keys, at
//! once: that is one pass over the file however large it is, and other writers wait only for that.

use std::collections::{HashMap, HashSet};

use rusqlite::Connection;
use sha2::{Digest, Sha256};

use super::file::Book;
use super::position::{Lookup, Note};
use super::proofs::board_of;
use crate::board::{Color, Move, Point, spaced};
use crate::certificate::Steps;
use crate::error::Error;
use crate::formats::{DbEntry, Kind};
use crate::game::{Annotations, Bearing, Game, Tree, Visit};
use crate::rules::{Board, Key, Reason};
use crate::verifier::PROOF_KEY;

/// The `info` key of a tree that a book wrote. Its main line is no game.
pub(super) const BOOK_KEY: &str = "book";

#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct Added {
    pub games: u64,
    /// Those that the book had already.
    pub repeated: u64,
    pub proofs: u64,
    /// Those that did not hold, and are left out.
    pub false_proofs: u64,
}

/// Wins that a file proves. They are stored only once they are proved again, with its attacks as advice.
#[derive(Debug, Default)]
pub struct Offered {
    pub wins: Vec<(Key, Color)>,
    pub attacks: HashMap<Key, Point>,
}

pub struct Addition<'a> {
    book: &'a Book,
    games: u64,
    offered: Offered,
}

fn stage_move(connection: &Connection, lookup: &Lookup, mv: Move, label: Option<&str>) -> Result<(), Error> {
    let row = (&*lookup.key.0, lookup.standing_for(mv).to_string(), label);
    Ok(connection.prepare_cached("INSERT INTO new_moves VALUES (?, ?, ?)")?.execute(row).map(drop)?)
}

fn stage_note(connection: &Connection, key: &Key, Note { comment, claim }: &Note) -> Result<(), Error> {
    let row = (&*key.0, comment, claim.label.map(String::from), claim.score, claim.depth);
    Ok(connection.prepare_cached("INSERT INTO new_notes VALUES (?, ?, ?, ?, ?)")?.execute(row).map(drop)?)
}

fn stage_game(connection: &Connection, game: &Game) -> Result<(), Error> {
    let (record, moves) = (game.record(), spaced(game.moves()));
    let result = game.outcome().map(|outcome| outcome.winner.map_or("draw", Color::name));
    let (players, date) = (&record.players, record.info.get("date"));
    let start = game.boards().next().map(|board| (board.grid().text(), board.to_move()));
    let identity = serde_json::to_vec(&(record.rule, start, &moves, players, date, result)).unwrap_or_default();
    let (fingerprint, size) = (Sha256::digest(identity), record.size.side() as u8);
    let row = (
        &fingerprint[..16],
        record.rule.name(),
        size,
        &players.black,
        &players.white,
        date,
        result,
        moves,
        game.to_json(),
    );
    let sql = "INSERT OR IGNORE INTO new_games VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    if connection.prepare_cached(sql)?.execute(row)? == 0 {
        return Ok(());
    }
    let (id, mut insert) =
        (connection.last_insert_rowid(), connection.prepare_cached("INSERT INTO visits VALUES (?, ?, ?, ?)")?);
    let sign = game.outcome().map(|outcome| outcome.sign(Color::Black));
    // Two passes end in the position before them, which counts once.
    let ends_anew = game.board().outcome().is_none_or(|outcome| outcome.reason != Reason::Passes);
    for (board, mv) in game.boards().zip(game.moves().iter().copied().map(Some).chain(ends_anew.then_some(None))) {
        let lookup = Lookup::of(&board);
        insert.execute((
            &*lookup.key.0,
            mv.map(|mv| lookup.standing_for(mv).to_string()).unwrap_or_default(),
            id,
            sign,
        ))?;
    }
    Ok(())
}

/// The title and the user's comment, and the labels on empty points.
fn stage_annotations(connection: &Connection, board: &Board, annotations: &Annotations) -> Result<(), Error> {
    let lookup = Lookup::of(board);
    let texts: Vec<&str> =
        [&annotations.title, &annotations.comment].into_iter().flatten().map(|text| text.trim()).collect();
    let comment = Some(texts.join("\n\n").trim().to_owned()).filter(|text| !text.is_empty());
    stage_note(connection, &lookup.key, &Note { comment, ..Note::default() })?;
    let mut labels = annotations.labels.iter().filter(|(point, _)| board.grid().is_free(*point));
    labels.try_for_each(|(point, label)| stage_move(connection, &lookup, (*point).into(), Some(label)))
}

/// Visits each node that the rules can follow, with the position before its move and the one after.
fn each_position(
    game: &Game,
    mut visit: impl FnMut(&Board, Option<Move>, &Board, &Annotations) -> Result<(), Error>,
) -> Result<(), Error> {
    let (tree, mut boards): (&Tree, Vec<Board>) = (&game.record().tree, game.boards().take(1).collect());
    let mut walk = tree.walk(Tree::ROOT);
    while let Some(step) = walk.next() {
        let (Visit::Enter(node), Some(before)) = (step, boards.last()) else {
            boards.pop();
            continue;
        };
        let (mut after, mv, annotations) = (before.clone(), tree.mv(node), tree.annotations(node));
        let edits_stones = annotations.foreign.iter().any(|property| property.bearing == Bearing::Stones);
        match !edits_stones && !tree.is_out_of_turn(node) && mv.is_none_or(|mv| after.play_allowing_foul(mv).is_ok()) {
            true => visit(before, mv, &after, annotations)?,
            false => walk.skip_children(),
        }
        boards.push(after);
    }
    Ok(())
}

impl Book {
    pub fn begin_adding(&self) -> Result<Addition<'_>, Error> {
        self.require_writable()?;
        self.with(|connection| Ok(connection.execute_batch(include_str!("staging.sql"))?))?;
        Ok(Addition { book: self, games: 0, offered: Offered::default() })
    }
}

impl Addition<'_> {
    /// A game counts by its main line. Of a library, a proof or a book's own tree, only the positions are taken.
    pub fn add_game(&mut self, game: &Game, kind: Option<Kind>) -> Result<(), Error> {
        let record = game.record();
        if record.info.contains_key(PROOF_KEY) {
            return self.add_proof(game);
        }
        let is_game = kind != Some(Kind::RenLib) && !record.info.contains_key(BOOK_KEY) && !game.moves().is_empty();
        self.games += u64::from(is_game);
        self.book.with(|connection| {
            if is_game {
                stage_game(connection, game)?;
            }
            if is_game && !record.is_annotated() {
                return Ok(());
            }
            each_position(game, |before, mv, after, annotations| {
                if let Some(mv) = mv {
                    let own = annotations.labels.iter().find(|(point, _)| Some(*point) == mv.point());
                    stage_move(connection, &Lookup::of(before), mv, own.map(|(_, label)| label.as_str()))?;
                }
                stage_annotations(connection, after, annotations)
            })
        })
    }

    fn add_proof(&mut self, proof: &Game) -> Result<(), Error> {
        let Some(start) = proof.boards().next() else { return Ok(()) };
        self.offered.wins.push((Key::of(&start).0, start.to_move()));
        each_position(proof, |before, mv, _, _| {
            if let Some(attack) = mv.and_then(Move::point).filter(|_| before.to_move() == start.to_move()) {
                let (key, turn) = Key::of(before);
                self.offered.attacks.entry(key).or_insert(turn.point(before.size(), attack));
            }
            Ok(())
        })
    }

    /// A `.db` has no moves, so each position is linked to those with one stone less.
    pub fn add_db(&mut self, entries: &[DbEntry]) -> Result<(), Error> {
        let known: HashSet<&Key> = entries.iter().map(|entry| &entry.key).collect();
        self.book.with(|connection| {
            for DbEntry { key, claim, comment, labels } in entries {
                let board = board_of(key)?;
                stage_note(connection, key, &Note { comment: comment.clone(), claim: *claim })?;
                let (lookup, last_mover) = (Lookup::of(&board), !board.to_move());
                labels
                    .iter()
                    .try_for_each(|(point, label)| stage_move(connection, &lookup, (*point).into(), Some(label)))?;
                let stones =
                    board.grid().stones().filter(|&(_, color)| color == last_mover).map(|(point, _)| point.into());
                for mv in stones.chain([Move::Pass]) {
                    let mut grid = board.grid().clone();
                    mv.point().into_iter().for_each(|point| grid.set(point, None));
                    let before = Lookup::of(&Board::set_up(grid, board.rule(), last_mover));
                    // A `.db` need not hold the empty board.
                    if known.contains(&before.key)
                        || (board.grid().stone_count() == 1 && last_mover == Color::Black && mv != Move::Pass)
                    {
                        stage_move(connection, &before, mv, None)?;
                    }
                }
            }
            Ok(())
        })
    }

    pub fn add_book(&mut self, other: &Book) -> Result<(), Error> {
        other.each_game(None, None, |game| {
            self.games += 1;
            self.book.with(|connection| stage_game(connection, &game))
        })?;
        let copies = [
            (
                "SELECT position, move, label FROM moves WHERE games = 0 OR label NOT NULL",
                "INSERT INTO new_moves VALUES (?, ?, ?)",
            ),
            ("SELECT * FROM notes", "INSERT INTO new_notes VALUES (?, ?, ?, ?, ?)"),
            ("SELECT * FROM analyses", "INSERT INTO new_analyses VALUES (?, ?, ?, ?, ?)"),
        ];
        for (select, insert) in copies {
            other.each_row(select, |cells| {
                self.book.with(|connection| {
                    Ok(connection.prepare_cached(insert)?.execute(rusqlite::params_from_iter(cells)).map(drop)?)
                })
            })?;
        }
        for key in other.keys("SELECT position FROM proofs")? {
            let (mover, attack) = (board_of(&key)?.to_move(), other.step(&key)?.and_then(|step| step.attack));
            self.offered.wins.push((key.clone(), if attack.is_some() { mover } else { !mover }));
            self.offered.attacks.extend(attack.map(|attack| (key, attack)));
        }
        Ok(())
    }

    /// Puts all but the proofs into the book, or nothing.
    pub fn commit(self) -> Result<(Added, Offered), Error> {
        self.book.with(|connection| Ok(connection.execute_batch("COMMIT")?))?;
        let games = self.book.write(|writing| {
            writing.execute_batch(include_str!("merging.sql"))?;
            Ok(writing.query_row("SELECT count(*) FROM new_games", [], |row| row.get::<_, i64>(0))?.unsigned_abs())
        })?;
        Ok((Added { games, repeated: self.games - games, ..Added::default() }, self.offered))
    }
}
