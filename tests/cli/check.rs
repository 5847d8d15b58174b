//! `akimbo check`: what it finds, and how a team and its CI live with the findings.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{Desk, ROOT, Run, TEAPOT, shared};

/// Copied rotations bury both hands in the sumo's hips.
const SUNK: &str = "--body sumo --correction off --stride 15";

/// A desk that holds `clips/hips.glb`, with no markup.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("clips/hips.glb", asset("clips/hands-on-hips.glb"));
    desk
}

fn asset(path: &str) -> Vec<u8> {
    std::fs::read(format!("{ROOT}/assets/{path}")).unwrap()
}

/// Runs `check` with `words` split at spaces, then `paths` whole. The cache stays on the desk.
#[track_caller]
fn check(desk: &Desk, words: &str, paths: &[&str], status: i32) -> Run {
    let words = ["check", "--cache", "cache"].into_iter().chain(words.split_whitespace());
    let run = desk.run(&words.chain(paths.iter().copied()).collect::<Vec<_>>());
    assert_eq!(run.status, Some(status), "{run:#?}");
    run
}

fn list<'a>(json: &'a Value, key: &str) -> &'a [Value] {
    json[key].as_array().unwrap()
}

fn column<'a>(json: &'a Value, key: &str) -> Vec<&'a str> {
    list(json, "cases").iter().map(|case| case[key].as_str().unwrap()).collect()
}

/// The kind and side of each failing finding.
fn faults(json: &Value) -> Vec<(&str, Option<&str>)> {
    let findings = list(json, "cases").iter().flat_map(|case| list(case, "findings"));
    let failing = findings.filter(|finding| finding["fails"] == true);
    failing.map(|finding| (finding["kind"].as_str().unwrap(), finding["side"].as_str())).collect()
}

/// Options that let all of these kinds pass.
fn lax(kinds: &[&str]) -> String {
    kinds.iter().map(|kind| format!("--tolerance {kind}=500 ")).collect()
}

#[test]
fn the_teapot_on_the_sumo_fails_uncorrected_and_passes_corrected() {
    let (Some(teapot), Some(makehuman)) = (shared(TEAPOT), shared("data/makehuman")) else { return };
    let (desk, paths) = (Desk::new(), [teapot.as_str(), "--character", &makehuman]);
    let off = check(&desk, "--body sumo --from 8 --to 9 --correction off --json", &paths, 1).json();
    let case = &off["cases"][0];
    assert_eq!(
        [&case["samples"], &case["hand_sunk"], &case["touches"], &case["touches_held"]],
        [14, 7, 7, 0]
    );
    let sunk = list(case, "findings").iter().find(|finding| finding["kind"] == "hand-sunk").unwrap();
    assert!(sunk["side"] == "right" && sunk["from"] == 8.0 && sunk["to"] == 9.0, "{sunk}");
    assert!(sunk["mm"].as_f64().unwrap() > 100.0 && sunk["slot"].is_string(), "{sunk}");
    check(&desk, "--body sumo --from 8 --to 9", &paths, 0);
}

#[test]
fn a_finding_is_a_readable_line_and_tolerances_are_stated_and_can_be_set() {
    let desk = desk();
    let text = check(&desk, &format!("hands-on-hips {SUNK}"), &[], 1).out;
    for words in
        ["hands-on-hips on sumo\n", " s: left hand sunk ", " mm at ", "hand-sunk 10, forearm-sunk 25"]
    {
        assert!(text.contains(words), "{words} in {text}");
    }
    let lax = lax(&["hand-sunk", "forearm-sunk", "upper-arm-sunk", "lost-touch"]);
    assert!(check(&desk, &format!("hands-on-hips {SUNK} {lax}"), &[], 0).out.contains("hand-sunk 500"));
    for wrong in ["--tolerance hand=5", "--tolerance jump=-1", "--shard 0/2", "--shard 3/2", "--stride 0"] {
        check(&desk, &format!("hands-on-hips {wrong}"), &[], 2);
    }
    desk.refused(&["check", "hands-on-hips", "--no-cache", "--body", "suomo"], &["did you mean `sumo`"]);
}

