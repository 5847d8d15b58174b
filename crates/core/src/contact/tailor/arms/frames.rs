//! What the solver is asked in each frame. In falling order of weight: the markup's holds, a prop's aim and grip, human
//! limits, a pose that reads as the clip's, and the touches.

use glam::{Affine3A, Quat, Vec3A};

use super::anatomy::Anatomy;
use super::{Reach, grips};
use crate::contact::hull::{Hull, piece, stuck};
use crate::contact::solver::{Anchor, FrameState, Goal, PartState};
use crate::contact::source::{Palm, Target};
use crate::contact::steering::Steering;
use crate::contact::tailor::bearing::{Bearing, Pins};
use crate::contact::tailor::fingers::Lying;
use crate::contact::tailor::retouch::Posed;
use crate::contact::tailor::{Fitting, limb};
use crate::contact::tailored::Tailored;
use crate::contact::{Frame, Pose};
use crate::rig::{Segment, Side};

/// The share of the way that a hand starts after its slots, when the stance moves them. Its touches draw it the rest, and one
/// that started past the crest of a thigh would slide down the far side.
const CARRIED_OFF: f32 = 0.7;
/// How much an arm that is stuck in an object would rather draw back to the body than take the nearest way out.
const RETREAT: f32 = 0.8;
/// Metres of a keyed overlap that flesh gives anyway.
const KEYED: f32 = 0.012;

pub(super) struct Frames<'a> {
    pub anatomy: &'a Anatomy<'a>,
    pub fitting: Fitting<'a>,
    /// By frame.
    pub stance: &'a [Tailored],
    pub reaches: Vec<[Reach; 2]>,
    /// By frame, if edits have posed the arms, which the stance then holds too. Otherwise empty.
    pub posed: &'a [Posed],
    pose: Pose,
    /// On the body's stance: as `slots` poses the arms, and with them as the clip has them.
    pub steered: Frame,
    pub keyed: Frame,
    /// The latter without that stance.
    pub bare: Frame,
    pub palette: Vec<Affine3A>,
    pins: Pins,
    /// By frame, for the fingers.
    pub hands: Vec<[Lying; 2]>,
}

impl<'a> Frames<'a> {
    pub fn new(anatomy: &'a Anatomy<'a>, stance: &'a [Tailored]) -> Self {
        let (fitting, character) = (anatomy.fitting, anatomy.fitting.body.character());
        let (pose, keyed, hands) =
            (Pose::new(character), Frame::new(character), vec![Default::default(); fitting.times.len()]);
        let (palette, pins) = Default::default();
        Self {
            anatomy,
            fitting,
            stance,
            reaches: vec![Default::default(); stance.len()],
            posed: &[],
            pose,
            steered: keyed.clone(),
            bare: keyed.clone(),
            keyed,
            palette,
            pins,
            hands,
        }
    }

    /// Poses the three frames, and returns what steers the hands.
    pub fn pose(&mut self, frame: usize) -> [Steering; 2] {
        let (Fitting { body, rig, animation, times, .. }, stance) = (self.fitting, &self.stance[frame]);
        animation.sample_exactly(times[frame], &mut self.pose);
        *self.pose.tailored.to_mut() = *stance;
        self.steered.solve(body, &self.pose);
        let hands = std::mem::take(&mut self.pose.hands);
        self.keyed.solve(body, &self.pose);
        if *stance == Tailored::default() {
            self.bare.model.clone_from(&self.keyed.model);
        } else {
            self.pose.tailored.clear();
            self.bare.solve(body, &self.pose);
            for side in Side::BOTH {
                let by = self.carried_off(&hands[side.index()], side);
                self.steered.move_palm(body, rig, side, by * CARRIED_OFF);
            }
        }
        if !self.posed.is_empty() {
            self.steered.local.clone_from(&self.keyed.local);
            self.steered.model.clone_from(&self.keyed.model);
        }
        for (side, Reach { shift, swing, .. }) in Side::BOTH.into_iter().zip(self.reaches[frame]) {
            if shift != Vec3A::ZERO {
                self.steered.move_palm(body, rig, side, shift);
            }
            if swing != Vec3A::ZERO {
                let share = 1.0 - hands[side.index()].free;
                self.steered.swing_arm(body, rig, side, Quat::from_scaled_axis((swing * share).into()));
            }
        }
        self.palette.clear();
        self.palette.extend(self.keyed.palette(body));
        hands
    }

