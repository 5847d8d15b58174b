//! Where an arm starts in a scene: with its hand on what it holds, and round a partner, not through.

use glam::{Affine3A, Quat, Vec3A};

use super::frames::Frames;
use crate::contact::Touched;
use crate::contact::solver::{Solver, Whose};
use crate::contact::source::{CARRIED, Grasp, Held, Target};
use crate::contact::tailor::Ensemble;
use crate::motion::smoothed;
use crate::rig::{Part, Segment, Side, smoothstep};

/// The share of its length, out to the palm, to which an arm stretches for what it holds.
const FURTHEST: f32 = 0.96;
/// How many times as far a place comes down as it is out of reach.
const LOWERING: f32 = 2.0;
/// Metres by which a place is higher than the clip has the hand, from which it may be on one who is much taller, and surely is.
const TALLER: [f32; 2] = [0.08, 0.18];
/// Metres from the middle of a palm to what it lies on.
const PALM: f32 = 0.022;
/// The swings that are tried: so many, so many radians apart.
const SWINGS: (usize, f32) = (12, 0.1);
/// Metres by which a bone may be inside a partner, since the solver brings it out from there.
const SHALLOW: f32 = 0.015;
/// Shifts and swings come and go over about four times this many frames.
const SMOOTHING: usize = 2;

/// One arm in one frame, in model space.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Reach {
    /// How far the palm goes, and the rotation vector by which the whole arm then swings.
    pub shift: Vec3A,
    pub swing: Vec3A,
    /// From 0 to 1: how far it has left its own body for what it holds.
    pub weight: f32,
}

/// One actor as it starts in one frame, in the world.
pub(super) struct Placed<'a> {
    pub frames: &'a Frames<'a>,
    pub model: Vec<Affine3A>,
    pub palette: Vec<Affine3A>,
}

impl<'a> Placed<'a> {
    /// As its frames were last posed.
    pub fn new(frames: &'a Frames<'a>) -> Self {
        let (body, placement) = (frames.fitting.body, frames.fitting.placement);
        let model: Vec<Affine3A> = frames.steered.model().iter().map(|&joint| placement * joint).collect();
        let palette = model.iter().zip(body.inverse_binds()).map(|(&joint, &bind)| joint * bind).collect();
        Self { frames, model, palette }
    }

    pub fn palm(&self, side: usize) -> Vec3A {
        let arm = &self.frames.fitting.rig.arms[side];
        self.model[arm.limb.end.index()].transform_point3a(arm.palm)
    }

    /// What must be added to a palm's place to bring it within easy reach.
    fn shortfall(&self, side: usize, palm: Vec3A) -> Vec3A {
        let chain = self.frames.fitting.rig.arms[side].limb.chain(&self.model);
        let length = chain.root.distance(chain.middle)
            + chain.middle.distance(chain.end)
            + chain.end.distance(self.palm(side));
        (palm - chain.root).clamp_length_max(FURTHEST * length) - (palm - chain.root)
    }

    /// A place that is too high to reach comes down, as far as the shoulder. One that is behind a much taller partner
    /// comes down under that partner's arms.
    fn lowered(&self, side: usize, (palm, way_out): (Vec3A, Vec3A)) -> Vec3A {
        let shoulder = self.model[self.frames.fitting.rig.arms[side].limb.upper.index()].translation;
        let unreached = (LOWERING * self.shortfall(side, palm).length()).min((palm.y - shoulder.y).max(0.0));
        let (behind, higher) =
            (way_out.dot((palm - shoulder).with_y(0.0).normalize_or_zero()), palm.y - self.palm(side).y);
        let under =
            LOWERING * higher * smoothstep(0.0, 0.5, behind) * smoothstep(TALLER[0], TALLER[1], higher);
        palm - Vec3A::Y * unreached.max(under.min(palm.y - shoulder.y + TALLER[1]))
    }

