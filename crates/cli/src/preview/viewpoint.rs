//! Chooses the moment and the angle that show a correction best.

use akimbo_core::rig::Side;
use akimbo_render::framing::Playback;
use glam::{Quat, Vec3};

/// Seconds between the moments that are tried, in a clip that is short enough for `MOST_MOMENTS`.
const INTERVAL: f32 = 1.0 / 15.0;
const MOST_MOMENTS: usize = 600;
/// Metres a second at which a hand counts half: a hand at rest on the body is read at a glance.
const HURRIED: f32 = 0.6;
/// The least and the most that the camera turns from the front or the back, in degrees.
const TURNS: [f32; 2] = [8.0, 32.0];

/// One body's performance before and after correction.
pub(super) type Pair<'a> = [&'a Playback; 2];

/// Evenly spaced times from the start of a clip to its end.
pub(super) fn moments(duration: f32) -> Vec<f32> {
    let steps = ((duration / INTERVAL).ceil() as usize).clamp(1, MOST_MOMENTS);
    (0..=steps).map(|step| duration * step as f32 / steps as f32).collect()
}

/// When the correction moves resting hands farthest. If it hardly moves them, when they are farthest from
/// where they began.
pub(super) fn telling_moment(pairs: &[Pair], duration: f32) -> f32 {
    telling_moment_among(pairs, &moments(duration), duration)
}

pub(super) fn telling_moment_among(pairs: &[Pair], times: &[f32], duration: f32) -> f32 {
    let interest = |time: f32, [before, after]: Pair| {
        let neighbour = if time > INTERVAL { time - INTERVAL } else { duration.min(time + INTERVAL) };
        let poses = [before.pose(time), after.pose(time), after.pose(neighbour), after.pose(0.0)];
        let of_hand = |side| {
            let [was, is, nearby, first] = poses.each_ref().map(|pose| pose.reach(side));
            (was.distance(is) + 0.05 * is.distance(first)) / (1.0 + is.distance(nearby) / INTERVAL / HURRIED)
        };
        Side::BOTH.map(of_hand).iter().sum::<f32>()
    };
    let scored = times.iter().map(|&time| (time, pairs.iter().map(|&pair| interest(time, pair)).sum()));
    scored.max_by(|a: &(f32, f32), b| a.1.total_cmp(&b.1)).map_or(0.0, |(time, _)| time)
}

/// Radians from the body's front toward its left, from which the corrected hands are in sight.
pub(super) fn telling_angle([before, after]: Pair, time: f32) -> f32 {
    let (before, after) = (before.pose(time), after.pose(time));
    let to_body = Quat::from_rotation_y(-after.yaw());
    // A slight wish for the left front settles the matter when both hands, or neither, are moved.
    let (mut mean, mut total) = (Vec3::new(0.02, 0.0, 0.005), 0.01);
    for side in Side::BOTH {
        let weight = before.reach(side).distance(after.reach(side));
        mean += (to_body * after.reach(side)).with_y(0.0).normalize_or_zero() * weight;
        total += weight;
    }
    // Two hands on opposite sides cancel out, and are best seen from nearly straight on.
    let (aside, ahead) = (mean.x / total, mean.z / total);
    let turn = TURNS[0] + (TURNS[1] - TURNS[0]) * aside.abs().max(ahead.powi(4)).min(1.0);
    (if ahead < -0.6 { 180.0 - turn } else { turn }).to_radians().copysign(mean.x)
}
