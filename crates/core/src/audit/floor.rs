//! Skin under the floor, and supports that no longer rest on it.

use super::playback::Sample;
use super::runs::{Excess, GIVE, Runs};
use super::underside::{FloorPart, Lowest};
use super::{Kind, MM, Tolerances, Totals};
use crate::contact::Lane;
use crate::rig::{Part, Segment, Side};

/// A source body so many metres under the floor swims, falls or climbs. The clip has no floor within so many frames of that.
const SUBMERGED_M: f32 = 0.12;
const NEARBY: usize = 15;

/// For each tested frame, whether the clip has a floor then. `source` is the body that it was made on, in those frames.
pub(super) fn is_there(source: &[Lowest], stride: usize) -> Vec<bool> {
    let is_submerged: Vec<bool> = source
        .iter()
        .map(|lowest| lowest.skin(|_| true).is_some_and(|at| at.height < -SUBMERGED_M))
        .collect();
    // It may have gone under just after the tested frame before.
    let reach = NEARBY.div_ceil(stride);
    let nearby =
        |index: usize| &is_submerged[index.saturating_sub(reach)..source.len().min(index + reach + 1)];
    (0..source.len()).map(|index| !nearby(index).contains(&true)).collect()
}

/// Whether markup leaves a part to the animator. A thigh and an upper arm go with the root as much as with their limb.
pub(super) fn is_free(sample: &Sample, part: Part) -> bool {
    let (lane, segment) = match part {
        Part::Trunk | Part::Head => return sample.is_free(Lane::Root),
        Part::Arm(side, segment) => (Lane::Hand(side), segment),
        Part::Leg(side, segment) => (Lane::Leg(side), segment),
    };
    sample.is_free(lane) || segment == Segment::Upper && sample.is_free(Lane::Root)
}

/// Adds up the frames in which a body meets the floor.
pub(super) struct Floor {
    tolerances: Tolerances,
    /// Whether the clip was keyed on this character, so that what it has under the floor may stay.
    is_keyed: bool,
    pub totals: Totals,
    /// The sum of each frame's greatest depth, and of its supports' greatest rise.
    sum_mm: f32,
}

impl Floor {
    pub fn new(tolerances: Tolerances, is_keyed: bool) -> Self {
        Self { tolerances, is_keyed, totals: Totals::default(), sum_mm: 0.0 }
    }

    /// What is `borne` by something else need not rest on the floor.
    pub fn sample(
        &mut self,
        body: &Lowest,
        sample: &Sample,
        source: &Lowest,
        borne: &[(FloorPart, Option<Side>)],
        runs: &mut Runs,
    ) {
        let Tolerances { floor_sunk, support, lost_support, .. } = self.tolerances;
        let (mut is_judged, mut is_sunk, mut deepest, mut highest) = (false, false, 0.0_f32, 0.0_f32);
        for (piece, side) in FloorPart::ALL {
            let holds = |part| FloorPart::of(part) == (piece, side);
            let counts = |part| holds(part) && !is_free(sample, part);
            let Some(low) = body.skin(counts) else { continue };
            let mut note = |kind, excess: Excess| {
                let slot = || sample.nearest_slot(excess.point, holds);
                runs.add(kind, side, sample.number, Excess { part: Some(piece), ..excess }, slot);
            };
            let was = source.skin(counts).map_or(f32::INFINITY, |at| at.height);
            let keyed = if self.is_keyed { (-was).max(0.0) } else { 0.0 };
            let sunk = Excess::sunk(low.point, -low.height * MM, floor_sunk, keyed);
            sunk.inspect(|&excess| note(Kind::FloorSunk, excess));
            (is_judged, is_sunk, deepest) = (true, is_sunk || sunk.is_some(), deepest.max(-low.height));

            if piece != FloorPart::Arm && was * MM <= support && !borne.contains(&(piece, side)) {
                // A shoe or a pack that lies between the skin and the floor bears the weight as well.
                let low = body.outermost(holds).unwrap_or(low);
                let mm = low.height * MM;
                let is_lost = mm > lost_support && mm > was * MM + GIVE;
                if is_lost {
                    note(Kind::LostSupport, Excess::at(low.point, mm));
                }
                highest = highest.max(low.height - was.max(0.0));
                self.totals.supports += 1;
                self.totals.supports_held += u32::from(!is_lost && sunk.is_none());
            }
        }
        self.totals.floor_samples += u32::from(is_judged);
        self.totals.floor_sunk += u32::from(is_sunk);
        self.sum_mm += (deepest + highest) * MM;
    }

    /// The mean of the greatest depth and the greatest rise. Millimetres.
    pub fn severity(&self) -> f32 {
        self.sum_mm / self.totals.floor_samples.max(1) as f32
    }
}
