//! Body files: a shape's sliders, garments and colours, as TOML.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use toml_edit::{Array, Document, DocumentMut, Item, Table, value};

use super::file;
use super::toml::{self, Color};
use crate::body::{Character, Shape};
use crate::{Error, Result};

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

impl Shape {
    /// Reads a body file. Names and ranges are checked when a body is built.
    ///
    /// # Errors
    /// If the file is missing or is not a body file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        parse(&file::text(&file::read(path)?), path)
    }

    /// Writes a body file, whole or not at all.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        file::write(path.as_ref(), to_text(self, path.as_ref()).as_bytes())
    }
}

/// Reads a body file and checks its sliders against a character, so that an error can name the line.
pub(crate) fn load_for(path: &Path, character: &Character) -> Result<Shape> {
    let bytes = file::read(path)?;
    let text = file::text(&bytes);
    let shape = parse(&text, path)?;
    let document = Document::parse(&*text).ok();
    let fault = |(name, &value): (&String, &f32)| {
        let error = character.slider_values(&Shape::default().with_slider(name, value)).err()?;
        let span = document.as_ref().and_then(|document| document.get("sliders")?.get(name)?.span());
        Some((span.map_or(1, |span| toml::line_of(&text, span.start)), error))
    };
    let Some((line, mut error)) = shape.sliders.iter().filter_map(fault).min_by_key(|&(line, _)| line) else {
        return Ok(shape);
    };
    let is_foreign = |name: &&String| !character.slider_names().any(|known| known.eq_ignore_ascii_case(name));
    if let foreign @ 3.. = shape.sliders.keys().filter(is_foreign).count() {
        let (name, all) = (&character.data().name, shape.sliders.len());
        let remedy = format!(
            "`{name}` lacks {foreign} of these {all} sliders; name the file's own character with `--character`"
        );
        error = Error::new(error.cause(), remedy);
    }
    Err(error.at_line(line).in_file(path))
}

/// Whether a garment, a body or a clip is given by its file rather than by its name.
pub(crate) fn is_path(name: &str) -> bool {
    name.contains(['/', '\\', '.'])
}

fn parse(text: &str, path: &Path) -> Result<Shape> {
    let body: BodyFile =
        toml::parse(text, "body file", FORMAT).map_err(|error: Error| error.in_file(path))?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let colors = body.colors.into_iter().map(|(name, Color(srgb))| (name, srgb)).collect();
    let wear = |shape: Shape, garment: &String| match is_path(garment) {
        true => shape.wearing(&folder.join(garment.replace('\\', "/")).to_string_lossy()),
        false => shape.wearing(garment),
    };
    Ok(body
        .wear
        .iter()
        .fold(Shape { sliders: body.sliders, colors, wear: Vec::new(), detail: body.detail }, wear))
}

/// The text of a body file that will stand at `path`.
fn to_text(shape: &Shape, path: &Path) -> String {
    let mut document = DocumentMut::new();
    document["format"] = value(FORMAT);
    if shape.detail > 0 {
        document["detail"] = value(shape.detail as i64);
    }
    if !shape.wear.is_empty() {
        let garment =
            |name: &String| if is_path(name) { seen_from(path, Path::new(name)) } else { name.clone() };
        document["wear"] = value(shape.wear.iter().map(garment).collect::<Array>());
    }
    // By way of text, so that 0.3 is not written as 0.30000001192092896.
    let shortest = |number: f32| number.to_string().parse().unwrap_or(f64::from(number));
    document["sliders"] =
        Item::Table(shape.sliders.iter().map(|(name, &number)| (name, shortest(number))).collect());
    if !shape.colors.is_empty() {
        let hex =
            |(name, [red, green, blue]): (_, &[u8; 3])| (name, format!("#{red:02x}{green:02x}{blue:02x}"));
        document["colors"] = Item::Table(shape.colors.iter().map(hex).collect::<Table>());
    }
    document.to_string()
}

/// The way from the folder of the file `from` to `target`, so that both can move together.
fn seen_from(from: &Path, target: &Path) -> String {
    let whole = |path: &Path| {
        path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned())
    };
    let (folder, target) = (whole(&from.with_file_name(".")), whole(target));
    let climb = |(steps, above): (usize, &Path)| {
        Some(Path::new(&"../".repeat(steps)).join(target.strip_prefix(above).ok()?))
    };
    let way = folder.ancestors().enumerate().find_map(climb);
    way.as_ref().unwrap_or(&target).to_string_lossy().replace('\\', "/")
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
        assert_eq!(seen_from(&folder.join("bodies/a.toml"), Path::new(&hat)), "../clothes/hat.mhclo");
    }

    #[test]
    fn a_fault_names_its_line() {
        for fault in ["[colors]\nskin = \"pink\"", "[sliders]\nweight = \"much\"", "\n[slider]"] {
            let error = parse(&format!("format = 1\n{fault}"), Path::new("a.toml")).unwrap_err();
            assert!(error.to_string().starts_with("a.toml: line 3: "), "{error}");
        }
    }
}
