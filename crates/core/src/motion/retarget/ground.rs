//! Carries the hips along the actor's path, finds the floor, and keeps planted feet on it.

use glam::Vec3;

use super::biped::{Biped, Pose, Turns};
use super::hinge::Hinge;
use super::leg::Leg;
use super::math::{close_loop, envelope, quantile, smoothed};
use super::plant::{self, FLOOR_REACH, FootPath};
use super::recording::Recording;

/// The hips answer the feet over about four times this span.
const HIP_SMOOTHING_SECONDS: f32 = 0.05;

/// The height on which a source's rest pose stands, and whether that is the file's own zero.
#[derive(Clone, Copy)]
pub(super) struct RestFloor {
    pub height: f32,
    is_zero: bool,
}

impl RestFloor {
    pub fn of(source: &Biped) -> Self {
        const USUAL_ANKLE: f32 = 0.08;
        const HIGHEST_ANKLE: f32 = 0.5;
        let ankle = ankle_height(source);
        let is_zero = (0.0..HIGHEST_ANKLE).contains(&ankle);
        Self { height: if is_zero { 0.0 } else { ankle - USUAL_ANKLE }, is_zero }
    }
}

fn ankle_height(biped: &Biped) -> f32 {
    biped.place(biped.legs[0][2]).y.midpoint(biped.place(biped.legs[1][2]).y)
}

pub(super) struct Ground<'a> {
    pub recording: &'a Recording<'a>,
    pub rest_floor: RestFloor,
    pub target: &'a Biped<'a>,
    pub legs: &'a [Leg; 2],
}

impl Ground<'_> {
    /// Bends the legs in `frames`, and returns how far the hips are from their rest place on each.
    pub fn settle(&self, frames: &mut [Turns]) -> Vec<Vec3> {
        let poses: Vec<Pose> = frames.iter().map(|turns| self.target.posed(turns)).collect();
        let mut travel = self.travel(&poses);
        let hip_speeds = self.recording.speeds(|pose| self.recording.biped.seat(pose));
        let mut tracks = self.legs.each_ref().map(|leg| self.track(leg, &poses, &travel, &hip_speeds));
        let floor = self.floor(&tracks, &poses, &travel);
        tracks.iter_mut().flat_map(|track| &mut track.heights).for_each(|height| *height -= floor);

        let shifts = [0, 1].map(|side| {
            let shifts = plant::corrections(&tracks[side], &self.legs[side], self.recording);
            shifts.into_iter().map(|shift| shift * self.target.size()).collect::<Vec<Vec3>>()
        });
        let rises = self.hip_rises(&poses, &shifts);
        for (frame, turns) in frames.iter_mut().enumerate() {
            travel[frame].y += rises[frame] - floor * self.target.size();
            for (leg, shifts) in self.legs.iter().zip(&shifts) {
                let pose = &poses[frame];
                let shift = shifts[frame] - Vec3::Y * rises[frame];
                Hinge::new(&leg.limb.target, pose).shift(shift, turns);
                let [_, ball] = leg.foot.posed(self.target, pose);
                leg.lift_toes((ball + travel[frame] + shift - leg.foot.ball).y, turns);
            }
        }
        travel
    }

    /// The actor's path, scaled by leg length about the level of the ankles.
    fn travel(&self, poses: &[Pose]) -> Vec<Vec3> {
        let source = &self.recording.biped;
        let source_ankles = Vec3::Y * (ankle_height(source) - self.rest_floor.height);
        let target_ankles = Vec3::Y * ankle_height(self.target);
        let travel = |(from, to)| {
            (source.seat(from) - source_ankles) * self.target.size() + target_ankles - self.target.seat(to)
        };
        self.recording.poses.iter().zip(poses).map(travel).collect()
    }

    fn track(&self, leg: &Leg, poses: &[Pose], travel: &[Vec3], hip_speeds: &[f32]) -> FootPath {
        let size = self.target.size();
        let points: Vec<[Vec3; 2]> = (poses.iter().zip(travel))
            .map(|(pose, &travel)| leg.foot.posed(self.target, pose).map(|point| (point + travel) / size))
            .collect();
        let heights = points.iter().map(|[heel, ball]| heel.y.min(ball.y - leg.foot.ball.y / size)).collect();
        FootPath { points, heights, still: plant::stillness(leg, hip_speeds) }
    }

    /// The height of what the clip stands on, at standard size.
    fn floor(&self, tracks: &[FootPath; 2], poses: &[Pose], travel: &[Vec3]) -> f32 {
        // A clip further than this from its file's floor is meant to fly or swim.
        const NEAR_METRES: f32 = 0.1;
        let feet = |frame: usize| tracks[0].heights[frame].min(tracks[1].heights[frame]);
        let lowest = |frame: usize| feet(frame).min(self.lowest_flesh(&poses[frame], travel[frame]));
        let low = quantile((0..poses.len()).map(lowest), 0.1).unwrap_or(0.0);
        let stops = tracks.iter().flat_map(|track| track.heights.iter().zip(&track.still));
        let stops = stops.filter(|&(height, &still)| still && (height - low).abs() < FLOOR_REACH.0);
        let standing = quantile(stops.map(|(&height, _)| height), 0.5);
        let is_buried = standing.is_some() && low < 0.0;
        let is_grounded =
            !self.rest_floor.is_zero || poses.len() == 1 || low.abs() < NEAR_METRES || is_buried;
        if is_grounded { standing.unwrap_or(low) } else { 0.0 }
    }

    /// The height of what touches the floor when a person kneels, lies or stands on their hands.
    fn lowest_flesh(&self, pose: &Pose, travel: Vec3) -> f32 {
        // From a joint to the skin, in metres at standard size.
        const TRUNK: f32 = 0.09;
        const KNEE: f32 = 0.05;
        const WRIST: f32 = 0.03;
        let Biped { arms, legs, .. } = self.target;
        let parts = (0..2).flat_map(|side| {
            [(legs[side][0], TRUNK), (legs[side][1], KNEE), (arms[side][0], KNEE), (arms[side][2], WRIST)]
        });
        let size = self.target.size();
        parts.map(|(joint, flesh)| (pose.place(joint) + travel).y / size - flesh).fold(f32::MAX, f32::min)
    }

    /// The hips rise and fall with what both feet do, and come down further where a leg would not reach.
    fn hip_rises(&self, poses: &[Pose], shifts: &[Vec<Vec3>; 2]) -> Vec<f32> {
        let radius = self.recording.frames(HIP_SMOOTHING_SECONDS);
        let shared: Vec<f32> =
            shifts[0].iter().zip(&shifts[1]).map(|(left, right)| left.y.min(right.y)).collect();
        let rises = smoothed(&shared, radius);
        let drop = |frame: usize| {
            let drops = self.legs.iter().zip(shifts).map(|(leg, shifts)| {
                Hinge::new(&leg.limb.target, &poses[frame]).drop_for(shifts[frame] - Vec3::Y * rises[frame])
            });
            drops.fold(0.0, f32::max)
        };
        let drops = envelope(&(0..poses.len()).map(drop).collect::<Vec<f32>>(), radius);
        let mut rises: Vec<f32> = rises.iter().zip(drops).map(|(rise, drop)| rise - drop).collect();
        if self.recording.is_loop() {
            close_loop(&mut rises, |_| 1.0);
        }
        rises
    }
}
