//! The playhead that every body follows, with its buttons and keys.

use egui::{Key, Ui};

use super::menus::{key, shift};
use super::widgets::{Icon, icon_button, picker};
use super::{Menu, Menus};

const SPEEDS: [f32; 5] = [0.1, 0.25, 0.5, 1.0, 2.0];

pub(super) struct Transport {
    /// Seconds.
    time: f32,
    duration: f32,
    /// The clip's frames a second.
    rate: f32,
    pub is_playing: bool,
    pub is_looped: bool,
    pub speed: f32,
    /// The part that plays, in seconds, if not the whole clip.
    pub range: Option<(f32, f32)>,
    /// The number and the time of the last frame in which it played.
    played: Option<(u64, f64)>,
}

impl Default for Transport {
    fn default() -> Self {
        Self {
            time: 0.0,
            duration: 0.0,
            rate: 30.0,
            is_playing: true,
            is_looped: true,
            speed: 1.0,
            range: None,
            played: None,
        }
    }
}

impl Transport {
    pub fn time(&self) -> f32 {
        self.time
    }

    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// The nearest frame's time.
    pub fn snapped(&self, time: f32) -> f32 {
        ((time * self.rate).round() / self.rate).clamp(0.0, self.duration)
    }

    /// Pauses at a moment.
    pub fn seek(&mut self, time: f32) {
        (self.time, self.is_playing) = (time.clamp(0.0, self.duration), false);
    }

    /// Takes on a clip's length and rate. A clip of another length starts from its beginning.
    pub fn fit(&mut self, duration: f32, rate: f32) {
        if duration != self.duration {
            (self.time, self.range) = (0.0, None);
        }
        (self.duration, self.rate) = (duration, rate.max(1.0));
    }

    fn bounds(&self) -> (f32, f32) {
        self.range.unwrap_or((0.0, self.duration))
    }

    /// Lets the time since the last frame pass, once however often it is called in this one.
    pub fn play_on(&mut self, ctx: &egui::Context) {
        let (frame, now) = (ctx.cumulative_frame_nr(), ctx.time());
        let before = self.played.filter(|&(last, _)| last + 1 >= frame).map_or(now, |(_, then)| then);
        self.played = self.advance((now - before) as f32).then_some((frame, now));
        if self.played.is_some() {
            ctx.request_repaint();
        }
    }

    /// Lets seconds pass, and returns whether it goes on playing.
    fn advance(&mut self, seconds: f32) -> bool {
        let (from, to) = self.bounds();
        if self.is_playing && to > from {
            let time = self.time.max(from) + seconds * self.speed;
            self.is_playing = self.is_looped || time < to;
            self.time = if self.is_looped { from + (time - from) % (to - from) } else { time.min(to) };
        }
        self.is_playing && to > from
    }

    fn toggle(&mut self) {
        let (from, to) = self.bounds();
        self.is_playing = !self.is_playing;
        self.time = match self.is_playing {
            true if self.time >= to => from,
            true => self.time,
            false => self.snapped(self.time),
        };
    }

    fn step(&mut self, frames: f32) {
        self.seek(self.snapped(self.time + frames / self.rate));
    }

    pub fn menus(&mut self, menus: &mut Menus) {
        if menus.item(Menu::Play, if self.is_playing { "Pause" } else { "Play" }, key(Key::Space), true) {
            self.toggle();
        }
        let moves = [
            ("Previous frame", key(Key::ArrowLeft), -1.0),
            ("Next frame", key(Key::ArrowRight), 1.0),
            ("Back ten frames", shift(Key::ArrowLeft), -10.0),
            ("Forward ten frames", shift(Key::ArrowRight), 10.0),
            ("First frame", key(Key::Home), f32::NEG_INFINITY),
            ("Last frame", key(Key::End), f32::INFINITY),
        ];
        for (label, shortcut, frames) in moves {
            if menus.item(Menu::Play, label, shortcut, true) {
                self.step(frames);
            }
        }
        menus.gap(Menu::Play);
        menus.switch(Menu::Play, "Loop", key(Key::L), &mut self.is_looped);
        let ((from, to), now) = (self.bounds(), self.snapped(self.time));
        if menus.item(Menu::Play, "Play from here", key(Key::I), now < self.duration) {
            self.range = Some((now, if to > now { to } else { self.duration }));
        }
        if menus.item(Menu::Play, "Play up to here", key(Key::O), now > 0.0) {
            self.range = Some((if from < now { from } else { 0.0 }, now));
        }
        if menus.item(Menu::Play, "Play the whole clip", shift(Key::O), self.range.is_some()) {
            self.range = None;
        }
        menus.gap(Menu::Play);
    }

    /// The buttons, the speed and the time, for a row that runs from left to right.
    pub fn controls(&mut self, ui: &mut Ui) {
        let gap = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 1.0);
        let step = |transport: &mut Self, ui: &mut Ui, icon, name, frames| {
            if icon_button(ui, icon, name, false).clicked() {
                transport.step(frames);
            }
        };
        step(self, ui, Icon::First, "Go to the start", f32::NEG_INFINITY);
        step(self, ui, Icon::Back, "Step back", -1.0);
        let icon = if self.is_playing { Icon::Pause } else { Icon::Play };
        if icon_button(ui, icon, "Play or pause", false).clicked() {
            self.toggle();
        }
        step(self, ui, Icon::Forward, "Step forward", 1.0);
        ui.spacing_mut().item_spacing.x = gap;
        step(self, ui, Icon::Last, "Go to the end", f32::INFINITY);
        self.is_looped ^= icon_button(ui, Icon::Loop, "Repeat", self.is_looped).clicked();
        picker(ui, "Speed", 62.0, &mut self.speed, SPEEDS, |speed| format!("{speed}×"));
        let last = (self.duration * self.rate).round();
        let mut frame = (self.time * self.rate).round();
        let field = egui::DragValue::new(&mut frame).range(0.0..=last).speed(0.25).fixed_decimals(0);
        if ui.add_sized([52.0, 22.0], field).accessible_name("Frame").on_hover_text("Frame").changed() {
            self.seek(frame.round() / self.rate);
        }
        let (whole, text) = (format!("{:.2}", self.duration), format!("{:.2}", self.time));
        ui.label(egui::RichText::new(format!("{text:>0$} / {whole} s", whole.len())).monospace().weak());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_loops_within_its_range_or_stops_at_the_end_and_starts_over() {
        let mut transport = Transport::default();
        transport.fit(4.0, 30.0);
        transport.range = Some((1.0, 2.0));
        assert!(transport.advance(1.25));
        assert_eq!(transport.time(), 1.25);
        transport.is_looped = false;
        assert!(!transport.advance(5.0));
        assert_eq!(transport.time(), 2.0);
        transport.toggle();
        assert_eq!((transport.time(), transport.is_playing), (1.0, true));
    }

    #[test]
    fn steps_land_on_frames_within_the_clip() {
        let mut transport = Transport::default();
        transport.fit(1.0, 10.0);
        transport.advance(0.33);
        transport.step(1.0);
        assert_eq!((transport.time(), transport.is_playing), (0.4, false));
        transport.step(f32::INFINITY);
        assert_eq!(transport.time(), 1.0);
    }
}
