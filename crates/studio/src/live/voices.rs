//! Plays the Sims' babble on the system's sound device.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};

use akimbo_core::{Error, Result};
use akimbo_life::time::Tick;
use akimbo_life::{SimId, World};
use akimbo_stage::babble::Utterance;
use tinyaudio::{OutputDevice, OutputDeviceParameters, run_output_device};

const RATE: u32 = 44_100;

#[derive(Default)]
pub(super) struct Voices {
    /// Opened when a Sim first speaks. The inner `None` is a device that would not open.
    device: Option<Option<OutputDevice>>,
    /// What is still to be played, with all voices mixed.
    coming: Arc<Mutex<VecDeque<f32>>>,
    /// When each Sim's last remark began.
    spoken: BTreeMap<SimId, Tick>,
}

impl Voices {
    /// Starts each new remark. Speech keeps to played time, so a hurried or paused game is silent.
    pub fn update(&mut self, world: &World, is_audible: bool) -> Result<()> {
        if !is_audible {
            self.coming.lock().unwrap_or_else(PoisonError::into_inner).clear();
            return Ok(());
        }
        for sim in world.present() {
            let Some((utterance, thought)) = Utterance::of(sim, world).zip(sim.thought) else { continue };
            if self.spoken.insert(sim.id, thought.since) != Some(thought.since) && self.open()? {
                let samples = utterance.samples(RATE);
                let mut coming = self.coming.lock().unwrap_or_else(PoisonError::into_inner);
                let length = coming.len().max(samples.len());
                coming.resize(length, 0.0);
                coming.iter_mut().zip(samples).for_each(|(mixed, sample)| *mixed += sample);
            }
        }
        Ok(())
    }

    /// Whether there is a device. The first failure is an error, and after that the game is silent.
    fn open(&mut self) -> Result<bool> {
        if let Some(device) = &self.device {
            return Ok(device.is_some());
        }
        let coming = Arc::clone(&self.coming);
        let fill = move |frames: &mut [f32]| {
            let mut coming = coming.lock().unwrap_or_else(PoisonError::into_inner);
            frames
                .chunks_mut(2)
                .for_each(|frame| frame.fill(coming.pop_front().unwrap_or(0.0).clamp(-1.0, 1.0)));
        };
        let parameters = OutputDeviceParameters {
            channels_count: 2,
            sample_rate: RATE as usize,
            channel_sample_count: 2048,
        };
        let slot = self.device.insert(None);
        let silent = |error| {
            Error::new(format!("there is no sound: {error}"), "check the sound device, and start again")
        };
        *slot = Some(run_output_device(parameters, fill).map_err(silent)?);
        Ok(true)
    }
}
