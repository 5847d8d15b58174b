//! The last pass: fingers lie along whatever their hand is on, and close round what it holds.
//!
//! An arm is solved with its hand opened flat, so that the palm comes down. Each finger then curls back by itself.

mod curl;
mod lying;

use std::cell::OnceCell;
use std::ops::Range;

use glam::{Affine3A, Vec3A};

use self::curl::{Bone, Effort, curl};
pub(super) use self::lying::Lying;
use self::lying::curl_further;
use super::arms::{Anatomy, FLESH};
use super::bearing::Bearing;
use super::{Ensemble, Fitting};
use crate::contact::hull::{DigitProbes, Hull};
use crate::contact::solver::{Obstacles, Whose};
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
/// Captured fingers close round a partner's hand.
const CLASPING: Effort = Effort { reach: 0.07, further: 1.0, hover: 0.002 };
/// Metres within which surfaces are looked for.
const RANGE: f32 = 0.08;
/// Metres from the middle of the palm within which a prop is in the hand, and from which it is not.
const IN_HAND: [f32; 2] = [0.04, 0.06];

/// Adds curls to the `frames`, whose arms are solved. Those and the `lying` hands are by actor.
pub(super) fn solve(
    ensemble: Ensemble,
    anatomies: &[Anatomy],
    obstacles: &mut Obstacles,
    lying: &[Vec<[Lying; 2]>],
    frames: &mut [Vec<Tailored>],
) {
    let mut all: Vec<Hands> = Vec::new();
    anatomies
        .iter()
        .for_each(|it| all.push(Hands::new(it, all.last().map_or(0, |before| before.joints.end))));
    let mut palette = vec![Affine3A::IDENTITY; all.last().map_or(0, |last| last.joints.end)];
    let mut curls = vec![vec![[[Vec3A::ZERO; 5]; 2]; frames[0].len()]; all.len()];
    for frame in 0..frames[0].len() {
        if all.iter().zip(lying).all(|(hands, lying)| hands.are_idle(&lying[frame])) {
            continue;
        }
        obstacles.go_to(ensemble.laps.progress(frame));
        for (own, hands) in all.iter_mut().enumerate() {
            hands.pose(frame, &frames[own][frame], &lying[own][frame], &mut palette);
        }
        for (own, hands) in all.iter_mut().enumerate() {
            curls[own][frame] = hands.curls(&lying[own][frame], anatomies, (obstacles, &mut palette), frame);
        }
    }
    for ((frames, curls), Fitting { share, .. }) in frames.iter_mut().zip(curls).zip(ensemble.fittings) {
        let laps = ensemble.laps;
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
}

/// One knuckle's curls over time, smoothed, but hardly ever further into the surface.
fn steadied(curls: &[f32]) -> Vec<f32> {
    const PRESSED: f32 = 0.03;
    smoothed(curls, 1).into_iter().zip(curls).map(|(smooth, own)| smooth.min(own + PRESSED)).collect()
}

/// One actor's hands in the pose of one frame, in the world.
struct Hands<'a> {
    anatomy: &'a Anatomy<'a>,
    /// Where its skinning matrices lie among those of all.
    joints: Range<usize>,
    digits: OnceCell<[DigitProbes; 2]>,
    props: [Option<Hull>; 2],
    pose: Pose,
    frame: Frame,
    /// By hand and digit, as the clip has them.
    bones: [[Vec<Bone>; 5]; 2],
}

impl<'a> Hands<'a> {
    fn new(anatomy: &'a Anatomy<'a>, first_joint: usize) -> Self {
        let Fitting { body, rig, animation, .. } = anatomy.fitting;
        Self {
            anatomy,
            joints: first_joint..first_joint + body.skeleton().len(),
            digits: OnceCell::new(),
            // On its own character a clip says how a prop is held.
            props: Side::BOTH
                .map(|side| if animation.is_keyed() { None } else { Hull::of_props(body, rig, side) }),
            pose: Pose::new(body.character()),
            frame: Frame::new(body.character()),
            bones: Default::default(),
        }
    }

    fn are_idle(&self, hands: &[Lying; 2]) -> bool {
        hands
            .iter()
            .zip(&self.props)
            .all(|(it, prop)| it.flat == [0.0; 5] && it.tips == [0.0; 5] && prop.is_none())
    }

    /// With its fingers opened as its arms were solved.
    fn pose(&mut self, frame: usize, tailored: &Tailored, hands: &[Lying; 2], palette: &mut [Affine3A]) {
        let Fitting { body, rig, animation, times, placement, .. } = self.anatomy.fitting;
        animation.sample_exactly(times[frame], &mut self.pose);
        (*self.pose.tailored.to_mut(), self.pose.hands) = (*tailored, Default::default());
        self.frame.solve(body, &self.pose);
        self.frame.model.iter_mut().for_each(|joint| *joint = placement * *joint);
        let palette = &mut palette[self.joints.clone()];
        palette.iter_mut().zip(self.frame.palette(body)).for_each(|(own, skin)| *own = skin);
        self.bones = [0, 1].map(|side| self.bones(side, palette));
        for (lying, arm) in hands.iter().zip(&rig.arms) {
            lying.flatten(body, arm, &mut self.frame, palette);
        }
    }

