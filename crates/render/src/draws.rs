//! The sections of a view's figures as flat arrays, and the order in which they are drawn.
//!
//! What is solid comes first, in the order of its file. That includes the parts of a blended surface that nothing
//! shows through, so a body whose only clear texels are its lashes' still hides its own inside.

use std::iter::repeat;
use std::ops::Range;
use std::sync::Arc;

use akimbo_core::Result;
use akimbo_core::body::Alpha;
use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};
use wgpu::{BindGroup, BufferUsages, RenderPass};

use crate::paint::Details;
use crate::pipelines::{Coat, Pipeline, Pipelines, Sides};
use crate::translucent::{self, Facet};
use crate::upload::{GpuMesh, GpuModel, GpuSection, OPAQUE_ALPHA};
use crate::{Bounds, Figure, Gpu};

/// With less alpha than this a blended fragment would change no pixel.
const FAINTEST_ALPHA: f32 = 0.002;

/// See `Instance` in figure.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Instance {
    color: [f32; 4],
    emissive: [f32; 3],
    cutoff: f32,
    origin: Vec3,
    metallic: f32,
    extent: Vec3,
    roughness: f32,
    first_joint: u32,
    first_weight: u32,
    morphing: u32,
    least_alpha: f32,
}

/// One section of one figure.
struct SectionDraw {
    model: Arc<GpuModel>,
    mesh: usize,
    section: usize,
    /// That of a blended section is followed by one for its solid parts.
    instance: u32,
    sides: Sides,
}

pub(super) struct Draws {
    sections: Vec<SectionDraw>,
    eye: Vec3,
    pub instances: Vec<Instance>,
    /// The top three rows of each matrix.
    pub joints: Vec<[Vec4; 3]>,
    pub weights: Vec<f32>,
}

impl Draws {
    pub fn new(eye: Vec3) -> Self {
        let (sections, instances, joints, weights) = Default::default();
        Self { sections, eye, instances, joints, weights }
    }

    /// Returns the figure's bounds in the world.
    pub fn add(&mut self, figure: &Figure, model: &Arc<GpuModel>) -> Bounds {
        let (first_joint, first_weight) = (self.joints.len(), self.weights.len());
        let joints = figure.joints().take(model.reaches.len()).map(Mat4::from);
        self.joints.extend(joints.map(|joint| [0, 1, 2].map(|row| joint.row(row))));
        self.weights.extend(figure.morphs.iter().copied().chain(repeat(0.0)).take(model.morph_count));
        let mirrored = figure.placement.matrix3.determinant() < 0.0;
        for (mesh, part) in model.meshes.iter().enumerate() {
            let first_weight = first_weight + part.first_morph;
            let weights = &self.weights[first_weight..][..part.shared.source.morphs.len()];
            let morphing = weights.iter().any(|&weight| weight != 0.0);
            for (section, GpuSection { material, .. }) in part.sections.iter().enumerate() {
                let sides = Sides { both: material.double_sided, mirrored };
                let instance = self.instances.len() as u32;
                self.sections.push(SectionDraw { model: Arc::clone(model), mesh, section, instance, sides });
                let solid = |cutoff| Instance {
                    color: material.color,
                    emissive: material.emissive,
                    cutoff,
                    origin: part.packing.min,
                    metallic: material.metallic,
                    extent: part.packing.size(),
                    roughness: material.roughness,
                    first_joint: first_joint as u32,
                    first_weight: first_weight as u32,
                    morphing: morphing.into(),
                    least_alpha: 1.0,
                };
                match material.alpha {
                    Alpha::Opaque => self.instances.push(solid(-1.0)),
                    Alpha::Mask(cutoff) => self.instances.push(solid(cutoff)),
                    Alpha::Blend => self.instances.extend([
                        Instance { least_alpha: 0.0, ..solid(FAINTEST_ALPHA) },
                        solid(OPAQUE_ALPHA),
                    ]),
                }
            }
        }
        model.bounds(figure)
    }

