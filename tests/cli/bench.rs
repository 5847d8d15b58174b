//! `akimbo bench` reports its figures. Their sizes depend on the machine, so none is asserted.

use crate::support::Desk;

#[test]
fn reports_both_paths_and_that_they_agree() {
    let report = Desk::new().ok(&["bench", "--quick", "--json"]).json();
    assert_eq!(report["frame"]["joints"], 67);
    assert!(report["frame"]["difference_mm"].as_f64().unwrap() < 0.1);
    for figure in ["plain_us", "slots_us", "full_us"].map(|name| &report["frame"][name]) {
        assert!(figure.as_f64().unwrap() > 0.0);
    }
    let bytes: Vec<f64> =
        report["tailoring"].as_array().unwrap().iter().map(|run| run["bytes"].as_f64().unwrap()).collect();
    assert!((bytes[2] / bytes[0] - 4.0).abs() < 0.1, "{bytes:?}");
}
