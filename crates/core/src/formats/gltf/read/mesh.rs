//! Each shown node's primitives as one mesh, with vertices that coincide welded into points.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use glam::{Affine3A, IVec3, Vec2, Vec3};

use super::accessor::Accessors;
use super::material::{Mapping, Materials};
use super::schema::{Primitive, Root, damaged, item};
use super::skeleton::Placement;
use super::vertices::{Carrier, Vertices};
use super::{Document, bind};
use crate::body::{Mesh, Morph, Section};
use crate::formats::limits;
use crate::{Error, QuickMap, Result};

/// Why a file that is only a clip is no character.
pub const NO_MESH: &str = "this file holds no triangles";
const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;
/// Positions and shifts are compared on a grid of this size, in metres.
const WELD_M: f32 = 1e-6;

/// A file's meshes, in model space and in the order of their nodes, each named after its node.
pub struct Meshes {
    /// Vertices of one mesh share a point if they coincide and every morph target moves them alike.
    pub meshes: Vec<Mesh>,
    /// What the meshes' `points` index. Each mesh has a run of its own.
    pub points: Vec<Vec3>,
    pub warnings: Vec<String>,
}

pub(super) fn read(document: &Document, accessors: &Accessors, placements: &[Placement]) -> Result<Meshes> {
    let mut reader = Reader { document, accessors, materials: Materials::new(document), vertices: 0 };
    let (mut meshes, mut points) = (Vec::new(), Vec::new());
    let shown = || (0..placements.len()).filter(|&node| document.tree.shown[node]);
    let saved = saved_weights(&document.json, shown(), &mut reader.materials.warnings)?;
    for node in shown() {
        let place = || format!("mesh `{}`", document.json.node_name(node));
        if let Some(mut mesh) = reader.mesh(node, placements).map_err(|error| error.at(place()))? {
            mesh.points = weld(&mesh, &mut points);
            take_saved_shape(&mut mesh, &saved, &mut points);
            meshes.push(mesh);
        }
    }
    if meshes.is_empty() {
        return Err(Error::new(NO_MESH, "export it with its mesh, or use it as a clip"));
    }
    Ok(Meshes { meshes, points, warnings: reader.materials.warnings })
}

struct Reader<'a> {
    document: &'a Document<'a>,
    accessors: &'a Accessors<'a>,
    materials: Materials<'a>,
    /// Of all meshes so far.
    vertices: usize,
}

/// Vertices that are in the mesh already, for the later primitives that share them.
struct Run<'a> {
    primitive: &'a Primitive,
    mapping: Mapping,
    start: u32,
    mirrored: Vec<bool>,
}

