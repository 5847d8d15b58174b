//! Tailoring a long clip to a body.

use std::hint::black_box;

use akimbo_core::motion::{Curve, JointCurves, frame_times};
use akimbo_core::{Animation, Body, Character, Clip, Result, Tailoring, tailor};

use super::{Bench, built_in, seconds};

/// Played one after another, over and over. Each starts and ends in the same stance.
const CLIPS: [&str; 10] = [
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
const RATE: f32 = 30.0;

/// The time includes building the body's hull and studying the clip on the neutral body.
pub(super) fn measure(bench: &mut Bench) -> Result<()> {
    let character = bench.character.clone();
    let body = Body::new(&character, &character.preset("sumo").unwrap_or_default())?;
    let minutes: &[usize] = if bench.is_long { &[1, 3, 10] } else { &[1] };
    for length in minutes.iter().map(|minutes| bench.scaled(60 * minutes)).collect::<Vec<_>>() {
        let clip = medley(&character, length as f32)?;
        let (mut rates, mut bytes) = (Vec::new(), 0);
        for _ in 0..bench.scaled(3) {
            let animation = Animation::new(&character, &clip, None)?;
            rates.push(
                length as f64 * f64::from(RATE) / seconds(|| drop(black_box(tailor(&body, &animation)))),
            );
            bytes = Tailoring::bytes_for(&animation);
        }
        bench.record(&format!("rate_{length}_s"), &format!("a clip of {length} s"), "frames/s", rates);
        bench.record(&format!("size_{length}_s"), "its result", "kB", vec![bytes as f64 / 1e3]);
    }
    Ok(())
}

fn medley(character: &Character, duration: f32) -> Result<Clip> {
    let parts = CLIPS.iter().map(|name| built_in(character, name)).collect::<Result<Vec<_>>>()?;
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
