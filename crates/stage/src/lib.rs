//! Acts life out: which clip, which prop, which seat, whose hand.
//!
//! ```text
//! World ─► Cue ─► Blocking ─► Takes ─► corrected pose ─► seat, lean, feet, gaze, hands ─► Figure, Props
//!                 once a phase         every frame
//! ```

mod actor;
pub mod babble;
mod blocking;
mod build;
mod cue;
mod face;
mod feet;
mod gait;
mod hands;
mod mark;
mod mixer;
mod notes;
mod pair;
pub mod park;
mod puppet;
mod reading;
mod relief;
mod repertoire;
pub mod scenery;
mod seat;
#[cfg(test)]
mod tests;
mod wardrobe;
mod work;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use akimbo_core::body::{Body, ShapedMesh};
use akimbo_core::{Access, Error, Result};
use akimbo_life::lot::ObjectId;
use akimbo_life::person::{Age, Look, Physique};
use akimbo_life::sim::{EVERYDAY, PhaseKind, SimId};
use akimbo_life::time::{SECONDS_PER_TICK, Tick};
use akimbo_life::world::World;
use glam::{Affine3A, Vec3};

use self::actor::{Actor, Clock, Crew};
use self::blocking::Partner;
use self::build::Build;
pub use self::cue::{Cue, Seat};
pub(crate) use self::hands::Prop;
pub use self::mixer::Patience;
use self::mixer::{Mixer, Tailor};
use self::reading::Shapes;
use self::repertoire::Repertoire;
use self::wardrobe::Wardrobe;

/// Played seconds between two frames beyond which feet are put down afresh, and everything is.
const LONG_FRAME: f32 = 0.14;
const JUMP: f32 = 3.0;
/// How many Sims who have left keep their bodies, in case they come back.
const SPARE_LOOKS: usize = 16;
/// Metres within which a Sim with nothing to attend to looks at another.
const COMPANY: f32 = 2.5;

/// One Sim, ready to draw.
#[derive(Clone, Copy)]
pub struct Figure<'a> {
    pub id: SimId,
    /// It is another body after a change of outfit.
    pub body: &'a Body,
    pub meshes: &'a [ShapedMesh],
    pub palette: &'a [Affine3A],
    /// One weight for each morph of each of the meshes.
    pub morphs: &'a [f32],
    pub placement: Affine3A,
    /// Just above the head, in the world.
    pub head: Vec3,
}

/// Poses the Sims of a world for any moment between two ticks. It never changes the world.
pub struct Stage {
    wardrobe: Wardrobe,
    repertoire: Repertoire,
    tailor: Tailor,
    mixer: Mixer,
    /// For each look and age, a body in each outfit that it has worn.
    builds: HashMap<(Look, bool), BTreeMap<String, Arc<Build>>>,
    actors: BTreeMap<SimId, Actor>,
    props: Vec<Prop>,
    shifts: Vec<(ObjectId, Affine3A)>,
    shapes: Shapes,
    now: Option<(Tick, f32)>,
}

impl Stage {
    /// `folders` are of content: each may have `clips`, and `stage/acts.toml`.
    pub fn new(patience: Patience, folders: &[PathBuf], access: &Access) -> Result<Self> {
        let wardrobe = Wardrobe::new(access)?;
        Ok(Self {
            repertoire: Repertoire::new(folders, wardrobe.neutral.clone())?,
            tailor: Tailor::new(patience),
            mixer: Mixer::new(wardrobe.neutral.body.character()),
            wardrobe,
            builds: HashMap::new(),
            actors: BTreeMap::new(),
            props: Vec::new(),
            shifts: Vec::new(),
            shapes: Shapes::new(access),
            now: None,
        })
    }

    /// All that life needs to know of a body, measured in its everyday clothes.
    pub fn physique(&mut self, look: &Look, age: Age) -> Result<Physique> {
        Ok(self.wardrobe.dress(look, age, EVERYDAY, &self.repertoire.notes)?.physique())
    }

    /// Poses every Sim on the lot, `between` of the way from the world's tick to the next.
    pub fn update(&mut self, world: &World, between: f32) {
        let cues = reading::cues(world, &mut self.shapes);
        self.perform(&cues, world.tick, between);
    }

    /// Poses these Sims, and no others, `between` of the way from `tick` to the next. A Sim eases from where it
    /// last was, unless time has gone back or leapt ahead.
    pub fn perform(&mut self, cues: &[Cue], tick: Tick, between: f32) {
        let between = if between > 0.0 { between.min(1.0) } else { 0.0 };
        let (last, share) = self.now.replace((tick, between)).unwrap_or((tick, between));
        let mut seconds = ((i64::from(tick) - i64::from(last)) as f32 + between - share) * SECONDS_PER_TICK;
        if !(-SECONDS_PER_TICK..JUMP).contains(&seconds) || tick < last {
            self.actors.clear();
        }
        seconds = seconds.clamp(0.0, JUMP);
        if let Tailor::Workers(cache) = &mut self.tailor {
            cache.advance(seconds.max(0.01));
        }
        self.cast(cues);
        let clock = Clock { tick, between, seconds };
        for cue in cues {
            let other = cues.iter().find(|other| {
                cue.partner == Some(other.id) && other.phase.clip == cue.phase.clip && other.seat.is_none()
            });
            let other =
                other.and_then(|other| Some((self.actors.get(&other.id)?.build.clone(), other.position)));
            let partner = other.as_ref().map(|(build, position)| Partner { build, position: *position });
            if let Some(actor) = self.actors.get_mut(&cue.id) {
                actor.direct(cue, partner, clock, &mut self.repertoire);
            }
        }
        let eyes: Vec<(SimId, Vec3)> = self.actors.iter().map(|(&id, actor)| (id, actor.eyes())).collect();
        for cue in cues {
            let Some(actor) = self.actors.get_mut(&cue.id) else { continue };
            if seconds > LONG_FRAME {
                actor.forget_footprints();
            }
            let target = attention(cue, actor, &eyes);
            let crew =
                Crew { repertoire: &self.repertoire, tailor: &mut self.tailor, mixer: &mut self.mixer };
            actor.pose(cue, target, seconds, crew);
        }
        self.join_hands(cues);
        self.props.clear();
        self.shifts.clear();
        for (cue, actor) in cues.iter().filter_map(|cue| Some((cue, self.actors.get(&cue.id)?))) {
            hands::props(&actor.puppet(), actor.playing(), cue, &self.repertoire.notes, &mut self.props);
            self.shifts.extend(cue.seat.filter(|seat| seat.is_loose).map(|seat| (seat.object, actor.chair)));
        }
    }

