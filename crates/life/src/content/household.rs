//! Household files: the Sims who move in, their money, and their neighbours.

use akimbo_assets::life::HOUSEHOLDS;
use akimbo_core::{Access, Error, Result};
use serde::Deserialize;
use serde_spanned::Spanned;

use super::look::Cast;
use super::source::Source;
use crate::catalogue::Number;
use crate::{Person, World};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct HouseholdFile {
    #[serde(rename = "format")]
    _format: i64,
    #[serde(default)]
    funds: u32,
    sims: Vec<Spanned<Person>>,
    #[serde(default)]
    neighbours: Vec<Spanned<Person>>,
    #[serde(default)]
    ties: Vec<Spanned<Tie>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tie {
    between: [String; 2],
    liking: Number,
    love: Option<Love>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Love {
    Couple,
    Married,
}

/// Moves in a built-in household by its name, or a file's.
pub fn settle(given: &str, world: &mut World, access: &Access) -> Result<()> {
    let source = Source::find("household", given, &HOUSEHOLDS)?;
    let file: HouseholdFile = world.catalogue.naming(|| source.parse("household file"))?;
    world.funds += i64::from(file.funds);
    let mut cast = Cast::new(access);
    let people = file.sims.into_iter().map(|person| (person, true));
    for (person, is_resident) in people.chain(file.neighbours.into_iter().map(|person| (person, false))) {
        let (byte, mut person) = (person.span().start, person.into_inner());
        // Tests hold the built-in looks, whose characters a run with no window need not read.
        let is_built_in = source.folder.is_none();
        let admitted =
            if is_built_in { Ok(()) } else { cast.admit(&mut person.look, person.age, &source.path) };
        let added = admitted
            .and_then(|()| if is_resident { world.move_in(person) } else { world.add_neighbour(person) });
        added.map_err(|error| source.blame(error, byte))?;
    }
    for tie in file.ties {
        let Tie { between: [a, b], liking, love } = tie.get_ref();
        let find = |name: &str| {
            let unknown = || {
                source.blame(
                    Error::unknown("Sim", name, world.sims.iter().map(|sim| sim.name())),
                    tie.span().start,
                )
            };
            world.sims.iter().rfind(|sim| sim.name() == name).map(|sim| sim.id).ok_or_else(unknown)
        };
        let (a, b) = (find(a)?, find(b)?);
        world.acquaint(a, b, liking.0);
        if love.is_some_and(|love| !world.couple(a, b, love == Love::Married)) {
            let error = Error::new("only two single adults can be a couple", "take out `love`");
            return Err(source.blame(error, tie.span().start));
        }
    }
    Ok(())
}
