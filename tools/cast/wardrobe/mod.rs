//! The cast's garments and hair, cut to the measures of the neutral adult. Lengths are in millimetres.

mod block;
mod bodice;
mod bottoms;
mod cloth;
mod coat;
mod dress;
mod footwear;
mod hair;
mod hats;
mod mannequin;
mod puffer;
mod scalp;
mod surface;
mod tops;
mod trims;

use self::cloth::Cloth;
use self::mannequin::Mannequin;
use crate::model::Model;
use crate::skeleton::Skeleton;
use crate::{Files, body, export};

/// A garment's name, how it is sewn, its layer, and the joints whose skin it hangs free of.
type Pattern = (&'static str, fn(&Mannequin, &mut Cloth), i32, &'static [&'static str]);

/// The layers from this one up are stored gzipped. The clothes stay plain, as patterns for users' own.
const HEADGEAR: i32 = 60;
const LEGS: &[&str] = &["leftUpperLeg", "rightUpperLeg"];
const ALL: &[&str] = &["hips"];

const PATTERNS: &[Pattern] = &[
    ("shoes", footwear::shoes, 10, &[]),
    ("trousers", bottoms::trousers, 20, &[]),
    ("bermudas", bottoms::bermudas, 20, &[]),
    ("boots", footwear::boots, 24, &[]),
    ("skirt", bottoms::skirt, 26, LEGS),
    ("dress", dress::dress, 28, LEGS),
    ("tee", tops::tee, 30, &[]),
    ("shirt", tops::shirt, 34, &[]),
    ("sweater", tops::sweater, 40, &[]),
    ("hoodie", tops::hoodie, 44, &[]),
    ("coat", coat::coat, 50, LEGS),
    ("puffer", puffer::puffer, 54, &[]),
    ("hair-short", hair::short, 60, ALL),
    ("hair-bob", hair::bob, 60, ALL),
    ("hair-ponytail", hair::ponytail, 60, ALL),
    ("hair-bun", hair::bun, 60, ALL),
    ("hair-curls", hair::curls, 60, ALL),
    ("beanie", hats::beanie, 70, &[]),
    ("hat", hats::hat, 74, &[]),
];

/// The `[wardrobe]` table of a character of the cast.
pub fn table() -> String {
    let lines = PATTERNS.iter().map(|(name, ..)| format!("{name} = \"../wardrobe/{name}.glb\"\n"));
    format!("\n[wardrobe]\n{}", lines.collect::<String>())
}

pub fn files() -> Files {
    let names: Vec<&str> = PATTERNS.iter().map(|pattern| pattern.0).collect();
    altered(&names, "", Skeleton::neutral(), |_| ())
}

/// These garments, changed by `alter` to suit another skeleton, in files whose names start with `prefix`.
pub fn altered(names: &[&str], prefix: &str, skeleton: &Skeleton, alter: fn(&mut Model)) -> Files {
    let mannequin = Mannequin::new(&body::ADULT.model);
    let files = |&(name, sew, layer, reveals): &Pattern| {
        let mut cloth = Cloth::default();
        sew(&mannequin, &mut cloth);
        let mut model = cloth.finish(name, &mannequin);
        alter(&mut model);
        let glb = export::models(skeleton, &[model], false, |material| material.double_sided = true);
        let reveals = if reveals.is_empty() { String::new() } else { format!("reveals = {reveals:?}\n") };
        let notes = format!("format = 1\nlayer = {layer}\n{reveals}");
        let packing = if layer >= HEADGEAR { ".gz" } else { "" };
        [
            (format!("{prefix}{name}.glb{packing}"), glb),
            (format!("{prefix}{name}.garment.toml"), notes.into_bytes()),
        ]
    };
    PATTERNS.iter().filter(|pattern| names.contains(&pattern.0)).flat_map(files).collect()
}
