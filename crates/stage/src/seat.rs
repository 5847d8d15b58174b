//! Fits a seat or a bed to a body, and plans the way in and out.
//!
//! A seat's space has its origin on the floor under the middle of its front edge, and +Z the way that it faces.

use std::f32::consts::FRAC_PI_2;

use akimbo_core::rig::{Part, Role, Segment, Side, smoothstep};
use akimbo_life::catalogue::Posture;
use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};

use super::cue::{Cue, Seat};
use super::depth_map::{DepthMap, height};
use super::feet::Foot;
use super::floor_pose::{FloorPose, heading, on_floor, shorter};
use super::mixer::RehearsedPose;
use super::posed_body::PosedBody;
use super::work::{CLEARANCE, bulk};

/// In the clips, in metres: the seat's height, its edge behind the origin, the hips behind that edge, how far
/// they sink to sit, and a table's edge ahead of them.
const SEAT_HEIGHT: f32 = 0.45;
const SEAT_EDGE: f32 = 0.15;
const HIPS_BACK: f32 = 0.24;
const HIPS_DROP: f32 = 0.37;
const TABLE_EDGE: f32 = 0.29;
/// Metres that a body presses into what it sits or lies on.
const PRESS: f32 = 0.012;
/// The hips sit at least this far behind a seat's edge.
const PERCH: f32 = -0.15;
/// Radians that one who lounges may lean back to find the backrest.
const MOST_RECLINE: f32 = 0.36;
/// How far past the middle of the pillow the top of a head may go.
const CROWN: f32 = 0.13;
/// Something that is this much lower inside than at its edge is lain in, not on.
const HOLLOW: f32 = 0.15;

/// A seat as it is, whoever sits in it.
pub(super) struct SeatShape {
    pub home: FloorPose,
    /// Heights where the hips sit, where they lie, and under a sleeper's head.
    surface: f32,
    mattress: f32,
    pillow: Vec3,
    /// Its own points, seen from the front.
    behind: DepthMap,
    /// Whatever stands before it, and where that begins.
    pub ahead: DepthMap,
    pub table: Option<Vec3>,
    is_loose: bool,
    /// The turn with which it is got into from the side.
    swivel: f32,
}

impl SeatShape {
    pub fn new(cue: &Cue, seat: &Seat) -> Self {
        let home = FloorPose { at: seat.point.with_y(0.0), yaw: seat.facing };
        let own = cue.surroundings(home.space(), |object| object == seat.object);
        let others = cue.surroundings(home.space(), |object| object != seat.object);
        let top = |place: Vec2, radius| height(&own, place, radius, seat.point.y + 0.12);
        let pillow = home.to_local(on_floor(seat.pillow));
        let surface = match seat.posture {
            Posture::Lie => seat.point.y,
            _ => top(Vec2::new(0.0, -0.2), 0.14).unwrap_or(seat.point.y),
        };
        let mattress =
            top(Vec2::new(0.0, pillow.z), 0.1).filter(|_| seat.posture == Posture::Lie).unwrap_or(surface);

        // Arms and sides are not what a body leans on, and nor is the cushion under it.
        let is_leant_on = |point: &&Vec3| {
            point.z < 0.03 && (point.y < surface - 0.03 || point.z < -0.3 && point.y > surface + 0.06)
        };
        let behind = DepthMap::fine(own.iter().filter(is_leant_on).map(|point| point.with_z(-point.z)));
        let fixed = own.iter().filter(|point| point.z > 0.08);
        let before: Vec<Vec3> = fixed.chain(others.iter().filter(|point| point.z > 0.0)).copied().collect();
        let edges = before
            .iter()
            .filter(|point| point.x.abs() < 0.1 && point.z < 0.9 && (0.6..0.95).contains(&point.y));
        let edge = edges.map(|point| point.z).reduce(f32::min).filter(|_| seat.posture == Posture::Sit);
        let table = edge
            .and_then(|z| Some(Vec3::new(0.0, height(&before, Vec2::new(0.0, z + 0.06), 0.05, 0.95)?, z)));

        let entry = heading(home.to_local(on_floor(cue.position)) + Vec3::Z * HIPS_BACK);
        let is_sideways =
            seat.posture == Posture::Sit && entry.abs() > if table.is_some() { 0.9 } else { 1.2 };
        // What there is room to walk in front of is not sat at: a basin that faces a toilet.
        let table = table.filter(|_| is_sideways);
        Self {
            home,
            surface,
            mattress,
            pillow: pillow.with_y(top(pillow.xz(), 0.06).unwrap_or(mattress)),
            behind,
            ahead: DepthMap::fine(before),
            table,
            is_loose: seat.is_loose && is_sideways,
            swivel: if is_sideways { FRAC_PI_2.copysign(entry) } else { 0.0 },
        }
    }

