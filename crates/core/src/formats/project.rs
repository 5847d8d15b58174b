//! Project files: `NAME.project.toml` names a character, its clips and the bodies to try them on.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{body, builtin, character, file, rewrite, toml};
use crate::body::Character;
use crate::{Access, Error, Result};

const FORMAT: i64 = 1;
pub const SUFFIX: &str = ".project.toml";

/// Each entry is a built-in name, or a path that leads from the working folder as on the command line.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Project {
    pub character: String,
    /// In place of the file beside the character.
    pub slots: Option<PathBuf>,
    /// Clips and folders of them.
    pub clips: Vec<String>,
    /// Presets, `random:SEED` and body files.
    pub bodies: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProjectFile {
    #[serde(rename = "format")]
    _format: i64,
    character: Option<String>,
    slots: Option<String>,
    #[serde(default)]
    clips: Vec<String>,
    #[serde(default)]
    bodies: Vec<String>,
}

/// By its name: `project.toml`, or `NAME.project.toml`.
pub fn is_project(path: &Path) -> bool {
    format!(".{}", path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()).ends_with(SUFFIX)
}

impl Project {
    /// Refuses one that names what it may not. From now on, the files of its folder tree may name each other.
    pub fn load(path: &Path, access: &Access) -> Result<Self> {
        let project = Self::parse(&file::read_text(path)?, path, access)?;
        project
            .files()
            .try_for_each(|named| access.check(path, named))
            .map_err(|error| error.in_file(path))?;
        access.allow(file::whole(path).parent());
        Ok(project)
    }

    /// What it names outside the folder tree of `path`, and the user has not allowed.
    pub fn outside(&self, path: &Path, access: &Access) -> Vec<PathBuf> {
        self.files().filter(|named| !access.permits(path, named)).map(file::whole).collect()
    }

    fn files(&self) -> impl Iterator<Item = &Path> {
        let entries = [&self.character].into_iter().chain(&self.clips).chain(&self.bodies);
        entries.filter(|entry| body::is_path(entry)).map(Path::new).chain(self.slots.as_deref())
    }

    /// Given the text of the file at `path`.
    pub fn parse(text: &str, path: &Path, access: &Access) -> Result<Self> {
        let file: ProjectFile =
            toml::parse(text, "project file", FORMAT).map_err(|error| error.in_file(path))?;
        let names = file.clips.iter().chain(&file.bodies).chain(&file.character).chain(&file.slots);
        for name in names {
            if name.trim().is_empty() {
                return Err(
                    Error::new("an entry is empty", "give it a name or a path, or remove it").in_file(path)
                );
            }
            if body::is_path(name) {
                access.resolve(path, name).map_err(|error| error.in_file(path))?;
            }
        }
        let reached = |name: &str| -> PathBuf { file::named_by(path, name).components().collect() };
        let entry = |name: String, is_built_in: bool| {
            let way = reached(&name).to_string_lossy().into_owned();
            match (is_built_in, body::is_path(&way)) {
                (true, _) => name,
                (false, true) => way,
                (false, false) => format!("./{way}"),
            }
        };
        let clip = |name: String| {
            let is_built_in = !body::is_path(&name) && !reached(&name).exists();
            entry(name, is_built_in)
        };
        let body = |name: String| entry(name.clone(), !body::is_path(&name));
        let character = file.character.unwrap_or_else(|| builtin::DEFAULT_CHARACTER.to_owned());
        Ok(Self {
            character: entry(character.clone(), character::is_cast(character.as_ref())),
            slots: file.slots.as_deref().map(reached),
            clips: file.clips.into_iter().map(clip).collect(),
            bodies: file.bodies.into_iter().map(body).collect(),
        })
    }

    /// With its slots.
    pub fn character(&self, access: &Access) -> Result<Character> {
        let character = character::find(self.character.as_ref(), access)?;
        self.slots.as_ref().map_or(Ok(character.clone()), |path| character.with_slots(path))
    }

    /// The text of a file that will stand at `path`, with the comments and the order of the `old` one.
    pub fn rewrite(&self, old: Option<&[u8]>, path: &Path, access: &Access) -> Result<String> {
        let before = old.and_then(|old| Self::parse(&file::text(old).ok()?, path, access).ok());
        rewrite::document(old, FORMAT, |root| {
            let entry = |given: &String| rewrite::name_or_path(given, path);
            if before.as_ref().is_none_or(|before| entry(&before.character) != entry(&self.character)) {
                rewrite::set(root, "character", entry(&self.character).into());
            }
            if before.and_then(|before| before.slots).as_deref().map(file::whole)
                != self.slots.as_deref().map(file::whole)
            {
                let slots = self.slots.as_ref().map(|slots| file::seen_from(path, slots).into());
                rewrite::set_or_remove(root, "slots", slots);
            }
            rewrite::set_names(root, "clips", self.clips.iter().map(entry).collect(), path);
            rewrite::set_names(root, "bodies", self.bodies.iter().map(entry).collect(), path);
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sample_opens_and_keeps_its_comments() {
        let path = akimbo_testing::root("tests/formats/1.project.toml");
        let (text, mut project) =
            (std::fs::read_to_string(&path).unwrap(), Project::load(&path, &Access::default()).unwrap());
        assert!(project.character(&Access::default()).unwrap().slot("holster").is_ok());
        project.bodies.remove(0);
        project.clips.push(path.with_file_name("moves").display().to_string());
        let expected = text.replace("    \"neutral\",\n", "").replace("hips\"]", "hips\", \"./moves\"]");
        assert_eq!(project.rewrite(Some(text.as_bytes()), &path, &Access::default()).unwrap(), expected);
    }

    #[test]
    fn paths_lead_from_the_file_so_that_a_project_can_move() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("clips")).unwrap();
        let text =
            "format = 1\ncharacter = 'art\\ada.glb'\nclips = ['clips', 'wave']\nbodies = ['b.toml', 'sumo']";
        let project =
            Project::parse(text, &folder.path().join("a.project.toml"), &Access::default()).unwrap();
        let inside = |name: &str| folder.path().join(name).display().to_string();
        assert_eq!(project.character, inside("art/ada.glb"));
        assert_eq!(project.clips, [inside("clips"), "wave".into()]);
        assert_eq!(project.bodies, [inside("b.toml"), "sumo".into()]);
        let moved =
            project.rewrite(None, &folder.path().join("clips/a.project.toml"), &Access::default()).unwrap();
        assert!(moved.contains("\"../art/ada.glb\"") && moved.contains("[\".\", \"wave\"]"), "{moved}");
    }
}
