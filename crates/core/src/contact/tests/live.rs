//! `live` as a game calls it.

use glam::{Quat, Vec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rayon::prelude::*;

use super::*;
use crate::audit::{Kind, Totals};
use crate::contact::{Actor, Crowd, Hold, Live, Mask, Pose, Tailoring, tailor};
use crate::formats::builtin::clip_names;

const PRESETS: [&str; 5] = ["sumo", "wispy", "athlete", "pear", "big-head"];
const FRAME: f32 = 1.0 / 60.0;

/// A character in a game.
#[derive(Clone)]
struct Puppet {
    live: Live,
    pose: Pose,
    frame: Frame,
}

impl Puppet {
    fn new(body: &Body) -> Self {
        Self { live: Live::new(body), pose: Pose::new(body.character()), frame: Frame::new(body.character()) }
    }

    fn step(&mut self, seconds: f32) -> &Frame {
        self.frame.solve(self.live.body(), &self.pose);
        self.live.correct(&mut self.frame, &self.pose, seconds);
        &self.frame
    }

    fn play(&mut self, animation: &Animation, time: f32, seconds: f32) -> &Frame {
        animation.sample(time, &mut self.pose);
        self.step(seconds)
    }

    /// Turns the pose's shoulders and elbows by up to so many radians.
    fn tremble(&mut self, by: f32, random: &mut Pcg32) {
        let arms = &self.live.body().humanoid().unwrap().arms;
        for joint in arms.iter().flat_map(|arm| [arm.limb.upper, arm.limb.lower]) {
            let turn = Vec3::from([(); 3].map(|()| random.random_range(-by..by)));
            self.pose.joints.turn(joint, Quat::from_scaled_axis(turn));
        }
    }

    fn palms(&self) -> [Vec3A; 2] {
        Side::BOTH.map(|side| palm(self.live.body(), &self.frame, side))
    }

    /// The millimetres by which each hand is inside the body.
    fn depths(&self, surface: &Surface) -> [f32; 2] {
        let sunk = surface.sunk(&self.frame.palette(self.live.body()).collect::<Vec<_>>());
        let own = |side| sunk.iter().filter(move |it| (it.kind, it.side) == (Kind::HandSunk, Some(side)));
        Side::BOTH.map(|side| own(side).map(|it| it.mm).fold(0.0, f32::max))
    }
}

fn unmarked(name: &str) -> Animation {
    marked(&adult(), name, Default::default())
}

fn apart(a: [Vec3A; 2], b: [Vec3A; 2]) -> f32 {
    a[0].distance(b[0]).max(a[1].distance(b[1]))
}

#[test]
fn built_in_clips_are_clean_with_their_markup_and_without() {
    for is_marked in [true, false] {
        let cases =
            clip_names().into_iter().flat_map(|clip| PRESETS.map(|body| (clip.clone(), body))).step_by(3);
        let measure = |(clip, body): (String, &str)| {
            let animation = if is_marked { built_in(&adult(), &clip) } else { unmarked(&clip) };
            audit(&preset(body), &animation, Correction::Live).totals
        };
        let mut totals = Totals::default();
        cases
            .collect::<Vec<_>>()
            .into_par_iter()
            .map(measure)
            .collect::<Vec<_>>()
            .iter()
            .for_each(|it| totals.add(it));
        println!("{totals:?}");
        assert!(100 * totals.hand_sunk.max(totals.forearm_sunk) <= totals.samples, "{totals:?}");
        assert!(100 * totals.touches_held >= 90 * totals.touches, "{totals:?}");
        assert!(
            100 * totals.floor_sunk <= totals.floor_samples && 100 * totals.leg_sunk <= totals.leg_samples
        );
    }
}

#[test]
fn the_first_seconds_do_not_depend_on_what_follows() {
    let (body, clip) = (preset("sumo"), Clip::built_in("arms-crossed").unwrap());
    let [short, long] =
        [1.5, 3.0].map(|to| Animation::new(&adult(), &clip.excerpt(0.0, to).unwrap(), None).unwrap());
    let mut players = [&short, &long].map(|it| Performance::new(&body, it, Correction::Live).player());
    for time in times(&short) {
        let [short, long] = players.each_mut().map(|player| player.at(time));
        assert!(furthest(short, long) < 1e-4, "{time}");
    }
    assert!(furthest(players[0].at(1.5), &frame(&body, &short, Correction::Off, 1.5)) > 0.05);
}

#[test]
fn hands_agree_within_1_cm_at_any_frame_rate_in_all_but_a_few_cases() {
    let cases: Vec<_> =
        clip_names().into_iter().flat_map(|clip| PRESETS.map(|body| (clip.clone(), body))).collect();
    let bodies: std::collections::BTreeMap<_, _> = PRESETS.map(|name| (name, preset(name))).into();
    let worst = |(clip, body): &(String, &str)| {
        let animation = built_in(&adult(), clip);
        let [slow, usual, fast] = [30_u16, 60, 144].map(|rate| {
            let (mut puppet, seconds) = (Puppet::new(&bodies[body]), 1.0 / f32::from(rate));
            let path = (0..=(animation.duration() * f32::from(rate)) as u16).map(|frame| {
                puppet.play(&animation, f32::from(frame) / f32::from(rate), seconds);
                puppet.palms()
            });
            path.collect::<Vec<_>>().into_iter().step_by(usize::from(rate / 6)).collect::<Vec<_>>()
        });
        let gaps = slow
            .into_iter()
            .zip(usual)
            .zip(fast)
            .map(|((a, b), c)| apart(a, b).max(apart(b, c)).max(apart(a, c)));
        (gaps.fold(0.0, f32::max), format!("{clip} on {body}"))
    };
    let mut all: Vec<(f32, String)> = cases.par_iter().map(worst).collect();
    all.sort_by(|a, b| b.0.total_cmp(&a.0));
    let over = &all[..all.partition_point(|it| it.0 > 0.01)];
    println!("{} of {}: {over:.3?}", over.len(), all.len());
    assert!(50 * over.len() <= all.len() && all[0].0 < 0.02, "{over:?}");
}

#[test]
fn a_host_s_rounding_does_not_grow_to_a_millimetre_while_a_body_swells() {
    let weighing = |step: u8| Shape::default().with_slider("weight", f32::from(step) / 8.0);
    let bodies: Vec<Body> = (0..9).map(|step| Body::new(&adult(), &weighing(step)).unwrap()).collect();
    let worst = |clip: &String| {
        let animation = unmarked(clip);
        let [one, other] = [1, 2].map(|seed| {
            let (mut puppet, mut random) = (Puppet::new(&bodies[0]), Pcg32::seed_from_u64(seed));
            let play = |frame: u8| {
                puppet.live.set_body(&bodies[usize::from(frame / 20)]);
                animation.sample(f32::from(frame) * FRAME, &mut puppet.pose);
                puppet.tremble(1e-6, &mut random);
                puppet.step(FRAME);
                puppet.palms()
            };
            (0..180).map(play).collect::<Vec<_>>()
        });
        (one.into_iter().zip(other).map(|(a, b)| apart(a, b)).fold(0.0, f32::max), clip.clone())
    };
    let worst = clip_names().iter().map(worst).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    println!("{worst:?}");
    assert!(worst.0 < 0.001, "{worst:?}");
}

#[test]
fn noise_on_a_still_pose_is_not_made_larger() {
    for (clip, body) in [
        ("hands-on-hips", "sumo"),
        ("rub-belly", "pear"),
        ("arms-crossed", "athlete"),
        ("facepalm", "big-head"),
    ] {
        let (body, animation, mut random) = (preset(body), unmarked(clip), Pcg32::seed_from_u64(1));
        let (mut puppet, mut plain) = (Puppet::new(&body), Frame::new(&adult()));
        let (mut given, mut shown) = (Vec::new(), Vec::new());
        for _ in 0..300 {
            animation.sample(2.0, &mut puppet.pose);
            // A shoulder and an elbow that tremble by this many radians move the hand by about 2 mm.
            puppet.tremble(0.005, &mut random);
            puppet.step(FRAME);
            plain.solve_uncorrected(&body, &puppet.pose);
            given.push(Side::BOTH.map(|side| palm(&body, &plain, side)));
            shown.push(puppet.palms());
        }
        let motion =
            |path: &[[Vec3A; 2]]| path[120..].windows(2).map(|it| apart(it[0], it[1])).sum::<f32>() / 179.0;
        let (given, shown) = (motion(&given), motion(&shown));
        println!("{clip}: {given} {shown}");
        assert!(given > 0.002 && shown <= given, "{clip}: {given} became {shown}");
    }
}

#[test]
fn a_still_pose_comes_to_rest() {
    for (clip, body) in ["hands-on-hips", "arms-crossed", "think", "sit"]
        .into_iter()
        .zip(["sumo", "pear"].into_iter().cycle())
    {
        let (mut puppet, animation) = (Puppet::new(&preset(body)), unmarked(clip));
        (0..240).for_each(|_| _ = puppet.play(&animation, 2.0, FRAME));
        let before = puppet.frame.clone();
        let moved = furthest(&before, puppet.play(&animation, 2.0, FRAME));
        assert!(moved < 5e-5, "{clip}: {moved}");
    }
}

#[test]
fn a_fast_hand_in_the_open_does_not_lag() {
    let (body, wave) = (preset("wispy"), unmarked("cheer"));
    let (mut puppet, mut plain) = (Puppet::new(&body), Frame::new(&adult()));
    let mut lags = (0..=(wave.duration() / 3.0 / FRAME) as u16).filter_map(|frame| {
        puppet.play(&wave, 3.0 * f32::from(frame) * FRAME, FRAME);
        plain.solve(&body, &puppet.pose);
        let (given, head) = (palm(&body, &plain, Side::Left), plain.slot(&body, "head.top")?);
        (given.y > head[1]).then(|| given.distance(puppet.palms()[0]))
    });
    assert!(lags.by_ref().reduce(f32::max).unwrap() < 0.01);
}

#[test]
fn a_cut_a_pause_and_a_pose_of_nonsense_start_it_afresh() {
    let (body, [hips, cheer]) = (preset("sumo"), ["hands-on-hips", "cheer"].map(unmarked));
    let fresh = Puppet::new(&body).play(&hips, 2.0, FRAME).clone();
    let mut puppet = Puppet::new(&body);
    puppet.play(&cheer, 1.0, FRAME);
    assert_eq!(furthest(puppet.play(&hips, 2.0, FRAME), &fresh), 0.0);
    for pause in [1.0, f32::NAN, f32::INFINITY] {
        puppet.play(&hips, 1.0, FRAME);
        assert_eq!(furthest(puppet.play(&hips, 2.0, pause), &fresh), 0.0);
    }
    for still in [0.0, -1.0, 1e-30] {
        assert!(furthest(puppet.play(&hips, 2.0, still), &fresh) < 1e-4, "{still}");
    }
    for scale in [f32::NAN, 0.0, 1e30] {
        let joints: Vec<_> = fresh.local_joints().map(|(at, turn, _)| (at, turn, [scale; 3])).collect();
        puppet.pose.set_joints(&adult(), joints);
        puppet.step(FRAME);
        assert!(furthest(puppet.play(&hips, 2.0, FRAME), &fresh) < 1e-4, "{scale}");
    }
}

#[test]
fn an_arm_that_is_swung_through_the_body_does_not_stay_behind_it() {
    for (name, from, to) in [("sumo", -0.7, 0.8), ("athlete", 0.8, -0.7), ("wispy", -0.7, 0.8)] {
        let (body, idle) = (preset(name), unmarked("idle"));
        let (mut puppet, shoulder) = (Puppet::new(&body), body.humanoid().unwrap().arms[0].limb.upper);
        let mut plain = Frame::new(&adult());
        for frame in 0..150_u8 {
            idle.sample(0.0, &mut puppet.pose);
            plain.solve_uncorrected(&body, &puppet.pose);
            let swing = from + (to - from) * (f32::from(frame) / 90.0).min(1.0);
            let turn = Quat::from_rotation_x(-swing) * Quat::from_rotation_z(-0.65);
            puppet
                .pose
                .joints
                .turn(shoulder, crate::rig::rotation_in(&plain.model()[shoulder.index()].matrix3, turn));
            puppet.step(FRAME);
        }
        let (swung, mut fresh) = (puppet.palms(), Puppet { live: Live::new(&body), ..puppet });
        (0..60).for_each(|_| _ = fresh.step(FRAME));
        assert!(apart(swung, fresh.palms()) < 0.02, "{name}: {}", apart(swung, fresh.palms()));
    }
}

#[test]
fn a_free_hand_is_left_alone_and_a_hold_is_kept() {
    let body = preset("sumo");
    let held = |hold| marked(&adult(), "hands-on-hips", [vec![always(Anchor::Hold(hold))], Vec::new()]);
    for (animation, most) in [(held(Hold::Free), 0.0), (held(Hold::World), 0.005)] {
        let [slots, live] =
            [Correction::Slots, Correction::Live].map(|level| frame(&body, &animation, level, 2.0));
        let [left, right] =
            Side::BOTH.map(|side| palm(&body, &slots, side).distance(palm(&body, &live, side)));
        assert!(left <= most && right > 0.05, "{left} {right}");
    }
}

#[test]
fn the_floor_is_where_the_game_says() {
    let (body, idle) = (preset("pear"), unmarked("idle"));
    let ankle = |floor| {
        let mut puppet = Puppet::new(&body);
        puppet.live.set_floor(floor);
        puppet.play(&idle, 0.0, FRAME).model()[body.humanoid().unwrap().legs[0].end.index()].translation.y
    };
    assert!((ankle(Some(0.06)) - ankle(None) - 0.06).abs() < 0.012, "{}", ankle(Some(0.06)) - ankle(None));
    assert!((ankle(Some(-1.0)) - ankle(None)).abs() < 1e-3);
}

#[test]
fn one_tailoring_is_left_as_it_is_and_levels_change_without_a_jump() {
    let (body, animation) = (preset("sumo"), built_in(&adult(), "arms-crossed"));
    let (tailoring, mut puppet) = (tailor(&body, &animation), Puppet::new(&body));
    // From `slots` to `live` to `full`, and back.
    let ramp = |frame: u16, from: u16| {
        crate::rig::smoothstep(f32::from(from), f32::from(from + 24), f32::from(frame))
    };
    let mut path = Vec::new();
    for frame in 0..300 {
        tailoring.sample(2.0, ramp(frame, 40) - ramp(frame, 200), &mut puppet.pose);
        puppet.live.set_share(ramp(frame, 5) - ramp(frame, 250));
        puppet.step(FRAME);
        path.push(puppet.palms());
        if frame == 190 {
            let mut plain = Frame::new(&adult());
            plain.solve(&body, &puppet.pose);
            assert_eq!(furthest(&plain, &puppet.frame), 0.0);
        }
    }
    let jump = |it: &[[Vec3A; 2]]| apart([0, 1].map(|side| it[0][side].midpoint(it[2][side])), it[1]) * 2.0;
    let worst = path.windows(3).map(jump).fold(0.0, f32::max);
    assert!(worst < 0.004 && apart(path[0], path[190]) > 0.02, "{worst}");
}

#[test]
fn two_hundred_cross_fades_and_layers_of_tailored_clips_are_clean() {
    let (names, mut random) = (clip_names(), Pcg32::seed_from_u64(22));
    let upper = Mask::new(&adult()).with("spine", 1.0).unwrap();
    let mixes: Vec<_> = (0..200)
        .map(|_| (random.random::<[u32; 2]>(), random.random::<[f32; 2]>(), random.random::<bool>()))
        .collect();
    let on_preset = |(number, name): (usize, &&str)| {
        let body = preset(name);
        let (surface, mut spare) = (Surface::new(&body).unwrap(), Pose::new(&adult()));
        let mut sunk = [0, 0];
        for &(clips, starts, is_layer) in mixes.iter().skip(number).step_by(PRESETS.len()) {
            let tailorings: [Tailoring; 2] = [0, 1].map(|it| {
                let animation = built_in(&adult(), &names[clips[it] as usize % names.len()]);
                let from = starts[it] * (animation.duration() - 0.6).max(0.0);
                tailor(&body, &animation.excerpt(from, animation.duration().min(from + 0.6)).unwrap())
            });
            let mut puppets = [0.0, 1.0].map(|share| {
                let mut puppet = Puppet::new(&body);
                puppet.live.set_share(share);
                puppet
            });
            for (frame, index) in (0..36_u8).flat_map(|frame| [(frame, 0), (frame, 1)]) {
                let (puppet, time) = (&mut puppets[index], f32::from(frame) * FRAME);
                tailorings[0].sample(time, 1.0, &mut puppet.pose);
                tailorings[1].sample(time, 1.0, &mut spare);
                match is_layer {
                    true => puppet.pose.layer(&spare, crate::rig::smoothstep(0.0, 0.4, time), &upper),
                    false => puppet.pose.blend(&spare, crate::rig::smoothstep(0.0, 0.6, time)),
                }
                puppet.step(FRAME);
                if frame % 6 == 3 {
                    sunk[index] += puppet.depths(&surface).iter().filter(|&&mm| mm > 10.0).count();
                }
            }
        }
        sunk
    };
    let [before, after] =
        PRESETS.par_iter().enumerate().map(on_preset).reduce(|| [0, 0], |a, b| [a[0] + b[0], a[1] + b[1]]);
    println!("of 2,400 hands, {before} were sunk and {after} are");
    assert!(after <= 24 && before > 3 * after, "{before} {after}");
}

struct Member {
    puppet: Puppet,
    animation: Animation,
    time: f32,
}

impl Actor for Member {
    fn body(&self) -> &Body {
        self.puppet.live.body()
    }

    fn animate(&mut self, pose: &mut Pose, _: &mut Pose) {
        self.animation.sample(self.time, pose);
    }

    fn live(&mut self) -> Option<(&mut Live, f32)> {
        Some((&mut self.puppet.live, FRAME))
    }

    fn receive(&mut self, _: &Pose, frame: &mut Frame) {
        self.puppet.frame.model.copy_from_slice(frame.model());
    }
}

#[test]
fn a_crowd_gives_the_same_with_a_small_state_and_no_allocation() {
    assert!(Live::new(&preset("sumo")).bytes() < 2000);
    let member = |(clip, body)| Member {
        puppet: Puppet::new(&preset(body)),
        animation: built_in(&adult(), clip),
        time: 0.0,
    };
    let mut members: Vec<Member> =
        ["rub-belly", "sit", "sleep", "clap", "walk"].into_iter().zip(PRESETS).map(member).collect();
    let (mut alone, mut crowd): (Vec<Puppet>, _) =
        (members.iter().map(|it| it.puppet.clone()).collect(), Crowd::new(&adult()));
    let allocations = allocation_counter::measure(|| {
        for time in (0..90_u8).map(|frame| f32::from(frame) * FRAME) {
            members.iter_mut().for_each(|member| member.time = time);
            crowd.solve(&mut members);
            for (member, alone) in members.iter().zip(&mut alone) {
                assert!(furthest(&member.puppet.frame, alone.play(&member.animation, time, FRAME)) < 1e-3);
            }
        }
    });
    assert_eq!(allocations.count_total, 0);
}
