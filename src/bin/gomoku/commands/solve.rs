//! `gomoku solve`.

use std::path::PathBuf;

use gomoku::solver::{Solution, Status, WinKind, solve};
use gomoku::{Color, Error, Point};

use crate::console::Console;
use crate::flags::{Browsing, Budget, Network};
use crate::input::Input;

const USUAL_NODES: u64 = 5_000_000;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The game file [default: standard input]
    file: Option<PathBuf>,
    /// The kind of win [default: a VCF, and failing that a VCT]
    #[arg(long, ignore_case = true)]
    kind: Option<WinKind>,
    #[command(flatten)]
    budget: Budget,
    #[command(flatten)]
    network: Network,
    #[command(flatten)]
    browsing: Browsing,
}

fn verdict(Solution { status, kind, line, nodes, .. }: &Solution, mover: Color) -> String {
    let (kind, line) = (kind.abbreviation(), line.iter().map(Point::to_string).collect::<Vec<String>>().join(" "));
    match status {
        Status::Win => format!("win: {mover} has a {kind}: {line}"),
        Status::None => format!("none: {mover} has no {kind}"),
        Status::Unknown => {
            format!("unknown: no {kind} for {mover} was found in {nodes} nodes; raise --nodes or --time")
        }
    }
}

impl Args {
    pub fn run(self, console: &Console) -> Result<(), Error> {
        let (limits, weights) = (self.budget.limits_or(USUAL_NODES), self.network.load()?);
        Input::new(console, self.file.as_slice(), &self.browsing)?.each_game(|place, _, game| {
            game.require_open()?;
            let solution = solve(game.board(), self.kind, limits, &weights);
            console.answer_game(place, &solution, || verdict(&solution, game.board().to_move()))?;
            console.flush()
        })
    }
}
