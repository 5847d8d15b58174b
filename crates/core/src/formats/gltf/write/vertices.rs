//! A file's vertices on another body. What the shape leaves as it was keeps its accessor.

use std::cell::OnceCell;
use std::sync::Arc;

use glam::{Affine3A, Mat3A, Vec3};
use serde_json::{Value, json};

use super::draft::Draft;
use super::mesh::{Binding, SourceMesh};
use super::skins::ModelSkin;
use super::tangents;
use crate::body::origin::{Rows, Run};
use crate::formats::gltf::references::{self as refs, field, index};
use crate::formats::gltf::turn_normal;

/// A vertex that is this near to where it was has not moved: in metres, or far from the origin as a share of the way.
const STILL: f32 = 1e-5;

pub(super) struct Reshaped<'a> {
    source: &'a SourceMesh<'a>,
    /// For each morph target that the mesh was read with, its weight if it is to be written.
    kept: &'a [Option<f32>],
    binding: Binding,
    /// In model space and without the morph targets: as the file has them, and as the body does.
    before: Vec<Vec3>,
    after: Vec<Vec3>,
    /// The smooth normals of both, once they are wanted.
    smooth: OnceCell<[Vec<Vec3>; 2]>,
}

impl<'a> Reshaped<'a> {
    pub fn new(source: &'a SourceMesh<'a>, kept: &'a [Option<f32>], binding: Binding) -> Self {
        let after = source.shaped.positions.clone();
        let mut this = Self { source, kept, binding, before: after.clone(), after, smooth: OnceCell::new() };
        for run in &source.layout.runs {
            let stored = this.vectors(run, &this.primitive(run)["attributes"]["POSITION"]);
            for (vertex, (at, to_model)) in (run.start..).zip(stored.iter().zip(&run.to_model)) {
                this.before[vertex] = to_model.transform_point3(*at);
            }
            for (morph, weight) in
                kept.iter().enumerate().filter_map(|(morph, &weight)| Some((morph, weight?)))
            {
                let shifts = if weight == 0.0 {
                    Vec::new()
                } else {
                    this.vectors(run, &this.target(run, morph)["POSITION"])
                };
                for (vertex, (shift, to_model)) in (run.start..).zip(shifts.iter().zip(&run.to_model)) {
                    this.after[vertex] -= to_model.transform_vector3(*shift) * weight;
                }
            }
        }
        this
    }

    /// The attributes and the morph targets of the primitives that share these vertices.
    pub fn write(&self, draft: &mut Draft, run: &Run, skin: &ModelSkin) -> (Value, Vec<Value>) {
        let (own, count) = (&self.primitive(run)["attributes"], run.to_model.len());
        let is_rebound = matches!(self.binding, Binding::Model);
        let mut attributes = self.copied(draft, own);
        let stored = self.vectors(run, &own["POSITION"]);
        let is_still = |(vertex, &at): (usize, &Vec3)| {
            let (was, is) = (self.to_model(run, vertex).transform_point3(at), self.after[run.start + vertex]);
            was.distance(is) <= STILL * is.length().max(1.0)
        };
        let mut turns = None;
        if is_rebound || !stored.iter().enumerate().all(is_still) {
            let place = |(vertex, &at): (usize, &Vec3)| {
                let moved =
                    self.to_model(run, vertex).inverse().transform_point3(self.after[run.start + vertex]);
                // What is scaled to nothing has no shape to change.
                if moved.is_finite() { moved } else { at }
            };
            let positions: Vec<Vec3> = stored.iter().enumerate().map(place).collect();
            self.replace(draft, run, &mut attributes, own, "POSITION", &positions);
            turns = Some(self.turn_frames(draft, run, &mut attributes));
        }
        if is_rebound {
            refs::visit(&mut attributes, "*", &mut |key, _| {
                !key.starts_with("JOINTS_") && !key.starts_with("WEIGHTS_")
            });
            skin.weigh(draft, &self.source.shaped.mesh, run.start..run.start + count, &mut attributes);
        }
        let mut target = |morph: usize| {
            let own = self.target(run, morph);
            let mut target = self.copied(draft, own);
            if target.as_object().is_none_or(|fields| fields.is_empty()) {
                target = json!({ "POSITION": draft.floats(vec![[0.0; 3]; count]) });
            }
            if is_rebound {
                let shifts = self.vectors(run, &own["POSITION"]).into_iter().zip(&run.to_model);
                let shifts: Vec<Vec3> =
                    shifts.map(|(shift, to_model)| to_model.transform_vector3(shift)).collect();
                self.replace(draft, run, &mut target, own, "POSITION", &shifts);
            }
            for (name, turns) in ["NORMAL", "TANGENT"].into_iter().zip(turns.iter().flatten()) {
                let shifts = self.vectors(run, &own[name]).into_iter().zip(turns);
                self.replace(
                    draft,
                    run,
                    &mut target,
                    own,
                    name,
                    &shifts.map(|(shift, &turn)| turn * shift).collect::<Vec<_>>(),
                );
            }
            target
        };
        let targets =
            (0..self.kept.len()).filter(|&morph| self.kept[morph].is_some()).map(&mut target).collect();
        (attributes, targets)
    }

    /// Whether the space that a run is written in is a mirror image of the one that it was stored in.
    pub fn is_mirrored(&self, run: &Run) -> bool {
        (0..run.to_model.len()).any(|vertex| self.mirrors(run, vertex))
    }

