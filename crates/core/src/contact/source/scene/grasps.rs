//! The stretches of time in which a hand holds a partner, or rests on an object.

use std::ops::Range;

use glam::Vec3A;

use super::Source;
use super::nearby::{Hand, Near};
use crate::body::SlotId;
use crate::contact::Touched;
use crate::contact::hull::Pin;
use crate::contact::source::{Atlas, RATE};
use crate::motion::{lasting, smoothed};
use crate::rig::{Part, Segment, Side, smoothstep};

/// A hand nearer than the first touches, and one further than the second does not. Metres.
const TOUCHING: [f32; 2] = [0.022, 0.04];
/// The same for a capture, whose stand-in is a guess, if the hand reaches out or moves with what it is on.
const GUESSED: [f32; 2] = [0.06, 0.11];
/// Metres a second: a hand slower than the first over what it is on stays there, and one faster than the second passes by.
const SLIPPING: [f32; 2] = [0.5, 1.0];
/// The same through the world, for a hand that surely moves with it.
const MOVING: [f32; 2] = [0.2, 0.4];
/// Metres by which a hand is sooner held than the arm or the body behind it.
const HAND_FIRST: f32 = 0.025;
/// A grasp lasts for twice this many frames, and a break in one that is shorter than that is bridged.
const LASTING: usize = 4;
/// Frames: a shorter one gives way to another beside it.
const SHORTEST: usize = 15;
/// Frames over which a grasp that nobody wrote comes and goes.
const FADE: usize = 9;

#[derive(Debug)]
pub(in crate::contact) struct Grasp {
    pub on: Touched,
    pub frames: Range<usize>,
    /// For each of those.
    pub held: Vec<Held>,
    /// From `first` on, fades included: how far the hand has gone there, from 0 to 1.
    first: usize,
    weights: Vec<f32>,
}

/// How a hand lies in one frame.
#[derive(Debug, Clone, Copy)]
pub(in crate::contact) struct Held {
    pub target: Target,
    /// From there to the palm, in the world.
    pub offset: Vec3A,
    /// From 0 to 1: how surely the palm faces it.
    pub flat: f32,
    /// How far the shoulder is from it, in lengths of the arm. For an arm that is from its shoulder, in lengths of both.
    pub stretch: f32,
}

/// A place that every body of the partner's character has, or one on an object.
#[derive(Debug, Clone, Copy)]
pub(in crate::contact) enum Target {
    /// As for a [`Spot`](crate::contact::source::Spot).
    Skin(Pin, Vec3A),
    Arm(Side, Segment, Vec3A, Vec3A),
    Palm(Side),
    Slot(SlotId),
    /// A point of a top, and the metres that the hand is over it.
    Top(Vec3A, f32),
}

impl Held {
    /// Metres: a hand that is higher over a top than this does not touch it.
    pub const HOVERING: f32 = 0.02;

    /// Metres by which the clip lifts the hand off its top.
    pub fn hover(&self) -> f32 {
        if let Target::Top(_, hover) = self.target { hover } else { 0.0 }
    }

    /// How much of a partner's arm lies between its shoulder and a hand on this part of it.
    pub fn share_of_arm(segment: Segment) -> f32 {
        if segment == Segment::End { 1.0 } else { 0.4 }
    }
}

impl Grasp {
    /// Its frames, but for those in which the clip lifts the hand off a top.
    pub fn touches(&self) -> impl Iterator<Item = Range<usize>> {
        let (is_down, mut end) = (|held: &Held| held.hover() < Held::HOVERING, self.frames.start);
        self.held.chunk_by(move |a, b| is_down(a) == is_down(b)).filter_map(move |run| {
            end += run.len();
            is_down(&run[0]).then_some(end - run.len()..end)
        })
    }

    pub fn weight(&self, frame: usize) -> f32 {
        frame.checked_sub(self.first).and_then(|at| self.weights.get(at)).copied().unwrap_or(0.0)
    }

    /// The place among [`Grasp::held`] of the nearest of its frames.
    pub fn nearest(&self, frame: usize) -> usize {
        frame.clamp(self.frames.start, self.frames.end - 1) - self.frames.start
    }

    /// The frames in which it has any weight.
    pub fn with_fades(&self) -> Range<usize> {
        self.first..self.first + self.weights.len()
    }
}

/// `frames` are of one hand of the source numbered `own`.
pub(super) fn find(sources: &[Source], own: usize, frames: &[Hand]) -> Vec<Grasp> {
    let mut kinds: Vec<Touched> = Vec::new();
    for near in frames.iter().flat_map(|hand| &hand.near) {
        kinds.extend((!kinds.contains(&near.on)).then_some(near.on));
    }
    let ranks: Vec<Vec<f32>> = kinds.iter().map(|&on| ranks(&sources[own], frames, on)).collect();
    let best = |frame: usize| {
        let held = (0..kinds.len()).filter(|&kind| ranks[kind][frame] > 0.0);
        held.max_by(|&a, &b| ranks[a][frame].total_cmp(&ranks[b][frame]))
    };
    let mut chosen: Vec<Option<usize>> = (0..frames.len()).map(best).collect();
    if !is_marked(frames) {
        steady(&mut chosen, &ranks);
    }
    let (mut start, mut grasps) = (0, Vec::new());
    for run in chosen.chunk_by(|a, b| a == b) {
        grasps.extend(run[0].and_then(|kind| grasp(sources, frames, kinds[kind], start..start + run.len())));
        start += run.len();
    }
    grasps
}

