//! Each shown node's primitives as one mesh, with vertices that coincide welded into points.

use std::hash::{DefaultHasher, Hash, Hasher};

use glam::{IVec3, Vec2, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};

use super::json::{damaged, item, node_name, valid};
use super::material::{Materials, UvMapping};
use super::skeleton::Placement;
use super::vertices::{self, SkinJoint};
use super::{Document, draco, morphs};
use crate::body::{Mesh, Morph, Section};
use crate::formats::limits;
use crate::{Error, Result, Topic};

/// Positions and shifts are compared on a grid of this size, in metres.
const WELD_M: f32 = 1e-6;
/// Holds the place of the normals that a primitive lacks, until its mesh is welded.
const NO_NORMAL: Vec3 = Vec3::ZERO;

/// A file's meshes, in model space and in the order of their nodes, each named after its node.
pub struct Meshes {
    /// Vertices of one mesh share a point if they coincide and every morph target moves them alike.
    pub meshes: Vec<Mesh>,
    /// Each mesh's node.
    pub(super) nodes: Vec<usize>,
    /// What the meshes' `points` index. Each mesh has a run of its own.
    pub points: Vec<Vec3>,
    pub warnings: Vec<String>,
}

pub(super) fn read(document: &Document, placements: &[Placement]) -> Result<Meshes> {
    read_all(
        Reader { document, materials: Materials::new(document), has_materials: true, vertices: 0 },
        placements,
    )
}

/// The same without materials, for a mesh of which only the shape counts. It reads no image.
pub(super) fn read_shapes(document: &Document, placements: &[Placement]) -> Result<Meshes> {
    read_all(
        Reader { document, materials: Materials::new(document), has_materials: false, vertices: 0 },
        placements,
    )
}

fn read_all(mut reader: Reader, placements: &[Placement]) -> Result<Meshes> {
    let document = reader.document;
    let (mut meshes, mut nodes, mut points) = (Vec::new(), Vec::new(), Vec::new());
    let shown = || (0..placements.len()).filter(|&node| document.tree.shown[node]);
    let saved = morphs::saved_shape(document, shown(), &mut reader.materials.warnings)?;
    for node in shown() {
        let place = || format!("mesh `{}`", node_name(&document.json, node));
        if let Some(mut mesh) = reader.mesh(node, placements).map_err(|error| error.at(place()))? {
            mesh.points = weld(&mesh, &mut points);
            fill_normals(&mut mesh);
            morphs::take_saved_shape(&mut mesh, &saved, &mut points);
            meshes.push(mesh);
            nodes.push(node);
        }
    }
    if meshes.is_empty() {
        let remedy = "export it with its mesh, or use it as a clip";
        return Err(Error::new("this file holds no triangles", remedy).about(Topic::NoMesh));
    }
    Ok(Meshes { meshes, nodes, points, warnings: reader.materials.warnings })
}

struct Reader<'a> {
    document: &'a Document<'a>,
    materials: Materials<'a>,
    has_materials: bool,
    /// Of all meshes so far.
    vertices: usize,
}

/// Vertices that are in the mesh already, for the later primitives that share them.
struct VertexRun<'a> {
    primitive: &'a Primitive,
    mapping: UvMapping,
    start: u32,
    mirrored: Vec<bool>,
}

