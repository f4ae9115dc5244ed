//! The page on which puzzles are tried, and which prints as a worksheet.

pub fn puzzle_page_start() -> String {
    super::start(include_str!("puzzles.html"), include_str!("puzzles.css"))
}

pub fn puzzle_page_end() -> String {
    super::end(include_str!("puzzles.js"))
}