    /// A place on one of its arms, where that rests, and the way out there.
    pub fn on_arm(&self, target: Target) -> Option<(Side, Segment, Vec3A, Vec3A)> {
        let body = self.frames.fitting.body;
        let (side, segment, point, way_out) = match target {
            Target::Arm(side, segment, point, way_out) => {
                let probes = &self.frames.anatomy.arms[side.index()];
                let frame = probes.at_rest(segment, &self.model, &self.palette);
                (
                    side,
                    segment,
                    frame.transform_point3a(point),
                    frame.transform_vector3a(way_out).normalize_or_zero(),
                )
            }
            Target::Slot(id) => {
                let Part::Arm(side, segment) = body.character().slots()[id.index()].part else { return None };
                (side, segment, self.frames.fitting.skin(target)?.1, body.slots()[id.index()].normal.into())
            }
            _ => return None,
        };
        let balls = self.frames.anatomy.arms[side.index()].segments[segment as usize].balls_in(&self.palette);
        Some((side, segment, balls.surface_from(point, way_out), way_out))
    }
}

/// Fills in every frame's reaches.
pub(super) fn plan(ensemble: Ensemble, solver: &mut Solver, frames: &mut [Frames]) {
    let grasps: Vec<((usize, usize), &Grasp)> = (0..2 * frames.len())
        .flat_map(|hand| {
            ensemble.meaning.actors[hand / 2].grasps[hand % 2]
                .iter()
                .map(move |it| ((hand / 2, hand % 2), it))
        })
        .collect();
    let (count, mut shifts) = (frames[0].stance.len(), vec![Vec::<Vec3A>::new(); grasps.len()]);
    let mut offsets = vec![None; grasps.len()];
    for frame in 0..count {
        let now: Vec<usize> = (0..grasps.len()).filter(|&it| grasps[it].1.frames.contains(&frame)).collect();
        if now.is_empty() {
            continue;
        }
        frames.iter_mut().for_each(|own| drop(own.pose(frame)));
        let all: Vec<Placed> = frames.iter().map(Placed::new).collect();
        solver.obstacles.go_to(ensemble.laps.progress(frame));
        let mut moved = vec![[Vec3A::ZERO; 2]; all.len()];
        // A hand on an arm goes where that arm's own hand has taken it.
        let (on_arms, others): (Vec<usize>, Vec<usize>) =
            now.iter().partition(|&&it| matches!(grasps[it].1.on, Touched::Actor(_, Part::Arm(..))));
        for index in others.into_iter().chain(on_arms) {
            let ((own, side), grasp): (_, &Grasp) = grasps[index];
            let held = grasp.held[grasp.nearest(frame)];
            let goal = match (grasp.on, held.target) {
                (Touched::Actor(other, _), Target::Palm(theirs)) => {
                    let is_mutual = now.iter().any(|&it| {
                        grasps[it].0 == (other, theirs.index())
                            && grasps[it].1.on
                                == Touched::Actor(own, Part::Arm(Side::BOTH[side], Segment::End))
                    });
                    clasped(
                        (&all[own], side),
                        (&all[other], theirs.index()),
                        held.offset,
                        (!is_mutual).then(|| moved[other][theirs.index()]),
                    )
                }
                (Touched::Actor(other, _), _) => {
                    all[own].lowered(side, on_partner(solver, other, &all[other], held, moved[other]))
                }
                (_, Target::Top(at, hover)) => {
                    on_top(solver, (&all[own], side), at, hover, &mut offsets[index])
                }
                _ => all[own].palm(side),
            };
            moved[own][side] = goal + all[own].shortfall(side, goal) - all[own].palm(side);
            shifts[index].push(moved[own][side]);
        }
    }
    for (((own, side), grasp), shifts) in grasps.into_iter().zip(shifts) {
        let (shifts, into_model) =
            (smoothed_vectors(&shifts), frames[own].fitting.placement.matrix3.transpose());
        for frame in grasp.with_fades() {
            let reach = &mut frames[own].reaches[frame][side];
            reach.shift += into_model * shifts[grasp.nearest(frame)] * grasp.weight(frame);
            reach.weight += grasp.weight(frame);
        }
    }
    frames.iter_mut().for_each(work);
    for reach in frames.iter_mut().flat_map(|own| own.reaches.as_flattened_mut()) {
        (reach.shift, reach.weight) = (reach.shift / reach.weight.max(1.0), reach.weight.min(1.0));
    }
    if frames.len() > 1 {
        swing(solver, frames);
    }
}