    pub fn is_hollow(&self) -> bool {
        self.mattress < self.surface - HOLLOW
    }

    /// Clips lie down with the head toward -X.
    pub fn is_mirrored(&self) -> bool {
        self.pillow.x > 0.0
    }

    /// Raises or lowers a seated body until it rests on the seat.
    fn rest_on(&self, posed: &mut PosedBody) -> f32 {
        let rise = self.surface - PRESS - lowest(posed);
        posed.shift(Vec3::Y * rise);
        rise
    }

    /// `moments` are of a seated act, and are left as they will be on the seat.
    pub fn fit(&self, moments: &mut [RehearsedPose], lounges: bool) -> Seating {
        let Some(measured) = moments.first().map(|moment| moment.posed.measured) else {
            return Seating::default();
        };
        let rise = moments.iter_mut().map(|moment| self.rest_on(&mut moment.posed)).fold(0.0, f32::max);
        let made = -(HIPS_BACK + SEAT_EDGE) * measured.stride;
        // The body goes back until the backrest or the edge behind the calves stops it, but the hips stay on.
        let stopped =
            moments.iter().map(|moment| self.stopped_at(&moment.posed)).fold(0.0, f32::max).min(-made - 0.08);
        let ahead = stopped.max(SEAT_EDGE * measured.stride);
        let room =
            |moment: &RehearsedPose| self.ahead.room(bulk(&moment.posed).map(|at| at + Vec3::Z * stopped));
        let room = moments.iter().map(room).fold(f32::INFINITY, f32::min) - CLEARANCE;
        let deepest = stopped + made;
        let forward =
            self.table.map_or(0.0, |edge| (edge.z - deepest - TABLE_EDGE * measured.arms).min(room));
        // On a seat that stays where it is, the body itself moves up to the table.
        let moved_up = if self.is_loose { 0.0 } else { forward.min(PERCH - deepest).max(0.0) };
        let scoot = (ahead - stopped - moved_up).max(0.0);
        let hips = ahead + made - scoot;
        let slide = if self.is_loose { forward } else { deepest + moved_up - hips };
        // Sideways on, it needs half its width between the hips and the table.
        let sideways = self.table.map_or(0.0, |edge| edge.z - hips - measured.girth - CLEARANCE);
        let drawn_out = if self.is_loose {
            slide.min(sideways - 0.1).min(0.0)
        } else {
            sideways.min(0.06).max(-0.3 - hips)
        };

        moments.iter_mut().for_each(|moment| moment.posed.shift(Vec3::NEG_Z * scoot));
        let leans = (0..=5)
            .rev()
            .map(|step| MOST_RECLINE * step as f32 / 5.0)
            .filter(|_| lounges && self.table.is_none());
        let gap = |lean: f32| {
            let gap = |moment: &RehearsedPose| {
                let mut posed = moment.posed.clone();
                posed.lean(-lean);
                let back = posed.back().filter(|at| at.y > self.surface + 0.06);
                self.behind.room(back.map(|at| at.with_z(-at.z - ahead)))
            };
            moments.iter().map(gap).fold(f32::INFINITY, f32::min)
        };
        let recline =
            leans.map(|lean| (lean, gap(lean))).find(|&(_, gap)| gap > 0.0).filter(|&(_, gap)| gap < 0.1);
        // Thighs can slope a good way before the heels must leave the floor.
        let dangle = if rise > 0.16 * measured.stride { rise - 0.03 } else { 0.0 };
        let ease = SeatEase { scoot, recline: recline.map_or(0.0, |(lean, _)| lean), dangle };
        Seating {
            ahead,
            hips,
            slide,
            drawn_out: if self.table.is_some() { drawn_out } else { 0.0 },
            ease,
            lying: Vec3::ZERO,
        }
    }

