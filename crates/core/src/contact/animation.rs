//! A clip made ready for one character: retargeted, packed for sampling, and marked up.

use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Vec3A};

use super::haste::Haste;
use super::source::{Contacts, Shifts, SourceBody, study};
use super::steering::{Steering, Track};
use super::{ContactRun, Markup, Pose, SourceKind, propose};
use crate::Result;
use crate::body::{Body, Character, SlotId};
use crate::motion::{Clip, PackedClip, PackedMorphs, frame_times, retarget};
use crate::rig::{LocalPose, Side};

/// A clip and its markup, ready to play on every body of one character. Cloning is cheap.
#[derive(Debug, Clone)]
pub struct Animation(Arc<AnimationData>);

#[derive(Debug, Clone)]
struct AnimationData {
    character: Character,
    motion: Motion,
    markup: Markup,
    /// Whether that is as Akimbo proposed it.
    is_proposed: bool,
    morphs: PackedMorphs,
    tracks: [Track; 2],
    warnings: Vec<String>,
}

/// All that does not depend on the markup. Cloning is cheap.
#[derive(Debug, Clone)]
pub(super) struct Motion {
    pub clip: Arc<Clip>,
    packed: Arc<PackedClip>,
    pub source: SourceBody,
    pub shifts: Shifts,
    haste: Haste,
    /// Whether its travel has been taken out, so that what stands still on its source moves here.
    is_in_place: bool,
    /// Studied when it is first tailored, and then shared by every body.
    contacts: Arc<OnceLock<Option<Contacts>>>,
}

impl Motion {
    fn new(character: &Character, clip: Clip, source: SourceBody) -> Self {
        let (packed, shifts) = (Arc::new(PackedClip::new(&clip)), Shifts::new(character, &clip, &source));
        let haste = Haste::new(character, &clip);
        Self {
            clip: Arc::new(clip),
            packed,
            source,
            shifts,
            haste,
            is_in_place: false,
            contacts: Arc::default(),
        }
    }

    /// How far each palm belongs from where the clip's rotations put it on the neutral body, which stands as in `model`.
    pub fn shifts(&self, character: &Character, time: f32, model: &[Affine3A]) -> [Vec3A; 2] {
        let hips = character.humanoid().map_or(Affine3A::IDENTITY, |rig| model[rig.hips.index()]);
        self.shifts.sample(time).map(|shift| hips.matrix3 * shift)
    }
}

impl Animation {
    /// Retargets a clip onto a character. Without `markup`, Akimbo proposes its own.
    pub fn new(character: &Character, clip: &Clip, markup: Option<&Markup>) -> Result<Self> {
        let (data, original) = (character.data(), clip);
        let mut clip = retarget(clip, character.skeleton())?;
        // The neutral shape holds the weights that its file was saved with, so a pose holds only the rest.
        for (name, curve) in &mut clip.morphs {
            if let Some(saved) = data.saved_weight(name) {
                *curve = curve
                    .without_splines(&frame_times(clip.duration, clip.rate))
                    .map(|weight| weight - saved);
            }
        }
        super::gaze::translate(original, character, &mut clip);
        let clip = clip.with_expressions(&data.expressions);
        let motion = Motion::new(character, clip, SourceBody::new(original, character));
        let own = markup.cloned().unwrap_or_else(|| propose::markup(character, &motion));
        Self::prepared(character, motion, own, markup.is_none())
    }

    /// The same animation, tailored even on the body that it was keyed for: for motion capture that comes on the
    /// character's own rig, with the hands still inside the body.
    #[must_use]
    pub fn cleaned(&self) -> Self {
        let mut data = AnimationData::clone(&self.0);
        data.motion.source.is_keyed = false;
        Self(Arc::new(data))
    }

    /// Whether `body` is the one that it was keyed for, on which it is right by definition, and no edit says otherwise.
    pub fn plays_as_keyed(&self, body: &Body) -> bool {
        self.is_keyed() && body.is_neutral() && !self.markup().is_edited_for(body)
    }

