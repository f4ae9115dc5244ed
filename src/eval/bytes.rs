//! The policy's dot products in 8 bits, on x86-64. Packing sums into bytes also clips them, which is the activation.
//!
//! Packing interleaves two vectors. The weights are packed in the same way, so each still meets its own channel.

use std::arch::x86_64::*;

use fearless_simd::{Avx2, Avx512, Simd, i16x16, i16x32, i32x4, kernel, prelude::*};

use super::kernels::DOTS;
use super::network::{ACTIVATION_MAX, WIDTH, WeightRow};

const _: () = assert!(ACTIVATION_MAX == u8::MAX as i16);

/// [`super::kernels::Kernels::activated_dots`], if this CPU level can multiply bytes.
#[inline(always)]
pub fn activated_dots<S: Simd>(simd: S, accumulators: [&WeightRow; DOTS], weights: &WeightRow) -> Option<[i32; DOTS]> {
    if let Some(avx512) = simd.level().as_avx512() {
        return Some(wide_dots(avx512, accumulators, weights));
    }
    Some(narrow_dots(simd.level().as_avx2()?, accumulators, weights))
}

#[inline(always)]
fn wide_pair(avx512: Avx512, row: &WeightRow, pair: usize) -> (__m512i, __m512i) {
    let (low, high) = row.0[pair * 64..][..64].split_at(32);
    (i16x32::from_slice(avx512, low).into(), i16x32::from_slice(avx512, high).into())
}

#[inline(always)]
fn narrow_pair(avx2: Avx2, row: &WeightRow, pair: usize) -> (__m256i, __m256i) {
    let (low, high) = row.0[pair * 32..][..32].split_at(16);
    (i16x16::from_slice(avx2, low).into(), i16x16::from_slice(avx2, high).into())
}

kernel!(
    #[inline(always)]
    fn wide_dots(avx512: Avx512, accumulators: [&WeightRow; DOTS], weights: &WeightRow) -> [i32; DOTS] {
        let mut totals = [_mm512_setzero_si512(); DOTS];
        for pair in 0..WIDTH / 64 {
            let (low, high) = wide_pair(avx512, weights, pair);
            let weights = _mm512_packs_epi16(low, high);
            for point in 0..DOTS {
                let (low, high) = wide_pair(avx512, accumulators[point], pair);
                totals[point] = _mm512_dpbusd_epi32(totals[point], _mm512_packus_epi16(low, high), weights);
            }
        }
        // A transposed reduction: after two interleavings, every fourth lane belongs to the same point.
        let [a, b, c, d] = totals;
        let first = _mm512_add_epi32(_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b));
        let second = _mm512_add_epi32(_mm512_unpacklo_epi32(c, d), _mm512_unpackhi_epi32(c, d));
        let all = _mm512_add_epi32(_mm512_unpacklo_epi64(first, second), _mm512_unpackhi_epi64(first, second));
        let all = _mm256_add_epi32(_mm512_castsi512_si256(all), _mm512_extracti64x4_epi64::<1>(all));
        i32x4::simd_from(avx512, _mm_add_epi32(_mm256_castsi256_si128(all), _mm256_extracti128_si256::<1>(all))).into()
    }
);

kernel!(
    #[inline(always)]
    fn narrow_dots(avx2: Avx2, accumulators: [&WeightRow; DOTS], weights: &WeightRow) -> [i32; DOTS] {
        let mut totals = [_mm256_setzero_si256(); DOTS];
        for pair in 0..WIDTH / 32 {
            let (low, high) = narrow_pair(avx2, weights, pair);
            let weights = _mm256_packs_epi16(low, high);
            for point in 0..DOTS {
                let (low, high) = narrow_pair(avx2, accumulators[point], pair);
                let products = _mm256_maddubs_epi16(_mm256_packus_epi16(low, high), weights);
                totals[point] = _mm256_add_epi32(totals[point], _mm256_madd_epi16(products, _mm256_set1_epi16(1)));
            }
        }
        let [a, b, c, d] = totals;
        let all = _mm256_hadd_epi32(_mm256_hadd_epi32(a, b), _mm256_hadd_epi32(c, d));
        i32x4::simd_from(avx2, _mm_add_epi32(_mm256_castsi256_si128(all), _mm256_extracti128_si256::<1>(all))).into()
    }
);
