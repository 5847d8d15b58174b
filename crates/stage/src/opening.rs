//! A Sim's left hand on the handle of a door, a lid or a drawer, and the room that its body leaves for the swing.

use akimbo_core::contact::Hold;
use akimbo_core::formats::model::Door;
use akimbo_core::rig::{Role, Side, smoothstep};
use akimbo_life::PhaseKind;
use akimbo_life::lot::ObjectId;
use glam::{Affine3A, Quat, Vec3};

use super::act_library::fist;
use super::hands::Playing;
use super::measured_body::MeasuredBody;
use super::posed_body::{Palm, PosedBody};

/// The shares of its phase between which a door moves. The hand has hold of it all that time.
const MOVES: [f32; 2] = [0.3, 0.72];
/// Metres: half the thickness of a handle, and what the arms add to each side of the trunk.
const HANDLE: f32 = 0.02;
const ARMS: f32 = 0.11;
/// The most radians that a Sim stoops to a handle which is out of its reach.
const STOOP: f32 = 0.75;
/// The share of the phase to either side over which a stoop is averaged, so that the trunk does not jerk after the handle.
const LAG: f32 = 0.028;
const SPINE: [(Role, f32); 2] = [(Role::Spine, 0.65), (Role::Chest, 0.35)];

/// The door that a Sim has open, or is moving.
#[derive(Clone)]
pub struct Opening {
    pub object: ObjectId,
    pub door: Door,
    pub placement: Affine3A,
    /// Life's own phase.
    pub phase: PhaseKind,
    /// Metres from the Sim to a wall on its right.
    pub elbow_room: f32,
}

impl Opening {
    pub fn is_moving(&self) -> bool {
        matches!(self.phase, PhaseKind::Open | PhaseKind::Shut)
    }

    /// How far open it is, when this share of the phase has passed.
    pub fn share(&self, done: f32) -> f32 {
        let moved = smoothstep(MOVES[0], MOVES[1], done);
        match self.phase {
            PhaseKind::Open => moved,
            PhaseKind::Shut => 1.0 - moved,
            _ => 1.0,
        }
    }

    /// In the world.
    pub fn handle(&self, share: f32) -> Vec3 {
        (self.placement * self.door.opened(share)).transform_point3(self.door.handle)
    }

    /// The furthest that a body can step to its right, out of the leaf's way.
    pub(super) fn most_aside(&self, measured: &MeasuredBody) -> f32 {
        self.elbow_room - measured.girth - ARMS
    }

    /// How far along +Z of a `space` a body can stand, `aside` along its X, and be clear of the leaf in this phase.
    pub(super) fn room(&self, space: Affine3A, aside: f32, measured: &MeasuredBody) -> f32 {
        let (width, to_space) = (measured.girth + ARMS, space.inverse() * self.placement);
        let shares = (if self.is_moving() { 0 } else { 8 }..=8).map(|eighths| eighths as f32 / 8.0);
        let places = shares.map(|share| to_space * self.door.opened(share));
        let points = places.flat_map(|place| {
            self.door.leaf.vertices.iter().map(move |it| place.transform_point3(it.position))
        });
        let ahead = points.filter(|point| (point.x - aside).abs() < width);
        let room = |point: Vec3| {
            point.z - measured.front.max(0.17) * (1.0 - ((point.x - aside) / width).powi(2)).sqrt()
        };
        ahead.map(room).fold(f32::INFINITY, f32::min)
    }

    /// Takes the left hand to the handle, as far as the act has that hand at its work.
    pub(super) fn hold(&self, posed: &mut PosedBody, playing: Playing, done: f32) {
        let weight = playing.weight(Side::Left, |track| track.act.holds(Side::Left, track.time, Hold::World));
        if !self.is_moving() {
            return;
        }
        let (palm, shoulder) = (posed.palm(Side::Left), posed.shoulder(Side::Left));
        let grip_at = |done: f32| {
            let handle = playing.root.to_local(self.handle(self.share(done)));
            // The hand points the way that the arm does.
            let yaw = Quat::from_rotation_y((handle.x - shoulder.x).atan2((handle.z - shoulder.z).max(0.2)));
            let palm = Palm { axes: yaw * palm.axes, ..palm };
            palm.moved(handle - palm.space().transform_point3(fist(HANDLE)))
        };
        let grip = grip_at(done);
        // The trunk takes longer to get there than the hand does.
        let eased = smoothstep(-0.02, MOVES[0] + 0.04, done) * smoothstep(1.0, MOVES[1] - 0.04, done);
        let stoops = [-LAG, 0.0, LAG].map(|apart| stoop(posed.clone(), grip_at(done + apart)));
        posed.bend(&SPINE, stoops.iter().sum::<Vec3>() / 3.0 * eased);
        let own = posed.palm(Side::Left);
        posed.lead_palm(Side::Left, own.toward(grip, weight));
    }
}

/// The bend of the spine that brings a place within easy reach of the left palm.
fn stoop(mut posed: PosedBody, goal: Palm) -> Vec3 {
    let mut whole = Vec3::ZERO;
    for _ in 0..3 {
        let (spine, lack) = (posed.shoulder(Side::Left) - posed.hips(), -posed.shortfall(Side::Left, goal));
        let turn = (whole + spine.cross(lack) / spine.length_squared() * 1.3).clamp_length_max(STOOP) - whole;
        posed.bend(&SPINE, turn);
        whole += turn;
    }
    whole
}
