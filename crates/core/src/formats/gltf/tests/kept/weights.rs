//! Weights beyond a vertex's strongest four.

use akimbo_testing::shared;
use glam::Vec3;

use super::plain::{Plain, index, list};
use super::{Desk, bake, body};
use crate::formats::gltf::Container::Glb;

/// The names of the joints that carry a vertex, with their weights in thousandths.
fn shares(file: &Plain, node: usize) -> Vec<Vec<(String, u32)>> {
    let node = &file.json["nodes"][node];
    let attributes = &file.json["meshes"][index(&node["mesh"])]["primitives"][0]["attributes"];
    let [joints, weights] = ["JOINTS", "WEIGHTS"]
        .map(|name| [0, 1].map(|set| file.rows(&attributes[format!("{name}_{set}")]).unwrap()));
    let name = |joint: f32| {
        file.json["nodes"][index(&file.json["skins"][index(&node["skin"])]["joints"][joint as usize])]["name"]
            .to_string()
    };
    let of_vertex = |vertex: usize| {
        let mut sums = std::collections::BTreeMap::new();
        for (&joint, &weight) in (0..2).flat_map(|set| joints[set][vertex].iter().zip(&weights[set][vertex]))
        {
            *sums.entry(name(joint)).or_insert(0.0) += weight;
        }
        sums.into_iter()
            .filter(|&(_, sum)| sum > 0.0023)
            .map(|(name, sum): (_, f32)| (name, (sum * 1e3 + 0.37) as u32))
            .collect()
    };
    (0..joints[0].len()).step_by(7).map(of_vertex).collect()
}

#[test]
fn a_garment_is_baked_with_all_of_them() {
    let (Some(eight), Some(male)) = (shared("cases/kept/eight.glb"), shared("cases/split-skin/whole.glb"))
    else {
        return;
    };
    let dressed = body(&male, "neutral", |shape| shape.wearing(eight.to_str().unwrap()));
    let (file, out) = (Plain::open(&eight), Desk::new().open("out.glb", &bake(&dressed, None, Glb)));
    let find = |file: &Plain, name: &str| {
        list(&file.json["nodes"]).iter().position(|node| node["name"] == name).unwrap()
    };
    let [was, is] =
        [(&file, "Mannequin"), (&out, "eight")].map(|(file, name)| shares(file, find(file, name)));
    let is_same = |(was, is): (&(String, u32), &(String, u32))| was.0 == is.0 && was.1.abs_diff(is.1) <= 1;
    assert!(was.iter().any(|shares| shares.len() > 4));
    assert!(was.iter().zip(&is).all(|(was, is)| was.len() == is.len() && was.iter().zip(is).all(is_same)));
}

#[test]
fn a_place_on_the_skin_is_posed_with_all_of_them() {
    let Some(path) = shared("cases/kept/eight.glb") else { return };
    let (file, body) = (Plain::open(&path), body(&path, "neutral", |shape| shape));
    let (mesh, skeleton) = (&body.character().data().meshes[0], body.skeleton());
    // Each joint is shifted by a vector of its own, so a vertex moves by their mean, as the file weighs them.
    let shift = |name: &str| {
        Vec3::from_array(
            [3, 5, 7].map(|prime| (name.bytes().map(usize::from).sum::<usize>() % prime) as f32 * 0.1),
        )
    };
    let palette: Vec<_> =
        skeleton.joints().iter().map(|joint| glam::Affine3A::from_translation(shift(&joint.name))).collect();
    let node = list(&file.json["nodes"]).iter().position(|node| node["mesh"] == 0).unwrap();
    let mut worst = [0.0_f32; 3];
    for (vertex, shares) in (0..).step_by(7).zip(shares(&file, node)) {
        let wanted: Vec3 =
            shares.iter().map(|(name, weight)| shift(name.trim_matches('"')) * *weight as f32 / 1e3).sum();
        let all: Vec3 = mesh
            .weights(vertex)
            .map(|(joint, weight)| Vec3::from(palette[joint.index()].translation) * weight)
            .sum();
        let wide =
            mesh.influence_at([vertex as u32; 3], Vec3::splat(1.0 / 3.0)).blend(&palette).translation.into();
        let four = mesh.influences[vertex].blend(&palette).translation.into();
        worst
            .iter_mut()
            .zip([all, wide, four])
            .for_each(|(worst, found)| *worst = worst.max(wanted.distance(found)));
    }
    assert!(worst[0] < 0.005 && worst[1] < 0.005 && worst[2] > 0.02, "{worst:?}");
}
