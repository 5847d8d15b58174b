//! One character of the cast, and the files that it is written as.

use std::fmt::Write;

use glam::Vec3;

use super::base_mesh::{BaseMesh, Reshape};
use super::expressions::EXPRESSIONS;
use super::levels;
use super::sliders::Slider;
use crate::model::{Model, Morph, Section, Weights};
use crate::skeleton::{JOINTS, MM, Skeleton};
use crate::{Files, export};

/// The name and the most triangles of each coarser level.
const LEVELS: [(&str, usize); 2] = [("medium", 6000), ("coarse", 2500)];

pub struct Character {
    /// Each morph has a shift for every vertex, and after them one for every joint.
    pub model: Model,
    /// How many of the vertices are the closed skin.
    pub closed: usize,
    pub skeleton: Skeleton,
    pub sliders: Vec<&'static Slider>,
}

impl Character {
    /// The neutral adult, with these sliders and every expression.
    pub fn new(base_mesh: &BaseMesh, name: &str, sliders: Vec<&'static Slider>) -> Self {
        let mut model = base_mesh.skin.to_model(name);
        for (name, changes) in sliders.iter().flat_map(|slider| slider.targets()) {
            model.morphs.push(Morph { name, shifts: base_mesh.shifts(changes) });
        }
        for &(name, field) in EXPRESSIONS {
            let mut shifts = base_mesh.shifts(&[Reshape::Face(field)]);
            shifts[model.positions.len()..].fill(Vec3::ZERO);
            model.morphs.push(Morph { name: name.into(), shifts });
        }
        Self { model, closed: base_mesh.closed, skeleton: Skeleton::neutral().clone(), sliders }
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
        let skin = model.part("skin", |vertex| vertex < self.closed);
        let features = model.part("features", |vertex| vertex >= self.closed);
        // A level borrows the full model's normals.
        let has_normals = markers.is_some();
        let parts: Vec<Model> = [skin, features].into_iter().chain(markers).collect();
        // Eyes that go grey in shade look dead.
        export::models(&self.skeleton, &parts, has_normals, |material| match material.name.as_str() {
            "catchlight" => material.emissive = [0.9; 3],
            "ivory" => material.emissive = [0.12; 3],
            _ => {}
        })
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
            sections: vec![Section { triangles, ..self.model.sections[0] }],
            morphs: self.model.morphs.iter().map(morph).collect(),
        };
        model.part("joints", |_| true)
    }

    /// The share by which each end of a slider widens the gap that the lids must close.
    fn blink_gains(&self, slider: &Slider) -> [f32; 2] {
        let morph =
            |name: &str| &self.model.morphs.iter().find(|morph| morph.name == name).expect("a morph").shifts;
        let blink = morph("blink");
        let mut by_rise: Vec<usize> =
            (0..self.closed).filter(|&vertex| self.model.positions[vertex].x > 0.0).collect();
        by_rise.sort_by(|&a, &b| blink[a].y.total_cmp(&blink[b].y));
        let gap = |places: &[Vec3]| places[by_rise[0]].y - places[by_rise[by_rise.len() - 1]].y;
        let gains: Vec<f32> =
            slider.targets().iter().map(|(name, _)| gap(morph(name)) / -gap(blink)).collect();
        if let [low, high] = gains[..] { [low, high] } else { [-gains[0], gains[0]] }
    }

    fn sidecar(&self, tables: &str) -> String {
        let name = &self.model.name;
        let levels = LEVELS.map(|(level, _)| format!("{name}-{level}.glb"));
        let mut text = format!(
            "# Built by tools/cast. docs/animator/cast.md explains every key.\nformat = 1\n\nmodel = \"{name}.glb\"\n\
             levels = {levels:?}\njoint_markers = \"joints\"\nsoft_flesh = true\n\nsliders = [\n"
        );
        for slider @ Slider { name, group, .. } in &self.sliders {
            let [low, high] = self.blink_gains(slider).map(|gain| (gain * 100.0).round() / 100.0 + 0.0);
            let matters = low.abs().max(high.abs()) >= 0.01;
            let gains =
                if matters { format!(", gains.blink = [{low:.2}, {high:.2}]") } else { String::new() };
            let _ = writeln!(text, "    {{ name = \"{name}\", group = \"{group}\"{gains} }},");
        }
        text + "]\n\n" + tables
    }
}
