//! Moves visitors toward their goals and round each other.
//!
//! Each looks for the moment at which it would be nearest to a neighbour, and if they would then touch it veers off,
//! the harder the sooner that is. It only ever walks the way that it faces, so that its feet do not slide.

use glam::{IVec2, Vec2};

/// Metres: the side of a cell. Only the cells next to a mover's own are looked at.
const CELL: f32 = 2.0;
/// Seconds that a mover looks ahead, and the metres of clearance that it likes.
const HORIZON: f32 = 1.6;
const CLEARANCE: f32 = 0.14;
/// Radians a second, metres a second in a second, and the metres a second at which overlaps are undone.
const TURN: f32 = 2.8;
const ACCELERATION: f32 = 2.0;
const SHOVE: f32 = 0.6;

/// Something in the way.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Disc {
    pub at: Vec2,
    pub radius: f32,
}

/// On the floor, as X and Z.
#[derive(Debug, Clone, Default)]
pub(super) struct Mover {
    pub at: Vec2,
    /// A unit direction.
    pub facing: Vec2,
    pub radius: f32,
    /// Metres a second: as it goes now, and as it likes to.
    pub speed: f32,
    pace: f32,
    /// Seconds of its gait that have been played, and the share of a whole stride that it takes.
    pub gait_time: f64,
    pub stride: f32,
    /// The velocity that its errand asks for, or with `is_standing` the way to face.
    wish: Vec2,
    is_standing: bool,
    /// What it has settled on, for the steps until the next decision.
    heading: Vec2,
    wanted_speed: f32,
    shove: Vec2,
}

impl Mover {
    pub fn new(at: Vec2, facing: Vec2, radius: f32, pace: f32) -> Self {
        // Any start will do that differs from its neighbours'.
        let gait_time = f64::from(17.0 * at.element_sum().abs());
        Self { at, facing, radius, pace, gait_time, heading: facing, ..Self::default() }
    }

    /// With `stops`, it slows down as it gets there.
    pub fn head_for(&mut self, goal: Vec2, stops: bool) {
        let (way, metres) = (goal - self.at).normalize_and_length();
        let speed = if stops { self.pace.min(0.2 + 1.1 * metres) } else { self.pace };
        (self.wish, self.is_standing) = (way * speed, false);
    }

    pub fn stand_facing(&mut self, way: Vec2) {
        (self.wish, self.is_standing) = (way, true);
    }

    pub fn step(&mut self, seconds: f32) {
        /// Below this share of its pace, a mover takes shorter steps and no slower ones.
        const SLOWEST: f32 = 0.75;
        let (ahead, aside) = (self.facing.dot(self.heading), self.facing.perp_dot(self.heading));
        let turning = (5.0 * if ahead > 0.0 { aside } else { aside.signum() }).clamp(-TURN, TURN);
        self.facing = (self.facing + self.facing.perp() * turning * seconds).normalize();
        let wanted = self.wanted_speed * ahead.max(0.0);
        self.speed += (wanted - self.speed).clamp(-1.5 * ACCELERATION * seconds, ACCELERATION * seconds);
        self.at += (self.facing * self.speed + self.shove) * seconds;
        // It treads as it turns on the spot.
        let share = self.speed / self.pace;
        let stride = (share / SLOWEST).max(0.4 * turning.abs() / TURN).min(1.0);
        self.stride += (stride - self.stride).clamp(-4.0 * seconds, 4.0 * seconds);
        self.gait_time += f64::from(share.max(SLOWEST) * seconds);
    }

    fn decide<'a>(&mut self, neighbours: impl Iterator<Item = &'a Neighbour>) {
        if self.is_standing {
            (self.heading, self.wanted_speed, self.shove) =
                (self.wish.normalize_or(self.facing), 0.0, Vec2::ZERO);
            return;
        }
        let (mut velocity, mut shove) = (self.wish, Vec2::ZERO);
        for other in neighbours.filter(|other| other.disc.at != self.at) {
            let (apart, touch) = (self.at - other.disc.at, self.radius + other.disc.radius);
            let closing = self.wish - other.velocity;
            if apart.length_squared() < touch * touch {
                shove += apart.normalize() * (8.0 * (touch - apart.length())).min(SHOVE);
            }
            let soon = -apart.dot(closing) / closing.length_squared().max(1e-4);
            let (miss, room) = (apart + closing * soon, touch + CLEARANCE);
            if soon > 0.0 && miss.length_squared() < room * room {
                let until = (soon - touch / closing.length()).max(0.0);
                // Two who meet head on both keep to the right.
                let away = (miss + 0.05 * closing.perp()).normalize_or_zero();
                velocity += away * (room - miss.length()) * (1.0 - until / HORIZON).max(0.0) / (until + 0.3);
            }
        }
        self.heading = velocity.normalize_or(self.facing);
        // The further it must veer, the slower it goes.
        self.wanted_speed = self.wish.dot(self.heading).max(0.3 * self.wish.length());
        self.shove = shove.clamp_length_max(SHOVE);
    }
}

#[derive(Debug, Clone, Copy, Default)]
struct Neighbour {
    disc: Disc,
    velocity: Vec2,
}

pub(super) struct Traffic {
    pub movers: Vec<Mover>,
    pub obstacles: Vec<Disc>,
    /// The grid's least corner, and its cells along X and Z.
    corner: Vec2,
    cells: IVec2,
    /// Movers and obstacles, cell after cell, and where each cell's start.
    sorted: Vec<Neighbour>,
    starts: Vec<usize>,
}

impl Traffic {
    pub fn new([min, max]: [Vec2; 2], obstacles: Vec<Disc>) -> Self {
        let (corner, cells) = (min - CELL, ((max - min) / CELL).as_ivec2() + 3);
        Self { movers: Vec::new(), obstacles, corner, cells, sorted: Vec::new(), starts: Vec::new() }
    }

    /// Has every mover settle on a heading and a speed.
    pub fn steer(&mut self) {
        let Self { movers, obstacles, corner, cells, sorted, starts } = self;
        // Never one at the edge, so that every cell has all its neighbours.
        let cell_of = |at: Vec2| {
            let cell = ((at - *corner) / CELL).as_ivec2().clamp(IVec2::ONE, *cells - 2);
            (cell.y * cells.x + cell.x) as usize
        };
        let moving = movers.iter().map(|mover| Neighbour {
            disc: Disc { at: mover.at, radius: mover.radius },
            velocity: mover.facing * mover.speed,
        });
        let all = moving.chain(obstacles.iter().map(|&disc| Neighbour { disc, velocity: Vec2::ZERO }));

        // A counting sort: each entry is first its cell's end, and is counted down to its start.
        starts.clear();
        starts.resize(cells.element_product() as usize + 1, 0);
        all.clone().for_each(|one| starts[cell_of(one.disc.at)] += 1);
        (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
        sorted.resize(movers.len() + obstacles.len(), Neighbour::default());
        for one in all {
            let start = &mut starts[cell_of(one.disc.at)];
            *start -= 1;
            sorted[*start] = one;
        }

        for mover in movers {
            let (own, row) = (cell_of(mover.at + mover.wish * 0.5), cells.x as usize);
            let rows = [own - row, own, own + row].into_iter();
            mover.decide(rows.flat_map(|cell| &sorted[starts[cell - 1]..starts[cell + 2]]));
        }
    }
}
