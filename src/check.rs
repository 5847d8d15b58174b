//! Exact measurement of a clip on a body's skin.

use std::fmt;

use akimbo_core::audit::{self, Reference, Settings, Surface};
use akimbo_core::contact::Performance;

use crate::{Animation, Body, Correction, Error, Result, Scene};

/// How to [`check`]. The default is that of `akimbo check`.
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct CheckOptions {
    correction: Correction,
    settings: Settings,
}

impl Default for CheckOptions {
    fn default() -> Self {
        Self { correction: Correction::Full, settings: Settings::default() }
    }
}

impl CheckOptions {
    /// Measures at this level, in place of `full`.
    pub fn with_correction(self, correction: Correction) -> Self {
        Self { correction, ..self }
    }

    /// Tests the skin on every so many frames, at 30 a second, in place of every fifth. 0 counts as 1.
    pub fn with_stride(mut self, frames: usize) -> Self {
        self.settings.stride = frames.max(1);
        self
    }

    /// Sets the most that passes, in millimetres or degrees, by a name such as `hand-sunk`.
    ///
    /// # Errors
    /// If there is no tolerance of this name, or the size is not a number from 0 up.
    pub fn with_tolerance(mut self, name: &str, size: f32) -> Result<Self> {
        self.settings.tolerances.set(name, size).map_err(Error)?;
        Ok(self)
    }
}

/// An unbroken run of frames in which one limb is beyond one tolerance. It prints as "left hand sunk 34 mm at
/// hip.side.left". Times are seconds.
#[derive(Debug, Clone, PartialEq)]
pub struct Finding(audit::Finding);

impl Finding {
    /// Such as `hand-sunk` or `lost-touch`.
    pub fn kind(&self) -> &'static str {
        self.0.kind.name()
    }

    /// Whether it fails a check. Others only warn.
    pub fn is_fault(&self) -> bool {
        self.0.kind.is_fault()
    }

    /// `left` or `right`, if it is of a limb.
    pub fn side(&self) -> Option<&'static str> {
        self.0.side.map(akimbo_core::rig::Side::name)
    }

    /// When it starts and ends.
    pub fn span(&self) -> [f32; 2] {
        [self.0.from, self.0.to]
    }

    /// When it is worst.
    pub fn time(&self) -> f32 {
        self.0.time
    }

    /// How bad it is then.
    pub fn millimetres(&self) -> f32 {
        self.0.mm
    }

    /// Where it is then, in model space or a scene's world.
    pub fn point(&self) -> Option<[f32; 3]> {
        self.0.point
    }

    /// The slot nearest to that.
    pub fn slot(&self) -> Option<&str> {
        self.0.slot.as_deref()
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.describe())
    }
}

/// Plays an animation on a body and measures it on the skinned mesh, as `akimbo check` does. It blocks, and gives the
/// findings in order of time.
///
/// # Errors
/// If they are not of one character, or that is no humanoid.
pub fn check(body: &Body, animation: &Animation, options: CheckOptions) -> Result<Vec<Finding>> {
    animation.check_for(body)?;
    let measure = || {
        let neutral = akimbo_core::Body::new(body.0.character(), &Default::default())?;
        let reference = Reference::new(&Surface::new(&neutral)?, animation.0.clone(), options.settings)?;
        reference.audit(&Surface::new(&body.0)?, options.correction.inner())
    };
    Ok(findings(&animation.0, measure().map_err(Error)?))
}

impl Scene {
    /// As [`check`], for each actor in their order, and of how they meet each other and the objects.
    ///
    /// # Errors
    /// If an actor is no humanoid.
    pub fn check(&self, options: CheckOptions) -> Result<Vec<Vec<Finding>>> {
        let performances = Performance::of_scene(&self.0, options.correction.inner());
        let audits = audit::audit_scene(&self.0, &performances, options.settings).map_err(Error)?;
        Ok(self
            .0
            .actors()
            .iter()
            .zip(audits)
            .map(|(actor, audit)| findings(&actor.animation, audit))
            .collect())
    }
}

fn findings(animation: &akimbo_core::Animation, audit: audit::Audit) -> Vec<Finding> {
    let stale = animation.markup().is_stale(animation.clip()).then_some(audit::Finding::STALE);
    stale.into_iter().chain(audit.findings).map(Finding).collect()
}
