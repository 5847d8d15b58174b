//! Feeds every reader damaged files. CI tries a few hundred of each kind; `tools/fuzz` goes on for as long as
//! it is told. An input follows from its target and its number alone, so any failure can be had again.
#![allow(clippy::unwrap_used, reason = "a helper's panic is a test's failure")]

mod compressed;
#[cfg(feature = "life")]
mod content;
mod mutate;
mod scene;
#[cfg(feature = "life")]
mod stored;
mod targets;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use self::targets::{Sample, TARGETS, Target};

#[derive(Default)]
struct Tally {
    inputs: u64,
    accepted: u64,
    /// The numbers of the inputs that panicked.
    panics: Vec<u64>,
}

/// Tries inputs for as long as there are `numbers`. `announce` hears of each before it is read.
fn run(
    target: &Target,
    numbers: impl Iterator<Item = u64>,
    announce: impl Fn(u64, &Sample, &[u8]),
) -> Option<Tally> {
    const MOST_PANICS: usize = 20;
    let (samples, folder) = ((target.samples)()?, tempfile::tempdir().unwrap());
    for sample in &samples {
        (target.read)(sample, &sample.bytes, folder.path())
            .unwrap_or_else(|error| panic!("{}: {error}", sample.name));
    }
    let mut tally = Tally::default();
    for number in numbers {
        let random = &mut Pcg32::seed_from_u64(number);
        let sample = mutate::pick(&samples, random);
        let mut bytes = sample.bytes.clone();
        for _ in 0..1 << random.random_range(0..3) {
            (sample.damage)(&mut bytes, random);
        }
        announce(number, sample, &bytes);
        tally.inputs += 1;
        match catch_unwind(AssertUnwindSafe(|| (target.read)(sample, &bytes, folder.path()))) {
            Ok(Ok(())) => tally.accepted += 1,
            Ok(Err(error)) => assert!(!error.cause().is_empty() && !error.remedy().is_empty()),
            Err(_) if tally.panics.len() < MOST_PANICS => tally.panics.push(number),
            Err(_) => break,
        }
    }
    Some(tally)
}

#[test]
fn a_damaged_file_is_refused_or_plays() {
    for target in TARGETS {
        let Some(tally) = run(target, 0..150, |_, _, _| {}) else { return };
        assert_eq!(tally.panics, [0; 0], "{}", target.name);
        // Damage that is always or never noticed would test little.
        assert!((10..145).contains(&tally.accepted), "{}: {} accepted", target.name, tally.accepted);
    }
}

#[test]
#[ignore = "tools/fuzz runs it"]
fn for_a_while() {
    let setting =
        |name: &str| std::env::var(format!("FUZZ_{name}")).unwrap_or_else(|_| panic!("set FUZZ_{name}"));
    let (name, first): (_, u64) = (setting("TARGET"), setting("FIRST").parse().unwrap());
    let target = TARGETS.iter().find(|target| target.name == name).expect("no such target");
    let (start, length) = (Instant::now(), Duration::from_secs(setting("SECONDS").parse().unwrap()));
    let folder = setting("FOLDER");
    // After a hang or an abort, these tell which input did it.
    let announce = |number, sample: &Sample, bytes: &[u8]| {
        std::fs::write(
            Path::new(&folder).join(format!("{name}.number")),
            format!("{number} {}\n", sample.name),
        )
        .unwrap();
        std::fs::write(Path::new(&folder).join(format!("{name}.input")), bytes).unwrap();
    };
    let numbers = (first..).take_while(|&number| number == first || start.elapsed() < length);
    let Tally { inputs, accepted, panics } =
        run(target, numbers, announce).expect("the shared data is missing");
    println!("{name}: {inputs} inputs from number {first}, {accepted} accepted, in {:.0?}", start.elapsed());
    assert_eq!(panics, [0; 0], "these inputs panicked");
}
