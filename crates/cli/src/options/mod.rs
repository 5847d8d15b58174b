//! The options that several commands share, and the one place that turns their words into things.

mod scene;

use std::path::{Path, PathBuf};

use akimbo_core::formats::clip::{ClipFile, FIRST_TAKE};
use akimbo_core::formats::source::Source;
use akimbo_core::formats::{body, builtin, character};
use akimbo_core::{Access, Animation, Body, Character, Clip, Correction, Error, Markup, Result, Shape};
use clap::Args;

pub(super) use self::scene::{SceneOptions, load_scene};
use super::output;

#[derive(Args, Debug, Clone, Default)]
pub(super) struct CharacterOptions {
    /// A glTF, GLB, VRM or FBX file; MakeHuman's data folder, zip or wheel; or `adult` or `child` of the built-in cast [default: adult]
    #[arg(long, value_name = "PATH")]
    pub character: Option<PathBuf>,
    /// A file that moves and adds slots [default: NAME.slots.toml beside the character]
    #[arg(long, value_name = "FILE")]
    pub slots_file: Option<PathBuf>,
}

impl CharacterOptions {
    /// Prints its warnings.
    pub fn load(&self, access: &Access) -> Result<Character> {
        let character =
            self.find(self.character.as_deref().unwrap_or(builtin::DEFAULT_CHARACTER.as_ref()), access)?;
        character.warnings().iter().for_each(output::warn);
        Ok(character)
    }

    /// The `given` character in place of `--character`.
    pub fn find(&self, given: &Path, access: &Access) -> Result<Character> {
        let character = character::find(given, access)?;
        self.slots_file.as_ref().map_or(Ok(character.clone()), |path| character.with_slots(path))
    }
}

#[derive(Args, Debug, Clone, Default)]
pub(super) struct WearOptions {
    /// A garment by name or file; may be repeated. `none` takes off what the body file wears
    #[arg(long, value_name = "NAME|FILE|none")]
    pub wear: Vec<String>,
}

impl WearOptions {
    /// `shape` in these garments too.
    pub fn dress(&self, shape: Shape) -> Shape {
        shape.dressed(&self.wear)
    }

    /// Builds and dresses what `--body` names, and prints its warnings.
    pub fn body(&self, character: &Character, given: &str) -> Result<Body> {
        let shape = body::find(character, given)?;
        let is_the_files = |error: &Error| {
            Path::new(given).is_file() && Body::new(character, &shape).err().as_ref() == Some(error)
        };
        let body = Body::new(character, &self.dress(shape.clone()))
            .map_err(|error| if is_the_files(&error) { error.in_file(given) } else { error })?;
        body.warnings().for_each(output::warn);
        Ok(body)
    }
}

#[derive(Args, Debug, Clone, Default)]
pub(super) struct ClipOptions {
    /// One animation of a file that holds several [default: the first]
    #[arg(long, value_name = "NAME")]
    pub take: Option<String>,
    /// Where to start, in seconds; the output starts at 0
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    pub from: Option<f32>,
    /// Where to stop, in seconds; of several clips, a shorter one plays to its end
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    pub to: Option<f32>,
    /// Correct a clip even on the body that it was keyed for, where it otherwise plays as keyed
    #[arg(long)]
    pub clean: bool,
}

impl ClipOptions {
    /// The chosen part of the take of that name, or else of the first, with its markup. Prints its warnings.
    pub fn animation(
        &self,
        character: &Character,
        file: ClipFile,
        name: Option<&str>,
        is_batch: bool,
    ) -> Result<Animation> {
        let (clip, label) = (file.clip(name)?, file.label());
        let markup = markup(character, &file, &clip)?;
        // It is as large as the clip, and retargeting needs the room.
        drop(file);
        let whole = prepare(character, &label, &clip, markup.as_ref())?;
        self.apply(&whole, is_batch).map_err(|error| error.in_file(label))
    }

    /// `--to` for a clip of this length. It can suit one clip, but not each of a batch.
    pub fn end(&self, length: f32, is_batch: bool) -> Option<f32> {
        self.to.filter(|&to| !(is_batch && to > length && self.from.is_none_or(|from| from <= length)))
    }

    pub fn apply(&self, whole: &Animation, is_batch: bool) -> Result<Animation> {
        let (from, length) = (self.from.unwrap_or(0.0), whole.duration());
        let part = whole.excerpt(from, self.end(length, is_batch).unwrap_or(length.max(from)))?;
        Ok(if self.clean { part.cleaned() } else { part })
    }
}

/// Whether the user has named more than one clip, or a folder that might hold more.
pub(super) fn is_batch(given: &[PathBuf], sources: &[Source]) -> bool {
    sources.len() > 1 || given.iter().any(|given| given.is_dir())
}

/// The markup of one take of `file`, if it has any. Prints its warnings.
pub(super) fn markup(character: &Character, file: &ClipFile, clip: &Clip) -> Result<Option<Markup>> {
    let (markup, warnings) = file.checked_markup(clip, character)?;
    warnings.iter().for_each(output::warn);
    warn_if_stale(&file.label(), clip, markup.as_ref(), &file.markup_path());
    Ok(markup)
}

fn warn_if_stale(label: &str, clip: &Clip, markup: Option<&Markup>, path: &Path) {
    if let Some(stale) = markup.filter(|markup| markup.is_stale(clip)) {
        let (path, take, was, is) = (path.display(), clip.name(), stale.length, clip.duration());
        output::warn(format_args!(
            "{path}: the markup is stale: it is for {was:.2} s, and `{take}` now lasts {is:.2} s\n  \
             help: if its speed has changed, run `akimbo markup {label:?} --take {take:?} --retime`; if only its end has, \
             set `length = {is:.2}`; if it moves differently, `--force` proposes the slots anew",
        ));
    }
}

/// One whole take of the file with this `label`, with this markup or else a proposal. Prints its warnings.
pub(super) fn prepare(
    character: &Character,
    label: &str,
    clip: &Clip,
    markup: Option<&Markup>,
) -> Result<Animation> {
    let animation = Animation::new(character, clip, markup).map_err(|error| error.in_file(label))?;
    warn_of(label, animation.warnings());
    Ok(animation)
}

/// Adds the flag that helps, which the library does not know.
pub(super) fn warn_of(label: &str, warnings: &[String]) {
    for warning in warnings {
        let flag = if warning.starts_with(FIRST_TAKE) { "; `--take` chooses another" } else { "" };
        output::warn(format_args!("{label}: {warning}{flag}"));
    }
}

#[derive(Args, Debug, Clone)]
pub(super) struct CorrectionOptions {
    /// `off` copies rotations, `slots` makes hands follow the body, `live` and `full` also keep them out of it: the first
    /// frame by frame, as a game can for any pose
    #[arg(long, value_name = "LEVEL", default_value = "full", value_parser = ["off", "slots", "live", "full"])]
    pub correction: String,
}

impl CorrectionOptions {
    pub fn level(&self) -> Correction {
        match self.correction.as_str() {
            "off" => Correction::Off,
            "slots" => Correction::Slots,
            "live" => Correction::Live,
            _ => Correction::Full,
        }
    }
}
