//! The stretches of time in which an actor sits or lies on an object.
//!
//! A clip does not show its seat. Hips that stay still, with the thighs raised and the feet not under them, are on one, and
//! any object that has a top near there will do.

use std::ops::Range;

use glam::{Vec2, Vec3A};

use super::Source;
use crate::contact::source::RATE;
use crate::contact::{Scene, SceneObject};
use crate::motion::lasting;

/// All lengths are shares of the body's [size](crate::rig::Humanoid::size), which is about 1.3 m.
/// How far a seat may be from the hips, to the side and up or down.
const NEAR: [f32; 2] = [0.28, 0.36];
/// From the hip joints down to what is sat on, and the least radius of a seat.
const BUTTOCKS: f32 = 0.07;
const RADIUS: f32 = 0.065;
/// How uneven a seat may be, and how low.
const UNEVEN: f32 = 0.035;
const LOWEST: f32 = 0.06;
/// Between the places that are tried.
const GRAIN: f32 = 0.03;
/// The speed under which hips are still, in a second, and how far they rise or sink before they have left their seat.
const STILL: f32 = 0.1;
const RISEN: f32 = 0.03;
const SUNKEN: f32 = 0.1;
/// Feet that are on the floor within this of the hips bear them.
const BALANCED: f32 = 0.1;
/// The cosine of the angle from straight down beyond which a thigh is raised.
const RAISED: f32 = 0.86;
/// Hips are still for twice this many frames.
const LASTING: usize = 5;

#[derive(Debug)]
pub(in crate::contact) struct Sitting {
    pub object: usize,
    pub frames: Range<usize>,
    /// One of those in which it is settled, and the point of the seat that it is then over.
    pub settled: usize,
    pub point: Vec3A,
    /// Whether a [`Direction`](crate::contact::Direction) gave that.
    pub is_told: bool,
}

/// One frame, in the world.
#[derive(Clone, Copy)]
pub(super) struct Hips {
    at: Vec3A,
    /// Whether a thigh is raised, and whether the feet bear it all the same, as in a squat.
    is_bent: bool,
    is_borne: bool,
}

impl Hips {
    pub fn of(source: &Source) -> Self {
        let (at, legs, size) = (source.seat(), &source.played.rig.legs, source.size());
        let drop =
            |side: usize| (source.at(legs[side].upper) - source.at(legs[side].lower)).normalize_or_zero().y;
        let ankles = [0, 1].map(|side| source.at(legs[side].end));
        let is_down = |ankle: &Vec3A| ankle.y - source.placement.translation.y < 2.0 * BUTTOCKS * size;
        let is_under = |ankle: Vec3A| (ankle - at).with_y(0.0).length() < BALANCED * size;
        let is_borne = ankles.iter().all(is_down) && is_under(ankles[0].midpoint(ankles[1]));
        Self { at, is_bent: drop(0).midpoint(drop(1)) < RAISED, is_borne }
    }
}

