//! A scene file's text, checked and with its paths followed.

use std::path::Path;

use glam::Vec3;
use serde::Deserialize;
use serde_spanned::Spanned;

use super::{ActorEntry, DEFAULT_BODY, FORMAT, ObjectEntry, SceneFile, as_path, is_built_in};
use crate::contact::Scene;
use crate::formats::{body, builtin, character, file, limits, toml};
use crate::{Access, Error, Result};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SceneTable {
    #[serde(rename = "format")]
    _format: i64,
    #[serde(default)]
    actor: Vec<Spanned<ActorTable>>,
    #[serde(default)]
    object: Vec<Spanned<ObjectTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ActorTable {
    name: Option<String>,
    clip: String,
    take: Option<String>,
    character: Option<String>,
    body: Option<String>,
    #[serde(default)]
    wear: Vec<String>,
    at: Option<[f32; 3]>,
    turn: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ObjectTable {
    name: Option<String>,
    model: String,
    #[serde(default)]
    at: [f32; 3],
    #[serde(default)]
    turn: f32,
    scale: Option<f32>,
}

/// Follows the paths of the file at `path`. A built-in scene has none, and names only what is built in.
struct Reader<'a> {
    path: Option<&'a Path>,
    access: &'a Access,
}

impl SceneFile {
    /// What a user means by `SCENE`: a file if there is one, or else a built-in scene. Refuses one that names what it
    /// may not.
    pub fn find(given: impl AsRef<Path>, access: &Access) -> Result<Self> {
        let given = given.as_ref();
        if !is_built_in(given) {
            return Self::parse(&file::read_text(given)?, given, access);
        }
        let name = given.to_string_lossy().to_lowercase();
        Reader { path: None, access }.scene(&file::text(&builtin::scene_bytes(&name)?)?, name)
    }

    /// Given the text of the file at `path`.
    pub fn parse(text: &str, path: &Path, access: &Access) -> Result<Self> {
        let scene = Reader { path: Some(path), access }.scene(text, path.display().to_string());
        scene.map_err(|error| error.in_file(path))
    }
}

impl Reader<'_> {
    fn scene(&self, text: &str, label: String) -> Result<SceneFile> {
        let table: SceneTable = toml::parse(text, "scene file", FORMAT)?;
        limits::at_most(table.actor.len(), Scene::MOST_ACTORS, "actors")?;
        limits::at_most(table.object.len(), Scene::MOST_OBJECTS, "objects")?;
        if table.actor.is_empty() {
            return Err(Error::new("the scene has no actor", "add an `[[actor]]` with a `clip`"));
        }
        let lines = toml::with_line_feeds(text);
        let at = |byte: usize, error: Error| error.at_line(toml::line_of(&lines, byte));
        let mut scene = SceneFile { label, ..SceneFile::default() };
        for (actor, letter) in table.actor.iter().zip('a'..) {
            let entry = self.actor(actor.get_ref(), letter).and_then(|entry| {
                check_name(&scene, &entry.name)?;
                Ok(entry)
            });
            scene.actors.push(entry.map_err(|error| at(actor.span().start, error))?);
        }
        for object in &table.object {
            let entry = self.object(object.get_ref(), &scene);
            scene.objects.push(entry.map_err(|error| at(object.span().start, error))?);
        }
        Ok(scene)
    }

    fn actor(&self, table: &ActorTable, letter: char) -> Result<ActorEntry> {
        let character = table.character.as_deref().unwrap_or(builtin::DEFAULT_CHARACTER);
        check_place(table.at.unwrap_or_default(), table.turn.unwrap_or_default())?;
        Ok(ActorEntry {
            name: table.name.clone().unwrap_or_else(|| letter.into()),
            clip: self.entry(&table.clip, Path::is_file)?,
            take: table.take.clone(),
            character: self.entry(character, |_| !character::is_cast(character.as_ref()))?,
            body: self.entry(table.body.as_deref().unwrap_or(DEFAULT_BODY), |_| false)?,
            wear: table.wear.iter().map(|name| self.entry(name, |_| false)).collect::<Result<_>>()?,
            at: table.at.map(Vec3::from),
            turn: table.turn,
        })
    }

    /// One with no name is called after its model, with a number if that is taken.
    fn object(&self, table: &ObjectTable, scene: &SceneFile) -> Result<ObjectEntry> {
        let (model, scale) = (self.entry(&table.model, Path::is_file)?, table.scale.unwrap_or(1.0));
        let stem = file::stem(model.as_ref());
        let mut names = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}.{number}")));
        let name =
            table.name.clone().or_else(|| names.find(|name| !is_taken(scene, name))).unwrap_or_default();
        check_name(scene, &name)?;
        check_place(table.at, table.turn)?;
        if !(scale > 0.0 && scale.is_finite()) {
            return Err(Error::new(format!("the `scale` is {scale}"), "give a number above 0"));
        }
        Ok(ObjectEntry { name, model, at: table.at.into(), turn: table.turn, scale })
    }

    /// `is_meant` tells whether a bare name means the file of that name beside the scene.
    fn entry(&self, name: &str, is_meant: impl Fn(&Path) -> bool) -> Result<String> {
        if name.trim().is_empty() {
            return Err(Error::new("an entry is empty", "give it a name or a path, or remove it"));
        }
        let is_file = |path: &&Path| body::is_path(name) || is_meant(&file::named_by(path, name));
        let Some(path) = self.path.filter(is_file) else { return Ok(name.to_owned()) };
        self.access.resolve(path, name)?;
        let named = file::named_by(path, name);
        self.access.check(path, &named)?;
        Ok(as_path(&named))
    }
}

fn is_taken(scene: &SceneFile, name: &str) -> bool {
    let actors = scene.actors.iter().map(|actor| &actor.name);
    actors.chain(scene.objects.iter().map(|object| &object.name)).any(|other| other == name)
}

fn check_name(scene: &SceneFile, name: &str) -> Result<()> {
    if name.trim().is_empty() {
        return Err(Error::new("a `name` is empty", "give one, or remove the key"));
    }
    if is_taken(scene, name) {
        return Err(Error::new(format!("two in the scene are named `{name}`"), "give each its own name"));
    }
    Ok(())
}

fn check_place(at: [f32; 3], turn: f32) -> Result<()> {
    if at.iter().chain([&turn]).all(|number| number.is_finite()) {
        return Ok(());
    }
    Err(Error::new("`at` or `turn` is not finite", "give `at` in metres, and `turn` in degrees"))
}
