//! The command line: flags in, text and an exit status out. The work is the library's.

mod advice;
mod commands;
mod console;
mod flags;
mod input;
mod interrupt;
mod output;
pub mod pbrain;
mod play;
mod remarks;
mod step;
mod subcommands;

use std::io::Write;
use std::process::ExitCode;

use crate::ErrorCode;
use clap::Parser;

use console::{Console, Global};
use subcommands::Cli;

pub fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(refusal) => return refuse(&refusal),
    };
    let console = Console::new(cli.global);
    let outcome = cli.command.run(&console);
    console.finish(outcome)
}

/// Prints the help, the version, or what is wrong with the flags.
fn refuse(refusal: &clap::Error) -> ExitCode {
    let console = Console::new(Global::default());
    if !refusal.use_stderr() {
        return console.finish(console.say(&refusal.render().ansi().to_string()));
    }
    let _ = write!(anstream::stderr(), "{}", refusal.render().ansi());
    if std::env::args_os().any(|word| word == "--json") {
        let text = refusal.to_string();
        let message = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        let _ = console.report_error(&ErrorCode::Usage.because(message), None).and_then(|()| console.flush());
    }
    ExitCode::from(console::status_of(ErrorCode::Usage))
}
