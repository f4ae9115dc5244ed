//! Where a network comes from: built in, the plain tables, or a user's file.

use std::io::Read;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::file::{self, short_checksum};
use super::{BadWeights, Network, tables};
use crate::error::{Error, ErrorCode, Remedy};
use crate::rules::Rule;

/// No weights file is larger.
const MOST_BYTES: u64 = 16 << 20;
static BUILT_IN: &[u8] = include_bytes!("built-in.net");

#[derive(Clone, Debug, Default)]
pub enum Weights {
    #[default]
    BuiltIn,
    Tables,
    Loaded {
        /// Never empty.
        networks: Vec<Arc<Network>>,
        name: String,
    },
}

/// How unlike two rules are, for choosing a network where none was fitted to the rule itself.
fn distance(fitted: Rule, wanted: Rule) -> (bool, bool, bool) {
    (fitted != wanted, fitted.is_caro() != wanted.is_caro(), fitted == Rule::Renju)
}

/// The checksum is skipped, which the built-in weights need not pay for at every start.
fn built_in(rule: Rule) -> Network {
    let nearest = file::contents(BUILT_IN).into_iter().flatten().min_by_key(|packed| distance(packed.rule, rule));
    nearest.map_or_else(|| tables::network(rule), |packed| packed.unpack().adapted(rule))
}

impl Weights {
    /// Reads a weights file. The name `tables` stands for the plain shape tables.
    pub fn load(path: &Path) -> Result<Weights, Error> {
        if path == Path::new("tables") && !path.exists() {
            return Ok(Weights::Tables);
        }
        let mut bytes = Vec::new();
        let read = crate::store::gunzipped(path)
            .and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes))
            .map_err(Error::from);
        let unreadable = |bad: BadWeights| match bad {
            BadWeights::NotWeights => ErrorCode::Unreadable.because(bad.to_string()).suggest(Remedy::TrainWeights),
            _ => ErrorCode::Unreadable.because(bad.to_string()),
        };
        read.and_then(|_| Weights::from_bytes(&bytes).map_err(unreadable)).map_err(|error| error.in_file(path))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Weights, BadWeights> {
        Ok(Weights::Loaded {
            networks: file::read(bytes)?.into_iter().map(Arc::new).collect(),
            name: short_checksum(bytes),
        })
    }

    /// The network for `rule`. Built-in ones are unpacked on first use.
    pub fn network(&self, rule: Rule) -> Arc<Network> {
        static UNPACKED: [OnceLock<Arc<Network>>; Rule::ALL.len()] = [const { OnceLock::new() }; Rule::ALL.len()];
        match self {
            Weights::BuiltIn => UNPACKED[rule as usize].get_or_init(|| Arc::new(built_in(rule))).clone(),
            Weights::Tables => Arc::new(tables::network(rule)),
            Weights::Loaded { networks, .. } => {
                match networks.iter().min_by_key(|network| distance(network.rule, rule)) {
                    Some(network) if network.rule == rule => network.clone(),
                    Some(network) => Arc::new(Network::clone(network).adapted(rule)),
                    None => Arc::new(tables::network(rule)),
                }
            }
        }
    }

    /// How reports name the weights used under a rule. One file serves them all.
    pub fn name(&self, _: Rule) -> String {
        match self {
            Weights::BuiltIn => short_checksum(BUILT_IN),
            Weights::Tables => "tables".to_owned(),
            Weights::Loaded { name, .. } => name.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The programs skip this check, to start faster.
    #[test]
    fn the_built_in_weights_are_whole_and_hold_each_kind_of_rule() {
        let rules: Vec<Rule> = file::read(BUILT_IN).unwrap().iter().map(|network| network.rule).collect();
        assert_eq!(rules, [Rule::Freestyle, Rule::Standard, Rule::Renju, Rule::Caro]);
        assert_eq!(built_in(Rule::CaroSix).sides, built_in(Rule::Caro).sides);
    }
}
