//! Finds a model by name: in a content folder, or else among the built-in ones.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Model, Style, imported, shapes};
use crate::formats::{file, gltf, limits, toml};
use crate::{Access, Error, Result};

/// How many other models one may read, at any depth. This also ends a model that holds itself.
const MOST_INNER: usize = 64;

pub struct Library {
    pub style: Style,
    /// The text of each built-in model.
    models: BTreeMap<String, String>,
}

impl Library {
    /// From the bytes of a style file, and the paths and bytes of the built-in models.
    pub fn new<'a>(style: &[u8], models: impl Iterator<Item = (&'a Path, &'a [u8])>) -> Result<Self> {
        let models = models.map(|(path, bytes)| Ok((file::stem(path), file::text(bytes)?.into_owned())));
        Ok(Self {
            style: toml::parse(&file::text(style)?, "style", 1)?,
            models: models.collect::<Result<_>>()?,
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.models.keys().map(String::as_str)
    }

    /// `name` is a glTF or TOML file's path from `folder` or from its `models`; or the bare name of a TOML file
    /// in `models`, or of a built-in model.
    pub fn model(&self, name: &str, folder: Option<(&Path, &Access)>) -> Result<Model> {
        self.find(name, folder, &mut 0)
    }

    fn find(&self, name: &str, folder: Option<(&Path, &Access)>, read: &mut usize) -> Result<Model> {
        *read += 1;
        limits::at_most(*read, MOST_INNER, "models within models")?;
        let is_bare = Path::new(name).extension().is_none();
        let places = folder.into_iter().flat_map(|(folder, _)| match is_bare {
            true => vec![folder.join("models").join(format!("{name}.toml"))],
            false => vec![folder.join("models").join(name), folder.join(name)],
        });
        let mut parse = |text: &str, folder| {
            shapes::parse(text, &self.style, &mut |inner| self.find(inner, folder, read))
        };
        match (places.into_iter().find(|path| path.exists()).zip(folder), self.models.get(name)) {
            (Some((path, (root, access))), _) => {
                access.check(&root.join("models"), &path)?;
                let bytes = file::read(&path)?;
                let model = match gltf::is_gltf(&path, &bytes) {
                    true => imported::read(&path, &bytes, access),
                    false => file::text(&bytes).and_then(|text| parse(&text, folder)),
                };
                model.map_err(|error| error.in_file(&path))
            }
            (None, Some(text)) => {
                parse(text, None).map_err(|error| error.in_file(format!("models/{name}.toml")))
            }
            (None, None) if is_bare => Err(Error::unknown("model", name, self.names())),
            (None, None) => {
                let remedy = "put it in the content folder, or in that folder's `models`";
                Err(Error::not_found(format!("there is no model file `{name}`"), remedy))
            }
        }
    }
}
