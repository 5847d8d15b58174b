//! The light at each hour.

use glam::{Quat, Vec3};

/// Light changes in steps of this many hours, so that between them the scenery need not be drawn again.
const STEP: f32 = 1.0 / 6.0;
/// The hours between which the sun casts the shadows, and not the moon. Neither shines just then.
const DAY: [f32; 2] = [5.0, 20.75];

/// The hour, the sun's or moon's light, the sky's, and how far the lamps are lit. Linear RGB.
const HOURS: [(f32, [f32; 3], [f32; 3], f32); 11] = [
    (0.0, [0.05, 0.075, 0.14], [0.055, 0.09, 0.27], 1.0),
    (4.0, [0.05, 0.075, 0.14], [0.055, 0.09, 0.27], 1.0),
    (DAY[0], [0.0; 3], [0.13, 0.14, 0.29], 1.0),
    (6.25, [0.58, 0.4, 0.24], [0.36, 0.38, 0.5], 0.45),
    (8.0, [0.6, 0.53, 0.38], [0.57, 0.59, 0.68], 0.0),
    (16.5, [0.6, 0.53, 0.38], [0.58, 0.6, 0.68], 0.0),
    (18.5, [0.76, 0.55, 0.28], [0.44, 0.45, 0.54], 0.1),
    (19.75, [0.38, 0.22, 0.1], [0.24, 0.26, 0.42], 0.7),
    (DAY[1], [0.0; 3], [0.11, 0.12, 0.28], 1.0),
    (21.75, [0.05, 0.075, 0.14], [0.055, 0.09, 0.27], 1.0),
    (24.0, [0.05, 0.075, 0.14], [0.055, 0.09, 0.27], 1.0),
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Daylight {
    /// The unit direction toward the sun or the moon. It is always high, so that walls shade little of a room.
    pub toward: Vec3,
    /// Linear RGB.
    pub sun: Vec3,
    pub sky: Vec3,
    /// From 0 to 1.
    pub lamps: f32,
}

impl Daylight {
    pub fn at(hour: f32) -> Self {
        let hour = (hour.rem_euclid(24.0) / STEP).floor() * STEP;
        let next = HOURS.partition_point(|key| key.0 <= hour).clamp(1, HOURS.len() - 1);
        let (before, after) = (HOURS[next - 1], HOURS[next]);
        let share = (hour - before.0) / (after.0 - before.0);
        // From -1 at sunrise to 1 at sunset. The moon stands still.
        let is_day = (DAY[0]..DAY[1]).contains(&hour);
        let arc = if is_day { 2.0 * (hour - DAY[0]) / (DAY[1] - DAY[0]) - 1.0 } else { 0.35 };
        let turn = Quat::from_rotation_y(-1.5 * arc) * Quat::from_rotation_x(0.42 * arc * arc - 1.0);
        Self {
            toward: turn * Vec3::Z,
            sun: Vec3::from(before.1).lerp(after.1.into(), share),
            sky: Vec3::from(before.2).lerp(after.2.into(), share),
            lamps: before.3 + (after.3 - before.3) * share,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn light_changes_gently_and_lamps_burn_only_at_night() {
        for minute in 0..24 * 60 {
            let [now, next] = [minute, minute + 1].map(|minute| Daylight::at(minute as f32 / 60.0));
            assert!(now.sun.distance(next.sun) < 0.12 && now.toward.y > 0.5, "{minute}");
            assert!(
                now.toward.distance(next.toward) * now.sun.length().min(next.sun.length()) < 0.05,
                "{minute}"
            );
        }
        assert_eq!([12.0, 23.0].map(|hour| Daylight::at(hour).lamps), [0.0, 1.0]);
    }
}
