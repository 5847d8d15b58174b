//! Puts props in hands, and takes them to the mouth.

use std::path::{Path, PathBuf};

use akimbo_core::contact::{Anchor, Hold};
use akimbo_core::rig::{Side, smoothstep};
use glam::{Affine3A, Vec3};

use super::act_library::fist;
use super::cue::Cue;
use super::floor_pose::FloorPose;
use super::mixer::{Layer, Share, Track};
use super::notes::{Item, Move, Notes, PropNotes};
use super::posed_body::{Palm, PosedBody};

/// Seconds in which a prop that is moved leaves its place for the hand.
const PICKING: f32 = 0.12;

/// A model in a hand, or at the work.
#[derive(Debug, Clone, PartialEq)]
pub struct Prop {
    pub model: String,
    /// The content folder that it is looked for in.
    pub folder: Option<PathBuf>,
    pub placement: Affine3A,
    /// The Sim that holds it, and with which hand.
    pub holder: Option<(akimbo_life::sim::SimId, Side)>,
}

/// What a Sim plays in this frame.
#[derive(Clone, Copy)]
pub(super) struct Playing<'a> {
    pub tracks: &'a [Track],
    pub shares: &'a [Share],
    pub root: FloorPose,
}

impl<'a> Playing<'a> {
    pub fn each(self) -> impl Iterator<Item = (&'a Track, &'a Share)> {
        self.tracks.iter().zip(self.shares)
    }

    /// The share of the pose that gaits have.
    pub fn in_gait(self) -> f32 {
        self.each().filter(|(track, _)| track.act.notes.speed.is_some()).map(|(_, share)| share.whole).sum()
    }

    /// The sum over the tracks of a hand's share in each, times its weight there.
    pub fn weight(self, side: Side, weight: impl Fn(&Track) -> f32) -> f32 {
        self.each().map(|(track, share)| share.hands[side.index()] * weight(track)).sum()
    }
}

/// Keeps what the hands hold level, between them, and at the slot that it meets.
pub(super) fn place(posed: &mut PosedBody, original: &PosedBody, playing: Playing) {
    let before = Side::BOTH.map(|side| posed.palm(side));
    let made = Side::BOTH.map(|side| original.palm(side));
    let mut goals = before;
    // An act that carries has been tailored with its load.
    let spacing = |track: &Track, side| {
        track.act.holds(side, track.time, Hold::Spacing) * f32::from(!track.act.carries)
    };
    for side in Side::BOTH {
        let goal = &mut goals[side.index()];
        // What is in the hand keeps the attitude that the clip gives it, so that nothing spills.
        let holds = |track: &Track| {
            track.layer == Layer::Arms || track.act.notes.props.iter().any(|prop| prop.hand == Some(side))
        };
        let steady = playing.weight(side, |track| if holds(track) { 1.0 } else { spacing(track, side) });
        goal.axes = goal.axes.slerp(made[side.index()].axes, steady);
    }
    let spacing = Side::BOTH.map(|side| playing.weight(side, |track| spacing(track, side)));
    let spacing = spacing[0].min(spacing[1]);
    let error = (made[0].at - made[1].at - (goals[0].at - goals[1].at)) * spacing / 2.0;
    goals = [goals[0].moved(error), goals[1].moved(-error)];
    for (track, share) in playing.each() {
        for side in Side::BOTH {
            let (goal, share) = (&mut goals[side.index()], share.hands[side.index()]);
            for (prop, grip) in
                track.act.notes.props.iter().zip(&track.act.grips).filter(|(prop, _)| prop.hand == Some(side))
            {
                *goal = goal.moved(to_slot(posed, track, prop, goal.space() * *grip) * share);
            }
        }
    }
    for side in Side::BOTH {
        let short = posed.shortfall(side, goals[side.index()]) * spacing;
        goals = goals.map(|goal| goal.moved(short));
    }
    for (side, (goal, before)) in Side::BOTH.into_iter().zip(goals.into_iter().zip(before)) {
        if goal.at.distance(before.at) > 1e-4 || goal.axes.angle_between(before.axes) > 2e-3 {
            posed.place_palm(side, goal);
        }
    }
}

