//! A clip keeps its meaning on another character than the one that it was made on.

use std::sync::Arc;

use akimbo_testing::shared;
use glam::Vec3;

use super::*;
use crate::audit::Kind;
use crate::body::Mesh;
use crate::contact::SourceKind;
use crate::formats::gltf::Bake;
use crate::rig::{Part, Role, Segment};

const VALID: &str = "data/characters/valid/Black_M_1_Casual.glb";

/// A built-in clip as a file of the cast's `body` would bring it.
fn baked(body: &str, name: &str, meshes: bool) -> Clip {
    let (body, animation) = (preset(body), built_in(&adult(), name));
    let performance = Performance::new(&body, &animation, Correction::Full);
    let bytes = Bake { meshes, extras: false }.glb(&body, &[(name, &performance)]).unwrap();
    Clip::from_bytes("baked.glb", &bytes, None).unwrap()
}

#[test]
fn each_kind_of_clip_has_its_source_body() {
    let Some(capture) = shared("data/mocap/cmu/02_01_walk.bvh") else { return };
    let (child, wave) = (Character::built_in("child").unwrap(), Clip::built_in("wave").unwrap());
    let (bare, capture) = (baked("neutral", "wave", false), Clip::load(capture, None).unwrap());
    let (own_mesh, other_mesh) = (baked("neutral", "wave", true), baked("pear", "wave", true));
    for (clip, character, kind, is_keyed) in [
        (&wave, adult(), SourceKind::Cast, true),
        (&wave, child.clone(), SourceKind::Cast, false),
        (&bare, adult(), SourceKind::Character, true),
        (&bare, child, SourceKind::Cast, false),
        (&own_mesh, adult(), SourceKind::Mesh, true),
        (&other_mesh, adult(), SourceKind::Mesh, false),
        (&capture, adult(), SourceKind::StandIn, false),
    ] {
        let animation = Animation::new(&character, clip, None).unwrap();
        for animation in [animation.excerpt(0.2, 1.0).unwrap(), animation.in_place().unwrap().0, animation] {
            let has_other = animation.on_source().unwrap().is_some();
            assert_eq!(
                (animation.source_kind(), animation.is_keyed(), has_other),
                (kind, is_keyed, !is_keyed)
            );
        }
    }
}

#[test]
fn hands_on_a_heavy_body_s_hips_come_in_to_a_slim_one_s() {
    let (body, animation) =
        (preset("wispy"), Animation::new(&adult(), &baked("sumo", "hands-on-hips", true), None).unwrap());
    let gap = |level| {
        let frame = frame(&body, &animation, level, 2.0);
        palm(&body, &frame, Side::Left).distance(frame.slot(&body, "hip.side.left").unwrap().into())
    };
    assert!(gap(Correction::Slots) < gap(Correction::Off) - 0.02, "{}", gap(Correction::Slots));
    let [off, full] = [Correction::Off, Correction::Full].map(|level| audit(&body, &animation, level));
    assert!(off.findings.iter().any(|finding| finding.kind == Kind::LostTouch));
    assert!(full.totals.touches > 30 && full.totals.touches_held == full.totals.touches, "{full:?}");
    assert!(!full.findings.iter().any(|finding| finding.kind.is_fault()), "{full:?}");
}

#[test]
fn a_finger_finds_a_cartoon_s_nose() {
    let Some(path) = shared("data/characters/vrm/Godette_vrm_v4.vrm") else { return };
    let character = Character::load(path).unwrap();
    let (body, animation) =
        (Body::new(&character, &Shape::default()).unwrap(), built_in(&character, "touch-nose"));
    let tip = character.skeleton().role(Role::Finger(Side::Right, crate::rig::Finger::Index, 2)).unwrap();
    let [off, full] = [Correction::Off, Correction::Full].map(|level| {
        let frame = frame(&body, &animation, level, animation.duration() / 2.0);
        frame.model()[tip.index()].translation.distance(frame.slot(&body, "nose").unwrap().into())
    });
    assert!(off > 0.08 && full < 0.05, "{off} {full}");
}

#[test]
fn a_stand_in_has_the_actor_s_hands_where_the_actor_had_them() {
    let Some(path) = shared("data/mocap/cmu/29_04_story_gestures.bvh") else { return };
    let clip = Clip::load(path, None).unwrap().excerpt(0.0, 6.0).unwrap();
    let (body, played) = Animation::new(&adult(), &clip, None).unwrap().on_source().unwrap().unwrap();
    // In lengths of the leg, from the hips.
    let wrists = |clip: &Clip, time: f32| {
        let (model, rig) =
            (clip.skeleton.to_model(&clip.pose_at(time)), crate::rig::Humanoid::new(&clip.skeleton).unwrap());
        let from_hips = |joint: crate::rig::JointId| {
            model[joint.index()].translation - model[rig.hips.index()].translation
        };
        rig.arms.each_ref().map(|arm| from_hips(arm.limb.end) / rig.legs[0].length(&clip.skeleton))
    };
    for time in times(&played) {
        let misses =
            wrists(&clip, time).into_iter().zip(wrists(played.clip(), time)).map(|(a, b)| a.distance(b));
        assert!(misses.fold(0.0, f32::max) < 0.04, "{time}");
    }
    assert_eq!(body.character().slots().len(), adult().slots().len());
}

