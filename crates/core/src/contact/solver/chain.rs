//! What the solver may turn.

use crate::rig::JointId;

/// One way in which a joint may turn: a rotation vector in its own frame, applied after the clip's rotation and after
/// the joint's earlier freedoms. Each frame says which axes its angles are about.
///
/// One that `slides` moves the joint along its axes instead, and its radians are metres.
#[derive(Debug, Clone, Copy)]
pub(in crate::contact) struct Freedom {
    pub joint: JointId,
    pub slides: bool,
    /// 1 for a hinge, up to 3 for a ball.
    pub axes: usize,
    /// The weight of a radian away from where the solver starts.
    pub stiffness: f32,
    /// The most radians from the clip.
    pub most: f32,
    /// The weight of a radian of second difference from frame to frame.
    pub smoothness: f32,
}

impl Freedom {
    /// The arguments are the fields, in their order.
    pub fn turning(joint: JointId, axes: usize, stiffness: f32, most: f32, smoothness: f32) -> Self {
        Self { joint, slides: false, axes, stiffness, most, smoothness }
    }
}

/// Joints that work together, such as an arm's. Where it has nothing to do, it is left out of the system.
#[derive(Debug, Clone, Default)]
pub(in crate::contact) struct Chain {
    /// Parents first.
    pub freedoms: Vec<Freedom>,
    /// Joints of it that must not jump more than the clip's do, and that a frame may pin.
    pub watched: Vec<JointId>,
    /// Above 0, it stays still until the other chains cannot cope, and then a radian costs this much besides its
    /// square.
    pub reluctance: f32,
    /// Whether it is solved all through a window in which any chain has work, as one must be that is pinned for long.
    pub is_base: bool,
}
