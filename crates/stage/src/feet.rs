//! Keeps each foot on its print while it is down, and steps when the body has gone too far from it.
//!
//! The clip says when a foot is down and how it rolls. This says only where: so no blend, turn or change of pace
//! can slide it.

use std::f32::consts::PI;

use akimbo_core::contact::SceneObject;
use akimbo_core::rig::{Side, smoothstep};
use glam::{Quat, Vec3};

use super::floor_pose::{FloorPose, catch_up, heading};
use super::posed_body::PosedBody;
use super::work::top;

/// A sole lower than this many metres is down.
const DOWN: f32 = 0.008;
/// Metres between the floor and any part of a foot that is not down.
const CLEAR: f32 = 0.008;
/// Seconds and metres of a step that no clip has.
const STEP_TIME: f32 = 0.28;
const STEP_HEIGHT: f32 = 0.05;
/// Metres that neutral hips sink to keep a foot down. Beyond that it steps, whatever the other foot does.
const MOST_SINK: f32 = 0.055;
/// The corners of a sole, from its print.
const SOLE: [Vec3; 4] = [
    Vec3::new(0.05, 0.0, 0.08),
    Vec3::new(-0.05, 0.0, 0.08),
    Vec3::new(0.04, 0.0, -0.19),
    Vec3::new(-0.04, 0.0, -0.19),
];
/// Metres by which the toes of a foot that is down may press into the floor.
const PRESS: f32 = 0.015;
/// The metres and radians by which a print may be out before the foot steps: at rest, on the move, and in a gait.
const SLACK: [[f32; 2]; 3] = [[0.045, 0.25], [0.09, 0.4], [0.24, 1.0]];

#[derive(Debug, Clone, Copy, Default)]
enum State {
    #[default]
    Unknown,
    Down(FloorPose),
    /// In the air, and this far from where the clip has it.
    Up(FloorPose),
    Stepping {
        from: FloorPose,
        progress: f32,
    },
}

/// A foot as the clip has it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Foot {
    /// Where its ball would be, were it flat on the floor; in model space.
    pub print: FloorPose,
    /// Of the sole's lowest point.
    pub lift: f32,
    /// From the print, along the model's axes, with the sole on the floor.
    ankle: Vec3,
    rotation: Quat,
}

impl Foot {
    pub fn of(posed: &PosedBody, side: Side) -> Self {
        let (ankle, rest) = (posed.measured.rig.legs[side.index()].end, posed.measured.soles[side.index()]);
        let ([heel, ball], rotation) = (rest.map(|point| posed.carry(ankle, point)), posed.rotation(ankle));
        let yaw = heading((rotation * Vec3::X).cross(Vec3::Y));
        let flat = heel + Quat::from_rotation_y(yaw) * (rest[1] - rest[0]);
        let is_on_heel = heel.y < ball.y - rest[1].y;
        let at = if is_on_heel { flat } else { ball };
        let lift = at.y - rest[1].y;
        Self {
            print: FloorPose { at: at.with_y(0.0), yaw },
            lift,
            ankle: posed.at(ankle) - at.with_y(lift),
            rotation,
        }
    }
}

/// How the body moves over its feet.
#[derive(Debug, Clone, Copy)]
pub(super) struct Footing<'a> {
    /// What it steps onto or off, in the world, and the height of that.
    pub platform: Option<&'a (SceneObject, f32)>,
    pub root: FloorPose,
    /// Metres and radians a second.
    pub velocity: FloorPose,
    /// A clip is doing the stepping.
    pub in_gait: bool,
    /// The floor moves too, as on a treadmill.
    pub slides: bool,
    /// Furniture is near, and the legs clear that only where tailoring has them.
    pub is_cramped: bool,
}

