//! Hands reach their props and partners, bodies their seats, nothing sinks in, and planted feet stay put.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use akimbo_core::contact::{Anchor, Hold};
use akimbo_core::rig::{Part, Segment, Side};
use akimbo_life::PhaseKind;
use akimbo_life::catalogue::{Form, Posture};
use glam::{Vec3, Vec3Swizzles};

use super::flesh::{Flesh, VertexId, depth_under_triangles, drawn, skin};
use super::model_points::ModelPoints;
use super::trial::{self, BODIES, FOR_TWO, Instant, SCENES, chosen};
use crate::PosedSim;

/// The whole mesh is measured on every so many frames; the soles are on all.
const STRIDE: u32 = 8;
/// A vertex of a sole that is within this many metres of the floor is planted.
const PLANTED: f32 = 0.003;

/// The limit of each measure, in metres.
const LIMITS: [(&str, f32); 13] = [
    ("hand to prop", 0.03),
    ("hand to handle", 0.03),
    ("prop to mouth or ear", 0.03),
    ("hand to partner", 0.03),
    ("body to seat", 0.03),
    ("trunk in furniture", 0.03),
    ("trunk in partner", 0.03),
    ("limb in furniture", 0.03),
    ("limb in partner", 0.03),
    ("hand in its own body", 0.03),
    ("slide of a planted foot", 0.02),
    ("jolt of the hips or head", 0.06),
    ("jolt of a wrist", 0.15),
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Piece {
    Hand(Side),
    /// With the thighs.
    Trunk,
    /// All but the arms.
    Body,
    Limbs,
    Whole,
}

fn is_trunk(part: Part) -> bool {
    part == Part::Trunk
}

fn is_body(part: Part) -> bool {
    !matches!(part, Part::Arm(..))
}

fn is_limb(part: Part) -> bool {
    matches!(part, Part::Arm(..) | Part::Leg(..))
}

#[derive(Default)]
struct Meter {
    /// For each measure and case, the worst figure and when.
    worst: BTreeMap<&'static str, BTreeMap<String, (f32, String)>>,
    case: String,
    models: ModelPoints,
    parts: RefCell<HashMap<(usize, Piece), Vec<VertexId>>>,
    paths: Vec<Vec<[Vec3; 4]>>,
    /// For each Sim, the vertices of its soles, and where each came down.
    soles: Vec<Vec<(VertexId, Option<Vec3>)>>,
}

impl Meter {
    fn start(&mut self, case: String) {
        (self.case, self.soles, self.paths) = (case, Vec::new(), Vec::new());
    }

    fn note(&mut self, measure: &'static str, metres: f32, now: &Instant) {
        let worst =
            self.worst.entry(measure).or_default().entry(self.case.clone()).or_insert((-1.0, String::new()));
        assert!(metres.is_finite(), "{measure} of {}", self.case);
        if metres > worst.0 {
            *worst = (metres, format!("{:?} {}/{}", now.phase, now.frame, now.frames));
        }
    }

    fn flesh(&self, posed: &PosedSim, piece: Piece) -> Flesh {
        let is_chosen = |part| match piece {
            Piece::Hand(side) => part == Part::Arm(side, Segment::End),
            Piece::Trunk => matches!(part, Part::Trunk | Part::Leg(_, Segment::Upper)),
            Piece::Body => is_body(part),
            Piece::Limbs => is_limb(part),
            Piece::Whole => true,
        };
        let mut parts = self.parts.borrow_mut();
        Flesh::new(
            posed,
            parts.entry((posed.body.identity(), piece)).or_insert_with(|| drawn(posed, is_chosen)),
        )
    }

    /// Nothing pops: the second difference of the hips, the head and the wrists.
    fn jolt(&mut self, index: usize, posed: &PosedSim, now: &Instant) {
        let state = &now.animator.states[&posed.id];
        let (posed, rig) = (state.posed(), &state.measured.rig);
        let joints = [rig.hips, rig.head, rig.arms[0].limb.end, rig.arms[1].limb.end];
        self.paths.resize(self.paths.len().max(index + 1), Vec::new());
        self.paths[index].push(joints.map(|joint| state.root.to_world(posed.at(joint))));
        if let [.., a, b, c] = self.paths[index][..] {
            let jolts = [0, 1, 2, 3].map(|joint| (a[joint] + c[joint] - 2.0 * b[joint]).length());
            self.note("jolt of the hips or head", jolts[0].max(jolts[1]), now);
            self.note("jolt of a wrist", jolts[2].max(jolts[3]), now);
        }
    }

    fn measure(&mut self, now: Instant) {
        let all: Vec<PosedSim> = now.animator.sims().collect();
        for (index, posed) in all.iter().enumerate() {
            self.feet(index, posed, &now);
            self.jolt(index, posed, &now);
            // Getting in and out is quick, and what is played and walked is slow to change.
            let stride = if matches!(now.phase, PhaseKind::Enter | PhaseKind::Exit) || now.frames < 60 {
                STRIDE
            } else {
                2 * STRIDE
            };
            // A slap is over in a few frames.
            let stride = if all.len() > 1 && now.frames < 80 { 6 } else { stride };
            if now.frame % stride == stride / 2 {
                self.props(posed, &now);
                let hands = Side::BOTH.map(|side| self.flesh(posed, Piece::Hand(side)));
                let depth = depth_under_triangles(
                    posed,
                    (&self.flesh(posed, Piece::Body), is_body),
                    |_| true,
                    hands.iter().flat_map(Flesh::points),
                );
                self.note("hand in its own body", depth, &now);
                match all.get(1 - index) {
                    Some(partner) => self.partner(posed, partner, &now),
                    None => self.furniture(posed, &now),
                }
            }
        }
    }

    fn feet(&mut self, index: usize, posed: &PosedSim, now: &Instant) {
        if self.soles.len() == index {
            let mut feet = drawn(posed, |part| matches!(part, Part::Leg(_, Segment::End)));
            feet.retain(|&(mesh, vertex)| posed.figure.model.meshes()[mesh].positions[vertex].y < PLANTED);
            self.soles.push(feet.into_iter().step_by(3).map(|vertex| (vertex, None)).collect());
        }
        // One who has fallen stands on neither foot.
        let state = &now.animator.states[&posed.id];
        let is_borne =
            state.posed().hips().y < 0.3 * state.measured.height && now.world[posed.id].place.is_none();
        let mut slide = 0.0_f32;
        for (vertex, landed) in &mut self.soles[index] {
            let at = skin(posed, *vertex).at;
            *landed = (at.y < PLANTED && !is_borne).then(|| landed.unwrap_or(at));
            slide = slide.max(landed.map_or(0.0, |landed| landed.xz().distance(at.xz())));
        }
        self.note("slide of a planted foot", slide, now);
    }

    fn props(&mut self, posed: &PosedSim, now: &Instant) {
        let state = &now.animator.states[&posed.id];
        let is_whole = |placement: &glam::Affine3A| placement.matrix3.x_axis.length() > 0.999;
        for prop in now.animator.props().iter().filter(|prop| is_whole(&prop.placement)) {
            let Some((_, side)) = prop.holder else { continue };
            let points = self.models.points(&prop.model, prop.placement);
            self.note("hand to prop", self.flesh(posed, Piece::Hand(side)).gap(points.iter().copied()), now);
            for (track, share) in state.playing().each().filter(|(_, share)| share.hands[side.index()] > 0.99)
            {
                let other = side.other();
                let turns_page = track.act.notes.props.iter().any(|prop| prop.held) && track.time > 3.9;
                if track.act.holds(other, track.time, Hold::Spacing) * share.hands[other.index()] > 0.99
                    && !turns_page
                {
                    self.note(
                        "hand to prop",
                        self.flesh(posed, Piece::Hand(other)).gap(points.iter().copied()),
                        now,
                    );
                }
                for name in track.act.notes.props.iter().filter_map(|prop| prop.meets.as_ref()) {
                    if track.act.weight(side, track.time, |anchor| *anchor == Anchor::Slot(name.clone()))
                        > 0.99
                    {
                        let slot =
                            state.root.to_world(state.posed().skin(&state.measured.slot(name).unwrap()));
                        let gap =
                            points.iter().map(|point| point.distance(slot)).fold(f32::INFINITY, f32::min);
                        self.note("prop to mouth or ear", gap, now);
                    }
                }
            }
        }
    }

    fn furniture(&mut self, posed: &PosedSim, now: &Instant) {
        let (sim, set) = (&now.world[posed.id], now.animator.set(now.world));
        let is_solid = |id| now.world.catalogue[now.world.lot.object(id).unwrap().kind].form == Form::Solid;
        if !set.iter().any(|&(id, ..)| is_solid(id)) {
            return;
        }
        let (flesh, whole) = (self.flesh(posed, Piece::Trunk), self.flesh(posed, Piece::Whole));
        let spot =
            sim.place.and_then(|place| now.world.spot(place)).filter(|spot| spot.posture != Posture::Stand);
        for (id, model, placement) in set.into_iter().filter(|&(id, ..)| is_solid(id)) {
            let openness = now.animator.openness(id);
            if let Some(door) = (0.01..0.99).contains(&openness).then(|| trial::model(&model).door).flatten()
            {
                let handle = (placement * door.opened(openness)).transform_point3(door.handle);
                self.note("hand to handle", self.flesh(posed, Piece::Hand(Side::Left)).gap([handle]), now);
            }
            let points = self.models.opened(&model, placement, openness);
            self.note("trunk in furniture", flesh.depth_in(is_trunk, points.iter().copied()), now);
            self.note(
                "limb in furniture",
                depth_under_triangles(posed, (&whole, |_| true), is_limb, points.iter().copied()),
                now,
            );
            if now.phase == PhaseKind::Play
                && spot.is_some()
                && sim.place.is_some_and(|place| place.object == id)
            {
                let state = &now.animator.states[&posed.id];
                let hips = state.root.to_world(state.posed().hips());
                let under = points
                    .into_iter()
                    .filter(|point| point.y < hips.y && point.xz().distance(hips.xz()) < 0.22);
                self.note("body to seat", flesh.gap(under), now);
            }
        }
    }

    fn partner(&mut self, posed: &PosedSim, partner: &PosedSim, now: &Instant) {
        let (trunk, other) = (self.flesh(posed, Piece::Trunk), self.flesh(partner, Piece::Trunk));
        self.note("trunk in partner", other.depth_in(is_trunk, trunk.points()), now);
        let limbs = self.flesh(posed, Piece::Limbs);
        self.note(
            "limb in partner",
            depth_under_triangles(
                partner,
                (&self.flesh(partner, Piece::Whole), |_| true),
                |_| true,
                limbs.points(),
            ),
            now,
        );
        for (track, share) in now.animator.states[&posed.id].playing().each() {
            for side in Side::BOTH {
                let weight = |is_clasp: bool| {
                    let is_on = |anchor: &Anchor| matches!(anchor, Anchor::Foreign { slot, .. } if slot.starts_with("palm") == is_clasp);
                    track.act.weight(side, track.time, is_on) * share.whole
                };
                let own = || self.flesh(posed, Piece::Hand(side));
                if weight(true) > 0.99 {
                    self.note(
                        "hand to partner",
                        self.flesh(partner, Piece::Hand(side)).gap(own().points()),
                        now,
                    );
                } else if weight(false) > 0.99 {
                    self.note("hand to partner", other.gap(own().points()), now);
                }
            }
        }
    }

    /// Prints the worst of each measure, and fails if any case is over its limit, or a measure was never taken.
    fn judge(&self, is_wanted: fn(&str) -> bool) {
        let mut faults = Vec::new();
        for (measure, limit) in LIMITS.into_iter().filter(|(measure, _)| is_wanted(measure)) {
            let Some(cases) = self.worst.get(measure) else {
                faults.push(format!("{measure} was never measured"));
                continue;
            };
            let line = |(case, (metres, when)): (&String, &(f32, String))| {
                format!("{measure}: {:.1} cm, {case}, {when}", metres * 100.0)
            };
            let worst = cases.iter().max_by(|a, b| a.1.0.total_cmp(&b.1.0)).unwrap();
            println!("{} (the worst of {} cases)", line(worst), cases.len());
            faults.extend(cases.iter().filter(|(_, worst)| worst.0 > limit).map(line).take(20));
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }
}

#[test]
fn every_act_fits_every_body() {
    let (mut animator, mut meter) = (trial::animator(), Meter::default());
    for scene in chosen("SCENES", SCENES) {
        for body in chosen("BODIES", &BODIES) {
            meter.start(format!("{scene} on {body}"));
            trial::play(&mut animator, scene, &[body], &mut |now| meter.measure(now));
        }
    }
    assert!(animator.take_warnings().is_empty());
    meter.judge(|measure| !measure.contains("partner"));
}

#[test]
fn every_act_for_two_fits_every_pair_of_bodies() {
    let (mut animator, mut meter, bodies) = (trial::animator(), Meter::default(), chosen("BODIES", &BODIES));
    for clip in chosen("SCENES", FOR_TWO) {
        for (index, one) in bodies.iter().enumerate() {
            // Only adults kiss.
            for other in bodies[index..].iter().filter(|&&other| clip != "kiss" || other != "child") {
                meter.start(format!("{clip} of {one} and {other}"));
                trial::play(&mut animator, clip, &[one, other], &mut |now| meter.measure(now));
            }
        }
    }
    meter.judge(|measure| ["partner", "foot", "jolt", "own"].iter().any(|word| measure.contains(word)));
}
