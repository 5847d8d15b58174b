//! The clips that one Sim plays at once: cross-fades of the whole body, and layers over its upper half.

use std::collections::HashMap;
use std::sync::Arc;

use akimbo_core::body::Character;
use akimbo_core::contact::{Frame, Live, Mask, Pose, SceneTailoring, Tailoring, TailoringCache, tailor};
use akimbo_core::rig::{Role, Side, smoothstep};
use glam::Affine3A;

use super::act_library::Act;
use super::measured_body::MeasuredBody;
use super::posed_body::PosedBody;
use super::scenes::Part;

/// The bytes of tailoring that a window keeps: some minutes of clips for each of a houseful.
const TAILORING_BYTES: usize = 72 << 20;

/// Whether a frame may wait for tailoring.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TailoringMode {
    /// For a window: a clip plays at `live` until a worker has tailored it.
    Background,
    /// For a file, whose frames must not depend on how fast the machine is.
    Blocking,
}

pub(super) enum Tailor {
    Workers(TailoringCache),
    /// Each entry keeps its body alive, and so keeps its address from being used again.
    Here(HashMap<(usize, usize), (akimbo_core::Body, Tailoring)>, HashMap<usize, SceneTailoring>),
}

impl Tailor {
    pub fn new(mode: TailoringMode) -> Self {
        match mode {
            TailoringMode::Background => Self::Workers(TailoringCache::new(1, TAILORING_BYTES)),
            TailoringMode::Blocking => Self::Here(HashMap::new(), HashMap::new()),
        }
    }

    /// Starts on a track that will soon be played.
    pub fn prepare(&mut self, measured: &MeasuredBody, track: &Track) {
        match (self, &track.part) {
            (Self::Workers(cache), Some(part)) => cache.prepare_scene(&part.scene),
            (Self::Workers(cache), None) => cache.prepare(&measured.body, &track.act.animation),
            (Self::Here(..), _) => false,
        };
    }

    fn sample(&mut self, measured: &MeasuredBody, track: &Track, pose: &mut Pose) {
        let (body, animation) = (&measured.body, &track.act.animation);
        match (self, &track.part) {
            (Self::Workers(cache), Some(Part { scene, actor })) => {
                cache.sample_scene(scene, *actor, track.time, pose)
            }
            (Self::Workers(cache), None) => cache.sample(body, animation, track.time, pose),
            (Self::Here(_, solved), Some(Part { scene, actor })) => {
                solved
                    .entry(scene.identity())
                    .or_insert_with(|| scene.tailor())
                    .sample(*actor, track.time, 1.0, pose);
            }
            (Self::Here(solved, _), None) => {
                let entry = solved.entry((body.identity(), Arc::as_ptr(&track.act) as usize));
                let (_, tailoring) = entry.or_insert_with(|| (body.clone(), tailor(body, animation)));
                tailoring.sample(track.time, 1.0, pose);
            }
        }
    }
}

/// What part of the body a track moves. Later ones lie over earlier ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Layer {
    Whole,
    /// The head and the face.
    Head,
    /// The head, some of the spine, and each arm while it has something to do.
    Upper,
    /// Each arm that has something to do.
    Arms,
}

/// One playing of an act.
#[derive(Clone)]
pub(super) struct Track {
    pub act: Arc<Act>,
    pub layer: Layer,
    /// Seconds into the clip, and how many pass in a second.
    pub time: f32,
    pub rate: f32,
    /// From the clip's space to the world, for props that lie at its work.
    pub work: Option<Affine3A>,
    /// Its part in a scene, if it has a partner or furniture to mind.
    pub part: Option<Part>,
    /// Tells two playings of one act apart.
    pub serial: u32,
    /// How far it has faded in.
    progress: f32,
}

impl Track {
    pub fn new(act: Arc<Act>, layer: Layer, time: f32) -> Self {
        Self { act, layer, time, rate: 1.0, work: None, part: None, serial: 0, progress: 1.0 }
    }

    fn is(&self, other: &Self) -> bool {
        let scene = |track: &Self| track.part.as_ref().map(|part| part.scene.identity());
        Arc::ptr_eq(&self.act, &other.act)
            && (self.layer, self.serial) == (other.layer, other.serial)
            && scene(self) == scene(other)
    }

    pub fn weight(&self) -> f32 {
        smoothstep(0.0, 1.0, self.progress)
    }
}

/// How much of the final pose is one track's.
#[derive(Debug, Clone, Copy)]
pub(super) struct Share {
    /// Leaving layers over it aside.
    pub whole: f32,
    pub hands: [f32; 2],
}

