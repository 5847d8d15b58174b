//! Strands for hair that hangs below the skull: one for each eighth of the way round the neck that has any.

use std::f32::consts::TAU;

use glam::Vec3;

use super::added::{AddedJoint, hand_over};
use super::outfit::Dressed;
use super::strands::{Bone, Strands, Target};
use crate::body::{Mesh, Response, ShapedMesh};
use crate::rig::{JointId, smoothstep};

const SECTORS: usize = 8;
/// As shares of the humanoid's size: how far over the head's joint strands start, how long the shortest is, and a bone.
const START: f32 = 0.03;
const SHORTEST: f32 = 0.1;
const BONE: f32 = 0.06;
const MOST_BONES: usize = 6;
const STIFFNESS: f32 = 0.42;
const DAMPING: f32 = 0.7;
/// A sector with less than this share of what hangs has only the edge of its neighbour's.
const LEAST_SHARE: f32 = 0.06;

/// Of one garment. All is of the neutral body.
#[derive(Debug)]
pub(super) struct Hair {
    /// Level with the strands' starts.
    axis: Vec3,
    /// The height that a bone spans.
    spacing: f32,
    /// By sector, from the back: its first joint, and how many it has.
    strands: [Option<(JointId, usize)>; SECTORS],
}

impl Hair {
    pub fn new(
        dressed: &Dressed,
        shaped: &ShapedMesh,
        added: &mut Vec<AddedJoint>,
        strands: &mut Strands,
    ) -> Option<Self> {
        let (neutral, head) = (dressed.body.character().skeleton(), dressed.rig.head);
        let size = dressed.body.character().humanoid()?.size(neutral);
        let axis = neutral.position(head) + Vec3::Y * START * size;
        let mut hair = Self { axis, spacing: BONE * size, strands: [None; SECTORS] };
        let mut sectors: [Vec<(f32, Vec3)>; SECTORS] = Default::default();
        for (&at, &own) in shaped.mesh.positions.iter().zip(&shaped.positions) {
            sectors[hair.sector(at).round() as usize % SECTORS].push((axis.y - at.y, own));
        }
        let low = sectors.each_ref().map(|all| all.iter().filter(|it| it.0 > SHORTEST * size).count());
        let longest = sectors.iter().flatten().map(|it| it.0).fold(0.0, f32::max);
        hair.spacing = hair.spacing.max(longest / MOST_BONES as f32);
        for (sector, points) in sectors.iter().enumerate() {
            if low[sector] as f32 <= LEAST_SHARE * low.iter().sum::<usize>() as f32 {
                continue;
            }
            let count =
                (points.iter().map(|it| it.0).fold(0.0, f32::max) / hair.spacing).round().max(1.0) as usize;
            let knots: Vec<Vec3> =
                (0..=count).map(|knot| middle(points, knot as f32, hair.spacing)).collect();
            hair.strands[sector] = Some((JointId((neutral.len() + added.len()) as u16), count));
            let number =
                added.iter().filter(|it| it.name.starts_with("hair") && it.name.ends_with("_1")).count() + 1;
            for (bone, ends) in knots.array_windows::<2>().enumerate() {
                strands.bones.push(Bone {
                    joint: head,
                    target: Target::Added(added.len()),
                    above: (bone > 0).then(|| strands.bones.len() - 1),
                    ends: ends.map(Into::into),
                    response: Response { radius: 0.02 * size, ..Response::hanging(STIFFNESS, DAMPING) },
                    center: None,
                    contacts: 0..0,
                });
                added.push(AddedJoint::rigid(format!("hair{number}_{}", bone + 1), head, ends[0]));
            }
        }
        hair.strands.iter().any(Option::is_some).then_some(hair)
    }

    /// Whole numbers are the sectors' middles.
    fn sector(&self, at: Vec3) -> f32 {
        ((at.x - self.axis.x).atan2(self.axis.z - at.z) / TAU).rem_euclid(1.0) * SECTORS as f32
    }

    pub fn reweigh(&self, mesh: &mut Mesh) {
        for vertex in 0..mesh.positions.len() {
            let at = mesh.positions[vertex];
            let (round, down) = (self.sector(at), (self.axis.y - at.y) / self.spacing);
            let sides = [round as usize, round as usize + 1].map(|sector| self.strands[sector % SECTORS]);
            // Between two strands it is shared. Beside one, it is that one's up to the edge of its sector; beyond, only if it hangs low.
            let alone = |off: f32| smoothstep(1.0, 0.5, off).max(smoothstep(1.0, 2.0, down));
            let shares = match sides {
                [Some(_), Some(_)] => [1.0 - round.fract(), round.fract()],
                _ => [alone(round.fract()), alone(1.0 - round.fract())],
            };
            let sides = sides.into_iter().zip(shares).filter_map(|(strand, share)| Some((strand?, share)));
            let whole: f32 = sides.clone().map(|it| it.1).sum();
            // A bone has all of its middle, and half of each end.
            let along = (down - 0.5).max(0.0);
            let bones = sides.flat_map(|((first, count), share)| {
                [(along as usize, 1.0 - along.fract()), (along as usize + 1, along.fract())]
                    .map(|(bone, own)| (JointId(first.0 + bone.min(count - 1) as u16), own * share / whole))
            });
            let share = whole * smoothstep(-0.2, 0.6, down);
            if share > 0.0 {
                hand_over(mesh, vertex, share, bones);
            }
        }
    }
}

/// The middle of a sector's `points` at so many bones down. Each comes with its depth on the neutral body.
fn middle(points: &[(f32, Vec3)], bones: f32, spacing: f32) -> Vec3 {
    let weight = |depth: f32| (1.0 + 4.0 * (depth / spacing - bones).powi(2)).powi(-4);
    let sum = points
        .iter()
        .map(|&(depth, at)| (at + Vec3::Y * (depth - bones * spacing)).extend(1.0) * weight(depth));
    sum.sum::<glam::Vec4>().project()
}
