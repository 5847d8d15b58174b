//! The built-in models of furniture and props, and the style that they share.

use std::sync::LazyLock;

use akimbo_core::Result;
use akimbo_core::formats::model::Library;
use akimbo_house::{MODELS, STYLE};

pub fn library() -> Result<&'static Library> {
    static LIBRARY: LazyLock<Result<Library>> =
        LazyLock::new(|| Library::new(STYLE, MODELS.files().map(|file| (file.path(), file.contents()))));
    LIBRARY.as_ref().map_err(Clone::clone)
}
