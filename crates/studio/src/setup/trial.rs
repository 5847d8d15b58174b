//! The character as a draft would make it, loaded beside the interface.

use std::path::Path;
use std::sync::Arc;

use akimbo_core::formats::source::Source;
use akimbo_core::formats::{file, gltf, sidecar};
use akimbo_core::rig::Skeleton;
use akimbo_core::{Access, Animation, Body, Character, Clip, Result, contact};
use akimbo_render::Model;

use super::draft::Draft;

/// Moves both arms and both legs, so that any wrong role shows.
const TEST_CLIP: &str = "exercise";

/// What the model's file holds, before the character file has a say.
#[derive(Default)]
pub(super) struct Contents {
    pub meshes: Vec<String>,
    pub materials: Vec<String>,
    /// Without the `+` and `-` that make two of them one slider.
    pub morphs: Vec<String>,
}

impl Contents {
    pub fn read(model: &Path, access: &Access) -> Result<Self> {
        let data =
            gltf::Document::parse(model, &file::read(model)?, &access.files_beside(model))?.character()?;
        let distinct = |mut names: Vec<&str>| {
            names.sort_unstable();
            names.dedup();
            names.into_iter().map(str::to_owned).collect()
        };
        let meshes = || data.meshes.iter();
        Ok(Self {
            meshes: distinct(meshes().map(|mesh| &*mesh.name).collect()),
            materials: distinct(
                meshes().flat_map(|mesh| &mesh.sections).map(|one| &*one.material.name).collect(),
            ),
            morphs: distinct(
                meshes()
                    .flat_map(|mesh| &mesh.morphs)
                    .map(|one| one.name.trim_end_matches(['+', '-']))
                    .collect(),
            ),
        })
    }
}

pub(super) struct Trial {
    pub body: Body,
    pub model: Model,
    /// `None` if no clip plays on it.
    pub animation: Option<Animation>,
}

impl Trial {
    pub fn of_draft(draft: &Draft, clip: &Source) -> Result<Self> {
        let data =
            sidecar::complete(&draft.path, draft.text()?.as_bytes(), Some(&draft.model), &draft.access)?;
        Self::new(&contact::character(data)?, clip)
    }

    /// It plays the open clip only if the test clip does not fit: a rig's own clips play whatever its roles are.
    pub fn new(character: &Character, clip: &Source) -> Result<Self> {
        let body = Body::new(character, &character.preset("neutral")?)?;
        let open = std::iter::once_with(|| clip.open(character.access())?.clip(clip.take.as_deref()));
        let mut clips = [Clip::built_in(TEST_CLIP)].into_iter().chain(open).flatten();
        let animation = clips
            .find_map(|clip| Animation::new(character, &clip, Some(&akimbo_core::Markup::default())).ok());
        Ok(Self { model: Model::new(&body), body, animation })
    }

    pub fn skeleton(&self) -> &Arc<Skeleton> {
        self.body.skeleton()
    }

    pub fn height(&self) -> f32 {
        self.model
            .meshes()
            .iter()
            .flat_map(|mesh| &mesh.positions)
            .map(|position| position.y)
            .fold(0.0, f32::max)
    }
}
