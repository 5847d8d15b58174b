//! What is worth telling the player.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::{SimId, State, Tick};

const KEPT: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct News {
    pub tick: Tick,
    pub sim: Option<SimId>,
    pub text: String,
}

impl State {
    /// `kind` is one word for all news of this sort. The content's own has the name of its interaction.
    pub(crate) fn report(&mut self, kind: &str, sim: Option<SimId>, text: String) {
        *self.news_by_kind.entry(kind.to_owned()).or_default() += 1;
        let text = if text.ends_with(['.', '!', '?']) { text } else { text + "." };
        keep_latest(&mut self.news, KEPT, News { tick: self.tick, sim, text });
    }
}

/// Adds an entry to a log, which drops its oldest once it has the `most` that it keeps.
pub(crate) fn keep_latest<T>(log: &mut VecDeque<T>, most: usize, entry: T) {
    if log.len() >= most {
        log.pop_front();
    }
    log.push_back(entry);
}
