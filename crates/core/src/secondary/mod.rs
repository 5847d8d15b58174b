//! Secondary motion: cloth, hair and flesh that follow a finished pose.
//!
//! A character's own chains swing on their own joints. Whatever has no joints to swing on gets some, which come after
//! the character's, and [`SpringRig::reweigh`] gives its vertices to those. Nothing here moves a joint that contact reads.

mod added;
mod capsule;
mod clock;
mod flesh;
mod hair;
mod helpers;
mod outfit;
mod rig;
mod skirt;
mod strands;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use glam::{Affine3A, Quat, Vec3A};

pub use self::added::AddedJoint;
use self::clock::{Moment, SETTLING};
use self::flesh::FleshState;
pub use self::rig::SpringRig;
use self::skirt::SkirtState;
use self::strands::StrandState;
use crate::body::Body;
use crate::motion::ticks::Ticks;
use crate::rig::JointId;
use crate::rig::shuffle::prefetch;

/// Seconds: after a longer pause it starts afresh.
const LONGEST_FRAME: f32 = 0.25;
/// Hips that go further in a frame than the first, and the second for each of its seconds, were put there. Metres, and radians.
const TELEPORT: [f32; 2] = [0.2, 15.0];
const SPIN: [f32; 2] = [0.6, 15.0];

/// What one character keeps from frame to frame.
#[derive(Clone)]
pub struct Springs {
    body: Body,
    rig: Arc<SpringRig>,
    state: State,
}

#[derive(Clone)]
struct State {
    placement: Affine3A,
    floor: Option<f32>,
    /// The last frame's placement and the skinning matrix of its hips, if the next goes on from that.
    past: Option<[Affine3A; 2]>,
    /// The share of a tick that has passed since the last.
    ticks: f32,
    strands: StrandState,
    skirt: SkirtState,
    flesh: FleshState,
    added: Vec<Affine3A>,
}

impl std::fmt::Debug for Springs {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Springs").field("added", &self.state.added.len()).finish_non_exhaustive()
    }
}

impl Springs {
    /// The first for a body measures it, which blocks for a few milliseconds.
    pub fn new(body: &Body) -> Self {
        let rig = SpringRig::of(body);
        let state = State {
            placement: Affine3A::IDENTITY,
            floor: Some(0.0),
            past: None,
            ticks: 0.0,
            strands: StrandState::new(&rig.strands),
            skirt: SkirtState::new(rig.skirt.as_ref()),
            flesh: FleshState::default(),
            added: vec![Affine3A::IDENTITY; rig.added.len()],
        };
        Self { body: body.clone(), rig, state }
    }

    pub fn body(&self) -> &Body {
        &self.body
    }

    pub fn rig(&self) -> &SpringRig {
        &self.rig
    }

    /// Goes on with another body. What swings keeps its swing, if that has the same joints.
    pub fn set_body(&mut self, body: &Body) {
        let rig = SpringRig::of(body);
        if body.character().is(self.body.character()) && rig.is_like(&self.rig) {
            (self.body, self.rig) = (body.clone(), rig);
        } else {
            let State { placement, floor, .. } = self.state;
            *self = Self::new(body);
            (self.state.placement, self.state.floor) = (placement, floor);
        }
    }

    /// From model space to a world whose Y is up. One that is not finite, or scales to nothing, is passed over.
    pub fn set_placement(&mut self, placement: Affine3A) {
        if placement != self.state.placement && placement.inverse().is_finite() {
            self.state.placement = placement;
        }
    }

    /// The floor's height over the origin of model space, or `None` for one who swims, climbs or falls. It is 0 at first.
    pub fn set_floor(&mut self, height: Option<f32>) {
        self.state.floor = height.filter(|it| it.is_finite());
    }

    /// Forgets earlier frames.
    pub fn reset(&mut self) {
        self.state.past = None;
    }

    /// Leaves a joint to the clip from now on. Otherwise that lasts only while the clip is seen to turn it.
    pub fn leave_alone(&mut self, joint: JointId) {
        self.state.strands.leave_alone(&self.rig.strands, joint);
    }

