//! Arms and legs from a skeleton's shape alone, in any unit, pose and orientation.
//!
//! Twin chains are found by their bones' lengths, which no pose changes. Of those, legs are the pair that
//! reaches away from another, and arms the likeliest of the others; skirts, hair, wings and IK targets lose.

use glam::Vec3;

use super::limbs::Limb;
use super::name::Part;
use super::tree::Tree;
use crate::rig::{Finger, JointId, Side};

/// Chains are followed this many joints down, and this many of the longest are tried.
const DEPTH: usize = 16;
const CANDIDATES: usize = 24;
/// The longest branches of a joint that are compared, which bounds the work on any skeleton.
const BRANCHES: usize = 16;

/// Two chains that hang from one joint and mirror each other, joint by joint.
struct Twins {
    fork: JointId,
    chain: Vec<[JointId; 2]>,
    likeness: f32,
}

impl Twins {
    /// Whether `inner` forks in one of these chains, which are alike, and further apart there than it is long.
    fn holds_to_one_side(&self, inner: &Self, tree: &Tree) -> bool {
        const ALIKE: f32 = 0.9;
        let is_apart = |pair: &[JointId; 2]| {
            pair.contains(&inner.fork) && tree.distance(pair[0], pair[1]) > 2.0 * inner.likeness
        };
        self.chain.iter().any(is_apart)
            && self.chain[0].iter().all(|&top| self.likeness > ALIKE * tree.length(top))
    }
}

/// Twins cut into upper bones, lower bones and ends.
struct Pair {
    fork: JointId,
    joints: [[JointId; 2]; 3],
    length: f32,
    /// 1 for the usual proportions, and less for others.
    fitness: f32,
}

/// What is usual for a kind of limb, in shares of its length.
struct UsualLimb {
    /// From the body's middle to the upper joint, and the spread of its logarithm.
    offset: (f32, f32),
    /// The most that lies beyond the wrist or ankle.
    beyond: f32,
}

const ARM: UsualLimb = UsualLimb { offset: (0.33, 0.5), beyond: 0.45 };
const LEG: UsualLimb = UsualLimb { offset: (0.13, 0.9), beyond: 0.35 };

/// The arms and then the legs, each left then right.
pub(super) fn limbs(tree: &Tree) -> Option<[[Limb; 2]; 2]> {
    let mut twins: Vec<Twins> = tree.skeleton.ids().flat_map(|fork| twins_below(tree, fork)).collect();
    twins.sort_by(|a, b| b.likeness.total_cmp(&a.likeness));
    twins.truncate(CANDIDATES);
    // Limbs fork on the body's midline, and fingers in a hand that has a twin far away.
    let is_aside = |one: &Twins| twins.iter().any(|other| other.holds_to_one_side(one, tree));
    let twins: Vec<&Twins> = twins.iter().filter(|one| !is_aside(one)).collect();
    let [arms, legs] =
        [ARM, LEG].map(|usual| twins.iter().filter_map(|one| cut(tree, one, &usual)).collect::<Vec<_>>());
    let bodies = legs.iter().flat_map(|leg| {
        let able: Vec<(&Pair, f32)> =
            arms.iter().filter_map(|arm| Some((arm, fit(tree, arm, leg)?))).collect();
        // Pigtails hang from further up the same column as the arms do.
        let is_hair = |pair: &Pair| {
            let is_under = |low: &Pair, high: &Pair| tree.skeleton.is_under(low.fork, high.fork);
            let carries =
                |other: &Pair| is_under(pair, other) && !is_under(other, pair) && !is_under(leg, other);
            able.iter().any(|(other, _)| carries(other) && other.length * other.fitness > 0.25 * leg.length)
        };
        let scored = able.iter().map(|&(arm, fit)| (arm, leg, if is_hair(arm) { 0.3 * fit } else { fit }));
        scored.collect::<Vec<_>>()
    });
    let (arms, legs, _) = bodies.max_by(|a, b| a.2.total_cmp(&b.2))?;
    let left = leftward(tree, arms, legs)?;
    Some([arms, legs].map(|pair| {
        let limb = |side: usize| {
            let [upper, lower, end] = pair.joints.map(|both| both[side]);
            Limb { upper, lower: Some(lower), end: Some(end) }
        };
        let is_left_first = match tree.name(pair.joints[0][0]).side {
            Some(side) => side == Side::Left,
            None => across(tree, pair).dot(left) > 0.0,
        };
        if is_left_first { [limb(0), limb(1)] } else { [limb(1), limb(0)] }
    }))
}

