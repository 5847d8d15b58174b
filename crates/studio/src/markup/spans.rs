//! What can be done to spans. Each operation leaves markup that a file can hold.

use akimbo_core::Markup;
use akimbo_core::contact::{Anchor, Edit, Hold, Lane, Scope, Span, tidy};

/// Times that differ by less are the same. Seconds.
pub(super) const CLOSE: f32 = 0.0015;

/// A span, by its lane and its place among that lane's.
pub(super) type SpanId = (Lane, usize);

/// The part of a span that a drag holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Grip {
    Whole,
    From,
    To,
    FadeIn,
    FadeOut,
    Weight,
}

impl Grip {
    /// When this part of a span is.
    pub fn time(self, span: &Span) -> f32 {
        match self {
            Self::Whole | Self::From => span.from,
            Self::To => span.to,
            Self::FadeIn => span.start(),
            Self::FadeOut => span.end(),
            Self::Weight => span.from.midpoint(span.to),
        }
    }

    /// The name of the edit.
    pub fn label(self) -> &'static str {
        match self {
            Self::Whole => "Move span",
            Self::From | Self::To => "Trim span",
            Self::FadeIn | Self::FadeOut => "Change fade",
            Self::Weight => "Change weight",
        }
    }
}

pub(super) fn get(markup: &Markup, (lane, index): SpanId) -> Option<&Span> {
    markup.lane(lane).get(index)
}

pub(super) fn all(markup: &Markup) -> impl Iterator<Item = (SpanId, &Span)> {
    let own = |lane| markup.lane(lane).iter().enumerate().map(move |(at, span)| ((lane, at), span));
    Lane::ALL.into_iter().flat_map(own)
}

/// How many each lane has.
pub(super) fn counts(markup: &Markup) -> [usize; Lane::ALL.len()] {
    Lane::ALL.map(|lane| markup.lane(lane).len())
}

pub(super) fn edit(markup: &mut Markup, chosen: &[SpanId], mut edit: impl FnMut(&mut Span)) {
    for &(lane, index) in chosen {
        markup.lane_mut(lane).get_mut(index).map(&mut edit);
    }
}

/// As the timeline and the lists name it.
pub(super) fn title(anchor: &Anchor) -> String {
    match anchor {
        Anchor::Slot(slot) => slot.clone(),
        Anchor::Foreign { of, slot } => format!("{slot} of {of}"),
        Anchor::Hold(Hold::Free) => "free".into(),
        Anchor::Hold(Hold::Spacing) => "keep spacing".into(),
        Anchor::Hold(Hold::World) => "stay in the world".into(),
        Anchor::Hold(Hold::Aim) => "keep aim".into(),
        Anchor::Hold(Hold::Grip) => "keep grip".into(),
        Anchor::Edit(Edit { slot, shift, turn, swing, scope, .. }) => {
            let parts = [
                shift.map(|_| slot.as_deref().unwrap_or("move")),
                turn.map(|_| "turn"),
                swing.map(|_| "swing"),
            ];
            let parts = parts.into_iter().flatten().collect::<Vec<_>>().join(", ");
            match scope {
                Scope::All => parts,
                Scope::Garment(name) => format!("{parts}  ·  in the {name}"),
                Scope::Slider { name, range: [none, all] } => format!("{parts}  ·  {name} {none} to {all}"),
            }
        }
    }
}

