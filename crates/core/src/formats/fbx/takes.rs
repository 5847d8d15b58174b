//! FBX's animation stacks, with their layers, Euler curves and pivots worked into a key on every frame.

use gltf::json::animation::{Interpolation, Property};
use gltf::json::{Accessor, Index};
use serde_json::json;

use super::scene::{allocator, index, quaternion, refusal, vector};
use crate::Result;
use crate::formats::gltf::{Builder, Channel, Usage};
use crate::formats::limits;
use crate::motion::{continuous, frame_times};

const USUAL_RATE: f64 = 30.0;
/// FBX keys a blend shape in percent.
const FULL_WEIGHT: f64 = 100.0;

/// A mesh's node in the GLB, and its morph targets' channels.
pub(super) type Morphed<'a> = (usize, Vec<&'a ufbx::BlendChannel>);

pub(super) fn add(glb: &mut Builder, scene: &ufbx::Scene, morphed: &[Morphed]) -> Result<()> {
    let rate = Some(scene.settings.frames_per_second).filter(|rate| (1.0..=240.0).contains(rate));
    let rate = rate.unwrap_or(USUAL_RATE);
    let (mut takes, mut keys) = (Vec::new(), 0_usize);
    for stack in &scene.anim_stacks {
        let options = ufbx::BakeOpts {
            temp_allocator: allocator(),
            result_allocator: allocator(),
            resample_rate: rate,
            ..ufbx::BakeOpts::default()
        };
        let baked = ufbx::bake_anim(scene, &stack.anim, options).map_err(|error| refusal(&error))?;
        let (start, end) = match stack.time_end > stack.time_begin {
            true => (stack.time_begin, stack.time_end),
            false => (baked.key_time_min, baked.key_time_max.max(baked.key_time_min)),
        };
        let frames = (((end - start) * rate).round() as usize).saturating_add(1);
        let tracks = baked.nodes.len() + morphed.iter().map(|(_, channels)| channels.len()).sum::<usize>();
        limits::check_frames(frames, tracks)?;
        keys = keys.saturating_add(frames.saturating_mul(tracks.max(1)));
        limits::at_most(keys, limits::JOINT_FRAMES, "joint frames")?;
        let mut take = AnimationWriter::new(glb, start, end, rate)?;
        take.add_nodes(scene, &baked)?;
        morphed.iter().try_for_each(|mesh| take.add_weights(mesh, &baked))?;
        if !take.channels.is_empty() {
            takes.push((frames <= 2, &*stack.element.name, take.channels));
        }
    }
    // Exporters put a T-pose before the motion, and the first take is the one that plays by default.
    takes.sort_by_key(|&(is_pose, ..)| is_pose);
    for (_, name, channels) in takes {
        glb.animation(name, &channels, &json!({ "rate": rate }));
    }
    Ok(())
}

struct AnimationWriter<'a> {
    glb: &'a mut Builder,
    /// Of each frame, on the file's own clock.
    times: Vec<f64>,
    /// The accessors of every frame's time, and of the first's alone.
    inputs: [Index<Accessor>; 2],
    channels: Vec<Channel>,
}

impl<'a> AnimationWriter<'a> {
    fn new(glb: &'a mut Builder, start: f64, end: f64, rate: f64) -> Result<Self> {
        let grid = frame_times((end - start) as f32, rate as f32);
        let rows: Vec<[f32; 1]> = grid.iter().map(|&time| [time]).collect();
        let inputs = [glb.rows(&rows, Usage::Times)?, glb.rows(&rows[..1], Usage::Times)?];
        let times = grid.iter().map(|&time| start + f64::from(time)).collect();
        Ok(Self { glb, times, inputs, channels: Vec::new() })
    }

    fn add_nodes(&mut self, scene: &ufbx::Scene, baked: &ufbx::BakedAnim) -> Result<()> {
        for keys in &baked.nodes {
            let Some(node) = scene.nodes.get(keys.typed_id as usize).filter(|node| !node.is_root) else {
                continue;
            };
            for (path, keys) in
                [(Property::Translation, &keys.translation_keys), (Property::Scale, &keys.scale_keys)]
            {
                if !keys.is_empty() {
                    let values = self.times.iter().map(|&time| vector(ufbx::evaluate_baked_vec3(keys, time)));
                    self.add_track(index(node), path, values.map(Into::into).collect::<Vec<[f32; 3]>>())?;
                }
            }
            if !keys.rotation_keys.is_empty() {
                let turn = |&time: &f64| quaternion(ufbx::evaluate_baked_quat(&keys.rotation_keys, time));
                let turns = continuous(self.times.iter().map(turn));
                self.add_track(
                    index(node),
                    Property::Rotation,
                    turns.iter().map(|turn| turn.to_array()).collect(),
                )?;
            }
        }
        Ok(())
    }

    /// A track that never changes gets one key, but for the first, which gives the take its length.
    fn add_track<const N: usize>(
        &mut self,
        node: usize,
        path: Property,
        mut rows: Vec<[f32; N]>,
    ) -> Result<()> {
        let is_constant = !self.channels.is_empty() && rows.iter().all(|row| *row == rows[0]);
        if is_constant {
            rows.truncate(1);
        }
        self.add_channel(node, path, self.inputs[usize::from(is_constant)], &rows)
    }

    fn add_weights(&mut self, (node, channels): &Morphed, baked: &ufbx::BakedAnim) -> Result<()> {
        let keys = |channel: &&ufbx::BlendChannel| {
            let element = baked.elements.iter().find(|one| one.element_id == channel.element.element_id)?;
            element.props.iter().find(|one| &*one.name == "DeformPercent" && !one.keys.is_empty())
        };
        let curves: Vec<Option<&ufbx::BakedProp>> = channels.iter().map(keys).collect();
        if curves.iter().all(Option::is_none) {
            return Ok(());
        }
        let weights = self.times.iter().flat_map(|&time| {
            channels.iter().zip(&curves).map(move |(channel, curve)| {
                let keyed = curve.map(|curve| ufbx::evaluate_baked_vec3(&curve.keys, time).x / FULL_WEIGHT);
                [keyed.unwrap_or(channel.weight) as f32]
            })
        });
        self.add_channel(*node, Property::MorphTargetWeights, self.inputs[0], &weights.collect::<Vec<_>>())
    }

    fn add_channel<const N: usize>(
        &mut self,
        node: usize,
        path: Property,
        input: Index<Accessor>,
        rows: &[[f32; N]],
    ) -> Result<()> {
        let output = self.glb.rows(rows, Usage::Other)?;
        self.channels.push(Channel { node, path, input, output, interpolation: Interpolation::Linear });
        Ok(())
    }
}
