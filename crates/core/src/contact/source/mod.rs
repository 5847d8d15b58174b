//! What a clip means: the body on which it is right, and what its hands, legs and supports do there.

mod atlas;
mod contacts;
mod holds;
mod palms;
mod runs;
mod scene;
mod shifts;
mod spots;
mod stand_in;
mod study;
mod supports;

pub use self::runs::ContactRun;
use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Vec3};

pub(crate) use self::atlas::Atlas;
pub(super) use self::contacts::{ArmContacts, Spot};
pub(super) use self::holds::holds;
pub(super) use self::palms::Palm;
pub(super) use self::scene::{Acting, Grasp, Held, Meaning, Sitting, Target, find_seat, study_scene};
pub(crate) use self::shifts::GUESS;
pub(super) use self::shifts::{CARRIED, Shifts};
pub(super) use self::study::{Contacts, filter, study};
pub(super) use self::supports::Supports;
use crate::body::{Body, Character, CharacterData, ClipMesh, Shape};
use crate::motion::{Clip, MadeOn, Upright, is_made_for, retarget, standing};
use crate::rig::{Part, Segment, Side};

/// Frames a second at which a clip's meaning is read, and at which it is tailored.
pub(super) const RATE: f32 = 30.0;

/// Which body a clip is right on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SourceKind {
    /// The skinned mesh in its own file.
    Mesh,
    /// The cast's neutral adult.
    Cast,
    /// The character, whose skeleton it has.
    Character,
    /// A plain human, fitted to the bones of another skeleton. It is only a guess.
    StandIn,
}

impl SourceKind {
    /// That of a clip as it was read, when it plays on this character.
    pub fn of(clip: &Clip, character: &Character) -> Self {
        SourceBody::choose(clip, character).0
    }
}

/// The body on which a clip is right, with the clip on it.
#[derive(Debug, Clone)]
pub(super) struct SourceBody {
    pub kind: SourceKind,
    /// `None` where that is the neutral body of the character that plays it.
    pub other: Option<(Body, Arc<Clip>)>,
    /// Whether it is that, and the clip was keyed on it.
    pub is_keyed: bool,
    /// Metres for each unit of the clip as it was read, were its actor of standard size. `None` unless it has two legs.
    pub unit: Option<f32>,
}

impl SourceBody {
    /// `clip` is as it was read.
    pub fn new(clip: &Clip, character: &Character) -> Self {
        let (kind, body) = Self::choose(clip, character);
        let is_keyed = kind != SourceKind::StandIn && body.is_none();
        let body =
            body.or_else(|| (kind == SourceKind::StandIn).then(|| stand_in::fitted_to(&standing(clip)))?);
        let other = body.filter(|_| character.humanoid().is_some()).and_then(|body| {
            let clip = retarget(clip, body.character().skeleton()).ok()?;
            Some((body, Arc::new(clip)))
        });
        Self { kind, other, is_keyed, unit: Upright::scale_of(&clip.skeleton) }
    }

    /// The kind, and the body unless it is the character's own or a stand-in.
    fn choose(clip: &Clip, character: &Character) -> (SourceKind, Option<Body>) {
        let data = character.data();
        let is_own_rig = is_made_for(clip, data.modelled.as_ref().unwrap_or(&data.skeleton));
        let is_own_rig = is_own_rig || data.modelled.is_some() && is_made_for(clip, &data.skeleton);
        let unless_own = |body: &Body| {
            let is_own = is_own_rig && (data.modelled.is_some() || has_shape_of(character, body.character()));
            (!is_own).then(|| body.clone())
        };
        let cast = || CAST.as_ref();
        match &clip.made_on {
            MadeOn::Mesh(mesh) if let Some(body) = mesh.body() => (SourceKind::Mesh, unless_own(body)),
            MadeOn::Cast if let Some(body) = cast() => (SourceKind::Cast, unless_own(body)),
            _ if is_own_rig => (SourceKind::Character, None),
            _ => match cast().filter(|body| is_made_for(clip, body.skeleton())) {
                Some(body) => (SourceKind::Cast, Some(body.clone())),
                None => (SourceKind::StandIn, None),
            },
        }
    }

    /// The part between two times, which [`Clip::excerpt`] has accepted for the same clip.
    pub fn excerpt(&self, from: f32, to: f32) -> crate::Result<Self> {
        let cut = |(body, clip): &(Body, Arc<Clip>)| {
            clip.excerpt(from, to).map(|clip| (body.clone(), Arc::new(clip)))
        };
        Ok(Self { other: self.other.as_ref().map(cut).transpose()?, ..*self })
    }
}

/// The cast's neutral adult, in a build that has the cast.
static CAST: LazyLock<Option<Body>> = LazyLock::new(|| {
    let adult = Character::built_in(crate::formats::builtin::DEFAULT_CHARACTER).ok()?;
    Body::new(&adult, &Shape::default()).ok()
});

impl ClipMesh {
    /// `None` for a mesh that is no whole figure, such as a prop, or a speck that only names morph targets.
    fn body(&self) -> Option<&Body> {
        let build = || {
            let (skeleton, points) = (Arc::clone(&self.skeleton), self.points.clone());
            let data = CharacterData::plain(self.name.clone(), skeleton, points, self.meshes.clone());
            let character = super::character(CharacterData { credit: self.credit.clone(), ..data }).ok()?;
            let rig = character.humanoid()?;
            let has = |part: Part| {
                let mut influences = self.meshes.iter().flat_map(|mesh| &mesh.influences);
                influences.any(|influence| rig.part(influence.owner()) == part)
            };
            let [left, right] = Side::BOTH.map(|side| Part::Arm(side, Segment::End));
            [Part::Trunk, left, right]
                .into_iter()
                .all(has)
                .then(|| Body::new(&character, &Shape::default()).ok())?
        };
        self.body.get_or_init(build).as_ref()
    }
}

/// Whether nearly all of the `other`'s skin lies within a finger's width of the character's, as that of another export of one model does.
fn has_shape_of(character: &Character, other: &Character) -> bool {
    const SAMPLES: usize = 200;
    const MOST_STRAYS: usize = 4;
    const SAME_PLACE: f32 = 0.015;
    let (own, theirs) = (character.neutral_points(), other.neutral_points());
    let is_stray =
        |point: &&Vec3| own.iter().all(|own| own.distance_squared(**point) > SAME_PLACE * SAME_PLACE);
    own.starts_with(theirs)
        || theirs.iter().step_by(theirs.len() / SAMPLES + 1).filter(is_stray).nth(MOST_STRAYS).is_none()
}

/// Each joint of a clip's skeleton in model space.
fn posed(clip: &Clip, time: f32) -> Vec<Affine3A> {
    clip.skeleton.to_model(&clip.pose_at(time))
}

/// The matrices that skin a body in that pose.
fn palette(body: &Body, model: &[Affine3A]) -> Vec<Affine3A> {
    model.iter().zip(body.inverse_binds()).map(|(&joint, &bind)| joint * bind).collect()
}
