//! What bears a clip's weight in each frame, and how its legs lie on each other, read from its source body.

use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec3A};

use super::study::{Played, Posed};
use super::{RATE, filter};
use crate::contact::hull::{BELLY, LEG_PAIRS, LegProbes, Meeting, Outline, piece};
use crate::motion::{envelope, lasting, smoothed};
use crate::rig::{Segment, smoothstep};

/// Metres: the height of a piece that is further than this from the floor is not measured.
const HIGH: f32 = 0.1;
/// Metres under the floor from which the source is swimming or climbing, and at which it surely is.
const SUBMERGED: [f32; 2] = [0.12, 0.25];
/// Frames: the floor sinks away over about four times this many.
const SINKING: usize = 4;
/// The sines of the slopes up to which a shin or a forearm may lie on the floor, and from which it stands.
const UPRIGHT: [f32; 2] = [0.35, 0.6];
/// A foot that is lower than the first may bear weight, and one higher than the second is lifted. Metres.
const LIFTED: [f32; 2] = [0.03, 0.06];
/// Metres a second: a joint slower than the first is still, and one faster than the second is not.
const STILL: [f32; 2] = [0.03, 0.1];
/// A leg that is nearer to the other than the first lies on it, and one further than the second does not. Metres.
const LYING: [f32; 2] = [0.015, 0.035];
/// Metres within which one leg has a side of the other that it must keep to.
const CLOSE: f32 = 0.08;
/// Frames: it must stay there for twice this many, as must a body under the floor.
const LASTING: usize = 8;

/// The source body in one frame, at the size of the character's neutral body.
#[derive(Debug, Clone)]
pub(in crate::contact) struct Supports {
    /// Metres from the floor up to each [`piece`].
    pub heights: [f32; piece::COUNT],
    /// Metres by which the floor has sunk out of the way.
    pub sunken: f32,
    /// For each of [`LEG_PAIRS`]: the metres by which it overlaps more than flesh gives, where the character is the source, and on its
    /// neutral body at rest; and how surely its first part lies on its second.
    pub overlaps: [f32; LEG_PAIRS.len()],
    pub built_in: [f32; LEG_PAIRS.len()],
    pub resting: [f32; LEG_PAIRS.len()],
    /// For each pair whose parts are close, the way from its second to its first, as the hips would have it at rest. It is of
    /// unit length where they touch.
    pub sides: [Vec3; LEG_PAIRS.len()],
    /// From 0 to 1: how surely each wrist, and then each knee, is where it was in the frame before.
    pub still: [f32; 4],
}

pub(super) struct SupportReader<'a> {
    source: &'a Played<'a>,
    is_own: bool,
    outline: Arc<Outline>,
    legs: LegProbes,
    /// The neutral body's, if the source is only a guess. Then what rests on the floor there does too.
    copied: Option<Arc<Outline>>,
    /// The neutral body's size over the source's. A giant's foot is on the floor at a height at which a mouse's is not.
    scale: f32,
    built_in: [f32; LEG_PAIRS.len()],
    /// The wrists and the knees in the frame before.
    before: Option<[Vec3A; 4]>,
    frames: Vec<Supports>,
}

impl<'a> SupportReader<'a> {
    pub fn new(source: &'a Played, neutral: &Played, is_guessed: bool) -> Self {
        let (outline, legs) =
            (|it: &Played| it.meshes.outline(it.body, it.rig), |it: &Played| it.meshes.legs(it.body, it.rig));
        let size = |it: &Played| it.rig.size(it.body.skeleton());
        let (is_own, own_legs) = (source.body.identity() == neutral.body.identity(), legs(neutral));
        let at_rest = own_legs.meetings(&vec![Affine3A::IDENTITY; neutral.body.skeleton().len()]);
        Self {
            outline: outline(source),
            legs: if is_own { own_legs } else { legs(source) },
            copied: is_guessed.then(|| outline(neutral)),
            scale: size(neutral) / size(source),
            built_in: at_rest.map(|it| it.map_or(0.0, |it| it.excess)),
            before: None,
            frames: Vec::new(),
            source,
            is_own,
        }
    }

