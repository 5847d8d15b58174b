//! The built-in cast, wardrobe and clips, from a folder with no data beside it.

use crate::glb::list;
use crate::support::{Desk, TEAPOT, shared, validate};

#[test]
fn the_readmes_first_job_needs_no_data() {
    let desk = Desk::new();
    let job = ["preview", "hands-on-hips", "--body", "sumo", "--wear", "puffer", "--out", "x.gif"];
    let run = desk.ok(&[&job[..], &["--size", "240x128", "--to", "0.5"]].concat());
    assert_eq!((run.out.as_str(), run.err.contains("warning")), ("x.gif\n", false), "{run:#?}");
    let gif = gif::DecodeOptions::new().read_info(std::io::Cursor::new(desk.read("x.gif"))).unwrap();
    assert!(gif.into_iter().map(Result::unwrap).count() > 5);
}

#[test]
fn info_lists_the_sliders_garments_and_clips() {
    let info = Desk::new().ok(&["info", "--json"]).json();
    let [sliders, garments, clips] =
        ["sliders", "garments", "clips"].map(|key| info[key].as_array().unwrap());
    assert!(sliders.len() >= 30 && garments.len() >= 15 && clips.len() >= 30);
    assert!(garments.contains(&"puffer".into()) && clips.contains(&"hands-on-hips".into()));
    assert_eq!((list(&info["bodies"]).len(), list(&info["warnings"]).len()), (6, 0));
}

#[test]
fn the_adult_the_child_and_a_random_sim_bake_without_a_warning() {
    let desk = Desk::new();
    let looks = [
        &["--body", "sumo", "--wear", "puffer"][..],
        &["--character", "child"],
        &["--body", "random:7"],
        &["--body", "random:8"],
    ];
    let names = ["sumo.glb", "child.glb", "7.glb", "8.glb"];
    for (look, name) in looks.into_iter().zip(names) {
        assert_eq!(desk.ok(&[&["bake", "wave", "--to", "1", "--out", name], look].concat()).err, "");
    }
    validate(&names.map(|name| desk.path(name)));
    assert!(desk.read("7.glb") != desk.read("8.glb"));
}

#[test]
fn every_built_in_clip_suits_makehuman_with_its_own_markup() {
    let Some(data) = shared("data/makehuman") else { return };
    let character = akimbo::Character::load(data).unwrap();
    for name in
        list(&Desk::new().ok(&["info", "--json"]).json()["clips"]).iter().map(|name| name.as_str().unwrap())
    {
        let (clip, markup) = (akimbo::Clip::built_in(name).unwrap(), akimbo::Markup::built_in(name).unwrap());
        let animation = akimbo::Animation::new(&character, &clip, Some(&markup)).unwrap();
        assert!(
            !markup.is_stale(&clip) && animation.warnings().is_empty(),
            "{name}: {:?}",
            animation.warnings()
        );
    }
}

#[test]
fn hands_on_hips_moves_out_with_the_hips_of_makehumans_sumo() {
    let Some(data) = shared("data/makehuman") else { return };
    let desk = Desk::new();
    let [off, full] = ["off", "full"].map(|level| {
        let args = [
            "hands-on-hips",
            "--character",
            &data,
            "--body",
            "sumo",
            "--from",
            "2",
            "--to",
            "2.5",
            "--correction",
            level,
        ];
        let baked = desk.bake("a.glb", &args);
        baked.place("leftHand", 0.0).distance(baked.place("rightHand", 0.0))
    });
    assert!(full > off + 0.15, "the wrists are {off} m apart uncorrected, and {full} m corrected");
}

#[test]
fn mocap_plays_upright_on_the_cast() {
    let Some(clip) = shared(TEAPOT) else { return };
    let baked = Desk::new().bake("a.glb", &[&clip, "--from", "8", "--to", "9"]);
    let [foot, hips, head] = ["leftFoot", "hips", "head"].map(|role| baked.place(role, 0.5).y);
    assert!(
        (0.0..0.15).contains(&foot) && (0.7..1.1).contains(&hips) && (1.2..1.7).contains(&head),
        "{foot} {hips} {head}"
    );
}
