//! The stage's notes: what each clip holds and works at, how things are carried, and what outfits are.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use akimbo_core::Result;
use akimbo_core::formats::{file, toml};
use akimbo_core::rig::Side;
use akimbo_house::ACTS;
use akimbo_life::catalogue::Posture;
use akimbo_life::content::clips::{known, unknown};
use akimbo_life::content::library;
use glam::Vec3;
use serde::Deserialize;

const FORMAT: i64 = 1;

#[derive(Debug, Default)]
pub(super) struct Notes {
    pub basics: Basics,
    pub acts: BTreeMap<String, ActNotes>,
    pub items: BTreeMap<String, Item>,
    pub outfits: BTreeMap<String, Outfit>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NotesFile {
    #[serde(rename = "format")]
    _format: i64,
    basics: Option<Basics>,
    #[serde(default)]
    acts: BTreeMap<String, ActNotes>,
    #[serde(default)]
    items: BTreeMap<String, Item>,
    #[serde(default)]
    outfits: BTreeMap<String, Outfit>,
}

/// What is played when life names no clip.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Basics {
    pub idle: String,
    pub walk: String,
    pub run: String,
    pub sit: Settling,
    pub lie: Settling,
    /// Lying in something hollow, such as a bath.
    pub soak: Settling,
    /// A hand that follows a slot whose name starts with one of these has nothing to do.
    pub resting: Vec<String>,
    /// Morph weights at the best mood and at the worst.
    pub glad: BTreeMap<String, Measure>,
    pub glum: BTreeMap<String, Measure>,
    pub blink: String,
    /// The acts of changing clothes, of pulling a handle with the right hand, and of carrying in that hand alone.
    #[serde(default = "change")]
    pub change: String,
    #[serde(default = "open")]
    pub open: String,
    #[serde(default = "one_handed")]
    pub one_handed: String,
    /// For things that `items` does not list.
    pub item: Item,
}

fn change() -> String {
    "change".into()
}

fn open() -> String {
    "open".into()
}

fn one_handed() -> String {
    "carry-cup".into()
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Settling {
    pub enter: String,
    pub rest: String,
    pub leave: String,
}

/// Places are in the clip's own space, on the neutral adult.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ActNotes {
    /// Left out, it is the act's own name.
    pub clip: Option<String>,
    /// In any other posture, only the upper body plays it.
    pub posture: Posture,
    /// It leans back, if the seat has a back and there is no table.
    pub lounges: bool,
    /// Played in its place in any other posture.
    pub instead: Option<String>,
    /// Follows a clip that plays once.
    pub then: Option<String>,
    /// Metres a second at which the floor passes under a gait.
    pub speed: Option<Measure>,
    /// The point that the hands work at. Hands with the hold `world` move with it.
    pub work: Option<Point>,
    /// The right hand takes or puts down whatever is carried.
    pub handles: bool,
    /// It is the eyes that go to the `work`.
    pub peers: bool,
    /// Metres to a partner who plays it too.
    pub apart: Option<Measure>,
    /// The partners' trunks touch.
    /// Files of format 1 may have it. Who embraces is read from the clip.
    #[serde(rename = "close")]
    pub _close: bool,
    /// Whether the head may turn to what the Sim attends to. Left out, it may unless there is `work`.
    pub gaze: Option<bool>,
    pub props: Vec<PropNotes>,
    /// The content folder that these notes came from.
    #[serde(skip)]
    pub folder: Option<PathBuf>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PropNotes {
    pub model: Option<String>,
    /// A model for each of the object's places, in its stead.
    #[serde(default)]
    pub by_place: Vec<String>,
    /// What the Sim carries takes the model's place.
    #[serde(default)]
    pub held: bool,
    /// Left out, it lies at the act's `work`.
    pub hand: Option<Side>,
    /// The moment of the clip at which the model's Y and Z point `up` and `ahead`.
    #[serde(default)]
    pub time: Measure,
    pub up: Option<Point>,
    pub ahead: Option<Point>,
    /// The point of the model that the hand closes round, and how far its surface is from there.
    #[serde(default)]
    pub grip: Point,
    #[serde(default)]
    pub radius: Measure,
    /// While the hand follows the slot `meets`, a level circle of the model, of radius `rim` round `tip`, touches it.
    pub meets: Option<String>,
    #[serde(default)]
    pub tip: Point,
    #[serde(default)]
    pub rim: Measure,
    /// If there are any, the hand has it only during these, in their order. A loop starts with it where the last left it.
    #[serde(default)]
    pub moves: Vec<Move>,
}

/// Seconds of the clip at which a prop is picked up and put down, and where its origin then lies.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Move {
    pub from: Measure,
    pub to: Measure,
    pub onto: Point,
}

