//! Whether a guide's picture shows what it should: one figure in each half, of which both are heavy, and the right one has
//! its elbows further out.

use crate::Result;

pub fn check(file: &str) -> Result {
    let picture = image::open(file)?.into_rgb8();
    let (width, height) = picture.dimensions();
    let background = picture.get_pixel(width / 2, 2).0;
    let is_figure =
        |x, y| picture.get_pixel(x, y).0.iter().zip(background).any(|(own, other)| own.abs_diff(other) > 6);
    let tall = (0..height).filter(|&y| (0..width).any(|x| is_figure(x, y))).count().max(1) as f32;
    // The figure's area and its width, for a height of 1.
    let measure = |columns: std::ops::Range<u32>| {
        let counts: Vec<usize> = columns.map(|x| (0..height).filter(|&y| is_figure(x, y)).count()).collect();
        let wide = counts.iter().filter(|&&count| count > 0).count();
        (counts.iter().sum::<usize>() as f32 / (tall * tall), wide as f32 / tall)
    };
    let (before, after) = (measure(0..width / 2), measure(width / 2..width));
    let is_heavy = |(area, _)| (0.23..0.3).contains(&area);
    match is_heavy(before) && is_heavy(after) && after.1 > 1.04 * before.1 {
        true => Ok(()),
        false => {
            Err(format!("{file} shows no sumo before and after: it measures {before:?} and {after:?}").into())
        }
    }
}
