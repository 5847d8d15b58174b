//! Smooth steps and limits, so that nothing that follows them jumps.

/// 0 at `from`, 1 at `to`, level at both and beyond. `from` may be the larger; they must differ.
#[inline]
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The factor that keeps `size` under `most`: within 1% of 1 up to 0.7 of `most`, then easing in.
#[inline]
pub(crate) fn restraint(size: f32, most: f32) -> f32 {
    let squared = (size / most) * (size / most);
    (1.0 + (squared * squared).powi(2)).sqrt().sqrt().sqrt().recip()
}
