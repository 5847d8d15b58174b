//! What an animator says about a clip's hands: when each follows which slot.

use crate::motion::Clip;
use crate::rig::{Side, smoothstep};

/// Seconds. Lengths are written to two decimals.
const ROUNDING: f32 = 0.011;

/// To the millisecond, so that files stay readable at any frame rate.
pub fn tidy(seconds: f32) -> f32 {
    (seconds * 1000.0).round() / 1000.0 + 0.0
}

/// For each hand, the spans of time in which something steers it. It belongs to one take.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Markup {
    /// The take's length in seconds when the markup was written.
    pub length: f32,
    /// Whether the take's end runs on into its start.
    pub looped: bool,
    /// Left, then right.
    pub hands: [Vec<Span>; 2],
    /// Likewise. Their spans, and the root's, are all [`Hold::Free`].
    pub legs: [Vec<Span>; 2],
    pub root: Vec<Span>,
    /// Earliest first.
    pub events: Vec<Event>,
}

/// A named moment, such as a footfall, for a game to act on.
#[derive(Debug, Clone, PartialEq)]
pub struct Event {
    pub name: String,
    /// Seconds.
    pub time: f32,
}

/// At full `weight` from `from` to `to`; it fades in before and out after. Seconds.
#[derive(Debug, Clone, PartialEq)]
pub struct Span {
    pub anchor: Anchor,
    pub from: f32,
    pub to: f32,
    pub weight: f32,
    pub fade_in: f32,
    pub fade_out: f32,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Anchor {
    /// One of the body's own slots.
    Slot(String),
    /// A slot of a partner or an object, which only the running game can find.
    Foreign {
        of: String,
        slot: String,
    },
    Hold(Hold),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hold {
    /// Leave this hand, this leg or the root alone.
    Free,
    /// Keep the hands as far apart as on the neutral body, as around a prop.
    Spacing,
    /// Keep the hand where it is in the neutral body's world, as on a table.
    World,
    /// Keep the way that the hand points, and with it whatever it holds.
    Aim,
    /// Keep the hand on the same point of what the other holds: both keep their aim, and their spacing.
    Grip,
}

impl Markup {
    /// Whether the clip has been retimed since this was written for it.
    pub fn is_stale(&self, clip: &Clip) -> bool {
        (self.length - clip.duration()).abs() > ROUNDING
    }

    /// A warning for each span and event that comes after the clip's end.
    pub fn beyond(&self, clip: &Clip) -> Vec<String> {
        let (take, end) = (clip.name(), clip.duration());
        let spans = Side::BOTH.into_iter().flat_map(|side| {
            let late = self.hands[side.index()].iter().filter(|span| span.from > end + ROUNDING);
            late.map(move |span| {
                format!("the {} hand's span from {} to {} s", side.name(), span.from, span.to)
            })
        });
        let late = self.events.iter().filter(|event| event.time > end + ROUNDING);
        let events = late.map(|event| format!("the event `{}` at {} s", event.name, event.time));
        spans
            .chain(events)
            .map(|what| format!("{what} is outside `{take}`, which lasts {end:.2} s"))
            .collect()
    }

    /// Adds a named moment, such as a footfall, at `time` seconds.
    /// [`Animation::events`](crate::Animation::events) reports it.
    #[must_use]
    pub fn with_event(mut self, name: &str, time: f32) -> Self {
        let place = self.events.partition_point(|event| event.time <= time);
        self.events.insert(place, Event { name: name.to_owned(), time });
        self
    }

    /// Scales all its times for a take that now lasts `length`, as after a change of speed.
    pub fn retime(&mut self, length: f32) {
        let factor = if self.length > 0.0 { length / self.length } else { 1.0 };
        let spans = self.hands.iter_mut().flatten();
        let times =
            spans.flat_map(|span| [&mut span.from, &mut span.to, &mut span.fade_in, &mut span.fade_out]);
        let events = self.events.iter_mut().map(|event| &mut event.time);
        times.chain(events).for_each(|time| *time = tidy(*time * factor));
        self.length = tidy(length);
    }

    /// Replaces its spans on the body's own slots with a proposal's, and takes the proposal's holds where it has none.
    /// All else stays: holds, spans on a partner or an object, events, and the word that it loops. Says whether anything
    /// with a time has stayed.
    pub fn adopt(&mut self, proposal: Self) -> bool {
        let mut has_kept = !self.events.is_empty();
        for (spans, mut proposed) in self.hands.iter_mut().zip(proposal.hands) {
            spans.retain(|span| !matches!(span.anchor, Anchor::Slot(_)) && !proposed.contains(span));
            has_kept |= !spans.is_empty();
            let is_overruled = |new: &Span| spans.iter().any(|old| old.from <= new.to && new.from <= old.to);
            proposed.retain(|new| matches!(new.anchor, Anchor::Slot(_)) || !is_overruled(new));
            spans.extend(proposed);
            spans.sort_by(|a, b| a.from.total_cmp(&b.from));
        }
        (self.length, self.looped) = (proposal.length, self.looped || proposal.looped);
        has_kept
    }

    /// The spans that reach into a part of the take, moved to start at 0.
    pub(super) fn excerpt(&self, from: f32, to: f32) -> Self {
        let cut = |spans: &Vec<Span>| {
            let inside = spans.iter().filter(|span| span.start() <= to && span.end() >= from);
            inside.map(|span| Span { from: span.from - from, to: span.to - from, ..span.clone() }).collect()
        };
        let (hands, legs, root) =
            (self.hands.each_ref().map(cut), self.legs.each_ref().map(cut), cut(&self.root));
        let inside = self.events.iter().filter(|event| (from..=to).contains(&event.time));
        let events = inside.map(|event| Event { time: event.time - from, ..event.clone() }).collect();
        Self { length: to - from, looped: false, hands, legs, root, events }
    }

    /// From 0 to 1: how far a leg is left alone at a time.
    #[inline]
    pub fn leg_freedom(&self, side: Side, time: f32) -> f32 {
        freedom(&self.legs[side.index()], time)
    }

    /// The same for the root.
    pub fn root_freedom(&self, time: f32) -> f32 {
        freedom(&self.root, time)
    }
}

#[inline]
fn freedom(spans: &[Span], time: f32) -> f32 {
    spans.iter().map(|span| span.weight_at(time)).sum::<f32>().min(1.0)
}

impl Span {
    /// When the fade in starts.
    pub fn start(&self) -> f32 {
        self.from - self.fade_in
    }

    /// When the fade out ends.
    pub fn end(&self) -> f32 {
        self.to + self.fade_out
    }

    /// One span's fade out and another's fade in over the same time sum to 1.
    #[inline]
    pub fn weight_at(&self, time: f32) -> f32 {
        let share = if time <= self.start() && time < self.from || time >= self.end() && time > self.to {
            0.0
        } else if time < self.from {
            smoothstep(self.start(), self.from, time)
        } else if time > self.to {
            smoothstep(self.end(), self.to, time)
        } else {
            1.0
        };
        self.weight * share
    }
}
