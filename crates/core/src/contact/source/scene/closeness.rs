//! How close two source bodies are: trunk to trunk, and face to face.

use glam::{Affine3A, Vec3A};

use super::Source;
use crate::body::SlotId;
use crate::contact::hull::BulkProbes;
use crate::contact::source::filter;
use crate::motion::{envelope, lasting};
use crate::rig::{Part, smoothstep};

/// Metres: a wider gap than this is not measured.
const WIDE: f32 = 0.2;
/// Two that are nearer than the first touch, and two further than the second do not. Metres.
const TOUCHING: [f32; 2] = [0.035, 0.07];
/// A touch lasts for twice this many frames, and comes and goes over about four times the second.
const LASTING: (usize, usize) = (3, 3);

#[derive(Debug)]
pub(in crate::contact) struct Closeness {
    pub actors: [usize; 2],
    pub frames: Vec<Apart>,
    /// The slots of their heads that come nearest, on their characters, and the way from the second to the first there.
    pub faces: Option<([SlotId; 2], Vec3A)>,
}

#[derive(Debug, Clone, Copy)]
pub(in crate::contact) struct Apart {
    /// Metres between their trunks.
    pub gap: f32,
    /// From 0 to 1: how surely their chests touch, and their heads.
    pub chests: f32,
    pub heads: f32,
}

impl Closeness {
    pub(super) fn new(actors: [usize; 2]) -> Self {
        Self { actors, frames: Vec::new(), faces: None }
    }

    pub(super) fn read(&mut self, sources: &[Source]) {
        let both = self.actors.map(|actor| &sources[actor]);
        if both[0].seat().distance(both[1].seat()) > 0.4 * (both[0].size() + both[1].size()) {
            return self.frames.push(Apart { gap: WIDE, chests: 0.0, heads: 0.0 });
        }
        let [own, other] = both.map(|source| {
            let played = &source.played;
            let bulk = played.meshes.bulk(played.body, played.rig);
            let palette: Vec<Affine3A> =
                source.posed.palette.iter().map(|&it| source.placement * it).collect();
            [0, 1, 2].map(|piece| (bulk.posed(piece, &palette, source.scale), bulk.0[piece].1.len()))
        });
        let gap = |first: usize, second: usize| {
            own[first]
                .0
                .gap_to(&other[second].0, &Affine3A::IDENTITY, own[first].1)
                .map_or(WIDE, |it| it.1.min(WIDE))
        };
        let (chests, heads) =
            (gap(BulkProbes::CHEST, BulkProbes::CHEST), gap(BulkProbes::HEAD, BulkProbes::HEAD));
        let touch = |gap: f32| smoothstep(TOUCHING[1], TOUCHING[0], gap);
        self.frames.push(Apart {
            gap: chests.min(gap(BulkProbes::PELVIS, BulkProbes::PELVIS)),
            chests: touch(chests),
            heads: touch(heads),
        });
        if touch(heads) > 0.0 {
            let [own, other] = both.map(head_slots);
            let all =
                own.iter().flat_map(|own| other.iter().map(|other| ([own.0, other.0], own.1 - other.1)));
            self.faces =
                all.chain(self.faces).min_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()));
        }
    }

    pub(super) fn finish(&mut self) {
        let settled = |values: &[f32]| envelope(&lasting(values, LASTING.0), LASTING.1);
        filter(&mut self.frames, |it| &mut it.chests, settled);
        filter(&mut self.frames, |it| &mut it.heads, settled);
    }
}

/// Each as the actor's character numbers it, with where it is in the world.
fn head_slots(source: &Source) -> Vec<(SlotId, Vec3A)> {
    let (body, model) = (source.played.body, &source.posed.model);
    let slots = body.character().slots().iter().zip(body.slots()).filter(|(slot, _)| slot.part == Part::Head);
    let twins = slots.filter_map(|(slot, placed)| {
        let at = source.placement.transform_point3a(placed.posed(slot, |joint| model[joint]));
        Some((source.neutral.character().find_slot(&slot.name)?, at))
    });
    twins.collect()
}
