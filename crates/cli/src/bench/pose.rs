//! One frame of a crowd, by the plain path and the tuned ones. Every path leaves each character's joints in
//! model space in a buffer of that character's own, as a game needs them.

use std::hint::black_box;

use akimbo_core::contact::plain::{PlainAnimation, PlainFrame, PlainPose};
use akimbo_core::{Actor, Animation, Body, Character, Crowd, Frame, Live, Pose, Result, Tailoring, tailor};
use glam::Affine3A;

use super::springs::Runners;
use super::{Bench, built_in, seconds};

/// The keys of the figures that stand for the whole part.
pub(super) const PATHS: [&str; 4] = ["plain", "slots", "full", "live"];
/// Both keep both hands in the zones of slots throughout.
const CLIPS: [&str; 2] = ["hands-on-hips", "rub-belly"];
/// Each character has a body of its own, in one of this many shapes, which bounds the tailoring to wait for.
const SHAPES: usize = 16;
/// Seconds.
const FRAME: f32 = 1.0 / 60.0;

struct Member<'a> {
    body: Body,
    animations: &'a [Animation; 2],
    tailorings: &'a [Tailoring; 2],
    path: Path,
    /// Only the first thousand have one.
    live: Option<Live>,
    times: [f32; 2],
    share: f32,
    joints: &'a mut [Affine3A],
}

