//! Pins the standard slots to a humanoid's skin, by rays cast outward from its bones.

use glam::Vec3;

use super::standard::{CENTRAL, SIDED, Site, zone_on};
use crate::Result;
use crate::body::{Character, CharacterData, Influence, Ray, Slot, point_on};
use crate::rig::{Humanoid, JointId, Part, Role, Segment, Side, Skeleton};

/// Finishes a character by placing the standard slots. One that is no humanoid gets none.
pub fn character(data: CharacterData) -> Result<Character> {
    let skin = Humanoid::new(&data.skeleton).and_then(|rig| Skin::new(&data, rig));
    let slots = skin.map_or_else(Vec::new, |skin| {
        let central = CENTRAL.iter().map(|&(name, site)| skin.pin(name.to_owned(), site, Side::Left));
        let sided = SIDED.iter().flat_map(|&(name, site)| {
            Side::BOTH.map(|side| skin.pin(format!("{name}.{}", side.name()), site, side))
        });
        central.chain(sided).flatten().collect()
    });
    let character = Character::new(data, slots)?;
    let carried = &character.data().origin.slots;
    if carried.slots.is_empty() {
        return Ok(character);
    }
    let carried =
        character.with_slot_edits(carried).map_err(|error| error.at("the slots in its `extras`"))?;
    Ok(carried.with_slots_as_standard())
}

pub(super) struct Triangle<'a> {
    pub corners: [Vec3; 3],
    points: [u32; 3],
    influences: [&'a Influence; 3],
    pub part: Part,
}

impl Triangle<'_> {
    fn centre(&self) -> Vec3 {
        self.corners.iter().sum::<Vec3>() / 3.0
    }

    pub fn normal(&self) -> Vec3 {
        (self.corners[1] - self.corners[0]).cross(self.corners[2] - self.corners[0])
    }
}

/// The neutral body at rest.
pub(super) struct Skin<'a> {
    skeleton: &'a Skeleton,
    rig: Humanoid,
    pub triangles: Vec<Triangle<'a>>,
    /// Its height over 1.7 m.
    pub scale: f32,
    head_centre: Vec3,
    head_size: Vec3,
    /// Heights of the nose's tip and of the chin's underside.
    nose: f32,
    chin: f32,
}

impl<'a> Skin<'a> {
    pub fn new(data: &'a CharacterData, rig: Humanoid) -> Option<Self> {
        let mut triangles = Vec::new();
        let is_prop = crate::body::props(data.meshes.iter().map(|mesh| &**mesh), &data.skeleton, &rig);
        for (mesh, _) in data.meshes.iter().zip(is_prop).filter(|&(_, is_prop)| !is_prop) {
            triangles.extend(mesh.triangles().map(|triangle| {
                let vertices = triangle.map(|vertex| vertex as usize);
                Triangle {
                    corners: vertices.map(|vertex| mesh.positions[vertex]),
                    points: vertices.map(|vertex| mesh.points[vertex]),
                    influences: vertices.map(|vertex| &mesh.influences[vertex]),
                    part: rig.part(mesh.influences[vertices[0]].owner()),
                }
            }));
        }
        let (low, high) = bounds(triangles.iter())?;
        let top = data.skeleton.position(rig.head);
        let head =
            bounds(triangles.iter().filter(|triangle| triangle.part == Part::Head)).unwrap_or((top, top));
        let (head_centre, head_size) = (head.0.midpoint(head.1), head.1 - head.0);
        let (nose, chin) = profile(&triangles, head_centre, head_size);
        let scale = (high.y - low.y) / 1.7;
        Some(Self { skeleton: &data.skeleton, rig, triangles, scale, head_centre, head_size, nose, chin })
    }

