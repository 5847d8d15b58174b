//! What a character file says of the model's meshes: which are garments, and what colours them.

use std::sync::Arc;

use crate::body::{CharacterData, Drape, Mesh, Texture};
use crate::formats::garment::DEFAULT_LAYER;
use crate::formats::picture;
use crate::{Error, QuickMap, Result};

/// The name by which a mesh is worn. One with a dot or a slash would be taken for a path.
pub fn garment_name(mesh: &str) -> String {
    mesh.replace(['.', '/', '\\'], "-")
}

/// Takes these meshes off the body, innermost first.
pub(super) fn take_garments(data: &mut CharacterData, names: &[String]) -> Result<Vec<Mesh>> {
    let take = |name: &String| {
        let known = || data.meshes.iter().map(|mesh| mesh.name.as_str());
        let found = known().position(|known| known == name);
        let index = found.or_else(|| known().position(|known| known.eq_ignore_ascii_case(name)));
        let index = index.ok_or_else(|| Error::unknown("mesh", name, known()))?;
        if data.meshes.len() == 1 {
            let cause = format!("with `{name}` as a garment, no mesh is left for the body");
            return Err(Error::new(cause, "leave it out of the list"));
        }
        let mut mesh = Arc::unwrap_or_clone(data.meshes.remove(index));
        // A garment has points of its own, and follows the skin rather than morph targets.
        let mut numbers = QuickMap::default();
        for point in &mut mesh.points {
            let next = numbers.len() as u32;
            *point = *numbers.entry(*point).or_insert(next);
        }
        mesh.morphs.clear();
        Ok(mesh)
    };
    names.iter().map(take).collect::<Result<_>>().map_err(|error| error.at("`garments`"))
}

/// Adds them to the wardrobe.
pub(super) fn offer(data: &mut CharacterData, meshes: Vec<Mesh>) {
    data.own_garments = meshes.iter().map(|mesh| garment_name(&mesh.name)).collect();
    data.wardrobe.extend(data.own_garments.iter().cloned());
    let others =
        std::mem::replace(&mut data.garments, Box::new(|name, _| Err(Error::unknown("garment", name, []))));
    data.garments = Box::new(move |wanted, character| {
        match meshes.iter().position(|mesh| garment_name(&mesh.name).eq_ignore_ascii_case(wanted)) {
            Some(index) => {
                let layer = DEFAULT_LAYER - (meshes.len() - index) as i32;
                Drape::garment(meshes[index].clone(), layer, character, |_| false)
            }
            None => others(wanted, character),
        }
    });
}

/// Makes an image the colour of every material of this name.
pub(super) fn paint(data: &mut CharacterData, material: &str, image: Vec<u8>) -> Result<()> {
    picture::check(&image)?;
    let texture = Arc::new(Texture::from_file(image));
    let mut known = Vec::new();
    for section in data.meshes.iter_mut().flat_map(|mesh| &mut Arc::make_mut(mesh).sections) {
        known.push(section.material.name.clone());
        if section.material.name.eq_ignore_ascii_case(material) {
            section.material.color[..3].fill(1.0);
            section.material.paint(Arc::clone(&texture));
        }
    }
    if !known.iter().any(|known| known.eq_ignore_ascii_case(material)) {
        return Err(Error::unknown("material", material, known.iter().map(String::as_str)));
    }
    Ok(())
}
