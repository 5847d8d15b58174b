//! `akimbo bake`: the shaped, dressed character with the corrected clip, as a GLB.

use std::path::{Path, PathBuf};

use super::options::{CharacterOptions, ClipOptions, CorrectionOptions, WearOptions};
use super::output;
use crate::Result;
use crate::contact::Performance;
use crate::formats::{file, gltf};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A BVH, glTF or GLB file, or a built-in clip's name
    clip: PathBuf,
    /// The GLB file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    character: CharacterOptions,
    /// neutral, wispy, sumo, athlete, pear, big-head, random:SEED, or a body file
    #[arg(long, value_name = "NAME|FILE", default_value = "neutral")]
    body: String,
    #[command(flatten)]
    wear: WearOptions,
    #[command(flatten)]
    correction: CorrectionOptions,
    #[command(flatten)]
    part: ClipOptions,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let garments = args.wear.wear.iter().map(Path::new);
    output::check_target(
        &args.out,
        &["glb"],
        garments.chain([args.clip.as_path()]).chain(args.character.character.as_deref()),
    )?;
    let character = args.character.load()?;
    let body = args.wear.body(&character, &args.body)?;
    let animation = args.part.animation(&character, &args.clip)?;
    let clip = Performance::new(&body, &animation, args.correction.level()).bake();
    file::write(
        &args.out,
        &gltf::write(body.skeleton(), &body.meshes(), &clip, character.data().credit.as_deref())?,
    )?;
    output::print(args.out.display())
}
