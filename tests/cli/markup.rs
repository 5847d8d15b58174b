//! `akimbo markup`, and the markup beside a clip.

use crate::support::{Desk, ROOT, TEAPOT, shared};

/// A desk with `pot.bvh` on it.
fn with_teapot() -> Option<Desk> {
    let desk = Desk::new();
    desk.write("pot.bvh", std::fs::read(shared(TEAPOT)?).unwrap());
    Some(desk)
}

fn baked(desk: &Desk, clip: &str) -> Vec<u8> {
    desk.bake("a.glb", &[clip, "--body", "sumo", "--from", "8", "--to", "9", "--correction", "slots"]);
    desk.read("a.glb")
}

#[test]
fn written_markup_plays_as_proposed_and_an_edit_is_obeyed() {
    let Some(desk) = with_teapot() else { return };
    let proposed = baked(&desk, "pot.bvh");
    assert_eq!(desk.ok(&["markup", "pot.bvh"]).out, "pot.markup.toml\n");
    let text = desk.text("pot.markup.toml");
    assert!(text.starts_with("format = 1\n\n[take.\"pot\"]\n") && text.contains("slot = \"hip."), "{text}");
    assert!(baked(&desk, "pot.bvh") == proposed);

    desk.write("pot.markup.toml", &text[..text.find("left = ").unwrap()]);
    assert!(baked(&desk, "pot.bvh") != proposed);
}

#[test]
fn markup_is_replaced_only_by_force_and_other_takes_keep_their_words() {
    let Some(desk) = with_teapot() else { return };
    let other =
        "format = 1\n\n# Timed to the music.\n[take.other]\nlength = 2 # exactly\n[take.third]\nlength = 1\n";
    desk.write("pot.markup.toml", other);
    desk.ok(&["markup", "pot.bvh"]);
    let proposed = desk.text("pot.markup.toml");
    assert!(proposed.starts_with(other) && proposed.contains("[take.pot]"), "{proposed}");

    let edited = proposed.replace("hip.", "waist.");
    desk.write("pot.markup.toml", &edited);
    desk.refused(&["markup", "pot.bvh"], &["pot.markup.toml", "--force"]);
    assert_eq!(desk.text("pot.markup.toml"), edited);
    desk.ok(&["markup", "pot.bvh", "--force"]);
    assert_eq!(desk.text("pot.markup.toml"), proposed);
}

#[test]
fn a_file_that_is_not_markup_is_replaced_only_by_force() {
    let desk = Desk::new();
    desk.write("mine.toml", "my notes");
    desk.refused(&["markup", "wave", "--out", "mine.toml"], &["mine.toml", "--force"]);
    desk.refused(&["markup", "wave", "--out", "mine.toml", "--force", "--take", "wave"], &["mine.toml"]);
    assert_eq!(desk.text("mine.toml"), "my notes");
    desk.ok(&["markup", "wave", "--out", "mine.toml", "--force"]);
    assert_eq!(desk.ok(&["info", "mine.toml", "--json"]).json()["takes"][0]["name"], "wave");
}

#[test]
fn stale_markup_warns_once_and_an_unknown_slot_names_its_file() {
    let Some(desk) = with_teapot() else { return };
    let markup = |slot| {
        format!("format = 1\n[take.pot]\nlength = 3\nleft = [{{ slot = \"{slot}\", from = 1, to = 2 }}]\n")
    };
    let bake = ["bake", "pot.bvh", "--to", "0.1", "--out", "a.glb"];
    desk.write("pot.markup.toml", markup("hip.side.left"));
    assert_eq!(desk.ok(&bake).err.matches("warning: pot.markup.toml: the markup is stale").count(), 1);
    assert_eq!(desk.ok(&["info", "pot.bvh", "--json"]).json()["takes"][0]["markup"]["stale"], true);
    desk.write("pot.markup.toml", markup("hip.left.side"));
    desk.refused(&bake, &["error: pot.markup.toml: line 4: unknown slot `hip.left.side`"]);
}

#[test]
fn an_entry_for_no_take_is_not_ignored_in_silence() {
    let Some(desk) = with_teapot() else { return };
    desk.write("pot.markup.toml", "format = 1\n[take.pott]\nlength = 3\n[take.kettle]\nlength = 3\n");
    assert!(
        desk.ok(&["bake", "pot.bvh", "--to", "0.1", "--out", "a.glb"])
            .err
            .contains("the entry `pott` is not used")
    );
}

