//! Writes markup into a file that someone may have laid out and commented.

use std::collections::BTreeMap;

use toml_edit::{Array, ArrayOfTables, InlineTable, Item, TableLike};

use super::span::anchor_keys;
use super::{format_of, key, parse};
use crate::Result;
use crate::contact::{Lane, Markup, Span};
use crate::formats::file;
use crate::formats::rewrite::{self, decimal};

/// The text of a file that holds these takes and no others, with the comments and the order of the `old` one.
pub fn rewrite(old: Option<&[u8]>, takes: &BTreeMap<String, Markup>) -> Result<String> {
    let before = old.map(|old| parse(&file::text(old)?)).transpose()?.unwrap_or_default();
    rewrite::document(old, format_of(takes), |root| {
        let entries = rewrite::tables(root, "take");
        rewrite::retain(entries, |name| takes.contains_key(name));
        for (name, markup) in takes.iter().filter(|&(name, markup)| before.get(name) != Some(markup)) {
            // Takes may differ by case alone, which `table` would overlook.
            let entry = entries.entry(name).or_insert(toml_edit::table());
            let Some(take) = entry.as_table_like_mut() else { continue };
            rewrite::set(take, "length", decimal(markup.length));
            rewrite::set_unless_default(take, "loop", markup.looped.into(), false.into());
            for lane in Lane::ALL {
                let (old, new) = (before.get(name).map_or(&[][..], |old| old.lane(lane)), markup.lane(lane));
                if old != new {
                    set_lane(take.entry(key(lane)).or_insert(toml_edit::value(Array::new())), old, new);
                }
            }
            if before.get(name).map_or(&[][..], |old| &old.events) != markup.events {
                let row = |event: &crate::contact::Event| {
                    InlineTable::from_iter([
                        ("name", event.name.as_str().into()),
                        ("at", decimal(event.time)),
                    ])
                };
                rewrite::set(take, "events", markup.events.iter().map(row).collect::<Array>().into());
            }
        }
    })
}

fn set_lane(item: &mut Item, old: &[Span], new: &[Span]) {
    let origins = origins(old, new).into_iter().zip(new);
    if let Some(tables) = item.as_array_of_tables() {
        let table = |(origin, span): (Option<usize>, &Span)| {
            let mut table = origin.and_then(|index| tables.get(index).cloned()).unwrap_or_default();
            set_span(&mut table, span);
            table
        };
        // Headings are written in the order of their positions, so those must follow the new order.
        let mut positions: Vec<_> = tables.iter().map(toml_edit::Table::position).collect();
        positions.resize(new.len(), positions.last().copied().flatten());
        let mut tables: ArrayOfTables = origins.map(table).collect();
        tables.iter_mut().zip(positions).for_each(|(table, position)| table.set_position(position));
        *item = Item::ArrayOfTables(tables);
    } else if let Some(array) = item.as_array_mut() {
        let row = |(origin, span): (Option<usize>, &Span)| {
            let known = origin.and_then(|index| array.get(index)?.as_inline_table().cloned());
            let mut entry = known.unwrap_or_else(InlineTable::new);
            set_span(&mut entry, span);
            (origin, entry.into())
        };
        let rows = origins.map(row).collect();
        rewrite::set_rows(array, rows, true);
    }
}

fn set_span(entry: &mut dyn TableLike, span: &Span) {
    for (key, value) in anchor_keys(&span.anchor) {
        rewrite::set_or_remove(entry, key, value);
    }
    rewrite::set(entry, "from", decimal(span.from));
    rewrite::set(entry, "to", decimal(span.to));
    for (key, value, default) in [
        ("weight", span.weight, 1.0),
        ("fade_in", span.fade_in, Span::FADE),
        ("fade_out", span.fade_out, Span::FADE),
    ] {
        rewrite::set_unless_default(entry, key, decimal(value), decimal(default));
    }
}

