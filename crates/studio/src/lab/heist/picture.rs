//! The heist in 3D, and what a click on it means.

use akimbo_core::Result;
use akimbo_life::PhaseKind;
use akimbo_life::lab::Order;
use akimbo_life::lab::heist::cover::{self, Candidate, FACTORS};
use akimbo_life::lab::heist::rules::{Duty, Emotion, Fact, HeroAction, Move};
use akimbo_life::lab::heist::{Errand, FLIGHT, Heist, Outcome, SWING};
use akimbo_life::lab::tracked::words;
use akimbo_stage::Cue;
use akimbo_stage::scenery::Cutaway;
use egui::{Align2, Color32, Rect, vec2};
use glam::{Affine3A, Quat, Vec2, Vec3};

use super::HeistPanels;
use crate::lab::needs::paint_bar;
use crate::lab::overlay;
use crate::lab::view::{SceneFrame, cue, lift};
use crate::live::upright;
use crate::theme;
use crate::widgets::tag;

/// The stage's name for the hero; guards follow.
const HERO: u32 = 200;
/// How long a hit is felt; and how long a noise, or the outcome of a blow, is shown.
const FLINCH: u32 = 6;
const ECHO: f32 = 8.0;
/// From the worst cover to the best.
const HEAT: [Color32; 4] = [
    Color32::from_rgb(40, 30, 110),
    Color32::from_rgb(180, 50, 130),
    Color32::from_rgb(250, 130, 50),
    Color32::from_rgb(255, 245, 130),
];

impl HeistPanels {
    pub fn view(&mut self, frame: &mut SceneFrame, heist: &Heist) -> Result<()> {
        let spots = if self.shows_cover { heist.cover(self.guard) } else { Vec::new() };
        heat_map(frame, &spots);
        for (id, guard) in
            (HERO + 1..).zip(&heist.guards).filter(|(_, guard)| !guard.is_beaten() && spots.is_empty())
        {
            let colour = if guard.is_hunting() { theme::FAULT } else { theme::GOLD };
            frame.sight(id, heist.rules.sight, heist.terrain(), &guard.body, colour);
        }
        let route: Vec<Vec2> =
            heist.hero.body.path.iter().copied().chain([heist.hero.body.position]).collect();
        frame.dots(&route, Color32::from_rgb(20, 120, 200));
        frame.ring(heist.rules.exit, 0.5, theme::GOOD, 1.0);
        things(frame, heist);
        let guards = (0..heist.guards.len()).map(|index| guard(heist, index));
        let cues: Vec<Cue> = guards.chain((!heist.hero.has(Fact::Out)).then(|| hero(heist))).collect();
        frame.ground(&heist.rules.ground, Cutaway::Down, &cues, heist.now)?;
        labels(frame, heist);
        self.click(frame, heist);
        if let Some(spot) =
            frame.pointed().and_then(|at| spots.iter().find(|spot| (spot.at - at).abs().max_element() <= 0.5))
        {
            let factors =
                FACTORS.iter().zip(spot.factors).map(|(name, factor)| format!("\n{name:<11}{factor:.2}"));
            let words = format!("Score      {:.2}\n{}", spot.score, factors.collect::<String>());
            frame.pane.response.clone().on_hover_text_at_pointer(egui::RichText::new(words).monospace());
        }
        Ok(())
    }

    fn click(&mut self, frame: &mut SceneFrame, heist: &Heist) {
        let (response, is_played) = (&frame.pane.response, heist.hero.is_played);
        let guard = heist.guards.iter().position(|guard| frame.points_at(guard.body.position, 1.7));
        let mut chores =
            heist.rules.chores.iter().filter(|(deed, _)| heist.can(**deed) && **deed != HeroAction::Throw);
        let errand = match (guard, chores.find(|(_, chore)| frame.points_at(chore.toward, 1.1))) {
            _ if response.secondary_clicked() => {
                frame.pointed().filter(|_| heist.can(HeroAction::Throw)).map(Errand::Throw)
            }
            _ if !response.clicked() => None,
            (Some(guard), _) => Some(Errand::Attack(guard)),
            (_, Some((&deed, _))) => Some(Errand::Do(deed)),
            _ => frame.pointed().map(if response.double_clicked() { Errand::Run } else { Errand::Walk }),
        };
        frame.lab.orders.extend(errand.filter(|_| is_played).map(Order::Hero).filter(Order::is_sane));
        if response.clicked() && (guard.is_some() || frame.points_at(heist.hero.body.position, 1.7)) {
            self.guard = guard;
        }
        frame.hint(
            "Click a character to see its mind  ·  Drag to pan  ·  Right-drag to orbit  ·  Wheel to zoom",
        );
    }
}