    /// As a primitive of this run has them.
    pub fn triangles(&self, run: &Run, triangles: &[[u32; 3]]) -> Vec<[u32; 3]> {
        let own = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|vertex| vertex - run.start as u32);
            if self.to_model(run, a as usize).matrix3.determinant() < 0.0 { [a, c, b] } else { [a, b, c] }
        };
        triangles.iter().map(own).collect()
    }

    /// Writes the normals and the tangents as the surface has turned and stretched them. Returns, for each of the two,
    /// the turn from the stored one to the written one.
    fn turn_frames(&self, draft: &mut Draft, run: &Run, attributes: &mut Value) -> [Vec<Mat3A>; 2] {
        let (own, mesh) = (&self.primitive(run)["attributes"], &self.source.shaped.mesh);
        let [was, is] =
            self.smooth.get_or_init(|| [&self.before, &self.after].map(|at| mesh.smooth_normals(at)));
        let (normals, tangents) = (self.vectors(run, &own["NORMAL"]), self.vectors(run, &own["TANGENT"]));
        let stood = tangents.iter().zip(&run.to_model).map(|(&along, to)| to.transform_vector3(along));
        let carried = tangents::carried(mesh, [&self.before, &self.after], run.start, stood.collect());
        let (mut frames, mut turns) = ([Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
        for (vertex, from) in run.to_model.iter().enumerate() {
            let (was, is) = (was[run.start + vertex], is[run.start + vertex]);
            let into = self.to_model(run, vertex).matrix3.inverse();
            // The file's own normals keep their creases, and turn as much as the smooth ones have.
            let stood = normals.get(vertex).map_or(was, |&normal| turn_normal(from.matrix3, normal));
            let normal = turn_normal(into, (stood + is - was).normalize_or(is));
            let tangent = carried.get(vertex).map(|&along| (into * along).reject_from_normalized(normal));
            let tangent = tangent.unwrap_or_default().normalize_or(normal.any_orthonormal_vector());
            for (kind, (stored, new)) in [(&normals, normal), (&tangents, tangent)].into_iter().enumerate() {
                let stored = stored.get(vertex).copied().unwrap_or(new);
                turns[kind].push(tangents::turn(into * from.matrix3, stored, new));
                frames[kind].push(new);
            }
        }
        self.replace(draft, run, attributes, own, "NORMAL", &frames[0]);
        self.replace(draft, run, attributes, own, "TANGENT", &frames[1]);
        // Akimbo draws a mesh without normals smooth. One that is written anew should look the same.
        if normals.is_empty() && matches!(self.binding, Binding::Model) {
            *field(attributes, "NORMAL") = draft.floats(frames[0].iter().map(Vec3::to_array));
        }
        turns
    }

    /// Gives `json` an accessor like the one that `own` has by this `name`, if it has one, but with these `vectors`.
    fn replace(
        &self,
        draft: &mut Draft,
        run: &Run,
        json: &mut Value,
        own: &Value,
        name: &str,
        vectors: &[Vec3],
    ) {
        let Some(stored) = self.rows(run, &own[name]) else { return };
        let mut rows = Rows::clone(stored);
        for (vertex, (row, vector)) in rows.numbers.chunks_mut(stored.width).zip(vectors).enumerate() {
            vector.write_to_slice(row);
            // A tangent's fourth number tells on which side the bitangent is.
            if let Some(side) = row.get_mut(3).filter(|_| self.mirrors(run, vertex)) {
                *side = -*side;
            }
        }
        if rows.numbers != stored.numbers {
            *field(json, name) = draft.rows(rows);
        }
    }

    /// A set of attributes, by the indices that the draft has for them.
    fn copied(&self, draft: &mut Draft, attributes: &Value) -> Value {
        let mut copy = attributes.clone();
        if self.source.is_imported() {
            refs::visit(&mut copy, "*", &mut |_, value| {
                let rows = index(value).and_then(|accessor| self.source.contents.accessors.get(&accessor));
                rows.map(|rows| *value = draft.rows(Arc::clone(rows))).is_some()
            });
        }
        copy
    }

    /// From the space that a vertex is written in.
    fn to_model(&self, run: &Run, vertex: usize) -> Affine3A {
        match self.binding {
            Binding::Skin => run.to_model[vertex],
            Binding::Node(model) => model,
            Binding::Model => Affine3A::IDENTITY,
        }
    }

    fn mirrors(&self, run: &Run, vertex: usize) -> bool {
        let [was, is] =
            [run.to_model[vertex], self.to_model(run, vertex)].map(|to| to.matrix3.determinant() < 0.0);
        was != is
    }

    fn primitive(&self, run: &Run) -> &'a Value {
        self.source.primitive(&self.source.layout.surfaces[run.surface])
    }

    /// Null for a morph of another of the meshes that a garment joins.
    fn target(&self, run: &Run, morph: usize) -> &'a Value {
        let own = &self.source.layout.surfaces[run.surface].morphs;
        if own.contains(&morph) { &self.primitive(run)["targets"][morph - own.start] } else { &Value::Null }
    }

    /// Those of an accessor that has a vector for each vertex.
    fn rows(&self, run: &Run, accessor: &Value) -> Option<&'a Rows> {
        let rows = self.source.contents.accessors.get(&index(accessor)?)?;
        ((3..=4).contains(&rows.width) && rows.numbers.len() == rows.width * run.to_model.len())
            .then_some(rows)
    }

    /// None, if there is no such accessor.
    fn vectors(&self, run: &Run, accessor: &Value) -> Vec<Vec3> {
        let rows = self.rows(run, accessor).into_iter().flat_map(|rows| rows.numbers.chunks(rows.width));
        rows.map(Vec3::from_slice).collect()
    }
}