    fn pin(&self, name: String, site: Site, side: Side) -> Option<Slot> {
        let ray = self.ray(site, side);
        let mut region: Vec<&Triangle> =
            self.triangles.iter().filter(|t| lies_on(site, side, t.part)).collect();
        if region.is_empty() {
            region = self.triangles.iter().collect();
        }
        let hits = region.iter().filter_map(|&triangle| Some((triangle, ray.hit(triangle.corners)?)));
        let hits = hits.filter(|(_, hit)| hit.leaves && hit.distance > 0.0);
        // A ray from the neck goes on through the chin or the shoulder; any other is wanted where it comes out.
        let rank = |distance: f32| if matches!(site, Site::Neck(_)) { -distance } else { distance };
        let outermost = hits.max_by(|a, b| rank(a.1.distance).total_cmp(&rank(b.1.distance)));
        let (triangle, barycentric) =
            outermost.map(|(triangle, hit)| (triangle, hit.barycentric)).or_else(|| {
                let gap = |t: &Triangle| t.centre().distance(ray.origin + ray.direction * 0.03 * self.scale);
                region.iter().min_by(|a, b| gap(a).total_cmp(&gap(b))).map(|&t| (t, Vec3::splat(1.0 / 3.0)))
            })?;

        let part = match site {
            Site::Arm(segment, ..) => Part::Arm(side, segment),
            Site::Leg(segment, ..) => Part::Leg(side, segment),
            Site::Skull(..) | Site::Face(..) => Part::Head,
            _ => Part::Trunk,
        };
        let slot = self.slot_on(name, triangle, barycentric, region.iter().copied(), ray.direction)?;
        let zone = zone_on(if matches!(site, Site::Neck(_)) { Part::Head } else { part });
        Some(Slot { part, zone: zone * self.scale, ..slot })
    }

    /// A slot on one triangle, whose normal is that of the `region`'s skin near it which faces `outward`.
    pub fn slot_on<'r>(
        &self,
        name: String,
        triangle: &Triangle,
        barycentric: Vec3,
        region: impl Iterator<Item = &'r Triangle<'r>>,
        outward: Vec3,
    ) -> Option<Slot> {
        /// Metres of skin around the pin whose mean normal is the slot's.
        const PATCH: f32 = 0.04;
        let position = point_on(triangle.corners, barycentric);
        let around = |other: &&Triangle| {
            let near = other.centre().distance(position) < PATCH * self.scale;
            near && other.normal().dot(outward) > 0.0 || other.points == triangle.points
        };
        let carrier = |joint: JointId| self.rig.carrier(self.skeleton, joint);
        let shares = (0..3).flat_map(|corner| {
            triangle.influences[corner]
                .iter()
                .map(move |(joint, weight)| (joint, weight * barycentric[corner]))
        });
        Some(Slot {
            name,
            triangle: triangle.points,
            barycentric,
            patch: region.filter(around).map(|triangle| triangle.points).collect(),
            influence: Influence::strongest(shares.map(|(joint, weight)| (carrier(joint), weight)))?,
            part: triangle.part,
            zone: zone_on(triangle.part) * self.scale,
        })
    }

    fn ray(&self, site: Site, side: Side) -> Ray {
        let at = |joint| self.skeleton.position(joint);
        let (arm, leg, outward) = (self.rig.arm(side), &self.rig.legs[side.index()], Vec3::X * side.sign());
        let hips = at(self.rig.legs[0].upper).midpoint(at(self.rig.legs[1].upper));
        let shoulders = at(self.rig.arms[0].limb.upper).midpoint(at(self.rig.arms[1].limb.upper));
        let turned = |front: Vec3, outward: Vec3, degrees: f32| {
            front * degrees.to_radians().cos() + outward * degrees.to_radians().sin()
        };
        let around = |start: Vec3, end: Vec3, along: f32, front: Vec3, degrees: f32| {
            let bone = (end - start).normalize_or(Vec3::NEG_Y);
            let front = front.reject_from_normalized(bone).normalize_or(Vec3::Z);
            (start.lerp(end, along), turned(front, front.cross(bone) * side.sign(), degrees))
        };
        let (origin, direction) = match site {
            Site::Trunk(height, azimuth) => (hips.lerp(shoulders, height), turned(Vec3::Z, outward, azimuth)),
            Site::Shoulder(share) => (shoulders.lerp(at(arm.limb.upper), share), Vec3::Y),
            Site::Neck(azimuth) => {
                let base = self.skeleton.role(Role::Neck).map_or(shoulders, at);
                (base.lerp(at(self.rig.head), 0.3), turned(Vec3::Z, outward, azimuth))
            }
            Site::Skull(azimuth, elevation) => {
                (self.head_centre, turned(turned(Vec3::Z, outward, azimuth), Vec3::Y, elevation))
            }
            Site::Face(height, across) => {
                let level = self.head_centre.with_y(self.nose + height * (self.nose - self.chin));
                (level + outward * across * self.head_size.x / 2.0, Vec3::Z)
            }
            Site::Arm(segment, along, azimuth) => {
                let rest = |joint: JointId| &self.skeleton.rest_model()[joint.index()];
                let (shoulder, elbow, wrist) = (at(arm.limb.upper), at(arm.limb.lower), at(arm.limb.end));
                let folds = Vec3::from(rest(arm.limb.upper).matrix3 * arm.limb.hinge).cross(elbow - shoulder);
                let palm = rest(arm.limb.end).transform_point3(arm.palm.into());
                match segment {
                    Segment::Upper => around(shoulder, elbow, along, folds, azimuth),
                    Segment::Lower => around(elbow, wrist, along, arm.palm_facing, azimuth),
                    Segment::End => around(wrist, palm, along, arm.palm_facing, azimuth),
                }
            }
            Site::Leg(Segment::Upper, along, azimuth) => {
                around(at(leg.upper), at(leg.lower), along, Vec3::Z, azimuth)
            }
            Site::Leg(Segment::Lower, along, azimuth) => {
                around(at(leg.lower), at(leg.end), along, Vec3::Z, azimuth)
            }
            Site::Leg(Segment::End, along, azimuth) => {
                let ahead = at(leg.end) + Vec3::new(0.0, -0.05, 0.12) * self.scale;
                around(
                    at(leg.end),
                    self.skeleton.role(Role::Toes(side)).map_or(ahead, at),
                    along,
                    Vec3::Y,
                    azimuth,
                )
            }
        };
        Ray { origin, direction }
    }
}

