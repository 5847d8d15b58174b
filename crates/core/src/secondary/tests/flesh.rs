//! Helper joints, and the belly.

use glam::Quat;

use super::*;
use crate::Springs;
use crate::rig::{Role, Side};
use crate::secondary::SpringRig;

#[test]
fn skin_keeps_its_distance_from_a_bent_joint() {
    let body = dressed("sumo", &[]);
    let (skeleton, plain, swung) = (body.skeleton(), body.meshes(), SpringRig::meshes(&body));
    for role in [Role::UpperLeg, Role::LowerLeg, Role::UpperArm, Role::LowerArm].map(|role| role(Side::Left))
    {
        let joint = skeleton.role(role).unwrap();
        let (pivot, mut palette) = (skeleton.position(joint), vec![Affine3A::IDENTITY; skeleton.len()]);
        let turn = Quat::from_rotation_x(-1.8);
        let bent = Affine3A::from_rotation_translation(turn, pivot - turn * pivot);
        skeleton.subtree(joint).into_iter().for_each(|it| palette[it.index()] = bent);
        Springs::new(&body).swing(&mut palette, 0.0);
        let least = |shaped: &ShapedMesh| {
            let pairs = skinned(shaped, &palette).into_iter().zip(&shaped.positions);
            pairs.map(|(is, was)| is.distance(pivot) / was.distance(pivot)).fold(1.0, f32::min)
        };
        let kept = [least(&plain[0]), least(&swung[0])];
        assert!(kept[0] < 0.7 && kept[1] > 0.85, "{role:?}: {kept:?}");
    }
}

#[test]
fn only_a_heavy_belly_sways_and_not_under_a_hand() {
    let sway = |preset: &str, clip: &str, times: std::ops::Range<u16>| {
        let body = dressed(preset, &[]);
        let number =
            SpringRig::of(&body).added().iter().position(|joint| joint.name == "upperBelly").unwrap();
        let (spine, mut player) =
            (body.skeleton().role(Role::Spine).unwrap(), performing(&body, clip).player());
        let off = |frame: u16| {
            let palette = player.shown(f32::from(frame) / 30.0).1;
            palette[body.skeleton().len() + number].translation.distance(palette[spine.index()].translation)
        };
        times.map(off).fold(0.0, f32::max)
    };
    let running = sway("sumo", "run", 0..30);
    assert!((0.005..0.02).contains(&running), "{running}");
    assert!(sway("wispy", "run", 0..30) < 1e-4);
    assert!(sway("sumo", "rub-belly", 45..75) < 0.001);
}