#[test]
fn markup_follows_a_renamed_clip() {
    let Some(desk) = with_teapot() else { return };
    desk.write("pot.markup.toml", "format = 1\n[take.\"old name\"]\nlength = 3\nloop = true\n");
    assert_eq!(desk.ok(&["info", "pot.bvh", "--json"]).json()["takes"][0]["markup"]["loop"], true);
}

#[test]
fn the_hint_for_stale_markup_offers_to_retime_it() {
    let desk = Desk::new();
    desk.copy(&format!("{ROOT}/assets/clips/hands-on-hips.glb"), "hips.glb");
    let markup = |[length, from, to, at]: [&str; 4], fades: &str| {
        format!(
            "format = 1\n[take.hips]\nlength = {length}\nleft = [{{ hold = 'world', from = {from}, to = {to}{fades} }}] # ours\n\
             events = [{{ name = 'tut', at = {at} }}]\n"
        )
    };
    desk.write("hips.markup.toml", markup(["10", "2", "8", "4"], ""));
    assert!(desk.ok(&["bake", "hips.glb", "--out", "a.glb"]).err.contains("--retime"));
    desk.ok(&["markup", "hips.glb", "--retime"]);
    let expected = markup(["5.00", "1.00", "4.00", "2.00"], ", fade_in = 0.125, fade_out = 0.125");
    assert_eq!(desk.text("hips.markup.toml").replace('"', "'"), expected);
    assert_eq!(desk.ok(&["bake", "hips.glb", "--out", "a.glb"]).err, "");
    desk.refused(&["markup", "hips.glb", "--retime"], &["no stale markup"]);
}

#[test]
fn free_legs_and_roots_outlast_a_new_proposal_and_travel_in_extras() {
    let desk = Desk::new();
    desk.copy(&format!("{ROOT}/assets/clips/hands-on-hips.glb"), "hips.glb");
    desk.copy(&format!("{ROOT}/tests/formats/legs.markup.toml"), "hips.markup.toml");
    let before = desk.text("hips.markup.toml");
    desk.ok(&["markup", "hips.glb", "--force"]);
    let after = desk.text("hips.markup.toml");
    let kept = &before[before.find("left_leg").unwrap()..];
    assert!(after != before && kept.lines().all(|line| after.contains(line)), "{after}");

    // A part of the clip cuts into the spans, and its times start at 0.
    desk.bake("part.glb", &["hips.glb", "--correction", "off", "--extras", "--from", "2", "--to", "3.5"]);
    desk.ok(&["markup", "part.glb", "--force"]);
    let carried = desk.text("part.markup.toml");
    for (key, from, to) in [("left_leg", 0.0, 0.5), ("right_leg", 1.0, 2.0), ("root", 0.0, 3.0)] {
        let span = format!("{key} = [\n    {{ hold = \"free\", from = {from:.2}, to = {to:.2},");
        assert!(carried.contains(&span), "{span} in {carried}");
    }
}

#[test]
fn edits_are_baked_checked_kept_by_a_new_proposal_and_travel_in_extras() {
    let desk = Desk::new();
    desk.copy(&format!("{ROOT}/assets/clips/rub-belly.glb"), "rub.glb");
    desk.ok(&["markup", "rub.glb"]);
    let bake = |body: &str| {
        desk.bake("a.glb", &["rub.glb", "--body", body, "--animation-only"]);
        desk.read("a.glb")
    };
    let before = ["wispy", "sumo"].map(bake);
    let edit = "root = [{ move = [0, -0.05, 0], slider = 'weight', range = [0.3, 1], from = 1, to = 3 }]\n";
    desk.write("rub.markup.toml", desk.text("rub.markup.toml").replace("format = 1", "format = 2") + edit);
    desk.ok(&["markup", "rub.glb", "--force"]);
    assert!(desk.text("rub.markup.toml").ends_with(edit));
    assert!(bake("wispy") == before[0] && bake("sumo") != before[1]);
    desk.ok(&["check", "rub.glb", "--body", "sumo"]);

    let baked = desk.bake("out.glb", &["rub.glb", "--extras"]);
    assert_eq!(baked.json["animations"][0]["extras"]["akimbo_markup"]["format"], 2);
    let load = |name: &str| akimbo::Markup::load(desk.path(name), "rub-belly").unwrap();
    assert_eq!(load("out.glb"), load("rub.markup.toml"));
}
