//! The player's album, and the moments that are worth a page in it.

use std::sync::Arc;

use crate::{Sim, SimId, State, Tick};

/// The least change of mood that makes a moment.
const MOVING: f32 = 12.0;

/// It is saved beside a world, and has no bearing on it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Album {
    pub title: String,
    pub pages: Vec<Page>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Page {
    pub tick: Tick,
    pub caption: String,
    /// A JPEG file.
    pub picture: Arc<[u8]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Moment {
    pub sim: SimId,
    pub caption: String,
    /// How much it moved the Sim.
    pub weight: f32,
}

impl State {
    /// What has most moved a Sim on the lot after the tick `since`, if anything has much. News counts too.
    pub fn moment(&self, since: Tick) -> Option<Moment> {
        let moments = self.present().filter_map(|sim| self.moment_of(sim, since));
        moments.max_by(|a, b| a.weight.total_cmp(&b.weight))
    }

    fn moment_of(&self, sim: &Sim, since: Tick) -> Option<Moment> {
        let moodlets = sim.moodlets.iter().map(|&(moodlet, until)| (&self.catalogue[moodlet], until));
        let new = moodlets.filter(|(moodlet, until)| {
            moodlet.during.is_none() && until.saturating_sub(moodlet.minutes.0) > since
        });
        let strongest = new.map(|(moodlet, _)| moodlet).max_by(|a, b| a.mood.abs().total_cmp(&b.mood.abs()));
        let weight = strongest.map_or(0.0, |moodlet| moodlet.mood.abs());
        let mut news = self.news.iter().rev().take_while(|news| news.tick > since);
        if let Some(news) = news.find(|news| news.sim == Some(sim.id)) {
            let (caption, weight) = (news.text.clone(), weight.max(MOVING / 2.0));
            return Some(Moment { sim: sim.id, caption, weight });
        }
        let caption = format!("{}. {}!", self.sentence(sim), strongest?.label);
        (weight >= MOVING).then_some(Moment { sim: sim.id, caption, weight })
    }
}