    /// Reads the next frame, given also on the `neutral` body if the source is a guess.
    pub fn read(&mut self, Posed { model, palette }: &Posed, neutral: Option<&Posed>) {
        let (rig, scale) = (self.source.rig, self.scale);
        let mut heights = self.outline.heights(palette, HIGH / scale).map(|it| it * scale);
        let depth = |heights: [f32; piece::COUNT]| -heights.into_iter().fold(0.0, f32::min);
        let mut sunken = depth(heights);
        if let Some((outline, posed)) = self.copied.as_ref().zip(neutral) {
            let own = outline.heights(&posed.palette, HIGH);
            sunken = sunken.min(depth(own));
            heights.iter_mut().zip(own).for_each(|(height, own)| *height = height.min(own));
            // The retargeted feet are planted by their own soles, which a guess cannot better.
            [0, 1]
                .map(|side| piece::leg(side, Segment::End))
                .into_iter()
                .for_each(|foot| heights[foot] = own[foot]);
        }
        // An upright shin or forearm stands on its foot or hand, however low its own skin comes.
        for side in 0..2 {
            let limbs = [
                (&rig.legs[side], piece::leg(side, Segment::Lower)),
                (&rig.arms[side].limb, piece::arm(side, Segment::Lower)),
            ];
            for (chain, piece) in limbs.map(|(limb, piece)| (limb.chain(model), piece)) {
                let slope = (chain.middle - chain.end).normalize_or_zero().y;
                heights[piece] += (HIGH - heights[piece]) * smoothstep(UPRIGHT[0], UPRIGHT[1], slope);
            }
        }
        let lifted =
            [0, 1].map(|side| smoothstep(LIFTED[0], LIFTED[1], heights[piece::leg(side, Segment::End)]));
        let kneels = (0..2).any(|side| {
            heights[piece::leg(side, Segment::Lower)] < HIGH
                || heights[piece::leg(side, Segment::Upper)] < HIGH
        });
        let meetings = if self.is_own || kneels || lifted != [0.0; 2] {
            self.legs.meetings(palette)
        } else {
            Default::default()
        };
        let resting = |pair: usize| {
            let ([first, second], Some(meeting)) = (LEG_PAIRS[pair], meetings[pair]) else { return 0.0 };
            let is_on =
                smoothstep(LYING[1], LYING[0], meeting.gap * scale) * smoothstep(0.2, 0.5, meeting.away.y);
            if BELLY.contains(&second) { 0.0 } else { is_on * lifted[first / 3] }
        };
        let side = |it: Meeting| {
            (palette[rig.hips.index()].matrix3.transpose() * it.away).normalize_or_zero()
                * smoothstep(CLOSE, 0.0, it.gap * scale)
        };
        let joints = [rig.arms[0].limb.end, rig.arms[1].limb.end, rig.legs[0].lower, rig.legs[1].lower];
        let now = joints.map(|joint| model[joint.index()].translation.with_y(0.0));
        let was = self.before.replace(now).unwrap_or(now);
        self.frames.push(Supports {
            heights,
            sunken: 3.0 * sunken * smoothstep(SUBMERGED[0], SUBMERGED[1], sunken),
            overlaps: meetings.map(|it| it.filter(|_| self.is_own).map_or(0.0, |it| it.excess)),
            built_in: self.built_in,
            resting: std::array::from_fn(resting),
            sides: meetings.map(|it| it.map_or(Vec3::ZERO, |it| side(it).into())),
            still: std::array::from_fn(|it| {
                smoothstep(STILL[1], STILL[0], now[it].distance(was[it]) * scale * RATE)
            }),
        });
    }

    pub fn finish(mut self) -> Vec<Supports> {
        filter(&mut self.frames, |it| &mut it.sunken, |values| envelope(&lasting(values, LASTING), SINKING));
        for pair in 0..LEG_PAIRS.len() {
            filter(
                &mut self.frames,
                |it| &mut it.resting[pair],
                |values| smoothed(&lasting(values, LASTING), 2),
            );
        }
        self.frames
    }
}
