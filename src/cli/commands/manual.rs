//! `gomoku completions` and `gomoku man`, both made from the definitions of the flags.

use std::io;
use std::path::PathBuf;

use crate::{Error, store};
use clap::Command;

use crate::cli::console::Console;

const WRITTEN_PAGES: [(&str, &str); 2] = [
    ("gomoku.5", include_str!("../../../man/gomoku.5")),
    ("pbrain-gomoku.1", include_str!("../../../man/pbrain-gomoku.1")),
];

const STATUSES: [(u8, &str); 5] = [
    (0, "Done."),
    (1, "The rules say no. For check, some game is illegal or has a wrong result."),
    (2, "Wrong usage."),
    (3, "A file could not be read or written, or holds no game. This wins over 1."),
    (130, "Interrupted."),
];

#[derive(Debug, clap::Args)]
pub struct Completions {
    /// The shell to complete for
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, console: &Console, mut root: Command) -> Result<(), Error> {
        // The generator panics if a write fails, and a vector's cannot.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut root, "gomoku", &mut script);
        console.write(&script)
    }
}

#[derive(Debug, clap::Args)]
pub struct Man {
    /// The folder to write the pages into
    #[arg(long, value_name = "DIR")]
    dir: PathBuf,
}

fn page(command: &Command) -> io::Result<Vec<u8>> {
    let (man, mut roff) =
        (clap_mangen::Man::new(command.clone()).source(format!("gomoku {}", crate::VERSION)), Vec::new());
    man.render_title(&mut roff)?;
    man.render_name_section(&mut roff)?;
    man.render_synopsis_section(&mut roff)?;
    man.render_description_section(&mut roff)?;
    man.render_options_section(&mut roff)?;
    if command.has_subcommands() {
        man.render_subcommands_section(&mut roff)?;
    }
    let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let examples: String = examples.lines().skip(1).map(|line| line.trim().replace('-', "\\-") + "\n").collect();
    let statuses: String = STATUSES.iter().map(|(status, meaning)| format!(".TP\n{status}\n{meaning}\n")).collect();
    let related = "\\fBgomoku\\fR(1), \\fBgomoku\\fR(5), \\fBpbrain\\-gomoku\\fR(1)";
    if !examples.is_empty() {
        roff.extend(format!(".SH EXAMPLES\n.nf\n{examples}.fi\n").bytes());
    }
    roff.extend(format!(".SH \"EXIT STATUS\"\n{statuses}.SH \"SEE ALSO\"\n{related}\n").bytes());
    Ok(roff)
}

impl Man {
    pub fn run(self, console: &Console, root: Command) -> Result<(), Error> {
        std::fs::create_dir_all(&self.dir).map_err(|error| Error::from(error).at(self.dir.display()))?;
        let mut root = root.disable_help_subcommand(true);
        root.build();
        let jobs = root.get_subcommands().flat_map(Command::get_subcommands);
        for command in root.get_subcommands().chain(jobs).chain([&root]) {
            store::save(
                &self.dir.join(format!("{}.1", command.get_display_name().unwrap_or("gomoku"))),
                &page(command)?,
                true,
            )?;
        }
        WRITTEN_PAGES.iter().try_for_each(|(name, roff)| store::save(&self.dir.join(name), roff.as_bytes(), true))?;
        console.note(&format!("Wrote the man pages to {}.", self.dir.display()));
        Ok(())
    }
}
