//! The cameras of a gallery: each keeps its own body in view, and the user moves them all as one.

use std::slice::from_ref;

use akimbo_core::rig::{Side, smoothstep};
use akimbo_core::{Animation, Body, Correction};
use akimbo_render::framing::{Focus, Playback, Pose, Shot, angle_on_hand};
use akimbo_render::{Bounds, Camera};
use glam::Vec3;

use super::{Entry, Lineup};
use crate::viewport::{Steering, shortest_turn};

/// Seconds that a camera takes to reach a new framing.
const GLIDE: f64 = 0.3;
/// How many moments of the clip a shot is made to hold.
const MOMENTS: usize = 16;
/// Radians toward the body's left, from which it is first seen.
const ASIDE: f32 = 0.22;
/// The share of its height that a shot leaves free at its sides, which a narrow tile cannot spare.
const MARGINS: f32 = 0.1;
/// The share of a body's height that is its torso.
const TORSO: f32 = 0.66;

/// What the cameras are on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Framing {
    Body,
    /// From the thighs up.
    Torso,
    Face,
    Hand(Side),
}

pub(super) struct Cameras {
    pub framing: Framing,
    pub steering: Steering,
    /// One for each tile, with the body that it was made for.
    shots: Vec<(Shot, Body)>,
    /// What they were made for. An edit of its markup keeps its clip.
    animation: Option<Animation>,
    /// The cameras of the last frame; those that a glide started from, and when.
    shown: Vec<Camera>,
    glide: Option<(Vec<Camera>, Option<f64>)>,
}

impl Default for Cameras {
    fn default() -> Self {
        Self {
            framing: Framing::Body,
            steering: Steering::default(),
            shots: Vec::new(),
            animation: None,
            shown: Vec::new(),
            glide: None,
        }
    }
}

impl Cameras {
    /// Drops the user's pan and zoom. A hand is seen from where it is in sight on `playback` at `time`.
    pub fn frame(&mut self, framing: Framing, playback: &Playback, time: f32) {
        let yaw = match (framing, self.shots.first()) {
            (Framing::Hand(side), Some((shot, _))) => {
                playback.pose(time).yaw() + angle_on_hand(playback, time, side)
                    - shot.camera(from_ref(playback), time, 1.0).yaw
            }
            _ => 0.0,
        };
        (self.framing, self.steering) = (framing, Steering { turn: (yaw, 0.0), ..Steering::default() });
        self.start_glide();
    }

    /// Looks from `yaw` radians to the left of the bodies' front.
    pub fn look_from(&mut self, yaw: f32) {
        self.steering.turn = (yaw - ASIDE, 0.0);
        self.start_glide();
    }

    fn start_glide(&mut self) {
        self.glide = Some((self.shown.clone(), None));
    }

    /// Frames anew if the clip or the bodies have changed, but never while `is_held`: a camera that moved with
    /// a slider would hide what the slider does.
    pub fn fit(&mut self, lineup: &mut Lineup, entries: &[Entry], is_held: bool) {
        let animation = lineup.clip.animation.clone();
        let is_same_clip =
            self.animation.as_ref().is_some_and(|old| std::ptr::eq(old.clip(), animation.clip()));
        let is_same_show = is_same_clip && self.shots.len() == entries.len();
        let bodies = entries.iter().map(|entry| entry.body.identity());
        if is_same_show && (is_held || self.shots.iter().map(|shot| shot.1.identity()).eq(bodies)) {
            return;
        }
        let duration = animation.duration();
        let times: Vec<f32> = (0..=MOMENTS).map(|step| duration * step as f32 / MOMENTS as f32).collect();
        let mut shots: Vec<Shot> = Vec::new();
        for entry in entries {
            // The level of correction is left out of it, so that changing that does not move the camera.
            let playback = lineup.member(&entry.body).playback(Correction::Slots);
            shots.push(Shot::new(&playback, &times, duration, Focus::Body, ASIDE));
        }
        Shot::match_up(&mut shots);
        if is_same_show && self.shots.iter().zip(&shots).all(|(old, new)| old.0.suits(new)) {
            shots = self.shots.iter().map(|old| old.0).collect();
        } else if is_same_show {
            self.start_glide();
        }
        self.shots = shots.into_iter().zip(entries.iter().map(|entry| entry.body.clone())).collect();
        self.animation = Some(animation);
    }

