//! Markup at run time: what steers one hand at one moment, and the track that it is sampled from.

use std::sync::Arc;

use glam::Vec3A;

use super::{Anchor, Hold, Span};
use crate::body::{Character, SlotId};
use crate::rig::Part;
use crate::{Error, Result};

/// A slot of a partner or an object.
#[derive(Debug, PartialEq)]
pub(super) struct Foreign {
    pub of: String,
    pub slot: String,
}

/// The weights of the spans that hold one hand, before their zones weigh them. It never allocates:
/// when it is full, the lightest entry makes way.
#[derive(Debug, Clone, Default)]
pub(super) struct Steering {
    slots: [(SlotId, f32); 8],
    count: usize,
    /// Whether any of the slots may lie on the other arm.
    pub follows_other_arm: bool,
    pub foreign: [Option<(Arc<Foreign>, f32)>; 2],
    pub spacing: f32,
    pub world: f32,
    pub aim: f32,
    /// From where the clip's rotations put the palm on the neutral body to where it belongs, in the frame of the hips.
    pub shift: Vec3A,
    /// From 0 to 1. See [`Haste`](super::haste::Haste).
    pub haste: f32,
    /// The other weights have already given way to this one.
    pub free: f32,
    /// The share of the arm that tailoring has taken over, for which the weights have given way too.
    pub tailored: f32,
}

impl Steering {
    #[inline]
    pub fn slots(&self) -> &[(SlotId, f32)] {
        &self.slots[..self.count]
    }

    /// Whether the body's own correction has nothing to do.
    pub fn is_idle(&self) -> bool {
        self.count == 0 && self.spacing == 0.0 && self.world == 0.0
    }

    /// Without what the markup says.
    pub fn unmarked(&self) -> Self {
        Self { shift: self.shift, ..Self::default() }
    }

    pub fn has_foreign(&self) -> bool {
        self.foreign.iter().any(Option::is_some)
    }

    #[inline]
    pub fn add_slot(&mut self, slot: SlotId, weight: f32) {
        if weight <= 0.0 {
            return;
        }
        if let Some(entry) = self.slots[..self.count].iter_mut().find(|entry| entry.0 == slot) {
            entry.1 += weight;
        } else if self.count < self.slots.len() {
            self.slots[self.count] = (slot, weight);
            self.count += 1;
        } else if let Some(lightest) = self.slots.iter_mut().min_by(|a, b| a.1.total_cmp(&b.1))
            && lightest.1 < weight
        {
            *lightest = (slot, weight);
        }
    }

    fn add_foreign(&mut self, foreign: &Arc<Foreign>, weight: f32) {
        let held = |entry: &Option<(Arc<Foreign>, f32)>| entry.as_ref().map_or(0.0, |entry| entry.1);
        let lightest = usize::from(held(&self.foreign[1]) < held(&self.foreign[0]));
        if let Some(entry) = self.foreign.iter_mut().flatten().find(|entry| entry.0 == *foreign) {
            entry.1 += weight;
        } else if held(&self.foreign[lightest]) < weight {
            self.foreign[lightest] = Some((Arc::clone(foreign), weight));
        }
    }

    pub fn give_way_to_tailoring(&mut self, share: f32) {
        self.scale_own(1.0 - share);
        self.tailored = share;
    }

    /// As it was before it gave way.
    pub fn without_tailoring(&self) -> Self {
        let mut whole = self.clone();
        whole.scale_own((1.0 - self.tailored).max(1e-6).recip());
        [whole.spacing, whole.world, whole.aim] =
            [whole.spacing, whole.world, whole.aim].map(|it| it.min(1.0));
        whole
    }

    /// Scales what the body's own correction follows.
    fn scale_own(&mut self, factor: f32) {
        self.slots[..self.count].iter_mut().for_each(|entry| entry.1 *= factor);
        [self.spacing, self.world, self.aim] = [self.spacing, self.world, self.aim].map(|it| it * factor);
        if factor == 0.0 {
            (self.count, self.follows_other_arm) = (0, false);
        }
    }

    fn scale(&mut self, factor: f32) {
        self.scale_own(factor);
        self.foreign.iter_mut().flatten().for_each(|entry| entry.1 *= factor);
    }

