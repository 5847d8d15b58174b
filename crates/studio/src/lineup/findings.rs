//! The findings of `check` as a list, and going to one.

use akimbo_core::audit::{Finding, Kind};
use akimbo_core::contact::Lane;
use egui::{Color32, Key, Ui, vec2};

use super::Framing;
use crate::document::BodyId;
use crate::menus::key;
use crate::{Menu, Menus, Studio, theme, widgets};

/// Points: a row's height, and the size of its first line.
const ROW: f32 = 38.0;
const SIZE: f32 = 13.5;
pub(crate) const STALE: &str = "The markup was written for a clip of another length";

/// Those of these bodies that have been measured.
pub(super) fn of(studio: &Studio, bodies: impl IntoIterator<Item = BodyId>) -> Vec<(BodyId, Finding)> {
    let own = |id| studio.lineup.findings(id).unwrap_or_default().iter().map(move |one| (id, one.clone()));
    bodies.into_iter().flat_map(own).collect()
}

/// Every body's, faults first and then in the line-up's order.
fn all(studio: &Studio) -> Vec<(BodyId, Finding)> {
    let mut all = of(studio, studio.document.bodies().iter().map(|test| test.id));
    all.sort_by_key(|(_, finding)| !finding.kind.is_fault());
    all
}

pub(super) fn colour(finding: &Finding) -> Color32 {
    if finding.kind.is_fault() { theme::FAULT } else { theme::GOLD }
}

/// Whether the overlay of penetration shows it.
pub(super) fn is_marked(finding: &Finding) -> bool {
    finding.kind.is_sunk() || finding.kind == Kind::LostSupport
}

/// What the camera should be on.
pub(super) fn framing(finding: &Finding) -> Framing {
    match finding.lane().filter(|_| finding.kind.is_fault()) {
        Some(_) if finding.kind == Kind::UpperArmSunk => Framing::Torso,
        Some(Lane::Hand(side)) => Framing::Hand(side),
        _ => Framing::Body,
    }
}

/// Such as "sumo, 1.20 s: left hand sunk 34 mm at hip.side.left".
pub(super) fn describe(studio: &Studio, id: BodyId, finding: &Finding) -> String {
    format!("{}: {}", place(studio, id, finding), finding.describe())
}

fn place(studio: &Studio, id: BodyId, finding: &Finding) -> String {
    let body = studio.document.body(id).map_or("", |test| &test.name);
    format!("{body}, {:.2} s", finding.time)
}

/// Selects its body, pauses at its worst frame, and has the gallery frame it.
pub(super) fn visit(studio: &mut Studio, id: BodyId, finding: &Finding) {
    studio.document.select(id);
    studio.transport.seek(finding.time);
    studio.messages.tell(describe(studio, id, finding));
    (studio.lineup.visited, studio.lineup.current) = (Some(finding.clone()), Some((id, finding.clone())));
}

pub(super) fn is_current(studio: &Studio, id: BodyId, finding: &Finding) -> bool {
    studio.lineup.current.as_ref().is_some_and(|(own, current)| (*own, current) == (id, finding))
}

/// The commands that go to the previous or the next finding, and by how much the chosen one moves.
pub(crate) fn step(menus: &mut Menus) -> Option<isize> {
    let previous = menus.item(Menu::Play, "Previous finding", key(Key::OpenBracket), true);
    menus
        .item(Menu::Play, "Next finding", key(Key::CloseBracket), true)
        .then_some(1)
        .or(previous.then_some(-1))
}

/// The one that is a `step` from the current one, which is `at` a place. It tells the user if there is none.
pub(crate) fn stepped<'a, T>(
    all: &'a [T],
    at: Option<usize>,
    step: isize,
    is_checked: bool,
    studio: &mut Studio,
) -> Option<&'a T> {
    if all.is_empty() {
        studio.messages.tell(if is_checked { "There are no findings" } else { "The check has not finished" });
    }
    all.get(at.map_or(step.min(0), |at| at as isize + step).rem_euclid(all.len().max(1) as isize) as usize)
}

pub(super) fn menus(menus: &mut Menus, studio: &mut Studio) {
    if let Some(step) = step(menus) {
        let all = all(studio);
        let at = all.iter().position(|(id, finding)| is_current(studio, *id, finding));
        let is_checked =
            studio.document.bodies().iter().all(|test| studio.lineup.findings(test.id).is_some());
        if let Some((id, finding)) = stepped(&all, at, step, is_checked, studio) {
            visit(studio, *id, finding);
        }
    }
    for (name, page, step) in [("Previous body", Key::PageUp, -1), ("Next body", Key::PageDown, 1)] {
        let (bodies, selected) = (studio.document.bodies(), studio.document.selected().id);
        if menus.item(Menu::Play, name, key(page), bodies.len() > 1) {
            let at = bodies.iter().position(|test| test.id == selected).unwrap_or(0) as isize;
            studio.document.select(bodies[(at + step).rem_euclid(bodies.len() as isize) as usize].id);
        }
    }
}

