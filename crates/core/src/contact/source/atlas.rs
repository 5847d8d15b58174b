//! Finds the same place on the skin of two characters that share no vertex.
//!
//! A place is a part of the body, a share of the way along its bone, and a direction from there. Near a slot it is
//! that slot and an offset in those terms, so a nose is a nose on any face, and a moved slot takes its touches along.

use glam::{Vec3, Vec3A, Vec4};

use crate::body::{Body, Bounds, BoxTree, Ray, ShapedMesh};
use crate::contact::hull::Pin;
use crate::rig::{Humanoid, Part, Segment};

/// Metres from a slot, on a character 1.7 m tall, over which it draws places with it: on the head, and elsewhere.
const LANDMARK: (f32, f32) = (0.065, 0.07);
/// The share of a trunk or a thigh, from the hips, over which the one's skin may be the other's.
const GROIN: f32 = 0.3;

/// From one neutral body at rest to another.
pub(crate) struct Atlas {
    from: Chart,
    to: Chart,
    /// Each slot that both have: its part, and where it is on each.
    landmarks: Vec<(Part, Vec3, Vec3)>,
    /// Of the second body's own meshes.
    faces: Vec<Face>,
    tree: BoxTree<8>,
}

struct Face {
    corners: [Vec3; 3],
    parts: [Part; 3],
    mesh: u32,
    vertices: [u32; 3],
}

/// The terms in which one body's places are given.
struct Chart {
    body: Body,
    rig: Humanoid,
    head: Bounds,
    height: f32,
}

impl Atlas {
    /// `None` unless both are humanoids.
    pub fn new(from: &Body, to: &Body) -> Option<Self> {
        let (from, _) = Chart::new(from)?;
        let (to, meshes) = Chart::new(to)?;
        let mut faces = Vec::new();
        for (mesh, shaped) in (0..).zip(&meshes).filter(|(_, shaped)| !shaped.is_garment) {
            faces.extend(shaped.mesh.triangles().map(|vertices| Face {
                corners: vertices.map(|vertex| shaped.positions[vertex as usize]),
                parts: vertices.map(|vertex| to.rig.part(shaped.mesh.influences[vertex as usize].owner())),
                mesh,
                vertices,
            }));
        }
        let tree = BoxTree::new(&mut faces, |face| Bounds::around(face.corners.into_iter().map(Vec3A::from)));
        let [source, target] = [&from, &to].map(|chart| chart.body.character());
        let landmark = |slot: &crate::body::Slot| {
            let twin = &target.slots()[target.find_slot(&slot.name)?.index()];
            Some((
                slot.part,
                slot.on_skin(source.neutral_points()).0,
                twin.on_skin(target.neutral_points()).0,
            ))
        };
        Some(Self { landmarks: source.slots().iter().filter_map(landmark).collect(), from, to, faces, tree })
    }

    /// The outermost skin of the second body at the place that a point of the first has on one `part` of it.
    pub fn find(&self, part: Part, point: Vec3) -> Option<Pin> {
        let reach = self.from.height / 1.7 * if part == Part::Head { LANDMARK.0 } else { LANDMARK.1 };
        // Far from every slot, a place goes by its own terms alone.
        let (mut shift, mut total) = (Vec4::ZERO, 0.05);
        for &(_, was, is) in self.landmarks.iter().filter(|landmark| landmark.0 == part) {
            let weight = (-was.distance_squared(point) / (reach * reach)).exp();
            if weight > 1e-3 {
                (shift, total) =
                    (shift + (self.to.place(part, is) - self.from.place(part, was)) * weight, total + weight);
            }
        }
        let place = self.from.place(part, point) + shift / total;
        let ray = self.to.ray(part, place);
        let is_near = |other: &Part| match (part, *other) {
            (Part::Trunk, Part::Leg(_, Segment::Upper)) | (Part::Leg(_, Segment::Upper), Part::Trunk) => {
                place.w < GROIN
            }
            (Part::Head, Part::Trunk) => true,
            (Part::Leg(side, Segment::Lower | Segment::End), Part::Leg(own, segment)) => {
                own == side && segment != Segment::Upper
            }
            _ => part == *other,
        };
        let is_wanted = |face: &&Face| face.parts.iter().any(is_near);
        let crossed =
            self.tree.along(ray.origin.into(), ray.direction.into(), 1e-4).map(|index| &self.faces[index]);
        let hits = crossed.filter(is_wanted).filter_map(|face| Some((face, ray.hit(face.corners)?)));
        let outermost =
            hits.filter(|(_, hit)| hit.distance > 0.0).max_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
        let (face, barycentric) = outermost.map(|(face, hit)| (face, hit.barycentric)).or_else(|| {
            // The ray has left through a gap between pieces.
            let bearing = |face: &Face| (face.corners[0] - ray.origin).normalize_or_zero().dot(ray.direction);
            let nearest = self.faces.iter().filter(is_wanted).map(|face| (face, bearing(face)));
            Some((nearest.max_by(|a, b| a.1.total_cmp(&b.1))?.0, Vec3::X))
        })?;
        Some(Pin { mesh: face.mesh, vertices: face.vertices, barycentric })
    }

