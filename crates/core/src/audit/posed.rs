//! A surface skinned to one pose, and the distances to it.

use glam::{Affine3A, Vec3A};

use super::shell::{Bounds, ShellPose};
use super::solid::{Gap, SkinPoint, Solid};
use super::surface::{Piece, Region, Surface};
use super::underside::Lowest;
use crate::contact::SceneContact;
use crate::rig::Part;

pub(super) struct PosedSurface<'a> {
    pub surface: &'a Surface,
    positions: Vec<Vec3A>,
    /// By piece.
    fits: Vec<ShellPose>,
}

impl<'a> PosedSurface<'a> {
    pub fn at_rest(surface: &'a Surface) -> Self {
        let fits = surface.pieces.iter().map(|piece| piece.rest.clone()).collect();
        Self { surface, positions: surface.positions.clone(), fits }
    }

    pub fn skin(&mut self, palette: &[Affine3A]) {
        for (vertex, position) in (0..).zip(&mut self.positions) {
            *position = self.surface.skinned(vertex, palette);
        }
        for (piece, fit) in self.surface.pieces.iter().zip(&mut self.fits) {
            piece.shell.refit(&self.positions, fit);
        }
    }

    pub fn points(&self, vertices: &[u32]) -> Vec<Vec3A> {
        vertices.iter().map(|&vertex| self.positions[vertex as usize]).collect()
    }

    pub fn lowest(&self) -> Lowest {
        self.surface.underside.lowest(|vertex| self.positions[vertex as usize])
    }

    pub fn place(&self, spot: SkinPoint) -> Vec3A {
        spot.position(&self.positions)
    }

    /// The one of `points` with the least signed distance to any layer of these regions, if below `ceiling`.
    pub fn least<const N: usize>(&self, points: &[Vec3A], regions: [Region; N], ceiling: f32) -> Option<Gap> {
        self.solids(regions).fold(None, |least: Option<Gap>, (piece, solid)| {
            let ceiling = least.map_or(ceiling, |gap| gap.distance);
            solid.least(points, ceiling, &|triangle| self.surface.is_exposed(piece, triangle)).or(least)
        })
    }

    /// The piece of the character's own meshes in these regions that is nearest to a point.
    pub fn nearest_skin(&self, point: Vec3A, regions: [Region; 2]) -> Option<SkinPoint> {
        let skin = self.solids(regions).filter(|(piece, _)| piece.is_own);
        let spots = skin.filter_map(|(_, solid)| solid.nearest(point, &|_| true));
        spots.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, spot)| spot)
    }

    /// The place on one [piece](SceneContact::piece), or on what covers it, that is nearest to any of `points`.
    pub fn closest(&self, points: &[Vec3A], part: Part) -> Option<Gap> {
        let region = if let Part::Arm(side, _) = part { Region::Arm(side) } else { Region::Trunk };
        self.solids([region]).fold(None, |closest: Option<Gap>, (piece, solid)| {
            let is_its = |index: usize| {
                piece.shell.triangles[index]
                    .iter()
                    .any(|&it| SceneContact::piece(self.surface.part(it)) == part)
            };
            solid.closest(points, closest.map_or(f32::INFINITY, |gap| gap.distance), &is_its).or(closest)
        })
    }

    /// The deepest point of something else that is more than `beyond` metres under one region's skin, with the part that it
    /// is in. `probes` gives that thing's points within a box.
    pub fn pierced(
        &self,
        region: Region,
        beyond: f32,
        probes: impl Fn(&Bounds) -> Vec<Vec3A>,
    ) -> Option<(Part, Gap)> {
        // The skin is a region's first piece.
        let (_, solid) = self.solids([region]).next().filter(|(piece, _)| piece.is_own)?;
        let gap = solid.least(&probes(&solid.fit.clusters[0].bounds), -beyond, &|_| true)?;
        Some((self.surface.part(solid.nearest(gap.point, &|_| true)?.1.nearest_corner()), gap))
    }

    fn solids<const N: usize>(&self, regions: [Region; N]) -> impl Iterator<Item = (&Piece, Solid<'_>)> {
        let pieces = self
            .surface
            .pieces
            .iter()
            .zip(&self.fits)
            .filter(move |(piece, _)| regions.contains(&piece.region));
        pieces.map(|(piece, fit)| (piece, Solid { shell: &piece.shell, fit, positions: &self.positions }))
    }
}

impl Surface {
    /// The part that owns a vertex.
    pub(super) fn part(&self, vertex: u32) -> Part {
        self.rig.part(self.influences[vertex as usize].owner())
    }

    #[inline]
    pub(super) fn skinned(&self, vertex: u32, palette: &[Affine3A]) -> Vec3A {
        let (rest, influence) = (self.positions[vertex as usize], &self.influences[vertex as usize]);
        if let Some(all) = self.all_weights.get(vertex as usize).filter(|all| !all.is_empty()) {
            return all
                .iter()
                .map(|&(joint, weight)| palette[joint.index()].transform_point3a(rest) * weight)
                .sum();
        }
        // Unused weights are 0, and adding them costs less than a branch that cannot be predicted.
        let share = |n: usize| {
            palette[usize::from(influence.joints[n])].transform_point3a(rest) * influence.weights[n]
        };
        share(0) + share(1) + share(2) + share(3)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Body, Character, Shape};

    #[test]
    fn a_vertex_is_skinned_with_all_its_weights() {
        let Some(path) = akimbo_testing::shared("cases/kept/eight.glb") else { return };
        let body = Body::new(&Character::load(path).unwrap(), &Shape::default()).unwrap();
        let (surface, mesh) = (Surface::new(&body).unwrap(), &body.character().data().meshes[0]);
        let vertex =
            mesh.all_weights.iter().position(|all| all.len() > 4 && all[all.len() - 1].1 > 0.01).unwrap();
        let (weakest, weight) = mesh.weights(vertex).last().unwrap();
        let mut palette = vec![Affine3A::IDENTITY; body.skeleton().len()];
        palette[weakest.index()].translation = Vec3A::X;
        let moved = surface.skinned(vertex as u32, &palette) - surface.positions[vertex];
        assert!(moved.abs_diff_eq(Vec3A::X * weight, 1e-5), "{moved} for {weight}");
    }
}
