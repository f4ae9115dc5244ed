//! The two programs as their users run them, each test in a folder of its own.

mod boards;
mod coaching;
mod datasets;
mod desk;
mod engine;
mod grading;
mod hindsight;
mod manual;
mod matches;
mod protocol;
mod records;
mod released;
mod steps;
#[cfg(unix)]
mod terminal;
mod training;
