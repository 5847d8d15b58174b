//! The clips that one Sim plays at once: cross-fades of the whole body, and layers over its upper half.

use std::collections::HashMap;
use std::sync::Arc;

use akimbo_core::body::Character;
use akimbo_core::contact::{Frame, Mask, Pose, Tailoring, TailoringCache, tailor};
use akimbo_core::rig::{Role, Side, smoothstep};
use glam::Affine3A;

use super::build::Build;
use super::pair::Pin;
use super::puppet::Puppet;
use super::repertoire::Act;

/// The bytes of tailoring that a window keeps: some minutes of clips for each of a houseful.
const TAILORING_BYTES: usize = 24 << 20;

/// Whether a frame may wait for tailoring.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Patience {
    /// For a window: hands follow their slots until a worker has tailored the clip.
    Never,
    /// For a file, whose frames must not depend on how fast the machine is.
    Waits,
}

pub(super) enum Tailor {
    Workers(TailoringCache),
    /// Each entry keeps its body alive, and so keeps its address from being used again.
    Here(HashMap<(usize, usize), (akimbo_core::Body, Tailoring)>),
    /// For measuring the trunk, which tailoring hardly moves.
    Without,
}

impl Tailor {
    pub fn new(patience: Patience) -> Self {
        match patience {
            Patience::Never => Self::Workers(TailoringCache::new(1, TAILORING_BYTES)),
            Patience::Waits => Self::Here(HashMap::new()),
        }
    }

    fn sample(&mut self, build: &Build, take: &Take, pose: &mut Pose) {
        let (body, animation) = (&build.body, &take.act.animation);
        match self {
            Self::Workers(cache) => cache.sample(body, animation, take.time, pose),
            Self::Here(solved) => {
                let entry = solved.entry((body.identity(), Arc::as_ptr(&take.act) as usize));
                entry
                    .or_insert_with(|| (body.clone(), tailor(body, animation)))
                    .1
                    .sample(take.time, 1.0, pose);
            }
            Self::Without => animation.sample(take.time, pose),
        }
    }
}

/// What part of the body a take moves. Later ones lie over earlier ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Layer {
    Whole,
    /// The head, some of the spine, and each arm while it has something to do.
    Upper,
    /// Each arm that has something to do.
    Arms,
}

/// One playing of an act.
#[derive(Clone)]
pub(super) struct Take {
    pub act: Arc<Act>,
    pub layer: Layer,
    /// Seconds into the clip, and how many pass in a second.
    pub time: f32,
    pub rate: f32,
    /// From the clip's space to the world, for hands and props at its work.
    pub work: Option<Affine3A>,
    /// Radians of lean and metres of crouch, at the height of the act.
    pub effort: [f32; 2],
    /// Where each hand lies on a partner.
    pub pins: [Option<Pin>; 2],
    /// Tells two playings of one act apart.
    pub serial: u32,
    /// How far it has faded in.
    progress: f32,
}

impl Take {
    pub fn new(act: Arc<Act>, layer: Layer, time: f32) -> Self {
        Self {
            act,
            layer,
            time,
            rate: 1.0,
            work: None,
            effort: [0.0; 2],
            pins: [None; 2],
            serial: 0,
            progress: 1.0,
        }
    }

    fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.act, &other.act) && (self.layer, self.serial) == (other.layer, other.serial)
    }

    pub fn weight(&self) -> f32 {
        smoothstep(0.0, 1.0, self.progress)
    }
}

/// How much of the final pose is one take's.
#[derive(Debug, Clone, Copy)]
pub(super) struct Share {
    /// Leaving layers over it aside.
    pub whole: f32,
    pub hands: [f32; 2],
}

/// Fades `wanted` in and all others out, over `fade` seconds.
pub(super) fn cross_fade(takes: &mut Vec<Take>, wanted: Vec<Take>, seconds: f32, fade: f32) {
    let is_first = takes.is_empty();
    for take in takes.iter_mut().filter(|take| !wanted.iter().any(|other| take.is(other))) {
        take.progress -= seconds / fade;
        take.time += seconds * take.rate;
    }
    for take in wanted {
        let known = takes.iter().position(|other| take.is(other)).map(|index| takes.remove(index).progress);
        let progress = if is_first { 1.0 } else { known.unwrap_or(0.0) + seconds / fade };
        takes.push(Take { progress: progress.clamp(1e-3, 1.0), ..take });
    }
    takes.retain(|take| take.progress > 0.0);
    takes.sort_by_key(|take| take.layer);
}

