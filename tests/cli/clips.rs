//! The built-in clips keep out of the neutral body, touch what their names promise, and need correction.

use std::io::Read;

use flate2::read::GzDecoder;
use serde_json::Value;

use crate::support::{Desk, ROOT, files_under, validate};

/// A clip, the seconds between which it holds its touch, and for each hand that touches, words of which the
/// nearest slot's name has one.
type Promise = (&'static str, [f64; 2], &'static [(&'static str, &'static [&'static str])]);

const PROMISES: [Promise; 10] = [
    ("hands-on-hips", [1.2, 3.8], &[("left", &["hip."]), ("right", &["hip."])]),
    ("arms-crossed", [1.3, 3.7], &[("left", &["upperarm"]), ("right", &["elbow", "forearm"])]),
    ("rub-belly", [1.0, 3.1], &[("right", &["belly"])]),
    ("hand-on-heart", [1.3, 2.6], &[("right", &["chest"])]),
    ("scratch-head", [1.3, 2.7], &[("right", &["head", "temple"])]),
    ("touch-nose", [2.05, 2.25], &[("right", &["nose"])]),
    ("cover-mouth", [1.1, 2.2], &[("right", &["mouth", "nose"])]),
    ("facepalm", [1.3, 2.8], &[("right", &["forehead", "eye"])]),
    ("think", [1.4, 3.6], &[("left", &["belly"]), ("right", &["chin"])]),
    // The proposal follows the chest here. At this instant neither hand is near anything but the other.
    ("clap", [1.5, 1.51], &[("left", &["chest", "palm"]), ("right", &["chest", "palm"])]),
];

/// The cases of a check on one undressed body with correction off.
fn uncorrected(body: &str, args: &[&str]) -> Vec<Value> {
    let plain = ["check", "--body", body, "--wear", "none", "--correction", "off", "--no-cache", "--json"];
    let report = Desk::new().run(&[&plain, args].concat()).json();
    assert_eq!(report["errors"], Value::Array(Vec::new()));
    report["cases"].as_array().unwrap().clone()
}

#[test]
fn no_hand_sinks_on_any_frame_of_any_clip_on_the_neutral_body() {
    let cases = uncorrected("neutral", &["--built-in", "--stride", "1"]);
    assert!(cases.len() >= 30, "only {} clips", cases.len());
    for case in cases {
        let findings = case["findings"].as_array().unwrap();
        assert!(
            case["hand_sunk"] == 0 && findings.iter().all(|finding| finding["fails"] == false),
            "{case:#}"
        );
    }
}

#[test]
fn a_self_contact_clip_holds_its_touch() {
    for (clip, times, hands) in PROMISES {
        let [from, to] = times.map(|time| time.to_string());
        let case =
            &uncorrected("neutral", &[clip, "--from", &from, "--to", &to, "--tolerance", "touch=9"])[0];
        let frames = case["samples"].as_u64().unwrap() / 2;
        assert!(frames > 0 && case["touches"].as_u64().unwrap() >= frames * hands.len() as u64, "{case:#}");
    }
}

#[test]
fn a_self_contact_clip_touches_the_place_that_it_names() {
    for (clip, [from, to], hands) in PROMISES {
        // A copy has no markup beside it, so the slots are found from the motion alone.
        let desk = Desk::new();
        desk.write("clip.glb", std::fs::read(format!("{ROOT}/assets/clips/{clip}.glb")).unwrap());
        desk.ok(&["markup", "clip.glb", "--out", "found.toml"]);
        let found: Value = toml_edit::de::from_str(&desk.text("found.toml")).unwrap();
        for (side, words) in hands {
            let is_promised = |span: &Value| {
                let slot = span["slot"].as_str().unwrap_or_default();
                // A span leads its neighbours from the middle of its fade in to the middle of its fade out.
                let time = |key: &str| span[key].as_f64().unwrap();
                let lasts =
                    time("from") - time("fade_in") / 2.0 <= from && time("to") + time("fade_out") / 2.0 >= to;
                lasts && words.iter().any(|word| slot.contains(word))
            };
            let spans = found["take"][clip][side].as_array().unwrap();
            assert!(spans.iter().any(is_promised), "{clip}, {side}: {spans:?}");
        }
    }
}

#[test]
fn uncorrected_hands_on_hips_sinks_deep_into_sumo() {
    let case = &uncorrected("sumo", &["hands-on-hips"])[0];
    assert!(case["deepest_hand_mm"].as_f64().unwrap() > 80.0, "{case:#}");
}

#[test]
fn crossed_arms_keep_their_touches_in_any_sleeves() {
    for top in ["shirt", "sweater", "hoodie", "coat", "puffer"] {
        let args = ["check", "arms-crossed", "--body", "neutral", "--wear", top, "--no-cache", "--json"];
        let totals = &Desk::new().run(&args).json()["totals"];
        assert!(totals["touches"].as_u64().unwrap() > 30, "{top}: {totals:#}");
        assert_eq!(totals["touches_held"], totals["touches"], "{top}");
    }
}

#[test]
fn the_files_are_valid_and_the_manual_lists_each() {
    let mut clips = files_under(format!("{ROOT}/assets/clips"));
    clips.retain(|path| path.extension().unwrap() == "glb");
    validate(&clips);
    let manual = std::fs::read_to_string(format!("{ROOT}/docs/animator/clips.md")).unwrap();
    for clip in clips {
        assert!(manual.contains(&format!("`{}`", clip.file_stem().unwrap().display())), "{clip:?}");
    }
}

#[test]
fn the_houses_clips_are_valid_and_listed_and_sink_no_hand_either() {
    let (desk, mut clips) = (Desk::new(), Vec::new());
    let manual = std::fs::read_to_string(format!("{ROOT}/docs/animator/clips.md")).unwrap();
    for path in files_under(format!("{ROOT}/assets/life/clips")) {
        let Some(name) = path.file_name().unwrap().to_str().unwrap().strip_suffix(".glb.gz") else {
            continue;
        };
        let (mut packed, mut bytes) = (GzDecoder::new(std::fs::File::open(&path).unwrap()), Vec::new());
        packed.read_to_end(&mut bytes).unwrap();
        desk.write(&format!("house/{name}.glb"), bytes);
        clips.push(desk.path(&format!("house/{name}.glb")));
        assert!(manual.contains(&format!("`{name}`")), "{name}");
    }
    validate(&clips);
    let cases = uncorrected("neutral", &[desk.path("house").to_str().unwrap()]);
    assert!(cases.len() == clips.len() && cases.len() >= 60);
    cases.iter().for_each(|case| assert_eq!(case["hand_sunk"], 0, "{case:#}"));
}
