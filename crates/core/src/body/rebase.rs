//! Makes another shape the one that clips were made on, from which correction measures every body.

use std::sync::Arc;

use super::build::{raised, rise, shaped_skeleton};
use super::{CharacterData, Mesh, Shape};
use crate::Result;

impl CharacterData {
    /// Gives the sliders the values of `shape` as their defaults. The presets stay the shapes that they were,
    /// and `neutral` stays the one that was modelled.
    pub fn rebase(&mut self, shape: &Shape) -> Result<()> {
        let before = self.neutral_points()?;
        self.presets.entry("neutral".to_owned()).or_default();
        for slider in &mut self.sliders {
            let given = shape.sliders.iter().find(|(name, _)| name.eq_ignore_ascii_case(&slider.name));
            let Some((_, &value)) = given else { continue };
            for preset in self.presets.values_mut() {
                preset.sliders.entry(slider.name.clone()).or_insert(slider.default);
            }
            slider.default = value;
        }
        let after = self.neutral_points()?;
        let rise = rise(self, &before, &after);
        let points = raised(after, rise);
        self.points.iter_mut().for_each(|point| point.y += rise);

        // Garments were modelled on the old shape, so they are tied to that.
        let modelled =
            Self::plain(self.name.clone(), Arc::clone(&self.skeleton), before.clone(), self.meshes.clone());
        let mut modelled = Self { wardrobe: self.wardrobe.clone(), access: self.access.clone(), ..modelled };
        std::mem::swap(&mut modelled.garments, &mut self.garments);
        self.garments = Box::new(move |name, _| (modelled.garments)(name, &modelled));

        self.modelled = Some(Arc::clone(&self.skeleton));
        self.skeleton = shaped_skeleton(self, &before, &points)?;
        for mesh in &mut self.meshes {
            let moved = |(position, &point): (&glam::Vec3, &u32)| {
                position + points[point as usize] - before[point as usize]
            };
            let positions: Vec<_> = mesh.positions.iter().zip(&mesh.points).map(moved).collect();
            let normals = if mesh.normals.is_empty() { Vec::new() } else { mesh.normals_at(&positions) };
            *mesh = Arc::new(Mesh { positions, normals, ..Mesh::clone(mesh) });
        }
        Ok(())
    }
}
