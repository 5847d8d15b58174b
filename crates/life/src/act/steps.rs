//! The leaves of an interaction's tree, carried out for one Sim.
//!
//! A tree is ticked only when its Sim wakes: at the end of a phase, and once a minute within a long one.

use std::sync::Arc;

use akimbo_mind::tree::{Actor, Status};

use super::{Choice, company, effect, items, settling, summons, think_of, travel};
use crate::catalogue::{Amounts, Leaf, MotiveId, Play, Reply, SpeechId};
use crate::sim::{FULL, PhaseKind, SimId, needs};
use crate::society::work;
use crate::time::{TICKS_PER_MINUTE, Tick};
use crate::{State, offer, talk};

pub(super) struct StepRunner<'a> {
    pub state: &'a mut State,
    pub id: SimId,
    pub choice: Choice,
}

impl Actor<Leaf> for StepRunner<'_> {
    fn tick(&mut self, leaf: &Leaf, ticks: u32) -> Status {
        let (id, target, now) = (self.id, self.choice.target, self.state.tick);
        let state = &mut *self.state;
        // An effect may have ended the act under the tree: a death, or a guest's leaving.
        if state[id].act.is_none() {
            return Status::Running;
        }
        match leaf {
            Leaf::Check(conditions) => offer::holds(state, conditions, &state[id], target).into(),
            Leaf::Apply(effects) => {
                effect::apply(state, effects, id, target);
                Status::Success
            }
            Leaf::Go(goal) => travel::go(state, id, goal, ticks == 0),
            Leaf::Rise => {
                let (view, sims, _) = state.split();
                settling::rise(&mut sims[id], view, now)
            }
            Leaf::Wear { outfit, is_on_arrival } => self.wear(outfit, *is_on_arrival, ticks == 0),
            Leaf::Meet => company::meet(state, id, self.choice, ticks == 0),
            Leaf::Play(play) => self.play(play, ticks),
            &Leaf::Raise(speech, length) => {
                if let Some(other) = target.sim() {
                    talk::raise_topic(state, id, other, speech, length);
                }
                Status::Success
            }
            &Leaf::Reply(speech) => self.reply(speech, ticks),
            Leaf::Take(tag) => items::take(state, id, *tag, ticks),
            Leaf::Put => items::put(state, id, ticks),
            &Leaf::Handle(thing) => items::handle(state, id, thing, ticks),
            Leaf::Work => work::work(state, id, ticks == 0),
            Leaf::Run(_) => Status::Failure,
            Leaf::GiveUp => self.give_up(),
        }
    }
}

impl StepRunner<'_> {
    /// The target, if it is attending.
    fn partner(&self) -> Option<SimId> {
        self.choice.target.sim().filter(|&other| self.state[other].is_attending(self.id))
    }

    fn wear(&mut self, outfit: &Arc<str>, is_on_arrival: bool, is_new: bool) -> Status {
        let (now, (view, sims, _)) = (self.state.tick, self.state.split());
        let sim = &mut sims[self.id];
        sim.act.iter_mut().filter(|_| is_new).for_each(|act| act.outfit = Some(outfit.clone()));
        if is_on_arrival {
            return Status::Success;
        }
        match settling::rise(sim, view, now) {
            Status::Running => Status::Running,
            _ => settling::dress_for_act(sim, now),
        }
    }

    fn play(&mut self, play: &Play, minutes: u32) -> Status {
        let partner = self.partner().filter(|&other| self.state[other].place.is_none());
        let (id, now, quality) = (self.id, self.state.tick, self.state.view().quality(self.choice.target));
        let sims = &mut self.state.sims;
        let elapsed = |minutes: u32| minutes.saturating_mul(TICKS_PER_MINUTE).min(play.length);
        if minutes == 0 {
            sims[id].begin(now, PhaseKind::Play, play.length, Some(play.clip.clone()));
            (sims[id].phase.asleep, sims[id].phase.chats) = (play.asleep, play.chat);
            if let Some(act) = &mut sims[id].act {
                (act.company, act.has_begun, act.phrase) =
                    (0, true, play.phrase.clone().or(act.phrase.take()));
            }
            needs::set_pace(&mut sims[id], &play.decay);
            summons::answer(&mut self.state.summons, &sims[id], self.choice);
            if let Some(other) = partner {
                let clip = play.partner.play.as_ref().unwrap_or(&play.clip);
                sims[other].begin(now, PhaseKind::Play, play.length, Some(clip.clone()));
                (sims[other].wake, sims[other].phase.chats) = (Tick::MAX, play.chat);
            }
        } else {
            let share = (elapsed(minutes) - elapsed(minutes - 1)) as f32 / play.length as f32;
            let mut give = |id: SimId, amounts: &Amounts<MotiveId>| {
                for &(motive, amount) in amounts.iter() {
                    sims[id].gain(motive, share * if amount > 0.0 { amount * quality } else { amount });
                }
            };
            give(id, &play.gives);
            if let Some(other) = partner {
                give(other, play.partner.gives.as_ref().unwrap_or(&play.gives));
            }
        }
        let is_full = play.until.is_some_and(|motive| sims[id].level(motive) >= Some(FULL));
        let holds = |ends| offer::holds(self.state, ends, &self.state[id], self.choice.target);
        let is_over = minutes > 0 && (is_full || play.ends.as_ref().is_some_and(holds));
        let sims = &mut self.state.sims;
        if is_over || elapsed(minutes) == play.length {
            needs::set_pace(&mut sims[id], &Amounts::default());
            return Status::Success;
        }
        sims[id].wake = now + elapsed(minutes + 1) - elapsed(minutes);
        Status::Running
    }

    /// The rule fires as the reply starts.
    fn reply(&mut self, speech: SpeechId, minutes: u32) -> Status {
        let mut partner = Reply::default();
        if minutes == 0 {
            let fired = self.partner().and_then(|listener| talk::hear(self.state, listener, self.id));
            let Some(rule) = fired else { return Status::Success };
            partner.play = Some(self.state.catalogue[rule].reply.clone());
        }
        let speech = &self.state.catalogue[speech];
        self.play(
            &Play { clip: speech.waits.clone(), length: speech.pause.0, partner, ..Play::default() },
            minutes,
        )
    }

    fn give_up(&mut self) -> Status {
        if let Some(other) = self.partner() {
            self.state.sims[other].act = None;
            self.state.sims[other].interrupt(self.state.tick);
        }
        if let Some(act) = &mut self.state.sims[self.id].act {
            (act.failing, act.claim, act.errand, act.outfit) = (true, None, None, None);
        }
        items::let_go(self.state, self.id);
        think_of(self.state, self.id, self.choice, true);
        Status::Success
    }
}