/// Shifts one part of each chosen span, by seconds or by weight, as far as a clip of this `length` allows.
pub(super) fn shift(markup: &mut Markup, chosen: &[SpanId], grip: Grip, mut by: f32, length: f32) {
    if grip == Grip::Whole {
        // They move together, so all stop when one meets an end.
        for span in chosen.iter().filter_map(|&id| get(markup, id)) {
            by = by.min((length - span.to).max(0.0)).max(-span.from);
        }
    }
    edit(markup, chosen, |span| match grip {
        Grip::Whole => (span.from, span.to) = (tidy(span.from + by), tidy(span.to + by)),
        Grip::From => span.from = tidy(span.from + by).clamp(0.0, span.to),
        Grip::To => span.to = tidy((span.to + by).min(length.max(span.to))).max(span.from),
        Grip::FadeIn => span.fade_in = tidy(span.fade_in - by).max(0.0),
        Grip::FadeOut => span.fade_out = tidy(span.fade_out + by).max(0.0),
        Grip::Weight => span.weight = (((span.weight + by) * 100.0).round() / 100.0).clamp(0.0, 1.0),
    });
}

/// Puts spans among their lanes' in order of time, and returns where they stand.
pub(super) fn insert(markup: &mut Markup, new: impl IntoIterator<Item = (Lane, Span)>) -> Vec<SpanId> {
    let mut ids: Vec<SpanId> = Vec::new();
    for (lane, span) in new {
        let spans = markup.lane_mut(lane);
        let index = spans.iter().position(|other| other.from > span.from).unwrap_or(spans.len());
        spans.insert(index, span);
        ids.iter_mut().filter(|id| id.0 == lane && id.1 >= index).for_each(|id| id.1 += 1);
        ids.push((lane, index));
    }
    ids
}

pub(super) fn copies(markup: &Markup, chosen: &[SpanId]) -> Vec<(Lane, Span)> {
    chosen.iter().filter_map(|&id| Some((id.0, get(markup, id)?.clone()))).collect()
}

pub(super) fn remove(markup: &mut Markup, chosen: &[SpanId]) {
    for lane in Lane::ALL {
        let mut indices = 0..;
        markup.lane_mut(lane).retain(|_| indices.next().is_none_or(|index| !chosen.contains(&(lane, index))));
    }
}

pub(super) fn can_split(span: &Span, time: f32) -> bool {
    span.from + CLOSE < time && time < span.to - CLOSE
}

/// Cuts each chosen span that reaches across `time` into two that cross-fade, and so together weigh what it
/// did. Returns the later halves.
pub(super) fn split(markup: &mut Markup, chosen: &[SpanId], time: f32) -> Vec<SpanId> {
    /// Half of the cross-fade, where there is room. Seconds.
    const HALF_FADE: f32 = 0.15;
    let mut halves = Vec::new();
    for &id in chosen {
        edit(markup, &[id], |span| {
            if can_split(span, time) {
                let half = HALF_FADE.min(time - span.from).min(span.to - time);
                let (to, from) = (tidy(time - half).max(span.from), tidy(time + half).min(span.to));
                halves.push((id.0, Span { from, fade_in: tidy(from - to), ..span.clone() }));
                (span.to, span.fade_out) = (to, tidy(from - to));
            }
        });
    }
    insert(markup, halves)
}

/// Makes room for a new span in those of a hand that are its `rivals`, so that they cross-fade with it.
pub(super) fn carve(spans: &mut Vec<Span>, new: &Span, is_rival: impl Fn(&Span) -> bool) {
    let (start, end) = (tidy(new.start()), tidy(new.end()));
    let remains = |old: Span| {
        if !is_rival(&old) || old.to <= start + CLOSE || old.from >= end - CLOSE {
            return vec![old];
        }
        let before = Span { to: start, fade_out: new.fade_in, ..old.clone() };
        let after = Span { from: end, fade_in: new.fade_out, ..old };
        [before, after].into_iter().filter(|part| part.to - part.from > 10.0 * CLOSE).collect()
    };
    *spans = std::mem::take(spans).into_iter().flat_map(remains).collect();
}

/// The name of a slot's twin on the other side. One on the midline is its own.
pub(crate) fn mirrored(name: &str) -> String {
    let flip = |word| match word {
        "left" => "right",
        "right" => "left",
        other => other,
    };
    name.split('.').map(flip).collect::<Vec<_>>().join(".")
}

