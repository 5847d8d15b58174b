//! Fixtures that the unit tests of several layers share.

use std::path::{Path, PathBuf};

/// A path in the shared data beside the checkout. Without the data the test says that it was skipped,
/// which is a failure in CI.
pub(crate) fn shared(path: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(path);
    if !path.exists() {
        assert!(std::env::var_os("CI").is_none(), "{} is missing", path.display());
        // Written past the test harness, which would swallow `eprintln!` from a passing test.
        let note = format!("skipped: {} is missing\n", path.display());
        std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes()).unwrap();
    }
    path.exists().then_some(path)
}

/// The built-in adult before its slots are placed, for tests that change it.
#[cfg(feature = "cast")]
pub(crate) fn adult_data() -> crate::body::CharacterData {
    crate::formats::character::built_in(Path::new("cast/adult.glb")).unwrap()
}