#[test]
fn on_a_heavy_man_an_elbow_stays_low_and_a_clap_stays_at_the_chest() {
    let Some(path) = shared(VALID) else { return };
    let character = Character::load(path).unwrap();
    let (body, rig) =
        (Body::new(&character, &character.preset("sumo").unwrap()).unwrap(), character.humanoid().unwrap());
    let height = |frame: &Frame, slot: &str| frame.slot(&body, slot).unwrap()[1];
    let rubbing = frame(&body, &built_in(&character, "rub-belly"), Correction::Full, 2.0);
    let lift = rig.lift(Side::Right, rubbing.model()).to_degrees();
    assert!(lift < 65.0, "{lift}");
    assert!(palm(&body, &rubbing, Side::Right).y < height(&rubbing, "chest.front") - 0.08);
    for (name, time, under) in [("clap", 1.3, "chest.upper"), ("arms-crossed", 2.5, "neck.front")] {
        let frame = frame(&body, &built_in(&character, name), Correction::Full, time);
        assert!(Side::BOTH.iter().all(|&side| palm(&body, &frame, side).y < height(&frame, under)), "{name}");
    }
    let Some(path) = shared("data/mocap/exporters/014_acted_arms_folded.bvh") else { return };
    let folded = Clip::load(path, None).unwrap().excerpt(2.0, 4.0).unwrap();
    let folded = frame(&body, &Animation::new(&character, &folded, None).unwrap(), Correction::Full, 1.0);
    let highest = Side::BOTH.map(|side| palm(&body, &folded, side).y).into_iter().fold(0.0, f32::max);
    assert!(highest < height(&folded, "neck.front") - 0.07, "{highest}");
}

#[test]
fn a_slider_leads_smoothly_away_from_an_overlap_that_the_animator_left() {
    // A hand that was keyed a little way into the hip.
    let mut clip = built_in(&adult(), "hands-on-hips").clip().excerpt(2.0, 2.0).unwrap();
    let shoulder = adult().humanoid().unwrap().arms[0].limb.upper;
    let turned = clip.joints[shoulder.index()].rotation.take().unwrap();
    clip.joints[shoulder.index()].rotation =
        Some(turned.map(|turn| glam::Quat::from_rotation_z(-0.15) * turn));
    let animation = Animation::new(&adult(), &clip, None).unwrap();
    let at = |animation: &Animation, weight: f32| {
        let body = Body::new(&adult(), &Shape::default().with_slider("weight", weight)).unwrap();
        palm(&body, &frame(&body, animation, Correction::Full, 0.0), Side::Left)
    };
    assert!(at(&animation, 0.0).distance(at(&animation.cleaned(), 0.0)) > 0.02);
    assert!(at(&animation, 0.0).distance(at(&animation, 0.01)) < 0.004);
}

/// The adult, with its meshes changed.
fn remeshed(change: impl Fn(&CharacterData, &Mesh) -> Vec<Mesh>) -> Character {
    let mut data = adult_data();
    data.meshes = data.meshes.iter().flat_map(|mesh| change(&data, mesh)).map(Arc::new).collect();
    data.levels.clear();
    crate::contact::character(data).unwrap()
}

/// One mesh for each piece that `piece_of` tells apart, by the part of a triangle's first corner.
fn cut(data: &CharacterData, mesh: &Mesh, piece_of: impl Fn(Part) -> u8) -> Vec<Mesh> {
    let rig = crate::rig::Humanoid::new(&data.skeleton).unwrap();
    let piece = |number: u8| {
        let is_own =
            |corners: &[u32; 3]| piece_of(rig.part(mesh.influences[corners[0] as usize].owner())) == number;
        let vertices: Vec<usize> =
            mesh.triangles().filter(is_own).flatten().map(|vertex| vertex as usize).collect();
        let triangles =
            (0..vertices.len() as u32 / 3).map(|face| [0, 1, 2].map(|corner| 3 * face + corner)).collect();
        (!vertices.is_empty()).then(|| Mesh {
            positions: vertices.iter().map(|&it| mesh.positions[it]).collect(),
            influences: vertices.iter().map(|&it| mesh.influences[it]).collect(),
            points: vertices.iter().map(|&it| mesh.points[it]).collect(),
            sections: vec![crate::body::Section { triangles, material: mesh.sections[0].material.clone() }],
            ..Mesh::default()
        })
    };
    (0..8).filter_map(piece).collect()
}

#[test]
fn wrong_normals_hands_apart_and_a_body_in_pieces_are_all_ordinary() {
    let inward = |mesh: &Mesh| {
        mesh.smooth_normals(&mesh.positions).into_iter().map(|normal| Vec3::Y - normal).collect()
    };
    let limb = |part| match part {
        Part::Trunk => 0,
        Part::Head => 1,
        Part::Arm(side, _) => 2 + side as u8,
        Part::Leg(side, _) => 4 + side as u8,
    };
    for (name, character) in [
        ("normals", remeshed(|_, mesh| vec![Mesh { normals: inward(mesh), ..mesh.clone() }])),
        (
            "hands",
            remeshed(|data, mesh| cut(data, mesh, |part| matches!(part, Part::Arm(_, Segment::End)).into())),
        ),
        ("pieces", remeshed(|data, mesh| cut(data, mesh, limb))),
    ] {
        let body = Body::new(&character, &Shape::default().with_slider("weight", 1.0)).unwrap();
        let animation = built_in(&character, "hands-on-hips");
        let [off, full] =
            [Correction::Off, Correction::Full].map(|level| audit(&body, &animation, level).totals);
        assert!(off.hand_sunk > 30 && off.forearm_sunk > 0, "{name}: {off:?}");
        assert!(full.hand_sunk + full.forearm_sunk == 0 && full.touches > 30, "{name}: {full:?}");
        assert_eq!(full.touches_held, full.touches, "{name}");
    }
}
