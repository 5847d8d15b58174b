//! `akimbo bench` reports its figures. Their sizes depend on the machine, so no time is asserted.

use crate::support::Desk;

#[test]
fn every_part_reports_figures_with_their_spread_and_the_paths_agree() {
    let report = Desk::new().ok(&["bench", "--quick", "--json"]).json();
    assert!(
        ["slots", "live", "full", "plain"].iter().all(|path| report["pose_ns"][path].as_f64().unwrap() > 0.0)
    );
    let pose = &report["parts"]["pose"]["figures"];
    assert_eq!(pose["joints"]["median"], 67.0);
    assert!(pose["difference"]["median"].as_f64().unwrap() < 0.1);
    for (name, part) in report["parts"].as_object().unwrap() {
        assert!(!part["figures"].as_object().unwrap().is_empty(), "{name}");
        for figure in part["figures"].as_object().unwrap().values() {
            let [low, median, high] = ["low", "median", "high"].map(|key| figure[key].as_f64().unwrap());
            assert!(low <= median && median <= high, "{name}: {figure}");
        }
    }
}

#[test]
fn only_runs_one_part() {
    let report = Desk::new().ok(&["bench", "--quick", "--json", "--only", "body"]).json();
    assert_eq!(report["parts"].as_object().unwrap().keys().collect::<Vec<_>>(), ["body"]);
    assert!(report.get("pose_ns").is_none());
}
