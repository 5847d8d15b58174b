//! Which part of a skirt lies inside another, as a dress does under a coat.
//!
//! Both leave the thighs drawn, so no hidden skin masks the inner one. Yet two free sheets a few millimetres
//! apart cross as soon as they bend.

use std::sync::Arc;

use glam::{Vec3, Vec3A};

use super::{Bounds, BoxTree, Ray, Worn};

/// Metres above the hips in which the skin may still be a thigh's, and so mask nothing.
const YOKE: f32 = 0.15;
/// Cloth that stands this many metres out of the outer skirt is pressed under it. A cuff is further off.
const PRESSED: f32 = 0.05;
/// A skirt that shows below the other's hem is drawn this many metres up inside it, since one can see in.
const OVERLAP: f32 = 0.08;
/// No skirt stands further than this from another, in metres.
const REACH: f32 = 1.0;

/// For each vertex of the `inner` garment, whether it is of a skirt that one of the `outer` goes round. It is
/// judged on the neutral body, so that all shapes draw the same triangles.
pub(super) fn enclosed(inner: &Worn, outer: &[Arc<Worn>]) -> Vec<bool> {
    let mesh = &inner.garment.mesh;
    let hangs = |worn: &Worn| worn.drape().is_some_and(|drape| drape.hanging().next().is_some());
    let skirts = outer.iter().filter(|worn| hangs(inner) && hangs(worn)).map(|worn| &worn.garment.mesh);
    let mut cloth: Vec<[Vec3; 3]> = skirts
        .flat_map(|mesh| {
            mesh.triangles().map(|corners| corners.map(|vertex| mesh.positions[vertex as usize]))
        })
        .collect();
    let Some(drape) = inner.drape().filter(|_| !cloth.is_empty()) else {
        return vec![false; mesh.positions.len()];
    };
    let tree = BoxTree::<4>::new(&mut cloth, |corners| Bounds::around(corners.map(Vec3A::from).into_iter()));

    let mut places = vec![Vec3::ZERO; mesh.positions.len()];
    mesh.points.iter().zip(&mesh.positions).for_each(|(&point, &at)| places[point as usize] = at);
    let hanging: Vec<Vec3> = drape.hanging().map(|point| places[point]).collect();
    let axis = hanging.iter().sum::<Vec3>() / hanging.len() as f32;
    let top = hanging.iter().map(|at| at.y).fold(f32::MIN, f32::max) + YOKE;
    let is_inside = |at: Vec3| {
        // A little askew, so that a ray on the centre line does not slip through a seam there.
        let direction = ((at - axis).with_y(0.0).normalize_or(Vec3::Z) + Vec3::splat(0.003)).normalize();
        let ray = Ray { origin: at - direction * PRESSED, direction };
        let (from, per_metre) = (Vec3A::from(ray.origin), Vec3A::from(direction).recip());
        tree.search(|bounds| bounds.meets_ray(from, per_metre, REACH))
            .any(|index| ray.hit(cloth[index]).is_some_and(|hit| hit.leaves && hit.distance > 0.0))
    };
    let overlap = if hanging.iter().all(|&at| is_inside(at)) { 0.0 } else { OVERLAP };
    mesh.positions
        .iter()
        .map(|&at| at.y < top && is_inside(at) && is_inside(at - Vec3::Y * overlap))
        .collect()
}
