//! The child: the adult with a young face, redrawn at a child's proportions, in clothes that never come off.

use akimbo_core::rig::smoothstep;
use glam::{Vec3, vec3};

use super::base_mesh::BaseMesh;
use super::character::Character;
use super::features::{self, FACE};
use super::{COMPLEXIONS, paint, sliders};
use crate::math::curve;
use crate::model::{Model, Weights};
use crate::skeleton::{MM, Skeleton};
use crate::{Files, wardrobe};

const CLOTHES: [&str; 4] = ["shoes", "trousers", "tee", "hair-short"];
/// The adult's sliders at which its face is a child's.
const YOUTH: [(&str, f32); 16] = [
    ("chest", -0.7),
    ("cheeks", 0.27),
    ("jaw-width", -0.1),
    ("chin-length", -0.75),
    ("chin-jut", -0.2),
    ("eye-size", 0.55),
    ("eye-height", -0.6),
    ("brow-height", 0.2),
    ("brow-thickness", -0.3),
    ("nose-size", -0.25),
    ("nose-length", -0.3),
    ("nose-width", 0.1),
    ("nose-hook", -0.3),
    ("mouth-width", -0.33),
    ("mouth-height", 0.2),
    ("lips", -0.27),
];
/// Those of the face's sliders that the child has too. They reach half as far as on the adult.
#[rustfmt::skip]
const VARIED: [&str; 12] = [
    "cheeks", "chin-length", "eye-size", "eye-spacing", "eye-tilt", "lashes",
    "nose-size", "nose-width", "mouth-width", "lips", "ear-size", "ear-flare",
];
/// Of the adult's.
const HEAD: f32 = 0.93;
const ARM: f32 = 0.7;
/// The child's heights, by the adult's: short legs under a long trunk.
const HEIGHTS: [(f32, f32); 5] = [(-0.2, -0.14), (0.0, 0.0), (0.9, 0.59), (1.35, 0.925), (2.0, 1.37)];
/// The scale across the body, by height on the adult: a straight waist under narrow shoulders.
const WIDTH: [(f32, f32); 7] =
    [(0.0, 0.8), (0.5, 0.79), (0.88, 0.75), (1.07, 0.84), (1.25, 0.75), (1.36, 0.72), (1.46, 0.78)];
const DEPTH: f32 = 0.77;

pub fn files() -> Files {
    let base_mesh = BaseMesh::new(paint::covered);
    let varied = FACE.iter().filter(|slider| VARIED.contains(&slider.name));
    let mut child =
        Character::new(&base_mesh, "child", [&sliders::HEIGHT].into_iter().chain(varied).collect());
    let mut places = child.model.positions.clone();
    places.extend(child.skeleton.joints.iter().map(|joint| joint.at));
    for (name, value) in YOUTH {
        let slider = sliders::BODY.iter().chain(FACE).find(|slider| slider.name == name).expect("a slider");
        let (changes, share) = slider.at(value);
        places.iter_mut().zip(base_mesh.shifts(changes)).for_each(|(at, shift)| *at += shift * share);
    }
    let joints = child.skeleton.joints.iter().map(|joint| Weights::rigid(&joint.name));
    let shares: Vec<PartWeights> =
        child.model.weights.iter().copied().chain(joints).map(PartWeights::of).collect();

    let is_varied = |name: &str| VARIED.contains(&name.trim_end_matches(['+', '-']));
    for morph in &mut child.model.morphs {
        let reach = match morph.name.as_str() {
            "blink" => 1.0 + features::EYE_GROWTH * 0.55,
            name if is_varied(name) => 0.5,
            _ => 1.0,
        };
        for ((shift, &at), shares) in morph.shifts.iter_mut().zip(&places).zip(&shares) {
            *shift = shares.shrink(at + *shift * reach) - shares.shrink(at);
        }
    }
    let vertices = child.model.positions.iter_mut();
    let all = vertices.chain(child.skeleton.joints.iter_mut().map(|joint| &mut joint.at));
    all.zip(places).zip(&shares).for_each(|((new, at), shares)| *new = shares.shrink(at));

    let lines = CLOTHES.map(|name| format!("{name} = \"child-{name}.glb\"\n")).concat();
    let tables = format!(
        "always_worn = {CLOTHES:?}\n\n[wardrobe]\n{lines}\n{}{COMPLEXIONS}",
        include_str!("child.toml")
    );
    let mut files = child.files(&tables);
    files.extend(wardrobe::altered(&CLOTHES, "child-", &child.skeleton, shrink_garment));
    files
}

fn shrink_garment(garment: &mut Model) {
    let shrink = |(at, &weights): (&mut Vec3, &Weights)| *at = PartWeights::of(weights).shrink(*at);
    garment.positions.iter_mut().zip(&garment.weights).for_each(shrink);
}

/// How much of a point is head and how much is arm, which shrink in their own ways.
struct PartWeights {
    head: f32,
    arm: f32,
}

impl PartWeights {
    fn of(weights: Weights) -> Self {
        let arm = weights.under("leftUpperArm") + weights.under("rightUpperArm");
        Self { head: smoothstep(0.0, 0.95, weights.under("head")), arm }
    }

    /// From the adult's model space to the child's.
    fn shrink(&self, at: Vec3) -> Vec3 {
        const NAPE: Vec3 = vec3(0.0, 1475.0 * MM, -10.0 * MM);
        let trunk = |at: Vec3| vec3(at.x * curve(&WIDTH, at.y), curve(&HEIGHTS, at.y), at.z * DEPTH);
        let shoulder = Skeleton::neutral().at("leftUpperArm") * vec3(at.x.signum(), 1.0, 1.0);
        let arm = trunk(shoulder) + (at - shoulder) * ARM;
        trunk(at).lerp(arm, self.arm).lerp(trunk(NAPE) + (at - NAPE) * HEAD, self.head)
    }
}
