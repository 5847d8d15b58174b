//! Scenes in `bake`, `check` and `info`.

use serde_json::Value;

use crate::glb::{Glb, index, list};
use crate::support::{Desk, ROOT, shared, validate};

const BRIEFLY: [&str; 4] = ["--correction", "off", "--to", "0.6"];
/// Two who stand in each other, and a chair far off.
const CROWDED: &str = "format = 1\n[[actor]]\nclip = 'idle'\n[[actor]]\nclip = 'idle'\nat = [0, 0, 0.1]\n\
                       [[object]]\nmodel = 'chair.glb'\nat = [3, 0, 0]\n";

fn crowded() -> Desk {
    let desk = Desk::new();
    desk.write("set/two.scene.toml", CROWDED);
    desk.copy(&format!("{ROOT}/assets/furniture/chair.glb"), "set/chair.glb");
    desk
}

fn briefly<'a>(args: &[&'a str]) -> Vec<&'a str> {
    [args, &BRIEFLY].concat()
}

#[test]
fn a_folder_gets_each_actor_and_object_in_the_one_world() {
    let desk = Desk::new();
    let sample = format!("{ROOT}/tests/formats/1.scene.toml");
    let run = desk.ok(&briefly(&["bake", &sample, "--out", "out/"]));
    assert_eq!(
        (run.out.as_str(), run.err.as_str()),
        ("out/a.glb\nout/b.glb\nout/stool.glb\nout/toy.glb\n", "")
    );
    validate(&run.out.lines().map(|name| desk.path(name)).collect::<Vec<_>>());
    let child = Glb::new(&desk.read("out/b.glb"));
    let (hips, left) = (child.place("hips", 0.0), child.place("leftUpperLeg", 0.0));
    assert!((hips.x - 0.5).abs() < 0.05 && (hips.z - 1.5).abs() < 0.05 && left.x < hips.x, "{hips} {left}");
    let toy = Glb::new(&desk.read("out/toy.glb"));
    let holder = &toy.json["nodes"][index(&toy.json["scenes"][0]["nodes"][0])];
    assert_eq!((holder["translation"][0].as_f64(), holder["scale"][1].as_f64()), (Some(-1.0), Some(0.5)));
}

#[test]
fn one_file_has_other_makers_characters_and_furniture_and_one_animation() {
    let (Some(data), desk) = (shared("data"), Desk::new()) else { return };
    let scene = "format = 1\n[[actor]]\nclip = 'DATA/mocap/pairs/salsa_02_A.bvh'\ncharacter = 'DATA/makehuman'\n\
                 wear = ['male_casualsuit05']\n[[actor]]\nclip = 'DATA/mocap/pairs/salsa_02_B.bvh'\n\
                 character = 'DATA/gltf/samples/CesiumMan/glTF-Binary/CesiumMan.glb'\n\
                 [[object]]\nmodel = 'DATA/furniture/chair.glb'\n[[object]]\nmodel = 'DATA/furniture/chair.glb'\nturn = 90\n";
    desk.write("dance.scene.toml", scene.replace("DATA", &data));
    desk.refused(&["bake", "dance.scene.toml", "--out", "all.glb"], &["line 2", "--allow-read"]);
    let args = briefly(&["dance.scene.toml", "--allow-read", &data]);
    let all = desk.bake("all.glb", &args);
    desk.ok(&[&["bake", "--out", "each/"], &args[..]].concat());
    validate(&[desk.path("all.glb")]);
    assert_eq!(all.names("animations"), ["dance"]);
    assert!(["a", "b", "chair", "chair.2"].iter().all(|name| all.names("nodes").contains(name)));

    // Each has the same keys and the same pictures as in a file of its own, and the chairs share their mesh.
    let parts = ["a", "b", "chair"].map(|name| Glb::new(&desk.read(&format!("each/{name}.glb"))));
    let keys = |glb: &Glb| -> Vec<(Value, Vec<f32>)> {
        let animation = &glb.json["animations"][0];
        let keys = |channel: &Value| glb.floats(&animation["samplers"][index(&channel["sampler"])]["output"]);
        let node = |channel: &Value| glb.json["nodes"][index(&channel["target"]["node"])]["name"].clone();
        list(&animation["channels"]).iter().map(|channel| (node(channel), keys(channel))).collect()
    };
    assert!(keys(&all) == parts.iter().flat_map(keys).collect::<Vec<_>>());
    let looks = |glb: &Glb| -> Vec<Option<Value>> {
        let at = |list: &str, number: &Value| number.as_u64().map(|number| &glb.json[list][number as usize]);
        let size = |primitive: &Value| {
            let used = &at("materials", &primitive["material"])?["pbrMetallicRoughness"]["baseColorTexture"];
            let image = at("images", &at("textures", &used["index"])?["source"])?;
            Some(at("bufferViews", &image["bufferView"])?["byteLength"].clone())
        };
        list(&glb.json["meshes"]).iter().flat_map(|mesh| list(&mesh["primitives"])).map(size).collect()
    };
    assert!(looks(&parts[1])[0].is_some() && looks(&all) == parts.iter().flat_map(looks).collect::<Vec<_>>());
}

#[test]
fn a_name_stays_in_the_folder_and_no_input_is_replaced() {
    let desk = crowded();
    desk.write(
        "set/odd.scene.toml",
        CROWDED.replace("[[actor]]\nclip = 'idle'\nat", "[[actor]]\nname = '../A'\nclip = 'idle'\nat"),
    );
    assert_eq!(
        desk.ok(&briefly(&["bake", "set/odd.scene.toml", "--out", "o"])).out,
        "o/a.glb\no/-A.glb\no/chair.glb\n"
    );
    desk.refused(&briefly(&["bake", "set/two.scene.toml", "--out", "set/"]), &["chair.glb", "replace"]);
    assert!(!desk.path("set/a.glb").exists());
}

