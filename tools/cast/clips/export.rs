//! Writes baked frames as a small GLB: few keys, shared key times, 16-bit rotations and 8-bit morph weights.

use std::collections::BTreeMap;

use akimbo_core::Result;
use akimbo_core::formats::gltf::{Builder, Channel, MeshBuilder, Usage, describe};
use akimbo_core::rig::Side;
use gltf::json::animation::{Interpolation, Property};
use gltf::json::mesh::Semantic;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Node};
use serde_json::json;

use super::bake::RATE;
use super::pose::{Pose, Sided};
use super::rotation::Rotation;
use super::script::Script;
use crate::skeleton::{JOINTS, Skeleton, id, is_under};

/// A twist joint that never turns further than this gets no track.
const UNSEEN_TWIST_DEGREES: f32 = 9.0;

/// A value on every frame, and how far dropping keys may move any of its numbers.
struct Track {
    node: usize,
    path: Property,
    frames: Vec<Vec<f32>>,
    tolerance: f32,
}

pub fn glb(script: &Script, poses: &[Pose]) -> Vec<u8> {
    crate::export::glb(Skeleton::neutral(), |glb| animate(glb, script, poses))
}

fn animate(glb: &mut Builder, script: &Script, poses: &[Pose]) -> Result<()> {
    let hips = id("hips");
    let mut groups: BTreeMap<usize, Vec<Track>> = BTreeMap::new();
    for joint in 0..JOINTS {
        let (group, degrees) = group(joint);
        let track = rotations(joint, poses, degrees);
        let is_twist = !Skeleton::neutral().joints[joint].is_humanoid();
        let unseen = if is_twist { UNSEEN_TWIST_DEGREES } else { degrees };
        if poses.iter().any(|pose| pose.local[joint].degrees() > unseen) {
            // Tracks that keep still need one key, and share it.
            groups.entry(if track.is_still() { JOINTS } else { group }).or_default().push(track);
        }
    }
    let frames = poses.iter().map(|pose| pose.at[hips].to_array().to_vec()).collect();
    let travel = Track { node: hips, path: Property::Translation, frames, tolerance: 0.0004 };
    groups.entry(hips).or_default().push(travel);
    groups.insert(JOINTS + 1, vec![face(glb, script, poses)]);

    let mut channels = Vec::new();
    for (&group, tracks) in &groups {
        let kept = if group == JOINTS { vec![0] } else { kept_frames(tracks) };
        let times: Vec<[f32; 1]> = kept.iter().map(|&frame| [frame as f32 / RATE]).collect();
        let input = glb.rows(&times, Usage::Times)?;
        for track @ &Track { node, path, .. } in tracks {
            let output = track.add_keys(glb, &kept)?;
            channels.push(Channel { node, path, input, output, interpolation: Interpolation::Linear });
        }
    }
    glb.animation(script.name, &channels, &json!({ "rate": RATE }));
    share_one_view(glb);
    Ok(())
}

/// A buffer view for each accessor would make the file a tenth larger.
fn share_one_view(glb: &mut Builder) {
    let mut views = std::mem::take(&mut glb.root.buffer_views);
    for accessor in &mut glb.root.accessors {
        let Some(view) = &mut accessor.buffer_view else { continue };
        accessor.byte_offset = views[view.value()].byte_offset;
        *view = Index::new(0);
    }
    let mut whole = views.pop().expect("a clip has keys");
    whole.byte_length.0 += whole.byte_offset.take().unwrap_or_default().0;
    glb.root.push(whole);
}

