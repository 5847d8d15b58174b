//! One part of the body that does not fold onto itself, and the nearest surfel to any point around it.

use std::cell::{Cell, OnceCell};
use std::ops::Range;

use glam::{Affine3A, Vec3A};

use super::memo::Memo;
use super::surfel::{self, Face, Pin, Surfel};
use crate::body::{Bounds, BoxTree};
use crate::body::{Influence, ShapedMesh, WideInfluence};
use crate::rig::JointId;

/// The surface nearest to a point, as posed.
#[derive(Debug, Clone, Copy)]
pub(in crate::contact) struct Nearest {
    /// Negative inside.
    pub distance: f32,
    /// From the point to the surfel itself.
    pub(super) length: f32,
    /// The way out.
    pub normal: Vec3A,
    /// Whether the point is straight over or under the surfel, rather than beyond the region's open edge.
    pub(super) is_square: bool,
    pub(super) is_rim: bool,
    /// Near enough to tell how the surface moves as a joint turns.
    pub influence: Influence,
    pub(super) region: u8,
    pub(super) surfel: u32,
    /// From the pin to the foot of the point, in the rest pose.
    pub beside: Vec3A,
}

impl Nearest {
    /// Of something that no joint carries.
    pub fn still(distance: f32, normal: Vec3A) -> Self {
        let (influence, beside) = (Influence { joints: [0; 4], weights: [0.0; 4] }, Vec3A::ZERO);
        let (region, surfel, length) = (0, 0, distance.abs());
        Self { distance, length, normal, is_square: true, is_rim: false, influence, region, surfel, beside }
    }
}

/// What a query needs of an exposed surfel.
#[derive(Clone, Copy)]
struct Exposed {
    position: Vec3A,
    normal: Vec3A,
    influence: WideInfluence,
    surfel: u32,
    is_rim: bool,
}

#[derive(Clone, Copy)]
enum Exposure {
    Unknown,
    /// Under cloth, inside the mouth, or a lining.
    Buried,
    /// Its place among the exposed.
    Exposed(u32),
}

/// What a region is made of, and the pose that it is in.
#[derive(Clone, Copy)]
pub(super) struct Skin<'a> {
    pub meshes: &'a [ShapedMesh],
    pub palette: &'a [Affine3A],
}

pub(super) struct Region {
    /// For each joint that carries some of it most, the box around that much at rest.
    pub pieces: Vec<(JointId, Bounds)>,
    faces: Vec<Face>,
    spacing: f32,
    open_air: f32,
    /// Made when first asked for. Many clips bring no hand near the head or the shins.
    cloud: OnceCell<Cloud>,
}

struct Cloud {
    surfels: Vec<Surfel>,
    exposures: Vec<Exposure>,
    exposed: Vec<Exposed>,
    /// For each surfel that has been asked about, whether it [`is_sheet`].
    sheets: Vec<Cell<Option<bool>>>,
    /// The surfels' positions, packed for the tree's search.
    points: Vec<Vec3A>,
    tree: BoxTree<8>,
    spacing: f32,
    /// Metres between two of its surfaces that face each other, from which both are exposed.
    open_air: f32,
    /// Coarse, then fine.
    memos: [Memo; 2],
}

impl Region {
    pub fn new(meshes: &[ShapedMesh], faces: Vec<Face>, spacing: f32, open_air: f32) -> Option<Self> {
        let mut pieces: Vec<(JointId, Bounds)> = Vec::new();
        for &Face { mesh, vertices, .. } in &faces {
            let mesh = &meshes[mesh as usize];
            let owner = mesh.mesh.influences[vertices[0] as usize].owner();
            let bounds =
                Bounds::around(vertices.iter().map(|&vertex| mesh.positions[vertex as usize].into()));
            match pieces.iter_mut().find(|piece| piece.0 == owner) {
                Some((_, all)) => *all = all.union(bounds),
                None => pieces.push((owner, bounds)),
            }
        }
        (!faces.is_empty()).then(|| Self { pieces, faces, spacing, open_air, cloud: OnceCell::new() })
    }

