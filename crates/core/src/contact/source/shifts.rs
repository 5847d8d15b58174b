//! Where each palm belongs on the character's neutral body, given where it is among the slots of the source body.
//!
//! Copied rotations leave a hand hovering beside a slimmer body than the source's, and inside a larger head. Each slot
//! near the source's palm asks for the same offset from its twin, and the nearest have the most say.

use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec3A};

use super::{RATE, SourceBody, SourceKind, posed};
use crate::body::Character;
use crate::motion::{Clip, Grid, close_loop, envelope, frame_times, smoothed};
use crate::rig::{Humanoid, Part, Side, smoothstep};

/// The share of a palm's shift by which the slots of its upper arm, forearm and hand move.
pub(in crate::contact) const CARRIED: [f32; 3] = [0.3, 0.75, 1.0];
/// A palm is moved in full within the first distance of a slot, and not at all beyond the second. Metres, on a source
/// with arms of `ARM`.
const NEAR_BODY: (f32, f32) = (0.15, 0.32);
const NEAR_ARM: (f32, f32) = (0.11, 0.25);
const ARM: f32 = 0.54;
/// Metres. A stand-in is a guess, which may be out by the first. So where copied rotations come as near as that to what
/// it asks for, they are believed instead; from the second on, only the stand-in is.
pub(crate) const GUESS: (f32, f32) = (0.07, 0.14);
/// A shift comes and goes over about four times so many frames.
const SMOOTHING: usize = 2;

/// For each frame and hand, from where copied rotations put the palm to where it belongs, in the frame of the hips.
/// Empty where the character is the source.
#[derive(Debug, Clone)]
pub(in crate::contact) struct Shifts {
    grid: Grid,
    frames: Arc<[[Vec3A; 2]]>,
    /// For a stand-in, by frame and hand: from 0 to 1, how far it is believed over copied rotations.
    beliefs: Arc<[[f32; 2]]>,
}

/// One body's arms and slots in one frame, as its hips see them.
struct Figure {
    palms: [Vec3A; 2],
    slots: Vec<Vec3A>,
    /// From the shoulder to the wrist, as a unit vector that fades as the elbow bends.
    straight: [Vec3A; 2],
}

/// How far a palm is from where some slots want it, and how far it is from the nearest of them on the source.
type Wish = (Vec3A, f32);

impl Shifts {
    /// `clip` is on the character.
    pub fn new(character: &Character, clip: &Clip, source: &SourceBody) -> Self {
        let (times, other) = (frame_times(clip.duration(), RATE), source.other.as_ref());
        let found = other.and_then(|(body, own)| shifts([body.character(), character], [own, clip], &times));
        let (mut frames, mut beliefs) = (found.unwrap_or_default(), Vec::new());
        if let Some(rig) = character.humanoid().filter(|_| source.kind == SourceKind::StandIn) {
            let hips = character.skeleton().rest_model()[rig.hips.index()].matrix3;
            let belief = |shift: Vec3A| smoothstep(GUESS.0, GUESS.1, (hips * shift).length());
            let [left, right] = [0, 1].map(|side| {
                smoothed(&frames.iter().map(|frame| belief(frame[side])).collect::<Vec<_>>(), 2 * SMOOTHING)
            });
            beliefs = left.into_iter().zip(right).map(<[f32; 2]>::from).collect();
            frames
                .as_flattened_mut()
                .iter_mut()
                .zip(beliefs.as_flattened())
                .for_each(|(shift, belief)| *shift *= belief);
        }
        if clip.is_loop() {
            for side in 0..2 {
                let mut own: Vec<Vec3> = frames.iter().map(|frame| frame[side].into()).collect();
                close_loop(&mut own, |_| 1.0);
                frames.iter_mut().zip(own).for_each(|(frame, shift)| frame[side] = shift.into());
            }
        }
        Self { grid: Grid::new(times.len(), clip.duration()), frames: frames.into(), beliefs: beliefs.into() }
    }

    /// Empty unless the source is a stand-in.
    pub(super) fn beliefs(&self) -> &[[f32; 2]] {
        &self.beliefs
    }

    #[inline]
    pub fn sample(&self, time: f32) -> [Vec3A; 2] {
        if self.frames.is_empty() {
            return [Vec3A::ZERO; 2];
        }
        let (before, after, share) = self.grid.locate(time);
        [0, 1].map(|side| self.frames[before][side].lerp(self.frames[after][side], share))
    }
}

