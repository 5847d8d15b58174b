//! The sliders of trunk and limbs. Each runs from -1 to 1, and is neutral at 0.

use akimbo_core::rig::smoothstep;
use glam::{Vec3, vec3};

use super::base_mesh::FieldPoint;
use super::base_mesh::Reshape::{self, Body, Build, Face};
use super::features;
use super::physique::Physique;
use crate::math::dab;

pub struct Slider {
    pub name: &'static str,
    pub group: &'static str,
    /// The shape at 1.
    pub up: &'static [Reshape],
    /// The shape at -1. With none, it is the opposite of `up`, and both ends share one target.
    pub down: &'static [Reshape],
}

impl Slider {
    pub const fn even(group: &'static str, name: &'static str, up: &'static [Reshape]) -> Self {
        Self { name, group, up, down: &[] }
    }

    pub const fn or(self, down: &'static [Reshape]) -> Self {
        Self { down, ..self }
    }

    /// The shape at the end toward which a value lies, and how much of that shape it holds.
    pub fn at(&self, value: f32) -> (&'static [Reshape], f32) {
        if value < 0.0 && !self.down.is_empty() { (self.down, -value) } else { (self.up, value) }
    }

    /// The names of its morph targets, and their shapes.
    pub fn targets(&self) -> Vec<(String, &'static [Reshape])> {
        match self.down {
            [] => vec![(self.name.to_owned(), self.up)],
            down => vec![(format!("{}-", self.name), down), (format!("{}+", self.name), self.up)],
        }
    }
}

pub const HEIGHT: Slider = Slider::even("body", "height", &[Body(taller)]);

pub const BODY: &[Slider] = &[
    Slider::even("body", "weight", &[Build(|body| *body = Physique::SUMO), Face(features::heavy)])
        .or(&[Build(|body| *body = Physique::WISPY), Face(|spot| features::cheeks(spot) * -0.7)]),
    Slider::even("body", "muscle", &[Build(muscular)]).or(&[Build(soft)]),
    HEIGHT,
    Slider::even("body", "frame", &[Build(angular), Face(features::rugged)])
        .or(&[Build(curved), Face(features::delicate)]),
    Slider::even("torso", "shoulders", &[Build(|body| body.broaden(22.0))]),
    Slider::even("torso", "chest", &[Body(bust)]).or(&[Build(flat_chested)]),
    Slider::even("torso", "belly", &[Build(paunchy)])
        .or(&[Build(|body| body.pad_trunk(1, &[0.3, 0.8, 1.0, 0.9, 0.5], [0.0, -16.0, 0.0]))]),
    Slider::even("torso", "waist", &[Build(|body| body.waist(20.0))]),
    Slider::even("torso", "hips", &[Build(|body| body.hips(52.0))]).or(&[Build(|body| body.hips(-14.0))]),
    Slider::even("torso", "seat", &[Body(|spot| seat(spot) * 30.0)]).or(&[Body(|spot| seat(spot) * -14.0)]),
    Slider::even("torso", "torso-length", &[Body(longer_torso)]),
    Slider::even(
        "torso",
        "neck-length",
        &[Body(|spot| Vec3::Y * 16.0 * smoothstep(1400.0, 1470.0, neck_height(spot)))],
    ),
    Slider::even("limbs", "arm-length", &[Build(longer_arms)]),
    Slider::even(
        "limbs",
        "arm-girth",
        &[Build(|body| body.pad_arm(&[0.0, 0.1, 0.18, 0.2, 0.18, 0.14, 0.17, 0.17, 0.14, 0.08, 0.04]))],
    ),
    Slider::even("limbs", "hand-size", &[Build(|body| body.proportions.hand += 0.14)]),
    Slider::even("limbs", "leg-length", &[Body(longer_legs)]),
    Slider::even("limbs", "leg-girth", &[Build(thicker_legs)]),
    Slider::even("limbs", "foot-size", &[Build(|body| body.proportions.foot += 0.13)]),
];

/// The tall are longer more than they are wider, and their heads grow least.
fn taller(spot: &FieldPoint) -> Vec3 {
    const NAPE: Vec3 = vec3(0.0, 1470.0, -15.0);
    let growth = |at: Vec3| at * vec3(0.065, 0.095, 0.055);
    let above = smoothstep(1420.0, 1500.0, neck_height(spot));
    // Hands and feet keep their shape, so an arm grows evenly from its shoulder.
    let arm = spot.weights.under("leftUpperArm");
    let even = Vec3::X * 0.02 * (spot.at.x - 168.0) * arm;
    growth(spot.at).lerp(growth(NAPE) + (spot.at - NAPE) * 0.02, above) + even
}

/// The height of a point, with all of the face counted as above the neck.
fn neck_height(spot: &FieldPoint) -> f32 {
    spot.at.y + 90.0 * spot.weights.under("head")
}

