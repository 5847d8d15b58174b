//! An audit in figures.

use serde::{Deserialize, Serialize};

use super::Finding;

/// Counts over the tested frames. What markup leaves free is not sampled.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    /// Each is one arm on one frame.
    pub samples: u32,
    pub hand_sunk: u32,
    pub forearm_sunk: u32,
    pub upper_arm_sunk: u32,
    pub touches: u32,
    /// Touches that are neither lost nor sunk.
    pub touches_held: u32,
    /// Each is one leg on one frame.
    pub leg_samples: u32,
    pub thigh_sunk: u32,
    pub leg_sunk: u32,
    /// Each is one frame in which the clip has a floor.
    pub floor_samples: u32,
    pub floor_sunk: u32,
    pub supports: u32,
    /// Supports that are neither lost nor sunk.
    pub supports_held: u32,
    /// Each is one actor of a scene on one frame.
    pub scene_samples: u32,
    pub partner_sunk: u32,
    pub object_sunk: u32,
    /// Each is one hand on a partner or an object, on one frame.
    pub holds: u32,
    /// Holds that are neither lost nor sunk. So too for seats.
    pub holds_held: u32,
    pub seats: u32,
    pub seats_held: u32,
    pub deepest_hand_mm: f32,
    /// The worst jump.
    pub pop_mm: f32,
}

impl Totals {
    pub fn add(&mut self, other: &Self) {
        self.samples += other.samples;
        self.hand_sunk += other.hand_sunk;
        self.forearm_sunk += other.forearm_sunk;
        self.upper_arm_sunk += other.upper_arm_sunk;
        self.touches += other.touches;
        self.touches_held += other.touches_held;
        self.leg_samples += other.leg_samples;
        self.thigh_sunk += other.thigh_sunk;
        self.leg_sunk += other.leg_sunk;
        self.floor_samples += other.floor_samples;
        self.floor_sunk += other.floor_sunk;
        self.supports += other.supports;
        self.supports_held += other.supports_held;
        self.scene_samples += other.scene_samples;
        self.partner_sunk += other.partner_sunk;
        self.object_sunk += other.object_sunk;
        self.holds += other.holds;
        self.holds_held += other.holds_held;
        self.seats += other.seats;
        self.seats_held += other.seats_held;
        self.deepest_hand_mm = self.deepest_hand_mm.max(other.deepest_hand_mm);
        self.pop_mm = self.pop_mm.max(other.pop_mm);
    }
}

/// One clip measured on one body.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Audit {
    pub totals: Totals,
    /// In order of time.
    pub findings: Vec<Finding>,
    /// One figure to rank bodies by, which no tolerance cuts off: the sum of the worst jump and of the means, over
    /// their samples, of each limb's depth, the touch's miss, the depth under the floor and the supports' rise. Millimetres.
    pub severity: f32,
}
