//! Timing, and the figures that a part hands in.

use std::fmt;
use std::hint::black_box;
use std::time::Instant;

use akimbo_core::{Character, Result};
use serde::Serialize;

/// One part's run.
pub(super) struct Bench {
    pub character: Character,
    /// As `--quick` and `--long` say.
    pub is_quick: bool,
    pub is_long: bool,
    /// By their keys in the JSON.
    pub figures: Vec<(String, Measurement)>,
}

impl Bench {
    /// An amount of work, cut to a tenth in a quick run.
    pub fn scaled(&self, usual: usize) -> usize {
        if self.is_quick { usual.div_ceil(10) } else { usual }
    }

    /// `samples` must not be empty.
    pub fn record(&mut self, key: &str, label: &str, unit: &'static str, samples: Vec<f64>) {
        self.figures.push((key.to_owned(), Measurement::new(label, unit, samples)));
    }

    /// Records the milliseconds of some runs of `work`, which is told the run's number.
    pub fn time<T>(
        &mut self,
        key: &str,
        label: &str,
        runs: usize,
        mut work: impl FnMut(usize) -> Result<T>,
    ) -> Result<()> {
        let timed = |run: usize| {
            let start = Instant::now();
            black_box(work(run))?;
            Ok(start.elapsed().as_secs_f64() * 1e3)
        };
        let samples = (0..self.scaled(runs)).map(timed).collect::<Result<_>>()?;
        self.record(key, label, "ms", samples);
        Ok(())
    }
}

pub(super) fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

#[derive(Serialize)]
pub(super) struct Measurement {
    #[serde(skip)]
    label: String,
    unit: &'static str,
    pub median: f64,
    /// The 10th and 90th percentiles.
    low: f64,
    high: f64,
    samples: usize,
}

impl Measurement {
    pub fn new(label: &str, unit: &'static str, mut samples: Vec<f64>) -> Self {
        samples.sort_by(f64::total_cmp);
        let at = |share: f64| samples[((samples.len() - 1) as f64 * share).round() as usize];
        let [low, median, high] = [0.1, 0.5, 0.9].map(at);
        Self { label: label.to_owned(), unit, median, low, high, samples: samples.len() }
    }
}

impl fmt::Display for Measurement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { label, unit, median, low, high, .. } = self;
        // Three significant digits, but no fraction of a count.
        let decimals =
            if median.fract() == 0.0 { 0 } else { (2.0 - median.log10().floor()).clamp(0.0, 4.0) as usize };
        write!(f, "{label:<52} {median:>9.decimals$} {unit}")?;
        if self.samples > 1 { write!(f, "  ({low:.decimals$} to {high:.decimals$})") } else { Ok(()) }
    }
}
