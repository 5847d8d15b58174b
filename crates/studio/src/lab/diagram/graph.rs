//! A state machine: its states on a ring, the arrow that fired, and the ways out in the order they are tried.

use std::collections::BTreeSet;
use std::f32::consts::TAU;
use std::fmt::Display;

use akimbo_life::lab::tracked::Tracked;
use akimbo_mind::machine::{Machine, Transition};
use egui::accesskit::Role;
use egui::epaint::QuadraticBezierShape;
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, Vec2, vec2};

use super::{FAINT, NOW, boxed, canvas, glow, tint};
use crate::lab::Palette;
use crate::theme;
use crate::widgets::{labelled_area, section, text};

/// With more states than this, the first stands in the middle.
const RING: usize = 4;

pub(in crate::lab) struct Graph {
    states: Vec<State>,
    /// Every pair of states that some transition joins.
    links: BTreeSet<[usize; 2]>,
    current: usize,
    /// Where each way out leads, and what it waits for.
    exits: Vec<(usize, String)>,
    /// The latest first: the states left and entered, and why.
    trail: Vec<([usize; 2], String)>,
}

struct State {
    name: String,
    colour: Color32,
    is_terminal: bool,
}

impl Graph {
    /// `trail` gives the transitions that led here, the latest first, each with the state that it left.
    pub fn new<'a, S: Clone + PartialEq + 'a, C>(
        machine: &Machine<S, C>,
        current: &S,
        trail: impl IntoIterator<Item = (usize, &'a S)>,
        palette: &Palette,
        name: impl Fn(&S) -> String,
        condition: impl Fn(&C) -> String,
    ) -> Self {
        let states = machine.states();
        let index = |state: &S| states.iter().position(|known| *known == state).unwrap_or(0);
        let label = |arrow: &Transition<S, C>| {
            let wait =
                (arrow.after > 0 || arrow.when.is_none()).then(|| format!("after {} ticks", arrow.after));
            arrow.when.iter().map(&condition).chain(wait).collect::<Vec<_>>().join(", ")
        };
        let leaving = |state: &S| machine.exits(state).map(|(_, arrow)| arrow).collect::<Vec<_>>();
        let links = states
            .iter()
            .enumerate()
            .flat_map(|(from, state)| leaving(state).into_iter().map(move |arrow| [from, index(&arrow.to)]));
        let passage = |(arrow, from): (usize, &S)| {
            machine.transitions.get(arrow).map(|arrow| ([index(from), index(&arrow.to)], label(arrow)))
        };
        let state = |state: &&S| {
            let name = name(state);
            State { colour: palette.of(&name), name, is_terminal: machine.terminal.contains(state) }
        };
        Self {
            links: links.filter(|[from, to]| from != to).collect(),
            current: index(current),
            exits: leaving(current).iter().map(|arrow| (index(&arrow.to), label(arrow))).collect(),
            trail: trail.into_iter().filter_map(passage).collect(),
            states: states.iter().map(state).collect(),
        }
    }

    pub fn tracked<S: Clone + PartialEq, C: Display>(
        machine: &Machine<S, Vec<C>>,
        tracked: &Tracked<S>,
        palette: &Palette,
        name: impl Fn(&S) -> String,
    ) -> Self {
        let trail = tracked.history.iter().map(|passage| (passage.arrow, &passage.from));
        let all = |tests: &Vec<C>| tests.iter().map(C::to_string).collect::<Vec<_>>().join(" and ");
        Self::new(machine, &tracked.cursor.state, trail, palette, name, all)
    }

    pub fn show(&self, ui: &mut Ui, name: &str, height: f32) {
        let (rect, painter) = canvas(ui, name, height);
        let boxes = self.lay_out(&painter, rect);
        let is_lit = |link: &[usize; 2]| {
            link[0] == self.current || self.trail.first().is_some_and(|(last, _)| last == link)
        };
        for link in self.links.iter().filter(|link| !is_lit(link)) {
            let age = self.trail.iter().position(|(passed, _)| passed == link);
            let colour = age.map_or(FAINT, |age| tint(NOW, 0.6 - 0.06 * age as f32));
            arrow(&painter, &boxes, *link, Stroke::new(if age.is_some() { 1.6 } else { 1.0 }, colour));
        }
        let mut badges = Vec::new();
        for &link in self.links.iter().filter(|link| link[0] == self.current) {
            let at = arrow(&painter, &boxes, link, Stroke::new(1.5, theme::WEAK));
            let orders = (1..).zip(&self.exits).filter(|(_, (to, _))| *to == link[1]);
            badges.push((at, orders.map(|(order, _)| format!("{order}")).collect::<Vec<_>>().join(",")));
        }
        if let Some((link, _)) = self.trail.first() {
            arrow(&painter, &boxes, *link, Stroke::new(2.8, NOW));
        }
        for (index, (state, &rect)) in self.states.iter().zip(&boxes).enumerate() {
            let (is_current, rounding) = (index == self.current, rect.height() / 2.0);
            if is_current {
                glow(&painter, rect, rounding, state.colour);
            }
            let fill = tint(state.colour, if is_current { 1.0 } else { 0.16 });
            let edge = tint(state.colour, 0.8);
            boxed(&painter, rect, rounding, fill, edge);
            if state.is_terminal {
                painter.rect_stroke(rect.expand(2.0), rounding + 2.0, (1.0, edge), StrokeKind::Outside);
            }
            let ink = if is_current { Color32::BLACK } else { theme::TEXT };
            text(&painter, rect.center(), Align2::CENTER_CENTER, &state.name, 13.5, ink);
        }
        for (at, orders) in badges {
            let plate = Rect::from_center_size(at, vec2(10.0 + 5.0 * orders.len() as f32, 15.0));
            painter.rect_filled(plate, 8.0, theme::HOVERED);
            text(&painter, at, Align2::CENTER_CENTER, &orders, 10.5, theme::TEXT);
        }
        if let Some((_, why)) = self.trail.first() {
            let corner = rect.left_bottom() + vec2(9.0, -6.0);
            text(&painter, corner, Align2::LEFT_BOTTOM, format!("→ {why}"), 12.0, NOW);
        }
    }

    /// The ways out, numbered as in the picture.
    pub fn list_exits(&self, ui: &mut Ui, title: &str) {
        section(ui, title);
        if self.exits.is_empty() {
            ui.weak("None: this state is terminal.");
        }
        for (order, (to, why)) in (1..).zip(&self.exits) {
            let name = if *to == self.current { "Stay" } else { &self.states[*to].name };
            self.row(ui, &format!("{order}"), *to, name, why);
        }
    }

    /// How it got here, the latest first.
    pub fn list_trail(&self, ui: &mut Ui) {
        section(ui, "How it got here");
        if self.trail.is_empty() {
            ui.weak("It began here.");
        }
        for ([from, to], why) in self.trail.iter().take(3) {
            self.row(ui, "", *to, &format!("{} → {}", self.states[*from].name, self.states[*to].name), why);
        }
    }

    fn row(&self, ui: &mut Ui, number: &str, state: usize, name: &str, why: &str) {
        let rect =
            labelled_area(ui, vec2(ui.available_width(), 13.0), Role::Label, format_args!("{name}: {why}"));
        let (painter, at) = (ui.painter(), |x: f32| rect.left_center() + vec2(x, 0.0));
        text(painter, at(12.0), Align2::RIGHT_CENTER, number, 12.0, theme::WEAK);
        let indent = if number.is_empty() { 0.0 } else { 20.0 };
        let name = text(painter, at(indent), Align2::LEFT_CENTER, name, 13.0, self.states[state].colour);
        let after = at((name.right() - rect.left() + 10.0).max(104.0));
        text(painter, after, Align2::LEFT_CENTER, why, 13.0, theme::WEAK);
    }

    /// Each state's place on the ring. States swap places while that brings linked ones nearer.
    fn seats(&self, hubs: usize) -> Vec<usize> {
        let count = self.states.len();
        let tangle = |seats: &[usize]| -> usize {
            let on_ring = self.links.iter().filter(|link| link.iter().all(|&state| state >= hubs));
            let gaps = on_ring.map(|&[from, to]| seats[from].abs_diff(seats[to]));
            gaps.map(|gap| gap.min(count - hubs - gap)).sum()
        };
        let mut seats: Vec<usize> = (0..count).collect();
        let pairs = (hubs..count).flat_map(|a| (hubs..a).map(move |b| (a, b)));
        for (a, b) in pairs.cycle().take(2 * count * count) {
            let before = tangle(&seats);
            seats.swap(a, b);
            if tangle(&seats) >= before {
                seats.swap(a, b);
            }
        }
        seats
    }

    fn lay_out(&self, painter: &Painter, rect: Rect) -> Vec<Rect> {
        let size = |state: &State| {
            let words = painter.layout_no_wrap(state.name.clone(), FontId::proportional(13.5), theme::TEXT);
            vec2(words.size().x + 24.0, 26.0)
        };
        let widest = self.states.iter().map(|state| size(state).x).fold(0.0, f32::max);
        let room = rect.with_max_y(rect.bottom() - 16.0).shrink2(vec2(widest / 2.0 + 14.0, 26.0));
        let hubs = usize::from(self.states.len() > RING);
        let seats = self.seats(hubs);
        let place = |(index, state): (usize, &State)| {
            let count = (self.states.len() - hubs) as f32;
            let turn = |place: usize| TAU * (place as f32 + if hubs == 0 { -0.5 } else { 0.0 }) / count;
            let offset = seats[index]
                .checked_sub(hubs)
                .map_or(Vec2::ZERO, |place| vec2(turn(place).sin(), -turn(place).cos()));
            (offset, size(state))
        };
        let places: Vec<(Vec2, Vec2)> = self.states.iter().enumerate().map(place).collect();
        // The ring is stretched to fill the room, whatever its number of corners.
        let bounds =
            Rect::from_points(&places.iter().map(|(offset, _)| offset.to_pos2()).collect::<Vec<_>>());
        let scale = room.size() / bounds.size().max(Vec2::splat(0.5));
        let fit = |(offset, size): &(Vec2, Vec2)| {
            Rect::from_center_size(room.center() + (offset.to_pos2() - bounds.center()) * scale, *size)
        };
        places.iter().map(fit).collect()
    }
}

/// Bends to its right, so that it parts from the arrow back, and as far as it must to miss other states.
/// Returns a point near its middle.
fn arrow(painter: &Painter, boxes: &[Rect], [from, to]: [usize; 2], stroke: Stroke) -> Pos2 {
    const SAMPLES: u8 = 80;
    let (start, end) = (boxes[from].center(), boxes[to].center());
    let curve = |bend: f32| {
        let control = start.lerp(end, 0.5) - (end - start).normalized().rot90() * bend;
        let points = [start, control, end];
        let shape = QuadraticBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, stroke);
        (0..=SAMPLES).map(|step| shape.sample(f32::from(step) / f32::from(SAMPLES))).collect::<Vec<Pos2>>()
    };
    let is_within = |index: usize, point: Pos2, margin: f32| {
        let radius = boxes[index].height() / 2.0;
        boxes[index].shrink(radius).distance_to_pos(point) < radius + margin
    };
    let is_clear = |points: &Vec<Pos2>| {
        let mut others = (0..boxes.len()).filter(|&index| index != from && index != to);
        others.all(|index| !points.iter().any(|&point| is_within(index, point, 6.0)))
    };
    let curves = [22.0, 44.0, 66.0, 90.0, -50.0, 120.0].map(curve);
    let mut points = curves.into_iter().find(is_clear).unwrap_or_else(|| curve(22.0));
    points.retain(|&point| !is_within(from, point, 2.0) && !is_within(to, point, 4.0));
    let [.., before, _, tip] = points[..] else { return start };
    let along = (tip - before).normalized() * (6.0 + 1.6 * stroke.width);
    let middle = points[points.len() / 2];
    points.retain(|point| point.distance(tip) > 0.7 * along.length());
    painter.line(points, stroke);
    let head = vec![tip, tip - along + along.rot90() * 0.42, tip - along - along.rot90() * 0.42];
    painter.add(Shape::convex_polygon(head, stroke.color, Stroke::NONE));
    middle
}