pub(super) fn find(scene: &Scene, source: &Source, hips: &[Hips]) -> Vec<Sitting> {
    let (size, floor) = (source.size(), source.placement.translation.y);
    let objects_in =
        |frame: usize| scene.objects_at(scene.duration() * frame as f32 / (hips.len() - 1).max(1) as f32);
    let is_settled = |frame: usize| {
        let speed = hips[frame].at.distance(hips[frame.saturating_sub(2)].at) * RATE / 2.0;
        f32::from(hips[frame].is_bent && !hips[frame].is_borne && speed < STILL * size)
    };
    let settled = lasting(&(0..hips.len()).map(is_settled).collect::<Vec<_>>(), LASTING);
    let (mut sittings, mut end): (Vec<Sitting>, _) = (Vec::new(), 0);
    for run in settled.chunk_by(|a, b| a == b).filter(|_| !scene.objects().is_empty()) {
        end += run.len();
        let (settled, taken) =
            (end - run.len().div_ceil(2), sittings.last().map_or(0, |last| last.frames.end));
        let at = hips[settled].at;
        if run[0] == 0.0 || settled < taken {
            continue;
        }
        // One who is on the floor stays there, unless an object is in that very place.
        let (is_low, objects) = (at.y - floor < 3.0 * BUTTOCKS * size, objects_in(settled));
        let furthest = if is_low { GRAIN } else { NEAR[0] } * size;
        let seats = objects.iter().enumerate().filter_map(|(index, object)| {
            let (point, cost) = find_seat(object, at, size, |point| point.y > floor + LOWEST * size)?;
            ((point - at).with_y(0.0).length() <= furthest).then_some((index, point, cost))
        });
        let told =
            source.actor.direction.seat.filter(|_| !is_low).map(|height| (0, at.with_y(floor + height), 0.0));
        let Some((object, point, _)) = told.or_else(|| seats.min_by(|a, b| a.2.total_cmp(&b.2))) else {
            continue;
        };
        let is_on = |frame: &usize| {
            let Hips { at: now, is_bent, .. } = hips[*frame];
            let top =
                objects_in(*frame)[object].top_under((now + point - at).with_y(point.y + BUTTOCKS * size));
            let is_over = told.is_some() || top.is_some_and(|top| top > point.y - BUTTOCKS * size);
            is_bent && is_over && (-SUNKEN * size..RISEN * size).contains(&(now.y - at.y))
        };
        let first = (taken..settled).rev().take_while(is_on).last().unwrap_or(settled);
        let last = (settled..hips.len()).take_while(is_on).last().unwrap_or(settled);
        sittings.push(Sitting { object, frames: first..last + 1, settled, point, is_told: told.is_some() });
    }
    sittings
}

/// The nearest point of an object on which `hips` of some `size` can rest, among those that it `accepts`; and how far off that is.
pub(in crate::contact) fn find_seat(
    object: &SceneObject,
    hips: Vec3A,
    size: f32,
    accepts: impl Fn(Vec3A) -> bool,
) -> Option<(Vec3A, f32)> {
    let (own, steps) = (hips.y - BUTTOCKS * size, (NEAR[0] / GRAIN) as i32);
    (object.clearance(hips) < (NEAR[0] + NEAR[1] + BUTTOCKS) * size).then_some(())?;
    let seat = |by: Vec2| {
        let place = hips + Vec3A::new(by.x, 0.0, by.y);
        // A table may be of one piece with its bench.
        let ceilings = [NEAR[1], 0.5 * NEAR[1], 0.0].map(|rise| own + rise * size + UNEVEN * size);
        let tops = ceilings.into_iter().filter_map(|ceiling| object.top_under(place.with_y(ceiling)));
        // A top that lies under another, as a frame does under its cushion, is not even.
        let is_even = |point: Vec3A| {
            [Vec3A::X, Vec3A::NEG_X, Vec3A::Z, Vec3A::NEG_Z].into_iter().all(|way| {
                let top = object.top_under(point + (way * RADIUS + Vec3A::Y * 2.0 * BUTTOCKS) * size);
                top.is_some_and(|top| (top - point.y).abs() < UNEVEN * size)
            })
        };
        tops.map(|top| place.with_y(top))
            .filter(|&point| own - point.y < NEAR[1] * size && accepts(point) && is_even(point))
            .map(|point| (point, by.length() + 0.5 * (point.y - own).abs()))
            .min_by(|a, b| a.1.total_cmp(&b.1))
    };
    let grid = (-steps..=steps)
        .flat_map(|x| (-steps..=steps).map(move |z| Vec2::new(x as f32, z as f32) * GRAIN * size));
    let mut places: Vec<Vec2> = grid.filter(|by| by.length() <= NEAR[0] * size).collect();
    places.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    places.into_iter().fold(None, |best: Option<(Vec3A, f32)>, by| match best {
        Some((_, least)) if least <= by.length() => best,
        _ => best.into_iter().chain(seat(by)).min_by(|a, b| a.1.total_cmp(&b.1)),
    })
}
