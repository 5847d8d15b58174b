//! Shows where a frame's time goes.

use akimbo_render::{Label, Overlay, Pill};
use glam::{IVec2, UVec2};

use super::grouped;
use super::park_view::Costs;
use crate::live::PLATE;

/// Milliseconds over which the figures are averaged. Setting type costs time too, and quicker numbers cannot be read.
const PERIOD: f64 = 700.0;
/// Milliseconds that fill a bar.
const FULL_BAR: f64 = 4.0;
/// sRGB.
const OURS: [u8; 3] = [112, 208, 160];
const OTHERS: [u8; 3] = [240, 180, 90];

#[derive(Default)]
pub(super) struct Timings {
    samples: Vec<Costs>,
    pub overlays: Vec<Overlay>,
}

impl Timings {
    /// `count` is of all visitors, and `window` is in pixels.
    pub fn add(&mut self, sample: Costs, count: usize, window: UVec2) {
        self.samples.push(sample);
        if self.samples.iter().map(|sample| sample.whole).sum::<f64>() >= PERIOD {
            self.overlays = self.set(count, (window.y / 30).clamp(14, 48));
            self.samples.clear();
        }
    }

    fn mean(&self, figure: impl Fn(&Costs) -> f64) -> f64 {
        self.samples.iter().map(figure).sum::<f64>() / self.samples.len() as f64
    }

    /// `line` is a row's height in pixels.
    fn set(&self, count: usize, line: u32) -> Vec<Overlay> {
        let (whole, ours) =
            (self.mean(|sample| sample.whole), self.mean(|sample| sample.cpu() + sample.overlay));
        let number =
            |figure: fn(&Costs) -> usize| grouped(self.mean(|sample| figure(sample) as f64).round() as usize);
        let headings = [
            format!("A crowd of {}, at {:.1} frames a second", grouped(count), 1e3 / whole),
            format!(
                "{} in view, {} posed, {} at full",
                number(|c| c.in_view),
                number(|c| c.posed),
                number(|c| c.tailored)
            ),
            format!("{} draws, {} triangles", number(|c| c.draws), number(|c| c.triangles)),
        ];
        let times = [
            ("walking", self.mean(|sample| sample.walking), OURS),
            ("culling", self.mean(|sample| sample.culling), OURS),
            ("posing", self.mean(|sample| sample.posing), OURS),
            ("commands", self.mean(|sample| sample.commands), OURS),
            ("overlay", self.mean(|sample| sample.overlay), OURS),
            ("driver, display", (whole - ours).max(0.0), OTHERS),
            ("tailor's thread", self.mean(|sample| sample.tailoring), OTHERS),
        ];

        // Places are in heights of a row.
        let unit = line as f32;
        let at = |x: f32, row: usize| {
            IVec2::new(((x + 0.5) * unit) as i32, ((1.0 + 1.1 * row as f32) * unit) as i32)
        };
        let pill = |center, width: f32, height: f32, color| {
            let size = UVec2::new((width * unit) as u32, (height * unit) as u32);
            Overlay::Pill(Pill { center, size, color })
        };
        let label = |text: String, center, room: f32| {
            Overlay::Label(Label::new(text, center, line * 2 / 3, (room * unit) as u32))
        };
        let mut overlays: Vec<Overlay> =
            (0..headings.len() + times.len()).map(|row| pill(at(6.5, row), 13.0, 1.0, PLATE)).collect();
        for (row, (name, milliseconds, color)) in (headings.len()..).zip(times) {
            let length = 0.3 + 4.7 * (milliseconds / FULL_BAR).min(1.0) as f32;
            let decimals = if milliseconds < 10.0 { 2 } else { 0 };
            overlays.extend([
                label(name.to_owned(), at(2.5, row), 4.4),
                pill(at(4.9 + length / 2.0, row), length, 0.36, color),
                label(format!("{milliseconds:.decimals$} ms"), at(11.4, row), 2.8),
            ]);
        }
        overlays.extend(headings.into_iter().enumerate().map(|(row, text)| label(text, at(6.5, row), 12.4)));
        overlays
    }
}
