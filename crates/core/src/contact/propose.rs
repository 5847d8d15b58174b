//! Proposes the markup that an animator would write: the slot whose zone each hand is in on the clip's source
//! body, and the holds that it shows there.
//!
//! The nearest slot changes too often to read, so each hand takes the cheapest path through time, where a
//! frame costs the distance to its slot and a change of slot costs extra (the Viterbi algorithm).

use glam::Vec3A;

use super::animation::Motion;
use super::source::{CARRIED, RATE, holds};
use super::{Anchor, Markup, Span};
use crate::body::{Body, Character, Shape, Slot};
use crate::motion::frame_times;
use crate::rig::{Finger, Part, Role, Side};

/// What a change costs, in metres times frames: another slot must be 5 cm nearer for a second.
const CHANGE: f32 = 1.5;
/// The most seconds over which one span gives way to the next. Quicker changes jolt a wide body's arm.
const FADE: f32 = 1.0;

pub(super) fn markup(character: &Character, motion: &Motion) -> Markup {
    let (length, slots) = (motion.clip.duration(), character.slots());
    if character.humanoid().is_none() {
        return Markup { length: rounded(length), ..Markup::default() };
    }
    let (looped, times, mut costs) =
        (motion.clip.is_loop(), frame_times(length, RATE), [Vec::new(), Vec::new()]);
    for &time in times.iter() {
        for (slot, [palms, fingers]) in slots.iter().zip(distances(character, motion, time)) {
            for (costs, (palm, finger)) in costs.iter_mut().zip(palms.into_iter().zip(fingers)) {
                // A finger that points at the nose means the nose, though the palm is nearer the chin.
                costs.push(if palm < slot.zone { palm.min(finger + 0.02) } else { 2.0 * palm });
            }
        }
    }
    let mut hands = match &motion.source.other {
        Some((body, clip)) => holds(body, clip, &times),
        None => Body::new(character, &Shape::default())
            .map(|body| holds(&body, &motion.clip, &times))
            .unwrap_or_default(),
    };
    for (side, spans) in Side::BOTH.into_iter().zip(&mut hands) {
        spans.extend(hand(slots, side, &costs[side.index()], &times, looped));
        spans.sort_by(|a, b| a.from.total_cmp(&b.from));
    }
    Markup { length: rounded(length), looped, hands, ..Markup::default() }
}

/// For each slot of the neutral body, the metres to both palms and to both index fingers, where they belong at a time.
pub(super) fn distances(
    character: &Character,
    motion: &Motion,
    time: f32,
) -> impl Iterator<Item = [[f32; 2]; 2]> {
    let skeleton = character.skeleton();
    let model = skeleton.to_model(&motion.clip.pose_at(time));
    let shifts = motion.shifts(character, time, &model);
    let hands = character.humanoid().map_or([[Vec3A::ZERO; 2]; 2], |rig| {
        Side::BOTH.map(|side| {
            let palm = model[rig.arm(side).limb.end.index()].transform_point3a(rig.arm(side).palm);
            let finger =
                skeleton.role(Role::Finger(side, Finger::Index, 2)).map(|tip| model[tip.index()].translation);
            [palm, finger.unwrap_or(palm)].map(|point| point + shifts[side.index()])
        })
    });
    character.slots().iter().zip(character.neutral_slots()).map(move |(slot, placed)| {
        let mut place = placed.posed(slot, |joint| model[joint]);
        if let Part::Arm(side, segment) = slot.part {
            place += shifts[side.index()] * CARRIED[segment as usize];
        }
        [0, 1].map(|point| hands.map(|hand| hand[point].distance(place)))
    })
}

