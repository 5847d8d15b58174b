//! One body on screen, and what lies under a point of it.

use akimbo_core::Body;
use akimbo_core::body::{Influence, SlotId};
use akimbo_core::rig::Part;
use akimbo_render::framing::Pose;
use egui::Pos2;
use glam::Vec3;

use crate::Pane;
use crate::document::BodyId;

/// Points of the screen within which a slot is picked.
const REACH: f32 = 12.0;

pub(crate) struct Tile {
    pub id: Option<BodyId>,
    pub pane: Pane,
    /// Model space is the pane's world.
    pub pose: Pose,
}

/// A point of a body's surface.
#[derive(Debug, Clone, Copy)]
pub(crate) struct SurfacePoint {
    /// On the body at rest.
    pub rest: Vec3,
    /// In the tile's pose, and the way out there that faces the camera.
    pub posed: Vec3,
    pub normal: Vec3,
    /// `None` unless the body is a humanoid.
    pub part: Option<Part>,
    /// Among the actor's meshes: the character's, then the garments.
    pub mesh: usize,
    /// Vertices of that mesh.
    pub triangle: [u32; 3],
    pub barycentric: Vec3,
}

impl Tile {
    pub fn body(&self) -> &Body {
        &self.pose.shaped.body
    }

    /// `None` behind the camera.
    pub fn slot_on_screen(&self, id: SlotId) -> Option<Pos2> {
        self.pane.project(self.pose.slot(id))
    }

    /// Whether a slot is on the side of the body that the camera sees.
    pub fn faces_camera(&self, id: SlotId) -> bool {
        let (body, index) = (self.body(), id.index());
        let skin = body.character().slots()[index].influence.blend(&self.pose.palette);
        let to_eye = (self.pane.camera.eye() - self.pose.slot(id)).normalize_or_zero();
        skin.transform_vector3(body.slots()[index].normal).dot(to_eye) > -0.3
    }

    /// The slot nearest to a point of the screen, of those in reach that face the camera.
    pub fn slot_at(&self, at: Pos2) -> Option<SlotId> {
        let gap = |id| Some((id, self.slot_on_screen(id)?.distance(at)));
        let gaps = (0..self.body().slots().len() as u16).map(SlotId).filter_map(gap);
        let near = gaps.filter(|&(id, gap)| gap < REACH && self.faces_camera(id));
        near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id)
    }

    /// The surface seen at a point of the screen.
    pub fn skin_at(&self, at: Pos2) -> Option<SurfacePoint> {
        self.skin_where(at, |_| true)
    }

    /// The same, seen through all but the parts that `is_wanted` accepts.
    pub fn skin_where(&self, at: Pos2, is_wanted: impl Fn(Part) -> bool) -> Option<SurfacePoint> {
        let (ray, mut nearest) = (self.pane.ray(at), None::<(f32, SurfacePoint)>);
        for (mesh, shaped) in self.pose.shaped.model.meshes().iter().enumerate() {
            let skin = |(&rest, influence): (&Vec3, &Influence)| {
                influence.blend(&self.pose.palette).transform_point3(rest)
            };
            let posed: Vec<Vec3> = shaped.positions.iter().zip(&shaped.mesh.influences).map(skin).collect();
            for &triangle in shaped.sections.iter().flat_map(|section| &section.triangles) {
                let Some(hit) = ray.hit(triangle.map(|vertex| posed[vertex as usize])) else { continue };
                let part = self
                    .body()
                    .humanoid()
                    .map(|rig| rig.part(shaped.mesh.influences[triangle[0] as usize].owner()));
                if hit.distance > 0.0
                    && part.is_none_or(&is_wanted)
                    && nearest.is_none_or(|(distance, _)| hit.distance < distance)
                {
                    let [a, b, c] = triangle.map(|vertex| shaped.positions[vertex as usize]);
                    let barycentric = hit.barycentric;
                    let rest = a * barycentric.x + b * barycentric.y + c * barycentric.z;
                    let [a, b, c] = triangle.map(|vertex| posed[vertex as usize]);
                    let normal = (b - a).cross(c - a).normalize_or_zero();
                    let (posed, normal) = (
                        ray.origin + ray.direction * hit.distance,
                        normal * -normal.dot(ray.direction).signum(),
                    );
                    nearest = Some((
                        hit.distance,
                        SurfacePoint { rest, posed, normal, part, mesh, triangle, barycentric },
                    ));
                }
            }
        }
        nearest.map(|(_, point)| point)
    }
}
