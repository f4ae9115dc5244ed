//! The page that steps through games and their grades.

use serde_json::{Value, json};

use crate::board::{Move, Point};
use crate::game::Game;
use crate::render::caption::status;

pub fn page_start() -> String {
    super::start(include_str!("report.html"), include_str!("report.css"))
}

pub fn page_end() -> String {
    super::end(concat!(include_str!("report.js"), "\n", include_str!("overview.js")))
}

/// `review` is what `check` found, if the page is its report. An unreadable game has only that.
pub fn page_game(title: &str, game: Option<&Game>, review: Option<Value>) -> String {
    let played = game.map(|game| {
        let (record, boards) = (game.record(), game.boards().collect::<Vec<_>>());
        let moves: Vec<Move> = game.moves().iter().copied().take(boards.len().saturating_sub(1)).collect();
        let forbidden: Vec<Vec<Point>> = boards.iter().map(|board| board.forbidden().into_iter().map(|(point, _)| point).collect()).collect();
        let comments: Vec<Option<String>> = (0..=moves.len()).map(|ply| record.comment_at(ply)).collect();
        json!({
            "size": record.size, "rule": record.rule, "setup": record.setup, "first": record.color_after(0), "moves": moves,
            "players": record.players, "status": status(game), "winning_line": game.board().winning_line(),
            "forbidden": forbidden, "comments": comments,
        })
    });
    super::data("game", &json!({"title": title, "game": played, "review": review}))
}
