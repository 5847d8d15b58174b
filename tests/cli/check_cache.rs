//! `check` says the same whether or not its results are cached.

use crate::support::{Desk, shared};

#[test]
fn a_cached_run_gives_every_warning_again() {
    let (desk, Some(clip)) = (Desk::new(), shared("cases/renamed/pour_v2.bvh")) else { return };
    let text = std::fs::read_to_string(clip).unwrap();
    desk.write("pour.bvh", text.replace("Frames: 61", "Frames: 99"));
    let late = "left = [{ slot = 'chin', from = 30, to = 45 }]\nevents = [{ name = 'clink', at = 15 }]";
    desk.write("pour.markup.toml", format!("format = 1\n[take.pour]\nlength = 9\n{late}"));
    let [first, second] =
        [(); 2].map(|()| desk.run(&["check", "pour.bvh", "--body", "pear", "--cache", "cache"]));
    assert!(second.out.contains("(1 unchanged)"), "{second:#?}");
    assert_eq!(first.err, second.err);
    let outside = ["span from 30 to 45 s is outside", "`clink` at 15 s is outside"];
    assert!(
        ["promises 99", "stale"].iter().chain(&outside).all(|words| second.err.contains(words)),
        "{second:#?}"
    );
    assert!(desk.ok(&["info", "pour.bvh"]).out.contains(outside[0]));
}

#[test]
fn a_clip_with_another_mesh_is_measured_anew() {
    let desk = Desk::new();
    let bake = |wear| desk.bake("clip.glb", &["clap", "--to", "0.2", "--correction", "off", "--wear", wear]);
    bake("none");
    let check = ["check", "clip.glb", "--body", "neutral", "--cache", "cache", "--json"];
    let cached = || desk.run(&check).json()["totals"]["cached"].take();
    assert_eq!([cached(), cached()], [0, 1]);
    std::fs::remove_file(desk.path("clip.glb")).unwrap();
    bake("puffer");
    assert_eq!(cached(), 0);
}
