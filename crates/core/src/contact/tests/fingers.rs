//! Fingers on skin, and round a prop.

use std::sync::Arc;

use akimbo_testing::shared;
use glam::Vec3;

use super::*;
use crate::body::{Influence, Mesh, Section};
use crate::contact::Hold;
use crate::contact::hull::{BodyMeshes, DigitProbes, Hull};

fn capture(character: &Character, name: &str, from: f32, to: f32) -> Option<Animation> {
    let clip = Clip::load(shared("data/mocap/cmu")?.join(name), None).unwrap();
    Some(Animation::new(character, &clip.excerpt(from, to).unwrap(), None).unwrap())
}

/// The signed gap from a hull to the left palm, and then to the tip of each finger but the thumb.
fn gaps(body: &Body, frame: &Frame, hull: &mut Hull) -> [f32; 5] {
    let (rig, palette) = (body.humanoid().unwrap(), frame.palette(body).collect::<Vec<_>>());
    let [probes, _] = BodyMeshes::of(body, rig).arms(body).unwrap();
    let digits = DigitProbes::new(body.skeleton(), &rig.arms[0], &probes);
    hull.focus(&palette, palm(body, frame, Side::Left), 0.3, 0.2);
    std::array::from_fn(|digit| {
        let pads = probes.palm_points(body.skeleton(), &rig.arms[0]);
        let balls: Vec<(Vec3A, f32)> = match digit {
            0 => pads.map(|it| (it.influence.blend(&palette).transform_point3a(it.position), 0.0)).collect(),
            _ => digits.bones(digit, &palette).next_back().unwrap().collect(),
        };
        balls
            .into_iter()
            .map(|(centre, radius)| hull.around(&palette, centre, 0.2).clearance - radius)
            .fold(1.0, f32::min)
    })
}

#[test]
fn a_captured_hand_lies_on_a_thigh_with_its_palm_and_its_fingers() {
    let Some(animation) = capture(&adult(), "14_31_sit_hands_on_thighs.bvh", 12.0, 14.0) else { return };
    for body in ["wispy", "neutral", "sumo"].map(preset) {
        let rig = body.humanoid().unwrap();
        let (frame, mut hull) = (
            frame(&body, &animation, Correction::Full, 1.0),
            Hull::new(&body, rig, BodyMeshes::of(&body, rig)),
        );
        let gaps = gaps(&body, &frame, &mut hull);
        assert!(gaps[0] < 0.012 && gaps.iter().all(|&gap| gap > -0.008), "{gaps:?}");
        assert!(gaps[1..].iter().filter(|&&gap| gap < 0.012).count() >= 3, "{gaps:?}");
    }
}

#[test]
fn fingers_keep_to_human_limits_and_a_free_hand_s_are_left_alone() {
    let (body, animation) = (preset("sumo"), built_in(&adult(), "rub-belly"));
    let knuckles = || body.humanoid().unwrap().arms.iter().flat_map(|arm| arm.digits[1..].iter().flatten());
    let bends =
        |frame: &Frame| knuckles().map(|it| it.bend(frame.local.get(it.joint).rotation)).collect::<Vec<_>>();
    let free = marked(&adult(), "rub-belly", [0, 1].map(|_| vec![always(Anchor::Hold(Hold::Free))]));
    let [mut off, mut full, mut free] =
        [(&animation, Correction::Off), (&animation, Correction::Full), (&free, Correction::Full)]
            .map(|(animation, level)| Performance::new(&body, animation, level).player());
    let (mut before, mut most) = (bends(full.at(0.0)), 0.0_f32);
    for time in times(&animation) {
        let (keyed, now) = (bends(off.at(time)), bends(full.at(time)));
        assert_eq!(bends(free.at(time)), keyed);
        for ((now, keyed), before) in now.iter().zip(keyed).zip(before) {
            assert!(
                (keyed.min(-0.41)..keyed.max(1.81)).contains(now) && (now - before).abs() < 0.25,
                "{time}: {before} {now}"
            );
            most = most.max((now - keyed).abs());
        }
        before = now;
    }
    assert!(most > 0.1);
}

/// The adult, with a rod across its left palm.
fn holding_a_rod() -> Character {
    const AROUND: u32 = 12;
    let mut data = adult_data();
    let (skeleton, arm) = (Arc::clone(&data.skeleton), adult().humanoid().unwrap().arms[0].clone());
    let along = (skeleton.position(arm.digits[2][0].joint) - skeleton.position(arm.limb.end)).normalize();
    let (facing, across) = (arm.palm_facing, along.cross(arm.palm_facing).normalize());
    let middle = skeleton.position(arm.digits[2][0].joint) + facing * 0.032 - along * 0.01;
    let corner = |number: u32| {
        let (sine, cosine) = (std::f32::consts::TAU * (number / 2) as f32 / AROUND as f32).sin_cos();
        middle
            + (along * cosine + facing * sine) * 0.016
            + across * if number.is_multiple_of(2) { -0.15 } else { 0.15 }
    };
    let positions: Vec<Vec3> = (0..2 * AROUND).map(corner).collect();
    let quads = (0..AROUND)
        .flat_map(|side| [[0, 2, 3], [0, 3, 1]].map(|it| it.map(|it| (2 * side + it) % (2 * AROUND))));
    let material = data.meshes[0].sections[0].material.clone();
    let (skin, first) = (Arc::clone(&data.meshes[0]), adult().neutral_points().len() as u32);
    let rod = Mesh {
        influences: vec![Influence::rigid(arm.limb.end); positions.len()],
        points: (first..first + 2 * AROUND).collect(),
        sections: vec![Section { triangles: quads.collect(), material }],
        positions: positions.clone(),
        ..Mesh::default()
    };
    let points = [adult().neutral_points(), &positions].concat();
    data = CharacterData::plain("holder".into(), skeleton, points, vec![skin, Arc::new(rod)]);
    crate::contact::character(data).unwrap()
}

#[test]
fn fingers_that_were_not_captured_close_round_a_prop() {
    let character = holding_a_rod();
    let Some(animation) = capture(&character, "02_01_walk.bvh", 0.0, 1.0) else { return };
    let body = Body::new(&character, &Shape::default()).unwrap();
    let mut rod = Hull::of_props(&body, body.humanoid().unwrap(), Side::Left).unwrap();
    let [open, closed] = [Correction::Slots, Correction::Full]
        .map(|level| gaps(&body, &frame(&body, &animation, level, 0.5), &mut rod));
    assert!(open[1..].iter().all(|&gap| gap > 0.015), "{open:?}");
    assert!(closed[1..].iter().all(|gap| (-0.005..0.008).contains(gap)), "{closed:?}");
}
