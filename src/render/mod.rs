//! A game drawn for people: as text, as a picture or as a page.

mod caption;
mod figure;
mod page;
mod png;
mod scene;
mod svg;
mod text;

pub use caption::{seat_label, status};
pub use page::{page_data, page_end, page_line, page_report, page_start, page_tree};
pub use png::to_png;
pub use scene::{Mark, Scene, View};
pub use svg::to_svg;
pub use text::{Glyphs, board_lines, player_badge, to_text};
