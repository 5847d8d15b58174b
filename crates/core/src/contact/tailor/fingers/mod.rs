//! The last pass: fingers lie along whatever their hand is on, and close round what it holds.
//!
//! An arm is solved with its hand opened flat, so that the palm comes down. Each finger then curls back by itself.

mod curl;
mod lying;

use glam::{Affine3A, Vec3A};

use self::curl::{Bone, Effort, curl};
pub(super) use self::lying::Lying;
use self::lying::curl_further;
use super::Fitting;
use super::arms::FLESH;
use crate::contact::hull::{ArmProbes, DigitProbes, Hull};
use crate::contact::solver::Obstacles;
use crate::contact::source::filter;
use crate::contact::tailored::Tailored;
use crate::contact::{Frame, Pose};
use crate::motion::smoothed;
use crate::rig::{Knuckle, Side, smoothstep};

/// The weight of a metre between a fingertip and what it lies on, and between the rest of a flat finger and that.
const TIP: f32 = 8e3;
const ALONG: f32 = 1.5e3;
/// A finger that hangs over the edge of a thigh does not hook back to it, and one that an animator has posed stays nearer
/// to that. One closes right round a handle.
const LYING: Effort = Effort { reach: 0.05, further: 0.45, hover: 0.002 };
const POSED: Effort = Effort { reach: 0.035, further: 0.2, ..LYING };
const HOLDING: Effort = Effort { reach: 0.2, further: 2.0, hover: -0.002 };
/// Metres within which surfaces are looked for.
const RANGE: f32 = 0.08;
/// Metres from the middle of the palm within which a prop is in the hand, and from which it is not.
const IN_HAND: [f32; 2] = [0.04, 0.06];

/// Adds curls to the `frames`, whose arms are solved.
pub(super) fn solve(
    fitting: Fitting,
    arms: &[ArmProbes; 2],
    obstacles: &mut Obstacles,
    hands: &[[Lying; 2]],
    frames: &mut [Tailored],
) {
    let Fitting { body, rig, animation, times, laps, share, .. } = fitting;
    // On its own character a clip says how a prop is held.
    let mut props =
        Side::BOTH.map(|side| if animation.is_keyed() { None } else { Hull::of_props(body, rig, side) });
    let is_idle = |side: usize, lying: &Lying| {
        lying.flat == [0.0; 5] && lying.tips == [0.0; 5] && props[side].is_none()
    };
    let busy: Vec<bool> =
        hands.iter().map(|[left, right]| !(is_idle(0, left) && is_idle(1, right))).collect();
    if !busy.contains(&true) {
        return;
    }
    let digits = [0, 1].map(|side| DigitProbes::new(body.skeleton(), &rig.arms[side], &arms[side]));
    let mut hand =
        Hands { fitting, arms, digits, obstacles, frame: Frame::new(body.character()), palette: Vec::new() };
    let (mut pose, mut curls) = (Pose::new(body.character()), vec![[[Vec3A::ZERO; 5]; 2]; frames.len()]);
    for frame in (0..frames.len()).filter(|&frame| busy[frame]) {
        animation.sample_exactly(times[frame], &mut pose);
        (pose.tailored, pose.hands) = (frames[frame], Default::default());
        hand.frame.solve(body, &pose);
        hand.palette.clear();
        hand.palette.extend(hand.frame.palette(body));
        curls[frame] = hand.curls(&hands[frame], &mut props, frame);
    }
    let mut steps: Vec<_> = (0..laps.steps()).map(|step| curls[laps.frame(step)]).collect();
    for (side, digit, knuckle) in (0..30).map(|index| (index / 15, index / 3 % 5, index % 3)) {
        filter(&mut steps, |it| &mut it[side][digit][knuckle], steadied);
    }
    let half_sines = |curls: [[Vec3A; 5]; 2]| Tailored {
        curls: curls.map(|hand| hand.map(|angles| (angles * share / 2.0).map(f32::sin))),
        ..Tailored::default()
    };
    let closed = laps.close(&steps.into_iter().map(half_sines).collect::<Vec<_>>());
    frames.iter_mut().zip(closed).for_each(|(frame, own)| frame.curls = own.curls);
}

/// One knuckle's curls over time, smoothed, but hardly ever further into the surface.
fn steadied(curls: &[f32]) -> Vec<f32> {
    const PRESSED: f32 = 0.03;
    smoothed(curls, 1).into_iter().zip(curls).map(|(smooth, own)| smooth.min(own + PRESSED)).collect()
}

