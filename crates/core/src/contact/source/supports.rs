//! What bears a clip's weight in each frame, and how its legs lie on each other, read from its source body.

use std::sync::Arc;

use glam::{Affine3A, Vec3A};

use super::{RATE, palette, posed};
use crate::body::{Body, ShapedMesh};
use crate::contact::hull::{BELLY, LEG_PAIRS, LegProbes, Outline, piece};
use crate::motion::{Clip, envelope};
use crate::rig::{Humanoid, Segment, smoothstep};

/// Metres: the height of a piece that is further than this from the floor is not measured.
const HIGH: f32 = 0.1;
/// Metres under the floor from which the source is swimming or climbing, and at which it surely is.
const SUBMERGED: [f32; 2] = [0.12, 0.25];
/// Frames: the floor sinks away over about four times this many.
const SINKING: usize = 4;
/// The sines of the slopes up to which a shin or a forearm may lie on the floor, and from which it stands.
const UPRIGHT: [f32; 2] = [0.35, 0.6];
/// Metres a second: a joint slower than the first is still, and one faster than the second is not.
const STILL: [f32; 2] = [0.03, 0.1];
/// A leg that is nearer to the other than the first lies on it, and one further than the second does not. Metres.
const LYING: [f32; 2] = [0.015, 0.035];
/// Frames: it must stay there for about four times this many.
const LASTING: usize = 3;

/// The source body in one frame, at the size of the character's neutral body.
#[derive(Debug, Clone)]
pub(in crate::contact) struct Supports {
    /// Metres from the floor up to each [`piece`].
    pub heights: [f32; piece::COUNT],
    /// Metres by which the floor has sunk out of the way.
    pub sunken: f32,
    /// For each of [`LEG_PAIRS`]: the metres by which it overlaps more than flesh gives, here and on the character's
    /// neutral body at rest; and how surely its first part lies on its second.
    pub overlaps: [f32; LEG_PAIRS.len()],
    pub built_in: [f32; LEG_PAIRS.len()],
    pub resting: [f32; LEG_PAIRS.len()],
    /// From 0 to 1: how surely each wrist, and then each knee, is where it was in the frame before.
    pub still: [f32; 4],
}

/// A body, its meshes, and a clip on it.
#[derive(Clone, Copy)]
pub(super) struct Played<'a> {
    pub body: &'a Body,
    pub rig: &'a Humanoid,
    pub meshes: &'a Arc<[ShapedMesh]>,
    pub clip: &'a Clip,
}

/// `neutral` is the character's own. If the source `is_guessed`, what rests on the floor there does too.
pub(super) fn read(source: Played, neutral: Played, is_guessed: bool, times: &[f32]) -> Vec<Supports> {
    let Played { body, rig, meshes, clip } = source;
    let (outline, legs) = (Outline::new(body, rig, meshes), LegProbes::new(body, rig, meshes));
    let is_own = body.identity() == neutral.body.identity();
    let size = |it: Played| it.rig.legs[0].length(it.body.skeleton()) + it.rig.down(it.body.skeleton().rest_model()).length();
    // A giant's foot is on the floor at a height at which a mouse's is not.
    let scale = size(neutral) / size(source).max(1e-6);
    // What overlaps on the neutral body at rest is its maker's doing.
    let at_rest = vec![Affine3A::IDENTITY; neutral.body.skeleton().len()];
    let built_in = match is_own {
        true => legs.meetings(&at_rest),
        false => LegProbes::new(neutral.body, neutral.rig, neutral.meshes).meetings(&at_rest),
    };
    let copied = is_guessed.then(|| Outline::new(neutral.body, neutral.rig, neutral.meshes));

    let mut before: Option<[Vec3A; 4]> = None;
    let read_frame = |&time: &f32| {
        let model = posed(clip, time);
        let skins = palette(body, &model);
        let (mut heights, meetings) = (outline.heights(&skins, HIGH / scale).map(|it| it * scale), legs.meetings(&skins));
        let sunken = -heights.into_iter().fold(0.0, f32::min);
        if let Some(outline) = &copied {
            let own = outline.heights(&palette(neutral.body, &posed(neutral.clip, time)), HIGH);
            heights.iter_mut().zip(own).for_each(|(height, own)| *height = height.min(own));
        }
        // An upright shin or forearm stands on its foot or hand, however low its own skin comes.
        for side in 0..2 {
            let limbs = [(&rig.legs[side], piece::leg(side, Segment::Lower)), (&rig.arms[side].limb, piece::arm(side, Segment::Lower))];
            for (chain, piece) in limbs.map(|(limb, piece)| (limb.chain(&model), piece)) {
                let slope = (chain.middle - chain.end).normalize_or_zero().y;
                heights[piece] += (HIGH - heights[piece]) * smoothstep(UPRIGHT[0], UPRIGHT[1], slope);
            }
        }
        let resting = |pair: usize| {
            let ([first, second], Some(meeting)) = (LEG_PAIRS[pair], meetings[pair]) else { return 0.0 };
            let is_lifted = smoothstep(0.03, 0.06, heights[piece::leg(first / 3, Segment::End)]);
            let is_on = smoothstep(LYING[1], LYING[0], meeting.gap * scale) * smoothstep(0.2, 0.5, meeting.away.y);
            if BELLY.contains(&second) { 0.0 } else { is_on * is_lifted }
        };
        let joints = [rig.arms[0].limb.end, rig.arms[1].limb.end, rig.legs[0].lower, rig.legs[1].lower];
        let now = joints.map(|joint| model[joint.index()].translation.with_y(0.0));
        let was = before.replace(now).unwrap_or(now);
        Supports {
            heights,
            sunken: 3.0 * sunken * smoothstep(SUBMERGED[0], SUBMERGED[1], sunken),
            overlaps: meetings.map(|it| it.map_or(0.0, |it| it.excess)),
            built_in: built_in.map(|it| it.map_or(0.0, |it| it.excess)),
            resting: std::array::from_fn(resting),
            still: std::array::from_fn(|it| smoothstep(STILL[1], STILL[0], now[it].distance(was[it]) * scale * RATE)),
        }
    };
    let mut frames: Vec<Supports> = times.iter().map(read_frame).collect();
    filter(&mut frames, |it| &mut it.sunken, |values| envelope(values, SINKING));
    for pair in 0..LEG_PAIRS.len() {
        let lasting = |values: &[f32]| {
            let lacks: Vec<f32> = values.iter().map(|value| 1.0 - value).collect();
            envelope(&lacks, LASTING).into_iter().map(|lack| (1.0 - lack).max(0.0)).collect()
        };
        filter(&mut frames, |it| &mut it.resting[pair], lasting);
    }
    frames
}

/// Runs one value of each frame through a filter over time, unless it is always 0.
pub(in crate::contact) fn filter<T>(frames: &mut [T], value: impl Fn(&mut T) -> &mut f32, filter: impl Fn(&[f32]) -> Vec<f32>) {
    let values: Vec<f32> = frames.iter_mut().map(|frame| *value(frame)).collect();
    if values.iter().any(|&value| value != 0.0) {
        frames.iter_mut().zip(filter(&values)).for_each(|(frame, new)| *value(frame) = new);
    }
}
