//! The root, the legs and the floor.

use akimbo_testing::shared;
use glam::{Quat, Vec3};

use super::*;
use crate::audit::Totals;
use crate::contact::hull::{BodyMeshes, LEG_PAIRS};
use crate::contact::{Hold, Lane};
use crate::motion::Curve;
use crate::rig::JointId;

const ADDON: &str = "mesh2motion/human-addon-animations.glb";
const LIBRARY: &str = "quaternius_ual/AnimationLibrary_Godot_Standard.gltf";

fn take(file: &str, name: &str) -> Option<Animation> {
    let clip = Clip::load(shared("data/characters")?.join(file), Some(name)).unwrap();
    Some(Animation::new(&adult(), &clip, None).unwrap())
}

fn capture(name: &str, from: f32, to: f32) -> Option<Animation> {
    let clip = Clip::load(shared("data/mocap")?.join(name), None).unwrap();
    Some(Animation::new(&adult(), &clip, None).unwrap().excerpt(from, to).unwrap())
}

fn before_and_after(body: &Body, animation: &Animation) -> [Totals; 2] {
    [Correction::Slots, Correction::Full].map(|level| audit(body, animation, level).totals)
}

fn frames(body: &Body, animation: &Animation, level: Correction) -> Vec<Frame> {
    let mut player = Performance::new(body, animation, level).player();
    times(animation).into_iter().map(|time| player.at(time).clone()).collect()
}

fn at(frame: &Frame, joint: JointId) -> Vec3A {
    frame.model()[joint.index()].translation
}

fn freed(animation: &Animation, lane: Lane) -> Animation {
    let mut markup = animation.markup().clone();
    markup.lane_mut(lane).push(always(Anchor::Hold(Hold::Free)));
    animation.remarked(&adult(), markup).unwrap()
}

#[test]
fn thick_thighs_widen_the_stance_and_the_feet_stay_planted() {
    let (Some(animation), body) = (capture("legs/49_15_knees_together.bvh", 2.0, 5.0), preset("sumo")) else {
        return;
    };
    let [before, after] = before_and_after(&body, &animation);
    assert!(before.leg_sunk > 0 && after.leg_sunk == 0, "{before:?} {after:?}");
    let [slots, full] = [Correction::Slots, Correction::Full].map(|level| frames(&body, &animation, level));
    for leg in &body.humanoid().unwrap().legs {
        let shifts: Vec<Vec3A> = slots
            .iter()
            .zip(&full)
            .map(|(was, now)| (at(now, leg.end) - at(was, leg.end)).with_y(0.0))
            .collect();
        assert!(shifts.iter().all(|shift| shift.distance(shifts[0]) < 0.005), "{shifts:?}");
    }
}

#[test]
fn knees_part_for_a_belly_and_a_sitter_stays_on_the_seat() {
    let (Some(animation), body) = (capture("legs/13_29_deep_squats.bvh", 1.0, 4.0), preset("sumo")) else {
        return;
    };
    let [before, after] = before_and_after(&body, &animation);
    assert!(before.thigh_sunk > 0 && after.thigh_sunk + after.floor_sunk == 0, "{before:?} {after:?}");
    let (rig, sit) =
        (body.humanoid().unwrap(), capture("cmu/14_31_sit_hands_on_thighs.bvh", 12.0, 14.0).unwrap());
    let [slots, full] = [Correction::Slots, Correction::Full].map(|level| frame(&body, &sit, level, 1.0));
    let knees = |frame: &Frame| at(frame, rig.legs[0].lower).distance(at(frame, rig.legs[1].lower));
    assert!(knees(&full) > knees(&slots) + 0.02, "{} {}", knees(&full), knees(&slots));
    assert!(
        (at(&full, rig.hips).y - at(&slots, rig.hips).y).abs() < 0.015,
        "{} {}",
        at(&full, rig.hips),
        at(&slots, rig.hips)
    );
}

#[test]
fn whatever_bore_weight_rests_on_the_floor_and_nothing_goes_under_it() {
    for (file, name) in
        [(ADDON, "Pushup"), (ADDON, "Crawl"), (LIBRARY, "Fixing_Kneeling"), (LIBRARY, "Death01")]
    {
        let Some(animation) = take(file, name) else { return };
        for body in ["sumo", "wispy"] {
            let [before, after] = before_and_after(&preset(body), &animation);
            assert!(before.supports_held < before.supports, "{name} on {body}: {before:?}");
            assert!(
                after.floor_sunk == 0 && 50 * after.supports_held >= 49 * after.supports,
                "{name} on {body}: {after:?}"
            );
        }
    }
}

#[test]
fn hands_do_not_slide_in_a_push_up() {
    let (Some(animation), body) = (take(ADDON, "Pushup"), preset("sumo")) else { return };
    let full = frames(&body, &animation, Correction::Full);
    for arm in &body.humanoid().unwrap().arms {
        let strays = full
            .iter()
            .map(|frame| (at(frame, arm.limb.end) - at(&full[0], arm.limb.end)).with_y(0.0).length());
        assert!(strays.clone().all(|stray| stray < 0.01), "{:?}", strays.collect::<Vec<_>>());
    }
}

