//! Reads all that a clip means from its source body, once a clip and character.

use glam::Affine3A;

use super::contacts::{ArmContacts, ArmReader};
use super::supports::{SupportReader, Supports};
use super::{RATE, SourceKind, palette, posed};
use crate::body::{Body, Character, Shape};
use crate::contact::animation::Motion;
use crate::contact::hull::BodyMeshes;
use crate::motion::{Clip, Grid, frame_times};
use crate::rig::Humanoid;

/// By frame, at [`RATE`].
#[derive(Debug)]
pub(in crate::contact) struct Contacts {
    pub arms: Vec<[ArmContacts; 2]>,
    pub supports: Vec<Supports>,
    grid: Grid,
}

impl Contacts {
    /// The nearest to a time within the clip.
    pub fn frame_at(&self, time: f32) -> usize {
        self.grid.place(time).round() as usize
    }
}

/// A body, its meshes, and the clip on it.
pub(super) struct Played<'a> {
    pub body: &'a Body,
    pub rig: &'a Humanoid,
    pub meshes: BodyMeshes,
    clip: &'a Clip,
}

/// That in one frame: each joint in model space, and its skinning matrix.
pub(super) struct Posed {
    pub model: Vec<Affine3A>,
    pub palette: Vec<Affine3A>,
}

impl<'a> Played<'a> {
    pub fn new(body: &'a Body, clip: &'a Clip) -> Option<Self> {
        let rig = body.humanoid()?;
        Some(Self { body, rig, meshes: BodyMeshes::of(body, rig), clip })
    }

    pub fn at(&self, time: f32) -> Posed {
        let model = posed(self.clip, time);
        Posed { palette: palette(self.body, &model), model }
    }

    fn moves_fingers(&self) -> bool {
        const LEAST: f32 = 0.05;
        let knuckles = self.rig.arms.iter().flat_map(|arm| arm.digits.iter().flatten());
        let mut curves =
            knuckles.filter_map(|knuckle| self.clip.joints[knuckle.joint.index()].rotation.as_ref());
        curves.any(|curve| curve.values().iter().any(|key| key.angle_between(curve.values()[0]) > LEAST))
    }
}

/// `None` if the source's arms carry no skin.
pub(in crate::contact) fn study(character: &Character, motion: &Motion) -> Option<Contacts> {
    let neutral = Body::new(character, &Shape::default()).ok()?;
    let own = Played::new(&neutral, &motion.clip)?;
    let other = match &motion.source.other {
        Some((body, clip)) => Some(Played::new(body, clip)?),
        None => None,
    };
    let (source, is_guessed) =
        (other.as_ref().unwrap_or(&own), other.is_some() && motion.source.kind == SourceKind::StandIn);
    let (has_fingers, beliefs) =
        (!is_guessed || source.moves_fingers(), motion.shifts.beliefs().as_flattened());
    let mut arms = ArmReader::new(source, &neutral, other.is_none(), has_fingers)?;
    let is_doubted = other.is_some() && beliefs.iter().any(|&belief| belief < 1.0);
    let mut copied =
        if is_doubted { Some(ArmReader::new(&own, &neutral, false, has_fingers)?) } else { None };
    let mut supports = SupportReader::new(source, &own, is_guessed);
    for &time in frame_times(motion.clip.duration(), RATE).iter() {
        let (on_source, on_own) = (source.at(time), (is_guessed || is_doubted).then(|| own.at(time)));
        arms.read(&on_source);
        supports.read(&on_source, on_own.as_ref());
        copied.iter_mut().zip(&on_own).for_each(|(copied, posed)| copied.read(posed));
    }
    let (mut arms, copied) = (arms.finish(), copied.map_or(Vec::new(), ArmReader::finish));
    for ((arm, own), &belief) in arms.iter_mut().flatten().zip(copied.into_iter().flatten()).zip(beliefs) {
        doubt(arm, own, belief);
    }
    Some(Contacts { grid: Grid::new(arms.len(), motion.clip.duration()), arms, supports: supports.finish() })
}

/// As far as a stand-in's `arm` is not believed, the touches of the character's `own` take the place of its.
fn doubt(arm: &mut ArmContacts, mut own: ArmContacts, belief: f32) {
    own.touches.iter_mut().for_each(|touch| touch.weight *= 1.0 - belief);
    let taken = own.touches.iter().map(|touch| touch.weight).fold(0.0, f32::max);
    arm.touches.iter_mut().for_each(|touch| touch.weight *= 1.0 - taken);
    arm.touches.splice(if taken > 0.5 { 0..0 } else { arm.touches.len()..arm.touches.len() }, own.touches);
    arm.touches.retain(|touch| touch.weight > 0.01);
    arm.palm = arm.palm.or(1.0 - taken, own.palm, 1.0 - belief);
}

/// Runs one value of each frame through a filter over time, unless it is always 0.
pub(in crate::contact) fn filter<T>(
    frames: &mut [T],
    value: impl Fn(&mut T) -> &mut f32,
    filter: impl Fn(&[f32]) -> Vec<f32>,
) {
    let values: Vec<f32> = frames.iter_mut().map(|frame| *value(frame)).collect();
    if values.iter().any(|&value| value != 0.0) {
        frames.iter_mut().zip(filter(&values)).for_each(|(frame, new)| *value(frame) = new);
    }
}
