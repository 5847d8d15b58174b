//! The controls that a clip is written with, and the pose of trunk, head and legs that they give.
//!
//! Places are millimetres, with X to the figure's left, Y up and Z ahead. Rotations are degrees: a bow
//! forward, a turn to the left and a lean to the left.

use std::collections::BTreeMap;

use akimbo_core::rig::{Side, smoothstep};
use glam::{Vec3, vec3};

use super::channel::{Channel, Spring, Timing};
use super::gesture::Gesture;
use super::leg::Foot;
use super::pose::{Pose, Sided, rest};
use super::rotation::{Rotation, angle_about};
use crate::math::{atan2, smooth_max};
use crate::skeleton::{MM, id};

/// The head takes this share of the chest's rotation, and keeps level against the rest.
const HEAD_FOLLOWS: f32 = 0.35;

pub struct Script {
    pub name: &'static str,
    pub timing: Timing,
    /// How far ahead a partner stands who plays the same clip, and whose skin the hands must respect.
    pub partner: Option<i32>,
    /// Turns and reclines the whole figure. Pelvis, chest, head and gaze are each given against this.
    pub bearing: Channel,
    /// From where they rest. They sink by themselves as far as the feet need.
    pub hips: Channel,
    pub pelvis: Channel,
    pub chest: Channel,
    pub head: Channel,
    pub gaze: Channel,
    /// Degrees open.
    pub jaw: Channel,
    /// Degrees up, and forward.
    pub shoulders: Channel,
    pub feet: [Foot; 2],
    pub hands: [Gesture; 2],
    /// Morph targets by name, in percent.
    pub face: BTreeMap<&'static str, Channel>,
}

impl Script {
    /// A figure that stands stock still.
    pub fn still(name: &'static str, timing: Timing) -> Self {
        let sprung = |hertz, damping, lag| Channel::new(timing, Spring::new(hertz, damping, lag));
        let rigid = || Channel::new(timing, Spring::rigid());
        Self {
            name,
            timing,
            partner: None,
            bearing: rigid(),
            hips: sprung(2.6, 0.7, 0.0),
            pelvis: sprung(2.8, 0.7, 0.0),
            chest: sprung(2.8, 0.55, 0.04),
            head: sprung(3.0, 0.55, 0.07),
            gaze: rigid(),
            jaw: rigid(),
            shoulders: sprung(4.0, 0.55, 0.03),
            feet: Side::BOTH.map(|side| Foot::new(side, timing)),
            hands: Side::BOTH.map(|_| Gesture::new(timing)),
            face: BTreeMap::new(),
        }
    }

    pub fn hand(&mut self, side: Side) -> &mut Gesture {
        &mut self.hands[side as usize]
    }

    pub fn foot(&mut self, side: Side) -> &mut Foot {
        &mut self.feet[side as usize]
    }

    pub fn face(&mut self, morph: &'static str) -> &mut Channel {
        self.face.entry(morph).or_insert_with(|| Channel::new(self.timing, Spring::rigid()))
    }

    /// All but the arms.
    pub fn trunk(&self, time: f32) -> Pose {
        let bearing = Rotation::euler(self.bearing.at(time));
        let (pelvis, chest) = (bearing * Rotation::euler(self.pelvis.at(time)), self.chest.at(time));
        let head = bearing * Rotation::euler(self.head.at(time) + chest * HEAD_FOLLOWS);
        let chest = bearing * Rotation::euler(chest);

        let hips = rest(id("hips")) + self.hips.at(time) * MM;
        let [left, right] = self.feet.each_ref().map(|foot| foot.overreach(time, hips, pelvis));
        let sink = smooth_max(smooth_max(left, right, 0.006), 0.0, 0.006)
            * smoothstep(0.7, 0.95, (bearing * Vec3::Y).y);
        let mut pose = Pose::new(hips - Vec3::Y * sink, bearing);
        pose.partner = self.partner.map(|ahead| ahead as f32 * MM);
        pose.aim(id("hips"), pelvis);
        for (joint, share) in [("spine", 0.3), ("chest", 0.68), ("upperChest", 1.0)] {
            pose.aim(id(joint), pelvis.toward(chest, share));
        }
        pose.aim(id("neck"), chest.toward(head, 0.45));
        pose.aim(id("head"), head);
        pose.set(id("jaw"), Rotation::about(Vec3::X, self.jaw.at(time).x.max(0.0)));
        pose.set(id("headTip"), Rotation::IDENTITY);
        let eyes = eyes(head.inverse() * (bearing * (Rotation::euler(self.gaze.at(time)) * Vec3::Z)));
        for side in Side::BOTH {
            pose.set(side.limbs().eye, eyes);
            self.feet[side as usize].apply(time, &mut pose);
        }
        pose
    }

    /// A morph target's weight. The lids also follow the eyes down.
    pub fn morph(&self, name: &str, time: f32, pose: &Pose) -> f32 {
        let keyed = (self.face[name].at(time).x / 100.0).clamp(0.0, 1.0);
        let down = pose.local[Side::Left.limbs().eye].twist(Vec3::X).max(0.0);
        if name == "blink" { keyed + (1.0 - keyed) * down / 48.0 } else { keyed }
    }
}

/// Turns the eyes along a line of sight in the head's space, as far as they can go.
fn eyes(sight: Vec3) -> Rotation {
    let down = atan2(-sight.y, sight.with_y(0.0).length());
    let left = angle_about(Vec3::Y, Vec3::Z, sight);
    Rotation::euler(vec3(down.clamp(-12.0, 12.0), left.clamp(-20.0, 20.0), 0.0))
}
