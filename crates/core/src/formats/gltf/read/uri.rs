//! Data that a glTF file names: embedded in the name itself, or in another file.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::Beside;
use super::json::damaged;
use crate::Result;

pub(super) fn read(uri: &str, beside: Beside) -> Result<Vec<u8>> {
    if let Some(data) = uri.strip_prefix("data:") {
        let encoded = data.split_once(";base64,").map(|(_, encoded)| encoded.trim_end_matches('='));
        let decoded = encoded.and_then(|encoded| STANDARD_NO_PAD.decode(encoded).ok());
        return decoded.ok_or_else(|| damaged("the embedded data is not valid base64"));
    }
    let name = percent_decode_str(uri).decode_utf8();
    let name = name.map_err(|_| damaged(format!("the path `{uri}` is not in UTF-8")))?;
    // `file:` names a path on this disk, and no other scheme does.
    let path = name.strip_prefix("file:///").map(|rest| format!("/{rest}"));
    beside(path.as_deref().unwrap_or(&name).as_ref())
}
