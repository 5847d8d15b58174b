//! What is asked of the arms: the markup's holds, the touches that the pose shows, and room.

use glam::{Affine3A, Mat3A, Vec3A};

use super::figure::Figure;
use super::intent::HandIntent;
use super::limb::{Angles, Limb, Moved};
use super::pair::Task;
use super::rows::{RANGE, Rows, press_apart};
use super::shell::{ARMS, TRUNK};
use super::system::System;
use super::touches::{Figures, HAND, Hand, Touch};
use super::{MARGIN, Stage};
use crate::contact::hull::SEGMENTS;
use crate::motion::ticks::TICK;
use crate::rig::lanes::LANES;
use crate::rig::{Segment, Side, smoothstep};

/// The weight of a radian of the collarbone, the shoulder, the elbow and the wrist.
const STIFFNESS: [f32; 4] = [200.0, 15.0, 16.0, 6.0];
/// The most radians of the collarbone, the shoulder and the wrist.
const LIMITS: [f32; 3] = [0.22, 1.4, 0.66];
/// The weight of a metre too deep, for an upper arm, a forearm and a hand.
const FLESH: [f32; 3] = [1.5e4, 6e4, 3e5];
/// The weight of a metre from its place, of a hand that is near and of one that touches: straight out, and along the surface.
const NEAR: [f32; 2] = [2e3, 200.0];
const TOUCH: [f32; 2] = [1.5e4, 8e3];
/// Metres within which a hand touches, and beyond which it does not.
const TOUCHING: [f32; 2] = [0.025, 0.155];
/// The weight of a radian by which a hand turns from how the surface under it has.
const TILT: f32 = 12.0;
/// The weight of a metre between hands that lie together, and the metres between their middles within which they do, and beyond which not.
const TOGETHER: (f32, [f32; 2]) = (6e3, [0.12, 0.26]);
/// The weight of a metre and of a radian from what a hold keeps.
const HOLD: (f32, f32) = (1e7, 2e4);
/// The weight of a metre from its place, of a hand on the floor, and of one that another body's clip has sent elsewhere.
const PLANTED: f32 = 3e4;
const SHIFTED: f32 = 1e3;
/// The weight of a radian by which a hand on the floor tilts, and the metres within which it rests there, and beyond which not.
const LEVEL: f32 = 300.0;
const RESTING: [f32; 2] = [0.02, 0.08];
/// Metres beyond which a hand is not drawn along the surface.
const BESIDE: f32 = 0.12;
/// The share of those weights that a place on the other arm has.
const ON_ARM: f32 = 0.5;
/// How much two hands would rather part along the line between them than take the nearest way out of each other.
const LEANING: f32 = 0.8;
/// Metres by which the balls of two hands may overlap.
const FINGERS: f32 = 0.0012;

/// Seconds by which a hand's offset to its place lags, so that one which only brushes past is hardly drawn aside.
const SETTLING: f32 = 0.036;

/// A point of a hand is drawn by an offset, with weights along a normal and across it.
#[derive(Debug, Clone, Copy, Default)]
struct Pull {
    point: Vec3A,
    normal: Vec3A,
    offset: Vec3A,
    weights: [f32; 2],
}

/// What the hands were drawn by at the last tick. Vectors are as the hips saw them.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Settled {
    /// As in a [`Pull`], with how near the hand was and how surely it touched.
    pulls: [[(Vec3A, [f32; 2]); 3]; 2],
    spacing: Vec3A,
}

pub(super) struct Arms<'a> {
    stage: &'a Stage<'a>,
    figure: &'a Figure<'a>,
    limbs: [Limb<'a>; 2],
    hands: &'a [HandIntent; 2],
    /// By hand: on the body, the other upper arm and the other forearm.
    pulls: [[Pull; 3]; 2],
    palms: [Vec3A; 2],
    /// By hand: where its palm is to stay and the weight of a metre from there, and the same of its turn.
    places: [(Vec3A, f32); 2],
    tilts: [(Vec3A, f32); 2],
    /// From the right palm to the left, and the weight of a metre from that.
    spacing: (Vec3A, f32),
}

