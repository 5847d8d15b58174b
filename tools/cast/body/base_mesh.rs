//! Puts the adult together, and works out how its points and joints move under a change of shape.

use glam::Vec3;

use super::cage::{Cage, Feature, Point};
use super::head::{self, Head};
use super::physique::Physique;
use super::skin::{EdgePoint, Paint, PaintedMesh};
use super::skull::{self, to_head};
use super::{anatomy, eye, mouth, paint, trunk};
use crate::math::on_left;
use crate::model::Weights;
use crate::skeleton::{HEAD_MM, JOINTS, MM, Skeleton};

/// One way to reshape the neutral adult.
#[derive(Clone, Copy)]
pub enum Reshape {
    /// Builds the cage again from other cross-sections.
    Build(fn(&mut Physique)),
    /// Moves each point by so many millimetres of model space.
    Body(fn(&FieldPoint) -> Vec3),
    /// Moves each point by so many millimetres of head space.
    Face(fn(&FieldPoint) -> Vec3),
}

/// A point or a joint, seen as if it were on the left: its movement is mirrored back.
pub struct FieldPoint<'a> {
    /// Millimetres, in the space of the [`Reshape`].
    pub at: Vec3,
    /// 1 on the left and on the centre line, and -1 on the right.
    pub side: f32,
    pub point: &'a Point,
    /// The point's own, or their mirror image on the right.
    pub weights: Weights,
}

/// The neutral adult, and what it takes to repeat it on another physique.
pub struct BaseMesh {
    pub skin: PaintedMesh,
    /// How many of the points are the closed skin. Eyes, brows and teeth follow them.
    pub closed: usize,
    head: Head,
    /// The subdivided neutral cage, and for each point of the skin its place there.
    smooth: PaintedMesh,
    kept: Vec<usize>,
    slides: Vec<Vec<EdgePoint>>,
}

impl BaseMesh {
    /// `dress` paints the base layer.
    pub fn new(dress: fn(&mut PaintedMesh) -> Vec<Vec<EdgePoint>>) -> Self {
        let head = Head::new();
        let (cage, middles) = cage(&head, &Physique::NEUTRAL).subdivided();
        let upper_lid = &head.lids[eye::UPPER_LID];
        let edge = upper_lid.windows(2).flat_map(|pair| [pair[0], middles[&(pair[0], pair[1])]]);
        let lid_edge: Vec<Point> = edge.map(|index| cage.points[index]).collect();

        let mut smooth = PaintedMesh::from_quads(cage);
        let kept = smooth.compact();
        let mut skin = smooth.clone();
        let shaped = with_anatomy(&smooth, smooth.positions(), &Physique::NEUTRAL);
        for (point, at) in skin.points.iter_mut().zip(shaped) {
            point.at = if point.cling > 0.0 { head::sculpt(point) } else { at };
        }
        let mut slides = vec![skin.paint(Paint::Hair, paint::hairline)];
        slides.extend(dress(&mut skin));
        for point in &mut skin.points {
            point.tint = paint::complexion(point);
            point.at += skull::normal(to_head(point.at)) * paint::crop(point) * MM;
        }
        let closed = skin.points.len();
        eye::eyeball(&mut skin, 1.0);
        eye::eyeball(&mut skin, -1.0);
        eye::lashes(&mut skin, &lid_edge);
        eye::brow(&mut skin);
        mouth::teeth(&mut skin);
        Self { skin, closed, head, smooth, kept, slides }
    }

    /// How far these changes together move each point, and after the points each joint.
    pub fn shifts(&self, changes: &[Reshape]) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; self.skin.points.len() + JOINTS];
        for change in changes {
            let shifts = match *change {
                Reshape::Build(edit) => self.rebuilt(edit),
                Reshape::Body(field) => self.warped(field, |at| at / MM, MM),
                Reshape::Face(field) => self.warped(field, to_head, HEAD_MM),
            };
            sums.iter_mut().zip(shifts).for_each(|(sum, shift)| *sum += shift);
        }
        sums
    }

    fn warped(&self, field: fn(&FieldPoint) -> Vec3, space: fn(Vec3) -> Vec3, unit: f32) -> Vec<Vec3> {
        let joints = Skeleton::neutral().joints.iter().map(|joint| {
            let feature = if joint.name.ends_with("Eye") { Feature::Eyeball } else { Feature::Joint };
            Point { feature, ..Point::new(joint.at, Weights::rigid(&joint.name)) }
        });
        let shift = |point: Point| {
            let side = if point.at.x < -1e-5 { -1.0 } else { 1.0 };
            let weights = if side < 0.0 { point.weights.mirrored() } else { point.weights };
            let shift = field(&FieldPoint { at: on_left(space(point.at)), side, point: &point, weights });
            shift.with_x(shift.x * side) * unit
        };
        self.skin.points.iter().copied().chain(joints).map(shift).collect()
    }

    fn rebuilt(&self, edit: fn(&mut Physique)) -> Vec<Vec3> {
        let mut physique = Physique::NEUTRAL;
        edit(&mut physique);
        let (cage, _) = cage(&self.head, &physique).subdivided();
        let smooth = self.kept.iter().map(|&index| cage.points[index].at).collect();
        let neutral = with_anatomy(&self.smooth, self.smooth.positions(), &Physique::NEUTRAL);
        let shaped = with_anatomy(&self.smooth, smooth, &physique);
        let mut shifts: Vec<Vec3> = shaped.iter().zip(neutral).map(|(new, old)| new - old).collect();
        shifts.resize(self.skin.points.len(), Vec3::ZERO);
        for slides in &self.slides {
            let before = shifts.clone();
            for slide in slides {
                shifts[slide.point] = before[slide.from].lerp(before[slide.toward], slide.share);
            }
        }

        let joints = Skeleton::new(&physique.proportions).joints;
        shifts.extend(joints.iter().zip(&Skeleton::neutral().joints).map(|(new, old)| new.at - old.at));
        shifts
    }
}

fn cage(head: &Head, physique: &Physique) -> Cage {
    let (mut cage, mut seam) = (head.cage.clone(), head.seam.clone());
    let neck = trunk::build(&mut cage, &mut seam, physique, &Skeleton::new(&physique.proportions));
    head.attach(&mut cage, &neck);
    cage.whole(&seam)
}

/// Presses the anatomy into these positions of the neutral `smooth` skin, and flattens the soles.
fn with_anatomy(smooth: &PaintedMesh, positions: Vec<Vec3>, physique: &Physique) -> Vec<Vec3> {
    let normals = smooth.normals(&positions);
    let raised = (positions.iter().zip(normals).zip(&smooth.points))
        .map(|((at, normal), home)| at + normal * anatomy::height(home.at, physique));
    raised.map(|at| at.with_y(at.y.max(0.0))).collect()
}