    pub fn blend(&mut self, other: &Self, share: f32) {
        self.scale(1.0 - share);
        other.slots().iter().for_each(|&(slot, weight)| self.add_slot(slot, weight * share));
        other
            .foreign
            .iter()
            .flatten()
            .for_each(|(foreign, weight)| self.add_foreign(foreign, weight * share));
        self.follows_other_arm |= other.follows_other_arm;
        self.spacing += other.spacing * share;
        self.world += other.world * share;
        self.aim += other.aim * share;
        self.shift += (other.shift - self.shift) * share;
        self.haste += (other.haste - self.haste) * share;
        self.free += (other.free - self.free) * share;
        self.tailored += (other.tailored - self.tailored) * share;
    }
}

#[derive(Debug, Clone)]
enum Resolved {
    /// And whether it lies on an arm.
    Slot(SlotId, bool),
    Foreign(Arc<Foreign>),
    Hold(Hold),
}

/// One hand's spans, with their slots found and indexed by time.
#[derive(Debug, Clone)]
pub(super) struct Track {
    spans: Vec<(Span, Resolved)>,
    /// For each second, the spans that reach into it.
    seconds: Vec<Vec<u32>>,
}

impl Track {
    /// `other` are the other hand's, whose grips hold this one too.
    pub fn new(character: &Character, [spans, other]: [&[Span]; 2], duration: f32) -> Result<Self> {
        let grips = other.iter().filter(|span| span.anchor == Anchor::Hold(Hold::Grip));
        let mut steering = Vec::new();
        for span in spans.iter().chain(grips) {
            let placed = |error: Error| error.at(format!("the markup's span at {:.2} s", span.from));
            let resolved = match &span.anchor {
                Anchor::Slot(name) => {
                    let slot = character.slot(name).map_err(placed)?;
                    Resolved::Slot(slot, matches!(character.slots()[slot.index()].part, Part::Arm(..)))
                }
                Anchor::Foreign { of, slot } => {
                    Resolved::Foreign(Arc::new(Foreign { of: of.clone(), slot: slot.clone() }))
                }
                Anchor::Hold(hold) => Resolved::Hold(*hold),
                // Tailoring plays these.
                Anchor::Edit(edit) => {
                    edit.slot.as_ref().map(|name| character.slot(name)).transpose().map_err(placed)?;
                    continue;
                }
            };
            steering.push((span.clone(), resolved));
        }
        let mut seconds = vec![Vec::new(); duration as usize + 1];
        for (index, (span, _)) in steering.iter().enumerate() {
            let reached =
                seconds.iter_mut().take((span.end() as usize).saturating_add(1)).skip(span.start() as usize);
            reached.for_each(|second| second.push(index as u32));
        }
        Ok(Self { spans: steering, seconds })
    }

    pub fn sample(&self, time: f32, steering: &mut Steering) {
        *steering = Steering::default();
        for &index in &self.seconds[(time as usize).min(self.seconds.len() - 1)] {
            let (span, resolved) = &self.spans[index as usize];
            let weight = span.weight_at(time);
            match resolved {
                Resolved::Slot(slot, is_on_arm) => {
                    steering.add_slot(*slot, weight);
                    steering.follows_other_arm |= *is_on_arm && weight > 0.0;
                }
                Resolved::Foreign(foreign) => steering.add_foreign(foreign, weight),
                Resolved::Hold(Hold::Free) => steering.free = (steering.free + weight).min(1.0),
                Resolved::Hold(Hold::Spacing) => steering.spacing = (steering.spacing + weight).min(1.0),
                Resolved::Hold(Hold::World) => steering.world = (steering.world + weight).min(1.0),
                Resolved::Hold(Hold::Aim) => steering.aim = (steering.aim + weight).min(1.0),
                Resolved::Hold(Hold::Grip) => {
                    [steering.aim, steering.spacing] =
                        [steering.aim, steering.spacing].map(|it| it.max(weight));
                }
            }
        }
        if steering.free > 0.0 {
            steering.scale(1.0 - steering.free);
        }
    }
}
