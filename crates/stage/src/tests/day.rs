//! Every Sim is followed through the usual house, and measured against all that is solid there.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use akimbo_core::body::ShapedMesh;
use akimbo_core::rig::Part;
use akimbo_core::secondary::SpringRig;
use akimbo_life::catalogue::Form;
use akimbo_life::time::{TICKS_PER_DAY, Tick};
use akimbo_life::{World, content};
use glam::{IVec2, Vec3, Vec3Swizzles};

use super::flesh::{Flesh, VertexId, depth_under_triangles, drawn};
use super::model_points::{ModelPoints, cover};
use super::trial::{self, FRAMES_A_TICK};
use crate::scenery::{Cutaway, Layout, SceneryBuilder};
use crate::{Animator, PosedSim};

/// Metres under the skin from which a thing has passed into a body.
const DEEP: f32 = 0.03;
/// Ticks from one measurement to the next.
const STRIDE: Tick = 3;
/// Metres from a Sim's head beyond which nothing is measured.
const NEAR: f32 = 2.0;
const KINDS: [&str; 4] = ["wall", "door", "furniture", "Sim"];
/// For each of those, the most percent of their waking time for which Sims may have one in them.
const BOUNDS: [f32; 4] = [0.8, 0.8, 2.0, 1.5];

type IsOf = fn(Part) -> bool;
const PARTS: [(&str, IsOf); 3] = [
    ("trunk", |part| matches!(part, Part::Trunk | Part::Head)),
    ("arm", |part| matches!(part, Part::Arm(..))),
    ("leg", |part| matches!(part, Part::Leg(..))),
];

#[derive(Default)]
struct Follower {
    /// By tile.
    walls: HashMap<IVec2, Vec<Vec3>>,
    models: ModelPoints,
    /// For each body, what is drawn, and the weights of secondary motion that it is drawn with.
    bodies: HashMap<usize, (Vec<VertexId>, Rc<[ShapedMesh]>)>,
    /// Of Sims who are awake.
    samples: u32,
    /// For each kind of thing, what was going on whenever one was in a body, and the ticks.
    faults: BTreeMap<&'static str, BTreeMap<String, Vec<Tick>>>,
}

impl Follower {
    fn new(world: &World) -> Self {
        let layout = Layout { walls: world.lot.walls().to_vec(), ..Layout::new(world.lot.size) };
        let bare = SceneryBuilder::default().of_layout(&layout, Cutaway::Up, Vec3::ONE).unwrap();
        let mut follower = Self::default();
        for point in cover(&bare.pieces[0].surface) {
            follower.walls.entry(point.xz().floor().as_ivec2()).or_default().push(point);
        }
        follower
    }

    fn flesh(&mut self, posed: &PosedSim) -> Flesh {
        let new = || (drawn(posed, |_| true), SpringRig::meshes(posed.body).into());
        let (vertices, meshes) = self.bodies.entry(posed.body.identity()).or_insert_with(new);
        Flesh::reweighed(posed, Some(meshes.clone()), vertices)
    }

    /// Each thing about a Sim: its kind, its name and its points.
    fn around(
        &mut self,
        world: &World,
        animator: &Animator,
        posed: &PosedSim,
    ) -> Vec<(&'static str, String, Vec<Vec3>)> {
        let [wall, door, furniture, sim] = KINDS;
        let at = posed.head.xz();
        let tiles = akimbo_life::lot::tiles((at - NEAR).as_ivec2(), (at + NEAR).ceil().as_ivec2());
        let walls = tiles.filter_map(|tile| self.walls.get(&tile)).flatten().copied().collect();
        let mut things = vec![(wall, wall.into(), walls)];
        for (_, place, _) in animator.doorways.placements() {
            if place.translation.xz().distance(at) < NEAR {
                things.push((door, door.into(), self.models.points("door", place)));
            }
        }
        for (id, model, place) in animator.set(world) {
            let object = world.lot.object(id).unwrap();
            let kind = &world.catalogue[object.kind];
            if kind.form == Form::Solid && object.bounds(kind).nearest(at).distance(at) < NEAR {
                let points = self.models.opened(&model, place, animator.openness(id));
                things.push((furniture, model, points));
            }
        }
        for other in animator.sims().filter(|it| it.id != posed.id && it.head.xz().distance(at) < NEAR) {
            things.push((sim, world[other.id].name().into(), self.flesh(&other).points().collect()));
        }
        things
    }

    fn measure(&mut self, world: &World, animator: &Animator) {
        for posed in animator.sims().filter(|posed| !world[posed.id].phase.asleep) {
            let (flesh, sim) = (self.flesh(&posed), &world[posed.id]);
            self.samples += 1;
            let things = self.around(world, animator, &posed).into_iter();
            let mut entered: Vec<_> = things
                .filter_map(|(kind, name, mut points)| {
                    points.retain(|&point| flesh.depth_in(|_| true, [point]) > DEEP);
                    let (part, _) = PARTS.into_iter().find(|&(_, is_of)| {
                        depth_under_triangles(&posed, (&flesh, |_| true), is_of, points.iter().copied())
                            > DEEP
                    })?;
                    Some((kind, name, part))
                })
                .collect();
            entered.dedup_by_key(|(kind, ..)| *kind);
            for (kind, name, part) in entered {
                let clip = sim.phase.clip.as_deref().unwrap_or_default();
                let case = format!("{name} in {}'s {part}: {:?} {clip}", sim.name(), sim.phase.kind);
                self.faults.entry(kind).or_default().entry(case).or_default().push(world.tick);
            }
        }
    }
}

/// Plays so many ticks of a new game, prints the cases, and says whether they are within `BOUNDS`.
fn is_clean(seed: u64, ticks: Tick) -> bool {
    let (mut world, mut animator) = (content::usual_world(seed).unwrap(), trial::animator());
    let mut follower = Follower::new(&world);
    for tick in 0..ticks {
        world.step();
        (0..FRAMES_A_TICK).for_each(|frame| animator.update(&world, frame as f32 / FRAMES_A_TICK as f32));
        if tick % STRIDE == 0 {
            follower.measure(&world, &animator);
        }
    }
    let percents = KINDS.map(|kind| {
        let cases = follower.faults.remove(kind).unwrap_or_default();
        for (case, ticks) in &cases {
            println!("  {} x {case}, at {:?}", ticks.len(), &ticks[..ticks.len().min(6)]);
        }
        let percent = 100.0 * cases.values().map(Vec::len).sum::<usize>() as f32 / follower.samples as f32;
        println!("seed {seed}, {kind}: {percent:.2}% of {} samples", follower.samples);
        percent
    });
    percents.into_iter().zip(BOUNDS).all(|(percent, bound)| percent < bound)
}

#[test]
fn in_a_morning_little_passes_through_anybody() {
    assert!(is_clean(7, TICKS_PER_DAY / 4));
}

#[test]
#[ignore = "it takes minutes"]
fn whole_days() {
    let mut seeds = trial::chosen("SEEDS", &["7", "21", "30", "31"]);
    seeds.retain(|seed| !is_clean(seed.parse().unwrap(), TICKS_PER_DAY));
    assert!(seeds.is_empty(), "{seeds:?}");
}
