//! How far each palm is from every slot through a clip, on the neutral body. That is what zones measure.

use akimbo_core::Animation;
use akimbo_core::body::SlotId;
use akimbo_core::contact::{Anchor, Span};
use akimbo_core::rig::{Part, Side};

const RATE: f32 = 30.0;
/// A long clip is sampled more coarsely, so that opening it costs no more than a frame or two.
const MOST_SAMPLES: usize = 2000;

pub(super) struct SlotDistances {
    animation: Animation,
    /// By sample, then by slot: from the left palm and from the right. Metres.
    distances: Vec<[f32; 2]>,
    samples: usize,
}

impl SlotDistances {
    pub fn new(animation: &Animation) -> Self {
        let samples = ((animation.duration() * RATE) as usize + 2).min(MOST_SAMPLES);
        let times = (0..samples).map(|sample| animation.duration() * sample as f32 / (samples - 1) as f32);
        let distances = times.flat_map(|time| animation.slot_distances(time)).collect();
        Self { animation: animation.clone(), distances, samples }
    }

    /// Whether it is of the same motion and the same slots. Markup makes no difference.
    pub fn suits(&self, animation: &Animation) -> bool {
        std::ptr::eq(self.animation.clip(), animation.clip())
            && self.animation.character().is(animation.character())
    }

    pub fn distance(&self, side: Side, slot: SlotId, time: f32) -> f32 {
        let last = self.samples - 1;
        let place = (time / self.animation.duration().max(1e-6)).clamp(0.0, 1.0) * last as f32;
        let slots = self.distances.len() / self.samples;
        let at = |sample: usize| self.distances[sample.min(last) * slots + slot.index()][side.index()];
        at(place as usize) + (at(place as usize + 1) - at(place as usize)) * place.fract()
    }

    /// The slot of the body's own that a span names.
    pub fn slot(&self, span: &Span) -> Option<SlotId> {
        if let Anchor::Slot(name) = &span.anchor { self.animation.character().find_slot(name) } else { None }
    }

    /// How much a slot's zone lets it steer a hand, from 0 to 1.
    pub fn weight(&self, side: Side, slot: SlotId, time: f32) -> f32 {
        self.animation.character().slots()[slot.index()].weight_at(self.distance(side, slot, time))
    }

    /// The slots that a hand can follow, with its mean distance from each between two times, nearest first.
    pub fn nearest(&self, side: Side, from: f32, to: f32) -> Vec<(SlotId, f32)> {
        const LOOKS: usize = 9;
        let slots = (0..).map(SlotId).zip(self.animation.character().slots());
        let mean = |slot: SlotId| {
            let times = (0..LOOKS).map(|look| from + (to - from) * look as f32 / (LOOKS - 1) as f32);
            (slot, times.map(|time| self.distance(side, slot, time)).sum::<f32>() / LOOKS as f32)
        };
        let mut nearest: Vec<_> =
            slots.filter(|(_, slot)| can_follow(side, slot.part)).map(|(id, _)| mean(id)).collect();
        nearest.sort_by(|a, b| a.1.total_cmp(&b.1));
        nearest
    }

    pub fn nearest_name(&self, side: Side, from: f32, to: f32) -> Option<String> {
        let &(slot, _) = self.nearest(side, from, to).first()?;
        Some(self.animation.character().slots()[slot.index()].name.clone())
    }
}

/// A hand cannot follow its own arm.
pub(super) fn can_follow(side: Side, part: Part) -> bool {
    !matches!(part, Part::Arm(owner, _) if owner == side)
}