/// What brings a prop's tip to the slot that it meets, as far as the hand follows that slot now.
fn to_slot(posed: &PosedBody, track: &Track, prop: &PropNotes, placement: Affine3A) -> Vec3 {
    let Some((name, side)) = prop.meets.as_ref().zip(prop.hand) else { return Vec3::ZERO };
    let weight =
        track.act.weight(side, track.time, |anchor| matches!(anchor, Anchor::Slot(slot) if slot == name));
    let Some(slot) = posed.measured.slot(name).filter(|_| weight > 0.0) else { return Vec3::ZERO };
    let (target, out) = (posed.skin(&slot), posed.normal(&slot));
    let toward = placement.inverse().transform_vector3(-out).with_y(0.0).normalize_or_zero();
    (target + out * 0.002 - placement.transform_point3(prop.tip.0 + toward * prop.rim.0)) * weight
}

/// Whether a track leaves the hands free to carry something.
pub(super) fn lets_carry(track: &Track) -> bool {
    let notes = &track.act.notes;
    notes.props.is_empty() && notes.work.is_none() && notes.apart.is_none()
}

/// Where the origin is of a thing that this hand carries.
pub(super) fn carried_at(palm: Palm, item: &Item) -> Vec3 {
    palm.space().transform_point3(fist(item.radius.0)) - item.grip.0
}

/// Where a prop is that may lie at the work between its moves, and whether the hand has it, which would put it `in_hand`.
fn moved(prop: &PropNotes, track: &Track, in_hand: Affine3A) -> (Affine3A, bool) {
    let time = track.act.within(track.time);
    // Half way through a move it is already drawn to where that ends.
    let last = prop.moves.iter().rfind(|it| it.from.0.midpoint(it.to.0) <= time).or(prop.moves.last());
    let Some((last, work)) = last.zip(track.work) else { return (in_hand, true) };
    let taken = |it: &Move| smoothstep(0.0, PICKING, (time - it.from.0).min(it.to.0 - time));
    let held = prop.moves.iter().map(taken).fold(0.0, f32::max);
    let [(_, lying, at), (_, turn, there)] = [work * Affine3A::from_translation(last.onto.0), in_hand]
        .map(|it| it.to_scale_rotation_translation());
    (Affine3A::from_rotation_translation(lying.slerp(turn, held), at.lerp(there, held)), held == 1.0)
}

/// Adds the acts' props, which grow and shrink as they fade, and whatever is carried.
pub(super) fn props(posed: &PosedBody, playing: Playing, cue: &Cue, notes: &Notes, props: &mut Vec<Prop>) {
    let root = playing.root.space();
    let mut add =
        |(model, folder): (&str, Option<&Path>), placement: Affine3A, hand: Option<Side>, share: f32| {
            let size = smoothstep(0.35, 0.8, share);
            if size > 0.0 {
                let placement = placement * Affine3A::from_scale(Vec3::splat(size));
                let (folder, holder) = (folder.map(Path::to_owned), hand.map(|hand| (cue.id, hand)));
                props.push(Prop { model: model.to_owned(), folder, placement, holder });
            }
        };
    let mut carried = 1.0;
    for (track, share) in playing.each() {
        let act = &track.act;
        for (prop, grip) in act.notes.props.iter().zip(&act.grips) {
            let own = prop.by_place.get(cue.place).or(prop.model.as_ref());
            let own = own.map(|model| (&model[..], act.notes.folder.as_deref()));
            let Some(model) = cue.held.filter(|_| prop.held).or(own) else { continue };
            let lying =
                track.work.zip(act.notes.work).map(|(work, at)| work * Affine3A::from_translation(at.0));
            if let Some(space) = prop.hand.map(|side| root * posed.palm(side).space()).or(lying) {
                let (placement, is_held) = moved(prop, track, space * *grip);
                add(model, placement, prop.hand.filter(|_| is_held), share.whole);
            }
        }
        if !lets_carry(track) && !act.notes.handles && !act.carries {
            carried -= share.whole;
        }
    }
    if let Some(held) = cue.held {
        let at = carried_at(posed.palm(Side::Right), notes.item(held.0));
        add(held, root * Affine3A::from_translation(at), Some(Side::Right), carried);
    }
}
