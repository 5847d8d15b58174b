//! Acts life out: which clip, which prop, which seat, whose hand.
//!
//! ```text
//! World ─► Cue ─► PhasePlan ─► Tracks ─► tailored pose ─► feet, gaze, props ─► PosedSim, Props
//!                 once a phase           every frame
//! ```

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use akimbo_core::body::Body;
use akimbo_core::rig::{JointId, Limb};
use akimbo_core::{Access, Error, Result};
use akimbo_life::content::look::Cast;
use akimbo_life::lot::ObjectId;
use akimbo_life::person::{Age, Look, Physique};
use akimbo_life::sim::{EVERYDAY, PhaseKind, SimId};
use akimbo_life::time::{SECONDS_PER_TICK, Tick};
use akimbo_life::world::World;
use akimbo_render::Figure;
use glam::{Affine3A, Vec3, Vec3Swizzles};

use crate::act_library::ActLibrary;
use crate::doorways::{Doorways, Passer};
use crate::measured_body::MeasuredBody;
use crate::mixer::{Mixer, Tailor};
use crate::phase_plan::{Partner, PhasePlan};
use crate::reading::FurnitureShapes;
use crate::sim_state::{Clock, PoseContext, SimState};
use crate::{Cue, Prop, Seat, TailoringMode, dressing, hands, passing, reading};

/// Played seconds between two frames beyond which feet are put down afresh, and everything is.
const LONG_FRAME: f32 = 0.14;
const JUMP: f32 = 3.0;
/// How many Sims who have left keep their bodies, in case they come back.
const SPARE_LOOKS: usize = 16;
/// Metres within which a Sim with nothing to attend to looks at another.
const COMPANY: f32 = 2.5;

/// Metres that the arms add to each side of the trunk.
const ELBOWS: f32 = 0.08;

/// One Sim, ready to draw.
#[derive(Clone, Copy)]
pub struct PosedSim<'a> {
    pub id: SimId,
    /// It is another body after a change of outfit.
    pub body: &'a Body,
    pub figure: Figure<'a>,
    /// Just above the head, in the world.
    pub head: Vec3,
}

/// Poses the Sims of a world for any moment between two ticks. It never changes the world.
pub struct Animator {
    cast: Cast,
    pub(crate) library: ActLibrary,
    tailor: Tailor,
    mixer: Mixer,
    /// For each look and age, a body in each outfit that it has worn.
    bodies: HashMap<(Look, bool), BTreeMap<String, Arc<MeasuredBody>>>,
    pub(crate) states: BTreeMap<SimId, SimState>,
    props: Vec<Prop>,
    shifts: Vec<(ObjectId, Affine3A)>,
    /// How far open each door of a piece of furniture is, if it is not shut.
    doors: Vec<(ObjectId, f32)>,
    pub(crate) doorways: Doorways,
    pub(crate) shapes: FurnitureShapes,
    now: Option<(Tick, f32)>,
}

impl Animator {
    /// `folders` are of content: each may have `clips`, and `stage/acts.toml`.
    pub fn new(mode: TailoringMode, folders: &[PathBuf], access: &Access) -> Result<Self> {
        let mut cast = Cast::new(access);
        let library = ActLibrary::new(folders, dressing::neutral(&mut cast)?)?;
        Ok(Self {
            tailor: Tailor::new(mode),
            mixer: Mixer::new(library.neutral.body.character()),
            cast,
            library,
            bodies: HashMap::new(),
            states: BTreeMap::new(),
            props: Vec::new(),
            shifts: Vec::new(),
            doors: Vec::new(),
            doorways: Doorways::default(),
            shapes: FurnitureShapes::new(access),
            now: None,
        })
    }

    /// All that life needs to know of a body, measured in its everyday clothes.
    pub fn physique(&mut self, look: &Look, age: Age) -> Result<Physique> {
        Ok(dressing::dress(&mut self.cast, look, age, EVERYDAY, &self.library.notes)?.physique())
    }

    /// Poses every Sim on the lot, `between` of the way from the world's tick to the next.
    pub fn update(&mut self, world: &World, between: f32) {
        let mut cues = reading::cues(world, &mut self.shapes);
        let passer = |cue: &Cue| {
            let (sim, state) = (&world[cue.id], self.states.get(&cue.id));
            let at = state
                .map(|state| state.root.at.xz())
                .filter(|at| at.distance(sim.position) < 1.0)
                .unwrap_or(sim.position);
            Passer {
                id: cue.id,
                at,
                radius: passing::span(sim),
                route: [at, sim.position].into_iter().chain(sim.route()).collect(),
            }
        };
        let passers: Vec<Passer> = cues.iter().filter(|cue| cue.seat.is_none()).map(passer).collect();
        let seconds = self.seconds_to(world.tick, between).clamp(0.0, JUMP);
        for (id, push) in self.doorways.swing(&world.lot, &passers, seconds) {
            let walkers = cues.iter_mut().filter(|cue| cue.id == id && cue.phase.kind == PhaseKind::Walk);
            walkers.for_each(|cue| cue.push = Some(push));
        }
        self.perform(&cues, world.tick, between);
        self.look_ahead(world);
    }

