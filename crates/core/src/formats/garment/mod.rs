//! Garments as glTF: meshes modelled on a character's neutral body and skinned to its joints. An optional
//! `NAME.garment.toml` beside the model says how it is worn.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::gltf::{self, Beside, Document, Meshes};
use super::sidecar::Reader;
use super::slots::PlacesTable;
use super::{body, file, toml};
use crate::body::{CharacterData, Drape, Garment, Mesh};
use crate::{Error, Result};

const FORMAT: i64 = 1;
/// Over the built-in tops, and under its coats.
pub(super) const DEFAULT_LAYER: i32 = 45;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct GarmentFile {
    #[serde(rename = "format")]
    _format: i64,
    layer: Option<i32>,
    /// Joints whose skin, with that of all joints below them, stays drawn.
    #[serde(default)]
    reveals: Vec<String>,
    #[serde(default)]
    slots: PlacesTable,
}

/// Lets a character wear these files by name, and any glTF file on the disk by its path.
pub(super) fn offer(character: &mut CharacterData, wardrobe: BTreeMap<String, PathBuf>, read: Reader) {
    character.wardrobe = wardrobe.keys().cloned().collect();
    character.garments = Box::new(move |wanted, character| {
        match wardrobe.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)) {
            Some((_, path)) => {
                let beside = |name: &Path| read(&character.access.resolve(path, &name.to_string_lossy())?);
                fit(path, &read(path)?, read(&sidecar_of(path)).ok().as_deref(), &beside, character)
            }
            None if body::is_path(wanted) => load(Path::new(wanted), character),
            None => Err(Error::unknown("garment", wanted, wardrobe.keys().map(String::as_str))),
        }
    });
}

fn sidecar_of(model: &Path) -> PathBuf {
    file::companion(model, "garment")
}

fn load(path: &Path, character: &CharacterData) -> Result<Garment> {
    let model = file::read(path)?;
    if !gltf::is_model(path, &model) {
        let remedy = "name a glTF, GLB or FBX file; a .mhclo file fits MakeHuman only";
        return Err(Error::unsupported("this character cannot wear this kind of file", remedy).in_file(path));
    }
    let sidecar = file::read_if_present(&sidecar_of(path))?;
    fit(path, &model, sidecar.as_deref(), &character.access.files_beside(path), character)
}

fn fit(
    path: &Path,
    model: &[u8],
    sidecar: Option<&[u8]>,
    beside: Beside,
    character: &CharacterData,
) -> Result<Garment> {
    let skeleton = &character.skeleton;
    let in_sidecar = |error: Error| error.in_file(sidecar_of(path));
    let sidecar =
        sidecar.map(|bytes| toml::parse::<GarmentFile>(&file::text(bytes)?, "garment file", FORMAT));
    let GarmentFile { layer, reveals, slots, .. } =
        sidecar.transpose().map_err(in_sidecar)?.unwrap_or_default();
    let joint = |name: &String| skeleton.named(name).map_err(|error| in_sidecar(error.at("`reveals`")));
    let tops = reveals.iter().map(joint).collect::<Result<Vec<_>>>()?;
    let revealed: Vec<bool> =
        skeleton.ids().map(|id| tops.iter().any(|&top| skeleton.is_under(id, top))).collect();

    let (Meshes { meshes, warnings, .. }, origin) =
        Document::parse(path, model, beside)?.garment(skeleton)?;
    let mesh = Mesh { origin: Some(origin), ..joined(file::stem(path), meshes) };
    let garment =
        Drape::garment(mesh, layer.unwrap_or(DEFAULT_LAYER), character, |joint| revealed[joint.index()]);
    Ok(Garment { warnings, places: slots.into(), ..garment.map_err(|error| error.in_file(path))? })
}

/// One mesh of them all, without their morph targets. Their points are numbered in one run already.
fn joined(name: String, meshes: Vec<Mesh>) -> Mesh {
    /// A list that only some meshes have is filled for the others.
    fn filled<T: Copy>(meshes: &[Mesh], list: impl Fn(&Mesh) -> &[T], filler: T) -> Vec<T> {
        let is_used = meshes.iter().any(|mesh| !list(mesh).is_empty());
        let whole = |mesh: &Mesh| {
            if list(mesh).is_empty() { vec![filler; mesh.positions.len()] } else { list(mesh).to_vec() }
        };
        meshes.iter().filter(|_| is_used).flat_map(whole).collect()
    }
    let normals = |mesh: &Mesh| {
        if mesh.normals.is_empty() { mesh.smooth_normals(&mesh.positions) } else { mesh.normals.clone() }
    };
    let has_normals = meshes.iter().any(|mesh| !mesh.normals.is_empty());
    let mut whole = Mesh {
        name,
        normals: meshes.iter().filter(|_| has_normals).flat_map(normals).collect(),
        uvs: filled(&meshes, |mesh| &mesh.uvs, glam::Vec2::ZERO),
        second_uvs: filled(&meshes, |mesh| &mesh.second_uvs, glam::Vec2::ZERO),
        colors: filled(&meshes, |mesh| &mesh.colors, [1.0; 4]),
        ..Mesh::default()
    };
    for mut mesh in meshes {
        let first = whole.positions.len() as u32;
        for section in &mut mesh.sections {
            section.triangles.as_flattened_mut().iter_mut().for_each(|vertex| *vertex += first);
        }
        whole.positions.extend(mesh.positions);
        whole.influences.extend(mesh.influences);
        if !mesh.all_weights.is_empty() {
            whole.all_weights.resize(first as usize, Vec::new());
            whole.all_weights.extend(mesh.all_weights);
        }
        whole.points.extend(mesh.points);
        whole.sections.extend(mesh.sections);
    }
    whole
}