/// A thing that is carried, level, by the right hand.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Item {
    /// The act that the arms play meanwhile.
    pub carry: String,
    #[serde(default)]
    pub grip: Point,
    #[serde(default)]
    pub radius: Measure,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Outfit {
    /// Garments of the body whose names start with one of these stay on.
    pub keep: Vec<String>,
    pub wear: Vec<String>,
    pub colors: BTreeMap<String, Color>,
}

/// A finite number of a size that suits a house.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f32")]
pub(super) struct Measure(pub f32);

impl TryFrom<f32> for Measure {
    type Error = String;

    fn try_from(value: f32) -> Result<Self, String> {
        (value.abs() <= 100.0).then_some(Self(value)).ok_or_else(|| format!("{value} is not within ±100"))
    }
}

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(from = "[Measure; 3]")]
pub(super) struct Point(pub Vec3);

impl From<[Measure; 3]> for Point {
    fn from(parts: [Measure; 3]) -> Self {
        Self(Vec3::from_array(parts.map(|part| part.0)))
    }
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Color(pub [u8; 3]);

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        library()
            .and_then(|library| library.style.color(&name))
            .map(Self)
            .map_err(|error| error.cause().to_owned())
    }
}

impl Notes {
    /// The built-in notes, and over them each folder's `stage/acts.toml`.
    pub fn load(folders: &[PathBuf]) -> Result<Self> {
        let mut notes = Self::default();
        notes.add(ACTS, None)?;
        for folder in folders {
            let path = folder.join("stage").join("acts.toml");
            if path.exists() {
                notes
                    .add(&file::read_text(&path)?, Some(folder))
                    .and_then(|()| notes.check_clips(folder, folders))
                    .map_err(|error| error.in_file(&path))?;
            }
        }
        Ok(notes)
    }

    fn add(&mut self, text: &str, folder: Option<&Path>) -> Result<()> {
        let NotesFile { basics, mut acts, items, outfits, .. } = toml::parse(text, "file of acts", FORMAT)?;
        acts.values_mut().for_each(|act| act.folder = folder.map(Path::to_owned));
        if let Some(basics) = basics {
            self.basics = basics;
        }
        self.acts.extend(acts);
        self.items.extend(items);
        self.outfits.extend(outfits);
        Ok(())
    }

    /// Refuses an act of one folder that names a clip which none of the folders has, and which is not built in.
    fn check_clips(&self, folder: &Path, folders: &[PathBuf]) -> Result<()> {
        let known = known(folders.iter().map(PathBuf::as_path))?;
        for (name, act) in self.acts.iter().filter(|(_, act)| act.folder.as_deref() == Some(folder)) {
            let mut clips = [&act.clip, &act.instead, &act.then].into_iter().flatten();
            if let Some(clip) = clips.find(|&clip| !known.contains(clip)) {
                return Err(unknown(clip, &known).at(format!("act `{name}`")));
            }
        }
        Ok(())
    }

    pub fn item(&self, model: &str) -> &Item {
        self.items.get(model).unwrap_or(&self.basics.item)
    }
}
