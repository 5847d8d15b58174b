//! Tailoring: the solver, set to keep a clip's meaning on one body.
//!
//! Three passes each build on the one before: the root, the back and the legs (`stance`), then `arms`, then `fingers`.
//! All actors of a scene go through each together, from a first guess at their stances (`blocking`). The animator's
//! edits come last (`retouch`).

mod arms;
mod bearing;
mod blocking;
mod fingers;
mod fitting;
mod laps;
mod limb;
mod poser;
mod retouch;
mod saved;
mod stance;

use self::arms::{Anatomy, ArmMeasures, Arms};
use self::fitting::{Fitting, Measured};
use self::laps::Laps;
pub use self::poser::Poser;
use self::retouch::Retoucher;
use super::hull::Hull;
use super::solver::Obstacles;
use super::source::{Acting, Meaning, RATE};
use super::tailored::{Tailored, TailoredFrames};
use super::{Animation, Pose, Scene, SceneActor, SceneObject};
use crate::body::Body;
use crate::motion::frame_times;

/// One [`Animation`] fitted to one [`Body`]. Cloning is cheap.
#[derive(Debug, Clone)]
pub struct Tailoring {
    body: Body,
    animation: Animation,
    /// Empty for a character whose arms cannot be tailored.
    pub(super) frames: TailoredFrames,
}

/// Solves the `full` correction of an animation on a body. It blocks, and the same input always gives the
/// same result on one machine.
pub fn tailor(body: &Body, animation: &Animation) -> Tailoring {
    let frames = edited(body, animation, &unedited(body, animation));
    Tailoring { body: body.clone(), animation: animation.clone(), frames }
}

/// What the solver makes of it by itself.
pub(super) fn unedited(body: &Body, animation: &Animation) -> TailoredFrames {
    assert!(
        body.character().is(animation.character()),
        "the body and the animation are not of one character"
    );
    let times = frame_times(animation.duration(), RATE);
    TailoredFrames::new(solve(body, animation, &times).unwrap_or_default(), animation.duration())
}

/// That with the animation's edits.
pub(super) fn edited(body: &Body, animation: &Animation, unedited: &TailoredFrames) -> TailoredFrames {
    let is_edited = !unedited.frames().is_empty() && animation.markup().is_edited_for(body);
    let Some(mut poser) = is_edited.then(|| Poser::new(body, animation)).flatten() else {
        return unedited.clone();
    };
    let times = frame_times(animation.duration(), RATE);
    TailoredFrames::new(poser.solve(animation, &times, unedited.frames().to_vec()), animation.duration())
}

/// The same for each actor of a scene. `coarse` is given the result so far before the arms are solved.
pub(super) fn scene(scene: &Scene, coarse: Option<&dyn Fn(Vec<TailoredFrames>)>) -> Vec<TailoredFrames> {
    let (meaning, times) = (scene.meaning(), &frame_times(scene.duration(), RATE)[..]);
    let by_actor = |solved: Vec<Vec<Tailored>>| {
        let mut all = vec![TailoredFrames::default(); scene.actors().len()];
        for (acting, frames) in meaning.actors.iter().zip(solved) {
            all[acting.actor] = TailoredFrames::new(frames, scene.duration());
        }
        all
    };
    let solve = || {
        let actors: Vec<&SceneActor> =
            meaning.actors.iter().map(|acting| &scene.actors()[acting.actor]).collect();
        if let ([SceneActor { body, animation, mark, .. }], []) = (&actors[..], scene.objects())
            && (mark.is_some() || scene.footwork(meaning.actors[0].actor).at(0.0).is_none())
            && animation.duration() == scene.duration()
        {
            return Some(vec![tailor(body, animation).frames.frames().to_vec()]);
        }
        let measured: Vec<Measured> =
            actors.iter().map(|it| Measured::new(&it.body, true)).collect::<Option<_>>()?;
        let fittings =
            actors.iter().zip(&measured).zip(&meaning.actors).map(|((actor, measured), acting)| {
                let placement = scene.placement(acting.actor);
                Some(Fitting { placement, ..Fitting::new(measured, &actor.animation, acting, times)? })
            });
        let mut fittings: Vec<Fitting> =
            fittings.collect::<Option<_>>().filter(|all: &Vec<_>| !all.is_empty())?;
        let (objects, laps) = (scene.objects(), Laps::new(times.len(), scene.is_loop()));
        let footwork: Vec<_> = meaning.actors.iter().map(|acting| scene.footwork(acting.actor)).collect();
        let blocking = blocking::solve(Ensemble { fittings: &fittings, objects, meaning, laps }, &footwork);
        fittings.iter_mut().zip(&blocking).for_each(|(fitting, blocking)| fitting.blocking = blocking);
        let coarse = coarse.map(|take| |solved| take(by_actor(solved)));
        let ensemble = Ensemble { fittings: &fittings, objects, meaning, laps };
        let mut solved = ensemble.solve(coarse.as_ref().map(|it| it as _))?;
        if fittings.iter().any(|it| it.animation.markup().is_edited_for(it.body)) {
            Retoucher::new(ensemble)?.solve(ensemble, &mut solved);
        }
        Some(solved)
    };
    by_actor(solve().unwrap_or_default())
}

