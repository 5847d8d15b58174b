//! The runtime and its files. Use it through the `akimbo` crate: what is public here may change in any release.

mod access;
pub mod audit;
pub mod body;
pub mod contact;
mod error;
pub mod formats;
pub mod host;
mod map;
pub mod motion;
pub mod rig;
pub mod secondary;

pub use access::Access;
pub use body::{Body, Character, Shape};
pub use contact::{
    Actor, Animation, Budget, Correction, Crowd, Frame, Grant, Live, Markup, Mask, Pose, RootMotion,
    Tailoring, TailoringCache, tailor,
};
pub use error::{Error, ErrorKind, Result, Topic};
pub use formats::CharacterBuilder;
pub use motion::Clip;
pub use secondary::Springs;

/// For maps that are asked once a vertex or once a frame, where the standard hasher is most of the cost.
pub type QuickMap<K, V> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;
