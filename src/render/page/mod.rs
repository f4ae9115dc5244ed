//! One self-contained HTML page for any number of games. Each game is data, which the script shows as text.

use serde_json::{Value, json};

use super::caption::status;
use crate::board::{Move, Point};
use crate::game::Game;

pub const PAGE_END: &str = concat!("<script>\n", include_str!("page.js"), "</script>\n</body>\n</html>\n");

pub fn page_start() -> String {
    include_str!("page.html").replace("/* style */", include_str!("page.css"))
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
    // With no `<` in it, no text can end the element or start a comment.
    let data = json!({"title": title, "game": played, "review": review}).to_string().replace('<', "\\u003c");
    format!("<script type=\"application/json\" class=\"game\">{data}</script>\n")
}
