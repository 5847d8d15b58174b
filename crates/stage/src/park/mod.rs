//! A park full of Sims who stroll, gather and gesture. They have no motives: it shows what a crowd costs.
//!
//! ```text
//! advance: errands ─► traffic ─► steps        every visitor
//! pose:    clips ─► slots or full ─► joints   those in sight, the far ones less often
//! ```

mod acting;
mod errand;
mod grounds;
mod looks;
mod notes;
#[cfg(test)]
mod tests;
mod traffic;

use std::cell::RefCell;
use std::sync::Arc;

use akimbo_core::{Body, Character, Crowd, Result, TailoringCache};
use akimbo_life::content::look::Cast;
use akimbo_render::Scenery;
use akimbo_render::crowd::{FINE_PIXELS, JointOrder, Skinning, Visible};
use glam::{Vec2, Vec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rayon::prelude::*;

use self::acting::{Acting, Acts, PoseJob};
use self::errand::{Errand, Places};
use self::grounds::Grounds;
use self::notes::ParkNotes;
use self::traffic::{Mover, Traffic};
use super::act_library::ActLibrary;
use super::dressing;
use super::floor_pose::on_floor;

/// Seconds between two decisions of where to step.
const THINK: f32 = 0.1;
/// Seconds. After a longer frame the park falls behind the clock, and does not leap.
const LONGEST_FRAME: f32 = 0.25;
/// How many of the nearest play `full`, and how many pixels tall they must be for it to show.
const TAILORED: usize = 4;
const TAILORED_PIXELS: f32 = 140.0;
/// Pixels of height, and the poses a second of a visitor below them. Taller ones are posed in every frame.
const RATES: [(f32, f32); 3] = [(30.0, 10.0), (60.0, 15.0), (FINE_PIXELS, 30.0)];

pub struct Visitor {
    pub body: Body,
    /// As it was last posed.
    pub skinning: Skinning,
    acting: Acting,
    /// The [`Park::beat`] from which it is to be posed again.
    due: f64,
}

/// How many visitors one frame posed.
#[derive(Debug, Clone, Copy, Default)]
pub struct PoseCounts {
    pub all: usize,
    pub tailored: usize,
}

pub struct Park {
    pub character: Character,
    pub order: JointOrder,
    pub scenery: Arc<Scenery>,
    pub visitors: Vec<Visitor>,
    /// Each list is in the order of the visitors.
    errands: Vec<Errand>,
    traffic: Traffic,
    grounds: Grounds,
    places: Places,
    acts: Acts,
    crowd: Crowd,
    tailorings: RefCell<TailoringCache>,
    rng: Pcg32,
    /// Seconds: since it opened, till the next decision, and since the last poses.
    now: f64,
    till_thinking: f32,
    unposed: f32,
    /// The clock by which far visitors are posed, and the most seconds that one frame adds to it.
    beat: f64,
    pub longest_beat: f32,
}

impl Park {
    /// The same count and seed give the same park. `progress` is called once for each body that is made.
    pub fn new(
        count: usize,
        seed: u64,
        tailorings: TailoringCache,
        progress: impl Fn() + Sync,
    ) -> Result<Self> {
        let (notes, neutral) = (ParkNotes::load()?, dressing::neutral(&mut Cast::new(&Default::default()))?);
        let (character, order) =
            (neutral.body.character().clone(), JointOrder::new(&neutral.body, &neutral.rig));
        let mut rng = Pcg32::seed_from_u64(seed);
        let shapes = looks::draw_all(&character, &notes, count, &mut rng);
        let (acts, bodies) = rayon::join(
            || Acts::new(&notes, &mut ActLibrary::new(&[], neutral)?, &character),
            || {
                let bodies = shapes.par_iter().map(|shape| Body::new(&character, shape));
                bodies.inspect(|_| progress()).collect::<Result<Vec<_>>>()
            },
        );
        let (acts, grounds) = (acts?, Grounds::for_crowd(count));
        let (scenery, obstacles) = grounds.scenery(&notes)?;
        let (mut places, mut traffic) = (Places::new(grounds), Traffic::new(grounds.extent(), obstacles));
        let (mut visitors, mut errands) = (Vec::new(), Vec::new());
        for body in bodies? {
            let acting = Acting::new(&body, &acts, &mut rng);
            let (errand, at, facing) = Errand::first(grounds, &mut places, &mut rng);
            traffic.movers.push(Mover::new(at, facing, looks::radius(&body), acting.pace));
            errands.push(errand);
            visitors.push(Visitor { body, skinning: Skinning::default(), acting, due: 0.0 });
        }
        let mut park = Self {
            crowd: Crowd::new(&character),
            scenery: Arc::new(scenery),
            tailorings: RefCell::new(tailorings),
            character,
            order,
            visitors,
            errands,
            traffic,
            grounds,
            places,
            acts,
            rng,
            now: 0.0,
            till_thinking: 0.0,
            unposed: 0.0,
            beat: 0.0,
            longest_beat: f32::INFINITY,
        };
        // Those who were put down on one spot step apart, and gestures fall out of step.
        (0..32).for_each(|_| park.advance(LONGEST_FRAME));
        Ok(park)
    }

    /// Where to look first. In a park of one lawn, it is that lawn's middle.
    pub fn vantage(&self) -> Vec3 {
        on_floor(Grounds::crossing(self.grounds.vantage()).max(Grounds::crossing(glam::IVec2::ONE) / 2.0))
    }

    /// Where each visitor stands on the floor, and the unit direction that it faces, both as X and Z.
    pub fn places(&self) -> impl ExactSizeIterator<Item = [Vec2; 2]> {
        (0..self.traffic.movers.len()).map(|visitor| self.place(visitor))
    }

    pub fn place(&self, visitor: usize) -> [Vec2; 2] {
        let mover = &self.traffic.movers[visitor];
        [mover.at, mover.facing]
    }

    pub fn advance(&mut self, seconds: f32) {
        let mut left = seconds.clamp(0.0, LONGEST_FRAME);
        (self.now, self.unposed) = (self.now + f64::from(left), self.unposed + left);
        while left > 0.0 {
            if self.till_thinking <= 0.0 {
                self.think();
                self.till_thinking = THINK;
            }
            let step = left.min(self.till_thinking);
            self.traffic.movers.iter_mut().for_each(|mover| mover.step(step));
            (left, self.till_thinking) = (left - step, self.till_thinking - step);
        }
    }

    fn think(&mut self) {
        let Self { visitors, errands, traffic, grounds, places, acts, rng, now, .. } = self;
        for ((visitor, errand), mover) in visitors.iter_mut().zip(errands).zip(&mut traffic.movers) {
            errand.pursue(mover, visitor.acting.holds_it_still(), (*grounds, places), *now, rng);
            visitor.acting.go_on(errand.circle(places), acts, *now, rng);
        }
        traffic.steer();
    }

    /// Brings the [`Visitor::skinning`] of those in sight up to date. `visible` are in the order of the visitors.
    pub fn pose(&mut self, visible: &[Visible]) -> PoseCounts {
        let seconds = std::mem::take(&mut self.unposed);
        self.tailorings.get_mut().advance(seconds);
        self.beat += f64::from(seconds.min(self.longest_beat));
        let least_tailored = self.least_tailored(visible);
        let (mut jobs, mut visitors, mut passed) = (Vec::new(), self.visitors.iter_mut(), 0);
        for &seen in visible {
            let Some(visitor) = visitors.nth(seen.member - passed) else { break };
            passed = seen.member + 1;
            if self.beat < visitor.due && visitor.skinning.serves(seen.is_fine()) {
                continue;
            }
            visitor.due = next_pose(seen, self.beat);
            visitor.acting.fade_tailoring(visitor.acting.claim(seen) >= least_tailored, self.now);
            jobs.push(PoseJob {
                visitor,
                mover: &self.traffic.movers[seen.member],
                is_fine: seen.is_fine(),
                now: self.now,
                acts: &self.acts,
                order: &self.order,
                tailorings: &self.tailorings,
            });
        }
        self.crowd.solve(&mut jobs);
        PoseCounts {
            all: jobs.len(),
            tailored: jobs.iter().filter(|job| job.visitor.acting.is_tailored()).count(),
        }
    }

    /// The weakest claim to `full` that is granted.
    fn least_tailored(&self, visible: &[Visible]) -> f32 {
        let near = visible.iter().filter(|seen| seen.pixels > TAILORED_PIXELS / 2.0);
        let mut claims: Vec<f32> = near.map(|&seen| self.visitors[seen.member].acting.claim(seen)).collect();
        claims.sort_unstable_by(|a, b| b.total_cmp(a));
        claims.get(TAILORED - 1).map_or(TAILORED_PIXELS, |claim| claim.max(TAILORED_PIXELS))
    }
}

/// Each visitor has a phase of its own, so that every frame poses about as many.
fn next_pose(seen: Visible, now: f64) -> f64 {
    let Some(&(_, rate)) = RATES.iter().find(|(pixels, _)| seen.pixels < *pixels) else { return now };
    let (rate, phase) = (f64::from(rate), (seen.member as f64 * 0.618_034).fract());
    ((now * rate - phase).floor() + 1.0 + phase) / rate
}

/// `items` must not be empty.
fn pick<'a, T>(items: &'a [T], rng: &mut Pcg32) -> &'a T {
    &items[rng.random_range(0..items.len() as u32) as usize]
}
