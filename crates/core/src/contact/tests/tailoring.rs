use rayon::prelude::*;

use super::*;
use crate::audit::{Kind, Totals};
use crate::contact::{Pose, tailor};

fn measure(body: &Body, animation: &Animation, level: Correction) -> Totals {
    audit(body, animation, level).totals
}

#[test]
fn a_hull_that_other_clips_have_used_gives_the_same_to_the_bit() {
    let [first, second] =
        ["rub-belly", "think"].map(|name| built_in(&adult(), name).excerpt(1.0, 2.0).unwrap());
    let [used, new] = [(); 2].map(|()| preset("pear"));
    crate::tailor(&used, &first);
    let [used, new] = [used, new].map(|body| crate::tailor(&body, &second));
    assert_eq!(used.frames.frames(), new.frames.frames());
}

#[test]
fn built_in_clips_are_clean_on_every_preset_as_the_manual_says() {
    let character = adult();
    let shapes: Vec<Shape> = character.preset_names().map(|name| character.preset(name).unwrap()).collect();
    let surface = |shape: &Shape| Surface::new(&Body::new(&character, shape).unwrap()).unwrap();
    let neutral = surface(&Shape::default());
    let reference =
        |name: &String| Reference::new(&neutral, built_in(&character, name), Settings::default()).unwrap();
    let references: Vec<Reference> = crate::formats::builtin::clip_names().iter().map(reference).collect();
    assert_eq!((references.len(), shapes.len()), (39, 6));

    for (outfit, most_sunk, least_per_mille) in
        [(None, 0, 997.0), (Some("puffer"), 1, 997.0), (Some("coat"), 17, 950.0)]
    {
        let mut totals = Totals::default();
        for shape in &shapes {
            let surface = surface(&outfit.map_or_else(
                || Shape { wear: Vec::new(), ..shape.clone() },
                |name| shape.clone().wearing(name),
            ));
            let audit = |clip: &Reference| clip.audit(&surface, Correction::Full).unwrap().totals;
            references.par_iter().map(audit).collect::<Vec<_>>().iter().for_each(|own| totals.add(own));
        }
        let held = (1000.0 * totals.touches_held as f64 / totals.touches as f64).round();
        assert!(
            totals.hand_sunk <= most_sunk && totals.forearm_sunk == 0 && held >= least_per_mille,
            "{outfit:?}: {totals:?}"
        );
    }
}

#[test]
fn faults_in_mocap_are_cleaned_on_neutral_round_and_long_armed_bodies() {
    let (Some(folder), Some(file)) = (
        akimbo_testing::shared("data/makehuman"),
        akimbo_testing::shared("data/mocap/cmu/02_10_wash_self.bvh"),
    ) else {
        return;
    };
    let character = Character::load(folder).unwrap();
    let animation = Animation::new(&character, &Clip::load(file, None).unwrap(), None)
        .unwrap()
        .excerpt(10.0, 14.0)
        .unwrap();
    let arms = |shape: Shape, length| {
        shape.with_slider("measure-upperarm-length", length).with_slider("measure-lowerarm-length", length)
    };
    for shape in
        [Shape::default(), arms(character.preset("sumo").unwrap(), -1.0), arms(Shape::default(), 2.0)]
    {
        let body = Body::new(&character, &shape).unwrap();
        let (off, full) =
            (measure(&body, &animation, Correction::Off), measure(&body, &animation, Correction::Full));
        assert!(
            off.hand_sunk >= 5 && full.hand_sunk <= 1 && full.pop_mm < 8.0,
            "{shape:?}: {off:?} {full:?}"
        );
    }
}

#[test]
fn an_arm_far_from_the_body_is_left_alone() {
    let (body, animation) = (preset("pear"), built_in(&adult(), "cheer"));
    let [mut off, mut full] =
        [Correction::Off, Correction::Full].map(|level| Performance::new(&body, &animation, level).player());
    let height = |time: &f32| palm(&body, off.at(*time), Side::Left).y;
    let highest =
        times(&animation).iter().map(height).enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0;
    let time = times(&animation)[highest];
    assert!(palm(&body, off.at(time), Side::Left).distance(palm(&body, full.at(time), Side::Left)) < 0.02);
}

