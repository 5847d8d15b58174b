//! Motives: their decay, the mood that they make, and what neglect leads to.

use super::{FULL, Need, PhaseKind, Sim, SimId, feelings};
use crate::catalogue::{Amounts, Catalogue, Interaction, MotiveId};
use crate::lot::LotView;
use crate::offer::holds;
use crate::time::{self, TICKS_PER_MINUTE, Tick};
use crate::{Choice, State, Target};

/// The minutes between looks at the room, and at which motives are lent.
const GLANCE: u32 = 5;
/// The share of the gap to the room's score that a glance closes.
const ADAPTING: f32 = 0.3;
/// How long an act must last to give a leaning all that it promised.
const SATISFYING: Tick = 30 * TICKS_PER_MINUTE;

/// Gives a Sim who arrives its motives, from their charts for this hour.
pub(crate) fn reset(state: &mut State, id: SimId) {
    let (catalogue, sim) = (&*state.catalogue, &mut state.sims[id]);
    let has = |&motive: &MotiveId| {
        let rules = &catalogue[motive];
        !rules.is_lent() && rules.of_trait.is_none_or(|own| sim.person.traits.contains(&own))
    };
    let mut motives: Vec<MotiveId> = catalogue.ids().filter(has).collect();
    motives.sort_by_key(|&motive| catalogue[motive].of_trait.is_some());
    sim.needs.clear();
    for motive in motives {
        add(sim, motive, catalogue, state.tick);
        sim.gain(motive, (state.random.roll() - 0.5) * 20.0);
    }
    review_loans(state, id);
    state.sims[id].mood = mood(&state[id], &state.catalogue);
}

fn add(sim: &mut Sim, motive: MotiveId, catalogue: &Catalogue, now: Tick) {
    let level = catalogue[motive].chart.as_ref().map_or(0.0, |chart| chart.at(time::hour(now)));
    let changes = sim.person.traits.iter().filter_map(|&own| catalogue[own].decay.get(motive));
    let decay = catalogue[motive].decay / 60.0 * changes.product::<f32>();
    sim.needs.push(Need { motive, level: level.clamp(-FULL, FULL), decay, pace: 1.0, empty: 0 });
}

/// A place or a situation adds a motive while its conditions hold, and takes it back.
pub(crate) fn review_loans(state: &mut State, id: SimId) {
    for motive in state.catalogue.ids::<MotiveId>() {
        let is_lent = match &state.catalogue[motive].lent {
            _ if state.catalogue[motive].wish.is_some() => state[id].asked == Some(motive),
            Some(conditions) => holds(state, conditions, &state[id], Target::Own),
            None => continue,
        };
        match (is_lent, state[id].level(motive)) {
            (true, None) => add(&mut state.sims[id], motive, &state.catalogue, state.tick),
            (false, Some(_)) => state.sims[id].needs.retain(|need| need.motive != motive),
            _ => {}
        }
    }
}

/// Whether a Sim takes in its room and its situation this minute.
pub(crate) fn looks_around(sim: &Sim, now: Tick) -> bool {
    (now / TICKS_PER_MINUTE + sim.id.0).is_multiple_of(GLANCE) && sim.is_here() && !sim.phase.asleep
}

/// One minute's wear. Returns what comes of a motive that has been empty for too long.
pub(crate) fn decay(sim: &mut Sim, view: LotView, now: Tick) -> Option<Choice> {
    let catalogue = view.catalogue;
    let room = looks_around(sim, now).then(|| view.room_score(view.layout.room(sim.position)));
    let (mut in_distress, mut failure) = (false, None);
    for need in &mut sim.needs {
        let motive = &catalogue[need.motive];
        let drift = room.filter(|_| motive.surroundings).map_or(0.0, |room| (room - need.level) * ADAPTING);
        need.level = (need.level + drift - need.decay * need.pace).clamp(-FULL, FULL);
        need.empty = if need.level <= -FULL { need.empty + TICKS_PER_MINUTE } else { 0 };
        in_distress |= motive.bodily && need.level < catalogue.tuning.distress.0;
        if let Some(fails) = motive.fails.as_ref().filter(|fails| need.empty > fails.after.0) {
            failure = Some(Choice { interaction: fails.interaction, target: Target::Own });
        }
    }
    sim.mood = mood(sim, catalogue);
    sim.thought.take_if(|thought| thought.until <= now);

    let is_in_own_bed = sim.own_bed().is_some_and(|bed| sim.place.is_some_and(|place| place.object == bed));
    let is_idle = sim.is_here() && (sim.act.is_none() || sim.phase.kind == PhaseKind::Idle);
    let tally = &mut sim.tally;
    tally.minutes_in_own_bed += u32::from(sim.phase.asleep && is_in_own_bed);
    tally.minutes_idle += u32::from(is_idle);
    tally.minutes += 1;
    tally.minutes_in_distress += u32::from(in_distress);
    tally.minutes_asleep += u32::from(sim.phase.asleep);
    tally.minutes_asleep_at_night +=
        u32::from(sim.phase.asleep && catalogue.tuning.night.contains(time::hour(now)));
    tally.mood += f64::from(sim.mood);
    failure
}

/// A motive that is not named decays at its usual pace.
pub(crate) fn set_pace(sim: &mut Sim, paces: &Amounts<MotiveId>) {
    sim.needs.iter_mut().for_each(|need| need.pace = paces.get(need.motive).unwrap_or(1.0));
}

/// Gives the motives of traits and situations what a finished act promised them, and the traits' moodlets. A
/// brief act gives only part, so that it comes round again sooner.
pub(crate) fn satisfy(state: &mut State, id: SimId, interaction: &Interaction, ticks: Tick) {
    let share = (ticks as f32 / SATISFYING as f32).clamp(0.4, 1.0);
    for &(motive, amount) in interaction.lures.iter() {
        let sim = &mut state.sims[id];
        if sim.level(motive).is_none() {
            continue;
        }
        let amount = amount * polarity(sim, motive, &state.catalogue);
        sim.gain(motive, amount.max(0.0) * share);
        let is_staff = state.catalogue[motive].wish.as_ref().is_some_and(|wish| wish.staff);
        if amount > 0.0 && !is_staff && sim.asked.take_if(|asked| *asked == motive).is_some() {
            review_loans(state, id);
        }
        let own = state.catalogue[motive].of_trait.map(|own| &state.catalogue[own]);
        if let Some(moodlet) = own.and_then(|own| if amount > 0.0 { own.moodlet } else { own.resents }) {
            feelings::add_moodlet(&mut state.sims[id], moodlet, &state.catalogue, state.tick);
        }
    }
}

/// -1 if one of the Sim's traits turns a motive round, and otherwise 1.
pub(crate) fn polarity(sim: &Sim, motive: MotiveId, catalogue: &Catalogue) -> f32 {
    if sim.person.traits.iter().any(|&own| catalogue[own].inverts.contains(&motive)) { -1.0 } else { 1.0 }
}

/// The weighted mean of the motives, plus the moodlets.
fn mood(sim: &Sim, catalogue: &Catalogue) -> f32 {
    let (sum, weights) = sim.needs.iter().fold((0.0, 0.0), |(sum, weights), need| {
        let weight = catalogue[need.motive].weight;
        (sum + need.level * weight, weights + weight)
    });
    let moodlets: f32 = sim.moodlets.iter().map(|&(moodlet, _)| catalogue[moodlet].mood).sum();
    (if weights > 0.0 { sum / weights } else { 0.0 } + moodlets).clamp(-FULL, FULL)
}
