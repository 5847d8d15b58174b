//! What is paid once: tailoring a clip to a body, and building a body.

use std::hint::black_box;

use serde::Serialize;

use super::{built_in, seconds};
use crate::motion::{Curve, JointCurves, frame_times};
use crate::{Animation, Body, Character, Clip, Result, Shape, Tailoring, tailor};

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

#[derive(Serialize)]
pub(super) struct Tailored {
    pub clip_seconds: f32,
    /// The time includes building the body's hull and studying the clip on the neutral body.
    pub frames_per_second: f64,
    /// Of the result.
    pub bytes: usize,
}

pub(super) fn tailoring(character: &Character, clip_seconds: f32) -> Result<Tailored> {
    let animation = Animation::new(character, &medley(character, clip_seconds)?, None)?;
    let body = Body::new(character, &widest(character))?;
    let taken = seconds(|| drop(black_box(tailor(&body, &animation))));
    let frames_per_second = f64::from(clip_seconds * RATE) / taken;
    Ok(Tailored { clip_seconds, frames_per_second, bytes: Tailoring::bytes_for(&animation) })
}

/// The median milliseconds to build a body whose first slider has just moved.
pub(super) fn slider_move(character: &Character) -> Result<f64> {
    const MOVES: usize = 51;
    let moved = |step: usize| match character.data().sliders.first() {
        Some(slider) => widest(character)
            .with_slider(&slider.name, slider.min + (slider.max - slider.min) * step as f32 / MOVES as f32),
        None => Shape::default(),
    };
    let mut times = Vec::new();
    for shape in (0..MOVES).map(moved) {
        let mut built = Ok(());
        times.push(seconds(|| built = black_box(Body::new(character, &shape)).map(drop)));
        built?;
    }
    times.sort_by(f64::total_cmp);
    Ok(times[MOVES / 2] * 1000.0)
}

fn widest(character: &Character) -> Shape {
    character.preset("sumo").unwrap_or_default()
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
