//! `akimbo lab`, and the four brains in `akimbo live`.

use std::collections::BTreeSet;

use crate::support::{Desk, ROOT};

#[test]
fn a_share_code_gives_the_same_state_in_a_new_process() {
    let desk = Desk::new();
    for scene in ["home", "heist", "survivor", "pet"] {
        let first = desk
            .ok(&["lab", "--scene", scene, "--seed", "3", "--tick", "700", "--headless", "--json"])
            .json();
        let code = first["code"].as_str().unwrap();
        assert_eq!(desk.ok(&["lab", code, "--headless", "--json"]).json(), first);
        desk.write("code.txt", format!("\u{feff}{code}\r\n"));
        let later = desk.ok(&["lab", "code.txt", "--tick", "701", "--headless", "--json"]).json();
        assert_ne!(later["state_hash"], first["state_hash"]);
        desk.refused(&["lab", &code[..code.len() - 3], "--headless"], &["damaged", "copy the whole code"]);
    }
}

#[test]
fn a_code_of_another_version_opens_its_set_up_with_a_warning() {
    let run = Desk::new().ok(&["lab", &format!("{ROOT}/tests/formats/1.share.txt"), "--headless", "--json"]);
    assert!(run.err.contains("another version"), "{}", run.err);
    assert_eq!((&run.json()["scene"], &run.json()["tick"]), (&"survivor".into(), &0.into()));
}

#[test]
fn bad_requests_are_refused() {
    let desk = Desk::new();
    desk.write("huge.txt", format!("akimbo-lab-1-{}", "A".repeat(300_000)));
    desk.refused(&["lab", "huge.txt", "--headless"], &["huge.txt", "too large"]);
    desk.refused(&["lab", "--scene", "hiest", "--headless"], &["did you mean `heist`"]);
    desk.refused(&["lab", "--tick", "4000000000", "--headless"], &["lasts at most"]);
    desk.refused(&["lab", "--scene", "pet", "--export", "pet.xml"], &["no behaviour tree"]);
    desk.refused(&["live", "--headless", "--brain", "psychic"], &["fsm, tree, utility, goap"]);
}

#[test]
fn the_tree_is_exported() {
    let desk = Desk::new();
    desk.ok(&["lab", "--export", "brain.xml"]);
    let xml = desk.text("brain.xml");
    assert!(
        ["BTCPP_format=\"4\"", "<ScriptCondition", "<TreeNodesModel>", "<Action ID=\"DoEat\""]
            .iter()
            .all(|part| xml.contains(part))
    );
}

#[test]
fn each_brain_runs_the_house_in_its_own_way() {
    let desk = Desk::new();
    let day = |brain| desk.ok(&["live", "--headless", "--brain", brain, "--json"]).json()["sims"].to_string();
    assert_eq!(BTreeSet::from(["fsm", "tree", "utility", "goap"].map(day)).len(), 4);
}
