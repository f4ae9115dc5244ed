//! What the network says of a position: its value, and how far a search may move that.

use std::ops::Neg;

use super::kernels::Kernels;
use super::network::{Dense, HIDDEN, Head, scale};
use super::situation::Situation;

/// How far a search moves the value one way in one position of ten, in sixteenths of a doubling from [`scale::SWING`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Swing(pub i32);

impl Swing {
    pub const PER_BIT: i32 = 16;
    const MOST: i32 = scale::SWING_BITS * Swing::PER_BIT;

    /// `margin` is meant for a swing of 0. This scales it, by straight lines between whole doublings.
    #[inline]
    pub fn scale(self, margin: i32) -> i32 {
        let above_least = self.0.clamp(-Swing::MOST, Swing::MOST) + Swing::MOST;
        let factor = (Swing::PER_BIT + above_least % Swing::PER_BIT) << (above_least / Swing::PER_BIT);
        margin * factor / (Swing::PER_BIT << scale::SWING_BITS)
    }
}

/// Scaling by minus a swing undoes scaling by it.
impl Neg for Swing {
    type Output = Swing;

    fn neg(self) -> Swing {
        Swing(-self.0)
    }
}

/// All is for the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Estimate {
    pub value: i32,
    pub upside: Swing,
    pub downside: Swing,
    pub situation: Situation,
}

#[inline(always)]
fn output(kernels: impl Kernels, layer: &Dense<HIDDEN, 1>, hidden: &[i16; HIDDEN], steps_per_unit: i32) -> i32 {
    layer.bias[0].wrapping_add(kernels.dot(hidden, layer.weights())) / (scale::UNIT * scale::WEIGHT / steps_per_unit)
}

impl Estimate {
    #[inline(always)]
    pub(super) fn read(kernels: impl Kernels, head: &Head, hidden: &[i16; HIDDEN], situation: Situation) -> Estimate {
        let [upside, downside] = &head.swings;
        Estimate {
            value: output(kernels, &head.value, hidden, scale::SCORE),
            upside: Swing(output(kernels, upside, hidden, Swing::PER_BIT).clamp(-Swing::MOST, Swing::MOST)),
            downside: Swing(output(kernels, downside, hidden, Swing::PER_BIT).clamp(-Swing::MOST, Swing::MOST)),
            situation,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_swing_scales_a_margin_by_its_doublings_within_the_limits() {
        assert_eq!([-99, -16, 0, 8, 32, 99].map(|swing| Swing(swing).scale(80)), [10, 40, 80, 120, 320, 640]);
    }
}
