//! A *pattern* is the neutral body in one set of garments, as one mesh with its levels of detail. All who wear those
//! garments share it, whatever their figure and colours.
//!
//! Each level is simplified from the one before, so it uses some of that one's vertices. Those of coarser levels come
//! first, and a far visitor needs only the start of the list shaped.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use akimbo_core::body::basis::Shift;
use akimbo_core::body::{Body, Garment, Material, Mesh, Shape, ShapedMesh};
use akimbo_core::{Character, Error, Result};
use akimbo_stage::park::{JointOrder, Park};
use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use rayon::prelude::*;
use wgpu::BufferUsages;

use super::ladder::{ERRORS, Ladder, Levels};
use crate::gpu::Gpu;
use crate::set::detail::Simplifier;

/// See `Job` in shaping.wgsl.
pub(super) const MOST_MATERIALS: usize = 32;

/// See `Member` in throng.wgsl for the first four fields, and `Vertex` in shaping.wgsl for the others.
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
    /// With a gamma of 2.2, and then which of the pattern's materials multiplies it.
    color: [u8; 4],
    /// Its shifts for the sliders' targets, likewise.
    figure: u32,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Level {
    pub indices: Range<u32>,
    /// How many of the pattern's vertices it uses.
    pub vertices: u32,
}

pub(super) struct Pattern {
    pub first_vertex: u32,
    pub levels: [Level; ERRORS.len()],
    pub materials: Vec<Material>,
}

pub(super) struct Patterns {
    pub all: Vec<Pattern>,
    /// Each visitor's.
    pub worn: Vec<usize>,
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub shifts: wgpu::Buffer,
}

/// By a mesh's address: `face` and `figure` for each of its vertices.
type Spans = HashMap<usize, Vec<[u32; 2]>>;

impl Patterns {
    pub fn new(gpu: &Gpu, park: &Park) -> Result<Self> {
        let (mut known, mut wearers) = (HashMap::new(), Vec::new());
        let worn = park.visitors.iter().map(|visitor| {
            let mut garments: Vec<_> = visitor.body.shape().wear.iter().collect();
            garments.sort();
            *known.entry(garments).or_insert_with(|| {
                wearers.push(&visitor.body);
                wearers.len() - 1
            })
        });
        let worn = worn.collect();
        let (order, (shifts, spans)) = (&park.order, shifts(&park.character, &wearers)?);
        let cuts = {
            let ladder = Ladder::default();
            wearers.par_iter().map(|body| cut(body, &spans, order, &ladder)).collect::<Result<Vec<_>>>()?
        };

        let buffer = |label, usage, bytes| gpu.blank(label, usage | BufferUsages::COPY_DST, bytes);
        let bytes = |of: fn(&Cut) -> usize| cuts.iter().map(of).sum();
        let vertices = buffer(
            "crowd's vertices",
            BufferUsages::VERTEX | BufferUsages::STORAGE,
            bytes(|cut| size_of_val(&cut.vertices[..])),
        )?;
        let indices =
            buffer("crowd's triangles", BufferUsages::INDEX, bytes(|cut| size_of_val(&cut.indices[..])))?;
        let (mut all, mut first_vertex, mut first_index) = (Vec::new(), 0, 0);
        // One at a time, or the driver would hold a third copy of them all.
        for Cut { vertices: own, indices: triangles, mut levels, materials } in cuts {
            gpu.queue.write_buffer(
                &vertices,
                u64::from(first_vertex) * size_of::<Vertex>() as u64,
                bytemuck::cast_slice(&own),
            );
            gpu.queue.write_buffer(
                &indices,
                u64::from(first_index) * size_of::<u16>() as u64,
                bytemuck::cast_slice(&triangles),
            );
            gpu.queue.submit([]);
            gpu.wait()?;
            for level in &mut levels {
                level.indices = first_index + level.indices.start..first_index + level.indices.end;
            }
            all.push(Pattern { first_vertex, levels, materials });
            (first_vertex, first_index) =
                (first_vertex + own.len() as u32, first_index + triangles.len() as u32);
        }
        Ok(Self {
            all,
            worn,
            vertices,
            indices,
            shifts: gpu.buffer("crowd's morphs", BufferUsages::STORAGE, &shifts)?,
        })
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
        let own = faces.into_iter().zip(basis).map(|(face, figure)| [span(face), span(figure)]).collect();
        spans.insert(Arc::as_ptr(mesh).addr(), own);
    }
    Ok((shifts, spans))
}

/// A pattern before it is uploaded.
struct Cut {
    vertices: Vec<Vertex>,
    /// An even number, as a buffer is written four bytes at a time.
    indices: Vec<u16>,
    levels: [Level; ERRORS.len()],
    materials: Vec<Material>,
}

fn cut(wearer: &Body, spans: &Spans, order: &JointOrder, ladder: &Ladder) -> Result<Cut> {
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
        for (level, own) in levels.iter_mut().zip(ladder.levels(&simplifier, indices)) {
            level.extend(own.into_iter().map(|index| first as u32 + index));
        }
    }
    if vertices.len() > usize::from(u16::MAX) || materials.len() > MOST_MATERIALS {
        let cause = format!("an outfit has {} vertices and {} materials", vertices.len(), materials.len());
        return Err(Error::new(cause, format!("a crowd can draw {} and {MOST_MATERIALS}", u16::MAX)));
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
        Level {
            indices: start..indices.len() as u32,
            vertices: level.iter().max().map_or(0, |last| last + 1),
        }
    });
    indices.resize(indices.len().next_multiple_of(2), 0);
    Ok(Cut { vertices: sorted, indices, levels, materials })
}

fn vertex(
    shaped: &ShapedMesh,
    index: usize,
    material: usize,
    [face, figure]: [u32; 2],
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
        figure,
    }
}

/// A linear colour with the gamma that set.wgsl lights in. Products of such colours are still right.
pub(super) fn encoded(linear: [f32; 3]) -> [u8; 3] {
    linear.map(|level| (level.powf(1.0 / 2.2) * 255.0).round() as u8)
}
