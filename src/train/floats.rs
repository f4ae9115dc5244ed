//! Floating-point vectors: storage on cache lines, and the few operations that training is made of.

use aligned_vec::{AVec, ConstAlign};
use fearless_simd::{Simd, f32x16, prelude::*};

/// The numbers in one vector.
pub const LANES: usize = 16;

/// Numbers that start on a cache line, since a vector that straddles two costs double.
pub type Floats = AVec<f32, ConstAlign<64>>;

pub fn zeros(length: usize) -> Floats {
    AVec::from_iter(64, std::iter::repeat_n(0.0, length))
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, numbers: &[f32], vector: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &numbers[vector * LANES..][..LANES])
}

#[inline(always)]
pub fn store<S: Simd>(value: f32x16<S>, numbers: &mut [f32], vector: usize) {
    value.store_slice(&mut numbers[vector * LANES..][..LANES]);
}

/// The lengths here are whole vectors.
#[inline(always)]
pub fn add<S: Simd>(simd: S, sums: &mut [f32], more: &[f32]) {
    for vector in 0..sums.len() / LANES {
        store(load(simd, sums, vector) + load(simd, more, vector), sums, vector);
    }
}

#[inline(always)]
pub fn add_vectors<S: Simd>(simd: S, sums: &mut [f32], more: &[f32x16<S>]) {
    for (vector, &more) in more.iter().enumerate() {
        store(load(simd, sums, vector) + more, sums, vector);
    }
}

#[inline(always)]
pub fn add_scaled<S: Simd>(simd: S, sums: &mut [f32], more: &[f32], factor: f32) {
    for vector in 0..sums.len() / LANES {
        store(load(simd, sums, vector) + load(simd, more, vector) * factor, sums, vector);
    }
}

#[inline(always)]
pub fn dot<S: Simd>(simd: S, left: &[f32], right: &[f32]) -> f32 {
    let mut sum = load(simd, left, 0) * load(simd, right, 0);
    for vector in 1..left.len() / LANES {
        sum += load(simd, left, vector) * load(simd, right, vector);
    }
    sum.reduce_sum()
}

/// 2 to a power from -126 to 0, within one part in 100,000: a polynomial for the fraction, then the exponent's bits.
#[inline(always)]
pub fn exp2<S: Simd>(power: f32x16<S>) -> f32x16<S> {
    let whole = power.floor();
    let part = power - whole;
    let of_part =
        (((part * 0.013_534_17 + 0.052_011_46) * part + 0.241_442_75) * part + 0.693_003_83) * part + 1.000_002_6;
    // Adding 2 to the 23rd leaves the biased exponent in the lowest bits.
    of_part * f32x16::from_bits((whole + (8_388_608.0 + 127.0)).to_bits() << 23)
}
