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

/// The house's content.
#[cfg(feature = "life")]
pub mod life {
    use include_dir::{Dir, include_dir};

    pub static CATALOGUE: Dir = include_dir!("$CARGO_MANIFEST_DIR/life/catalogue");
    /// The house's own clips, beyond the general library.
    pub static CLIPS: Dir = include_dir!("$CARGO_MANIFEST_DIR/life/clips");
    pub static HOUSEHOLDS: Dir = include_dir!("$CARGO_MANIFEST_DIR/life/households");
    pub static LAB: Dir = include_dir!("$CARGO_MANIFEST_DIR/life/lab");
    pub static LOTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/life/lots");
    pub static MODELS: Dir = include_dir!("$CARGO_MANIFEST_DIR/life/models");
    /// How each clip is acted. It also gives some a second name.
    pub static ACTS: &str = include_str!("life/stage/acts.toml");
    /// Which clips a crowd plays, among the rest that makes its park.
    pub static PARK: &str = include_str!("life/stage/park.toml");
    /// The colours and materials that the models share.
    pub static STYLE: &[u8] = include_bytes!("life/scenery/style.toml");
}
