//! Body files: a shape's sliders, garments and colours, as TOML.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use toml_edit::{Document, Value};

use super::toml::{self, Color};
use super::{file, rewrite, store};
use crate::body::{Character, Shape};
use crate::map::map_of;
use crate::{Access, Error, Result, Topic};

const FORMAT: i64 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BodyFile {
    #[serde(rename = "format")]
    _format: i64,
    #[serde(default)]
    detail: usize,
    #[serde(default)]
    wear: Vec<String>,
    #[serde(default)]
    sliders: BTreeMap<String, f32>,
    #[serde(default, alias = "colours")]
    colors: BTreeMap<String, Color>,
}

impl BodyFile {
    fn parse(text: &str) -> Result<Self> {
        toml::parse(text, "body file", FORMAT)
    }
}

impl Shape {
    /// Reads a body file. Names and ranges are checked when a body is built.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path.as_ref(), &Access::default())
    }

    pub fn load_with(path: &Path, access: &Access) -> Result<Self> {
        parse(&file::read_text(path)?, path, access)
    }

    /// In these garments too. `none` among them takes off those that it wore.
    #[must_use]
    pub fn dressed(mut self, garments: &[String]) -> Self {
        if garments.iter().any(|name| name == "none") {
            self.wear.clear();
        }
        garments.iter().filter(|&name| name != "none").fold(self, |shape, name| shape.wearing(name))
    }

    /// Writes a body file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        store::release_if(path, |old| file::text(old).is_ok_and(|old| BodyFile::parse(&old).is_ok()));
        store::write(path, rewrite(None, self, path)?.as_bytes())
    }
}

/// The seed, if this names a body as `random:SEED`.
pub fn seed(given: &str) -> Result<Option<u64>> {
    let parse = |seed: &str| {
        let unusable =
            |_| Error::new(format!("`{seed}` is not a seed"), "give a whole number, as in `random:7`");
        seed.parse().map_err(unusable)
    };
    given.to_lowercase().strip_prefix("random:").map(parse).transpose()
}

/// What a user means by a body: a preset, `random:SEED` or a body file.
pub fn find(character: &Character, given: &str) -> Result<Shape> {
    if let Some(seed) = seed(given)? {
        return Ok(character.random_shape(seed));
    }
    match character.preset(&given.to_lowercase()) {
        Err(_) if is_path(given) || Path::new(given).is_file() => load_for(Path::new(given), character),
        Err(error) if character.data().sliders.is_empty() => {
            let remedy = format!(
                "`{}` has no sliders; docs/animator/cast.md shows how to give it some",
                character.data().name
            );
            Err(error.with_remedy(remedy))
        }
        Err(error) if error.topic() != Some(&Topic::Misspelling) => {
            Err(error.extend_remedy(", random:SEED, or a body file"))
        }
        preset => preset,
    }
}

/// Reads a body file and checks its sliders against a character, so that an error can name the line.
pub fn load_for(path: &Path, character: &Character) -> Result<Shape> {
    parse_for(&file::read_text(path)?, path, character)
}

/// As [`load_for`], given the text of the file at `path`.
pub fn parse_for(text: &str, path: &Path, character: &Character) -> Result<Shape> {
    let shape = parse(text, path, character.access())?;
    let document = Document::parse(text).ok();
    let fault = |(name, &value): (&String, &f32)| {
        let error = character.slider_values(&Shape::default().with_slider(name, value)).err()?;
        let span = document.as_ref().and_then(|document| document.get("sliders")?.get(name)?.span());
        Some((span.map_or(1, |span| toml::line_of(text, span.start)), error))
    };
    let Some((line, mut error)) = shape.sliders.iter().filter_map(fault).min_by_key(|&(line, _)| line) else {
        return Ok(shape);
    };
    let is_foreign = |name: &&String| !character.slider_names().any(|known| known.eq_ignore_ascii_case(name));
    if let foreign @ 3.. = shape.sliders.keys().filter(is_foreign).count() {
        let (name, all) = (&character.data().name, shape.sliders.len());
        let remedy =
            format!("`{name}` lacks {foreign} of these {all} sliders; name the file's own character");
        error = error.with_remedy(remedy).about(Topic::OtherCharacter);
    }
    Err(error.at_line(line).in_file(path))
}

/// Whether a garment, a body or a clip is given by its file rather than by its name.
pub fn is_path(name: &str) -> bool {
    name.contains(['/', '\\', '.'])
}

