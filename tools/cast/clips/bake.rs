//! Turns a script into frames, and keeps hands and forearms out of the skin between their keys.

use akimbo_core::rig::Side;
use glam::Vec3;

use super::arm::{Arm, ArmParameters, hinge, mix};
use super::fit::fit;
use super::pose::{Pose, Sided};
use super::rotation::Rotation;
use super::script::Script;
use super::skin::Skin;
use crate::skeleton::{MM, id};

/// Frames a second.
pub const RATE: f32 = 30.0;
/// How deep a hand, and a forearm, may press before the guard moves it.
const GIVE: [f32; 2] = [2.0 * MM, 9.0 * MM];
const GUARD_ROUNDS: usize = 8;
/// The most that one round moves a point.
const LONGEST_PUSH: f32 = 20.0 * MM;

/// One pose for each frame, both ends included.
pub fn bake(script: &mut Script, skin: &Skin) -> Vec<Pose> {
    fit(script, skin);
    let steps = (script.timing.length * RATE).round() as usize;
    let times = (0..steps + usize::from(!script.timing.looped)).map(|frame| frame as f32 / RATE);
    let mut frames: Vec<BakedFrame> = times.map(|time| BakedFrame::new(script, time)).collect();
    for round in 0..GUARD_ROUNDS {
        for side in Side::BOTH {
            let is_busy = |frame: &&mut BakedFrame| {
                round == 0 || frame.nudges[side as usize].iter().any(|part| part.abs() > 1e-4)
            };
            frames.iter_mut().filter(is_busy).for_each(|frame| frame.push_out(side, skin));
            // Wide at first, so that an arm starts to make way early; then narrow, so that it stays out.
            for _ in 0..if round < GUARD_ROUNDS / 2 { 3 } else { 1 } {
                smooth(&mut frames, side, script.timing.looped);
            }
            frames.iter_mut().for_each(|frame| frame.place(side));
        }
    }
    (0..=steps).map(|frame| frames[frame % frames.len()].pose.clone()).collect()
}

struct BakedFrame {
    pose: Pose,
    /// As the script has them, and what the guard adds.
    arms: [ArmParameters; 2],
    nudges: [ArmParameters; 2],
}

impl BakedFrame {
    fn new(script: &Script, time: f32) -> Self {
        let (mut pose, shrug) = (script.trunk(time), script.shoulders.at(time));
        let arms = Side::BOTH.map(|side| {
            let gesture = &script.hands[side as usize];
            let arm = gesture.arm(time, &pose, side, shrug);
            arm.apply(side, &mut pose);
            gesture.grip(time).apply(side, &mut pose);
            arm.to_parameters()
        });
        Self { pose, arms, nudges: [[0.0; 12]; 2] }
    }

    fn arm(&self, side: Side) -> Arm {
        Arm::from_parameters(mix([(self.arms[side as usize], 1.0), (self.nudges[side as usize], 1.0)]))
    }

    fn place(&mut self, side: Side) {
        self.arm(side).apply(side, &mut self.pose);
        for &joint in side.limbs().fingers.as_flattened() {
            self.pose.set(joint, self.pose.local[joint]);
        }
    }

    /// Finds small turns of shoulder, elbow and wrist that bring every sunk point out, by Kaczmarz's method.
    fn push_out(&mut self, side: Side, skin: &Skin) {
        let (pose, hand) = (&self.pose, &skin.hands[side as usize]);
        let points: Vec<Vec3> =
            hand.iter().chain(&skin.forearms[side as usize]).map(|at| at.posed(pose)).collect();
        let surface = skin.around(pose, side, &points);
        let (mut arm, to_chest) = (self.arm(side), pose.model[id("upperChest")].inverse());
        let axis = arm.upper * hinge();
        let sunk = points.iter().enumerate().filter_map(|(index, &point)| {
            let (is_hand, (gap, out)) = (index < hand.len(), surface.gap(point));
            let depth = -gap - GIVE[usize::from(!is_hand)];
            let lever = |joint: usize| side.vector(to_chest * (point - pose.at[joint]));
            let [shoulder, elbow, wrist] =
                side.limbs().arm.map(|at| lever(at).cross(side.vector(to_chest * out)));
            let levers = [shoulder, axis * elbow.dot(axis), if is_hand { wrist } else { Vec3::ZERO }];
            (depth > 0.0).then_some((levers, depth.min(LONGEST_PUSH)))
        });
        let sunk: Vec<([Vec3; 3], f32)> = sunk.collect();
        if sunk.is_empty() {
            return;
        }
        let dot = |a: [Vec3; 3], b: [Vec3; 3]| a[0].dot(b[0]) + a[1].dot(b[1]) + a[2].dot(b[2]);
        let mut turns = [Vec3::ZERO; 3];
        for &(levers, depth) in sunk.iter().cycle().take(4 * sunk.len()) {
            let step = 0.5 * (depth - dot(levers, turns)).max(0.0) / (dot(levers, levers) + 0.004);
            turns = std::array::from_fn(|joint| turns[joint] + levers[joint] * step);
        }
        let [shoulder, elbow, wrist] = turns.map(|radians| radians.map(f32::to_degrees));
        arm.turn_hand(Rotation::by(wrist) * arm.hand());
        arm.upper = Rotation::by(shoulder) * arm.upper;
        arm.elbow += elbow.dot(axis);
        self.nudges[side as usize] = mix([(arm.to_parameters(), 1.0), (self.arms[side as usize], -1.0)]);
    }
}

fn smooth(frames: &mut [BakedFrame], side: Side, looped: bool) {
    let before: Vec<ArmParameters> = frames.iter().map(|frame| frame.nudges[side as usize]).collect();
    let count = before.len() as isize;
    let at = |index: isize| {
        before[if looped { index.rem_euclid(count) } else { index.clamp(0, count - 1) } as usize]
    };
    for (index, frame) in (0..).zip(frames) {
        frame.nudges[side as usize] = mix([(at(index - 1), 0.25), (at(index), 0.5), (at(index + 1), 0.25)]);
    }
}
