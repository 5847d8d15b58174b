//! Damped Gauss-Newton rounds over a window of frames.

use glam::Vec4;

use super::Solver;
use super::layout::Layout;
use super::smooth::jerk;
use super::state::{FrameState, length};
use crate::contact::hull::stuck;

/// What the solver is about in some of its rounds.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Phase {
    /// Flesh is soft, so that parts slide over bumps to their spots, and those that cross are drawn apart.
    Loose,
    /// Flesh is firm, and reluctant chains may give.
    Firm,
    /// Flesh is hard, which presses the last millimetres out. A touch that wedges a part is let go, and one that is
    /// out of reach is eased.
    Hard,
    /// Contacts stay as they were last found, so that whatever still swings comes to rest.
    Still,
}

const SCHEDULE: [(Phase, usize); 4] =
    [(Phase::Loose, 8), (Phase::Firm, 5), (Phase::Hard, 9), (Phase::Still, 5)];
/// The weight of a radian of step in the first round, and the factor by which it grows in each.
const DAMPING: (f32, f32) = (6.0, 1.2);
/// The same for a metre of jump, from the third round on: the first steps are too long for their jumps to mean anything.
const JUMPS: (f32, f32) = (1.7e5, 1.25);
/// The same for a metre by which a pinned joint slides in a frame.
const PINS: (f32, f32) = (3e6, 1.1);
/// The factor by which [`Solver::steadiness`] grows in each round.
const STEADINESS: f32 = 1.3;

/// Radians: no round turns a chain further.
const MOST_STEP: f32 = 0.3;
/// The share of its limit beyond which a freedom is cut short.
const OVERSTRETCH: f32 = 1.22;
/// Radians: a phase ends early when no round turns a chain this far, and a chain that is asked for less has no work.
const LEAST_STEP: f32 = 5e-4;
/// Metres in a frame: a pinned joint that slides by less gives its chain no work.
const LEAST_SLIP: f32 = 5e-4;
/// Radians: a frame that has moved less than this keeps its linear model.
const SAME_POSE: f32 = 0.014;
/// Metres: a part this deep is wedged, and one that misses every spot by this much cannot reach.
const WEDGED: f32 = 0.007;
const OUT_OF_REACH: f32 = 0.013;
/// The share of their pull that spots keep while they are out of reach.
const YEARNING: f32 = 0.015;

impl Solver {
    /// Improves the angles of all but the first `settled` frames.
    pub(super) fn solve_window(&mut self, states: &mut [FrameState], settled: usize) {
        let mut round = 0;
        for (phase, rounds) in SCHEDULE {
            self.phase = phase;
            if phase != Phase::Still {
                states.iter_mut().filter(|state| state.is_pressed).for_each(|state| state.is_summed = false);
            }
            for own in (round..round + rounds).step_by(self.stride) {
                if self.round(states, settled, own as i32) < LEAST_STEP {
                    break;
                }
            }
            if self.layout.unknowns == 0 && states.iter().all(|state| !state.is_pressed) {
                return;
            }
            round += rounds;
        }
    }

    /// Returns the largest step.
    fn round(&mut self, states: &mut [FrameState], settled: usize, round: i32) -> f32 {
        for state in states.iter_mut() {
            let has_moved =
                state.step.iter().map(|step| step.length_squared()).sum::<f32>() > SAME_POSE * SAME_POSE;
            if !state.is_summed || has_moved && self.phase != Phase::Still {
                self.sum_frame(state);
            } else if has_moved && self.steadiness > 0.0 {
                self.retrack(state);
            }
        }
        self.find_work(states);
        self.layout.arrange(&self.linkage, states, settled);
        if self.layout.unknowns == 0 {
            return 0.0;
        }
        self.band.reset(self.layout.unknowns, Layout::width(&self.linkage));
        for puppet in 0..self.linkage.shares.len() {
            for (frame, state) in states.iter().enumerate() {
                self.add_frame(puppet, frame, state, DAMPING.0 * DAMPING.1.powi(round));
            }
        }
        self.add_smoothness(states, self.steadiness * STEADINESS.powi(round));
        self.add_pins(states, PINS.0 * PINS.1.powi(round));
        if round >= 2 {
            self.add_jumps(states, JUMPS.0 * JUMPS.1.powi(round));
        }
        self.solve_band(states);

        let (share, mut largest) = (if self.phase == Phase::Still { 0.5 } else { 1.0 }, 0.0_f32);
        for (frame, state) in states.iter_mut().enumerate() {
            for (chain, (_, unknowns)) in self.linkage.chains.iter().enumerate() {
                let Some(start) = self.layout.start(frame, chain) else { continue };
                let steps = &self.band.values[start..start + unknowns.len()];
                let size = length(steps);
                if size.is_finite() {
                    let share = share * (MOST_STEP / size).min(1.0);
                    unknowns
                        .clone()
                        .zip(steps)
                        .for_each(|(unknown, step)| state.advance(unknown, step * share));
                    largest = largest.max(size);
                }
            }
            // However many balls press on it, no joint goes far past its limit.
            for (index, (_, unknowns)) in self.linkage.freedoms.iter().enumerate() {
                let most = (OVERSTRETCH * state.limits[index]).max(length(&state.start[unknowns.clone()]));
                let excess = 1.0 - most / length(&state.angles[unknowns.clone()]);
                if excess > 0.0 {
                    unknowns
                        .clone()
                        .for_each(|unknown| state.advance(unknown, -excess * state.angles[unknown]));
                }
            }
        }
        largest
    }

