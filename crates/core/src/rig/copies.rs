//! Tells whether one armature is a copy of another, as clothes bring with them, and pairs their joints.

use super::{JointId, Move, Skeleton};

/// How much two joints' names have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kinship {
    Strangers,
    /// One has a prefix or a suffix, such as `.001`.
    Affixed,
    Namesakes,
}

impl Kinship {
    fn of(a: &str, b: &str) -> Self {
        match a == b {
            true => Self::Namesakes,
            false if a.contains(b) || b.contains(a) => Self::Affixed,
            false => Self::Strangers,
        }
    }

    /// How far apart a joint and its copy may rest, as a share of the armature's size.
    fn reach(self) -> f32 {
        match self {
            Self::Strangers => 0.002,
            Self::Affixed => 0.02,
            Self::Namesakes => 0.05,
        }
    }

    /// So many bones in common are no accident.
    fn enough(self, joints: usize) -> usize {
        match self {
            Self::Strangers => (joints / 2).max(4),
            Self::Affixed => 2,
            Self::Namesakes => 0,
        }
    }
}

/// Each joint of `copy` that has an original among `originals`, with that one. Empty if it is no copy.
/// A copy may lack joints, and may have others of its own. Both lists are in order.
pub(crate) fn copied_joints(skeleton: &Skeleton, copy: &[JointId], originals: &[JointId]) -> Vec<Move> {
    let name = |&joint: &JointId| {
        let name = &skeleton.joint(joint).name;
        name.rsplit([':', '|']).next().unwrap_or(name).to_lowercase()
    };
    let (names, size): (Vec<String>, _) = (originals.iter().map(name).collect(), skeleton.span(originals));
    let (mut pairs, mut misplaced) = (Vec::<(Kinship, JointId, JointId)>::new(), 0);
    for &joint in copy {
        let own = name(&joint);
        let near = originals.iter().zip(&names).filter_map(|(&other, name)| {
            let gap = skeleton.position(joint).distance(skeleton.position(other)) / size;
            let kinship = (gap < Kinship::Namesakes.reach()).then(|| Kinship::of(&own, name))?;
            (gap < kinship.reach()).then_some((kinship, gap, other))
        });
        match near.max_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1))) {
            Some((kinship, _, other)) if !skeleton.is_under(other, joint) => {
                pairs.push((kinship, joint, other))
            }
            _ => misplaced += usize::from(names.contains(&own)),
        }
    }
    let is_bone = |joint: JointId, original: JointId| {
        let parent = pairs.binary_search_by_key(&skeleton.parent(joint), |pair| Some(pair.1));
        parent.is_ok_and(|parent| skeleton.parent(original) == Some(pairs[parent].2))
    };
    let is_telling = |least: Kinship| {
        let mut kin = pairs.iter().filter(|(kinship, ..)| *kinship >= least).peekable();
        kin.peek().is_some() && kin.filter(|pair| is_bone(pair.1, pair.2)).count() >= least.enough(copy.len())
    };
    let kinships = [Kinship::Namesakes, Kinship::Affixed, Kinship::Strangers];
    let is_copy = pairs.len() > misplaced && kinships.into_iter().any(is_telling);
    pairs.into_iter().filter(|_| is_copy).map(|(_, joint, original)| (joint, original)).collect()
}
