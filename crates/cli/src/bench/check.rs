//! What `akimbo check` does for one clip and one body, on one core and with no cache.

use akimbo_core::audit::{Reference, Settings, Surface};
use akimbo_core::contact::Performance;
use akimbo_core::{Body, Correction, Result, Shape};

use super::{Bench, built_in, seconds};

const CLIPS: [&str; 5] = ["hands-on-hips", "arms-crossed", "rub-belly", "facepalm", "clap"];

pub(super) fn measure(bench: &mut Bench) -> Result<()> {
    let character = bench.character.clone();
    let sumo = Body::new(&character, &character.preset("sumo").unwrap_or_default())?;
    bench.time("surface", "a body, made ready to be measured", 10, |_| Surface::new(&sumo))?;
    let (neutral, surface) =
        (Surface::new(&Body::new(&character, &Shape::default())?)?, Surface::new(&sumo)?);
    let mut rates = Vec::new();
    for name in CLIPS.iter().take(bench.scaled(CLIPS.len())) {
        let animation = built_in(&character, name)?;
        let reference = Reference::new(&neutral, animation.clone(), Settings::default())?;
        let (performance, mut audit) = (Performance::new(&sumo, &animation, Correction::Full), Ok(()));
        let took = seconds(|| audit = reference.measure(&surface, &performance).map(drop));
        rates.push(audit.map(|()| f64::from(animation.duration()) / took)?);
    }
    bench.record("rate", "measuring a tailored clip, over playing it", "times", rates);
    Ok(())
}