    fn cloud(&self, meshes: &[ShapedMesh]) -> &Cloud {
        self.cloud.get_or_init(|| Cloud::new(meshes, &self.faces, self.spacing, self.open_air))
    }

    pub fn pin(&self, meshes: &[ShapedMesh], surfel: u32) -> Pin {
        self.cloud(meshes).surfels[surfel as usize].pin
    }

    /// How deep a point of the rest pose is in the box around it all, or 0.
    pub fn most_depth(&self, rest: Vec3A) -> f32 {
        let all = self.pieces.iter().map(|piece| piece.1).reduce(Bounds::union);
        all.map_or(0.0, |all| (rest - all.low).min(all.high - rest).min_element().max(0.0))
    }

    /// The surface nearest to `point`, or else a distance beyond `range` that it keeps at least.
    ///
    /// `rest` is a guess at where the point would be in the rest pose. Each surfel found is skinned exactly
    /// and gives a better guess, so nothing else of the body needs posing.
    #[inline]
    pub fn nearest(&mut self, skin: Skin, point: Vec3A, rest: Vec3A, range: f32) -> Result<Nearest, f32> {
        self.cloud(skin.meshes);
        self.cloud.get_mut().ok_or(f32::MAX)?.nearest(skin, point, rest, range)
    }
}

impl Cloud {
    fn new(meshes: &[ShapedMesh], faces: &[Face], spacing: f32, open_air: f32) -> Self {
        let mut surfels = surfel::spread(meshes, faces, spacing);
        let tree = BoxTree::new(&mut surfels, |surfel| Bounds::at(surfel.position));
        Self {
            memos: [(8.0, 2.5), (5.0, 1.0)]
                .map(|(pad, side)| Memo::new(tree.bounds().grown(pad * spacing), side * spacing)),
            exposures: vec![Exposure::Unknown; surfels.len()],
            exposed: Vec::new(),
            sheets: vec![Cell::new(None); surfels.len()],
            points: surfels.iter().map(|surfel| surfel.position).collect(),
            surfels,
            tree,
            spacing,
            open_air,
        }
    }