fn longer_torso(spot: &FieldPoint) -> Vec3 {
    Vec3::Y * 40.0 * smoothstep(920.0, 1260.0, spot.at.y).max(spot.weights.under("leftUpperArm"))
}

fn longer_legs(spot: &FieldPoint) -> Vec3 {
    Vec3::Y * 70.0 * ((spot.at.y - 90.0) / 780.0).clamp(0.0, 1.0).max(spot.weights.under("leftUpperArm"))
}

fn longer_arms(body: &mut Physique) {
    body.proportions.upper_arm += 24.0;
    body.proportions.forearm += 22.0;
}

fn thicker_legs(body: &mut Physique) {
    body.pad_leg(&[0.07, 0.13, 0.16, 0.15, 0.12, 0.1, 0.13, 0.17, 0.17, 0.14, 0.08, 0.03]);
}

fn bust(spot: &FieldPoint) -> Vec3 {
    const PEAK: Vec3 = vec3(64.0, 1244.0, 96.0);
    let offset = spot.at - PEAK;
    // A long slope above and a short round curve below, with the cloth bridging the middle.
    let reach =
        vec3(if offset.x < 0.0 { 170.0 } else { 105.0 }, if offset.y < 0.0 { 92.0 } else { 135.0 }, 160.0);
    let distance = (offset / reach).length_squared();
    let share = smoothstep(1.0, -0.15, distance) * smoothstep(0.0, 60.0, spot.at.z);
    let outward = (0.2 * offset.x + 6.0) * smoothstep(0.0, 50.0, spot.at.x);
    vec3(outward, -8.0 + 0.2 * offset.y.min(0.0), 46.0) * share
}

fn seat(spot: &FieldPoint) -> Vec3 {
    vec3(0.15 * smoothstep(0.0, 80.0, spot.at.x), 0.0, -1.0)
        * dab(spot.at, [62.0, 868.0, -110.0], [200.0, 210.0, 170.0])
}

fn flat_chested(body: &mut Physique) {
    body.pad_trunk(6, &[0.5, 1.0, 1.0, 0.6], [0.0, -14.0, 0.0]);
}

fn paunchy(body: &mut Physique) {
    body.pad_trunk(1, &[0.2, 0.8, 1.0, 0.92, 0.62, 0.28, 0.06], [26.0, 112.0, 4.0]);
    body.trunk[1][4] += 8.0;
    body.trunk[2][4] += 14.0;
}

fn muscular(body: &mut Physique) {
    body.broaden(26.0);
    body.pad_trunk(4, &[0.1, 0.3, 0.6, 0.9, 1.0, 1.0, 0.9, 0.6, 0.6, 0.5, 0.35], [14.0, 20.0, 16.0]);
    body.trunk[12][5] += 12.0;
    body.pad_arm(&[0.14, 0.34, 0.36, 0.46, 0.28, 0.16, 0.32, 0.3, 0.2, 0.1, 0.06]);
    body.pad_leg(&[0.06, 0.15, 0.22, 0.2, 0.09, 0.05, 0.1, 0.24, 0.2, 0.08, 0.04, 0.02]);
    body.muscle = 4.5;
}

fn soft(body: &mut Physique) {
    body.broaden(-7.0);
    body.waist(6.0);
    body.pad_arm(&[-0.04, -0.1, -0.1, -0.08, -0.03, 0.0, -0.08, -0.08, -0.03]);
    body.pad_leg(&[0.0, -0.02, -0.06, -0.04, 0.0, 0.0, -0.02, -0.1, -0.08]);
    (body.muscle, body.bone) = (0.0, 0.6);
}

fn angular(body: &mut Physique) {
    body.broaden(18.0);
    body.waist(14.0);
    body.hips(-4.0);
    body.pad_trunk(7, &[0.4, 0.7, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], [6.0, 6.0, 5.0]);
    body.pad_arm(&[0.04, 0.1, 0.1, 0.11, 0.1, 0.1, 0.12, 0.12, 0.12, 0.1, 0.08]);
    body.proportions.hand += 0.05;
    body.proportions.foot += 0.05;
    body.muscle = 1.6;
}

fn curved(body: &mut Physique) {
    body.broaden(-17.0);
    body.waist(-15.0);
    body.hips(15.0);
    body.pad_trunk(10, &[0.6, 1.0, 1.0, 1.0, 1.0], [-4.0, -3.0, -4.0]);
    body.pad_arm(&[-0.08, -0.13, -0.12, -0.1, -0.1, -0.11, -0.11, -0.11, -0.1, -0.1, -0.1]);
    body.proportions.hand -= 0.1;
    body.proportions.foot -= 0.08;
    body.muscle = 0.3;
}
