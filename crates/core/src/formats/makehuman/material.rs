//! The `.mhmat` file: a garment's colour and texture.

use std::sync::Arc;

use super::data::DataFolder;
use super::{keyword, lines, numbers, words};
use crate::Result;
use crate::body::{Alpha, Material, Texture, linear};
use crate::formats::picture;

/// Gives `plain` the look in the file `name`.
pub(super) fn read(source: &DataFolder, name: &str, plain: &Material) -> Result<Material> {
    source.parse(name, |text| {
        let mut material = Material { color: [1.0; 4], ..plain.clone() };
        for (number, line) in lines(text) {
            let (key, rest) = keyword(line);
            match key {
                "diffuseColor" => {
                    let srgb: [f32; 3] = numbers(&mut words(rest)).map_err(|error| error.at_line(number))?;
                    material.color[..3]
                        .copy_from_slice(&linear(srgb.map(|channel| (channel * 255.0).round() as u8)));
                }
                "diffuseTexture" => {
                    let image = source.read(&source.beside(name, rest)?)?;
                    picture::check(&image)?;
                    material.texture = Some(Arc::new(Texture::from_file(image)));
                }
                "transparent" if rest.eq_ignore_ascii_case("true") => material.alpha = Alpha::Mask(0.5),
                _ => {}
            }
        }
        Ok(material)
    })
}
