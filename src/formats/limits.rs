//! The most that a file may hold. Each is far above real use, and is checked before memory is taken.

use crate::{Error, Result};

/// Of one file, and of one entry unpacked from an archive.
pub(crate) const FILE_BYTES: usize = 1 << 30;
/// Of one character or garment.
pub(crate) const VERTICES: usize = 4_000_000;
/// Of one clip: its frames times its joints.
pub(crate) const JOINT_FRAMES: usize = 40_000_000;
/// Of one character or clip from a glTF file: the numbers in all the accessors that it uses.
pub(crate) const GLTF_NUMBERS: usize = 200_000_000;

/// Refuses a `count` of `what`, such as "vertices", that is above `limit`.
pub(crate) fn at_most(count: usize, limit: usize, what: &str) -> Result<()> {
    if count > limit {
        return Err(Error::new(
            format!("{count} {what} are over the limit of {limit}"),
            "split or reduce the file",
        ));
    }
    Ok(())
}
