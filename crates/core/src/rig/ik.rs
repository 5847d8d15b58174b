//! Two-bone inverse kinematics that has no memory and yet never pops.
//!
//! With `s` the sine of half the bend, a limb's squared reach is `straight² - 2·B·s²`, where `B` is twice
//! the product of the bones' lengths. Near `s = 0` a millimetre of reach is worth many degrees, which is
//! what makes exact solvers snap. Below [`Ease::exact_from`] the parabola `s²` gives way to its tangent.

use glam::{Quat, Vec3A};

use super::ease::{restraint, smoothstep};

/// An arm or a leg as it is posed. Model space, metres.
#[derive(Debug, Clone, Copy)]
pub struct Chain {
    pub root: Vec3A,
    pub middle: Vec3A,
    pub end: Vec3A,
    /// The unit axis about which the middle joint bends by nature. It decides the side when the limb is
    /// nearly straight or overstretched; otherwise the limb keeps bending in the plane that it is in.
    pub hinge: Vec3A,
}

/// How gently a limb bends.
#[derive(Debug, Clone, Copy)]
pub struct Ease {
    /// The sine of half the bend above which the solution is exact.
    pub exact_from: f32,
    /// The sine of half the largest change of bend, if there is one.
    pub most_change: Option<f32>,
}

/// Model-space rotations that take a [`Chain`] to its target.
#[derive(Debug, Clone, Copy)]
pub struct Reach {
    /// About the middle joint, first.
    pub bend: Quat,
    /// About the root, second.
    pub aim: Quat,
}

/// Sines of half the bend: no limb is straightened past 5° or folded past 150°.
pub(crate) const STRAIGHTEST: f32 = 0.04;
pub(crate) const MOST_FOLDED: f32 = 0.966;
/// The hinge weighs as much as the plane of a limb bent by 20°.
pub(crate) const HINGE_PULL: f32 = 0.35;

impl Chain {
    /// A target out of reach straightens the limb toward it. A target at the end changes nothing, and
    /// neither does a bone of no length.
    #[inline]
    pub fn reach(&self, target: Vec3A, ease: Ease) -> Reach {
        let bend = self.bend_middle((target - self.root).length_squared(), ease);
        let span = self.middle - self.root + bend * (self.end - self.middle);
        Reach { bend, aim: arc(span, target - self.root) }
    }

    /// Radians by which it is bent; negative if overstretched.
    pub fn bend(&self) -> f32 {
        let (upper, lower) = (self.middle - self.root, self.end - self.middle);
        upper.cross(lower).dot(self.bend_axis()).atan2(upper.dot(lower))
    }

    /// How far along the upper bone a point lies, from 0 at the root to 1 at the middle joint.
    pub fn along(&self, point: Vec3A) -> f32 {
        (point - self.root).dot(self.middle - self.root) / self.middle.distance_squared(self.root).max(1e-9)
    }

    /// The unit axis about which the middle joint bends further.
    #[inline]
    pub fn bend_axis(&self) -> Vec3A {
        let (upper, lower) = (self.middle - self.root, self.end - self.middle);
        let lengths = (upper.length_squared() * lower.length_squared()).sqrt();
        let normal = upper.cross(lower);
        let lack = (HINGE_PULL * lengths - normal.dot(self.hinge)).max(0.0);
        (normal + self.hinge * lack).normalize_or_zero()
    }

    #[inline]
    fn bend_middle(&self, wanted_squared: f32, ease: Ease) -> Quat {
        let (upper, lower) = (self.middle - self.root, self.end - self.middle);
        let (normal, axis) = (upper.cross(lower), self.bend_axis());
        let (sine, cosine) = (normal.dot(axis), upper.dot(lower) - upper.dot(axis) * lower.dot(axis));
        let product = (sine * sine + cosine * cosine).sqrt();
        if product < 1e-9 || product + cosine < 1e-4 * product {
            return Quat::IDENTITY;
        }
        let half_cosine = (0.5 + 0.5 * cosine / product).sqrt();
        let half_sine = 0.5 * sine / (product * half_cosine);

        let change = ((upper + lower).length_squared() - wanted_squared) / (4.0 * product);
        let new_sine = eased_half_sine(half_sine, change, ease.exact_from);
        let mut turn = new_sine * half_cosine - (1.0 - new_sine * new_sine).max(0.0).sqrt() * half_sine;
        if let Some(most) = ease.most_change {
            turn *= restraint(turn, most);
        }
        Quat::from_vec4((axis * turn).extend((1.0 - turn * turn).max(0.0).sqrt()))
    }
}