impl<'a> Arms<'a> {
    /// `keyed` is the pose on the neutral body. They were `settled` at the last tick, unless this is a fresh start.
    pub fn new(
        stage: &'a Stage<'a>,
        figures: &Figures<'a>,
        keyed: &[Affine3A],
        hands: &'a [HandIntent; 2],
        settled: &mut Settled,
        is_fresh: bool,
    ) -> Self {
        let (Stage { rig, model, shell, .. }, size) = (stage, figures.neutral.shell.hand / stage.shell.hand);
        let limb =
            |side: usize| Limb::new(&shell.arms[side], &rig.arms[side].limb, rig.arms[side].collar, stage);
        let palm =
            |side: Side| model[rig.arm(side).limb.end.index()].transform_point3a(stage.body.palm(side));
        let mut arms = Self {
            stage,
            figure: figures.own,
            limbs: [limb(0), limb(1)],
            hands,
            palms: [palm(Side::Left), palm(Side::Right)],
            pulls: Default::default(),
            places: Default::default(),
            tilts: Default::default(),
            spacing: Default::default(),
        };
        let hips = stage.palette[rig.hips.index()].matrix3;
        let (settling, mut meant) = (
            Settling {
                hips,
                into_hips: hips.inverse(),
                share: if is_fresh { 1.0 } else { TICK / (TICK + SETTLING) },
            },
            arms.palms,
        );
        for side in 0..2 {
            let (joint, shift) =
                (rig.arms[side].limb.end.index(), keyed[rig.hips.index()].matrix3 * hands[side].shift);
            let there = Affine3A {
                matrix3: keyed[joint].matrix3 * size,
                translation: keyed[joint].translation + shift,
            };
            let (onto_neutral, limb) = (there * model[joint].inverse(), &arms.limbs[side]);
            let hand = Hand::new(&limb.balls, limb.filling, &onto_neutral, size);
            let touches =
                if arms.openness(side) > 0.0 { hand.touches(figures, side) } else { [Touch::NONE; 3] };
            let bottom = |group: usize| hand.meant[group].bottom(&limb.filling.radii[group * LANES..], size);
            let planted = arms.stay(side, bottom(0).min(bottom(1)) - stage.ground.neutral_floor);
            arms.tilt(side, &touches[0], planted);
            arms.pull(side, &touches, &mut settled.pulls[side], &settling);
            meant[side] = onto_neutral.transform_point3a(arms.palms[side]);
        }
        arms.space((meant[0] - meant[1]) / size, &mut settled.spacing, &settling);
        arms
    }

    /// From 0 to 1: how far a hand is to be laid here. Tailoring has laid it already, and holds outrank touches.
    fn openness(&self, side: usize) -> f32 {
        let HandIntent { tailored, free, world, .. } = self.hands[side];
        (1.0 - tailored) * (1.0 - free) * (1.0 - world)
    }

    /// Sets where a palm is to stay, whose hand is this `height` over the neutral body's floor. Returns how surely it rests there.
    fn stay(&mut self, side: usize, height: f32) -> f32 {
        let (Stage { rig, model, ground, .. }, hand) = (self.stage, &self.hands[side]);
        let planted = smoothstep(RESTING[1], RESTING[0], height) * self.openness(side) * ground.firmness;
        let rise =
            if planted > 0.0 { ground.floor + height.max(0.0) - self.limbs[side].bottom(HAND) } else { 0.0 };
        let shift = model[rig.hips.index()].matrix3 * hand.shift * (1.0 - hand.steered);
        let (held, borne) = (HOLD.0 * hand.world.powi(8), PLANTED * planted * planted);
        let sent = SHIFTED * smoothstep(0.0, 0.05, shift.length()) * self.openness(side);
        let offset =
            (Vec3A::Y * (rise * borne - ground.lift * held) + shift * sent) / (held + borne + sent).max(1e-9);
        self.places[side] = (self.palms[side] + offset, held + borne + sent);
        planted
    }

    fn tilt(&mut self, side: usize, touch: &Touch, planted: f32) {
        let lying = TILT * touch.nearness * self.openness(side);
        let weight = lying + HOLD.1 * self.hands[side].aim.powi(8) + LEVEL * planted;
        self.tilts[side] =
            (touch.tilt * ((1.0 - self.hands[side].steered) * lying / weight.max(1e-9)), weight);
    }

    fn pull(
        &mut self,
        side: usize,
        touches: &[Touch; 3],
        settled: &mut [(Vec3A, [f32; 2]); 3],
        settling: &Settling,
    ) {
        let scale = self.stage.shell.scale;
        for (index, (touch, (was, [near, touching]))) in touches.iter().zip(settled).enumerate() {
            if touch.nearness.max(*near) < 1e-3 {
                (*was, *near, *touching) = (Vec3A::ZERO, 0.0, 0.0);
                continue;
            }
            let within = |far: f32| smoothstep(far * scale, TOUCHING[0] * scale, touch.gap);
            // From afar a hand only keeps its distance, so an arm that hangs straight stays straight.
            let normal = touch.normal.normalize_or(Vec3A::Y);
            let out = normal * touch.offset.dot(normal);
            let offset = settling.of(was, out * touch.nearness + (touch.offset - out) * within(BESIDE));
            *near += (touch.nearness - *near) * settling.share;
            *touching += (within(TOUCHING[1]) - *touching) * settling.share;
            let share = self.openness(side) * if index > 0 { ON_ARM } else { 1.0 };
            let weight = |way: usize| share * (NEAR[way] * *near + TOUCH[way] * *touching * *touching);
            let point = if touch.nearness > 0.0 { touch.point } else { self.palms[side] };
            self.pulls[side][index] = Pull { point, normal, offset, weights: [weight(0), weight(1)] };
        }
    }

    /// `meant` leads from the right palm to the left on the neutral body.
    fn space(&mut self, meant: Vec3A, settled: &mut Vec3A, settling: &Settling) {
        let ([close, far], scale, now) = (TOGETHER.1, self.stage.shell.scale, self.palms[0] - self.palms[1]);
        let near = smoothstep(far * scale, close * scale, meant.length());
        let together = TOGETHER.0 * near * near * self.openness(0).min(self.openness(1));
        let (change, held) = (
            settling.of(settled, (meant - now) * near),
            HOLD.0 * self.hands[0].spacing.max(self.hands[1].spacing).powi(8),
        );
        self.spacing = (now + change * (together / (held + together).max(1e-9)), held + together);
    }
}

