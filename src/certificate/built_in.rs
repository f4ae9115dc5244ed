//! The solution of freestyle 15x15 that ships with the program.

use std::borrow::Cow;

use super::pack::Packs;
use super::step::{Step, Steps};
use crate::board::{Color, Size};
use crate::error::Error;
use crate::rules::{Key, Rule};

macro_rules! files {
    ($($name:ident)*) => {
        &[$(Cow::Borrowed(include_bytes!(concat!("solution/", stringify!($name), ".cert")))),*]
    };
}

/// The first move, and each of White's replies to it.
const FILES: &[Cow<'static, [u8]>] = files!(
    h8 pass i8 i9 j8 j9 j10 k8 k9 k10 k11 l8 l9 l10 l11 l12 m8 m9 m10 m11 m12 m13
    n8 n9 n10 n11 n12 n13 n14 o8 o9 o10 o11 o12 o13 o14 o15
);

pub struct BuiltIn(pub Packs);

pub static BUILT_IN: BuiltIn = BuiltIn(Packs::new(Cow::Borrowed(FILES)));

impl Steps for BuiltIn {
    fn step(&self, key: &Key) -> Result<Option<Step>, Error> {
        let start = [Rule::Freestyle.stored_code(), Size::default().side() as u8, Color::Black as u8];
        if key.0.starts_with(&start) { self.0.step(key) } else { Ok(None) }
    }

    /// Each look-up touches a page of every file, which a quick step would feel.
    fn first_positions(&self) -> usize {
        1
    }
}