/// For each span, the first row in which it overlaps no other at full weight. Fades may cross.
pub(super) fn rows(spans: &[Span]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..spans.len()).collect();
    order.sort_by(|&a, &b| spans[a].from.total_cmp(&spans[b].from));
    let (mut rows, mut ends) = (vec![0; spans.len()], Vec::<f32>::new());
    for index in order {
        let span = &spans[index];
        rows[index] = ends.iter().position(|&end| end <= span.from + CLOSE).unwrap_or(ends.len());
        ends.resize(ends.len().max(rows[index] + 1), 0.0);
        ends[rows[index]] = span.to.max(span.from + 2.0 * CLOSE);
    }
    rows
}

#[cfg(test)]
mod tests {
    use akimbo_core::formats::markup;
    use akimbo_core::rig::Side;
    use proptest::prelude::*;

    use super::*;

    const LEFT: Lane = Lane::Hand(Side::Left);

    fn span(from: f32, to: f32) -> Span {
        Span { anchor: Anchor::Slot("chin".into()), from, to, weight: 1.0, fade_in: 0.2, fade_out: 0.3 }
    }

    fn left(spans: Vec<Span>) -> Markup {
        Markup { length: 4.0, hands: [spans, Vec::new()], ..Markup::default() }
    }

    fn is_whole_between(spans: &[Span], from: f32, to: f32) -> bool {
        let total = |time| spans.iter().map(|span| span.weight_at(time)).sum::<f32>();
        (0..=100).all(|step| (total(from + (to - from) * step as f32 / 100.0) - 1.0).abs() < 1e-3)
    }

    #[test]
    fn the_halves_of_a_split_span_weigh_what_it_did() {
        for time in [1.05, 2.0, 2.97] {
            let mut markup = left(vec![span(1.0, 3.0)]);
            assert_eq!(split(&mut markup, &[(LEFT, 0)], time), [(LEFT, 1)]);
            assert!(is_whole_between(&markup.hands[0], 1.0, 3.0), "{markup:?}");
        }
    }

    #[test]
    fn a_span_that_is_carved_in_cross_fades_with_what_is_left() {
        let (mut spans, new) = (vec![span(0.0, 4.0), span(1.6, 1.7)], span(1.5, 2.0));
        carve(&mut spans, &new, |_| true);
        spans.push(new);
        assert!(spans.len() == 3 && is_whole_between(&spans, 0.0, 4.0), "{spans:?}");
        assert_eq!(rows(&spans), [0, 0, 0]);
    }

    #[test]
    fn spans_that_move_together_stop_together() {
        let mut markup = left(vec![span(0.5, 1.0), span(2.0, 3.0)]);
        shift(&mut markup, &[(LEFT, 0), (LEFT, 1)], Grip::Whole, 9.0, 4.0);
        assert_eq!(markup, left(vec![span(1.5, 2.0), span(3.0, 4.0)]));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(5), ..Default::default() })]
        #[test]
        fn any_edits_leave_markup_that_reads_back(edits in prop::collection::vec((0..9_usize, 0..4_usize, -5.0..5_f32), 1..12)) {
            let mut edited = left(vec![span(0.0, 0.33333), span(1.00004, 3.0), span(3.5, 6.0)]);
            for (kind, index, amount) in edits {
                let chosen = [(LEFT, index)];
                let grips = [Grip::Whole, Grip::From, Grip::To, Grip::FadeIn, Grip::FadeOut, Grip::Weight];
                match kind {
                    6 => drop(split(&mut edited, &chosen, amount.abs())),
                    7 => edited.retime(amount.abs()),
                    8 => carve(&mut edited.hands[0], &span(amount.abs(), amount.abs() + 0.1), |_| true),
                    _ => shift(&mut edited, &chosen, grips[kind], amount, 4.0),
                }
            }
            let takes = [("take".to_owned(), edited)].into();
            prop_assert_eq!(markup::parse(&markup::rewrite(None, &takes).unwrap()), Ok(takes));
        }
    }
}
