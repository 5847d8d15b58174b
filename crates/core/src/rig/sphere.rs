//! Directions that cover a sphere.

use glam::Vec3A;

/// So many unit vectors, spread evenly on a spiral from the upper pole to the lower.
pub(crate) fn even_directions(count: usize) -> impl Iterator<Item = Vec3A> {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    (0..count).map(move |index| {
        let height = 1.0 - (2 * index + 1) as f32 / count as f32;
        let (sine, cosine) = (GOLDEN_ANGLE * index as f32).sin_cos();
        (Vec3A::new(cosine, 0.0, sine) * (1.0 - height * height).sqrt()).with_y(height)
    })
}
