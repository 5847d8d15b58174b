//! The clock. Ten ticks make a played second, which is one game minute.

/// Ticks since midnight before the first day, a Monday; or a length of time.
pub type Tick = u32;

pub const TICKS_PER_MINUTE: Tick = 10;
pub const TICKS_PER_HOUR: Tick = 60 * TICKS_PER_MINUTE;
pub const TICKS_PER_DAY: Tick = 24 * TICKS_PER_HOUR;
/// A world starts at seven on a Monday morning.
pub const START: Tick = 7 * TICKS_PER_HOUR;
/// Bodies move in played time, so a Sim walks a metre or so in a game minute.
pub const SECONDS_PER_TICK: f32 = 0.1;

const WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

/// The time of day, from 0 up to 24.
pub fn hour(tick: Tick) -> f32 {
    (tick % TICKS_PER_DAY) as f32 / TICKS_PER_HOUR as f32
}

/// Counted from 0.
pub fn day(tick: Tick) -> u32 {
    tick / TICKS_PER_DAY
}

/// From 0, Monday, to 6.
pub(crate) fn weekday(tick: Tick) -> u32 {
    day(tick) % 7
}

/// The ticks in so many hours.
pub(crate) fn hours(hours: f32) -> Tick {
    (hours * TICKS_PER_HOUR as f32 + 0.5) as Tick
}

/// Such as "Mon 07:30".
pub fn clock(tick: Tick) -> String {
    let minutes = tick % TICKS_PER_DAY / TICKS_PER_MINUTE;
    format!("{} {:02}:{:02}", WEEKDAYS[weekday(tick) as usize], minutes / 60, minutes % 60)
}
