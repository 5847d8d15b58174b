use std::sync::Arc;

use glam::Vec3;

use super::*;
use crate::body::{Binding, Fit, Garment, Ramp, Slider, SliderId, TargetRule};
use crate::contact;
use crate::contact::limbs::PosedBody;
use crate::contact::{Hold, Pose};
use crate::rig::Part;

/// The adult with one more slider, `push`, which moves the skin near a slot and no joint.
fn with_push(slot: &str, radius: f32, by: Vec3) -> (Body, Body) {
    let centre = at_rest(slot);
    let mut data = adult_data();
    let near = (0..).zip(&data.points).filter(|(_, point)| point.distance(centre) < radius);
    let ramp = Ramp::toward(SliderId(data.sliders.len()), 1.0);
    data.targets.push(TargetRule::loaded(1.0, vec![ramp], near.map(|(index, _)| (index, by)).collect()));
    data.sliders.push(Slider { name: "push".into(), group: "test".into(), min: 0.0, max: 1.0, default: 0.0 });
    data.joint_points.clear();
    pair(data, Shape::default().with_slider("push", 1.0))
}

fn at_rest(slot: &str) -> Vec3 {
    Frame::new(&adult()).slot(&Body::new(&adult(), &Shape::default()).unwrap(), slot).unwrap().into()
}

fn pair(data: CharacterData, shape: Shape) -> (Body, Body) {
    let character = contact::character(data).unwrap();
    (Body::new(&character, &Shape::default()).unwrap(), Body::new(&character, &shape).unwrap())
}

/// How far the slot and the palm are from where they are on the first body.
fn shifts((neutral, other): &(Body, Body), clip: &str, time: f32, side: Side, name: &str) -> (Vec3A, Vec3A) {
    let mut hands = [vec![], vec![]];
    hands[side.index()].push(slot(name));
    let animation = marked(neutral.character(), clip, hands);
    let [before, after] = [neutral, other].map(|body| {
        let frame = frame(body, &animation, Correction::Slots, time);
        (Vec3A::from(frame.slot(body, name).unwrap()), palm(body, &frame, side))
    });
    (after.0 - before.0, after.1 - before.1)
}

#[test]
fn a_slot_that_moves_15_cm_out_moves_the_hand_15_cm_out() {
    let bodies = with_push("hip.side.left", 0.1, Vec3::X * 0.15);
    let (slot, hand) = shifts(&bodies, "hands-on-hips", 2.0, Side::Left, "hip.side.left");
    assert!((slot.length() - 0.15).abs() < 0.001 && slot.x > 0.14, "{slot}");
    assert!(hand.distance(slot) < 0.001, "{hand} {slot}");
}

#[test]
fn a_hand_at_the_mouth_follows_a_moved_mouth() {
    let bodies = with_push("mouth", 0.07, Vec3::new(0.02, -0.03, 0.01));
    let (slot, hand) = shifts(&bodies, "cover-mouth", 1.5, Side::Right, "mouth");
    assert!(slot.length() > 0.035 && hand.distance(slot) < 0.001, "{hand} {slot}");
}

#[test]
fn a_garment_3_cm_thick_moves_the_hand_3_cm() {
    let mut data = adult_data();
    data.garments = Box::new(|_, data| {
        let mut mesh = (*data.meshes[0]).clone();
        let offsets = mesh.smooth_normals(&mesh.positions).into_iter().map(|normal| normal * 0.03);
        let binding = |(&point, offset)| Binding { points: [point; 3], weights: [1.0, 0.0, 0.0], offset };
        let fit =
            Fit::Axes { bindings: mesh.points.iter().zip(offsets).map(binding).collect(), spans: [None; 3] };
        (mesh.positions, mesh.points) = (fit.points(&data.points), (0..mesh.points.len() as u32).collect());
        Ok(Garment {
            mesh: Arc::new(mesh),
            fit,
            hides: vec![],
            layer: 0,
            places: Default::default(),
            warnings: vec![],
        })
    });
    let bodies = pair(data, Shape::default().wearing("shell"));
    let (slot, hand) = shifts(&bodies, "hands-on-hips", 2.0, Side::Left, "hip.side.left");
    assert!(
        (hand.length() - 0.03).abs() < 0.001 && hand.x > 0.025 && hand.distance(slot) < 0.001,
        "{hand} {slot}"
    );
}

#[test]
fn slots_change_nothing_on_the_undressed_neutral_body() {
    let body = Body::new(&adult(), &Shape::default()).unwrap();
    for name in ["hands-on-hips", "arms-crossed", "clap", "walk"] {
        let animation = built_in(&adult(), name);
        assert_eq!(
            Performance::new(&body, &animation, Correction::Slots).bake().joints,
            animation.clip().joints,
            "{name}"
        );
    }
}

#[test]
fn outside_every_zone_the_hand_is_left_alone() {
    let (sumo, far) = (preset("sumo"), marked(&adult(), "hands-on-hips", [vec![slot("head.top")], vec![]]));
    let unmarked = marked(&adult(), "hands-on-hips", [vec![], vec![]]);
    let [far, unmarked] = [far, unmarked].map(|animation| frame(&sumo, &animation, Correction::Slots, 2.0));
    assert_eq!(furthest(&far, &unmarked), 0.0);
}

