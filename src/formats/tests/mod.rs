mod libraries;
mod lines;
mod openings;
mod streams;
pub mod trees;
