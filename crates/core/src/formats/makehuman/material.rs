//! The `.mhmat` file: a garment's colour and its maps.

use super::data::DataFolder;
use super::{keyword, lines, numbers, words};
use crate::body::{Alpha, Map, MapKind, Material, Texture, linear};
use crate::formats::picture;
use crate::{Error, Result};

/// Gives `plain` the look in the file `name`. Also tells why a map that it can do without could not be read.
pub(super) fn read(source: &DataFolder, name: &str, plain: &Material) -> Result<(Material, Vec<Error>)> {
    let image = |file: &str| -> Result<Texture> {
        let bytes = source.read(&source.beside(name, file)?)?;
        picture::check(&bytes)?;
        Ok(Texture::from_file(bytes))
    };
    source.parse(name, |text| {
        let (mut material, mut lost) = (Material { color: [1.0; 4], ..plain.clone() }, Vec::new());
        for (number, line) in lines(text) {
            let (key, rest) = keyword(line);
            match key {
                "diffuseColor" => {
                    let srgb: [f32; 3] = numbers(&mut words(rest)).map_err(|error| error.at_line(number))?;
                    material.color[..3]
                        .copy_from_slice(&linear(srgb.map(|channel| (channel * 255.0).round() as u8)));
                }
                "diffuseTexture" => material.paint(image(rest)?.into()),
                "transparent" if rest.eq_ignore_ascii_case("true") => material.alpha = Alpha::Mask(0.5),
                _ => {}
            }
        }
        let setting =
            |wanted: &str| lines(text).map(|(_, line)| keyword(line)).find(|(key, _)| *key == wanted);
        for (kind, texture, intensity) in [
            (MapKind::Normal, "normalmapTexture", "normalmapIntensity"),
            (MapKind::Occlusion, "aomapTexture", "aomapIntensity"),
        ] {
            let strength = setting(intensity).and_then(|(_, rest)| numbers(&mut words(rest)).ok());
            let strength = strength.map_or(1.0, |[strength]: [f32; 1]| strength.clamp(0.0, 1.0));
            match setting(texture).map(|(_, file)| image(file)) {
                Some(Ok(texture)) => material.maps.push(Map { strength, ..Map::new(kind, texture) }),
                Some(Err(error)) => lost.push(error),
                None => {}
            }
        }
        Ok((material, lost))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_normal_map_has_its_intensity_and_a_missing_map_costs_no_other() {
        let home = tempfile::tempdir().unwrap();
        image::RgbaImage::new(2, 2).save(home.path().join("bumps.png")).unwrap();
        let text = "normalmapIntensity 0.5\nnormalmapTexture bumps.png\naomapTexture lost.png\n";
        std::fs::write(home.path().join("hat.mhmat"), text).unwrap();
        let folder = DataFolder::folder(home.path(), &Default::default());
        let (material, lost) = read(&folder, "hat.mhmat", &Material::clay()).unwrap();
        let maps = Vec::from_iter(material.maps.iter().map(|map| (map.kind, map.strength)));
        assert_eq!((maps, lost.len()), (vec![(MapKind::Normal, 0.5)], 1));
    }
}