/// The garments that a shape wears by their files.
pub fn garment_files(shape: &Shape) -> impl Iterator<Item = &String> {
    shape.wear.iter().filter(|name| is_path(name))
}

pub fn parse(text: &str, path: &Path, access: &Access) -> Result<Shape> {
    let body = BodyFile::parse(text).map_err(|error| error.in_file(path))?;
    let colors = map_of(body.colors.into_iter().map(|(name, Color(srgb))| (name, srgb)));
    for garment in body.wear.iter().filter(|garment| is_path(garment)) {
        let named = access.resolve(path, garment).and_then(|named| access.check(path, &named));
        named.map_err(|error| error.at("`wear`").in_file(path))?;
    }
    let wear = |shape: Shape, garment: &String| match is_path(garment) {
        true => shape.wearing(&file::named_by(path, garment).to_string_lossy()),
        false => shape.wearing(garment),
    };
    Ok(body
        .wear
        .iter()
        .fold(Shape { sliders: body.sliders, colors, wear: Vec::new(), detail: body.detail }, wear))
}

/// The text of a body file, with each garment that it names by a path named as `rename` says.
pub fn map_garments(text: &str, mut rename: impl FnMut(&str) -> Result<String>) -> Result<String> {
    // Text that does not parse names nothing, and is for its reader to refuse.
    let wear = BodyFile::parse(text).map(|body| body.wear).unwrap_or_default();
    let new = wear.iter().map(|name| if is_path(name) { rename(name) } else { Ok(name.clone()) });
    let new = new.collect::<Result<Vec<_>>>()?;
    if new == wear {
        return Ok(text.to_owned());
    }
    rewrite::document(Some(text.as_bytes()), FORMAT, |root| rewrite::set(root, "wear", new.iter().collect()))
}

/// The text of a body file that will stand at `path`, with the comments and the order of the `old` one.
pub fn rewrite(old: Option<&[u8]>, shape: &Shape, path: &Path) -> Result<String> {
    rewrite::document(old, FORMAT, |root| {
        rewrite::set_unless_default(root, "detail", (shape.detail as i64).into(), 0.into());
        let garment = |name: &String| rewrite::name_or_path(name, path);
        rewrite::set_names(root, "wear", shape.wear.iter().map(garment).collect(), path);
        // By way of text, so that 0.3 is not written as 0.30000001192092896.
        let shortest = |number: f32| Value::from(number.to_string().parse().unwrap_or(f64::from(number)));
        let sliders = shape.sliders.iter().map(|(name, &number)| (name.as_str(), shortest(number)));
        rewrite::set_all(rewrite::table(root, "sliders"), sliders.collect());
        let key = if root.contains_key("colours") { "colours" } else { "colors" };
        if root.contains_key(key) || !shape.colors.is_empty() {
            let hex = |[red, green, blue]: [u8; 3]| Value::from(format!("#{red:02x}{green:02x}{blue:02x}"));
            let colors = shape.colors.iter().map(|(name, &srgb)| (name.as_str(), hex(srgb)));
            rewrite::set_all(rewrite::table(root, key), colors.collect());
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_saved_shape_loads_the_same_and_its_garments_move_with_it() {
        let home = tempfile::tempdir().unwrap();
        let folder = home.path().canonicalize().unwrap();
        let hat = folder.join("clothes/hat.mhclo").display().to_string();
        let shape = Shape::default()
            .with_slider("weight", 0.3)
            .wearing("coat")
            .wearing(&hat)
            .with_color("skin", [1, 160, 255]);
        shape.save(folder.join("body.toml")).unwrap();
        assert_eq!(Shape::load(folder.join("body.toml")).unwrap(), shape);
        assert_eq!(
            std::fs::read_to_string(folder.join("body.toml")).unwrap(),
            "format = 1\nwear = [\"coat\", \"clothes/hat.mhclo\"]\n\n[sliders]\nweight = 0.3\n\n[colors]\nskin = \"#01a0ff\"\n"
        );
        assert_eq!(file::seen_from(&folder.join("bodies/a.toml"), Path::new(&hat)), "../clothes/hat.mhclo");
    }

    #[test]
    fn a_fault_names_its_line() {
        for fault in ["[colors]\nskin = \"pink\"", "[sliders]\nweight = \"much\"", "\n[slider]"] {
            let error =
                parse(&format!("format = 1\n{fault}"), Path::new("a.toml"), &Access::default()).unwrap_err();
            assert!(error.to_string().starts_with("a.toml: line 3: "), "{error}");
        }
    }
}
