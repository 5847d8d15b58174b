//! What a clip does on its source body, and the audit of any body against that.

use super::arms::Arms;
use super::feet::Feet;
use super::jumps::Jumps;
use super::meaning::{Meant, Pose};
use super::playback::{play, time_of};
use super::posed::PosedSurface;
use super::runs::{Excess, Runs};
use super::thighs::Thighs;
use super::{Audit, Kind, MM, Surface, Tolerances, Totals};
use crate::Result;
use crate::contact::{Anchor, Animation, Atlas, Correction, Hold, Performance, SourceKind};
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
    /// By tested frame and side.
    meant: Vec<[Meant; 2]>,
    /// Those of the clip's rotations on the character's neutral body.
    lurches: [Jumps; 2],
}

impl Reference {
    pub fn new(neutral: &Surface, animation: Animation, settings: Settings) -> Result<Self> {
        let other = animation.on_source()?;
        let surface = other.as_ref().map(|(body, _)| Surface::new(body)).transpose()?;
        let atlas = other.as_ref().and_then(|(body, _)| Atlas::new(body, &neutral.body));
        let (source, keyed) =
            (surface.as_ref().unwrap_or(neutral), other.as_ref().map_or(&animation, |(_, it)| it));
        let is_keyed =
            animation.is_keyed() || other.is_some() && animation.source_kind() != SourceKind::StandIn;
        let (mut posed, mut meant) = (PosedSurface::at_rest(source), Vec::new());
        play(source, &Performance::new(&source.body, keyed, Correction::Off), |sample| {
            if sample.number.is_multiple_of(settings.stride) {
                posed.skin(sample.palette);
                let onto = atlas.as_ref().map(|atlas| (atlas, neutral));
                meant.push(
                    Side::BOTH.map(|side| {
                        Meant::read(&posed, sample, side, onto, (&settings.tolerances, is_keyed))
                    }),
                );
            }
        })?;
        let mut lurches = <[Jumps; 2]>::default();
        play(neutral, &Performance::new(&neutral.body, &animation, Correction::Off), |sample| {
            for side in Side::BOTH {
                lurches[side.index()].follow(sample, &neutral.rig.arm(side).limb);
                let holds = |side, hold| holding(&animation, side, hold, time_of(sample.number));
                let aims =
                    holds(side, Hold::Aim).max(holds(side, Hold::Grip)).max(holds(side.other(), Hold::Grip));
                if aims == 1.0 && sample.number.is_multiple_of(settings.stride) {
                    meant[sample.number / settings.stride][side.index()].aim =
                        Some(Pose::of(neutral, sample, side).aim);
                }
            }
        })?;
        Ok(Self { animation, settings, meant, lurches })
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
        let (mut arms, mut feet, mut runs) =
            (Arms::new(tolerances, self.animation.source_kind()), Feet::new(surface), Runs::new(stride));
        let (mut lurches, mut pop_mm, mut frames) = (<[Jumps; 2]>::default(), 0.0_f32, 0);
        play(surface, performance, |sample| {
            // The animator has asked for a free hand to be left alone, fades included.
            let is_judged =
                |side: &Side| holding(&self.animation, *side, Hold::Free, time_of(sample.number)) == 0.0;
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
                let meant = &self.meant[sample.number / stride];
                for side in Side::BOTH.into_iter().filter(is_judged) {
                    arms.sample(&posed, sample, side, &meant[side.index()], &mut runs);
                }
                Side::BOTH.into_iter().for_each(|side| thighs.sample(&posed, sample, side, &mut runs));
            }
        })?;
        let mut findings = [runs.finish(frames), feet.finish(tolerances.foot_slide)].concat();
        findings.sort_by(|a, b| a.from.total_cmp(&b.from).then((a.side, a.kind).cmp(&(b.side, b.kind))));
        let severity = arms.sum_mm / arms.totals.samples.max(1) as f32 + pop_mm;
        Ok(Audit { totals: Totals { pop_mm, ..arms.totals }, findings, severity })
    }
}

/// The greatest weight that the markup gives one hold of a hand at a time.
fn holding(animation: &Animation, side: Side, hold: Hold, time: f32) -> f32 {
    let spans =
        animation.markup().hands[side.index()].iter().filter(|span| span.anchor == Anchor::Hold(hold));
    spans.map(|span| span.weight_at(time)).fold(0.0, f32::max)
}
