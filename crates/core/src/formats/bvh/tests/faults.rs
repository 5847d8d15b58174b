//! A damaged file gets an error that names its line, and never a panic.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};

use super::{CLEAN, read};
use crate::motion::retarget;

#[test]
fn each_fault_names_its_line_and_cause() {
    let clean = CLEAN.text();
    let header = &clean[..clean.find("Frames").unwrap()];
    let rows = header.lines().count() + 3;
    let faults = [
        (String::new(), 1, "the file is empty"),
        ("solid cube".to_owned(), 1, "not a BVH file"),
        (clean[..30].to_owned(), 4, "cut short"),
        (clean.replacen("OFFSET 0", "OFFSET nan", 1), 4, "`nan` in an OFFSET is not a finite number"),
        (clean.replacen("Yposition", "Wposition", 1), 5, "`Wposition` is not a channel"),
        (clean.replacen("CHANNELS 6", "CHANNELS 60", 1), 5, "cannot have 60 channels"),
        (clean.replacen("JOINT", "BONE", 1), 6, "found `BONE`"),
        (clean.replace("0.0083333", "0"), rows - 1, "a frame cannot last 0 s"),
        (clean.replace("0.0083333\n", "0.0083333\n7 "), rows, "has 55 values, but the joints have 54"),
        (format!("{header}Frames: 0\nFrame Time: 0.1\n"), rows - 1, "holds no frames"),
    ];
    for (text, line, cause) in faults {
        let error = read(&text, "bad").unwrap_err().to_string();
        assert!(error.starts_with(&format!("line {line}: ")) && error.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn endless_nesting_meets_the_limit() {
    let text = format!("HIERARCHY\nROOT a {{\n{}", "JOINT b {\n".repeat(100_000));
    assert!(read(&text, "deep").unwrap_err().cause().contains("over the limit"));
}

#[test]
fn damage_anywhere_gives_an_error_or_a_finite_clip() {
    let clean = CLEAN.text();
    let onto = Arc::clone(&read(&clean, "clean").unwrap().skeleton);
    let words: Vec<&str> = clean.split_inclusive([' ', '\n']).collect();
    let mut rng = rand_pcg::Pcg32::seed_from_u64(1);
    for _ in 0..300 {
        let mut damaged = words.clone();
        let place = rng.random_range(0..500);
        match rng.random_range(0..4) {
            0 => damaged.truncate(place),
            1 => damaged[place] = words[rng.random_range(0..500)],
            _ => damaged[place] = ["0 ", "-1e9 ", "1e-30 ", "é ", ""][rng.random_range(0..5)],
        }
        if let Ok(clip) = read(&damaged.concat(), "damaged").and_then(|clip| retarget(&clip, &onto)) {
            assert!(clip.pose_at(0.1).iter().all(|local| local.is_finite()), "word {place}");
        }
    }
}