    /// Played seconds from the last frame.
    fn seconds_to(&self, tick: Tick, between: f32) -> f32 {
        let (last, share) = self.now.unwrap_or((tick, between));
        ((i64::from(tick) - i64::from(last)) as f32 + between - share) * SECONDS_PER_TICK
    }

    /// Starts tailoring what each Sim who has just set off will do when it arrives.
    fn look_ahead(&mut self, world: &World) {
        let has_workers = matches!(self.tailor, Tailor::Workers(_));
        for sim in world.sims.iter().filter(|sim| has_workers && sim.phase.kind == PhaseKind::Walk) {
            let Some(state) = self.states.get_mut(&sim.id) else { continue };
            if state.foreseen.replace(sim.phase.start) == Some(sim.phase.start) {
                continue;
            }
            let other =
                sim.partner().and_then(|id| Some((self.states.get(&id)?.measured.clone(), &world[id])));
            for there in reading::arrivals(world, sim) {
                let cue = reading::cue(world, &there, &mut self.shapes);
                let measured = self.body(&cue);
                let partner = other.as_ref().map(|(measured, other)| Partner {
                    measured,
                    position: other.position,
                    is_second: other.id > sim.id,
                });
                let plan = PhasePlan::new(&cue, &measured, partner, &mut self.library);
                plan.tracks().for_each(|track| self.tailor.prepare(&measured, track));
            }
        }
    }

    /// Poses these Sims, and no others, `between` of the way from `tick` to the next. A Sim eases from where it
    /// last was, unless time has gone back or leapt ahead.
    pub fn perform(&mut self, cues: &[Cue], tick: Tick, between: f32) {
        let between = if between > 0.0 { between.min(1.0) } else { 0.0 };
        let mut seconds = self.seconds_to(tick, between);
        let (last, _) = self.now.replace((tick, between)).unwrap_or((tick, between));
        if !(-SECONDS_PER_TICK..JUMP).contains(&seconds) || tick < last {
            self.states.clear();
        }
        seconds = seconds.clamp(0.0, JUMP);
        if let Tailor::Workers(cache) = &mut self.tailor {
            cache.advance(seconds.max(0.01));
        }
        if seconds == 0.0 {
            // With time stopped, one whose seat is sold or moved would be left in the air.
            let has_lost = |id: SimId, seat: Seat| {
                cues.iter().any(|cue| cue.id == id && cue.seat.is_none_or(|it| it.object != seat.object))
            };
            self.states.retain(|&id, state| !state.seat().is_some_and(|seat| has_lost(id, seat)));
        }
        self.admit(cues, tick);
        let clock = Clock { tick, between, seconds };
        for cue in cues {
            let other = cues.iter().find(|other| {
                cue.partner == Some(other.id) && other.phase.clip == cue.phase.clip && other.seat.is_none()
            });
            let other = other.and_then(|other| Some((self.states.get(&other.id)?.measured.clone(), other)));
            let partner = other.as_ref().map(|(measured, other)| Partner {
                measured,
                position: other.position,
                is_second: other.id > cue.id,
            });
            if let Some(state) = self.states.get_mut(&cue.id) {
                state.direct(cue, partner, clock, &mut self.library);
            }
        }
        let eyes: Vec<(SimId, Vec3)> = self.states.iter().map(|(&id, state)| (id, state.eyes())).collect();
        for cue in cues {
            let Some(state) = self.states.get_mut(&cue.id) else { continue };
            if seconds > LONG_FRAME {
                // A foot has had time for several steps.
                state.feet = Default::default();
            }
            let target = attention(cue, state, &eyes);
            let context =
                PoseContext { library: &self.library, tailor: &mut self.tailor, mixer: &mut self.mixer };
            state.pose(cue, target, seconds, context);
        }
        self.props.clear();
        self.shifts.clear();
        self.doors.clear();
        for (cue, state) in cues.iter().filter_map(|cue| Some((cue, self.states.get(&cue.id)?))) {
            hands::props(&state.posed(), state.playing(), cue, &self.library.notes, &mut self.props);
            self.doors
                .extend(cue.opening.as_ref().map(|opening| (opening.object, opening.share(state.done))));
            self.shifts.extend(cue.seat.filter(|seat| seat.is_loose).map(|seat| (seat.object, state.chair)));
        }
    }

