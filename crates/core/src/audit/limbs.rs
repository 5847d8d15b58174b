//! Upper arms and thighs inside the trunk, and legs inside each other. Only skin counts.

use super::playback::Sample;
use super::posed::PosedSurface;
use super::runs::{Excess, Runs};
use super::solid::Gap;
use super::surface::Region;
use super::{Kind, MM, Surface, Tolerances, Totals};
use crate::contact::Lane;
use crate::rig::Side;

/// Metres, by side and [`Overlap`].
pub(super) type Depths = [[f32; 3]; 2];

/// A piece of a limb, and what it must stay out of.
#[derive(Debug, Clone, Copy)]
pub(super) enum Overlap {
    UpperArm,
    Thigh,
    Leg,
}

impl Overlap {
    pub const ALL: [Self; 3] = [Self::UpperArm, Self::Thigh, Self::Leg];

    pub fn kind(self) -> Kind {
        [Kind::UpperArmSunk, Kind::ThighSunk, Kind::LegSunk][self as usize]
    }

    pub fn probes(self, surface: &Surface, side: Side) -> &[u32] {
        let probes = &surface.probes[side.index()];
        [&probes.upper_arm, &probes.thigh, &probes.leg][self as usize]
    }

    pub fn obstacle(self, side: Side) -> Region {
        [Region::Torso, Region::Torso, Region::Leg(side.other())][self as usize]
    }

    /// Its deepest point, if that is more than `beyond` metres inside.
    fn deepest(self, posed: &PosedSurface, side: Side, beyond: f32) -> Option<Gap> {
        posed.least(&posed.points(self.probes(posed.surface, side)), [self.obstacle(side)], -beyond)
    }
}

/// How much deeper each limb is than `at_rest` says.
pub(super) fn depths(posed: &PosedSurface, at_rest: &Depths) -> Depths {
    Side::BOTH.map(|side| {
        Overlap::ALL.map(|overlap| {
            let at_rest = at_rest[side.index()][overlap as usize];
            overlap.deepest(posed, side, at_rest).map_or(0.0, |gap| -gap.distance - at_rest)
        })
    })
}

/// Adds up the samples of the upper arms and the legs.
pub(super) struct Limbs {
    /// By overlap.
    tolerances: [f32; 3],
    /// On the neutral body. That much is the character's doing, not the clip's.
    at_rest: Depths,
    pub totals: Totals,
    /// The sum of every depth beyond that at rest, and the number of samples, by overlap.
    sums: [(f32, u32); 3],
}

impl Limbs {
    pub fn new(tolerances: &Tolerances, at_rest: Depths) -> Self {
        let tolerances = [tolerances.upper_arm_sunk, tolerances.thigh_sunk, tolerances.leg_sunk];
        Self { tolerances, at_rest, totals: Totals::default(), sums: Default::default() }
    }

    /// `keyed` is what the animator left on the source body, beyond what that has at rest.
    pub fn sample(&mut self, posed: &PosedSurface, sample: &Sample, keyed: &Depths, runs: &mut Runs) {
        for side in Side::BOTH {
            let mut is_sunk = |overlap: Overlap| {
                let index = overlap as usize;
                let [at_rest, keyed] = [&self.at_rest, keyed].map(|depths| depths[side.index()][index]);
                self.sums[index].1 += 1;
                let Some(gap) = overlap.deepest(posed, side, at_rest) else { return false };
                let mm = (-gap.distance - at_rest) * MM;
                self.sums[index].0 += mm;
                let excess = Excess::sunk(gap.point, mm, self.tolerances[index], keyed);
                let Some(excess) = excess else { return false };
                let slot = || sample.nearest_slot(gap.point, |part| overlap.obstacle(side).holds(part));
                runs.add(
                    overlap.kind(),
                    side,
                    sample.number,
                    Excess { mm: -gap.distance * MM, ..excess },
                    slot,
                );
                true
            };
            if !sample.is_free(Lane::Hand(side)) {
                self.totals.upper_arm_sunk += u32::from(is_sunk(Overlap::UpperArm));
            }
            if !sample.is_free(Lane::Leg(side)) {
                self.totals.leg_samples += 1;
                self.totals.thigh_sunk += u32::from(is_sunk(Overlap::Thigh));
                self.totals.leg_sunk += u32::from(is_sunk(Overlap::Leg));
            }
        }
    }

    /// The mean depths of the upper arm, the thigh and the leg, added up. Millimetres.
    pub fn severity(&self) -> f32 {
        self.sums.iter().map(|&(mm, samples)| mm / samples.max(1) as f32).sum()
    }
}
