//! Data that a glTF file names: embedded in the name itself, or in a file under its own folder.

use std::path::{Component, Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::Beside;
use super::schema::damaged;
use crate::formats::file;
use crate::{Error, Result};

pub(super) fn read(uri: &str, beside: Beside) -> Result<Vec<u8>> {
    if let Some(data) = uri.strip_prefix("data:") {
        let encoded = data.split_once(";base64,").map(|(_, encoded)| encoded.trim_end_matches('='));
        let decoded = encoded.and_then(|encoded| STANDARD_NO_PAD.decode(encoded).ok());
        return decoded.ok_or_else(|| damaged("the embedded data is not valid base64"));
    }
    let name = file::text(&percent_decode_str(uri).collect::<Vec<u8>>()).replace('\\', "/");
    let parts = Path::new(&name).components().filter(|part| *part != Component::CurDir);
    if name.contains(':') || !parts.clone().all(|part| matches!(part, Component::Normal(_))) {
        return Err(outside(&name));
    }
    beside(&parts.collect::<PathBuf>())
}

/// Reads from the folder of the file at `path`, and follows no link out of it.
pub(crate) fn files_beside(path: &Path) -> impl Fn(&Path) -> Result<Vec<u8>> + use<> {
    let folder = path.parent().unwrap_or(Path::new("")).to_owned();
    move |name| {
        let path = folder.join(name);
        match (path.canonicalize(), Path::new(".").join(&folder).canonicalize()) {
            (Ok(real), Ok(home)) if real.starts_with(&home) => file::read(&path),
            (Ok(_), _) => Err(outside(&name.to_string_lossy())),
            (Err(_), _) => Err(Error::new(
                format!("it needs the file `{}`, which is missing", name.display()),
                "put that file beside it, or export a GLB, which holds everything",
            )),
        }
    }
}

fn outside(name: &str) -> Error {
    Error::new(
        format!("it needs `{name}`, which is outside its own folder"),
        "move that file beside it and mend the path, or export a GLB, which holds everything",
    )
}
