//! Writes a clip's markup from the marks on its hands' keys.

use std::fmt::Write;

use akimbo_core::rig::Side;

use super::gesture::Gesture;
use super::script::Script;

/// What a hand is doing, for other bodies to keep.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Anchor {
    Slot(&'static str),
    /// A slot of the partner's.
    Partner(&'static str),
    /// `world` or `spacing`.
    Hold(&'static str),
}

pub fn write(script: &Script) -> String {
    let mut text =
        format!("format = 1\n\n[take.\"{}\"]\nlength = {:.2}\n", script.name, script.timing.length);
    if script.timing.looped {
        text += "loop = true\n";
    }
    for side in Side::BOTH {
        let mut spans =
            [0, 1].map(|layer| spans(&script.hands[side as usize], layer, script.timing.length)).concat();
        spans.sort_by(|a, b| a.from.total_cmp(&b.from));
        let lines: String = spans.iter().map(|span| span.line(side)).collect();
        let _ = writeln!(text, "{} = [{}{lines}]", side.name(), if spans.is_empty() { "" } else { "\n" });
    }
    text
}

#[derive(Clone, Copy)]
struct Span {
    mark: Anchor,
    from: f32,
    to: f32,
    fades: [f32; 2],
}

/// One span for each run of keys with the same mark. It fades while the hand travels to and from them, so
/// the weights of neighbouring spans sum to 1.
fn spans(gesture: &Gesture, layer: usize, length: f32) -> Vec<Span> {
    let keys = (0..=gesture.keys.len() as isize).map(|index| gesture.nth(index));
    let marks: Vec<_> =
        keys.map(|key| (gesture.reaches[key.reach].marks[layer], key.time.min(length))).collect();
    let runs: Vec<_> = marks.chunk_by(|a, b| a.0 == b.0).collect();
    let span = |index: usize| {
        let ends = |index: usize| (runs[index][0].1, runs[index][runs[index].len() - 1].1);
        let (from, to) = ends(index);
        let before = index.checked_sub(1).map_or(from, |index| ends(index).1);
        let after = runs.get(index + 1).map_or(to, |run| run[0].1);
        Some(Span { mark: runs[index][0].0?, from, to, fades: [from - before, after - to] })
    };
    (0..runs.len()).filter_map(span).collect()
}

impl Span {
    fn line(&self, side: Side) -> String {
        let sided = |slot: &str| slot.replace("same", side.name()).replace("other", side.other().name());
        let what = match self.mark {
            Anchor::Slot(slot) => format!("slot = \"{}\"", sided(slot)),
            Anchor::Partner(slot) => format!("slot = \"{}\", of = \"partner\"", sided(slot)),
            Anchor::Hold(hold) => format!("hold = \"{hold}\""),
        };
        let Self { from, to, fades: [fade_in, fade_out], .. } = self;
        format!(
            "    {{ {what}, from = {from:.2}, to = {to:.2}, fade_in = {fade_in:.2}, fade_out = {fade_out:.2} }},\n"
        )
    }
}
