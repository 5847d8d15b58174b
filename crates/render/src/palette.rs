//! Chooses a few colours for many pixels, and mixes two of them for every colour in between.

use glam::{Vec3, Vec4};
use image::RgbaImage;

/// The eye weighs errors in green most, and in blue least.
const SENSITIVITY: Vec3 = Vec3::new(0.8, 1.0, 0.65);
/// Bayer's matrix. A fixed pattern stays still between frames, and packs well.
const THRESHOLDS: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
/// A colour this near to an entry is not dithered: the step cannot be seen, and flat runs pack better.
const UNSEEN_ERROR: f32 = 1.3;

/// Rounds that even out the groups, whose cuts leave some too wide.
const REFINEMENTS: usize = 4;

/// A colour, scaled by [`SENSITIVITY`], and how much it matters.
type Swatch = (Vec3, f32);

pub(super) struct Palette {
    entries: Vec<Vec3>,
    /// For every 24-bit colour, two entries and 1 more than the sixteenths that the second covers; or zeros
    /// until it is asked for. The pages that no colour touches are never really allocated.
    mixes: Vec<[u8; 3]>,
}

impl Palette {
    /// At most `count` colours, and at most 256. Always splits the group of colours with the most error.
    pub fn for_images(images: &[RgbaImage], count: usize) -> Self {
        let pixels = images.iter().flat_map(|image| image.as_chunks().0.iter().step_by(3));
        let mut colors: Vec<u32> = pixels.map(|&pixel| u32::from_le_bytes(pixel)).collect();
        colors.sort_unstable();
        let swatch = |alike: &[u32]| {
            let [red, green, blue, _] = alike[0].to_le_bytes();
            // Less than in proportion, so that faces and small bright dots are not outvoted by the backdrop.
            (perceived([red, green, blue]), (alike.len() as f32).powf(0.6))
        };
        let mut groups = vec![Group::new(colors.chunk_by(u32::eq).map(swatch).collect())];
        while groups.len() < count {
            groups.sort_by(|a, b| a.error.element_sum().total_cmp(&b.error.element_sum()));
            let Some(worst) = groups.pop_if(|group| group.swatches.len() > 1) else { break };
            groups.extend(worst.split());
        }
        let entries = groups.iter().map(|group| group.mean).collect();
        let mut palette = Self { entries, mixes: vec![[0; 3]; 1 << 24] };
        for _ in 0..REFINEMENTS {
            palette.refine(groups.iter().flat_map(|group| &group.swatches));
        }
        palette
    }

    /// Moves each entry to the mean of the colours that it is nearest to: a step of Lloyd's algorithm.
    fn refine<'a>(&mut self, swatches: impl Iterator<Item = &'a Swatch>) {
        let mut sums = vec![Vec4::ZERO; self.entries.len()];
        swatches.for_each(|&(color, weight)| sums[self.nearest(color)] += color.extend(1.0) * weight);
        for (entry, sum) in self.entries.iter_mut().zip(sums) {
            *entry = perceived(srgb(if sum.w > 0.0 { sum.truncate() / sum.w } else { *entry }));
        }
    }

    /// Three sRGB bytes an entry.
    pub fn bytes(&self) -> Vec<u8> {
        self.entries.iter().flat_map(|&entry| srgb(entry)).collect()
    }

    /// The entry that stands for this colour at this pixel.
    pub fn index(&mut self, color: [u8; 3], x: u32, y: u32) -> u8 {
        let key = u32::from_le_bytes([color[0], color[1], color[2], 0]) as usize;
        if self.mixes[key][2] == 0 {
            self.mixes[key] = self.mix(perceived(color));
        }
        let [first, second, share] = self.mixes[key];
        if THRESHOLDS[y as usize % 4][x as usize % 4] + 1 < share { second } else { first }
    }

    fn mix(&self, color: Vec3) -> [u8; 3] {
        let first = self.nearest(color);
        let error = color - self.entries[first];
        if error.length() < UNSEEN_ERROR {
            return [first as u8, first as u8, 1];
        }
        let second = self.nearest(color + 2.0 * error);
        let step = self.entries[second] - self.entries[first];
        let share = (error.dot(step) / step.length_squared().max(1.0)).clamp(0.0, 1.0);
        [first as u8, second as u8, 1 + (share * 16.0).round() as u8]
    }

    fn nearest(&self, color: Vec3) -> usize {
        let distances = self.entries.iter().map(|entry| entry.distance_squared(color));
        distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
    }
}

/// Colours that one entry stands for.
struct Group {
    swatches: Vec<Swatch>,
    mean: Vec3,
    /// The weighted sum of squared errors in each channel.
    error: Vec3,
}

impl Group {
    fn new(swatches: Vec<Swatch>) -> Self {
        let total: f32 = swatches.iter().map(|(_, weight)| weight).sum();
        let mean: Vec3 = swatches.iter().map(|&(color, weight)| color * (weight / total)).sum();
        let error = swatches.iter().map(|&(color, weight)| (color - mean) * (color - mean) * weight).sum();
        Self { swatches, mean, error }
    }

    /// Cuts at the mean of the channel that varies most.
    fn split(self) -> [Self; 2] {
        let channel = self.error.max_position();
        let (low, high) =
            self.swatches.into_iter().partition(|(color, _)| color[channel] < self.mean[channel]);
        [low, high].map(Self::new)
    }
}

fn perceived(color: [u8; 3]) -> Vec3 {
    Vec3::from_array(color.map(f32::from)) * SENSITIVITY
}

fn srgb(perceived: Vec3) -> [u8; 3] {
    (perceived / SENSITIVITY).to_array().map(|channel| channel.round() as u8)
}