#[test]
fn overlapping_slots_share_the_hand() {
    let (sumo, neutral) = (preset("sumo"), preset("neutral"));
    // Where the slots ask for the palm, and where the arm puts it.
    let with = |names: &[&str]| {
        let animation =
            marked(&adult(), "hands-on-hips", [names.iter().map(|name| slot(name)).collect(), vec![]]);
        let [on_sumo, keyed] = [&sumo, &neutral].map(|body| frame(body, &animation, Correction::Off, 2.0));
        let keyed: Vec<Vec3A> = keyed.model().iter().map(|joint| joint.translation).collect();
        let (rig, mut pose) = (sumo.humanoid().unwrap(), Pose::new(&adult()));
        animation.sample_exactly(2.0, &mut pose);
        let aim = PosedBody { body: &sumo, rig, model: on_sumo.model(), neutral: &keyed }
            .aims(Some(&pose.hands), [0.0; 2])[2];
        let wrist = on_sumo.model()[rig.arm(Side::Left).limb.end.index()].translation;
        let goal = aim.end + aim.turn * (palm(&sumo, &on_sumo, Side::Left) - wrist);
        [goal, palm(&sumo, &frame(&sumo, &animation, Correction::Slots, 2.0), Side::Left)]
    };
    let (side, front) = (with(&["hip.side.left"]), with(&["hip.front.left"]));
    let both = with(&["hip.side.left", "hip.front.left"]);
    assert!(side[1].distance(front[1]) > 0.15);
    let [goal, reached] = [0, 1].map(|index| both[index].distance(side[index].midpoint(front[index])));
    // The goals are shared exactly. The palm is not quite between, as an arm eases into its reach and its wrist's limit.
    assert!(goal < 1e-4 && reached < 0.008, "{goal} {reached}");
}

#[test]
fn a_hand_that_crosses_zones_does_not_jump_and_no_bone_stretches() {
    // A sumo's head is hardly larger than another's, so a hand on it is moved less than one on his belly.
    crosses_zones_smoothly("scratch-head", 0.08);
    crosses_zones_smoothly("rub-belly", 0.2);
}

/// On a sumo, on which slots must move a hand by at least `least_shift` metres.
fn crosses_zones_smoothly(clip: &str, least_shift: f32) {
    let body = preset("sumo");
    let animation = Animation::new(&adult(), &Clip::built_in(clip).unwrap(), None).unwrap();
    assert!(animation.markup().hands.iter().any(|spans| spans.len() >= 3));
    let [mut off, mut slots] =
        [Correction::Off, Correction::Slots].map(|level| Performance::new(&body, &animation, level).player());
    let mut shifts: Vec<[Vec3A; 2]> = Vec::new();
    for time in (0..(animation.duration() * 480.0) as usize).map(|step| step as f32 / 480.0) {
        let (off, slots) = (off.at(time), slots.at(time));
        shifts.push(Side::BOTH.map(|side| palm(&body, slots, side) - palm(&body, off, side)));
        for (joint, parent) in
            body.skeleton().ids().filter_map(|joint| Some((joint, body.skeleton().parent(joint)?)))
        {
            let length = |frame: &Frame| {
                frame.model()[joint.index()].translation.distance(frame.model()[parent.index()].translation)
            };
            assert!((length(off) - length(slots)).abs() < 1e-5);
        }
    }
    assert!(shifts.iter().flatten().any(|shift| shift.length() > least_shift));
    let step = shifts
        .windows(2)
        .flat_map(|pair| [0, 1].map(|side| pair[0][side].distance(pair[1][side])))
        .fold(0.0, f32::max);
    assert!(step < 0.004, "{step}");
}

#[test]
fn the_standard_slots_are_on_their_own_side_and_in_order() {
    let character = adult();
    let at = |name: &str| character.neutral_slots()[character.slot(name).unwrap().index()];
    assert!(character.slots().len() >= 64);
    for left in character.slots().iter().filter(|slot| slot.name.ends_with(".left")) {
        let (left, right, name) =
            (at_rest(&left.name), at_rest(&left.name.replace(".left", ".right")), &left.name);
        assert!(left.x > 0.0 && left.distance(right * Vec3::new(-1.0, 1.0, 1.0)) < 0.01, "{name}");
    }
    let down =
        ["head.top", "forehead", "nose", "mouth", "chin", "chest.front", "belly.front", "knee.front.left"];
    assert!(down.map(|name| -at_rest(name).y).is_sorted());
    assert!(at("hip.side.left").normal.x > 0.8 && at("back.middle").normal.z < -0.8);
}

