//! Wordless speech: a buzz through three resonances, which glide from vowel to vowel.
//!
//! A voice's pitch follows the Sim's height and emotion. A remark's syllables follow from its topic, so one topic
//! always sounds alike.

use std::f32::consts::{PI, TAU};

use akimbo_life::World;
use akimbo_life::catalogue::Id;
use akimbo_life::sim::{Picture, Sim};
use akimbo_life::time::SECONDS_PER_TICK;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

/// The first three formants, in hertz, of five vowels of a speaker of [`USUAL_HEIGHT`].
const VOWELS: [[f32; 3]; 5] = [
    [730.0, 1090.0, 2440.0],
    [530.0, 1840.0, 2480.0],
    [270.0, 2290.0, 3010.0],
    [570.0, 840.0, 2410.0],
    [300.0, 870.0, 2240.0],
];
const BANDWIDTHS: [f32; 3] = [90.0, 110.0, 170.0];
const USUAL_HEIGHT: f32 = 1.7;
const USUAL_PITCH: f32 = 150.0;
/// The seconds in which a formant goes most of the way to the next vowel's.
const GLIDE: f32 = 0.025;
const LOUDEST: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Utterance {
    /// Hertz.
    pub pitch: f32,
    /// Of the throat, against the usual one.
    size: f32,
    /// Syllables a second.
    pace: f32,
    seconds: f32,
    seed: u64,
}

impl Utterance {
    /// What a Sim is saying, if its bubble is one of speech.
    pub fn of(sim: &Sim, world: &World) -> Option<Self> {
        let thought = sim.thought?;
        let (seed, share) = match thought.picture {
            Picture::Topic(topic) => (topic.index(), 0.9),
            Picture::Reply(rule) => (!rule.index(), 0.4),
            _ => return None,
        };
        let (size, emotion) =
            (sim.person.physique.height / USUAL_HEIGHT, &world.catalogue[sim.emotion.state]);
        // Two Sims of one height still differ, by up to four semitones either way.
        let own =
            (sim.name().bytes().fold(0, |sum, byte| (sum * 31 + u32::from(byte)) % 9) as f32 - 4.0) / 12.0;
        Some(Self {
            pitch: (USUAL_PITCH / size.powf(1.6) * own.exp2() * emotion.voice).clamp(60.0, 600.0),
            size: size.sqrt(),
            pace: 5.5 * emotion.speed.clamp(0.5, 2.0),
            seconds: ((thought.until - thought.since) as f32 * SECONDS_PER_TICK * share).min(10.0),
            seed: seed as u64,
        })
    }

    /// One channel, at `rate` samples a second.
    pub fn samples(&self, rate: u32) -> Vec<f32> {
        let (mut random, step) = (Pcg32::seed_from_u64(self.seed), (rate as f32).recip());
        let (mut samples, mut phase, mut formants, mut echoes) = (Vec::new(), 0.0, VOWELS[0], [[0.0; 2]; 3]);
        while (samples.len() as f32) < self.seconds * rate as f32 {
            let vowel = VOWELS[random.random_range(0..VOWELS.len())].map(|formant| formant / self.size);
            let length = (random.random_range(0.7..1.4) / self.pace / step) as usize;
            let (tune, hiss) = (random.random_range(0.92..1.12), random.random_range(-0.3_f32..0.3).max(0.0));
            for share in (0..length).map(|at| at as f32 / length as f32) {
                // A syllable falls a little as it goes, and may open with a consonant's noise.
                phase = (phase + self.pitch * tune * (1.03 - 0.06 * share) * step).fract();
                let noise = random.random_range(-1.0..1.0) * hiss * (1.0 - 5.0 * share).max(0.0);
                let mut sound = (1.0 - 2.0 * phase) * (PI * share).sin().max(0.0).powf(0.7) + noise;
                for part in 0..3 {
                    formants[part] += (vowel[part] - formants[part]) * step / GLIDE;
                    sound =
                        resonate(sound, formants[part] * step, BANDWIDTHS[part] * step, &mut echoes[part]);
                }
                samples.push(sound);
            }
            let breath = if random.random_bool(0.2) { 0.18 / step } else { 0.0 };
            samples.extend(std::iter::repeat_n(0.0, breath as usize));
        }
        let peak = samples.iter().fold(1e-6, |peak: f32, sample| peak.max(sample.abs()));
        samples.iter().map(|sample| sample * LOUDEST / peak).collect()
    }
}

/// A two-pole filter with a gain of 1 at rest. The frequency and bandwidth are in cycles a sample.
fn resonate(input: f32, frequency: f32, bandwidth: f32, echoes: &mut [f32; 2]) -> f32 {
    let radius = (-PI * bandwidth).exp();
    let (first, second) = (2.0 * radius * (TAU * frequency).cos(), -radius * radius);
    *echoes = [(1.0 - first - second) * input + first * echoes[0] + second * echoes[1], echoes[0]];
    echoes[0]
}

#[cfg(test)]
mod tests {
    use akimbo_life::content::{self, Content};
    use akimbo_life::sim::Thought;

    use super::*;

    const RATE: u32 = 16_000;

    /// Hertz, by the lag at which the first syllable is most like itself.
    fn heard_pitch(samples: &[f32]) -> f32 {
        let likeness = |lag: &usize| (700..1300).map(|at| samples[at] * samples[at + lag]).sum::<f32>();
        // Every multiple of the period is about as like, so the first good one counts.
        let best = (35..200).map(|lag| likeness(&lag)).fold(0.0, f32::max);
        RATE as f32 / (35..200).find(|lag| likeness(lag) > 0.8 * best).unwrap() as f32
    }

    #[test]
    fn a_voice_follows_height_and_emotion_and_stays_within_bounds() {
        let catalogue = Content::plain().unwrap();
        let world = content::new_world(
            catalogue.clone(),
            content::DEFAULT_LOT,
            content::DEFAULT_HOUSEHOLD,
            1,
            &Default::default(),
        )
        .unwrap();
        let mut sim = world[akimbo_life::SimId(0)].clone();
        assert_eq!(Utterance::of(&sim, &world), None);
        let picture = Picture::Topic(catalogue.id("recipes").unwrap());
        sim.thought = Some(Thought { picture, thwarted: false, since: 0, until: 20 });
        let mut pitch = |height: f32, emotion: &str| {
            (sim.person.physique.height, sim.emotion.state) = (height, catalogue.id(emotion).unwrap());
            let samples = Utterance::of(&sim, &world).unwrap().samples(RATE);
            assert!((1.8..2.4).contains(&(samples.len() as f32 / RATE as f32)));
            assert!(samples.iter().all(|sample| sample.abs() <= LOUDEST + 1e-6));
            heard_pitch(&samples)
        };
        let calm = pitch(1.8, "calm");
        assert!(pitch(1.2, "calm") > 1.5 * calm);
        assert!(pitch(1.8, "frightened") > 1.08 * calm && pitch(1.8, "sad") < calm);
    }
}