/// Takes hands to their work, as far as they reach.
fn work(frames: &mut Frames) {
    let (acting, into_model) = (frames.fitting.acting, frames.fitting.placement.matrix3.transpose());
    for (frame, hands) in acting.work.iter().enumerate().filter(|(_, hands)| hands[0].1 + hands[1].1 > 0.0) {
        frames.pose(frame);
        let own = Placed::new(frames);
        let shifts = [0, 1].map(|side| hands[side].0 + own.shortfall(side, hands[side].0) - own.palm(side));
        for ((reach, shift), (_, weight)) in frames.reaches[frame].iter_mut().zip(shifts).zip(hands) {
            (reach.shift, reach.weight) = (reach.shift + into_model * shift * *weight, reach.weight + weight);
        }
    }
}

/// Hands that hold each other meet half way, or as near to that as both reach. If only the first holds, the other has `moved`.
fn clasped(own: (&Placed, usize), other: (&Placed, usize), offset: Vec3A, moved: Option<Vec3A>) -> Vec3A {
    let theirs = other.0.palm(other.1) + offset;
    moved.map_or_else(
        || {
            let nearer = |at: Vec3A, _| {
                at + 0.8 * (own.0.shortfall(own.1, at) + other.0.shortfall(other.1, at - offset))
            };
            (0..4).fold(own.0.palm(own.1).midpoint(theirs), nearer)
        },
        |moved| theirs + moved,
    )
}

/// With the way out there, unless that is on an arm. `moved` is how far the partner's own palms go.
fn on_partner(
    solver: &mut Solver,
    other: usize,
    partner: &Placed,
    held: Held,
    moved: [Vec3A; 2],
) -> (Vec3A, Vec3A) {
    let lifted = |way_out: Vec3A| if held.offset == Vec3A::ZERO { way_out * PALM } else { held.offset };
    if let Some((side, segment, point, way_out)) = partner.on_arm(held.target) {
        let skin = partner.palette[partner.frames.fitting.rig.arm(side).limb.joint(segment).index()];
        let carried = moved[side.index()] * CARRIED[segment as usize];
        return (skin.transform_point3a(point) + lifted(skin.matrix3 * way_out) + carried, Vec3A::ZERO);
    }
    let Some((influence, rest)) = partner.frames.fitting.skin(held.target) else {
        return (partner.palm(0), Vec3A::ZERO);
    };
    let point = influence.blend(&partner.palette).transform_point3a(rest);
    // Clothes may lie over the place.
    let surface = solver.obstacles.hull(other).probe(&partner.palette, point, PALM).surfaces[0];
    surface.map_or((point + held.offset, Vec3A::ZERO), |it| {
        (point - it.normal * it.distance + lifted(it.normal), it.normal)
    })
}

/// The hand keeps the `offset` from the source's place that it has at first, if the top goes that far.
fn on_top(
    solver: &Solver,
    (own, side): (&Placed, usize),
    at: Vec3A,
    hover: f32,
    offset: &mut Option<Vec3A>,
) -> Vec3A {
    let palm = own.palm(side);
    let is_on = |point: Vec3A| {
        solver.obstacles.top_under(point.with_y(at.y + PALM)).is_some_and(|top| top > at.y - PALM)
    };
    let offset =
        *offset.get_or_insert_with(|| if is_on(palm) { (palm - at).with_y(0.0) } else { Vec3A::ZERO });
    let points = own.frames.anatomy.arms[side].segments[2].points.iter();
    let lowest = points
        .map(|it| it.influence.blend(&own.palette).transform_point3a(it.position).y)
        .fold(palm.y, f32::min);
    at + offset + Vec3A::Y * (hover + palm.y - lowest)
}