#[test]
fn proposed_markup_names_what_is_touched_in_a_few_spans() {
    for (clip, side, time, wanted) in [
        ("hands-on-hips", Side::Left, 2.0, &["hip.", "waist."][..]),
        ("rub-belly", Side::Right, 2.0, &["belly.", "stomach.", "ribs."]),
        ("cover-mouth", Side::Right, 1.5, &["mouth", "nose", "chin", "cheek."]),
        ("walk", Side::Left, 0.3, &["thigh.", "hip."]),
    ] {
        let animation = Animation::new(&adult(), &Clip::built_in(clip).unwrap(), None).unwrap();
        let names: Vec<_> = animation
            .steering(side, time)
            .iter()
            .map(|(slot, _)| adult().slots()[slot.index()].name.clone())
            .collect();
        assert!(
            names.iter().any(|name| wanted.iter().any(|start| name.starts_with(start))),
            "{clip}: {names:?}"
        );
        assert!(animation.markup().hands[side.index()].len() <= 8, "{clip}");
    }
    let clap = Animation::new(&adult(), &Clip::built_in("clap").unwrap(), None).unwrap();
    let mut steering = times(&clap).into_iter().flat_map(|time| clap.steering(Side::Left, time));
    assert!(
        steering.any(|(slot, _)| matches!(adult().slots()[slot.index()].part, Part::Arm(Side::Right, _)))
    );
}

#[test]
fn planted_feet_stay_planted_on_another_body() {
    let (neutral, animation) = (preset("neutral"), built_in(&adult(), "exercise"));
    let slide = |body: &Body, level| {
        let (mut player, ankle) =
            (Performance::new(body, &animation, level).player(), body.humanoid().unwrap().legs[0].end);
        times(&animation)
            .iter()
            .map(|&time| player.at(time).model()[ankle.index()].translation)
            .collect::<Vec<_>>()
    };
    let (still, body) = (slide(&neutral, Correction::Off), preset("athlete"));
    let travel = |path: Vec<Vec3A>| {
        let planted = (1..path.len()).filter(|&frame| still[frame].distance(still[frame - 1]) < 5e-4);
        planted.map(|frame| path[frame].distance(path[frame - 1])).sum::<f32>()
    };
    let (own, off, slots) = (
        travel(still.clone()),
        travel(slide(&body, Correction::Off)),
        travel(slide(&body, Correction::Slots)),
    );
    assert!(slots < 1.3 * own + 0.01 && slots <= off + 0.002, "{own} {off} {slots}");
}

#[test]
fn holds_outrank_slots_and_the_solver() {
    let (neutral, sumo) = (preset("neutral"), preset("sumo"));
    let palms = |body: &Body, clip: &str, hold: Option<Hold>, level| {
        let spans = |side: &str| {
            [slot(&format!("ribs.front.{side}"))]
                .into_iter()
                .chain(hold.map(|hold| always(Anchor::Hold(hold))))
                .collect()
        };
        let animation = marked(&adult(), clip, [spans("left"), spans("right")]).excerpt(1.0, 2.0).unwrap();
        // The root carries even a free hand.
        let root = hold.filter(|&hold| hold == Hold::Free).map(|hold| always(Anchor::Hold(hold)));
        let markup = Markup { root: root.into_iter().collect(), ..animation.markup().clone() };
        let frame = frame(body, &animation.remarked(&adult(), markup).unwrap(), level, 0.5);
        Side::BOTH.map(|side| palm(body, &frame, side))
    };
    let meant = palms(&neutral, "read", None, Correction::Off);
    for level in [Correction::Slots, Correction::Full] {
        let [left, right] = palms(&sumo, "read", Some(Hold::Spacing), level);
        assert!((left - right).distance(meant[0] - meant[1]) < 0.004, "{level:?}");
        let athlete = preset("athlete");
        let planted = palms(&athlete, "type", Some(Hold::World), level)[0];
        let keyed = athlete.proportions().in_world(palms(&neutral, "type", None, Correction::Off)[0]);
        assert!(planted.distance(keyed) < 0.004, "{level:?} {planted} {keyed}");
        let free = palms(&sumo, "hands-on-hips", Some(Hold::Free), level)[0];
        assert!(free.distance(palms(&sumo, "hands-on-hips", None, Correction::Off)[0]) < 1e-4, "{level:?}");
    }
}

#[test]
fn a_hand_follows_a_partner_afterwards() {
    let (body, animation) = (preset("neutral"), built_in(&adult(), "handshake"));
    let (mut pose, mut frame) = (Pose::new(&adult()), Frame::new(&adult()));
    animation.sample(1.5, &mut pose);
    frame.solve(&body, &pose);
    let before = palm(&body, &frame, Side::Right);
    let weight = pose.hands[1].foreign.iter().flatten().map(|entry| entry.1).sum::<f32>();
    frame.follow(&body, &pose, |of, slot| {
        ((of, slot) == ("partner", "palm.right")).then_some([0.0, 0.06, -0.04])
    });
    assert!(
        weight > 0.4
            && palm(&body, &frame, Side::Right).distance(before + Vec3A::new(0.0, 0.06, -0.04) * weight)
                < 0.002
    );
    assert!(Vec3::from(frame.slot_shift(&body, &pose, "palm.right").unwrap()).y > 0.05 * weight);
}
