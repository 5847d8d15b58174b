//! The preview that stands in for the studio where there is no display.

use std::path::{Path, PathBuf};

use akimbo_core::{Access, Animation, Body, Result};
use akimbo_render::framing::ShapedBody;
use clap::Parser;

use super::{Args, Inputs, write};
use crate::options::ClipOptions;

/// Seconds of a clip that are shown.
const LONGEST: f32 = 8.0;

/// What `akimbo` alone does. The file goes in the current folder, or the temporary one if that is read-only.
pub(crate) fn args() -> Args {
    let folder = std::env::current_dir().ok().filter(|folder| tempfile::tempfile_in(folder).is_ok());
    let out = folder.unwrap_or_else(std::env::temp_dir).join("akimbo-preview.gif");
    let words = ["preview", "hands-on-hips", "--body", "sumo", "--wear", "puffer", "--out"];
    Args::parse_from(words.map(PathBuf::from).into_iter().chain([out]))
}

/// What `akimbo FILE...` does: the same, with the start of this clip on this body.
pub(crate) fn of_clip(name: String, body: Body, animation: &Animation) -> Result<()> {
    let (args, character) = (args(), body.character().clone());
    let start = animation.excerpt(0.0, animation.duration().min(LONGEST))?;
    let clips = vec![(start.clip().name().to_owned(), start)];
    let inputs = Inputs::Clips { character, clips, bodies: vec![(name, ShapedBody::new(body))] };
    write(&args, &args.out.clone().unwrap_or_default(), || Ok(inputs))
}

/// What `akimbo SCENE` does.
pub(crate) fn of_scene(given: &Path, access: &Access) -> Result<()> {
    let args = args();
    let whole = args.scene.load(given, &ClipOptions::default(), access)?;
    let start = whole.excerpt(0.0, whole.scene.duration().min(LONGEST))?;
    write(&args, &args.out.clone().unwrap_or_default(), || Ok(Inputs::Scene(start)))
}