#[test]
fn a_folder_of_clips_and_scenes_is_baked_again_over_its_earlier_results() {
    let desk = crowded();
    desk.copy(&format!("{ROOT}/assets/clips/wave.glb"), "set/wave.glb");
    for (out, is_last) in [("set/baked", false), ("set/baked", true), ("set", false), ("set", false)] {
        let run = desk.ok(&briefly(&["bake", "set", "--out", out]));
        let mut written: Vec<&str> = run.out.lines().map(|path| &path[out.len()..]).collect();
        written.sort_unstable();
        assert_eq!(written, ["/neutral/wave.glb", "/two/a.glb", "/two/b.glb", "/two/chair.glb"], "{out}");
        if is_last {
            std::fs::remove_dir_all(desk.path(out)).unwrap();
        }
    }
}

#[test]
fn a_built_in_scene_is_hidden_by_a_folder_of_clips_and_not_by_its_own_bake() {
    let desk = Desk::new();
    let bake = |out| desk.ok(&briefly(&["bake", "sitting", "--out", out])).out;
    assert_eq!([bake("sitting"), bake("sitting")], ["sitting/a.glb\nsitting/chair.glb\n"; 2]);
    desk.copy(&format!("{ROOT}/assets/clips/sit.glb"), "sitting/sit.glb");
    assert!(bake("out").contains("out/neutral/sit.glb"));
}

#[test]
fn a_flag_that_cannot_apply_is_refused() {
    let desk = Desk::new();
    for (args, words) in [
        ("bake hugging --body sumo --out a.glb", "`--body` is for clips"),
        ("bake hugging --extras --out a.glb", "a file for each actor"),
        ("bake hugging wave --out a.glb", "one scene and nothing else"),
        ("bake hugging --out a.vrm", "no scene"),
        ("bake hugging --actor c=sumo --out a.glb", "unknown actor `c`"),
        ("bake wave --actor a=sumo --out a.glb", "none is given"),
        ("check hugging --search worst", "`--search` is for clips"),
        ("check wave --actor a=sumo", "none is given"),
        ("info sitting --character child", "`--character` is for clips"),
    ] {
        desk.refused(&args.split(' ').collect::<Vec<_>>(), &[words]);
    }
}

#[test]
fn check_reports_each_actor_and_takes_accepted_findings() {
    let desk = crowded();
    desk.write("game.project.toml", "format = 1\nclips = ['set']\nbodies = ['pear']");
    let check = briefly(&["check", "game.project.toml", "--no-cache", "--actor", "b=wispy"]);
    let run = desk.run(&[&check[..], &["--json", "--junit", "a.xml", "--report", "page"]].concat());
    assert_eq!(run.status, Some(1), "{run:#?}");
    let json = run.json();
    for (case, [actor, body, other]) in
        json["cases"].as_array().unwrap().iter().zip([["a", "a=neutral", "b"], ["b", "b=wispy", "a"]])
    {
        assert_eq!([&case["clip"], &case["actor"], &case["body"]], ["./set/two.scene.toml", actor, body]);
        assert!(
            list(&case["findings"]).iter().any(|it| it["kind"] == "partner-sunk" && it["other"] == other)
        );
    }
    assert_eq!([&json["totals"]["cases"], &json["totals"]["partner_sunk"]], [2, 8]);
    assert!(desk.text("a.xml").contains("name=\"b=wispy\"><failure type=\"partner-sunk\""));
    let page = desk.text("page/index.html");
    assert!(
        page.contains("frames in a partner")
            && page.contains("<img src=\"worst-02.png")
            && !page.contains("pear")
    );

    let accepted = [&check[..], &["--accepted", "ok.toml"]].concat();
    desk.ok(&[&accepted[..], &["--accept"]].concat());
    desk.ok(&accepted);
    desk.write("ok.toml", desk.text("ok.toml").replace("other = \"a\"", "other = \"chair\""));
    assert_eq!(desk.run(&accepted).status, Some(1));
}

#[test]
fn a_changed_partner_or_object_is_measured_anew() {
    let (Some(stool), desk) = (shared("data/furniture/stoolBar.glb"), crowded()) else { return };
    let cached = |more: &[&str]| {
        let check = briefly(&["check", "set/two.scene.toml", "--cache", "cache", "--json"]);
        desk.run(&[&check[..], more].concat()).json()["totals"]["cached"].take()
    };
    assert_eq!([cached(&[]), cached(&[]), cached(&["--actor", "b=pear"])], [0, 2, 0]);
    for (old, new) in [("0.1]", "0.2]"), ("[3,", "[2,")] {
        desk.write("set/two.scene.toml", CROWDED.replace(old, new));
        assert_eq!(cached(&[]), 0, "{new}");
    }
    desk.copy(&stool, "set/chair.glb");
    assert_eq!([cached(&[]), cached(&[])], [0, 2]);
}

#[test]
fn info_lists_actors_objects_and_contacts() {
    let desk = Desk::new();
    let info = desk.ok(&["info", "sitting", "--actor", "a=child", "--json"]).json();
    assert_eq!(
        [&info["kind"], &info["actors"][0]["character"], &info["objects"][0]["name"]],
        ["scene", "child", "chair"]
    );
    assert_eq!([&info["seconds"], &info["objects"][0]["size"][1]], [6.0, 0.88]);
    let text = desk.ok(&["info", "shaking-hands"]).out;
    assert!(text.contains("3.60 s, a loop") && text.contains("a's right hand on b's right hand"), "{text}");
    assert!(desk.ok(&["info"]).out.contains("hugging, shaking-hands, sitting"));
}
