//! The costs of a part that is inside another, and of one that should lie on another and does not.

use glam::Vec3A;

use super::Solver;
use super::equations::{NormalEquations, one_sided};
use super::flesh::NEARLY;
use super::rounds::Phase;
use super::state::FrameState;
use crate::rig::smoothstep;

/// The weight of a metre between two parts that lie on each other, and the metres beyond which that pull stops growing.
const RESTING: (f32, f32) = (1e4, 0.01);
/// Metres up to which the gap between two puppets' parts is measured, so that they are passed over until they have moved that far.
const FORESIGHT: f32 = 0.05;

/// The balls of one part are kept out of another.
#[derive(Debug, Clone, Copy)]
pub(in crate::contact) struct Pair {
    pub parts: [usize; 2],
    pub weight: f32,
    /// Whether the second is so thin that the first may be stuck right through it.
    pub is_thin: bool,
}

/// A [`Pair`] in one frame.
#[derive(Debug, Clone, Copy, Default)]
pub(in crate::contact) struct PairState {
    /// The metres by which the two may overlap further.
    pub leeway: f32,
    /// The first would rather give way in this direction, if it is on that side already. The longer, the more so.
    pub aside: Vec3A,
    /// The same, whichever side it is on.
    pub lean: Vec3A,
    /// From 0 to 1: how surely the first lies on the second. Above 1 it is drawn there the harder, and from afar.
    pub resting: f32,
}

impl Solver {
    /// As [`Solver::push_out`], for the pairs.
    pub(super) fn push_apart(
        &mut self,
        state: &mut FrameState,
        equations: &mut NormalEquations,
        depths: &mut [f32],
    ) {
        let Self { linkage, row, phase, .. } = self;
        state.clear_until.resize(self.pairs.len(), 0.0);
        for (own, part) in state.parts.iter_mut().zip(&self.parts).filter(|_| linkage.shares.len() > 1) {
            own.travel_to(linkage.skin(part.joint));
        }
        for (index, &Pair { parts, weight: share, is_thin }) in self.pairs.iter().enumerate() {
            let travelled = state.parts[parts[0]].travelled + state.parts[parts[1]].travelled;
            if travelled < state.clear_until[index] {
                continue;
            }
            let [(part, own), (obstacle, other)] =
                parts.map(|index| (&self.parts[index], &state.parts[index].balls));
            let PairState { leeway, aside, lean, resting } =
                state.pairs.get(index).copied().unwrap_or_default();
            let (skin, other_skin) = (linkage.skin(part.joint), linkage.skin(obstacle.joint));
            let apart = skin.transform_point3a(own.centre) - other_skin.transform_point3a(other.centre);
            let is_own = linkage.puppet_of(part.chain) == linkage.puppet_of(obstacle.chain);
            let mut clear = |gap: f32| {
                state.clear_until[index] = if is_own || resting > 0.0 { 0.0 } else { travelled + gap }
            };
            let gap = apart.length() - own.radius - other.radius + leeway.min(0.0);
            if gap > 0.0 && resting <= 1.0 {
                clear(gap);
                continue;
            }
            let chains = [part.chain, obstacle.chain].map(|chain| &state.chains[chain]);
            let (keeps, bulge, kept) = match is_own {
                true => (&part.from_parts, obstacle.flesh.bulge, chains[0].apart),
                false => (&part.from_others, 0.0, 1.0),
            };
            let held = kept * (1.0 - chains[0].free.min(chains[1].free));
            if held == 0.0 {
                continue;
            }
            // The nearest ways out of a finger that is stuck through a palm cancel, so at first all lean one way.
            let lean =
                lean + apart.normalize_or_zero() * if is_thin && *phase == Phase::Loose { 0.8 } else { 0.0 };
            let into_other = other_skin.inverse() * *skin;
            let mut add = |there: Vec3A, way_out: Vec3A, residual: f32, weight: f32| {
                let centre = other_skin.transform_point3a(there);
                linkage.add_motion(part.joint, centre, way_out, row);
                linkage.add_motion(obstacle.joint, centre, -way_out, row);
                equations.add(row, residual, weight * held);
            };
            let away = |there: Vec3A, met: usize| {
                (other_skin.matrix3 * (there - other.centre_of(met))).normalize_or_zero()
            };
            let mut least = if is_own { NEARLY } else { FORESIGHT };
            for (ball, keeps) in keeps.iter().enumerate() {
                let (there, keeps) =
                    (into_other.transform_point3a(own.centre_of(ball)), keeps + bulge - leeway);
                let Some((met, distance)) = other.nearest_within(there, keeps + least.max(NEARLY)) else {
                    continue;
                };
                least = least.min(distance - keeps);
                if distance >= keeps + NEARLY {
                    continue;
                }
                let away = away(there, met);
                let aside = aside * smoothstep(-0.3, 0.2, away.dot(aside.normalize_or_zero()));
                let (residual, weight) = part.flesh.pressure(*phase, distance - keeps);
                add(there, (away + lean + aside).normalize_or_zero(), residual, weight * share);
                depths[part.chain] =
                    depths[part.chain].max((keeps - distance) * f32::from(part.flesh.is_firm));
            }
            clear(least - NEARLY);
            // Parts that overlap are not drawn together.
            if resting > 0.0
                && (is_own || least > 0.0)
                && let Some(([ball, met], gap)) = own.gap_to(other, &into_other, keeps.len())
            {
                let (there, (residual, share)) =
                    (into_other.transform_point3a(own.centre_of(ball)), one_sided(NEARLY - gap, 0.002));
                add(
                    there,
                    -away(there, met),
                    residual,
                    RESTING.0 * resting * share / (-residual / RESTING.1).max(1.0),
                );
            }
        }
    }
}
