//! Which of training, validation and test an opening belongs to.

use crate::named::named;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize, Serializer};

use super::PositionId;

named! {
    /// A part of a dataset.
    #[derive(PartialOrd, Ord, Deserialize)]
    #[serde(rename_all = "lowercase")]
    pub enum Split {
        /// To fit a model to.
        Train = "train",
        /// To choose among models by.
        Val = "val",
        /// To measure the chosen one on.
        Test = "test",
    }
}

/// Percentages for training, validation and test, which add up to 100.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shares {
    train: u64,
    val: u64,
}

impl Shares {
    /// By the id's remainder on division by 100. This function never changes between versions.
    pub fn split(self, opening: PositionId) -> Split {
        match opening.0 % 100 {
            lot if lot < self.train => Split::Train,
            lot if lot < self.train + self.val => Split::Val,
            _ => Split::Test,
        }
    }
}

impl Default for Shares {
    fn default() -> Shares {
        Shares { train: 90, val: 5 }
    }
}

impl fmt::Display for Shares {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.train, self.val, 100 - self.train - self.val)
    }
}

impl Serialize for Shares {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl FromStr for Shares {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shares, Self::Err> {
        let parts: Option<Vec<u64>> =
            text.split('/').map(|part| part.trim().parse::<u8>().ok().map(u64::from)).collect();
        match parts.as_deref() {
            Some(&[train, val, test]) if train + val + test == 100 => Ok(Shares { train, val }),
            _ => Err("give three whole percentages that add up to 100, such as 90/5/5"),
        }
    }
}