    /// The least Z of a seated body's root at which its back and its calves are clear of the seat.
    fn stopped_at(&self, posed: &PosedBody) -> f32 {
        let calves = posed.skin_where(|point| matches!(point.part, Part::Leg(_, Segment::Lower)));
        let back = posed.back().filter(|at| at.y > self.surface + 0.06);
        let points = calves.filter(|at| at.y < self.surface - 0.06).chain(back);
        -self.behind.room(points.map(|at| at.with_z(-at.z)))
    }

    /// Lays the head of a lying body on the pillow.
    pub fn fit_lying(&self, seating: &mut Seating, posed: &PosedBody) {
        let head = posed.at(posed.measured.rig.head) + Vec3::Z * seating.ahead;
        // A large head, or tall hair, goes no further up the bed than another.
        let skull = posed.measured.crown - posed.measured.rest(posed.measured.rig.head).y;
        let nape = self.pillow - Vec3::X * (skull - CROWN).max(0.11).copysign(self.pillow.x);
        seating.lying = (nape - head).with_y(0.0);
    }

    /// Where the root is once the body is in.
    pub fn seated(&self, seating: &Seating) -> FloorPose {
        self.home.moved(Vec3::Z * (seating.slide + seating.ahead))
    }

    /// The root, and what moves the seat, on the way in from `entry`: first to where it sits down, by `approach`;
    /// and then round to the front, by `tuck`.
    pub fn way_in(
        &self,
        seating: &Seating,
        entry: FloorPose,
        approach: f32,
        tuck: f32,
    ) -> (FloorPose, Affine3A) {
        let pivot = self.home.moved(Vec3::Z * seating.hips);
        let moved = |share: f32| {
            let slide = seating.drawn_out * share + (seating.slide - seating.drawn_out) * tuck * tuck;
            pivot.moved(Vec3::Z * slide).turned(self.swivel * (share - tuck))
        };
        let root = moved(1.0).moved(Vec3::Z * (seating.ahead - seating.hips));
        // It turns its back on the seat by the side that it does not have to cross.
        let turn = shorter(root.yaw - entry.yaw);
        let root = FloorPose { at: entry.at.lerp(root.at, approach), yaw: entry.yaw + turn * approach };
        let chair = moved(smoothstep(0.0, 0.8, approach)).space() * pivot.space().inverse();
        (root, if self.is_loose { chair } else { Affine3A::IDENTITY })
    }

    pub fn is_sideways(&self) -> bool {
        self.swivel != 0.0
    }

