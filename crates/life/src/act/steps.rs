//! The leaves of an interaction's tree, carried out for one Sim.
//!
//! A tree is ticked only when its Sim wakes: at the end of a phase, and once a minute within a long one.

use akimbo_mind::tree::{Actor, Status};

use super::{Choice, effect, items, summons, think_of, travel};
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
                travel::rise(&mut sims[id], view, now)
            }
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

    fn play(&mut self, play: &Play, minutes: u32) -> Status {
        let partner = self.partner().filter(|&other| self.state[other].place.is_none());
        let (id, now, quality) = (self.id, self.state.tick, self.state.view().quality(self.choice.target));
        let sims = &mut self.state.sims;
        let elapsed = |minutes: u32| minutes.saturating_mul(TICKS_PER_MINUTE).min(play.length);
        if minutes == 0 {
            sims[id].begin(now, PhaseKind::Play, play.length, Some(play.clip.clone()));
            sims[id].phase.asleep = play.asleep;
            needs::set_pace(&mut sims[id], &play.decay);
            summons::answer(&mut self.state.summons, &sims[id], self.choice);
            if let Some(other) = partner {
                let clip = play.partner.play.as_ref().unwrap_or(&play.clip);
                sims[other].begin(now, PhaseKind::Play, play.length, Some(clip.clone()));
                sims[other].wake = Tick::MAX;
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
        let is_full = minutes > 0 && play.until.is_some_and(|motive| sims[id].level(motive) >= Some(FULL));
        if is_full || elapsed(minutes) == play.length {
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
        let (clip, length, (gives, decay)) = (speech.waits.clone(), speech.pause.0, Default::default());
        self.play(&Play { clip, length, gives, decay, until: None, asleep: false, partner }, minutes)
    }

    fn give_up(&mut self) -> Status {
        if let Some(other) = self.partner() {
            self.state.sims[other].act = None;
            self.state.sims[other].interrupt(self.state.tick);
        }
        if let Some(act) = &mut self.state.sims[self.id].act {
            (act.failing, act.claim, act.errand) = (true, None, None);
        }
        items::let_go(self.state, self.id);
        think_of(self.state, self.id, self.choice, true);
        Status::Success
    }
}
