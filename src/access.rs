//! What a file may make Akimbo read.

use std::path::Path;

use crate::{Error, Result};

/// The places whose files any file may name, as a model names its textures. By default there are none, and a file
/// may name only what lies in its own folder or below. No file makes Akimbo fetch a URL.
#[derive(Debug, Clone, Default)]
pub struct Access(pub(crate) akimbo_core::Access);

impl Access {
    /// Allows what lies in or below these folders. A single file may stand for a folder.
    ///
    /// # Errors
    /// If one of them is missing.
    pub fn to(folders: impl IntoIterator<Item: AsRef<Path>>) -> Result<Self> {
        akimbo_core::Access::to(folders).map(Self).map_err(Error)
    }
}
