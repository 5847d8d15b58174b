//! Small pieces of acting that clips are put together from.

use akimbo_core::rig::Side;
use glam::vec3;

use super::channel::{Amount, Timing};
use super::reach::HandPose;
use super::script::Script;

/// About how long a breath takes at rest, in seconds.
const BREATH: f32 = 3.4;

impl Script {
    /// A figure that breathes, and whose end runs into its start.
    pub fn looping(name: &'static str, length: f32) -> Self {
        Self::still(name, Timing { length, looped: true }).alive()
    }

    pub fn once(name: &'static str, length: f32) -> Self {
        Self::still(name, Timing { length, looped: false }).alive()
    }

    /// Breath and a slight sway, all of which pass through nothing at both ends, so that clips chain.
    fn alive(mut self) -> Self {
        let breaths = (self.timing.length / BREATH).round() as u32;
        if breaths > 0 {
            self.breathe(breaths, 1.0);
            self.hips.cycle(1, 0.25, [3, 0, 2]);
            self.head.cycle(breaths + 1, 0.25, vec3(0.3, 0.7, -0.5));
        }
        self.face("smile").always(12);
        self
    }

    /// Starts the left hand and the right in these poses.
    pub fn hold(&mut self, [left, right]: [HandPose; 2]) {
        self.hand(Side::Left).at(0.0, left);
        self.hand(Side::Right).at(0.0, right);
    }

    pub fn breathe(&mut self, count: u32, depth: f32) {
        self.chest.cycle(count, 0.25, vec3(-0.9, 0.0, 0.0) * depth);
        self.shoulders.cycle(count, 0.25, vec3(0.9, -0.4, 0.0) * depth);
    }

    /// The lids fall fast and rise slowly.
    pub fn blink(&mut self, times: &[f32]) {
        for &time in times {
            self.face("blink").swell([time - 0.08, time - 0.02, time + 0.02, time + 0.17], 100);
        }
    }

    /// Looks away and back, at these two times. The eyes jump first, and the head and chest follow.
    pub fn look(&mut self, [from, to]: [f32; 2], down: i32, left: i32) {
        let way = [down, left, 0].vector();
        self.glance([from, to], down, left);
        self.head.swell([from - 0.03, from + 0.45, to - 0.03, to + 0.45], way * 0.66);
        self.head.beat([from, from + 0.22, from + 0.5], [2, 0, 0]).beat([to, to + 0.22, to + 0.5], [2, 0, 0]);
        self.chest.swell([from, from + 0.65, to, to + 0.55], way * 0.16);
    }

    /// The same with the eyes alone.
    pub fn glance(&mut self, [from, to]: [f32; 2], down: i32, left: i32) {
        self.gaze.swell([from, from + 0.1, to, to + 0.1], [down, left, 0]);
    }

    /// Stands on one leg: that hip rides out and up, the shoulders tilt against it, the free heel lightens.
    pub fn weight(&mut self, times: [f32; 4], side: Side, percent: i32) {
        let (share, sign) = (percent as f32 / 100.0, side.sign());
        self.hips.swell(times, vec3(48.0 * sign, 0.0, 0.0) * share);
        self.pelvis.swell(times, vec3(0.0, -5.0, -6.5) * sign * share);
        self.chest.swell(times, vec3(0.0, 2.0, 2.0) * sign * share);
        self.head.swell(times, vec3(0.0, 0.0, -2.0) * sign * share);
        self.foot(side.other()).turn.swell(times, vec3(4.0, -7.0 * sign, 0.0) * share);
    }

    pub fn nod(&mut self, time: f32, degrees: i32) {
        self.head.beat([time - 0.18, time, time + 0.28], [degrees, 0, 0]);
    }

    /// A deep breath in until the second time, and out until the third.
    pub fn sigh(&mut self, times: [f32; 3]) {
        self.chest.beat(times, [-4, 0, 0]);
        self.shoulders.beat(times, [6, -2, 0]);
    }

    /// Syllables of uneven length and size.
    pub fn speak(&mut self, [from, to]: [f32; 2]) {
        /// Seconds, the mouth's shape, and its percent.
        const SYLLABLES: [(f32, &str, i32); 7] = [
            (0.2, "talk", 80),
            (0.15, "talk-wide", 70),
            (0.24, "talk-round", 90),
            (0.16, "talk", 50),
            (0.22, "talk-wide", 90),
            (0.17, "talk", 100),
            (0.19, "talk-round", 55),
        ];
        let mut time = from;
        for &(length, shape, percent) in SYLLABLES.iter().cycle().skip((from * 10.0) as usize) {
            if time + length > to {
                break;
            }
            self.face(shape).beat([time, time + length * 0.45, time + length * 1.25], percent);
            time += length;
        }
    }
}
