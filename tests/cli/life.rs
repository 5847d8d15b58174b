//! `akimbo live --headless`, and the examples of docs/modder/modding.md.

use serde_json::Value;

use crate::support::{Desk, ROOT};

fn live(desk: &Desk, args: &[&str]) -> Value {
    desk.ok(&[&["live", "--headless", "--json"], args].concat()).json()
}

#[test]
fn a_run_reports_each_sim_and_repeats_across_processes_and_a_save() {
    let desk = Desk::new();
    let whole = live(&desk, &["--days", "2", "--seed", "4"]);
    assert_eq!(whole["sims"].as_array().unwrap().len(), 4);
    for sim in whole["sims"].as_array().unwrap() {
        let figure = |key: &str| sim[key].as_f64().unwrap();
        assert!(
            sim["name"].is_string() && figure("sleep_hours_per_day") > 6.0 && figure("meals_per_day") >= 2.0
        );
        assert!(figure("accidents") == 0.0 && figure("distress_percent") < 2.0, "{sim}");
    }
    live(&desk, &["--days", "0.05", "--seed", "4", "--save", "game.json"]);
    assert_eq!(live(&desk, &["--days", "1.95", "--load", "game.json"]), whole);
    assert_ne!(live(&desk, &["--days", "2", "--seed", "5"])["state_hash"], whole["state_hash"]);
}

#[test]
fn the_modding_examples_load_and_sims_live_by_them() {
    let desk = Desk::new();
    let page = std::fs::read_to_string(format!("{ROOT}/docs/modder/modding.md")).unwrap().replace('\r', "");
    for block in page.split("```toml\n# ").skip(1) {
        let (name, text) = block.split("```").next().unwrap().split_once('\n').unwrap();
        desk.write(name, text);
    }
    let run = live(
        &desk,
        &["--content", "cafe", "--lot", "flat.toml", "--household", "lodger.toml", "--days", "30"],
    );
    assert!(run["sims"][0]["hours_per_day"]["make-juice"].as_f64().unwrap() > 0.5, "{run:#}");
    assert!(run["news"].to_string().contains("Bo was warned for helping themselves to juice"), "{run:#}");
}

#[test]
fn bad_content_and_bad_options_are_refused() {
    let desk = Desk::new();
    desk.write("mod/a.toml", "format = 1\n\n[traits.x]\nlabel = 'X'\nabout = ''\nmore = { watch-tvv = 5 }\n");
    desk.refused(&["live", "--headless", "--content", "mod"], &["a.toml: line 6", "`watch-tv`"]);
    desk.refused(&["live", "--headless", "--lot", "gim"], &["unknown lot `gim`", "gym"]);
    desk.refused(&["live", "--headless", "--autonomy", "2"], &["0 to 1"]);
    desk.refused(&["live", "--headless", "--days", "nan"], &["--days"]);
    desk.refused(&["live", "--headless", "--load", "mod/a.toml"], &["not a whole saved game"]);
}
