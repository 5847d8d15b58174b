//! What `info` finds. These types are its JSON, so a field may be added but never renamed.

use std::collections::BTreeMap;

use akimbo_core::body::{self, Body};
use akimbo_core::contact::SourceKind;
use akimbo_core::formats::builtin;
use akimbo_core::rig::Skeleton;
use akimbo_core::{Clip, Markup};
use glam::Vec3;
use serde::Serialize;

#[derive(Serialize, Default)]
pub(super) struct Report {
    pub format: u32,
    pub name: String,
    /// `character`, `clip`, `scene`, `markup`, `body` or `garment`.
    pub kind: &'static str,
    #[serde(flatten)]
    pub rig: Option<Rig>,
    #[serde(flatten)]
    pub character: Option<Character>,
    #[serde(flatten)]
    pub body: Option<BodyReport>,
    #[serde(flatten)]
    pub scene: Option<super::scene::SceneReport>,
    #[serde(flatten)]
    #[cfg(feature = "life")]
    pub content: Option<super::content::Listing>,
    pub takes: Vec<TakeReport>,
    pub warnings: Vec<String>,
}

impl Report {
    pub fn new(name: &str, kind: &'static str) -> Self {
        Self { format: 1, name: name.to_owned(), kind, ..Self::default() }
    }
}

#[derive(Serialize)]
pub(super) struct Rig {
    /// Parents first.
    pub joints: Vec<Joint>,
    /// The roles that it needs to be retargeted and corrected, and lacks.
    pub missing_roles: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct Joint {
    pub name: String,
    pub parent: Option<String>,
    pub role: Option<String>,
}

impl Rig {
    pub fn new(skeleton: &Skeleton) -> Self {
        let name = |id| skeleton.joint(id).name.clone();
        let joint = |id| Joint {
            name: name(id),
            parent: skeleton.parent(id).map(name),
            role: skeleton.roles().of(id).map(|role| role.name()),
        };
        let missing_roles = skeleton.roles().missing().iter().map(|role| role.name()).collect();
        Self { joints: skeleton.ids().map(joint).collect(), missing_roles }
    }
}

#[derive(Serialize)]
pub(super) struct Character {
    pub credit: Option<String>,
    /// Metres.
    pub height: f32,
    pub meshes: Vec<Mesh>,
    pub morphs: Vec<String>,
    pub slots: Vec<String>,
    pub sliders: Vec<Slider>,
    pub bodies: Vec<String>,
    pub garments: Vec<String>,
    /// The built-in clips, which play on every humanoid.
    pub clips: Vec<String>,
    /// The built-in scenes.
    pub scenes: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct Mesh {
    pub name: String,
    pub vertices: usize,
    pub triangles: usize,
    /// The names that a body file's `[colors]` can use.
    pub materials: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct Slider {
    pub name: String,
    pub group: String,
    pub min: f32,
    pub max: f32,
    pub default: f32,
}

impl Character {
    pub fn new(character: &body::Character) -> Self {
        let data = character.data();
        let slider = |slider: &body::Slider| Slider {
            name: slider.name.clone(),
            group: slider.group.clone(),
            min: slider.min,
            max: slider.max,
            default: slider.default,
        };
        Self {
            credit: data.credit.clone(),
            height: height(data.meshes.iter().flat_map(|mesh| &mesh.positions)),
            meshes: data.meshes.iter().map(|mesh| Mesh::new(mesh, &mesh.sections)).collect(),
            morphs: character.morph_names().map(str::to_owned).collect(),
            slots: character.slots().iter().map(|slot| slot.name.clone()).collect(),
            sliders: data.sliders.iter().map(slider).collect(),
            bodies: character.preset_names().map(str::to_owned).collect(),
            garments: data.wardrobe.clone(),
            clips: if character.humanoid().is_some() { builtin::clip_names() } else { Vec::new() },
            scenes: if character.humanoid().is_some() { builtin::scene_names() } else { Vec::new() },
        }
    }
}

impl Mesh {
    fn new(mesh: &body::Mesh, sections: &[body::Section]) -> Self {
        let mut materials: Vec<String> =
            sections.iter().map(|section| section.material.name.clone()).collect();
        materials.dedup();
        let triangles = sections.iter().map(|section| section.triangles.len()).sum();
        Self { name: mesh.name.clone(), vertices: mesh.positions.len(), triangles, materials }
    }
}

/// A body file or a garment, on one character.
#[derive(Serialize)]
pub(super) struct BodyReport {
    pub character: String,
    /// Metres, with what it wears.
    pub height: f32,
    /// As they are drawn: without what garments hide.
    pub meshes: Vec<Mesh>,
    pub values: BTreeMap<String, f32>,
}

impl BodyReport {
    pub fn new(body: &Body) -> Self {
        let meshes = body.meshes();
        Self {
            character: body.character().data().name.clone(),
            height: height(meshes.iter().flat_map(|shaped| &shaped.positions)),
            meshes: meshes.iter().map(|shaped| Mesh::new(&shaped.mesh, &shaped.sections)).collect(),
            values: body.shape().sliders.clone(),
        }
    }
}

fn height<'a>(points: impl Iterator<Item = &'a Vec3>) -> f32 {
    let (low, high) =
        points.fold((f32::MAX, f32::MIN), |(low, high), point| (low.min(point.y), high.max(point.y)));
    ((high - low).max(0.0) * 1000.0).round() / 1000.0
}

#[derive(Serialize)]
pub(super) struct TakeReport {
    pub name: String,
    pub seconds: f32,
    /// Frames a second; unknown to a markup file.
    pub rate: Option<f32>,
    /// Unknown to a markup file too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_body: Option<SourceKind>,
    pub markup: Option<MarkupReport>,
}

#[derive(Serialize)]
pub(super) struct MarkupReport {
    pub spans: usize,
    #[serde(rename = "loop")]
    pub looped: bool,
    pub stale: bool,
}

impl TakeReport {
    pub fn of_clip(clip: &Clip, source: SourceKind, markup: Option<&Markup>) -> Self {
        let markup = markup.map(|markup| MarkupReport::new(markup, markup.is_stale(clip)));
        Self {
            name: clip.name().to_owned(),
            seconds: clip.duration(),
            rate: Some(clip.rate),
            source_body: Some(source),
            markup,
        }
    }

    pub fn of_markup(name: &str, markup: &Markup) -> Self {
        Self {
            name: name.to_owned(),
            seconds: markup.length,
            rate: None,
            source_body: None,
            markup: Some(MarkupReport::new(markup, false)),
        }
    }
}

impl MarkupReport {
    fn new(markup: &Markup, stale: bool) -> Self {
        Self { spans: markup.spans().count(), looped: markup.looped, stale }
    }
}
