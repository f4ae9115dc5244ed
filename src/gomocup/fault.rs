//! How a program can lose a game off the board, and what it leaves for its author to see.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::rules::Reason;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("did not answer in time")]
    Late,
    #[error("crashed or closed its output")]
    Crashed,
    #[error("flooded its output")]
    Flooded,
    #[error("refused a command")]
    Refused,
    #[error("played an illegal move: {0}")]
    Illegal(String),
}

impl Fault {
    /// Why its game is lost.
    pub fn reason(&self) -> Reason {
        match self {
            Fault::Late => Reason::Time,
            Fault::Illegal(_) => Reason::IllegalMove,
            Fault::Crashed | Fault::Flooded | Fault::Refused => Reason::Adjudicated,
        }
    }

    /// The name used in reports.
    pub fn name(&self) -> &'static str {
        match self {
            Fault::Late => "time",
            Fault::Crashed => "crash",
            Fault::Flooded => "flood",
            Fault::Refused => "refusal",
            Fault::Illegal(_) => "illegal-move",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evidence {
    /// The command that it was to answer.
    pub asked: Option<String>,
    /// Its last line since then, messages aside.
    pub reply: Option<String>,
    /// This and the signal are both `None` if it would not end, and was killed.
    pub exit_status: Option<i32>,
    pub signal: Option<i32>,
    /// The last lines of its standard error.
    pub stderr: Vec<String>,
}

impl Evidence {
    pub fn ending(&self) -> String {
        match (self.exit_status, self.signal) {
            (Some(status), _) => format!("exit status {status}"),
            (None, Some(signal)) => format!("ended by signal {signal}"),
            (None, None) => "killed, since it did not end".to_owned(),
        }
    }
}

/// All but the standard error.
impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reply = self.reply.as_ref().map_or("nothing".to_owned(), |reply| format!("\"{reply}\""));
        write!(f, "asked \"{}\", it wrote {reply}; {}", self.asked.as_deref().unwrap_or_default(), self.ending())
    }
}
