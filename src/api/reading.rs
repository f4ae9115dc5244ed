//! The games of any record, checked by the referee.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::board::Size;
use crate::error::{Error, ErrorCode};
use crate::formats::{Hints, Kind, ListLayout, Notation, Reader, encoding_named};
use crate::game::{Game, Origin, Record, referee};
use crate::rules::Rule;

/// Reads the games of any record that the command line reads: JSON, SGF, `.psq`, RenLib, `.bdt`, PlayOK, RenjuNet, C5, move
/// lists, tables and diagrams. The format and the encoding are found from the content, which may be gzipped.
///
/// For one game in a string, `text.parse::<Game>()` is enough.
///
/// ```
/// use gomoku::{ErrorCode, ReadOptions, Rule};
///
/// let text = "(;GM[4]SZ[15]PB[Ann];B[hh];W[ig])\n(;GM[4]SZ[15];B[hh];W[hh])";
/// let mut games = ReadOptions::new().rule(Rule::Renju).read(text.as_bytes())?;
///
/// let first = games.next().unwrap()?;
/// assert_eq!((first.rule(), first.player(gomoku::Color::Black)), (Rule::Renju, Some("Ann")));
/// let fault = games.next().unwrap().unwrap_err();
/// assert_eq!((fault.code(), fault.ply()), (ErrorCode::Occupied, Some(2)));
/// assert!(games.next().is_none());
/// # Ok::<(), gomoku::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    hints: Hints,
    is_lenient: bool,
}

impl ReadOptions {
    /// A record that does not say is taken for freestyle on 15x15.
    pub fn new() -> ReadOptions {
        ReadOptions::default()
    }

    /// The rule of a record that states none.
    #[must_use]
    pub fn rule(mut self, rule: Rule) -> ReadOptions {
        self.hints.rule = Some(rule);
        self
    }

    /// The rule of every record, even one that states another.
    #[must_use]
    pub fn override_rule(mut self, rule: Rule) -> ReadOptions {
        self.hints.override_rule = Some(rule);
        self
    }

    /// The size of a record that states none.
    #[must_use]
    pub fn size(mut self, size: Size) -> ReadOptions {
        self.hints.size = Some(size);
        self
    }

    /// How a list writes its points. Without it, one that could be read in two ways is refused.
    ///
    /// ```
    /// use gomoku::{ListLayout, Notation, ReadOptions};
    ///
    /// let options = ReadOptions::new().notation(Notation::From0).lines(ListLayout::Wrapped);
    /// let game = options.read("7,7 8,6\n0,14".as_bytes())?.next().unwrap()?;
    /// assert_eq!(game.moves(), ["h8".parse()?, "i9".parse()?, "a1".parse()?]);
    /// # Ok::<(), gomoku::Error>(())
    /// ```
    #[must_use]
    pub fn notation(mut self, notation: Notation) -> ReadOptions {
        self.hints.notation = Some(notation);
        self
    }

    /// Where the games of a list end. Without it, lines that could be one game or several are refused.
    #[must_use]
    pub fn lines(mut self, lines: ListLayout) -> ReadOptions {
        self.hints.lines = Some(lines);
        self
    }

    /// Lets a Renju foul that nobody claimed lapse.
    #[must_use]
    pub fn lenient(self) -> ReadOptions {
        ReadOptions { is_lenient: true, ..self }
    }

    /// Names the text's encoding, such as `gbk` or `shift_jis`, which is otherwise guessed.
    ///
    /// # Errors
    /// If no encoding has that name.
    pub fn encoding(mut self, name: &str) -> Result<ReadOptions, Error> {
        let unknown = |advice: String| ErrorCode::Usage.because(format!("{name:?} is not an encoding; {advice}"));
        self.hints.encoding = Some(encoding_named(name).map_err(unknown)?);
        Ok(self)
    }

    /// The games in a file.
    ///
    /// # Errors
    /// If it cannot be opened, or is in no format that is read.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Games<'static>, Error> {
        let path = path.as_ref();
        let reader =
            File::open(path).map_err(Error::from).and_then(|file| Reader::new(file, self.hints.clone().of_file(path)));
        Ok(self.games(reader.map_err(|error| error.in_file(path))?, Some(path.to_owned())))
    }

    /// The games in any source of bytes.
    ///
    /// # Errors
    /// If it cannot be read, or is in no format that is read.
    pub fn read<'a>(&self, source: impl Read + Send + 'a) -> Result<Games<'a>, Error> {
        Ok(self.games(Reader::new(source, self.hints.clone())?, None))
    }

    fn games<'a>(&self, reader: Reader<'a>, path: Option<PathBuf>) -> Games<'a> {
        Games { reader, path, is_lenient: self.is_lenient, warnings: Vec::new() }
    }
}

/// Yields each game, or why it is unreadable, illegal or has a wrong result. A bad game costs only itself, and memory
/// holds one game at a time. [`ReadOptions`] makes it.
pub struct Games<'a> {
    reader: Reader<'a>,
    path: Option<PathBuf>,
    is_lenient: bool,
    warnings: Vec<String>,
}

impl Games<'_> {
    /// What was guessed or assumed in reading the game just yielded, in sentences for a person.
    ///
    /// ```
    /// let mut games = gomoku::ReadOptions::new().read("(;GM[4]SZ[15];B[hh])".as_bytes())?;
    /// games.next();
    /// assert_eq!(games.warnings(), ["no rule is stated, so freestyle is assumed"]);
    /// # Ok::<(), gomoku::Error>(())
    /// ```
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn refereed(&mut self, record: Record) -> Result<Game, Error> {
        // In our own format a missing key simply means the default.
        let is_assumed = |origin: Origin| origin == Origin::Assumed && self.reader.kind() != Kind::Json;
        if is_assumed(record.rule_origin) {
            self.warnings.push(format!("no rule is stated, so {} is assumed", record.rule));
        }
        if is_assumed(record.size_origin) {
            self.warnings.push(format!("no size is stated, so {0}x{0} is assumed", record.size));
        }
        let ruling = referee(&record, self.is_lenient);
        match &ruling.problem {
            Some(problem) => Err(problem.to_error()),
            None => Ok(Game::from_ruling(record, ruling)),
        }
    }
}

impl Iterator for Games<'_> {
    type Item = Result<Game, Error>;

    fn next(&mut self) -> Option<Result<Game, Error>> {
        let record = self.reader.next()?;
        self.warnings = self.reader.take_warnings().iter().map(Error::to_string).collect();
        self.warnings.extend(self.reader.doubt().map(|doubt| doubt.to_string()));
        let game = record.and_then(|record| self.refereed(record));
        Some(match &self.path {
            Some(path) => game.map_err(|error| error.in_file(path)),
            None => game,
        })
    }
}

impl fmt::Debug for Games<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Games").field("format", &self.reader.kind().name()).finish_non_exhaustive()
    }
}
