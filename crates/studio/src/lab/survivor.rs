//! The Survivor scene: its enemies' patrols and sight, and its picture.

use akimbo_core::Result;
use akimbo_life::catalogue::Posture;
use akimbo_life::lab::Order;
use akimbo_life::lab::sight::Sight;
use akimbo_life::lab::survivor::enemy::Hunt;
use akimbo_life::lab::survivor::{Activity, PATROLS, SETTLING, Survivor, Use};
use akimbo_life::lab::walker::direction;
use akimbo_life::{ObjectId, PhaseKind};
use akimbo_stage::scenery::Cutaway;
use akimbo_stage::{Cue, Seat};
use egui::{Align2, Key, Ui};
use glam::Vec2;

use super::view::{SceneFrame, cue, lift};
use super::{LabContext, needs, overlay};
use crate::live::upright;
use crate::theme;
use crate::widgets::{SliderBar, chip, section, segmented, tag};

/// The stage's name for the survivor; enemies follow.
const SELF: u32 = 100;

#[derive(Default)]
pub(super) struct SurvivorPanels {
    /// While a patrol is being placed: its first end, once that is clicked.
    placing: Option<Option<Vec2>>,
}

impl SurvivorPanels {
    pub fn controls(&mut self, ui: &mut Ui, scene: &Survivor, lab: &mut LabContext) {
        let settings = scene.settings();
        needs::bars(ui, settings, &scene.levels, false, lab);
        section(ui, &format!("Patrols: {} of {PATROLS}", scene.enemies.len()));
        ui.horizontal(|ui| {
            let has_room = scene.enemies.len() < PATROLS;
            let add = ui.add_enabled_ui(has_room, |ui| chip(ui, "Add a patrol", self.placing.is_some()));
            if add.inner.clicked() {
                self.placing = self.placing.xor(Some(None));
            }
            self.placing.take_if(|_| !has_room || ui.input(|input| input.key_pressed(Key::Escape)));
            if ui.add_enabled(!scene.enemies.is_empty(), egui::Button::new("Remove the last")).clicked() {
                lab.orders.extend(scene.enemies.last().map(|enemy| Order::Dismiss(enemy.id)));
            }
        });
        let (Sight { mut range, mut cone }, usual) = (scene.sight, scene.rules.sight.cone.or(Some(90.0)));
        ui.horizontal(|ui| {
            let mut is_cone = cone.is_some();
            ui.label("Sight");
            if segmented(ui, &mut is_cone, &[(false, "Radius"), (true, "Cone")]) {
                cone = usual.filter(|_| is_cone);
            }
        });
        ui.add(SliderBar::new("Range in metres", &mut range, 1.0..=10.0, 1.0));
        if let Some(degrees) = &mut cone {
            ui.add(SliderBar::new("Cone in degrees", degrees, 10.0..=240.0, 10.0).whole());
        }
        let sight = Sight { range, cone };
        lab.orders.extend((sight != scene.sight).then_some(Order::Sight(sight)));
        let timeout = needs::whole(ui, "Chase timeout in ticks", scene.timeout as f32, 60.0);
        lab.orders.extend(timeout.map(|ticks| Order::Timeout(ticks as u32)));
        needs::tuning(ui, settings, lab);
    }

