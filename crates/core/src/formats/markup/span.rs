//! One span as a file has it, and what no span may be.

use serde::Deserialize;
use toml_edit::{Array, Value};

use super::quoted;
use crate::contact::{Anchor, Edit, Hold, Lane, Scope, Span};
use crate::formats::rewrite::{decimal, number};
use crate::{Error, Result};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SpanTable {
    slot: Option<String>,
    of: Option<String>,
    hold: Option<String>,
    #[serde(rename = "move")]
    shift: Option<[f32; 3]>,
    touch: Option<bool>,
    turn: Option<[f32; 3]>,
    swing: Option<[f32; 3]>,
    wear: Option<String>,
    slider: Option<String>,
    range: Option<[f32; 2]>,
    from: f32,
    to: f32,
    weight: Option<f32>,
    fade_in: Option<f32>,
    fade_out: Option<f32>,
}

impl SpanTable {
    pub fn span(self, lane: Lane) -> Result<Span> {
        let (from, to, weight) = (self.from, self.to, self.weight.unwrap_or(1.0));
        let [fade_in, fade_out] = [self.fade_in, self.fade_out].map(|fade| fade.unwrap_or(Span::FADE));
        let is_edit = self.shift.or(self.turn).or(self.swing).is_some();
        let anchor = if is_edit { Anchor::Edit(self.edit()?) } else { self.anchor(lane)? };
        let span = Span { anchor, from, to, weight, fade_in, fade_out };
        span.check(lane).map(|()| span)
    }

    fn anchor(self, lane: Lane) -> Result<Anchor> {
        if self.touch.is_some() || self.wear.is_some() || self.slider.is_some() || self.range.is_some() {
            return Err(Error::new(
                "only an edit can have `touch`, `wear`, `slider` or `range`",
                "give it `move`, `turn` or `swing`, or take that key out",
            ));
        }
        Ok(match (self.slot, self.of, self.hold) {
            (Some(slot), None, None) => Anchor::Slot(slot),
            (Some(slot), Some(of), None) => Anchor::Foreign { of, slot },
            (None, None, Some(hold)) => {
                let known = Hold::ALL.into_iter().find(|known| known.name() == hold);
                Anchor::Hold(known.ok_or_else(|| Error::unknown("hold", &hold, Hold::ALL.map(Hold::name)))?)
            }
            _ if lane.hand().is_none() => return Err(only_free(lane)),
            _ => {
                return Err(Error::new(
                    "a span must name one slot or one hold",
                    "give it either `slot` or `hold`",
                ));
            }
        })
    }

    fn edit(self) -> Result<Edit> {
        if self.hold.is_some() || self.of.is_some() {
            return Err(Error::new("an edit cannot have `hold` or `of`", "give that a span of its own"));
        }
        let scope = match (self.wear, self.slider, self.range) {
            (None, None, None) => Scope::All,
            (Some(garment), None, None) => Scope::Garment(garment),
            (None, Some(name), Some(range)) => Scope::Slider { name, range },
            _ => {
                return Err(Error::new(
                    "an edit is for one garment, or for one range of one slider",
                    "give it either `wear`, or both `slider` and `range`",
                ));
            }
        };
        let Self { slot, shift, turn, swing, .. } = self;
        Ok(Edit { slot, shift, touches: self.touch.unwrap_or(false), turn, swing, scope })
    }
}

fn only_free(lane: Lane) -> Error {
    Error::new(
        format!("a span of the {} can only leave it free or pose it", lane.name()),
        "give it `hold = \"free\"`, or else `move` or `turn`; and no `slot` or `of`",
    )
}

impl Span {
    /// Refuses one that no file may have in this lane.
    pub fn check(&self, lane: Lane) -> Result<()> {
        let Self { from, to, weight, fade_in, fade_out, .. } = *self;
        match &self.anchor {
            Anchor::Edit(edit) => edit.check(lane)?,
            Anchor::Hold(Hold::Free) => {}
            _ if lane.hand().is_none() => return Err(only_free(lane)),
            _ => {}
        }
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
        Ok(())
    }
}

impl Edit {
    fn check(&self, lane: Lane) -> Result<()> {
        let is_beyond = |vector: Option<[f32; 3]>, most: f32| {
            vector.iter().flatten().any(|it| !(-most..=most).contains(it))
        };
        let is_bad_range = matches!(self.scope, Scope::Slider { range: [none, all], .. } if none == all || !(all - none).is_finite());
        let (cause, remedy) = if self.shift.or(self.turn).or(self.swing).is_none() {
            ("an edit poses nothing", "give it `move`, `turn` or `swing`")
        } else if self.slot.is_some() && lane.hand().is_none() {
            return Err(only_free(lane));
        } else if self.slot.is_some() && self.shift.is_none() {
            ("an edit has a `slot` and no `move`", "give it `move = [0, 0, 0]`, or take the slot out")
        } else if self.touches && self.slot.is_none() {
            ("an edit has `touch` and no `slot`", "name the slot that the hand lies by")
        } else if self.swing.is_some() && lane == Lane::Root {
            ("the root has no elbow or knee to swing", "give it `move` or `turn`")
        } else if is_beyond(self.shift, Self::FURTHEST) {
            ("an edit's `move` is over 10 m, or not a number", "give it in metres")
        } else if is_beyond(self.turn, 360.0) || is_beyond(self.swing, 360.0) {
            ("an edit's angle is over 360°, or not a number", "give it in degrees, from -360 to 360")
        } else if is_bad_range {
            ("an edit's `range` leaves it no room to fade in", "give two different values of the slider")
        } else {
            return Ok(());
        };
        Err(Error::new(cause, remedy))
    }
}

