//! A mesh that came from a file: that file's primitives, with the body's vertices, triangles and colours.

use glam::Affine3A;
use serde_json::{Value, json};

use super::draft::Draft;
use super::garment::Import;
use super::material;
use super::morphs::{self, Weights};
use super::nodes::Nodes;
use super::skins::ModelSkin;
use super::vertices::Reshaped;
use crate::Result;
use crate::body::origin::{Contents, Layout, MeshNotes, Surface};
use crate::body::{Origin, Section, ShapedMesh};
use crate::formats::gltf::references::{self as refs, field, index, list, push, take};

/// The space that a mesh's vertices are written in, and what carries them.
#[derive(Clone, Copy)]
pub(super) enum Binding {
    /// The file's own space, skin and weights.
    Skin,
    /// That of its node, which stands here.
    Node(Affine3A),
    /// Model space, with Akimbo's weights on the [`ModelSkin`].
    Model,
}

impl Binding {
    /// For the mesh of one of the character's nodes.
    pub fn of(draft: &Draft, nodes: &Nodes, node: usize) -> Self {
        match draft.json["nodes"][node].get("skin") {
            None => Self::Node(nodes.models[node]),
            // FBX has a skin and a space for each mesh, which few importers of glTF expect.
            Some(_) if draft.contents.is_converted => Self::Model,
            Some(_) => Self::Skin,
        }
    }
}

pub(super) struct SourceMesh<'a> {
    pub origin: &'a Origin,
    pub contents: &'a Contents,
    pub notes: &'a MeshNotes,
    pub layout: &'a Layout,
    pub shaped: &'a ShapedMesh,
    /// For each of the shaped sections, the surface that it is drawn as.
    places: Vec<usize>,
}

impl<'a> SourceMesh<'a> {
    /// For the mesh of this `number` in `origin`. `None` if its primitives cannot hold the triangles of `shaped`, as
    /// may be with a coarser level of detail.
    pub fn new(origin: &'a Origin, number: usize, shaped: &'a ShapedMesh) -> Result<Option<Self>> {
        let contents = origin.contents()?;
        let (notes, layout) = (&origin.meshes[number], &contents.layouts[number]);
        let place = |(number, section): (usize, &Section)| {
            let fits = |&surface: &usize| {
                let run = &layout.runs[layout.surfaces[surface].run];
                let vertices = run.start..run.start + run.to_model.len();
                notes.materials[surface].name == section.material.name
                    && section
                        .triangles
                        .as_flattened()
                        .iter()
                        .all(|&vertex| vertices.contains(&(vertex as usize)))
            };
            let all = 0..layout.surfaces.len();
            all.clone().skip(number).chain(all).find(fits)
        };
        let is_whole =
            layout.runs.iter().map(|run| run.to_model.len()).sum::<usize>() == shaped.positions.len();
        let places: Option<Vec<usize>> = shaped.sections.iter().enumerate().map(place).collect();
        Ok(places.filter(|_| is_whole).map(|places| Self { origin, contents, notes, layout, shaped, places }))
    }

