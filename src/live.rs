//! The correction `live`, and the budget that shares it out.

use crate::{Body, Frame, Pose};

/// What one character keeps from frame to frame for the correction `live`. It takes any pose, keeps arms and legs
/// out of the body and the floor, holds the touches that the pose shows on the neutral body, and follows the markup
/// that was sampled into it. It never looks ahead, and correcting never allocates.
///
/// ```
/// use akimbo::{Body, Character, Frame, Live, Pose};
///
/// let adult = Character::built_in("adult")?;
/// let sumo = Body::new(&adult, &adult.preset("sumo")?)?;
/// let (pose, mut frame, mut live) = (Pose::new(&adult), Frame::new(&adult), Live::new(&sumo));
/// frame.solve(&sumo, &pose);
/// live.correct(&mut frame, &pose, 1.0 / 60.0);
/// # Ok::<(), akimbo::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Live(pub(crate) akimbo_core::Live);

impl Live {
    /// The first for a body measures it, which blocks for about 20 ms; the body then keeps about 50 kB.
    pub fn new(body: &Body) -> Self {
        Self(akimbo_core::Live::new(&body.0))
    }

    /// Corrects a frame that [`Frame::solve`] has just solved for its body and this pose, `seconds` after the last.
    /// After a pause of over 0.25 s, or a cut to another pose, it starts afresh. A pose that was sampled from one
    /// tailoring and not mixed is clean already, and stays as it is. It works in ticks of 1/60 s, so its cost goes
    /// with the time that has passed, and not with the number of frames.
    ///
    /// # Panics
    /// If the frame, the body and the pose are not of one character.
    pub fn correct(&mut self, frame: &mut Frame, pose: &Pose, seconds: f32) {
        self.0.correct(&mut frame.0, &pose.0, seconds);
    }

    /// Goes on with another body, as when a slider moves. It blocks as [`Live::new`] does.
    pub fn set_body(&mut self, body: &Body) {
        self.0.set_body(&body.0);
    }

    /// The floor's height in model space, which is 0 at first; or `None` for one who swims, climbs or falls.
    pub fn set_floor(&mut self, height: Option<f32>) {
        self.0.set_floor(height);
    }

    /// How much of the correction is shown over `slots`, from 0 to 1, which it is at first. At 0 it costs nothing.
    pub fn set_share(&mut self, share: f32) {
        self.0.set_share(share);
    }

    /// Forgets earlier frames.
    pub fn reset(&mut self) {
        self.0.reset();
    }
}

/// Shares the microseconds of a frame out among ranked characters. All get `slots`, and as many of the highest as
/// the rest of the time allows get `live`. The very highest also get `full`, which costs a frame nothing more. Each
/// change fades over 0.4 s.
#[derive(Debug, Clone)]
pub struct Budget(akimbo_core::Budget);

impl Budget {
    /// `microseconds` are for posing all characters in one frame. No more than `most_tailored` get `full`, as each
    /// costs a worker's time.
    pub fn new(microseconds: f32, most_tailored: usize) -> Self {
        Self(akimbo_core::Budget::new(microseconds, most_tailored))
    }

    /// Changes the time that there is.
    pub fn set_microseconds(&mut self, microseconds: f32) {
        self.0.set_microseconds(microseconds);
    }

    /// Call it once a frame, `seconds` after the last, in which posing the `actors` took `spent` microseconds. From
    /// those it learns what this machine can do. It allocates only when there are more actors than ever before.
    pub fn advance<A>(
        &mut self,
        seconds: f32,
        spent: f32,
        actors: &mut [A],
        grant: impl Fn(&mut A) -> &mut Grant,
    ) {
        self.0.advance(seconds, spent, actors, |actor| &mut grant(actor).0);
    }
}

/// What one character asks of a [`Budget`], and what it has been given. It starts at `slots`, with a rank of 0.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Grant(akimbo_core::Grant);

impl Grant {
    /// Higher ranks are served first: its height on the screen is a good one. One that is not above 0 stays at `slots`.
    pub fn set_rank(&mut self, rank: f32) {
        self.0.set_rank(rank);
    }

    /// For [`Live::set_share`].
    pub fn live(&self) -> f32 {
        self.0.live()
    }

    /// For [`TailoringCache::sample_partly`](crate::TailoringCache::sample_partly).
    pub fn full(&self) -> f32 {
        self.0.full()
    }
}
