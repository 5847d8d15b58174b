//! Akimbo's built-in files, embedded in the program.

pub use include_dir::{Dir, File};

/// The recipes of the sliders that any character gets.
pub static SLIDERS: &str = include_str!("sliders.toml");
/// How MakeHuman's data becomes a character.
pub static MAKEHUMAN: &str = include_str!("makehuman.toml");

/// The characters, clips, garments, scenes and their furniture, by folder.
#[cfg(feature = "cast")]
pub static CAST: &[(&str, Dir)] = &[
    ("cast", include_dir::include_dir!("$CARGO_MANIFEST_DIR/cast")),
    ("clips", include_dir::include_dir!("$CARGO_MANIFEST_DIR/clips")),
    ("furniture", include_dir::include_dir!("$CARGO_MANIFEST_DIR/furniture")),
    ("scenes", include_dir::include_dir!("$CARGO_MANIFEST_DIR/scenes")),
    ("wardrobe", include_dir::include_dir!("$CARGO_MANIFEST_DIR/wardrobe")),
];
#[cfg(not(feature = "cast"))]
pub static CAST: &[(&str, Dir)] = &[];
