//! Thighs inside the belly or each other.

use super::playback::Sample;
use super::posed::PosedSurface;
use super::runs::{Excess, Runs};
use super::solid::Gap;
use super::surface::Region;
use super::{Kind, MM};
use crate::rig::Side;

pub(super) struct Thighs {
    tolerance_mm: f32,
    /// How deep each lies at rest, in metres. That much is the body's doing, not the clip's.
    at_rest: [f32; 2],
}

impl Thighs {
    pub fn new(rest: &PosedSurface, tolerance_mm: f32) -> Self {
        let depth = |side| deepest(rest, side, 0.0).map_or(0.0, |gap| -gap.distance);
        Self { tolerance_mm, at_rest: Side::BOTH.map(depth) }
    }

    pub fn sample(&self, posed: &PosedSurface, sample: &Sample, side: Side, runs: &mut Runs) {
        let at_rest = self.at_rest[side.index()];
        if let Some(gap) = deepest(posed, side, at_rest + self.tolerance_mm / MM) {
            let slot = || {
                sample.nearest_slot(gap.point, |part| obstacles(side).iter().any(|region| region.holds(part)))
            };
            let excess = Excess { is_gross: true, ..Excess::at(gap.point, (-gap.distance - at_rest) * MM) };
            runs.add(Kind::ThighSunk, side, sample.number, excess, slot);
        }
    }
}

fn obstacles(side: Side) -> [Region; 2] {
    [Region::Belly, Region::Thigh(side.other())]
}

fn deepest(posed: &PosedSurface, side: Side, beyond: f32) -> Option<Gap> {
    posed.least(&posed.points(&posed.surface.probes[side.index()].thigh), obstacles(side), -beyond)
}
