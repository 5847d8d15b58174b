//! Many bodies of one character, solved together.

use bytemuck::TransparentWrapper;

use crate::{Body, Character, Frame, Live, Pose};

/// One member of a [`Crowd`].
pub trait Actor {
    /// Its body.
    fn body(&self) -> &Body;

    /// Writes this frame's pose. Both poses arrive holding another's; `spare` is there to blend with.
    fn animate(&mut self, pose: &mut Pose, spare: &mut Pose);

    /// Its state for the correction `live`, and the seconds since it was last solved. Without it, the default, it
    /// plays as [`Frame::solve`] has it.
    fn live(&mut self) -> Option<(&mut Live, f32)> {
        None
    }

    /// Takes what it needs from the solved frame, which will then be used for another.
    fn receive(&mut self, pose: &Pose, frame: &mut Frame);
}

/// The room to solve many bodies of one character. It gives what [`Frame::solve`] gives, but puts one body in
/// each SIMD lane, which is quicker from about five bodies up.
///
/// ```
/// use akimbo::{Actor, Animation, Body, Character, Clip, Crowd, Frame, Pose};
///
/// struct Walker {
///     body: Body,
///     walk: Animation,
///     time: f32,
///     joints: Vec<[[f32; 4]; 4]>,
/// }
///
/// impl Actor for Walker {
///     fn body(&self) -> &Body {
///         &self.body
///     }
///     fn animate(&mut self, pose: &mut Pose, _spare: &mut Pose) {
///         self.walk.sample(self.time, pose);
///     }
///     fn receive(&mut self, _pose: &Pose, frame: &mut Frame) {
///         self.joints.clear();
///         self.joints.extend(frame.joints());
///     }
/// }
///
/// let adult = Character::built_in("adult")?;
/// let walk = Animation::new(&adult, &Clip::built_in("walk")?, None)?;
/// let mut walkers = Vec::new();
/// for seed in 0..100 {
///     let body = Body::new(&adult, &adult.random_shape(seed))?;
///     walkers.push(Walker { body, walk: walk.clone(), time: seed as f32 * 0.1, joints: Vec::new() });
/// }
/// Crowd::new(&adult).solve_on_threads(&mut walkers, 2);
/// assert!(walkers.iter().all(|walker| walker.joints.len() == adult.joint_names().len()));
/// # Ok::<(), akimbo::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Crowd(pub(crate) akimbo_core::Crowd);

impl Crowd {
    /// Room for any number of bodies.
    pub fn new(character: &Character) -> Self {
        Self(akimbo_core::Crowd::new(&character.0))
    }

    /// Animates and solves each actor, in order, on this thread and with no allocation. For a job system of
    /// your own, keep one crowd a thread and give each a part of the actors.
    ///
    /// # Panics
    /// If a body or a pose is another character's.
    pub fn solve(&mut self, actors: &mut [impl Actor]) {
        self.0.solve(Member::wrap_slice_mut(actors));
    }

    /// The same in any order, on this thread and `threads - 1` others, which it waits for. They start at the first
    /// call, sleep between calls, and end when the crowd is dropped.
    ///
    /// # Panics
    /// If a body or a pose is another character's.
    pub fn solve_on_threads(&mut self, actors: &mut [impl Actor + Send], threads: usize) {
        self.0.solve_on_threads(Member::wrap_slice_mut(actors), threads);
    }
}

/// A caller's actor, as the solver sees it.
#[derive(TransparentWrapper)]
#[repr(transparent)]
struct Member<A>(A);

impl<A: Actor> akimbo_core::Actor for Member<A> {
    fn body(&self) -> &akimbo_core::Body {
        &self.0.body().0
    }

    fn animate(&mut self, pose: &mut akimbo_core::Pose, spare: &mut akimbo_core::Pose) {
        self.0.animate(Pose::wrap(pose), Pose::wrap(spare));
    }

    fn live(&mut self) -> Option<(&mut akimbo_core::Live, f32)> {
        self.0.live().map(|(live, seconds)| (&mut live.0, seconds))
    }

    fn receive(&mut self, pose: &akimbo_core::Pose, frame: &mut akimbo_core::Frame) {
        self.0.receive(Pose::view(pose), Frame::wrap(frame));
    }
}
