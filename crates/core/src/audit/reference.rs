//! What a clip does on its source body, and the audit of any body against that.

use super::arms::Arms;
use super::feet::Feet;
use super::floor::{self, Floor};
use super::jumps::Jumps;
use super::limbs::{self, Depths, Limbs};
use super::meaning::{Meant, Pose};
use super::playback::play;
use super::posed::PosedSurface;
use super::runs::{Excess, Runs};
use super::scene::Engaged;
use super::underside::Lowest;
use super::{Audit, Finding, Kind, MM, Surface, Tolerances, Totals};
use crate::Result;
use crate::contact::{Animation, Atlas, Correction, Hold, Lane, Performance, SourceKind};
use crate::rig::Side;

#[derive(Debug, Clone, Copy)]
pub struct Settings {
    pub tolerances: Tolerances,
    /// Surfaces are tested on every frame whose number this divides, and joints on all. At least 1.
    pub stride: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self { tolerances: Tolerances::default(), stride: 5 }
    }
}

/// What the animator meant: the clip on its source body, uncorrected.
pub struct Reference {
    animation: Animation,
    settings: Settings,
    /// Seconds: the clip's, or its scene's.
    duration: f32,
    /// By tested frame and side.
    meant: Vec<[Meant; 2]>,
    /// By tested frame: the limbs' overlaps that the animator left, and how the body meets the floor, if the clip has one then.
    overlaps: Vec<Depths>,
    lowest: Vec<Option<Lowest>>,
    /// Of the neutral body's limbs.
    at_rest: Depths,
    /// Those of the clip's rotations on the character's neutral body.
    lurches: [Jumps; 2],
}

impl Reference {
    pub fn new(neutral: &Surface, animation: Animation, settings: Settings) -> Result<Self> {
        let duration = animation.duration();
        Self::lasting(neutral, animation, settings, duration)
    }

    pub(super) fn lasting(
        neutral: &Surface,
        animation: Animation,
        settings: Settings,
        duration: f32,
    ) -> Result<Self> {
        let other = animation.on_source()?;
        let surface = other.as_ref().map(|(body, _)| Surface::new(body)).transpose()?;
        let atlas = other.as_ref().and_then(|(body, _)| Atlas::new(body, &neutral.body));
        let (source, keyed) =
            (surface.as_ref().unwrap_or(neutral), other.as_ref().map_or(&animation, |(_, it)| it));
        let is_keyed =
            animation.is_keyed() || other.is_some() && animation.source_kind() != SourceKind::StandIn;
        let (mut posed, mut meant) = (PosedSurface::at_rest(source), Vec::new());
        let at_rest = limbs::depths(&PosedSurface::at_rest(neutral), &Depths::default());
        let (mut overlaps, mut lowest) = (Vec::new(), Vec::new());
        play(source, &Performance::new(&source.body, keyed, Correction::Off), duration, |sample| {
            if sample.number.is_multiple_of(settings.stride) {
                posed.skin(sample.palette);
                // A limb's overlap is excused only on the character that it was keyed on.
                overlaps.push(if animation.is_keyed() {
                    limbs::depths(&posed, &at_rest)
                } else {
                    Depths::default()
                });
                lowest.push(posed.lowest());
                let onto = atlas.as_ref().map(|atlas| (atlas, neutral));
                meant.push(
                    Side::BOTH.map(|side| {
                        Meant::read(&posed, sample, side, onto, (&settings.tolerances, is_keyed))
                    }),
                );
            }
        })?;
        let has_floor = floor::is_there(&lowest, settings.stride);
        let mut lurches = <[Jumps; 2]>::default();
        play(neutral, &Performance::new(&neutral.body, &animation, Correction::Off), duration, |sample| {
            // A stand-in's flesh is only a guess, so the neutral body says what rests on the floor.
            if animation.source_kind() == SourceKind::StandIn && sample.number.is_multiple_of(settings.stride)
            {
                lowest[sample.number / settings.stride] =
                    neutral.underside.lowest(|vertex| neutral.skinned(vertex, sample.palette));
            }
            for side in Side::BOTH {
                lurches[side.index()].follow(sample, &neutral.rig.arm(side).limb);
                let holds = |side, hold| sample.holding(Lane::Hand(side), hold);
                let aims =
                    holds(side, Hold::Aim).max(holds(side, Hold::Grip)).max(holds(side.other(), Hold::Grip));
                if aims == 1.0 && sample.number.is_multiple_of(settings.stride) {
                    meant[sample.number / settings.stride][side.index()].aim =
                        Some(Pose::of(neutral, sample, side).aim);
                }
            }
        })?;
        let lowest =
            lowest.into_iter().zip(has_floor).map(|(it, has_floor)| has_floor.then_some(it)).collect();
        Ok(Self { animation, settings, duration, meant, overlaps, lowest, at_rest, lurches })
    }