    /// For depths and shadows. `kind` is told whether a section may have holes.
    pub fn shapes(
        &self,
        pass: &mut RenderPass,
        pipelines: &mut Pipelines,
        lens: &BindGroup,
        kind: impl Fn(Sides, bool) -> Pipeline,
    ) {
        for draw in &self.sections {
            let (mesh, section) = draw.parts();
            let kind = kind(draw.sides, section.material.alpha != Alpha::Opaque);
            pipelines.set(pass, kind, &[lens, &mesh.shared.deltas, &section.paint.color]);
            draw.issue(pass, &section.indices, 0..section.index_count, draw.instance);
        }
    }

    /// Draws them as they look.
    pub fn colors(
        &self,
        gpu: &Gpu,
        pass: &mut RenderPass,
        pipelines: &mut Pipelines,
        lens: &BindGroup,
        kind: fn(Coat) -> Pipeline,
    ) -> Result<()> {
        let mut set = |pass: &mut RenderPass, draw: &SectionDraw, coat: Coat| {
            let (mesh, section) = draw.parts();
            pipelines.set(pass, kind(coat), &[lens, &mesh.shared.deltas, section.paint.binding()]);
        };
        for draw in &self.sections {
            let GpuSection { indices, index_count, paint, material, .. } = draw.parts().1;
            let is_blended = material.alpha == Alpha::Blend;
            if is_blended && material.color[3] < OPAQUE_ALPHA {
                continue;
            }
            let surface = Coat { sides: draw.sides, blended: false, details: paint.details() };
            let outline = paint.details().filter(|_| paint.has_outline).map(|details| Coat {
                sides: Sides { both: false, mirrored: !draw.sides.mirrored },
                details: Some(Details { is_outline: true, ..details }),
                ..surface
            });
            for coat in [surface].into_iter().chain(outline) {
                set(pass, draw, coat);
                draw.issue(pass, indices, 0..*index_count, draw.instance + u32::from(is_blended));
            }
        }

        let (triangles, runs) = translucent::sorted(self.facets());
        if !runs.is_empty() {
            let indices = gpu.buffer("blended triangles", BufferUsages::INDEX, &triangles)?;
            for (section, run) in runs {
                let draw = &self.sections[section];
                set(
                    pass,
                    draw,
                    Coat { sides: draw.sides, blended: true, details: draw.parts().1.paint.details() },
                );
                draw.issue(pass, &indices, run, draw.instance);
            }
        }
        Ok(())
    }

    /// Every blended triangle, as its figure is posed. Morphs are too small to change their order.
    fn facets(&self) -> Vec<Facet> {
        let mut facets = Vec::new();
        for (section, draw) in self.sections.iter().enumerate() {
            let (mesh, GpuSection { blended, material, .. }) = draw.parts();
            let joints = &self.joints[self.instances[draw.instance as usize].first_joint as usize..];
            facets.extend(blended.iter().map(|&(corners, middle)| {
                let carried =
                    mesh.shared.source.influences[corners[0] as usize].iter().map(|(joint, weight)| {
                        Vec3::from(joints[joint.index()].map(|row| row.dot(middle.extend(1.0)))) * weight
                    });
                let distance = carried.sum::<Vec3>().distance(self.eye);
                Facet { order: material.draw_order, distance, section, corners }
            }));
        }
        facets
    }
}

impl SectionDraw {
    fn parts(&self) -> (&GpuMesh, &GpuSection) {
        let mesh = &self.model.meshes[self.mesh];
        (mesh, &mesh.sections[self.section])
    }

    fn issue(&self, pass: &mut RenderPass, indices: &wgpu::Buffer, range: Range<u32>, instance: u32) {
        let mesh = self.parts().0;
        pass.set_vertex_buffer(0, mesh.vertices.slice());
        pass.set_vertex_buffer(1, mesh.shared.vertices.slice(..));
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(range, 0, instance..instance + 1);
    }
}
