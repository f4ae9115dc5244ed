//! Warnings about what was assumed or guessed in reading a record.

use std::collections::HashSet;

use crate::formats::{Kind, Reader};
use crate::game::{Origin, Record};

use crate::cli::advice::advised;
use crate::cli::console::{Console, Place};
use crate::cli::flags::Reading;

/// After this many different warnings the rest would go unread.
const MOST_REMARKS: usize = 100;

pub struct Remarks<'a> {
    console: &'a Console,
    flags: Reading,
    /// Each remark is made once, however many games it applies to.
    made: HashSet<String>,
    /// The last file whose text was in doubt.
    doubted: Option<String>,
}

impl<'a> Remarks<'a> {
    pub fn new(console: &'a Console, flags: &Reading) -> Remarks<'a> {
        Remarks { console, flags: flags.clone(), made: HashSet::new(), doubted: None }
    }

    /// Warns about the record that `reader` has just yielded.
    pub fn on(&mut self, reader: &mut Reader<'_>, record: &Record, place: &Place) {
        if let Some(doubt) = reader.doubt().filter(|_| self.doubted.as_ref() != Some(&place.file)) {
            self.doubted = Some(place.file.clone());
            let advice = "if names or comments look wrong, name it with --encoding";
            self.console.warn(&format!("{place}: {doubt}; {advice}"));
        }
        let Record { rule, size, rule_origin, size_origin, .. } = record;
        let mut remarks: Vec<String> =
            reader.take_warnings().into_iter().map(|warning| advised(warning).to_string()).collect();
        if let Some(flag) = self.flags.rule.filter(|flag| flag != rule && *rule_origin == Origin::Record) {
            remarks.push(format!(
                "the record says {rule}, which wins over --rule {flag}; `check`, `show` and `convert` take --override-rule"
            ));
        }
        if let Some(flag) = self.flags.size.filter(|flag| flag != size) {
            remarks.push(format!("the record says {size}x{size}, which wins over --size {flag}"));
        }
        match (*rule_origin == Origin::Assumed, *size_origin == Origin::Assumed) {
            // In our own format a missing key simply means the default.
            _ if reader.kind() == Kind::Json => {}
            (true, true) => remarks.push(format!(
                "no rule or size is stated, so {rule} on {size}x{size} is assumed; --rule and --size say otherwise"
            )),
            (true, false) => remarks.push(format!("no rule is stated, so {rule} is assumed; --rule says otherwise")),
            (false, true) => {
                remarks.push(format!("no size is stated, so {size}x{size} is assumed; --size says otherwise"))
            }
            (false, false) => {}
        }
        for remark in remarks {
            if self.made.len() < MOST_REMARKS && !self.made.contains(&remark) {
                self.console.warn(&format!("{place}: {remark}"));
                self.made.insert(remark);
            }
        }
    }
}
