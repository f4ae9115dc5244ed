//! Regional pooling in floating point: the energies of one position, and their gradient.

use fearless_simd::{Simd, prelude::*};

use super::floats::{LANES, add, load, store};
use crate::eval::{LINEAR, Tiling, regions, scale};

/// The linear channels of the mover and of the opponent. Energies are laid out alike, each colour's totals first.
type Linear = [[f32; LINEAR]; 2];

const PAIRS: usize = LINEAR / 2;
const MOST_TILES: usize = Tiling::LONGEST_SIDE.pow(2);
const MOST_REGIONS: usize = (Tiling::LONGEST_SIDE + 1).pow(2);
const fn factor(divisor: i32) -> f32 {
    (scale::ROW * scale::ROW) as f32 / (scale::UNIT * divisor) as f32
}
const TOTAL: f32 = factor(scale::ENERGIES[0]);
const PEAK: f32 = factor(scale::ENERGIES[1]);

#[derive(Debug)]
#[repr(C, align(64))]
pub struct Regions {
    /// Each tile's sums; after the backward pass, the loss's slopes along them.
    pub tiles: [Linear; MOST_TILES],
    sums: [Linear; MOST_REGIONS],
    /// For each energy, the region where it peaks.
    peaks_at: [[u32; PAIRS]; 2],
    side: usize,
    /// Each region with each of its tiles.
    members: Vec<(usize, usize)>,
}

impl Regions {
    pub fn new() -> Regions {
        let zeros: Linear = [[0.0; _]; _];
        Regions { tiles: [zeros; _], sums: [zeros; _], peaks_at: [[0; _]; _], side: 0, members: Vec::new() }
    }

    /// Empties the tiles, for a position on a board with this tiling.
    #[inline(always)]
    pub fn begin(&mut self, tiling: Tiling) {
        if std::mem::replace(&mut self.side, tiling.side) != tiling.side {
            let numbered = regions(tiling.side).enumerate();
            self.members = numbered.flat_map(|(region, tiles)| tiles.map(move |tile| (region, tile))).collect();
        }
        self.tiles[..tiling.count()].fill([[0.0; _]; _]);
    }

    /// The energies, once the tiles are filled.
    #[inline(always)]
    pub fn forward<S: Simd>(&mut self, simd: S) -> Linear {
        let sums = &mut self.sums[..(self.side + 1).pow(2)];
        sums.fill([[0.0; _]; _]);
        for &(region, tile) in &self.members {
            add(simd, sums[region].as_flattened_mut(), self.tiles[tile].as_flattened());
        }
        let mut energies: Linear = [[0.0; _]; _];
        for (color, energies) in energies.iter_mut().enumerate() {
            const { assert!(PAIRS == LANES) };
            let (mut totals, mut peaks) = (simd.splat_f32x16(0.0), simd.splat_f32x16(0.0));
            let mut peaks_at = simd.splat_u32x16(0);
            for (region, sums) in (0..).zip(&*sums) {
                let (low, high) = (load(simd, &sums[color], 0), load(simd, &sums[color], 1));
                let (low, high) = (low * low, high * high);
                let energy = low.unzip_low(high) + low.unzip_high(high);
                peaks_at = energy.simd_gt(peaks).select(simd.splat_u32x16(region), peaks_at);
                (totals, peaks) = (totals + energy, peaks.max(energy));
            }
            store(totals * TOTAL, energies, 0);
            store(peaks * PEAK, energies, 1);
            self.peaks_at[color] = peaks_at.into();
        }
        energies
    }

    /// Takes the slopes along the energies back to the tiles.
    #[inline(always)]
    pub fn backward<S: Simd>(&mut self, simd: S, slopes: &[[f32; LINEAR]]) {
        for (color, slopes) in slopes.iter().enumerate() {
            let (of_total, of_peak) = (load(simd, slopes, 0) * (2.0 * TOTAL), load(simd, slopes, 1) * (2.0 * PEAK));
            let peaks_at = fearless_simd::u32x16::from_slice(simd, &self.peaks_at[color]);
            for (region, sums) in (0..).zip(&mut self.sums[..(self.side + 1).pow(2)]) {
                let slopes = peaks_at.simd_eq(simd.splat_u32x16(region)).select(of_total + of_peak, of_total);
                store(load(simd, &sums[color], 0) * slopes.zip_low(slopes), &mut sums[color], 0);
                store(load(simd, &sums[color], 1) * slopes.zip_high(slopes), &mut sums[color], 1);
            }
        }
        self.tiles[..self.side * self.side].fill([[0.0; _]; _]);
        for &(region, tile) in &self.members {
            add(simd, self.tiles[tile].as_flattened_mut(), self.sums[region].as_flattened());
        }
    }
}