    /// Width over height of what a tile has to show.
    pub fn aspect(&self) -> f32 {
        let whole = self.shots.first().map_or(0.6, |(shot, ..)| (shot.aspect() - MARGINS).max(MARGINS));
        match self.framing {
            Framing::Body => whole,
            Framing::Torso => whole / TORSO,
            Framing::Face | Framing::Hand(_) => 1.0,
        }
    }

    /// A camera for each playback, in tiles of this aspect. `now` is egui's time, and `None` skips any glide.
    pub fn place(&mut self, playbacks: &[Playback], time: f32, aspect: f32, now: Option<f64>) -> Vec<Camera> {
        let steered = |(playback, shot)| self.steering.apply(self.unsteered(playback, shot, time, aspect));
        let mut cameras: Vec<Camera> = playbacks.iter().zip(&self.shots).map(steered).collect();
        let Some(now) = now else { return cameras };
        self.glide
            .take_if(|(from, since)| from.len() != cameras.len() || now > *since.get_or_insert(now) + GLIDE);
        if let Some((from, Some(since))) = &self.glide {
            let share = smoothstep(0.0, GLIDE as f32, (now - since) as f32);
            cameras.iter_mut().zip(from).for_each(|(camera, from)| *camera = between(from, camera, share));
        }
        self.shown.clone_from(&cameras);
        cameras
    }

    /// Those of the last frame, if they are as many. They glide on from there once they are placed again.
    pub fn held(&mut self, count: usize) -> Option<Vec<Camera>> {
        self.start_glide();
        (self.shown.len() == count).then(|| self.shown.clone())
    }

    pub fn is_gliding(&self) -> bool {
        self.glide.is_some()
    }

    fn unsteered(&self, playback: &Playback, (shot, _): &(Shot, Body), time: f32, aspect: f32) -> Camera {
        let snug = aspect * shot.aspect() / (shot.aspect() - MARGINS).max(MARGINS);
        let whole = shot.camera(from_ref(playback), time, snug);
        let (focus, room) = match self.framing {
            Framing::Body => return whole,
            Framing::Torso => return shot.upper(TORSO).camera(from_ref(playback), time, snug),
            Framing::Face => (Focus::Face, 0.7),
            Framing::Hand(side) => (Focus::Arm(side), 0.85),
        };
        // The size is taken at rest, and the place over a few frames, so that neither shakes.
        let size = Bounds::around(Pose::at_rest(&playback.shaped).outline(|part| focus.shows(part)));
        if size.is_empty() || playback.shaped.body.humanoid().is_none() {
            return whole;
        }
        let duration = playback.performance.animation().duration();
        let place = |step: i8| {
            let pose = playback.pose((time + 0.07 * f32::from(step)).clamp(0.0, duration));
            match focus {
                Focus::Arm(side) => pose.palm(side).unwrap_or_default(),
                _ => Bounds::around(pose.outline(|part| focus.shows(part))).center(),
            }
        };
        let (target, reach) = ((-1..=1).map(place).sum::<Vec3>() / 3.0, room * size.size().max_element());
        let close = Camera { target, pitch: whole.pitch - 0.08, distance: 0.0, ..whole };
        close.backed_to_show([target + close.rotation() * Vec3::new(reach, reach, 0.0)], aspect)
    }
}

fn between(from: &Camera, to: &Camera, share: f32) -> Camera {
    Camera {
        target: from.target.lerp(to.target, share),
        yaw: to.yaw - shortest_turn(from.yaw, to.yaw) * (1.0 - share),
        pitch: from.pitch + (to.pitch - from.pitch) * share,
        distance: from.distance * (to.distance / from.distance).powf(share),
    }
}