    /// How much larger a place of this part is on the second body than on a person 1.7 m tall.
    pub fn scale(&self, part: Part) -> f32 {
        /// Metres across a person's head, and the most that a cartoon's counts for.
        const HEAD: (f32, f32) = (0.3, 0.5);
        let head = if part == Part::Head {
            (self.to.head.high.x - self.to.head.low.x).min(HEAD.1) / HEAD.0
        } else {
            0.0
        };
        head.max(self.to.height / 1.7)
    }
}

impl Chart {
    fn new(body: &Body) -> Option<(Self, Vec<ShapedMesh>)> {
        let rig = body.humanoid()?.clone();
        let meshes = body.solid_meshes(&rig);
        let bounds = |is_wanted: &dyn Fn(Part) -> bool| {
            let all = meshes.iter().flat_map(|shaped| shaped.positions.iter().zip(&shaped.mesh.influences));
            let own = all.filter(|(_, influence)| is_wanted(rig.part(influence.owner())));
            Bounds::around(own.map(|(&at, _)| at.into()).chain([body.skeleton().position(rig.head).into()]))
        };
        let (head, whole) = (bounds(&|part| part == Part::Head), bounds(&|_| true));
        Some((Self { body: body.clone(), rig, head, height: whole.high.y - whole.low.y }, meshes))
    }

    /// A unit direction to the side, along the bone and to the front; and the share of the way along the bone.
    fn place(&self, part: Part, point: Vec3) -> Vec4 {
        let (start, bone, axes) = self.bone(part);
        let along = ((point - start).dot(bone) / bone.length_squared().max(1e-9)).clamp(0.02, 0.98);
        let outward = (point - start - bone * along).normalize_or(Vec3::Z);
        Vec3::from(axes.map(|axis| axis.dot(outward))).extend(along)
    }

    fn ray(&self, part: Part, place: Vec4) -> Ray {
        let (start, bone, [side, along, front]) = self.bone(part);
        let direction = (side * place.x + along * place.y + front * place.z).normalize_or(front);
        Ray { origin: start + bone * place.w.clamp(0.02, 0.98), direction }
    }

    /// Where a part's bone starts, the way to its end, and its axes. The head is seen from its middle.
    fn bone(&self, part: Part) -> (Vec3, Vec3, [Vec3; 3]) {
        let (rig, at) = (&self.rig, |joint| self.body.skeleton().position(joint));
        let (start, end) = match part {
            Part::Head => return (self.head.low.midpoint(self.head.high).into(), Vec3::ZERO, Vec3::AXES),
            Part::Trunk => (
                at(rig.legs[0].upper).midpoint(at(rig.legs[1].upper)),
                at(rig.arms[0].limb.upper).midpoint(at(rig.arms[1].limb.upper)),
            ),
            Part::Arm(side, segment) | Part::Leg(side, segment) => {
                let limb =
                    if matches!(part, Part::Arm(..)) { &rig.arm(side).limb } else { &rig.legs[side.index()] };
                if segment == Segment::Upper {
                    (at(limb.upper), at(limb.lower))
                } else {
                    (at(limb.lower), at(limb.end))
                }
            }
        };
        let along = (end - start).normalize_or(Vec3::Y);
        let front = Vec3::Z.reject_from_normalized(along).normalize_or(Vec3::Y);
        (start, end - start, [along.cross(front), along, front])
    }
}
