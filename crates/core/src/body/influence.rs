//! Skin weights. A frame and the GPU use a vertex's strongest four, and what measures contact uses the rest too.

use glam::{Affine3A, Mat3A, Vec3A};

use crate::rig::JointId;

/// The four joints that carry one vertex most: strongest first, with weights that sum to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Influence {
    /// Indices into the character's skeleton; 0 where the weight is 0.
    pub joints: [u16; 4],
    pub weights: [f32; 4],
}

impl Influence {
    /// A weight up to this counts for nothing.
    pub const LEAST: f32 = 1e-5;

    pub fn rigid(joint: JointId) -> Self {
        Self { joints: [joint.0, 0, 0, 0], weights: [1.0, 0.0, 0.0, 0.0] }
    }

    /// Adds up repeated joints, keeps the strongest four and normalises. `None` if nothing weighs anything.
    pub fn strongest(shares: impl IntoIterator<Item = (JointId, f32)>) -> Option<Self> {
        Self::first(&ranked(shares))
    }

    /// Of shares that are [`ranked`].
    pub(super) fn first(shares: &[(JointId, f32)]) -> Option<Self> {
        let shares = &shares[..shares.len().min(4)];
        let mut influence = Self { joints: [0; 4], weights: [0.0; 4] };
        let total = total(shares);
        for (index, (joint, weight)) in shares.iter().enumerate() {
            influence.joints[index] = joint.0;
            influence.weights[index] = weight / total;
        }
        (!shares.is_empty()).then_some(influence)
    }

    /// A weighted mix of several influences, such as those at a triangle's corners.
    pub fn mix<'a>(parts: impl IntoIterator<Item = (&'a Self, f32)>) -> Option<Self> {
        Self::strongest(
            parts.into_iter().flat_map(|(part, share)| part.iter().map(move |(j, w)| (j, w * share))),
        )
    }

    /// The joint that weighs most.
    pub fn owner(&self) -> JointId {
        JointId(self.joints[0])
    }

    /// The same in a list of joints where so many others come first.
    #[inline]
    pub(crate) fn after(&self, others: u16) -> Self {
        Self { joints: self.joints.map(|joint| joint + others), ..*self }
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (JointId, f32)> + use<> {
        self.joints.map(JointId).into_iter().zip(self.weights).take_while(|&(_, weight)| weight > 0.0)
    }

    /// Linear blend skinning: the weighted sum of the joints' matrices in `palette`.
    #[inline]
    pub fn blend(&self, palette: &[Affine3A]) -> Affine3A {
        let mut sum = Affine3A { matrix3: Mat3A::ZERO, translation: Vec3A::ZERO };
        // Unused places weigh 0, and adding them is quicker than a branch.
        for (&joint, weight) in self.joints.iter().zip(self.weights) {
            let skin = &palette[usize::from(joint)];
            sum.matrix3 += skin.matrix3 * weight;
            sum.translation += skin.translation * weight;
        }
        sum
    }
}

/// The eight joints that carry a place on the skin most, as the solver meets it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct WideInfluence {
    pub strongest: Influence,
    /// The next four, and their share of the whole.
    weaker: Option<(Influence, f32)>,
}

impl WideInfluence {
    /// Adds up repeated joints and normalises. `None` if nothing weighs anything.
    pub fn new(shares: impl IntoIterator<Item = (JointId, f32)>) -> Option<Self> {
        let mut shares = ranked(shares);
        shares.truncate(8);
        let rest = shares.get(4..).unwrap_or_default();
        let weaker = Influence::first(rest).map(|weaker| (weaker, total(rest) / total(&shares)));
        Some(Self { strongest: Influence::first(&shares)?, weaker })
    }

    pub fn owner(&self) -> JointId {
        self.strongest.owner()
    }

    /// See [`Influence::after`].
    pub(crate) fn after(&self, others: u16) -> Self {
        let weaker = self.weaker.map(|(weaker, share)| (weaker.after(others), share));
        Self { strongest: self.strongest.after(others), weaker }
    }

    #[inline]
    pub fn blend(&self, palette: &[Affine3A]) -> Affine3A {
        let main = self.strongest.blend(palette);
        let Some((weaker, share)) = self.weaker else { return main };
        let rest = weaker.blend(palette);
        Affine3A {
            matrix3: main.matrix3 * (1.0 - share) + rest.matrix3 * share,
            translation: main.translation.lerp(rest.translation, share),
        }
    }
}

impl From<Influence> for WideInfluence {
    fn from(strongest: Influence) -> Self {
        Self { strongest, weaker: None }
    }
}

/// Each joint once, strongest first.
pub(super) fn ranked(shares: impl IntoIterator<Item = (JointId, f32)>) -> Vec<(JointId, f32)> {
    let mut sums: Vec<(JointId, f32)> = Vec::new();
    for (joint, weight) in shares {
        match sums.iter_mut().find(|(other, _)| *other == joint) {
            Some((_, sum)) => *sum += weight,
            None => sums.push((joint, weight)),
        }
    }
    sums.retain(|&(_, weight)| weight > Influence::LEAST && weight.is_finite());
    sums.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    sums
}

pub(super) fn total(shares: &[(JointId, f32)]) -> f32 {
    shares.iter().map(|(_, weight)| weight).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_strongest_four_weights_are_kept_and_normalised() {
        let shares =
            [(1, 1.0), (2, 4.0), (3, 2.0), (4, 0.5), (5, 1.0), (1, 2.0)].map(|(j, w)| (JointId(j), w));
        let influence = Influence::strongest(shares).unwrap();
        assert_eq!((influence.joints, influence.weights), ([2, 1, 3, 5], [0.4, 0.3, 0.2, 0.1]));
        assert_eq!(Influence::strongest([(JointId(1), 0.0)]), None);
    }
}
