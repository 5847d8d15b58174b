//! A rigid surface in its place, and the small motions of a model's effects.

use std::f32::consts::{PI, TAU};
use std::sync::{Arc, LazyLock};

use akimbo_core::formats::model::{Effect, Model, Motion, Paint, Surface, When};
use glam::{Affine3A, Quat, Vec2, Vec3, Vec4};

/// Metres. What lies on the floor is drawn this high, which clears a rug.
pub const OVER_FLOOR: f32 = 0.022;

#[derive(Clone)]
pub struct Piece {
    pub surface: Arc<Surface>,
    pub placement: Affine3A,
    /// Multiplies its sRGB colours and its opacity.
    pub tint: Vec4,
    /// From 0 to 1: how far it is brightened, as under the pointer.
    pub highlight: f32,
    pub casts_shadow: bool,
    /// Whether it looks the same at any hour, as a sign to the viewer does.
    pub unlit: bool,
}

/// A white disc of radius 1 that lies flat and fades toward its edge.
static BLOT: LazyLock<Arc<Surface>> = LazyLock::new(|| {
    let rim = |step: u8| {
        let point = Vec2::from_angle(TAU * f32::from(step) / 12.0);
        (Vec3::new(point.y, 0.0, point.x), Paint { opacity: 0, ..Paint::matt([255; 3]) })
    };
    let middle = (Vec3::ZERO, Paint { opacity: 254, ..Paint::matt([255; 3]) });
    let mut blot = Surface::default();
    blot.face(&[middle].into_iter().chain((0..=12).map(rim)).collect::<Vec<_>>());
    Arc::new(blot)
});

impl Piece {
    pub fn new(surface: &Arc<Surface>, placement: Affine3A) -> Self {
        let surface = Arc::clone(surface);
        Self { surface, placement, tint: Vec4::ONE, highlight: 0.0, casts_shadow: true, unlit: false }
    }

    /// Something that is not part of the world: it takes no light and casts no shadow.
    pub fn sign(surface: &Arc<Surface>, placement: Affine3A, tint: Vec4) -> Self {
        Self { tint, casts_shadow: false, unlit: true, ..Self::new(surface, placement) }
    }

    /// The darkness on the floor under a body.
    pub fn blot(under: Vec3, radius: f32) -> Self {
        let place = Affine3A::from_translation(under.with_y(OVER_FLOOR));
        let scale = Affine3A::from_scale(Vec3::splat(radius));
        Self::sign(&BLOT, place * scale, Vec4::new(0.08, 0.05, 0.08, 0.42))
    }

    /// A model's moving parts at a moment, in seconds.
    pub fn effects(
        model: &Model,
        placement: Affine3A,
        in_use: bool,
        time: f32,
    ) -> impl Iterator<Item = Self> {
        let absent = if in_use { When::Unused } else { When::InUse };
        let shown = model.effects.iter().enumerate().filter(move |(_, effect)| effect.when != absent);
        shown.map(move |(index, effect)| {
            let (motion, opacity) = animate(effect, time + 0.37 * index as f32);
            let piece = Self::new(&effect.surface, placement * motion);
            Self { tint: Vec4::ONE.with_w(opacity), casts_shadow: false, ..piece }
        })
    }
}

/// Where an effect is in its model, and how opaque.
fn animate(effect: &Effect, time: f32) -> (Affine3A, f32) {
    let cycle = |seconds: f32| (time / seconds + effect.phase).fract();
    let about_middle = |scale, turn, shift| {
        Affine3A::from_scale_rotation_translation(scale, turn, effect.middle + shift)
            * Affine3A::from_translation(-effect.middle)
    };
    match effect.motion {
        None => (Affine3A::IDENTITY, 1.0),
        Some(Motion::Rise) => {
            let age = cycle(2.2);
            let drift = Vec3::new(0.05 * (TAU * (age + effect.phase)).sin(), 0.55 * age, 0.0);
            let opacity = (2.0 * (PI * age).sin()).min(0.99);
            (about_middle(Vec3::splat(0.6 + 0.8 * age), Quat::IDENTITY, drift), opacity)
        }
        Some(Motion::Fall) => {
            (Affine3A::from_translation(Vec3::NEG_Y * 0.9 * effect.middle.y * cycle(0.7)), 1.0)
        }
        Some(Motion::Flicker) => {
            let beat = (9.0 * time).sin() + (14.3 * time + TAU * effect.phase).sin();
            let scale = Vec3::new(1.0 - 0.05 * beat, 1.0 + 0.1 * beat, 1.0);
            (about_middle(scale, Quat::IDENTITY, Vec3::ZERO), 1.0)
        }
        Some(Motion::Swim) => {
            let (along, heading) = (TAU * cycle(7.0)).sin_cos();
            let turn = Quat::from_rotation_y(if heading < 0.0 { PI } else { 0.0 });
            (about_middle(Vec3::ONE, turn, Vec3::X * 0.26 * along), 1.0)
        }
        Some(Motion::Circle) => {
            let bob = Affine3A::from_translation(Vec3::Y * 0.03 * (5.0 * time).sin());
            (bob * Affine3A::from_rotation_y(TAU * cycle(1.3)), 1.0)
        }
    }
}
