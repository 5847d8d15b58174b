//! The cast's garments and hair, cut to the measures of the neutral adult. Lengths are in millimetres.

mod blazer;
mod block;
mod bodice;
mod bottoms;
mod cloth;
mod coat;
mod dress;
mod footwear;
mod hair;
mod hats;
mod jerseys;
mod last;
mod legs;
mod loose_hair;
mod mannequin;
mod puffer;
mod scalp;
mod sleepwear;
mod sportswear;
mod surface;
mod tied_hair;
mod tops;
mod trims;

use self::cloth::Cloth;
use self::mannequin::Mannequin;
use crate::model::Model;
use crate::skeleton::Skeleton;
use crate::{Files, body, export};

/// A garment's name, how it is sewn, its layer, and the joints whose skin it hangs free of.
type Pattern = (&'static str, fn(&Mannequin, &mut Cloth), i32, &'static [&'static str]);

/// These stay plain, as patterns for users' own. The rest are stored gzipped.
const SAMPLES: [&str; 3] = ["tee", "coat", "puffer"];
const LEGS: &[&str] = &["leftUpperLeg", "rightUpperLeg"];
const ALL: &[&str] = &["hips"];

const PATTERNS: &[Pattern] = &[
    ("shoes", footwear::shoes, 10, &[]),
    ("running-shoes", sportswear::shoes, 10, &[]),
    ("loafers", footwear::loafers, 10, &[]),
    ("flats", footwear::flats, 10, &[]),
    ("slippers", sleepwear::slippers, 10, &[]),
    ("leggings", sportswear::leggings, 14, &[]),
    ("trousers", bottoms::trousers, 20, &[]),
    ("bermudas", bottoms::bermudas, 20, &[]),
    ("slacks", bottoms::slacks, 20, &[]),
    ("running-shorts", sportswear::shorts, 20, &[]),
    ("pyjama-bottoms", sleepwear::bottoms, 20, &[]),
    ("boots", footwear::boots, 24, &[]),
    ("skirt", bottoms::skirt, 26, LEGS),
    ("dress", dress::dress, 28, LEGS),
    ("tee", tops::tee, 30, &[]),
    ("breton", jerseys::breton, 30, &[]),
    ("polo", jerseys::polo, 32, &[]),
    ("roll-neck", jerseys::roll_neck, 32, &[]),
    ("shirt", tops::shirt, 34, &[]),
    ("pyjama-top", sleepwear::top, 36, &[]),
    ("sweater", tops::sweater, 40, &[]),
    ("hoodie", tops::hoodie, 44, &[]),
    ("track-top", sportswear::track_top, 44, &[]),
    ("blazer", blazer::blazer, 48, &[]),
    ("coat", coat::coat, 50, LEGS),
    ("puffer", puffer::puffer, 54, &[]),
    ("hair-short", hair::short, 60, ALL),
    ("hair-bob", hair::bob, 60, ALL),
    ("hair-ponytail", tied_hair::ponytail, 60, ALL),
    ("hair-bun", tied_hair::bun, 60, ALL),
    ("hair-curls", hair::curls, 60, ALL),
    ("hair-quiff", hair::quiff, 60, ALL),
    ("hair-long", loose_hair::long, 60, ALL),
    ("hair-locs", loose_hair::locs, 60, ALL),
    ("hair-braids", tied_hair::braids, 60, ALL),
    ("hair-bunches", tied_hair::bunches, 60, ALL),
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
        let packing = if SAMPLES.contains(&name) { "" } else { ".gz" };
        [
            (format!("{prefix}{name}.glb{packing}"), glb),
            (format!("{prefix}{name}.garment.toml"), notes.into_bytes()),
        ]
    };
    PATTERNS.iter().filter(|pattern| names.contains(&pattern.0)).flat_map(files).collect()
}