/// A hand follows the body and the other arm independently: clasped hands may also rest on the belly.
fn hand(slots: &[Slot], side: Side, distances: &[f32], times: &[f32], looped: bool) -> Vec<Span> {
    let on_body = |part: Part| !matches!(part, Part::Arm(..));
    let on_other_arm = |part: Part| matches!(part, Part::Arm(owner, _) if owner != side);
    let mut spans = Vec::new();
    // Hands meet in brief beats, as in a clap. So a span on the other arm is cheap to start, and to keep
    // between beats, where its zone leaves the hand alone anyway.
    let layers = [
        (&on_body as &dyn Fn(Part) -> bool, 0.9, f32::MAX, CHANGE),
        (&on_other_arm, 0.7, 0.015, 0.2 * CHANGE),
    ];
    for (is_choice, reach, idling, change) in layers {
        let choices: Vec<usize> = (0..slots.len()).filter(|&slot| is_choice(slots[slot].part)).collect();
        let unsteered = reach * choices.iter().map(|&slot| slots[slot].zone).fold(0.0, f32::max);
        let cost = |frame: usize, choice: usize| {
            choices.get(choice).map_or(unsteered, |slot| {
                distances[frame % times.len() * slots.len() + slot].min(unsteered + idling)
            })
        };
        // The middle one of three laps ends on the slot on which it starts.
        let laps = if looped { 3 } else { 1 };
        let path = cheapest_path(laps * times.len(), choices.len() + 1, change, cost);
        let mut path = path[laps / 2 * times.len()..][..times.len()].to_vec();
        if looped {
            path[times.len() - 1] = path[0];
        }
        spans.extend(runs(&path, times, |choice| Some(slots[*choices.get(choice)?].name.clone())));
    }
    spans
}

/// For each frame, one of `choices`.
fn cheapest_path(
    frames: usize,
    choices: usize,
    change: f32,
    cost: impl Fn(usize, usize) -> f32,
) -> Vec<usize> {
    let best = |totals: &[f32]| (0..choices).min_by(|&a, &b| totals[a].total_cmp(&totals[b])).unwrap_or(0);
    let (mut totals, mut came_from) = (vec![0.0; choices], Vec::with_capacity(frames * choices));
    for frame in 0..frames {
        let leader = best(&totals);
        let lead = totals[leader];
        for (choice, total) in totals.iter_mut().enumerate() {
            came_from.push(if *total - lead > change { leader as u16 } else { choice as u16 });
            *total = (*total - lead).min(change) + cost(frame, choice);
        }
    }
    let mut path = vec![best(&totals); frames];
    for frame in (1..frames).rev() {
        path[frame - 1] = came_from[frame * choices + path[frame]].into();
    }
    path
}

/// A span for each run of one slot. Neighbours cross-fade, as slowly as the shorter allows.
fn runs(path: &[usize], times: &[f32], name: impl Fn(usize) -> Option<String>) -> Vec<Span> {
    let starts: Vec<usize> =
        (0..path.len()).filter(|&frame| frame == 0 || path[frame] != path[frame - 1]).collect();
    let between = |&frame: &usize| rounded(times[frame].midpoint(times[frame.saturating_sub(1)]));
    let end = (times[times.len() - 1] * 100.0 - 1e-3).ceil().max(0.0) / 100.0;
    let edges: Vec<f32> = starts.iter().map(between).chain([end]).collect();
    let half_fade = |edge: usize| {
        if edge == 0 || edge == starts.len() {
            return 0.0;
        }
        let room = (edges[edge] - edges[edge - 1]).min(edges[edge + 1] - edges[edge]).min(FADE);
        (room * 50.0 + 1e-3).floor() / 100.0
    };
    let span = |run: usize| {
        Some(Span {
            anchor: Anchor::Slot(name(path[starts[run]])?),
            from: rounded(edges[run] + half_fade(run)),
            to: rounded(edges[run + 1] - half_fade(run + 1)),
            weight: 1.0,
            fade_in: rounded(2.0 * half_fade(run)),
            fade_out: rounded(2.0 * half_fade(run + 1)),
        })
    };
    (0..starts.len()).filter_map(span).collect()
}

/// To the two decimals of a markup file, so that a proposal plays the same once it has been saved.
fn rounded(seconds: f32) -> f32 {
    (seconds * 100.0).round() / 100.0
}