    /// Whether it was keyed on the character's neutral body, and nobody has asked for it to be cleaned.
    pub(crate) fn is_keyed(&self) -> bool {
        self.source().is_keyed
    }

    pub fn source_kind(&self) -> SourceKind {
        self.source().kind
    }

    /// Its source body and the clip as that plays it, unless that is the character's own neutral body.
    pub fn on_source(&self) -> Result<Option<(Body, Self)>> {
        let Some((body, clip)) = &self.source().other else { return Ok(None) };
        let source =
            SourceBody { kind: SourceKind::Character, other: None, is_keyed: true, ..*self.source() };
        let motion = Motion::new(body.character(), Clip::clone(clip), source);
        let mut markup = Markup { hands: Default::default(), ..self.markup().clone() };
        markup
            .legs
            .iter_mut()
            .chain([&mut markup.root])
            .for_each(|spans| spans.retain(|span| span.edit().is_none()));
        Ok(Some((body.clone(), Self::prepared(body.character(), motion, markup, false)?)))
    }

    /// The same motion with other markup, for its own character or for that one with other slots.
    pub fn remarked(&self, character: &Character, markup: Markup) -> Result<Self> {
        let mut motion = self.0.motion.clone();
        if !character.is(self.character()) {
            motion.shifts = Shifts::new(character, &motion.clip, &motion.source);
            motion.contacts = Arc::default();
        }
        let is_proposed = self.is_proposed() && markup == *self.markup();
        Self::prepared(character, motion, markup, is_proposed)
    }

    /// The markup that Akimbo proposes, whatever it was given.
    pub fn proposal(&self) -> Markup {
        propose::markup(self.character(), &self.0.motion)
    }

    /// The same animation with a `clip` in which the body does the same in another place.
    pub(super) fn moved(&self, clip: Clip) -> Result<Self> {
        let (packed, clip) = (Arc::new(PackedClip::new(&clip)), Arc::new(clip));
        Self::prepared(
            self.character(),
            Motion { clip, packed, is_in_place: true, ..self.0.motion.clone() },
            self.markup().clone(),
            self.is_proposed(),
        )
    }

    fn prepared(character: &Character, motion: Motion, markup: Markup, is_proposed: bool) -> Result<Self> {
        // A character that is no humanoid has no slots, and plays uncorrected.
        let spans = |side: usize| if character.humanoid().is_some() { &markup.hands[side][..] } else { &[] };
        let track = |side| Track::new(character, [spans(side), spans(1 - side)], motion.clip.duration());
        let (tracks, morphs) =
            ([track(0)?, track(1)?], PackedMorphs::new(&motion.clip, character.morph_names()));
        let lacking = markup.spans().filter_map(|(lane, span)| {
            let (slider, lane, time) =
                (span.edit()?.scope.missing_slider(character)?, lane.name(), span.from);
            Some(format!(
                "the {lane}'s edit at {time} s is for the slider `{slider}`, which the character lacks"
            ))
        });
        let warnings = motion
            .clip
            .warnings()
            .iter()
            .cloned()
            .chain(markup.beyond(&motion.clip))
            .chain(lacking)
            .collect();
        Ok(Self(Arc::new(AnimationData {
            character: character.clone(),
            motion,
            markup,
            is_proposed,
            morphs,
            tracks,
            warnings,
        })))
    }

    /// The part between two times in seconds, moved to start at 0.
    pub fn excerpt(&self, from: f32, to: f32) -> Result<Self> {
        let clip = self.clip().excerpt(from, to)?;
        if clip.duration() == self.duration() {
            return Ok(self.clone());
        }
        let motion = Motion::new(self.character(), clip, self.source().excerpt(from, to)?);
        let motion = Motion { is_in_place: self.is_in_place(), ..motion };
        Self::prepared(self.character(), motion, self.markup().excerpt(from, to), self.is_proposed())
    }

    /// Its length in seconds.
    pub fn duration(&self) -> f32 {
        self.clip().duration()
    }

