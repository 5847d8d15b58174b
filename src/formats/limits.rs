//! The most that a file may hold. Each is far above real use, and is checked before memory is taken.

use crate::{Error, Result};

/// Of one file.
pub(crate) const FILE_BYTES: usize = 1 << 30;
/// Of what one file, or one entry of an archive, unpacks to.
pub(crate) const UNPACKED_BYTES: usize = 1 << 30;
/// Of one skeleton.
pub(crate) const JOINTS: usize = crate::rig::Skeleton::MAX_JOINTS;
/// Of joints or nodes, one inside the other.
pub(crate) const NESTING: usize = 512;
/// Of a texture's width, and of its height.
pub(crate) const TEXTURE_SIDE: usize = 16_384;
/// Of one character or garment.
pub(crate) const VERTICES: usize = 4_000_000;
/// Of one clip: its frames times its joints.
pub(crate) const JOINT_FRAMES: usize = 40_000_000;
/// Of one character or clip from a glTF file: the numbers in all the accessors that it uses.
pub(crate) const GLTF_NUMBERS: usize = 200_000_000;

const REMEDY: &str = "split or reduce the file";

/// Refuses a `count` of `what`, such as "vertices", that is above `limit`.
pub(crate) fn at_most(count: usize, limit: usize, what: &str) -> Result<()> {
    if count > limit {
        return Err(Error::new(format!("{count} {what} are over the limit of {limit}"), REMEDY));
    }
    Ok(())
}

/// The refusal for what was stopped at the limit, and so never counted.
pub(crate) fn over(limit: usize, what: &str) -> Error {
    Error::new(format!("its {what} are over the limit of {limit}"), REMEDY)
}
