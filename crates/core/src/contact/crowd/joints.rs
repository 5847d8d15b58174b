//! Eight characters' joints, one character to a lane, and their way from poses to frames.

use bytemuck::cast;
use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::{Affine3A, Mat3A, Vec3A};

use crate::contact::{Frame, Pose};
use crate::rig::lanes::{self, Block, LANES, Lanes};
use crate::rig::shuffle::{gather, scatter};
use crate::rig::wide::{Affines, Rotations, Vectors};
use crate::rig::{BlockSet, JointId};

/// One joint's local transform.
#[derive(Debug, Clone, Copy, Default)]
struct Local {
    rotation: [Lanes; 4],
    translation: [Lanes; 3],
    scale: [Lanes; 3],
    neutral_translation: [Lanes; 3],
}

#[derive(Debug, Clone)]
pub(super) struct Joints {
    /// In blocks, as in a pose.
    local: Vec<[Local; LANES]>,
    model: Vec<[[Lanes; 3]; 4]>,
    neutral: Vec<[Lanes; 3]>,
    /// For each block, whether its scales and neutral translations are known to be those at rest.
    is_at_rest: Vec<bool>,
    /// For each half of a block, whether a rotation in it has been turned.
    is_turned: Vec<[bool; 2]>,
}

impl Joints {
    pub fn new(joints: usize) -> Self {
        let blocks = joints.div_ceil(LANES);
        Self {
            local: vec![Default::default(); blocks],
            model: vec![Default::default(); joints],
            neutral: vec![Default::default(); joints],
            is_at_rest: vec![false; blocks],
            is_turned: vec![[false; 2]; blocks],
        }
    }

