//! What the stage measures of one body, once.

use std::collections::HashSet;

use akimbo_core::body::{Body, Influence, ShapedMesh};
use akimbo_core::rig::{Humanoid, JointId, Part, Role, Segment, Side};
use akimbo_core::{Error, Result};
use akimbo_life::person::Physique;
use akimbo_render::Model;
use glam::{Affine3A, Mat3, Quat, Vec3};

use super::lap::Thighs;

/// Metres between the points that stand for the skin.
const SPACING: f32 = 0.03;
/// The leg length and the arm length, in metres, of the body that clips are made on.
const NEUTRAL_LEG: f32 = 0.82;
const NEUTRAL_ARM: f32 = 0.53;
/// Metres a second at which those legs walk about the house.
const PACE: f32 = 1.3;

/// A point of the body's surface at rest.
#[derive(Debug, Clone, Copy)]
pub(super) struct SkinPoint {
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

pub(super) struct MeasuredBody {
    pub body: Body,
    pub rig: Humanoid,
    pub model: Model,
    /// For each joint, itself and all that hang from it.
    pub branches: Vec<Vec<JointId>>,
    pub hands: [Hand; 2],
    pub thighs: Thighs,
    /// All that a cover lies on: every part but the head, clothes included.
    pub bulk: Vec<SkinPoint>,
    /// Under each foot at rest, the heel and the ball.
    pub soles: [[Vec3; 2]; 2],
    /// The underside of each foot, or of its shoe.
    pub treads: [Vec<SkinPoint>; 2],
    /// Its legs and its arms over those that clips are made on.
    pub stride: f32,
    pub arms: f32,
    /// Half the trunk's width, and how far it reaches before and behind the hips.
    pub girth: f32,
    pub front: f32,
    pub back: f32,
    /// Half the width of all but the arms.
    widest: f32,
    /// To the top of the skull, and of the hair or the hat.
    pub height: f32,
    pub crown: f32,
}

impl MeasuredBody {
    pub fn new(body: Body) -> Result<Self> {
        let unfit =
            || Error::new("this character is not a humanoid", "choose one with arms, legs and a head");
        let (rig, skeleton) = (body.humanoid().ok_or_else(unfit)?.clone(), body.skeleton());
        let model = Model::new(&body);
        let meshes = model.meshes();
        // Hair, hems and shoes give way to what they meet.
        let is_firm = |part: Part, is_garment: bool| {
            part == Part::Trunk || !(is_garment || matches!(part, Part::Arm(..)))
        };
        let bulk = points(meshes, &rig, 1.5 * SPACING, |part, _| part != Part::Head);
        let points = points(meshes, &rig, SPACING, is_firm);
        let branch = |top| skeleton.ids().filter(|&joint| skeleton.is_under(joint, top)).collect();
        let sole = |side: Side| {
            let ankle = skeleton.position(rig.legs[side.index()].end).with_y(0.0);
            let toes = skeleton.role(Role::Toes(side)).map(|toes| skeleton.position(toes));
            let ball = toes.unwrap_or(ankle + Vec3::Z * 0.13);
            [ankle - Vec3::Z * (ball.z - ankle.z) / 3.0, ball]
        };
        let hands = Side::BOTH.map(|side| hand(&body, &rig, side));
        let trunk = points.iter().filter(|point| point.part == Part::Trunk);
        Ok(Self {
            branches: skeleton.ids().map(branch).collect(),
            back: trunk.clone().map(|point| -point.at.z).fold(0.0, f32::max),
            widest: points.iter().map(|point| point.at.x.abs()).fold(0.0, f32::max),
            soles: Side::BOTH.map(sole),
            treads: Side::BOTH.map(|side| tread(meshes, &rig, side)),
            stride: rig.legs[0].length(skeleton) / NEUTRAL_LEG,
            arms: hands[0].reach / NEUTRAL_ARM,
            front: trunk.clone().map(|point| point.at.z).fold(0.0, f32::max),
            girth: trunk.map(|point| point.at.x.abs()).fold(0.0, f32::max),
            height: points.iter().map(|point| point.at.y).fold(0.0, f32::max),
            crown: meshes.iter().flat_map(|mesh| &mesh.positions).map(|at| at.y).fold(0.0, f32::max),
            thighs: Thighs::new(&points, &rig, skeleton),
            bulk,
            hands,
            model,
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
    pub fn slot(&self, name: &str) -> Option<SkinPoint> {
        slot(&self.body, name)
    }

    /// Rounded to centimetres, so that every machine saves the same.
    pub fn physique(&self) -> Physique {
        let shoulder = self.rest(self.rig.arms[0].limb.upper).x.abs();
        let rounded = |value: f32| (value * 100.0).round() / 100.0;
        Physique {
            radius: rounded(self.widest.max(shoulder + 0.05).clamp(0.05, 1.0)),
            height: rounded(self.height.clamp(0.3, 4.0)),
            // A walk's natural speed goes with the root of the legs' length.
            speed: rounded((PACE * self.stride.sqrt()).clamp(0.2, 5.0)),
        }
    }
}

fn slot(body: &Body, name: &str) -> Option<SkinPoint> {
    let index = body.character().find_slot(name)?.index();
    let (slot, placed) = (&body.character().slots()[index], &body.slots()[index]);
    let at = placed.posed(slot, |joint| body.skeleton().rest_model()[joint]).into();
    Some(SkinPoint { at, normal: placed.normal, influence: slot.influence, part: slot.part })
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

fn tread(meshes: &[ShapedMesh], rig: &Humanoid, side: Side) -> Vec<SkinPoint> {
    let (mut points, part) = (Vec::new(), Part::Leg(side, Segment::End));
    for shaped in meshes {
        let vertices = shaped.positions.iter().zip(&shaped.mesh.influences);
        let low = vertices.filter(|(at, influence)| at.y < 0.005 && rig.part(influence.owner()) == part);
        points.extend(low.map(|(&at, &influence)| SkinPoint { at, normal: Vec3::NEG_Y, influence, part }));
    }
    points
}

/// Of the surface that `counts`, given its part and whether it is a garment's.
fn points(
    meshes: &[ShapedMesh],
    rig: &Humanoid,
    spacing: f32,
    counts: fn(Part, bool) -> bool,
) -> Vec<SkinPoint> {
    let (mut points, mut filled) = (Vec::new(), HashSet::new());
    for shaped in meshes.iter().rev() {
        let vertex = |index: u32| {
            let (index, influence) = (index as usize, shaped.mesh.influences[index as usize]);
            let part = rig.part(influence.owner());
            SkinPoint { at: shaped.positions[index], normal: shaped.normals[index], influence, part }
        };
        // A large body stretches its triangles, so their middles count too.
        let corners = shaped.mesh.triangles().flat_map(|triangle| {
            let [a, b, c] = triangle.map(vertex);
            let influence = Influence::mix([a, b, c].iter().map(|corner| (&corner.influence, 1.0)));
            let at = (a.at + b.at + c.at) / 3.0;
            [a, b, c, SkinPoint { at, influence: influence.unwrap_or(a.influence), ..a }]
        });
        let counts = |point: &SkinPoint| counts(point.part, shaped.is_garment);
        points.extend(
            corners.filter(counts).filter(|point| filled.insert((point.at / spacing).floor().as_ivec3())),
        );
    }
    points
}
