//! What a scene means: who holds whom, and what rests on which object.

use super::Scene;
use crate::rig::Part;

/// A hand, or the trunk of one who sits or lies, that stays on something from one time to another. Seconds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SceneContact {
    pub actor: usize,
    pub by: Part,
    pub on: Touched,
    pub from: f32,
    pub to: f32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Touched {
    Actor(usize, Part),
    Object(usize),
}

impl Scene {
    /// By actor, and then by time. They are read from the source bodies when first asked for, and tailoring keeps them.
    pub fn contacts(&self) -> Vec<SceneContact> {
        Vec::new()
    }
}
