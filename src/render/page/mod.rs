//! One self-contained HTML page, which views games, trees, reports and puzzles. It is its [`page_start`], any number of
//! blocks of [`page_data`], and its [`page_end`], so it can be written as the games arrive. Users' text is only ever
//! data, which the script shows as text.

mod data;

pub use data::{page_data, page_line, page_report, page_tree};

const SCRIPTS: [&str; 7] = [
    include_str!("board.js"),
    include_str!("viewer.js"),
    include_str!("tree.js"),
    include_str!("report.js"),
    include_str!("overview.js"),
    include_str!("puzzle.js"),
    include_str!("main.js"),
];

pub fn page_start() -> String {
    include_str!("page.html").replace("/* style */", include_str!("page.css"))
}

pub fn page_end() -> String {
    format!("<script>\n{}</script>\n</body>\n</html>\n", SCRIPTS.join("\n"))
}