    /// Follows the character's joints in model space, `seconds` after the last time.
    pub fn follow_model(&mut self, model: &[Affine3A], seconds: f32) {
        // A game does much between two frames of one character, so little of it is still in the cache.
        dispatch!(Level::new(), simd => {
            prefetch(simd, self);
            prefetch(simd, &*self.rig);
            let binds = self.body.inverse_binds();
            for joint in self.body.character().humanoid().map_or(&[][..], |rig| &rig.main_joints) {
                prefetch(simd, &binds[joint.index()]);
            }
        });
        let binds = self.body.inverse_binds();
        self.state.follow(&self.rig, |joint| model[joint.index()] * binds[joint.index()], seconds);
    }

    /// The same, given the skinning matrix of each.
    pub fn follow(&mut self, skin: impl Fn(JointId) -> Affine3A, seconds: f32) {
        self.state.follow(&self.rig, skin, seconds);
    }

    /// The skinning matrix of each [added joint](SpringRig::added).
    pub fn added(&self) -> &[Affine3A] {
        &self.state.added
    }

    /// Each of the character's own joints that swings, with its further turn in its own frame.
    pub fn turns(&self) -> impl ExactSizeIterator<Item = (JointId, Quat)> {
        self.state.strands.turns(&self.rig.strands, self.body.skeleton())
    }

    /// [Follows](Self::follow) the skinning matrices of the character's joints. It swings those, and adds the others'.
    pub fn swing(&mut self, palette: &mut Vec<Affine3A>, seconds: f32) {
        palette.truncate(self.body.skeleton().len());
        self.follow(|joint| palette[joint.index()], seconds);
        self.state.strands.carry(&self.rig.strands, palette);
        palette.extend(&self.state.added);
    }
}

impl State {
    fn follow(&mut self, rig: &SpringRig, skin: impl Fn(JointId) -> Affine3A, seconds: f32) {
        if rig.is_still() {
            return;
        }
        dispatch!(Level::new(), simd => {
            rig.flesh.prefetch(simd);
            self.strands.prefetch(simd, &rig.strands);
            if let Some(skirt) = &rig.skirt {
                self.skirt.prefetch(simd, skirt);
            }
        });
        let hips = skin(rig.hips);
        let moment = self.moment(hips, rig.pivot, seconds);
        let mut sum = dispatch!(Level::new(), simd => {
            self.flesh.follow(simd, &rig.flesh, &skin, &moment, &mut self.added)
                + self.strands.follow(&rig.strands, &skin, &moment, &mut self.added)
        });
        if let Some(skirt) = &rig.skirt {
            sum += self.skirt.follow(skirt, &skin, &moment, &mut self.added);
        }
        self.ticks = moment.ticks.left;
        // A pose that holds a NaN moves nothing, and leaves no trace.
        self.past = Some([self.placement, hips]).filter(|_| sum.is_finite());
        if self.past.is_none() {
            self.strands.rest();
            self.added.iter_mut().zip(&rig.added).for_each(|(own, joint)| *own = skin(joint.parent));
        }
    }

    fn moment(&self, hips: Affine3A, pivot: Vec3A, seconds: f32) -> Moment {
        let carry = self.past.filter(|_| seconds <= LONGEST_FRAME).map(|[placement, was]| {
            let is_placed_alike = placement == self.placement;
            let still =
                if is_placed_alike { Affine3A::IDENTITY } else { self.placement.inverse() * placement };
            let is_smooth = |carry: &Affine3A| {
                let left = *carry * was;
                let way = left.transform_point3a(pivot).distance(hips.transform_point3a(pivot));
                let axes = (0..3).map(|axis| left.matrix3.col(axis).distance(hips.matrix3.col(axis)));
                seconds > 0.0
                    && way < TELEPORT[0] + TELEPORT[1] * seconds
                    && axes.fold(0.0, f32::max) < SPIN[0] + SPIN[1] * seconds
            };
            // After a teleport the pose goes on, and after a cut not even that.
            [still, Affine3A::IDENTITY].into_iter().find(is_smooth).unwrap_or_else(|| hips * was.inverse())
        });
        let down = (self.placement.matrix3.transpose() * Vec3A::NEG_Y).normalize_or(Vec3A::NEG_Y);
        Moment {
            carry,
            down,
            floor: self.floor.unwrap_or(f32::MIN),
            ticks: carry.map_or(Ticks::at_once(SETTLING), |_| Ticks::new(self.ticks, seconds)),
        }
    }
}