/// The keys that may give a span's anchor, each with its value if this anchor has it.
pub(super) fn anchor_keys(anchor: &Anchor) -> [(&'static str, Option<Value>); 10] {
    let text = |text: &str| quoted(text).parse().unwrap_or_else(|_| text.into());
    let numbers = |all: &[f32]| Value::from(all.iter().copied().map(decimal).collect::<Array>());
    let plain = Edit::default();
    let (slot, of, hold, edit) = match anchor {
        Anchor::Slot(slot) => (Some(slot), None, None, &plain),
        Anchor::Foreign { of, slot } => (Some(slot), Some(of), None, &plain),
        Anchor::Hold(hold) => (None, None, Some(hold.name()), &plain),
        Anchor::Edit(edit) => (edit.slot.as_ref(), None, None, edit),
    };
    let (wear, slider) = match &edit.scope {
        Scope::All => (None, None),
        Scope::Garment(name) => (Some(name), None),
        Scope::Slider { name, range } => (None, Some((name, range))),
    };
    [
        ("slot", slot.map(|name| text(name))),
        ("of", of.map(|name| text(name))),
        ("hold", hold.map(text)),
        ("move", edit.shift.map(|it| numbers(&it))),
        ("touch", edit.touches.then(|| true.into())),
        ("turn", edit.turn.map(|it| numbers(&it))),
        ("swing", edit.swing.map(|it| numbers(&it))),
        ("wear", wear.map(|name| text(name))),
        ("slider", slider.map(|(name, _)| text(name))),
        ("range", slider.map(|(_, range)| numbers(range))),
    ]
}

pub(super) fn line(span: &Span) -> String {
    let keys = anchor_keys(&span.anchor).map(|(key, value)| Some(format!("{key} = {}", value?)));
    let anchor = keys.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let [from, to, weight, fade_in, fade_out] =
        [span.from, span.to, span.weight, span.fade_in, span.fade_out].map(number);
    format!(
        "    {{ {anchor}, from = {from}, to = {to}, weight = {weight}, fade_in = {fade_in}, fade_out = {fade_out} }},\n"
    )
}

#[cfg(test)]
mod tests {
    use crate::formats::markup::{parse, rewrite, write};

    const SAMPLE: &str = include_str!("../../../../../tests/formats/2.markup.toml");

    #[test]
    fn edits_are_read_back_as_they_were_written() {
        let takes = parse(SAMPLE).unwrap();
        assert_eq!(takes["toast"].spans().filter(|(_, span)| span.edit().is_some()).count(), 5);
        assert_eq!(parse(&write(&takes)).unwrap(), takes);
        assert_eq!(rewrite(Some(SAMPLE.as_bytes()), &takes).unwrap(), SAMPLE);
    }

    #[test]
    fn a_file_takes_format_2_with_its_first_edit_and_keeps_its_comments() {
        let old = "# Signed off.\nformat = 1  # keep\n\n[take.toast]\nlength = 4\nroot = [\n    # Dives.\n    { hold = 'free', from = 0, to = 1 },\n]\n";
        let mut takes = parse(old).unwrap();
        assert!(write(&takes).starts_with("format = 1\n"));
        takes.get_mut("toast").unwrap().root.extend(parse(SAMPLE).unwrap()["toast"].root.clone());
        let line =
            "    { move = [0.00, -0.02, 0.05], turn = [10.00, 0.00, 0.00], from = 1.00, to = 2.00 },\n]";
        assert_eq!(
            rewrite(Some(old.as_bytes()), &takes).unwrap(),
            old.replace("= 1  #", "= 2  #").replace("\n]", &format!("\n{line}"))
        );
    }

    #[test]
    fn a_bad_edit_is_named_by_its_line() {
        for (lane, keys, cause) in [
            ("left", "slot = 'chin', slider = 'weight', range = [0, 1]", "only an edit"),
            ("left", "move = [0, 0, 0], hold = 'free'", "cannot have `hold`"),
            ("left", "move = [0, 0, 0], slider = 'weight'", "both `slider` and `range`"),
            ("left", "move = [0, 0, 0], slider = 'weight', range = [1, 1]", "no room"),
            ("left", "move = [0, 0, 0], slider = 'weight', range = [0, inf]", "no room"),
            ("left", "move = [0, 0, 0], touch = true", "no `slot`"),
            ("left", "turn = [0, 0, 0], slot = 'chin'", "no `move`"),
            ("left", "move = [0, 25, 0]", "metres"),
            ("left", "swing = [0, nan, 0]", "degrees"),
            ("left", "move = [0, 0,5, 0]", "decimal comma"),
            ("left_leg", "move = [0, 0, 0], slot = 'chin'", "left leg"),
            ("root", "swing = [0, 0, 0]", "no elbow"),
        ] {
            let text =
                format!("format = 2\n[take.a]\nlength = 1\n{lane} = [{{ {keys}, from = 0, to = 1 }}]\n");
            let message = parse(&text).unwrap_err().to_string();
            assert!(message.starts_with("line 4") && message.contains(cause), "{message}");
        }
    }
}
