//! Covers over sleepers and foam over bathers: a sheet of heights that is draped over each posed body.

use std::sync::Arc;

use akimbo_core::body::Ray;
use akimbo_core::formats::model::{Model, Paint, Surface, Vertex};
use akimbo_core::rig::{Part, Role, Side, smoothstep};
use akimbo_render::Piece;
use glam::{Affine3A, IVec2, Vec2, Vec3, Vec3Swizzles};

use super::cue::Seat;
use super::floor_pose::{FloorPose, on_floor};
use super::measured_body::axes;
use super::posed_body::{Palm, PosedBody};
use super::scenery::scatter;
use super::sim_state::SimState;

/// Metres: between the sheet's vertices, between it and the skin, and from the body to its hem.
const CELL: f32 = 0.045;
const LOFT: f32 = 0.03;
const HEM: f32 = 0.27;
/// Metres from the middle of a palm to the tips of its fingers.
const HAND: f32 = 0.12;
/// The steepest that it falls away from the body.
const SLOPE: f32 = 1.25;
/// Metres of a cover that are turned down, and by which the foam lies under the rim of a bath and inside it.
const CUFF: f32 = 0.16;
const WATER: f32 = 0.1;
const RIM: f32 = 0.07;
const LINEN: Paint = Paint::matt([247, 244, 236]);
const FOAM: Paint = Paint::matt([222, 236, 246]);

/// Heights in the seat's space, row by row along its X.
struct Sheet {
    origin: Vec2,
    step: Vec2,
    size: IVec2,
    heights: Vec<f32>,
}

/// `model` is what the Sim lies on or in, and `placement` where that stands.
pub(super) fn over(
    state: &SimState,
    seat: Seat,
    is_bath: bool,
    model: &Model,
    placement: Affine3A,
) -> Option<Piece> {
    let (home, posed) = (FloorPose { at: seat.point.with_y(0.0), yaw: seat.facing }, state.posed());
    let to_home = home.space().inverse() * state.root.space();
    let is_under = |part: Part| !(is_bath && matches!(part, Part::Arm(..)));
    let skin = state.measured.bulk.iter().filter(|point| is_under(point.part));
    let points: Vec<Vec3> = skin.map(|point| to_home.transform_point3(posed.skin(point))).collect();
    let body = [points.iter().copied().reduce(Vec3::min)?, points.iter().copied().reduce(Vec3::max)?];
    let [a, b] = model.still.extent().map(|corner| home.to_local(placement.transform_point3(corner)).xz());
    let inset = if is_bath { RIM } else { 0.0 };
    let (mut min, mut max) =
        ((body[0].xz() - HEM).max(a.min(b) + inset), (body[1].xz() + HEM).min(a.max(b) - inset));
    if !is_bath {
        // An elbow over the side of the bed is covered too.
        (min.y, max.y) = (min.y.min(body[0].z - 2.0 * CELL), max.y.max(body[1].z + 2.0 * CELL));
    }
    // It is drawn up from the feet to the shoulders.
    let neck = to_home
        .transform_point3(posed.at(state.measured.joint(Role::Neck).unwrap_or(state.measured.rig.head)));
    let toward_head = 1.0_f32.copysign(home.to_local(on_floor(seat.pillow)).x);
    let (foot, top) = if toward_head > 0.0 { (min.x, &mut max.x) } else { (max.x, &mut min.x) };
    let drawn = if is_bath { 1.0 } else { drawn(state.covered) };
    *top = foot + (neck.x - toward_head * if is_bath { 0.02 } else { 0.07 } - foot) * drawn;
    let (top, floor) = (*top, seat.point.y - if is_bath { WATER } else { 0.012 });
    let mut sheet = Sheet::new(min, max, floor)?;
    sheet.drape(&points, floor);
    sheet.tuck(floor, (!is_bath).then_some(toward_head));
    let surface = if is_bath {
        sheet.froth(floor, state.covered)
    } else {
        let middle =
            home.to_world(Vec3::new(neck.x.midpoint(foot) + 0.1 * toward_head, seat.point.y + 0.2, neck.z));
        let cloth = paint_under(model, placement.inverse().transform_point3(middle)).unwrap_or(LINEN);
        sheet.surface(|at| if (at.x - top).abs() < CUFF { LINEN } else { cloth })
    };
    Some(Piece { casts_shadow: false, ..Piece::new(&Arc::new(surface), home.space()) })
}

