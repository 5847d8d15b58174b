//! Every Khronos sample, posed by Akimbo and by the specification's own formulas over the `gltf` crate's readers.

use std::collections::BTreeSet;
use std::path::Path;

use akimbo_testing::shared;
use base64::Engine;
use glam::{Mat4, Quat, Vec3, Vec4};
use gltf::animation::util::ReadOutputs;
use gltf::animation::{Channel, Interpolation};

use super::{gltf_files, with_file};
use crate::formats::file;

struct Sample {
    document: gltf::Document,
    buffers: Vec<Vec<u8>>,
}

#[derive(Clone)]
struct State {
    parts: (Vec3, Quat, Vec3),
    weights: Vec<f32>,
}

impl Sample {
    fn read(path: &Path) -> Self {
        let gltf::Gltf { document, blob } =
            gltf::Gltf::from_slice_without_validation(&file::read(path).unwrap()).unwrap();
        let bytes = |buffer: gltf::Buffer| match buffer.source() {
            gltf::buffer::Source::Bin => blob.clone().unwrap(),
            gltf::buffer::Source::Uri(uri) => match uri.split_once(";base64,") {
                Some((_, data)) => base64::engine::general_purpose::STANDARD.decode(data).unwrap(),
                None => file::read(&path.with_file_name(uri)).unwrap(),
            },
        };
        Self { buffers: document.buffers().map(bytes).collect(), document }
    }

    /// Appendix C, for the `part`th of the `parts` values that each key has.
    fn value(&self, channel: &Channel, keys: &[Vec4], (part, parts): (usize, usize), time: f32) -> Vec4 {
        let times: Vec<f32> =
            channel.reader(|buffer| Some(&self.buffers[buffer.index()])).read_inputs().unwrap().collect();
        let is_rotation = channel.target().property() == gltf::animation::Property::Rotation;
        let k = times.iter().rposition(|&key| key <= time).unwrap_or(0);
        let next = (k + 1).min(times.len() - 1);
        let span = times[next] - times[k];
        let t = if span > 0.0 { ((time - times[k]) / span).max(0.0) } else { 0.0 };
        let key = |index: usize| keys[index * parts + part];
        match channel.sampler().interpolation() {
            Interpolation::Step => key(k),
            Interpolation::Linear
                if is_rotation && key(k).normalize().dot(key(next).normalize()).abs() < 0.99999 =>
            {
                let (a, b) = (key(k).normalize(), key(next).normalize());
                let angle = a.dot(b).abs().acos();
                (a * (angle * (1.0 - t)).sin() + b * a.dot(b).signum() * (angle * t).sin()) / angle.sin()
            }
            Interpolation::Linear if is_rotation => {
                key(k).lerp(key(next) * key(k).dot(key(next)).signum(), t)
            }
            Interpolation::Linear => key(k).lerp(key(next), t),
            Interpolation::CubicSpline => {
                (2.0 * t.powi(3) - 3.0 * t * t + 1.0) * key(3 * k + 1)
                    + span * (t.powi(3) - 2.0 * t * t + t) * key(3 * k + 2)
                    + (-2.0 * t.powi(3) + 3.0 * t * t) * key(3 * next + 1)
                    + span * (t.powi(3) - t * t) * key(3 * next)
            }
        }
    }

    fn states(&self, take: Option<usize>, time: f32) -> Vec<State> {
        let saved = |node: gltf::Node| {
            let (translation, rotation, scale) = node.transform().decomposed();
            let targets =
                node.mesh().and_then(|mesh| mesh.primitives().map(|one| one.morph_targets().len()).max());
            let weights = node.weights().or(node.mesh().and_then(|mesh| mesh.weights()));
            State {
                parts: (scale.into(), Quat::from_array(rotation).normalize(), translation.into()),
                weights: weights.map_or(vec![0.0; targets.unwrap_or(0)], <[f32]>::to_vec),
            }
        };
        let mut states: Vec<State> = self.document.nodes().map(saved).collect();
        let raw = &self.document.as_json().animations;
        for animation in self.document.animations().filter(|animation| Some(animation.index()) == take) {
            let channels = animation.channels().zip(&raw[animation.index()].channels);
            for (channel, _) in
                channels.filter(|(_, raw)| raw.target.node.value() < states.len()).collect::<Vec<_>>()
            {
                let state = &mut states[channel.target().node().index()];
                let at = |keys: Vec<Vec4>| self.value(&channel, &keys, (0, 1), time);
                let vector = |key: [f32; 3]| Vec3::from(key).extend(0.0);
                match channel.reader(|buffer| Some(&self.buffers[buffer.index()])).read_outputs().unwrap() {
                    ReadOutputs::Scales(keys) => state.parts.0 = at(keys.map(vector).collect()).truncate(),
                    ReadOutputs::Translations(keys) => {
                        state.parts.2 = at(keys.map(vector).collect()).truncate()
                    }
                    ReadOutputs::Rotations(keys) => {
                        state.parts.1 =
                            Quat::from_vec4(at(keys.into_f32().map(Vec4::from).collect()).normalize());
                    }
                    ReadOutputs::MorphTargetWeights(keys) => {
                        let (keys, count): (Vec<Vec4>, _) =
                            (keys.into_f32().map(Vec4::splat).collect(), state.weights.len());
                        state.weights = (0..count)
                            .map(|target| self.value(&channel, &keys, (target, count), time).x)
                            .collect();
                    }
                }
            }
        }
        states
    }

