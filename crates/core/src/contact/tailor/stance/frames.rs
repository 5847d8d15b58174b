//! What the solver is asked of the stance in each frame.

use std::ops::Range;

use glam::{Affine3A, Vec3A};

use super::anatomy::{self, ARMS, BACK, BEND, BULK, LEG_PARTS, LEGS, NECK, ROOT};
use crate::contact::hull::{BELLY, Balls, BulkProbes, LEG_PAIRS, SEGMENTS, piece};
use crate::contact::solver::{
    Anchor, FrameState, Goal, Linkage, PairState, PartState, Puppet, Seat, Seated, Support,
};
use crate::contact::source::Supports;
use crate::contact::tailor::bearing::{BEARS, Bearing, LIES, Pins};
use crate::contact::tailor::blocking::Blocked;
use crate::contact::tailor::{Fitting, limb};
use crate::contact::{Frame, Pose, give};
use crate::rig::{JointId, Role, Segment, Side, smoothstep};

/// Metres: a piece that is higher than this over the floor, and over everything that rests there, is taken to stay clear.
const CLEAR: f32 = 0.2;
/// The weight of a metre by which the root rises while only feet are on the floor. It may be on a seat that the clip does
/// not show.
const SEATED: f32 = 3e4;
/// The share of the body's size by which its hips may move on a seat.
const PERCHED: f32 = 0.05;
/// The weight of a radian by which a foot on the floor tilts.
const LEVEL: f32 = 1e3;
/// How much a leg would rather go to its own side than straight away from the other, or from the belly.
const ASIDE: f32 = 0.7;
/// The same for the side of the other leg that it has on the source.
const CROSSING: f32 = 0.8;

pub(super) struct Frames<'a> {
    fitting: Fitting<'a>,
    puppet: &'a Puppet,
    pose: Pose,
    /// With the feet where `slots` plants them.
    keyed: Frame,
    palette: Vec<Affine3A>,
    pins: Pins,
}

impl<'a> Frames<'a> {
    pub fn new(fitting: Fitting<'a>, puppet: &'a Puppet) -> Self {
        let character = fitting.body.character();
        Self {
            fitting,
            puppet,
            pose: Pose::new(character),
            keyed: Frame::new(character),
            palette: Vec::new(),
            pins: Pins::default(),
        }
    }

    /// In the frame that was last described.
    pub fn hips(&self) -> Vec3A {
        self.keyed.model()[self.fitting.rig.hips.index()].translation
    }

    pub fn state(&mut self, frame: usize) -> FrameState {
        let (Fitting { body, rig, animation, .. }, linkage) = (self.fitting, &self.puppet.linkage);
        animation.sample_exactly(self.fitting.time(frame), &mut self.pose);
        *self.pose.tailored.to_mut() = self.fitting.blocked(frame).tailored;
        let hands = std::mem::take(&mut self.pose.hands);
        self.keyed.solve(body, &self.pose);
        self.palette.clear();
        self.palette.extend(self.keyed.palette(body));

        let (local, model) = (&self.keyed.local, self.keyed.model());
        let (unknowns, bearing) =
            ((anatomy::axes(rig, local, model), vec![0.0; linkage.len()]), Bearing::new(self.fitting, frame));
        let mut state =
            limb::state(linkage, rig, local, bearing.bears_arm(0) || bearing.bears_arm(1), unknowns);
        let root = animation.markup().root_freedom(self.fitting.time(frame));
        let free =
            [root, root, root, self.pose.free_legs[0], self.pose.free_legs[1], hands[0].free, hands[1].free];
        state.chains.iter_mut().zip(free).for_each(|(chain, free)| chain.free = free);
        for (track, joint) in state.tracks.iter_mut().zip(linkage.watched()) {
            track.keyed = model[joint.index()].translation;
        }
        let limbs = rig.legs.iter().zip(LEGS).chain(rig.arms.iter().map(|arm| &arm.limb).zip(ARMS));
        state.goals.extend(
            limbs.map(|(it, chain)| limb::bend_range(&it.chain(model), linkage.chains[chain].1.start + BEND)),
        );
        self.add_pairs(&mut state, self.fitting.supports(frame));
        self.add_floor(linkage, &mut state, bearing, frame);
        state
    }

    fn add_pairs(&self, state: &mut FrameState, supports: &Supports) {
        let hip = |side: usize| self.keyed.model()[self.fitting.rig.legs[side].upper.index()].translation;
        let leftward = (hip(0) - hip(1)).normalize_or_zero();
        let hips = self.palette[self.fitting.rig.hips.index()].matrix3;
        let pair = |(index, [first, second]): (usize, [usize; 2])| {
            let (side, is_belly) = (first / 3, BELLY.contains(&second));
            let (free, keyed) = (state.chains[LEGS[side]].free, f32::from(self.fitting.animation.is_keyed()));
            // Legs that cross keep the order that they have on the source.
            let lean = if is_belly { Vec3A::ZERO } else { hips * Vec3A::from(supports.sides[index]) };
            PairState {
                lean: lean * CROSSING,
                // The back does not give for a leg that is left alone.
                leeway: supports.built_in[index].max(supports.overlaps[index] * keyed)
                    + if is_belly { free } else { 0.0 },
                aside: leftward * Side::BOTH[side].sign() * (1.0 - lean.length()).max(0.0) * ASIDE,
                resting: supports.resting[index] * (1.0 - free),
            }
        };
        state.pairs = LEG_PAIRS.into_iter().enumerate().map(pair).collect();
        state.parts.resize_with(self.puppet.parts.len(), || PartState::new(Balls::default()));
    }