    pub fn view(&mut self, frame: &mut SceneFrame, scene: &Survivor) -> Result<()> {
        let rules = &*scene.rules;
        for shelter in rules.shelters() {
            let (min, max) = (shelter.min, shelter.max);
            let corners = [min, min.with_x(max.x), max, min.with_y(max.y)];
            frame.sign(&corners.map(|corner| (corner, 0.5)), theme::GOOD);
        }
        let sites = rules.sites.iter().zip(&scene.ripe);
        for (site, _) in sites.filter(|(site, ripe)| site.offers == Use::Food && **ripe <= scene.now) {
            for berry in (0..7u8).map(f32::from) {
                let at =
                    lift(site.toward + direction(2.4 * berry) * (0.14 + 0.05 * berry), 0.62 - 0.045 * berry);
                frame.thing("snack", upright(at, 0.0, 2.2));
            }
        }
        let mut cues = vec![survivor(scene)];
        for enemy in &scene.enemies {
            let (id, is_chasing) = (SELF + 1 + enemy.id, enemy.hunt.state() == Hunt::Chase);
            frame.dots(&enemy.ends, theme::DEEP);
            let colour = if is_chasing { egui::Color32::from_rgb(255, 30, 50) } else { theme::GOLD };
            frame.sight(id, scene.sight, rules.terrain(true), &enemy.body, colour);
            let look = &rules.enemies[enemy.id as usize % rules.enemies.len()];
            cues.push(Cue { mood: -1.0, ..cue(id, look, &enemy.body, None) });
        }
        self.place(frame);
        frame.ground(&rules.ground, Cutaway::Down, &cues, scene.now)?;

        let (settings, painter) = (scene.settings(), &frame.pane.painter);
        overlay::scoreboard(frame, settings, &scene.levels, scene.counts, true);
        for enemy in scene.enemies.iter().filter(|enemy| enemy.hunt.state() == Hunt::Chase) {
            if let Some(head) = frame.head(SELF + 1 + enemy.id) {
                tag(painter, head, Align2::CENTER_BOTTOM, "Chase!", theme::FAULT);
            }
        }
        overlay::thought(frame, SELF, &scene.design, &scene.memory);
        Ok(())
    }

    fn place(&mut self, frame: &mut SceneFrame) {
        let Some(first) = self.placing else {
            return frame
                .hint("The green huts are safe  ·  Drag to pan  ·  Right-drag to orbit  ·  Wheel to zoom");
        };
        frame.hint(if first.is_some() {
            "Click the patrol's other end"
        } else {
            "Click one end of the patrol"
        });
        let ends: Vec<Vec2> = first.into_iter().chain(frame.pointed()).collect();
        ends.iter().for_each(|&end| frame.ring(end, 0.35, theme::FAULT, 1.0));
        frame.dots(&ends, theme::FAULT);
        match ends[..] {
            _ if !frame.pane.response.clicked() => {}
            [a, b] => {
                frame.lab.orders.push(Order::Patrol([a, b]));
                self.placing = None;
            }
            _ => self.placing = Some(ends.first().copied()),
        }
    }
}

fn survivor(scene: &Survivor) -> Cue<'_> {
    let rules = &*scene.rules;
    let act = match (scene.dead.or(scene.fainted), scene.doing) {
        (Some(since), _) => Some(("pass-out", since, 0)),
        (_, Some((Activity::Pick(_), since))) => Some(("take", since, 14)),
        (_, Some((Activity::Eat, since))) => Some(("snack", since, 0)),
        (_, Some((Activity::Hide(_), since))) => Some(("cower", since, 0)),
        (_, Some((Activity::Sleep(_), since))) => Some(("sleep", since + SETTLING, 0)),
        _ => None,
    };
    let mut cue = cue(SELF, &rules.look, &scene.body, act);
    cue.held = (scene.food > 0).then_some(("snack", None));
    cue.mood = 0.6 - scene.levels.into_iter().fold(0.0, f32::max) / 60.0;
    if let Some((Activity::Sleep(site), since)) = scene.doing {
        // The bed is behind one who stands at the site, with its pillow to their right.
        let (stand, ahead) =
            (rules.sites[site].stand, (rules.sites[site].toward - rules.sites[site].stand).normalize());
        let (point, pillow) = (lift(stand - 0.41 * ahead, 0.45), stand - 0.9 * ahead + 0.75 * ahead.perp());
        cue.seat = Some(Seat {
            object: ObjectId(0),
            posture: Posture::Lie,
            point,
            facing: ahead.x.atan2(ahead.y),
            pillow,
            is_loose: false,
        });
        cue.phase.asleep = scene.now >= since + SETTLING;
        if !cue.phase.asleep {
            (cue.phase.kind, cue.phase.start, cue.phase.length, cue.phase.clip) =
                (PhaseKind::Enter, since, SETTLING, None);
        }
    }
    cue
}
