//! Writes baked frames as a small GLB: few keys, shared key times, 16-bit rotations and 8-bit morph weights.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::bake::RATE;
use super::pose::{Pose, Side, is_under};
use super::script::Script;
use super::turn::Turn;
use crate::glb::Glb;
use crate::skeleton::{JOINTS, Skeleton, id};

/// A twist joint that never turns further than this gets no track.
const UNSEEN_TWIST_DEGREES: f32 = 9.0;

/// A value on every frame, and how far dropping keys may move any of its numbers.
struct Track {
    node: usize,
    path: &'static str,
    frames: Vec<Vec<f32>>,
    tolerance: f32,
}

pub fn glb(script: &Script, poses: &[Pose]) -> Vec<u8> {
    let mut glb = Glb::new(Skeleton::neutral());
    let hips = id("hips");
    let mut groups: BTreeMap<usize, Vec<Track>> = BTreeMap::new();
    for joint in 0..JOINTS {
        let (group, degrees) = group(joint);
        let track = rotations(joint, poses, degrees);
        let is_twist = !Skeleton::neutral().joints[joint].is_humanoid;
        let unseen = if is_twist { UNSEEN_TWIST_DEGREES } else { degrees };
        if poses.iter().any(|pose| pose.local[joint].degrees() > unseen) {
            // Tracks that keep still need one key, and share it.
            groups.entry(if track.is_still() { JOINTS } else { group }).or_default().push(track);
        }
    }
    let frames = poses.iter().map(|pose| pose.at[hips].to_array().to_vec()).collect();
    groups.entry(hips).or_default().push(Track {
        node: hips,
        path: "translation",
        frames,
        tolerance: 0.0004,
    });
    groups.insert(JOINTS + 1, vec![face(&mut glb, script, poses)]);

    let mut keys = Keys::default();
    for (&group, tracks) in &groups {
        let kept = if group == JOINTS { vec![0] } else { kept_frames(tracks) };
        keys.add(&mut glb, tracks, &kept);
    }
    glb.view(&keys.bytes, None);
    let Keys { channels, samplers, .. } = keys;
    let animation = json!({ "name": script.name, "channels": channels, "samplers": samplers, "extras": { "rate": RATE } });
    glb.push("animations", animation);
    glb.finish()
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
    let mut last = Turn::NONE.to_array();
    let frames = poses.iter().map(|pose| {
        let next = pose.local[joint].to_array();
        let is_flipped = next.iter().zip(last).map(|(a, b)| a * b).sum::<f32>() < 0.0;
        last = next.map(|part| if is_flipped { -part } else { part });
        last.to_vec()
    });
    Track { node: joint, path: "rotation", frames: frames.collect(), tolerance: degrees.to_radians() / 2.0 }
}

/// glTF animates morph targets only on a mesh, so the face is one empty triangle that names them.
fn face(glb: &mut Glb, script: &Script, poses: &[Pose]) -> Track {
    let zero = [0, 0, 0];
    glb.push(
        "accessors",
        json!({ "componentType": 5126, "type": "VEC3", "count": 3, "min": zero, "max": zero }),
    );
    let (names, empty): (Vec<&str>, _) = (script.face.keys().copied().collect(), json!({ "POSITION": 0 }));
    let primitive = json!({ "attributes": empty, "targets": vec![&empty; names.len()] });
    glb.push("meshes", json!({ "primitives": [primitive], "extras": { "targetNames": names } }));
    let node = glb.push("nodes", json!({ "name": "face", "mesh": 0 }));
    glb.document["scenes"][0]["nodes"] = json!([0, node]);
    let weights = |frame: usize| {
        let time = script.timing.within(frame as f32 / RATE);
        names.iter().map(|name| script.morph(name, time, &poses[frame])).collect()
    };
    Track { node, path: "weights", frames: (0..poses.len()).map(weights).collect(), tolerance: 0.02 }
}

impl Track {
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

/// The animation while it is written. All its accessors lie in one buffer view.
#[derive(Default)]
struct Keys {
    bytes: Vec<u8>,
    channels: Vec<Value>,
    samplers: Vec<Value>,
}

impl Keys {
    fn add(&mut self, glb: &mut Glb, tracks: &[Track], kept: &[usize]) {
        let times: Vec<f32> = kept.iter().map(|&frame| frame as f32 / RATE).collect();
        let fields =
            json!({ "componentType": 5126, "type": "SCALAR", "min": [0], "max": [times[times.len() - 1]] });
        let input = self.accessor(glb, fields, kept.len(), times.iter().flat_map(|time| time.to_le_bytes()));
        for track in tracks {
            let values = kept.iter().flat_map(|&frame| track.frames[frame].iter().copied());
            let output = match track.path {
                "rotation" => {
                    let fields = json!({ "componentType": 5122, "type": "VEC4", "normalized": true });
                    let bytes = values.flat_map(|part| ((part * 32767.0).round() as i16).to_le_bytes());
                    self.accessor(glb, fields, kept.len(), bytes)
                }
                "weights" => {
                    let fields = json!({ "componentType": 5121, "type": "SCALAR", "normalized": true });
                    let bytes = values.map(|weight| (weight * 255.0).round() as u8);
                    self.accessor(glb, fields, kept.len() * track.frames[0].len(), bytes)
                }
                _ => {
                    let fields = json!({ "componentType": 5126, "type": "VEC3" });
                    self.accessor(glb, fields, kept.len(), values.flat_map(f32::to_le_bytes))
                }
            };
            let target = json!({ "node": track.node, "path": track.path });
            self.channels.push(json!({ "sampler": self.samplers.len(), "target": target }));
            self.samplers.push(json!({ "input": input, "output": output }));
        }
    }

    fn accessor(
        &mut self,
        glb: &mut Glb,
        mut fields: Value,
        count: usize,
        bytes: impl Iterator<Item = u8>,
    ) -> usize {
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        fields["bufferView"] = json!(0);
        fields["byteOffset"] = json!(self.bytes.len());
        fields["count"] = json!(count);
        self.bytes.extend(bytes);
        glb.push("accessors", fields)
    }
}