impl Reader<'_> {
    /// `None` for a node without triangles. The mesh's `points` are left empty.
    fn mesh(&mut self, node: usize, placements: &[Placement]) -> Result<Option<Mesh>> {
        let json = &self.document.json;
        let Some(source) = json.nodes[node].mesh else { return Ok(None) };
        let source = item(&json.meshes, source, "mesh")?;
        let carriers = self.carriers(node, placements)?;
        let name = json.nodes[node].name.clone().or_else(|| source.name.clone());
        let mut mesh = empty_mesh(name.unwrap_or_else(|| json.node_name(node)), json.target_names(node)?);
        let mut runs: Vec<Run> = Vec::new();
        let mut has_normals = true;
        for primitive in &source.primitives {
            refuse_draco(primitive)?;
            let mode = primitive.mode.unwrap_or(TRIANGLES);
            let Some(&positions) = primitive.attributes.get("POSITION").filter(|_| mode >= TRIANGLES) else {
                continue;
            };
            let (material, mapping) = self.materials.read(primitive.material)?;
            let known = runs.iter().position(|run| run.serves(primitive, mapping));
            if known.is_none() {
                self.vertices =
                    self.vertices.saturating_add(item(&json.accessors, positions, "accessor")?.count);
                limits::at_most(self.vertices, limits::VERTICES, "vertices")?;
                let vertices = Vertices::read(self.accessors, primitive, positions, mapping, &carriers)?;
                has_normals &= !vertices.normals.is_empty();
                let start = append(&mut mesh, &vertices);
                runs.push(Run { primitive, mapping, start, mirrored: vertices.mirrored });
            }
            let triangles = self.triangles(primitive, mode, &runs[known.unwrap_or(runs.len() - 1)])?;
            mesh.sections.push(Section { triangles, material });
        }
        if !has_normals {
            mesh.normals.clear();
        }
        let is_drawn = mesh.triangles().next().is_some();
        Ok(is_drawn.then_some(mesh))
    }

    fn carriers(&self, node: usize, placements: &[Placement]) -> Result<Vec<Carrier>> {
        let json = &self.document.json;
        let joints = match json.nodes[node].skin {
            Some(skin) => bind::joints_of(self.document, self.accessors, item(&json.skins, skin, "skin")?)?,
            None => vec![(node, Affine3A::IDENTITY)],
        };
        Ok(joints
            .into_iter()
            .map(|(node, inverse_bind)| Carrier::new(placements[node], inverse_bind))
            .collect())
    }

    fn triangles(&self, primitive: &Primitive, mode: u32, run: &Run) -> Result<Vec<[u32; 3]>> {
        let count = run.mirrored.len();
        let indices: Vec<u32> = match primitive.indices {
            Some(accessor) => self.accessors.integers::<1>(accessor)?.into_flattened(),
            None => self.accessors.spend(count).map(|()| (0..count as u32).collect())?,
        };
        if let Some(index) = indices.iter().find(|&&index| index as usize >= count) {
            return Err(damaged(format!("a triangle uses vertex {index} of {count}")));
        }
        let triples = indices.windows(3);
        let triangles: Vec<[u32; 3]> = match mode {
            TRIANGLES => indices.as_chunks().0.to_vec(),
            TRIANGLE_STRIP => {
                triples.enumerate().map(|(n, three)| [three[0], three[1 + n % 2], three[2 - n % 2]]).collect()
            }
            TRIANGLE_FAN => triples.map(|three| [three[1], three[2], indices[0]]).collect(),
            _ => return Err(damaged(format!("{mode} is not a primitive's mode"))),
        };
        let outward = |[a, b, c]: [u32; 3]| if run.mirrored[a as usize] { [a, c, b] } else { [a, b, c] };
        Ok(triangles.into_iter().map(|triangle| outward(triangle).map(|vertex| run.start + vertex)).collect())
    }
}

impl Run<'_> {
    fn serves(&self, other: &Primitive, mapping: Mapping) -> bool {
        (&self.primitive.attributes, &self.primitive.targets, self.mapping)
            == (&other.attributes, &other.targets, mapping)
    }
}

fn refuse_draco(primitive: &Primitive) -> Result<()> {
    if primitive.extensions["KHR_draco_mesh_compression"].is_null() {
        return Ok(());
    }
    Err(Error::new(
        "the mesh is compressed with Draco, which Akimbo does not read",
        "export it with compression off, or unpack it with `gltf-transform copy in.glb out.glb`",
    ))
}

fn empty_mesh(name: String, morphs: Vec<String>) -> Mesh {
    Mesh {
        name,
        positions: Vec::new(),
        normals: Vec::new(),
        uvs: Vec::new(),
        colors: Vec::new(),
        influences: Vec::new(),
        points: Vec::new(),
        sections: Vec::new(),
        morphs: morphs.into_iter().map(|name| Morph { name, shifts: Vec::new(), saved: 0.0 }).collect(),
    }
}

