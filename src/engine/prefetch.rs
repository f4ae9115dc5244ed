//! Starting a load early, so that other work hides the cache miss.

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn prefetch_line(sse2: Sse2, address: *const i8) {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
    }
);

/// Where there is no instruction for it, a `load` that nothing waits for stands in.
#[inline]
pub(super) fn prefetch<T, Word>(slot: &T, load: impl FnOnce(&T) -> Word) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        return prefetch_line(sse2, std::ptr::from_ref(slot).cast());
    }
    std::hint::black_box(load(slot));
}