/// A hand does not change its hold for a moment. Such a run goes to the one before it or after it, as far as that still holds.
fn steady(chosen: &mut [Option<usize>], ranks: &[Vec<f32>]) {
    let mut start = 0;
    while start < chosen.len() {
        let end = start + chosen[start..].iter().take_while(|kind| **kind == chosen[start]).count();
        if chosen[start].is_some() && end - start < SHORTEST.min(chosen.len()) {
            let beside =
                [start.checked_sub(1).and_then(|before| chosen[before]), chosen.get(end).copied().flatten()];
            let kind = beside
                .into_iter()
                .flatten()
                .find(|&kind| ranks[kind][start..end].iter().any(|&rank| rank > 0.0));
            if kind.is_some() || end - start < LASTING {
                chosen[start..end].fill(kind);
            }
        }
        start = end;
    }
}

/// Markup says it all for a hand that it ever puts on a partner or an object.
fn is_marked(frames: &[Hand]) -> bool {
    frames.iter().flat_map(|hand| &hand.near).any(|near| near.written > 0.0)
}

fn near(hand: &Hand, on: Touched) -> Option<&Near> {
    hand.near.iter().find(|near| near.on == on)
}

/// By frame: above 0 while the hand is on something, and the higher the surer.
fn ranks(source: &Source, frames: &[Hand], on: Touched) -> Vec<f32> {
    let series = |value: &dyn Fn(usize, &Near) -> f32, none: f32| -> Vec<f32> {
        frames
            .iter()
            .enumerate()
            .map(|(frame, hand)| near(hand, on).map_or(none, |it| value(frame, it)))
            .collect()
    };
    let evidence = |frame: usize, own: &Near| {
        let (hand, before) = (&frames[frame], &frames[frame.saturating_sub(2)]);
        let speed = |was: Vec3A, is: Vec3A| was.distance(is) * RATE / 2.0;
        let slip = near(before, on).map_or(0.0, |was| speed(was.seen, own.seen));
        let moving = smoothstep(MOVING[0], MOVING[1], speed(before.palm, hand.palm) / source.scale - slip);
        let touching = smoothstep(TOUCHING[1], TOUCHING[0], own.gap);
        let nearness = match on {
            Touched::Object(_) => touching * (1.0 - hand.idle),
            _ if source.is_guessed() => {
                touching.max(smoothstep(GUESSED[1], GUESSED[0], own.gap) * moving.max(1.0 - hand.idle))
            }
            _ => touching,
        };
        nearness * smoothstep(SLIPPING[1], SLIPPING[0], slip)
    };
    let negated = |values: &[f32]| values.iter().map(|value| -value).collect::<Vec<f32>>();
    let bridged = negated(&lasting(&negated(&smoothed(&series(&evidence, 0.0), 1)), LASTING));
    let bonus = if matches!(on, Touched::Actor(_, Part::Arm(_, Segment::End))) { HAND_FIRST } else { 0.0 };
    let gaps = smoothed(&series(&|_, near| near.gap.max(-0.02) - bonus, GUESSED[1]), LASTING);
    let is_marked = is_marked(frames);
    let rank = |((sure, gap), written): ((f32, f32), f32)| match is_marked {
        true => written,
        false => f32::from(sure > 0.5) * (1.0 - gap),
    };
    lasting(&bridged, LASTING)
        .into_iter()
        .zip(gaps)
        .zip(series(&|_, near| near.written, 0.0))
        .map(rank)
        .collect()
}

fn grasp(sources: &[Source], frames: &[Hand], on: Touched, run: Range<usize>) -> Option<Grasp> {
    let mut last = frames[run.clone()].iter().find_map(|hand| near(hand, on))?;
    let all = frames[run.clone()].iter().map(|hand| {
        last = near(hand, on).unwrap_or(last);
        last
    });
    let all: Vec<&Near> = all.collect();
    let strongest = all.iter().map(|near| near.written).fold(0.0, f32::max);
    let is_full = |near: &&Near| near.written >= 0.98 * strongest;
    let full = all.iter().position(is_full)?..all.iter().rposition(is_full)? + 1;
    let (first, weights) = if strongest > 0.0 {
        (run.start, all.iter().map(|near| near.written.min(1.0)).collect())
    } else {
        let outside = |frame: usize| run.start.saturating_sub(frame).max((frame + 1).saturating_sub(run.end));
        let faded = run.start.saturating_sub(FADE)..frames.len().min(run.end + FADE);
        (faded.start, faded.map(|frame| smoothstep(FADE as f32 + 1.0, 0.0, outside(frame) as f32)).collect())
    };
    let mut held: Vec<Held> =
        all[full.clone()].iter().map(|near| on_character(sources, on, near.held)).collect::<Option<_>>()?;
    // The clip's own table is as high as the hand comes down.
    let lowest = held.iter().map(Held::hover).fold(f32::MAX, f32::min);
    for held in &mut held {
        if let Target::Top(_, height) = &mut held.target {
            *height -= lowest;
        }
    }
    Some(Grasp { on, frames: run.start + full.start..run.start + full.end, held, first, weights })
}

/// With a place on the partner's source body taken to its character.
fn on_character(sources: &[Source], on: Touched, held: Held) -> Option<Held> {
    let (Touched::Actor(other, _), Target::Skin(pin, beside)) = (on, held.target) else { return Some(held) };
    let Source { played, neutral, atlas, .. } = &sources[other];
    let meshes = &played.meshes.all;
    if played.body.identity() == neutral.identity() && !meshes[pin.mesh as usize].is_garment {
        return Some(held);
    }
    let (part, point) = (played.rig.part(pin.influence(meshes).owner()), pin.position(meshes) + beside);
    let pin = atlas.get_or_init(|| Atlas::new(played.body, neutral)).as_ref()?.find(part, point.into())?;
    Some(Held { target: Target::Skin(pin, Vec3A::ZERO), ..held })
}