    /// Plays the clip on a body of the same character and measures it.
    pub fn audit(&self, surface: &Surface, correction: Correction) -> Result<Audit> {
        self.measure(surface, &Performance::new(&surface.body, &self.animation, correction))
    }

    /// The same, for a performance of this clip on that body that has been tailored already.
    pub fn measure(&self, surface: &Surface, performance: &Performance) -> Result<Audit> {
        self.measure_engaged(surface, performance, &[])
    }

    /// `engaged` is by tested frame, and empty outside a scene.
    pub(super) fn measure_engaged(
        &self,
        surface: &Surface,
        performance: &Performance,
        engaged: &[Engaged],
    ) -> Result<Audit> {
        let Settings { tolerances, stride } = self.settings;
        let mut posed = PosedSurface::at_rest(surface);
        let (mut limbs, mut floor) =
            (Limbs::new(&tolerances, self.at_rest), Floor::new(tolerances, self.animation.is_keyed()));
        let (mut arms, mut feet, mut runs) =
            (Arms::new(tolerances, self.animation.source_kind()), Feet::new(surface), Runs::new(stride));
        let (mut lurches, mut pop_mm, mut frames) = (<[Jumps; 2]>::default(), 0.0_f32, 0);
        play(surface, performance, self.duration, |sample| {
            let is_judged = |side: &Side| !sample.is_free(Lane::Hand(*side));
            frames += 1;
            feet.follow(sample);
            for (side, lurches) in Side::BOTH.into_iter().zip(&mut lurches) {
                lurches.follow(sample, &surface.rig.arm(side).limb);
                let jump = lurches.jump(&self.lurches[side.index()]).filter(|_| is_judged(&side));
                let mm = jump.map_or(0.0, |jump| jump * MM);
                pop_mm = pop_mm.max(mm);
                if mm > tolerances.jump {
                    let wrist = sample.frame.model()[surface.rig.arm(side).limb.end.index()].translation;
                    let excess = Excess { is_gross: true, ..Excess::at(wrist, mm) };
                    runs.add(Kind::Jump, side, sample.number - 1, excess, || sample.steering_slot(side));
                }
            }
            if sample.number.is_multiple_of(stride) {
                posed.skin(sample.palette);
                let tested = sample.number / stride;
                let Engaged { hands, borne } = engaged.get(tested).cloned().unwrap_or_default();
                for side in Side::BOTH.into_iter().filter(is_judged) {
                    let meant = &self.meant[tested][side.index()];
                    arms.sample(&posed, sample, side, meant, hands[side.index()], &mut runs);
                }
                limbs.sample(&posed, sample, &self.overlaps[tested], &mut runs);
                if let Some(source) = &self.lowest[tested] {
                    floor.sample(&posed.lowest(), sample, source, &borne, &mut runs);
                }
            }
        })?;
        let findings = in_order([runs.finish(frames), feet.finish(tolerances.foot_slide)].concat());
        let severity =
            arms.sum_mm / arms.totals.samples.max(1) as f32 + pop_mm + limbs.severity() + floor.severity();
        let mut totals = Totals { pop_mm, ..arms.totals };
        [limbs.totals, floor.totals].iter().for_each(|more| totals.add(more));
        Ok(Audit { totals, findings, severity })
    }
}

pub(super) fn in_order(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by(|a, b| a.from.total_cmp(&b.from).then((a.side, a.kind).cmp(&(b.side, b.kind))));
    findings
}
