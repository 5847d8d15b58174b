//! Markup files: `wave.markup.toml` beside `wave.bvh`.

mod rewrite;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_spanned::Spanned;

pub use self::rewrite::rewrite;
use super::rewrite::number;
use super::{file, toml};
use crate::contact::{Anchor, Hold, Markup, Span};
use crate::rig::Side;
use crate::{Error, Result};

const FORMAT: i64 = 1;
/// Seconds, where a span does not give its fades.
const FADE: f32 = 0.25;
const HOLDS: [(&str, Hold); 5] = [
    ("free", Hold::Free),
    ("spacing", Hold::Spacing),
    ("world", Hold::World),
    ("aim", Hold::Aim),
    ("grip", Hold::Grip),
];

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
    events: Vec<Spanned<EventTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EventTable {
    name: String,
    at: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SpanTable {
    slot: Option<String>,
    of: Option<String>,
    hold: Option<String>,
    from: f32,
    to: f32,
    weight: Option<f32>,
    fade_in: Option<f32>,
    fade_out: Option<f32>,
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
    let spans = |entries: Vec<Spanned<SpanTable>>| -> Result<Vec<Span>> {
        let placed = |entry: Spanned<SpanTable>| {
            let start = entry.span().start;
            entry.into_inner().span().map_err(|error| error.at_line(toml::line_of(text, start)))
        };
        entries.into_iter().map(placed).collect()
    };
    let markup = |(name, take): (String, TakeTable)| {
        let length = *take.length.get_ref();
        if !(length.is_finite() && length >= 0.0) {
            let error = Error::new(format!("the length is {length}"), "give the take's length in seconds");
            return Err(error.at_line(toml::line_of(text, take.length.span().start)));
        }
        let hands = [spans(take.left)?, spans(take.right)?];
        let mut markup = Markup { length, looped: take.looped, hands, ..Markup::default() };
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

impl SpanTable {
    fn span(self) -> Result<Span> {
        let anchor = match (self.slot, self.of, self.hold) {
            (Some(slot), None, None) => Anchor::Slot(slot),
            (Some(slot), Some(of), None) => Anchor::Foreign { of, slot },
            (None, None, Some(hold)) => {
                let known = HOLDS.iter().find(|(name, _)| *name == hold);
                Anchor::Hold(
                    known.ok_or_else(|| Error::unknown("hold", &hold, HOLDS.map(|(name, _)| name)))?.1,
                )
            }
            _ => {
                return Err(Error::new(
                    "a span must name one slot or one hold",
                    "give it either `slot` or `hold`",
                ));
            }
        };
        let (from, to, weight) = (self.from, self.to, self.weight.unwrap_or(1.0));
        let (fade_in, fade_out) = (self.fade_in.unwrap_or(FADE), self.fade_out.unwrap_or(FADE));
        if ![from, to, fade_in, fade_out].iter().all(|time| time.is_finite() && *time >= 0.0) {
            return Err(Error::new(
                "a span's time is negative or not a number",
                "give times in seconds, from 0 up",
            ));
        }
        if from > to {
            return Err(Error::new(
                format!("the span from {from} to {to} s runs backwards"),
                "put the earlier time in `from`",
            ));
        }
        if !(0.0..=1.0).contains(&weight) {
            return Err(Error::new(format!("a span's weight is {weight}"), "choose a weight from 0 to 1"));
        }
        Ok(Span { anchor, from, to, weight, fade_in, fade_out })
    }
}

/// A whole file, with one span a line.
pub fn write(takes: &BTreeMap<String, Markup>) -> String {
    let mut text = format!("format = {FORMAT}\n");
    for (name, markup) in takes {
        // Writing to a `String` cannot fail.
        let _ = writeln!(text, "\n[take.{}]\nlength = {}", quoted(name), number(markup.length));
        if markup.looped {
            text += "loop = true\n";
        }
        for side in Side::BOTH {
            let lines: String = markup.hands[side.index()].iter().map(line).collect();
            let _ = writeln!(text, "{} = [{}{lines}]", side.name(), if lines.is_empty() { "" } else { "\n" });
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

/// The keys that may give a span's anchor, each with its value if this anchor has it.
fn anchor_keys(anchor: &Anchor) -> [(&'static str, Option<&str>); 3] {
    let (slot, of, hold) = match anchor {
        Anchor::Slot(slot) => (Some(slot.as_str()), None, None),
        Anchor::Foreign { of, slot } => (Some(slot.as_str()), Some(of.as_str()), None),
        Anchor::Hold(hold) => (None, None, HOLDS.iter().find(|known| known.1 == *hold).map(|known| known.0)),
    };
    [("slot", slot), ("of", of), ("hold", hold)]
}

fn line(span: &Span) -> String {
    let keys = anchor_keys(&span.anchor).map(|(key, name)| Some(format!("{key} = {}", quoted(name?))));
    let anchor = keys.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let [from, to, weight, fade_in, fade_out] =
        [span.from, span.to, span.weight, span.fade_in, span.fade_out].map(number);
    format!(
        "    {{ {anchor}, from = {from}, to = {to}, weight = {weight}, fade_in = {fade_in}, fade_out = {fade_out} }},\n"
    )
}

fn quoted(text: &str) -> String {
    // Every JSON string is a TOML basic string.
    serde_json::Value::from(text).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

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