fn shifts(characters: [&Character; 2], clips: [&Clip; 2], times: &[f32]) -> Option<Vec<[Vec3A; 2]>> {
    let ([source, target], rigs) = (characters, [characters[0].humanoid()?, characters[1].humanoid()?]);
    let twins = source.slots().iter().enumerate();
    let twins: Vec<(usize, usize, Part)> = twins
        .filter_map(|(own, slot)| Some((own, target.find_slot(&slot.name)?.index(), slot.part)))
        .collect();
    let [arms, hands] = [false, true].map(|is_hand| {
        [0, 1].map(|body| {
            let (arm, skeleton) = (&rigs[body].arms[0], characters[body].skeleton());
            let hand = (skeleton.rest_model()[arm.limb.end.index()].matrix3 * arm.palm).length();
            if is_hand { hand } else { arm.limb.length(skeleton) }.max(1e-3)
        })
    });
    let unit = arms[0] / ARM;
    let figures =
        |&time: &f32| [0, 1].map(|body| Figure::new(characters[body], rigs[body], &posed(clips[body], time)));
    let frames: Vec<[Figure; 2]> = times.iter().map(figures).collect();

    // `moved` is how far the slots of each part have gone from where copied rotations put them.
    let wish = |[was, is]: &[Figure; 2], side: usize, moved: &dyn Fn(Part) -> Option<Vec3A>| -> Wish {
        let (mut sum, mut total, mut nearest) = (Vec3A::ZERO, f32::MIN_POSITIVE, f32::MAX);
        for (own, twin, moved) in
            twins.iter().filter_map(|&(own, twin, part)| Some((own, twin, moved(part)?)))
        {
            let offset = was.palms[side] - was.slots[own];
            let distance = offset.length() / unit;
            // Close by, an offset is the size of a hand. Further off it is a gesture, which is the size of an arm.
            let sizes = (hands[1] / hands[0], arms[1] / arms[0]);
            let scale = sizes.0 + (sizes.1 - sizes.0) * smoothstep(0.08, 0.25, distance);
            let weight = (distance * distance + 0.001).powi(-3);
            (sum, total) = (sum + (is.slots[twin] + moved + offset * scale) * weight, total + weight);
            nearest = nearest.min(distance);
        }
        (sum / total - is.palms[side], nearest)
    };
    let on_body = [0, 1].map(|side| {
        let wish = |figures: &[Figure; 2]| {
            let (miss, distance) =
                wish(figures, side, &|part| (!matches!(part, Part::Arm(..))).then_some(Vec3A::ZERO));
            // An arm that hangs straight stays straight, however far down the thigh it comes.
            let straight = figures[1].straight[side];
            (miss - straight * miss.dot(straight), distance)
        };
        eased(frames.iter().map(wish).collect(), NEAR_BODY)
    });
    let [left, right] = Side::BOTH.map(|side| {
        let wish = |(frame, figures): (usize, &[Figure; 2])| {
            let (miss, distance) = wish(figures, side.index(), &|part| match part {
                Part::Arm(owner, segment) if owner != side => {
                    Some(on_body[owner.index()][frame].0 * CARRIED[segment as usize])
                }
                _ => None,
            });
            (miss - on_body[side.index()][frame].0, distance)
        };
        eased(frames.iter().enumerate().map(wish).collect(), NEAR_ARM)
    });
    let into_hips = target.skeleton().rest_model()[rigs[1].hips.index()].matrix3.inverse();
    let [left, right] = [(0, &left, &right), (1, &right, &left)].map(|(side, own, other)| {
        // Hands that follow each other meet half way.
        let shift =
            |frame: usize| on_body[side][frame].0 + own[frame].0 / (own[frame].1 + other[frame].1).max(1.0);
        let all: Vec<Vec3A> = (0..times.len()).map(|frame| into_hips * shift(frame)).collect();
        all.into_iter().map(|shift| if shift.is_finite() { shift } else { Vec3A::ZERO })
    });
    Some(left.zip(right).map(<[Vec3A; 2]>::from).collect())
}

/// Each wish as far as its hand is `near`, smoothed over time; and that share.
fn eased(wishes: Vec<Wish>, near: (f32, f32)) -> Vec<(Vec3A, f32)> {
    let list = |value: &dyn Fn(&Wish) -> f32| wishes.iter().map(value).collect::<Vec<f32>>();
    let shares = envelope(&list(&|wish| smoothstep(near.1, near.0, wish.1)), SMOOTHING);
    let [x, y, z] = [0, 1, 2].map(|axis| smoothed(&list(&|wish| wish.0[axis]), SMOOTHING));
    shares
        .into_iter()
        .enumerate()
        .map(|(at, share)| (Vec3A::new(x[at], y[at], z[at]) * share, share))
        .collect()
}

impl Figure {
    fn new(character: &Character, rig: &Humanoid, model: &[Affine3A]) -> Self {
        let hips = rig.hips.index();
        let upright = character.skeleton().rest_model()[hips] * model[hips].inverse();
        let slots = character.slots().iter().zip(character.neutral_slots());
        let straight = |side: usize| {
            let chain = rig.arms[side].limb.chain(model);
            let bend = (chain.middle - chain.root).angle_between(chain.end - chain.middle);
            upright.transform_vector3a(chain.end - chain.root).normalize_or_zero()
                * smoothstep(1.0, 0.5, bend)
        };
        Self {
            palms: rig
                .arms
                .each_ref()
                .map(|arm| (upright * model[arm.limb.end.index()]).transform_point3a(arm.palm)),
            slots: slots
                .map(|(slot, placed)| upright.transform_point3a(placed.posed(slot, |joint| model[joint])))
                .collect(),
            straight: [0, 1].map(straight),
        }
    }
}