#[test]
fn crossed_legs_stay_out_of_each_other() {
    let Some(animation) = take(ADDON, "Meditate") else { return };
    let [before, after] = before_and_after(&preset("sumo"), &animation);
    assert!(before.leg_sunk > 0 && after.leg_sunk + after.floor_sunk == 0, "{before:?} {after:?}");
}

#[test]
fn an_ankle_that_lies_on_the_other_shin_still_does_on_a_thin_body() {
    let (neutral, wispy) = (preset("neutral"), preset("wispy"));
    // Both legs are held out level, and the left crosses over the right.
    let crossed = |lift: f32| {
        let mut clip = built_in(&adult(), "idle").excerpt(0.0, 1.0).unwrap().clip().clone();
        for (leg, (up, across)) in neutral.humanoid().unwrap().legs.iter().zip([(lift, -0.24), (0.0, 0.2)]) {
            let turns = [Quat::from_rotation_x(-1.4 - up) * Quat::from_rotation_z(across), Quat::IDENTITY];
            for (joint, turn) in [leg.upper, leg.lower].into_iter().zip(turns) {
                clip.joints[joint.index()].rotation = Some(Curve::constant(turn));
            }
        }
        Animation::new(&adult(), &clip, Some(&Markup::default())).unwrap()
    };
    let gap = |body: &Body, animation: &Animation, level| {
        let rig = body.humanoid().unwrap();
        let legs = BodyMeshes::of(body, rig).legs(body, rig);
        let meetings = legs.meetings(&frame(body, animation, level, 0.5).palette(body).collect::<Vec<_>>());
        meetings[LEG_PAIRS.iter().position(|&pair| pair == [1, 4]).unwrap()].unwrap().gap
    };
    let mut lifts = (8..40).map(|step| crossed(step as f32 * 0.01));
    let animation = lifts.find(|it| gap(&neutral, it, Correction::Off) > 0.0).unwrap();
    let [copied, tailored] =
        [Correction::Slots, Correction::Full].map(|level| gap(&wispy, &animation, level));
    assert!(copied > 0.01 && tailored < 0.007, "{copied} {tailored}");
}

#[test]
fn a_swimmer_has_no_floor() {
    let (body, mut clip) =
        (preset("sumo"), built_in(&adult(), "idle").excerpt(0.0, 1.0).unwrap().clip().clone());
    let hips = body.humanoid().unwrap().hips;
    let path = &mut clip.joints[hips.index()].translation;
    *path = path.take().map(|curve| curve.map(|at| at - Vec3::Y * 1.2));
    let animation = Animation::new(&adult(), &clip, None).unwrap().cleaned();
    let [slots, full] =
        [Correction::Slots, Correction::Full].map(|level| at(&frame(&body, &animation, level, 0.5), hips));
    assert!(slots.y < 0.0 && (full.y - slots.y).abs() < 0.01, "{slots} {full}");
}

#[test]
fn a_free_leg_keeps_the_clip_s_rotations_and_a_free_root_its_place() {
    let (Some(push_up), body) = (take(ADDON, "Pushup"), preset("sumo")) else { return };
    let (rig, off) = (body.humanoid().unwrap(), frame(&body, &push_up, Correction::Off, 0.5));
    let leg =
        |frame: &Frame| [rig.legs[0].upper, rig.legs[0].lower, rig.legs[0].end].map(|it| frame.local.get(it));
    let full = frame(&body, &push_up, Correction::Full, 0.5);
    assert!(leg(&full) != leg(&off) && at(&full, rig.hips).distance(at(&off, rig.hips)) > 0.01);
    for level in [Correction::Slots, Correction::Full] {
        assert_eq!(leg(&frame(&body, &freed(&push_up, Lane::Leg(Side::Left)), level, 0.5)), leg(&off));
        assert_eq!(
            frame(&body, &freed(&push_up, Lane::Root), level, 0.5).local.get(rig.hips),
            off.local.get(rig.hips)
        );
    }
}

#[test]
fn a_bake_holds_the_root_where_it_is_played() {
    let (Some(push_up), body) = (take(ADDON, "Pushup"), preset("sumo")) else { return };
    let performance = Performance::new(&body, &push_up, Correction::Full);
    let baked = performance.bake();
    let played = performance.player().at(0.5).clone();
    for (baked, played) in baked.skeleton.to_model(&baked.pose_at(0.5)).iter().zip(played.model()) {
        assert!(Vec3::from(baked.translation).distance(played.translation.into()) < 1e-3);
    }
}

#[test]
fn a_clip_in_which_nothing_collides_leaves_the_root_the_legs_and_the_fingers_to_the_bit() {
    let body = preset("wispy");
    let (rig, skeleton) = (body.humanoid().unwrap(), body.skeleton());
    let fingers = rig.arms.iter().flat_map(|arm| skeleton.subtree(arm.limb.end).into_iter().skip(1));
    let joints: Vec<JointId> = rig
        .legs
        .iter()
        .flat_map(|leg| skeleton.subtree(leg.upper))
        .chain(fingers)
        .chain([rig.hips])
        .collect();
    for name in ["idle", "walk", "run", "wave", "cheer"] {
        let [slots, full] = [Correction::Slots, Correction::Full]
            .map(|level| frames(&body, &built_in(&adult(), name), level));
        for (slots, full) in slots.iter().zip(&full) {
            assert!(joints.iter().all(|&joint| slots.local.get(joint) == full.local.get(joint)), "{name}");
        }
    }
}
