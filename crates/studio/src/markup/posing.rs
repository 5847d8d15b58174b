//! A drag of a gizmo, and the edit that it makes or changes.

use akimbo_core::contact::{Anchor, Edit, Grab, Lane, Scope, Span, tidy};
use akimbo_core::rig::Part;
use egui::{Key, Pos2, Vec2};
use glam::{Quat, Vec3};

use super::Editor;
use super::spans::{self, SpanId};
use crate::lineup::Tile;
use crate::{Studio, document::BodyId};

/// The fewest seconds over which a new edit fades in and out.
const FADE: f32 = 0.5;
/// The square of those for each metre that it moves a limb, at which that speeds up too gently to count as a jump.
const GENTLE: f32 = 1.4;
/// Metres from the skin to the middle of a palm that lies on it. The solver knows each hand's own.
const PALM: f32 = 0.02;
/// Metres over the floor under which an ankle is of a foot that stands on it, beyond its height at rest.
const PLANTED: f32 = 0.05;

/// What a gizmo does to its lane.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Gizmo {
    Move,
    /// The elbow or the knee.
    Swing,
    Turn,
}

pub(super) struct Posing {
    pub body: BodyId,
    pub lane: Lane,
    pub gizmo: Gizmo,
    grab: Grab,
    /// The markup's spans of that lane before the drag, with the one that it changes.
    spans: Vec<Span>,
    index: usize,
    is_new: bool,
    /// What is dragged, or turned about, when the drag began; and where the pointer was.
    point: Vec3,
    start: Pos2,
    last: Pos2,
    travel: Vec2,
}

impl Editor {
    /// The drag changes the edit that poses this lane on this body now, if there is one, and else makes one.
    pub fn start_posing(
        &mut self,
        tile: &Tile,
        studio: &Studio,
        (lane, gizmo): (Lane, Gizmo),
        point: Vec3,
        start: Pos2,
    ) {
        let (body, time, markup) = (tile.body(), studio.transport.time(), studio.document.markup());
        let Some(id) = tile.id else { return };
        let scope = Scope::proposed(body, &other_bodies(studio, id));
        // An edit for all that was made on another body is not this one's to change, unless it has been chosen.
        let is_its = |(id, span): &(SpanId, &Span)| {
            let is_meant =
                |edit: &Edit| edit.scope != Scope::All || scope == Scope::All || self.chosen.contains(id);
            id.0 == lane
                && span.edit().is_some_and(|edit| {
                    span.weight_at(time) * edit.scope.weight(body) > 0.999 && is_meant(edit)
                })
        };
        let known = spans::all(markup).filter(is_its).max_by_key(|(id, _)| self.chosen.contains(id));
        let mut marked = markup.clone();
        let index = known.map(|(id, _)| id.1).unwrap_or_else(|| {
            let ([from, to], edit) = (extent(studio, id, lane), Edit { scope, ..Edit::default() });
            let span =
                Span { fade_in: FADE, fade_out: FADE, ..Span::new(Anchor::Edit(edit), tidy(from), tidy(to)) };
            spans::insert(&mut marked, [(lane, span)])[0].1
        });
        let spans = marked.lane(lane).to_vec();
        let edit = spans[index].edit().cloned().unwrap_or_default();
        let grab = Grab::new(body, studio.document.animation(), time, lane, &tile.pose.joints, edit);
        self.posing = grab.map(|grab| Posing {
            body: id,
            lane,
            gizmo,
            grab,
            spans,
            index,
            is_new: known.is_none(),
            point,
            start,
            last: start,
            travel: Vec2::ZERO,
        });
    }

    /// Carries on the drag, if there is one. Escape or the right button calls it off.
    pub fn follow_posing(&mut self, tile: &Tile, studio: &mut Studio) {
        let Some(mut posing) = self.posing.take_if(|posing| Some(posing.body) == tile.id) else { return };
        let (pointer, modifiers, is_escaped) = tile
            .pane
            .response
            .ctx
            .input(|input| (input.pointer.clone(), input.modifiers, input.key_pressed(Key::Escape)));
        if is_escaped || pointer.secondary_pressed() {
            return studio.document.cancel_drag();
        }
        if let Some(at) = pointer.latest_pos().filter(|&at| at != posing.last) {
            posing.travel +=
                (at - std::mem::replace(&mut posing.last, at)) * if modifiers.shift { 0.2 } else { 1.0 };
            let (label, edit) = posing.edit(tile, self.is_sticking != modifiers.command);
            let (lane, index, mut spans) = (posing.lane, posing.index, posing.spans.clone());
            if posing.is_new {
                let metres = edit.shift.map_or(0.0, |shift| Vec3::from(shift).length());
                let fade = ((GENTLE * metres).sqrt() * 10.0).ceil() / 10.0;
                (spans[index].fade_in, spans[index].fade_out) = (fade.max(FADE), fade.max(FADE));
            }
            spans[index].anchor = Anchor::Edit(edit);
            self.reshape(&mut studio.document, label, |markup| {
                *markup.lane_mut(lane) = spans;
                vec![(lane, index)]
            });
        }
        studio.messages.hint(
            "Shift for finer steps  ·  Ctrl leaves the surface, or keeps to it  ·  Escape calls it off",
        );
        self.posing = pointer.primary_down().then_some(posing);
    }
}

