//! Keeps a camera on a moving body, or on the actors of a scene.

use std::f32::consts::PI;

use akimbo_core::rig::{Part, Segment, Side};
use glam::{Quat, Vec3};

use super::ensemble::{Ensemble, front, middle};
use super::playback::{Playback, Pose, yaw};
use crate::{Bounds, Camera};

/// Metres that the hips may wander before the camera goes with them.
const ROAMING: f32 = 0.6;
/// The same where going with them would leave furniture behind.
const ROAMING_AMID_OBJECTS: f32 = 5.0;
/// Metres from the hips within which objects are kept in view. All of a room or a street would dwarf the actors.
const SURROUNDINGS: f32 = 3.0;
/// Metres over each of several actors, for its name.
const HEADROOM: f32 = 0.1;
/// A following camera aims at the mean of where its subject is this many seconds either side.
const GLIDE: f32 = 0.5;

/// Radians that the camera rises over a body that lies down, which would otherwise be all soles.
const OVERHEAD: f32 = 0.7;

/// What a panel is framed on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Focus {
    Body,
    Face,
    Hands,
    /// One hand with its forearm.
    Arm(Side),
}

impl Focus {
    pub fn shows(self, part: Part) -> bool {
        match self {
            Self::Body => true,
            Self::Face => part == Part::Head,
            Self::Hands => matches!(part, Part::Arm(_, Segment::End)),
            Self::Arm(side) => matches!(part, Part::Arm(own, Segment::Lower | Segment::End) if own == side),
        }
    }

    /// Radians above the horizon, and the space left round the subject as a share of its larger side.
    fn style(self) -> (f32, f32) {
        match self {
            Self::Body => (0.14, 0.045),
            Self::Face => (0.03, 0.10),
            Self::Hands | Self::Arm(_) => (0.12, 0.22),
        }
    }
}

/// A camera's plan for one panel.
#[derive(Debug, Clone, Copy)]
pub struct Shot {
    focus: Focus,
    yaw: f32,
    pitch: f32,
    /// The clip's length, if the camera follows the body through it.
    following: Option<f32>,
    /// What must stay in view, along the camera's axes, from the point that it follows or else the origin.
    extent: Bounds,
}

impl Shot {
    /// Shows a playback at all of `times`, from `angle` radians to the left of the way that it mostly faces.
    pub fn new(playback: &Playback, times: &[f32], duration: f32, focus: Focus, angle: f32) -> Self {
        Self::of_ensemble(&playback.into(), times, duration, focus, angle)
    }

    /// The same for all actors, whose front is side-on to the line between them. Whole bodies bring the objects near
    /// them into view.
    pub fn of_ensemble(ensemble: &Ensemble, times: &[f32], duration: f32, focus: Focus, angle: f32) -> Self {
        let moments: Vec<Vec<Pose>> = times.iter().map(|&time| ensemble.poses(time)).collect();
        let poses = || moments.iter().flatten();
        let travel = Bounds::around(moments.iter().map(|poses| middle(poses))).size().with_y(0.0).length();
        let reach = Bounds::around(poses().map(Pose::middle)).grown(SURROUNDINGS);
        let objects = if focus == Focus::Body { ensemble.outline_of_objects(reach) } else { Vec::new() };
        let roaming = if objects.is_empty() { ROAMING } else { ROAMING_AMID_OBJECTS };
        let mut shot = Self {
            focus,
            yaw: yaw(front(&moments)) + angle,
            pitch: focus.style().0
                + OVERHEAD * poses().map(Pose::recline).sum::<f32>() / poses().count() as f32,
            following: (travel > roaming).then_some(duration),
            extent: Bounds::EMPTY,
        };
        if shot.following.is_none() {
            shot.extent = Bounds::around(objects.iter().map(|&point| shot.rotation().inverse() * point));
        }
        shot.extent = shot.extent.union(shot.around(&ensemble.actors, times, &moments));
        shot.extent = shot.with_margin(shot.extent);
        shot
    }

    /// Widens to show another performance of the same scene too.
    pub fn widened(self, other: &Ensemble, times: &[f32]) -> Self {
        let moments: Vec<Vec<Pose>> = times.iter().map(|&time| other.poses(time)).collect();
        let extent = self.with_margin(self.around(&other.actors, times, &moments));
        Self { extent: self.extent.union(extent), ..self }
    }

    /// The extent of actors, whose poses at `times` are `moments`.
    fn around(&self, actors: &[Playback], times: &[f32], moments: &[Vec<Pose>]) -> Bounds {
        let (to_camera, mut extent) = (self.rotation().inverse(), Bounds::EMPTY);
        for (&time, poses) in times.iter().zip(moments) {
            let anchor = self.anchor(actors, time);
            for pose in poses {
                let mut outline = pose.outline(|part| self.focus.shows(part));
                if outline.is_empty() {
                    outline = [pose.outline(|_| true), vec![pose.middle()]].concat();
                }
                if poses.len() > 1 && self.focus == Focus::Body {
                    outline.push(pose.crown() + Vec3::Y * HEADROOM);
                }
                extent =
                    outline.iter().map(|point| to_camera * (point - anchor)).fold(extent, Bounds::including);
            }
        }
        extent
    }

