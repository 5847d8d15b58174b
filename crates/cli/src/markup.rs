//! `akimbo markup`: proposes markup for a clip's takes, and never loses what someone has written.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use akimbo_core::formats::clip::{ClipFile, parse_markup};
use akimbo_core::formats::{file, markup, store};
use akimbo_core::{Access, Clip, Error, Markup, Result};

use super::options::{self, CharacterOptions};
use super::output;

type Takes = BTreeMap<String, Markup>;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A BVH, glTF, GLB, VRMA or FBX file, or a built-in clip's name
    clip: PathBuf,
    /// The TOML file to write [default: NAME.markup.toml beside the clip, where other commands look]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Propose the slots anew for takes that have markup; their holds, events and spans on others stay
    #[arg(long)]
    force: bool,
    /// Scale the times of stale markup to the take's new length, for a clip whose speed has changed
    #[arg(long)]
    retime: bool,
    /// One animation of a file that holds several [default: all]
    #[arg(long, value_name = "NAME")]
    take: Option<String>,
    #[command(flatten)]
    character: CharacterOptions,
}

pub(super) fn run(args: &Args, access: &Access) -> Result<()> {
    let source = ClipFile::find(&args.clip, access)?;
    let beside = source.markup_path();
    let usual =
        if source.is_built_in() { Path::new(beside.file_name().unwrap_or_default()) } else { &beside };
    let out = args.out.as_deref().unwrap_or(usual);
    output::check_target(out, &["toml"])?;
    let character = args.character.load(access)?;
    store::guard(out)?;

    let clips = match (&args.take, source.takes().len()) {
        (None, 2..) => source.clips()?,
        (take, _) => vec![source.clip(take.as_deref())?],
    };
    let (_, known) = args.existing(file::read_if_present(out)?.as_deref(), out)?;
    let is_lone = owns_lone_entry(&args.clip, &known, out, access)?;
    let name = |takes: &Takes, clip: &Clip| markup::entry_name(takes, clip.name(), is_lone).to_owned();
    let mut jobs = Vec::new();
    for clip in &clips {
        let carried = source.carried_markup(clip.name())?;
        let is_marked_up = carried.is_some() || known.contains_key(&name(&known, clip));
        let propose = || Ok(options::prepare(&character, &source.label(), clip, None)?.markup().clone());
        let proposal = (args.force || !is_marked_up && !args.retime).then(propose).transpose()?;
        jobs.push(Job { clip, carried, proposal });
    }
    // Proposing takes a while, in which the file may have been edited.
    store::update(out, |old| {
        let (old, before) = args.existing(old, out)?;
        let mut takes = before.clone();
        for job in jobs {
            let name = name(&before, job.clip);
            takes.extend(args.entry(before.get(&name), job).map(|entry| (name, entry)));
        }
        if takes == before {
            return if args.force { Ok(None) } else { Err(args.nothing_to_do()) };
        }
        let text = if old.is_some() { markup::rewrite(old, &takes)? } else { markup::write(&takes) };
        // Whatever layout the old file had, what is written must read back.
        parse_markup(text.as_bytes(), out).map(|_| Some(text))
    })?;
    output::print(out.display())
}

/// Whether the file at `out` has one entry that is `clip`'s under another name. If it is another clip's in that way,
/// a second entry would part them, and is refused.
fn owns_lone_entry(clip: &Path, entries: &Takes, out: &Path, access: &Access) -> Result<bool> {
    let (Some(entry), 1) = (entries.keys().next(), entries.len()) else { return Ok(false) };
    let out = file::whole(out);
    let beside = out.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    let name = file::stem(file::stem(&out).as_ref());
    let users =
        beside.map(|file| file.path()).filter(|path| file::stem(path) == name && markup::beside(path) == out);
    let takes = |path: PathBuf| Some((ClipFile::open(&path, access).ok()?.takes(), path));
    let mut users: Vec<_> = users.filter_map(takes).collect();
    if users.iter().any(|(takes, _)| takes.contains(entry)) {
        return Ok(false);
    }
    users.retain(|(takes, _)| takes.len() == 1);
    match users.first() {
        None => Ok(false),
        Some(_) if users.iter().any(|(_, path)| *path == file::whole(clip)) => Ok(true),
        Some((takes, path)) => {
            let cause =
                format!("`{entry}` is the markup of {} only while it is the one entry", path.display());
            Err(Error::new(cause, format!("rename it to `{}`, or choose another `--out`", takes[0]))
                .in_file(out))
        }
    }
}

struct Job<'a> {
    clip: &'a Clip,
    /// From the take's `extras`. An entry in the file would hide it, so the entry starts from it.
    carried: Option<Markup>,
    proposal: Option<Markup>,
}

impl Args {
    /// What the file is to hold for a take, given what it has.
    fn entry(&self, written: Option<&Markup>, job: Job) -> Option<Markup> {
        let Some(mut entry) = written.cloned().or(job.carried) else { return job.proposal };
        if self.retime && entry.is_stale(job.clip) {
            entry.retime(job.clip.duration());
        }
        if let Some(proposal) = job.proposal.filter(|_| self.force) {
            let was_stale = entry.is_stale(job.clip);
            if entry.adopt(proposal) && was_stale {
                let take = job.clip.name();
                output::warn(format_args!(
                    "the holds and events of `{take}` keep their times, though its length has changed; check them"
                ));
            }
        }
        Some(entry)
    }

    /// The bytes and the takes of the file at `path`. Markup that does not read is never replaced, since one slip in
    /// it must not cost the rest. Any other file counts as none if the user has asked for that.
    fn existing<'a>(&self, bytes: Option<&'a [u8]>, path: &Path) -> Result<(Option<&'a [u8]>, Takes)> {
        let Some(bytes) = bytes else { return Ok((None, Takes::new())) };
        match parse_markup(bytes, path) {
            Ok(takes) => Ok((Some(bytes), takes)),
            Err(error) if markup::is_markup(path, bytes) && !bytes.trim_ascii().is_empty() => Err(error),
            Err(_) if self.force && self.take.is_none() => Ok((None, Takes::new())),
            Err(_) => {
                let remedy = "choose another `--out`, or replace all of it with `--force` and no `--take`";
                Err(Error::would_overwrite("this file is not markup", remedy).in_file(path))
            }
        }
    }

    fn nothing_to_do(&self) -> Error {
        match self.retime {
            true => Error::new("this file has no stale markup for the clip", "leave out `--retime`"),
            false => Error::would_overwrite(
                "this file already has the clip's markup",
                "add `--force` to propose its slots anew, or choose another `--out`",
            ),
        }
    }
}