impl Posing {
    /// With the name of its undo step.
    fn edit(&self, tile: &Tile, sticks: bool) -> (&'static str, Edit) {
        let pane = &tile.pane;
        let (seen, moved) = (
            pane.project(self.point).unwrap_or(self.start),
            self.point + pane.across(self.travel, self.point),
        );
        match (self.gizmo, self.lane) {
            (Gizmo::Swing, _) => ("Swing limb", self.grab.swung(moved)),
            (Gizmo::Turn, _) => {
                let angle = (self.start + self.travel - seen).angle() - (self.start - seen).angle();
                (
                    "Turn",
                    self.grab
                        .turned(Quat::from_axis_angle((self.point - pane.camera.eye()).normalize(), angle)),
                )
            }
            (Gizmo::Move, Lane::Hand(side)) => {
                let is_other = |part: Part| !matches!(part, Part::Arm(own, _) if own == side);
                let skin = sticks.then(|| tile.skin_where(seen + self.travel, is_other)).flatten();
                let (to, on) =
                    skin.map_or((moved, None), |skin| (skin.posed + skin.normal * PALM, skin.part));
                ("Move hand", self.grab.moved(to, on))
            }
            (Gizmo::Move, Lane::Leg(side)) => {
                let body = tile.body();
                let rest =
                    body.humanoid().map_or(0.0, |rig| body.skeleton().position(rig.legs[side.index()].end).y);
                // Seen from its own height the floor is a line, along which the foot then goes.
                let ray = pane.ray(seen + self.travel);
                let over = Some(ray.origin + ray.direction * (self.point.y - ray.origin.y) / ray.direction.y);
                let over = over
                    .filter(|_| ray.direction.y < -0.15 && ray.origin.y > self.point.y)
                    .unwrap_or(moved.with_y(self.point.y));
                (
                    "Move foot",
                    self.grab.moved(if sticks && self.point.y < rest + PLANTED { over } else { moved }, None),
                )
            }
            (Gizmo::Move, Lane::Root) => ("Shift hips", self.grab.moved(moved, None)),
        }
    }
}

pub(super) fn other_bodies(studio: &Studio, own: BodyId) -> Vec<akimbo_core::Body> {
    studio.document.bodies().iter().filter(|test| test.id != own).map(|test| test.body.clone()).collect()
}

/// How long a new edit lasts: through the playing range; or else through the contact and the faults that its lane has at the
/// playhead; or else, as a key, for no time.
fn extent(studio: &Studio, body: BodyId, lane: Lane) -> [f32; 2] {
    /// Seconds between two of `check`'s samples, within which a fault may have begun.
    const SAMPLED: f32 = 1.0 / 6.0;
    let (now, length) = (studio.transport.time(), studio.transport.duration());
    if let Some((from, to)) = studio.transport.range.filter(|(from, to)| (*from..=*to).contains(&now)) {
        return [from, to];
    }
    let faults = studio.lineup.latest_findings(body).iter().filter(|it| it.lane() == Some(lane));
    let faults = faults.map(|it| [(it.from - SAMPLED).max(0.0), (it.to + SAMPLED).min(length)]);
    let contacts =
        studio.lineup.contact_runs().iter().filter(|run| run.lane == lane).map(|run| [run.from, run.to]);
    let mut all: Vec<[f32; 2]> = faults.chain(contacts).collect();
    // Each that reaches into what has been taken so far is taken too.
    let mut extent = [now; 2];
    while let Some(next) = all.iter().position(|[from, to]| *from <= extent[1] && extent[0] <= *to) {
        let [from, to] = all.swap_remove(next);
        extent = [extent[0].min(from), extent[1].max(to)];
    }
    extent
}