/// A line that sums the findings up, over one row for each. It takes the height that is left.
pub(crate) fn findings_list(ui: &mut Ui, studio: &mut Studio) {
    studio.lineup.follow(&studio.document);
    let all = all(studio);
    summary(ui, studio, &all);
    rows(ui, &all, |ui, (id, finding)| {
        if row(ui, finding, &place(studio, *id, finding), is_current(studio, *id, finding)) {
            visit(studio, *id, finding);
        }
    });
}

/// A list that scrolls, in which `show` adds a [`row`] for each that is in view.
pub(crate) fn rows<T>(ui: &mut Ui, all: &[T], mut show: impl FnMut(&mut Ui, &T)) {
    ui.spacing_mut().item_spacing.y = 1.0;
    let list = egui::ScrollArea::vertical().id_salt("findings").auto_shrink(false).min_scrolled_height(ROW);
    list.show_rows(ui, ROW, all.len(), |ui, rows| all[rows].iter().for_each(|one| show(ui, one)));
}

/// `place` says whose it is, and when. Returns whether it was clicked.
pub(crate) fn row(ui: &mut Ui, finding: &Finding, place: &str, is_current: bool) -> bool {
    let name = format!("{place}: {}", finding.describe());
    let (rect, response) = widgets::button_area(ui, vec2(ui.available_width(), ROW), &name, is_current);
    let painter = ui.painter();
    if is_current || response.hovered() || response.has_focus() {
        let fill = if is_current { theme::CHOSEN } else { theme::RAISED };
        painter.rect_filled(rect, theme::ROUNDING, fill);
    }
    painter.circle_filled(rect.left_top() + vec2(9.0, 11.0), 3.5, colour(finding));
    let what = Finding { slot: None, ..finding.clone() }.describe();
    let slot = finding.slot.as_ref().map_or(String::new(), |slot| format!(", {slot}"));
    let quiet = if is_current { theme::TEXT } else { theme::WEAK };
    let [first, second] = lines(painter, &what, &format!("{place}{slot}"), rect.width() - 22.0);
    for (text, size, colour, down) in [(first, SIZE, theme::TEXT, 3.0), (second, 12.0, quiet, 20.0)] {
        let line = widgets::line(painter, &text, size, rect.width() - 22.0);
        painter.galley(rect.min + vec2(19.0, down), line, colour);
    }
    response.on_hover_text(&name).clicked()
}

/// Words that the first line has no room for start the second, so that the figure at their end is never cut off.
pub(super) fn lines(painter: &egui::Painter, what: &str, place: &str, width: f32) -> [String; 2] {
    let mut cuts = [what.len()].into_iter().chain(what.rmatch_indices(' ').map(|(at, _)| at));
    // A number keeps its unit.
    let fits = |&at: &usize| {
        !what[at..].starts_with(" mm") && !widgets::line(painter, &what[..at], SIZE, width).elided
    };
    let (first, rest) = what.split_at(cuts.find(fits).unwrap_or(what.len()));
    [
        first.to_owned(),
        if rest.is_empty() { place.to_owned() } else { format!("{}  ·  {place}", rest.trim_start()) },
    ]
}

fn summary(ui: &mut Ui, studio: &mut Studio, all: &[(BodyId, Finding)]) {
    let (bodies, animation) = (studio.document.bodies(), studio.document.animation());
    let measured = bodies.iter().filter(|test| studio.lineup.findings(test.id).is_some()).count();
    if studio.document.markup().is_stale(animation.clip()) {
        ui.colored_label(theme::FAULT, STALE);
    }
    if studio.document.character().humanoid().is_none() {
        ui.weak("Only a humanoid can be checked");
    } else if measured < bodies.len() && studio.lineup.workers.is_cancelled() {
        if ui.button("Check again").clicked() {
            studio.lineup.workers.resume();
        }
    } else if measured < bodies.len() {
        ui.weak(format!("Checking: {measured} of {} done", bodies.len()));
    } else if all.is_empty() {
        ui.colored_label(theme::GOOD, "Clean on every body");
    } else {
        tally(ui, all.iter().map(|(_, finding)| finding));
    }
}

/// Such as "2 faults, 1 warning".
pub(crate) fn tally<'a>(ui: &mut Ui, all: impl ExactSizeIterator<Item = &'a Finding>) {
    let (count, faults) = (all.len(), all.filter(|finding| finding.kind.is_fault()).count());
    let counts = [(faults, "fault"), (count - faults, "warning")].into_iter().filter(|kind| kind.0 > 0);
    let text = counts.map(|(number, noun)| widgets::counted(number, noun)).collect::<Vec<_>>().join(", ");
    ui.colored_label(if faults > 0 { theme::FAULT } else { theme::GOLD }, text);
}
