//! What an animator says about a clip: when each hand follows which slot, and what is to be left alone.

use super::Edit;
use crate::motion::Clip;
use crate::rig::{Side, smoothstep};

/// Seconds. Lengths are written to two decimals.
const ROUNDING: f32 = 0.011;

/// To the millisecond, so that files stay readable at any frame rate.
pub fn tidy(seconds: f32) -> f32 {
    (seconds * 1000.0).round() / 1000.0 + 0.0
}

/// The spans of time in which something steers a hand, or a limb or the root is left alone. It belongs to one take.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Markup {
    /// The take's length in seconds when the markup was written.
    pub length: f32,
    /// Whether the take's end runs on into its start.
    pub looped: bool,
    /// Left, then right.
    pub hands: [Vec<Span>; 2],
    /// Likewise. Their spans, and the root's, are all edits or [`Hold::Free`].
    pub legs: [Vec<Span>; 2],
    pub root: Vec<Span>,
    /// Earliest first.
    pub events: Vec<Event>,
}

/// What a list of spans is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Lane {
    /// A hand, with its arm.
    Hand(Side),
    /// A leg, with its foot.
    Leg(Side),
    /// The hips, which carry the body.
    Root,
}

impl Lane {
    /// The hands, the legs and the root.
    pub const ALL: [Self; 5] = [
        Self::Hand(Side::Left),
        Self::Hand(Side::Right),
        Self::Leg(Side::Left),
        Self::Leg(Side::Right),
        Self::Root,
    ];

    /// Such as "left leg".
    pub fn name(self) -> &'static str {
        match self {
            Self::Hand(side) => ["left hand", "right hand"][side.index()],
            Self::Leg(side) => ["left leg", "right leg"][side.index()],
            Self::Root => "root",
        }
    }

    /// Its side, if it is a hand's. The others take no anchor but an edit or [`Hold::Free`].
    pub fn hand(self) -> Option<Side> {
        if let Self::Hand(side) = self { Some(side) } else { None }
    }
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
    /// What it asks for.
    pub anchor: Anchor,
    /// When it reaches its weight.
    pub from: f32,
    /// When it starts to fade. A key has the same time for both.
    pub to: f32,
    /// From 0 to 1.
    pub weight: f32,
    /// How long it fades in.
    pub fade_in: f32,
    /// How long it fades out.
    pub fade_out: f32,
}

/// What a [`Span`] asks of its hand, its leg or the root.
#[derive(Debug, Clone, PartialEq)]
pub enum Anchor {
    /// One of the body's own slots.
    Slot(String),
    /// A slot of a partner or an object, which only the running game can find.
    Foreign {
        /// The owner's name.
        of: String,
        /// The slot's.
        slot: String,
    },
    /// Something that is kept as the clip has it.
    Hold(Hold),
    /// A pose of the animator's own.
    Edit(Edit),
}

impl Anchor {
    /// The slot of the body's own that it names.
    pub fn own_slot(&self) -> Option<&str> {
        match self {
            Self::Slot(name) => Some(name),
            Self::Edit(edit) => edit.slot.as_deref(),
            _ => None,
        }
    }

    /// The same for the other side of the body, where a slot has the name of its `twin`.
    #[must_use]
    pub fn mirrored(&self, twin: impl Fn(&str) -> String) -> Self {
        match self {
            Self::Slot(slot) => Self::Slot(twin(slot)),
            Self::Foreign { of, slot } => Self::Foreign { of: of.clone(), slot: twin(slot) },
            Self::Hold(hold) => Self::Hold(*hold),
            Self::Edit(edit) => Self::Edit(Edit { slot: edit.slot.as_deref().map(twin), ..edit.mirrored() }),
        }
    }

    /// Its [own slot](Self::own_slot), to be renamed.
    pub fn own_slot_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Slot(name) => Some(name),
            Self::Edit(edit) => edit.slot.as_mut(),
            _ => None,
        }
    }
}

/// What a span keeps as the clip has it.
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

impl Hold {
    pub(crate) const ALL: [Self; 5] = [Self::Free, Self::Spacing, Self::World, Self::Aim, Self::Grip];

    /// As a file has it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Free => "free",
            Self::Spacing => "spacing",
            Self::World => "world",
            Self::Aim => "aim",
            Self::Grip => "grip",
        }
    }
}

impl Markup {
    pub fn lane(&self, lane: Lane) -> &[Span] {
        match lane {
            Lane::Hand(side) => &self.hands[side.index()],
            Lane::Leg(side) => &self.legs[side.index()],
            Lane::Root => &self.root,
        }
    }

    pub fn lane_mut(&mut self, lane: Lane) -> &mut Vec<Span> {
        match lane {
            Lane::Hand(side) => &mut self.hands[side.index()],
            Lane::Leg(side) => &mut self.legs[side.index()],
            Lane::Root => &mut self.root,
        }
    }

    /// Those of every lane.
    pub fn spans(&self) -> impl Iterator<Item = (Lane, &Span)> {
        Lane::ALL.into_iter().flat_map(|lane| self.lane(lane).iter().map(move |span| (lane, span)))
    }

    pub(crate) fn spans_mut(&mut self) -> impl Iterator<Item = &mut Span> {
        self.hands.iter_mut().chain(&mut self.legs).flatten().chain(&mut self.root)
    }

    /// Whether the clip has been retimed since this was written for it.
    pub fn is_stale(&self, clip: &Clip) -> bool {
        (self.length - clip.duration()).abs() > ROUNDING
    }

    /// A warning for each span and event that comes after the clip's end.
    pub fn beyond(&self, clip: &Clip) -> Vec<String> {
        let (take, end) = (clip.name(), clip.duration());
        let late = self.spans().filter(|(_, span)| span.from > end + ROUNDING);
        let spans = late
            .map(|(lane, span)| format!("the {}'s span from {} to {} s", lane.name(), span.from, span.to));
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
        let scale = |time: &mut f32| *time = tidy(*time * factor);
        self.spans_mut()
            .flat_map(|span| [&mut span.from, &mut span.to, &mut span.fade_in, &mut span.fade_out])
            .for_each(scale);
        self.events.iter_mut().map(|event| &mut event.time).for_each(scale);
        self.length = tidy(length);
    }

    /// Replaces its spans on the body's own slots with a proposal's, and takes the proposal's holds where it has none.
    /// All else stays: holds, edits, spans on a partner or an object, those of the legs and the root, events, and the word
    /// that it loops. Says whether anything with a time has stayed.
    pub fn adopt(&mut self, proposal: Self) -> bool {
        let mut has_kept = !self.events.is_empty() || self.spans().any(|(lane, _)| lane.hand().is_none());
        for (spans, mut proposed) in self.hands.iter_mut().zip(proposal.hands) {
            spans.retain(|span| !matches!(span.anchor, Anchor::Slot(_)) && !proposed.contains(span));
            has_kept |= !spans.is_empty();
            let rivals = || spans.iter().filter(|old| old.edit().is_none());
            let is_overruled = |new: &Span| rivals().any(|old| old.from <= new.to && new.from <= old.to);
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
    spans.iter().filter(|span| span.edit().is_none()).map(|span| span.weight_at(time)).sum::<f32>().min(1.0)
}

impl Span {
    /// Seconds, where a span does not give its fades.
    pub const FADE: f32 = 0.25;

    /// At full weight between two times in seconds, with the usual fades.
    pub fn new(anchor: Anchor, from: f32, to: f32) -> Self {
        Self { anchor, from, to, weight: 1.0, fade_in: Self::FADE, fade_out: Self::FADE }
    }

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
