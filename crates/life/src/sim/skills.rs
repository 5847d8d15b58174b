//! Skills, which grow with practice.

use super::{Sim, SimId};
use crate::State;
use crate::catalogue::{Catalogue, InteractionId, SkillId};
use crate::world::uncapitalised;

pub(crate) const MASTERY: f32 = 10.0;
/// Of the levels, every so many is news.
const MILESTONE: f32 = 2.0;

impl Sim {
    pub fn skill(&self, skill: SkillId) -> f32 {
        self.skills.get(&skill).copied().unwrap_or(0.0)
    }
}

/// Each skill that an interaction practises, and the hours of practice that an hour of it is worth.
pub(crate) fn practised(
    interaction: InteractionId,
    catalogue: &Catalogue,
) -> impl Iterator<Item = (SkillId, f32)> {
    catalogue.ids::<SkillId>().filter_map(move |skill| {
        let named = catalogue[skill].practice.iter().find(|(tag, _)| catalogue[interaction].has(*tag));
        named.map(|&(_, worth)| (skill, worth))
    })
}

pub(crate) fn practise(state: &mut State, id: SimId, skill: SkillId, hours: f32) {
    let before = state[id].skill(skill);
    let level = (before + hours * state.catalogue.tuning.progress.learning.at(before)).clamp(0.0, MASTERY);
    state.sims[id].skills.insert(skill, level);
    if state[id].resident && (level / MILESTONE).floor() > (before / MILESTONE).floor() {
        let label = uncapitalised(&state.catalogue[skill].label);
        state.report(
            "skill",
            Some(id),
            format!("{} has reached level {} in {label}", state[id].name(), level.floor()),
        );
    }
}
