//! What a skirt's knots meet in one step: the seat and the floor, the hands, and last of all the legs.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::{Affine3A, Vec3A};

use super::profile::{Bones, GROIN};
use super::ring::{Columns, Ring};
use super::{MARGIN, Row, Skirt};
use crate::rig::smoothstep;
use crate::secondary::clock::Moment;

/// Cosines of the thighs' angle from the vertical: a seat rises to them between these. It is level until they slope by the last.
const SITTING: [f32; 3] = [0.85, 0.55, 0.12];
/// It is lower by this share of its depth for each unit of their slope, as one who perches sits on the backs of the thighs.
const PERCHED: f32 = 0.6;
/// How far down the thighs a seat bears them, and the slopes between which it ceases to.
pub(super) const EDGE: f32 = 0.6;
const STEEP: [f32; 2] = [0.35, 0.8];
/// Metres by which cloth keeps further off a bent leg's knee, which it folds over, and from what share of the bone on.
const KNEE: [f32; 2] = [0.018, 0.85];
/// Metres of its margin that a knot gives up where it is sat on, and the least that it stays over the floor.
const SQUEEZE: f32 = 0.004;
/// The same under a hand.
const PRESSED: f32 = 0.003;
/// On a seat it is gathered to within this many of the thighs' radii, and metres.
const GATHERED: [f32; 2] = [1.25, 0.04];
/// A knot keeps further off where its cloth is stretched, as a straight edge would cut a leg. This is the share of the edge's
/// square that is added to the radius's: standing, and seated, when the legs are still. A shin always has the last.
const CHORD: [f32; 3] = [0.18, 0.11, 0.05];
/// A hand's half thickness and its radius, in metres, and how steeply cloth rises beyond that.
const HAND: [f32; 3] = [0.025, 0.063, 12.0];
/// What is left of the depth of its folds where it lies on a leg, and within how many metres of that they flatten.
const FLATTENED: f32 = 0.4;
const LYING: f32 = 0.05;

/// The ends of the thighs and of the shins, and the palms.
pub(super) struct Limbs {
    pub legs: [Bones; 2],
    pub palms: [Vec3A; 2],
}

pub(super) struct Obstacles {
    limbs: Limbs,
    /// For each thigh: 1 as it rests, and 0 once it has swung away.
    at_rest: [f32; 2],
    up: Vec3A,
    floor: f32,
    /// The seat's height under the hips, and how it falls for each metre from those.
    seat: f32,
    /// It falls no lower than this, where it bears the thighs.
    edge: f32,
    hips: Vec3A,
    slope: Vec3A,
    /// How far the thighs lie on it, from 0 to 1.
    borne: f32,
    chord: f32,
}

impl Obstacles {
    /// Nobody says where a seat is. It is taken to be under whoever has both thighs raised, as is a bed under one who lies.
    #[inline(always)]
    pub fn new(skirt: &Skirt, limbs: Limbs, hips: &Affine3A, moment: &Moment) -> Self {
        let (up, [left, right]) = (-moment.down, limbs.legs[0]);
        let thighs = [(left[1] - left[0]).normalize_or_zero(), (right[1] - right[0]).normalize_or_zero()];
        let seated = smoothstep(SITTING[0], SITTING[1], -thighs[0].dot(up).min(thighs[1].dot(up)));
        let mean = (thighs[0] + thighs[1]).normalize_or_zero();
        let fall = (-mean.dot(up) - SITTING[2]).max(0.0) / (1.0 - mean.dot(up).powi(2)).max(0.1);
        let under_edge = |[hip, knee]: [Vec3A; 2]| hip.lerp(knee, EDGE).dot(up);
        Self {
            at_rest: thighs.map(|thigh| smoothstep(0.85, 0.99, -thigh.dot(hips.matrix3.y_axis))),
            floor: moment.floor + SQUEEZE,
            seat: left[0].dot(up).min(right[0].dot(up))
                - skirt.seat[0] * (1.0 + PERCHED * fall)
                - (1.0 - seated) * 0.5,
            edge: under_edge(left).min(under_edge(right))
                - skirt.seat[1]
                - smoothstep(STEEP[0], STEEP[1], fall) * 0.2
                - (1.0 - seated) * 0.5,
            hips: left[0].midpoint(right[0]),
            slope: mean.reject_from_normalized(up) * fall,
            borne: seated * smoothstep(STEEP[1], STEEP[0], fall),
            chord: CHORD[0] + (CHORD[1] - CHORD[0]) * seated,
            limbs,
            up,
        }
    }