    pub fn primitive(&self, surface: &Surface) -> &'a Value {
        &self.contents.json["meshes"][surface.mesh]["primitives"][surface.primitive]
    }

    /// Whether it is of another file than the character's.
    pub fn is_imported(&self) -> bool {
        self.shaped.mesh.origin.is_some()
    }

    /// Gives it to a node.
    pub fn write(&self, draft: &mut Draft, node: usize, binding: Binding, skin: &ModelSkin) -> Weights {
        let kept = morphs::kept(self.notes, self.shaped, draft.is_pinned());
        let named = self.notes.morphs.iter().zip(&kept);
        let weights = named.filter_map(|((name, _), &weight)| Some((name.clone(), weight?))).collect();
        let primitives = self.primitives(draft, &Reshaped::new(self, &kept, binding), skin);
        let own = index(&draft.json["nodes"][node]["mesh"]);
        let mut mesh = match own {
            Some(own) => self.patched(draft.json["meshes"][own].clone(), primitives, &kept),
            None => self.imported(draft, node, primitives),
        };
        morphs::thin(draft.item("nodes", node), "weights", &kept);
        morphs::describe(&mut mesh, draft.item("nodes", node), &weights);
        set(draft, node, mesh);
        weights
    }

    /// By surface. One that garments hide is `None`, but one is always left, to keep the mesh in the file.
    fn primitives(&self, draft: &mut Draft, reshaped: &Reshaped, skin: &ModelSkin) -> Vec<Option<Value>> {
        let Self { layout, shaped, .. } = self;
        let mut drawn: Vec<Vec<&Section>> = vec![Vec::new(); layout.surfaces.len()];
        shaped.sections.iter().zip(&self.places).for_each(|(section, &place)| drawn[place].push(section));
        let is_hidden = shaped.sections.iter().all(|section| section.triangles.is_empty());
        let vertices: Vec<_> = layout.runs.iter().map(|run| reshaped.write(draft, run, skin)).collect();
        let mut import = self.is_imported().then(|| Import::new(self.contents));
        let primitive = |(number, (surface, sections)): (usize, (&Surface, Vec<&Section>))| {
            let triangles: Vec<[u32; 3]> = sections.iter().flat_map(|one| &one.triangles).copied().collect();
            if triangles.is_empty() && !(is_hidden && number == 0) {
                return None;
            }
            let (mut json, run) = (self.primitive(surface).clone(), &layout.runs[surface.run]);
            let (attributes, targets) = vertices[surface.run].clone();
            *field(&mut json, "attributes") = attributes;
            take(&mut json, "targets");
            if !targets.is_empty() {
                *field(&mut json, "targets") = targets.into();
            }
            let is_as_read = shaped.mesh.sections.get(number).is_some_and(|own| own.triangles == triangles);
            if import.is_some() || !is_as_read || reshaped.is_mirrored(run) {
                take(&mut json, "mode");
                let triangles = reshaped.triangles(run, &triangles);
                *field(&mut json, "indices") = draft.indices(if is_hidden { &[[0; 3]] } else { &triangles });
            }
            if let Some(import) = &mut import {
                import.material(draft, &mut json);
            }
            if let Some(section) = sections.first() {
                material::repaint(draft, &mut json, &self.notes.materials[number], &section.material);
            }
            Some(json)
        };
        layout.surfaces.iter().zip(drawn).enumerate().map(primitive).collect()
    }

    /// The file's mesh with these in place of its surfaces. Points and lines stay as they are.
    fn patched(&self, mut mesh: Value, primitives: Vec<Option<Value>>, kept: &[Option<f32>]) -> Value {
        morphs::thin(&mut mesh, "primitives/*/targets", kept);
        let mut surfaces = self.layout.surfaces.iter().zip(primitives).peekable();
        let mut numbers = 0..;
        refs::visit(&mut mesh, "primitives/*", &mut |_, json| {
            let number = numbers.next();
            let surface = surfaces.next_if(|(surface, _)| Some(surface.primitive) == number);
            surface.is_none_or(|(_, new)| new.map(|new| *json = new).is_some())
        });
        for path in ["weights", "extras/targetNames", "primitives/*/extras/targetNames"] {
            morphs::thin(&mut mesh, path, kept);
        }
        mesh
    }
}

/// Gives a node this mesh, in place of the one that it has unless another node shows that too.
pub(super) fn set(draft: &mut Draft, node: usize, mesh: Value) {
    let own = index(&draft.json["nodes"][node]["mesh"]);
    let users = list(&draft.json["nodes"]).iter().filter(|other| index(&other["mesh"]) == own);
    match own {
        Some(own) if draft.json["meshes"][own] == mesh || users.count() == 1 => {
            *draft.item("meshes", own) = mesh
        }
        _ => *field(draft.item("nodes", node), "mesh") = json!(push(&mut draft.json, "meshes", mesh)),
    }
}
