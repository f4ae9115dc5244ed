//! The subcommands, with their summaries and examples. Help and man pages are both made from these.

use crate::Error;
use clap::{Parser, Subcommand};

use crate::cli::commands::{
    ai_move, analyze, bench, book, check, convert, manual, matches, new, play_move, replay, selfplay, show, solve,
    train, tune, undo,
};
use crate::cli::console::{Console, Global};
use crate::cli::{interrupt, play};

/// Play Gomoku and Renju from the shell, grade recorded games, and generate self-play datasets
///
/// A game lives in a JSON or SGF file, and each subcommand is one step on it. With no file, a step reads
/// standard input and writes standard output, so steps can be piped. A point is a column letter and a row
/// from the bottom, such as h8.
#[derive(Debug, Parser)]
#[command(
    name = "gomoku",
    version,
    max_term_width = 110,
    after_help = "Examples:
  gomoku new | gomoku move h8 | gomoku ai-move | gomoku show
  gomoku check game.sgf
  gomoku selfplay --games 100 -o data.csv
  gomoku play"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

// Only the subcommand that runs has its flags built. A doc comment on a flattened struct would then replace its summary.
#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Start a game
    #[command(after_help = "Examples:
  gomoku new game.json
  gomoku new game.sgf --rule renju --black Home --white Guest --undo-limit 3
  gomoku new fair.json --opening swap2")]
    New(new::Args),
    /// Play one or more moves
    ///
    /// Either all of the moves are played or none is.
    #[command(
        override_usage = "gomoku move [OPTIONS] [FILE] <MOVE>...",
        after_help = "Examples:
  gomoku move game.json h8
  gomoku move game.json i9 --as white
  gomoku move game.json --forfeit time
  gomoku new | gomoku move h8i9j10"
    )]
    Move(play_move::Args),
    /// Take moves back
    #[command(after_help = "Examples:
  gomoku undo game.json
  gomoku undo game.json -n 2")]
    Undo(undo::Args),
    /// Draw the board, in the terminal or as SVG or PNG
    #[command(after_help = "Examples:
  gomoku show game.json
  gomoku show game.json --at 12 --hints
  gomoku show game.json --numbers -o board.svg")]
    Show(show::Args),
    /// Let the computer move
    ///
    /// On one thread, a search limited by nodes or depth always gives the same move. During a swap opening
    /// the computer lays balanced stones or picks the better colour.
    #[command(after_help = "Examples:
  gomoku ai-move game.json
  gomoku ai-move game.json --level easy
  gomoku ai-move game.json --dry-run --time 2s --top 3 --json")]
    AiMove(ai_move::Args),
    /// Referee recorded games and grade every move
    ///
    /// Reads JSON, SGF, Piskvork .psq, RenLib .lib and .pos, PlayOK text, RenjuNet XML, C5, move lists, tables
    /// with a `moves` column and board diagrams, plain or gzipped. One bad game never stops a batch.
    #[command(after_help = "Examples:
  gomoku check game.sgf
  gomoku check game.sgf -o report.html
  gomoku check tournament/ --csv > games.csv
  gomoku check huge.jsonl.gz --no-grade --json")]
    Check(check::Args),
    /// Step through a game, cut it, or turn it into a page or dataset rows
    #[command(after_help = "Examples:
  gomoku replay game.json --delay 500ms
  gomoku replay game.json --to 20 -o cut.json
  gomoku replay game.json -o game.html
  gomoku replay games.sgf -o rows.csv")]
    Replay(replay::Args),
    /// Generate a dataset of the engine playing itself
    ///
    /// The same version, options and seed give the same bytes on any number of threads. A manifest is written
    /// beside the output.
    #[command(after_help = "Examples:
  gomoku selfplay --games 1000 --seed 1 -o data.csv
  gomoku selfplay --games 1000 --seed 1 -o data.csv --resume
  gomoku selfplay --games 80000 --seed 1 --shard 3/8 -o part-3.csv.gz")]
    Selfplay(selfplay::Args),
    /// Prove a forced win for the side to move
    ///
    /// The answer is win, with the line played out; none, which is a proof; or unknown, when the budget ends.
    /// -o writes the answer to every defence, and --verify checks such a proof without trusting the prover.
    #[command(after_help = "Examples:
  gomoku solve puzzle.sgf
  gomoku solve games.sgf --game 3 --at 40 --kind any --time 10s --json
  gomoku solve puzzle.sgf -o proof.sgf
  gomoku solve proof.sgf --verify")]
    Solve(solve::Args),
    /// Rate the moves of a position, run a suite of positions, or label dataset rows
    ///
    /// Gives the best moves or those asked about, each with its chance and its line; the opponent's threat; and
    /// the moves that hold against it. A position gets 500k nodes and a dataset row 10k, unless a limit is given.
    #[command(
        alias = "analyse",
        after_help = "Examples:
  gomoku analyze game.json
  gomoku analyze game.json --at 20 --moves g9,i10 -o board.png
  gomoku analyze puzzles.jsonl --test
  gomoku analyze rows.csv -o labelled.csv"
    )]
    Analyze(analyze::Args),
    /// Keep games, analysis and proofs by position
    ///
    /// A book is one SQLite file. `show --book` explores it, and with --book the other subcommands use it too.
    #[command(after_help = "Examples:
  gomoku book add club.book games/ guide.db
  gomoku show game.json --book club.book
  gomoku book grow club.book game.json --time 10m
  gomoku book verify built-in")]
    Book(book::Args),
    /// Write games in another format
    #[command(after_help = "Examples:
  gomoku convert game.psq -o game.sgf
  gomoku convert study.lib -o study.sgf
  gomoku convert tournament/ -o all.jsonl.gz
  gomoku convert game.sgf --format moves")]
    Convert(convert::Args),
    /// Play at the keyboard
    #[command(after_help = "Examples:
  gomoku play
  gomoku play --level easy --rule renju
  gomoku play game.json --computer white")]
    Play(play::Args),
    /// Play a match between levels or Gomocup-protocol programs
    ///
    /// Each opening is played twice, with the players changing places. A program that hangs, crashes, floods
    /// its output or plays an illegal move loses that game, and the match goes on. More than two players play a
    /// round robin.
    #[command(after_help = "Examples:
  gomoku match hard medium --games 100
  gomoku match ./pbrain-mine --ladder --time 100ms
  gomoku match full ./pbrain-other --time 200ms -o games.sgf
  gomoku match 'python3 brain.py',name=mine count pattern easy --log talk.log
  gomoku match full,weights=new.net full --time 10ms --sprt 0,20")]
    Match(matches::Args),
    /// Measure the search's speed on fixed positions
    ///
    /// On one thread the node count is a fingerprint: it changes only if the search does.
    #[command(after_help = "Examples:
  gomoku bench
  gomoku bench --scalar")]
    Bench(bench::Args),
    /// Fit the engine's network to self-play rows
    #[command(after_help = "Examples:
  gomoku train data.csv -o mine.net
  gomoku train part-*.csv.gz --init built-in --epochs 4 -o next.net
  gomoku ai-move game.json --weights next.net")]
    Train(train::Args),
    /// Fit the search's constants, or the levels, by self-play
    ///
    /// Uses SPSA, and prints the fitted engine as `gomoku match` takes it.
    #[command(after_help = "Examples:
  gomoku tune --games 20000 --nodes 10k
  gomoku tune --levels > src/player/levels.json
  gomoku match \"$(gomoku tune --weights next.net),weights=next.net\" full --nodes 10k --sprt 0,20")]
    Tune(tune::Args),
    /// Print a completion script for a shell
    #[command(after_help = "Examples:
  gomoku completions bash > ~/.local/share/bash-completion/completions/gomoku")]
    Completions(manual::Completions),
    /// Write the man pages
    #[command(after_help = "Examples:
  gomoku man --dir pages && man -l pages/gomoku-check.1")]
    Man(manual::Man),
}

impl Command {
    pub fn run(self, console: &Console) -> Result<(), Error> {
        // The quick steps skip the handler's thread, and the long runs stop in their own good time.
        use Command::*;
        if !matches!(self, New(_) | Move(_) | Undo(_) | Show(_) | Play(_) | Selfplay(_) | Match(_)) {
            interrupt::exit_at_once();
        }
        match self {
            New(args) => args.run(console),
            Move(args) => args.run(console),
            Undo(args) => args.run(console),
            Show(args) => args.run(console),
            AiMove(args) => args.run(console),
            Check(args) => args.run(console),
            Replay(args) => args.run(console),
            Selfplay(args) => args.run(console),
            Solve(args) => args.run(console),
            Analyze(args) => args.run(console),
            Book(args) => args.run(console),
            Convert(args) => args.run(console),
            Play(args) => args.run(console),
            Match(args) => args.run(console),
            Bench(args) => args.run(console),
            Train(args) => args.run(console),
            Tune(args) => args.run(console),
            Completions(args) => args.run(console, <Cli as clap::CommandFactory>::command()),
            Man(args) => args.run(console, <Cli as clap::CommandFactory>::command()),
        }
    }
}
