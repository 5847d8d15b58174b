//! All that `live` knows of one body: its outside in a few pieces, balls that fill its limbs, and what may meet the floor.

mod depths;
mod fill;
mod order;
mod piece;
mod radial;
mod underside;

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use glam::{Vec3A, Vec3Swizzles};

pub(super) use self::depths::Depths;
pub(super) use self::fill::{BALLS, Filling};
pub(super) use self::piece::{Line, Piece};
use self::piece::{Pins, Plan, Triangle};
pub(super) use self::radial::Gaps;
pub(super) use self::underside::Underside;
use crate::body::{Body, Bounds, BoxTree, Shape, ShapedMesh};
use crate::contact::hull::{BodyMeshes, Pin};
use crate::rig::shuffle::prefetch;
use crate::rig::{Humanoid, JointId, Part, Side};

/// The numbers of the pieces.
pub(super) const TRUNK: usize = 0;
const NECK: usize = 1;
const HEAD: usize = 2;
/// The left thigh, shin and foot, and then the right.
const LEGS: usize = 3;
/// The left upper arm, forearm and palm, and then the right.
pub(super) const ARMS: usize = 9;
pub(super) const PIECES: usize = 15;
/// Metres under a piece within which skin is still of its outside.
const HOLLOW: f32 = 0.015;

#[derive(Debug)]
pub(super) struct Shell {
    pub pieces: [Option<Piece>; PIECES],
    pub lines: [Line; PIECES.next_multiple_of(4)],
    /// The translation of the inverse bind matrix of each joint that is posed before the limbs.
    pub binds: Vec<Vec3A>,
    pub arms: [Filling; 2],
    pub legs: [Filling; 2],
    pub underside: Underside,
    /// The height of the floor that the body stands on.
    pub floor: f32,
    /// The body's [size](Humanoid::size) over an adult's.
    pub scale: f32,
    /// Metres from the wrist to the middle of the hand; more than 0.
    pub hand: f32,
}

/// The neutral body's, which a pose is read on.
pub(super) struct NeutralShell {
    pub shell: Shell,
    /// By piece, but for the arms.
    pub depths: [Option<Depths>; ARMS],
    pub inverse_binds: Vec<glam::Affine3A>,
    /// By piece and node: its skin there, and where that rests.
    places: [Vec<Option<(Pin, Vec3A)>>; PIECES],
}

/// A body's, and the neutral one's.
pub(super) struct Shells {
    pub own: Shell,
    pub neutral: Arc<NeutralShell>,
}

impl Shells {
    /// `None` unless it is a humanoid whose arms carry skin.
    pub fn new(body: &Body) -> Option<Self> {
        let neutral = Option::clone(&body.character().derived(|| NeutralShell::new(body).map(Arc::new)))?;
        let (rig, known) = (body.humanoid()?, &*neutral);
        let meshes = meshes_of(body, rig);
        let (mut own, _) = Shell::new(body, rig, &meshes)?;
        for ((piece, neutral), places) in own.pieces.iter_mut().zip(&known.shell.pieces).zip(&known.places) {
            if let (Some(piece), Some(neutral)) = (piece, neutral) {
                piece.follow(neutral, places, &meshes.all);
            }
        }
        Some(Self { own, neutral })
    }
}

fn meshes_of(body: &Body, rig: &Humanoid) -> BodyMeshes {
    BodyMeshes::new(order::in_order(&body.solid_meshes(rig)), rig)
}