    fn with_margin(&self, extent: Bounds) -> Bounds {
        extent.grown(self.focus.style().1 * extent.size().truncate().max_element().max(0.25))
    }

    /// Only what lies within so many metres of a point. It goes round to the other side if the point is behind the
    /// nearest of the actors, who are in `poses`.
    pub fn close_on(mut self, point: Vec3, radius: f32, poses: &[Pose]) -> Self {
        let offsets = poses.iter().map(|pose| (point - pose.middle()).with_y(0.0));
        let nearest = offsets.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
        if (self.rotation().inverse() * nearest).z < 0.0 {
            self.yaw += PI;
        }
        let extent = Bounds::around([self.rotation().inverse() * point]).grown(radius);
        Self { extent, following: None, ..self }
    }

    /// Widens to what another shot of the same body and moments shows.
    pub fn with(self, other: &Self) -> Self {
        Self { extent: self.extent.union(other.extent), ..self }
    }

    /// Widens a shot of one moment to show these points too.
    pub fn including(self, points: impl Iterator<Item = Vec3>) -> Self {
        let around = |point: Vec3| Bounds::around([self.rotation().inverse() * point]).grown(0.05);
        Self { extent: points.map(around).fold(self.extent, Bounds::union), ..self }
    }

    /// Gives shots one scale, so that sizes can be compared. Whole bodies also stand on one line.
    pub fn match_up<'a>(shots: impl IntoIterator<Item = &'a mut Self>) {
        let shots: Vec<_> = shots.into_iter().collect();
        let size = shots.iter().map(|shot| shot.extent.size()).fold(Vec3::ZERO, Vec3::max);
        for shot in shots {
            let spare = size - shot.extent.size();
            let below = if shot.focus == Focus::Body { (spare / 2.0).with_y(0.0) } else { spare / 2.0 };
            let min = shot.extent.min - below;
            shot.extent = Bounds { min, max: min + size };
        }
    }

    /// Only the top of what it shows, down to this share of its height.
    pub fn upper(mut self, share: f32) -> Self {
        self.extent.min.y = self.extent.max.y - share * self.extent.size().y;
        self
    }

    /// Whether it would serve for another of the same clip: all is still in view, and not much smaller.
    pub fn suits(&self, other: &Self) -> bool {
        let (own, wanted) = (self.extent, other.extent);
        own.grown(0.03 * own.size().y).union(wanted) == own.grown(0.03 * own.size().y)
            && wanted.size().y > 0.8 * own.size().y
    }

    /// Width over height of what it shows.
    pub fn aspect(&self) -> f32 {
        self.extent.size().x / self.extent.size().y
    }

    pub fn camera(&self, actors: &[Playback], time: f32, aspect: f32) -> Camera {
        let (rotation, half) = (self.rotation(), self.extent.size() / 2.0);
        let target = self.anchor(actors, time) + rotation * self.extent.center();
        // The nearest points are seldom also the outermost, so half the depth is allowance enough.
        let corner = target + rotation * half.with_z(half.z / 2.0);
        Camera { target, yaw: self.yaw, pitch: self.pitch, distance: 0.0 }.backed_to_show([corner], aspect)
    }

    fn rotation(&self) -> Quat {
        Camera { target: Vec3::ZERO, yaw: self.yaw, pitch: self.pitch, distance: 0.0 }.rotation()
    }

    fn anchor(&self, actors: &[Playback], time: f32) -> Vec3 {
        let Some(duration) = self.following else { return Vec3::ZERO };
        // The span narrows toward the ends, where a lopsided mean would leave the body off centre.
        let span = GLIDE.min(time).min(duration - time).max(0.0);
        let around = (-3..=3).map(|step| time + span * step as f32 / 3.0);
        let middles = around.flat_map(|time| actors.iter().map(move |actor| actor.pose(time).middle()));
        middles.sum::<Vec3>().with_y(0.0) / (7 * actors.len()) as f32
    }
}

/// Radians from the body's front toward its left, from which one hand is in sight: halfway round to it,
/// from the front or from the back.
pub fn angle_on_hand(playback: &Playback, time: f32, side: Side) -> f32 {
    let pose = playback.pose(time);
    let bearing = yaw(Quat::from_rotation_y(-pose.yaw()) * pose.reach(side));
    let nearer = if bearing.abs() > 125_f32.to_radians() { PI.copysign(bearing) } else { 0.4 * side.sign() };
    bearing.midpoint(nearer)
}
