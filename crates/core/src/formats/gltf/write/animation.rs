//! A clip's curves as the channels of one animation.

use std::sync::Arc;

use glam::Vec3;
use gltf::json::animation::{self, Property};
use gltf::json::{Accessor, Index};
use serde_json::Value;

use super::builder::{Builder, Channel, Usage};
use super::morphs::Weights;
use crate::Result;
use crate::motion::{Clip, Curve, Interpolation, Keyed};
use crate::rig::Transform;

/// By joint, `joints` are the nodes and `rests` their transforms. `morphed` lists each mesh's node with its morph targets.
pub(super) fn add(
    glb: &mut Builder,
    clip: &Clip,
    joints: &[Option<usize>],
    rests: &[Transform],
    morphed: &[(usize, Weights)],
) -> Result<()> {
    let mut channels = Channels { glb, frames: clip.frame_times(), inputs: Vec::new(), entries: Vec::new() };
    for (node, curves) in joints.iter().zip(&clip.joints).filter_map(|(&node, curves)| Some((node?, curves)))
    {
        channels
            .add_curve(node, Property::Translation, curves.translation.as_ref(), |value| value.to_array())?;
        channels.add_curve(node, Property::Rotation, curves.rotation.as_ref(), |value| value.to_array())?;
        channels.add_curve(node, Property::Scale, curves.scale.as_ref(), |value| value.to_array())?;
    }
    for (node, morphs) in morphed {
        channels.add_weights(*node, morphs, clip)?;
    }
    if let Some((root, node)) = joints.iter().enumerate().find_map(|(joint, &node)| Some((joint, node?))) {
        let at_rest = Curve::constant(rests[root].scale);
        let scale = clip.joints.get(root).and_then(|curves| curves.scale.as_ref());
        channels.hold_to_the_end(node, scale.unwrap_or(&at_rest), clip)?;
    }
    channels.glb.animation(&clip.name, &channels.entries, &Value::Null);
    Ok(())
}

struct Channels<'a> {
    glb: &'a mut Builder,
    /// The times at which a cubic curve is resampled.
    frames: Arc<[f32]>,
    /// The key times written so far, with their accessors. Most curves share theirs.
    inputs: Vec<(Arc<[f32]>, Index<Accessor>)>,
    entries: Vec<Channel>,
}

impl Channels<'_> {
    fn add_curve<T: Keyed, const N: usize>(
        &mut self,
        node: usize,
        path: Property,
        curve: Option<&Curve<T>>,
        row: impl Fn(&T) -> [f32; N],
    ) -> Result<()> {
        let Some(curve) = curve.map(|curve| curve.without_splines(&self.frames)) else { return Ok(()) };
        let rows: Vec<_> = curve.values().iter().map(row).collect();
        self.add(node, path, curve.times(), &rows, curve.interpolation())
    }

    /// glTF keys all of a mesh's targets together, so each is sampled at the key times of all.
    fn add_weights(&mut self, node: usize, morphs: &Weights, clip: &Clip) -> Result<()> {
        let curve_of = |(morph, _): &(String, f32)| clip.morphs.iter().find(|(name, _)| name == morph);
        let curves: Vec<Option<&Curve<f32>>> = morphs.iter().map(|morph| Some(&curve_of(morph)?.1)).collect();
        let mut times: Vec<f32> = curves.iter().flatten().flat_map(|curve| curve.times().to_vec()).collect();
        if times.is_empty() {
            return Ok(());
        }
        let all = |kind| curves.iter().flatten().all(|curve| curve.interpolation() == kind);
        let stepped = all(Interpolation::Step);
        if !stepped && !all(Interpolation::Linear) {
            times.extend(self.frames.iter());
        }
        times.sort_by(f32::total_cmp);
        times.dedup();
        let weights_at = |&time| {
            let played = curves.iter().map(move |curve| curve.map_or(0.0, |curve| curve.sample(time)));
            played.zip(morphs).map(|(weight, (_, saved))| [saved + weight])
        };
        let rows: Vec<_> = times.iter().flat_map(weights_at).collect();
        let interpolation = if stepped { Interpolation::Step } else { Interpolation::Linear };
        self.add(node, Property::MorphTargetWeights, &times.into(), &rows, interpolation)
    }

    /// An animation lasts until its last key. If no key lies at the clip's end, the root's scale gets one.
    fn hold_to_the_end(&mut self, root: usize, scale: &Curve<Vec3>, clip: &Clip) -> Result<()> {
        const SAME_KEY_S: f32 = 1e-5;
        if self.inputs.iter().any(|(times, _)| times.iter().any(|&time| time >= clip.duration - SAME_KEY_S)) {
            return Ok(());
        }
        let held = scale.excerpt(0.0, clip.duration, &self.frames);
        let (mut times, mut rows) = (held.times().to_vec(), held.values().to_vec());
        if times.iter().all(|&time| time < clip.duration) {
            times.push(clip.duration);
            rows.push(held.sample(clip.duration));
        }
        self.entries.retain(|channel| (channel.node, channel.path) != (root, Property::Scale));
        self.add(
            root,
            Property::Scale,
            &times.into(),
            bytemuck::cast_slice::<_, [f32; 3]>(&rows),
            held.interpolation(),
        )
    }

    fn add<const N: usize>(
        &mut self,
        node: usize,
        path: Property,
        times: &Arc<[f32]>,
        rows: &[[f32; N]],
        interpolation: Interpolation,
    ) -> Result<()> {
        let (input, output) = (self.input(times)?, self.glb.rows(rows, Usage::Other)?);
        let interpolation = match interpolation {
            Interpolation::Step => animation::Interpolation::Step,
            _ => animation::Interpolation::Linear,
        };
        self.entries.push(Channel { node, path, input, output, interpolation });
        Ok(())
    }

    fn input(&mut self, times: &Arc<[f32]>) -> Result<Index<Accessor>> {
        if let Some(&(_, accessor)) = self.inputs.iter().find(|(known, _)| known == times) {
            return Ok(accessor);
        }
        // A curve may cut with two keys at one time, but glTF's times must rise.
        let rising = times.iter().scan(0.0_f32, |earliest, &time| {
            let time = time.max(*earliest);
            *earliest = time.next_up();
            Some([time])
        });
        let accessor = self.glb.rows(&rising.collect::<Vec<_>>(), Usage::Times)?;
        self.inputs.push((Arc::clone(times), accessor));
        Ok(accessor)
    }
}
