//! Bodies on the GPU. Each owns 12 bytes a vertex, and shares all the rest with its character's others.

use std::sync::Arc;

use akimbo_core::Result;
use akimbo_core::body::{Alpha, Material, Mesh, Section, ShapedMesh};
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec3Swizzles};
use wgpu::{BufferUsages, vertex_attr_array};

use super::gpu::Gpu;
use super::layouts::Layouts;
use super::paint::{GpuPaint, Paints};
use super::pipelines::{VertexBuffers, per_vertex};
use super::pool::{Block, Pool, WeakCache};
use super::{Bounds, Figure, morphs};

/// A blended surface with this much alpha hides what lies behind it.
pub(super) const OPAQUE_ALPHA: f32 = 0.99;

/// One level of detail of a model, on one device.
pub(super) struct GpuModel {
    pub(super) meshes: Vec<GpuMesh>,
    /// For each joint, the box round the vertices that it carries, at rest.
    pub(super) reaches: Vec<Bounds>,
    /// Of all its meshes together.
    pub(super) morph_count: usize,
}

pub(super) struct GpuMesh {
    pub shared: Arc<SharedMesh>,
    pub vertices: Block,
    /// The box in which the positions are packed.
    pub packing: Bounds,
    /// Where its morphs start among the model's.
    pub first_morph: usize,
    pub sections: Vec<GpuSection>,
}

pub(super) struct GpuSection {
    pub indices: Arc<wgpu::Buffer>,
    pub index_count: u32,
    pub paint: Arc<GpuPaint>,
    /// Opaque, if it is meant to blend and nothing can show through it.
    pub material: Material,
    /// If it is blended, its triangles with their middles at rest.
    pub blended: Vec<([u32; 3], Vec3)>,
}