/// The new sine of half the bend, where the exact solution would add `change` to its square.
#[inline]
fn eased_half_sine(now: f32, change: f32, exact_from: f32) -> f32 {
    let knee_squared = exact_from * exact_from;
    let level = change + if now > exact_from { now * now } else { 2.0 * exact_from * now - knee_squared };
    let eased = if level > knee_squared { level.sqrt() } else { (level + knee_squared) / (2.0 * exact_from) };
    let brake_from = now.min(exact_from);
    if eased < brake_from {
        let (room, excess) = ((brake_from - STRAIGHTEST).max(0.0), brake_from - eased);
        return brake_from - room * excess / (room + excess);
    }
    // A straight limb that has to fold well is out of danger, and can be exact again.
    let exact = (now * now + change).max(0.0).sqrt();
    let safe = smoothstep(exact_from, 1.5 * exact_from, exact);
    (eased + (exact - eased) * safe).min(MOST_FOLDED.max(now))
}

/// The shortest rotation between two directions of any length; none if either is zero or they oppose.
#[inline]
pub(crate) fn arc(from: Vec3A, to: Vec3A) -> Quat {
    let real = (from.length_squared() * to.length_squared()).sqrt() + from.dot(to);
    Quat::from_vec4(from.cross(to).extend(real).normalize_or(glam::Vec4::W))
}

#[cfg(test)]
mod tests {
    use super::*;

    const ARM: Ease = Ease { exact_from: 0.34, most_change: None };

    /// Hangs from the origin and bends forward, to +Z.
    fn arm(degrees: f32) -> Chain {
        let middle = Vec3A::NEG_Y * 0.3;
        let end = middle + Quat::from_rotation_x(-degrees.to_radians()) * Vec3A::NEG_Y * 0.25;
        Chain { root: Vec3A::ZERO, middle, end, hinge: Vec3A::NEG_X }
    }

    fn solved(chain: Chain, target: Vec3A) -> (Vec3A, Vec3A) {
        let Reach { bend, aim } = chain.reach(target, ARM);
        (aim * chain.middle, aim * (chain.middle + bend * (chain.end - chain.middle)))
    }

    #[test]
    fn a_bent_arm_reaches_exactly() {
        let target = Vec3A::new(0.15, -0.3, 0.2);
        assert!(solved(arm(80.0), target).1.distance(target) < 1e-5);
    }

    #[test]
    fn a_target_at_the_hand_changes_nothing() {
        for chain in [-10.0, 0.0, 3.0, 30.0, 90.0, 160.0].map(arm) {
            assert!(solved(chain, chain.end).0.distance(chain.middle) < 1e-5);
        }
    }

    #[test]
    fn straight_and_overstretched_arms_keep_their_elbow_side() {
        let target = Vec3A::NEG_Y * 0.4;
        for (elbow, hand) in [0.0, -8.0].map(|degrees| solved(arm(degrees), target)) {
            assert!(elbow.z < -0.1 && hand.distance(target) < 1e-4, "{elbow} {hand}");
        }
    }

    #[test]
    fn a_target_out_of_reach_straightens_the_arm_toward_it() {
        let (_, hand) = solved(arm(90.0), Vec3A::X * 3.0);
        assert!(hand.distance(Vec3A::X * 0.55) < 0.002, "{hand}");
    }

    #[test]
    fn the_elbow_does_not_snap_as_the_target_passes_full_reach() {
        let elbow = |millimetres: i32| solved(arm(60.0), Vec3A::NEG_Y * millimetres as f32 / 1000.0).0;
        assert!((450..650).all(|mm| elbow(mm).distance(elbow(mm + 1)) < 0.002));
    }

    #[test]
    fn a_target_at_the_shoulder_and_a_bone_of_no_length_stay_finite() {
        assert!(solved(arm(90.0), Vec3A::ZERO).1.is_finite());
        let stump = Chain { middle: Vec3A::ZERO, ..arm(40.0) };
        assert!(solved(stump, Vec3A::X).1.is_finite());
    }
}
