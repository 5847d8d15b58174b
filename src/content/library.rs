//! The built-in models of furniture and props, and the style that they share.

use std::sync::LazyLock;

use crate::Result;
use crate::formats::model::Library;

static MODELS: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/assets/life/models");
const STYLE: &[u8] = include_bytes!("../../assets/life/scenery/style.toml");

pub(crate) fn library() -> Result<&'static Library> {
    static LIBRARY: LazyLock<Result<Library>> =
        LazyLock::new(|| Library::new(STYLE, MODELS.files().map(|file| (file.path(), file.contents()))));
    LIBRARY.as_ref().map_err(Clone::clone)
}
