//! One act from start to finish: a Sim walks up, gets in, plays the clip once, and gets out.

use std::sync::{Arc, LazyLock};

use akimbo_core::formats::model::Model;
use akimbo_life::catalogue::{Form, KindId, Posture};
use akimbo_life::content::Content;
use akimbo_life::layout::Layout;
use akimbo_life::place::{PlaceId, facing, heading};
use akimbo_life::{
    Age, Catalogue, Command, Look, Lot, ObjectId, Person, Phase, PhaseKind, Presence, SimId, State, Tick,
    World,
};
use glam::{Affine3A, IVec2, Vec2, Vec3Swizzles};

use crate::{Animator, TailoringMode, reading};

pub(crate) static CATALOGUE: LazyLock<Arc<Catalogue>> = LazyLock::new(|| Content::plain().unwrap());

pub const BODIES: [&str; 7] = ["neutral", "wispy", "sumo", "athlete", "pear", "big-head", "child"];
/// Where the object stands, or the Sim if there is none.
pub(crate) const CENTRE: Vec2 = Vec2::splat(8.0);
pub const FRAMES_A_TICK: u32 = 3;

/// `CLIP[@OBJECT[.PLACE[.DOOR]]][+FACED][*HELD]`: such as `eat@chair.0.1+table*meal`.
pub const SCENES: &[&str] = &[
    "idle*meal",
    "idle*cup",
    "idle*trash",
    "idle*food",
    "drink",
    "snack",
    "phone",
    "read",
    "guitar",
    "lift-weights",
    "play",
    "dance",
    "pass-out",
    "take@fridge",
    "put@counter*meal",
    "take-low@dirty-dishes",
    "browse@wardrobe",
    "put-low@stove.1*food",
    "put@counter.1*cup",
    "put@dishwasher.1*dirty-dishes",
    "put@bin*trash",
    "take@mailbox",
    "chop@counter",
    "wipe@counter",
    "cook@stove",
    "wash@kitchen-sink*dirty-dishes",
    "wash@basin",
    "brush-teeth@basin",
    "scrub@toilet.1",
    "mop@puddle",
    "repair@stereo",
    "water-plant@plant",
    "feed@aquarium",
    "browse@bookshelf",
    "pinball@pinball",
    "paint@easel",
    "peer@telescope",
    "shower@shower",
    "jog@treadmill",
    "sit@chair",
    "nap@armchair",
    "read@sofa",
    "game@sofa",
    "watch@sofa.1",
    "drink@sofa",
    "talk@bench",
    "toilet@toilet",
    "eat@chair.0.1+table*meal",
    "write@chair.0.2+table",
    "eat@dinette*meal",
    "type@computer",
    "piano@piano",
    "chess@chess",
    "sleep@bed",
    "sleep@double-bed.1",
    "bathe@bathtub",
];
pub const FOR_TWO: &[&str] = &["handshake", "high-five", "hug", "kiss"];

pub fn animator() -> Animator {
    Animator::new(TailoringMode::Blocking, &[], &Default::default()).unwrap()
}

pub fn person(body: &str) -> Person {
    let (age, preset) = if body == "child" { (Age::Child, "") } else { (Age::Adult, body) };
    Person {
        name: body.into(),
        age,
        look: Look { body: preset.into(), ..Look::default() },
        ..Person::default()
    }
}

/// One frame of a trial.
pub struct Instant<'a> {
    pub animator: &'a Animator,
    pub world: &'a State,
    pub phase: PhaseKind,
    /// The frame's number in its phase, and how many that has.
    pub frame: u32,
    pub frames: u32,
}

pub struct Trial<'a> {
    animator: &'a mut Animator,
    world: State,
    watch: &'a mut dyn FnMut(Instant),
}

impl Animator {
    /// Every object of a world, as it now stands.
    pub fn set(&self, world: &State) -> Vec<(ObjectId, String, Affine3A)> {
        let placed = |object: &akimbo_life::lot::Object| {
            (
                object.id,
                world.catalogue[object.kind].model.clone(),
                self.shift(object.id) * reading::placement(object),
            )
        };
        world.lot.objects().iter().map(placed).collect()
    }
}

pub fn model(name: &str) -> Model {
    akimbo_life::content::library().unwrap().model(name, None).unwrap()
}

