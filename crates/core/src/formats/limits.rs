//! The most that a file may hold. Each is far above real use, and is checked before memory is taken.

use crate::{Error, Result};

/// Of one file.
pub(crate) const FILE_BYTES: usize = 1 << 30;
/// Of what one file, or one entry of an archive, unpacks to.
pub(crate) const UNPACKED_BYTES: usize = 1 << 30;
/// Of one skeleton.
pub(crate) const JOINTS: usize = crate::rig::Skeleton::MAX_JOINTS;
/// Of one character: its joints that swing, and the colliders that its file gives them.
pub(crate) const SPRING_JOINTS: usize = 2048;
pub(crate) const COLLIDERS: usize = 512;
/// Of joints or nodes, one inside the other.
pub(crate) const NESTING: usize = 512;
/// Of a texture's width, and of its height.
pub(crate) const TEXTURE_SIDE: usize = 16_384;
/// Of one character or garment.
pub(crate) const VERTICES: usize = 4_000_000;
/// Of one primitive that is compressed with Draco.
#[cfg(feature = "draco")]
pub(crate) const DRACO_TRIANGLES: usize = 2 * VERTICES;
/// Of one clip: its frames times its joints.
pub(crate) const JOINT_FRAMES: usize = crate::motion::Clip::MAX_JOINT_FRAMES;
/// Of one clip.
pub(crate) const FRAMES: usize = 1_000_000;
/// Of one mesh.
pub(crate) const MORPHS: usize = 4096;
/// Of a morph target, either way from 0.
pub(crate) const MORPH_WEIGHT: f32 = 100.0;
/// Of one TOML file.
pub(crate) const TOML_BYTES: usize = 16 << 20;
/// Of one file's JSON: its objects and lists, and the items in them.
pub(crate) const JSON_LISTS: usize = 4_000_000;
pub(crate) const JSON_ITEMS: usize = 20_000_000;
/// Of one character or clip from a glTF file: the numbers in all the accessors that it uses.
pub(crate) const GLTF_NUMBERS: usize = 200_000_000;

const REMEDY: &str = "split or reduce the file";

/// Refuses a `count` of `what`, such as "vertices", that is above `limit`.
pub(crate) fn at_most(count: usize, limit: usize, what: &str) -> Result<()> {
    if count > limit {
        return Err(Error::over_limit(format!("{count} {what} are over the limit of {limit}"), REMEDY));
    }
    Ok(())
}

/// The refusal for what was stopped at the limit, and so never counted.
pub fn over(limit: usize, what: &str) -> Error {
    Error::over_limit(format!("its {what} are over the limit of {limit}"), REMEDY)
}

/// Of a clip that keys so many joints and morph targets.
pub(crate) fn check_frames(frames: usize, tracks: usize) -> Result<()> {
    at_most(frames, FRAMES, "frames")?;
    at_most(frames.saturating_mul(tracks), JOINT_FRAMES, "joint frames")
}

/// Parsed, an item takes many times the memory of its text.
pub(crate) fn check_json(text: &str) -> Result<()> {
    let count = |marks: &[u8]| text.bytes().filter(|byte| marks.contains(byte)).count();
    if text.len() > JSON_LISTS {
        at_most(count(b"{["), JSON_LISTS, "objects and lists in its JSON")?;
        at_most(count(b","), JSON_ITEMS, "items in its JSON")?;
    }
    Ok(())
}