/// How far a cover has come from the feet to the shoulders. The hands have the rest of the time to let go.
fn drawn(covered: f32) -> f32 {
    smoothstep(0.0, 0.75, covered)
}

/// Takes a sleeper's hands to the edge of the cover, and up the body with it.
pub(super) fn draw_up(posed: &mut PosedBody, covered: f32) {
    let weight = smoothstep(0.0, 0.3, covered) * smoothstep(1.0, 0.7, covered);
    if weight == 0.0 {
        return;
    }
    let measured = posed.measured;
    let neck = posed.at(measured.joint(Role::Neck).unwrap_or(measured.rig.head));
    let along = (neck - posed.hips()).with_y(0.0).normalize_or_zero();
    let trunk = measured.bulk.iter().filter(|point| !matches!(point.part, Part::Arm(..)));
    let skin: Vec<Vec3> = trunk.map(|point| posed.skin(point)).collect();
    for side in Side::BOTH {
        let (shoulder, reach) = (posed.shoulder(side), measured.hands[side.index()].reach);
        let below = ((1.0 - drawn(covered)) * measured.height).clamp(0.5 * reach, 0.8 * reach);
        let edge = shoulder - along * below;
        // The skin's height there, as if it were a heap of cones, which has no steps.
        let heights =
            skin.iter().map(|point| point.y - 0.5 * (point.xz().distance(edge.xz()) - HAND).max(0.0));
        let at = edge.with_y(heights.fold(shoulder.y, f32::max) + 2.0 * LOFT);
        let inward = (neck - shoulder).reject_from(along).with_y(0.0).normalize_or_zero();
        let own = posed.palm(side);
        let turned = own.axes.slerp(axes(inward - 0.5 * along, Vec3::NEG_Y), weight);
        // The hand rises first, so that it goes over the body and not through it.
        let at = own.at.lerp(at, weight * weight).with_y(own.at.y + (at.y - own.at.y) * weight);
        posed.place_palm(side, Palm { at, axes: turned });
    }
}

/// That of the model's highest face below a point.
fn paint_under(model: &Model, origin: Vec3) -> Option<Paint> {
    let (ray, vertex) =
        (Ray { origin, direction: Vec3::NEG_Y }, |index: u32| model.still.vertices[index as usize]);
    let hits = model
        .still
        .opaque
        .iter()
        .filter_map(|face| Some((ray.hit(face.map(|it| vertex(it).position))?.distance, face[0])));
    hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, corner)| vertex(corner).paint)
}

impl Sheet {
    fn new(min: Vec2, max: Vec2, floor: f32) -> Option<Self> {
        let size = ((max - min) / CELL).ceil().as_ivec2() + 1;
        let step = (max - min) / (size - 1).as_vec2();
        (size.min_element() > 3).then(|| Self {
            origin: min,
            step,
            size,
            heights: vec![floor; size.element_product() as usize],
        })
    }

    fn index(&self, cell: IVec2) -> usize {
        let cell = cell.clamp(IVec2::ZERO, self.size - 1);
        (cell.y * self.size.x + cell.x) as usize
    }

    fn cells(&self) -> impl DoubleEndedIterator<Item = IVec2> + use<> {
        let size = self.size;
        (0..size.element_product()).map(move |index| IVec2::new(index % size.x, index / size.x))
    }