    /// Carries a body that is in the seat or on its way there, as far as `original` has sat or lain down.
    pub fn support(
        &self,
        seating: &Seating,
        posed: &mut PosedBody,
        original: &PosedBody,
        feet: &mut [Foot; 2],
    ) {
        let neutral = original.measured;
        let sunk = neutral.rest(neutral.rig.hips).y - original.hips().y;
        let seated = smoothstep(0.0, 0.97 * HIPS_DROP, sunk);
        let turned = smoothstep(0.1, 1.0, (original.rotation(neutral.rig.hips) * Vec3::X).z.abs());
        let SeatEase { scoot, recline, dangle } =
            SeatEase::default().lerp(seating.ease, seated * (1.0 - turned));
        posed.lean(-recline * smoothstep(0.9, 0.99, (original.rotation(neutral.rig.hips) * Vec3::Y).y));
        let depth = self.mattress - self.surface;
        // A hollow is got into once the legs are over its edge.
        let lowered = if self.is_hollow() { smoothstep(0.44, 0.7, sunk) } else { turned };
        // A body that rolls over meets the bed with more than its back, so it is given less depth.
        let rise = self.surface + depth * lowered - PRESS * (1.0 - 0.7 * turned) - lowest(posed);
        let rise = if rise > 0.0 { rise * smoothstep(0.0, 0.1, sunk) } else { rise * seated };
        posed.shift(Vec3::new(0.0, rise, -scoot) + seating.lying * turned);

        let stride = posed.measured.stride;
        for (side, foot) in Side::BOTH.into_iter().zip(feet) {
            let lift = Foot::of(original, side).lift;
            let raised = smoothstep(0.0, 0.4, lift).max(turned);
            let on_bed = SEAT_HEIGHT * (1.0 - stride) + self.surface - SEAT_HEIGHT;
            let on_bed =
                if self.is_hollow() { on_bed + (0.1 * (1.0 - stride) - on_bed) * lowered } else { on_bed };
            foot.lift += dangle * (1.0 - raised) + on_bed * raised;
            foot.print.at +=
                seating.lying * turned - Vec3::Z * scoot * if seating.ease.dangle > 0.0 { 1.0 } else { 0.0 };
        }
        let flat = smoothstep(0.5, 0.1, (original.rotation(neutral.rig.hips) * Vec3::Y).y) * turned;
        if flat > 0.0 && !self.is_hollow() {
            lay_head(posed, self.pillow.y - 2.0 * PRESS, flat);
        }
    }
}

/// How one body takes one seat. Metres, in the seat's space.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Seating {
    /// Z of the root and of the hips, before the seat slides.
    pub ahead: f32,
    hips: f32,
    pub ease: SeatEase,
    /// How far forward the seat is drawn in use, and while it is got into.
    slide: f32,
    drawn_out: f32,
    /// What is added to the place of one who lies.
    lying: Vec3,
}

/// How a body settles in a seat. It differs from act to act, and changes gradually.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct SeatEase {
    /// Metres that the hips go further back than the clip's, and radians that the trunk leans back.
    scoot: f32,
    recline: f32,
    /// How far the feet hang above the floor.
    dangle: f32,
}

impl SeatEase {
    pub fn lerp(self, other: Self, share: f32) -> Self {
        let [own, other] = [self, other].map(|ease| Vec3::new(ease.scoot, ease.recline, ease.dangle));
        let [scoot, recline, dangle] = own.lerp(other, share).into();
        Self { scoot, recline, dangle }
    }
}

/// The height of the lowest point of the back and the seat.
fn lowest(posed: &PosedBody) -> f32 {
    posed.back().map(|at| at.y).fold(f32::INFINITY, f32::min)
}

/// Bends the neck of one who lies until the back of the head is at this height.
fn lay_head(posed: &mut PosedBody, level: f32, share: f32) {
    let skull = posed.skin_where(|point| point.part == Part::Head && point.normal.z < -0.5);
    let Some(back) = skull.min_by(|a, b| a.y.total_cmp(&b.y)) else { return };
    let Some(neck) = posed.measured.joint(Role::Neck) else { return };
    let lever = (back - posed.at(neck)).with_y(0.0);
    let angle = ((level - back.y) / lever.length().max(0.05)).clamp(-0.1, 0.45) * share;
    posed.turn(neck, Quat::from_scaled_axis(lever.cross(Vec3::Y).normalize_or_zero() * angle));
}

/// Keeps one who has fallen on the floor, and out of it.
pub(super) fn rest_on_floor(posed: &mut PosedBody, original: &PosedBody) {
    let fallen = smoothstep(0.4, 0.2, original.hips().y);
    if original.hips().y < 0.5 {
        let rise = -PRESS - lowest(posed);
        posed.shift(Vec3::Y * if rise > 0.0 { rise } else { rise * fallen });
        let flat = smoothstep(0.5, 0.1, (original.rotation(original.measured.rig.hips) * Vec3::Y).y);
        lay_head(posed, 0.0, flat * fallen);
    }
}
