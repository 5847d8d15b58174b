//! Markup files: `wave.markup.toml` beside `wave.bvh`.

mod rewrite;
mod span;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_spanned::Spanned;

pub use self::rewrite::rewrite;
use self::span::{SpanTable, line};
use super::rewrite::number;
use super::{file, store, toml};
use crate::contact::{Lane, Markup, Span};
use crate::{Error, Result};

/// Format 2 added edits.
const FORMAT: i64 = 2;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MarkupFile {
    #[serde(rename = "format")]
    _format: i64,
    #[serde(default)]
    take: BTreeMap<String, TakeTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TakeTable {
    length: Spanned<f32>,
    #[serde(default, rename = "loop")]
    looped: bool,
    #[serde(default)]
    left: Vec<Spanned<SpanTable>>,
    #[serde(default)]
    right: Vec<Spanned<SpanTable>>,
    #[serde(default)]
    left_leg: Vec<Spanned<SpanTable>>,
    #[serde(default)]
    right_leg: Vec<Spanned<SpanTable>>,
    #[serde(default)]
    root: Vec<Spanned<SpanTable>>,
    #[serde(default)]
    events: Vec<Spanned<EventTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EventTable {
    name: String,
    at: f32,
}

/// The key of a lane's spans in a take.
fn key(lane: Lane) -> &'static str {
    match lane {
        Lane::Hand(side) => side.name(),
        Lane::Leg(side) => ["left_leg", "right_leg"][side.index()],
        Lane::Root => "root",
    }
}

/// Where a clip's markup is kept.
pub fn beside(clip: &Path) -> PathBuf {
    file::companion(clip, "markup")
}

/// Whether a file is meant as markup, valid or not.
pub fn is_markup(path: &Path, bytes: &[u8]) -> bool {
    let has_takes = |text: &[u8]| text.windows(6).any(|word| word == b"[take.");
    file::stem(path).to_lowercase().ends_with(".markup")
        || file::text(bytes).map_or_else(|_| has_takes(bytes), |text| has_takes(text.as_bytes()))
}

/// The name under which a take's markup stands, or would. A take that `is_lone` in its file is often named after
/// that, so it and a lone entry belong together whatever their names: renaming both files must not part them.
pub fn entry_name<'a>(takes: &'a BTreeMap<String, Markup>, take: &'a str, is_lone: bool) -> &'a str {
    takes.keys().next().filter(|_| is_lone && takes.len() == 1).map_or(take, String::as_str)
}

/// Each take's markup, by the take's name.
pub fn parse(text: &str) -> Result<BTreeMap<String, Markup>> {
    let file: MarkupFile = toml::parse(text, "markup file", FORMAT)?;
    let spans = |lane: Lane, entries: Vec<Spanned<SpanTable>>| -> Result<Vec<Span>> {
        let placed = |entry: Spanned<SpanTable>| {
            let start = entry.span().start;
            entry.into_inner().span(lane).map_err(|error| error.at_line(toml::line_of(text, start)))
        };
        entries.into_iter().map(placed).collect()
    };
    let markup = |(name, take): (String, TakeTable)| {
        let length = *take.length.get_ref();
        if !(length.is_finite() && length >= 0.0) {
            let error = Error::new(format!("the length is {length}"), "give the take's length in seconds");
            return Err(error.at_line(toml::line_of(text, take.length.span().start)));
        }
        let mut markup = Markup { length, looped: take.looped, ..Markup::default() };
        let lanes = [take.left, take.right, take.left_leg, take.right_leg, take.root];
        for (lane, entries) in Lane::ALL.into_iter().zip(lanes) {
            *markup.lane_mut(lane) = spans(lane, entries)?;
        }
        for event in take.events {
            let EventTable { name, at } = event.get_ref();
            if !(at.is_finite() && *at >= 0.0) {
                let error =
                    Error::new(format!("the event `{name}` is at {at}"), "give a time in seconds, from 0 up");
                return Err(error.at_line(toml::line_of(text, event.span().start)));
            }
            markup = markup.with_event(name, *at);
        }
        Ok((name, markup))
    };
    file.take.into_iter().map(markup).collect()
}

/// The oldest that holds these takes, so that a file without edits still opens in every release.
fn format_of(takes: &BTreeMap<String, Markup>) -> i64 {
    if takes.values().flat_map(Markup::spans).any(|(_, span)| span.edit().is_some()) { FORMAT } else { 1 }
}

impl Markup {
    /// Makes this one take's entry in the markup file at `path`, whose other takes and comments stay.
    pub fn save(&self, path: &Path, take: &str) -> Result<()> {
        store::update(path, |old| {
            let mut takes = old.map(|old| parse(&file::text(old)?)).transpose()?.unwrap_or_default();
            takes.insert(take.to_owned(), self.clone().for_a_file());
            let text = rewrite(old, &takes)?;
            parse(&text).map(|_| Some(text))
        })
    }

    /// A span of an excerpt may have begun before it, and a file's times cannot be negative.
    #[must_use]
    pub fn for_a_file(mut self) -> Self {
        for span in self.spans_mut() {
            if span.to < 0.0 {
                (span.weight, span.fade_out, span.to) = (span.weight_at(0.0), span.end().max(0.0), 0.0);
            }
            span.from = span.from.max(0.0);
        }
        self
    }
}

/// A whole file, with one span a line.
pub fn write(takes: &BTreeMap<String, Markup>) -> String {
    let mut text = format!("format = {}\n", format_of(takes));
    for (name, markup) in takes {
        // Writing to a `String` cannot fail.
        let _ = writeln!(text, "\n[take.{}]\nlength = {}", quoted(name), number(markup.length));
        if markup.looped {
            text += "loop = true\n";
        }
        for lane in
            Lane::ALL.into_iter().filter(|&lane| lane.hand().is_some() || !markup.lane(lane).is_empty())
        {
            let lines: String = markup.lane(lane).iter().map(line).collect();
            let _ = writeln!(text, "{} = [{}{lines}]", key(lane), if lines.is_empty() { "" } else { "\n" });
        }
        if !markup.events.is_empty() {
            text += "events = [\n";
            for event in &markup.events {
                let _ =
                    writeln!(text, "    {{ name = {}, at = {} }},", quoted(&event.name), number(event.time));
            }
            text += "]\n";
        }
    }
    text
}

fn quoted(text: &str) -> String {
    // Every JSON string is a TOML basic string.
    serde_json::Value::from(text).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rig::Side;

    const SAMPLE: &str = r#"format = 1

[take."it's \"one\""]
length = 4.00
loop = true
left = [
    { slot = "hip.side.left", from = 0.40, to = 3.125, weight = 0.50, fade_in = 0.30, fade_out = 0.00 },
    { slot = "rim", of = "cup", from = 3.50, to = 3.80, weight = 1.00, fade_in = 0.25, fade_out = 0.25 },
    { hold = "free", from = 3.80, to = 4.00, weight = 1.00, fade_in = 0.25, fade_out = 0.25 },
]
right = []
right_leg = [
    { hold = "free", from = 1.00, to = 2.00, weight = 1.00, fade_in = 0.50, fade_out = 0.50 },
]
root = [
    { hold = "free", from = 3.00, to = 4.00, weight = 0.50, fade_in = 0.00, fade_out = 0.00 },
]
events = [
    { name = "clink", at = 1.50 },
]
"#;

    #[test]
    fn what_is_written_is_read_back() {
        let takes = parse(SAMPLE).unwrap();
        assert_eq!(takes.values().next().unwrap().hands[0].len(), 3);
        assert_eq!(write(&takes), SAMPLE);
    }

    #[test]
    fn a_leg_and_the_root_can_only_be_left_free() {
        let markup = parse(SAMPLE).unwrap().into_values().next().unwrap();
        assert_eq!(Side::BOTH.map(|side| markup.leg_freedom(side, 1.5)), [0.0, 1.0]);
        assert_eq!([1.5, 3.5].map(|time| markup.root_freedom(time)), [0.0, 0.5]);
        for bad in ["hold = 'world', ", "slot = 'chin', ", "hold = 'free', of = 'cup', ", ""] {
            for (time, place) in
                [("1.00", "line 13: a span of the right leg"), ("3.00", "line 16: a span of the root")]
            {
                let text = SAMPLE
                    .replace(&format!("hold = \"free\", from = {time}"), &format!("{bad}from = {time}"));
                let message = parse(&text).unwrap_err().to_string();
                assert!(message.starts_with(place) && message.contains("hold = \"free\""), "{message}");
            }
        }
    }

    #[test]
    fn free_legs_and_roots_outlast_a_proposal_and_are_retimed_and_warned_of() {
        let read = parse(SAMPLE).unwrap().into_values().next().unwrap();
        let mut markup = Markup { hands: Default::default(), events: Vec::new(), ..read.clone() };
        assert!(markup.adopt(Markup { length: 4.0, ..Markup::default() }));
        assert_eq!((&markup.legs, &markup.root), (&read.legs, &read.root));

        markup.retime(8.0);
        let times: Vec<_> = markup.spans().map(|(_, span)| [span.start(), span.from, span.to]).collect();
        assert_eq!(times, [[1.0, 2.0, 4.0], [6.0, 6.0, 8.0]]);
        let warnings = markup.beyond(&crate::Clip::built_in("hands-on-hips").unwrap());
        assert!(
            matches!(&warnings[..], [only] if only.starts_with("the root's span from 6 to 8 s")),
            "{warnings:?}"
        );
    }

    #[test]
    fn a_bad_span_is_named_by_its_line() {
        for (good, bad, cause) in [
            ("to = 3.80", "to = 1", "backwards"),
            ("of = \"cup\"", "hold = \"free\"", "one slot or one hold"),
            ("from = 3.50", "from = nan", "not a number"),
            ("from = 3.50", "form = 3.50", "form"),
        ] {
            let message = parse(&SAMPLE.replace(good, bad)).unwrap_err().to_string();
            assert!(message.starts_with("line 8") && message.contains(cause), "{message}");
        }
    }
}
