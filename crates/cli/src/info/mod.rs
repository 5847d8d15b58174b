//! `akimbo info`: what Akimbo understands of a file, or of the built-in cast.

#[cfg(feature = "life")]
mod content;
mod report;
mod scene;
mod text;

use std::path::{Path, PathBuf};

use akimbo_core::contact::SourceKind;
use akimbo_core::formats::clip::{ClipFile, parse_markup};
use akimbo_core::formats::project::Project;
use akimbo_core::formats::scene::SceneFile;
use akimbo_core::formats::{self, body, builtin, file, makehuman};
use akimbo_core::{Access, Body, Character, Result, Shape, Topic};

use self::report::{BodyReport, Report, Rig, TakeReport};
use self::scene::SceneReport;
use super::options::{CharacterOptions, SceneOptions};
use super::output;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A character, clip, scene, body, garment or markup, by file or by name [default: the character]
    file: Option<PathBuf>,
    /// Without FILE, the house's content is listed too, with this folder's; may be repeated
    #[cfg(feature = "life")]
    #[arg(long, value_name = "DIR", conflicts_with = "file")]
    content: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    character: CharacterOptions,
    #[command(flatten)]
    scene: SceneOptions,
}

pub(super) fn run(args: &Args, access: &Access) -> Result<()> {
    let default = Path::new(builtin::DEFAULT_CHARACTER);
    let path = args.file.as_deref().or(args.character.character.as_deref()).unwrap_or(default);
    let report = match args.file.as_deref().filter(|given| SceneFile::is_scene(given)) {
        Some(given) => scene(given, args, access)?,
        None => args.scene.refuse().and_then(|()| report(path, &args.character, access))?,
    };
    #[cfg(feature = "life")]
    let report = if args.file.is_none() { content::added(report, &args.content, access)? } else { report };
    if args.json { output::print_json(&report) } else { output::print(text::describe(&report).trim_end()) }
}

fn report(path: &Path, options: &CharacterOptions, access: &Access) -> Result<Report> {
    let name = path.to_string_lossy();
    let garment = |character: &Character| shape(path, "garment", character, &Shape::default().wearing(&name));
    match (file::extension(file::stem(path).as_ref()).as_str(), file::extension(path).as_str()) {
        ("character", "toml") => Ok(character(&Character::load_with(path, access)?)),
        ("garment", "toml") => report(&path.with_extension("").with_extension("glb"), options, access),
        ("slots", "toml") => Ok(character(&options.load(access)?.with_slots(path)?)),
        ("project", "toml") => Ok(character(&Project::load(path, access)?.character(access)?)),
        (_, "toml") => toml(path, options, access),
        (_, "mhclo") => garment(&options.load(access)?),
        _ if path.with_extension("garment.toml").is_file() => garment(&options.load(access)?),
        _ if formats::character::is_cast(path) || makehuman::is_source(path) => {
            Ok(character(&options.find(path, access)?))
        }
        _ if body::is_path(&name) || path.exists() => clips(path, options, access),
        _ => match options.load(access)? {
            character if character.data().wardrobe.iter().any(|known| *known == name) => garment(&character),
            character if name.starts_with("random:") || character.preset(&name).is_ok() => {
                shape(path, "body", &character, &body::find(&character, &name)?)
            }
            _ => clips(path, options, access),
        },
    }
}

fn scene(given: &Path, args: &Args, access: &Access) -> Result<Report> {
    SceneOptions::refuse_others(&args.character, &Default::default(), &Default::default(), &[])?;
    let file = args.scene.find(given, access)?;
    let loaded = file.load(access)?;
    Ok(Report {
        scene: Some(SceneReport::new(&file, &loaded)),
        warnings: loaded.warnings,
        ..Report::new(&file.label, "scene")
    })
}

fn character(character: &Character) -> Report {
    Report {
        rig: Some(Rig::new(character.skeleton())),
        character: Some(report::Character::new(character)),
        warnings: character.warnings().to_vec(),
        ..Report::new(&character.data().name, "character")
    }
}

/// A file of takes, which may hold a character too.
fn clips(path: &Path, options: &CharacterOptions, access: &Access) -> Result<Report> {
    let file = ClipFile::find(path, access)?;
    let clips = file.clips()?;
    let own = (file.is_gltf() && !file.is_built_in()).then(|| Character::load_with(path, access));
    // A clip may carry a mesh of no size, only to name its morph curves.
    let has_size = |own: &Character| {
        own.data().meshes.iter().any(|mesh| mesh.positions.windows(2).any(|pair| pair[0] != pair[1]))
    };
    let mut report = match (own, clips.first()) {
        // A character that does not load must not pass for a plain clip, unless only its meshes' packing is at fault.
        (Some(Err(error)), first) if first.is_none() || error.topic() != Some(&Topic::NoMesh) => {
            return Err(error);
        }
        (Some(Ok(own)), first) if first.is_none() || has_size(&own) => character(&own),
        (_, first) => {
            Report { rig: first.map(|clip| Rig::new(&clip.skeleton)), ..Report::new(&file.label(), "clip") }
        }
    };
    // A bare skeleton's source body depends on whose skeleton it is.
    let character =
        options.find(options.character.as_deref().unwrap_or(builtin::DEFAULT_CHARACTER.as_ref()), access)?;
    for clip in &clips {
        let markup = file.markup(clip)?;
        report.takes.push(TakeReport::of_clip(clip, SourceKind::of(clip, &character), markup.as_ref()));
        for warning in
            clip.warnings().iter().chain(&markup.map(|markup| markup.beyond(clip)).unwrap_or_default())
        {
            if !report.warnings.contains(warning) {
                report.warnings.push(warning.clone());
            }
        }
    }
    Ok(report)
}

/// Markup, or a body file.
fn toml(path: &Path, options: &CharacterOptions, access: &Access) -> Result<Report> {
    let bytes = file::read(path)?;
    if !formats::markup::is_markup(path, &bytes) {
        let character = options.load(access)?;
        return shape(path, "body", &character, &body::load_for(path, &character)?);
    }
    let takes = parse_markup(&bytes, path)?
        .iter()
        .map(|(name, markup)| TakeReport::of_markup(name, markup))
        .collect();
    Ok(Report { takes, ..Report::new(&path.display().to_string(), "markup") })
}

fn shape(path: &Path, kind: &'static str, character: &Character, shape: &Shape) -> Result<Report> {
    let body = Body::new(character, shape).map_err(|error| error.in_file(path))?;
    let warnings = body.warnings().map(str::to_owned).collect();
    Ok(Report {
        body: Some(BodyReport::new(&body)),
        warnings,
        ..Report::new(&path.display().to_string(), kind)
    })
}
