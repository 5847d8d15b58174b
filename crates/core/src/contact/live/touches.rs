//! Reads what a hand is near to on the neutral body, and finds the same place on this one.

use bytemuck::cast_slice_mut;
use glam::{Affine3A, Vec3A, Vec4};

use super::figure::Figure;
use super::group::Group;
use super::shell::{ARMS, Depths, Filling, Gaps};
use crate::rig::lanes::LANES;
use crate::rig::smoothstep;

/// The balls of a hand.
pub(super) const HAND: usize = 2 * LANES;
/// Metres, on an adult: beyond the first the body has no say in where a hand goes, and beyond the second the other arm has none.
const RANGE: (f32, f32) = (0.2, 0.09);
/// Metres by which a ball may be further than the nearest and still count, and so many more for each that the nearest is away.
const ALMOST: (f32, f32) = (0.006, 0.4);
/// The same between two pieces.
const RIVAL: (f32, f32) = (0.06, 3.0);
/// Metres inside from which the nearest skin is looked up, and from which only that counts.
const DEEP: [f32; 2] = [-0.005, -0.025];
/// Metres within which a hand goes with the surface, and beyond which it only keeps its own side of it.
const LYING: [f32; 2] = [0.02, 0.1];

/// A point of a hand where the frame has it, and the way to where it belongs.
#[derive(Debug, Clone, Copy)]
pub(super) struct Touch {
    pub point: Vec3A,
    pub offset: Vec3A,
    /// The way out there, and the rotation vector by which that has turned from the neutral body's.
    pub normal: Vec3A,
    pub tilt: Vec3A,
    /// Metres between the two on the neutral body, negative if the hand is inside; and from 0 to 1, how much that matters.
    pub gap: f32,
    pub nearness: f32,
}

/// One hand where it belongs on the neutral body.
pub(super) struct Hand<'a> {
    pub meant: [Group; 2],
    filling: &'a Filling,
    /// The neutral hand's size over this one's, and the way back from there to the frame.
    size: f32,
    back: Affine3A,
    middle: Vec3A,
}

/// The neutral body, and the one that is being corrected.
pub(super) struct Figures<'a> {
    pub neutral: &'a Figure<'a>,
    pub depths: &'a [Option<Depths>],
    pub own: &'a Figure<'a>,
}

impl<'a> Hand<'a> {
    /// `onto_neutral` takes the `balls` there from where the frame has them.
    pub fn new(balls: &[Vec3A], filling: &'a Filling, onto_neutral: &Affine3A, size: f32) -> Self {
        let meant =
            [Group::moved(&balls[..LANES], onto_neutral), Group::moved(&balls[LANES..], onto_neutral)];
        let middle = meant[0].middle.midpoint(meant[1].middle);
        Self { meant, filling, size, back: onto_neutral.inverse(), middle }
    }

    /// On the body, on the other upper arm and on the other forearm. The nearness of one that it lacks is 0.
    pub fn touches(&self, figures: &Figures, side: usize) -> [Touch; 3] {
        let Figures { neutral, .. } = figures;
        let spread =
            self.meant[0].spread.max(self.meant[1].spread) + self.meant[0].middle.distance(self.middle);
        let (on_body, on_arm) = (RANGE.0 * neutral.shell.scale, RANGE.1 * neutral.shell.scale);
        let (mut rivals, mut count, mut least) = ([Touch::NONE; ARMS], 0, f32::MAX);
        for (number, _) in neutral.pieces(neutral.near(self.middle, on_body + spread) & ((1 << ARMS) - 1)) {
            // What is so much further than the nearest has no say.
            let range = on_body.min(least + rivalry(least));
            if let Some(touch) = self.touch(figures, number, [range, on_body]) {
                (rivals[count], count, least) = (touch, count + 1, least.min(touch.gap));
            }
        }
        let (mut touches, mut total) = ([Touch::NONE; 3], f32::MIN_POSITIVE);
        for rival in &rivals[..count] {
            let weight = rival.nearness * (1.0 - (rival.gap - least) / rivalry(least)).max(0.0).powi(2);
            total += weight;
            touches[0].toward(rival, weight / total);
        }
        let (near, first) = (neutral.near(self.middle, on_arm + spread), ARMS + 3 * (1 - side));
        for (number, _) in neutral.pieces(near & 3 << first) {
            if let Some(touch) = self.touch(figures, number, [on_arm; 2]) {
                touches[1 + number - first] = touch;
            }
        }
        touches
    }

