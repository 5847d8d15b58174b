//! One part of the body that does not fold onto itself, and the nearest surfel to any point around it.

use glam::{Affine3A, UVec3, Vec3A};

use super::surfel::{self, Pin, Surfel};
use super::tree::{Bounds, Tree};
use crate::body::{Influence, ShapedMesh};
use crate::rig::JointId;

/// The surface nearest to a point, as posed.
#[derive(Debug, Clone, Copy)]
pub(in crate::contact) struct Nearest {
    /// Negative inside.
    pub distance: f32,
    /// The way out.
    pub normal: Vec3A,
    /// Whether the point is straight over or under the surfel, rather than beyond the region's open edge.
    pub is_square: bool,
    pub influence: Influence,
    pub pin: Pin,
    /// From the pin to the foot of the point, in the rest pose.
    pub beside: Vec3A,
}

/// A grid whose cells learn their nearest surfel when they are first asked.
struct Memo {
    origin: Vec3A,
    side: f32,
    size: UVec3,
    /// The surfel's number plus 1, or 0 if not yet known.
    cells: Vec<u32>,
}

impl Memo {
    fn new(bounds: Bounds, side: f32) -> Self {
        /// Along one axis. Only a mesh far larger than its skeleton has coarser cells for it.
        const MOST_CELLS: f32 = 200.0;
        let side = side.max((bounds.high - bounds.low).max_element() / MOST_CELLS);
        let size = ((bounds.high - bounds.low) / side).as_uvec3() + 1;
        Self { origin: bounds.low, side, size, cells: vec![0; size.element_product() as usize] }
    }

    /// The cell nearest to a point, and its centre.
    #[inline]
    fn cell(&self, point: Vec3A) -> (usize, Vec3A) {
        let cell = ((point - self.origin) / self.side).as_uvec3().min(self.size - 1);
        let index = (cell.y * self.size.z + cell.z) * self.size.x + cell.x;
        (index as usize, self.origin + (cell.as_vec3a() + 0.5) * self.side)
    }
}

#[derive(Clone, Copy)]
enum Exposure {
    Unknown,
    /// Under cloth, inside the mouth, or a lining.
    Buried,
    Exposed(Influence),
}

pub(super) struct Region {
    surfels: Vec<Surfel>,
    exposures: Vec<Exposure>,
    tree: Tree,
    spacing: f32,
    /// Coarse, then fine.
    memos: [Memo; 2],
    /// For each joint that carries some of it most, the box around that much at rest.
    pub pieces: Vec<(JointId, Bounds)>,
}

impl Region {
    pub fn new(meshes: &[ShapedMesh], triangles: &[(u32, [u32; 3])], spacing: f32) -> Option<Self> {
        let mut pieces: Vec<(JointId, Bounds)> = Vec::new();
        for &(mesh, vertices) in triangles {
            let mesh = &meshes[mesh as usize];
            let owner = mesh.mesh.influences[vertices[0] as usize].owner();
            let bounds =
                Bounds::around(vertices.iter().map(|&vertex| mesh.positions[vertex as usize].into()));
            match pieces.iter_mut().find(|piece| piece.0 == owner) {
                Some((_, all)) => {
                    *all = Bounds { low: all.low.min(bounds.low), high: all.high.max(bounds.high) }
                }
                None => pieces.push((owner, bounds)),
            }
        }
        let mut surfels = surfel::spread(meshes, triangles, spacing);
        let tree = Tree::new(&mut surfels, |surfel| surfel.position);
        (!surfels.is_empty()).then(|| Self {
            memos: [(8.0, 2.5), (5.0, 0.7)]
                .map(|(pad, side)| Memo::new(tree.bounds().grown(pad * spacing), side * spacing)),
            exposures: vec![Exposure::Unknown; surfels.len()],
            surfels,
            tree,
            spacing,
            pieces,
        })
    }

    /// The surface nearest to `point`, or else a distance beyond `range` that it keeps at least.
    ///
    /// `rest` is a guess at where the point would be in the rest pose. Each surfel found is skinned exactly
    /// and gives a better guess, so nothing else of the body needs posing.
    #[inline]
    pub fn nearest(
        &mut self,
        meshes: &[ShapedMesh],
        palette: &[Affine3A],
        point: Vec3A,
        mut rest: Vec3A,
        range: f32,
    ) -> Result<Nearest, f32> {
        let mut round = 0;
        loop {
            let (surfel, influence) = self.surfel(meshes, round.min(1), rest).ok_or(f32::MAX)?;
            let skin = influence.blend(palette);
            let offset = point - skin.transform_point3a(surfel.position);
            let normal = (skin.matrix3 * surfel.normal).normalize_or_zero();
            let (height, length) = (offset.dot(normal), offset.length());
            let at_least = length - 2.0 * self.spacing;
            if round == 0 && height > 0.5 * length && at_least > range {
                return Err(at_least);
            }
            let better = surfel.position + skin.matrix3.transpose() * offset;
            if round == 3 || round > 0 && better.distance_squared(rest) < self.spacing * self.spacing {
                let aside = (length * length - height * height).max(0.0).sqrt();
                let beyond = (aside - 1.5 * self.spacing).max(0.0);
                return Ok(Nearest {
                    distance: if height > 0.0 { (height * height + beyond * beyond).sqrt() } else { height },
                    normal,
                    is_square: beyond < 0.5 * height.abs() + 0.25 * self.spacing,
                    influence,
                    pin: surfel.pin,
                    beside: (better - surfel.position)
                        .reject_from_normalized(surfel.normal)
                        .clamp_length_max(self.spacing),
                });
            }
            (rest, round) = (better, round + 1);
        }
    }

    #[inline]
    fn surfel(&mut self, meshes: &[ShapedMesh], level: usize, rest: Vec3A) -> Option<(Surfel, Influence)> {
        let (cell, centre) = self.memos[level].cell(rest);
        if self.memos[level].cells[cell] == 0 {
            self.memos[level].cells[cell] = self.search(meshes, centre)? as u32 + 1;
        }
        let index = self.memos[level].cells[cell] as usize - 1;
        match self.exposures[index] {
            Exposure::Exposed(influence) => Some((self.surfels[index], influence)),
            _ => None,
        }
    }

    /// The nearest surfel of the outermost layer: one whose normal does not come out of the region again.
    #[inline(never)]
    fn search(&mut self, meshes: &[ShapedMesh], to: Vec3A) -> Option<usize> {
        let Self { surfels, exposures, tree, spacing, .. } = self;
        tree.nearest(to, |index| {
            if let Exposure::Unknown = exposures[index] {
                let Surfel { position, normal, pin } = surfels[index];
                let covers = |other: usize| {
                    let offset = surfels[other].position - position;
                    let (along, facing) = (offset.dot(normal), surfels[other].normal.dot(normal));
                    let depth = offset.dot(surfels[other].normal);
                    facing > 0.2
                        && along.min(depth) > 0.3 * *spacing
                        && offset.length_squared() - along * along < *spacing * *spacing * 0.8
                };
                exposures[index] = match tree.any_along(position, normal, *spacing, covers) {
                    true => Exposure::Buried,
                    false => Exposure::Exposed(pin.influence(meshes)),
                };
            }
            matches!(exposures[index], Exposure::Exposed(_))
        })
    }
}
