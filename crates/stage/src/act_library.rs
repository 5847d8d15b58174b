//! The acts that Sims can play: each a clip with its notes, made ready when it is first asked for.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use akimbo_core::body::Character;
use akimbo_core::contact::{Anchor, Animation, Frame, Hold, Markup, Pose};
use akimbo_core::formats::clip::{ClipFile, parse_markup};
use akimbo_core::formats::{body, file, gltf};
use akimbo_core::motion::Clip;
use akimbo_core::rig::{Part, Side};
use akimbo_core::{Access, Error, Result};
use akimbo_house::CLIPS;
use glam::{Affine3A, Quat, Vec3};

use super::joined;
use super::measured_body::{MeasuredBody, axes};
use super::mixer::Layer;
use super::notes::{ActNotes, Notes, PropNotes};
use super::posed_body::PosedBody;
use super::scenes::Scenes;

/// How far along the fingers from the middle of the palm a hand closes, in metres.
const FIST: f32 = 0.02;

/// A clip with its notes, for one character.
pub(super) struct Act {
    pub notes: ActNotes,
    pub animation: Animation,
    /// On the body that clips are made on.
    pub original: Animation,
    /// For each prop, from its own space to its hand's.
    pub grips: Vec<Affine3A>,
    /// Whether its arms carry something already.
    pub carries: bool,
    /// For each hand, the spans in which it rests at the side.
    resting: [Vec<usize>; 2],
    /// For each hand, the spans in which it touches the head.
    at_head: [Vec<usize>; 2],
}

impl Act {
    fn new(
        notes: ActNotes,
        original: Animation,
        character: &Character,
        all: &Notes,
        neutral: &MeasuredBody,
    ) -> Result<Self> {
        let spans = |chosen: &dyn Fn(&str) -> bool| {
            original.markup().hands.each_ref().map(|spans| {
                let is_chosen =
                    |&span: &usize| matches!(&spans[span].anchor, Anchor::Slot(slot) if chosen(slot));
                (0..spans.len()).filter(is_chosen).collect()
            })
        };
        Ok(Self {
            animation: Animation::new(character, original.clip(), Some(original.markup()))?,
            grips: notes.props.iter().map(|prop| grip(prop, &original, neutral)).collect(),
            resting: spans(&|slot| all.basics.resting.iter().any(|start| slot.starts_with(start))),
            at_head: spans(&|slot| neutral.slot(slot).is_some_and(|point| point.part == Part::Head)),
            carries: false,
            notes,
            original,
        })
    }

    pub fn length(&self) -> f32 {
        self.animation.duration().max(1e-3)
    }

    pub fn is_looped(&self) -> bool {
        self.original.markup().looped
    }

    /// The sum of the weights of a hand's chosen spans, up to 1.
    pub fn weight(&self, side: Side, time: f32, chosen: impl Fn(&Anchor) -> bool) -> f32 {
        let spans = self.original.markup().hands[side.index()].iter().filter(|span| chosen(&span.anchor));
        spans.map(|span| span.weight_at(self.within(time))).sum::<f32>().min(1.0)
    }

    pub fn holds(&self, side: Side, time: f32, hold: Hold) -> f32 {
        self.weight(side, time, |anchor| *anchor == Anchor::Hold(hold))
    }

    /// From 0, for a hand that hangs at the side, to 1.
    pub fn busy(&self, side: Side, time: f32) -> f32 {
        1.0 - self.weight_of(&self.resting, side, time)
    }

    pub fn touches_head(&self, time: f32) -> f32 {
        self.weight_of(&self.at_head, Side::Left, time).max(self.weight_of(&self.at_head, Side::Right, time))
    }

    /// The numbers of the spans in which a hand hangs at the side.
    pub fn resting(&self, side: Side) -> &[usize] {
        &self.resting[side.index()]
    }

    fn weight_of(&self, lists: &[Vec<usize>; 2], side: Side, time: f32) -> f32 {
        let spans = &self.original.markup().hands[side.index()];
        lists[side.index()].iter().map(|&span| spans[span].weight_at(self.within(time))).sum::<f32>().min(1.0)
    }

