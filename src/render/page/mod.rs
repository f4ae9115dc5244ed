//! Self-contained HTML pages. A page is its [`start`], any number of blocks of [`data`], and its [`end`],
//! so it can be written as the games arrive. Users' text is only ever data, which the script shows as text.

mod puzzles;
mod report;
mod tree;

use serde::Serialize;

pub use puzzles::{puzzle_page_end, puzzle_page_start};
pub use report::{page_end, page_game, page_start};
pub use tree::{tree_page_end, tree_page_game, tree_page_start};

/// The head, with `style` after the shared one, and the page's fixed elements.
fn start(body: &str, style: &str) -> String {
    include_str!("page.html").replace("/* style */", &[include_str!("base.css"), style].concat()) + body
}

/// A value that the script gets from `dataOf(class)`.
pub fn data(class: &str, value: &impl Serialize) -> String {
    // With no `<` in it, no text can end the element or start a comment.
    let json = serde_json::to_string(value).unwrap_or_default().replace('<', "\\u003c");
    format!("<script type=\"application/json\" class=\"{class}\">{json}</script>\n")
}

/// The page's `script`, after the shared one.
fn end(script: &str) -> String {
    format!("<script>\n{}\n{script}</script>\n</body>\n</html>\n", include_str!("board.js"))
}