    /// Takes the local transforms of frames that have been shaped from these poses.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, poses: &[Pose; LANES], frames: &[Frame; LANES]) {
        let moved = poses.iter().fold(BlockSet::default(), |moved, pose| moved | pose.joints.moved());
        for (index, (locals, is_at_rest)) in self.local.iter_mut().zip(&mut self.is_at_rest).enumerate() {
            let shaped = each_lane!(frames, |frame| &frame.local.blocks()[index]);
            for part in 0..4 {
                spread(
                    simd,
                    shaped,
                    |block| &block.rotation[part],
                    locals,
                    |local| &mut local.rotation[part],
                );
            }
            for part in 0..3 {
                spread(
                    simd,
                    shaped,
                    |block| &block.translation[part],
                    locals,
                    |local| &mut local.translation[part],
                );
            }
            if moved.has(index) || !*is_at_rest {
                let neutral = each_lane!(poses, |pose| &pose.joints.blocks()[index]);
                for part in 0..3 {
                    spread(simd, shaped, |block| &block.scale[part], locals, |local| &mut local.scale[part]);
                    spread(
                        simd,
                        neutral,
                        |block| &block.translation[part],
                        locals,
                        |local| &mut local.neutral_translation[part],
                    );
                }
            }
            *is_at_rest = !moved.has(index);
        }
    }

    #[inline(always)]
    pub fn in_model<S: Simd>(&self, simd: S, joint: JointId) -> Affines<S> {
        Affines::load(simd, &self.model[joint.index()])
    }

    /// Turns a joint further, about axes of its own frame.
    #[inline(always)]
    pub fn turn<S: Simd>(&mut self, simd: S, joint: JointId, by: Rotations<S>) {
        let (block, lane) = (joint.index() / LANES, joint.index() % LANES);
        let rotation = &mut self.local[block][lane].rotation;
        let turned = Rotations::new(lanes::load(simd, rotation)) * by;
        lanes::store(rotation, &turned.parts());
        self.is_turned[block][lane / 4] = true;
    }

    #[inline(always)]
    pub fn set_translation(&mut self, lane: usize, joint: JointId, translation: [f32; 3]) {
        let local = &mut self.local.as_flattened_mut()[joint.index()];
        local.translation.iter_mut().zip(translation).for_each(|(lanes, value)| lanes.0[lane] = value);
    }

    /// Gives the frames the rotations that have been turned.
    #[inline(always)]
    pub fn store_turned<S: Simd>(&mut self, simd: S, frames: &mut [Frame; LANES]) {
        for (index, (locals, is_turned)) in self.local.iter().zip(&mut self.is_turned).enumerate() {
            for (half, [a, b, c, d]) in locals.as_chunks().0.iter().enumerate() {
                if !std::mem::take(&mut is_turned[half]) {
                    continue;
                }
                let mut rotations = each_lane!(&mut *frames, |frame| frame.local.rotations_mut(index));
                for part in 0..4 {
                    let vectors = [a.rotation[part], b.rotation[part], c.rotation[part], d.rotation[part]];
                    let rows = scatter(simd, lanes::load(simd, &vectors));
                    for (rotation, row) in rotations.iter_mut().zip(rows) {
                        rotation[part].0.as_chunks_mut().0[half] = row;
                    }
                }
            }
        }
    }

    /// Takes joints to model space, here and in the frames. With `NEUTRAL`, also finds where each is on the
    /// neutral body.
    #[inline(always)]
    pub fn place<S: Simd, const NEUTRAL: bool>(
        &mut self,
        simd: S,
        links: &[(JointId, Option<JointId>)],
        frames: &mut [Frame; LANES],
    ) {
        let count = self.model.len();
        let (model, neutral) = (&mut self.model[..count], &mut self.neutral[..count]);
        let outs = each_lane!(&mut *frames, |frame| (&mut frame.model[..count], &mut frame.neutral[..count]));
        for &(joint, parent) in links {
            let (joint, local) = (joint.index(), &self.local.as_flattened()[joint.index()]);
            let (above, origin) = match parent {
                Some(parent) => (&model[parent.index()], &neutral[parent.index()]),
                None => (&IDENTITY, &IDENTITY[3]),
            };
            let (above, origin) = (Affines::load(simd, above), Vectors::load(simd, origin));
            let [x, y, z] = Rotations::new(lanes::load(simd, &local.rotation)).axes();
            let scale = lanes::load(simd, &local.scale);
            let columns = [
                above.out_of(x) * scale[0],
                above.out_of(y) * scale[1],
                above.out_of(z) * scale[2],
                above.out_of(Vectors::load(simd, &local.translation)) + above.place,
            ];
            if NEUTRAL {
                let place = above.out_of(Vectors::load(simd, &local.neutral_translation)) + origin;
                lanes::store(&mut neutral[joint], &place.0);
                let places = to_vectors(simd, place);
                for lane in 0..LANES {
                    outs[lane].1[joint] = places[lane];
                }
            }
            for column in 0..4 {
                lanes::store(&mut model[joint][column], &columns[column].0);
                let vectors = to_vectors(simd, columns[column]);
                for lane in 0..LANES {
                    *column_of(&mut outs[lane].0[joint], column) = vectors[lane];
                }
            }
        }
    }
}

const IDENTITY: [[Lanes; 3]; 4] = {
    let (no, yes) = (Lanes([0.0; LANES]), Lanes([1.0; LANES]));
    [[yes, no, no], [no, yes, no], [no, no, yes], [no, no, no]]
};

/// One part of a block of joints, from each character's block to each joint's lanes.
#[inline(always)]
fn spread<S: Simd>(
    simd: S,
    blocks: [&Block; LANES],
    from: impl Fn(&Block) -> &Lanes,
    locals: &mut [Local; LANES],
    to: impl Fn(&mut Local) -> &mut Lanes,
) {
    for half in 0..2 {
        let mut rows = [[0.0; 4]; LANES];
        for lane in 0..LANES {
            rows[lane] = from(blocks[lane]).0.as_chunks().0[half];
        }
        let vectors: [f32x8<S>; 4] = gather(simd, rows);
        for joint in 0..4 {
            to(&mut locals[4 * half + joint]).store(vectors[joint]);
        }
    }
}

#[inline(always)]
fn to_vectors<S: Simd>(simd: S, Vectors([x, y, z]): Vectors<S>) -> [Vec3A; LANES] {
    cast(scatter(simd, [x, y, z, z]))
}

#[inline(always)]
fn column_of(affine: &mut Affine3A, column: usize) -> &mut Vec3A {
    let Affine3A { matrix3: Mat3A { x_axis, y_axis, z_axis }, translation } = affine;
    match column {
        0 => x_axis,
        1 => y_axis,
        2 => z_axis,
        _ => translation,
    }
}