impl Footing<'_> {
    /// A print, raised onto the platform if any of its foot is over that.
    fn grounded(&self, print: FloorPose) -> FloorPose {
        let Some((object, height)) = self.platform else { return print };
        let is_over = |&corner: &Vec3| {
            top(std::slice::from_ref(object), print.to_world(corner).with_y(height + 0.05)).is_some()
        };
        FloorPose { at: print.at.with_y(if SOLE.iter().any(is_over) { *height } else { 0.0 }), ..print }
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct Feet {
    states: [State; 2],
    /// Metres by which the body has gone further past a planted foot than the clip has.
    pub trailing: f32,
    /// How far the hips had to sink for each leg, in shares of `MOST_SINK`; and the metres that they did.
    strains: [f32; 2],
    sink: f32,
}

impl Feet {
    /// Puts the body's feet down, and lowers its hips as far as the legs need.
    pub fn plant(&mut self, posed: &mut PosedBody, feet: [Foot; 2], footing: Footing, seconds: f32) {
        let root = footing.root;
        let wanted = feet.map(|foot| {
            footing.grounded(FloorPose { at: root.to_world(foot.print.at), yaw: root.yaw + foot.print.yaw })
        });
        if footing.slides {
            *self = Self::default();
        }
        let behind = |(state, wanted): (&State, FloorPose)| match state {
            State::Down(print) => (wanted.at - print.at).dot(footing.velocity.at.normalize_or_zero()),
            _ => 0.0,
        };
        self.trailing = self.states.iter().zip(wanted).map(behind).fold(0.0, f32::max);
        for _ in Side::BOTH {
            self.start_step(&wanted, &feet, &footing, posed.measured.stride);
        }
        let goals = [0, 1].map(|side| {
            let (print, lift) = self.advance(side, wanted[side], feet[side].lift, &footing, seconds);
            // A foot that moves must clear the floor with its toes and its shoe too.
            let clear = if matches!(self.states[side], State::Down(_)) { -PRESS } else { CLEAR };
            let lift =
                if lift < 0.1 { lift.max(clear + overhang(posed, side) - feet[side].ankle.y) } else { lift };
            let turn = Quat::from_rotation_y(print.minus(wanted[side]).yaw);
            (root.to_local(print.at) + Vec3::Y * lift + turn * feet[side].ankle, turn * feet[side].rotation)
        });
        let legs = &posed.measured.rig.legs;
        let overreach = |side: usize| {
            let hip = posed.at(legs[side].upper);
            let longest = 0.997 * legs[side].length(posed.measured.body.skeleton());
            let leg = hip - goals[side].0;
            let needed = leg.y - (longest * longest - leg.with_y(0.0).length_squared()).max(0.0).sqrt();
            // A leg that lies along a bed has no say in the height of the hips.
            needed.max(0.0) * smoothstep(0.4, 0.6, leg.y / longest)
        };
        let most = MOST_SINK * posed.measured.stride;
        self.strains = [0, 1].map(|side| overreach(side) / most);
        let needed = self.strains[0].max(self.strains[1]).min(1.6) * most;
        self.sink = needed.max(self.sink * (1.0 - catch_up(seconds, 0.07)));
        posed.shift(Vec3::NEG_Y * self.sink);
        for (leg, (ankle, rotation)) in legs.iter().zip(goals) {
            posed.reach(leg, ankle, rotation);
        }
    }

    fn start_step(&mut self, wanted: &[FloorPose; 2], feet: &[Foot; 2], footing: &Footing, stride: f32) {
        let is_moving = footing.velocity.at.length() > 0.06 || footing.velocity.yaw.abs() > 0.3;
        let [metres, radians] = SLACK[if footing.in_gait { 2 } else { usize::from(is_moving) }];
        let metres = metres * stride * if footing.is_cramped { 0.5 } else { 1.0 };
        let strain = |side: usize| match self.states[side] {
            State::Down(print) => {
                let error = print.minus(wanted[side]);
                let is_torn = self.strains[side] > 1.0 && error.at.length() > 0.4 * metres;
                if is_torn { f32::MAX } else { (error.at.length() / metres).max(error.yaw.abs() / radians) }
            }
            _ => 0.0,
        };
        let side = usize::from(strain(1) > strain(0));
        let other_bears = match self.states[1 - side] {
            State::Stepping { progress, .. } => progress > 0.85,
            _ => feet[1 - side].lift < DOWN,
        };
        if let State::Down(from) = self.states[side]
            && strain(side)
                > if other_bears {
                    1.0
                } else if footing.in_gait {
                    1.6
                } else {
                    4.5
                }
        {
            self.states[side] = State::Stepping { from, progress: 0.0 };
        }
    }

    /// The foot's print in the world, and its lift.
    fn advance(
        &mut self,
        side: usize,
        wanted: FloorPose,
        lift: f32,
        footing: &Footing,
        seconds: f32,
    ) -> (FloorPose, f32) {
        let print = match self.states[side] {
            State::Unknown => wanted,
            State::Down(print) => print,
            State::Up(offset) => {
                let kept = 1.0 - catch_up(seconds, 0.08) * smoothstep(DOWN, 3.0 * DOWN, lift);
                wanted.plus(offset, kept)
            }
            State::Stepping { from, progress } => {
                let progress = (progress + seconds / STEP_TIME).min(1.0);
                // It lands where the body is about to be.
                let goal = footing.grounded(wanted.plus(footing.velocity, 0.35 * STEP_TIME));
                let mut print = from.lerp(goal, smoothstep(0.08, 0.92, progress));
                // It goes up a step before it goes on, and down one after.
                let (starts, ends) = if goal.at.y > from.at.y { (0.0, 0.35) } else { (0.65, 1.0) };
                print.at.y = from.at.y + (goal.at.y - from.at.y) * smoothstep(starts, ends, progress);
                if progress < 1.0 {
                    self.states[side] = State::Stepping { from, progress };
                    return (print, lift.max(STEP_HEIGHT * (PI * progress).sin()));
                }
                print
            }
        };
        self.states[side] = if lift < DOWN { State::Down(print) } else { State::Up(print.minus(wanted)) };
        (print, lift.max(0.0))
    }
}

/// How far below its ankle the lowest point of a foot is.
fn overhang(posed: &PosedBody, side: usize) -> f32 {
    let ankle = posed.at(posed.measured.rig.legs[side].end).y;
    posed.measured.treads[side].iter().map(|point| ankle - posed.skin(point).y).fold(0.0, f32::max)
}