#[test]
fn joints_keep_to_their_limits_and_twist_joints_share_the_roll() {
    let body = Body::new(&adult(), &adult().preset("sumo").unwrap().wearing("puffer")).unwrap();
    let (animation, rig) = (built_in(&adult(), "arms-crossed"), body.humanoid().unwrap());
    let [mut off, mut full] =
        [Correction::Off, Correction::Full].map(|level| Performance::new(&body, &animation, level).player());
    let mut twisted = 0.0_f32;
    for time in times(&animation) {
        let (off, full) = (off.at(time), full.at(time));
        let degrees =
            |joint| off.local.get(joint).rotation.angle_between(full.local.get(joint).rotation).to_degrees();
        assert!(degrees(rig.spine.unwrap()) < 10.0);
        for arm in &rig.arms {
            let chain = arm.limb.chain(full.model());
            assert!(degrees(arm.limb.end) < 40.0 && degrees(arm.collar.unwrap()) < 15.0, "{time}");
            assert!(
                (chain.middle - chain.root).cross(chain.end - chain.middle).dot(chain.hinge) > -1e-3,
                "{time}"
            );
            twisted = arm.twists.iter().map(|twist| degrees(twist.joint)).fold(twisted, f32::max);
        }
    }
    assert!(twisted > 2.0);
}

#[test]
fn a_loop_runs_on_into_its_start() {
    let (body, animation) = (preset("sumo"), built_in(&adult(), "walk"));
    let (tailoring, mut pose) = (tailor(&body, &animation), Pose::new(&adult()));
    let mut turns = |time: f32| {
        tailoring.sample(time, 1.0, &mut pose);
        pose.tailored.turns
    };
    let (end, step) = (animation.duration(), 1.0 / 30.0);
    let [before, last, first, after] = [end - step, end, 0.0, end + step].map(&mut turns);
    assert!(first.iter().any(|turn| turn.length() > 0.05));
    for joint in 0..first.len() {
        assert!(
            last[joint].distance(first[joint]) < 1e-5
                && (before[joint] - 2.0 * first[joint] + after[joint]).length() < 0.01
        );
    }
}

#[test]
fn a_long_clip_has_no_seams_and_a_single_pose_is_tailored_too() {
    let (Some(file), body) = (akimbo_testing::shared("data/mocap/cmu/29_03_teapot.bvh"), preset("sumo"))
    else {
        return;
    };
    let animation = Animation::new(&adult(), &Clip::load(file, None).unwrap(), None).unwrap();
    let totals = measure(&body, &animation, Correction::Full);
    assert!(
        totals.samples > 200 && totals.hand_sunk * 50 <= totals.samples && totals.pop_mm < 8.0,
        "{totals:?}"
    );
    let still = animation.excerpt(8.5, 8.5).unwrap();
    assert_eq!(
        [Correction::Off, Correction::Full].map(|level| measure(&body, &still, level).hand_sunk.min(1)),
        [1, 0]
    );
}

#[test]
fn check_finds_an_arm_that_has_drifted_and_only_warns_of_a_touch_beyond_reach() {
    let (body, animation) = (preset("neutral"), built_in(&adult(), "idle").excerpt(0.0, 1.0).unwrap());
    let mut raised = animation.clip().clone();
    let shoulder = &mut raised.joints[body.humanoid().unwrap().arms[0].limb.upper.index()].rotation;
    *shoulder = shoulder.take().map(|curve| curve.map(|turn| glam::Quat::from_rotation_z(1.0) * turn));
    let raised = Performance::new(&body, &Animation::new(&adult(), &raised, None).unwrap(), Correction::Off);
    let surface = Surface::new(&body).unwrap();
    let found =
        Reference::new(&surface, animation, Settings::default()).unwrap().measure(&surface, &raised).unwrap();
    let drift = found.findings.iter().find(|finding| finding.kind == Kind::Drift).unwrap();
    assert!(drift.side == Some(Side::Left) && (50.0..60.0).contains(&drift.degrees.unwrap()), "{drift:?}");

    // A hand cannot get to the top of a head that is as tall as its arm is long.
    let Some(path) = akimbo_testing::shared("data/characters/kaykit/Rogue.glb") else { return };
    let rogue = Character::load(path).unwrap();
    let found = audit(
        &Body::new(&rogue, &Shape::default()).unwrap(),
        &built_in(&rogue, "scratch-head"),
        Correction::Full,
    );
    let kinds: Vec<Kind> = found.findings.iter().map(|finding| finding.kind).collect();
    assert!(kinds.contains(&Kind::OutOfReach) && !kinds.contains(&Kind::LostTouch), "{found:?}");
}

#[test]
fn hands_lie_still_on_a_lap_whose_shins_reach_over_the_knee() {
    let Some(path) = akimbo_testing::shared("data/characters/rocketbox/Male_Adult_04.fbx") else { return };
    let character = Character::load(path).unwrap();
    for name in ["neutral", "athlete", "pear"] {
        let body = Body::new(&character, &character.preset(name).unwrap()).unwrap();
        assert_eq!(audit(&body, &built_in(&character, "sit"), Correction::Full).findings, [], "{name}");
    }
}