#[test]
fn a_garment_counts_as_body_and_a_touch_on_it_is_held() {
    let desk = desk();
    let case = |options: &str| {
        let words =
            format!("check hands-on-hips --body neutral --from 2 --to 2.5 --no-cache --json {options}");
        desk.run(&words.split_whitespace().collect::<Vec<_>>()).json()["cases"][0].take()
    };
    let depth = |case: Value| case["deepest_hand_mm"].as_f64().unwrap();
    assert!(depth(case("--correction off --wear puffer")) > depth(case("--correction off")) + 15.0);
    let corrected = case("--wear puffer");
    assert_eq!([&corrected["samples"], &corrected["touches_held"]], [8, 8]);
}

#[test]
fn by_default_it_tries_the_presets_and_seeded_random_bodies() {
    let json =
        check(&desk(), "hands-on-hips --from 2 --to 2 --correction off --random 2 --seed 7 --json", &[], 1)
            .json();
    let presets = ["neutral", "athlete", "big-head", "pear", "sumo", "wispy"];
    assert_eq!(column(&json, "body"), [&presets[..], &["random:7", "random:8"]].concat());
}

#[test]
fn a_free_hand_is_no_fault_and_stale_markup_is_one() {
    let desk = desk();
    let markup = |length: f32| {
        let left = "left = [{ hold = \"free\", from = 0.0, to = 5.0 }]";
        desk.write(
            "clips/hips.markup.toml",
            format!("format = 1\n[take.hips]\nlength = {length:?}\n{left}\n"),
        );
        check(&desk, &format!("clips {SUNK} --json"), &[], 1).json()
    };
    let fresh = markup(5.0);
    assert!(faults(&fresh).iter().all(|&(_, side)| side == Some("right")), "{fresh}");
    assert!(faults(&markup(6.0)).contains(&("stale-markup", None)));
}

#[test]
fn a_hand_that_snaps_onto_its_slot_is_a_jump() {
    let desk = desk();
    let left = "left = [{ slot = \"hip.side.left\", from = 2.01, to = 5.0, fade_in = 0.0 }]";
    desk.write("clips/hips.markup.toml", format!("format = 1\n[take.hips]\nlength = 5.0\n{left}\n"));
    let json = check(&desk, "clips --body sumo --correction slots --from 1.5 --to 2.5 --json", &[], 1).json();
    let jump = list(&json["cases"][0], "findings").iter().find(|finding| finding["kind"] == "jump").unwrap();
    assert!(jump["side"] == "left" && (jump["time"].as_f64().unwrap() - 2.0).abs() < 0.1, "{jump}");
    assert_eq!(jump["mm"], json["totals"]["pop_mm"]);
}

#[test]
fn sliding_feet_warn_without_failing_and_sunk_thighs_fail() {
    let Some(clip) = shared("data/mocap/cmu/14_31_sit_hands_on_thighs.bvh") else { return };
    let arms = lax(&["hand-sunk", "forearm-sunk", "upper-arm-sunk", "lost-touch"]);
    let legs = lax(&["leg-sunk", "floor-sunk", "lost-support"]);
    let words = format!("{SUNK} {arms} {legs} --tolerance foot-slide=5");
    let text = check(&desk(), &format!("{words} {}", lax(&["thigh-sunk"])), &[&clip], 0).out;
    assert!(text.contains("  warning  ") && text.contains("foot slides"), "{text}");
    let json = check(&desk(), &format!("{words} --tolerance thigh-sunk=5 --json"), &[&clip], 1).json();
    assert!(faults(&json).iter().all(|&(kind, _)| kind == "thigh-sunk"), "{json}");
}

const MOVES: &str = "data/characters/mesh2motion/human-addon-animations.glb";
/// Copied rotations put the sumo's hands and belly under the floor, and lift the wispy body's feet off it.
const PUSH_UP: &str = "--take Pushup --body sumo --body wispy --correction off";

#[test]
fn the_whole_body_is_counted_as_the_judge_counts_it() {
    let (Some(moves), Some(makehuman)) = (shared(MOVES), shared("data/makehuman")) else { return };
    let Some(squats) = shared("data/mocap/legs/13_29_deep_squats.bvh") else { return };
    let Some(athlete) = shared("bodies/athlete.toml") else { return };
    let keys = ["upper_arm_sunk", "thigh_sunk", "leg_sunk", "floor_sunk", "supports", "supports_held"];
    for (clip, part, counts) in
        [(&squats, "--from 1 --to 5", [0, 5, 3, 0, 50, 50]), (&moves, "--take Pushup", [0, 0, 20, 10, 40, 0])]
    {
        let paths = [clip.as_str(), "--character", &makehuman, "--body", &athlete];
        let json = check(&desk(), &format!("{part} --wear none --correction off --json"), &paths, 1).json();
        assert_eq!(keys.map(|key| json["totals"][key].as_u64().unwrap()), counts, "{clip}");
    }
}

