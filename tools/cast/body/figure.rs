//! Puts the adult together, and gives the same vertices on any physique.

use glam::Vec3;

use super::cage::{Cage, Point};
use super::head::{self, Head};
use super::physique::Physique;
use super::skin::{Paint, Skin, Slide};
use super::{eye, mouth, paint, relief, trunk};
use crate::math::ease;
use crate::skeleton::{MM, Skeleton};

/// How far the cropped hair stands off the scalp.
const HAIR_MM: f32 = 4.0;

/// The neutral adult, and what it takes to repeat it on another physique.
pub struct Figure {
    pub skin: Skin,
    /// How many of the points are the closed skin. Eyes, brows and teeth follow them.
    pub closed: usize,
    head: Head,
    /// The subdivided neutral cage, and for each point of the skin its place there.
    smooth: Skin,
    kept: Vec<usize>,
    slides: [Vec<Slide>; 3],
}

impl Figure {
    pub fn new() -> Self {
        let head = Head::new();
        let (cage, middles) = cage(&head, &Physique::NEUTRAL).subdivided();
        let upper_lid = &head.lids[eye::UPPER_LID];
        let edge = upper_lid.windows(2).flat_map(|pair| [pair[0], middles[&(pair[0], pair[1])]]);
        let lid_edge: Vec<Point> = edge.map(|index| cage.points[index]).collect();

        let mut smooth = Skin::from_quads(cage);
        let kept = smooth.compact();
        let mut skin = smooth.clone();
        for (point, at) in
            skin.points.iter_mut().zip(with_relief(&smooth, smooth.positions(), &Physique::NEUTRAL))
        {
            point.at = if point.cling > 0.0 { head::sculpt(point) } else { at };
        }
        let slides = [
            skin.paint(Paint::Shorts, paint::shorts),
            skin.paint(Paint::Base, paint::top),
            skin.paint(Paint::Hair, paint::hairline),
        ];
        let normals = skin.normals(&skin.positions());
        for (point, normal) in skin.points.iter_mut().zip(normals) {
            point.tint = paint::complexion(point);
            point.at += normal * HAIR_MM * MM * ease(-1.0, -12.0, paint::hairline(point));
        }
        let closed = skin.points.len();
        eye::eyeball(&mut skin, 1.0);
        eye::eyeball(&mut skin, -1.0);
        eye::lashes(&mut skin, &lid_edge);
        eye::brow(&mut skin);
        mouth::teeth(&mut skin);
        Self { skin, closed, head, smooth, kept, slides }
    }

    /// How far each point moves from the neutral body to this physique.
    pub fn shifts(&self, physique: &Physique) -> Vec<Vec3> {
        let (cage, _) = cage(&self.head, physique).subdivided();
        let smooth = self.kept.iter().map(|&index| cage.points[index].at).collect();
        let neutral = with_relief(&self.smooth, self.smooth.positions(), &Physique::NEUTRAL);
        let shaped = with_relief(&self.smooth, smooth, physique);
        let mut shifts: Vec<Vec3> =
            shaped.iter().zip(neutral).map(|(shaped, neutral)| shaped - neutral).collect();
        for slides in &self.slides {
            let before = shifts.clone();
            for slide in slides {
                shifts[slide.point] = before[slide.point].lerp(before[slide.toward], slide.share);
            }
        }
        shifts.resize(self.skin.points.len(), Vec3::ZERO);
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
fn with_relief(smooth: &Skin, positions: Vec<Vec3>, physique: &Physique) -> Vec<Vec3> {
    let normals = smooth.normals(&positions);
    let raised = (positions.iter().zip(normals).zip(&smooth.points))
        .map(|((at, normal), home)| at + normal * relief::height(home.at, physique));
    raised.map(|at| at.with_y(at.y.max(0.0))).collect()
}
