//! An act that was made for another posture, as one clip with that posture's, so that it is tailored as it is played.

use akimbo_core::contact::{Anchor, Animation, Frame, Markup, Pose};
use akimbo_core::motion::frame_times;
use akimbo_core::rig::Side;
use akimbo_core::{Body, Clip, Result};

use super::act_library::Act;
use super::mixer::{Layer, Masks};

const RATE: f32 = 30.0;

/// The upper body of `over` on the first pose of `base`, on the `neutral` body that clips are made on.
pub(super) fn joined(base: &Act, over: &Act, neutral: &Body) -> Result<Animation> {
    let character = neutral.character();
    let (masks, mut frame) = (Masks::new(character), Frame::new(character));
    let [mut pose, mut upper] = [(); 2].map(|()| Pose::new(character));
    let mixed = |&time: &f32| {
        base.original.sample(0.0, &mut pose);
        over.original.sample(time, &mut upper);
        masks.lay(&mut pose, &upper, Layer::Upper, (over, time), 1.0);
        frame.solve_uncorrected(neutral, &pose);
        frame.local_joints().collect::<Vec<_>>()
    };
    let own = over.original.clip();
    let mut clip = Clip::from_poses(character, own.name(), RATE, frame_times(own.duration(), RATE).iter().map(mixed))?;
    (clip.morphs, clip.made_on) = (own.morphs.clone(), own.made_on.clone());

    // A hand that would hang at the side rests where the posture has it.
    let mut markup = Markup { length: clip.duration(), ..over.original.markup().clone() };
    for side in Side::BOTH {
        let rests = base.original.markup().hands[side.index()].iter().find(|span| matches!(span.anchor, Anchor::Slot(_)));
        for (&span, rests) in over.resting(side).iter().flat_map(|span| rests.map(|rests| (span, rests))) {
            markup.hands[side.index()][span].anchor = rests.anchor.clone();
        }
    }
    Animation::new(character, &clip, Some(&markup))
}
