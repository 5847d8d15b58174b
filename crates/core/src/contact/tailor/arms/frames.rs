//! What the solver is asked in each frame. In falling order of weight: the markup's holds, a prop's aim and grip, human
//! limits, a pose that reads as the clip's, and the touches.

use glam::{Affine3A, Vec3A};

use super::anatomy::{Anatomy, BACK, BEND_FROM_END};
use crate::contact::hull::{Balls, piece, stuck};
use crate::contact::solver::{Anchor, FrameState, Goal, Pad, PartState, Solver, Touch};
use crate::contact::source::{ArmContacts, CARRIED, Palm, Spot};
use crate::contact::steering::Steering;
use crate::contact::tailor::bearing::{Bearing, Pins};
use crate::contact::tailor::fingers::Lying;
use crate::contact::tailor::{Fitting, limb};
use crate::contact::tailored::Tailored;
use crate::contact::{Frame, Pose};
use crate::rig::{Humanoid, JointId, Part, Segment, Side, smoothstep};

/// The weight of a metre from where a hold keeps the hand. It outranks every other cost.
const HOLD: f32 = 1e7;
/// The same for the spacing of hands of another size than the source's, which their own flesh and touches outrank.
const SPACING: f32 = 5e3;
/// Radians by which a forearm and a wrist may turn further to keep a prop's aim.
const AIMING: f32 = 0.6;
/// The weight of a metre between the palm and where `slots` puts it.
const PALM: f32 = 300.0;
/// The weight of the point of a palm that touches, where each of the pads of a flat one has 1.
const HEEL: f32 = 2.0;
/// The weight of a metre between a spot and the very point of the hand that touches it on the source.
const SAME_POINT: f32 = 800.0;
/// Radians by which the stance must have bent the back for that to stand, and the weight of a radian of undoing it.
const GIVEN: (f32, f32) = (0.03, 3e5);
/// The weight of a radian by which a hand on the floor tilts.
const LEVEL: f32 = 1e3;
/// The most radians between the forearm and the hand, unless the clip has more, and the weight of a radian beyond.
const FLEXED: (f32, f32) = (1.2, 2e3);
/// Radians by which an upper arm may be raised beyond the source's, and the weight of a radian more.
const LIFT: (f32, f32) = (0.44, 5e3);
/// Lengths of the upper arm by which a palm may be higher on the trunk than `slots` puts it, and the weight of a metre more.
const RISE: (f32, f32) = (0.15, 3e4);
/// Metres of a keyed overlap that flesh gives anyway.
const KEYED: f32 = 0.012;
/// Metres by which a hand may miss a spot: the nearest or any on its source's own character, and the others elsewhere,
/// where they lie further apart or closer together than the hand had them.
const SLACK: (f32, f32) = (0.009, 0.02);

pub(super) struct Frames<'a> {
    anatomy: &'a Anatomy<'a>,
    fitting: Fitting<'a>,
    pose: Pose,
    /// On the body's stance: as `slots` poses the arms, and with them as the clip has them.
    steered: Frame,
    keyed: Frame,
    /// The latter without that stance.
    bare: Frame,
    palette: Vec<Affine3A>,
    pins: Pins,
    /// By frame, for the fingers.
    pub hands: Vec<[Lying; 2]>,
}

