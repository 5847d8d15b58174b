//! Sunk hands and forearms, and lost touches.

use super::playback::Sample;
use super::posed::PosedSurface;
use super::runs::Runs;
use super::solid::SkinPoint;
use super::surface::Region;
use super::{Kind, MM, Tolerances, Totals};
use crate::rig::Side;

/// Where a hand touches the neutral body.
#[derive(Debug, Clone, Copy)]
pub(super) struct Touch {
    spot: SkinPoint,
    /// How far off it hovers, in metres.
    hover: f32,
}

pub(super) fn obstacles(side: Side) -> [Region; 2] {
    [Region::Trunk, Region::Arm(side.other())]
}

impl Touch {
    pub fn find(neutral: &PosedSurface, side: Side, tolerances: &Tolerances) -> Option<Self> {
        let hand = neutral.points(&neutral.surface.probes[side.index()].hand);
        let gap = neutral.least(&hand, obstacles(side), tolerances.touch / MM)?;
        Some(Self { spot: neutral.nearest_skin(gap.point, obstacles(side))?, hover: gap.distance.max(0.0) })
    }
}

/// Adds up the samples of both arms.
pub(super) struct Arms {
    tolerances: Tolerances,
    pub totals: Totals,
    /// The sum of every depth and miss.
    pub sum_mm: f32,
}

impl Arms {
    pub fn new(tolerances: Tolerances) -> Self {
        Self { tolerances, totals: Totals::default(), sum_mm: 0.0 }
    }

    pub fn sample(
        &mut self,
        posed: &PosedSurface,
        sample: &Sample,
        side: Side,
        touch: Option<Touch>,
        runs: &mut Runs,
    ) {
        let probes = &posed.surface.probes[side.index()];
        let (hand, forearm) = (posed.points(&probes.hand), posed.points(&probes.forearm));
        let deepest = |points: &[_]| posed.least(points, obstacles(side), 0.0);
        let mut is_beyond = |kind, mm: f32, tolerance, point| {
            self.sum_mm += mm.max(0.0);
            if mm > tolerance {
                let slot = || sample.nearest_slot(point, |part| !Region::Arm(side).holds(part));
                runs.add(kind, side, sample.number, mm, slot);
            }
            mm > tolerance
        };
        let Tolerances { hand_sunk, forearm_sunk, lost_touch, .. } = self.tolerances;

        let hand_depth = deepest(&hand).map(|gap| (-gap.distance * MM, gap.point));
        let is_sunk = hand_depth.is_some_and(|(mm, point)| is_beyond(Kind::HandSunk, mm, hand_sunk, point));
        let is_forearm_sunk = deepest(&forearm)
            .is_some_and(|gap| is_beyond(Kind::ForearmSunk, -gap.distance * MM, forearm_sunk, gap.point));
        let is_lost = touch.map(|Touch { spot, hover }| {
            let spot = posed.place(spot);
            let reach = hand.iter().map(|point| point.distance(spot)).fold(f32::MAX, f32::min);
            // A hand on the garment over that skin has kept its touch.
            let cover = deepest(&[spot]).map_or(0.0, |gap| -gap.distance);
            is_beyond(Kind::LostTouch, (reach - cover - hover) * MM, lost_touch, spot)
        });
        self.totals.add(&Totals {
            samples: 1,
            hand_sunk: is_sunk.into(),
            forearm_sunk: is_forearm_sunk.into(),
            touches: is_lost.is_some().into(),
            touches_held: (is_lost == Some(false) && !is_sunk).into(),
            deepest_hand_mm: hand_depth.map_or(0.0, |(mm, _)| mm),
            pop_mm: 0.0,
        });
    }
}