    pub fn figures(&self) -> impl Iterator<Item = Figure<'_>> {
        self.actors.iter().map(|(&id, actor)| {
            let build = &*actor.build;
            let skull = build.rest(build.rig.head);
            let middle = actor.palette[build.rig.head.index()]
                .transform_point3(skull.with_y(skull.y.midpoint(build.crown)));
            Figure {
                id,
                body: &build.body,
                meshes: &build.meshes,
                palette: &actor.palette,
                morphs: &actor.morphs,
                placement: actor.root.space(),
                head: actor.root.to_world(middle) + Vec3::Y * 0.7 * (build.crown - skull.y),
            }
        })
    }

    pub fn props(&self) -> &[Prop] {
        &self.props
    }

    /// What moves an object from its place in the world, as when a chair is drawn out.
    pub fn shift(&self, object: ObjectId) -> Affine3A {
        self.shifts.iter().find(|(known, _)| *known == object).map_or(Affine3A::IDENTITY, |&(_, shift)| shift)
    }

    /// Clips and looks that could not be read, each once. Something plain has stood in for them.
    pub fn take_warnings(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.repertoire.warnings)
    }

    /// Gives every cue an actor in the right body, and sends the others away.
    fn cast(&mut self, cues: &[Cue]) {
        self.actors.retain(|id, _| cues.iter().any(|cue| cue.id == *id));
        if self.builds.len() > cues.len() + SPARE_LOOKS {
            self.builds.retain(|(look, _), _| cues.iter().any(|cue| cue.look == look));
        }
        for cue in cues {
            let outfits = self.builds.entry((cue.look.clone(), cue.age == Age::Child)).or_default();
            let build = outfits.entry(cue.outfit.to_owned()).or_insert_with(|| {
                match self.wardrobe.dress(cue.look, cue.age, cue.outfit, &self.repertoire.notes) {
                    Ok(build) => Arc::new(build),
                    Err(error) => {
                        self.repertoire.warnings.push(error);
                        self.wardrobe.neutral.clone()
                    }
                }
            });
            match self
                .actors
                .get_mut(&cue.id)
                .filter(|actor| actor.build.body.character().is(build.body.character()))
            {
                Some(actor) => actor.build = build.clone(),
                None => drop(self.actors.insert(cue.id, Actor::new(cue.id, build.clone()))),
            }
        }
    }

    /// Both partners reach for the other as it was before either moved, so that they meet half way.
    fn join_hands(&mut self, cues: &[Cue]) {
        let joined = |cue: &Cue| {
            let (actor, partner) = (self.actors.get(&cue.id)?, self.actors.get(&cue.partner?)?);
            let mut puppet = actor.puppet();
            hands::join(&mut puppet, actor.made, actor.playing(), &partner.puppet(), partner.root);
            Some((cue.id, puppet.palette))
        };
        for (id, palette) in cues.iter().filter_map(joined).collect::<Vec<_>>() {
            self.actors.entry(id).and_modify(|actor| actor.palette = palette);
        }
    }
}

/// Reads the folders' notes for the stage, only to find their faults.
pub fn check(folders: &[PathBuf]) -> Result<()> {
    if folders.is_empty() { Ok(()) } else { notes::Notes::load(folders).map(drop) }
}

/// What a Sim looks at: its partner, what it attends to, or else whoever is near and in front of it.
fn attention(cue: &Cue, actor: &Actor, eyes: &[(SimId, Vec3)]) -> Option<Vec3> {
    let partner = eyes.iter().find(|(id, _)| cue.partner == Some(*id)).map(|&(_, eyes)| eyes);
    let others = eyes.iter().filter(|(id, eyes)| *id != cue.id && actor.root.to_local(*eyes).z > 0.2);
    let distance = |eyes: &Vec3| (*eyes - actor.root.at).with_y(0.0).length();
    let nearest = others.map(|&(_, eyes)| eyes).min_by(|a, b| distance(a).total_cmp(&distance(b)));
    let company = nearest.filter(|eyes| distance(eyes) < COMPANY && cue.phase.kind != PhaseKind::Play);
    // The head leads a turn.
    let way = glam::Quat::from_rotation_y(cue.facing) * Vec3::Z * 3.0;
    let ahead = (cue.seat.is_none() && cue.phase.kind != PhaseKind::Play).then(|| actor.eyes() + way);
    partner.or(cue.attends.filter(|_| cue.phase.kind == PhaseKind::Play)).or(company).or(ahead)
}