impl Reader<'_> {
    /// `None` for a node without triangles. The mesh's `points` are left empty.
    fn mesh(&mut self, node: usize, placements: &[Placement]) -> Result<Option<Mesh>> {
        let json = &self.document.json;
        let Some(source) = json.nodes[node].mesh else { return Ok(None) };
        let source = item(&json.meshes, source.value(), "mesh")?;
        let skin_joints = SkinJoint::all(self.document, node, placements)?;
        let name = json.nodes[node]
            .name
            .clone()
            .or_else(|| source.name.clone())
            .unwrap_or_else(|| node_name(json, node));
        let morphs = self.document.target_names(node)?.into_iter();
        let morphs = morphs.map(|name| Morph { name, shifts: Vec::new(), saved: 0.0 }).collect();
        let mut mesh = Mesh { name, morphs, ..Mesh::default() };
        let mut runs: Vec<VertexRun> = Vec::new();

        for primitive in &source.primitives {
            let Some(positions) = surface_positions(primitive) else { continue };
            draco::check(self.document, primitive).map_err(|error| error.about(Topic::NoMesh))?;
            let (material, mapping) =
                self.materials.read(primitive.material.filter(|_| self.has_materials))?;
            let known = runs.iter().position(|run| run.serves(primitive, mapping));
            if known.is_none() {
                self.vertices = self.vertices.saturating_add(self.document.row_count(positions)?);
                limits::at_most(self.vertices, limits::VERTICES, "vertices")?;
                let start = mesh.positions.len() as u32;
                let mirrored =
                    vertices::append(&mut mesh, self.document, primitive, positions, mapping, &skin_joints)?;
                mesh.normals.resize(mesh.positions.len(), NO_NORMAL);
                let mapping = UvMapping { second_set: None, ..mapping };
                runs.push(VertexRun { primitive, mapping, start, mirrored });
            }
            let number = known.unwrap_or(runs.len() - 1);
            let run = &mut runs[number];
            if let (Some(set), None) = (mapping.second_set, run.mapping.second_set) {
                let span = run.start as usize..run.start as usize + run.mirrored.len();
                vertices::add_second_uvs(&mut mesh, self.document, primitive, set, span)?;
                run.mapping.second_set = Some(set);
            }
            let triangles = self.triangles(primitive, run)?;
            mesh.sections.push(Section { triangles, material });
        }
        if !mesh.second_uvs.is_empty() {
            mesh.second_uvs.resize(mesh.positions.len(), Vec2::ZERO);
        }
        let is_drawn = mesh.triangles().next().is_some();
        Ok(is_drawn.then_some(mesh))
    }

    fn triangles(&self, primitive: &Primitive, run: &VertexRun) -> Result<Vec<[u32; 3]>> {
        let count = run.mirrored.len();
        let indices: Vec<u32> = match primitive.indices {
            Some(accessor) => self.document.integers::<1>(accessor)?.into_flattened(),
            None => self.document.charge(count).map(|()| (0..count as u32).collect())?,
        };
        if let Some(index) = indices.iter().find(|&&index| index as usize >= count) {
            return Err(damaged(format!("a triangle uses vertex {index} of {count}")));
        }
        let triples = indices.windows(3);
        let triangles: Vec<[u32; 3]> = match valid(primitive.mode, "mode")? {
            Mode::TriangleStrip => {
                triples.enumerate().map(|(n, three)| [three[0], three[1 + n % 2], three[2 - n % 2]]).collect()
            }
            Mode::TriangleFan => triples.map(|three| [three[1], three[2], indices[0]]).collect(),
            _ => indices.as_chunks().0.to_vec(),
        };
        let outward = |[a, b, c]: [u32; 3]| if run.mirrored[a as usize] { [a, c, b] } else { [a, b, c] };
        Ok(triangles.into_iter().map(|triangle| outward(triangle).map(|vertex| run.start + vertex)).collect())
    }
}

impl VertexRun<'_> {
    fn serves(&self, other: &Primitive, mapping: UvMapping) -> bool {
        let [own_targets, targets] = [self.primitive, other].map(|primitive| {
            primitive.targets.iter().flatten().map(|one| [one.positions, one.normals, one.tangents])
        });
        self.primitive.attributes == other.attributes
            && self.mapping.agrees(mapping)
            && own_targets.eq(targets)
    }
}

/// `None` for points and lines, which are not read.
pub(super) fn surface_positions(primitive: &Primitive) -> Option<Index<Accessor>> {
    let has_no_faces =
        matches!(primitive.mode, Valid(Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip));
    primitive.attributes.get(&Valid(Semantic::Positions)).copied().filter(|_| !has_no_faces)
}

/// A primitive without normals is smooth, and the others keep theirs.
fn fill_normals(mesh: &mut Mesh) {
    if mesh.normals.iter().all(|&normal| normal == NO_NORMAL) {
        mesh.normals = Vec::new();
    } else if mesh.normals.contains(&NO_NORMAL) {
        let smooth = mesh.smooth_normals(&mesh.positions);
        let missing = mesh.normals.iter_mut().zip(smooth).filter(|(own, _)| **own == NO_NORMAL);
        missing.for_each(|(own, smooth)| *own = smooth);
    }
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
    let keys = mesh.positions.iter().zip(&movements).map(|(&at, movement)| (cell(at), movement.finish()));
    mesh.welded(keys, points)
}