/// For each take, in their order.
pub(super) fn shares(takes: &[Take]) -> Vec<Share> {
    let total: f32 = takes.iter().filter(|take| take.layer == Layer::Whole).map(Take::weight).sum();
    let mut shares: Vec<Share> = Vec::with_capacity(takes.len());
    for take in takes {
        if take.layer == Layer::Whole {
            let whole = take.weight() / total;
            shares.push(Share { whole, hands: [whole; 2] });
            continue;
        }
        let hands = Side::BOTH.map(|side| take.weight() * take.act.busy(side, take.time));
        for under in &mut shares {
            under.hands = [0, 1].map(|side| under.hands[side] * (1.0 - hands[side]));
        }
        shares.push(Share { whole: take.weight(), hands });
    }
    shares
}

/// The parts of one character that a layer moves.
pub(super) struct Masks {
    trunk: Mask,
    arms: [Mask; 2],
}

impl Masks {
    pub fn new(character: &Character) -> Self {
        let mask = |parts: &[(Role, f32)]| {
            let add = |mask: Mask, &(role, weight): &(Role, f32)| {
                mask.clone().with(&role.name(), weight).unwrap_or(mask)
            };
            parts.iter().fold(Mask::new(character), add)
        };
        let arm = |side, weight| [(Role::Shoulder(side), weight), (Role::UpperArm(side), weight)];
        let spine = [(Role::Spine, 0.3), (Role::Chest, 0.6), (Role::Neck, 1.0), (Role::Head, 1.0)];
        Self {
            trunk: mask(&[&spine[..], &arm(Side::Left, 0.0), &arm(Side::Right, 0.0)].concat()),
            arms: Side::BOTH.map(|side| mask(&arm(side, 1.0))),
        }
    }

    /// Lays a `share` of `over`, which holds an act at a time, on those parts of `pose`.
    pub fn lay(&self, pose: &mut Pose, over: &Pose, layer: Layer, (act, time): (&Act, f32), share: f32) {
        if layer == Layer::Whole {
            return pose.blend(over, share);
        }
        if layer == Layer::Upper {
            pose.layer(over, share, &self.trunk);
        }
        for (side, mask) in Side::BOTH.into_iter().zip(&self.arms) {
            pose.layer(over, share * act.busy(side, time), mask);
        }
    }
}

/// The buffers to mix takes on one character.
pub(super) struct Mixer {
    pose: Pose,
    next: Pose,
    pub frame: Frame,
    masks: Masks,
}

impl Mixer {
    pub fn new(character: &Character) -> Self {
        Self {
            pose: Pose::new(character),
            next: Pose::new(character),
            frame: Frame::new(character),
            masks: Masks::new(character),
        }
    }

    /// The takes on a body, corrected.
    pub fn pose<'a>(&mut self, build: &'a Build, takes: &[Take], tailor: &mut Tailor) -> Puppet<'a> {
        self.mix(takes, |take, pose| tailor.sample(build, take, pose));
        self.frame.solve(&build.body, &self.pose);
        Puppet::new(build, &self.frame)
    }

    /// The takes as they were made.
    pub fn original<'a>(&mut self, neutral: &'a Build, takes: &[Take]) -> Puppet<'a> {
        self.mix(takes, |take, pose| take.act.original.sample(take.time, pose));
        self.frame.solve_uncorrected(&neutral.body, &self.pose);
        Puppet::new(neutral, &self.frame)
    }

    fn mix(&mut self, takes: &[Take], mut sample: impl FnMut(&Take, &mut Pose)) {
        let Some((first, others)) = takes.split_first() else { return };
        sample(first, &mut self.pose);
        let mut total = first.weight();
        for take in others {
            sample(take, &mut self.next);
            let mut share = take.weight();
            if take.layer == Layer::Whole {
                total += share;
                share /= total;
            }
            self.masks.lay(&mut self.pose, &self.next, take.layer, (&take.act, take.time), share);
        }
    }
}

/// One body and the original at the same moment of a rehearsal.
pub(super) struct Moment<'a> {
    pub puppet: Puppet<'a>,
    pub original: Puppet<'a>,
    /// Seconds into the last take.
    pub time: f32,
}

/// Plays takes through, out of sight, at `count` moments of the last one.
pub(super) fn rehearse<'a>(
    build: &'a Build,
    neutral: &'a Build,
    takes: &[Take],
    count: usize,
) -> Vec<Moment<'a>> {
    let [mut own, mut original] = [build, neutral].map(|build| Mixer::new(build.body.character()));
    let mut takes = takes.to_vec();
    let length = takes.last().map_or(0.0, |take| take.act.length());
    let moment = |step: usize| {
        let time = length * (step as f32 + 0.5) / count as f32;
        takes.iter_mut().for_each(|take| take.time = time);
        let puppet = own.pose(build, &takes, &mut Tailor::Without);
        Moment { puppet, original: original.original(neutral, &takes), time }
    };
    (0..count).map(moment).collect()
}