/// Returns the index of the first new vertex.
fn append(mesh: &mut Mesh, vertices: &Vertices) -> u32 {
    /// If one primitive has an attribute, the others get `filler`.
    fn extend<T: Copy>(list: &mut Vec<T>, more: &[T], span: std::ops::Range<usize>, filler: T) {
        if !list.is_empty() || !more.is_empty() {
            list.resize(span.start, filler);
            list.extend(more);
            list.resize(span.end, filler);
        }
    }
    let start = mesh.positions.len();
    mesh.positions.extend(&vertices.positions);
    mesh.normals.extend(&vertices.normals);
    mesh.influences.extend(&vertices.influences);
    extend(&mut mesh.uvs, &vertices.uvs, start..mesh.positions.len(), Vec2::ZERO);
    extend(&mut mesh.colors, &vertices.colors, start..mesh.positions.len(), [1.0; 4]);
    for (morph, shifts) in mesh.morphs.iter_mut().zip(&vertices.shifts) {
        morph.shifts.extend(shifts.iter().map(|&(vertex, shift)| (start as u32 + vertex, shift)));
    }
    start as u32
}

/// By name, those that are not 0. Clips and sliders move all targets of one name together, so they start together too.
fn saved_weights(
    json: &Root,
    nodes: impl Iterator<Item = usize>,
    warnings: &mut Vec<String>,
) -> Result<BTreeMap<String, f32>> {
    let mut all: BTreeMap<String, Vec<f32>> = BTreeMap::new();
    for node in nodes {
        let weights = json.saved_weights(node)?.iter().copied().chain(std::iter::repeat(0.0));
        json.target_names(node)?
            .into_iter()
            .zip(weights)
            .for_each(|(name, weight)| all.entry(name).or_default().push(weight));
    }
    let first = |(name, weights): (String, Vec<f32>)| {
        let weight = *weights.iter().find(|&&weight| weight != 0.0)?;
        if weights.iter().any(|&other| other != weight) {
            warnings.push(format!(
                "meshes have the morph target `{name}` at different weights; all take {weight}"
            ));
        }
        Some((name, weight))
    };
    Ok(all.into_iter().filter_map(first).collect())
}

/// Moves a mesh and its points into the shape that every viewer shows: with its morph targets at their saved weights.
fn take_saved_shape(mesh: &mut Mesh, saved: &BTreeMap<String, f32>, points: &mut [Vec3]) {
    if mesh.morphs.iter().all(|morph| !saved.contains_key(&morph.name)) {
        return;
    }
    let mut positions = mesh.positions.clone();
    for morph in &mut mesh.morphs {
        morph.saved = saved.get(&morph.name).copied().unwrap_or(0.0);
        morph.shifts.iter().for_each(|&(vertex, shift)| positions[vertex as usize] += shift * morph.saved);
    }
    mesh.points.iter().zip(&positions).for_each(|(&point, &position)| points[point as usize] = position);
    if !mesh.normals.is_empty() {
        mesh.normals = mesh.normals_at(&positions);
    }
    mesh.positions = positions;
}

/// Each vertex's point, adding new ones to `points`. Closed lips stay apart, since a target parts them.
fn weld(mesh: &Mesh, points: &mut Vec<Vec3>) -> Vec<u32> {
    let cell = |vector: Vec3| (vector / WELD_M).round().as_ivec3();
    let mut movements = vec![DefaultHasher::new(); mesh.positions.len()];
    for (index, morph) in mesh.morphs.iter().enumerate() {
        for &(vertex, shift) in morph.shifts.iter().filter(|&&(_, shift)| cell(shift) != IVec3::ZERO) {
            (index, cell(shift)).hash(&mut movements[vertex as usize]);
        }
    }
    let mut known = QuickMap::default();
    let point = |(&position, movement): (&Vec3, &DefaultHasher)| {
        *known.entry((cell(position), movement.finish())).or_insert_with(|| {
            points.push(position);
            points.len() as u32 - 1
        })
    };
    mesh.positions.iter().zip(&movements).map(point).collect()
}
