//! A clip made ready for one character: retargeted, packed for sampling, and marked up.

use std::sync::{Arc, OnceLock};

use super::pose::TailoredTurns;
use super::steering::{Steering, Track};
use super::tailor::Reference;
use super::{Markup, Pose, propose};
use crate::Result;
use crate::body::{Body, Character, SlotId};
use crate::motion::{Clip, PackedClip, PackedMorphs, frame_times, is_made_for, retarget};
use crate::rig::{LocalPose, Side};

/// A clip and its markup, ready to play on every body of one character. Cloning is cheap.
#[derive(Debug, Clone)]
pub struct Animation(Arc<AnimationData>);

#[derive(Debug, Clone)]
struct AnimationData {
    character: Character,
    clip: Arc<Clip>,
    markup: Markup,
    packed: Arc<PackedClip>,
    morphs: PackedMorphs,
    tracks: [Track; 2],
    /// Whether it was keyed on the character's own rig, and nobody has asked for it to be cleaned.
    is_own: bool,
    warnings: Vec<String>,
    /// Studied when it is first tailored, and then shared by every body.
    references: OnceLock<Option<Vec<[Reference; 2]>>>,
}

impl Animation {
    /// Retargets a clip onto a character. Without `markup`, Akimbo proposes its own.
    pub fn new(character: &Character, clip: &Clip, markup: Option<&Markup>) -> Result<Self> {
        let (data, is_own) = (character.data(), is_made_for(clip, character.skeleton()));
        let mut clip = retarget(clip, character.skeleton())?;
        // The neutral shape holds the weights that its file was saved with, so a pose holds only the rest.
        for (name, curve) in &mut clip.morphs {
            if let Some(saved) = data.saved_weight(name) {
                *curve = curve
                    .without_splines(&frame_times(clip.duration, clip.rate))
                    .map(|weight| weight - saved);
            }
        }
        let clip = clip.with_expressions(&data.expressions);
        let packed = PackedClip::new(&clip);
        let markup = markup.cloned().unwrap_or_else(|| propose::markup(character, &clip));
        Self::prepared(character, Arc::new(clip), Arc::new(packed), markup, is_own)
    }

    /// The same animation, tailored even on the body that it was keyed for: for motion capture that comes on the
    /// character's own rig, with the hands still inside the body.
    #[must_use]
    pub fn cleaned(&self) -> Self {
        Self(Arc::new(AnimationData { is_own: false, ..AnimationData::clone(&self.0) }))
    }

    /// Whether `body` is the one that it was keyed for, on which it is right by definition.
    pub fn plays_as_keyed(&self, body: &Body) -> bool {
        self.0.is_own && body.is_neutral()
    }

    /// The same motion with other markup, for its own character or for that one with other slots.
    pub fn remarked(&self, character: &Character, markup: Markup) -> Result<Self> {
        Self::prepared(character, Arc::clone(&self.0.clip), Arc::clone(&self.0.packed), markup, self.0.is_own)
    }

    /// The markup that Akimbo proposes, whatever it was given.
    pub fn proposal(&self) -> Markup {
        propose::markup(self.character(), self.clip())
    }

    fn prepared(
        character: &Character,
        clip: Arc<Clip>,
        packed: Arc<PackedClip>,
        markup: Markup,
        is_own: bool,
    ) -> Result<Self> {
        // A character that is no humanoid has no slots, and plays uncorrected.
        let spans = |side: usize| if character.humanoid().is_some() { &markup.hands[side][..] } else { &[] };
        let track = |side| Track::new(character, spans(side), clip.duration());
        let (tracks, morphs) = ([track(0)?, track(1)?], PackedMorphs::new(&clip, character.morph_names()));
        Ok(Self(Arc::new(AnimationData {
            character: character.clone(),
            warnings: clip.warnings().iter().cloned().chain(markup.beyond(&clip)).collect(),
            is_own,
            clip,
            markup,
            packed,
            morphs,
            tracks,
            references: OnceLock::new(),
        })))
    }

    /// The part between two times in seconds, moved to start at 0.
    pub fn excerpt(&self, from: f32, to: f32) -> Result<Self> {
        let clip = self.clip().excerpt(from, to)?;
        if clip.duration() == self.duration() {
            return Ok(self.clone());
        }
        let packed = Arc::new(PackedClip::new(&clip));
        Self::prepared(
            self.character(),
            Arc::new(clip),
            packed,
            self.markup().excerpt(from, to),
            self.0.is_own,
        )
    }

    /// Its length in seconds.
    pub fn duration(&self) -> f32 {
        self.clip().duration()
    }

    /// The markup that it was given, or else the one that Akimbo proposed.
    pub fn markup(&self) -> &Markup {
        &self.0.markup
    }

    /// What was amiss in the clip, its retargeting or its markup, but not enough to refuse it.
    pub fn warnings(&self) -> &[String] {
        &self.0.warnings
    }

    /// Writes the moment at `time` seconds. Beyond its ends a loop repeats, and any other clip holds.
    /// It plays a compressed form of the clip, which puts every fingertip within 1 mm of the exact one.
    pub fn sample(&self, time: f32, pose: &mut Pose) {
        let time = self.within(time);
        self.0.packed.sample(time, &mut pose.joints);
        self.sample_beside_joints(time, pose);
    }

    /// The same from the clip's own keys. It searches and allocates.
    pub(crate) fn sample_exactly(&self, time: f32, pose: &mut Pose) {
        let time = self.within(time);
        pose.joints = LocalPose::new(&self.clip().pose_at(time));
        self.sample_beside_joints(time, pose);
    }

    /// The slots that the markup names for a hand at a time, and their weights there.
    pub fn steering(&self, side: Side, time: f32) -> Vec<(SlotId, f32)> {
        let mut hand = Steering::default();
        self.0.tracks[side.index()].sample(self.within(time), &mut hand);
        hand.slots().to_vec()
    }

    /// `time` is within the clip.
    #[inline]
    pub(super) fn sample_beside_joints(&self, time: f32, pose: &mut Pose) {
        self.0.morphs.sample(time, &mut pose.morphs);
        self.0.tracks.iter().zip(&mut pose.hands).for_each(|(track, hand)| track.sample(time, hand));
        pose.tailored = TailoredTurns::default();
    }

    #[inline]
    pub(super) fn within(&self, time: f32) -> f32 {
        let length = self.duration();
        if (0.0..=length).contains(&time) {
            return time;
        }
        // `max` also turns a NaN into 0.
        if self.markup().looped { time.rem_euclid(length).max(0.0) } else { time.max(0.0).min(length) }
    }

    /// On the character's neutral skeleton.
    pub fn clip(&self) -> &Clip {
        &self.0.clip
    }

    pub fn packed(&self) -> &PackedClip {
        &self.0.packed
    }

    pub fn character(&self) -> &Character {
        &self.0.character
    }

    pub(super) fn references(&self) -> &OnceLock<Option<Vec<[Reference; 2]>>> {
        &self.0.references
    }

    /// The same for clones, and different for all others while this one lives.
    pub(super) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }
}
