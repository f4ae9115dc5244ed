//! SOAP: Adam run along the principal axes of a matrix's gradients.
//!
//! The pooled channels rise and fall together, so along the plain axes Adam hardly learns from their differences.

use std::ops::Range;

use fearless_simd::Simd;

use super::floats::{add_scaled, dot};

const COVARIANCE_KEPT: f32 = 0.98;
/// The axes are turned after each of the first steps, and then after every so many.
const EARLY_STEPS: u32 = 40;
const STEPS_BETWEEN_TURNS: u32 = 8;

/// The principal axes of a stream of vectors. Both matrices are square, and their side is whole SIMD vectors.
#[derive(Debug)]
pub struct Basis {
    side: usize,
    covariance: Vec<f32>,
    /// One axis in each row, the strongest first.
    axes: Vec<f32>,
}

/// Multiplies each row of `rows` by a square matrix.
#[inline(always)]
fn multiply<S: Simd>(simd: S, rows: &mut [f32], matrix: &[f32], side: usize) {
    let mut product = vec![0.0; side];
    for row in rows.chunks_mut(side) {
        product.fill(0.0);
        for (&factor, line) in row.iter().zip(matrix.chunks(side)) {
            add_scaled(simd, &mut product, line, factor);
        }
        row.copy_from_slice(&product);
    }
}

fn transposed(matrix: &[f32], columns: usize) -> Vec<f32> {
    let rows = matrix.len() / columns;
    (0..matrix.len()).map(|index| matrix[index % rows * columns + index / rows]).collect()
}

impl Basis {
    fn new(side: usize) -> Basis {
        let axes = (0..side * side).map(|index| f32::from(index % (side + 1) == 0)).collect();
        Basis { side, covariance: vec![0.0; side * side], axes }
    }

    #[inline(always)]
    fn observe<S: Simd>(&mut self, simd: S, rows: &[f32]) {
        self.covariance.iter_mut().for_each(|sum| *sum *= COVARIANCE_KEPT);
        for row in rows.chunks(self.side) {
            for (sums, &factor) in self.covariance.chunks_mut(self.side).zip(row) {
                add_scaled(simd, sums, row, factor);
            }
        }
    }

    /// One round of orthogonal iteration, which moves the axes towards the covariance's eigenvectors.
    #[inline(always)]
    fn turn<S: Simd>(&mut self, simd: S) {
        let side = self.side;
        let trace = self.covariance.iter().step_by(side + 1).sum::<f32>().max(f32::MIN_POSITIVE);
        let mut scaled: Vec<f32> = self.covariance.iter().map(|sum| sum / trace).collect();
        // The ridge keeps an axis without any gradient where it is.
        scaled.iter_mut().step_by(side + 1).for_each(|variance| *variance += 1e-5);
        multiply(simd, &mut self.axes, &scaled, side);
        for index in 0..side {
            let (done, rest) = self.axes.split_at_mut(index * side);
            let axis = &mut rest[..side];
            // Gram-Schmidt, twice over, since once loses too much to rounding.
            for earlier in done.chunks(side).chain(done.chunks(side)) {
                let shared = dot(simd, axis, earlier);
                add_scaled(simd, axis, earlier, -shared);
            }
            let length = dot(simd, axis, axis).sqrt();
            axis.iter_mut().for_each(|part| *part /= length);
        }
    }
}

/// A matrix among the parameters, with axes for its rows and, unless it is very tall, for its columns.
#[derive(Debug)]
pub struct Rotation {
    range: Range<usize>,
    across: Basis,
    down: Option<Basis>,
}

impl Rotation {
    pub fn of_rows(range: Range<usize>, columns: usize) -> Rotation {
        Rotation { range, across: Basis::new(columns), down: None }
    }

    pub fn of_both(start: usize, rows: usize, columns: usize) -> Rotation {
        Rotation { down: Some(Basis::new(rows)), ..Rotation::of_rows(start..start + rows * columns, columns) }
    }

    /// All that a checkpoint must hold.
    pub fn numbers(&mut self) -> impl Iterator<Item = &mut f32> {
        let bases = self.down.iter_mut().chain([&mut self.across]);
        bases.flat_map(|basis| basis.covariance.iter_mut().chain(&mut basis.axes))
    }

    /// Learns from a gradient, and expresses it along the axes. The momentum lies along them, so it is carried over when
    /// they turn.
    #[inline(always)]
    pub fn enter<S: Simd>(&mut self, simd: S, gradient: &mut [f32], momentum: &mut [f32], step: u32) {
        let matrix = &gradient[self.range.clone()];
        self.across.observe(simd, matrix);
        if let Some(down) = &mut self.down {
            down.observe(simd, &transposed(matrix, self.across.side));
        }
        if step < EARLY_STEPS || step.is_multiple_of(STEPS_BETWEEN_TURNS) {
            self.leave(simd, momentum);
            for basis in self.down.iter_mut().chain([&mut self.across]) {
                basis.turn(simd);
            }
            self.project(simd, momentum);
        }
        self.project(simd, gradient);
    }

    #[inline(always)]
    fn project<S: Simd>(&self, simd: S, direction: &mut [f32]) {
        let matrix = &mut direction[self.range.clone()];
        if let Some(down) = &self.down {
            let mut columns = transposed(matrix, self.across.side);
            multiply(simd, &mut columns, &transposed(&down.axes, down.side), down.side);
            matrix.copy_from_slice(&transposed(&columns, down.side));
        }
        multiply(simd, matrix, &transposed(&self.across.axes, self.across.side), self.across.side);
    }

    /// Takes a direction along the axes back to the parameters.
    #[inline(always)]
    pub fn leave<S: Simd>(&self, simd: S, direction: &mut [f32]) {
        let matrix = &mut direction[self.range.clone()];
        multiply(simd, matrix, &self.across.axes, self.across.side);
        if let Some(down) = &self.down {
            let mut columns = transposed(matrix, self.across.side);
            multiply(simd, &mut columns, &down.axes, down.side);
            matrix.copy_from_slice(&transposed(&columns, down.side));
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn a_gradient_of_rank_one_becomes_one_number_and_comes_back_whole_with_the_momentum() {
        let gradient: Vec<f32> = (0..32 * 16_i16).map(|index| f32::from((index / 16 + 1) * (index % 16 - 5))).collect();
        let length = gradient.iter().map(|slope| slope * slope).sum::<f32>().sqrt();
        let (mut rotation, mut turned) = (Rotation::of_both(0, 32, 16), gradient.clone());
        let first_momentum: Vec<f32> = (0..32 * 16_i16).map(|index| f32::from(index % 7)).collect();
        let mut momentum = first_momentum.clone();
        for step in 1..5 {
            turned.clone_from(&gradient);
            dispatch!(Level::new(), simd => rotation.enter(simd, &mut turned, &mut momentum, step));
        }
        assert!((turned[0].abs() / length - 1.0).abs() < 1e-4, "{} of {length}", turned[0]);
        for (mut turned, plain) in [(turned, gradient), (momentum, first_momentum)] {
            dispatch!(Level::new(), simd => rotation.leave(simd, &mut turned));
            assert!(turned.iter().zip(&plain).all(|(back, slope)| (back - slope).abs() < 0.05));
        }
    }
}
