//! Household files: the Sims who move in, their money, and their neighbours.

use include_dir::{Dir, include_dir};
use serde::Deserialize;
use serde_spanned::Spanned;

use super::source::Source;
use crate::life::catalogue::Number;
use crate::life::{Person, World};
use crate::{Error, Result};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/life/households");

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
}

/// Moves in a built-in household by its name, or a file's.
pub(crate) fn settle(given: &str, world: &mut World) -> Result<()> {
    let source = Source::find("household", given, &BUILT_IN)?;
    let file: HouseholdFile = world.catalogue.naming(|| source.parse("household file"))?;
    world.funds += i64::from(file.funds);
    for person in file.sims {
        let byte = person.span().start;
        world.move_in(person.into_inner()).map_err(|error| source.blame(error, byte))?;
    }
    for person in file.neighbours {
        let byte = person.span().start;
        world.add_neighbour(person.into_inner()).map_err(|error| source.blame(error, byte))?;
    }
    for tie in file.ties {
        let Tie { between: [a, b], liking } = tie.get_ref();
        let find = |name: &str| {
            let unknown = || {
                source.blame(
                    Error::unknown("Sim", name, world.sims.iter().map(|sim| sim.name())),
                    tie.span().start,
                )
            };
            world.sims.iter().find(|sim| sim.name() == name).map(|sim| sim.id).ok_or_else(unknown)
        };
        let (a, b) = (find(a)?, find(b)?);
        world.acquaint(a, b, liking.0);
    }
    Ok(())
}
