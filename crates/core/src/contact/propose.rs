//! Proposes the markup that an animator would write: the slot whose zone each hand is in on the neutral body.
//!
//! The nearest slot changes too often to read, so each hand takes the cheapest path through time, where a
//! frame costs the distance to its slot and a change of slot costs extra (the Viterbi algorithm).

use glam::Vec3A;

use super::{Anchor, Markup, Span};
use crate::body::{Character, Slot};
use crate::motion::{Clip, frame_times};
use crate::rig::{Finger, Part, Role, Side};

const RATE: f32 = 30.0;
/// What a change costs, in metres times frames: another slot must be 5 cm nearer for a second.
const CHANGE: f32 = 1.5;
/// The most seconds over which one span gives way to the next. Quicker changes jolt a wide body's arm.
const FADE: f32 = 1.0;

pub(super) fn markup(character: &Character, clip: &Clip) -> Markup {
    let length = clip.duration();
    let Some(rig) = character.humanoid() else {
        return Markup { length: rounded(length), ..Markup::default() };
    };
    let (skeleton, slots, times) = (character.skeleton(), character.slots(), frame_times(length, RATE));
    let ends = [clip.pose_at(0.0), clip.pose_at(length)];
    let looped =
        length > 0.4 && ends[0].iter().zip(&ends[1]).all(|(a, b)| a.rotation.dot(b.rotation).abs() > 0.99999);

    let mut distances = [Vec::new(), Vec::new()];
    for &time in times.iter() {
        let model = skeleton.to_model(&clip.pose_at(time));
        let places = slots
            .iter()
            .zip(character.neutral_slots())
            .map(|(slot, placed)| placed.posed(slot, |joint| model[joint]));
        let places: Vec<Vec3A> = places.collect();
        for side in Side::BOTH {
            let palm = model[rig.arm(side).limb.end.index()].transform_point3a(rig.arm(side).palm);
            let finger = skeleton
                .role(Role::Finger(side, Finger::Index, 2))
                .map_or(palm, |tip| model[tip.index()].translation);
            distances[side.index()].extend(slots.iter().zip(&places).map(|(slot, place)| {
                let to_palm = place.distance(palm);
                // A finger that points at the nose means the nose, though the palm is nearer the chin.
                if to_palm < slot.zone { to_palm.min(place.distance(finger) + 0.02) } else { 2.0 * to_palm }
            }));
        }
    }
    let hands = Side::BOTH.map(|side| hand(slots, side, &distances[side.index()], &times, looped));
    Markup { length: rounded(length), looped, hands, events: Vec::new() }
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
    spans.sort_by(|a, b| a.from.total_cmp(&b.from));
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
