//! Ways out of an error that lie in the caller's choices. A program words them in terms of its own flags.

use std::fmt;

use crate::rules::Rule;

/// What the caller can do otherwise. `Display` words it for someone who has no command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// Pick another name, or allow the file to be replaced.
    Replace,
    /// Finish the interrupted run.
    Resume,
    /// Give up resuming, and replace the run.
    Restart,
    WriteElsewhere,
    /// Copy the games into a JSON or SGF file.
    Convert,
    AllowFoul,
    LetFoulLapse,
    StateSize,
    /// Name the rule of a record that states none.
    StateRule(Rule),
    /// Set aside the rule that a record states.
    OverrideRule(Rule),
    NameEncoding,
    /// Say how a list writes its points; this notation is the likely one.
    NameNotation(&'static str),
    /// Say where the games of a list end.
    NameListLayout,
    GiveGameNotReport,
    StartGame,
    TrainWeights,
    AllowTime,
    AllowMemory,
    GenerateRows,
    OrderThresholds,
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Remedy::Replace => "choose another name, or have the file replaced",
            Remedy::Resume => "resume the run to finish it",
            Remedy::Restart => "or else start the run again",
            Remedy::WriteElsewhere => "or else write to another file",
            Remedy::Convert => "convert it to JSON or SGF first",
            Remedy::AllowFoul => "choose another point",
            Remedy::LetFoulLapse => "remove the moves from here on, unless the foul is to lapse",
            Remedy::StateSize => "if the record states no size, name one",
            Remedy::StateRule(rule) | Remedy::OverrideRule(rule) => {
                return write!(f, "the game is in order under {rule}");
            }
            Remedy::NameEncoding => "name the text's encoding",
            Remedy::NameNotation(name) => return write!(f, "name the notation, such as {name}"),
            Remedy::NameListLayout => "say whether the lines are games or are wrapped",
            Remedy::GiveGameNotReport => "give the game file itself",
            Remedy::StartGame => "or else start a new game",
            Remedy::AllowTime => "allow more time",
            Remedy::AllowMemory => "allow more memory",
            Remedy::TrainWeights => "use a file that training wrote",
            Remedy::GenerateRows => "generate rows by self-play",
            Remedy::OrderThresholds => "make those of an inaccuracy, a mistake and a blunder rise, from 0 to 100",
        })
    }
}
