//! An *outfit* is the neutral body in one set of garments, as one mesh with its levels of detail. All who wear those
//! garments share it, whatever their figure and colours.
//!
//! Each level is simplified from the one before, so it uses some of that one's vertices. Those of coarser levels come
//! first, and a far member needs only the start of the list shaped.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use akimbo_core::body::basis::Shift;
use akimbo_core::body::{Body, Garment, Material, Mesh, Shape, ShapedMesh};
use akimbo_core::{Character, Error, Result};
use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use rayon::prelude::*;
use wgpu::BufferUsages;

use super::JointOrder;
use super::lod::{ERRORS, Levels, LodCache};
use crate::gpu::Gpu;
use crate::lod::Simplifier;

/// See `Job` in shaping.wgsl.
pub(super) const MOST_MATERIALS: usize = 32;

/// See `Member` in crowd.wgsl for the first four fields, and `Vertex` in shaping.wgsl for the others.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Vertex {
    /// Places in a fine skinning, and in any.
    joints: [[u8; 4]; 2],
    weights: [u8; 4],
    /// Its shifts for the morphs that clips play: the first one's index times 256, plus their count.
    face: u32,
    position: Vec3,
    normal: [i8; 4],
    /// With a gamma of 2.2, and then which of the outfit's materials multiplies it.
    color: [u8; 4],
    /// Its shifts for the sliders' targets, likewise.
    sliders: u32,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Level {
    pub indices: Range<u32>,
    /// How many of the outfit's vertices it uses.
    pub vertices: u32,
}

pub(super) struct Outfit {
    pub first_vertex: u32,
    pub levels: [Level; ERRORS.len()],
    pub materials: Vec<Material>,
}

pub(super) struct Outfits {
    pub all: Vec<Outfit>,
    /// Each member's.
    pub worn: Vec<usize>,
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub shifts: wgpu::Buffer,
}

/// By a mesh's address: `face` and `sliders` for each of its vertices.
type Spans = HashMap<usize, Vec<[u32; 2]>>;

impl Outfits {
    pub fn new(gpu: &Gpu, character: &Character, bodies: &[Body], order: &JointOrder) -> Result<Self> {
        let (mut known, mut wearers) = (HashMap::new(), Vec::new());
        let worn = bodies.iter().map(|body| {
            let mut garments: Vec<_> = body.shape().wear.iter().collect();
            garments.sort();
            *known.entry(garments).or_insert_with(|| {
                wearers.push(body);
                wearers.len() - 1
            })
        });
        let worn = worn.collect();
        let (shifts, spans) = shifts(character, &wearers)?;
        let meshes = {
            let cache = LodCache::default();
            wearers
                .par_iter()
                .map(|body| outfit_mesh(body, &spans, order, &cache))
                .collect::<Result<Vec<_>>>()?
        };

        let buffer = |label, usage, bytes: fn(&OutfitMesh) -> usize| {
            gpu.blank(label, usage | BufferUsages::COPY_DST, meshes.iter().map(bytes).sum())
        };
        let usage = BufferUsages::VERTEX | BufferUsages::STORAGE;
        let vertices = buffer("crowd's vertices", usage, |mesh| size_of_val(&mesh.vertices[..]))?;
        let indices =
            buffer("crowd's triangles", BufferUsages::INDEX, |mesh| size_of_val(&mesh.indices[..]))?;
        let (mut all, mut first_vertex, mut first_index) = (Vec::new(), 0_u32, 0_u32);
        // One at a time, or the driver would hold a third copy of them all.
        for OutfitMesh { vertices: own, indices: triangles, mut levels, materials } in meshes {
            let vertex_start = u64::from(first_vertex) * size_of::<Vertex>() as u64;
            let index_start = u64::from(first_index) * size_of::<u16>() as u64;
            gpu.queue.write_buffer(&vertices, vertex_start, bytemuck::cast_slice(&own));
            gpu.queue.write_buffer(&indices, index_start, bytemuck::cast_slice(&triangles));
            gpu.queue.submit([]);
            gpu.wait()?;
            for level in &mut levels {
                level.indices = first_index + level.indices.start..first_index + level.indices.end;
            }
            all.push(Outfit { first_vertex, levels, materials });
            (first_vertex, first_index) =
                (first_vertex + own.len() as u32, first_index + triangles.len() as u32);
        }
        let shifts = gpu.buffer("crowd's morphs", BufferUsages::STORAGE, &shifts)?;
        Ok(Self { all, worn, vertices, indices, shifts })
    }
}

