//! A clip made ready for one character.

use crate::{Body, Character, Clip, Error, Markup, Pose, Result};

/// A clip and its markup, ready to play on every body of one character. Cloning is cheap.
#[derive(Debug, Clone)]
pub struct Animation(pub(crate) akimbo_core::Animation);

impl Animation {
    /// Retargets a clip onto a character. Without `markup`, Akimbo proposes its own.
    ///
    /// Its touches are read from the body that it was made on: the mesh in its file, the cast's adult, this character,
    /// or else a stand-in. If that is this character's neutral, undressed body, it plays there exactly as keyed, at
    /// every level of correction, unless it is [`cleaned`](Self::cleaned).
    ///
    /// # Errors
    /// If the clip cannot be put on this skeleton, or the markup names a slot that the character lacks.
    pub fn new(character: &Character, clip: &Clip, markup: Option<&Markup>) -> Result<Self> {
        akimbo_core::Animation::new(&character.0, &clip.0, markup.map(|markup| &markup.0))
            .map(Self)
            .map_err(Error)
    }

    /// The same animation, tailored even on the body that it was keyed for: for motion capture that comes on the
    /// character's own rig, with the hands still inside the body.
    #[must_use]
    pub fn cleaned(&self) -> Self {
        Self(self.0.cleaned())
    }

    /// The part between two times in seconds, moved to start at 0.
    ///
    /// # Errors
    /// If the range runs backwards or leaves the clip.
    pub fn excerpt(&self, from: f32, to: f32) -> Result<Self> {
        self.0.excerpt(from, to).map(Self).map_err(Error)
    }

    /// Its clip's name.
    pub fn name(&self) -> &str {
        self.0.clip().name()
    }

    /// The character that it was made ready for.
    pub fn character(&self) -> &Character {
        Character::wrap(self.0.character())
    }

    /// Whether it can be tailored for this body: both were made from one load of a character.
    pub fn suits(&self, body: &Body) -> bool {
        self.0.character().is(body.0.character())
    }

    pub(crate) fn check_for(&self, body: &Body) -> Result<()> {
        let cause = || format!("the body and the animation `{}` are not of one character", self.name());
        let error = || Error(akimbo_core::Error::new(cause(), "make both from the same character"));
        self.suits(body).then_some(()).ok_or_else(error)
    }

    /// Its length in seconds.
    pub fn duration(&self) -> f32 {
        self.0.duration()
    }

    /// The markup that it was given, or else the one that Akimbo proposed.
    pub fn markup(&self) -> &Markup {
        Markup::wrap(self.0.markup())
    }

    /// What was amiss in the clip, its retargeting or its markup, but not enough to refuse it.
    pub fn warnings(&self) -> &[String] {
        self.0.warnings()
    }

    /// Writes the moment at `time` seconds. Beyond its ends a loop repeats, and any other clip holds.
    /// It plays a compressed form of the clip, which puts every fingertip within 1 mm of the exact one.
    ///
    /// # Panics
    /// If `pose` is another character's.
    pub fn sample(&self, time: f32, pose: &mut Pose) {
        self.0.sample(time, &mut pose.0);
    }

    /// The events of its markup from `from` up to but not including `to`, in order, each with its time. So when
    /// one frame's `to` is the next one's `from`, each is reported once. Times run on past the end of a loop, as
    /// for [`Animation::sample`]. It does not allocate.
    pub fn events(&self, from: f32, to: f32) -> impl Iterator<Item = (&str, f32)> {
        self.0.events(from, to)
    }

    /// Parts the animation into one that stays on the spot, and the path of its hips over the floor. Rising,
    /// falling and swaying stay in the poses. Markup and events stay with the animation.
    ///
    /// # Errors
    /// If the clip scales a joint above the hips to nothing.
    pub fn in_place(&self) -> Result<(Self, RootMotion)> {
        self.0.in_place().map(|(still, path)| (Self(still), RootMotion(path))).map_err(Error)
    }
}

/// The path that [`Animation::in_place`] took out of an animation. Cloning is cheap, and reading never allocates.
///
/// A place is a position in metres, whose Y is 0, and a heading in radians about Y, from +Z toward +X.
#[derive(Debug, Clone)]
pub struct RootMotion(pub(crate) akimbo_core::RootMotion);

impl RootMotion {
    /// Where to stand the body at `time` seconds, so that it moves as in the whole animation. Beyond its ends a
    /// loop travels on, and any other clip stands still.
    pub fn at(&self, body: &Body, time: f32) -> ([f32; 3], f32) {
        self.0.at(&body.0, time)
    }

    /// The step from one time to another, in the body's own frame at `from`: turn it by the body's heading and add
    /// it to its position, and then add the turn to its heading.
    pub fn between(&self, body: &Body, from: f32, to: f32) -> ([f32; 3], f32) {
        self.0.between(&body.0, from, to)
    }
}
