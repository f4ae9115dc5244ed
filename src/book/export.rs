//! A book as trees of moves, or as a table of positions.

use std::collections::{BTreeSet, HashSet};

use super::adding::BOOK_KEY;
use super::explorer::{Entry, Facts, KnownMove};
use super::file::Book;
use super::position::Lookup;
use super::proofs::board_of;
use crate::analyst::Value;
use crate::board::{Color, Move, Point, Symmetry};
use crate::error::Error;
use crate::formats::{Claim, DbEntry};
use crate::game::{Annotations, Game, NodeId, Record, Tree};
use crate::rules::{Board, Key};
use crate::solver::record_at;

const ALL_POSITIONS: &str =
    "SELECT position FROM moves UNION SELECT position FROM notes UNION SELECT position FROM analyses";

/// Walks the book's moves, and remembers where it has been.
pub struct Export<'a> {
    book: &'a Book,
    /// Whether a move that only one game has, and nothing else, ends its line.
    is_pruned: bool,
    /// Viewers follow another order of moves, but not a mirror image, so each image is written out once.
    images: HashSet<(Key, u8)>,
}

/// The share of the points that a move's player got, as a title for it.
fn title(facts: &Facts, is_blacks: bool) -> Option<String> {
    let tally = facts.tally;
    let (wins, ended) = (
        if is_blacks { tally.black_wins } else { tally.white_wins },
        tally.black_wins + tally.draws + tally.white_wins,
    );
    let score =
        (ended > 0).then(|| format!(", scores {:.0}%", (f64::from(2 * wins + tally.draws) * 50.0) / f64::from(ended)));
    let played = format!("{}×{}", tally.games, score.unwrap_or_default());
    (tally.games > 0).then_some(played).or_else(|| facts.summary().into_iter().next())
}

impl Book {
    /// A page is pruned, and has each move's record as its title.
    pub fn export(&self, is_for_page: bool) -> Export<'_> {
        Export { book: self, is_pruned: is_for_page, images: HashSet::new() }
    }

    /// Every position, those with the fewest stones first.
    fn all_keys(&self) -> Result<Vec<Key>, Error> {
        let mut keys = self.keys(ALL_POSITIONS)?;
        keys.extend(self.proof_roots()?);
        Ok(keys)
    }

    /// The table of the positions that follow from `board`, or of all. Our estimates have no place in it.
    pub fn to_db(&self, board: Option<&Board>) -> Result<Vec<DbEntry>, Error> {
        let mut due: Vec<Key> = board.map_or_else(|| self.all_keys(), |board| Ok(vec![Key::of(board).0]))?;
        let (mut seen, mut entries) = (HashSet::new(), Vec::new());
        while let Some(key) = due.pop() {
            if !seen.insert(key.clone()) {
                continue;
            }
            let board = board_of(&key)?;
            let lookup = Lookup::of(&board);
            let (note, (edges, _)) = self.read(|reading| Ok((lookup.note(reading)?, lookup.edges(reading)?)))?;
            let (entry, claimed) = (self.entry_of(&board, self.proven(&board, &[])?)?, note.unwrap_or_default().claim);
            for known in &entry.moves {
                let mut after = board.clone();
                // A label alone makes no position.
                let is_only_label = known.label.is_some() && known.facts.summary().is_empty();
                if after.play_allowing_foul(known.mv).is_ok() && (!is_only_label || self.has_note(&after)?) {
                    due.push(Key::of(&after).0);
                }
            }
            let proven = entry.facts.win_prob.filter(|_| entry.facts.proven == Some(true));
            let label = proven.map(|chance| ['w', 'd', 'l'][(2.0 * chance) as usize]).or(claimed.label);
            let labelled = edges.into_iter().filter_map(|edge| Some((edge.mv, edge.label?)));
            let alike = |(mv, label): (Move, String)| {
                let points: BTreeSet<Point> = lookup.alike(mv).filter_map(Move::point).collect();
                points.into_iter().map(move |point| (point, label.clone()))
            };
            let labels = labelled.flat_map(alike).collect();
            entries.push(DbEntry { key, claim: Claim { label, ..claimed }, comment: entry.facts.comment, labels });
        }
        Ok(entries)
    }

    fn has_note(&self, board: &Board) -> Result<bool, Error> {
        Ok(self.with(|connection| Lookup::of(board).note(connection))?.is_some())
    }
}