    pub fn within(&self, time: f32) -> f32 {
        if self.is_looped() { time.rem_euclid(self.length()) } else { time.clamp(0.0, self.length()) }
    }
}

/// The middle of something this thick that a hand closes round, in the hand's space.
pub(super) fn fist(radius: f32) -> Vec3 {
    Vec3::new(0.0, FIST, radius)
}

/// An act for each character that has played it; `None` if it could not be read.
type Versions = Option<Vec<Arc<Act>>>;

pub(super) struct ActLibrary {
    pub notes: Notes,
    /// The body that clips are made on.
    pub neutral: Arc<MeasuredBody>,
    folders: Vec<PathBuf>,
    /// By name and by whether they are mirrored.
    acts: HashMap<(String, bool), Versions>,
    /// By the addresses of a posture's act and of another that is played in it.
    joined: HashMap<[usize; 2], Arc<Act>>,
    idle: Arc<Act>,
    pub scenes: Scenes,
    pub warnings: Vec<Error>,
}

impl ActLibrary {
    pub fn new(folders: &[PathBuf], neutral: Arc<MeasuredBody>) -> Result<Self> {
        let notes = Notes::load(folders)?;
        let idle = prepare(&notes.basics.idle, false, neutral.body.character(), &notes, folders, &neutral)?;
        let (acts, joined, scenes, warnings) = Default::default();
        Ok(Self {
            notes,
            neutral,
            folders: folders.to_owned(),
            acts,
            joined,
            idle: idle.into(),
            scenes,
            warnings,
        })
    }

    /// An act that is unknown or unreadable is the idle, and a warning.
    pub fn act(&mut self, name: &str, mirrored: bool, character: &Character) -> Arc<Act> {
        match self.try_act(name, mirrored, character) {
            Ok(Some(act)) => return act,
            Ok(None) => {}
            Err(error) => self.warnings.push(error),
        }
        let idle = self.notes.basics.idle.clone();
        self.try_act(&idle, false, character).ok().flatten().unwrap_or_else(|| self.idle.clone())
    }

    /// One act with a layer of another `over` it.
    pub fn joined(&mut self, base: &Arc<Act>, over: &Arc<Act>, layer: Layer) -> Arc<Act> {
        let join = || {
            let original = joined::animation(base, over, layer, &self.neutral.body)?;
            let act =
                |notes| Act::new(notes, original, over.animation.character(), &self.notes, &self.neutral);
            if layer == Layer::Arms {
                return Ok(Arc::new(Act { carries: true, ..act(base.notes.clone())? }));
            }
            let lounges = base.notes.lounges && over.notes.work.is_none();
            let act = act(ActNotes { posture: base.notes.posture, lounges, ..over.notes.clone() })?;
            Ok(Arc::new(Act { grips: over.grips.clone(), resting: over.resting.clone(), ..act }))
        };
        let entry = self.joined.entry([base, over].map(|act| Arc::as_ptr(act) as usize));
        entry
            .or_insert_with(|| {
                join().map_err(|error| self.warnings.push(error)).unwrap_or_else(|()| base.clone())
            })
            .clone()
    }

    /// `None` if it has failed before.
    pub fn try_act(&mut self, name: &str, mirrored: bool, character: &Character) -> Result<Option<Arc<Act>>> {
        let entry = self.acts.entry((name.to_owned(), mirrored)).or_insert(Some(Vec::new()));
        let Some(known) = entry else { return Ok(None) };
        if let Some(act) = known.iter().find(|act| act.animation.character().is(character)) {
            return Ok(Some(act.clone()));
        }
        let prepared = prepare(name, mirrored, character, &self.notes, &self.folders, &self.neutral);
        let act = Arc::new(prepared.inspect_err(|_| *entry = None)?);
        entry.get_or_insert_default().push(act.clone());
        Ok(Some(act))
    }
}