    /// How far the stance takes a hand's slots from where the shoulder would carry them, as when knees part.
    fn carried_off(&self, hand: &Steering, side: Side) -> Vec3A {
        let (body, arm) = (self.fitting.body, self.fitting.rig.arm(side));
        let carried =
            self.keyed.model()[arm.limb.upper.index()] * self.bare.model()[arm.limb.upper.index()].inverse();
        let palm = self.steered.model()[arm.limb.end.index()].transform_point3a(arm.palm);
        let (mut sum, mut total) = (Vec3A::ZERO, 0.0_f32);
        for &(id, weight) in hand.slots() {
            let was = carried.transform_point3a(self.bare.slot_position(body, id).into());
            let weight = weight * body.character().slots()[id.index()].weight_at(palm.distance(was));
            (sum, total) =
                (sum + (Vec3A::from(self.keyed.slot_position(body, id)) - was) * weight, total + weight);
        }
        Some(sum / total.max(1.0)).filter(|by| by.is_finite()).unwrap_or_default()
    }

    /// The stance of one frame, with the arms from which the solver starts.
    pub fn coarse(&mut self, frame: usize) -> Tailored {
        self.pose(frame);
        let (mut own, rotation) =
            (self.stance[frame], |frame: &Frame, joint| frame.local.get(joint).rotation);
        let turn = |joint| rotation(&self.keyed, joint).conjugate() * rotation(&self.steered, joint);
        own.turn_further(self.fitting.rig.tailored().map(|joint| joint.map_or(Quat::IDENTITY, turn)));
        own
    }