/// The shifts of the character's meshes and of every garment that is worn, each once.
fn shifts(character: &Character, wearers: &[&Body]) -> Result<(Vec<Shift>, Spans)> {
    let mut meshes: Vec<(&Arc<Mesh>, Option<&Garment>)> =
        character.data().meshes.iter().map(|mesh| (mesh, None)).collect();
    for worn in wearers.iter().flat_map(|body| body.worn()) {
        if !meshes.iter().any(|(mesh, _)| Arc::ptr_eq(mesh, &worn.garment.mesh)) {
            meshes.push((&worn.garment.mesh, Some(&worn.garment)));
        }
    }
    let bases = meshes
        .par_iter()
        .map(|(mesh, garment)| character.basis(mesh, *garment))
        .collect::<Result<Vec<_>>>()?;
    let (mut shifts, mut spans) = (Vec::new(), Spans::new());
    for ((mesh, _), basis) in meshes.into_iter().zip(bases) {
        let mut faces = vec![Vec::new(); basis.len()];
        for morph in &mesh.morphs {
            let Some(target) = character.morph_names().position(|name| name == morph.name) else { continue };
            for &(vertex, offset) in &morph.shifts {
                faces[vertex as usize].push(Shift { offset, target: target as u8, turn: [0; 3] });
            }
        }
        let mut span = |own: Vec<Shift>| {
            let span = (shifts.len() << 8 | own.len()) as u32;
            shifts.extend(own);
            span
        };
        let own = faces.into_iter().zip(basis).map(|(face, sliders)| [span(face), span(sliders)]).collect();
        spans.insert(Arc::as_ptr(mesh).addr(), own);
    }
    Ok((shifts, spans))
}

/// An outfit before it is uploaded.
struct OutfitMesh {
    vertices: Vec<Vertex>,
    /// An even number, as a buffer is written four bytes at a time.
    indices: Vec<u16>,
    levels: [Level; ERRORS.len()],
    materials: Vec<Material>,
}

fn outfit_mesh(wearer: &Body, spans: &Spans, order: &JointOrder, cache: &LodCache) -> Result<OutfitMesh> {
    let neutral =
        Body::new(wearer.character(), &Shape { wear: wearer.shape().wear.clone(), ..Shape::default() })?;
    let (mut vertices, mut materials, mut levels) = (Vec::new(), Vec::new(), Levels::default());
    for shaped in neutral.meshes() {
        let (spans, first) = (&spans[&Arc::as_ptr(&shaped.mesh).addr()], vertices.len());
        let (mut simplifier, mut indices) = (Simplifier::default(), Vec::new());
        for section in shaped.sections.iter().filter(|section| !section.triangles.is_empty()) {
            let mut numbers = vec![None; shaped.positions.len()];
            indices.extend(section.triangles.as_flattened().iter().map(|&index| {
                let index = index as usize;
                *numbers[index].get_or_insert_with(|| {
                    vertices.push(vertex(&shaped, index, materials.len(), spans[index], order));
                    simplifier.add(&shaped, index, section.material.color);
                    (vertices.len() - 1 - first) as u32
                })
            }));
            materials.push(section.material.clone());
        }
        for (level, own) in levels.iter_mut().zip(cache.levels(&simplifier, indices)) {
            level.extend(own.into_iter().map(|index| first as u32 + index));
        }
    }
    if vertices.len() > usize::from(u16::MAX) || materials.len() > MOST_MATERIALS {
        let cause = format!("an outfit has {} vertices and {} materials", vertices.len(), materials.len());
        return Err(Error::over_limit(cause, format!("a crowd can draw {} and {MOST_MATERIALS}", u16::MAX)));
    }

    let (mut numbers, mut sorted) = (vec![None; vertices.len()], Vec::with_capacity(vertices.len()));
    for index in levels.iter_mut().rev().flatten() {
        *index = *numbers[*index as usize].get_or_insert_with(|| {
            sorted.push(vertices[*index as usize]);
            sorted.len() as u32 - 1
        });
    }
    let mut indices = Vec::new();
    let levels = levels.map(|level| {
        let start = indices.len() as u32;
        indices.extend(level.iter().map(|&index| index as u16));
        let vertices = level.iter().max().map_or(0, |last| last + 1);
        Level { indices: start..indices.len() as u32, vertices }
    });
    indices.resize(indices.len().next_multiple_of(2), 0);
    Ok(OutfitMesh { vertices: sorted, indices, levels, materials })
}

fn vertex(
    shaped: &ShapedMesh,
    index: usize,
    material: usize,
    [face, sliders]: [u32; 2],
    order: &JointOrder,
) -> Vertex {
    let influence = shaped.mesh.influences[index];
    let mut weights = influence.weights.map(|weight| (weight * 255.0).round() as u8);
    // They must sum to exactly 1.
    weights[0] = u8::MAX - weights[1..].iter().sum::<u8>();
    let [red, green, blue, _] = shaped.mesh.colors.get(index).copied().unwrap_or([1.0; 4]);
    let [red, green, blue] = encoded([red, green, blue]);
    Vertex {
        joints: [0, 1].map(|kind| influence.joints.map(|joint| order.places(joint)[kind] as u8)),
        weights,
        face,
        position: shaped.positions[index],
        normal: (shaped.normals[index] * 127.0).round().extend(0.0).to_array().map(|part| part as i8),
        color: [red, green, blue, material as u8],
        sliders,
    }
}

/// A linear colour with the gamma that scenery.wgsl lights in. Products of such colours are still right.
pub(super) fn encoded(linear: [f32; 3]) -> [u8; 3] {
    linear.map(|level| (level.powf(1.0 / 2.2) * 255.0).round() as u8)
}
