//! The HIERARCHY section: joints, their offsets, and which columns of a frame move them.

use glam::Vec3;

use super::words::{Words, quoted};
use crate::Result;
use crate::formats::limits;
use crate::rig::JointId;

/// One column of a frame, with its axis from 0 to 2.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Channel {
    Position(usize),
    Rotation(usize),
    /// Read and ignored: the few tools that write it disagree on its meaning.
    Scale,
}

pub(super) struct Node {
    pub name: String,
    pub parent: Option<JointId>,
    pub offset: Vec3,
    /// Each with its column.
    pub channels: Vec<(Channel, usize)>,
}

pub(super) struct Hierarchy {
    /// Parent first. An End Site is a node without channels, named after its parent.
    pub nodes: Vec<Node>,
    pub columns: usize,
}

impl Hierarchy {
    /// Reads up to and with the word MOTION.
    pub fn read(words: &mut Words) -> Result<Self> {
        if !words.accept("HIERARCHY") {
            let cause = if words.is_done() {
                "the file is empty"
            } else {
                "this is not a BVH file: it does not start with HIERARCHY"
            };
            return Err(words.error(cause, "export the clip as BVH, or give the file its true extension"));
        }
        let mut hierarchy = Self { nodes: Vec::new(), columns: 0 };
        let mut open: Option<JointId> = None;
        loop {
            match open {
                None if words.accept("ROOT") => open = Some(hierarchy.open(words, None, false)?),
                None if hierarchy.nodes.is_empty() => return Err(words.unexpected("ROOT")),
                None if words.accept("MOTION") => return Ok(hierarchy),
                None => return Err(words.unexpected("MOTION")),
                Some(_) if words.accept("JOINT") => open = Some(hierarchy.open(words, open, false)?),
                Some(_) if words.accept("End") => open = Some(hierarchy.open(words, open, true)?),
                Some(joint) if words.accept("OFFSET") => {
                    let mut number = || words.number("an OFFSET");
                    hierarchy.nodes[joint.index()].offset = Vec3::new(number()?, number()?, number()?);
                }
                Some(joint) if words.accept("CHANNELS") => hierarchy.read_channels(words, joint)?,
                Some(joint) if words.accept("}") => open = hierarchy.nodes[joint.index()].parent,
                Some(_) => return Err(words.unexpected("OFFSET, CHANNELS, JOINT, End Site or `}`")),
            }
        }
    }

    fn open(&mut self, words: &mut Words, parent: Option<JointId>, is_end: bool) -> Result<JointId> {
        let depth = std::iter::successors(parent, |joint| self.nodes[joint.index()].parent).count();
        limits::at_most(self.nodes.len() + 1, limits::JOINTS, "joints")
            .and(limits::at_most(depth + 1, limits::NESTING, "levels of joints"))
            .map_err(|error| words.here(error))?;
        let name = match (words.name(), parent) {
            (_, Some(parent)) if is_end => format!("{}_end", self.nodes[parent.index()].name),
            (name, _) => name.to_owned(),
        };
        if !words.accept("{") {
            return Err(words.unexpected("`{`"));
        }
        self.nodes.push(Node { name, parent, offset: Vec3::ZERO, channels: Vec::new() });
        Ok(JointId(self.nodes.len() as u16 - 1))
    }

    fn read_channels(&mut self, words: &mut Words, joint: JointId) -> Result<()> {
        const MOST: usize = 9;
        let channels = &mut self.nodes[joint.index()].channels;
        let count = words.number("CHANNELS")?;
        if count < 0.0 || count.fract() != 0.0 || channels.len() + count as usize > MOST {
            return Err(words.error(format!("a joint cannot have {count} channels"), "give it from 0 to 9"));
        }
        for _ in 0..count as usize {
            let word = words.word().filter(|_| !words.is_done()).ok_or_else(|| words.cut())?;
            let channel = channel(word).ok_or_else(|| {
                words.error(
                    format!("{} is not a channel", quoted(word)),
                    "list as many channels as CHANNELS counts, such as Xposition or Zrotation",
                )
            })?;
            channels.push((channel, self.columns));
            self.columns += 1;
        }
        Ok(())
    }
}

fn channel(word: &str) -> Option<Channel> {
    let word = word.to_ascii_lowercase();
    let (axis, kind) = word.split_at_checked(1)?;
    let axis = "xyz".find(axis)?;
    match kind {
        "position" => Some(Channel::Position(axis)),
        "rotation" => Some(Channel::Rotation(axis)),
        "scale" => Some(Channel::Scale),
        _ => None,
    }
}