/// Plays a scene on one body, or one of `FOR_TWO` on two.
pub fn play(animator: &mut Animator, scene: &str, bodies: &[&str], watch: &mut dyn FnMut(Instant)) {
    let mut played = World::new(CATALOGUE.clone(), Lot::new("trial", IVec2::splat(16)).unwrap(), 0, 1);
    for body in bodies {
        let mut person = person(body);
        person.physique = animator.physique(&person.look, person.age).unwrap();
        played.apply(Command::MoveIn(Box::new(person))).unwrap();
    }
    // A trial is scripted, not played, so it writes in a copy.
    let mut world = State::clone(&played);
    world.sims.iter_mut().for_each(|sim| (sim.presence, sim.mood) = (Presence::Here, 20.0));
    animator.perform(&[], 0, 0.0);
    let mut trial = Trial { animator, world, watch };
    if bodies.len() == 2 { trial.for_two(scene) } else { trial.alone(scene) }
}

fn split(text: &str, at: char) -> (&str, Option<&str>) {
    text.split_once(at).map_or((text, None), |(before, after)| (before, Some(after)))
}

impl Trial<'_> {
    fn alone(&mut self, scene: &str) {
        let (id, kind) = (SimId(0), |name: &str| CATALOGUE.id::<KindId>(name).unwrap());
        let (scene, held) = split(scene, '*');
        let (scene, faced) = split(scene, '+');
        let (clip, object) = split(scene, '@');
        self.world.sims[id].held = held.map(kind);
        let (mut stand, mut toward, mut place, mut focus) = (CENTRE, 0.0, None, None);
        if let Some(object) = object {
            let mut parts = object.split('.');
            let kind = kind(parts.next().unwrap());
            let [index, door] = [(); 2].map(|()| parts.next().map_or(0, |number| number.parse().unwrap()));
            let object = self.world.lot.add(kind, CENTRE, 0).clone();
            (place, focus) = (Some(PlaceId { object: object.id, index: index as u8 }), Some(object.id));
            (stand, toward) = match CATALOGUE[kind].places.get(index) {
                Some(place) => {
                    (CENTRE + Vec2::from(place.from[door].map(|part| part.0)), place.facing.to_radians())
                }
                None => (CENTRE + Vec2::Y * 0.55, std::f32::consts::PI),
            };
            if let Some(faced) = faced {
                focus = Some(self.world.lot.add(CATALOGUE.id(faced).unwrap(), CENTRE + Vec2::Y, 0).id);
            }
            self.world.layout = Arc::new(Layout::new(&self.world.lot, &CATALOGUE));
            if CATALOGUE[kind].form == Form::Solid {
                stand = self
                    .world
                    .layout
                    .footing(stand, self.world.sims[id].person.physique.radius, 0.35)
                    .unwrap();
            }
        }
        // With nothing to use, it comes round a corner.
        let away = heading(if object.is_some() { facing(stand - CENTRE) } else { 2.5 });
        let corner = [stand + away * 1.3 + away.perp() * 1.1, stand + away * 1.3, stand];
        let straight = [stand + away * 0.5, stand];
        self.walk(id, if object.is_some() { &straight } else { &corner });
        let curtain = place.filter(|&place| self.world.encloses(place));
        let opened = place.filter(|&place| self.world.opens(place) && curtain.is_none());
        let lid = opened.and_then(|place| self.world.spot(place)?.seat).map(|seat| facing(seat.xz() - stand));
        self.world.sims[id].facing = lid.unwrap_or(toward);
        self.phase(PhaseKind::Turn, 6, None);
        self.world.sims[id].opened = opened;
        self.phase(PhaseKind::Open, opened.map_or(0, |_| 16), None);
        (self.world.sims[id].place, self.world.sims[id].focus) = (place, focus);
        self.world.sims[id].facing = toward;
        let seat = place.and_then(|place| self.world.spot(place)).filter(|spot| spot.seat.is_some());
        let settling = seat.map_or(0, |spot| match spot.posture {
            Posture::Stand => 10,
            Posture::Sit => 28,
            Posture::Lie => 60,
        });
        self.phase(PhaseKind::Enter, settling, None);
        self.world.sims[id].opened = opened.or(curtain);
        self.phase(PhaseKind::Open, curtain.map_or(0, |_| 16), None);
        self.act(clip);
        if clip == "pass-out" {
            self.act("come-round");
        }
        self.phase(PhaseKind::Shut, curtain.map_or(0, |_| 16), None);
        self.world.sims[id].opened = opened;
        self.phase(PhaseKind::Exit, settling, None);
        (self.world.sims[id].place, self.world.sims[id].focus) = (None, None);
        self.world.sims[id].facing = lid.unwrap_or(toward);
        self.phase(PhaseKind::Turn, lid.map_or(0, |_| 6), None);
        self.phase(PhaseKind::Shut, opened.map_or(0, |_| 16), None);
        self.world.sims[id].opened = None;
        self.phase(PhaseKind::Idle, 8, None);
    }

    fn for_two(&mut self, clip: &str) {
        for own in [0, 1] {
            let side = own as f32 * 2.0 - 1.0;
            let sim = &mut self.world.sims[SimId(own)];
            (sim.position, sim.facing) = (CENTRE + Vec2::Y * 0.55 * side, facing(Vec2::NEG_Y * side));
        }
        self.phase(PhaseKind::Turn, 3, None);
        self.act(clip);
        self.phase(PhaseKind::Idle, 8, None);
    }

    fn act(&mut self, clip: &str) {
        let adult = self.animator.library.neutral.body.character().clone();
        let length = self.animator.library.try_act(clip, false, &adult).unwrap().unwrap().length();
        self.phase(PhaseKind::Play, (length.max(1.2) * 10.0).round() as Tick, Some(clip));
    }

    fn walk(&mut self, id: SimId, points: &[Vec2]) {
        let step = self.world.sims[id].person.physique.speed / 10.0;
        let mut path: Vec<Vec2> = Vec::new();
        for leg in points.windows(2) {
            let steps = (leg[0].distance(leg[1]) / step).round();
            path.extend((1..=steps as u32).map(|at| leg[0].lerp(leg[1], at as f32 / steps)));
        }
        (self.world.sims[id].position, self.world.sims[id].facing) =
            (points[0], facing(points[1] - points[0]));
        self.phase(PhaseKind::Idle, 1, None);
        self.begin(PhaseKind::Walk, 0, None);
        for (tick, &point) in (0..).zip(&path) {
            let sim = &mut self.world.sims[id];
            (sim.facing, sim.position) = (facing(point - sim.position), point);
            self.tick(tick, path.len() as Tick);
        }
    }

    fn begin(&mut self, kind: PhaseKind, length: Tick, clip: Option<&str>) {
        let phase =
            Phase { kind, start: self.world.tick, length, clip: clip.map(Into::into), ..Phase::default() };
        self.world.sims.iter_mut().for_each(|sim| sim.phase = phase.clone());
    }

    fn phase(&mut self, kind: PhaseKind, length: Tick, clip: Option<&str>) {
        self.begin(kind, length, clip);
        self.world.sims[SimId(0)].phase.asleep = clip == Some("sleep");
        (0..length).for_each(|tick| self.tick(tick, length));
    }

    fn tick(&mut self, tick: Tick, ticks: Tick) {
        for frame in 0..FRAMES_A_TICK {
            let mut cues = reading::cues(&self.world, &mut self.animator.shapes);
            if let [one, other] = &mut cues[..] {
                (one.partner, other.partner) = (Some(other.id), Some(one.id));
            }
            self.animator.perform(&cues, self.world.tick, frame as f32 / FRAMES_A_TICK as f32);
            (self.watch)(Instant {
                animator: self.animator,
                world: &self.world,
                phase: self.world.sims[SimId(0)].phase.kind,
                frame: tick * FRAMES_A_TICK + frame,
                frames: ticks * FRAMES_A_TICK,
            });
        }
        self.world.tick += 1;
    }
}

/// `SCENES` and `BODIES` in the environment narrow a run to those whose names start with one of some words.
pub fn chosen<'a>(variable: &str, all: &[&'a str]) -> Vec<&'a str> {
    let words = std::env::var(variable).unwrap_or_default();
    let is_chosen = |name: &&str| words.is_empty() || words.split(' ').any(|word| name.starts_with(word));
    all.iter().copied().filter(is_chosen).collect()
}