    /// Where knots end up, and what is left of the depth of their folds. `width` is the edge beside each at rest, and
    /// `stretch` the square of the longer one now, less half of that at rest.
    #[inline(always)]
    pub fn clear<S: Simd>(
        &self,
        simd: S,
        &Row { segment, ref profiles, .. }: &Row,
        mut at: Ring<S>,
        width: f32x16<S>,
        stretch: f32x16<S>,
    ) -> (Ring<S>, f32x16<S>) {
        let (up, chord) = (Ring::splat(simd, self.up), stretch * self.chord);
        let ahead = (at - Ring::splat(simd, self.hips)).dot(Ring::splat(simd, self.slope)).max(0.0);
        let [seat, edge] = if segment == 0 { [self.seat, self.edge.min(self.seat)] } else { [f32::MIN; 2] };
        let lift = ((-ahead + seat).max(edge.max(self.floor + MARGIN)) - at.dot(up)).max(0.0);
        at = up.mul_add(lift, at);

        for bone in &self.limbs.legs[1 - segment] {
            let (foot, radius, _) = on_bone(simd, bone, &profiles[1 - segment], 1.0, at);
            let radius = radius.mul_add(radius, (width * width).mul_add(CHORD[2], chord)).sqrt();
            at = (at - foot).mul_add((radius / (at - foot).length() - 1.0).max(0.0), at);
        }

        let ([left, right], profile) = (&self.limbs.legs[segment], &profiles[segment]);
        let (left, left_radius, left_knee) = on_bone(simd, left, profile, self.at_rest[0], at);
        let (right, right_radius, right_knee) = on_bone(simd, right, profile, self.at_rest[1], at);
        let web = right - left;
        let across = ((at - left).dot(web) / (web.dot(web) + 1e-12)).max(0.0).min(1.0);
        let (foot, radius) =
            (web.mul_add(across, left), (right_radius - left_radius).mul_add(across, left_radius));
        let was = (at - foot).length();
        let out = (at - foot) * was.recip();

        let mut height = was - (lift * 2.0).min(was - radius.mul_add(GATHERED[0], GATHERED[1])).max(0.0);
        let least = (right_knee - left_knee).mul_add(across, left_knee) + radius;
        height = height.max((least.mul_add(least, chord).sqrt() - lift * self.borne).max(radius - SQUEEZE));
        for palm in self.limbs.palms {
            let off = Ring::splat(simd, palm) - at;
            let (over, reach) = (off.dot(out), off.dot(off) - HAND[1] * HAND[1]);
            let ceiling = (reach - over * over).max(0.0).mul_add(HAND[2], was + over - HAND[0]);
            // A hand on the legs' other side presses nothing here.
            height = height.min((was + over).simd_gt(0.0).select(ceiling, height));
        }
        height = height.max((radius - PRESSED).mul_add(radius - PRESSED, chord * 0.5).sqrt());

        let at_rest = across.mul_add(self.at_rest[1] - self.at_rest[0], self.at_rest[0]);
        let free = ((height - radius - MARGIN) * LYING.recip()).min(1.0).max(at_rest);
        at = out.mul_add(height, foot);
        (up.mul_add((-at.dot(up) + self.floor).max(0.0), at), free.mul_add(1.0 - FLATTENED, FLATTENED))
    }
}

/// The nearest point of a bone, the height of a profile there, and the room for the knee. As far as the bone is `at_rest`, cloth may be as tight as it was cut.
#[inline(always)]
fn on_bone<S: Simd>(
    simd: S,
    &[start, end]: &[Vec3A; 2],
    [base, rise, bend, tight]: &[Columns; 4],
    at_rest: f32,
    at: Ring<S>,
) -> (Ring<S>, f32x16<S>, f32x16<S>) {
    let (from, bone) = (Ring::splat(simd, start), end - start);
    let along = (at - from).dot(Ring::splat(simd, bone / (bone.length_squared() + 1e-12))).max(0.0).min(1.0);
    let (station, base) = (along.max(GROIN), tight.load(simd).mul_add(-at_rest, base.load(simd)));
    let knee = (along - KNEE[1]).max(0.0) * (KNEE[0] / (1.0 - KNEE[1]) * (1.0 - at_rest));
    let height = station.mul_add(bend.load(simd), rise.load(simd)).mul_add(station, base);
    (Ring::splat(simd, bone).mul_add(along, from), height, knee)
}