/// The best few pairs among a joint's branches. No branch is in two.
fn twins_below(tree: &Tree, fork: JointId) -> Vec<Twins> {
    let branches = longest_branches(tree, fork);
    let pairs = branches.iter().enumerate().flat_map(|(n, &a)| branches[..n].iter().map(move |&b| [a, b]));
    let mut all: Vec<Twins> = pairs
        .map(|pair| {
            let (likeness, mut chain) = mirrored(tree, pair, DEPTH);
            chain.reverse();
            Twins { fork, chain, likeness }
        })
        .filter(|twins| twins.chain.len() >= 3 && twins.likeness > 0.0)
        .collect();
    all.sort_by(|a, b| b.likeness.total_cmp(&a.likeness));
    let mut kept: Vec<Twins> = Vec::new();
    for twins in all {
        if kept.iter().all(|other| !other.chain[0].iter().any(|top| twins.chain[0].contains(top))) {
            kept.push(twins);
        }
    }
    kept
}

fn longest_branches(tree: &Tree, joint: JointId) -> Vec<JointId> {
    let mut branches = tree.children(joint).to_vec();
    branches.sort_by(|&a, &b| tree.length(b).total_cmp(&tree.length(a)));
    branches.truncate(BRANCHES);
    branches
}

/// The length that the best paths down from two joints have in common, less their differences, and those paths
/// from the bottom up.
fn mirrored(tree: &Tree, pair: [JointId; 2], depth: usize) -> (f32, Vec<[JointId; 2]>) {
    let [a, b] = pair.map(|joint| tree.bone(joint));
    let [left, right] = pair.map(|joint| if depth > 1 { longest_branches(tree, joint) } else { Vec::new() });
    let below = left.iter().flat_map(|&a| right.iter().map(move |&b| mirrored(tree, [a, b], depth - 1)));
    let (likeness, mut chain) =
        below.filter(|below| below.0 > 0.0).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    chain.push(pair);
    (likeness + a.min(b) - (a - b).abs(), chain)
}

/// The three joints of a chain that give the likeliest limb. Those between them are twist joints.
fn cut(tree: &Tree, twins: &Twins, usual: &UsualLimb) -> Option<Pair> {
    const LOWER_TO_UPPER: (f32, f32) = (0.95, 0.3);
    const TWIST_JOINT: f32 = 0.25;
    const FINGERS: f32 = 1.5;
    const WORST: f32 = 12.0;
    /// A skeleton that is fitted to an actor has sides that differ a little.
    const ALIKE: f32 = 0.85;
    let chain = &twins.chain;
    let span = |from: usize, to: usize| {
        (0..2).map(|side| tree.distance(chain[from][side], chain[to][side])).sum::<f32>() / 2.0
    };
    let path = |from: usize, to: usize| (from..to).map(|joint| span(joint, joint + 1)).sum::<f32>();
    let surprise = |value: f32, (usual, spread): (f32, f32)| ((value / usual).ln() / spread).powi(2) / 2.0;
    let has_fingers = |joint: JointId| {
        tree.children(joint).iter().filter(|&&child| !tree.children(child).is_empty()).count() >= 3
    };
    let cost = |[upper, lower, end]: [usize; 3]| {
        let length = span(upper, lower) + span(lower, end);
        let offset = tree.distance(chain[upper][0], chain[upper][1]) / 2.0;
        let excess = |part: f32, most: f32| ((part / length - most).max(0.0) / 0.15).powi(2);
        surprise(span(lower, end) / span(upper, lower), LOWER_TO_UPPER)
            + surprise(offset / length, usual.offset)
            + excess(path(end, chain.len() - 1), usual.beyond)
            + excess(path(0, upper), 0.45)
            // Twist joints lie on their bones, so a detour through one is a bend.
            + 100.0 * (path(upper, end) / length - 1.0)
            + TWIST_JOINT * (end - upper - 2) as f32
            - if has_fingers(chain[end][0]) { FINGERS } else { 0.0 }
    };
    let count = chain.len();
    let triples =
        (0..count).flat_map(|a| (a + 1..count).flat_map(move |b| (b + 1..count).map(move |c| [a, b, c])));
    let are_alike = |&[upper, lower, end]: &[usize; 3]| {
        [(upper, lower), (lower, end)].into_iter().all(|(from, to)| {
            let [a, b] = [0, 1].map(|side| tree.distance(chain[from][side], chain[to][side]));
            a.min(b) > ALIKE * a.max(b)
        })
    };
    let can_start = |joint: JointId| {
        let name = tree.name(joint);
        // "Mid" is a word for the middle of any limb, too.
        let is_digit = matches!(name.part, Some(Part::Finger(finger)) if finger != Finger::Middle);
        let is_small = matches!(name.part, Some(Part::Digit | Part::Toe | Part::Eye | Part::Jaw));
        !(name.is_trimming || is_digit || is_small || tree.is_in_extremity(joint))
    };
    let starts: Vec<bool> = chain.iter().map(|pair| pair.iter().all(|&joint| can_start(joint))).collect();
    let triples = triples.filter(|&[upper, ..]| starts[upper]);
    let costs =
        triples.filter(are_alike).map(|triple| (triple, cost(triple))).filter(|&(_, cost)| cost < WORST);
    let ([upper, lower, end], cost) = costs.min_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(Pair {
        fork: twins.fork,
        joints: [upper, lower, end].map(|joint| chain[joint]),
        length: span(upper, lower) + span(lower, end),
        fitness: (-cost / 4.0).exp(),
    })
}