fn heat_map(frame: &mut SceneFrame, spots: &[Candidate]) {
    let Some(best) = cover::best(spots) else { return };
    let worst = spots.iter().map(|spot| spot.score).fold(best.score, f32::min);
    for spot in spots {
        let heat = (spot.score - worst) / (best.score - worst).max(1e-3) * 2.999;
        let colour = HEAT[heat as usize].lerp_to_gamma(HEAT[heat as usize + 1], heat.fract());
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        frame.sign(&corners.map(|corner| (spot.at + Vec2::from(corner) * 0.47, 0.85)), colour);
    }
    frame.ring(best.at, 0.36, theme::DEEP, 1.0);
}

/// The door, what is still to be taken, a cup in the air, and noise.
fn things(frame: &mut SceneFrame, heist: &Heist) {
    let (rules, now) = (&*heist.rules, heist.now as f32 + frame.between);
    let along = (rules.door[1] - rules.door[0]).as_vec2();
    let yaw = (-along.y).atan2(along.x) + if heist.hero.has(Fact::DoorOpen) { 1.9 } else { 0.0 };
    frame.thing("vault-door", upright(lift(rules.door[0].as_vec2(), 0.0), yaw, 1.0));
    for (_, chore) in rules.chores.iter().filter(|(deed, _)| heist.can(**deed)) {
        if let Some((model, height)) = &chore.prop {
            let at = lift(chore.toward, height + 0.12 + 0.05 * (0.3 * now).sin());
            frame.thing(model, upright(at, 0.15 * now, 4.5));
        }
    }
    if let Some((from, to, since)) = heist.thrown {
        let share = ((now - since as f32) / FLIGHT as f32).min(1.0);
        let at = lift(from.lerp(to, share), (1.0 - share) * (1.5 + 6.0 * share));
        let spin = Quat::from_rotation_x(now);
        frame.thing("cup", Affine3A::from_scale_rotation_translation(Vec3::splat(2.5), spin, at));
    }
    if let Some((noise, age)) =
        heist.noise.map(|noise| (noise, (now - noise.tick as f32) / ECHO)).filter(|(_, age)| *age < 1.0)
    {
        frame.ring(noise.at, noise.radius * age.sqrt().max(0.1), Color32::WHITE, 1.0 - 0.8 * age);
    }
}

fn hero(heist: &Heist) -> Cue<'_> {
    let hero = &heist.hero;
    let chore = match hero.errand {
        Some(Errand::Do(deed)) => heist.rules.chores.get(&deed),
        Some(Errand::Throw(_)) => heist.rules.chores.get(&HeroAction::Throw),
        _ => None,
    };
    let (is_hidden, work) = (hero.hideout.is_some() && !hero.is_moving, chore.zip(hero.working));
    let act = match (hero.hit, hero.swing, work) {
        (Some(since), ..) if hero.health <= 0.0 => Some(("pass-out", since, 0)),
        (_, Some(since), _) => Some(("swing", since, SWING)),
        (Some(since), ..) if heist.now - since < FLINCH && !hero.is_moving => Some(("flinch", since, FLINCH)),
        (.., Some((chore, since))) => {
            Some((chore.clip.as_str(), since, if chore.prop.is_some() { chore.ticks } else { 12 }))
        }
        _ => is_hidden.then_some(("cower", 0, 0)),
    };
    let is_armed = hero.swing.is_some()
        || matches!(hero.errand, Some(Errand::Attack(_) | Errand::Do(HeroAction::Fight)));
    let items = [
        ("sword", is_armed),
        ("cup", hero.has(Fact::Cup)),
        ("star", hero.has(Fact::Treasure)),
        ("key", heist.can(HeroAction::Unlock)),
    ];
    let mut cue = cue(HERO, &heist.rules.hero.look, &hero.body, act);
    cue.held = items.into_iter().find(|(_, is_held)| *is_held).map(|(model, _)| (model, None));
    cue.hands = work.and_then(|(chore, _)| Some(lift(chore.toward, chore.prop.as_ref()?.1)));
    cue
}