    /// The markup that it was given, or else the one that Akimbo proposed.
    pub fn markup(&self) -> &Markup {
        &self.0.markup
    }

    pub(crate) fn is_proposed(&self) -> bool {
        self.0.is_proposed
    }

    /// What was amiss in the clip, its retargeting or its markup, but not enough to refuse it.
    pub fn warnings(&self) -> &[String] {
        &self.0.warnings
    }

    /// Writes the moment at `time` seconds. Beyond its ends a loop repeats, and any other clip holds.
    /// It plays a compressed form of the clip, which puts every fingertip within 1 mm of the exact one.
    pub fn sample(&self, time: f32, pose: &mut Pose) {
        pose.character.expect(self.character().fingerprint());
        let time = self.within(time);
        self.packed().sample(time, &mut pose.joints);
        self.sample_beside_joints(time, pose);
        self.sample_haste(time, pose);
    }

    /// `time` is within the clip.
    #[inline]
    pub(super) fn sample_haste(&self, time: f32, pose: &mut Pose) {
        [pose.hands[0].haste, pose.hands[1].haste] = self.0.motion.haste.sample(time);
    }

    /// The same from the clip's own keys, with no haste. It searches and allocates.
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

    /// From each palm to each slot in turn, on the neutral body at a time. That is what zones measure.
    pub fn slot_distances(&self, time: f32) -> Vec<[f32; 2]> {
        propose::distances(self.character(), &self.0.motion, self.within(time))
            .map(|[palm, _]| palm)
            .collect()
    }

    /// `time` is within the clip.
    #[inline]
    pub(super) fn sample_beside_joints(&self, time: f32, pose: &mut Pose) {
        self.0.morphs.sample(time, &mut pose.morphs);
        for ((track, hand), shift) in
            self.0.tracks.iter().zip(&mut pose.hands).zip(self.0.motion.shifts.sample(time))
        {
            track.sample(time, hand);
            hand.shift = shift;
        }
        pose.free_legs = Side::BOTH.map(|side| self.0.markup.leg_freedom(side, time));
        pose.free_root = self.0.markup.root_freedom(time);
        pose.tailored.clear();
        pose.untried = 1.0;
    }

    #[inline]
    pub(crate) fn within(&self, time: f32) -> f32 {
        within(time, self.duration(), self.markup().looped)
    }

    /// On the character's neutral skeleton.
    pub fn clip(&self) -> &Clip {
        &self.0.motion.clip
    }

    pub fn packed(&self) -> &PackedClip {
        &self.0.motion.packed
    }

    pub fn character(&self) -> &Character {
        &self.0.character
    }

    pub(super) fn is_in_place(&self) -> bool {
        self.0.motion.is_in_place
    }

    pub(super) fn source(&self) -> &SourceBody {
        &self.0.motion.source
    }

    /// `None` if the source's arms carry no skin.
    pub(super) fn contacts(&self) -> Option<&Contacts> {
        self.0.motion.contacts.get_or_init(|| study(self.character(), &self.0.motion)).as_ref()
    }

    /// What rests on what in the clip, and when. The first call, or the first tailoring, studies the clip and blocks.
    pub fn contact_runs(&self) -> Vec<ContactRun> {
        self.contacts().map_or(Vec::new(), |contacts| contacts.runs(self.duration()))
    }

    /// Whether the two differ in their markup at most.
    pub fn has_motion_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0.motion.contacts, &other.0.motion.contacts) && self.is_keyed() == other.is_keyed()
    }

    /// The same for clones, and different for all others while this one lives.
    pub(super) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }
}

/// A time in something of this `length`. Beyond its ends a loop repeats, and anything else holds.
#[inline]
pub(super) fn within(time: f32, length: f32, is_loop: bool) -> f32 {
    if (0.0..=length).contains(&time) {
        return time;
    }
    // `max` also turns a NaN into 0.
    if is_loop { time.rem_euclid(length).max(0.0) } else { time.max(0.0).min(length) }
}
