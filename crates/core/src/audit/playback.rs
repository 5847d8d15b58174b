//! Steps through a performance at the rate at which it is measured.

use glam::{Affine3A, Vec3A};

use super::Surface;
use crate::body::SlotId;
use crate::contact::{Anchor, Animation, Frame, Hold, KeyedPose, Lane, Performance, Player};
use crate::rig::{Part, Side};
use crate::{Error, Result};

/// Frames a second, whatever the clip's own rate, so that a jump's size means the same in every clip.
pub(super) const RATE: f32 = 30.0;

/// One frame on one body.
pub(super) struct Sample<'a> {
    pub number: usize,
    pub frame: &'a Frame,
    pub palette: &'a [Affine3A],
    /// Seconds, within the clip.
    time: f32,
    surface: &'a Surface,
    animation: &'a Animation,
}

pub(super) fn time_of(frame: usize) -> f32 {
    frame as f32 / RATE
}

pub(super) fn frame_count(duration: f32) -> usize {
    (duration * RATE).round() as usize + 1
}

/// A performance that can be asked for any frame.
pub(super) struct Playback<'a> {
    surface: &'a Surface,
    animation: &'a Animation,
    /// Seconds. Beyond its end a loop repeats, and any other clip holds.
    duration: f32,
    player: Player,
    palette: Vec<Affine3A>,
}

impl<'a> Playback<'a> {
    pub fn new(surface: &'a Surface, performance: &'a Performance, duration: f32) -> Self {
        Self {
            surface,
            animation: performance.animation(),
            duration,
            player: performance.player(),
            palette: Vec::new(),
        }
    }

    pub fn at(&mut self, number: usize) -> Result<Sample<'_>> {
        let (surface, animation, time) = (self.surface, self.animation, time_of(number).min(self.duration));
        let frame = self.player.at(time);
        self.palette.clear();
        self.palette.extend(frame.palette(&surface.body));
        if !self.palette.iter().all(Affine3A::is_finite) {
            let cause = format!("the pose at {time:.2} s holds a NaN or an infinity");
            return Err(Error::new(cause, "look for a joint that the clip scales to nothing or flings away"));
        }
        Ok(Sample { number, frame, palette: &self.palette, time: animation.within(time), surface, animation })
    }
}

/// Visits every frame of `duration` seconds.
pub(super) fn play(
    surface: &Surface,
    performance: &Performance,
    duration: f32,
    mut visit: impl FnMut(&Sample),
) -> Result<()> {
    let mut playback = Playback::new(surface, performance, duration);
    (0..frame_count(duration)).try_for_each(|number| playback.at(number).map(|sample| visit(&sample)))
}

impl Sample<'_> {
    /// The greatest weight that the markup gives one hold in a lane.
    pub fn holding(&self, lane: Lane, hold: Hold) -> f32 {
        let spans =
            self.animation.markup().lane(lane).iter().filter(|span| span.anchor == Anchor::Hold(hold));
        spans.map(|span| span.weight_at(self.time)).fold(0.0, f32::max)
    }

    /// Whether the animator has asked for it to be left alone, fades included.
    pub fn is_free(&self, lane: Lane) -> bool {
        self.holding(lane, Hold::Free) > 0.0
    }

    /// Where edits lay a palm on the body, if it is mostly they that place it.
    pub fn edited_touch(&self, side: Side) -> Option<Vec3A> {
        let body = &self.surface.body;
        let edits = self.animation.markup().edits(Lane::Hand(side), body, self.time);
        let laid = edits.shares(|edit| edit.shift.map(|shift| (edit, shift)));
        let laid: Vec<_> = laid.into_iter().filter(|((edit, _), _)| edit.touches).collect();
        let total: f32 = laid.iter().map(|&(_, share)| share).sum();
        let keyed = (total > 0.5).then(|| KeyedPose::new(body, self.animation, self.time))??;
        let places = laid.into_iter().map(|((edit, shift), share)| {
            let (place, axes) =
                keyed.beside(side, body.character().find_slot(edit.slot.as_ref()?)?, self.frame.model());
            Some((place + axes * Vec3A::from(shift)) * share / total)
        });
        places.sum()
    }

    /// The name of the slot nearest to a point, among those on parts that `is_wanted` accepts.
    pub fn nearest_slot(&self, point: Vec3A, is_wanted: impl Fn(Part) -> bool) -> Option<String> {
        let body = &self.surface.body;
        let slots = (0..).zip(body.character().slots()).filter(|(_, slot)| is_wanted(slot.part));
        let gaps =
            slots.map(|(id, slot)| (point.distance(self.frame.slot_position(body, SlotId(id)).into()), slot));
        gaps.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, slot)| slot.name.clone())
    }

    /// The name of the slot that steers a hand most.
    pub fn steering_slot(&self, side: Side) -> Option<String> {
        let (id, _) = self
            .animation
            .steering(side, time_of(self.number))
            .into_iter()
            .max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(self.surface.body.character().slots()[id.index()].name.clone())
    }
}
