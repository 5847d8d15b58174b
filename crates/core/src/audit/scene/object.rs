//! An object's triangles in the world.

use std::sync::OnceLock;

use glam::{IVec3, Vec3A};

use crate::QuickMap;
use crate::audit::shell::{Bounds, Node, Shell, ShellPose};
use crate::audit::solid::{Gap, Solid};
use crate::audit::{topology, triangle};
use crate::contact::SceneObject;

/// Metres between the points at which its surface is probed.
const SPACING: f32 = 0.02;
/// The least upward part of the normal of a face that can be sat on.
const LEVEL: f32 = 0.5;

pub(super) struct ObjectSurface<'a> {
    object: &'a SceneObject,
    pub bounds: Bounds,
    /// Built when somebody first comes near. `None` without triangles.
    built: OnceLock<Option<(Shell, ShellPose, Vec<Vec3A>)>>,
}

impl<'a> ObjectSurface<'a> {
    pub fn new(object: &'a SceneObject) -> Self {
        Self { object, bounds: Bounds::around(corners(object)), built: OnceLock::new() }
    }

    fn solid(&self) -> Option<Solid<'_>> {
        let build = || {
            let positions: Vec<Vec3A> = corners(self.object).collect();
            let triangles = (0..positions.len() as u32).step_by(3).map(|at| [at, at + 1, at + 2]).collect();
            let (shell, mut fit) =
                (Shell::new(triangles, &positions, &topology::welds(&positions))?, ShellPose::default());
            shell.refit(&positions, &mut fit);
            Some((shell, fit, positions))
        };
        let (shell, fit, positions) = self.built.get_or_init(build).as_ref()?;
        Some(Solid { shell, fit, positions })
    }

    /// The deepest of `points` that are more than `beyond` metres inside it. Faces that look at a point from all round
    /// are a room's, and do not bury it.
    pub fn deepest(&self, points: &[Vec3A], beyond: f32) -> Option<Gap> {
        let solid = self.bounds.meets(&Bounds::around(points.iter().copied())).then(|| self.solid())??;
        solid.least(points, -beyond, &|_| true).filter(|gap| solid.is_behind(gap.point))
    }

    /// The place on it that is nearest to any of `points`, if within `reach` metres. A seat has only level faces.
    pub fn closest(&self, points: &[Vec3A], reach: f32, is_seat: bool) -> Option<Gap> {
        let solid = points
            .iter()
            .any(|&at| self.bounds.distance_squared(at) < reach * reach)
            .then(|| self.solid())??;
        let is_level = |index| {
            triangle::area(solid.shell.corners(index, solid.positions)).normalize_or_zero().y.abs() > LEVEL
        };
        solid.closest(points, reach, &|index| !is_seat || is_level(index))
    }

    /// Points all over its surface within a box. A table's leg can pass right through a shin of which no point is deep.
    pub fn probes(&self, within: &Bounds) -> Vec<Vec3A> {
        let Some(solid) = self.bounds.meets(within).then(|| self.solid()).flatten() else {
            return Vec::new();
        };
        let (mut nodes, mut faces) = (vec![0], Vec::new());
        while let Some(node) = nodes.pop() {
            match &solid.shell.nodes[node] {
                _ if !solid.fit.clusters[node].bounds.meets(within) => {}
                Node::Branch { second } => nodes.extend([node + 1, *second]),
                Node::Leaf { triangles } => {
                    faces.extend(triangles.clone().map(|index| solid.shell.corners(index, solid.positions)));
                }
            }
        }
        let (mut cells, mut points) = (QuickMap::<IVec3, ()>::default(), Vec::new());
        while let Some(face) = faces.pop() {
            let edges = [0, 1, 2].map(|first| [0, 1, 2].map(|step| face[(first + step) % 3]));
            let length = |[a, b, _]: &[Vec3A; 3]| a.distance(*b);
            let [a, b, c] = edges.into_iter().max_by(|x, y| length(x).total_cmp(&length(y))).unwrap_or(face);
            let (middle, centre) = (a.midpoint(b), (a + b + c) / 3.0);
            // Far from the origin, an edge may be as short as single precision can make it.
            if a.distance(b) > 2.0 * SPACING && middle != a && middle != b {
                let halves = [[a, middle, c], [middle, b, c]].into_iter();
                faces.extend(halves.filter(|&half| Bounds::around(half).meets(within)));
            } else if within.distance_squared(centre) == 0.0
                && cells.insert((centre / SPACING).floor().as_ivec3(), ()).is_none()
            {
                points.push(centre);
            }
        }
        points
    }
}

fn corners(object: &SceneObject) -> impl Iterator<Item = Vec3A> {
    object
        .mesh
        .triangles()
        .as_flattened()
        .iter()
        .map(|&corner| object.placement.transform_point3a(corner.into()))
}
