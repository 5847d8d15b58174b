//! One of a file's animations, with its keys exactly as they are stored.

use std::collections::BTreeMap;
use std::sync::Arc;

use gltf::json::animation::{self, Channel, Property, Sampler};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Animation, Index};

use super::json::{animated_node, item, parse_extras, valid};
use super::skeleton::Rig;
use super::tree::unit_rotation;
use super::{Document, vrm};
use crate::body::{Gaze, LOOKS};
use crate::formats::clip::FIRST_TAKE;
use crate::formats::limits;
use crate::motion::{Clip, Curve, Interpolation, JointCurves, MadeOn, lead_in, lead_in_warning};
use crate::{Error, Result};

/// Frames a second. A clip keyed more sparsely than the least gets a multiple of its own rate.
const LEAST_RATE: f32 = 24.0;
const USUAL_RATE: f32 = 30.0;
const GREATEST_RATE: f32 = 240.0;

pub(super) fn read(document: &Document, take: Option<&str>) -> Result<Clip> {
    let takes = document.takes();
    let (index, warning) = choose(takes, take)?;
    let (name, animation) = (&takes[index], &document.json.animations[index]);
    let rig = document.rig()?;
    let joints = vec![JointCurves::default(); rig.skeleton.len()];
    let first_key = |sampler: &Sampler| Some(document.rows::<1>(sampler.input).ok()?.first()?[0]);
    let inputs: BTreeMap<_, _> = animation.samplers.iter().map(|sampler| (sampler.input, sampler)).collect();
    let start = inputs.into_values().filter_map(first_key).fold(0.0, f32::min);
    let mut tracks = Tracks { document, rig, joints, morphs: BTreeMap::new(), start, times: BTreeMap::new() };
    for (number, channel) in animation.channels.iter().enumerate() {
        tracks
            .add(animation, channel)
            .map_err(|error| error.at(format!("take `{name}`, channel {number}")))?;
    }
    tracks.hold_saved_pose()?;
    tracks.add_looks();
    let Tracks { joints, morphs, times, .. } = tracks;
    let duration = times.values().filter_map(|times| times.last()).fold(0.0, |end, &time| time.max(end));
    let stated =
        parse_extras(&animation.extras)["rate"].as_f64().map(|rate| rate as f32).filter(|&rate| rate >= 1.0);
    let rate = stated.or_else(|| keyed_rate(times.values().max_by_key(|times| times.len())?));
    let rate = rate.unwrap_or(USUAL_RATE).min(GREATEST_RATE);
    limits::check_frames((duration * rate) as usize, joints.len() + morphs.len())?;
    let early = (start < 0.0)
        .then(|| format!("its keys start {:.2} s before 0, and are moved to start there", -start));
    let clip = Clip {
        name: name.clone(),
        skeleton: Arc::new(rig.skeleton.clone()),
        duration,
        rate,
        joints,
        morphs: morphs.into_iter().collect(),
        made_on: MadeOn::Skeleton,
        warnings: warning.into_iter().chain(early).collect(),
    };
    without_lead_in(rig.played(clip))
}

fn without_lead_in(clip: Clip) -> Result<Clip> {
    let rotations = clip.joints.iter().filter_map(|curves| curves.rotation.as_ref());
    let Some(times) = rotations.map(Curve::times).max_by_key(|times| times.len()) else { return Ok(clip) };
    let Some(count) = lead_in(&clip.skeleton, times, |key| clip.pose_at(times[key]), false) else {
        return Ok(clip);
    };
    let mut rest = clip.excerpt(times[count], clip.duration)?;
    rest.warnings.push(lead_in_warning(count));
    Ok(rest)
}

/// The take's index, and a warning if the choice was ours.
fn choose(takes: &[String], name: Option<&str>) -> Result<(usize, Option<String>)> {
    match (takes, name) {
        ([], _) => {
            Err(Error::new("this file holds no animation", "export it with one, or choose another clip"))
        }
        ([_], None) => Ok((0, None)),
        ([first, ..], None) => Ok((0, Some(format!("{FIRST_TAKE}, `{first}`, of {}", takes.join(", "))))),
        (_, Some(name)) => {
            match takes.iter().position(|take| take == name).or_else(|| only_like(takes, name)) {
                Some(index) => Ok((index, None)),
                None => Err(Error::unknown("take", name, takes.iter().map(String::as_str))),
            }
        }
    }
}

/// The one take of this name in any letter case, with or without the `Armature|` that Blender puts before it.
fn only_like(takes: &[String], name: &str) -> Option<usize> {
    let is_like = |take: &str| {
        [take, take.rsplit('|').next().unwrap_or(take)].iter().any(|one| one.eq_ignore_ascii_case(name))
    };
    let mut like = (0..takes.len()).filter(|&index| is_like(&takes[index]));
    like.next().filter(|_| like.next().is_none())
}