    /// Each hand meets those before it as they have curled, and those after it as its arm did.
    fn curls(
        &mut self,
        hands: &[Lying; 2],
        all: &[Anatomy],
        (obstacles, palettes): (&mut Obstacles, &mut [Affine3A]),
        frame: usize,
    ) -> [[Vec3A; 5]; 2] {
        let fitting @ Fitting { body, rig, placement, .. } = self.anatomy.fitting;
        let floor = Bearing::new(fitting, frame).level + placement.translation.y;
        let mut curls = [[Vec3A::ZERO; 5]; 2];
        for (side, (mut digits, lying)) in std::mem::take(&mut self.bones).into_iter().zip(hands).enumerate()
        {
            let (arm, palette) = (&rig.arms[side], &palettes[self.joints.clone()]);
            let palm = self.frame.model()[arm.limb.end.index()].transform_point3a(arm.palm);
            let size = 0.5 * arm.limb.length(body.skeleton());
            let mut prop = self.props[side].as_mut().filter(|prop| prop.is_shown(palette));
            let holds = prop.as_mut().map_or(0.0, |prop| {
                prop.focus(palette, palm, size, HOLDING.reach);
                lying.allowed
                    * smoothstep(IN_HAND[1], IN_HAND[0], prop.around(palette, palm, HOLDING.reach).clearance)
            });
            if holds == 0.0 && lying.flat == [0.0; 5] && lying.tips == [0.0; 5] {
                continue;
            }
            obstacles.focus(Whose::All, palettes, palm, size, RANGE);
            let (mut others, mut first) = (Vec::new(), 0);
            for anatomy in all {
                let (palette, is_own) = (&palettes[first..], first == self.joints.start);
                for probes in
                    (0..2).filter(|&other| !is_own || other != side).map(|other| &anatomy.arms[other])
                {
                    let segments = probes.segments.iter().zip(FLESH);
                    others.extend(segments.map(|(it, flesh)| {
                        (it.balls_in(palette), palette[it.joint.index()].inverse(), flesh)
                    }));
                }
                first += anatomy.fitting.body.skeleton().len();
            }
            let mut under = |point: Vec3A| {
                if let Some(prop) = prop.as_mut().filter(|_| holds > 0.0) {
                    return prop.around(palette, point, HOLDING.reach).surfaces[0]
                        .map(|it| (it.distance, it.normal));
                }
                let skin =
                    obstacles.around(palettes, point, RANGE).surfaces[0].map(|it| (it.distance, it.normal));
                let arm = others.iter().filter_map(|(balls, to_rest, flesh)| {
                    balls
                        .surface_near(to_rest, point, RANGE)
                        .map(|(gap, way_out)| (gap - flesh.bulge, way_out))
                });
                arm.chain(skin).chain([(point.y - floor, Vec3A::Y)]).min_by(|a, b| a.0.total_cmp(&b.0))
            };
            for (index, bones) in digits.iter_mut().enumerate() {
                let clasp = lying.clasp * f32::from(!lying.is_posed);
                let along = lying.flat[index].max(holds).max(clasp);
                let tip = along.max(lying.tips[index]);
                bones.iter_mut().for_each(|bone| bone.pull = ALONG * along);
                if let Some(last) = bones.last_mut().filter(|_| tip > 0.0) {
                    last.pull = TIP * tip;
                    let effort = if holds > 0.0 {
                        HOLDING
                    } else if lying.is_posed {
                        POSED
                    } else if clasp > 0.5 {
                        CLASPING
                    } else {
                        LYING
                    };
                    curls[side][index] = curl(bones, index == 0, lying.opened[index], effort, &mut under)
                        * smoothstep(0.0, 0.2, tip);
                }
            }
            let change = std::array::from_fn(|digit| curls[side][digit] - lying.opened[digit]);
            curl_further(body, arm, change, &mut self.frame, &mut palettes[self.joints.clone()]);
        }
        curls
    }

    fn bones(&self, side: usize, palette: &[Affine3A]) -> [Vec<Bone>; 5] {
        let Anatomy { fitting: Fitting { body, rig, .. }, arms, .. } = self.anatomy;
        let digits = self
            .digits
            .get_or_init(|| [0, 1].map(|it| DigitProbes::new(body.skeleton(), &rig.arms[it], &arms[it])));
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
            let bones = rig.arms[side].digits[digit].iter().zip(digits[side].bones(digit, palette));
            bones.map(|(knuckle, balls)| bone(knuckle, balls.collect())).collect()
        })
    }
}
