//! `akimbo preview`: a clip on the neutral body, and on another without and with correction; or a sheet of
//! many clips, bodies, angles and moments. A scene stands in for one clip and its bodies.

mod driver;
mod evidence;
pub(super) mod film;
#[cfg(feature = "studio")]
pub(super) mod greeting;
mod plan;
mod scene_evidence;
mod scene_plan;
mod sheet;
pub(super) mod values;
mod viewpoint;
#[cfg(feature = "studio")]
mod window;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use akimbo_core::formats::clip::ClipFile;
use akimbo_core::formats::scene::{LoadedScene, SceneFile};
use akimbo_core::formats::{file, store};
use akimbo_core::{Access, Animation, Body, Character, Clip, Error, Result, Shape};
use akimbo_render::Renderer;
use akimbo_render::framing::{Focus, ShapedBody};
use clap::{Parser, value_parser};
use glam::UVec2;

pub(super) use self::driver::quieten_driver;
pub(super) use self::evidence::evidence;
use self::film::Format;
use self::plan::{Plan, Timing};
pub(super) use self::scene_evidence::scene_evidence;
use self::scene_plan::ScenePlan;
use self::sheet::Sheet;
use self::values::Angle;
use super::options::{CharacterOptions, ClipOptions, CorrectionOptions, SceneOptions, WearOptions};
use super::output;

/// More would be too small to read, and slow to tailor.
const MOST_PANELS: usize = 600;
/// Seconds. Lengths are printed to two decimals, and a user may type one back.
const ROUNDING: f32 = 0.005;

#[derive(Parser)]
#[command(
    after_help = "One CLIP on one body gives three panels: neutral, uncorrected and corrected. A SCENE \
                        gives the last two. Several clips, bodies or views, or --strip, give a sheet \
                        with one corrected panel for each."
)]
pub(super) struct Args {
    /// BVH, glTF, GLB, VRMA or FBX files, or built-in clips' names; or one scene, by its file or name [default: the rest pose]
    #[arg(value_name = "CLIP|SCENE")]
    clips: Vec<PathBuf>,
    /// The file to write: a PNG or JPEG of one moment, or a GIF that plays
    #[arg(long, value_name = "FILE")]
    #[cfg_attr(feature = "studio", arg(required_unless_present = "window"))]
    out: Option<PathBuf>,
    /// Play in a window, where dragging orbits, the wheel zooms, Space pauses, and arrows or the timeline scrub
    #[arg(long, conflicts_with_all = ["out", "strip"], hide = cfg!(not(feature = "studio")))]
    window: bool,
    #[command(flatten)]
    character: CharacterOptions,
    /// neutral, wispy, sumo, athlete, pear, big-head, random:SEED, or a body file; may be repeated [default: neutral]
    #[arg(long = "body", value_name = "NAME|FILE")]
    bodies: Vec<String>,
    #[command(flatten)]
    scene: SceneOptions,
    #[command(flatten)]
    wear: WearOptions,
    #[command(flatten)]
    correction: CorrectionOptions,
    #[command(flatten)]
    part: ClipOptions,
    /// The moment to show, in seconds of the whole clip [default: when correction matters most]
    #[arg(long, value_name = "S", allow_negative_numbers = true, help_heading = "Picture")]
    time: Option<f32>,
    /// front, three-quarter, side, back, or degrees toward the body's left; may be repeated
    #[arg(long = "view", value_name = "VIEW", value_parser = values::angle, allow_negative_numbers = true, help_heading = "Picture")]
    angles: Vec<Angle>,
    /// What to frame
    #[arg(long, value_name = "PART", default_value = "body", value_parser = values::focus(), help_heading = "Picture")]
    focus: Focus,
    /// Show the slots as dots; those that steer a hand are gold
    #[arg(long, help_heading = "Picture")]
    slots: bool,
    /// Show N moments of each clip, side by side
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..), conflicts_with = "time", help_heading = "Picture")]
    strip: Option<u16>,
    /// How many panels make a row
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..), help_heading = "Picture")]
    columns: Option<u16>,
    /// Of the whole picture, in pixels [default: what suits the panels]
    #[arg(long, value_name = "WxH", value_parser = values::size, help_heading = "Picture")]
    size: Option<UVec2>,
    /// A line to print under the panels, after the character's own credit
    #[arg(long, value_name = "TEXT", help_heading = "Picture")]
    credit: Option<String>,
}

/// What a preview is of.
enum Inputs {
    /// Each list holds at least one, with the name for its captions.
    Clips {
        character: Character,
        clips: Vec<(String, Animation)>,
        bodies: Vec<(String, Arc<ShapedBody>)>,
    },
    Scene(LoadedScene),
}

impl Inputs {
    /// Seconds: of the shortest clip, and of the longest.
    fn durations(&self) -> [f32; 2] {
        match self {
            Self::Clips { clips, .. } => {
                let durations = || clips.iter().map(|(_, animation)| animation.duration());
                [durations().fold(f32::MAX, f32::min), durations().fold(0.0, f32::max)]
            }
            Self::Scene(loaded) => [loaded.scene.duration(); 2],
        }
    }
}

pub(super) fn run(args: &Args, access: &Access) -> Result<()> {
    quieten_driver();
    match &args.out {
        Some(path) => write(args, path, || args.load(access)),
        #[cfg(feature = "studio")]
        None => window::play(args, &args.load(access)?),
        #[cfg(not(feature = "studio"))]
        None => Err(Error::new(
            "this build of Akimbo has no window",
            "write a file with `--out`, or install it with the feature `studio`",
        )),
    }
}

