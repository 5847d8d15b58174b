//! Sunk hands and forearms, lost touches, and arms that no longer read as the clip's.

use glam::Vec3A;

use super::meaning::{Meant, Pose, Spot, Touch, obstacles};
use super::playback::Sample;
use super::posed::PosedSurface;
use super::reach::can_reach;
use super::runs::{Excess, Runs};
use super::solid::Gap;
use super::surface::Region;
use super::{Kind, MM, Tolerances, Totals};
use crate::contact::{GUESS, SourceKind};
use crate::rig::Side;

/// Metres from the hand at which a prop's aim is given as a distance.
const PROP: f32 = 0.5;

/// Adds up the samples of both arms.
pub(super) struct Arms {
    tolerances: Tolerances,
    /// How far the source body may be out about a place.
    guess_mm: f32,
    pub totals: Totals,
    /// The sum of every depth and miss.
    pub sum_mm: f32,
}

impl Arms {
    pub fn new(tolerances: Tolerances, source: SourceKind) -> Self {
        let guess_mm = if source == SourceKind::StandIn { GUESS.0 * MM } else { 0.0 };
        Self { tolerances, guess_mm, totals: Totals::default(), sum_mm: 0.0 }
    }

    /// A hand that `is_engaged` in a scene leaves its own touch, and goes as high as it must.
    pub fn sample(
        &mut self,
        posed: &PosedSurface,
        sample: &Sample,
        side: Side,
        meant: &Meant,
        is_engaged: bool,
        runs: &mut Runs,
    ) {
        let (probes, tolerances) = (&posed.surface.probes[side.index()], self.tolerances);
        let (hand, forearm) = (posed.points(&probes.hand), posed.points(&probes.forearm));
        let mut note = |kind, excess: Excess| {
            let slot = || sample.nearest_slot(excess.point, |part| !Region::Arm(side).holds(part));
            runs.add(kind, side, sample.number, excess, slot);
        };
        let mut sunk = |kind, gap: Option<Gap>, tolerance: f32, keyed: f32| {
            let (mm, point) = gap.map_or((0.0, Vec3A::ZERO), |gap| (-gap.distance * MM, gap.point));
            let excess = Excess::sunk(point, mm, tolerance, keyed).inspect(|&excess| note(kind, excess));
            (excess.is_some(), mm)
        };
        let [hand_gap, forearm_gap] =
            [&hand, &forearm].map(|points| posed.least(points, obstacles(side), 0.0));
        let (is_sunk, hand_mm) = sunk(Kind::HandSunk, hand_gap, tolerances.hand_sunk, meant.depths[0]);
        let (is_forearm_sunk, forearm_mm) =
            sunk(Kind::ForearmSunk, forearm_gap, tolerances.forearm_sunk, meant.depths[1]);
        self.sum_mm += hand_mm + forearm_mm;

        let is_lost = meant.touch.filter(|_| !is_engaged).map(|touch| {
            let own = self.miss(posed, side, &hand, &touch);
            let edited = sample
                .edited_touch(side)
                .filter(|_| own.1)
                .map(|place| self.miss_of_edit(posed, side, &hand, place));
            let (mm, is_lost, point) = edited.unwrap_or(own);
            self.sum_mm += mm.max(0.0);
            if is_lost {
                let most_lift = meant.pose.lift + tolerances.drift.to_radians();
                let is_excused = !can_reach(posed, sample, side, point, most_lift);
                note(Kind::LostTouch, Excess { is_excused, ..Excess::at(point, mm) });
            }
            is_lost
        });
        self.totals.add(&Totals {
            samples: 1,
            hand_sunk: is_sunk.into(),
            forearm_sunk: is_forearm_sunk.into(),
            touches: is_lost.is_some().into(),
            touches_held: (is_lost == Some(false) && !is_sunk).into(),
            deepest_hand_mm: hand_mm,
            ..Totals::default()
        });

        let (rig, pose) = (&posed.surface.rig, Pose::of(posed.surface, sample, side));
        let chain = rig.arm(side).limb.chain(sample.frame.model());
        let drift = pose.drift_from(&meant.pose);
        if drift.to_degrees() > tolerances.drift && !is_engaged {
            note(Kind::Drift, Excess::turned(chain.middle, drift, chain.root.distance(chain.middle)));
        }
        let aim = meant.aim.map_or(0.0, |aim| aim.angle_between(pose.aim));
        if aim.to_degrees() > tolerances.aim {
            note(Kind::Aim, Excess::turned(chain.end, aim, PROP));
        }
    }

    /// As [`Arms::miss`], for a touch that an edit has given to the skin that is nearest to another `place`.
    fn miss_of_edit(
        &self,
        posed: &PosedSurface,
        side: Side,
        hand: &[Vec3A],
        place: Vec3A,
    ) -> (f32, bool, Vec3A) {
        let gap =
            |points: &[Vec3A]| posed.least(points, obstacles(side), f32::MAX).map_or(0.0, |gap| gap.distance);
        let reach = hand.iter().map(|point| point.distance(place)).fold(f32::MAX, f32::min);
        let mm = (reach - gap(&[place]).abs()).max(gap(hand)) * MM;
        (mm, mm > self.tolerances.lost_touch, place)
    }

    /// The millimetres by which a hand misses a touch, whether that loses it, and where it should be.
    fn miss(&self, posed: &PosedSurface, side: Side, hand: &[Vec3A], touch: &Touch) -> (f32, bool, Vec3A) {
        let reach = |spot: Vec3A| hand.iter().map(|point| point.distance(spot)).fold(f32::MAX, f32::min);
        let spot = match touch.spot {
            Spot::Skin(spot) => posed.place(spot),
            Spot::OtherHand => {
                let other = posed.points(&posed.surface.probes[side.other().index()].hand).into_iter();
                other.map(|spot| (reach(spot), spot)).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1
            }
        };
        // A hand on the garment over that skin has kept its touch.
        let cover = posed.least(&[spot], obstacles(side), 0.0).map_or(0.0, |gap| -gap.distance);
        let mm = (reach(spot) - cover - touch.hover) * MM;
        let Tolerances { lost_touch, place, .. } = self.tolerances;
        let is_aloft = || posed.least(hand, obstacles(side), touch.hover + lost_touch / MM).is_none();
        let is_lost = mm > lost_touch
            && touch.scale.is_none_or(|scale| mm > place * scale + self.guess_mm || is_aloft());
        (mm, is_lost, spot)
    }
}
