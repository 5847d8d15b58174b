//! Where a visitor is going: along the paths from crossing to crossing, and now and then to a circle for a chat.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::{IVec2, Vec2};
use rand::RngExt;
use rand_pcg::Pcg32;

use super::grounds::{Grounds, HALF_PATH};
use super::pick;
use super::traffic::Mover;

/// The places in a circle, and their metres from its middle.
const PLACES: usize = 5;
const CIRCLE: f32 = 0.95;
/// Metres from a circle's middle at which those who come and go walk round it.
const ROUND: f32 = 1.85;
/// The share of visitors who start in a circle, and the chance at a crossing of trying to join one.
const CHATTERS: f32 = 0.45;
const JOINS: f32 = 0.55;
/// Seconds: of a chat, and after which one who cannot get to its place gives up.
const CHAT: Range<f64> = 20.0..80.0;
const PATIENCE: f64 = 25.0;
/// Metres within which a crossing is reached, and a place.
const NEAR_CROSSING: f32 = 2.4;
const NEAR_PLACE: f32 = 0.12;
/// Metres ahead on its lane that a stroller makes for.
const LOOK_AHEAD: f32 = 3.0;
const WAYS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// A place in a circle.
#[derive(Debug, Clone, Copy)]
pub(super) struct Place {
    cell: IVec2,
    number: usize,
}

impl Place {
    fn spot(self) -> Vec2 {
        let bearing = TAU * self.number as f32 / PLACES as f32 + (self.cell.x + 2 * self.cell.y) as f32;
        self.middle() + Vec2::from_angle(bearing) * CIRCLE
    }

    fn middle(self) -> Vec2 {
        Grounds::circle(self.cell).0
    }
}

/// Which places are taken.
pub(super) struct Places {
    cells: IVec2,
    taken: Vec<[bool; PLACES]>,
}

impl Places {
    pub fn new(grounds: Grounds) -> Self {
        let cells = grounds.circles();
        Self { cells, taken: vec![Default::default(); cells.element_product() as usize] }
    }

    fn of(&mut self, cell: IVec2) -> Option<&mut [bool; PLACES]> {
        let is_inside = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.cells).all();
        is_inside.then(|| &mut self.taken[(cell.y * self.cells.x + cell.x) as usize])
    }

    /// Every other place first, so that two or three face each other.
    fn take(&mut self, cell: IVec2) -> Option<Place> {
        let taken = self.of(cell)?;
        let number = (0..PLACES).map(|turn| 2 * turn % PLACES).find(|&number| !taken[number])?;
        taken[number] = true;
        Some(Place { cell, number })
    }

    fn free(&mut self, place: Place) {
        if let Some(taken) = self.of(place.cell) {
            taken[place.number] = false;
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Errand {
    /// Toward a crossing, along a `way`, so many metres to the right of the path's middle.
    Strolling {
        to: IVec2,
        way: IVec2,
        lane: f32,
    },
    Joining {
        place: Place,
        until: f64,
    },
    Chatting {
        place: Place,
        until: f64,
    },
    Leaving {
        place: Place,
    },
}

impl Errand {
    /// With where the visitor stands, and which way it faces.
    pub fn first(grounds: Grounds, places: &mut Places, rng: &mut Pcg32) -> (Self, Vec2, Vec2) {
        let is_chatter = rng.random::<f32>() < CHATTERS;
        let mut within = |end: IVec2| IVec2::new(rng.random_range(0..end.x), rng.random_range(0..end.y));
        let (cell, from) = (within(grounds.circles()), within(grounds.blocks + 1));
        if let Some(place) = is_chatter.then(|| places.take(cell)).flatten() {
            let (spot, until) = (place.spot(), rng.random_range(0.0..CHAT.end));
            return (Self::Chatting { place, until }, spot, (place.middle() - spot).normalize());
        }
        let (way, lane) = onward(grounds, from, IVec2::ZERO, rng);
        let along = Grounds::crossing(from).lerp(Grounds::crossing(from + way), rng.random());
        (Self::Strolling { to: from + way, way, lane }, along + way.as_vec2().perp() * lane, way.as_vec2())
    }

    /// If it stands in a circle, how many have a place there.
    pub fn circle(&self, places: &mut Places) -> Option<usize> {
        let Self::Chatting { place, .. } = self else { return None };
        Some(places.of(place.cell)?.iter().filter(|&&is_taken| is_taken).count())
    }

    /// Tells the mover where to go next. One that `is_held` by a gesture finishes it before it leaves.
    pub fn pursue(
        &mut self,
        mover: &mut Mover,
        is_held: bool,
        (grounds, places): (Grounds, &mut Places),
        now: f64,
        rng: &mut Pcg32,
    ) {
        let stroll = |from: IVec2, came: IVec2, rng: &mut Pcg32| {
            let (way, lane) = onward(grounds, from, came, rng);
            Self::Strolling { to: from + way, way, lane }
        };
        match *self {
            Self::Strolling { to, way, lane } => {
                let (crossing, ahead) = (Grounds::crossing(to), way.as_vec2());
                let left = (crossing - mover.at).dot(ahead);
                mover.head_for(crossing + ahead.perp() * lane + ahead * (LOOK_AHEAD - left), false);
                if left < NEAR_CROSSING {
                    let cell = 2 * to - IVec2::new(rng.random_range(0..2), rng.random_range(0..2));
                    let place = (rng.random::<f32>() < JOINS).then(|| places.take(cell)).flatten();
                    *self = place.map_or_else(
                        || stroll(to, way, rng),
                        |place| Self::Joining { place, until: now + PATIENCE },
                    );
                }
            }
            Self::Joining { place, until } => {
                let spot = place.spot();
                let detour = round(place.middle(), mover.at, spot);
                mover.head_for(detour.unwrap_or(spot), detour.is_none());
                if mover.at.distance(spot) < NEAR_PLACE {
                    *self = Self::Chatting { place, until: now + rng.random_range(CHAT) };
                } else if now > until {
                    places.free(place);
                    *self = Self::Leaving { place };
                }
            }
            Self::Chatting { place, until } => {
                mover.stand_facing(place.middle() - place.spot());
                if now > until && !is_held {
                    places.free(place);
                    *self = Self::Leaving { place };
                }
            }
            Self::Leaving { place } => {
                let (middle, crossing) = Grounds::circle(place.cell);
                let goal = Grounds::crossing(crossing);
                mover.head_for(round(middle, mover.at, goal).unwrap_or(goal), false);
                if (mover.at - goal).abs().min_element() < HALF_PATH as f32 {
                    *self = stroll(crossing, IVec2::ZERO, rng);
                }
            }
        }
    }
}

/// A way on from a crossing, but never back, and a lane.
fn onward(grounds: Grounds, from: IVec2, came: IVec2, rng: &mut Pcg32) -> (IVec2, f32) {
    let ways: Vec<IVec2> =
        WAYS.into_iter().filter(|&way| way != -came && grounds.has_crossing(from + way)).collect();
    (*pick(&ways, rng), rng.random_range(0.3..HALF_PATH as f32 - 0.4))
}

/// The next point on the way round a circle, until the goal lies straight in or out.
fn round(middle: Vec2, at: Vec2, goal: Vec2) -> Option<Vec2> {
    let (out, turn) = ((at - middle).normalize_or(Vec2::X), (at - middle).angle_to(goal - middle));
    // From within the circle the way is outward first.
    let most = if at.distance(middle) < CIRCLE + 0.4 { 0.25 } else { 0.7 };
    (turn.abs() > 0.45).then(|| middle + Vec2::from_angle(turn.clamp(-most, most)).rotate(out) * ROUND)
}
