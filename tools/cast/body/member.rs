//! One character of the cast, and the files that it is written as.

use std::fmt::Write;

use glam::Vec3;

use super::expressions::EXPRESSIONS;
use super::figure::{Change, Figure};
use super::levels;
use super::sliders::Slider;
use crate::Files;
use crate::glb::Glb;
use crate::model::{Model, Morph, Section, Weights};
use crate::skeleton::{JOINTS, MM, Skeleton};

/// The name and the most triangles of each coarser level.
const LEVELS: [(&str, usize); 2] = [("medium", 6000), ("coarse", 2000)];

pub struct Member {
    /// Each morph has a shift for every vertex, and after them one for every joint.
    pub model: Model,
    /// How many of the vertices are the closed skin.
    pub closed: usize,
    pub skeleton: Skeleton,
    pub sliders: Vec<&'static Slider>,
}

impl Member {
    /// The neutral adult, with these sliders and every expression.
    pub fn new(figure: &Figure, name: &str, sliders: Vec<&'static Slider>) -> Self {
        let mut model = figure.skin.to_model(name);
        for (name, changes) in sliders.iter().flat_map(|slider| slider.targets()) {
            model.morphs.push(Morph { name, shifts: figure.shifts(changes) });
        }
        for &(name, field) in EXPRESSIONS {
            let mut shifts = figure.shifts(&[Change::Face(field)]);
            shifts[model.positions.len()..].fill(Vec3::ZERO);
            model.morphs.push(Morph { name: name.into(), shifts });
        }
        Self { model, closed: figure.closed, skeleton: Skeleton::neutral().clone(), sliders }
    }

    /// The GLB, its coarser levels, and a sidecar that ends with the hand-written `tables`.
    pub fn files(&self, tables: &str) -> Files {
        let name = &self.model.name;
        let mut files = vec![
            (format!("{name}.glb"), self.glb(&self.model, Some(self.markers()))),
            (format!("{name}.character.toml"), self.sidecar(tables).into_bytes()),
        ];
        for (level, budget) in LEVELS {
            files
                .push((format!("{name}-{level}.glb"), self.glb(&levels::coarser(&self.model, budget), None)));
        }
        files
    }

    fn glb(&self, model: &Model, markers: Option<Model>) -> Vec<u8> {
        let mut glb = Glb::new(&self.skeleton);
        let skin = model.part("skin", |vertex| vertex < self.closed);
        let features = model.part("features", |vertex| vertex >= self.closed);
        for part in [skin, features].iter().chain(&markers) {
            glb.add_model(part, &self.skeleton);
        }
        // Eyes that go grey in shade look dead.
        glb.light_up("catchlight", 0.9);
        glb.light_up("ivory", 0.12);
        glb.finish()
    }

    /// A speck at every joint but the root, which the sliders move and the joint follows.
    fn markers(&self) -> Model {
        let corners = || (1..JOINTS).flat_map(|joint| Vec3::AXES.map(|axis| (joint, axis)));
        let joints = &self.skeleton.joints;
        let morph = |morph: &Morph| {
            let shifts = corners().map(|(joint, _)| morph.shifts[self.model.positions.len() + joint]);
            Morph { name: morph.name.clone(), shifts: shifts.collect() }
        };
        let triangles =
            (0..JOINTS as u32 - 1).map(|speck| [0, 1, 2].map(|corner| 3 * speck + corner)).collect();
        let model = Model {
            name: String::new(),
            positions: corners().map(|(joint, axis)| joints[joint].at + axis * 0.5 * MM).collect(),
            tints: corners().map(|_| Vec3::ONE).collect(),
            weights: corners().map(|(joint, _)| Weights::rigid(&joints[joint].name)).collect(),
            sections: vec![Section { triangles, ..self.model.sections[0].clone() }],
            morphs: self.model.morphs.iter().map(morph).collect(),
        };
        model.part("joints", |_| true)
    }

    fn sidecar(&self, tables: &str) -> String {
        let name = &self.model.name;
        let levels = LEVELS.map(|(level, _)| format!("{name}-{level}.glb"));
        let mut text = format!(
            "# Built by tools/cast. docs/cast.md explains every key.\nformat = 1\n\nmodel = \"{name}.glb\"\n\
             levels = {levels:?}\njoint_markers = \"joints\"\n\nsliders = [\n"
        );
        for Slider { name, group, .. } in &self.sliders {
            let _ = writeln!(text, "    {{ name = \"{name}\", group = \"{group}\" }},");
        }
        text + "]\n\n" + tables
    }
}
