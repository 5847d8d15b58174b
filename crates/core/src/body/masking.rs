//! What an outfit hides: skin, and the layers under its outermost.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{Vec3, Vec3A};

use super::outfit::Outfit;
use super::underskirt::enclosed;
use super::{Bounds, BoxTree, Fit, Garment, Section, Worn, nearest_triangle, point_on};

/// What stands further out of a higher layer than this many metres is meant to, as a boot is.
const MOST_TUCK: f32 = 0.01;

impl Outfit<'_> {
    /// Drops the faces of one garment that lie wholly under those outside it. The character has `count` points.
    pub fn trim(&self, index: usize, count: usize, sections: &mut [Section]) {
        let Garment { mesh, fit, .. } = &*self.worn[index].garment;
        let hidden = hidden(&self.worn[index + 1..], count);
        let enclosed = enclosed(&self.worn[index], &self.worn[index + 1..]);
        let is_hidden = |vertex: u32| match (fit, mesh.points[vertex as usize]) {
            (Fit::Surface(drape), point) => hidden[drape.foot(point)] || enclosed[vertex as usize],
            (Fit::Axes { bindings, .. }, point) => bindings[point as usize].is_hidden(&hidden),
        };
        for Section { triangles, .. } in sections {
            match fit {
                Fit::Surface(_) => triangles.retain(|corners| !corners.iter().copied().all(is_hidden)),
                Fit::Axes { .. } => drop_hidden_faces(triangles, is_hidden),
            }
        }
    }

    /// Where one garment's points stand as it is drawn. A face that lies across the edge of a mask stays, so it is
    /// tucked under the garment that masks it.
    pub fn tucked(&self, index: usize, count: usize) -> Vec<Vec3> {
        let (Garment { mesh, fit, .. }, mut points) =
            (&*self.worn[index].garment, self.fitted[index].clone());
        let Fit::Axes { bindings, .. } = fit else { return points };
        let triangles: Vec<[u32; 3]> = mesh.point_triangles().collect();
        for (worn, over) in self.worn.iter().zip(&self.fitted).skip(index + 1) {
            let hidden = hidden(std::slice::from_ref(worn), count);
            let is_hidden = |point: &u32| bindings[*point as usize].is_hidden(&hidden);
            let is_across = |face: &&[u32]| face.iter().any(is_hidden) && !face.iter().all(is_hidden);
            let edge: BTreeSet<u32> =
                faces(&triangles).map(<[_]>::as_flattened).filter(is_across).flatten().copied().collect();
            if edge.is_empty() {
                continue;
            }
            let cloth =
                worn.garment.mesh.point_triangles().map(|corners| corners.map(|point| over[point as usize]));
            let mut cloth: Vec<[Vec3; 3]> = cloth.collect();
            let tree =
                BoxTree::<4>::new(&mut cloth, |corners| Bounds::around(corners.map(Vec3A::from).into_iter()));
            for point in edge.into_iter().map(|point| point as usize) {
                let at = points[point];
                let near = tree.search(|bounds| bounds.distance_squared(at.into()) < MOST_TUCK * MOST_TUCK);
                points[point] = under(at, near.map(|triangle| cloth[triangle])).unwrap_or(at);
            }
        }
        points
    }

    /// Drops the skin that the garments hide, given which of a mesh's vertices they cover.
    pub fn trim_skin(&self, triangles: &mut Vec<[u32; 3]>, is_coarse: bool, is_hidden: impl Fn(u32) -> bool) {
        if self.worn.iter().any(|worn| worn.drape().is_none()) {
            return drop_hidden_faces(triangles, is_hidden);
        }
        // A coarse triangle reaches far past a hem, so it stays unless all of it is covered.
        let enough = if is_coarse { 3 } else { 1 };
        triangles.retain(|corners| corners.iter().filter(|&&vertex| is_hidden(vertex)).count() < enough);
    }
}

/// A point moved to just under the nearest cloth. `None` if it is well under that, or far off, or past its hem.
fn under(at: Vec3, cloth: impl Iterator<Item = [Vec3; 3]>) -> Option<Vec3> {
    const LINING: f32 = 0.003;
    let ([a, b, c], weights, gap) = nearest_triangle(at, cloth.map(|corners| (corners, corners)))?;
    let normal = (b - a).cross(c - a).try_normalize()?;
    let height = (at - point_on([a, b, c], weights)).dot(normal);
    let is_over = gap < MOST_TUCK && (gap < LINING || height > 0.7 * gap);
    is_over.then(|| at - normal * (height + LINING))
}

/// MakeHuman's rule: a face goes only if all its corners are hidden.
fn drop_hidden_faces(triangles: &mut Vec<[u32; 3]>, is_hidden: impl Fn(u32) -> bool) {
    let shown = faces(triangles).filter(|face| !face.as_flattened().iter().all(|&vertex| is_hidden(vertex)));
    *triangles = shown.flatten().copied().collect();
}

/// Quads, which are two triangles of a fan, and lone triangles.
fn faces(mut triangles: &[[u32; 3]]) -> impl Iterator<Item = &[[u32; 3]]> {
    std::iter::from_fn(move || {
        let first = triangles.first()?;
        let is_quad = triangles.get(1).is_some_and(|next| (next[0], next[1]) == (first[0], first[2]));
        triangles.split_off(..1 + usize::from(is_quad))
    })
}

/// For each of the character's `count` points, whether one of these garments hides it.
pub(super) fn hidden(worn: &[Arc<Worn>], count: usize) -> Vec<bool> {
    let mut hidden = vec![false; count];
    for &point in worn.iter().flat_map(|worn| &worn.garment.hides) {
        hidden[point as usize] = true;
    }
    hidden
}