/// From the median time between keys, which a few dropped or doubled keys do not change.
fn keyed_rate(times: &[f32]) -> Option<f32> {
    const ROUNDING: f32 = 0.01;
    let mut gaps: Vec<f32> =
        times.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0).collect();
    gaps.sort_by(f32::total_cmp);
    let rate = gaps.get(gaps.len() / 2)?.recip();
    let rate = if (rate - rate.round()).abs() < ROUNDING * rate { rate.round() } else { rate };
    Some(if rate < LEAST_RATE { rate * (USUAL_RATE / rate).ceil() } else { rate })
}

struct Tracks<'a> {
    document: &'a Document<'a>,
    rig: &'a Rig,
    joints: Vec<JointCurves>,
    morphs: BTreeMap<String, Curve<f32>>,
    /// The time of the first key, if that is before 0.
    start: f32,
    /// By accessor, so that curves share their key times as they do in the file.
    times: BTreeMap<Index<Accessor>, Arc<[f32]>>,
}

impl Tracks<'_> {
    fn add_looks(&mut self) {
        let joint = vrm::look_node(&self.document.json).and_then(|node| *self.rig.joints.get(node)?);
        let Some(turns) = joint.and_then(|joint| self.joints[joint.index()].rotation.as_ref()) else {
            return;
        };
        let (times, gaze) = (turns.times(), Gaze::unscaled());
        for (number, look) in LOOKS.into_iter().enumerate() {
            let weight = |&time: &f32| gaze.weights(Gaze::angles(turns.sample(time) * glam::Vec3::Z))[number];
            self.morphs.insert(look.to_owned(), Curve::linear(times, times.iter().map(weight).collect()));
        }
    }

    /// A channel that moves neither a joint nor a morph target, such as a light's, adds only its length.
    fn add(&mut self, animation: &Animation, channel: &Channel) -> Result<()> {
        let sampler = item(&animation.samplers, channel.sampler.value(), "sampler")?;
        let interpolation = match valid(sampler.interpolation, "interpolation")? {
            animation::Interpolation::Linear => Interpolation::Linear,
            animation::Interpolation::Step => Interpolation::Step,
            animation::Interpolation::CubicSpline => Interpolation::Cubic,
        };
        let (times, output) = (self.times(sampler.input)?, sampler.output);
        let (Some(node), path) = (animated_node(channel), channel.target.path) else { return Ok(()) };
        if let Some(name) =
            vrm::expression_of(&self.document.json, node).filter(|_| path == Valid(Property::Translation))
        {
            let weights = self.document.vectors(output)?.iter().map(|place| place.x).collect();
            self.morphs.insert(name.clone(), Curve::new(times, weights, interpolation)?);
            return Ok(());
        }
        let joint = item(&self.rig.joints, node, "node")?.map(|joint| &mut self.joints[joint.index()]);
        match (path, joint) {
            (Valid(Property::Translation), Some(curves)) => {
                curves.translation = Some(Curve::new(times, self.document.vectors(output)?, interpolation)?);
            }
            (Valid(Property::Scale), Some(curves)) => {
                curves.scale = Some(Curve::new(times, self.document.vectors(output)?, interpolation)?);
            }
            (Valid(Property::Rotation), Some(curves)) => {
                // A spline's tangents are not rotations, and it is normalised after interpolation.
                let convert = if interpolation == Interpolation::Cubic {
                    glam::Quat::from_array
                } else {
                    unit_rotation
                };
                let values = self.document.rows(output)?.into_iter().map(convert).collect();
                curves.rotation = Some(Curve::new(times, values, interpolation)?);
            }
            (Valid(Property::MorphTargetWeights), _) => {
                let (names, weights) = (self.document.target_names(node)?, self.document.rows::<1>(output)?);
                for (target, name) in names.iter().enumerate() {
                    let values = weights.iter().skip(target).step_by(names.len()).map(|&[weight]| weight);
                    let curve = Curve::new(Arc::clone(&times), values.collect(), interpolation)?;
                    self.morphs.entry(name.clone()).or_insert(curve);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn times(&mut self, accessor: Index<Accessor>) -> Result<Arc<[f32]>> {
        if let Some(times) = self.times.get(&accessor) {
            return Ok(Arc::clone(times));
        }
        let times: Arc<[f32]> =
            self.document.rows::<1>(accessor)?.iter().map(|[time]| time - self.start).collect();
        self.times.insert(accessor, Arc::clone(&times));
        Ok(times)
    }

    /// What a take does not key stays as the file saved it, which need not be the rest pose.
    fn hold_saved_pose(&mut self) -> Result<()> {
        for index in 0..self.document.json.nodes.len() {
            if let Some(joint) = self.rig.joints[index] {
                let (saved, rest) = (self.document.tree.locals[index], self.rig.skeleton.joint(joint).rest);
                self.joints[joint.index()].hold(saved, rest);
            }
            let weights = self.document.saved_weights(index)?;
            if weights.iter().all(|&weight| weight == 0.0) {
                continue;
            }
            for (name, &weight) in self.document.target_names(index)?.into_iter().zip(weights) {
                if weight != 0.0 {
                    self.morphs.entry(name).or_insert_with(|| Curve::constant(weight));
                }
            }
        }
        Ok(())
    }
}
