//! The character as a draft would make it, loaded beside the interface.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use akimbo_core::formats::source::Source;
use akimbo_core::formats::{file, gltf, sidecar};
use akimbo_core::rig::Skeleton;
use akimbo_core::{Access, Animation, Body, Character, Clip, Result, contact};
use akimbo_render::Model;
use glam::Vec3;

use super::draft::Draft;

/// Moves both arms and both legs, so that any wrong role shows.
const TEST_CLIP: &str = "exercise";

/// What the model's file holds, before the character file has a say.
pub(super) struct ModelContents {
    pub meshes: Vec<String>,
    pub materials: Vec<String>,
    /// Without the `+` and `-` that make two of them one slider.
    pub morphs: Vec<String>,
}

impl ModelContents {
    pub fn read(model: &Path, access: &Access) -> Result<Self> {
        let data =
            gltf::Document::parse(model, &file::read(model)?, &access.files_beside(model))?.character()?;
        let distinct = |names: BTreeSet<&str>| names.into_iter().map(str::to_owned).collect();
        let sections = data.meshes.iter().flat_map(|mesh| &mesh.sections);
        let morphs = data.meshes.iter().flat_map(|mesh| &mesh.morphs);
        Ok(Self {
            meshes: distinct(data.meshes.iter().map(|mesh| &*mesh.name).collect()),
            materials: distinct(sections.map(|section| &*section.material.name).collect()),
            morphs: distinct(morphs.map(|morph| morph.name.trim_end_matches(['+', '-'])).collect()),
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

    /// At rest.
    pub fn vertices(&self) -> impl Iterator<Item = &Vec3> {
        self.model.meshes().iter().flat_map(|mesh| &mesh.positions)
    }

    pub fn height(&self) -> f32 {
        self.vertices().map(|position| position.y).fold(0.0, f32::max)
    }
}