fn write(args: &Args, path: &Path, load: impl FnOnce() -> Result<Inputs>) -> Result<()> {
    let format = Format::of(path)?;
    let mut renderer = None;
    let sheet = std::thread::scope(|scope| {
        scope.spawn(|| renderer = Some(Renderer::warmed_up()));
        args.sheet(&load()?, Some(format))
    })?;
    let size = args.size.unwrap_or_else(|| format.natural_size(&sheet));
    sheet.check_room(size)?;
    output::save(path, &format.draw(renderer.unwrap_or_else(Renderer::headless)?, &sheet, size)?)
}

impl Args {
    fn load(&self, access: &Access) -> Result<Inputs> {
        let count = self.panel_count();
        if count > MOST_PANELS {
            return Err(Error::new(
                format!("a sheet of {count} panels is too large"),
                format!("ask for at most {MOST_PANELS}: clips times bodies times views times `--strip`"),
            ));
        }
        if let Some(given) = self.clips.iter().find(|given| SceneFile::is_scene(given)) {
            return self.load_scene(given, access).map(Inputs::Scene);
        }
        self.scene.refuse()?;
        let character = self.character.load(access)?;
        let shaped = |given: &str| {
            Ok((file::stem(given.as_ref()), ShapedBody::new(self.wear.body(&character, given)?)))
        };
        let names = self.bodies.iter().map(String::as_str).chain(self.bodies.is_empty().then_some("neutral"));
        let bodies = names.map(shaped).collect::<Result<_>>()?;
        Ok(Inputs::Clips { clips: self.animations(&character)?, bodies, character })
    }

    fn load_scene(&self, given: &Path, access: &Access) -> Result<LoadedScene> {
        if self.clips.len() > 1 {
            return Err(Error::new("a scene is shown by itself", "preview the others apart").in_file(given));
        }
        let own = [("--body", !self.bodies.is_empty())];
        SceneOptions::refuse_others(&self.character, &self.wear, &self.part, &own)?;
        self.scene.load(given, &self.part, access)
    }

    /// Tailors and frames what is asked for, for a file or else for the window.
    fn sheet(&self, inputs: &Inputs, format: Option<Format>) -> Result<Sheet> {
        self.out.iter().try_for_each(|path| store::guard(path))?;
        let time = self.moment(inputs)?;
        let timing = match (format, self.strip, time) {
            (None, ..) | (Some(Format::Gif), None, None) => Timing::Playing,
            (_, Some(count), _) => Timing::Strip(count.into()),
            (_, None, Some(time)) => Timing::At(time),
            (_, None, None) => Timing::Telling,
        };
        let [_, longest] = inputs.durations();
        let duration = if timing == Timing::Playing { longest } else { 0.0 };
        format.map_or(Ok(()), |format| format.check_length(duration))?;

        let (angles, start, focus, correction) =
            (&self.angles, self.start(), self.focus, self.correction.level());
        let (panels, columns) = match inputs {
            Inputs::Scene(loaded) => ScenePlan { loaded, angles, start, timing, focus, correction }.panels(),
            Inputs::Clips { character, clips, bodies } => {
                let plan = Plan { clips, bodies, angles, start, timing, focus, correction };
                if self.panel_count() == 1 && self.strip.is_none() && !self.clips.is_empty() {
                    (plan.comparison(&ShapedBody::new(Body::new(character, &Shape::default())?)), 3)
                } else {
                    (plan.gallery(), plan.columns())
                }
            }
        };
        let columns = self.columns.map_or(columns, u32::from).min(panels.len() as u32);
        let mut credits = panels[0].ensemble.credits();
        credits.extend(self.credit.clone());
        let footnote = (!credits.is_empty()).then(|| credits.join("  ·  "));
        Ok(Sheet { panels, columns, duration, footnote, slots: self.slots })
    }

    fn start(&self) -> f32 {
        self.part.from.unwrap_or(0.0)
    }

    fn panel_count(&self) -> usize {
        let lists = [self.clips.len(), self.bodies.len(), self.angles.len(), self.strip.unwrap_or(1).into()];
        lists.into_iter().fold(1, |count, length| count.saturating_mul(length.max(1)))
    }

    /// Each clip with its name for captions; or else the rest pose.
    fn animations(&self, character: &Character) -> Result<Vec<(String, Animation)>> {
        if self.clips.is_empty() {
            let rest = Clip::at_rest("rest", Arc::clone(character.skeleton()));
            let animation = self.part.apply(&Animation::new(character, &rest, None)?, false)?;
            return Ok(vec![(rest.name, animation)]);
        }
        let read = |given: &PathBuf| {
            let (clips, take) = (ClipFile::find(given, character.access())?, self.part.take.as_deref());
            Ok((file::stem(given), self.part.animation(character, clips, take, self.clips.len() > 1)?))
        };
        self.clips.iter().map(read).collect()
    }

    /// `--time`, counted from the start of what is shown.
    fn moment(&self, inputs: &Inputs) -> Result<Option<f32>> {
        let (Some(time), start) = (self.time, self.start()) else { return Ok(None) };
        let [shortest, _] = inputs.durations();
        let end = start + shortest;
        if !(start..=end + ROUNDING).contains(&time) {
            let cause = format!("the time {time} s is outside what is shown of the clip");
            return Err(Error::new(cause, format!("choose a time between {start:.2} and {end:.2}")));
        }
        Ok(Some((time - start).min(shortest)))
    }
}
