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
use std::path::PathBuf;
use std::process::ExitCode;

use crate::ErrorCode;
use clap::{ArgMatches, CommandFactory, FromArgMatches};

use console::{Console, Global};
use subcommands::Cli;

/// The flags that name a file to read, apart from the games.
const CONSULTED: [&str; 3] = ["weights", "openings", "book"];

fn parse(mut matches: ArgMatches) -> Result<(Vec<PathBuf>, Cli), clap::Error> {
    let named = |flag: &&str| matches.subcommand()?.1.try_get_one::<PathBuf>(flag).ok()?.cloned();
    Ok((CONSULTED.iter().filter_map(named).collect(), Cli::from_arg_matches_mut(&mut matches)?))
}

pub fn main() -> ExitCode {
    let (consulted, cli) = match Cli::command().try_get_matches().and_then(parse) {
        Ok(parsed) => parsed,
        Err(refusal) => return refuse(&refusal),
    };
    let mut console = Console::new(cli.global);
    console.consulted = consulted;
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
