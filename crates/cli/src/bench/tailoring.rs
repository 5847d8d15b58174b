//! Tailoring a long clip to a body.

use std::f32::consts::PI;
use std::hint::black_box;

use akimbo_core::contact::{Mark, Scene, SceneActor};
use akimbo_core::motion::{Curve, JointCurves, frame_times};
use akimbo_core::{Animation, Body, Character, Clip, Result, Tailoring, tailor};
use glam::Vec3;

use super::{Bench, built_in, seconds};

/// Played one after another, over and over. Each starts and ends in the same stance.
pub(super) const CLIPS: [&str; 10] = [
    "hands-on-hips",
    "arms-crossed",
    "rub-belly",
    "hand-on-heart",
    "scratch-head",
    "touch-nose",
    "cover-mouth",
    "facepalm",
    "think",
    "clap",
];
/// On a thin body nothing collides in these, so they show what it costs to find that out.
const CLEAR: [&str; 3] = ["idle", "cheer", "wave"];
/// Acts for two, and the metres between them.
const PAIRS: [(&str, f32); 2] = [("handshake", 1.1), ("hug", 0.6)];
const RATE: f32 = 30.0;

/// The time includes building the body's hull and studying the clip on the neutral body.
pub(super) fn measure(bench: &mut Bench) -> Result<()> {
    let character = bench.character.clone();
    let body = Body::new(&character, &character.preset("sumo").unwrap_or_default())?;
    let minutes: &[usize] = if bench.is_long { &[1, 3, 10] } else { &[1] };
    for length in minutes.iter().map(|minutes| bench.scaled(60 * minutes)).collect::<Vec<_>>() {
        let clip = medley(&character, &CLIPS, length as f32)?;
        let rates = (0..bench.scaled(3)).map(|_| rate(&body, &clip)).collect::<Result<_>>()?;
        let bytes = Tailoring::bytes_for(&Animation::new(&character, &clip, None)?);
        bench.record(&format!("rate_{length}_s"), &format!("a clip of {length} s"), "frames/s", rates);
        bench.record(&format!("size_{length}_s"), "its result", "kB", vec![bytes as f64 / 1e3]);
    }
    let (thin, length) =
        (Body::new(&character, &character.preset("wispy").unwrap_or_default())?, bench.scaled(60));
    let clip = medley(&character, &CLEAR, length as f32)?;
    let rates = (0..bench.scaled(3)).map(|_| rate(&thin, &clip)).collect::<Result<_>>()?;
    bench.record("rate_clear", "a clip in which nothing collides", "frames/s", rates);
    short(bench, &body)?;
    pairs(bench, [&body, &thin])
}

/// Two seconds of each clip, which has been studied: on a body that is new, and on one that another clip has been tailored to.
fn short(bench: &mut Bench, known: &Body) -> Result<()> {
    let (character, mut times) = (known.character(), [Vec::new(), Vec::new()]);
    for name in &CLIPS[..bench.scaled(CLIPS.len())] {
        let (animation, new) =
            (built_in(character, name)?.excerpt(0.5, 2.5)?, Body::new(character, known.shape())?);
        drop(tailor(known, &animation));
        for (times, body) in times.iter_mut().zip([&new, known]) {
            times.push(seconds(|| drop(black_box(tailor(body, &animation)))) * 1e3);
        }
    }
    let [new, known] = times;
    bench.record("short_new", "a clip of 2 s on a new body", "ms", new);
    bench.record("short_known", "the same on a body that has been measured", "ms", known);
    Ok(())
}

/// Each time is for clips that have not been studied yet, and one actor's is the mean of the two alone.
fn pairs(bench: &mut Bench, bodies: [&Body; 2]) -> Result<()> {
    let character = bodies[0].character();
    for (clip, apart) in PAIRS {
        let ratio = || {
            let [a, b, c, d] = [(); 4].map(|()| built_in(character, clip));
            let (alone, marks) = ([a?, b?], [Mark::default(), Mark { at: Vec3::Z * apart, turn: PI }]);
            let actors = [("a", c?), ("b", d?)].into_iter().zip(bodies).zip(marks).map(
                |(((name, animation), body), mark)| SceneActor {
                    mark: Some(mark),
                    ..SceneActor::new(name, body, &animation)
                },
            );
            let scene = Scene::new(actors.collect(), Vec::new())?;
            let alone = seconds(|| drop(black_box([0, 1].map(|one| tailor(bodies[one], &alone[one])))));
            Ok(seconds(|| drop(black_box(scene.tailor()))) / (alone / 2.0))
        };
        let ratios = (0..bench.scaled(5)).map(|_| ratio()).collect::<Result<_>>()?;
        bench.record(&format!("pair_{clip}"), &format!("`{clip}` for two, over one actor"), "times", ratios);
    }
    Ok(())
}

/// Frames a second, for a clip that has not been studied yet and a body that has not been measured.
fn rate(body: &Body, clip: &Clip) -> Result<f64> {
    let (animation, body) =
        (Animation::new(body.character(), clip, None)?, &Body::new(body.character(), body.shape())?);
    Ok(f64::from(clip.duration() * RATE) / seconds(|| drop(black_box(tailor(body, &animation)))))
}

pub(super) fn medley(character: &Character, names: &[&str], duration: f32) -> Result<Clip> {
    let parts = names.iter().map(|name| built_in(character, name)).collect::<Result<Vec<_>>>()?;
    let poses_of = |part: &Animation| {
        let frames = 0..(part.duration() * RATE) as usize;
        frames.map(|frame| part.clip().pose_at(frame as f32 / RATE)).collect::<Vec<_>>()
    };
    let (poses, times): (Vec<_>, _) =
        (parts.iter().flat_map(poses_of).collect(), frame_times(duration, RATE));
    let curves = |joint: usize| {
        let keys = poses.iter().cycle().take(times.len()).map(|pose| pose[joint]);
        JointCurves {
            translation: Some(Curve::linear(&times, keys.clone().map(|key| key.translation).collect())),
            rotation: Some(Curve::linear(&times, keys.map(|key| key.rotation).collect())),
            scale: None,
        }
    };
    let joints = (0..character.joint_names().len()).map(curves).collect();
    Ok(Clip { duration, rate: RATE, joints, ..parts[0].clip().without_curves() })
}
