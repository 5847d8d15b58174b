//! One piece of a body's outside: how it is fitted to the triangles, how it is posed, and where the neutral body's skin has gone on it.

use std::sync::Arc;

use bytemuck::cast;
use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec3A, Vec4};

use super::radial::{Chart, RadialMap, Table};
use crate::body::{Influence, Ray, ShapedMesh};
use crate::contact::hull::Pin;
use crate::rig::JointId;

/// The nodes of the skin weights round the line, over each cap, and along it.
const WEIGHTS: [usize; 3] = [8, 1, 5];

/// A triangle: its mesh, and its corners there.
pub(super) type Triangle = (u32, [u32; 3]);

/// What a piece is fitted to.
pub(super) struct Plan {
    /// It rides on this joint, unless it `bends`.
    pub joint: JointId,
    pub bends: bool,
    /// The ends of its line, at rest.
    pub ends: [Vec3A; 2],
    /// As in a [`Chart`].
    pub steps: [usize; 3],
    pub triangles: Vec<Triangle>,
}

#[derive(Debug)]
pub(in crate::contact::live) struct Piece {
    pub joint: JointId,
    pub map: RadialMap,
    outward: Affine3A,
    /// By node of a coarser chart, as the neutral body has them. `None` if it rides on its joint alone.
    weights: Option<Arc<[Influence]>>,
    /// By node of the neutral body's piece: from there to the same place on this one, each in its own space, and the way out there.
    moves: Table<8>,
}

/// A piece's line at rest, with the joint that carries each end most, and the metres from it within which the piece lies.
#[derive(Debug, Clone, Copy)]
pub(in crate::contact::live) struct Line {
    pub ends: [Vec3A; 2],
    pub carriers: [JointId; 2],
    pub reach: f32,
}

impl Line {
    /// Near to nothing.
    pub const NONE: Self = Self { ends: [Vec3A::ZERO; 2], carriers: [JointId(0); 2], reach: f32::MIN };
}

/// By node, the skin that a piece of the neutral body has there.
pub(super) type Pins = Vec<Option<Pin>>;

impl Piece {
    /// `None` if none of its triangles lies round its line. `carrier` says which joint's matrix stands for another's.
    pub(super) fn new(
        plan: &Plan,
        meshes: &[ShapedMesh],
        carrier: impl Fn(JointId) -> JointId,
    ) -> Option<(Self, Pins)> {
        let (up, length) = (plan.ends[1] - plan.ends[0]).normalize_and_length();
        let ahead = if up.z.abs() < 0.7 { Vec3A::Z } else { Vec3A::Y };
        let (up, [columns, cap, along]) = (if length > 0.0 { up } else { Vec3A::Y }, plan.steps);
        let ahead = ahead.reject_from_normalized(up).normalize();
        let outward =
            Affine3A { matrix3: Mat3A::from_cols(up.cross(ahead), up, ahead), translation: plan.ends[0] };
        let chart = Chart { length: length.max(1e-3), columns, cap, along };
        let (radii, pins) = cast_rays(chart, outward.inverse(), meshes, &plan.triangles);
        let radii: Vec<f32> = filled(chart, radii.into_iter().map(|it| it.map(Vec4::splat)).collect())?
            .into_iter()
            .map(|it| it.x)
            .collect();
        let map = RadialMap::new(chart, &radii);
        let mut piece = Self { joint: plan.joint, map, outward, weights: None, moves: Table::default() };
        if plan.bends {
            piece.weights = Some(piece.weights_from(&pins, meshes, carrier).into());
        }
        Some((piece, pins))
    }

    pub fn line(&self) -> Line {
        /// Metres by which a piece that bends may stray from its straight line.
        const STRAY: f32 = 0.05;
        let ends =
            [0.0, self.map.chart.length].map(|height| self.outward.transform_point3a(Vec3A::Y * height));
        // The middle of the front, in the first and the last row along the line.
        let carrier = |row: usize| {
            self.weights.as_ref().map_or(self.joint, |it| it[row * WEIGHTS[0] + WEIGHTS[0] / 2].owner())
        };
        Line {
            ends,
            carriers: [1, 1 + WEIGHTS[2]].map(carrier),
            reach: self.map.reach() + STRAY * f32::from(self.bends()),
        }
    }

