//! Where scenes go on a target, and what is laid over them. Pixels, from the target's top left.

use std::hash::{DefaultHasher, Hasher};

use glam::{IVec2, UVec2};

use crate::{Figure, Scene};

/// Everything on one target.
#[derive(Default)]
pub struct Picture<'a> {
    pub views: Vec<View<'a>>,
    /// Drawn over the views, in order.
    pub overlays: Vec<Overlay>,
}

/// A scene in one part of the target.
pub struct View<'a> {
    pub scene: Scene<'a>,
    pub viewport: Viewport,
    /// The radius of its corners, if it shows the plain floor.
    pub rounding: f32,
}

impl<'a> View<'a> {
    /// At the top left.
    pub fn new(scene: Scene<'a>, size: UVec2) -> Self {
        Self { scene, viewport: Viewport { corner: UVec2::ZERO, size }, rounding: 0.0 }
    }

    /// The same for views of the plain floor that look the same, whatever their viewports, so that one need not be
    /// drawn again. It leaves scenery out: a [`Canvas`](crate::Canvas) finds what has changed there.
    pub fn fingerprint(&self) -> u64 {
        let Scene { camera, daylight, figures, dots, .. } = &self.scene;
        let mut hasher = DefaultHasher::new();
        let mut add = |numbers: &[f32]| hasher.write(bytemuck::cast_slice(numbers));
        add(&daylight.toward.extend(self.rounding).to_array());
        add(&camera.world_to_clip(1.0).to_cols_array());
        for Figure { model: _, palette, morphs, placement } in figures {
            palette.iter().chain([placement]).for_each(|joint| add(&joint.to_cols_array()));
            add(morphs);
        }
        figures.iter().for_each(|figure| hasher.write_u64(figure.model.serial));
        hasher.write(bytemuck::cast_slice(dots));
        hasher.finish()
    }
}

/// What lies outside the target is cut off.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Viewport {
    pub corner: UVec2,
    pub size: UVec2,
}

impl Viewport {
    /// Width over height.
    pub fn aspect(&self) -> f32 {
        self.size.x.max(1) as f32 / self.size.y.max(1) as f32
    }
}

/// Something flat, laid over a picture.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Overlay {
    Label(Label),
    Pill(Pill),
}

/// A bar with round ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pill {
    pub center: IVec2,
    pub size: UVec2,
    /// sRGB.
    pub color: [u8; 3],
}

/// One line of text.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Label {
    pub text: String,
    pub center: IVec2,
    /// The line is set smaller if it would be wider than `room`.
    pub height: u32,
    pub room: u32,
    /// sRGB.
    pub color: [u8; 3],
    /// The colour of a pill behind it.
    pub plate: Option<[u8; 3]>,
    pub bold: bool,
}

impl Label {
    /// Bold and white, with no plate.
    pub fn new(text: impl Into<String>, center: IVec2, height: u32, room: u32) -> Self {
        Self { text: text.into(), center, height, room, color: [255; 3], plate: None, bold: true }
    }
}