    pub fn figures(&self) -> Vec<Figure<'_>> {
        self.sims().map(|sim| sim.figure).collect()
    }

    pub fn sims(&self) -> impl Iterator<Item = PosedSim<'_>> {
        self.states.iter().map(|(&id, state)| {
            let measured = &*state.measured;
            let skull = measured.rest(measured.rig.head);
            let middle = state.palette[measured.rig.head.index()]
                .transform_point3(skull.with_y(skull.y.midpoint(measured.crown)));
            let figure = Figure {
                model: &measured.model,
                palette: &state.palette,
                morphs: &state.morphs,
                placement: state.root.space(),
            };
            let head = state.root.to_world(middle) + Vec3::Y * 0.7 * (measured.crown - skull.y);
            PosedSim { id, body: &measured.body, figure, head }
        })
    }

    pub fn props(&self) -> &[Prop] {
        &self.props
    }

    /// What moves an object from its place in the world, as when a chair is drawn out.
    pub fn shift(&self, object: ObjectId) -> Affine3A {
        self.shifts.iter().find(|(known, _)| *known == object).map_or(Affine3A::IDENTITY, |&(_, shift)| shift)
    }

    /// From 0, for an object whose door is shut, to 1.
    pub fn openness(&self, object: ObjectId) -> f32 {
        self.doors.iter().find(|(known, _)| *known == object).map_or(0.0, |&(_, share)| share)
    }

    /// Those who lie under a cover or under foam, each with its seat and whether that is a bath.
    pub(crate) fn covered(&self) -> impl Iterator<Item = (&SimState, Seat, bool)> {
        let covered = self.states.values().filter(|state| state.covered > 0.0);
        covered.filter_map(|state| state.lying().map(|(seat, is_bath)| (state, seat, is_bath)))
    }

    /// Balls that together hold every Sim: the middle and the radius of each.
    pub(crate) fn bulk(&self) -> impl Iterator<Item = (Vec3, f32)> {
        self.states.values().flat_map(|state| {
            let (measured, rig) = (&state.measured, &state.measured.rig);
            let at = |joint: JointId| {
                state.root.to_world(state.palette[joint.index()].transform_point3(measured.rest(joint)))
            };
            let skull = (measured.crown - measured.rest(rig.head).y) * 0.7;
            let trunk = [0.0, 0.35, 0.7]
                .map(|share| (at(rig.hips).lerp(at(rig.head), share), measured.girth + ELBOWS));
            let [knees, feet] = [|leg: &Limb| leg.lower, |leg: &Limb| leg.end]
                .map(|joint| rig.legs.each_ref().map(|leg| (at(joint(leg)), 0.16)));
            trunk.into_iter().chain(knees).chain(feet).chain([(at(rig.head) + Vec3::Y * skull * 0.6, skull)])
        })
    }

    /// Clips and looks that could not be read, each once. Something plain has stood in for them.
    pub fn take_warnings(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.library.warnings)
    }

    /// Made when it is first asked for.
    fn body(&mut self, cue: &Cue) -> Arc<MeasuredBody> {
        let outfits = self.bodies.entry((cue.look.clone(), cue.age == Age::Child)).or_default();
        let measured = outfits.entry(cue.outfit.to_owned()).or_insert_with(|| {
            match dressing::dress(&mut self.cast, cue.look, cue.age, cue.outfit, &self.library.notes) {
                Ok(measured) => Arc::new(measured),
                Err(error) => {
                    self.library.warnings.push(error);
                    self.library.neutral.clone()
                }
            }
        });
        measured.clone()
    }

    /// Gives every cue a Sim in the right body, and sends the others away.
    fn admit(&mut self, cues: &[Cue], tick: Tick) {
        self.states.retain(|id, _| cues.iter().any(|cue| cue.id == *id));
        if self.bodies.len() > cues.len() + SPARE_LOOKS {
            self.bodies.retain(|(look, _), _| cues.iter().any(|cue| cue.look == look));
        }
        for cue in cues {
            let measured = self.body(cue);
            let is_alike =
                |state: &&mut SimState| state.measured.body.character().is(measured.body.character());
            match self.states.get_mut(&cue.id).filter(is_alike) {
                // Clothes change at the top of the leap.
                Some(_)
                    if cue.phase.kind == PhaseKind::Change
                        && tick < cue.phase.start + cue.phase.length * 2 / 5 => {}
                Some(state) => state.measured = measured,
                None => drop(self.states.insert(cue.id, SimState::new(cue.id, measured))),
            }
        }
    }
}

/// What a Sim looks at: its partner, what it attends to, or else whoever is near and in front of it.
fn attention(cue: &Cue, state: &SimState, eyes: &[(SimId, Vec3)]) -> Option<Vec3> {
    let toward = cue.aside.map(|aside| aside.toward).or(cue.partner);
    let partner = eyes.iter().find(|(id, _)| toward == Some(*id)).map(|&(_, eyes)| eyes);
    let others = eyes.iter().filter(|(id, eyes)| *id != cue.id && state.root.to_local(*eyes).z > 0.2);
    let distance = |eyes: &Vec3| (*eyes - state.root.at).with_y(0.0).length();
    let nearest = others.map(|&(_, eyes)| eyes).min_by(|a, b| distance(a).total_cmp(&distance(b)));
    let company = nearest.filter(|eyes| distance(eyes) < COMPANY && cue.phase.kind != PhaseKind::Play);
    // The head leads a turn.
    let way = glam::Quat::from_rotation_y(cue.facing) * Vec3::Z * 3.0;
    let ahead = (cue.seat.is_none() && cue.phase.kind != PhaseKind::Play).then(|| state.eyes() + way);
    partner.or(cue.attends.filter(|_| cue.phase.kind == PhaseKind::Play)).or(company).or(ahead)
}