    /// `hull` is the body's own.
    pub fn state(&mut self, hull: &mut Hull, frame: usize) -> FrameState {
        let (Fitting { body, rig, acting, .. }, linkage) = (self.fitting, &self.anatomy.puppet.linkage);
        let (contacts, hands, reaches) = (self.fitting.arms(frame), self.pose(frame), self.reaches[frame]);
        let grips = acting.grasps.each_ref().map(|grasps| grips::strongest(grasps, frame));
        let skeleton = body.character().skeleton();
        let neutral = |joint| self.pose.joints.in_model(skeleton, joint);
        let neutral_arms = &body.character().humanoid().unwrap_or(rig).arms;
        let palms = neutral_arms.each_ref().map(|arm| neutral(arm.limb.end).transform_point3a(arm.palm));
        let meant =
            [0, 1].map(|side| palms[side] + self.bare.model()[rig.hips.index()].matrix3 * hands[side].shift);
        let wanted = [0, 1].map(|side| {
            self.wanted(&hands[side], meant[side], meant[1 - side] - palms[1 - side])
                * (1.0 - reaches[side].weight)
        });
        let tracks =
            rig.arms.each_ref().map(|arm| [arm.limb.lower, arm.limb.end].map(|it| neutral(it).translation));

        // A hand touches with the fingers that the clip gives it, since they curl back once it has come down.
        let touches = |side: usize| !contacts[side].touches.is_empty() && wanted[side] > 0.0;
        let mut touching = [0, 1].map(|side| {
            (touches(side) || grips[side].is_some())
                .then(|| self.anatomy.arms[side].segments[2].points_in(&self.palette))
        });
        let bearing = Bearing::new(self.fitting, frame);
        for (side, arm) in rig.arms.iter().enumerate() {
            let on_floor = bearing.weight(piece::arm(side, Segment::End));
            let (palm, wanted, clasp) =
                grips[side].map_or((contacts[side].palm, wanted[side], 0.0), |(_, held, weight)| {
                    let (is_clasp, is_on_body) =
                        (matches!(held.target, Target::Palm(_)), !matches!(held.target, Target::Arm(..)));
                    let (flat, tips) = if is_clasp { (0.0, [1.0; 5]) } else { (held.flat, [held.flat; 5]) };
                    let laid = Palm { flat, is_on_body, tips, ..Palm::default() };
                    (contacts[side].palm.or(wanted[side], laid, weight), 1.0, weight * f32::from(is_clasp))
                });
            let laid = self.posed.get(frame).map_or(0.0, |posed| posed.arms[side].laid);
            let flat = Palm { flat: 1.0, is_on_body: true, ..Palm::default() };
            let (palm, wanted) = if laid > 0.0 { (palm.or(wanted, flat, laid), 1.0) } else { (palm, wanted) };
            let mut lying =
                Lying::new(arm, &self.keyed, &hands[side], &palm, wanted, on_floor, &self.palette);
            (lying.clasp, lying.on_body) = (clasp, lying.on_body.max(laid));
            lying.flatten(body, arm, &mut self.keyed, &mut self.palette);
            self.hands[frame][side] = lying;
        }
        let is_low = [0, 1].map(|side| {
            let chain = rig.arms[side].limb.chain(self.steered.model());
            bearing.bears_arm(side)
                || chain.middle.y.min(chain.end.y)
                    < bearing.level + chain.root.distance(chain.middle) + chain.middle.distance(chain.end)
        });
        let unknowns = self.anatomy.unknowns(&self.keyed.local, self.keyed.model(), &self.steered.local);
        let mut state = limb::state(linkage, rig, &self.keyed.local, is_low.contains(&true), unknowns);
        let segments = self.anatomy.arms.iter().flat_map(|arm| &arm.segments);
        state.parts = segments.map(|probes| PartState::new(probes.balls_in(&self.palette))).collect();
        let hips = self.keyed.model()[rig.hips.index()].translation;
        for (part, probes) in
            state.parts.iter_mut().zip(self.anatomy.arms.iter().flat_map(|arm| &arm.segments))
        {
            let centre = self.palette[probes.joint.index()].transform_point3a(part.balls.centre);
            part.retreat = (hips - centre).with_y(0.0).normalize_or_zero() * RETREAT;
        }
        for (side, arm) in rig.arms.iter().enumerate() {
            let points =
                stuck(&self.anatomy.props[side], arm.limb.end, &self.palette, |probe| (probe.position, 0.0));
            let mut prop = PartState::new(points);
            prop.leeway.clone_from(&contacts[side].prop_depths);
            // An overlap that the animator left may stay.
            for segment in (0..3).filter(|_| self.fitting.animation.is_keyed()) {
                let leeway = contacts[side].depths[segment] - KEYED;
                if leeway > 0.0 {
                    state.parts[3 * side + segment].leeway =
                        vec![leeway; self.anatomy.arms[side].segments[segment].coarse];
                }
            }
            state.parts.push(prop);
            state.chains[side].free = hands[side].free;
            (state.tracks[2 * side].keyed, state.tracks[2 * side + 1].keyed) = tracks[side].into();
            let borne = if is_low[side] { bearing.add_arm(&mut state, side, side) } else { 0.0 };
            let (wrist, still) =
                (self.keyed.model()[arm.limb.end.index()].translation, self.fitting.still(frame, side));
            self.pins.pin(&mut state, 2 * side + 1, wrist, borne, still);
            if let Some(points) = touching[side].take() {
                self.add_touches(hull, &mut state, side, &contacts[side], wanted[side], points);
            }
            self.add_pads(&mut state, side, &contacts[side].palm, &self.hands[frame][side]);
            self.add_posture(&mut state, side, &hands[side], contacts[side].lift, borne, reaches[side]);
            self.add_holds(&mut state, side, &hands[side], palms[side], reaches[side]);
            self.add_level(&mut state, side, &self.hands[frame][side], borne);
        }
        self.add_spacing(&mut state, &hands, meant[0] - meant[1]);
        self.hold_back(&mut state, &bearing, &self.stance[frame]);
        state.goals.retain(|goal| {
            !matches!(
                goal,
                Goal::Place { weight: 0.0, .. }
                    | Goal::Aim { share: 0.0, .. }
                    | Goal::Level { weight: 0.0, .. }
            )
        });
        state
    }

    /// Whether the source is a body of this character.
    pub(super) fn is_own(&self) -> bool {
        self.fitting.animation.source().other.is_none()
    }

    /// Whether the clip poses them.
    pub(super) fn has_fingers(&self) -> bool {
        self.fitting.arms(0)[0].palm.is_posed
    }

    pub(super) fn palm(&self, side: usize) -> Anchor {
        let arm = &self.fitting.rig.arms[side];
        let at_rest =
            self.fitting.body.skeleton().rest_model()[arm.limb.end.index()].transform_point3a(arm.palm);
        Anchor::Joint(arm.limb.end, at_rest)
    }
}
