//! Motion, as files give it.

use std::path::Path;

use akimbo_core::formats::clip::ClipFile;

use crate::{Access, Character, Error, Result, Transform};

/// One take of motion, on the skeleton that it was made for.
#[derive(Debug, Clone)]
pub struct Clip(pub(crate) akimbo_core::Clip);

impl Clip {
    /// Makes a clip of motion that another system plays on this character's neutral body, so that it can be
    /// tailored. `poses` follow each other at `rate` a second, and each gives every joint as
    /// [`Pose::set_joints`](crate::Pose::set_joints) takes them.
    ///
    /// # Errors
    /// If there is no pose, one has the wrong number of joints, a number is not finite, or the rate is not from
    /// 1 to 1,000.
    pub fn from_poses<P>(
        character: &Character,
        name: &str,
        rate: f32,
        poses: impl IntoIterator<Item = P>,
    ) -> Result<Self>
    where
        P: IntoIterator<Item: Into<Transform>>,
    {
        let poses = poses.into_iter().map(|pose| pose.into_iter().map(|joint| joint.into().into()));
        akimbo_core::Clip::from_poses(&character.0, name, rate, poses).map(Self).map_err(Error)
    }

    /// One of the built-in clips, such as `hands-on-hips`. [`Markup::built_in`] gives its markup.
    ///
    /// # Errors
    /// If there is none of this name, as is always so without the `cast` feature.
    pub fn built_in(name: &str) -> Result<Self> {
        akimbo_core::Clip::built_in(name).map(Self).map_err(Error)
    }

    /// Reads one take of a BVH, GLB, VRMA or FBX file from memory, or of a glTF file with its data embedded;
    /// without a `take`, the first. `name`, such as `wave.bvh`, is for messages, and names a take that has no name.
    ///
    /// # Errors
    /// If the file is damaged or of another kind, keeps its buffers in other files, or holds no such take.
    pub fn from_bytes(name: &str, bytes: &[u8], take: Option<&str>) -> Result<Self> {
        akimbo_core::Clip::from_bytes(name, bytes, take).map(Self).map_err(Error)
    }

    /// Reads one take of a BVH, glTF, GLB, VRMA or FBX file; without a name, the first.
    ///
    /// # Errors
    /// If the file is missing, damaged or of another kind, or holds no such take.
    pub fn load(path: impl AsRef<Path>, take: Option<&str>) -> Result<Self> {
        akimbo_core::Clip::load(path, take).map(Self).map_err(Error)
    }

    /// As [`Clip::load`], for a file that names others outside its own folder.
    ///
    /// # Errors
    /// As for [`Clip::load`].
    pub fn load_with(path: impl AsRef<Path>, take: Option<&str>, access: &Access) -> Result<Self> {
        ClipFile::open(path.as_ref(), &access.0).and_then(|file| file.clip(take)).map(Self).map_err(Error)
    }

    /// The names that [`Clip::built_in`] knows.
    pub fn built_in_names() -> Vec<String> {
        akimbo_core::formats::builtin::clip_names()
    }

    /// The names of the takes that [`Clip::load_with`] finds in a file.
    ///
    /// # Errors
    /// If the file is missing, damaged or of another kind.
    pub fn takes(path: impl AsRef<Path>, access: &Access) -> Result<Vec<String>> {
        ClipFile::open(path.as_ref(), &access.0).map(|file| file.takes()).map_err(Error)
    }

    /// The names of the takes that [`Clip::from_bytes`] finds in a file in memory.
    ///
    /// # Errors
    /// If the file is damaged or of another kind.
    pub fn takes_in(name: &str, bytes: &[u8]) -> Result<Vec<String>> {
        akimbo_core::formats::takes_in(name, bytes).map_err(Error)
    }

    /// The take's name.
    pub fn name(&self) -> &str {
        self.0.name()
    }

    /// Its length in seconds; 0 for a single pose.
    pub fn duration(&self) -> f32 {
        self.0.duration()
    }

    /// What was amiss in the file, but not enough to refuse it.
    pub fn warnings(&self) -> &[String] {
        self.0.warnings()
    }

    /// The part between two times in seconds, moved to start at 0.
    ///
    /// # Errors
    /// If the range runs backwards or leaves the clip.
    pub fn excerpt(&self, from: f32, to: f32) -> Result<Self> {
        self.0.excerpt(from, to).map(Self).map_err(Error)
    }
}
