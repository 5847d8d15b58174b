//! What every script must keep to. Contact is measured on the built files, in `tests/cli/clips.rs`.

use akimbo_core::rig::Side;
use glam::Vec3;

use super::bake::RATE;
use super::library::scripts;
use super::pose::{Pose, Sided, rest};
use super::script::Script;
use crate::skeleton::{MM, id};

fn trunks(script: &Script) -> Vec<Pose> {
    let steps = (script.timing.length * RATE).round() as usize;
    (0..=steps).map(|frame| script.trunk(frame as f32 / RATE)).collect()
}

fn named(name: &str) -> Script {
    scripts().into_iter().find(|script| script.name == name).unwrap()
}

/// The furthest that any joint of the trunk or legs lies from its twin.
fn distance(a: &Pose, b: &Pose) -> f32 {
    let legs =
        Side::BOTH.into_iter().flat_map(|side| side.limbs().leg.into_iter().chain([side.limbs().toes]));
    legs.chain(["hips", "upperChest", "head"].map(id))
        .map(|at| a.at[at].distance(b.at[at]))
        .fold(0.0, f32::max)
}

#[test]
fn a_planted_foot_moves_only_with_the_floor() {
    for script in scripts() {
        let speed = [("walk", 1.1), ("run", 2.8)]
            .iter()
            .find(|gait| gait.0 == script.name)
            .map_or(0.0, |gait| gait.1);
        let (poses, mut planted) = (trunks(&script), 0);
        for (frame, pair) in poses.windows(2).enumerate() {
            for toes in Side::BOTH.map(|side| side.limbs().toes) {
                if pair.iter().all(|pose| (pose.at[toes].y - rest(toes).y).abs() < 0.3 * MM) {
                    let slide = (pair[1].at[toes] - pair[0].at[toes] + Vec3::Z * speed / RATE).length();
                    assert!(slide < MM, "{} slides {slide} m on frame {frame}", script.name);
                    planted += 1;
                }
            }
        }
        assert!(planted > 0 || script.name == "sleep", "{} never stands", script.name);
    }
}

#[test]
fn a_loop_runs_into_its_start_without_a_jolt() {
    for script in scripts().iter().filter(|script| script.timing.looped) {
        let poses = trunks(script);
        let ring = &poses[..poses.len() - 1];
        let jolt = |frame: usize| {
            let [before, now, after] =
                [ring.len() - 1, 0, 1].map(|step| &ring[(frame + step) % ring.len()].at);
            let joints = before.iter().zip(now).zip(after);
            joints.map(|((before, now), after)| (before + after - 2.0 * now).length()).fold(0.0, f32::max)
        };
        let within = (2..ring.len() - 1).map(jolt).fold(0.0, f32::max);
        assert!(jolt(0) < 1.2 * within + MM, "{} jolts by {} m at its seam", script.name, jolt(0));
    }
}

#[test]
fn each_change_of_posture_starts_where_the_last_ended() {
    let day = ["idle", "sit-down", "sit", "lie-down", "sleep", "get-up", "stand-up", "idle"].map(named);
    for pair in day.windows(2) {
        let gap = distance(&pair[0].trunk(pair[0].timing.length), &pair[1].trunk(0.0));
        assert!(gap < 6.0 * MM, "{} ends {gap} m from the start of {}", pair[0].name, pair[1].name);
    }
}