    /// A chain has work where its costs would turn it, its angles are not smooth, or a joint of it slips from its pin.
    fn find_work(&self, states: &mut [FrameState]) {
        for frame in 1..states.len() {
            for (index, (_, movers)) in self.linkage.watched.iter().enumerate() {
                let (was, now) = (&states[frame - 1].tracks[index], &states[frame].tracks[index]);
                let slip = (now.point - was.point - now.step).with_y(0.0).length() * now.pin;
                if let Some(mover) = movers.last().filter(|_| slip > LEAST_SLIP) {
                    states[frame].chains[mover.chain].has_work = true;
                }
            }
        }
        for frame in 0..states.len() {
            for (chain, (_, unknowns)) in self.linkage.chains.iter().enumerate() {
                let (state, three) = (&states[frame], states.get(frame..frame + 3));
                let is_wanted = |unknown: usize| {
                    let (slope, bend) =
                        (state.equations.slope(unknown, &state.step), state.equations.line(unknown)[unknown]);
                    slope.abs() > LEAST_STEP * bend
                        || three.is_some_and(|three| jerk(three, unknown).abs() > LEAST_STEP)
                };
                let has_work = state.chains[chain].has_work || unknowns.clone().any(is_wanted);
                states[frame].chains[chain].has_work = has_work;
            }
        }
    }

    /// Makes good what the watched joints have strayed from their linear model, which stays as it is.
    fn retrack(&mut self, state: &mut FrameState) {
        self.linkage.pose(state);
        for index in 0..state.tracks.len() {
            let strayed = self.linkage.position(self.linkage.watched[index].0) - self.tracked(index, state);
            state.tracks[index].point += strayed;
        }
    }

    /// Sums a frame's own costs at its present angles.
    fn sum_frame(&mut self, state: &mut FrameState) {
        self.linkage.pose(state);
        self.obstacles.go_to(state.progress);
        for (track, (joint, movers)) in state.tracks.iter_mut().zip(&self.linkage.watched) {
            let point = self.linkage.position(*joint);
            track.point = point;
            track.velocities.clear();
            track.velocities.extend(movers.iter().map(|mover| self.linkage.velocity(mover.unknown, point)));
        }
        for (own, part) in
            state.parts.iter_mut().zip(&self.parts).filter(|(_, part)| !part.skinned.is_empty())
        {
            own.balls =
                stuck(&part.skinned, part.joint, &self.linkage.palette, |ball| (ball.centre, ball.radius));
        }
        let mut equations = std::mem::take(&mut state.equations);
        equations.reset(self.linkage.len());
        let mut depths = vec![0.0; state.chains.len()];
        self.push_out(state, &mut equations, &mut depths);
        let mut is_strained = depths.iter().any(|&depth| depth > WEDGED);
        self.push_apart(state, &mut equations, &mut depths);
        self.meet_floor(state, &mut equations, &mut depths);
        let has_pads = state.parts.iter().any(|part| !part.pads.is_empty());
        state.is_pressed = has_pads || depths.iter().any(|&depth| depth > 0.0);
        for (index, own) in state.parts.iter_mut().enumerate() {
            self.lay_pads(index, own, &mut equations);
            let is_short = self.hold_touches(index, own, &mut equations) > OUT_OF_REACH;
            (state.is_pressed, is_strained) = (state.is_pressed || is_short, is_strained || is_short);
            if self.phase == Phase::Hard && depths[self.parts[index].chain] > WEDGED {
                own.grasp *= 0.5;
            } else if self.phase == Phase::Hard && is_short {
                own.grasp = (own.grasp * 0.5).max(YEARNING.min(own.grasp));
            }
            own.grasp = own.grasp.max(own.holds.map_or(0.0, |(_, least)| least));
        }
        for (own, depth) in state.chains.iter_mut().zip(&depths) {
            if self.phase == Phase::Hard && *depth > WEDGED {
                own.yielded += (1.0 - own.yielded) / 2.0;
            }
        }
        self.keep_posture(state, &mut equations);
        (state.equations, state.is_summed) = (equations, true);
        state.step.fill(Vec4::ZERO);
        self.find_coupled(state);
        if is_strained
            && !state.is_strained
            && self.phase > Phase::Loose
            && !self.linkage.reluctant.is_empty()
        {
            (state.is_strained, state.is_summed) = (true, false);
        }
    }

    fn add_frame(&mut self, puppet: usize, frame: usize, state: &FrameState, damping: f32) {
        let chains =
            self.linkage.shares[puppet].chains.clone().map(|chain| (chain, &self.linkage.chains[chain]));
        let mut solved = chains.filter_map(|(chain, (_, own))| Some((self.layout.start(frame, chain)?, own)));
        while let Some((start, unknowns)) = solved.next() {
            for (column, unknown) in (start..).zip(unknowns.clone()) {
                let line = state.equations.line(unknown);
                let own = self.band.entries(column, column, unknowns.end - unknown);
                own.copy_from_slice(&line[unknown..unknowns.end]);
                own[0] += damping;
                for (row, later) in solved.clone() {
                    self.band.entries(column, row, later.len()).copy_from_slice(&line[later.clone()]);
                }
                self.band.values[column] = -state.equations.slope(unknown, &state.step);
            }
        }
    }
}
