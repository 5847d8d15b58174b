//! A set of triangles in a tree of boxes. The tree is built once, at rest, and refitted to each pose.

use std::ops::Range;

use glam::Vec3A;

use super::{topology, triangle};

const LEAF_TRIANGLES: usize = 8;

#[derive(Debug, Clone, Copy)]
pub(super) struct Bounds {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Bounds {
    const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    pub fn around(points: impl IntoIterator<Item = Vec3A>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.join(Self { min: point, max: point }))
    }

    #[inline]
    fn join(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// 0 inside.
    #[inline]
    pub fn distance_squared(&self, point: Vec3A) -> f32 {
        (self.min - point).max(point - self.max).max(Vec3A::ZERO).length_squared()
    }
}

/// Nodes are listed depth first, so a branch's first child follows it.
#[derive(Debug)]
pub(super) enum Node {
    Branch { second: usize },
    Leaf { triangles: Range<usize> },
}

/// What does not change with the pose. It has at least one triangle.
#[derive(Debug)]
pub(super) struct Shell {
    pub triangles: Vec<[u32; 3]>,
    pub nodes: Vec<Node>,
    /// The vertices around each opening, such as a cuff or the place where an arm was cut off.
    rims: Vec<Vec<u32>>,
}

/// The triangles under one node, in one pose.
#[derive(Debug, Clone, Copy)]
pub(super) struct Cluster {
    pub bounds: Bounds,
    /// The sum of their normals, each as long as its triangle's area.
    pub area: Vec3A,
}

impl Cluster {
    const EMPTY: Self = Self { bounds: Bounds::EMPTY, area: Vec3A::ZERO };

    #[inline]
    fn of(corners @ [a, b, c]: [Vec3A; 3]) -> Self {
        Self { bounds: Bounds { min: a.min(b).min(c), max: a.max(b).max(c) }, area: triangle::area(corners) }
    }

    #[inline]
    fn join(self, other: Self) -> Self {
        Self { bounds: self.bounds.join(other.bounds), area: self.area + other.area }
    }
}

/// A shell in one pose.
#[derive(Debug, Clone, Default)]
pub(super) struct ShellPose {
    /// By node.
    pub clusters: Vec<Cluster>,
    pub openings: Vec<Bounds>,
}

impl Shell {
    /// `welds` gives vertices at one place one number. `None` without triangles.
    pub fn new(triangles: Vec<[u32; 3]>, positions: &[Vec3A], welds: &[u32]) -> Option<Self> {
        let triangles = topology::without_copies(triangles, welds);
        let rims = topology::rims(&triangles, welds);
        let centre = |triangle: [u32; 3]| triangle.iter().map(|&vertex| positions[vertex as usize]).sum();
        let mut items: Vec<_> = triangles.into_iter().map(|triangle| (centre(triangle), triangle)).collect();
        let mut nodes = Vec::new();
        split(&mut items, 0, &mut nodes);
        let triangles: Vec<_> = items.into_iter().map(|(_, triangle)| triangle).collect();
        (!triangles.is_empty()).then_some(Self { triangles, nodes, rims })
    }

    #[inline]
    pub fn corners(&self, triangle: usize, positions: &[Vec3A]) -> [Vec3A; 3] {
        let [a, b, c] = self.triangles[triangle];
        [positions[a as usize], positions[b as usize], positions[c as usize]]
    }

    pub fn refit(&self, positions: &[Vec3A], fit: &mut ShellPose) {
        fit.clusters.resize(self.nodes.len(), Cluster::EMPTY);
        for (index, node) in self.nodes.iter().enumerate().rev() {
            fit.clusters[index] = match node {
                Node::Branch { second } => fit.clusters[index + 1].join(fit.clusters[*second]),
                Node::Leaf { triangles } => {
                    let mut cluster = Cluster::EMPTY;
                    for triangle in triangles.clone() {
                        cluster = cluster.join(Cluster::of(self.corners(triangle, positions)));
                    }
                    cluster
                }
            };
        }
        let around = |rim: &Vec<u32>| Bounds::around(rim.iter().map(|&vertex| positions[vertex as usize]));
        fit.openings.clear();
        fit.openings.extend(self.rims.iter().map(around));
    }
}

/// Halves the triangles along their longest side until they fit in leaves. `start` is the first one's index.
fn split(items: &mut [(Vec3A, [u32; 3])], start: usize, nodes: &mut Vec<Node>) {
    let node = nodes.len();
    nodes.push(Node::Leaf { triangles: start..start + items.len() });
    if items.len() <= LEAF_TRIANGLES {
        return;
    }
    let Bounds { min, max } = Bounds::around(items.iter().map(|&(centre, _)| centre));
    let (axis, half) = ((max - min).max_position(), items.len() / 2);
    items.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (low, high) = items.split_at_mut(half);
    split(low, start, nodes);
    nodes[node] = Node::Branch { second: nodes.len() };
    split(high, start + half, nodes);
}
