//! Finds when a foot is planted, and how far to move it so that it stays put on the floor.

use std::ops::Range;

use glam::Vec3;

use super::leg::Leg;
use super::math::{close_loop, soft_clamp};
use super::recording::Recording;
use crate::rig::smoothstep;

/// A foot is still below this speed, in metres a second, plus a share of the speed of the hips.
const STILL_SPEED: f32 = 0.15;
const STILL_SHARE: f32 = 0.15;
/// A still foot is drawn fully to the floor up to the first height, and not at all above the second.
pub(super) const FLOOR_REACH: (f32, f32) = (0.035, 0.06);
/// The furthest that a pin holds a foot from its own path. An actor who shuffles further meant to.
const LEASH: f32 = 0.08;
/// A shorter stop is no plant, and a shorter lift does not end one.
const SHORTEST_SECONDS: f32 = 0.05;
const FADE_SECONDS: f32 = 0.25;

/// The path of one foot of the target before it is pinned, in metres at standard size.
pub(super) struct FootPath {
    /// Heel and ball.
    pub points: Vec<[Vec3; 2]>,
    /// Of the lowest point of the sole.
    pub heights: Vec<f32>,
    /// Whether the actor's foot is at a stop.
    pub still: Vec<bool>,
}

pub(super) fn stillness(leg: &Leg, hip_speeds: &[f32]) -> Vec<bool> {
    let is_still = |(frame, hips)| {
        let [heel, ball]: [f32; 2] = leg.speeds.each_ref().map(|speeds: &Vec<f32>| speeds[frame]);
        heel.min(ball) < STILL_SPEED + STILL_SHARE * hips
    };
    hip_speeds.iter().enumerate().map(is_still).collect()
}

/// What to add to the foot's place on each frame.
pub(super) fn corrections(track: &FootPath, leg: &Leg, recording: &Recording) -> Vec<Vec3> {
    let count = track.heights.len();
    let plants = plants(track, recording.frames(SHORTEST_SECONDS));
    let mut shifts = vec![Vec3::ZERO; count];
    for plant in &plants {
        pin(track, leg, plant.clone(), &mut shifts[plant.clone()]);
    }
    let fade = recording.frames(FADE_SECONDS).max(1);
    let starts = [0].into_iter().chain(plants.iter().map(|plant| plant.end));
    let ends = plants.iter().map(|plant| plant.start).chain([count]);
    for (start, end) in starts.zip(ends) {
        fade_across(start..end, fade, &mut shifts);
    }
    if recording.is_loop() {
        // A foot that is lifted takes up the gap between the ends; one that never is has to creep.
        close_loop(&mut shifts, |frame| if track.still[frame] { 1e-3 } else { 1.0 });
    }
    for (shift, height) in shifts.iter_mut().zip(&track.heights) {
        // A foot far under the floor is swimming or falling, not sinking.
        let sunk = -(height + shift.y).min(0.0);
        shift.y += sunk * smoothstep(4.0 * FLOOR_REACH.1, 2.0 * FLOOR_REACH.1, sunk);
    }
    shifts
}

fn plants(track: &FootPath, shortest: usize) -> Vec<Range<usize>> {
    let count = track.heights.len();
    let mut plants: Vec<Range<usize>> = Vec::new();
    for frame in (0..count).filter(|&frame| track.still[frame] && track.heights[frame].abs() < FLOOR_REACH.1)
    {
        match plants.last_mut() {
            Some(plant) if frame - plant.end <= shortest => plant.end = frame + 1,
            _ => plants.push(frame..frame + 1),
        }
    }
    plants.retain(|plant| plant.len() >= shortest);
    plants
}

/// Cancels the travel of whichever end of the foot the actor pivots on, and lays the sole on the floor.
fn pin(track: &FootPath, leg: &Leg, plant: Range<usize>, shifts: &mut [Vec3]) {
    let mut travel = Vec3::ZERO;
    for (frame, shift) in plant.clone().zip(shifts.iter_mut()).skip(1) {
        let [heel, ball] = [0, 1].map(|point| track.points[frame][point] - track.points[frame - 1][point]);
        let [heel_speed, ball_speed] = leg.speeds.each_ref().map(|speeds| speeds[frame].powi(2) + 1e-6);
        travel += heel.lerp(ball, heel_speed / (heel_speed + ball_speed)).with_y(0.0);
        *shift = -travel;
    }
    let mean = shifts.iter().sum::<Vec3>() / shifts.len() as f32;
    for (frame, shift) in plant.zip(shifts) {
        let height = track.heights[frame];
        *shift = soft_clamp(*shift - mean, LEASH)
            .with_y(-height * smoothstep(FLOOR_REACH.1, FLOOR_REACH.0, height));
    }
}

/// Lets the pins on either side of a stride go, and take hold, gradually.
fn fade_across(stride: Range<usize>, fade: usize, shifts: &mut [Vec3]) {
    let before = stride.start.checked_sub(1).map(|frame| shifts[frame]);
    let after = shifts.get(stride.end).copied();
    let span = if before.and(after).is_some() { fade.min(stride.len() + 1) } else { fade };
    let faded = |pin: Option<Vec3>, frames: usize| {
        pin.unwrap_or_default() * smoothstep(span as f32, 0.0, frames as f32)
    };
    for frame in stride.clone() {
        shifts[frame] = faded(before, frame + 1 - stride.start) + faded(after, stride.end - frame);
    }
}
