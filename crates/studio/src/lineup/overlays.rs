//! What can be drawn over a body: its slots and their zones, its skeleton, its hands' paths, and where it sinks or floats.

use akimbo_core::Correction;
use akimbo_core::audit::{Finding, Kind, Sunk, Tolerances};
use akimbo_core::body::{Slot, SlotId};
use akimbo_core::contact::{Grab, Lane};
use akimbo_core::rig::Side;
use akimbo_render::Dot;
use egui::{Align2, Color32, Key, Pos2, Shape, Stroke, vec2};

use super::member::Member;
use super::{Entry, Tile};
use crate::{Pane, theme, widgets};

/// Seconds of a hand's path that are drawn, either side of the playhead.
const TRAIL: f32 = 1.0;
/// Millimetres. Shallower than this is skin on skin.
const GRAZE: f32 = 2.0;
/// Points of the screen to a metre, beyond which dots stop growing.
const NEAR: f32 = 380.0;
/// Under light lines, so that they read on any ground.
const SHADE: Color32 = Color32::from_black_alpha(120);

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Overlays {
    pub ghost: bool,
    pub slots: bool,
    pub zones: bool,
    pub skeleton: bool,
    pub paths: bool,
    pub penetration: bool,
}

impl Overlays {
    /// Each with its name, its key and what it shows.
    pub(super) fn switches(&mut self) -> [(&mut bool, &'static str, Key, &'static str); 6] {
        [
            (&mut self.ghost, "Ghost", Key::G, "The arms as they would be without correction"),
            (&mut self.slots, "Slots", Key::T, "Every slot; those that steer a hand are gold"),
            (&mut self.zones, "Zones", Key::Z, "How far the slots that steer a hand reach"),
            (&mut self.skeleton, "Skeleton", Key::K, "The joints"),
            (&mut self.paths, "Hand paths", Key::P, "Each palm, a second before and after"),
            (
                &mut self.penetration,
                "Penetration",
                Key::N,
                "Points that are inside the body or under the floor, and supports that float",
            ),
        ]
    }

    /// Paints all but the dots, which the renderer draws so that the body hides them.
    pub(super) fn paint(&self, tile: &Tile, entry: &Entry, member: &mut Member, time: f32, sunk: &[Sunk]) {
        let has_hands = entry.body.humanoid().is_some();
        if self.ghost && has_hands && entry.level != Correction::Off {
            let uncorrected = member.playback(Correction::Off).pose(time);
            member.arms().paint(&tile.pane, &uncorrected, &tile.pose);
        }
        if self.skeleton {
            skeleton(tile);
        }
        if self.paths && has_hands {
            paths(tile, &member.path(entry.level, time - TRAIL, time + TRAIL), time);
        }
        let pointed = tile.pane.response.hover_pos().filter(|_| self.slots).and_then(|at| tile.slot_at(at));
        if self.zones {
            for side in Side::BOTH.into_iter().filter(|_| has_hands) {
                for (slot, weight) in member.results.clip.animation.steering(side, time) {
                    zone(tile, slot, theme::hand(side).gamma_multiply(weight.clamp(0.0, 1.0)));
                }
            }
            pointed.into_iter().for_each(|slot| zone(tile, slot, Color32::WHITE));
        }
        depths(tile, sunk);
        if self.penetration
            && let Some(Ok(audit)) = member.results.audit(entry.level)
        {
            audit
                .findings
                .iter()
                .filter_map(|finding| lost_support(finding, time))
                .for_each(|it| gap(tile, it));
        }
        if let Some((slot, at)) = pointed.and_then(|slot| Some((slot, tile.slot_on_screen(slot)?))) {
            let name = &tile.body().character().slots()[slot.index()].name;
            tile.pane.painter.circle_stroke(at, 6.0, Stroke::new(1.5, Color32::WHITE));
            widgets::tag(&tile.pane.painter, at - vec2(0.0, 10.0), Align2::CENTER_BOTTOM, name, theme::TEXT);
        }
    }
}

fn is_fault(sunk: &Sunk) -> bool {
    Tolerances::default().depth(sunk.kind).is_some_and(|mm| sunk.mm > mm)
}

/// Red beyond what `check` lets pass, and gold within it.
pub(super) fn sunk_dots(sunk: &[Sunk]) -> impl Iterator<Item = Dot> {
    sunk.iter().filter(|sunk| sunk.mm > GRAZE).map(|sunk| Dot {
        center: sunk.point,
        radius: if is_fault(sunk) { 0.0095 } else { 0.006 },
        color: if is_fault(sunk) { [255, 40, 50, 255] } else { theme::GOLD.to_array() },
        hidden_opacity: 0.9,
    })
}

/// A dot that keeps its size on screen once the camera is near, so that it never hides what it marks.
pub(super) fn kept_small(dot: Dot, pane: &Pane) -> Dot {
    let radius = dot.radius * (NEAR / pane.points_per_metre(dot.center)).min(1.0);
    // The renderer hides a dot by how many of its radii it lies under the skin.
    let lift = (pane.camera.eye() - dot.center).normalize_or_zero() * 1.5 * (dot.radius - radius);
    Dot { center: dot.center + lift, radius, ..dot }
}

