//! What is paid once, before the first frame.

use akimbo_core::formats::builtin::{DEFAULT_CHARACTER, clip_names};
use akimbo_core::{Character, Result};

use super::{Bench, built_in};

pub(super) fn measure(bench: &mut Bench) -> Result<()> {
    bench.time("character", "the adult, with its slots", 10, |_| Character::built_in(DEFAULT_CHARACTER))?;
    let (character, names) = (bench.character.clone(), clip_names());
    bench.time("clip", "a clip, retargeted and compressed", names.len(), |clip| {
        built_in(&character, &names[clip])
    })?;
    let size = |name: &String| {
        let animation = built_in(&character, name)?;
        Ok(animation.packed().bytes() as f64 / 1e3 / f64::from(animation.duration()))
    };
    let sizes = names.iter().take(bench.scaled(names.len())).map(size).collect::<Result<_>>()?;
    bench.record("clip_size", "a second of a compressed clip", "kB", sizes);
    Ok(())
}