/// The joint whose key times this one shares, and the degrees by which it may stray.
fn group(joint: usize) -> (usize, f32) {
    for limbs in Side::BOTH.map(Side::limbs) {
        let parts = [(limbs.arm[2], 2.0), (limbs.collar, 0.33), (limbs.leg[0], 0.16), (limbs.eye, 0.6)];
        if let Some(&part) =
            parts.iter().find(|(top, _)| is_under(*top, joint) && (joint, *top) != (limbs.arm[2], joint))
        {
            return part;
        }
    }
    match joint {
        _ if joint == id("jaw") => (joint, 0.4),
        _ if is_under(id("spine"), joint) => (id("spine"), 0.14),
        _ => (id("hips"), 0.06),
    }
}

fn rotations(joint: usize, poses: &[Pose], degrees: f32) -> Track {
    let mut last = Rotation::IDENTITY.to_array();
    let frames = poses.iter().map(|pose| {
        let next = pose.local[joint].to_array();
        let is_flipped = next.iter().zip(last).map(|(a, b)| a * b).sum::<f32>() < 0.0;
        last = next.map(|part| if is_flipped { -part } else { part });
        last.to_vec()
    });
    let tolerance = degrees.to_radians() / 2.0;
    Track { node: joint, path: Property::Rotation, frames: frames.collect(), tolerance }
}

/// glTF animates morph targets only on a mesh, so the face is one empty triangle that names them.
fn face(glb: &mut Builder, script: &Script, poses: &[Pose]) -> Track {
    let names: Vec<&str> = script.face.keys().copied().collect();
    let (zeros, mut mesh) =
        (glb.root.push(describe(&[[0.0_f32; 3]; 3], Usage::Positions)), MeshBuilder::default());
    mesh.attributes.insert(Valid(Semantic::Positions), zeros);
    names.iter().for_each(|name| mesh.target(name, zeros, 0.0));
    mesh.primitive(None, None);
    let mesh = Some(mesh.finish(glb, None));
    let node = glb.root.push(Node { name: Some("face".to_owned()), mesh, ..Node::default() }).value();
    let weights = |frame: usize| {
        let time = script.timing.within(frame as f32 / RATE);
        names.iter().map(|name| script.morph(name, time, &poses[frame])).collect()
    };
    let frames = (0..poses.len()).map(weights).collect();
    Track { node, path: Property::MorphTargetWeights, frames, tolerance: 0.02 }
}

impl Track {
    fn add_keys(&self, glb: &mut Builder, kept: &[usize]) -> Result<Index<Accessor>> {
        let values = kept.iter().flat_map(|&frame| self.frames[frame].iter().copied());
        match self.path {
            Property::Rotation => {
                let parts: Vec<i16> = values.map(|part| (part * 32767.0).round() as i16).collect();
                glb.rows(parts.as_chunks::<4>().0, Usage::Other)
            }
            Property::MorphTargetWeights => glb.rows(
                &values.map(|weight| [(weight * 255.0).round() as u8]).collect::<Vec<_>>(),
                Usage::Other,
            ),
            _ => glb.rows(values.collect::<Vec<_>>().as_chunks::<3>().0, Usage::Other),
        }
    }

    fn is_still(&self) -> bool {
        let strays =
            |frame: &Vec<f32>| frame.iter().zip(&self.frames[0]).any(|(a, b)| (a - b).abs() > self.tolerance);
        !self.frames.iter().any(strays)
    }

    /// Whether a straight line between two frames stays close to those between.
    fn is_straight(&self, from: usize, to: usize) -> bool {
        (from + 1..to).all(|frame| {
            let share = (frame - from) as f32 / (to - from) as f32;
            let line = self.frames[from].iter().zip(&self.frames[to]).map(|(a, b)| a + (b - a) * share);
            line.zip(&self.frames[frame]).all(|(line, value)| (line - value).abs() <= self.tolerance)
        })
    }
}

fn kept_frames(tracks: &[Track]) -> Vec<usize> {
    let last = tracks[0].frames.len() - 1;
    let next = |&from: &usize| {
        (from + 1..=last).take_while(|&to| tracks.iter().all(|track| track.is_straight(from, to))).last()
    };
    std::iter::successors(Some(0), next).collect()
}
