//! What `check` finds in a scene, as a list and on the timeline, and going to one.

use akimbo_core::Result;
use akimbo_core::audit::{Finding, Settings, audit_scene};
use akimbo_core::contact::{Performance, Scene};
use egui::Ui;

use super::open_scene::OpenScene;
use super::staging::Staging;
use super::view::SceneView;
use crate::lineup::{Axis, findings, mark};
use crate::{Menus, Studio, theme, widgets};

#[derive(Debug, Clone, PartialEq)]
pub(super) struct SceneFinding {
    /// The actor's name.
    actor: String,
    /// Its point is in the world.
    pub finding: Finding,
}

impl SceneFinding {
    fn place(&self) -> String {
        format!("{}, {:.2} s", self.actor, self.finding.time)
    }

    fn describe(&self) -> String {
        format!("{}: {}", self.place(), self.finding.describe())
    }
}

/// Faults first, and then in the actors' order.
pub(super) fn measure(scene: &Scene, performances: &[Performance]) -> Result<Vec<SceneFinding>> {
    let mut all = Vec::new();
    for (actor, audit) in scene.actors().iter().zip(audit_scene(scene, performances, Settings::default())?) {
        all.extend(
            audit.findings.into_iter().map(|finding| SceneFinding { actor: actor.name.clone(), finding }),
        );
    }
    all.sort_by_key(|one| !one.finding.kind.is_fault());
    Ok(all)
}

fn found<'a>(staging: &'a Staging, studio: &Studio) -> &'a [SceneFinding] {
    staging.findings(studio.lineup.level).and_then(|found| found.as_deref().ok()).unwrap_or_default()
}

/// Pauses at its worst frame, with the camera on it.
fn visit(studio: &mut Studio, view: &mut SceneView, one: &SceneFinding) {
    studio.transport.seek(one.finding.time);
    studio.messages.tell(one.describe());
    view.go_to(one);
}

pub(super) fn menus(menus: &mut Menus, studio: &mut Studio, staging: &Staging, view: &mut SceneView) {
    let Some(step) = findings::step(menus) else { return };
    let all = found(staging, studio);
    let at = all.iter().position(|one| view.current.as_ref() == Some(one));
    let is_checked = staging.findings(studio.lineup.level).is_some();
    if let Some(next) = findings::stepped(all, at, step, is_checked, studio) {
        visit(studio, view, next);
    }
}

/// A line that sums them up, over one row for each. It takes the height that is left.
pub(super) fn list(ui: &mut Ui, studio: &mut Studio, open: &mut OpenScene, view: &mut SceneView) {
    if open.staging.loaded.takes.iter().any(|take| take.is_stale()) {
        ui.colored_label(theme::FAULT, findings::STALE);
    }
    match open.staging.findings(studio.lineup.level) {
        None if !open.is_cancelled() => drop(ui.weak("Checking…")),
        None => {
            if ui.button("Check again").clicked() {
                open.resume();
            }
        }
        Some(Err(error)) => drop(ui.weak(widgets::capitalised(error.cause()))),
        Some(Ok(all)) if all.is_empty() => drop(ui.colored_label(theme::GOOD, "Clean")),
        Some(Ok(all)) => findings::tally(ui, all.iter().map(|one| &one.finding)),
    }
    let all = found(&open.staging, studio);
    findings::rows(ui, all, |ui, one| {
        if findings::row(ui, &one.finding, &one.place(), view.current.as_ref() == Some(one)) {
            visit(studio, view, one);
        }
    });
}

/// A row for each actor. Faults lie over warnings.
pub(super) fn marks(ui: &mut Ui, studio: &mut Studio, axis: &Axis, staging: &Staging, view: &mut SceneView) {
    let all = found(staging, studio);
    for actor in staging.loaded.scene.actors() {
        let row = axis.row(ui, &format!("{}: findings", actor.name), 15.0);
        for (index, one) in all.iter().enumerate().rev().filter(|(_, one)| one.actor == actor.name) {
            let (id, is_current) =
                (ui.make_persistent_id(("mark", index)), view.current.as_ref() == Some(one));
            if mark(ui, axis, row, (id, &one.describe()), &one.finding, is_current) {
                visit(studio, view, one);
            }
        }
    }
}