    fn coarse(&self) -> Chart {
        let [columns, cap, along] = WEIGHTS;
        Chart { columns, cap, along, ..self.map.chart }
    }

    fn weights_from(
        &self,
        pins: &Pins,
        meshes: &[ShapedMesh],
        carrier: impl Fn(JointId) -> JointId,
    ) -> Vec<Influence> {
        let (chart, inward) = (self.coarse(), self.outward.inverse());
        let mut shares = vec![vec![(self.joint, 1e-3)]; chart.nodes()];
        for pin in pins.iter().flatten() {
            let influence = meshes[pin.mesh as usize].mesh.influences[pin.vertices[0] as usize];
            for ((row, column), share) in
                chart.corners(chart.place(inward.transform_point3a(pin.position(meshes))))
            {
                let own = influence.iter().map(|(joint, weight)| (carrier(joint), weight * share * share));
                shares[row * chart.columns + column % chart.columns].extend(own);
            }
        }
        shares
            .into_iter()
            .map(|it| Influence::strongest(it).unwrap_or(Influence::rigid(self.joint)))
            .collect()
    }

    /// Finds the skin of the `neutral` body's piece on this one, or the cloth over it. `places` are where that has its pins at rest.
    pub(super) fn follow(&mut self, neutral: &Self, places: &[Option<(Pin, Vec3A)>], meshes: &[ShapedMesh]) {
        let (inward, into_neutral) = (self.outward.inverse(), neutral.outward.inverse());
        let moved = |place: &Option<(Pin, Vec3A)>| {
            let (pin, was) = (*place)?;
            let (was, is) =
                (into_neutral.transform_point3a(was), inward.transform_point3a(pin.position(meshes)));
            Some((lifted(&self.map, is) - lifted(&neutral.map, was)).extend(0.0))
        };
        let chart = neutral.map.chart;
        let moves =
            filled(chart, places.iter().map(moved).collect()).unwrap_or(vec![Vec4::ZERO; chart.nodes()]);
        let node = |(node, way): (usize, Vec4)| {
            let normal = self.map.gap(neutral.map.point(node) + Vec3A::from_vec4(way)).1;
            cast([way, (normal * self.map.reach()).extend(0.0)])
        };
        self.moves = Table::new(chart, &moves.into_iter().enumerate().map(node).collect::<Vec<_>>());
        self.weights.clone_from(&neutral.weights);
    }

    /// Where a point of the `neutral` piece's surface is on this one in the pose of `palette`, and the way out there. It must
    /// [follow](Piece::follow) that piece.
    #[inline]
    pub fn twin(&self, neutral: &Self, palette: &[Affine3A], point: Vec3A) -> (Vec3A, Vec3A) {
        let chart = neutral.map.chart;
        let [way, normal]: [Vec3A; 2] = cast(self.moves.at(chart, chart.place(point)));
        let outward = neutral.skin_at(palette, point) * self.outward;
        (outward.transform_point3a(point + way), (outward.matrix3 * normal).normalize_or_zero())
    }

    fn bends(&self) -> bool {
        self.weights.is_some()
    }

    /// From its own space to the body at rest.
    pub fn at_rest(&self) -> &Affine3A {
        &self.outward
    }

    /// From its own space to the pose of `palette`, as its joint carries it.
    #[inline]
    pub fn carried(&self, palette: &[Affine3A]) -> Affine3A {
        palette[self.joint.index()] * self.outward
    }

    /// From that pose into its own space, for what lies round `point`.
    #[inline]
    pub fn inward(&self, palette: &[Affine3A], point: Vec3A) -> Affine3A {
        let inward = self.carried(palette).inverse();
        if self.bends() {
            (self.skin_at(palette, inward.transform_point3a(point)) * self.outward).inverse()
        } else {
            inward
        }
    }

    #[inline]
    fn skin_at(&self, palette: &[Affine3A], point: Vec3A) -> Affine3A {
        let Some(weights) = &self.weights else { return palette[self.joint.index()] };
        let (chart, mut sum) = (self.coarse(), Affine3A::ZERO);
        for ((row, column), share) in chart.corners(chart.place(point)) {
            let skin = weights[row * WEIGHTS[0] + column % WEIGHTS[0]].blend(palette);
            sum.matrix3 += skin.matrix3 * share;
            sum.translation += skin.translation * share;
        }
        sum
    }
}

