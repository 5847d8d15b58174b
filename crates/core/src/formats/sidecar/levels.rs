//! Coarser levels of detail, as other triangles over a character's own vertices.

use std::sync::Arc;

use glam::{IVec3, Vec3};

use crate::body::{Level, Mesh, Section};
use crate::{Error, QuickMap, Result};

/// A coarse vertex is the fine one within this many metres of it.
const SAME_PLACE: f32 = 1e-5;

/// A mesh that the coarse model lacks is not drawn at that level.
pub(super) fn over(fine: &[Arc<Mesh>], coarse: &[Mesh]) -> Result<Level> {
    if let Some(stray) = coarse.iter().find(|mesh| fine.iter().all(|other| other.name != mesh.name)) {
        return Err(Error::unknown("mesh", &stray.name, fine.iter().map(|mesh| mesh.name.as_str())));
    }
    let level = |fine: &Arc<Mesh>| match coarse.iter().find(|mesh| mesh.name == fine.name) {
        Some(coarse) => sections(fine, coarse).map_err(|error| error.at(format!("mesh `{}`", fine.name))),
        None => Ok(Vec::new()),
    };
    fine.iter().map(level).collect()
}

fn sections(fine: &Mesh, coarse: &Mesh) -> Result<Vec<Section>> {
    let cell = |position: Vec3| (position / SAME_PLACE).round().as_ivec3();
    let mut cells: QuickMap<IVec3, Vec<usize>> = QuickMap::default();
    fine.positions
        .iter()
        .enumerate()
        .for_each(|(vertex, &at)| cells.entry(cell(at)).or_default().push(vertex));

    let twin = |(vertex, &at): (usize, &Vec3)| {
        let steps = (0..27).map(|step| IVec3::new(step % 3, step / 3 % 3, step / 9) - 1);
        let near = steps.filter_map(|step| cells.get(&cell(at).saturating_add(step))).flatten();
        // Along a texture seam, several vertices stand at one place.
        let misfit = |&other: &usize| {
            let uvs = fine.uvs.get(other).zip(coarse.uvs.get(vertex));
            fine.positions[other].distance(at) + uvs.map_or(0.0, |(a, b)| a.distance(*b))
        };
        near.min_by(|a, b| misfit(a).total_cmp(&misfit(b))).map(|&twin| twin as u32).ok_or_else(|| {
            let cause = format!("vertex {vertex} is not one of the full model's");
            Error::new(cause, "simplify the model without moving vertices, as meshoptimizer does")
        })
    };
    let twins = coarse.positions.iter().enumerate().map(twin).collect::<Result<Vec<u32>>>()?;
    let section = |section: &Section| Section {
        triangles: section
            .triangles
            .iter()
            .map(|corners| corners.map(|corner| twins[corner as usize]))
            .collect(),
        material: section.material.clone(),
    };
    Ok(coarse.sections.iter().map(section).collect())
}
