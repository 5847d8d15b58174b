//! Household files: the Sims who move in, their money, and their neighbours.

use akimbo_core::{Access, Error, Result};
use akimbo_house::HOUSEHOLDS;
use serde::Deserialize;
use serde_spanned::Spanned;

use super::look::Cast;
use super::source::Source;
use crate::catalogue::Number;
use crate::sim::feelings;
use crate::society::{beds, story, ties, visits};
use crate::{Person, State};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct HouseholdFile {
    #[serde(rename = "format")]
    _format: i64,
    #[serde(default = "usual_funds")]
    funds: u32,
    sims: Vec<Spanned<Person>>,
    #[serde(default)]
    neighbours: Vec<Spanned<Person>>,
    #[serde(default)]
    ties: Vec<Spanned<Relationship>>,
}

fn usual_funds() -> u32 {
    3000
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Relationship {
    between: [String; 2],
    liking: Number,
    love: Option<Romance>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Romance {
    Couple,
    Married,
}

/// Moves in a built-in household by its name, or a file's.
pub(super) fn settle(given: &str, state: &mut State, access: &Access) -> Result<()> {
    let source = Source::find("household", given, &HOUSEHOLDS)?;
    let file: HouseholdFile = state.catalogue.naming(|| source.parse("household file"))?;
    state.funds += i64::from(file.funds);
    let mut cast = Cast::new(access);
    let people = file.sims.into_iter().map(|person| (person, true));
    for (person, is_resident) in people.chain(file.neighbours.into_iter().map(|person| (person, false))) {
        let (byte, mut person) = (person.span().start, person.into_inner());
        // Tests hold the built-in looks, whose characters a run with no window need not read.
        let is_built_in = source.folder.is_none();
        let admitted =
            if is_built_in { Ok(()) } else { cast.admit(&mut person.look, person.age, &source.path) };
        let added = admitted.and_then(|()| {
            if is_resident {
                visits::move_in(state, person)
            } else {
                visits::add_neighbour(&mut state.sims, &mut state.town, person, &state.catalogue)
            }
        });
        added.map_err(|error| source.blame(error, byte))?;
    }
    for tie in file.ties {
        let Relationship { between: [a, b], liking, love } = tie.get_ref();
        let blame = |error| source.blame(error, tie.span().start);
        let find = |name: &str| {
            let unknown = || blame(Error::unknown("Sim", name, state.sims.iter().map(|sim| sim.name())));
            state.sims.iter().rfind(|sim| sim.name() == name).map(|sim| sim.id).ok_or_else(unknown)
        };
        let (a, b) = (find(a)?, find(b)?);
        feelings::acquaint(&mut state.sims, a, b, liking.0);
        let is_married = *love == Some(Romance::Married);
        if love.is_some() && !story::couple(&state.sims[a], &state.sims[b], is_married, &mut state.town) {
            return Err(blame(Error::new("only two single adults can be a couple", "take out `love`")));
        }
    }
    ties::review(state);
    beds::share_out(state);
    Ok(())
}
