//! A tailoring as a file: enough of its body and its animation to refuse any other, and its frames.

use std::collections::BTreeMap;
use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use glam::Vec3A;
use serde::{Deserialize, Serialize};

use super::Tailoring;
use crate::body::Body;
use crate::contact::source::RATE;
use crate::contact::tailored::{Tailored, TailoredFrames};
use crate::contact::{Anchor, Animation, Lane, Span};
use crate::formats::{file, limits, toml};
use crate::motion::frame_times;
use crate::{Error, Result};

const FORMAT: i64 = 1;
/// The moments at which a clip's wrists are noted, and the metres by which they may differ, as between two machines or releases.
const MOMENTS: (u8, f32) = (5, 0.02);

/// What a tailoring was solved for.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Subject {
    joints: usize,
    /// Those that are not at their defaults.
    sliders: BTreeMap<String, f32>,
    wear: Vec<String>,
    /// What each written span asks for.
    spans: Vec<String>,
    /// The sum of their numbers.
    markup: f32,
    wrists: Vec<[f32; 3]>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: i64,
    count: usize,
    /// In zlib, and then Base64: for each number of a frame, its value in every frame, as little-endian floats.
    frames: String,
    of: Subject,
}

impl Subject {
    fn new(body: &Body, animation: &Animation) -> Self {
        let (character, clip) = (body.character(), animation.clip());
        let moved =
            character.slider_names().filter_map(|name| Some((name.to_owned(), body.moved_slider(name)?)));
        let spans = || animation.markup().spans().filter(|_| !animation.is_proposed());
        let wrists = (0..MOMENTS.0).flat_map(|moment| {
            let pose = clip.pose_at(clip.duration() * (f32::from(moment) + 0.5) / f32::from(MOMENTS.0));
            let model = character.skeleton().to_model(&pose);
            let arms = character.humanoid().into_iter().flat_map(|rig| &rig.arms);
            arms.map(move |arm| ((model[arm.limb.end.index()].translation * 1e3).round() / 1e3).into())
        });
        Self {
            joints: character.skeleton().len(),
            sliders: moved.collect(),
            wear: body.worn().iter().map(|worn| worn.garment.mesh.name.clone()).collect(),
            spans: spans().map(|(lane, span)| describe(lane, &span.anchor)).collect(),
            markup: spans().map(|(_, span)| sum(span)).sum(),
            wrists: wrists.collect(),
        }
    }

    /// What of `self` is not as in `other`.
    fn difference(&self, other: &Self) -> Option<&'static str> {
        let is_near = |a: f32, b: f32| (a - b).abs() <= 1e-5 * a.abs().max(1.0);
        let is_same = |(a, b): ((&String, &f32), (&String, &f32))| a.0 == b.0 && is_near(*a.1, *b.1);
        let is_there = |(&a, &b): (&[f32; 3], &[f32; 3])| Vec3A::from(a).distance(b.into()) < MOMENTS.1;
        [
            (self.joints == other.joints, "another character"),
            (
                self.sliders.len() == other.sliders.len()
                    && self.sliders.iter().zip(&other.sliders).all(is_same),
                "other sliders",
            ),
            (self.wear == other.wear, "other garments"),
            (
                self.wrists.len() == other.wrists.len()
                    && self.wrists.iter().zip(&other.wrists).all(is_there),
                "another clip or character",
            ),
            (self.spans == other.spans && is_near(self.markup, other.markup), "other markup"),
        ]
        .into_iter()
        .find_map(|(is_same, what)| (!is_same).then_some(what))
    }
}

fn describe(lane: Lane, anchor: &Anchor) -> String {
    let what = match anchor {
        Anchor::Slot(slot) | Anchor::Foreign { slot, .. } => slot,
        Anchor::Hold(hold) => hold.name(),
        Anchor::Edit(edit) => edit.slot.as_deref().unwrap_or("edit"),
    };
    format!("{}: {what}", lane.name())
}

/// It changes with any of a span's numbers.
fn sum(span: &Span) -> f32 {
    let edit = span
        .edit()
        .into_iter()
        .flat_map(|it| [it.shift.map(|it| it.map(|it| it * 100.0)), it.turn, it.swing]);
    let numbers = [span.from, span.to, span.weight, span.fade_in, span.fade_out]
        .into_iter()
        .chain(edit.flatten().flatten());
    numbers.zip(1_u8..).map(|(number, place)| number * f32::from(place)).sum()
}

impl Tailoring {
    /// The text of a tailoring file, unless that is too long to be read again.
    pub fn to_toml(&self) -> Result<String> {
        let frames: Vec<_> = self.frames.frames().iter().map(Tailored::numbers).collect();
        let numbers = (0..Tailored::NUMBERS).flat_map(|number| frames.iter().map(move |frame| frame[number]));
        let mut packed = ZlibEncoder::new(Vec::new(), Compression::best());
        // Neither a vector nor such a table can refuse what it is given.
        let bytes = packed
            .write_all(&numbers.flat_map(f32::to_le_bytes).collect::<Vec<_>>())
            .and_then(|()| packed.finish());
        let (count, of) = (frames.len(), Subject::new(&self.body, &self.animation));
        let file = File { format: FORMAT, count, frames: STANDARD.encode(bytes.unwrap_or_default()), of };
        let text = toml_edit::ser::to_string(&file).unwrap_or_default();
        limits::at_most(text.len(), limits::TOML_BYTES, "bytes").map(|_| text)
    }

    /// Reads such a file, which must be of this body and this animation. `name` is for messages.
    pub fn from_bytes(name: &str, bytes: &[u8], body: &Body, animation: &Animation) -> Result<Self> {
        file::text(bytes)
            .and_then(|text| Self::from_toml(&text, body, animation))
            .map_err(|error| error.in_file(name))
    }

    fn from_toml(text: &str, body: &Body, animation: &Animation) -> Result<Self> {
        const REMEDY: &str = "tailor it again, and save that";
        let file: File = toml::parse(text, "tailoring file", FORMAT)?;
        let is_own = body.character().is(animation.character());
        let expected = frame_times(animation.duration(), RATE).len();
        let other = match is_own {
            true => file.of.difference(&Subject::new(body, animation)),
            false => Some("another character"),
        };
        if let Some(what) =
            other.or((![0, expected].contains(&file.count)).then_some("a clip of another length"))
        {
            return Err(Error::new(format!("this tailoring was solved for {what}"), REMEDY));
        }
        let (mut bytes, length) = (Vec::new(), file.count * Tailored::NUMBERS * 4);
        let packed = STANDARD.decode(&file.frames).unwrap_or_default();
        let read = ZlibDecoder::new(&packed[..]).take(length as u64 + 1).read_to_end(&mut bytes);
        let numbers: Vec<f32> = bytes.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)).collect();
        if read.ok() != Some(length) || !numbers.iter().all(|it| it.is_finite()) {
            return Err(Error::new("this tailoring's frames are damaged", REMEDY));
        }
        let frame =
            |frame: usize| Tailored::from_numbers(std::array::from_fn(|it| numbers[it * file.count + frame]));
        let frames = TailoredFrames::new((0..file.count).map(frame).collect(), animation.duration());
        Ok(Self { body: body.clone(), animation: animation.clone(), frames })
    }
}
