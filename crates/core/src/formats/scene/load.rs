//! Reads all that a scene file names, and each thing once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use glam::{Affine3A, Quat, Vec3};
use serde_json::Value;

use super::{ActorEntry, ObjectEntry, SceneFile};
use crate::contact::{Anchor, Mark, ObjectMesh, Scene, SceneActor, SceneObject};
use crate::formats::clip::ClipFile;
use crate::formats::{body, builtin, character, file, gltf};
use crate::{Access, Animation, Body, Character, Clip, Error, Markup, Result, Shape};

/// A scene that is ready to play, with what its files held besides.
#[derive(Debug, Clone)]
pub struct LoadedScene {
    /// As [`SceneFile::label`] and [`SceneFile::name`].
    pub label: String,
    pub name: String,
    pub scene: Scene,
    /// By actor.
    pub takes: Vec<ActorTake>,
    /// By object: its model, as the one body of a character that is no humanoid. It is drawn at rest, at the object's
    /// `placement`. Objects of one file have clones of one body.
    pub models: Vec<Body>,
    /// Each names its file, and comes once.
    pub warnings: Vec<String>,
}

/// An actor's whole take, as its file has it.
#[derive(Debug, Clone)]
pub struct ActorTake {
    /// How messages name its file.
    pub label: String,
    pub clip: Clip,
    /// `None` if Akimbo proposed it.
    pub markup: Option<Markup>,
    pub markup_path: PathBuf,
    /// The take's own, or null.
    pub extras: Value,
}

impl ActorTake {
    pub fn is_stale(&self) -> bool {
        self.markup.as_ref().is_some_and(|markup| markup.is_stale(&self.clip))
    }
}

/// What has been read so far, by the entries that name it.
#[derive(Default)]
struct Loader<'a> {
    characters: BTreeMap<&'a str, Character>,
    files: BTreeMap<&'a str, ClipFile>,
    /// By character, clip and take.
    takes: BTreeMap<(&'a str, &'a str, Option<&'a str>), (Animation, ActorTake)>,
    models: BTreeMap<&'a str, (ObjectMesh, Body)>,
    warnings: Vec<String>,
}

impl SceneFile {
    /// It blocks while the files are read and the clips retargeted. Nothing is tailored yet.
    pub fn load(&self, access: &Access) -> Result<LoadedScene> {
        let mut loader = Loader::default();
        // An error that names no file of its own is the entry's.
        let blame = |error: Error, kind: &str, name: &str| match error.file() {
            Some(_) => error,
            None => error.at(format!("{kind} `{name}`")).in_file(&self.label),
        };
        let actor = |entry| loader.actor(entry, access).map_err(|error| blame(error, "actor", &entry.name));
        let (actors, takes): (Vec<_>, Vec<_>) = self.actors.iter().map(actor).collect::<Result<_>>()?;
        let object =
            |entry| loader.object(entry, access).map_err(|error| blame(error, "object", &entry.name));
        let (objects, models): (Vec<_>, Vec<_>) = self.objects.iter().map(object).collect::<Result<_>>()?;
        let scene = Scene::new(actors, objects).map_err(|error| error.in_file(&self.label))?;
        let mut warnings = Vec::new();
        for warning in loader.warnings.into_iter().chain(strangers(&scene, &self.label)) {
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
        Ok(LoadedScene { label: self.label.clone(), name: self.name(), scene, takes, models, warnings })
    }
}

impl<'a> Loader<'a> {
    fn actor(&mut self, entry: &'a ActorEntry, access: &Access) -> Result<(SceneActor, ActorTake)> {
        let find = || character::find(entry.character.as_ref(), access);
        let character = once(&mut self.characters, &entry.character, find)?;
        let body = Body::new(&character, &shape(&character, &entry.body)?.dressed(&entry.wear))?;
        self.warnings.extend(character.warnings().iter().cloned().chain(body.warnings().map(str::to_owned)));
        let file = once(&mut self.files, &entry.clip, || match body::is_path(&entry.clip) {
            true => ClipFile::open(entry.clip.as_ref(), access),
            false => ClipFile::built_in(&entry.clip),
        })?;
        let key = (entry.character.as_str(), entry.clip.as_str(), entry.take.as_deref());
        let (animation, take) = once(&mut self.takes, key, || {
            take(&character, &file, entry.take.as_deref(), &mut self.warnings)
        })?;
        let mark = (entry.at.is_some() || entry.turn.is_some()).then(|| Mark {
            at: entry.at.unwrap_or_default(),
            turn: radians(entry.turn.unwrap_or_default()),
        });
        Ok((SceneActor { mark, ..SceneActor::new(&entry.name, &body, &animation) }, take))
    }

