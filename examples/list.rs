//! What a character and a clip's file offer, as a game's menus would list it.

use akimbo::{Access, Character, Clip};

fn main() -> akimbo::Result<()> {
    println!("characters: {}", Character::built_in_names().join(", "));
    println!("clips: {}", Clip::built_in_names().join(", "));
    let takes = Clip::takes("assets/clips/wave.glb", &Access::default())?;
    println!("takes of wave.glb: {}", takes.join(", "));

    let adult = Character::built_in("adult")?;
    let presets: Vec<&str> = adult.preset_names().collect();
    let garments: Vec<&str> = adult.garment_names().collect();
    let slots: Vec<&str> = adult.slot_names().collect();
    println!("presets: {presets:?}\ngarments: {garments:?}\nslots: {slots:?}");
    let sumo = adult.preset("sumo")?;
    for slider in adult.sliders() {
        let value = sumo.slider(slider.name).unwrap_or(slider.default);
        println!("{}/{}: {} to {}, and {value} on sumo", slider.group, slider.name, slider.min, slider.max);
    }

    assert_eq!(takes, ["wave"]);
    assert!(presets.contains(&"sumo") && garments.contains(&"coat") && slots.contains(&"palm.left"));
    Ok(())
}
