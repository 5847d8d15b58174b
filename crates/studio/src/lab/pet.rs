//! The Pet scene: buttons, needs, and the machine of its moods.

use akimbo_core::Result;
use akimbo_life::lab::Order;
use akimbo_life::lab::pet::Pet;
use akimbo_life::lab::walker::Walker;
use akimbo_stage::Cue;
use akimbo_stage::scenery::Cutaway;
use egui::{Button, RichText, Ui, vec2};
use glam::Vec2;

use super::diagram::Graph;
use super::dog::{self, Dog};
use super::view::{SceneFrame, cue, lift};
use super::{LabContext, Palette, needs, overlay};
use crate::widgets::{capitalised, note, section};

/// The stage's name for the owner.
const OWNER: u32 = 300;
/// How long the owner acts after a button.
const GESTURE: u32 = 20;

pub(super) fn controls(ui: &mut Ui, pet: &Pet, LabContext { palette, orders, .. }: &mut LabContext) {
    section(ui, "Needs");
    for (need, &level) in &pet.levels {
        needs::meter(ui, need, level, palette.of(need));
    }
    section(ui, "Buttons");
    for (button, _) in &pet.rules.buttons {
        let effect = match pet.answer(button) {
            Some(mood) => RichText::new(format!("→ {mood}")).color(palette.of(&mood)),
            None => RichText::new("ignored").weak(),
        };
        let name = capitalised(button);
        let widget = Button::new(RichText::new(&name).size(16.0))
            .right_text(effect)
            .min_size(vec2(ui.available_width(), 38.0));
        if ui.add(widget).accessible_name(format!("{name} button")).clicked() {
            orders.push(Order::Press(button.to_string()));
        }
    }
    note(ui, "What a button does depends on the mood that it is pressed in.");
}

pub(super) fn trace(ui: &mut Ui, pet: &Pet, palette: &Palette) {
    let graph = Graph::tracked(&pet.rules.machine, &pet.mood, palette, |mood| capitalised(mood));
    graph.show(ui, "The pet's moods", (ui.available_height() - 236.0).clamp(280.0, 460.0));
    graph.list_exits(ui, "Where it can go");
    graph.list_trail(ui);
}

pub(super) fn view(frame: &mut SceneFrame, pet: &Pet, dog: &mut Dog) -> Result<()> {
    let (rules, name) = (&*pet.rules, pet.mood.state());
    let Some(mood) = rules.moods.get(&name) else { return Ok(()) };
    let owner = Walker::new(rules.ground.size.as_vec2() / 2.0 - Vec2::new(0.6, 0.0), 0.95);
    let head = dog.pose(frame, mood.bearing, owner.position, pet.now);
    let pressed = pet.pressed.as_ref().filter(|(_, since, _)| pet.now - since < GESTURE);
    let gesture = pressed.and_then(|(pressed, since, _)| {
        let (_, clip) = rules.buttons.iter().find(|(button, _)| button == pressed)?;
        Some((&**clip, *since, GESTURE))
    });
    let cue = Cue {
        attends: Some(head),
        hands: gesture.map(|_| head.lerp(lift(owner.position, head.y), 0.25)),
        mood: mood.bearing.wag - mood.bearing.sulk,
        ..cue(OWNER, &rules.owner, &owner, gesture)
    };
    frame.ground(&rules.ground, Cutaway::default(), &[cue], pet.now)?;
    if let Some(head) = frame.pane.project(head + dog::CROWN) {
        overlay::bubble(&frame.pane.painter, head, &mood.says, frame.lab.palette.of(&name));
    }
    frame.hint("Try each button in each mood  ·  Click the timeline to rewind");
    Ok(())
}
