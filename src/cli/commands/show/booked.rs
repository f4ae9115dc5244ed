//! What a book knows, as `show` draws it.

use super::known::list;
use crate::Game;
use crate::board::printable;
use crate::book::Entry;
use crate::render::Scene;

/// A legend has a letter for no more.
const MOST_LISTED: usize = 24;

pub fn draw(entry: &Entry, game: &Game, scene: &mut Scene) {
    let summary = entry.facts.summary();
    if summary.is_empty() && entry.moves.is_empty() && entry.facts.comment.is_none() {
        return scene.remark("The book does not know this position".to_owned());
    }
    scene.remark(
        [format!("In the book, for {}", game.board().to_move()), summary.join("; ")].join(": ").trim_end().to_owned(),
    );
    entry.facts.comment.iter().flat_map(|comment| comment.lines()).for_each(|line| scene.remark(printable(line)));
    let lines = entry.moves.iter().take(MOST_LISTED).map(|known| {
        let heading = format!("{}: {}", known.mv, known.facts.summary().join("; "));
        (
            known.mv.point(),
            heading.trim_end_matches([':', ' ']).to_owned(),
            [&known.label, &known.facts.comment].to_vec(),
        )
    });
    list(lines, scene);
    if entry.moves.len() > MOST_LISTED {
        scene.remark(format!("--json lists {} more moves", entry.moves.len() - MOST_LISTED));
    }
}
