pub mod board;
pub mod pattern;
pub mod rules;
