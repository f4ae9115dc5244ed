//! Where the proofs go.

use std::path::Path;

use crate::formats::{Format, Kind};
use crate::render::{page_end, page_start, page_tree};
use crate::{Error, Proof, store};
use clap::ValueEnum;

use super::Args;
use crate::cli::console::{Console, Place};
use crate::cli::flags::usage;
use crate::cli::output::{Output, Records, file_of, is_among, unwritable};

/// The formats that hold a set-up and variations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum ProofFormat {
    Sgf,
    #[value(alias = "jsonl", alias = "ndjson")]
    Json,
    #[value(alias = "htm")]
    Html,
}

enum Sink<'a> {
    Records(Box<Records<'a>>),
    Page(Box<Output<'a>>),
}

pub struct Product<'a> {
    sink: Sink<'a>,
    /// `None` for standard output.
    pub path: Option<&'a Path>,
    is_empty: bool,
}

impl<'a> Product<'a> {
    /// Refuses a path that cannot be written before any time is spent on a search.
    pub fn begin(console: &'a Console, args: &'a Args) -> Result<Product<'a>, Error> {
        let path = file_of(args.output.as_ref());
        if let Some(path) = path.filter(|path| is_among(path, args.file.as_slice())) {
            return Err(usage("the proof would replace the game that it is about; write it elsewhere").in_file(path));
        }
        let by_extension = |path: &Path| {
            let format = ProofFormat::from_str(&store::extension(path), true);
            format.map_err(|_| unwritable(path, "use .sgf, .json or .html"))
        };
        let records = |format: Option<Format>| {
            Output::data(console, path, args.force).map(|output| Sink::Records(Box::new(Records::new(output, format))))
        };
        let sink = match args.format.map(Ok).or_else(|| path.map(by_extension)).transpose()? {
            Some(ProofFormat::Html) => Sink::Page(Box::new(Output::report(console, path, args.force)?)),
            Some(ProofFormat::Sgf) => records(Some(Format::Sgf))?,
            Some(ProofFormat::Json) => records(Some(Format::Json))?,
            None => records(None)?,
        };
        Ok(Product { sink, path, is_empty: true })
    }

    pub fn add(&mut self, place: &Place, kind: Option<Kind>, proof: &Proof) -> Result<(), Error> {
        let game = proof.to_game()?;
        match &mut self.sink {
            Sink::Records(records) => records.add(game.record(), kind)?,
            Sink::Page(output) => {
                let start = if self.is_empty { page_start() } else { String::new() };
                output.write((start + &page_tree(&place.to_string(), &game)?).as_bytes())?;
            }
        }
        self.is_empty = false;
        Ok(())
    }

    pub fn finish(self, console: &Console) -> Result<(), Error> {
        if let Some(path) = self.path.filter(|_| self.is_empty) {
            console.note(&format!("{} was not written, since there is no proof to put in it", path.display()));
        }
        match self.sink {
            _ if self.is_empty => Ok(()),
            Sink::Records(records) => records.finish().map(drop),
            Sink::Page(mut output) => output.write(page_end().as_bytes()).and_then(|()| output.commit()),
        }
    }
}