    /// On one piece, if that is within `range`. Its nearness ends at `far`.
    fn touch(
        &self,
        Figures { neutral, depths, own }: &Figures,
        number: usize,
        [range, far]: [f32; 2],
    ) -> Option<Touch> {
        let (was, is) = (neutral.shell.pieces[number].as_ref()?, own.shell.pieces[number].as_ref()?);
        let (inward, reach) = (
            was.inward(neutral.palette, self.middle),
            range + self.filling.widest[0].max(self.filling.widest[1]),
        );
        let found = [
            was.map.gaps(&inward, &self.meant[0].centres, reach),
            was.map.gaps(&inward, &self.meant[1].centres, reach),
        ];
        if found.iter().all(Option::is_none) {
            return None;
        }
        let (mut all, mut gaps) = ([Gaps::FAR; 2], [Vec4::ZERO; HAND / 4]);
        for (group, (all, found)) in all.iter_mut().zip(&found).enumerate() {
            if let Some(found) = found {
                *all = *found;
            }
            if let Some(Some(depths)) = depths.get(number) {
                deepen(all, &self.meant[group], depths, &inward);
            }
            for (ball, gap) in
                cast_slice_mut::<_, f32>(&mut gaps)[group * LANES..][..LANES].iter_mut().enumerate()
            {
                *gap = all.distances.0[ball] - self.filling.radii[group * LANES + ball] * self.size;
            }
        }
        let least = gaps[0].min(gaps[1]).min(gaps[2].min(gaps[3])).min_element();
        (least < range).then_some(())?;

        let almost = ALMOST.0 + ALMOST.1 * least.max(0.0);
        // The centres, the skin under them and the way out there; then how far off they belong, and the shares alone.
        let mut sums = [Vec4::ZERO; 11];
        for (four, gaps) in gaps.into_iter().enumerate() {
            let part = |lanes: &[f32]| Vec4::from_slice(&lanes[4 * (four % 2)..]);
            let (Gaps { distances, normals }, centres) = (&all[four / 2], &self.meant[four / 2].centres);
            let share = (1.0 - (gaps - least) / almost).max(Vec4::ZERO);
            let (share, radii) = (share * share, Vec4::from_slice(&self.filling.radii[4 * four..]));
            for axis in 0..3 {
                let (centre, out) = (part(&centres[axis].0) * share, part(&normals[axis].0) * share);
                sums[axis] += centre;
                sums[3 + axis] += centre - out * part(&distances.0);
                sums[6 + axis] += out;
            }
            sums[9] += (gaps - least.min(0.0) + radii) * share;
            sums[10] += share;
        }
        let total = sums[10].element_sum().recip();
        let mean = |first: usize| {
            Vec3A::new(
                sums[first].element_sum(),
                sums[first + 1].element_sum(),
                sums[first + 2].element_sum(),
            ) * total
        };
        let (point, normal) = (self.back.transform_point3a(mean(0)), mean(6));
        let (place, turned) = is.twin(was, own.palette, inward.transform_point3a(mean(3)));
        let lying = smoothstep(LYING[1], LYING[0], least);
        let way = normal.lerp(turned, lying);
        let offset = place + way * (sums[9].element_sum() * total) - point;
        let nearness = smoothstep(far, 0.25 * far, least);
        Some(Touch { point, offset, normal: way, tilt: normal.cross(turned) * lying, gap: least, nearness })
    }
}

fn rivalry(least: f32) -> f32 {
    RIVAL.0 + RIVAL.1 * least.clamp(0.0, 1.0)
}

/// Gives the balls that are deep in a piece the way to the nearest skin.
#[inline]
fn deepen(gaps: &mut Gaps, group: &Group, depths: &Depths, inward: &Affine3A) {
    if gaps.distances.0.iter().all(|&it| it >= DEEP[0]) {
        return;
    }
    for lane in 0..LANES {
        let (distance, share) =
            (gaps.distances.0[lane], smoothstep(DEEP[0], DEEP[1], gaps.distances.0[lane]));
        if share > 0.0 {
            let (depth, way) = depths.at(inward.transform_point3a(group.centre(lane)));
            let out =
                gaps.normal(lane).lerp(inward.matrix3.transpose() * way / depth.max(1e-6), 0.95 * share);
            gaps.set(lane, distance + (-depth - distance) * share, out.normalize_or(gaps.normal(lane)));
        }
    }
}

impl Touch {
    pub const NONE: Self = Self {
        point: Vec3A::ZERO,
        offset: Vec3A::ZERO,
        normal: Vec3A::ZERO,
        tilt: Vec3A::ZERO,
        gap: 1.0,
        nearness: 0.0,
    };

    fn toward(&mut self, other: &Self, share: f32) {
        self.point = self.point.lerp(other.point, share);
        self.offset = self.offset.lerp(other.offset, share);
        self.normal = self.normal.lerp(other.normal, share);
        self.tilt = self.tilt.lerp(other.tilt, share);
        self.gap += (other.gap - self.gap) * share;
        self.nearness += (other.nearness - self.nearness) * share;
    }
}
