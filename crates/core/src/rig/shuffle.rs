//! Moves numbers between the two layouts: four side by side for one lane, and one vector for all eight.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8};

use super::lanes::LANES;

/// From a row of four numbers for each lane, to four vectors.
#[inline(always)]
pub(crate) fn gather<S: Simd>(simd: S, rows: [[f32; 4]; LANES]) -> [f32x8<S>; 4] {
    let mut pairs = [f32x8::splat(simd, 0.0); 4];
    for lane in 0..4 {
        pairs[lane] = f32x4::load_array(simd, rows[lane]).combine(f32x4::load_array(simd, rows[lane + 4]));
    }
    transposed_halves(simd, pairs)
}

/// The reverse of [`gather`].
#[inline(always)]
pub(crate) fn scatter<S: Simd>(simd: S, vectors: [f32x8<S>; 4]) -> [[f32; 4]; LANES] {
    let (pairs, mut rows) = (transposed_halves(simd, vectors), [[0.0; 4]; LANES]);
    for lane in 0..4 {
        let (low, high) = pairs[lane].split();
        (rows[lane], rows[lane + 4]) = (low.into(), high.into());
    }
    rows
}

/// Transposes the low halves of four vectors, and the high halves.
#[inline(always)]
fn transposed_halves<S: Simd>(simd: S, [a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    let ([ac_low, ac_high], [bd_low, bd_high]) = (zipped_halves(simd, a, c), zipped_halves(simd, b, d));
    let ([x, y], [z, w]) = (zipped_halves(simd, ac_low, bd_low), zipped_halves(simd, ac_high, bd_high));
    [x, y, z, w]
}

/// Interleaves two vectors within each half.
#[inline(always)]
fn zipped_halves<S: Simd>(simd: S, a: f32x8<S>, b: f32x8<S>) -> [f32x8<S>; 2] {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        let [low, high] = zipped_on_avx2(avx2, a.into(), b.into());
        return [f32x8::load_array(simd, low), f32x8::load_array(simd, high)];
    }
    let ((a_low, a_high), (b_low, b_high)) = (simd.split_f32x8(a), simd.split_f32x8(b));
    [
        a_low.zip_low(b_low).combine(a_high.zip_low(b_high)),
        a_low.zip_high(b_low).combine(a_high.zip_high(b_high)),
    ]
}

// AVX2 does in one instruction what the portable form does in six.
#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn zipped_on_avx2(avx2: Avx2, a: [f32; LANES], b: [f32; LANES]) -> [[f32; LANES]; 2] {
        use std::arch::x86_64::{_mm256_unpackhi_ps, _mm256_unpacklo_ps};
        let (a, b) = (f32x8::load_array(avx2, a).into(), f32x8::load_array(avx2, b).into());
        let low: f32x8<_> = _mm256_unpacklo_ps(a, b).simd_into(avx2);
        let high: f32x8<_> = _mm256_unpackhi_ps(a, b).simd_into(avx2);
        [low.into(), high.into()]
    }
);

/// Asks the processor to start fetching a value from memory. It does nothing where that cannot be asked.
#[inline(always)]
pub(crate) fn prefetch<S: Simd, T: ?Sized>(simd: S, value: &T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        prefetch_on_avx2(avx2, std::ptr::from_ref(value).cast(), size_of_val(value));
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (simd, value);
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn prefetch_on_avx2(_avx2: Avx2, start: *const i8, bytes: usize) {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        const LINE: usize = 64;
        for line in 0..(start.addr() % LINE + bytes).div_ceil(LINE) {
            _mm_prefetch::<_MM_HINT_T1>(start.wrapping_add(line * LINE));
        }
    }
);

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn every_instruction_set_moves_each_number_to_its_lane_and_back() {
        let rows = std::array::from_fn(|lane| [0.0, 1.0, 2.0, 3.0].map(|part| 10.0 * lane as f32 + part));
        for level in [Level::new(), Level::baseline()] {
            dispatch!(level, simd => {
                let vectors = gather(simd, rows);
                assert_eq!(<[f32; LANES]>::from(vectors[2]), rows.map(|row| row[2]));
                assert_eq!(scatter(simd, vectors), rows);
            });
        }
    }
}