fn guard(heist: &Heist, index: usize) -> Cue<'_> {
    let guard = &heist.guards[index];
    let (temper, since) = (&heist.rules.tempers[&guard.emotion.state()], guard.moves.since);
    let flinch = guard.hit.filter(|hit| heist.now - hit < FLINCH).map(|hit| ("flinch", hit, FLINCH));
    let act = match (guard.duty.state(), guard.stance()) {
        (Duty::Dead, _) => Some(("pass-out", guard.duty.since, 0)),
        (Duty::Flee, _) if guard.body.path.is_empty() => Some(("cower", guard.duty.since, 0)),
        (_, Some(Move::Strike)) => Some(("swing", since, temper.blow)),
        (_, Some(Move::Block)) => Some(("block", since, 8)),
        (_, Some(Move::Taunt)) => Some(("laugh", since, 0)),
        (_, Some(Move::Ready)) => flinch,
        _ => None,
    };
    let mut cue = cue(HERO + 1 + index as u32, &heist.rules.guards[index].look, &guard.body, act);
    if guard.stance() == Some(Move::BackOff) {
        cue.phase.kind = PhaseKind::Walk;
    }
    cue.held = (guard.is_hunting() && guard.stance() != Some(Move::Taunt)).then_some(("sword", None));
    cue.face = &temper.face;
    cue.bearing = [0.0, 1.0, 0.3, -1.0][guard.emotion.state() as usize];
    cue
}

fn labels(frame: &SceneFrame, heist: &Heist) {
    let (painter, palette) = (&frame.pane.painter, &frame.lab.palette);
    for ((id, guard), post) in (HERO + 1..).zip(&heist.guards).zip(&heist.rules.guards) {
        let Some(head) = frame.head(id) else { continue };
        let state = guard.stance().map_or_else(|| words(&guard.duty.state()), |stance| words(&stance));
        let feeling =
            Some(guard.emotion.state()).filter(|&emotion| emotion != Emotion::Calm && guard.health > 0.0);
        let feeling =
            feeling.map_or(String::new(), |emotion| format!(", {}", words(&emotion).to_lowercase()));
        let label = format!("{}: {state}{feeling}", post.name);
        // In a fight the hero's thought is over both heads.
        let (at, anchor) = match guard.stance() {
            Some(_) => (head + vec2(14.0, 10.0), Align2::LEFT_CENTER),
            None => (head - vec2(0.0, 6.0), Align2::CENTER_BOTTOM),
        };
        let plate = tag(painter, at, anchor, &label, palette.of(&state).lerp_to_gamma(Color32::WHITE, 0.3));
        if (1.0..100.0).contains(&guard.health) {
            let bar = Rect::from_min_size(plate.left_bottom() + vec2(6.0, 1.0), vec2(40.0, 5.0));
            paint_bar(painter, bar, guard.health, theme::FAULT);
        }
    }
    for blow in &heist.blows {
        let age = (heist.now - blow.tick) as f32 + frame.between;
        let colour = if blow.outcome == Outcome::Hit { theme::FAULT } else { theme::TEXT };
        let at = frame.pane.project(lift(blow.at, 0.0)).map(|at| at + vec2(0.0, 14.0 + age));
        if let Some(at) = at.filter(|_| age < ECHO) {
            tag(painter, at, Align2::CENTER_CENTER, &words(&blow.outcome), colour);
        }
    }
    let step = heist.hero.course.as_ref().and_then(|course| course.step()).filter(|_| heist.hero.is_about());
    if let Some((head, step)) = frame.head(HERO).zip(step) {
        overlay::bubble(painter, head, &step.label, palette.of(&step.label));
    }
    if !heist.hero.is_about() {
        let (words, colour) = if heist.hero.has(Fact::Out) {
            ("Away with the treasure!", theme::GOOD)
        } else {
            ("The guards have won", theme::FAULT)
        };
        frame.pane.tag(Align2::CENTER_TOP, [0.0, 14.0], words, colour);
    }
}