/// The deepest fault of each limb and of the trunk, in millimetres.
fn depths(tile: &Tile, sunk: &[Sunk]) {
    let mut taken = egui::Rect::NOTHING;
    // In Markup a gizmo stands on each of these.
    let joints = tile
        .body()
        .humanoid()
        .into_iter()
        .flat_map(|rig| Lane::ALL.map(|lane| Grab::points(rig, lane, &tile.pose.joints)));
    let grips: Vec<Pos2> = joints
        .flat_map(|(end, middle)| [Some(end), middle])
        .filter_map(|it| tile.pane.project(it?))
        .collect();
    for lane in Lane::ALL {
        let faults = sunk.iter().filter(|sunk| sunk.lane() == lane && is_fault(sunk));
        let deepest = faults.max_by(|a, b| a.mm.total_cmp(&b.mm));
        if let Some((sunk, at)) = deepest.and_then(|sunk| Some((sunk, tile.pane.project(sunk.point)?))) {
            let mut at = at + vec2(0.0, 0.11 * tile.pane.points_per_metre(sunk.point) + 6.0);
            if taken.expand2(vec2(taken.width() / 2.0, taken.height())).contains(at) {
                at.y = taken.bottom() + 2.0;
            }
            while grips
                .iter()
                .any(|grip| (grip.x - at.x).abs() < 36.0 && (-8.0..30.0).contains(&(grip.y - at.y)))
            {
                at.y += 4.0;
            }
            let depth = format!("{:.0} mm", sunk.mm);
            taken = widgets::tag(&tile.pane.painter, at, Align2::CENTER_TOP, &depth, theme::FAULT);
        }
    }
}

/// The lowest point of a support that has left the floor and its millimetres over that, in the finding's worst frame.
pub(super) fn lost_support(finding: &Finding, time: f32) -> Option<(glam::Vec3, f32)> {
    /// Seconds: half a frame of `check`'s.
    const SAME_FRAME: f32 = 1.0 / 60.0;
    let is_shown = finding.kind == Kind::LostSupport && (finding.time - time).abs() < SAME_FRAME;
    Some((finding.point.filter(|_| is_shown)?.into(), finding.mm))
}

/// A line from a point down to the floor, with its length.
fn gap(tile: &Tile, (point, mm): (glam::Vec3, f32)) {
    let (painter, floor) = (&tile.pane.painter, point.with_y(point.y - mm / 1000.0));
    let Some((top, foot)) = tile.pane.project(point).zip(tile.pane.project(floor)) else { return };
    painter.line_segment([top, foot], Stroke::new(2.0, theme::FAULT));
    painter.circle(top, 3.5, theme::FAULT, Stroke::new(1.0, SHADE));
    painter.hline(foot.x - 7.0..=foot.x + 7.0, foot.y, Stroke::new(2.0, theme::FAULT));
    widgets::tag(painter, top - vec2(0.0, 8.0), Align2::CENTER_BOTTOM, &format!("{mm:.0} mm"), theme::FAULT);
}

/// The edge, beyond which the slot leaves a hand alone, and the core, in which it has its full weight.
fn zone(tile: &Tile, slot: SlotId, colour: Color32) {
    let (position, painter) = (tile.pose.slot(slot), &tile.pane.painter);
    let Some(centre) = tile.pane.project(position) else { return };
    let radius = tile.body().character().slots()[slot.index()].zone * tile.pane.points_per_metre(position);
    painter.circle(centre, radius, colour.gamma_multiply(0.03), Stroke::new(1.0, colour.gamma_multiply(0.7)));
    painter.circle(centre, radius * Slot::CORE, colour.gamma_multiply(0.08), Stroke::new(1.5, colour));
}

fn skeleton(tile: &Tile) {
    let (painter, project, skeleton) = (&tile.pane.painter, tile.pane.projector(), tile.body().skeleton());
    let places: Vec<Option<Pos2>> =
        tile.pose.joints.iter().map(|joint| project(joint.translation.into())).collect();
    let hips = tile.body().humanoid().map(|rig| rig.hips);
    for &(joint, parent) in skeleton.links() {
        // What carries the hips is no bone.
        let parent = parent.filter(|_| hips.is_none_or(|hips| !skeleton.is_under(hips, joint)));
        if let Some((head, tail)) =
            parent.and_then(|parent| places[parent.index()]).zip(places[joint.index()])
        {
            let along = tail - head;
            let (waist, across) =
                (head + 0.15 * along, along.normalized().rot90() * (0.09 * along.length()).min(5.0));
            if along.length() > 1.5 {
                let corners = vec![head, waist + across, tail, waist - across];
                painter.add(Shape::convex_polygon(corners, Color32::from_white_alpha(215), Stroke::NONE));
            }
            painter.circle(tail, (0.07 * along.length()).clamp(0.8, 2.6), theme::CHOSEN, Stroke::NONE);
        }
    }
}

/// A dot for each thirtieth of a second, so that their spacing shows the speed. What is to come is fainter.
fn paths(tile: &Tile, path: &[(f32, [glam::Vec3; 2])], now: f32) {
    let (painter, project) = (&tile.pane.painter, tile.pane.projector());
    for side in Side::BOTH {
        let points: Vec<(f32, Pos2)> =
            path.iter().filter_map(|&(time, palms)| Some((time, project(palms[side.index()])?))).collect();
        let strength =
            |time: f32| (1.3 - (time - now).abs() / TRAIL).min(1.0) * if time > now { 0.6 } else { 1.0 };
        for (width, colour) in [(3.5, SHADE), (1.8, theme::hand(side))] {
            for pair in points.windows(2) {
                let colour = colour.gamma_multiply(strength(pair[1].0));
                painter.line_segment([pair[0].1, pair[1].1], Stroke::new(width, colour));
                painter.circle_filled(pair[1].1, 0.5 * width + 1.0, colour);
            }
        }
    }
}
