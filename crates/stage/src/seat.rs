//! Plans the way into a seat or a bed, and how far a chair is drawn up. Tailoring puts the body on it.
//!
//! A seat's space has its origin on the floor under the middle of its front edge, and +Z the way that it faces.

use std::f32::consts::FRAC_PI_2;

use akimbo_core::rig::smoothstep;
use akimbo_life::catalogue::Posture;
use glam::{Affine3A, Vec3};

use super::cue::{Cue, Seat};
use super::floor_pose::{FloorPose, heading, on_floor, shorter};
use super::measured_body::MeasuredBody;
use super::work::{CLEARANCE, edge, top};

/// In the clips, in metres: the seat's edge behind the origin, the hips behind that edge, and a table's edge ahead of them.
const SEAT_EDGE: f32 = 0.15;
const HIPS_BACK: f32 = 0.24;
const TABLE_EDGE: f32 = 0.29;
/// The hips sit at least this far behind a seat's edge.
const PERCH: f32 = -0.15;
/// Metres by which a belly is further forward when its owner sits and leans.
const SLUMP: f32 = 0.04;
/// A body that is wider to each side than this many metres stands further from its seat, by this share of the rest.
const SLIM: f32 = 0.2;
const THICKER: f32 = 0.6;
/// How far past the middle of the pillow the top of a head may go.
const CROWN: f32 = 0.13;
/// Something that is this much lower inside than at its edge is lain in, not on.
const HOLLOW: f32 = 0.15;
/// Metres by which soft flesh and cloth are drawn lower under one who sits than tailoring takes them to be.
const PADDING: f32 = 0.01;

/// How one body takes one seat. Metres, in the seat's space.
pub(super) struct Seating {
    pub home: FloorPose,
    /// The height of what is sat on.
    pub surface: f32,
    /// How much higher tailoring is told that it is. Under a table, thighs have no room for that.
    pub padding: f32,
    pub is_hollow: bool,
    pillow: Vec3,
    /// Where a table that it sits at begins.
    pub table: Option<Vec3>,
    pub is_loose: bool,
    /// The turn with which it is got into from the side.
    swivel: f32,
    /// Z of the root and of the hips, before the seat slides.
    ahead: f32,
    hips: f32,
    /// How far forward the seat is drawn in use, and while it is got into.
    slide: f32,
    drawn_out: f32,
    /// How much further off thick legs stay, until they start to sit.
    pub wider: f32,
}

impl Seating {
    pub fn new(cue: &Cue, seat: &Seat, measured: &MeasuredBody) -> Self {
        let home = FloorPose { at: seat.point.with_y(0.0), yaw: seat.facing };
        let (objects, pillow) = (cue.surroundings(home.space()), home.to_local(on_floor(seat.pillow)));
        let (own, is_sat) = (&objects[..objects.len().min(1)], seat.posture == Posture::Sit);
        let height = |z: f32| top(own, Vec3::new(0.0, seat.point.y + 0.12, z)).map(|top| top.y);
        let surface =
            height(-HIPS_BACK).filter(|top| is_sat && seat.point.y - top < 0.1).unwrap_or(seat.point.y);

        let table = edge(&objects, Vec3::Z * 0.08, [0.6, 0.95], Vec3::Z)
            .map(|z| z + 0.08)
            .filter(|&z| is_sat && z < 0.9);
        let table = table.and_then(|z| Some(top(&objects, Vec3::new(0.0, 0.95, z + 0.06))?.with_z(z)));
        let entry = heading(home.to_local(on_floor(cue.position)) + Vec3::Z * HIPS_BACK);
        let is_sideways = is_sat && entry.abs() > if table.is_some() { 0.9 } else { 1.2 };
        // What there is room to walk in front of is not sat at: a basin that faces a toilet.
        let (table, is_loose) = (table.filter(|_| is_sideways), seat.is_loose && is_sideways);

        let backrest = edge(own, Vec3::ZERO, [surface + 0.1, surface + 0.4], Vec3::NEG_Z).filter(|_| is_sat);
        let deepest = backrest.map_or(f32::MIN, |behind| measured.back - behind);
        let hips = (-HIPS_BACK * measured.stride).max(deepest).min(-0.08);
        let belly = (TABLE_EDGE * measured.arms).max(measured.front + SLUMP + CLEARANCE);
        let forward = table.map_or(0.0, |edge| edge.z - hips - belly);
        // Sideways on, it needs half its width between the hips and the table.
        let sideways = table.map_or(0.0, |edge| edge.z - hips - measured.girth - CLEARANCE);
        // On a seat that stays where it is, the body itself moves up to the table.
        let (slide, drawn_out) = match is_loose {
            true => (forward, forward.min(sideways - 0.1).min(0.0)),
            false => (
                forward.min(PERCH - hips).max((deepest - hips).min(0.0)),
                sideways.min(0.06).max(-0.3 - hips),
            ),
        };
        Self {
            is_hollow: !is_sat && height(pillow.z).is_some_and(|inside| inside < surface - HOLLOW),
            padding: if is_sat && table.is_none() { PADDING } else { 0.0 },
            swivel: if is_sideways { FRAC_PI_2.copysign(entry) } else { 0.0 },
            ahead: hips + (HIPS_BACK + SEAT_EDGE) * measured.stride,
            drawn_out: if table.is_some() { drawn_out } else { 0.0 },
            wider: (THICKER * (measured.girth - SLIM)).max(0.0),
            home,
            surface,
            pillow,
            table,
            is_loose,
            hips,
            slide,
        }
    }

    /// Clips lie down with the head toward -X.
    pub fn is_mirrored(&self) -> bool {
        self.pillow.x > 0.0
    }

    /// How far the root of one who lies must move, for its `head` to be on the pillow.
    pub fn to_pillow(&self, measured: &MeasuredBody, head: Vec3) -> Vec3 {
        // A large head, or tall hair, goes no further up the bed than another.
        let skull = measured.crown - measured.rest(measured.rig.head).y;
        let nape = self.pillow - Vec3::X * (skull - CROWN).max(0.11).copysign(self.pillow.x);
        (nape - head - Vec3::Z * self.ahead).with_y(0.0)
    }

    /// The root, and what moves the seat, on the way in from `entry`: first to where it sits down, by `approach`;
    /// and then round to the front, by `tuck`.
    pub fn way_in(&self, entry: FloorPose, approach: f32, tuck: f32) -> (FloorPose, Affine3A) {
        let pivot = self.home.moved(Vec3::Z * self.hips);
        let moved = |share: f32| {
            let slide = self.drawn_out * share + (self.slide - self.drawn_out) * tuck * tuck;
            pivot.moved(Vec3::Z * slide).turned(self.swivel * (share - tuck))
        };
        let root = moved(1.0).moved(Vec3::Z * (self.ahead - self.hips));
        // It turns its back on the seat by the side that it does not have to cross.
        let turn = shorter(root.yaw - entry.yaw);
        let root = FloorPose { at: entry.at.lerp(root.at, approach), yaw: entry.yaw + turn * approach };
        let chair = moved(smoothstep(0.0, 0.8, approach)).space() * pivot.space().inverse();
        (root, if self.is_loose { chair } else { Affine3A::IDENTITY })
    }

    pub fn is_sideways(&self) -> bool {
        self.swivel != 0.0
    }
}