impl Tailoring {
    /// Like [`Animation::sample`], for the body that this was solved for. `share` fades it in over `slots`,
    /// from 0 to 1.
    pub fn sample(&self, time: f32, share: f32, pose: &mut Pose) {
        self.animation.sample(time, pose);
        self.frames.lay_over(self.animation.within(time), share, pose);
    }

    /// The memory that one for this animation holds, apart from the animation.
    pub fn bytes_for(animation: &Animation) -> usize {
        TailoredFrames::bytes_for(animation.duration())
    }
}

/// `None` if the arms of the body, or of the clip's source, carry no skin.
fn solve(body: &Body, animation: &Animation, times: &[f32]) -> Option<Vec<Tailored>> {
    body.humanoid()?;
    if animation.is_keyed() && body.is_neutral() {
        return Some(vec![Tailored::default(); times.len()]);
    }
    let share = share(body, animation);
    let solved = alone(&Measured::new(body, false)?, animation, times, |ensemble| {
        Ensemble { fittings: &[Fitting { share, ..ensemble.fittings[0] }], ..ensemble }.solve(None)
    });
    solved??.pop()
}

/// From 0 to 1: how much of the way from `slots` to a solution is gone.
pub(super) fn share(body: &Body, animation: &Animation) -> f32 {
    if animation.is_keyed() { body.departed() } else { 1.0 }
}

/// Does some `work` on an ensemble of one body, with no objects.
fn alone<T>(
    measured: &Measured,
    animation: &Animation,
    times: &[f32],
    work: impl FnOnce(Ensemble) -> T,
) -> Option<T> {
    let meaning = &Meaning { actors: vec![Acting::default()], pairs: Vec::new() };
    let fittings = &[Fitting::new(measured, animation, &meaning.actors[0], times)?];
    let laps = Laps::new(times.len(), animation.markup().looped);
    Some(work(Ensemble { fittings, objects: &[], meaning, laps }))
}

/// All who are solved together.
#[derive(Clone, Copy)]
struct Ensemble<'a> {
    fittings: &'a [Fitting<'a>],
    objects: &'a [SceneObject],
    meaning: &'a Meaning,
    laps: Laps,
}

/// By actor and frame.
type Solved = Vec<Vec<Tailored>>;

impl Ensemble<'_> {
    fn is_scene(self) -> bool {
        self.fittings.iter().any(|fitting| fitting.bulk.is_some())
    }

    /// The objects, and every actor's hull.
    fn obstacles(self) -> Obstacles {
        let (mut obstacles, mut first_joint) = (Obstacles::new(self.objects), 0);
        for Fitting { body, rig, meshes, .. } in self.fittings {
            obstacles = obstacles.with(Hull::new(body, rig, (*meshes).clone()), first_joint);
            first_joint += body.skeleton().len() as u16;
        }
        obstacles
    }

    /// `None` if an arm carries no skin.
    fn solve(self, coarse: Option<&dyn Fn(Solved)>) -> Option<Solved> {
        let measures: Vec<ArmMeasures> =
            self.fittings.iter().map(|&it| ArmMeasures::new(it)).collect::<Option<_>>()?;
        let anatomies: Vec<Anatomy> =
            measures.iter().zip(self.fittings).map(|(arms, &it)| arms.on(it)).collect();
        let stances = stance::solve(self);
        let mut arms = Arms::new(self, &anatomies, &stances);
        coarse.inspect(|take| take(arms.coarse()));
        let (mut frames, hands, mut obstacles) = arms.solve();
        fingers::solve(self, &anatomies, &mut obstacles, &hands, &mut frames);
        Some(frames)
    }
}
