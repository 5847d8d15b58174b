//! Searches the sliders for the body on which a clip is worst.
//!
//! Faults grow toward a slider's ends, so the search tries only those: a few sliders at a time, the ones that
//! move the skin most first. It keeps each change that makes things worse, and uses no chance.

use std::cmp::Ordering;

use akimbo_core::audit::Audit;
use akimbo_core::body::Slider;
use akimbo_core::{Character, Error, Result, Shape};
use rayon::prelude::*;

/// Sliders whose ends are tried side by side, before their changes are tried together.
const BATCH: usize = 4;

/// How badly a clip plays on a body. Any fault is worse than none, however mild the mean.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Badness {
    fails: bool,
    severity: f32,
}

impl Badness {
    pub fn of(audit: &Audit) -> Self {
        Self { fails: audit.findings.iter().any(|finding| finding.kind.is_fault()), severity: audit.severity }
    }

    pub fn total_cmp(&self, other: &Self) -> Ordering {
        self.fails.cmp(&other.fails).then(self.severity.total_cmp(&other.severity))
    }
}

pub(super) struct Search {
    /// Those that move the slots most come first.
    sliders: Vec<Slider>,
    trials: usize,
}

impl Search {
    pub fn new(character: &Character, trials: usize) -> Result<Self> {
        let sliders = &character.data().sliders;
        if sliders.is_empty() {
            return Err(Error::new(
                format!("{} has no sliders to search", character.data().name),
                "leave out `--search`",
            ));
        }
        let reach = |index: usize| Ok((reach(character, index)?, sliders[index].clone()));
        let mut ranked = (0..sliders.len()).into_par_iter().map(reach).collect::<Result<Vec<_>>>()?;
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(Self { sliders: ranked.into_iter().map(|(_, slider)| slider).collect(), trials })
    }

    /// The shape with the greatest `badness` that the trials reach from `start`, whose own is given.
    pub fn worst(
        &self,
        start: (Shape, Badness),
        badness: impl Fn(&Shape) -> Result<Badness> + Sync,
    ) -> Result<Shape> {
        let (mut worst, mut left) = (start, self.trials);
        let mut tried = vec![worst.0.clone()];
        // With few sliders the budget allows more passes, as one slider's worst end depends on the others.
        for batch in self.sliders.chunks(BATCH).cycle().take(self.trials) {
            let (base, floor) = worst.clone();
            let changed = |&(name, end): &(&str, f32)| base.clone().with_slider(name, end);
            let ends = batch
                .iter()
                .flat_map(|slider| [slider.min, slider.max].map(|end| (slider.name.as_str(), end)));
            let changes: Vec<_> =
                ends.filter(|change| !tried.contains(&changed(change))).take(left).collect();
            left -= changes.len();
            tried.extend(changes.iter().map(changed));
            let scores = changes.par_iter().map(|change| Ok((*change, badness(&changed(change))?)));
            let mut worse = scores.collect::<Result<Vec<_>>>()?;
            worse.retain(|&(_, score)| score > floor);
            worse.sort_by(|a, b| a.1.total_cmp(&b.1));
            let Some((change, score)) = worse.last() else { continue };
            worst = (changed(change), *score);

            let together =
                worse.iter().fold(base.clone(), |shape, &((name, end), _)| shape.with_slider(name, end));
            if left > 0 && !tried.contains(&together) {
                left -= 1;
                tried.push(together.clone());
                let score = badness(&together)?;
                if score > worst.1 {
                    worst = (together, score);
                }
            }
        }
        Ok(worst.0)
    }
}

/// How far the skin under all the slots moves when one slider goes from end to end.
fn reach(character: &Character, index: usize) -> Result<f32> {
    let data = character.data();
    let points = |value: f32| {
        let mut values: Vec<f32> = data.sliders.iter().map(|slider| slider.default).collect();
        values[index] = value;
        data.shaped_points(&values)
    };
    let (low, high) = (points(data.sliders[index].min)?, points(data.sliders[index].max)?);
    let pins = character.slots().iter().map(|slot| slot.triangle[0] as usize);
    Ok(pins.map(|pin| low[pin].distance(high[pin])).sum())
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    /// Searches six sliders from -1 to 2. `judge` is given their values.
    fn worst(trials: usize, judge: impl Fn([f32; 6]) -> Badness + Sync) -> Shape {
        let slider = |n: usize| Slider {
            name: n.to_string(),
            group: String::new(),
            min: -1.0,
            max: 2.0,
            default: 0.0,
        };
        let count = AtomicUsize::new(0);
        let badness = |shape: &Shape| {
            count.fetch_add(1, Ordering::Relaxed);
            Ok(judge(std::array::from_fn(|n| shape.sliders.get(&n.to_string()).copied().unwrap_or(0.0))))
        };
        let search = Search { sliders: (0..6).map(slider).collect(), trials };
        let worst = search.worst((Shape::default(), judge([0.0; 6])), badness).unwrap();
        assert!(count.into_inner() <= trials);
        worst
    }

    #[test]
    fn it_finds_the_worst_ends_within_its_trials() {
        let judge = |v: [f32; 6]| Badness { fails: false, severity: v[0] - v[2] + v[5] - v[3].abs() };
        let expected = Shape::default().with_slider("0", 2.0);
        assert_eq!(worst(3, judge), expected);
        assert_eq!(worst(40, judge), expected.with_slider("2", -1.0).with_slider("5", 2.0));
    }

    #[test]
    fn a_mild_body_that_fails_is_worse_than_a_severe_one_that_passes() {
        let judge = |v: [f32; 6]| Badness { fails: v[1] < 0.0, severity: 5000.0 * v[1] };
        assert_eq!(worst(40, judge), Shape::default().with_slider("1", -1.0));
    }
}
