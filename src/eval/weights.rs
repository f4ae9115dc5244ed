//! Where a network comes from: built in, the plain tables, or a user's file.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::file::short_checksum;
use super::{BadWeights, Network, tables};
use crate::error::{Error, ErrorCode};
use crate::rules::Rule;

/// No weights file is larger.
const MOST_BYTES: u64 = 8 << 20;

#[derive(Clone, Debug, Default)]
pub enum Weights {
    #[default]
    BuiltIn,
    Tables,
    Loaded {
        network: Arc<Network>,
        name: String,
    },
}

fn built_in(rule: Rule) -> &'static [u8] {
    match rule {
        Rule::Freestyle => include_bytes!("weights/freestyle.net"),
        Rule::Standard => include_bytes!("weights/standard.net"),
        Rule::Renju => include_bytes!("weights/renju.net"),
        Rule::Caro | Rule::CaroOverline | Rule::CaroSix => include_bytes!("weights/caro.net"),
    }
}

impl Weights {
    /// Reads a weights file. The name `tables` stands for the plain shape tables.
    pub fn load(path: &Path) -> Result<Weights, Error> {
        if path == Path::new("tables") && !path.exists() {
            return Ok(Weights::Tables);
        }
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes)).map_err(Error::from);
        let weights = read
            .and_then(|_| Weights::from_bytes(&bytes).map_err(|bad| ErrorCode::Unreadable.because(bad.to_string())));
        weights.map_err(|error| error.at(path.display()))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Weights, BadWeights> {
        Ok(Weights::Loaded { network: Arc::new(Network::from_bytes(bytes)?), name: short_checksum(bytes) })
    }

    /// The network for `rule`. Built-in ones are unpacked on first use.
    pub fn network(&self, rule: Rule) -> Arc<Network> {
        static UNPACKED: [OnceLock<Arc<Network>>; Rule::ALL.len()] = [const { OnceLock::new() }; Rule::ALL.len()];
        let unpack = || Arc::new(Network::from_trusted_bytes(built_in(rule)).unwrap_or_else(|_| tables::network(rule)));
        match self {
            Weights::BuiltIn => UNPACKED[rule as usize].get_or_init(unpack).clone(),
            Weights::Tables => Arc::new(tables::network(rule)),
            Weights::Loaded { network, .. } if network.rule == rule => network.clone(),
            Weights::Loaded { network, .. } => Arc::new(network.adapted(rule)),
        }
    }

    /// How reports name the weights used under `rule`.
    pub fn name(&self, rule: Rule) -> String {
        match self {
            Weights::BuiltIn => short_checksum(built_in(rule)),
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
    fn the_built_in_weights_are_whole_and_see_as_far_as_their_rules() {
        for rule in Rule::ALL {
            let fitted = Network::from_bytes(built_in(rule)).map(|network| network.rule);
            assert_eq!(fitted, Ok(if rule.is_caro() { Rule::Caro } else { rule }));
        }
    }
}