    #[inline]
    fn nearest(&mut self, skin: Skin, point: Vec3A, mut rest: Vec3A, range: f32) -> Result<Nearest, f32> {
        let mut round = 0;
        loop {
            let surfel = *self.surfel(skin, round.min(1), rest).ok_or(f32::MAX)?;
            let skin = surfel.influence.blend(skin.palette);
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
                    length,
                    normal,
                    is_rim: surfel.is_rim,
                    is_square: beyond < 0.5 * height.abs() + 0.25 * self.spacing,
                    influence: surfel.influence.strongest,
                    region: 0,
                    surfel: surfel.surfel,
                    beside: (better - surfel.position).reject_from_normalized(surfel.normal)
                        * (self.spacing / aside).min(1.0),
                });
            }
            (rest, round) = (better, round + 1);
        }
    }

    #[inline]
    fn surfel(&mut self, skin: Skin, level: usize, rest: Vec3A) -> Option<&Exposed> {
        let (cell, centre) = self.memos[level].cell(rest);
        if self.memos[level].cells[cell] == 0 {
            self.memos[level].cells[cell] = self.search(skin, centre)? + 1;
        }
        self.exposed.get(self.memos[level].cells[cell] as usize - 1)
    }

    /// The nearest surfel of the outermost layer: one whose normal does not come out of the region again.
    #[inline(never)]
    fn search(&mut self, skin: Skin, to: Vec3A) -> Option<u32> {
        let Self { surfels, exposures, exposed, points, tree, spacing, open_air, .. } = self;
        let found = tree.nearest(points, to, |index| {
            if let Exposure::Unknown = exposures[index] {
                let Surfel { position, normal, pin, is_rim } = surfels[index];
                let is_blocked = |direction: Vec3A| {
                    let (mut is_covered, mut nearest) = (false, f32::MAX);
                    for over in tree.along(position, direction, *spacing).map(|other| &surfels[other]) {
                        let clear = |along: &f32| {
                            along.min((over.position - position).dot(over.normal)) > 0.3 * *spacing
                        };
                        let exit = over.exit(position, direction, *spacing).filter(clear);
                        let entry = over
                            .exit(position, -direction, *spacing)
                            .map(|back| -back)
                            .filter(|&it| it > *spacing);
                        (is_covered, nearest) =
                            (is_covered || exit.is_some(), nearest.min(entry.unwrap_or(f32::MAX)));
                        if exit.is_some_and(|along| along < *open_air) {
                            return true;
                        }
                    }
                    // The way may lead through open air first, as from a bun of hair to the head.
                    is_covered && !(*open_air..f32::MAX).contains(&nearest)
                };
                // One ray from inside may slip out where the region is open, as at the neck, but not several.
                let (across, up) = normal.any_orthonormal_pair();
                let slanted =
                    [across, -across, up, -up].into_iter().map(|aside| (normal + aside * 0.7).normalize());
                exposures[index] = Exposure::Buried;
                if !is_blocked(normal) && slanted.filter(|&ray| !is_blocked(ray)).nth(2).is_some() {
                    let influence = pin.influence(skin.meshes);
                    exposures[index] = Exposure::Exposed(exposed.len() as u32);
                    exposed.push(Exposed { position, normal, influence, surfel: index as u32, is_rim });
                }
            }
            matches!(exposures[index], Exposure::Exposed(_))
        });
        match exposures[found?] {
            Exposure::Exposed(index) => Some(index),
            _ => None,
        }
    }
}

/// Behind a lining or a brim there is air, however deep under it a point seems to be. Such a point is given the
/// surface's other side.
#[inline]
pub(super) fn right_side_out(regions: &[Region], meshes: &[ShapedMesh], surface: Nearest) -> Nearest {
    let (region, surfel) = (usize::from(surface.region), surface.surfel as usize);
    if surface.distance > -0.5 * regions[region].spacing {
        return surface;
    }
    let cloud = regions[region].cloud(meshes);
    let is_sheet =
        cloud.sheets[surfel].get().unwrap_or_else(|| is_sheet(regions, meshes, &cloud.surfels[surfel]));
    cloud.sheets[surfel].set(Some(is_sheet));
    if !is_sheet {
        return surface;
    }
    let distance = if surface.is_square { -surface.distance } else { surface.length };
    Nearest { distance, normal: -surface.normal, ..surface }
}

/// Whether the way in from a surfel leads out of the body at once, and for good. The far side may be another region's.
#[inline(never)]
fn is_sheet(regions: &[Region], meshes: &[ShapedMesh], &Surfel { position, normal, .. }: &Surfel) -> bool {
    /// In spacings.
    const THIN: f32 = 2.5;
    let comes_out = |spacings: Range<f32>| {
        let is_met = |region: &&Region| {
            let mut boxes = region.pieces.iter().map(|(_, bounds)| bounds.grown(3.0 * region.spacing));
            boxes.any(|bounds| bounds.meets_ray(position, -normal.recip(), f32::MAX))
        };
        regions.iter().filter(is_met).map(|region| region.cloud(meshes)).any(
            |Cloud { surfels, tree, spacing, .. }| {
                tree.along(position, -normal, *spacing).any(|other| {
                    let exit = surfels[other].exit(position, -normal, *spacing);
                    exit.is_some_and(|along| spacings.contains(&(along / spacing)))
                })
            },
        )
    };
    !comes_out(THIN..f32::MAX) && comes_out(-1.0..THIN)
}