/// A point under the surface comes up to it.
fn lifted(map: &RadialMap, point: Vec3A) -> Vec3A {
    let (gap, normal) = map.gap(point);
    point - normal * gap.min(0.0)
}

/// For each node, how far off its ray leaves the outermost triangle, and where it leaves the outermost that is no garment's.
fn cast_rays(
    chart: Chart,
    inward: Affine3A,
    meshes: &[ShapedMesh],
    triangles: &[Triangle],
) -> (Vec<Option<f32>>, Pins) {
    /// Steps by which an edge may bow out of the box round its ends.
    const BOW: f32 = 0.15;
    let ray = |node: usize| {
        let (origin, direction) = chart.ray(node);
        // No ray runs along the seam between two halves of a body.
        Ray { origin: Vec3::from(origin) + 1e-5, direction: direction.into() }
    };
    let (rays, width): (Vec<Ray>, _) = ((0..chart.nodes()).map(ray).collect(), chart.columns as f32);
    let (mut radii, mut pins) = (vec![None; rays.len()], vec![(0.0, None); rays.len()]);
    let mut known: Vec<Vec<Option<(Vec3A, Vec2)>>> = vec![Vec::new(); meshes.len()];
    for &(mesh, vertices) in triangles {
        let (shaped, known) = (&meshes[mesh as usize], &mut known[mesh as usize]);
        known.resize(shaped.positions.len(), None);
        let mut corner = |vertex: u32| {
            *known[vertex as usize].get_or_insert_with(|| {
                let point = inward.transform_point3a(shaped.positions[vertex as usize].into());
                (point, chart.place(point))
            })
        };
        let ((first, a), (second, b), (third, c)) =
            (corner(vertices[0]), corner(vertices[1]), corner(vertices[2]));
        let corners = [first.into(), second.into(), third.into()];
        let beside = |it: Vec2| Vec2::new(it.x - width * (2.0 * (it.x - a.x) / width) as i32 as f32, it.y);
        let (b, c) = (beside(b), beside(c));
        let (mut low, mut high) = (a.min(b).min(c) - BOW, a.max(b).max(c) + BOW);
        // One that spans so much may lie over a pole.
        if high.x - low.x > 0.25 * width {
            (low, high) =
                (Vec2::new(0.0, low.y - chart.cap as f32), Vec2::new(width - 1.0, high.y + chart.cap as f32));
        }
        for row in low.y.ceil() as usize..=(high.y as usize).min(chart.rows() - 1) {
            for column in (low.x + width).ceil() as usize..=(high.x + width) as usize {
                let node = row * chart.columns + column % chart.columns;
                let Some(hit) = rays[node].hit(corners).filter(|hit| hit.distance > 0.0) else {
                    continue;
                };
                radii[node] = Some(hit.distance.max(radii[node].unwrap_or(0.0)));
                if !shaped.is_garment && hit.distance > pins[node].0 {
                    pins[node] = (hit.distance, Some(Pin { mesh, vertices, barycentric: hit.barycentric }));
                }
            }
        }
    }
    (radii, pins.into_iter().map(|(_, pin)| pin).collect())
}

/// Closes the holes where a piece joins another, from their rims inward. `None` if it is all hole.
fn filled(chart: Chart, mut values: Vec<Option<Vec4>>) -> Option<Vec<Vec4>> {
    const SMOOTHINGS: usize = 4;
    values.iter().flatten().next()?;
    let holes: Vec<usize> = (0..values.len()).filter(|&node| values[node].is_none()).collect();
    let mut smoothings = 0;
    while smoothings < SMOOTHINGS {
        let mean = |&node: &usize| {
            let known = chart.neighbours(node).map(|it| values[it]).into_iter().flatten();
            let (sum, count) =
                known.fold((Vec4::ZERO, 0.0), |(sum, count), value| (sum + value, count + 1.0));
            (count > 0.0).then(|| sum / count)
        };
        let means: Vec<Option<Vec4>> = holes.iter().map(mean).collect();
        smoothings += usize::from(means.iter().all(Option::is_some));
        holes.iter().zip(means).for_each(|(&node, mean)| values[node] = mean);
    }
    values.into_iter().collect()
}