    fn object(&mut self, entry: &'a ObjectEntry, access: &Access) -> Result<(SceneObject, Body)> {
        let (mesh, model) =
            once(&mut self.models, &entry.model, || model(&entry.model, access, &mut self.warnings))?;
        let (scale, turn) = (Vec3::splat(entry.scale), Quat::from_rotation_y(radians(entry.turn)));
        let placement = Affine3A::from_scale_rotation_translation(scale, turn, entry.at);
        Ok((SceneObject::new(&entry.name, &mesh, placement), model))
    }
}

fn once<K: Ord, T: Clone>(known: &mut BTreeMap<K, T>, key: K, read: impl FnOnce() -> Result<T>) -> Result<T> {
    let found = known.get(&key).cloned().map_or_else(read, Ok)?;
    Ok(known.entry(key).or_insert(found).clone())
}

fn radians(degrees: f32) -> f32 {
    (degrees % 360.0).to_radians()
}

/// A bare name is a preset's, whatever lies in the working folder.
fn shape(character: &Character, given: &str) -> Result<Shape> {
    match !body::is_path(given) && Path::new(given).is_file() {
        true => character.preset(&given.to_lowercase()),
        false => body::find(character, given),
    }
}

fn take(
    character: &Character,
    file: &ClipFile,
    name: Option<&str>,
    warnings: &mut Vec<String>,
) -> Result<(Animation, ActorTake)> {
    let (clip, label, markup_path) = (file.clip(name)?, file.label(), file.markup_path());
    let (markup, strays) = file.checked_markup(&clip, character)?;
    let animation =
        Animation::new(character, &clip, markup.as_ref()).map_err(|error| error.in_file(&label))?;
    warnings
        .extend(strays.into_iter().chain(animation.warnings().iter().map(|text| format!("{label}: {text}"))));
    Ok((animation, ActorTake { extras: file.extras(clip.name()), label, clip, markup, markup_path }))
}

fn model(given: &str, access: &Access, warnings: &mut Vec<String>) -> Result<(ObjectMesh, Body)> {
    let (path, bytes) = match body::is_path(given) {
        true => (PathBuf::from(given), file::read(given.as_ref())?),
        false => builtin::find("furniture", "model", given)
            .and_then(|path| Ok((path.clone(), builtin::read(&path)?)))?,
    };
    let mut read = || {
        if !gltf::is_model(&path, &bytes) {
            return Err(Error::unsupported("this is not a model", "name a glTF, GLB or FBX file"));
        }
        let data = gltf::Document::parse(&path, &bytes, &access.files_beside(&path))?.object()?;
        warnings.extend(data.warnings.iter().map(|text| format!("{given}: {text}")));
        Body::new(&Character::new(data, Vec::new())?, &Shape::default())
    };
    let body = read().map_err(|error| error.in_file(&path))?;
    let meshes = &body.character().data().meshes;
    let triangles = meshes.iter().flat_map(|mesh| {
        mesh.triangles().map(|corners| corners.map(|vertex| mesh.positions[vertex as usize]))
    });
    Ok((ObjectMesh::new(triangles), body))
}

/// Warns of markup that names somebody, or something, that is not in the scene.
fn strangers(scene: &Scene, label: &str) -> Vec<String> {
    let mut warnings = Vec::new();
    for (index, SceneActor { name, animation, .. }) in scene.actors().iter().enumerate() {
        for span in animation.markup().hands.iter().flatten() {
            if let Anchor::Foreign { of, .. } = &span.anchor
                && scene.find_partner(index, of).is_none()
                && scene.objects().iter().all(|object| object.name != *of)
            {
                let why = match of == Scene::PARTNER {
                    true => "which is the other actor only where there are two",
                    false => "and no other in the scene has that name",
                };
                warnings.push(format!("{label}: the markup of `{name}` has a hand on `{of}`, {why}"));
            }
        }
    }
    warnings
}
