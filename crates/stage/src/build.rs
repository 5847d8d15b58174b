//! What the stage measures of one body, once.

use std::collections::HashSet;

use akimbo_core::body::{Body, Influence, ShapedMesh};
use akimbo_core::rig::{Humanoid, JointId, Part, Role, Segment, Side};
use akimbo_core::{Error, Result};
use akimbo_life::person::Physique;
use glam::{Affine3A, Mat3, Quat, Vec3};

/// Metres between the spots that stand for the skin.
pub(super) const SPACING: f32 = 0.03;
/// The leg length and the arm length, in metres, of the body that clips are made on.
const NEUTRAL_LEG: f32 = 0.82;
const NEUTRAL_ARM: f32 = 0.53;
/// Metres a second at which those legs walk about the house.
const PACE: f32 = 1.3;

/// A point of the body's surface at rest.
#[derive(Debug, Clone, Copy)]
pub(super) struct Spot {
    pub at: Vec3,
    pub normal: Vec3,
    pub influence: Influence,
    pub part: Part,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Hand {
    /// The middle of the palm's skin, at rest.
    pub palm: Vec3,
    /// At rest: Y runs along the fingers, and Z out of the palm.
    pub axes: Quat,
    /// From the shoulder to the wrist.
    pub reach: f32,
}

pub(super) struct Build {
    pub body: Body,
    pub rig: Humanoid,
    pub meshes: Vec<ShapedMesh>,
    /// For each morph of each mesh, its place among the character's.
    pub morphs: Vec<Option<usize>>,
    /// For each joint, itself and all that hang from it.
    pub branches: Vec<Vec<JointId>>,
    /// All but the arms.
    pub spots: Vec<Spot>,
    /// The back and the seat, which are sat and lain on.
    pub back: Vec<Spot>,
    pub hands: [Hand; 2],
    /// Under each foot at rest, the heel and the ball.
    pub soles: [[Vec3; 2]; 2],
    /// The underside of each foot, or of its shoe.
    pub treads: [Vec<Spot>; 2],
    /// Its legs and its arms over those that clips are made on.
    pub stride: f32,
    pub arms: f32,
    /// Half the trunk's width.
    pub girth: f32,
    /// To the top of the skull, and of the hair or the hat.
    pub height: f32,
    pub crown: f32,
}

impl Build {
    pub fn new(body: Body) -> Result<Self> {
        let unfit =
            || Error::new("this character is not a humanoid", "choose one with arms, legs and a head");
        let (rig, skeleton) = (body.humanoid().ok_or_else(unfit)?.clone(), body.skeleton());
        let meshes = body.meshes();
        let spots = spots(&meshes, &rig);
        let hips = skeleton.position(rig.hips);
        let is_back = |spot: &&Spot| match spot.part {
            Part::Trunk => spot.normal.z < 0.2,
            Part::Leg(_, Segment::Upper) => spot.normal.z < 0.2 && spot.at.y > 0.8 * hips.y,
            _ => false,
        };
        let place = |name: &str| body.character().morph_names().position(|known| known == name);
        let morphs = meshes.iter().flat_map(|shaped| &shaped.mesh.morphs).map(|morph| place(&morph.name));
        let branch = |top| skeleton.ids().filter(|&joint| skeleton.is_under(joint, top)).collect();
        let sole = |side: Side| {
            let ankle = skeleton.position(rig.legs[side.index()].end).with_y(0.0);
            let toes = skeleton.role(Role::Toes(side)).map(|toes| skeleton.position(toes));
            let ball = toes.unwrap_or(ankle + Vec3::Z * 0.13);
            [ankle - Vec3::Z * (ball.z - ankle.z) / 3.0, ball]
        };
        let hands = Side::BOTH.map(|side| hand(&body, &rig, side));
        let trunk = spots.iter().filter(|spot| spot.part == Part::Trunk);
        Ok(Self {
            morphs: morphs.collect(),
            branches: skeleton.ids().map(branch).collect(),
            back: spots.iter().filter(is_back).copied().collect(),
            soles: Side::BOTH.map(sole),
            treads: Side::BOTH.map(|side| tread(&meshes, &rig, side)),
            stride: rig.legs[0].length(skeleton) / NEUTRAL_LEG,
            arms: hands[0].reach / NEUTRAL_ARM,
            girth: trunk.map(|spot| spot.at.x.abs()).fold(0.0, f32::max),
            height: spots.iter().map(|spot| spot.at.y).fold(0.0, f32::max),
            crown: meshes.iter().flat_map(|mesh| &mesh.positions).map(|at| at.y).fold(0.0, f32::max),
            hands,
            spots,
            meshes,
            rig,
            body,
        })
    }