    /// Returns how surely the body rests on one.
    fn add_seat(&self, state: &mut FrameState, frame: usize) -> f32 {
        let (Blocked { seated, seat, .. }, Fitting { body, rig, .. }) =
            (self.fitting.blocked(frame), self.fitting);
        let seated = seated * (1.0 - state.chains[ROOT].free);
        if seated == 0.0 {
            return 0.0;
        }
        let lying = smoothstep(0.4, 0.2, -rig.down(self.keyed.model()).normalize_or_zero().y);
        let mut rest = |pieces: Range<usize>, chain: usize, weight: f32| {
            let support = Support { pieces, chain, height: seat.y, weight: weight * seated * seated };
            state.floor.seats.extend((weight > 0.0).then_some(Seat { support, give: give::SEAT }));
        };
        rest(piece::SEAT..piece::BULK.end, ROOT, BEARS);
        rest(piece::SEAT..piece::SEAT + 1, ROOT, 3.0 * LIES);
        [(piece::CHEST, BACK), (piece::HEAD, NECK)]
            .into_iter()
            .for_each(|(it, chain)| rest(it..it + 1, chain, LIES * lying));
        let height = seat.y + self.fitting.placement.translation.y;
        for part in [0, LEG_PARTS / 2, BULK.start + BulkProbes::PELVIS] {
            state.parts[part].seated = Seated { share: seated, height };
        }
        let hips = Anchor::Joint(rig.hips, body.skeleton().position(rig.hips).into());
        let most = PERCHED * rig.size(body.skeleton());
        state.goals.push(Goal::Within {
            points: [hips, Anchor::World(self.hips())],
            most,
            weight: BEARS * seated,
        });
        seated
    }

    fn add_floor(&mut self, linkage: &Linkage, state: &mut FrameState, mut bearing: Bearing, frame: usize) {
        let Fitting { body, rig, outline, .. } = self.fitting;
        let heights = outline.heights(&self.palette, 2.0 * CLEAR);
        // A foot that the retargeted clip plants is planted, wherever the source's is.
        for foot in [0, 1].map(|side| piece::leg(side, Segment::End)) {
            bearing.heights[foot] = bearing.heights[foot].min(heights[foot].max(0.0));
        }
        let resting = (0..piece::COUNT).filter(|&piece| bearing.weight(piece) > 0.0);
        let clear = CLEAR + resting.map(|piece| heights[piece]).fold(0.0, f32::max);
        let legs = (0..2).flat_map(|side| SEGMENTS.map(|segment| (piece::leg(side, segment), LEGS[side])));
        let pieces = [(piece::HEAD, NECK), (piece::CHEST, BACK), (piece::SEAT, ROOT)].into_iter().chain(legs);
        pieces
            .filter(|&(piece, _)| heights[piece] < clear)
            .for_each(|(piece, chain)| bearing.keep_over(state, piece, chain));

        let alone = |piece: usize| piece..piece + 1;
        let mut grounded = bearing.support(state, piece::BULK, ROOT, BEARS);
        bearing.support(state, alone(piece::HEAD), NECK, LIES);
        bearing.support(state, alone(piece::CHEST), BACK, LIES);
        let seated = bearing.support(state, alone(piece::SEAT), ROOT, LIES).max(self.add_seat(state, frame));
        grounded = grounded.max(self.fitting.blocked(frame).seated);
        let mut pin = |state: &mut FrameState, joint: JointId, weight: f32, still: f32| {
            if let Some(track) = linkage.watched().position(|watched| watched == joint) {
                self.pins.pin(state, track, self.keyed.model()[joint.index()].translation, weight, still);
            }
        };
        pin(state, rig.hips, seated, 0.0);
        for (side, (leg, arm)) in rig.legs.iter().zip(&rig.arms).enumerate() {
            let kneels = bearing.support(state, alone(piece::leg(side, Segment::Lower)), LEGS[side], BEARS);
            pin(state, leg.lower, kneels * (1.0 - seated), self.fitting.still(frame, 2 + side));
            let stands = bearing.support(state, alone(piece::leg(side, Segment::End)), LEGS[side], BEARS);
            let toes = body.skeleton().role(Role::Toes(Side::BOTH[side]));
            [leg.end].into_iter().chain(toes).for_each(|joint| pin(state, joint, stands, 0.0));
            let up = self.palette[leg.end.index()].matrix3.transpose() * Vec3A::Y;
            // Only a sole that is flat on the floor must stay so.
            let weight = LEVEL * stands * up.normalize_or_zero().y.max(0.0).powi(8);
            state.goals.extend((weight > 0.0).then_some(Goal::Level { joint: leg.end, up, weight }));

            let leans = if bearing.bears_arm(side) { bearing.add_arm(state, side, ARMS[side]) } else { 0.0 };
            pin(state, arm.limb.end, leans, self.fitting.still(frame, side));
            grounded = grounded.max(kneels).max(leans);
        }
        if rig.root.is_some() {
            let lowest = heights[piece::BULK].iter().copied().fold(f32::MAX, f32::min);
            let weight = SEATED * (1.0 - grounded) * smoothstep(0.0, 0.1, lowest);
            state.goals.push(Goal::Between {
                unknown: linkage.chains[ROOT].1.start,
                range: [0.0; 2],
                weight: weight / 2.0,
            });
        }
    }
}
