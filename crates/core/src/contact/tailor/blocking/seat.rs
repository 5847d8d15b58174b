//! Takes a body to each seat that it sits or lies on.

use glam::{Affine3A, Vec3A};

use super::Blocked;
use crate::contact::carry::Carrier;
use crate::contact::hull::{BulkProbes, piece};
use crate::contact::source::{Sitting, find_seat};
use crate::contact::tailor::{Ensemble, Fitting};
use crate::contact::{SceneObject, give};
use crate::motion::smoothed;
use crate::rig::smoothstep;

/// All lengths are shares of the body's [size](crate::rig::Humanoid::size).
/// The hips' travel over which they come to the height of a seat.
const APPROACH: f32 = 0.36;
/// The places that are tried along a seat: so many to each side, so far apart.
const TRIED: (i32, f32) = (12, 0.025);
/// How far behind its joint a calf is, and how far behind a seat's edge the hips stay.
const CALF: f32 = 0.05;
const PERCH: f32 = 0.06;
/// A foot that is higher than the second is not on the floor.
const LIFTED: [f32; 2] = [0.1, 0.18];
/// Thighs slope for a seat that is higher than the clip's by the first, and from the second the feet hang.
const DANGLING: [f32; 2] = [0.09, 0.14];
/// A body comes to rest over about four times this many frames.
const SETTLING: usize = 2;

/// One frame, in model space.
struct Stand {
    /// The hips, and each ankle.
    points: [Vec3A; 3],
    /// The height of the lowest of what it would sit on.
    lowest: f32,
}

pub(super) fn take_seats(ensemble: Ensemble, own: usize, frames: &mut [Blocked]) {
    let (fitting @ Fitting { body, rig, animation, outline, times, placement, .. }, sittings) =
        (ensemble.fittings[own], &ensemble.meaning.actors[own].sittings);
    if sittings.is_empty() || rig.root.is_none() {
        return;
    }
    let (mut carrier, size, into_model) = (Carrier::new(body, rig, animation), rig.size(body.skeleton()), placement.inverse());
    let stand = |(blocked, &time): (&Blocked, &f32)| {
        let frame = carrier.pose(time, &blocked.tailored);
        let (at, palette) = (|it: crate::rig::JointId| frame.model()[it.index()].translation, frame.palette(body).collect::<Vec<_>>());
        let hips = at(rig.legs[0].upper).midpoint(at(rig.legs[1].upper));
        let lowest = outline.lowest(piece::CHEST..piece::SEAT + 1, &palette).map_or(hips.y, |low| low.point.y);
        Stand { points: [hips, at(rig.legs[0].end), at(rig.legs[1].end)], lowest }
    };
    let stands: Vec<Stand> = frames.iter().zip(times).map(stand).collect();
    let seat = |sitting: &Sitting| {
        let (frame, stand) = (carrier.pose(times[sitting.settled], &frames[sitting.settled].tailored), &stands[sitting.settled]);
        let model: Vec<Affine3A> = frame.model().iter().map(|&joint| placement * joint).collect();
        into_model.transform_point3a(place(ensemble.objects, sitting, fitting, &model, stand.lowest + placement.translation.y))
    };
    let seats: Vec<Vec3A> = sittings.iter().map(seat).collect();
    let shifts = sittings.iter().zip(&seats).map(|(it, seat)| (seat - stands[it.settled].points[0]).with_y(0.0));
    let shifts: Vec<Vec3A> = shifts.collect();
    let paths = [0, 1, 2].map(|point| shifted(sittings, &shifts, stands.iter().map(|stand| stand.points[point])));

    let (mut rises, mut seated) = (vec![0.0; frames.len()], vec![0.0; frames.len()]);
    let mut nearness = vec![0.0; frames.len()];
    for (Sitting { frames: run, .. }, &seat) in sittings.iter().zip(&seats) {
        let rise = |frame: usize| seat.y - give::SEAT - stands[frame].lowest;
        let mut approach = |edge: usize, outward: &mut dyn Iterator<Item = usize>| {
            let mut furthest = 0.0_f32;
            for frame in outward {
                furthest = furthest.max(stands[frame].points[0].distance(stands[edge].points[0]));
                let share = smoothstep(APPROACH * size, 0.0, furthest);
                if share > nearness[frame] {
                    (nearness[frame], rises[frame], frames[frame].seat) = (share, rise(edge) * share, seat);
                }
            }
        };
        approach(run.start, &mut (0..run.start).rev());
        approach(run.end - 1, &mut (run.end..stands.len()));
        for frame in run.clone() {
            (nearness[frame], rises[frame], seated[frame]) = (f32::MAX, rise(frame), 1.0);
            frames[frame].seat = (stands[frame].points[0] + paths[0][frame]).with_y(seat.y);
        }
    }
    let (rises, seated) = (smoothed(&rises, SETTLING), smoothed(&seated, SETTLING));
    for (frame, (own, stand)) in frames.iter_mut().zip(&stands).enumerate() {
        let rise = rises[frame];
        let ankle = |side: usize| {
            let height = stand.points[1 + side].y - body.skeleton().position(rig.legs[side].end).y;
            let hanging = rise * smoothstep(DANGLING[0] * size, DANGLING[1] * size, rise);
            let lifted = smoothstep(0.5 * LIFTED[0] * size, LIFTED[1] * size, height);
            paths[1 + side][frame].with_y(hanging + (rise.max(-height.max(0.0)) - hanging) * lifted)
        };
        (own.carry.hips, own.carry.ankles) = (paths[0][frame].with_y(rise), [0, 1].map(ankle));
        own.seated = smoothstep(0.5, 1.0, seated[frame]);
    }
}