#[test]
fn faults_of_the_floor_name_their_part_and_are_accepted_each_by_itself() {
    let (desk, Some(moves)) = (Desk::new(), shared(MOVES)) else { return };
    desk.copy(&moves, "moves.glb");
    let text = check(&desk, &format!("moves.glb {PUSH_UP}"), &[], 1).out;
    for words in ["s: body is ", " mm under the floor near belly", "left foot floats ", " supports held"] {
        assert!(text.contains(words), "{words} in {text}");
    }
    check(&desk, &format!("moves.glb {PUSH_UP} {}", lax(&["floor-sunk", "lost-support"])), &[], 0);

    let known = format!("moves.glb {PUSH_UP} --accepted known.toml");
    check(&desk, &format!("{known} --accept"), &[], 0);
    let list = desk.text("known.toml");
    let entries = list.split("[[accept]]").filter(|entry| !entry.contains("part = \"hand\""));
    desk.write("known.toml", entries.collect::<Vec<_>>().join("[[accept]]"));
    let json = check(&desk, &format!("{known} --json"), &[], 1).json();
    let hands = [("floor-sunk", Some("left")), ("floor-sunk", Some("right"))];
    assert_eq!(faults(&json), [hands, hands].concat());
}

#[test]
fn a_free_root_and_free_legs_are_no_fault_of_the_floor() {
    let (desk, Some(moves)) = (Desk::new(), shared(MOVES)) else { return };
    desk.copy(&moves, "moves.glb");
    let parts = |free: &[&str]| {
        let lanes: String =
            free.iter().map(|key| format!("{key} = [{{ hold = 'free', from = 0, to = 2 }}]\n")).collect();
        desk.write("moves.markup.toml", format!("format = 1\n[take.Pushup]\nlength = 1.5\n{lanes}"));
        let json = check(&desk, &format!("moves.glb {PUSH_UP} --json"), &[], 1).json();
        let findings = list(&json, "cases").iter().flat_map(|case| list(case, "findings"));
        let parts: BTreeSet<&str> = findings.filter_map(|finding| finding["part"].as_str()).collect();
        Vec::from_iter(parts).join(" ")
    };
    assert_eq!(parts(&[]), "body foot hand");
    assert_eq!(parts(&["root"]), "foot hand");
    assert_eq!(parts(&["left_leg", "right_leg"]), "body hand");
}

#[test]
fn only_what_has_changed_is_measured_again() {
    let desk = desk();
    let run =
        |options: &str| check(&desk, &format!("clips {SUNK} --body me.toml --json {options}"), &[], 1).json();
    let cached =
        |json: &Value| list(json, "cases").iter().map(|case| case["cached"] == true).collect::<Vec<_>>();
    desk.write("me.toml", "format = 1\n[sliders]\nweight = 0.6\n");
    let (first, second) = (run(""), run(""));
    assert_eq!([cached(&first), cached(&second)], [[false, false], [true, true]]);
    assert_eq!(first["cases"][0]["findings"], second["cases"][0]["findings"]);

    desk.write("me.toml", "format = 1\n[sliders]\nweight = 0.7\n");
    assert_eq!(cached(&run("")), [true, false]);
    assert_eq!(cached(&run("--tolerance jump=9")), [false, false]);
    desk.write("clips/hips.markup.toml", "format = 1\n[take.hips]\nlength = 5.0\n");
    assert_eq!(cached(&run("")), [false, false]);
    desk.path("cache")
        .read_dir()
        .unwrap()
        .for_each(|entry| std::fs::write(entry.unwrap().path(), "{").unwrap());
    assert_eq!(cached(&run("")), [false, false]);
}

