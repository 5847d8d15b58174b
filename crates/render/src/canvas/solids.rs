//! Rigid surfaces on the GPU, and lists of pieces ready to draw.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Weak};

use akimbo_core::Result;
use akimbo_core::formats::model::{Surface, Vertex};
use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec4};
use wgpu::{BufferUsages, vertex_attr_array};

use crate::gpu::Gpu;
use crate::pipelines::{Pipeline, Pipelines, VertexBuffers, per_instance, per_vertex};
use crate::{Bounds, Piece};

/// See `Rigid` in scenery.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Instance {
    rows: [Vec4; 3],
    tint: Vec4,
    look: Vec4,
}

pub(crate) const RIGID_BUFFERS: VertexBuffers = &[
    per_vertex::<Vertex>(&vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4, 3 => Unorm8x4]),
    per_instance::<Instance>(
        &vertex_attr_array![4 => Float32x4, 5 => Float32x4, 6 => Float32x4, 7 => Float32x4, 8 => Float32x2],
    ),
];

struct Solid {
    vertices: wgpu::Buffer,
    /// The opaque triangles' first.
    indices: wgpu::Buffer,
    ends: [u32; 2],
    bounds: Bounds,
    /// Holding it also keeps its address, by which it is known, from being used again.
    source: Weak<Surface>,
}

/// Each surface is uploaded when first drawn, and dropped some time after its owner drops it.
#[derive(Default)]
pub(crate) struct Solids(HashMap<usize, Arc<Solid>>);

pub(super) struct PieceBatch {
    instances: wgpu::Buffer,
    pub entries: Vec<Entry>,
}

pub(super) struct Entry {
    solid: Arc<Solid>,
    /// In the world.
    pub bounds: Bounds,
    pub casts_shadow: bool,
    is_faded: bool,
}

impl Solids {
    pub(super) fn batch(&mut self, gpu: &Gpu, pieces: &[Piece]) -> Result<PieceBatch> {
        let (mut instances, mut entries) = (Vec::new(), Vec::new());
        for piece in pieces.iter().filter(|piece| piece.surface.triangle_count() > 0) {
            let (solid, placement) = (self.get(gpu, &piece.surface)?, Mat4::from(piece.placement));
            let look = Vec4::new(piece.highlight, piece.unlit.into(), 0.0, 0.0);
            let rows = [0, 1, 2].map(|row| placement.row(row));
            instances.push(Instance { rows, tint: piece.tint, look });
            let (bounds, is_faded) = (solid.bounds.transformed(piece.placement), piece.tint.w < 1.0);
            entries.push(Entry { solid, bounds, casts_shadow: piece.casts_shadow, is_faded });
        }
        Ok(PieceBatch {
            instances: gpu.buffer("pieces of scenery", BufferUsages::VERTEX, &instances)?,
            entries,
        })
    }

    fn get(&mut self, gpu: &Gpu, surface: &Arc<Surface>) -> Result<Arc<Solid>> {
        let address = Arc::as_ptr(surface).addr();
        if let Some(solid) = self.0.get(&address) {
            return Ok(Arc::clone(solid));
        }
        self.0.retain(|_, solid| solid.source.strong_count() > 0);
        let (triangles, [min, max]) = ([&surface.opaque[..], &surface.panes].concat(), surface.extent());
        let solid = Arc::new(Solid {
            vertices: gpu.buffer("vertices of one model", BufferUsages::VERTEX, &surface.vertices)?,
            indices: gpu.buffer("triangles of one model", BufferUsages::INDEX, &triangles)?,
            ends: [surface.opaque.len(), triangles.len()].map(|count| 3 * count as u32),
            bounds: Bounds { min, max },
            source: Arc::downgrade(surface),
        });
        self.0.insert(address, Arc::clone(&solid));
        Ok(solid)
    }
}

impl Entry {
    fn indices(&self, blended: bool) -> Range<u32> {
        let opaque = if self.is_faded { 0 } else { self.solid.ends[0] };
        if blended { opaque..self.solid.ends[1] } else { 0..opaque }
    }
}

impl PieceBatch {
    /// Draws the opaque or the blended triangles of the chosen pieces. The pipeline is not compiled if there are none.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        pipelines: &mut Pipelines,
        kind: Pipeline,
        chosen: impl Fn(&Entry) -> bool,
    ) {
        let (blended, mut unset) = (kind.is_blended(), Some(kind));
        for (instance, entry) in (0..).zip(&self.entries) {
            if !entry.indices(blended).is_empty() && chosen(entry) {
                if let Some(kind) = unset.take() {
                    pass.set_pipeline(pipelines.get(kind));
                    pass.set_vertex_buffer(1, self.instances.slice(..));
                }
                pass.set_vertex_buffer(0, entry.solid.vertices.slice(..));
                pass.set_index_buffer(entry.solid.indices.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(entry.indices(blended), 0, instance..instance + 1);
            }
        }
    }
}