/// How offsets catch up in one tick.
struct Settling {
    hips: Mat3A,
    into_hips: Mat3A,
    share: f32,
}

impl Settling {
    /// Moves one that `was` so, as the hips saw it, toward what it `is`. Returns that in model space.
    fn of(&self, was: &mut Vec3A, is: Vec3A) -> Vec3A {
        *was += (self.into_hips * is - *was) * self.share;
        self.hips * *was
    }
}

impl Task for Arms<'_> {
    fn limbs(&self) -> &[Limb<'_>; 2] {
        &self.limbs
    }

    fn posture(&self) -> (Angles, [f32; 3]) {
        let [collar, upper, bend, end] = STIFFNESS;
        (Angles::new(collar, upper, bend, end), LIMITS)
    }

    fn add_goals(&self, moved: &[Moved; 2], system: &mut System) {
        for side in 0..2 {
            let mut rows = Rows { system, moved, side };
            for (pull, carrier) in
                self.pulls[side].iter().zip([None, Some(Segment::Upper), Some(Segment::Lower)])
            {
                if pull.weights[0] > 0.0 {
                    rows.draw(pull.point, (pull.point + pull.offset, carrier), pull.normal, pull.weights);
                }
            }
            let ((place, weight), (tilt, turning)) = (self.places[side], self.tilts[side]);
            rows.place(self.palms[side], place, [weight; 2]);
            rows.turn(tilt, turning);
        }
        Rows { system, moved, side: 0 }.space(self.palms, self.spacing.0, self.spacing.1);
    }

    fn add_flesh(&self, moved: &[Moved; 2], system: &mut System) {
        let (figure, groups) =
            (self.figure, [moved[0].groups(&self.limbs[0]), moved[1].groups(&self.limbs[1])]);
        let ([left, right], lean) = (self.hands, self.spacing.0.normalize_or_zero());
        // Hands that keep both their aim and their spacing lie on each other just as they were keyed.
        let apart = 1.0 - left.spacing.max(right.spacing) * left.aim * right.aim;
        for side in (0..2).filter(|&side| self.hands[side].free < 1.0) {
            let (mut rows, filling) = (Rows { system, moved, side }, self.limbs[side].filling);
            // Tailoring has minded the skin between the balls, and a hold outranks flesh.
            let (trusted, firmness) =
                (MARGIN * self.hands[side].tailored, 1.0 - 0.98 * self.hands[side].world.powi(8));
            let (own_arm, other_arm) = (7 << (ARMS + 3 * side), ARMS + 3 * (1 - side));
            // Both groups of the hand meet the trunk as it is carried by their middle.
            let mut into_trunk = None;
            for (number, group) in groups[side].iter().enumerate() {
                let range = filling.widest[number] + RANGE;
                for (index, piece) in
                    figure.pieces(figure.near(group.middle, group.spread + range) & !own_arm)
                {
                    let carrier = index.checked_sub(other_arm).map(|it| SEGMENTS[it]);
                    let inward = match carrier {
                        Some(it) => {
                            (moved[1 - side].segments[it as usize] * piece.carried(figure.palette)).inverse()
                        }
                        None if index == TRUNK && number < 2 => *into_trunk.get_or_insert_with(|| {
                            piece.inward(
                                figure.palette,
                                groups[side][0].middle.midpoint(groups[side][1].middle),
                            )
                        }),
                        None => piece.inward(figure.palette, group.middle),
                    };
                    let Some(mut gaps) = piece.map.gaps(&inward, &group.centres, range) else { continue };
                    // The nearest ways out of a finger that is stuck through a palm cancel, so all lean one way.
                    for lane in (0..LANES).filter(|_| carrier == Some(Segment::End)) {
                        let way_out = gaps.normal(lane) + lean * (LEANING * (1.0 - 2.0 * side as f32));
                        gaps.set(lane, gaps.distances.0[lane], way_out.normalize_or_zero());
                    }
                    rows.press(filling, number, group, &gaps, trusted, carrier, |segment| match segment {
                        // Under a raised arm it is the neck and the shoulder that give.
                        Segment::Upper if index != TRUNK => 0.2 * FLESH[0],
                        _ => {
                            FLESH[segment as usize]
                                * if segment == Segment::End { firmness } else { 1.0 }
                                * if carrier.is_some() { apart } else { 1.0 }
                        }
                    });
                }
                rows.keep_over(filling, number, group, self.stage.ground.level - trusted, FLESH[2]);
            }
        }
        if apart > 0.0 {
            let trusted = 0.2 * MARGIN * left.tailored.min(right.tailored);
            let flesh = (FLESH[2] * apart, FINGERS + trusted, LEANING);
            press_apart(system, moved, &self.limbs, &groups, 0..2, flesh, lean);
        }
    }
}