/// How well two pairs make a body. `None` unless the legs reach away from arms that stand above them.
fn fit(tree: &Tree, arms: &Pair, legs: &Pair) -> Option<f32> {
    /// As shares of the leg.
    const TRUNK: std::ops::Range<f32> = 0.2..4.0;
    const LONGEST_ARM: f32 = 1.3;
    let trunk = middle(tree, arms, 0) - middle(tree, legs, 0);
    let erectness = (middle(tree, legs, 0) - middle(tree, legs, 2)).dot(trunk.try_normalize()?) / legs.length;
    let is_apart =
        arms.joints[0].iter().all(|&arm| legs.joints[0].iter().all(|&leg| !tree.skeleton.is_under(arm, leg)));
    let is_body = is_apart && erectness > 0.3 && TRUNK.contains(&(trunk.length() / legs.length));
    let arm = arms.length.min(LONGEST_ARM * legs.length) * arms.fitness;
    // Arms that hang under pigtails make a body too, but a small one.
    let stature = legs.length + trunk.length();
    is_body.then_some(stature.powi(2) * legs.length * legs.fitness * erectness * arm)
}

/// Toes and knees point forward, and elbows back. A rig that shows none of this faces as its tool's do.
fn leftward(tree: &Tree, arms: &Pair, legs: &Pair) -> Option<Vec3> {
    const HABIT: f32 = 0.004;
    let up = (middle(tree, arms, 0) - middle(tree, legs, 2)).try_normalize()?;
    let bulge = |pair| middle(tree, pair, 1) - middle(tree, pair, 0).midpoint(middle(tree, pair, 2));
    let toes = legs.joints[2].map(|foot| {
        let tip = tree.longest_path(foot).last().copied().unwrap_or(foot);
        tree.skeleton.position(tip) - tree.skeleton.position(foot)
    });
    let habit = if up.y.abs() > up.z.abs() { Vec3::Z } else { Vec3::NEG_Y };
    let forward = toes[0] + toes[1] + bulge(legs) - 0.3 * bulge(arms) + habit * HABIT * legs.length;
    up.cross(forward).try_normalize()
}

/// Between both limbs' upper joints, lower joints or ends.
fn middle(tree: &Tree, pair: &Pair, joint: usize) -> Vec3 {
    let [a, b] = pair.joints[joint].map(|joint| tree.skeleton.position(joint));
    a.midpoint(b)
}

/// From the second limb to the first.
fn across(tree: &Tree, pair: &Pair) -> Vec3 {
    let [a, b] = pair.joints[0].map(|joint| tree.skeleton.position(joint));
    a - b
}