/// Swings each arm that would pass through a partner out to the side on which the clip has it. From deep inside, the nearest
/// ways out of its parts lead to all sides.
fn swing(solver: &mut Solver, frames: &mut [Frames]) {
    let count = frames[0].stance.len();
    let mut swings = vec![vec![Vec3A::ZERO; count]; 2 * frames.len()];
    for frame in 0..count {
        frames.iter_mut().for_each(|own| drop(own.pose(frame)));
        let all: Vec<Placed> = frames.iter().map(Placed::new).collect();
        let palette: Vec<Affine3A> = all.iter().flat_map(|it| &it.palette).copied().collect();
        for (hand, swings) in swings.iter_mut().enumerate() {
            swings[frame] = way_round(solver, &all, &palette, hand / 2, hand % 2);
        }
    }
    for (hand, swings) in swings.iter().enumerate() {
        let widest = |frame: usize| {
            let around = &swings[frame.saturating_sub(SMOOTHING)..count.min(frame + SMOOTHING + 1)];
            around
                .iter()
                .copied()
                .max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
                .unwrap_or_default()
        };
        let own = &mut frames[hand / 2];
        for (reaches, swing) in
            own.reaches.iter_mut().zip(smoothed_vectors(&(0..count).map(widest).collect::<Vec<_>>()))
        {
            reaches[hand % 2].swing = own.fitting.placement.matrix3.transpose() * swing;
        }
    }
}

fn way_round(solver: &mut Solver, all: &[Placed], palette: &[Affine3A], own: usize, side: usize) -> Vec3A {
    let (fitting, palm) = (all[own].frames.fitting, all[own].palm(side));
    let (limb, hips) = (&fitting.rig.arms[side].limb, |it: &Placed| {
        it.model[it.frames.fitting.rig.hips.index()].translation
    });
    let chain = limb.chain(&all[own].model);
    let points =
        [chain.middle, chain.middle.midpoint(chain.end), chain.end, palm].map(|point| point - chain.root);
    solver.obstacles.focus(
        Whose::Partners(own),
        palette,
        chain.root,
        1.2 * limb.length(fitting.body.skeleton()),
        0.0,
    );
    let mut depth = |swing: Vec3A| {
        let turned = points.map(|point| chain.root + Quat::from_scaled_axis(swing.into()) * point);
        turned
            .map(|point| -solver.obstacles.around(palette, point, 0.0).clearance)
            .into_iter()
            .fold(0.0, f32::max)
    };
    let partners = all.iter().enumerate().filter(|&(other, _)| other != own).map(|(_, it)| hips(it));
    let nearest = partners.min_by(|a, b| a.distance(palm).total_cmp(&b.distance(palm)));
    let Some(partner) = nearest.filter(|_| depth(Vec3A::ZERO) > SHALLOW) else { return Vec3A::ZERO };
    let across = Vec3A::Y.cross(partner - hips(&all[own])).normalize_or_zero();
    let keyed = limb.chain(all[own].frames.keyed.model());
    let elbow = fitting.placement.transform_point3a(keyed.middle.lerp(keyed.end, 0.3));
    let axis = points[3].cross(across * (elbow - partner).dot(across).signum()).normalize_or_zero();
    let (mut before, mut best) = (f32::MAX, (f32::MAX, Vec3A::ZERO));
    for step in 0..=SWINGS.0 {
        let now = depth(axis * step as f32 * SWINGS.1);
        if now <= SHALLOW {
            return axis * (step as f32 - (SHALLOW - now) / (before - now)) * SWINGS.1;
        }
        (before, best) = (now, if now < best.0 { (now, axis * step as f32 * SWINGS.1) } else { best });
    }
    best.1
}

fn smoothed_vectors(vectors: &[Vec3A]) -> Vec<Vec3A> {
    let [x, y, z] =
        [0, 1, 2].map(|axis| smoothed(&vectors.iter().map(|it| it[axis]).collect::<Vec<_>>(), SMOOTHING));
    (0..vectors.len()).map(|at| Vec3A::new(x[at], y[at], z[at])).collect()
}
