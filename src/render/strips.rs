//! Draws the stage's trials as strips, to look at: a row for each body and scene, and each moment from two sides.
//!
//! `SCENES="hug eat" BODIES="wispy sumo" OUT=strips.png cargo test --lib strips -- --ignored`. `MOMENTS` lists phases
//! with the shares of them to draw, such as `Enter:0.5 Play:0.3`.
//!
//! docs/images/stage.jpg is `SCENES="cook mop drink@ eat@chair hug" BODIES="wispy sumo child" SIDES=1 COLUMNS=6
//! HEIGHT=250`.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine3A, UVec2, Vec3};

use super::{Camera, Figure, Model, Picture, Renderer, View, Viewport};
use crate::body::{Influence, Material, Mesh, Section, ShapedMesh, linear};
use crate::rig::JointId;
use crate::stage::tests::trial::{self, BODIES, FOR_TWO, Instant, SCENES, chosen};

const SIDES: [f32; 2] = [0.65, -1.5];

/// A model's name, and its pose.
type Piece = (String, Vec<Affine3A>, Vec<f32>, Affine3A);

struct Still {
    pieces: Vec<Piece>,
    target: Vec3,
    yaw: f32,
}

fn rigid(name: &str) -> ShapedMesh {
    let surface = trial::model(name).still;
    let positions: Vec<Vec3> = surface.vertices.iter().map(|vertex| vertex.position).collect();
    let normals: Vec<Vec3> = surface.vertices.iter().map(|vertex| vertex.normal).collect();
    let sections =
        vec![Section { triangles: surface.opaque.clone(), material: Material::plain(name, [1.0; 3]) }];
    let mesh = Mesh {
        name: name.into(),
        positions: positions.clone(),
        normals: normals.clone(),
        uvs: Vec::new(),
        colors: surface
            .vertices
            .iter()
            .map(|vertex| Vec3::from(linear(vertex.paint.color)).extend(1.0).into())
            .collect(),
        influences: vec![Influence::rigid(JointId(0)); positions.len()],
        points: (0..positions.len() as u32).collect(),
        sections: sections.clone(),
        morphs: Vec::new(),
    };
    ShapedMesh { mesh: Arc::new(mesh), positions, normals, sections, is_garment: false }
}

fn still(now: &Instant, renderer: &mut Renderer, models: &mut HashMap<String, Model>) -> Still {
    let (mut pieces, mut heads, mut yaw) = (Vec::new(), Vec::new(), None);
    for figure in now.stage.figures() {
        let name = now.world[figure.id].name().to_owned();
        models.entry(name.clone()).or_insert_with(|| renderer.upload(figure.meshes).unwrap());
        pieces.push((name, figure.palette.to_vec(), figure.morphs.to_vec(), figure.placement));
        heads.push(figure.head.midpoint(figure.placement.translation.into()));
        yaw.get_or_insert(now.world[figure.id].facing);
    }
    let set = now.stage.set(now.world).into_iter().map(|(_, model, placement)| (model, placement));
    for (name, placement) in
        set.chain(now.stage.props().iter().map(|prop| (prop.model.clone(), prop.placement)))
    {
        models.entry(name.clone()).or_insert_with(|| renderer.upload(&[rigid(&name)]).unwrap());
        pieces.push((name, Vec::new(), Vec::new(), placement));
    }
    let target = heads.iter().sum::<Vec3>() / heads.len() as f32;
    // One who faces the furniture would be hidden by it from the front.
    let is_hidden =
        now.world.sims[0].focus.is_some() && yaw.is_some_and(|yaw: f32| yaw > 3.0) || heads.len() > 1;
    Still {
        pieces,
        target: target.with_y(target.y.max(0.7)),
        yaw: yaw.unwrap() + if is_hidden { 0.55 } else { 0.0 },
    }
}

#[test]
#[ignore = "draws a picture to look at"]
fn strips() {
    let setting = |name: &str, usual: &str| std::env::var(name).unwrap_or(usual.into());
    let moments = setting("MOMENTS", "Play:0.45");
    let moments: Vec<(&str, f32)> = moments
        .split(' ')
        .filter_map(|moment| moment.split_once(':'))
        .map(|(phase, at)| (phase, at.parse().unwrap()))
        .collect();
    let (mut stage, mut renderer, mut models) =
        (trial::stage(), Renderer::headless().unwrap(), HashMap::new());
    let (bodies, mut stills) = (chosen("BODIES", &BODIES), Vec::new());
    let alone = chosen("SCENES", SCENES)
        .into_iter()
        .flat_map(|scene| bodies.iter().map(move |&body| (scene, vec![body])));
    let pairs = (0..bodies.len()).flat_map(|one| (one..bodies.len()).map(move |other| (one, other)));
    let pairs =
        chosen("SCENES", FOR_TWO).into_iter().flat_map(|scene| pairs.clone().map(move |pair| (scene, pair)));
    for (scene, cast) in
        alone.chain(pairs.map(|(scene, (one, other))| (scene, vec![bodies[one], bodies[other]])))
    {
        trial::play(&mut stage, scene, &cast, &mut |now| {
            let is_now = |&(phase, at): &(&str, f32)| {
                format!("{:?}", now.phase) == phase && now.frame == (at * now.frames as f32) as u32
            };
            stills.extend(moments.iter().any(is_now).then(|| still(&now, &mut renderer, &mut models)));
        });
    }
    let [columns, height] = [("COLUMNS", "8"), ("HEIGHT", "280")]
        .map(|(name, usual)| setting(name, usual).parse::<u32>().unwrap());
    let (size, sides) =
        (UVec2::new(height * 6 / 7, height), &SIDES[..setting("SIDES", "2").parse().unwrap()]);
    let cells = (0..).zip(stills.iter().flat_map(|still| sides.iter().map(move |side| (still, side))));
    let views = cells.map(|(cell, (still, side))| {
        let camera = Camera { target: still.target, yaw: still.yaw + side, pitch: 0.2, distance: 0.0 };
        let mut view =
            View::new(camera.backed_to_show([-1.0, 1.0].map(|end| still.target + Vec3::Y * end), 1.0));
        view.viewport = Viewport { corner: UVec2::new(cell % columns, cell / columns) * size, size };
        for (name, palette, morphs, placement) in &still.pieces {
            view.figures.push(Figure { model: &models[name], palette, morphs, placement: *placement });
        }
        view
    });
    let picture = Picture { views: views.collect(), marks: Vec::new() };
    let image = renderer
        .image(&picture, UVec2::new(columns, (picture.views.len() as u32).div_ceil(columns)) * size)
        .unwrap();
    let out = setting("OUT", "strips.png");
    std::fs::write(&out, if out.ends_with("png") { super::png(image) } else { super::jpeg(image) }.unwrap())
        .unwrap();
}