/// Whether a site's slot may be pinned to skin of this part.
fn lies_on(site: Site, side: Side, part: Part) -> bool {
    match (site, part) {
        (Site::Arm(..), Part::Arm(own, _)) | (Site::Leg(..), Part::Leg(own, _)) => own == side,
        (Site::Shoulder(_), Part::Arm(own, segment)) => own == side && segment == Segment::Upper,
        (Site::Trunk(..), Part::Leg(_, segment)) => segment == Segment::Upper,
        (
            Site::Trunk(..) | Site::Shoulder(_) | Site::Neck(_) | Site::Leg(Segment::Upper, ..),
            Part::Trunk,
        ) => true,
        (Site::Neck(_) | Site::Skull(..) | Site::Face(..), Part::Head) => true,
        _ => false,
    }
}

fn bounds<'a>(triangles: impl Iterator<Item = &'a Triangle<'a>>) -> Option<(Vec3, Vec3)> {
    let corners = triangles.flat_map(|triangle| triangle.corners).map(|corner| (corner, corner));
    corners.reduce(|(low, high), (corner, _)| (low.min(corner), high.max(corner)))
}

/// The heights of the nose's tip and of the chin's underside, from the face's outline in profile.
fn profile(triangles: &[Triangle], centre: Vec3, size: Vec3) -> (f32, f32) {
    const STEPS: usize = 100;
    let x = centre.x + 1e-4;
    let midline = |triangle: &&Triangle| {
        let beside = |sign: f32| triangle.corners.iter().all(|corner| (corner.x - x) * sign > 0.0);
        triangle.part == Part::Head && !beside(1.0) && !beside(-1.0)
    };
    let midline: Vec<&Triangle> = triangles.iter().filter(midline).collect();
    let height = |step: usize| centre.y + size.y * (step as f32 / STEPS as f32 - 0.5);
    let reach = |step: usize| {
        let ray = Ray { origin: Vec3::new(x, height(step), centre.z), direction: Vec3::Z };
        midline
            .iter()
            .filter_map(|triangle| ray.hit(triangle.corners))
            .map(|hit| hit.distance)
            .fold(0.0, f32::max)
    };
    let outline: Vec<f32> = (0..STEPS).map(reach).collect();
    // A fringe may stand out further than a cartoon's nose, but is higher up. A blank face has no peak at all.
    let is_peak = |&step: &usize| outline[step] > outline[step - 6].max(outline[step + 6]) + 0.015 * size.y;
    let foremost = |a: &usize, b: &usize| outline[*a].total_cmp(&outline[*b]);
    let nose = (20..52).filter(is_peak).max_by(foremost).or((20..60).max_by(foremost)).unwrap_or(40);
    // Lips that are parted leave a gap in the outline, so the chin is sought from below.
    let chin = (0..nose).find(|&step| outline[step] > 0.5 * outline[nose]).unwrap_or(0);
    (height(nose), height(chin))
}
