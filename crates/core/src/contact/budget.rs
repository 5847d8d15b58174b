//! Shares a frame's time out among characters, as levels of correction that they move between without a jump.

use super::TailoringCache;
use crate::rig::smoothstep;

/// What `live` adds to a character, in units of what `slots` costs. A wrong guess only slows the budget's settling.
const LIVE: f32 = 4.0;
/// Seconds over which the time that was spent is averaged.
const MEMORY: f32 = 0.5;

/// What one character asks of a [`Budget`], and what it has been given.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Grant {
    rank: f32,
    /// How far each has faded in.
    live: f32,
    full: f32,
}

#[derive(Debug, Clone)]
pub struct Budget {
    microseconds: f32,
    most_tailored: usize,
    /// The microseconds that `slots` takes for one character, once that is known.
    unit: Option<f32>,
    /// How many such units the last frame was given.
    granted: f32,
    /// The characters by their ranks.
    order: Vec<(f32, usize)>,
}

impl Grant {
    /// Higher ranks are served first. One that is not above 0 stays at `slots`.
    pub fn set_rank(&mut self, rank: f32) {
        self.rank = rank;
    }

    /// The share of `live`, from 0 to 1.
    pub fn live(&self) -> f32 {
        smoothstep(0.0, 1.0, self.live)
    }

    /// The share of `full`, from 0 to 1.
    pub fn full(&self) -> f32 {
        self.full
    }
}

impl Budget {
    /// `full` is granted to no more than `most_tailored`, as each costs a worker's time.
    pub fn new(microseconds: f32, most_tailored: usize) -> Self {
        Self { microseconds, most_tailored, unit: None, granted: 0.0, order: Vec::new() }
    }

    pub fn set_microseconds(&mut self, microseconds: f32) {
        self.microseconds = microseconds;
    }

    /// Call it once a frame, `seconds` after the last, in which posing all of the `actors` took `spent` microseconds.
    pub fn advance<A>(
        &mut self,
        seconds: f32,
        spent: f32,
        actors: &mut [A],
        grant: impl Fn(&mut A) -> &mut Grant,
    ) {
        let (seconds, now) =
            (if seconds > 0.0 { seconds.min(TailoringCache::FADE) } else { 0.0 }, spent / self.granted);
        if now.is_finite() && now > 0.0 {
            // One frame in which the thread was put aside says little.
            let toward = |unit: f32| unit + (now.min(2.0 * unit) - unit) * seconds / (seconds + MEMORY);
            self.unit = Some(self.unit.map_or(now, toward));
        }
        let spare = self.unit.map_or(0.0, |unit| self.microseconds / unit - actors.len() as f32);
        let (room, step) = ((spare / LIVE) as usize, seconds / TailoringCache::FADE);

        self.order.clear();
        self.order.extend(actors.iter_mut().map(|actor| grant(actor).rank.max(0.0)).zip(0..));
        let before = |a: &(f32, usize), b: &(f32, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        let served = room.max(self.most_tailored).min(actors.len());
        if served < actors.len() {
            self.order.select_nth_unstable_by(served, before);
        }
        self.order[..served].sort_unstable_by(before);

        // One who is still fading out keeps its room.
        let mut taken = actors.iter_mut().map(|actor| usize::from(grant(actor).live > 0.0)).sum::<usize>();
        for (place, &(rank, actor)) in self.order.iter().enumerate() {
            let own = grant(&mut actors[actor]);
            let (was_live, is_served) = (own.live > 0.0, rank > 0.0);
            let fade = |share: f32, is_on: bool| (share + if is_on { step } else { -step }).clamp(0.0, 1.0);
            own.live = fade(own.live, is_served && place < room && (was_live || taken < room));
            own.full = fade(own.full, is_served && place < self.most_tailored);
            taken = taken + usize::from(own.live > 0.0) - usize::from(was_live);
        }
        self.granted = actors.len() as f32 + LIVE * taken as f32;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A frame's microseconds on a machine where `slots` takes 2 and `live` so many more.
    fn run(budget: &mut Budget, grants: &mut [Grant], live: f32, frames: usize) -> f32 {
        let spent = |grants: &[Grant]| grants.iter().map(|it| 2.0 + live * f32::from(it.live() > 0.0)).sum();
        for _ in 0..frames {
            let before = grants.to_vec();
            budget.advance(1.0 / 60.0, spent(grants), grants, |it| it);
            let step =
                |(a, b): (&Grant, &Grant)| (a.live() - b.live()).abs().max((a.full() - b.full()).abs());
            assert!(before.iter().zip(&*grants).map(step).all(|step| step < 0.07));
        }
        spent(grants)
    }

    fn ranked(count: u16) -> Vec<Grant> {
        (0..count).map(|rank| Grant { rank: f32::from(rank + 1), ..Grant::default() }).collect()
    }

    #[test]
    fn the_highest_ranks_get_all_that_the_time_allows_whatever_live_costs() {
        for live in [3.0, 8.0, 20.0] {
            let (mut budget, mut grants) = (Budget::new(1000.0, 5), ranked(300));
            let spent = run(&mut budget, &mut grants, live, 600);
            assert!((950.0..1000.0 + live).contains(&spent), "{spent}");
            assert!(grants.is_sorted_by_key(Grant::live));
            assert!(grants.iter().map(Grant::full).eq((0..300).map(|it| f32::from(it >= 295))));
        }
    }

    #[test]
    fn characters_who_trade_ranks_never_overspend() {
        let (mut budget, mut grants) = (Budget::new(1000.0, 0), ranked(300));
        run(&mut budget, &mut grants, 8.0, 300);
        grants.iter_mut().for_each(|it| it.set_rank(301.0 - it.rank));
        assert!((0..60).all(|_| run(&mut budget, &mut grants, 8.0, 1) <= 1000.0));
        assert_eq!([grants[0].live(), grants[299].live()], [1.0, 0.0]);
    }

    #[test]
    fn no_time_no_rank_and_nonsense_leave_all_at_slots() {
        for (microseconds, rank) in [(100.0, 1.0), (f32::NAN, 1.0), (-1.0, 1.0), (1e9, 0.0), (1e9, f32::NAN)]
        {
            let (mut budget, mut grants) =
                (Budget::new(microseconds, 0), [Grant { rank, ..Grant::default() }; 99]);
            assert_eq!(run(&mut budget, &mut grants, 8.0, 60), 198.0);
            budget.advance(f32::NAN, f32::NAN, &mut grants[..0], |it| it);
        }
    }
}
