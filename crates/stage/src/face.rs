//! Where a Sim looks, and what its face and bearing say of its mood.

use akimbo_core::rig::{Role, Side, smoothstep};
use glam::{Quat, Vec2, Vec3};

use super::cue::Cue;
use super::floor_pose::{catch_up, heading, shorter};
use super::hands::Playing;
use super::mixer::Layer;
use super::notes::Basics;
use super::posed_body::PosedBody;

/// The most radians that the head turns down or up, and aside.
const MOST_TURN: Vec2 = Vec2::new(0.5, 1.1);
/// Seconds between blinks, in clips too short to have their own.
const BLINK_EVERY: f32 = 3.7;

#[derive(Debug, Default)]
pub(super) struct Face {
    /// Radians down and to the left.
    head: Vec2,
    eyes: Vec2,
    bearing: f32,
    /// From 0 to 1: how far talk has drawn its eyes from its work.
    distraction: f32,
    /// For each of the character's morphs, the mood's weight.
    mood: Vec<f32>,
}

impl Face {
    /// Adds to the clip's own looks, which are made for something straight ahead at eye level. `target` is in
    /// model space.
    pub fn look(
        &mut self,
        posed: &mut PosedBody,
        playing: Playing,
        target: Option<Vec3>,
        cue: &Cue,
        seconds: f32,
    ) {
        self.distraction += (f32::from(cue.aside.is_some()) - self.distraction) * catch_up(seconds, 0.25);
        let (mut free, mut at_ease) = (1.0_f32, 1.0_f32);
        for (track, share) in
            playing.each().filter(|(track, _)| matches!(track.layer, Layer::Whole | Layer::Upper))
        {
            let notes = &track.act.notes;
            let may_look = notes.gaze.unwrap_or(notes.work.is_none());
            let may_look = f32::from(may_look).max(self.distraction * f32::from(notes.gaze.is_none()));
            free -= share.whole * (1.0 - may_look * (1.0 - track.act.touches_head(track.time)));
            let busy = Side::BOTH.map(|side| track.act.busy(side, track.time));
            at_ease -= share.whole * busy[0].max(busy[1]);
        }
        let wanted = target.map_or(Vec2::ZERO, |target| {
            let sight = target - posed.eyes();
            let aside = shorter(heading(sight));
            // What is behind is not worth a look.
            Vec2::new((-sight.y).atan2(sight.with_y(0.0).length().max(0.3)), aside)
                .clamp(-MOST_TURN, MOST_TURN)
                * smoothstep(2.3, 1.7, aside.abs())
        });
        self.head += (wanted - self.head) * catch_up(seconds, 0.22);
        self.eyes += (wanted - self.eyes) * catch_up(seconds, 0.05);
        self.bearing += (cue.bearing.clamp(-1.0, 1.0) - self.bearing) * catch_up(seconds, 0.6);

        let (free, slump) = (free.max(0.0), -self.bearing * if self.bearing < 0.0 { 0.16 } else { 0.07 });
        posed.bend(&[(Role::UpperChest, 0.7), (Role::Neck, 0.8)], Vec3::X * slump * at_ease.max(0.0) * free);
        let head = self.head * 0.8 * free;
        posed.bend(&[(Role::Neck, 0.4), (Role::Head, 0.6)], Vec3::X * head.x);
        posed.bend(&[(Role::Neck, 0.45), (Role::Head, 0.55)], Vec3::Y * head.y);
        let (eyes, skull) =
            ((self.eyes * free - head).clamp_length_max(0.2), posed.rotation(posed.measured.rig.head));
        let turn = skull * Quat::from_scaled_axis(Vec3::new(0.5 * eyes.x, eyes.y, 0.0)) * skull.inverse();
        for eye in Side::BOTH.into_iter().filter_map(|side| posed.measured.joint(Role::Eye(side))) {
            posed.turn(eye, turn);
        }
    }

    /// Lays the mood under the clip's own expression. `clock` is any count of seconds.
    pub fn express(
        &mut self,
        weights: &mut [f32],
        posed: &PosedBody,
        playing: Playing,
        cue: &Cue,
        basics: &Basics,
        [clock, seconds]: [f32; 2],
    ) {
        let body = &posed.measured.body;
        self.mood.resize(weights.len(), 0.0);
        let usual = if cue.mood > 0.0 { &basics.glad } else { &basics.glum };
        let mut acted = 0.0;
        for ((name, mood), weight) in body.character().morph_names().zip(&mut self.mood).zip(&*weights) {
            let felt =
                cue.face.iter().find(|(known, _)| known == name).map_or(0.0, |entry| entry.1.clamp(0.0, 1.0));
            let usual =
                usual.get(name).map_or(0.0, |weight| weight.0) * smoothstep(0.05, 0.8, cue.mood.abs());
            let wanted = if cue.phase.asleep {
                0.0
            } else if cue.face.is_empty() {
                usual
            } else {
                felt
            };
            *mood += (wanted - *mood) * catch_up(seconds, 0.4);
            acted += if name == basics.blink { 0.0 } else { *weight };
        }
        let room = smoothstep(0.9, 0.2, acted);
        let felt = self.mood.iter().sum::<f32>().min(1.0) * room;
        let blink = smoothstep(0.12, 0.03, (clock.rem_euclid(BLINK_EVERY) - 0.12).abs()) * playing.in_gait();
        for (index, (name, weight)) in body.character().morph_names().zip(weights).enumerate() {
            *weight = match name == basics.blink {
                true => weight.max(blink.max(self.mood[index]) * body.morph_gains()[index]),
                false => *weight * (1.0 - felt) + self.mood[index] * room,
            };
        }
    }
}
