//! Yixin-Board's commands for what the engine does not have. They are read to their end, and change nothing.

/// The lines that follow a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tail {
    /// One line with a file's name.
    Path,
    /// Points, until `DONE`.
    Points,
    /// Any lines in quotes, and then points. No line break follows the closing quote.
    TextAndPoints,
}

impl Tail {
    pub fn includes(self, line: &str) -> bool {
        self != Tail::Points || self.ends_with(line) || !line.starts_with(char::is_alphabetic)
    }

    pub fn ends_with(self, line: &str) -> bool {
        self == Tail::Path || line.eq_ignore_ascii_case("done") || self.ends_within(line)
    }

    /// Whether the tail ends on a line that holds more than its end.
    pub fn ends_within(self, line: &str) -> bool {
        self == Tail::TextAndPoints && line.to_ascii_lowercase().ends_with("\"done")
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Lack {
    pub tail: Option<Tail>,
    /// What to tell the user who asked. `None` for what the board sends by itself, or by the hundred.
    pub feature: Option<&'static str>,
}

const DATABASE: Option<&str> = Some("has no database");

impl Lack {
    /// `command` is in upper case.
    pub fn of(command: &str) -> Option<Lack> {
        let (tail, feature) = match command.strip_prefix("YX")? {
            "QUERYDATABASEALL" | "QUERYDATABASEALLT" | "QUERYDATABASETEXT" | "BLOCKPATH" | "BLOCKPATHUNDO" => {
                (Some(Tail::Points), None)
            }
            "QUERYDATABASEONE"
            | "DELETEDATABASEONE"
            | "DELETEDATABASEALL"
            | "EDITLABELDATABASE"
            | "EDITTVDDATABASE"
            | "SETBESTMOVEDATABASE"
            | "CLEARBESTMOVEDATABASE" => (Some(Tail::Points), DATABASE),
            "EDITTEXTDATABASE" => (Some(Tail::TextAndPoints), None),
            "SETDATABASE" | "DBTOPOS" | "DBTOTXT" | "DBTOTXTALL" | "TXTTODB" | "LIBTODB" | "DBMERGE" | "DBSPLIT" => {
                (Some(Tail::Path), DATABASE)
            }
            "SAVEDATABASE" | "DBCHECK" | "DBFIX" => (None, DATABASE),
            "HASHDUMP" | "HASHLOAD" => (Some(Tail::Path), Some("keeps its hash table in memory only")),
            "FORBID" => (None, Some("takes forbidden points from the rule alone")),
            "DRAW" => (None, Some("plays on")),
            "BLOCKPATHRESET" | "RESIGN" | "PRINTFEATURE" => (None, None),
            _ => return None,
        };
        Some(Lack { tail, feature })
    }
}