impl Export<'_> {
    /// A tree for each position that follows from no other.
    pub fn each_tree(mut self, mut visit: impl FnMut(Game) -> Result<(), Error>) -> Result<(), Error> {
        let (mut starts, is_pruned) = (HashSet::new(), self.is_pruned);
        for key in self.book.all_keys()? {
            // What a pruned tree leaves out starts no tree of its own.
            let is_first = starts.insert(key.0.first_chunk::<2>().copied());
            let is_written = |turn: Symmetry| self.images.contains(&(key.clone(), turn.number()));
            if is_first || !(is_pruned || Symmetry::all().any(is_written)) {
                let board = board_of(&key)?;
                let is_empty = board == Board::new(board.size(), board.rule());
                let start = if is_empty { Record::new(board.size(), board.rule()) } else { record_at(&board) };
                visit(self.tree(&Game::from_record(start)?)?)?;
            }
        }
        Ok(())
    }

    /// The game's moves, and below them all that follows, with the most played as the main line.
    pub fn tree(&mut self, game: &Game) -> Result<Game, Error> {
        let mut record = Record { setup: game.record().setup.clone(), ..Record::new(game.size(), game.rule()) };
        record.extend(game.moves().iter().copied());
        record.inform(BOOK_KEY, &self.book.name().file_name().unwrap_or_default().to_string_lossy());
        let (end, entry) = (record.tree.end(), self.book.entry(game)?);
        self.fill(&mut record.tree, end, game.board(), entry, Annotations::default(), false)?;
        Game::from_record(record)
    }

    /// Once a line is one game's, its count is not repeated at every move.
    fn fill(
        &mut self,
        tree: &mut Tree,
        node: NodeId,
        board: &Board,
        entry: Entry,
        mut notes: Annotations,
        follows_one_game: bool,
    ) -> Result<(), Error> {
        let is_bare = |known: &KnownMove| {
            known.facts.tally.games == 1 && known.facts.summary().len() == 1 && known.label.is_none()
        };
        let ((key, turn), summary) = (Key::of(board), entry.facts.summary());
        let (side, is_one_game) = (board.to_move(), entry.facts.tally.games == 1);
        let summary = &summary[usize::from(follows_one_game && is_one_game)..];
        let about = if entry.facts.win_prob.is_some() || entry.facts.claim.is_some() {
            format!(" for {side}")
        } else {
            String::new()
        };
        (notes.comment, notes.grading.note) =
            (entry.facts.comment, (!summary.is_empty()).then(|| summary.join("; ") + &about));
        if self.is_pruned {
            let paragraphs = [notes.grading.note.take(), notes.comment.take()];
            notes.comment = paragraphs.into_iter().flatten().reduce(|first, second| format!("{first}\n\n{second}"));
        }
        tree.annotate(node, notes);
        if tree.node_count() > Tree::MOST_NODES {
            return Err(Tree::too_large());
        } else if !self.images.insert((key, turn.number())) {
            return Ok(());
        }
        let is_last = self.is_pruned && is_one_game && tree.parent(node).is_some();
        for known in entry.moves.into_iter().filter(|known| !(is_last && is_bare(known))) {
            let (mut after, child) = (board.clone(), tree.add(node, known.mv));
            after.play_allowing_foul(known.mv)?;
            if let Some(label) = known.mv.point().zip(known.label) {
                tree.annotations_mut(node).labels.push(label);
            }
            let title = title(&known.facts, side == Color::Black).filter(|_| self.is_pruned);
            let mut below = self.book.entry_of(&after, self.book.proven(&after, &[])?)?;
            // A proof has no step for most of its positions, so its line is handed down.
            if below.proof.is_empty() && entry.proof.first().copied() == known.mv.point() && entry.proof.len() > 1 {
                let value = Value::of_line(entry.facts.win_prob == Some(0.0), entry.proof.len() - 1);
                below = self.book.entry_of(&after, Some((value, entry.proof[1..].to_vec())))?;
            }
            self.fill(tree, child, &after, below, Annotations { title, ..Annotations::default() }, is_one_game)?;
        }
        Ok(())
    }
}
