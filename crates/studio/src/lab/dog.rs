//! The pet's body: rigid parts, posed from its mood's bearing.

use std::f32::consts::TAU;

use akimbo_life::lab::pet::Bearing;
use akimbo_life::time::{SECONDS_PER_TICK, Tick};
use glam::{Affine3A, Quat, Vec2, Vec3};

use super::view::{SceneFrame, lift};
use crate::live::upright;
use crate::viewport::shortest_turn;

/// From its head's joint to just over its ears.
pub(super) const CROWN: Vec3 = Vec3::new(0.0, 0.34, 0.0);
const SIZE: f32 = 1.25;
/// From its owner: where it stays, and its bowl.
const PLACE: Vec2 = Vec2::new(0.85, 0.3);
const BOWL: Vec2 = Vec2::new(0.75, 1.25);
/// Metres a second, and metres to a stride.
const SPEED: f32 = 2.6;
const STRIDE: f32 = 0.55;

/// It follows the mood with some lag, which is all that makes it move between poses.
#[derive(Default)]
pub(super) struct Dog {
    at: Vec2,
    facing: f32,
    /// Wag, sit, lie, droop, hop, shut eyes, and how hard it runs.
    pose: [f32; 7],
    walked: f32,
    tick: Option<Tick>,
}

impl Dog {
    /// Adds it to a frame, and returns where its head is.
    pub fn pose(&mut self, frame: &mut SceneFrame, bearing: Bearing, owner: Vec2, now: Tick) -> Vec3 {
        let time = (now as f32 + frame.between) * SECONDS_PER_TICK;
        let is_leap = self.tick.replace(now).is_none_or(|then| then.abs_diff(now) > 20);
        let seconds = if is_leap { 100.0 } else { frame.ui.input(|input| input.stable_dt).min(0.2) };
        let round = Vec2::from_angle(1.6 * time) * Vec2::new(1.4, 1.1);
        let goal = PLACE.lerp(BOWL + Vec2::new(0.36, -0.12), bearing.feed).lerp(round, bearing.romp);
        let step = (owner + goal + Vec2::X * 14.0 * bearing.gone - self.at).clamp_length_max(SPEED * seconds);
        let is_running = !is_leap && step.length() > 0.2 * seconds || bearing.romp > 0.0;
        let heading = if bearing.romp > 0.0 { round.perp() } else { step };
        let rest = -0.35 - 0.9 * bearing.feed + 2.5 * bearing.sulk;
        let turn = shortest_turn(self.facing, if is_running { heading.x.atan2(heading.y) } else { rest });
        let (share, still) = (1.0 - (-8.0 * seconds).exp(), f32::from(!is_running));
        (self.at, self.facing) = (self.at + step, self.facing + turn * share);
        self.walked = (self.walked + step.length()) % STRIDE;

        let Bearing { wag, sit, lie, droop, hop, shut_eyes, .. } = bearing;
        let wanted = [wag, sit * still, lie * still, droop * still, hop, shut_eyes, 1.0 - still];
        let is_posing = wanted.iter().zip(self.pose).any(|(a, b)| (a - b).abs() > 0.01);
        if step != Vec2::ZERO || turn.abs() > 0.01 || is_posing {
            frame.ui.ctx().request_repaint();
        }
        self.pose.iter_mut().zip(wanted).for_each(|(value, wanted)| *value += (wanted - *value) * share);
        frame.thing("pet-bowl", Affine3A::from_translation(lift(owner + BOWL, 0.0)));
        self.assemble(frame, time, bearing.feed)
    }

    fn assemble(&self, frame: &mut SceneFrame, time: f32, feed: f32) -> Vec3 {
        let [wag, sit, lie, droop, hop, shut, run] = self.pose;
        let joint = |at: [f32; 3], turn: Quat| Affine3A::from_rotation_translation(turn, at.into());
        let (pitch, yaw, roll) = (Quat::from_rotation_x, Quat::from_rotation_y, Quat::from_rotation_z);
        let cycle = TAU * self.walked / STRIDE;
        let height = 0.32 - 0.18 * lie + 0.09 * hop * (6.0 * time).sin().abs() + 0.004 * (3.0 * time).sin();
        let root = upright(lift(self.at, 0.0), self.facing, SIZE);
        let wagging = (13.0 * time).sin();
        let lean = pitch(-0.62 * sit + 0.14 * feed) * yaw(0.07 * wag * wagging);
        let body = root * joint([0.0, height, 0.1], lean);
        frame.blot(lift(self.at, 0.0), 0.5);
        frame.thing("pet-body", body);

        let nod = 0.62 * sit + 0.45 * droop + feed * 0.1 * (14.0 * time).sin();
        let neck = [0.0, 0.11 - 0.07 * droop.max(0.0), 0.08 + 0.05 * droop.max(0.0)];
        let head = body * joint(neck, pitch(nod) * roll(0.16 * sit * (0.9 * time).sin()));
        frame.thing("pet-head", head);
        let open = (1.0 - 0.85 * shut) * if time % 3.4 < 0.12 { 0.2 } else { 1.0 };
        let lids = Affine3A::from_scale(Vec3::new(1.0, open, 1.0));
        frame.thing("pet-eyes", head * joint([0.0, 0.125, 0.155], Quat::IDENTITY) * lids);
        let tail = pitch(0.9 * wag - 0.9 + 0.8 * sit) * roll(0.7 * wag * wagging);
        frame.thing("pet-tail", body * joint([0.0, 0.05, -0.36], tail));
        for side in [-1.0_f32, 1.0] {
            let flap = 0.3 + 0.3 * wag + 0.5 * run * (2.0 * cycle).sin().abs();
            frame.thing("pet-ear", head * joint([0.12 * side, 0.17, 0.02], roll(flap * side)));
            let swing = 0.7 * run * side * cycle.sin();
            let fore = pitch(swing + 0.62 * sit - 1.4 * lie);
            frame.thing("pet-leg", body * joint([0.08 * side, -0.06, 0.02], fore));
            let hind = yaw(0.35 * side * (sit + lie)) * pitch(-swing - 0.85 * sit - 1.4 * lie);
            frame.thing("pet-leg", body * joint([(0.085 + 0.03 * (sit + lie)) * side, -0.06, -0.28], hind));
        }
        head.translation.into()
    }
}
