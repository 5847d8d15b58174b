//! A seated act and a layer over it as one clip, so that it is tailored as it is played.

use akimbo_core::contact::{Anchor, Animation, Frame, Markup, Pose, Span};
use akimbo_core::motion::frame_times;
use akimbo_core::rig::Side;
use akimbo_core::{Body, Clip, Result};
use glam::{Mat3A, Quat};

use super::act_library::Act;
use super::mixer::{Layer, Masks};

const RATE: f32 = 30.0;

/// On the `neutral` body that clips are made on. An upper body plays over the first pose of the `base`, and arms keep
/// their first pose while the base plays.
pub(super) fn animation(base: &Act, over: &Act, layer: Layer, neutral: &Body) -> Result<Animation> {
    let (character, is_upper) = (neutral.character(), layer == Layer::Upper);
    let (masks, mut frame) = (Masks::new(character), Frame::new(character));
    let [mut pose, mut upper] = [(); 2].map(|()| Pose::new(character));
    let mixed = |&time: &f32| {
        let (below, above) = if is_upper { (0.0, time) } else { (time, 0.0) };
        base.original.sample(below, &mut pose);
        over.original.sample(above, &mut upper);
        masks.lay(&mut pose, &upper, layer, (over, above), 1.0);
        frame.solve_uncorrected(neutral, &pose);
        let mut joints: Vec<_> = frame.local_joints().collect();
        let busy = Side::BOTH.into_iter().filter(|&side| over.busy(side, 0.0) > 0.5);
        let arms = busy.filter_map(|side| Some(character.humanoid()?.arm(side)));
        // Arms that carry stay level as the back bends. The cast rests with no rotations, so its joints share the model's axes.
        for arm in arms.filter(|_| !is_upper) {
            let bent = frame.model()[arm.limb.upper.index()].matrix3
                * Mat3A::from_quat(Quat::from_array(joints[arm.limb.upper.index()].1)).transpose();
            let own = &mut joints[arm.limb.upper.index()].1;
            *own = (Quat::from_rotation_x(bent.z_axis.y.clamp(-1.0, 0.0).asin()) * Quat::from_array(*own))
                .into();
        }
        joints
    };
    let playing = if is_upper { &over.original } else { &base.original };
    let (own, times) = (playing.clip(), frame_times(playing.duration(), RATE));
    let mut clip = Clip::from_poses(character, own.name(), RATE, times.iter().map(mixed))?;
    (clip.morphs, clip.made_on) = (own.morphs.clone(), own.made_on.clone());

    let mut markup = Markup { length: clip.duration(), ..playing.markup().clone() };
    for (side, spans) in Side::BOTH.into_iter().zip(&mut markup.hands) {
        let [below, above] = [base, over].map(|act| &act.original.markup().hands[side.index()]);
        if is_upper {
            // A hand that would hang at the side rests where the posture has it.
            let Some(rests) = below.iter().find(|span| matches!(span.anchor, Anchor::Slot(_))) else {
                continue;
            };
            over.resting(side).iter().for_each(|&span| spans[span].anchor = rests.anchor.clone());
        } else if over.busy(side, 0.0) > 0.5 {
            let first = above.iter().filter(|span| span.from == 0.0);
            *spans = first.map(|span| Span { to: clip.duration(), ..span.clone() }).collect();
        }
    }
    Animation::new(character, &clip, Some(&markup))
}