/// Fades `wanted` in and all others out, over `fade` seconds.
pub(super) fn cross_fade(tracks: &mut Vec<Track>, wanted: Vec<Track>, seconds: f32, fade: f32) {
    let is_first = tracks.is_empty();
    for track in tracks.iter_mut().filter(|track| !wanted.iter().any(|other| track.is(other))) {
        track.progress -= seconds / fade;
        track.time += seconds * track.rate;
    }
    for track in wanted {
        let known =
            tracks.iter().position(|other| track.is(other)).map(|index| tracks.remove(index).progress);
        let progress = if is_first { 1.0 } else { known.unwrap_or(0.0) + seconds / fade };
        tracks.push(Track { progress: progress.clamp(1e-3, 1.0), ..track });
    }
    tracks.retain(|track| track.progress > 0.0);
    tracks.sort_by_key(|track| track.layer);
}

/// For each track, in their order.
pub(super) fn shares(tracks: &[Track]) -> Vec<Share> {
    let total: f32 = tracks.iter().filter(|track| track.layer == Layer::Whole).map(Track::weight).sum();
    let mut shares: Vec<Share> = Vec::with_capacity(tracks.len());
    for track in tracks {
        if track.layer == Layer::Whole {
            let whole = track.weight() / total;
            shares.push(Share { whole, hands: [whole; 2] });
            continue;
        }
        let has_arms = f32::from(track.layer != Layer::Head);
        let hands = Side::BOTH.map(|side| has_arms * track.weight() * track.act.busy(side, track.time));
        for under in &mut shares {
            under.hands = [0, 1].map(|side| under.hands[side] * (1.0 - hands[side]));
        }
        shares.push(Share { whole: track.weight(), hands });
    }
    shares
}

/// The parts of one character that a layer moves.
pub(super) struct Masks {
    head: Mask,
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
            head: mask(&[(Role::Head, 0.7)]),
            trunk: mask(&[&spine[..], &arm(Side::Left, 0.0), &arm(Side::Right, 0.0)].concat()),
            arms: Side::BOTH.map(|side| mask(&arm(side, 1.0))),
        }
    }

    /// Lays a `share` of `over`, which holds an act at a time, on those parts of `pose`.
    pub fn lay(&self, pose: &mut Pose, over: &Pose, layer: Layer, (act, time): (&Act, f32), share: f32) {
        if layer == Layer::Whole {
            return pose.blend(over, share);
        }
        if layer == Layer::Head {
            return pose.layer(over, share, &self.head);
        }
        if layer == Layer::Upper {
            pose.layer(over, share, &self.trunk);
        }
        for (side, mask) in Side::BOTH.into_iter().zip(&self.arms) {
            pose.layer(over, share * act.busy(side, time), mask);
        }
    }
}

/// The buffers to mix tracks on one character.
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

    /// The tracks on a body, corrected. `live` cleans a mix, and a track that is not tailored yet.
    pub fn pose<'a>(
        &mut self,
        measured: &'a MeasuredBody,
        tracks: &[Track],
        tailor: &mut Tailor,
        (live, seconds): (&mut Live, f32),
    ) -> PosedBody<'a> {
        self.mix(tracks, |track, pose| tailor.sample(measured, track, pose));
        self.frame.solve(&measured.body, &self.pose);
        live.correct(&mut self.frame, &self.pose, seconds);
        PosedBody::new(measured, &self.frame)
    }

    /// One track on a body, with its rotations copied.
    pub fn untailored<'a>(&mut self, measured: &'a MeasuredBody, track: &Track) -> PosedBody<'a> {
        track.act.animation.sample(track.time, &mut self.pose);
        self.frame.solve_uncorrected(&measured.body, &self.pose);
        PosedBody::new(measured, &self.frame)
    }

    /// The tracks as they were made.
    pub fn original<'a>(&mut self, neutral: &'a MeasuredBody, tracks: &[Track]) -> PosedBody<'a> {
        self.mix(tracks, |track, pose| track.act.original.sample(track.time, pose));
        self.frame.solve_uncorrected(&neutral.body, &self.pose);
        PosedBody::new(neutral, &self.frame)
    }

    fn mix(&mut self, tracks: &[Track], mut sample: impl FnMut(&Track, &mut Pose)) {
        let Some((first, others)) = tracks.split_first() else { return };
        sample(first, &mut self.pose);
        let mut total = first.weight();
        for track in others {
            sample(track, &mut self.next);
            let mut share = track.weight();
            if track.layer == Layer::Whole {
                total += share;
                share /= total;
            }
            self.masks.lay(&mut self.pose, &self.next, track.layer, (&track.act, track.time), share);
        }
    }
}
