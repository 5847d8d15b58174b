//! The cost of a frame through each host's binding, as a ratio to the crate's in the same run.
//!
//! Each side samples the file's clip 240 times at 60 a second, and then times `correct` at `live` on `sumo` for copies of
//! those poses. It prints `ns` and the mean of its best of 40 rounds.

use std::process::Command;
use std::time::Instant;

use akimbo::{
    Animation, Body, Character, Clip, Corrector, Frame, HostBody, HostMesh, HostRigBuilder, Pose, Shape,
    Transform,
};

use crate::Result;

const TURNS: usize = 7;

pub fn run(file: &str, hosts: &[&str]) -> Result {
    let (mut corrector, poses) = prepare(file)?;
    let mut own = Vec::new();
    let mut ratios = vec![Vec::new(); hosts.len()];
    for turn in 0..TURNS {
        own.push(
            (0..40)
                .map(|_| round(&mut corrector, &poses))
                .try_fold(f64::MAX, |best, ns| ns.map(|ns| best.min(ns)))?,
        );
        for (host, ratios) in hosts.iter().zip(&mut ratios) {
            let (_, command) = host.split_once('=').ok_or("write NAME=COMMAND")?;
            let output = String::from_utf8(Command::new("sh").args(["-c", command]).output()?.stdout)?;
            let ns = output
                .lines()
                .find_map(|line| line.strip_prefix("ns "))
                .ok_or(format!("`{command}` gave no time"))?;
            ratios.push(ns.parse::<f64>()? / own[turn]);
        }
    }
    println!("Rust: {:.1} µs a frame, for {} nodes", median(own) / 1000.0, poses[0].len());
    for (host, ratios) in hosts.iter().zip(ratios) {
        println!("{}: {:.2} times that", host.split('=').next().unwrap_or_default(), median(ratios));
    }
    Ok(())
}

fn median(mut numbers: Vec<f64>) -> f64 {
    numbers.sort_by(f64::total_cmp);
    numbers[numbers.len() / 2]
}

fn round(corrector: &mut Corrector, poses: &[Vec<Transform>]) -> Result<f64> {
    let (mut copies, start) = (poses.to_vec(), Instant::now());
    copies.iter_mut().try_for_each(|pose| corrector.correct(pose, 1.0 / 60.0))?;
    Ok(start.elapsed().as_secs_f64() * 1e9 / poses.len() as f64)
}

fn prepare(file: &str) -> Result<(Corrector, Vec<Vec<Transform>>)> {
    let character = Character::load(file)?;
    let (neutral, mut frame) = (Body::new(&character, &Shape::default())?, Frame::new(&character));
    let joints = character.joint_names().zip(character.joint_parents()).zip(frame.transforms());
    let mut builder = joints
        .fold(HostRigBuilder::new(file), |builder, ((name, parent), rest)| builder.node(name, parent, rest));
    let inverse = |joint| glam::Mat4::from_cols_array_2d(&joint).inverse().to_cols_array_2d();
    for mesh in neutral.geometry() {
        builder = builder.mesh(HostMesh {
            skin: frame.joints().map(inverse).enumerate().collect(),
            positions: mesh.positions().to_vec(),
            triangles: mesh.triangles().collect(),
            weights: mesh.weights().flatten().collect(),
            joints: mesh.joints().flatten().collect(),
            ..HostMesh::default()
        });
    }
    let rig = builder.build()?;
    let (animation, mut pose) =
        (Animation::new(&character, &Clip::load(file, None)?, None)?, Pose::new(&character));
    let sample = |tick: u8| {
        animation.sample(f32::from(tick) / 60.0, &mut pose);
        frame.solve_uncorrected(&neutral, &pose);
        frame.transforms().collect()
    };
    Ok((
        Corrector::new(&HostBody::new(&rig, &rig.character().preset("sumo")?)?),
        (0..240).map(sample).collect(),
    ))
}