impl Actor for Member<'_> {
    fn body(&self) -> &Body {
        &self.body
    }

    fn animate(&mut self, pose: &mut Pose, spare: &mut Pose) {
        for (clip, pose) in [&mut *pose, &mut *spare].into_iter().enumerate() {
            match self.path == Path::Full {
                true => self.tailorings[clip].sample(self.times[clip], 1.0, pose),
                false => self.animations[clip].sample(self.times[clip], pose),
            }
        }
        pose.blend(spare, self.share);
    }

    fn live(&mut self) -> Option<(&mut Live, f32)> {
        self.live.as_mut().filter(|_| self.path == Path::Live).map(|live| (live, FRAME))
    }

    fn receive(&mut self, _: &Pose, frame: &mut Frame) {
        black_box(&mut self.joints).copy_from_slice(frame.model());
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Path {
    Plain,
    Slots,
    Full,
    Live,
    OneByOne,
    TwoThreads,
}

/// The buffers of every path.
struct Paths {
    plain: ([PlainAnimation; 2], [PlainPose; 2], PlainFrame),
    single: ([Pose; 2], Frame),
    crowd: Crowd,
}

impl Paths {
    fn new(character: &Character, animations: &[Animation; 2]) -> Self {
        let plain_poses = [0, 1].map(|_| PlainPose::new(character));
        Self {
            plain: (animations.each_ref().map(PlainAnimation::new), plain_poses, PlainFrame::new(character)),
            single: ([0, 1].map(|_| Pose::new(character)), Frame::new(character)),
            crowd: Crowd::new(character),
        }
    }

    /// The nanoseconds that one character takes.
    fn time(&mut self, path: Path, members: &mut [Member], round: usize) -> f64 {
        for (index, member) in members.iter_mut().enumerate() {
            let phase = (index as f32 * 0.618_034).fract();
            member.times = member
                .animations
                .each_ref()
                .map(|clip| (phase * 7.0 + round as f32 * FRAME) % clip.duration());
            (member.share, member.path) = (0.1 + 0.8 * phase, path);
        }
        seconds(|| self.solve(path, members)) * 1e9 / members.len() as f64
    }

    fn solve(&mut self, path: Path, members: &mut [Member]) {
        match path {
            Path::Plain => {
                let ([first, second], [pose, other], frame) = &mut self.plain;
                for member in members {
                    first.sample(member.times[0], pose);
                    second.sample(member.times[1], other);
                    pose.blend(other, member.share);
                    frame.solve(&member.body, pose);
                    black_box(&mut member.joints).copy_from_slice(&frame.model);
                }
            }
            Path::OneByOne => {
                let ([pose, spare], frame) = &mut self.single;
                for member in members {
                    member.animate(pose, spare);
                    frame.solve(&member.body, pose);
                    member.receive(pose, frame);
                }
            }
            Path::Slots | Path::Full | Path::Live => self.crowd.solve(members),
            Path::TwoThreads => self.crowd.solve_on_threads(members, 2),
        }
    }

    /// The furthest, in millimetres, that a joint of the tuned path is from the plain path's.
    fn difference(&mut self, members: &mut [Member], round: usize) -> f64 {
        let [plain, tuned] = [Path::Plain, Path::Slots].map(|path| {
            self.time(path, members, round);
            members
                .iter()
                .flat_map(|member| member.joints.iter().map(|joint| joint.translation))
                .collect::<Vec<_>>()
        });
        f64::from(plain.iter().zip(tuned).map(|(plain, tuned)| plain.distance(tuned)).fold(0.0, f32::max))
            * 1e3
    }
}

pub(super) fn measure(bench: &mut Bench) -> Result<()> {
    let (character, count, rounds) = (bench.character.clone(), bench.scaled(1000), bench.scaled(200));
    let animations = [built_in(&character, CLIPS[0])?, built_in(&character, CLIPS[1])?];
    let tailored = |seed: usize| {
        let body = Body::new(&character, &character.random_shape(seed as u64))?;
        Ok((body.shape().clone(), animations.each_ref().map(|animation| tailor(&body, animation))))
    };
    let shapes = (0..bench.scaled(SHAPES)).map(tailored).collect::<Result<Vec<_>>>()?;
    let most = if bench.is_long { 10 * count } else { count };
    let mut joints = character.skeleton().rest_model().repeat(most);
    let (mut members, animations) = (Vec::with_capacity(most), &animations);
    for (joints, (shape, tailorings)) in
        joints.chunks_mut(character.skeleton().len()).zip(shapes.iter().cycle())
    {
        let (body, times) = (Body::new(&character, shape)?, [0.0; 2]);
        members.push(Member {
            body,
            animations,
            tailorings,
            path: Path::Slots,
            live: None,
            times,
            share: 0.0,
            joints,
        });
    }
    let measuring = |member: &mut Member| seconds(|| member.live = Some(Live::new(&member.body))) * 1e3;
    let measuring = members[..count].iter_mut().map(measuring).collect();
    let mut paths = Paths::new(&character, animations);

    // The paths take turns, so that a busy machine troubles all alike, and ratios are taken within a round.
    // The second thread has slept before its first turn, as between a game's frames, and is awake for its second.
    let turns = [
        Path::Plain,
        Path::Slots,
        Path::Full,
        Path::OneByOne,
        Path::TwoThreads,
        Path::TwoThreads,
        Path::Live,
    ];
    let (mut runners, mut swinging) = (Runners::new(&character, count)?, Vec::new());
    let round = |round: usize| {
        swinging.push(runners.time(FRAME));
        turns.map(|path| paths.time(path, &mut members[..count], round))
    };
    let times: Vec<[f64; 7]> = (0..rounds).map(round).collect();
    let over_slots = swinging.iter().zip(&times).map(|(own, round)| own / round[1]).collect();
    let each = |figure: fn(&[f64; 7]) -> f64| times.iter().map(figure).collect::<Vec<_>>();
    bench.record("characters", "characters", "", vec![count as f64]);
    bench.record("joints", "joints", "", vec![character.skeleton().len() as f64]);
    bench.record(PATHS[0], "plain glam, slots", "ns", each(|round| round[0]));
    bench.record(PATHS[1], "tuned, slots", "ns", each(|round| round[1]));
    bench.record(PATHS[2], "tuned, full", "ns", each(|round| round[2]));
    bench.record(PATHS[3], "tuned, live", "ns", each(|round| round[6]));
    bench.record("live_over_slots", "live over slots", "times", each(|round| round[6] / round[1]));
    let states = members.iter().filter_map(|member| Some(member.live.as_ref()?.bytes() as f64)).collect();
    bench.record("live_state", "what live keeps of a character", "bytes", states);
    bench.record("live_body", "measuring a body for live", "ms", measuring);
    bench.record("springs", "a skirt, a ponytail and flesh", "ns", swinging);
    bench.record("one_by_one", "tuned, slots, one body at a time", "ns", each(|round| round[3]));
    bench.record("speedup", "tuned over plain", "times", each(|round| round[0] / round[1]));
    bench.record("two_threads", "two threads over one", "times", each(|round| round[1] / round[4]));
    let awake = each(|round| round[1] / round[5]);
    bench.record("two_threads_awake", "the same, if the second has not slept", "times", awake);
    let differences = (0..rounds).step_by(10).map(|round| paths.difference(&mut members[..count], round));
    bench.record("difference", "furthest from plain", "mm", vec![differences.fold(0.0, f64::max)]);

    bench.record("springs_over_slots", "a skirt and a ponytail over slots", "times", over_slots);

    if most > count {
        // The first run only brings the smaller crowd back into the cache, where a game's would be.
        let turns =
            [(Path::Slots, count), (Path::Slots, count), (Path::Slots, most), (Path::TwoThreads, most)];
        let round = |round: usize| turns.map(|(path, count)| paths.time(path, &mut members[..count], round));
        let times: Vec<[f64; 4]> = (0..rounds / 2).map(round).collect();
        let ratios =
            |over: usize, under: usize| times.iter().map(|round| round[over] / round[under]).collect();
        bench.record("growth", "cost of one among ten times as many", "times", ratios(2, 1));
        bench.record("two_threads_large", "two threads over one, among those", "times", ratios(2, 3));
    }
    Ok(())
}