    /// The middle of every triangle, in the order of the nodes.
    fn middles(&self, states: &[State]) -> Vec<Vec3> {
        let mut world = vec![None; states.len()];
        let scene = self.document.default_scene().or(self.document.scenes().next()).unwrap();
        let mut open: Vec<(gltf::Node, Mat4)> = scene.nodes().map(|node| (node, Mat4::IDENTITY)).collect();
        while let Some((node, above)) = open.pop() {
            let (scale, rotation, translation) = states[node.index()].parts;
            let matrix = above * Mat4::from_scale_rotation_translation(scale, rotation, translation);
            world[node.index()] = Some(matrix);
            open.extend(node.children().map(|child| (child, matrix)));
        }
        let data = |buffer: gltf::Buffer| Some(&self.buffers[buffer.index()][..]);
        let mut middles = Vec::new();
        for node in self.document.nodes().filter(|node| world[node.index()].is_some()) {
            for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
                let reader = primitive.reader(data);
                let mut positions: Vec<Vec3> = reader.read_positions().unwrap().map(Vec3::from).collect();
                for ((shifts, ..), weight) in reader.read_morph_targets().zip(&states[node.index()].weights) {
                    positions
                        .iter_mut()
                        .zip(shifts.into_iter().flatten())
                        .for_each(|(at, shift)| *at += Vec3::from(shift) * weight);
                }
                let mut matrices = vec![world[node.index()].unwrap(); positions.len()];
                if let Some((skin, joints)) = node.skin().zip(reader.read_joints(0)) {
                    let binds = skin.reader(data).read_inverse_bind_matrices().into_iter().flatten();
                    let binds = binds
                        .map(|bind| Mat4::from_cols_array_2d(&bind))
                        .chain(std::iter::repeat(Mat4::IDENTITY));
                    let palette: Vec<Mat4> = skin
                        .joints()
                        .zip(binds)
                        .map(|(joint, bind)| world[joint.index()].unwrap() * bind)
                        .collect();
                    let blend = |(joints, weights): ([u16; 4], [f32; 4])| {
                        (0..4).map(|n| palette[usize::from(joints[n])] * weights[n]).sum::<Mat4>()
                            / weights.iter().sum::<f32>()
                    };
                    matrices = joints
                        .into_u16()
                        .zip(reader.read_weights(0).unwrap().into_f32())
                        .map(blend)
                        .collect();
                }
                let indices: Vec<u32> = match reader.read_indices() {
                    Some(indices) => indices.into_u32().collect(),
                    None => (0..positions.len() as u32).collect(),
                };
                let at =
                    |&vertex: &u32| matrices[vertex as usize].transform_point3(positions[vertex as usize]);
                middles.extend(indices.chunks(3).map(|corners| corners.iter().map(at).sum::<Vec3>() / 3.0));
            }
        }
        middles
    }
}

/// As [`Sample::middles`], less the joint that sets a humanoid upright.
fn akimbos_middles(path: &Path, take: Option<usize>, share: f32) -> (f32, Vec<Vec3>) {
    let both = with_file(path, |file| {
        Ok((file.character()?, take.map(|take| file.clip(Some(&file.takes()[take]))).transpose()?))
    });
    let (character, clip) = both.unwrap();
    let (skeleton, time) = (&character.skeleton, clip.as_ref().map_or(0.0, |clip| clip.duration() * share));
    let mut pose = clip.as_ref().map_or_else(|| skeleton.rest_pose(), |clip| clip.pose_at(time));
    if skeleton.joints()[0].name == "Upright" {
        pose[0] = crate::rig::Transform::IDENTITY;
    }
    let palette: Vec<_> = skeleton
        .to_model(&pose)
        .iter()
        .zip(skeleton.rest_model())
        .map(|(at, rest)| *at * rest.inverse())
        .collect();
    let mut middles = Vec::new();
    for mesh in &character.meshes {
        let mut positions = mesh.positions.clone();
        for morph in &mesh.morphs {
            let curve = clip.iter().flat_map(|clip| &clip.morphs).find(|(name, _)| *name == morph.name);
            let weight = curve.map_or(0.0, |(_, curve)| curve.sample(time) - morph.saved);
            morph.shifts.iter().for_each(|&(vertex, shift)| positions[vertex as usize] += shift * weight);
        }
        let at = |vertex: u32| {
            mesh.influences[vertex as usize].blend(&palette).transform_point3(positions[vertex as usize])
        };
        middles.extend(mesh.triangles().map(|corners| corners.map(at).iter().sum::<Vec3>() / 3.0));
    }
    (time, middles)
}

#[test]
fn every_interpolation_skin_and_morph_poses_the_triangles_as_the_specification_says() {
    let Some(folder) = shared("data/gltf") else { return };
    let (mut faults, mut kinds, mut takes) = (Vec::new(), BTreeSet::new(), 0);
    for path in gltf_files(&folder) {
        let name = path.strip_prefix(&folder).unwrap().display().to_string();
        // The crate reads no quantized positions, and no channel without a node.
        if ["Draco", "Quantized", "NodeMisc_08"].iter().any(|word| name.contains(word)) {
            continue;
        }
        let sample = Sample::read(&path);
        for animation in sample.document.animations() {
            takes += 1;
            kinds.extend(
                animation
                    .channels()
                    .map(|one| format!("{:?} {:?}", one.sampler().interpolation(), one.target().property())),
            );
            for share in [0.0, 0.31, 0.83] {
                let (time, ours) = akimbos_middles(&path, Some(animation.index()), share);
                let theirs = sample.middles(&sample.states(Some(animation.index()), time));
                let size = theirs.iter().map(|middle| middle.length()).fold(0.0, f32::max);
                let miss = ours.iter().zip(&theirs).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max);
                if ours.len() != theirs.len() || miss > 1e-3 * size {
                    faults.push(format!("{name}, take {} at {time} s: {miss} of {size}", animation.index()));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
    assert!(takes > 60 && kinds.len() >= 10, "{takes} takes of {kinds:?}");
}
