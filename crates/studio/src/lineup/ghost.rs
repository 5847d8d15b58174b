//! The ghost of the uncorrected arms: glass that shows through the body, where such arms mostly are.

use akimbo_core::body::Influence;
use akimbo_core::rig::{Part, Side, smoothstep};
use akimbo_render::framing::{Pose, ShapedBody};
use egui::epaint::{Mesh, Vertex, WHITE_UV};
use egui::{Color32, Shape};
use glam::Vec3;

use crate::Pane;

const TINT: Color32 = Color32::from_rgb(255, 244, 236);
/// Metres from the corrected arm, between which a piece of the ghost comes into view.
const APART: [f32; 2] = [0.01, 0.05];

/// The skin of both arms, at rest.
pub(super) struct Arms {
    /// Position and normal.
    vertices: Vec<(Vec3, Vec3, Influence)>,
    triangles: Vec<[u32; 3]>,
}

impl Arms {
    pub fn new(whole: &ShapedBody) -> Self {
        let mut arms = Self { vertices: Vec::new(), triangles: Vec::new() };
        let Some(rig) = whole.body.humanoid() else { return arms };
        let coarser = whole.body.character().data().levels.first();
        let meshes = whole.model.meshes().iter().enumerate();
        for (index, shaped) in meshes.filter(|(_, shaped)| !shaped.is_garment) {
            let influences = &shaped.mesh.influences;
            let is_arm =
                |&vertex: &u32| matches!(rig.part(influences[vertex as usize].owner()), Part::Arm(..));
            // The mesh's own triangles include those that a sleeve hides.
            let sections = coarser.and_then(|level| level.get(index)).unwrap_or(&shaped.mesh.sections);
            let mut places = vec![None; influences.len()];
            let mut place = |vertex: usize| {
                *places[vertex].get_or_insert_with(|| {
                    arms.vertices.push((
                        shaped.positions[vertex],
                        shaped.normals[vertex],
                        influences[vertex],
                    ));
                    arms.vertices.len() as u32 - 1
                })
            };
            let triangles = sections.iter().flat_map(|section| &section.triangles);
            for triangle in triangles.filter(|corners| corners.iter().all(is_arm)) {
                arms.triangles.push(triangle.map(|vertex| place(vertex as usize)));
            }
        }
        arms
    }

    /// Draws them in the pose `ghost`, where that differs from `shown`.
    pub fn paint(&self, pane: &Pane, ghost: &Pose, shown: &Pose) {
        let moved = |side| ghost.palm(side).zip(shown.palm(side)).map_or(0.0, |(a, b)| a.distance(b));
        if Side::BOTH.into_iter().all(|side| moved(side) < APART[0]) {
            return;
        }
        let (eye, project) = (pane.camera.eye(), pane.projector());
        // From afar a bright rim would be thinner than a pixel, and sparkle.
        let rim = 0.75 * smoothstep(120.0, 450.0, pane.points_per_metre(pane.camera.target));
        let vertex = |(rest, normal, influence): &(Vec3, Vec3, Influence)| {
            let skin = influence.blend(&ghost.palette);
            let position = skin.transform_point3(*rest);
            let apart = position.distance(influence.blend(&shown.palette).transform_point3(*rest));
            let edge =
                1.0 - skin.transform_vector3(*normal).dot((eye - position).normalize()).clamp(0.0, 1.0);
            let opacity = (0.5 - 0.4 * rim + rim * edge * edge) * smoothstep(APART[0], APART[1], apart);
            let pos = project(position).unwrap_or(egui::pos2(f32::NAN, f32::NAN));
            Vertex { pos, uv: WHITE_UV, color: TINT.gamma_multiply(opacity) }
        };
        let vertices: Vec<Vertex> = self.vertices.iter().map(vertex).collect();
        let is_seen = |triangle: &&[u32; 3]| {
            let [a, b, c] = triangle.map(|corner| vertices[corner as usize]);
            let (ab, ac) = (b.pos - a.pos, c.pos - a.pos);
            // The screen's y runs down, so a face turned toward the eye winds clockwise.
            ab.x * ac.y < ab.y * ac.x && [a, b, c].iter().any(|corner| corner.color.a() > 0)
        };
        let indices = self.triangles.iter().filter(is_seen).flatten().copied().collect();
        pane.painter.add(Shape::mesh(Mesh { indices, vertices, ..Mesh::default() }));
    }
}
