//! Takes a body to each seat that it sits or lies on.

use glam::{Affine3A, Vec3A};

use super::{Blocked, NECK, perch};
use crate::contact::carry::Carrier;
use crate::contact::give;
use crate::contact::hull::piece;
use crate::contact::source::Sitting;
use crate::contact::tailor::{Ensemble, Fitting};
use crate::motion::smoothed;
use crate::rig::{JointId, smoothstep};

/// All lengths are shares of the body's [size](crate::rig::Humanoid::size).
/// The hips' travel over which they come to the height of a seat.
const APPROACH: f32 = 0.32;
/// A foot that is higher than the second is not on the floor.
const LIFTED: [f32; 2] = [0.1, 0.18];
/// Thighs slope for a seat that is higher than the clip's by the first, and from the second the feet hang.
const DANGLING: [f32; 2] = [0.09, 0.14];
/// A body comes to rest over about four times this many frames.
const SETTLING: usize = 2;
/// The shares of that between which the seat takes its weight. It is about half way in a sitting's first and last frames.
const BORNE: [f32; 2] = [0.2, 0.7];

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
    let (mut carrier, size, into_model) =
        (Carrier::new(body, rig, animation), rig.size(body.skeleton()), placement.inverse());
    let stand = |(blocked, &time): (&Blocked, &f32)| {
        let frame = carrier.pose(time, &blocked.tailored);
        let (at, palette) =
            (|it: JointId| frame.model()[it.index()].translation, frame.palette(body).collect::<Vec<_>>());
        let hips = at(rig.legs[0].upper).midpoint(at(rig.legs[1].upper));
        let lowest =
            outline.lowest(piece::CHEST..piece::SEAT + 1, &palette).map_or(hips.y, |low| low.point.y);
        Stand { points: [hips, at(rig.legs[0].end), at(rig.legs[1].end)], lowest }
    };
    let stands: Vec<Stand> = frames.iter().zip(times).map(stand).collect();
    let seat = |sitting: &Sitting| {
        let frame = carrier.pose(times[sitting.settled], &frames[sitting.settled].tailored);
        let model: Vec<Affine3A> = frame.model().iter().map(|&joint| placement * joint).collect();
        let (mut objects, lowest) = (ensemble.objects.to_vec(), stands[sitting.settled].lowest);
        objects.iter_mut().for_each(|object| object.go_to(ensemble.laps.progress(sitting.settled)));
        let (point, lean) = perch::find(&objects, sitting, fitting, &model, lowest + placement.translation.y);
        (into_model.transform_point3a(point), into_model.transform_vector3a(lean))
    };
    let (seats, leans): (Vec<Vec3A>, Vec<Vec3A>) = sittings.iter().map(seat).unzip();
    let shifts =
        sittings.iter().zip(&seats).map(|(it, seat)| (seat - stands[it.settled].points[0]).with_y(0.0));
    let shifts: Vec<Vec3A> = shifts.collect();
    let paths =
        [0, 1, 2].map(|point| shifted(sittings, &shifts, stands.iter().map(|stand| stand.points[point])));

    let (mut rises, mut seated) = (vec![0.0; frames.len()], vec![0.0; frames.len()]);
    let mut nearness = vec![0.0; frames.len()];
    for ((Sitting { frames: run, .. }, &seat), lean) in sittings.iter().zip(&seats).zip(leans) {
        let rise = |frame: usize| seat.y - give::SEAT - stands[frame].lowest;
        let mut approach = |edge: usize, outward: &mut dyn Iterator<Item = usize>| {
            let mut furthest = 0.0_f32;
            for frame in outward {
                furthest = furthest.max(stands[frame].points[0].distance(stands[edge].points[0]));
                let share = smoothstep(APPROACH * size, 0.0, furthest);
                if share > nearness[frame] {
                    // Hips that are as high as a tall seat already need not rise on their way to it.
                    let rise = (rise(edge) * share).min(rise(frame).max(0.0));
                    (nearness[frame], rises[frame], frames[frame].seat) = (share, rise, seat);
                }
            }
        };
        approach(run.start, &mut (0..run.start).rev());
        approach(run.end - 1, &mut (run.end..stands.len()));
        for frame in run.clone() {
            (nearness[frame], rises[frame], seated[frame]) = (f32::MAX, rise(frame), 1.0);
            (frames[frame].carry.back, frames[frame].carry.neck) = (lean, -NECK * lean);
            frames[frame].seat = (stands[frame].points[0] + paths[0][frame]).with_y(seat.y);
        }
    }
    let (rises, settled) = (smoothed(&rises, SETTLING), smoothed(&seated, 3 * SETTLING));
    let seated = smoothed(&seated, SETTLING);
    for (frame, (own, stand)) in frames.iter_mut().zip(&stands).enumerate() {
        let rise = rises[frame];
        let ankle = |side: usize| {
            let height = stand.points[1 + side].y - body.skeleton().position(rig.legs[side].end).y;
            let hanging = rise
                * smoothstep(DANGLING[0] * size, DANGLING[1] * size, rise)
                * smoothstep(0.3, 1.0, settled[frame]);
            let lifted = smoothstep(0.5 * LIFTED[0] * size, LIFTED[1] * size, height);
            paths[1 + side][frame].with_y(hanging + (rise.max(-height.max(0.0)) - hanging) * lifted)
        };
        (own.carry.hips, own.carry.ankles) = (paths[0][frame].with_y(rise), [0, 1].map(ankle));
        own.seated = smoothstep(BORNE[0], BORNE[1], seated[frame]);
        [&mut own.carry.back, &mut own.carry.neck]
            .into_iter()
            .for_each(|lean| *lean *= smoothstep(0.5, 1.0, settled[frame]));
    }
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
            let [from, to] =
                [sittings[next - 1].frames.end - 1, sittings[next].frames.start].map(|it| travel[it]);
            shifts[next - 1].lerp(shifts[next], (travel[frame] - from) / (to - from).max(1e-6))
        }
    };
    (0..travel.len()).map(shift).collect()
}