    /// Lifts it over the points, lets it fall away from them no faster than cloth does, and smooths it.
    fn drape(&mut self, points: &[Vec3], floor: f32) {
        for point in points {
            let cell = ((point.xz() - self.origin) / self.step).floor().as_ivec2();
            if cell.cmpge(IVec2::NEG_ONE).all() && cell.cmplt(self.size).all() {
                for corner in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
                    let index = self.index(cell + corner);
                    self.heights[index] = self.heights[index].max(point.y + LOFT);
                }
            }
        }
        let least = self.heights.clone();
        for (cell, back) in
            self.cells().map(|cell| (cell, -1)).chain(self.cells().rev().map(|cell| (cell, 1)))
        {
            let from = |step: IVec2, fall: f32| self.heights[self.index(cell + step * back)] - fall * CELL;
            let (index, height) = (self.index(cell), from(IVec2::X, 0.45 * SLOPE).max(from(IVec2::Y, SLOPE)));
            self.heights[index] = self.heights[index].max(height).max(floor);
        }
        for _ in 0..3 {
            let around = |cell: IVec2| {
                IVec2::AXES
                    .iter()
                    .flat_map(|&step| [cell + step, cell - step])
                    .map(|it| self.heights[self.index(it)])
                    .sum::<f32>()
            };
            self.heights = self
                .cells()
                .zip(&least)
                .map(|(cell, &least)| (around(cell) / 4.0).max(least - LOFT / 2.0))
                .collect();
        }
    }

    /// Takes its edges down to the floor, but for any that is left open toward the head.
    fn tuck(&mut self, floor: f32, open: Option<f32>) {
        for cell in self.cells() {
            let ends = [(0, -1.0), (self.size.x - 1, 1.0)];
            let is_end = ends.iter().any(|&(column, way)| cell.x == column && open != Some(way));
            let index = self.index(cell);
            if is_end || cell.y == 0 || cell.y == self.size.y - 1 {
                self.heights[index] = floor - 0.02;
            } else if ends.iter().any(|&(column, _)| cell.x == column) {
                self.heights[index] = (self.heights[index] - LOFT / 2.0).max(floor);
            }
        }
    }

    /// Lowers it to a `share` of its height, and heaps it with bubbles.
    fn froth(&mut self, floor: f32, share: f32) -> Surface {
        self.heights.iter_mut().for_each(|height| *height = floor + (*height - floor) * share);
        let (mut surface, bubble) = (self.surface(|_| FOAM), Surface::ball(1.0, Some(6), FOAM.shaded(1.06)));
        for cell in self.cells().filter(|&cell| (cell % 3 == IVec2::ONE) && cell.cmplt(self.size - 1).all()) {
            let (radius, aside) =
                (0.062 + 0.02 * scatter(cell, 0), Vec3::new(scatter(cell, 1), -0.8, scatter(cell, 2)));
            let at = surface.vertices[self.index(cell)].position + aside * 0.025;
            surface.add(
                &bubble,
                Affine3A::from_translation(at) * Affine3A::from_scale(Vec3::splat(radius * share)),
            );
        }
        surface
    }

    fn surface(&self, paint: impl Fn(Vec3) -> Paint) -> Surface {
        let point = |cell: IVec2| {
            let at = self.origin + self.step * cell.as_vec2();
            Vec3::new(at.x, self.heights[self.index(cell)], at.y)
        };
        let vertex = |cell: IVec2| {
            let [along, across] = IVec2::AXES.map(|step| point(cell + step) - point(cell - step));
            Vertex {
                position: point(cell),
                normal: across.cross(along).normalize_or(Vec3::Y),
                paint: paint(point(cell)),
            }
        };
        let faces = self.cells().filter(|cell| cell.cmplt(self.size - 1).all()).flat_map(|cell| {
            let [a, b, c, d] =
                [IVec2::ZERO, IVec2::Y, IVec2::ONE, IVec2::X].map(|corner| self.index(cell + corner) as u32);
            [[a, b, c], [a, c, d]]
        });
        Surface { vertices: self.cells().map(vertex).collect(), opaque: faces.collect(), panes: Vec::new() }
    }
}
