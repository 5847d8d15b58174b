//! A glance at a file's takes: enough to tell which joints move, and whether two sets of them move alike.

use std::cell::OnceCell;
use std::sync::Arc;

use glam::{Quat, Vec3};
use gltf::json::Animation;
use gltf::json::animation::{self, Channel, Property};
use gltf::json::validation::Checked::Valid;

use crate::formats::gltf::read::Document;
use crate::formats::gltf::read::json::animated_node;
use crate::motion::{Curve, Interpolation};
use crate::rig::{JointId, Move, Transform};

const MOST_TAKES: usize = 4;
/// As shares of a take's length. They are uneven, so that a cycle is not met twice at one phase.
const MOMENTS: [f32; 3] = [0.0, 0.37, 0.81];

/// For each of the moments, each joint's place.
type Glimpse = [Vec<Vec3>; MOMENTS.len()];

pub(super) struct Glimpses<'a> {
    document: &'a Document<'a>,
    /// Each joint's node.
    nodes: &'a [usize],
    takes: OnceCell<Vec<Glimpse>>,
}

impl<'a> Glimpses<'a> {
    /// Nothing is read until it is asked for.
    pub fn new(document: &'a Document<'a>, nodes: &'a [usize]) -> Self {
        Self { document, nodes, takes: OnceCell::new() }
    }

    /// Whether the first take that moves anything moves these.
    pub fn are_keyed(&self, joints: &[JointId]) -> bool {
        let mut moving = self.takes().iter().filter(|take| take[1..].iter().any(|later| *later != take[0]));
        moving.next().is_some_and(|take| moves(take, joints))
    }

    /// Whether a take moves both sides of these pairs, each in its own way.
    pub fn move_apart(&self, pairs: &[Move]) -> bool {
        /// The mean gap, as a share of their size.
        const APART: f32 = 0.07;
        let (one, other): (Vec<JointId>, Vec<JointId>) = pairs.iter().copied().unzip();
        let differ = |places: &Vec<Vec3>| {
            let gaps = pairs.iter().map(|(a, b)| places[a.index()].distance(places[b.index()]));
            gaps.sum::<f32>() > APART * size(places, &other) * pairs.len() as f32
        };
        self.takes().iter().any(|take| moves(take, &one) && moves(take, &other) && take.iter().any(differ))
    }

    fn takes(&self) -> &[Glimpse] {
        let takes = self.document.json.animations.iter().take(MOST_TAKES);
        self.takes.get_or_init(|| takes.filter_map(|take| self.glimpse(take)).collect())
    }

    /// `None` for a damaged take, which is for its reader to report.
    fn glimpse(&self, take: &Animation) -> Option<Glimpse> {
        let (document, tree) = (self.document, &self.document.tree);
        let end = |sampler: &animation::Sampler| Some(document.rows::<1>(sampler.input).ok()?.last()?[0]);
        let length = take.samplers.iter().filter_map(end).fold(0.0, f32::max);
        let mut poses = MOMENTS.map(|share| (share * length, tree.locals.clone()));
        for channel in &take.channels {
            self.pose(take, channel, &mut poses)?;
        }
        Some(poses.map(|(_, locals)| {
            let world = tree.to_world(&locals);
            self.nodes.iter().map(|&node| world[node].translation.into()).collect()
        }))
    }

    fn pose(&self, take: &Animation, channel: &Channel, poses: &mut [(f32, Vec<Transform>)]) -> Option<()> {
        let (document, sampler) = (self.document, take.samplers.get(channel.sampler.value())?);
        let Some(node) = animated_node(channel).filter(|&node| node < document.json.nodes.len()) else {
            return Some(());
        };
        let times: Arc<[f32]> = document.rows::<1>(sampler.input).ok()?.into_flattened().into();
        let kind = match sampler.interpolation {
            Valid(animation::Interpolation::CubicSpline) => Interpolation::Cubic,
            _ => Interpolation::Linear,
        };
        match channel.target.path {
            Valid(Property::Translation) => {
                let curve = Curve::new(times, document.vectors(sampler.output).ok()?, kind).ok()?;
                poses.iter_mut().for_each(|(time, locals)| locals[node].translation = curve.sample(*time));
            }
            Valid(Property::Rotation) => {
                let keys = document.rows(sampler.output).ok()?.into_iter().map(Quat::from_array);
                let curve = Curve::new(times, keys.collect(), kind).ok()?;
                poses.iter_mut().for_each(|(time, locals)| locals[node].rotation = curve.sample(*time));
            }
            _ => {}
        }
        Some(())
    }
}

fn moves(take: &Glimpse, joints: &[JointId]) -> bool {
    /// As a share of their size. Less is an exporter's rounding.
    const STILL: f32 = 1e-3;
    let least = STILL * size(&take[0], joints);
    let strays = |joint: usize| take.iter().any(|places| places[joint].distance(take[0][joint]) > least);
    joints.iter().any(|joint| strays(joint.index()))
}

/// The farthest that one of them is from the first.
fn size(places: &[Vec3], joints: &[JointId]) -> f32 {
    joints.iter().map(|joint| places[joint.index()].distance(places[joints[0].index()])).fold(0.0, f32::max)
}