#[test]
fn accepted_findings_pass_until_they_grow() {
    let desk = desk();
    let ours = "# Ours.\r\nformat = 1";
    desk.write("clips/known.toml", ours);
    let known = format!("{SUNK} --accepted clips/known.toml");
    check(&desk, &format!("clips {known} --accept"), &[], 0);
    let text = desk.text("clips/known.toml");
    assert!(text.starts_with(ours) && text.contains("[[accept]]\r\nclip = \"hips.glb\"\r\n"), "{text}");

    check(&desk, &format!("./clips/hips.glb {known}"), &[], 0);
    check(&desk, &format!("clips {}", known.replace("sumo", "Sumo")), &[], 0);
    check(&desk, &format!("clips {known} --accept"), &[], 0);
    assert_eq!(desk.text("clips/known.toml"), text);
    check(&desk, &format!("clips {known} --wear puffer"), &[], 1);

    desk.write("clips/known.toml", "format = 1\n[[accept]]\nclip = \"hips.glb\"\nkind = \"sunk\"\n");
    desk.refused(
        &["check", "clips", "--no-cache", "--accepted", "clips/known.toml"],
        &["line 4", "hand-sunk"],
    );
}

#[test]
fn the_sample_of_format_1_accepts_what_it_names() {
    let sample = format!("{ROOT}/tests/formats/1.accepted.toml");
    let json = check(&desk(), &format!("hands-on-hips {SUNK} --json --accepted"), &[&sample], 1).json();
    let faults = faults(&json);
    assert!(faults.contains(&("hand-sunk", Some("right"))) && !faults.contains(&("hand-sunk", Some("left"))));
    assert!(faults.iter().all(|&(kind, _)| kind != "forearm-sunk"));
}

#[test]
fn a_folder_is_checked_past_a_bad_file_and_shards_share_it_out() {
    let desk = desk();
    desk.write("clips/a<&>.bvh", "HIERARCHY\nROOT");
    desk.write("clips/._hips.glb", "what macOS leaves on a shared drive");
    desk.write("clips/character.glb", asset("cast/adult.glb"));
    desk.write("clips/more/WAVE.GLB", asset("clips/wave.glb"));
    let run = check(&desk, &format!("clips clips/hips.glb {SUNK} --json --junit out.xml"), &[], 2);
    assert_eq!(column(&run.json(), "clip"), ["clips/hips.glb", "clips/more/WAVE.GLB"]);
    assert!(
        list(&run.json(), "errors").len() == 1 && run.err.contains("error: clips/a<&>.bvh: "),
        "{run:#?}"
    );
    assert!(run.err.contains("[3/3] "));
    let xml = desk.text("out.xml");
    for words in ["tests=\"3\"", "errors=\"1\"", "name=\"sumo\"><failure type=\"", "clips/a&lt;&amp;&gt;.bvh"]
    {
        assert!(xml.contains(words), "{words} in {xml}");
    }

    let shard = |index: u8, status| {
        check(&desk, &format!("clips {SUNK} --json --shard {index}/2"), &[], status).json()
    };
    assert_eq!(column(&shard(1, 2), "clip"), ["clips/more/WAVE.GLB"]);
    assert_eq!(column(&shard(2, 1), "clip"), ["clips/hips.glb"]);
    desk.refused(&["check", "cache", "--no-cache"], &["holds no clip"]);
}

#[test]
fn every_take_of_a_file_is_checked_and_a_fox_is_refused() {
    let Some(moves) = shared(MOVES) else { return };
    let desk = desk();
    let json = desk
        .run(&["check", &moves, "--no-cache", "--body", "neutral", "--to", "0", "--shard", "1/4", "--json"])
        .json();
    let clips = column(&json, "clip");
    assert!(clips.len() > 1 && clips.iter().all(|clip| clip.contains(".glb#")), "{clips:?}");

    let Some(fox) = shared("data/gltf/samples/Fox/glTF-Binary/Fox.glb") else { return };
    desk.refused(&["check", &fox, "--no-cache", "--character", &fox], &["not a whole humanoid"]);
}

#[test]
fn the_search_saves_a_worse_body_that_reproduces() {
    let desk = desk();
    let part = "hands-on-hips --correction off --from 2 --to 2 --json";
    let json = check(&desk, &format!("{part} --body neutral --search worst --trials 18"), &[], 1).json();
    assert_eq!(column(&json, "body"), ["neutral", "hands-on-hips.worst"]);
    let depth = |case: usize| json["cases"][case]["deepest_hand_mm"].as_f64().unwrap();
    assert!(depth(1) > depth(0) + 40.0, "{json}");
    let again = check(&desk, &format!("{part} --body worst/hands-on-hips.worst.toml"), &[], 1).json();
    assert_eq!(again["cases"][0]["findings"], json["cases"][1]["findings"]);
}
