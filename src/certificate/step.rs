//! What a certificate holds for one position.

use crate::board::{Move, Point};
use crate::error::Error;
use crate::rules::{Key, PointCode};

/// A defence that needs an answer of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reply {
    pub mv: Move,
    /// Whether the answer is a short win, which is left to be found again. Otherwise it is a stored step.
    pub is_short: bool,
}

/// Its points are those of the position's canonical image.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// The mover's winning move, or `None` if the mover loses.
    pub attack: Option<Point>,
    /// To the five, against the toughest defence.
    pub plies: usize,
    /// The toughest first. Any other move loses to a five, or to the answer to the pass.
    pub replies: Vec<Reply>,
}

/// Wherever steps are kept.
pub trait Steps: Sync {
    fn step(&self, key: &Key) -> Result<Option<Step>, Error>;

    /// In how many of a game's first positions a proof may begin.
    fn first_positions(&self) -> usize {
        usize::MAX
    }
}

impl Step {
    /// The plies, the attack or a pass, the number of replies, those, and a bit for each that is short.
    pub fn to_bytes(&self, code: PointCode) -> Vec<u8> {
        let mut bytes = Vec::new();
        code.write_number(self.plies.min(code.0.area()), &mut bytes);
        code.write(self.attack.map_or(Move::Pass, Move::from), &mut bytes);
        code.write_number(self.replies.len(), &mut bytes);
        self.replies.iter().for_each(|reply| code.write(reply.mv, &mut bytes));
        let bits = |eight: &[Reply]| eight.iter().rfold(0, |bits, reply| bits << 1 | u8::from(reply.is_short));
        bytes.extend(self.replies.chunks(8).map(bits));
        bytes
    }

    /// Takes the parts of one step off `bytes`: the plies, the attack, the replies and their bits.
    pub(super) fn split<'a>(bytes: &mut &'a [u8], code: PointCode) -> Option<(usize, Move, &'a [u8], &'a [u8])> {
        let (plies, attack, count) = (code.read_number(bytes)?, code.read(bytes)?, code.read_number(bytes)?);
        Some((plies, attack, bytes.split_off(..count * code.width())?, bytes.split_off(..count.div_ceil(8))?))
    }

    pub fn read(mut bytes: &[u8], code: PointCode) -> Option<Step> {
        let (plies, attack, moves, bits) = Step::split(&mut bytes, code)?;
        let reply = |(index, mut mv): (usize, &[u8])| {
            Some(Reply { mv: code.read(&mut mv)?, is_short: bits[index / 8] >> (index % 8) & 1 == 1 })
        };
        let replies = moves.chunks(code.width()).enumerate().map(reply).collect::<Option<Vec<Reply>>>()?;
        Some(Step { attack: attack.point(), plies, replies })
    }
}
