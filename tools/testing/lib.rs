//! Where the workspace's tests find their data.

use std::path::{Path, PathBuf};

/// A path in the checkout.
pub fn root(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this is tools/testing").join(path)
}

/// A path in the shared data beside the checkout, if it is [`present`].
pub fn shared(path: &str) -> Option<PathBuf> {
    present(&format!("../shared/{path}"))
}

/// A path from the checkout's root. If it is missing the test says that it was skipped, which is a failure in CI.
pub fn present(path: &str) -> Option<PathBuf> {
    let path = root(path);
    if !path.exists() {
        assert!(std::env::var_os("CI").is_none(), "{} is missing", path.display());
        // Written past the test harness, which would swallow `eprintln!` from a passing test.
        let note = format!("skipped: {} is missing\n", path.display());
        let _ = std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes());
    }
    path.exists().then_some(path)
}
