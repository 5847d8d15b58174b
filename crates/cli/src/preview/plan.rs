//! Decides which panels a preview has.

use std::sync::Arc;

use akimbo_core::contact::{Animation, Correction};
use akimbo_render::framing::{Focus, Playback, ShapedBody, Shot};
use rayon::prelude::*;

use super::sheet::{Panel, Tone};
use super::values::Angle;
use super::viewpoint::{Pair, moments, telling_angle, telling_moment};

/// Radians. Without a reason for another angle, a slight turn shows a body's depth, and its right hand.
const SLIGHT_TURN: f32 = -0.4;

/// What the panels show of a clip.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Timing {
    Playing,
    /// The moment at which the correction matters most.
    Telling,
    At(f32),
    /// This many moments, side by side.
    Strip(u32),
}

pub(super) struct Plan<'a> {
    /// Each list holds at least one, with the name for its captions.
    pub clips: &'a [(String, Animation)],
    pub bodies: &'a [(String, Arc<ShapedBody>)],
    /// Empty to have one chosen.
    pub angles: &'a [Angle],
    /// Seconds of each clip that were cut off before what is shown.
    pub start: f32,
    pub timing: Timing,
    pub focus: Focus,
    pub correction: Correction,
}

impl Plan<'_> {
    /// The first clip on `neutral`, and on the first body without and with correction.
    pub fn comparison(&self, neutral: &Arc<ShapedBody>) -> Vec<Panel> {
        let ((_, animation), (name, shaped)) = (&self.clips[0], &self.bodies[0]);
        let [authored, before] =
            [neutral, shaped].map(|shaped| Playback::new(shaped, animation, Correction::Off));
        let after = Playback::new(shaped, animation, self.correction);
        let (pair, duration) = ([&*before, &*after], animation.duration());
        let time = self.times(&[pair], animation)[0];
        let angle = self.angles.first().map_or_else(
            || telling_angle(pair, time.unwrap_or_else(|| telling_moment(&[pair], duration))),
            |angle| angle.radians,
        );
        let times = time.map_or_else(|| moments(duration), |time| vec![time]);
        let shot = |playback| Shot::new(playback, &times, duration, self.focus, angle);
        // Before and after share one camera, so that only the arms differ between them.
        let (first, shared) = (shot(&authored), shot(&after).with(&shot(&before)));
        let last = match self.correction {
            Correction::Off => (format!("{name}, correction off"), Tone::Plain),
            _ if animation.plays_as_keyed(&shaped.body) => (format!("{name}, as keyed"), Tone::Plain),
            _ => (format!("{name}, corrected"), Tone::Corrected),
        };
        let panel = |playback: Arc<Playback>, shot, (caption, tone)| {
            Panel::new((&*playback).into(), time, shot, caption, tone)
        };
        let mut panels = vec![
            panel(authored, first, ("neutral".into(), Tone::Plain)),
            panel(before, shared, (format!("{name}, uncorrected"), Tone::Fault)),
            panel(after, shared, last),
        ];
        Shot::match_up(panels.iter_mut().map(|panel| &mut panel.shot));
        panels
    }

    /// One corrected panel for each clip, angle, body and moment, in that order of nesting.
    pub fn gallery(&self) -> Vec<Panel> {
        self.clips.par_iter().flat_map(|(name, animation)| self.panels_of(name, animation)).collect()
    }

    pub fn columns(&self) -> u32 {
        let strip = if let Timing::Strip(count) = self.timing { count as usize } else { 1 };
        columns(&[strip, self.bodies.len(), self.angles.len(), self.clips.len()])
    }

    fn panels_of(&self, clip: &str, animation: &Animation) -> Vec<Panel> {
        let perform = |(_, shaped): &(_, _)| {
            [Correction::Off, self.correction].map(|level| Playback::new(shaped, animation, level))
        };
        let playbacks: Vec<[Arc<Playback>; 2]> = self.bodies.par_iter().map(perform).collect();
        let pairs: Vec<Pair> = playbacks.iter().map(|[before, after]| [&**before, &**after]).collect();
        let (times, duration) = (self.times(&pairs, animation), animation.duration());
        let framed = times.iter().copied().collect::<Option<Vec<f32>>>().unwrap_or_else(|| moments(duration));
        let chosen = [Angle { name: String::new(), radians: SLIGHT_TURN }];
        let mut panels = Vec::new();
        for angle in if self.angles.is_empty() { &chosen } else { self.angles } {
            for ((body, _), [_, playback]) in self.bodies.iter().zip(&playbacks) {
                let shot = Shot::new(playback, &framed, duration, self.focus, angle.radians);
                for (index, &time) in times.iter().enumerate() {
                    let caption =
                        self.caption([clip, body, &angle.name], time.filter(|_| times.len() > 1), index == 0);
                    let tone = if index == 0 { Tone::Plain } else { Tone::Minor };
                    panels.push(Panel::new((&**playback).into(), time, shot, caption, tone));
                }
            }
        }
        Shot::match_up(panels.iter_mut().map(|panel| &mut panel.shot));
        panels
    }

    /// Names what tells a panel from the others. Of a strip, only the first panel needs more than its time.
    fn caption(&self, [clip, body, angle]: [&str; 3], time: Option<f32>, first: bool) -> String {
        let lists = [(clip, self.clips.len()), (body, self.bodies.len()), (angle, self.angles.len())];
        let words: Vec<&str> = lists.iter().filter(|list| first && list.1 > 1).map(|list| list.0).collect();
        match time {
            _ if !words.is_empty() => words.join(", "),
            Some(time) => format!("{:.2} s", self.start + time),
            None => body.to_owned(),
        }
    }

    /// A time for each panel of one body; `None` for a panel that plays.
    fn times(&self, pairs: &[Pair], animation: &Animation) -> Vec<Option<f32>> {
        let duration = animation.duration();
        match self.timing {
            Timing::Playing => vec![None],
            Timing::Telling | Timing::Strip(1) => vec![Some(telling_moment(pairs, duration))],
            Timing::At(time) => vec![Some(time)],
            Timing::Strip(count) => strip_times(count, duration),
        }
    }
}

/// The middles of equal parts: the ends of a gesture, and of a loop, are the same pose.
pub(super) fn strip_times(count: u32, duration: f32) -> Vec<Option<f32>> {
    (0..count).map(|part| Some(duration * (part as f32 + 0.5) / count as f32)).collect()
}

/// The length of the innermost list that has more than one item, so that it fills a row.
pub(super) fn columns(lengths: &[usize]) -> u32 {
    /// A single list that is longer than this wraps into a block.
    const LONGEST_ROW: u32 = 8;
    let mut lists = lengths.iter().filter(|&&length| length > 1).map(|&length| length as u32);
    match (lists.next(), lists.next()) {
        (Some(only), None) if only > LONGEST_ROW => only.div_ceil(only.div_ceil((3 * only).isqrt() + 1)),
        (innermost, _) => innermost.unwrap_or(1),
    }
}
