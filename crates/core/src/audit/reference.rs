//! What a clip does on the neutral body, and the audit of any other body against that.

use super::arms::{Arms, Touch};
use super::feet::Feet;
use super::jumps::Jumps;
use super::playback::{play, time_of};
use super::posed::PosedSurface;
use super::runs::Runs;
use super::thighs::Thighs;
use super::{Audit, Kind, MM, Surface, Tolerances, Totals};
use crate::Result;
use crate::contact::{Anchor, Animation, Correction, Hold, Performance};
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

/// A clip on the neutral, undressed body, uncorrected: what the animator meant.
pub struct Reference {
    animation: Animation,
    settings: Settings,
    /// By tested frame and side.
    touches: Vec<[Option<Touch>; 2]>,
    lurches: [Jumps; 2],
}

impl Reference {
    pub fn new(neutral: &Surface, animation: Animation, settings: Settings) -> Result<Self> {
        let mut posed = PosedSurface::at_rest(neutral);
        let (mut touches, mut lurches) = (Vec::new(), <[Jumps; 2]>::default());
        play(neutral, &Performance::new(&neutral.body, &animation, Correction::Off), |sample| {
            for (lurches, arm) in lurches.iter_mut().zip(&neutral.rig.arms) {
                lurches.follow(sample, &arm.limb);
            }
            if sample.number.is_multiple_of(settings.stride) {
                posed.skin(sample.palette);
                touches.push(Side::BOTH.map(|side| Touch::find(&posed, side, &settings.tolerances)));
            }
        })?;
        Ok(Self { animation, settings, touches, lurches })
    }

    /// Plays the clip on a body of the same character and measures it.
    pub fn audit(&self, surface: &Surface, correction: Correction) -> Result<Audit> {
        self.measure(surface, &Performance::new(&surface.body, &self.animation, correction))
    }

    /// The same, for a performance of this clip on that body that has been tailored already.
    pub fn measure(&self, surface: &Surface, performance: &Performance) -> Result<Audit> {
        let Settings { tolerances, stride } = self.settings;
        let mut posed = PosedSurface::at_rest(surface);
        let thighs = Thighs::new(&posed, tolerances.thigh_sunk);
        let (mut arms, mut feet, mut runs) = (Arms::new(tolerances), Feet::new(surface), Runs::new(stride));
        let (mut lurches, mut pop_mm) = (<[Jumps; 2]>::default(), 0.0_f32);
        play(surface, performance, |sample| {
            let is_judged = |side: &Side| !self.is_free(*side, time_of(sample.number));
            feet.follow(sample);
            for (side, lurches) in Side::BOTH.into_iter().zip(&mut lurches) {
                lurches.follow(sample, &surface.rig.arm(side).limb);
                let jump = lurches.jump(&self.lurches[side.index()]).filter(|_| is_judged(&side));
                let mm = jump.map_or(0.0, |jump| jump * MM);
                pop_mm = pop_mm.max(mm);
                if mm > tolerances.jump {
                    runs.add(Kind::Jump, side, sample.number - 1, mm, || sample.steering_slot(side));
                }
            }
            if sample.number.is_multiple_of(stride) {
                posed.skin(sample.palette);
                let touches = self.touches[sample.number / stride];
                for side in Side::BOTH.into_iter().filter(is_judged) {
                    arms.sample(&posed, sample, side, touches[side.index()], &mut runs);
                }
                Side::BOTH.into_iter().for_each(|side| thighs.sample(&posed, sample, side, &mut runs));
            }
        })?;
        let mut findings = [runs.finish(), feet.finish(tolerances.foot_slide)].concat();
        findings.sort_by(|a, b| a.from.total_cmp(&b.from).then((a.side, a.kind).cmp(&(b.side, b.kind))));
        let severity = arms.sum_mm / arms.totals.samples.max(1) as f32 + pop_mm;
        Ok(Audit { totals: Totals { pop_mm, ..arms.totals }, findings, severity })
    }

    /// Whether the animator has asked for the hand to be left alone, fades included.
    fn is_free(&self, side: Side, time: f32) -> bool {
        let spans = &self.animation.markup().hands[side.index()];
        spans.iter().any(|span| span.anchor == Anchor::Hold(Hold::Free) && span.weight_at(time) > 0.0)
    }
}
