//! The named moments that a stretch of playback passes.

use super::Animation;

impl Animation {
    /// The events of its markup from `from` up to but not including `to`, in order, each with its time. So when
    /// one frame's `to` is the next one's `from`, each is reported once. Times run on past the end of a loop, as
    /// for [`Animation::sample`]. It does not allocate.
    pub fn events(&self, from: f32, to: f32) -> impl Iterator<Item = (&str, f32)> {
        let (markup, length) = (self.markup(), self.duration());
        let repeats = markup.looped && length > 0.0 && (to - from).is_finite() && !markup.events.is_empty();
        // One lap more each way, as an event at the very end belongs to the lap before, and rounding may err.
        let laps = if repeats {
            (from / length - 1.0).floor() as i64..=(to / length + 1.0).floor() as i64
        } else {
            0..=0
        };
        let lap = move |lap: i64| {
            markup
                .events
                .iter()
                .map(move |event| (event.name.as_str(), lap as f32 * length + event.time.min(length)))
        };
        laps.flat_map(lap).filter(move |(_, time)| (from..to).contains(time))
    }
}