/// Both hands in the pose of one frame, with the clip's own fingers.
struct Hands<'a> {
    fitting: Fitting<'a>,
    arms: &'a [ArmProbes; 2],
    digits: [DigitProbes; 2],
    obstacles: &'a mut Obstacles,
    frame: Frame,
    palette: Vec<Affine3A>,
}

impl Hands<'_> {
    fn curls(&mut self, hands: &[Lying; 2], props: &mut [Option<Hull>; 2], frame: usize) -> [[Vec3A; 5]; 2] {
        let Fitting { body, rig, outline, contacts, .. } = self.fitting;
        let (floor, bones) =
            (outline.floor - contacts.supports[frame].sunken, [0, 1].map(|side| self.bones(side)));
        // The left hand meets the right as its arm did, and the right meets the left as that has then curled.
        for (lying, arm) in hands.iter().zip(&rig.arms) {
            lying.flatten(body, arm, &mut self.frame, &mut self.palette);
        }
        let mut curls = [[Vec3A::ZERO; 5]; 2];
        for (side, (mut digits, lying)) in bones.into_iter().zip(hands).enumerate() {
            let (arm, palette) = (&rig.arms[side], &self.palette[..]);
            let palm = self.frame.model()[arm.limb.end.index()].transform_point3a(arm.palm);
            let size = 0.5 * arm.limb.length(body.skeleton());
            let mut prop = props[side].as_mut().filter(|prop| prop.is_shown(palette));
            let holds = prop.as_mut().map_or(0.0, |prop| {
                prop.focus(palette, palm, size, HOLDING.reach);
                lying.allowed
                    * smoothstep(IN_HAND[1], IN_HAND[0], prop.around(palette, palm, HOLDING.reach).clearance)
            });
            if holds == 0.0 && lying.flat == [0.0; 5] && lying.tips == [0.0; 5] {
                continue;
            }
            self.obstacles.focus(palette, palm, size, RANGE);
            let others = self.arms[1 - side]
                .segments
                .each_ref()
                .map(|it| (it.balls_in(palette), palette[it.joint.index()].inverse()));
            let mut under = |point: Vec3A| {
                if let Some(prop) = prop.as_mut().filter(|_| holds > 0.0) {
                    return prop.around(palette, point, HOLDING.reach).surfaces[0]
                        .map(|it| (it.distance, it.normal));
                }
                let skin = self.obstacles.around(palette, point, RANGE).surfaces[0]
                    .map(|it| (it.distance, it.normal));
                let arm = others.iter().zip(FLESH).filter_map(|((balls, to_rest), flesh)| {
                    balls
                        .surface_near(to_rest, point, RANGE)
                        .map(|(gap, way_out)| (gap - flesh.bulge, way_out))
                });
                arm.chain(skin).chain([(point.y - floor, Vec3A::Y)]).min_by(|a, b| a.0.total_cmp(&b.0))
            };
            for (index, bones) in digits.iter_mut().enumerate() {
                let along = lying.flat[index].max(holds);
                let tip = along.max(lying.tips[index]);
                bones.iter_mut().for_each(|bone| bone.pull = ALONG * along);
                if let Some(last) = bones.last_mut().filter(|_| tip > 0.0) {
                    last.pull = TIP * tip;
                    let effort = if holds > 0.0 {
                        HOLDING
                    } else if lying.is_posed {
                        POSED
                    } else {
                        LYING
                    };
                    curls[side][index] = curl(bones, index == 0, lying.opened[index], effort, &mut under)
                        * smoothstep(0.0, 0.2, tip);
                }
            }
            let change = std::array::from_fn(|digit| curls[side][digit] - lying.opened[digit]);
            curl_further(body, arm, change, &mut self.frame, &mut self.palette);
        }
        curls
    }

    fn bones(&self, side: usize) -> [Vec<Bone>; 5] {
        let bone = |knuckle: &Knuckle, balls: Vec<(Vec3A, f32)>| {
            let joint = &self.frame.model()[knuckle.joint.index()];
            Bone {
                pivot: joint.translation,
                axis: (joint.matrix3 * knuckle.axis).normalize_or(Vec3A::X)
                    * joint.matrix3.determinant().signum(),
                bend: knuckle.bend(self.frame.local.get(knuckle.joint).rotation),
                balls,
                pull: 0.0,
            }
        };
        std::array::from_fn(|digit| {
            let bones = self.fitting.rig.arms[side].digits[digit]
                .iter()
                .zip(self.digits[side].bones(digit, &self.palette));
            bones.map(|(knuckle, balls)| bone(knuckle, balls.collect())).collect()
        })
    }
}
