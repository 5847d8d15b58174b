//! The leaves of an interaction's tree, carried out for one Sim.
//!
//! A tree is ticked only when its Sim wakes: at the end of a phase, and once a minute within a long one.

use akimbo_mind::tree::{Actor, Status};

use super::act::Choice;
use super::catalogue::{Amounts, Catalogue, Leaf, MotiveId, Play, Reply, SpeechId};
use super::sim::{FULL, PhaseKind, SimId};
use super::time::{TICKS_PER_MINUTE, Tick};
use super::world::World;

pub(super) struct Performer<'a> {
    pub world: &'a mut World,
    pub catalogue: &'a Catalogue,
    pub id: SimId,
    pub choice: Choice,
}

impl Actor<Leaf> for Performer<'_> {
    fn tick(&mut self, leaf: &Leaf, ticks: u32) -> Status {
        let (id, target) = (self.id, self.choice.target);
        let world = &mut *self.world;
        // An effect may have ended the act under the tree: a death, or a guest's leaving.
        if world[id].act.is_none() {
            return Status::Running;
        }
        match leaf {
            Leaf::Check(conditions) => world.holds(conditions, &world[id], target).into(),
            Leaf::Apply(effects) => {
                world.happen(effects, id, target, self.catalogue);
                Status::Success
            }
            Leaf::Go(goal) => world.go(id, goal, ticks == 0),
            Leaf::Rise => world.rise(id),
            Leaf::Play(play) => self.play(play, ticks),
            &Leaf::Raise(speech, length) => {
                target.sim().into_iter().for_each(|listener| world.raise_topic(id, listener, speech, length));
                Status::Success
            }
            &Leaf::Reply(speech) => self.reply(speech, ticks),
            Leaf::Take(tag) => world.take(id, *tag, ticks),
            Leaf::Put => world.put(id, ticks),
            Leaf::Work => world.work(id, ticks == 0, self.catalogue),
            Leaf::Run(_) => Status::Failure,
            Leaf::GiveUp => {
                self.give_up();
                Status::Success
            }
        }
    }
}

impl Performer<'_> {
    fn play(&mut self, play: &Play, minutes: u32) -> Status {
        let (id, now) = (self.id, self.world.tick);
        let partner = self.choice.target.sim().filter(|&other| self.world.is_attending(other, id));
        let partner = partner.filter(|&other| self.world[other].place.is_none());
        let elapsed = |minutes: u32| minutes.saturating_mul(TICKS_PER_MINUTE).min(play.length);
        if minutes == 0 {
            self.world.begin(id, PhaseKind::Play, play.length, Some(play.clip.clone()));
            self.world[id].phase.asleep = play.asleep;
            self.world.set_pace(id, &play.decay);
            self.world.answer(id, self.choice);
            if let Some(other) = partner {
                let clip = play.partner.play.as_ref().unwrap_or(&play.clip);
                self.world.begin(other, PhaseKind::Play, play.length, Some(clip.clone()));
                self.world[other].wake = Tick::MAX;
            }
        } else {
            let share = (elapsed(minutes) - elapsed(minutes - 1)) as f32 / play.length as f32;
            self.give(id, &play.gives, share);
            if let Some(other) = partner {
                self.give(other, play.partner.gives.as_ref().unwrap_or(&play.gives), share);
            }
        }
        let is_full =
            minutes > 0 && play.until.is_some_and(|motive| self.world[id].level(motive) >= Some(FULL));
        if is_full || elapsed(minutes) == play.length {
            self.world.set_pace(id, &Amounts::default());
            return Status::Success;
        }
        self.world[id].wake = now + elapsed(minutes + 1) - elapsed(minutes);
        Status::Running
    }

    /// The rule fires as the reply starts.
    fn reply(&mut self, speech: SpeechId, minutes: u32) -> Status {
        let (speech, mut partner) = (&self.catalogue[speech], Reply::default());
        if minutes == 0 {
            let listener = self.choice.target.sim().filter(|&other| self.world.is_attending(other, self.id));
            let Some(rule) = listener.and_then(|listener| self.world.hear(listener, self.id, self.catalogue))
            else {
                return Status::Success;
            };
            partner.play = Some(self.catalogue[rule].reply.clone());
        }
        let (clip, length, (gives, decay)) = (speech.waits.clone(), speech.pause.0, Default::default());
        self.play(&Play { clip, length, gives, decay, until: None, asleep: false, partner }, minutes)
    }

    fn give(&mut self, id: SimId, amounts: &Amounts<MotiveId>, share: f32) {
        let quality = self.world.quality(self.choice.target);
        for &(motive, amount) in amounts.iter() {
            self.world[id].gain(motive, share * if amount > 0.0 { amount * quality } else { amount });
        }
    }

    fn give_up(&mut self) {
        let (world, id) = (&mut *self.world, self.id);
        if let Some(other) = self.choice.target.sim().filter(|&other| world.is_attending(other, id)) {
            world[other].act = None;
            world.rouse(other);
        }
        if let Some(act) = &mut world[id].act {
            (act.failing, act.claim, act.errand) = (true, None, None);
        }
        world.let_go(id);
        world.think_of(id, self.choice, true);
    }
}
