//! Measures a clip on an extreme body, as a game's own build would.

use akimbo::{Animation, Body, Character, CheckOptions, Clip, Correction, Finding, Markup, check};

fn main() -> akimbo::Result<()> {
    let character = Character::built_in("adult")?;
    let sumo = Body::new(&character, &character.preset("sumo")?)?;
    let (clip, markup) = (Clip::built_in("hands-on-hips")?, Markup::built_in("hands-on-hips")?);
    let animation = Animation::new(&character, &clip, Some(&markup))?;

    let copied = check(&sumo, &animation, CheckOptions::default().with_correction(Correction::Off))?;
    for finding in &copied {
        println!("with its rotations copied, at {:.1} s: {finding}", finding.time());
    }
    assert!(copied.iter().any(|finding| finding.kind() == "hand-sunk" && finding.millimetres() > 30.0));

    let corrected = check(&sumo, &animation, CheckOptions::default().with_tolerance("jump", 10.0)?)?;
    println!("corrected: {} findings", corrected.len());
    assert!(!corrected.iter().any(Finding::is_fault));
    Ok(())
}
