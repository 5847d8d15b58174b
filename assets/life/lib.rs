//! The house's content, embedded in the program. It is a crate of its own so that a change does not rebuild the core.

use include_dir::include_dir;
pub use include_dir::{Dir, File};

pub static CATALOGUE: Dir = include_dir!("$CARGO_MANIFEST_DIR/catalogue");
/// The house's own clips, beyond the general library.
pub static CLIPS: Dir = include_dir!("$CARGO_MANIFEST_DIR/clips");
pub static HOUSEHOLDS: Dir = include_dir!("$CARGO_MANIFEST_DIR/households");
pub static LAB: Dir = include_dir!("$CARGO_MANIFEST_DIR/lab");
pub static LOTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/lots");
pub static MODELS: Dir = include_dir!("$CARGO_MANIFEST_DIR/models");
/// How each clip is acted. It also gives some a second name.
pub static ACTS: &str = include_str!("stage/acts.toml");
/// Which clips a crowd plays, among the rest that makes its park.
pub static PARK: &str = include_str!("stage/park.toml");
/// The colours and materials that the models share.
pub static STYLE: &[u8] = include_bytes!("scenery/style.toml");