fn prepare(
    name: &str,
    mirrored: bool,
    character: &Character,
    all: &Notes,
    folders: &[PathBuf],
    neutral: &MeasuredBody,
) -> Result<Act> {
    let mut notes = all.acts.get(name).cloned().unwrap_or_default();
    let (clip, markup) = find(notes.clip.as_deref().unwrap_or(name), folders, character.access())?;
    let adult = neutral.body.character();
    let mut original = Animation::new(adult, &clip, markup.as_ref())?;
    if mirrored {
        original = mirror(&original)?;
        notes.work.iter_mut().for_each(|work| work.0.x = -work.0.x);
    }
    Act::new(notes, original, character, all, neutral)
}

/// A file in some folder's `clips`, the last folder first; or else a clip of the house, or of the library.
fn find(name: &str, folders: &[PathBuf], access: &Access) -> Result<(Clip, Option<Markup>)> {
    let files = folders.iter().rev().filter(|_| !body::is_path(name)).flat_map(|folder| {
        ["glb", "gltf", "fbx", "bvh"]
            .map(|extension| folder.join("clips").join(format!("{name}.{extension}")))
    });
    let packed = CLIPS.get_file(format!("{name}.glb.gz")).zip(CLIPS.get_file(format!("{name}.markup.toml")));
    let file = match (files.into_iter().find(|path| path.is_file()), packed) {
        (Some(path), _) => ClipFile::open(&path, access)?,
        (None, Some((model, markup))) => {
            let bytes = file::gunzip(model.contents())?;
            let alone = |_: &Path| Err(Error::new("a built-in clip names another file", "rebuild it"));
            let clip = gltf::Document::parse(model.path(), &bytes, &alone)?.clip(None)?;
            return Ok((clip, parse_markup(markup.contents(), markup.path())?.remove(name)));
        }
        (None, None) => ClipFile::built_in(name).map_err(|error| {
            error
                .with_remedy("name a clip of docs/animator/clips.md, or a file in a content folder's `clips`")
        })?,
    };
    let clip = file.clip(None)?;
    let markup = file.markup(&clip)?;
    Ok((clip, markup))
}

/// Left for right. The cast is symmetrical and rests with no rotations, so its curves only swap and reflect.
fn mirror(animation: &Animation) -> Result<Animation> {
    let swapped = |name: &str| match name.contains("left") {
        true => name.replace("left", "right"),
        false => name.replace("right", "left"),
    };
    let (mut clip, mut markup) = (animation.clip().clone(), animation.markup().clone());
    for (curves, joint) in clip.joints.iter_mut().zip(clip.skeleton.joints()) {
        if let Some(twin) = clip.skeleton.find(&swapped(&joint.name)) {
            let twin = animation.clip().joints[twin.index()].clone();
            curves.rotation = twin.rotation.map(|curve| curve.map(|q| Quat::from_xyzw(q.x, -q.y, -q.z, q.w)));
            curves.translation = twin.translation.map(|curve| curve.map(|at| at.with_x(-at.x)));
        }
    }
    markup.hands.reverse();
    markup.legs.reverse();
    for span in markup.hands.iter_mut().chain(&mut markup.legs).flatten().chain(&mut markup.root) {
        span.anchor = span.anchor.mirrored(swapped);
    }
    Animation::new(animation.character(), &clip, Some(&markup))
}

fn grip(prop: &PropNotes, original: &Animation, neutral: &MeasuredBody) -> Affine3A {
    let turn = axes(prop.up.map_or(Vec3::Y, |up| up.0), prop.ahead.map_or(Vec3::Z, |ahead| ahead.0));
    let Some(side) = prop.hand else {
        return Affine3A::from_rotation_translation(turn, -(turn * prop.grip.0));
    };
    let (mut pose, mut frame) = (Pose::new(original.character()), Frame::new(original.character()));
    original.sample(prop.time.0, &mut pose);
    frame.solve_uncorrected(&neutral.body, &pose);
    let turn = PosedBody::new(neutral, &frame).palm(side).axes.inverse() * turn;
    Affine3A::from_rotation_translation(turn, fist(prop.radius.0) - turn * prop.grip.0)
}
