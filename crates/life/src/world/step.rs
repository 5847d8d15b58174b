//! One tick: every system, in order. The order is part of the rules, as the systems share one generator.
//!
//! A system is given the parts of the state that it reads and writes. It is given the whole only if it runs the
//! content's rules or can end an act, since a condition may read anything and an effect may write anything.

use super::State;
use super::time::{TICKS_PER_DAY, TICKS_PER_MINUTE, Tick};
use crate::act::{self, items, summons, walk};
use crate::sim::{feelings, needs};
use crate::society::{beds, bills, careers, outing, privacy, ties, visits, work};
use crate::talk::circle;
use crate::{PhaseKind, SimId};

pub(super) fn tick(state: &mut State) {
    state.tick += 1;
    let now = state.tick;
    if now.is_multiple_of(TICKS_PER_MINUTE) {
        minute(state, now);
    }
    for id in state.sims.ids() {
        privacy::keep_out(state, id);
        let (view, sims, _) = state.split();
        if sims[id].phase.kind == PhaseKind::Walk
            && let Some(idler) = walk::step(sims, id, view, now)
        {
            act::make_way(state, idler);
        }
        if state[id].wake <= now {
            act::advance(state, id);
        }
        privacy::watch(state, id);
    }
}

fn minute(state: &mut State, now: Tick) {
    state.sims.ids().for_each(|id| body_and_mind(state, id, now));
    if now.is_multiple_of(TICKS_PER_DAY) {
        state.town.pass_day(&state.catalogue);
        ties::pass_day(state);
        bills::warn(state);
    }
    bills::settle(state);
    bills::wear_out(state);
    state.edits.expire(now);
    beds::share_out(state);
    privacy::clear_rooms(state);
    circle::chat(state);
    items::expire(state);
    outing::go_home(state);
    outing::attract(state);
    work::send_rides(&state.sims, &mut state.lot, &mut state.summons, &state.catalogue, now);
    summons::ring(&state.sims, &state.lot, &mut state.summons, &mut state.random, &state.catalogue, now);
    state.party.take_if(|until| *until <= now);
    visits::drop_in(state);
    visits::check_manners(state);
    summons::assign(state);
    state.sims.ids().for_each(|id| act::reconsider(state, id));
}

fn body_and_mind(state: &mut State, id: SimId, now: Tick) {
    if needs::looks_around(&state[id], now) {
        needs::review_loans(state, id);
        feelings::review_lasting(state, id);
    }
    let (view, sims, _) = state.split();
    if let Some(failure) = needs::decay(&mut sims[id], view, now) {
        act::suffer(state, id, failure);
    }
    feelings::expire_moodlets(&mut state.sims[id], now);
    state.sims[id].emotion = feelings::next_emotion(state, &state[id]);
    feelings::settle_relations(&mut state.sims[id], now);
    careers::close_day(state, id);
}
