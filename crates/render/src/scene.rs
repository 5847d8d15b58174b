//! What a caller asks to have drawn. World space, metres, with the floor at y = 0.

use std::hash::{DefaultHasher, Hasher};

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, IVec2, UVec2, Vec3};

use super::{Camera, Model};

/// Everything on one target.
#[derive(Default)]
pub struct Picture<'a> {
    pub views: Vec<View<'a>>,
    /// Drawn over the views, in order.
    pub marks: Vec<Mark>,
}

/// A scene, seen by one camera in one part of the target.
pub struct View<'a> {
    pub viewport: Viewport,
    /// The radius of its corners, in pixels.
    pub rounding: f32,
    pub camera: Camera,
    /// The unit direction toward the key light.
    pub sun: Vec3,
    pub figures: Vec<Figure<'a>>,
    /// Later dots cover earlier ones.
    pub dots: Vec<Dot>,
}

impl View<'_> {
    /// An empty stage with no size yet, lit to flatter.
    pub fn new(camera: Camera) -> Self {
        let viewport = Viewport { corner: UVec2::ZERO, size: UVec2::ZERO };
        let (figures, dots) = (Vec::new(), Vec::new());
        Self { viewport, rounding: 0.0, camera, sun: camera.key_light(), figures, dots }
    }

    /// The same for views that look the same, whatever their viewports, so that one need not be drawn again.
    pub fn fingerprint(&self) -> u64 {
        let Self { viewport: _, rounding, camera, sun, figures, dots } = self;
        let mut hasher = DefaultHasher::new();
        let mut add = |numbers: &[f32]| hasher.write(bytemuck::cast_slice(numbers));
        add(&[*rounding, sun.x, sun.y, sun.z]);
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

/// Pixels, from the target's top left. What lies outside the target is cut off.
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

/// A model in one pose and place.
#[derive(Clone, Copy)]
pub struct Figure<'a> {
    pub model: &'a Model,
    /// For each joint, its pose in model space times the inverse of its rest pose. Joints beyond the end
    /// stay at rest, so a prop needs none.
    pub palette: &'a [Affine3A],
    /// One weight for each morph of each of the model's meshes, in order. Those beyond the end are 0.
    pub morphs: &'a [f32],
    /// From model space to the world.
    pub placement: Affine3A,
}

/// A round marker, such as a slot.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Dot {
    pub center: Vec3,
    pub radius: f32,
    /// sRGB and opacity.
    pub color: [u8; 4],
    /// The share of its opacity that it keeps behind a figure.
    pub hidden_opacity: f32,
}

/// Something flat, laid over a picture.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Mark {
    Label(Label),
    Pill(Pill),
}

/// A bar with round ends. Pixels, and sRGB.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pill {
    pub center: IVec2,
    pub size: UVec2,
    pub color: [u8; 3],
}

/// One line of text.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Label {
    pub text: String,
    /// The middle of the line, in pixels from the target's top left.
    pub center: IVec2,
    /// Pixels. The line is set smaller if it would be wider than `room`.
    pub height: u32,
    pub room: u32,
    /// sRGB.
    pub color: [u8; 3],
    /// The colour of a pill behind it.
    pub plate: Option<[u8; 3]>,
    pub bold: bool,
}
