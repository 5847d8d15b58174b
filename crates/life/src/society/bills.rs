//! What it costs to keep a house: the week's bills, and things that wear out.

use serde::{Deserialize, Serialize};

use crate::act::{self, Ending};
use crate::sim::{FULL, feelings};
use crate::time::TICKS_PER_DAY;
use crate::world::uncapitalised;
use crate::{ObjectId, PhaseKind, State};

/// The most wear that is left in something mended, so that things do not break in step.
const MAKESHIFT: f32 = 50.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Accounts {
    /// Since the last bills.
    pub earned: i64,
    pub owed: i64,
}

impl State {
    /// What the next bills come to, arrears included.
    pub fn bills(&self) -> i64 {
        let (rules, home) = (&self.catalogue.tuning.bills, self.home.as_ref().unwrap_or(&self.lot));
        let worth: i64 = home.furniture(&self.catalogue).map(|(_, kind)| i64::from(kind.price)).sum();
        let upkeep = (worth as f32 * rules.upkeep.0.max(0.0)) as i64;
        self.accounts.owed + upkeep + self.residents().count() as i64 * i64::from(rules.each)
    }

    pub(crate) fn earn(&mut self, amount: i64) {
        self.funds += amount;
        self.accounts.earned += amount;
    }

    /// Pays what can be spared of an amount, and owes the rest. Returns what was paid.
    fn charge(&mut self, amount: i64) -> i64 {
        let paid = amount.min(self.funds - i64::from(self.catalogue.tuning.bills.spared)).max(0);
        self.funds -= paid;
        self.accounts.owed += amount - paid;
        paid
    }
}

/// At midnight, tells of a household that is down to half of what is kept for food.
pub(crate) fn warn(state: &mut State) {
    if state.funds < i64::from(state.catalogue.tuning.bills.spared / 2) && state.residents().next().is_some()
    {
        state.report("poverty", None, format!("The household has only §{} left for food", state.funds));
    }
}

/// The bills are paid as Sunday ends.
pub(crate) fn settle(state: &mut State) {
    if !state.tick.is_multiple_of(7 * TICKS_PER_DAY) || state.residents().next().is_none() {
        return;
    }
    let (due, Accounts { earned, .. }) = (state.bills(), std::mem::take(&mut state.accounts));
    let paid = state.charge(due);
    let arrears = if paid < due { format!(", and still owes §{}", due - paid) } else { String::new() };
    state.report(
        "bills",
        None,
        format!("This week the household earned §{earned} and paid §{paid} in bills{arrears}"),
    );
}

/// One minute's wear on all that is in use at home. What breaks ends its users' acts.
pub(crate) fn wear_out(state: &mut State) {
    for id in state.sims.ids() {
        let is_using = state[id].phase.kind == PhaseKind::Play && state.home.is_none();
        let Some(used) = state[id].focus.filter(|_| is_using).and_then(|it| state.lot.object(it)) else {
            continue;
        };
        let (object, kind) = (used.id, &state.catalogue[used.kind]);
        let Some(hours) = kind.lasts.filter(|_| !used.is_broken()) else { continue };
        let wear = used.wear + state.catalogue.tuning.bills.wear.0.max(0.0) * FULL / (hours.0 * 60.0);
        state.lot.object_mut(object).into_iter().for_each(|used| used.wear = wear);
        if wear >= FULL {
            let text =
                format!("The {} broke while {} was using it", uncapitalised(&kind.label), state[id].name());
            state.report("breakage", Some(id), text);
            feelings::feel(state, id, state.catalogue.tuning.bills.moodlet, None);
            for user in state.sims.select(|sim| sim.is_using(object)) {
                act::end(state, user, Ending::Interrupted);
            }
        }
    }
}

pub(crate) fn mend(state: &mut State, object: ObjectId) {
    let Some(object) = state.lot.object_mut(object).filter(|object| object.is_broken()) else { return };
    object.wear = state.random.roll() * MAKESHIFT;
    let parts = state.catalogue[object.kind].price as f32 * state.catalogue.tuning.bills.parts.0.max(0.0);
    state.charge(parts as i64);
}
