//! The two programs as their users run them, each test in a folder of its own.

mod analysis;
mod boards;
mod books;
mod coaching;
mod datasets;
mod desk;
mod destinations;
mod engine;
mod fuzzing;
mod grading;
mod hindsight;
mod library;
mod manual;
mod matches;
mod openings;
mod pages;
mod pipes;
mod proofs;
mod protocol;
mod records;
mod released;
mod saving;
mod steps;
#[cfg(unix)]
mod terminal;
mod training;
mod trees;
