//! An object's mesh as the solver meets it: a signed distance, and the top that lies under a point.

use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec3A};

use crate::body::{Bounds, BoxTree, Ray, nearest_on_triangle};
use crate::{Error, Result};

/// Rays that vote on whether a point is inside. They run along no axis, and none down, where furniture is often open.
const SOUNDINGS: [Vec3; 3] =
    [Vec3::new(0.06, 0.9975, 0.037), Vec3::new(0.9968, -0.021, 0.077), Vec3::new(-0.063, -0.029, -0.9976)];
/// The least upward part of the normal of a face that something can rest on.
const LEVEL: f32 = 0.6;

/// Any triangles. Pieces may overlap, be open, or face inward. Cloning is cheap.
#[derive(Debug, Clone)]
pub struct ObjectMesh(Arc<Triangles>);

#[derive(Debug)]
struct Triangles {
    corners: Vec<[Vec3; 3]>,
    tree: BoxTree<4>,
}

#[derive(Debug, Clone)]
pub struct SceneObject {
    pub name: String,
    pub mesh: ObjectMesh,
    /// From the mesh to the world. It may scale, evenly.
    pub placement: Affine3A,
    /// If it moves, its placements at even steps from the scene's start to its end.
    pub path: Arc<[Affine3A]>,
}

impl ObjectMesh {
    /// Triangles that have no area, or are not finite, are left out.
    pub fn new(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        let mut corners: Vec<[Vec3; 3]> =
            triangles.into_iter().filter(|&corners| normal(corners).try_normalize().is_some()).collect();
        let tree = BoxTree::new(&mut corners, |corners| Bounds::around(corners.iter().map(|&at| at.into())));
        Self(Arc::new(Triangles { corners, tree }))
    }

    /// The same for clones, and different for all others while this one lives.
    pub fn identity(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }

    pub fn triangles(&self) -> &[[Vec3; 3]] {
        &self.0.corners
    }
}

fn normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

impl Triangles {
    fn hits(&self, ray: Ray) -> impl Iterator<Item = (usize, crate::body::Hit)> {
        let crossed = self.tree.along(ray.origin.into(), ray.direction.into(), 1e-5);
        crossed.filter_map(move |index| {
            Some((index, ray.hit(self.corners[index]).filter(|hit| hit.distance > 0.0)?))
        })
    }

    /// 1 inside, -1 inside a piece that faces inward, and else 0.
    fn winding(&self, point: Vec3A) -> f32 {
        if self.tree.bounds().distance_squared(point) > 0.0 {
            return 0.0;
        }
        let vote = |direction: Vec3| {
            let hits = self.hits(Ray { origin: point.into(), direction });
            hits.map(|(_, hit)| if hit.leaves { 1 } else { -1 }).sum::<i32>().signum()
        };
        let [first, second] = [vote(SOUNDINGS[0]), vote(SOUNDINGS[1])];
        let third = if first == second { first } else { vote(SOUNDINGS[2]) };
        if third == first || third == second { third as f32 } else { 0.0 }
    }

    /// The signed distance and the way out. From inside, a face that is seen from its front is buried in another piece.
    fn nearest(&self, point: Vec3A) -> Option<(f32, Vec3A)> {
        let winding = self.winding(point);
        let foot = |index: usize| {
            let corners = self.corners[index].map(Vec3A::from);
            let weights = nearest_on_triangle(point, corners);
            corners[0] * weights.x + corners[1] * weights.y + corners[2] * weights.z
        };
        let facing = |index: usize| Vec3A::from(normal(self.corners[index]));
        let index = self.tree.nearest_by(point, |index, least| {
            let toward = foot(index) - point;
            Some(toward.length_squared())
                .filter(|&it| it < least && winding * toward.dot(facing(index)) >= 0.0)
        })?;
        let (away, length) = (point - foot(index)).normalize_and_length();
        let sign = if winding == 0.0 { 1.0 } else { -1.0 };
        Some((length * sign, if length > 1e-5 { away * sign } else { facing(index).normalize() }))
    }
}

impl SceneObject {
    pub fn new(name: &str, mesh: &ObjectMesh, placement: Affine3A) -> Self {
        Self { name: name.to_owned(), mesh: mesh.clone(), placement, path: Arc::default() }
    }

    /// Moves it to where it is this `share` of the way along its path, if it has one.
    pub(in crate::contact) fn go_to(&mut self, share: f32) {
        let step = (share * self.path.len().saturating_sub(1) as f32).round() as usize;
        self.placement = self.path.get(step).or(self.path.last()).copied().unwrap_or(self.placement);
    }

    /// Metres along a ray of the world to the first face that it meets.
    pub fn meets(&self, Ray { origin, direction }: Ray) -> Option<f32> {
        let direction =
            Vec3::from(self.placement.matrix3.transpose() * Vec3A::from(direction) / self.scale());
        let hits = self.mesh.0.hits(Ray { origin: self.in_mesh(origin.into()).into(), direction });
        hits.map(|(_, hit)| hit.distance * self.scale()).reduce(f32::min)
    }

    pub(super) fn validate(&self) -> Result<()> {
        let (matrix, scale) = (self.placement.matrix3, self.scale());
        let is_even =
            (matrix.transpose() * matrix / (scale * scale)).abs_diff_eq(glam::Mat3A::IDENTITY, 1e-3);
        if !is_even || !(1e-4..=1e4).contains(&scale) {
            let cause = format!("`{}` is not scaled evenly, by between 0.0001 and 10,000", self.name);
            return Err(Error::new(cause, "give it one scale above 0"));
        }
        Ok(())
    }

    fn scale(&self) -> f32 {
        self.placement.matrix3.x_axis.length()
    }

    fn in_mesh(&self, point: Vec3A) -> Vec3A {
        self.placement.matrix3.transpose() * (point - self.placement.translation) / self.scale().powi(2)
    }

    /// Metres that a point of the world is from it, at least.
    pub fn clearance(&self, point: Vec3A) -> f32 {
        self.mesh.0.tree.bounds().distance_squared(self.in_mesh(point)).sqrt() * self.scale()
    }

    /// The signed distance of a point of the world from it, and the way out there.
    pub(in crate::contact) fn nearest(&self, point: Vec3A) -> Option<(f32, Vec3A)> {
        let (distance, way_out) = self.mesh.0.nearest(self.in_mesh(point))?;
        Some((distance * self.scale(), self.placement.matrix3 * way_out / self.scale()))
    }

    /// The height of the first face under a point of the world, if that is level enough to rest on. From inside
    /// there is none.
    pub(in crate::contact) fn top_under(&self, point: Vec3A) -> Option<f32> {
        let down = Vec3::from(self.placement.matrix3.transpose() * Vec3A::NEG_Y / self.scale());
        let hits = self.mesh.0.hits(Ray { origin: self.in_mesh(point).into(), direction: down });
        let (index, hit) = hits.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))?;
        let is_level = normal(self.mesh.0.corners[index]).normalize().dot(down).abs() > LEVEL;
        let is_inside = || hit.leaves && self.mesh.0.winding(self.in_mesh(point)) != 0.0;
        (is_level && !is_inside()).then(|| point.y - hit.distance * self.scale())
    }
}
