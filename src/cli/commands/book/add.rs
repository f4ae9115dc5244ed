//! `gomoku book add`.

use std::io::{BufRead, BufReader, IsTerminal, Read};
use std::path::{Path, PathBuf};

use crate::book::{Added, Addition, Book, IfMissing, Offered, board_of, is_book};
use crate::certificate::Builder;
use crate::cli::console::{Console, Place};
use crate::cli::flags::{Browsing, Cores};
use crate::cli::input::{Input, is_dash, open};
use crate::eval::Weights;
use crate::formats::{LZ4_MAGIC, read_db};
use crate::solver::Solver;
use crate::{Error, ErrorCode, store};

/// What the prover may spend on any position that a file's proof leaves open.
const MENDING_NODES: u64 = 2_000_000;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The book
    book: PathBuf,
    /// Files or folders of games, a .db, or other books [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    cores: Cores,
    #[command(flatten)]
    browsing: Browsing,
}

/// The first bytes of a file, which are left to be read. Those of a named pipe would be lost.
fn head(path: &Path) -> Vec<u8> {
    let (mut head, stdin) = (Vec::new(), std::io::stdin());
    if is_dash(path) && !stdin.is_terminal() {
        head.extend(stdin.lock().fill_buf().unwrap_or_default().iter().take(100));
    } else if path.is_file() {
        let _ = std::fs::File::open(path).and_then(|file| file.take(100).read_to_end(&mut head));
    }
    head
}

impl Args {
    /// A file that cannot be read costs only itself.
    fn add(&self, console: &Console, addition: &mut Addition<'_>, path: &Path, count: impl Fn()) -> Result<(), Error> {
        let (head, place) = (head(path), Place { file: path.to_string_lossy().into_owned(), ..Place::default() });
        if is_book(&head) && !is_dash(path) {
            return Book::open(path, IfMissing::Refuse)
                .map_or_else(|error| console.fail(&error, None), |other| addition.add_book(&other));
        } else if !head.starts_with(LZ4_MAGIC) && store::extension(path) != "db" {
            let named: Vec<PathBuf> = self.files.iter().filter(|file| *file == path).take(1).cloned().collect();
            return Input::new(console, &named, &self.browsing)?.each_game(|_, kind, game| {
                count();
                addition.add_game(&game, kind)
            });
        }
        match open(path).and_then(|file| read_db(BufReader::new(file), self.browsing.hints().encoding)) {
            Ok(db) => {
                let advice = "if comments look wrong, name it with --encoding";
                db.doubt.iter().for_each(|doubt| console.warn(&format!("{}: {doubt}; {advice}", place.file_label())));
                addition.add_db(&db.entries)
            }
            Err(error) => console.fail(&error.at(place.file_label()), None),
        }
    }

    /// Returns how many of the wins hold.
    fn prove(&self, console: &Console, book: &Book, offered: &Offered) -> Result<u64, Error> {
        let (bar, weights) = (console.progress(None, "positions proved"), &Weights::BuiltIn);
        let (solver, progress) =
            (&mut Solver::new(weights.clone(), Solver::USUAL_MEMORY), &|saved: usize| bar.inc(saved as u64));
        let mut builder =
            Builder { store: book, solver, weights, advice: &offered.attacks, threads: self.cores.count(), progress };
        let holds = |(key, winner): &(_, _)| builder.prove(&board_of(key)?, *winner, MENDING_NODES).map(u64::from);
        offered.wins.iter().map(holds).sum()
    }

    pub fn run(self, console: &Console) -> Result<(), Error> {
        let book = Book::open(&self.book, IfMissing::Create)?;
        let (mut addition, bar) = (book.begin_adding()?, console.progress(None, "games"));
        let dash = self.files.is_empty().then(|| PathBuf::from("-"));
        for path in self.files.iter().chain(&dash) {
            self.add(console, &mut addition, path, || bar.inc(1))?;
            book.require_sound()?;
        }
        bar.set_message("sorting them in, ");
        let (added, offered) = addition.commit()?;
        let proofs = self.prove(console, &book, &offered)?;
        let added = Added { proofs, false_proofs: offered.wins.len() as u64 - proofs, ..added };
        if added.false_proofs > 0 {
            let cause =
                format!("{} of the proofs do not hold, and are left out; see `solve --verify`", added.false_proofs);
            console.complain(&ErrorCode::WrongResult.because(cause), None);
        }
        console.progress(None, "").finish_and_clear();
        console.answer(&added, || {
            let Added { games, repeated, proofs, .. } = added;
            format!(
                "Added to {}. New games: {games}; known already: {repeated}; proofs: {proofs}.",
                book.name().display()
            )
        })
    }
}
