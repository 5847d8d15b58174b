//! `akimbo markup`: proposes markup for a clip's takes, and never loses what someone has written.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use toml_edit::{DocumentMut, Item};

use super::options::{self, CharacterOptions};
use super::output;
use crate::formats::clip::{ClipFile, parse_markup};
use crate::formats::{file, markup};
use crate::{Error, Markup, Result};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A BVH, glTF, GLB, VRMA or FBX file, or a built-in clip's name
    clip: PathBuf,
    /// The TOML file to write [default: NAME.markup.toml beside the clip, where other commands look]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace markup that the file already has for these takes
    #[arg(long)]
    force: bool,
    /// One animation of a file that holds several [default: all]
    #[arg(long, value_name = "NAME")]
    take: Option<String>,
    #[command(flatten)]
    character: CharacterOptions,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let source = ClipFile::find(&args.clip)?;
    let beside = source.markup_path();
    let usual =
        if source.is_built_in() { Path::new(beside.file_name().unwrap_or_default()) } else { &beside };
    let out = args.out.as_deref().unwrap_or(usual);
    output::check_target(out, &["toml"], [args.clip.as_path()])?;

    let mut clips = match (&args.take, source.takes()?.len()) {
        (None, 2..) => source.clips()?,
        (take, _) => vec![source.clip(take.as_deref())?],
    };
    let old = existing(out, args.force && args.take.is_none())?;
    if !args.force {
        clips.retain(|clip| old.as_ref().and_then(|old| old.get("take")?.get(clip.name())).is_none());
        if clips.is_empty() {
            return Err(Error::new(
                "this file already has the clip's markup",
                "add `--force` to replace it, or choose another `--out`",
            )
            .in_file(out));
        }
    }

    let character = args.character.load()?;
    let mut takes = BTreeMap::new();
    for clip in &clips {
        let animation = options::prepare(&character, &source, clip, None)?;
        takes.insert(clip.name().to_owned(), animation.markup().clone());
    }
    let text = old.map_or_else(|| markup::write(&takes), |old| merged(old, &takes));
    // Whatever layout the old file had, what is written must read back.
    parse_markup(text.as_bytes(), out)?;
    file::write(out, text.as_bytes())?;
    output::print(out.display())
}

/// The markup file at `path`, with its comments. A file that does not read as markup counts as none only if
/// it `may_go`, since a slip in one take must not cost the others.
fn existing(path: &Path, may_go: bool) -> Result<Option<DocumentMut>> {
    if !path.exists() {
        return Ok(None);
    }
    let bytes = file::read(path)?;
    match parse_markup(&bytes, path) {
        Ok(_) => Ok(file::text(&bytes).parse().ok()),
        Err(_) if may_go => Ok(None),
        Err(error) => Err(Error::new(
            error.summary(),
            "mend that file, choose another `--out`, or replace all of it with `--force` and no `--take`",
        )),
    }
}

/// The old file with these takes added at its end, in place of any entries of the same names.
fn merged(mut old: DocumentMut, takes: &BTreeMap<String, Markup>) -> String {
    if let Some(entries) = old.get_mut("take").and_then(Item::as_table_like_mut) {
        takes.keys().for_each(|name| drop(entries.remove(name)));
    }
    let new = markup::write(takes);
    let (_format, entries) = new.split_once('\n').unwrap_or_default();
    format!("{}\n{entries}", old.to_string().trim_end())
}