/// The point of a seat that a body's hips go over, in the world: the nearest at which its back and its calves are clear.
fn place(objects: &[SceneObject], sitting: &Sitting, fitting: Fitting, model: &[Affine3A], lowest: f32) -> Vec3A {
    let (Fitting { body, rig, bulk, .. }, object) = (fitting, &objects[sitting.object]);
    let (size, legs) = (rig.size(body.skeleton()), rig.legs.each_ref().map(|leg| leg.chain(model)));
    let hips = legs[0].root.midpoint(legs[1].root);
    let is_level = |point: Vec3A| (point.y - sitting.point.y).abs() < CALF * size;
    let nearest = find_seat(object, hips.with_y(hips.y - lowest + sitting.point.y), size, is_level).map_or(sitting.point, |it| it.0);

    let palette: Vec<Affine3A> = model.iter().zip(body.inverse_binds()).map(|(&joint, &bind)| joint * bind).collect();
    let trunk = [BulkProbes::CHEST, BulkProbes::PELVIS].into_iter().flat_map(|piece| bulk.map_or(&[][..], |it| &it.0[piece].1));
    let trunk = trunk.step_by(2).map(|ball| (ball.influence.blend(&palette).transform_point3a(ball.centre), ball.radius));
    let calves = legs.iter().flat_map(|leg| [0.25, 0.5].map(|along| (leg.middle.lerp(leg.end, along), CALF * size)));
    // What is on the seat itself touches it everywhere.
    let above = trunk.filter(|(centre, radius)| centre.y - radius > lowest + 0.5 * CALF * size);
    let balls: Vec<(Vec3A, f32)> = above.map(|(centre, radius)| (centre - hips, radius)).collect();
    let calves: Vec<(Vec3A, f32)> = calves.map(|(centre, radius)| (centre - hips, radius)).collect();
    let ahead = (legs[0].middle.midpoint(legs[1].middle) - hips).with_y(0.0).normalize_or_zero();
    let cost = |step: i32| {
        let by = ahead * step as f32 * TRIED.1 * size;
        let is_on = |way: f32| {
            let point = nearest + by + ahead * way * PERCH * size;
            object.top_under(point + Vec3A::Y * CALF * size).is_some_and(|top| is_level(point.with_y(top)))
        };
        let middle = nearest + by + Vec3A::Y * (hips.y - lowest);
        let depth = |balls: &[(Vec3A, f32)], objects: &[SceneObject]| {
            let near = balls.iter().flat_map(|&(centre, radius)| objects.iter().map(move |it| (it, middle + centre, radius)));
            let near = near.filter(|(object, centre, radius)| object.clearance(*centre) < *radius);
            near.filter_map(|(object, centre, radius)| Some(radius - object.nearest(centre)?.0)).fold(0.0, f32::max)
        };
        let depths = || 2.0 * depth(&balls, objects) + depth(&calves, std::slice::from_ref(object));
        (step == 0 || is_on(-1.0) && is_on(1.0)).then(|| (nearest + by, 0.2 * by.length() + depths()))
    };
    (-TRIED.0..=TRIED.0).filter_map(cost).min_by(|a, b| a.1.total_cmp(&b.1)).map_or(nearest, |it| it.0)
}

/// By frame, how far a point goes over the floor. From one seat's shift to the next it changes only as the point itself
/// travels, so that a foot does not slide.
fn shifted(sittings: &[Sitting], shifts: &[Vec3A], path: impl Iterator<Item = Vec3A>) -> Vec<Vec3A> {
    let travel = path.scan((None, 0.0), |(before, sum): &mut (Option<Vec3A>, f32), at| {
        *sum += (at - before.replace(at).unwrap_or(at)).with_y(0.0).length();
        Some(*sum)
    });
    let travel: Vec<f32> = travel.collect();
    let shift = |frame: usize| match sittings.partition_point(|it| it.frames.start <= frame) {
        0 => shifts[0],
        next if next == sittings.len() || frame < sittings[next - 1].frames.end => shifts[next - 1],
        next => {
            let [from, to] = [sittings[next - 1].frames.end - 1, sittings[next].frames.start].map(|it| travel[it]);
            shifts[next - 1].lerp(shifts[next], (travel[frame] - from) / (to - from).max(1e-6))
        }
    };
    (0..travel.len()).map(shift).collect()
}