/// For each new span, the old one that it most likely was: one that kept its anchor or overlaps it, the
/// nearest in time first.
fn origins(old: &[Span], new: &[Span]) -> Vec<Option<usize>> {
    let mut pairs = Vec::new();
    for (was, old) in old.iter().enumerate() {
        for (is, new) in new.iter().enumerate() {
            let is_kin = old.anchor == new.anchor;
            if is_kin
                || old.edit().is_some() == new.edit().is_some() && old.from <= new.to && new.from <= old.to
            {
                let shift = 2.0 * (old.from - new.from).abs() + (old.to - new.to).abs();
                pairs.push((old != new, shift + if is_kin { 0.0 } else { 1.0 }, was, is));
            }
        }
    }
    pairs.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let (mut origins, mut is_taken) = (vec![None; new.len()], vec![false; old.len()]);
    for (.., was, is) in pairs {
        if origins[is].is_none() && !std::mem::replace(&mut is_taken[was], true) {
            origins[is] = Some(was);
        }
    }
    origins
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::contact::Anchor;

    const COMMENTED: &str = r#"# Signed off on Friday.
format = 1

[take.toast]   # the long one
length = 4
left = [  # holds the glass
    # At rest.
    { to = 1, from = 0, slot = 'hip.side.left' },  # do not shorten
    # The toast itself.
    { slot = "mouth", from = 1.5, to = 2.5 },  # sips
    { hold = "free", from = 3, to = 4 }  # waves
]

# Not reviewed.
[[take.bow.right]]
slot = "belly.front"  # flat hand
from = 0.5
to = 1.0

[take.bow]
length = 2.0
"#;

    fn edited(text: &str, edit: impl FnOnce(&mut BTreeMap<String, Markup>)) -> String {
        let mut takes = parse(&file::text(text.as_bytes()).unwrap()).unwrap();
        edit(&mut takes);
        let new = rewrite(Some(text.as_bytes()), &takes).unwrap();
        assert_eq!(parse(&file::text(new.as_bytes()).unwrap()).unwrap(), takes, "{new}");
        new
    }

    fn left(takes: &mut BTreeMap<String, Markup>) -> &mut Vec<Span> {
        &mut takes.get_mut("toast").unwrap().hands[0]
    }

    #[test]
    fn only_what_changed_is_written_anew_whatever_the_line_ends() {
        for text in [COMMENTED.to_owned(), format!("\u{feff}{}", COMMENTED.replace('\n', "\r\n"))] {
            assert_eq!(edited(&text, |_| ()), text);
            let new = edited(&text, |takes| {
                (left(takes)[1].to, left(takes)[1].weight) = (2.75, 0.5);
                takes.get_mut("bow").unwrap().hands[1][0].anchor = Anchor::Slot("chin".into());
            });
            let expected = text.replace("to = 2.5 }", "to = 2.75, weight = 0.50 }");
            assert_eq!(new, expected.replace("belly.front", "chin"));
        }
    }

    #[test]
    fn comments_stay_with_their_spans_as_others_come_and_go() {
        let new = edited(COMMENTED, |takes| {
            let sip = left(takes).remove(1);
            left(takes).insert(0, Span { anchor: Anchor::Slot("nose".into()), from: 5.0, to: 6.0, ..sip });
        });
        let expected = r#"left = [  # holds the glass
    { slot = "nose", from = 5.00, to = 6.00 },
    # At rest.
    { to = 1, from = 0, slot = 'hip.side.left' },  # do not shorten
    # The toast itself.
    { hold = "free", from = 3, to = 4 },  # waves
]
"#;
        assert!(new.contains(expected), "{new}");
    }

    #[test]
    fn a_free_leg_or_root_is_added_and_trimmed_among_the_comments() {
        let text = COMMENTED.to_owned() + "root = [{ hold = 'free', from = 0, to = 1 }]  # dives\n";
        let new = edited(&text, |takes| {
            let bow = takes.get_mut("bow").unwrap();
            bow.legs[0] = bow.root.clone();
            bow.root[0].to = 1.5;
        });
        let added = "left_leg = [\n    { hold = \"free\", from = 0.00, to = 1.00 },\n]\n";
        assert_eq!(new, text.replace("to = 1 }]", "to = 1.50 }]") + added);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(5), ..Default::default() })]
        #[test]
        fn any_edits_read_back(edits in prop::collection::vec((0..3_usize, 0..4_usize, 0..4_usize, 0.0..4_f32), 0..8)) {
            let new = edited(COMMENTED, |takes| {
                let sample = left(takes)[0].clone();
                for (hand, kind, index, time) in edits {
                    let take = takes.entry(["toast", "bow", "New one"][hand].into()).or_default();
                    let spans = &mut take.hands[hand % 2];
                    let index = index.min(spans.len());
                    match (kind, spans.get_mut(index)) {
                        (0, Some(_)) => drop(spans.remove(index)),
                        (1, Some(span)) => span.to += time,
                        (2, Some(span)) => span.anchor = Anchor::Foreign { of: "cup".into(), slot: "rim".into() },
                        _ => spans.insert(index, Span { from: time, to: time + 0.1, ..sample.clone() }),
                    }
                }
            });
            for comment in ["Signed off", "the long one", "holds the glass", "At rest", "The toast itself"] {
                prop_assert!(new.contains(comment), "{}", new);
            }
        }
    }
}