impl NeutralShell {
    fn new(any: &Body) -> Option<Self> {
        let body = Body::new(any.character(), &Shape::default()).ok()?;
        let rig = body.humanoid()?;
        let meshes = meshes_of(&body, rig);
        let (shell, pins) = Shell::new(&body, rig, &meshes)?;
        let place = |pin: Option<Pin>| pin.map(|pin| (pin, pin.position(&meshes.all)));
        let places: [Vec<_>; PIECES] = pins.map(|pins| pins.into_iter().map(place).collect());
        let mut skin: Vec<Vec3A> = places[..ARMS].iter().flatten().flatten().map(|it| it.1).collect();
        // A ray passes by what is hollow, as an ear is, and from inside that is the nearest.
        let on_body = shell.pieces[..ARMS]
            .iter()
            .zip(plans(&body, rig, &meshes))
            .filter_map(|(piece, plan)| Some((piece.as_ref()?, plan)));
        for (piece, plan) in on_body {
            let inward = piece.at_rest().inverse();
            let firsts = plan
                .triangles
                .iter()
                .filter(|it| !meshes.all[it.0 as usize].is_garment)
                .map(|it| corners(&meshes.all, it)[0]);
            skin.extend(firsts.filter(|&it| piece.map.gap(inward.transform_point3a(it)).0 > -HOLLOW));
        }
        let tree = BoxTree::new(&mut skin, |&point| Bounds::at(point));
        let depths =
            std::array::from_fn(|piece| Some(Depths::new(shell.pieces[piece].as_ref()?, &skin, &tree)));
        Some(Self { shell, depths, inverse_binds: body.inverse_binds().to_vec(), places })
    }
}

impl Shell {
    /// Starts to fetch what every tick reads of it, beside itself.
    pub fn prefetch(&self) {
        dispatch!(Level::new(), simd => {
            prefetch(simd, &self.binds[..]);
            self.underside.prefetch(simd);
        });
    }

    fn new(body: &Body, rig: &Humanoid, meshes: &BodyMeshes) -> Option<(Self, [Pins; PIECES])> {
        /// Metres.
        const ADULT: f32 = 1.3;
        let skeleton = body.skeleton();
        // A limb's pull on the trunk's skin is left out, as it would bend the space in which a whole hand lies.
        let on_trunk = |joint: JointId| {
            let mut lineage = skeleton.lineage(rig.carrier(skeleton, joint));
            lineage.find(|&it| matches!(rig.part(it), Part::Trunk | Part::Head)).unwrap_or(rig.hips)
        };
        let mut pins: [Pins; PIECES] = Default::default();
        let mut plans = plans(body, rig, meshes).into_iter().zip(&mut pins);
        let pieces: [Option<Piece>; PIECES] = std::array::from_fn(|_| {
            let (plan, pins) = plans.next()?;
            let piece;
            (piece, *pins) = Piece::new(&plan, &meshes.all, on_trunk)?;
            Some(piece)
        });
        let probes = meshes.arms(body)?;
        let arms = Side::BOTH.map(|side| Filling::of_arm(body, rig, &probes[side.index()], side));
        let legs =
            Side::BOTH.map(|side| Filling::of_leg(body, rig, &meshes.all, side, pieces[TRUNK].as_ref()));
        let (underside, floor) = Underside::new(body, rig, meshes);
        let scale = rig.size(skeleton) / ADULT;
        let hand = (skeleton.rest_model()[rig.arms[0].limb.end.index()].matrix3 * rig.arms[0].palm)
            .length()
            .max(1e-3);
        let binds = rig
            .before_limbs
            .iter()
            .map(|(joint, _)| body.inverse_binds()[joint.index()].translation)
            .collect();
        let lines =
            std::array::from_fn(|it| pieces.get(it).and_then(Option::as_ref).map_or(Line::NONE, Piece::line));
        Some((Self { pieces, lines, binds, arms, legs, underside, floor, scale, hand }, pins))
    }
}