/// What every body has in common of one mesh.
pub(super) struct SharedMesh {
    pub vertices: wgpu::Buffer,
    pub deltas: wgpu::BindGroup,
    /// Holding it also keeps its address, by which the store knows it, from being used again.
    pub source: Arc<Mesh>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct BodyVertex {
    /// Steps of about 0.03 mm on a person.
    position: [u16; 4],
    normal: [i16; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SharedVertex {
    uv: Vec2,
    color: [u16; 4],
    joints: [u16; 4],
    weights: [f32; 4],
    deltas: [u32; 2],
    second_uv: Vec2,
}

/// The body's own buffer, then the shared one.
pub(super) const FIGURE_BUFFERS: VertexBuffers = &[
    per_vertex::<BodyVertex>(&vertex_attr_array![0 => Unorm16x4, 1 => Snorm16x2]),
    per_vertex::<SharedVertex>(
        &vertex_attr_array![2 => Float32x2, 3 => Unorm16x4, 4 => Uint16x4, 5 => Float32x4, 6 => Uint32x2],
    ),
];

/// The same with the second texture coordinates, which only a detailed material reads.
pub(super) const DETAILED_BUFFERS: VertexBuffers = &[
    per_vertex::<BodyVertex>(&vertex_attr_array![0 => Unorm16x4, 1 => Snorm16x2]),
    per_vertex::<SharedVertex>(&vertex_attr_array![
        2 => Float32x2, 3 => Unorm16x4, 4 => Uint16x4, 5 => Float32x4, 6 => Uint32x2, 7 => Float32x2
    ]),
];

impl GpuModel {
    /// A box that holds the figure, morphs aside.
    pub fn bounds(&self, figure: &Figure) -> Bounds {
        let carrying = self.reaches.iter().zip(figure.joints()).filter(|(reach, _)| !reach.is_empty());
        carrying.map(|(reach, joint)| reach.transformed(joint)).fold(Bounds::EMPTY, Bounds::union)
    }
}

/// Makes models, and remembers what they can share.
#[derive(Default)]
pub(super) struct Store {
    pub pool: Pool,
    /// By the address of the source.
    meshes: WeakCache<usize, SharedMesh>,
    paints: Paints,
    indices: WeakCache<Vec<[u32; 3]>, wgpu::Buffer>,
}

impl Store {
    pub fn upload(&mut self, gpu: &Gpu, layouts: &Layouts, meshes: &[ShapedMesh]) -> Result<GpuModel> {
        let mut model = GpuModel { meshes: Vec::new(), reaches: Vec::new(), morph_count: 0 };
        for shaped in meshes {
            let sections = shaped.sections.iter().filter(|section| !section.triangles.is_empty());
            let sections = sections
                .map(|section| self.section(gpu, layouts, shaped, section))
                .collect::<Result<Vec<_>>>()?;
            if !sections.is_empty() {
                let packing = Bounds::around(shaped.positions.iter().copied());
                let address = Arc::as_ptr(&shaped.mesh).addr();
                model.meshes.push(GpuMesh {
                    shared: self.meshes.get_or_make(&address, || share(gpu, layouts, &shaped.mesh))?,
                    vertices: self.pool.store(gpu, bytemuck::cast_slice(&pack(shaped, packing)))?,
                    packing,
                    first_morph: model.morph_count,
                    sections,
                });
                extend_reaches(&mut model.reaches, shaped);
            }
            model.morph_count += shaped.mesh.morphs.len();
        }
        Ok(model)
    }

    fn section(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        shaped: &ShapedMesh,
        section: &Section,
    ) -> Result<GpuSection> {
        let (triangles, mut material) = (section.triangles.as_slice(), section.material.clone());
        let paint = self.paints.get(gpu, layouts, &material)?;
        let mut alphas = shaped.mesh.colors.iter().chain([&section.material.color]).map(|color| color[3]);
        if material.alpha == Alpha::Blend && paint.is_opaque && alphas.all(|alpha| alpha >= OPAQUE_ALPHA) {
            material.alpha = Alpha::Opaque;
        }
        let with_middle = |&corners: &[u32; 3]| {
            (corners, corners.iter().map(|&vertex| shaped.positions[vertex as usize]).sum::<Vec3>() / 3.0)
        };
        let blended = if material.alpha == Alpha::Blend { triangles } else { &[] };
        Ok(GpuSection {
            indices: self
                .indices
                .get_or_make(triangles, || gpu.buffer("triangles", BufferUsages::INDEX, triangles))?,
            index_count: 3 * triangles.len() as u32,
            paint,
            material,
            blended: blended.iter().map(with_middle).collect(),
        })
    }
}

fn share(gpu: &Gpu, layouts: &Layouts, mesh: &Arc<Mesh>) -> Result<SharedMesh> {
    let (moved, deltas): (Vec<u32>, Vec<_>) = morphs::deltas(mesh).into_iter().unzip();
    let first_delta = |vertex: usize| moved.partition_point(|&other| (other as usize) < vertex) as u32;
    let vertices = mesh.influences.iter().enumerate().map(|(vertex, influence)| SharedVertex {
        uv: mesh.uvs.get(vertex).copied().unwrap_or_default(),
        color: mesh.colors.get(vertex).unwrap_or(&[1.0; 4]).map(unorm16),
        joints: influence.joints,
        weights: influence.weights,
        deltas: [first_delta(vertex), first_delta(vertex + 1)],
        second_uv: mesh.second_uvs.get(vertex).copied().unwrap_or_default(),
    });
    let vertices = gpu.buffer("vertices of one mesh", BufferUsages::VERTEX, &vertices.collect::<Vec<_>>())?;
    let deltas = gpu.buffer("morphs of one mesh", BufferUsages::STORAGE, &deltas)?;
    let deltas = gpu.bind(&layouts.deltas, [deltas.as_entire_binding()]);
    Ok(SharedMesh { vertices, deltas, source: Arc::clone(mesh) })
}

fn pack(shaped: &ShapedMesh, packing: Bounds) -> Vec<BodyVertex> {
    let scale = packing.size().max(Vec3::splat(f32::EPSILON)).recip();
    let vertex = |(&position, &normal): (&Vec3, &Vec3)| BodyVertex {
        position: ((position - packing.min) * scale).extend(0.0).to_array().map(unorm16),
        normal: octahedral(normal).to_array().map(|value| (value * f32::from(i16::MAX)) as i16),
    };
    shaped.positions.iter().zip(&shaped.normals).map(vertex).collect()
}

fn extend_reaches(reaches: &mut Vec<Bounds>, shaped: &ShapedMesh) {
    for (&position, influence) in shaped.positions.iter().zip(&shaped.mesh.influences) {
        for (joint, _) in influence.iter() {
            reaches.resize(reaches.len().max(joint.index() + 1), Bounds::EMPTY);
            reaches[joint.index()] = reaches[joint.index()].including(position);
        }
    }
}

fn unorm16(value: f32) -> u16 {
    (value * f32::from(u16::MAX) + 0.5) as u16
}

/// A direction as a point of a square: projected on an octahedron, whose lower half is folded outward.
fn octahedral(normal: Vec3) -> Vec2 {
    let point = normal / normal.abs().element_sum();
    if point.z >= 0.0 { point.xy() } else { (1.0 - point.yx().abs()) * point.xy().signum() }
}
