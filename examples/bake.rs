//! Bakes a dressed body and two clips into a GLB that plays without Akimbo.

use akimbo::{Animation, BakeOptions, Body, Character, Clip, Markup, bake};

fn main() -> akimbo::Result<()> {
    let character = Character::built_in("adult")?;
    let body = Body::new(&character, &character.preset("pear")?.wearing("coat"))?;
    let animation = |name| Animation::new(&character, &Clip::built_in(name)?, Some(&Markup::built_in(name)?));

    let mut options = BakeOptions::default();
    options.extras = true;
    let baked = bake(&body, &[animation("walk")?, animation("clap")?], options)?;
    baked.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    println!("pear.glb has {} bytes", baked.bytes.len()); // `std::fs::write("pear.glb", &baked.bytes)` saves it

    assert_eq!(Clip::takes_in("pear.glb", &baked.bytes)?, ["walk", "clap"]);
    assert_eq!(Markup::carried("pear.glb", &baked.bytes, "clap")?, Some(Markup::built_in("clap")?));
    Ok(())
}