fn plans(body: &Body, rig: &Humanoid, meshes: &BodyMeshes) -> [Plan; PIECES] {
    let (skeleton, mut triangles) = (body.skeleton(), <[Vec<Triangle>; PIECES]>::default());
    let piece_of = |joint: JointId| match rig.part(joint) {
        Part::Trunk if rig.neck.is_some_and(|neck| skeleton.is_under(joint, neck)) => Some(NECK),
        Part::Trunk => Some(TRUNK),
        Part::Head => Some(HEAD),
        Part::Leg(side, segment) => Some(LEGS + 3 * side.index() + segment as usize),
        Part::Arm(side, _)
            if rig
                .arm(side)
                .digits
                .iter()
                .flat_map(|it| it.first())
                .any(|it| skeleton.is_under(joint, it.joint)) =>
        {
            None
        }
        Part::Arm(side, segment) => Some(ARMS + 3 * side.index() + segment as usize),
    };
    let pieces: Vec<Option<usize>> = skeleton.ids().map(piece_of).collect();
    for (mesh, vertices) in meshes.triangles(rig) {
        let influences = &meshes.all[mesh as usize].mesh.influences;
        let [a, b, c] = vertices.map(|vertex| pieces[influences[vertex as usize].owner().index()]);
        // Where two pieces meet, a triangle is of both.
        for piece in [a, b.filter(|_| b != a), c.filter(|_| c != a && c != b)].into_iter().flatten() {
            triangles[piece].push((mesh, vertices));
        }
    }
    let at = |joint: JointId| Vec3A::from(skeleton.position(joint));
    let (size, mut number) = (rig.size(skeleton), 0..);
    triangles.map(|triangles| {
        let points = || triangles.iter().flat_map(|it| corners(&meshes.all, it));
        // Bones lie to the back of a body, so a line is moved to the middle of the skin beside each end.
        let centred = |end: Vec3A| {
            let slice = Bounds::around(points().filter(|it| (it.y - end.y).abs() < 0.04 * size));
            let middle = slice.low.midpoint(slice.high).xz();
            if slice.low.x < slice.high.x { Vec3A::new(end.x, end.y, middle.y) } else { end }
        };
        let (joint, bends, ends, steps) = match number.next().unwrap_or_default() {
            TRUNK => {
                let hips = at(rig.legs[0].upper).midpoint(at(rig.legs[1].upper));
                let shoulders = at(rig.arms[0].limb.upper).midpoint(at(rig.arms[1].limb.upper));
                let ends = [0.12, 0.75].map(|share| centred(hips.lerp(shoulders, share)));
                (rig.spine.unwrap_or(rig.hips), true, ends, [40, 8, 14])
            }
            NECK => {
                let neck = rig.neck.unwrap_or(rig.head);
                (neck, true, [at(neck), at(rig.head)].map(centred), [12, 2, 3])
            }
            HEAD => {
                let all = Bounds::around(points());
                // A braid or a tall hat is no guide to where the skull is.
                let (top, width) = (at(rig.head), (all.high.x - all.low.x).max(0.0));
                let skull = Bounds::around(points().filter(|it| it.distance(top) < 1.2 * width));
                let middle = if skull.low.x < skull.high.x { skull.low.midpoint(skull.high) } else { top };
                let half = Vec3A::Y * 0.1 * width;
                (rig.head, false, [middle - half, middle + half], [32, 8, 2])
            }
            leg @ LEGS..ARMS => match (&rig.legs[(leg - LEGS) / 3], (leg - LEGS) % 3) {
                (leg, 0) => (leg.upper, false, [at(leg.upper), at(leg.lower)], [20, 3, 12]),
                (leg, 1) => (leg.lower, false, [at(leg.lower), at(leg.end)], [12, 3, 8]),
                (leg, _) => {
                    let all = Bounds::around(points().chain([at(leg.end)]));
                    let (middle, half) = (all.low.midpoint(all.high), 0.3 * (all.high.z - all.low.z));
                    let low = middle.with_y(all.low.y + 0.25 * (all.high.y - all.low.y));
                    (leg.end, false, [low - Vec3A::Z * half, low + Vec3A::Z * half], [8, 2, 4])
                }
            },
            arm => match (&rig.arms[(arm - ARMS) / 3].limb, (arm - ARMS) % 3) {
                (arm, 0) => (arm.upper, false, [at(arm.upper), at(arm.lower)], [12, 3, 8]),
                (arm, 1) => (arm.lower, false, [at(arm.lower), at(arm.end)], [12, 3, 8]),
                (arm, _) => {
                    let all = Bounds::around(points().chain([at(arm.end)]));
                    let ends = [0.25, 1.6].map(|share| at(arm.end).lerp(all.low.midpoint(all.high), share));
                    (arm.end, false, ends, [24, 3, 4])
                }
            },
        };
        Plan { joint, bends, ends, steps, triangles }
    })
}

fn corners(meshes: &[ShapedMesh], &(mesh, vertices): &Triangle) -> [Vec3A; 3] {
    vertices.map(|vertex| meshes[mesh as usize].positions[vertex as usize].into())
}