impl<'a> Frames<'a> {
    pub fn new(anatomy: &'a Anatomy<'a>) -> Self {
        let (fitting, character) = (anatomy.fitting, anatomy.fitting.body.character());
        let (pose, keyed, hands) =
            (Pose::new(character), Frame::new(character), vec![Default::default(); fitting.times.len()]);
        let (palette, pins) = Default::default();
        Self {
            anatomy,
            fitting,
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
    fn pose(&mut self, frame: usize, stance: &Tailored) -> [Steering; 2] {
        let Fitting { body, rig, animation, times, .. } = self.fitting;
        animation.sample_exactly(times[frame], &mut self.pose);
        self.pose.tailored = *stance;
        self.steered.solve(body, &self.pose);
        let hands = std::mem::take(&mut self.pose.hands);
        self.keyed.solve(body, &self.pose);
        if *stance == Tailored::default() {
            self.bare.model.clone_from(&self.keyed.model);
        } else {
            self.pose.tailored = Tailored::default();
            self.bare.solve(body, &self.pose);
            for side in Side::BOTH {
                let by = self.carried_off(&hands[side.index()], side);
                self.steered.move_palm(body, rig, side, by);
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

    pub fn state(&mut self, solver: &mut Solver, frame: usize, stance: &Tailored) -> FrameState {
        let Fitting { body, rig, contacts, .. } = self.fitting;
        let (contacts, hands) = (&contacts.arms[frame], self.pose(frame, stance));
        let skeleton = body.character().skeleton();
        let neutral = |joint| self.pose.joints.in_model(skeleton, joint);
        let neutral_arms = &body.character().humanoid().unwrap_or(rig).arms;
        let palms = neutral_arms.each_ref().map(|arm| neutral(arm.limb.end).transform_point3a(arm.palm));
        let meant =
            [0, 1].map(|side| palms[side] + self.bare.model()[rig.hips.index()].matrix3 * hands[side].shift);
        let wanted =
            [0, 1].map(|side| self.wanted(&hands[side], meant[side], meant[1 - side] - palms[1 - side]));
        let tracks =
            rig.arms.each_ref().map(|arm| [arm.limb.lower, arm.limb.end].map(|it| neutral(it).translation));

        let bearing = Bearing::new(self.fitting, frame);
        for (side, arm) in rig.arms.iter().enumerate() {
            let on_floor = bearing.weight(piece::arm(side, Segment::End));
            let lying = Lying::new(
                arm,
                &self.keyed,
                &hands[side],
                &contacts[side].palm,
                wanted[side],
                on_floor,
                &self.palette,
            );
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
        let mut state =
            limb::state(&solver.linkage, rig, &self.keyed.local, is_low.contains(&true), unknowns);
        let segments = self.anatomy.arms.iter().flat_map(|arm| &arm.segments);
        state.parts = segments.map(|probes| PartState::new(probes.balls_in(&self.palette))).collect();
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
            self.add_touches(solver, &mut state, side, &contacts[side], wanted[side]);
            self.add_pads(&mut state, side, &contacts[side].palm, &self.hands[frame][side]);
            self.add_posture(solver, &mut state, side, &hands[side], contacts[side].lift, borne);
            let points = [self.palm(side), Anchor::World(body.proportions().in_world(palms[side]))];
            state.goals.push(Goal::Place {
                points,
                offset: Vec3A::ZERO,
                weight: HOLD * hands[side].world.powi(8),
            });
            let (joint, share) = (rig.arms[side].limb.end, hands[side].aim.powi(8));
            let rotation =
                self.bare.model()[joint.index()].matrix3 * body.inverse_binds()[joint.index()].matrix3;
            let up = (rotation.transpose() * Vec3A::Y)
                .lerp((-arm.palm_facing).into(), self.hands[frame][side].on_floor);
            state.goals.extend([
                Goal::Aim { joint, rotation, share },
                Goal::Level { joint, up, weight: LEVEL * borne },
            ]);
            let freedoms = solver.linkage.freedoms.iter().zip(&mut state.limits);
            for (_, limit) in
                freedoms.filter(|((it, _), _)| [joint, rig.arms[side].limb.lower].contains(&it.joint))
            {
                *limit += AIMING * hands[side].aim;
            }
        }
        self.hold_back(solver, &mut state, &bearing, stance);
        let weight =
            hands[0].spacing.max(hands[1].spacing).powi(8) * if self.is_own() { HOLD } else { SPACING };
        state.goals.push(Goal::Place {
            points: [self.palm(0), self.palm(1)],
            offset: meant[0] - meant[1],
            weight,
        });
        if self.is_own() {
            // Hands that keep both their aim and their spacing lie on each other just as they were keyed.
            state.apart = 1.0 - hands[0].spacing.max(hands[1].spacing) * hands[0].aim * hands[1].aim;
        }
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

    /// The back does not undo what the stance made it give, nor lean into the floor.
    fn hold_back(&self, solver: &Solver, state: &mut FrameState, bearing: &Bearing, stance: &Tailored) {
        let Fitting { body, rig, .. } = self.fitting;
        let Some((_, unknowns)) = solver.linkage.chains.get(BACK) else { return };
        if self.keyed.model()[rig.head.index()].translation.y
            < bearing.level + 0.8 * rig.size(body.skeleton())
        {
            [piece::HEAD, piece::CHEST].into_iter().for_each(|piece| bearing.keep_over(state, piece, BACK));
        }
        for (unknown, half_sine) in unknowns.clone().zip(stance.turns[Humanoid::TAILORED_SPINE].to_array()) {
            let weight = GIVEN.1 * smoothstep(GIVEN.0 / 4.0, GIVEN.0, 2.0 * half_sine.abs()).powi(4);
            let range = if half_sine > 0.0 { [0.0, 1.0] } else { [-1.0, 0.0] };
            state.goals.extend((weight > 0.0).then_some(Goal::Between { unknown, range, weight }));
        }
    }

    /// Whether the source is a body of this character.
    fn is_own(&self) -> bool {
        self.fitting.animation.source().other.is_none()
    }

    fn palm(&self, side: usize) -> Anchor {
        let arm = &self.fitting.rig.arms[side];
        let at_rest =
            self.fitting.body.skeleton().rest_model()[arm.limb.end.index()].transform_point3a(arm.palm);
        Anchor::Joint(arm.limb.end, at_rest)
    }

    /// Markup outranks the solver: a hand's touches are only kept as far as some span names a slot near its `palm`,
    /// which is on the neutral body. There the other palm belongs `shift` from where the clip puts it.
    fn wanted(&self, hand: &Steering, palm: Vec3A, shift: Vec3A) -> f32 {
        let character = self.fitting.animation.character();
        let joint =
            |joint: usize| Affine3A { translation: self.steered.neutral[joint], ..self.bare.model()[joint] };
        let weights = hand.slots().iter().map(|&(id, weight)| {
            let slot = &character.slots()[id.index()];
            let carried = if let Part::Arm(_, segment) = slot.part { CARRIED[segment as usize] } else { 0.0 };
            let place = character.neutral_slots()[id.index()].posed(slot, joint) + shift * carried;
            weight * slot.weight_at(0.5 * palm.distance(place))
        });
        weights.sum::<f32>().min(1.0)
            * (1.0 - hand.world)
            * if self.is_own() { 1.0 - hand.spacing } else { 1.0 }
    }

    fn add_touches(
        &self,
        solver: &mut Solver,
        state: &mut FrameState,
        side: usize,
        contacts: &ArmContacts,
        wanted: f32,
    ) {
        if contacts.touches.is_empty() || wanted == 0.0 {
            return;
        }
        let (arms, meshes, model, palette) =
            (&self.anatomy.arms, &self.fitting.meshes.all, self.keyed.model(), &self.palette);
        // From a segment's own terms to where it rests.
        let frame = |side: usize, segment: Segment| {
            palette[arms[side].segments[segment as usize].joint.index()].inverse()
                * arms[side].frame(segment, model, palette)
        };
        let (hand, own) = (&arms[side].segments[2], frame(side, Segment::End));
        let points: Balls = hand.points_in(palette);
        let total: f32 = contacts.touches.iter().map(|contact| contact.weight).sum();
        let mut touches = Vec::with_capacity(contacts.touches.len());
        for contact in &contacts.touches {
            let (spot, cover) = match contact.spot {
                Spot::Skin(pin, beside) => {
                    let (rest, influence) = (pin.position(meshes) + beside, pin.influence(meshes));
                    let posed = influence.blend(palette).transform_point3a(rest);
                    (
                        Anchor::Skin(influence, rest),
                        (-solver.obstacles.probe(palette, posed, 0.0).clearance).max(0.0),
                    )
                }
                Spot::Arm(segment, point, way_out) => {
                    let (frame, balls) =
                        (frame(1 - side, segment), &state.parts[3 * (1 - side) + segment as usize].balls);
                    let way_out = frame.transform_vector3a(way_out).normalize_or_zero();
                    let point = balls.surface_from(frame.transform_point3a(point), way_out);
                    (Anchor::Joint(arms[1 - side].segments[segment as usize].joint, point), 0.0)
                }
            };
            let (weight, slack) = (
                contact.weight * wanted,
                if contact.by.is_none() || touches.is_empty() { SLACK.0 } else { SLACK.1 },
            );
            touches.push(Touch { spot, gap: contact.gap + cover, slack, hover: contact.gap, weight });
            if let Some(by) = contact.by {
                let by =
                    Anchor::Joint(hand.joint, points.centre_of(points.nearest(own.transform_point3a(by)).0));
                let weight = SAME_POINT * weight / total.max(1.0);
                state.goals.push(Goal::Place { points: [by, spot], offset: Vec3A::ZERO, weight });
            }
        }
        let part = &mut state.parts[3 * side + 2];
        (part.points, part.touches) = (points, touches);
    }

    fn add_pads(&self, state: &mut FrameState, side: usize, palm: &Palm, lying: &Lying) {
        let (probes, hand) = (&self.anatomy.arms[side], self.fitting.rig.arms[side].limb.end);
        let (pads, part) = (&self.anatomy.pads[side], &mut state.parts[3 * side + 2]);
        if lying.on_body > 0.0 {
            let points = stuck(pads, hand, &self.palette, |pad| (pad.position, 0.0));
            part.pads.extend(
                (0..pads.len()).map(|pad| Pad { point: points.centre_of(pad), weight: lying.on_body }),
            );
        }
        if palm.touch > 0.0 && !part.touches.is_empty() {
            let by = probes.frame(Segment::End, self.keyed.model(), &self.palette).transform_point3a(palm.by);
            let point = part
                .points
                .centre_of(part.points.nearest(self.palette[hand.index()].inverse().transform_point3a(by)).0);
            part.pads.push(Pad { point, weight: HEEL * palm.touch * lying.wanted });
        }
    }

    fn add_posture(
        &self,
        solver: &Solver,
        state: &mut FrameState,
        side: usize,
        hand: &Steering,
        lift: f32,
        borne: f32,
    ) {
        let (rig, model) = (self.fitting.rig, self.keyed.model());
        let (arm, chain) = (&rig.arms[side], rig.arms[side].limb.chain(model));
        let palm = |frame: &Frame| frame.model()[arm.limb.end.index()].transform_point3a(arm.palm);
        let (upper, lower, along) =
            (chain.middle - chain.root, chain.end - chain.middle, palm(&self.keyed) - chain.end);
        let riding =
            |joint: JointId, direction| (joint, self.palette[joint.index()].matrix3.transpose() * direction);
        let up = -rig.down(model).normalize_or_zero();
        let steered = hand.slots().iter().map(|entry| entry.1).sum::<f32>().min(1.0);
        state.goals.extend([
            limb::bend_range(&chain, solver.linkage.chains[side].1.end - BEND_FROM_END),
            Goal::Cone {
                directions: [riding(arm.limb.lower, lower), riding(arm.limb.end, along)],
                most: lower.angle_between(along).max(FLEXED.0),
                weight: FLEXED.1,
                chain: None,
            },
            Goal::Cone {
                directions: [riding(arm.limb.upper, upper), riding(rig.hips, rig.down(model))],
                most: (lift + LIFT.0).max(rig.lift(Side::BOTH[side], model) * hand.free),
                weight: LIFT.1,
                chain: Some(side),
            },
            Goal::Ceiling {
                point: self.palm(side),
                up,
                most: RISE.0 * chain.root.distance(chain.middle) + palm(&self.steered).dot(up),
                weight: RISE.1 * (1.0 - borne),
                chain: side,
            },
            Goal::Place {
                points: [self.palm(side), Anchor::World(palm(&self.steered))],
                offset: Vec3A::ZERO,
                weight: PALM * steered,
            },
        ]);
    }
}