    /// Where a joint rests.
    pub fn rest(&self, joint: JointId) -> Vec3 {
        self.body.skeleton().position(joint)
    }

    pub fn joint(&self, role: Role) -> Option<JointId> {
        self.body.skeleton().role(role)
    }

    /// A slot, lifted by the body's garments.
    pub fn slot(&self, name: &str) -> Option<Spot> {
        slot(&self.body, name)
    }

    /// Rounded to centimetres, so that every machine saves the same.
    pub fn physique(&self) -> Physique {
        let widest = self.spots.iter().map(|spot| spot.at.x.abs()).fold(0.0, f32::max);
        let shoulder = self.rest(self.rig.arms[0].limb.upper).x.abs();
        let rounded = |value: f32| (value * 100.0).round() / 100.0;
        Physique {
            radius: rounded(widest.max(shoulder + 0.05).clamp(0.05, 1.0)),
            height: rounded(self.height.clamp(0.3, 4.0)),
            // A walk's natural speed goes with the root of the legs' length.
            speed: rounded((PACE * self.stride.sqrt()).clamp(0.2, 5.0)),
        }
    }
}

fn slot(body: &Body, name: &str) -> Option<Spot> {
    let index = body.character().find_slot(name)?.index();
    let (slot, placed) = (&body.character().slots()[index], &body.slots()[index]);
    let at = placed.posed(slot, |joint| body.skeleton().rest_model()[joint]).into();
    Some(Spot { at, normal: placed.normal, influence: slot.influence, part: slot.part })
}

fn hand(body: &Body, rig: &Humanoid, side: Side) -> Hand {
    let (arm, skeleton) = (rig.arm(side), body.skeleton());
    let rest: Affine3A = skeleton.rest_model()[arm.limb.end.index()];
    let along = Vec3::from(rest.transform_vector3a(arm.palm));
    let middle = Vec3::from(rest.translation) + along;
    Hand {
        palm: slot(body, &format!("palm.{}", side.name())).map_or(middle, |palm| palm.at),
        axes: axes(along, arm.palm_facing),
        reach: arm.limb.length(skeleton),
    }
}

/// The rotation that takes Y to `up`, and Z as near as it can to `ahead`.
pub(super) fn axes(up: Vec3, ahead: Vec3) -> Quat {
    let up = up.normalize_or(Vec3::Y);
    let across = up.cross(ahead).try_normalize().unwrap_or_else(|| up.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(across, up, across.cross(up))).normalize()
}

fn tread(meshes: &[ShapedMesh], rig: &Humanoid, side: Side) -> Vec<Spot> {
    let (mut spots, part) = (Vec::new(), Part::Leg(side, Segment::End));
    for shaped in meshes {
        let vertices = shaped.positions.iter().zip(&shaped.mesh.influences);
        let low = vertices.filter(|(at, influence)| at.y < 0.005 && rig.part(influence.owner()) == part);
        spots.extend(low.map(|(&at, &influence)| Spot { at, normal: Vec3::NEG_Y, influence, part }));
    }
    spots
}

/// The skin, and the clothes on the trunk. Hair, hems and shoes give way to what they meet.
fn spots(meshes: &[ShapedMesh], rig: &Humanoid) -> Vec<Spot> {
    let (mut spots, mut filled) = (Vec::new(), HashSet::new());
    for shaped in meshes.iter().rev() {
        let vertex = |index: u32| {
            let (index, influence) = (index as usize, shaped.mesh.influences[index as usize]);
            let part = rig.part(influence.owner());
            Spot { at: shaped.positions[index], normal: shaped.normals[index], influence, part }
        };
        // A large body stretches its triangles, so their middles count too.
        let corners = shaped.mesh.triangles().flat_map(|triangle| {
            let [a, b, c] = triangle.map(vertex);
            let influence = Influence::mix([a, b, c].iter().map(|corner| (&corner.influence, 1.0)));
            [
                a,
                b,
                c,
                Spot { at: (a.at + b.at + c.at) / 3.0, influence: influence.unwrap_or(a.influence), ..a },
            ]
        });
        let counts = |spot: &Spot| match spot.part {
            Part::Arm(..) => false,
            part => part == Part::Trunk || !shaped.is_garment,
        };
        spots.extend(
            corners.filter(counts).filter(|spot| filled.insert((spot.at / SPACING).floor().as_ivec3())),
        );
    }
    spots
}
