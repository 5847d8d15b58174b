//! Where on its seat a body goes: the nearest place at which its back and its calves are clear.

use glam::{Affine3A, Quat, Vec3A};

use crate::contact::SceneObject;
use crate::contact::hull::BulkProbes;
use crate::contact::source::{Sitting, find_seat};
use crate::contact::tailor::Fitting;

/// All lengths are shares of the body's [size](crate::rig::Humanoid::size).
/// The places that are tried along a seat: so many to each side, so far apart.
const TRIED: (i32, f32) = (12, 0.025);
/// A calf's radius, and how far behind a seat's edge the hips stay.
const CALF: f32 = 0.05;
const PERCH: f32 = 0.06;
/// The same for the radians by which one who lounges leans back, and how near a backrest must then be.
const LEANS: (i32, f32) = (6, 0.06);
const BACKREST: f32 = 0.12;

/// A centre, as the hips see it, and a radius.
type Ball = (Vec3A, f32);

/// The point that its hips go over, and the rotation vector by which its back leans. All is in the world. `lowest` is the
/// height of what it sits with.
pub(super) fn find(
    objects: &[SceneObject],
    sitting: &Sitting,
    fitting: Fitting,
    model: &[Affine3A],
    lowest: f32,
) -> (Vec3A, Vec3A) {
    let (Fitting { body, rig, bulk, acting, .. }, object) = (fitting, &objects[sitting.object]);
    let (size, legs) = (rig.size(body.skeleton()), rig.legs.each_ref().map(|leg| leg.chain(model)));
    let (hips, level) = (legs[0].root.midpoint(legs[1].root), sitting.point.y);
    let is_level = |point: Vec3A| (point.y - level).abs() < CALF * size;
    let nearest = match sitting.is_told {
        true => hips.with_y(level),
        false => find_seat(object, hips.with_y(hips.y - lowest + level), size, is_level)
            .map_or(sitting.point, |it| it.0),
    };

    let palette: Vec<Affine3A> =
        model.iter().zip(body.inverse_binds()).map(|(&joint, &bind)| joint * bind).collect();
    let [chest, pelvis] = [BulkProbes::CHEST, BulkProbes::PELVIS].map(|piece| {
        let balls = bulk.map_or(&[][..], |it| &it.0[piece].1).iter();
        let balls = balls
            .map(|ball| (ball.influence.blend(&palette).transform_point3a(ball.centre) - hips, ball.radius));
        // What is on the seat itself touches it everywhere.
        balls
            .filter(|(centre, radius)| hips.y + centre.y - radius > lowest + 0.5 * CALF * size)
            .collect::<Vec<Ball>>()
    });
    let calves = legs
        .iter()
        .flat_map(|leg| [0.25, 0.5].map(|along| (leg.middle.lerp(leg.end, along) - hips, CALF * size)));
    let (calves, trunk): (Vec<Ball>, Vec<Ball>) =
        (calves.collect(), chest.iter().chain(&pelvis).step_by(2).copied().collect());
    let over = |point: Vec3A| point + Vec3A::Y * (hips.y - lowest);

    let ahead = (legs[0].middle.midpoint(legs[1].middle) - hips).with_y(0.0).normalize_or_zero();
    let cost = |step: i32| {
        let point = nearest + ahead * step as f32 * TRIED.1 * size;
        let is_on = |way: f32| {
            let top = object.top_under(point + (ahead * way * PERCH + Vec3A::Y * CALF) * size);
            top.is_some_and(|top| is_level(point.with_y(top)))
        };
        let depths = || {
            2.0 * depth(&trunk, over(point), objects)
                + depth(&calves, over(point), std::slice::from_ref(object))
        };
        (step == 0 || is_on(-1.0) && is_on(1.0)).then(|| (point, 0.2 * point.distance(nearest) + depths()))
    };
    let point =
        (-TRIED.0..=TRIED.0).filter_map(cost).min_by(|a, b| a.1.total_cmp(&b.1)).map_or(nearest, |it| it.0);

    let Some(spine) = rig.spine.filter(|_| acting.lounges).map(|it| model[it.index()].translation - hips)
    else {
        return (point, Vec3A::ZERO);
    };
    let depth_at = |lean: Vec3A, margin: f32| {
        let leant = |&(centre, radius): &Ball| {
            (spine + Quat::from_scaled_axis(lean.into()) * (centre - spine), radius + margin)
        };
        depth(&chest.iter().map(leant).collect::<Vec<_>>(), over(point), std::slice::from_ref(object))
    };
    let mut leans = (0..=LEANS.0).rev().map(|step| ahead.cross(Vec3A::Y) * step as f32 * LEANS.1);
    let lean =
        leans.find(|&lean| depth_at(lean, 0.0) == 0.0).filter(|&lean| depth_at(lean, BACKREST * size) > 0.0);
    (point, lean.unwrap_or_default())
}

/// Of the deepest of some balls, when the hips are `at` some place.
fn depth(balls: &[Ball], at: Vec3A, objects: &[SceneObject]) -> f32 {
    let all =
        balls.iter().flat_map(|&(centre, radius)| objects.iter().map(move |it| (it, at + centre, radius)));
    let near = all.filter(|(object, centre, radius)| object.clearance(*centre) < *radius);
    near.filter_map(|(object, centre, radius)| Some(radius - object.nearest(centre)?.0)).fold(0.0, f32::max)
}
