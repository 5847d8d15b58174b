//! Clothes and hair, by their names in the data folder or by their paths.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use glam::Vec3;

use super::data::DataFolder;
use super::mhclo::Mhclo;
use super::obj::Obj;
use super::{damaged, material};
use crate::body::{Binding, Fit, Garment, Influence, Material, linear};
use crate::formats::{body, file};
use crate::map::map_of;
use crate::{Error, Result};

const FOLDERS: [&str; 2] = ["clothes", "hair"];
const PLAIN_HAIR: [u8; 3] = [84, 62, 50];
/// A garment without its texture takes one of these by its name, so that layers can be told apart.
const PLAIN_CLOTH: [[u8; 3]; 5] =
    [[176, 92, 76], [92, 120, 168], [112, 140, 100], [104, 80, 66], [112, 116, 128]];

pub(super) struct Wardrobe {
    source: Arc<DataFolder>,
    /// Each garment's file in `source`.
    files: BTreeMap<String, String>,
    neutral: Vec<Vec3>,
    influences: Vec<Influence>,
}

impl Wardrobe {
    /// `neutral` and `influences` have one entry for each point of the base mesh.
    pub fn new(source: Arc<DataFolder>, neutral: Vec<Vec3>, influences: Vec<Influence>) -> Self {
        let files = FOLDERS.iter().flat_map(|folder| source.grandchildren(folder));
        let garments = files.filter(|name| file::extension(Path::new(name)) == "mhclo");
        Self {
            files: map_of(garments.map(|name| (file::stem(Path::new(&name)), name))),
            source,
            neutral,
            influences,
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// What a random body picks its outfit from: a list for each folder, in which "" stands for nothing.
    pub fn choices(&self) -> Vec<Vec<String>> {
        let within = |folder: &&str| {
            let files = self.files.iter().filter(|(_, file)| file.starts_with(folder));
            files.map(|(name, _)| name.clone()).chain([String::new()]).collect()
        };
        FOLDERS.iter().map(within).collect()
    }

    pub fn garment(&self, wanted: &str) -> Result<Garment> {
        if let Some((_, name)) = self.files.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)) {
            return self.read(&self.source, name);
        }
        if !body::is_path(wanted) {
            let unknown = Error::unknown("garment", wanted, self.names());
            return Err(match self.files.is_empty() {
                true => unknown
                    .with_remedy("this copy of MakeHuman has no clothes; give the path of a .mhclo file"),
                false => unknown,
            });
        }
        let path = Path::new(wanted);
        if file::extension(path) != "mhclo" {
            return Err(Error::unsupported("MakeHuman cannot wear this kind of file", "name a .mhclo file")
                .in_file(path));
        }
        let folder = DataFolder::folder(crate::access::folder(path), &self.source.access);
        self.read(&folder, &path.file_name().unwrap_or_default().to_string_lossy())
    }

    fn read(&self, source: &DataFolder, file_name: &str) -> Result<Garment> {
        let path = source.path(file_name);
        let name = file::stem(&path);
        let file = source.parse(file_name, |text| Mhclo::parse(text, self.neutral.len()))?;
        let obj = source.parse(&source.beside(file_name, &file.obj_file)?, Obj::parse)?;
        if obj.points.len() != file.bindings.len() {
            let cause = format!(
                "it ties {} vertices, and {} has {}",
                file.bindings.len(),
                file.obj_file,
                obj.points.len()
            );
            return Err(damaged(cause).in_file(path));
        }

        let mut material = plain_material(&path);
        let mut warnings = Vec::new();
        match file.material.map(|mhmat| material::read(source, &source.beside(file_name, &mhmat)?, &material))
        {
            Some(Ok((own, lost))) => {
                material = own;
                warnings.extend(lost.iter().map(|error| format!("{name} lacks a map: {}", error.summary())));
            }
            Some(Err(error)) => {
                warnings.push(format!("{name} is drawn in a plain colour: {}", error.summary()))
            }
            None => {}
        }

        let influences: Vec<Influence> =
            file.bindings.iter().map(|binding| self.influence(binding)).collect();
        let fit = Fit::Axes { bindings: file.bindings, spans: file.spans };
        let positions = fit.points(&self.neutral);
        let mesh = Arc::new(obj.mesh(&name, |_| true, (&positions, &influences), material));
        Ok(Garment {
            mesh,
            fit,
            hides: file.hides,
            layer: file.z_depth,
            places: Default::default(),
            warnings,
        })
    }

    fn influence(&self, binding: &Binding) -> Influence {
        let corners = binding.points.map(|point| &self.influences[point as usize]);
        Influence::mix(corners.into_iter().zip(binding.weights)).unwrap_or(*corners[0])
    }
}

/// Named so that a body file's `[colors]` can reach it: `hair`, or the garment's own name.
fn plain_material(path: &Path) -> Material {
    let name = file::stem(path);
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let cloth = PLAIN_CLOTH[name.bytes().map(usize::from).sum::<usize>() % PLAIN_CLOTH.len()];
    let is_hair = whole.ancestors().nth(2).is_some_and(|folder| folder.ends_with("hair"));
    let (name, srgb) = if is_hair { ("hair", PLAIN_HAIR) } else { (&*name, cloth) };
    Material { double_sided: true, ..Material::plain(name, linear(srgb)) }
}
