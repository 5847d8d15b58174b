//! A bake goes back into the pipeline that its character came from.

use std::collections::BTreeSet;

use akimbo::{Animation, Body, Character, Clip, Frame, Markup, Pose, Shape};
use glam::{Mat4, Vec3};
use serde_json::{Value, json};

use crate::glb::{Glb, index, list};
use crate::support::{Desk, TEAPOT, files_under, shared, validate};

const ROGUE: &str = "data/characters/kaykit/Rogue.glb";
const ROBOT: &str = "data/characters/robot/RobotExpressive.glb";

/// Each node's name, its parent's, its mesh's, and whether it is skinned or a skin's joint.
fn hierarchy(glb: &Glb) -> BTreeSet<String> {
    let (nodes, names) = (list(&glb.json["nodes"]), glb.names("nodes"));
    let describe = |(number, node): (usize, &Value)| {
        let parent = nodes.iter().position(|other| list(&other["children"]).contains(&number.into()));
        let mesh = node.get("mesh").map(|mesh| glb.names("meshes")[index(mesh)]);
        let is_joint =
            list(&glb.json["skins"]).iter().any(|skin| list(&skin["joints"]).contains(&number.into()));
        format!(
            "{:?}",
            (names[number], parent.map(|parent| names[parent]), mesh, node.get("skin").is_some(), is_joint)
        )
    };
    nodes.iter().enumerate().map(describe).collect()
}

/// Every vertex of a file's own character in its own clip, at a few moments.
fn played(path: std::path::PathBuf) -> Vec<Vec3> {
    let character = Character::load(&path).unwrap();
    let body = Body::new(&character, &Shape::default()).unwrap();
    let animation = Animation::new(&character, &Clip::load(&path, None).unwrap(), None).unwrap();
    let (mut pose, mut frame, mut places) = (Pose::new(&character), Frame::new(&character), Vec::new());
    for time in [0.0, 0.37, 0.9] {
        animation.sample(time, &mut pose);
        frame.solve_uncorrected(&body, &pose);
        let matrices: Vec<Mat4> =
            frame.skinning_matrices(&body).map(|columns| Mat4::from_cols_array_2d(&columns)).collect();
        for surface in body.geometry() {
            for ((&at, joints), weights) in
                surface.positions().iter().zip(surface.joints()).zip(surface.weights())
            {
                let shares = joints.into_iter().zip(weights);
                places.push(
                    shares
                        .map(|(joint, weight)| {
                            matrices[usize::from(joint)].transform_point3(at.into()) * weight
                        })
                        .sum(),
                );
            }
        }
    }
    places
}

#[test]
fn nodes_meshes_materials_and_images_come_out_as_they_went_in() {
    let Some(path) = shared(ROGUE) else { return };
    let (desk, original) = (Desk::new(), Glb::new(&std::fs::read(&path).unwrap()));
    let baked = desk.bake("a.glb", &[&path, "--character", &path, "--take", "Cheer", "--body", "sumo"]);
    validate(&[desk.path("a.glb")]);
    assert_eq!(hierarchy(&baked), hierarchy(&original));
    for list in ["materials", "textures", "samplers"] {
        assert_eq!(baked.json[list], original.json[list], "{list}");
    }
    assert_eq!(baked.names("images"), original.names("images"));
    let knife = |glb: &Glb| {
        let node = glb.names("nodes").iter().position(|&name| name == "Knife").unwrap();
        glb.floats(glb.attribute(index(&glb.json["nodes"][node]["mesh"]), "POSITION"))
    };
    assert!(
        knife(&baked).iter().zip(knife(&original)).all(|(is, was)| (is - was).abs() < 1e-4),
        "it stays in the hand"
    );
}

#[test]
fn feet_that_hang_from_the_root_still_do_and_move_as_they_did() {
    let Some(path) = shared(ROBOT) else { return };
    let (desk, original) = (Desk::new(), Glb::new(&std::fs::read(&path).unwrap()));
    let baked = desk.bake("a.glb", &[&path, "--character", &path, "--correction", "off"]);
    validate(&[desk.path("a.glb")]);
    let scene = |glb| {
        hierarchy(glb)
            .into_iter()
            .filter(|node| !node.starts_with("(\"RootNode") && !node.starts_with("(\"Upright"))
    };
    assert_eq!(scene(&baked).collect::<Vec<_>>(), scene(&original).collect::<Vec<_>>());
    let (was, is) = (played(path.into()), played(desk.path("a.glb")));
    let moved = was.iter().zip(&is).map(|(was, is)| was.distance(*is)).fold(0.0, f32::max);
    assert!(was.len() == is.len() && moved < 0.002, "{moved}");
}

#[test]
fn other_maps_extensions_coordinates_and_sockets_are_kept() {
    let Some(path) = shared("data/characters/mesh2motion/human-addon-animations.glb") else { return };
    let (desk, bytes) = (Desk::new(), std::fs::read(path).unwrap());
    let mut source = Glb::new(&bytes);
    let material = &mut source.json["materials"][0];
    material["occlusionTexture"] = json!({ "index": 0, "texCoord": 1, "strength": 0.5 });
    material["extensions"] = json!({ "KHR_materials_sheen": { "sheenColorTexture": { "index": 0 } } });
    let (socket, nodes) = (source.names("nodes").len(), source.json["nodes"].as_array_mut().unwrap());
    nodes.push(json!({ "name": "socket", "translation": [0.0, 0.25, 0.0], "extras": { "holds": "sword" } }));
    nodes[0]["children"] = json!([list(&nodes[0]["children"]), &[json!(socket)]].concat());
    desk.write("in.glb", source.to_bytes());

    let baked = desk.bake("out.glb", &["wave", "--character", "in.glb", "--correction", "off"]);
    validate(&[desk.path("out.glb")]);
    assert_eq!(hierarchy(&baked), hierarchy(&source));
    assert_eq!(baked.json["materials"], source.json["materials"]);
    assert_eq!(
        (baked.names("images").len(), &baked.json["extensionsUsed"]),
        (1, &json!(["KHR_materials_sheen"]))
    );
    assert!(baked.bytes(baked.attribute(0, "TEXCOORD_1")) == source.bytes(source.attribute(0, "TEXCOORD_1")));
    let socket = list(&baked.json["nodes"]).iter().find(|node| node["name"] == "socket").unwrap();
    assert_eq!((&socket["translation"][1], &socket["extras"]["holds"]), (&json!(0.25), &json!("sword")));
}

#[test]
fn a_morph_target_is_a_slider_and_is_kept_unless_applied() {
    let Some(path) = shared(ROBOT) else { return };
    let desk = Desk::new();
    desk.write("angry.toml", "format = 1\n[sliders]\nAngry = 1.0");
    let head = |body: &str| {
        let baked = desk.bake("a.glb", &[&path, "--character", &path, "--take", "Wave", "--body", body]);
        let mesh = baked.names("meshes").iter().position(|&name| name == "Head").unwrap();
        let node = list(&baked.json["nodes"]).iter().position(|node| node["mesh"] == mesh).unwrap();
        assert!(baked.track(0, node, "weights").is_some());
        let all = |pointer: &str| -> Vec<f32> {
            let primitives = list(&baked.json["meshes"][mesh]["primitives"]).iter();
            primitives.flat_map(|primitive| baked.floats(primitive.pointer(pointer).unwrap())).collect()
        };
        let names = baked.json["meshes"][mesh]["extras"]["targetNames"].clone();
        (names, all("/attributes/POSITION"), all("/targets/0/POSITION"))
    };
    let ((all, calm, anger), (rest, angry, _)) = (head("neutral"), head("angry.toml"));
    assert_eq!((all, rest), (json!(["Angry", "Surprised", "Sad"]), json!(["Surprised", "Sad"])));
    let size = anger.iter().fold(0.0, |most: f32, shift| most.max(shift.abs()));
    assert!(
        calm.iter()
            .zip(anger)
            .zip(angry)
            .all(|((calm, shift), angry)| (calm + shift - angry).abs() < 0.01 * size)
    );
}

#[test]
fn baking_a_baked_file_again_moves_nothing() {
    let (Some(clip), Some(folder)) = (shared(TEAPOT), shared("data/characters")) else { return };
    let desk = Desk::new();
    let files = [
        "kaykit/Rogue.glb",
        "rocketbox/Male_Adult_04.fbx",
        "vrm/Godette_vrm_v4.vrm",
        "kenney_fbx/characterMedium.fbx",
    ];
    let files = files.map(|name| format!("{folder}/{name}"));
    for (character, body) in
        files.iter().map(String::as_str).chain(["adult"]).zip(["big-head", "sumo"].into_iter().cycle())
    {
        desk.bake("one.glb", &[&clip, "--character", character, "--body", body, "--from", "8", "--to", "9"]);
        desk.bake("two.glb", &["one.glb", "--character", "one.glb", "--correction", "off"]);
        let [one, two] = ["one.glb", "two.glb"].map(|name| played(desk.path(name)));
        let moved = one.iter().zip(&two).map(|(one, two)| one.distance(*two)).fold(0.0, f32::max);
        println!("{character}: {:.5} mm", moved * 1000.0);
        assert!(one.len() == two.len() && moved < 1e-4, "{character}: {moved} m");
        let [one, two] = ["one.glb", "two.glb"].map(|name| Glb::new(&desk.read(name)));
        assert_eq!(hierarchy(&one), hierarchy(&two));
        assert!(one.place("rightHand", 0.5).distance(two.place("rightHand", 0.5)) < 1e-4, "{character}");
    }
}

#[test]
fn the_animation_alone_has_the_same_tracks_and_several_clips_share_a_file() {
    let desk = Desk::new();
    let both = ["wave", "clap", "--body", "sumo", "--correction", "slots"];
    let (whole, alone) =
        (desk.bake("a.glb", &both), desk.bake("b.glb", &[&both[..], &["--animation-only"]].concat()));
    validate(&[desk.path("a.glb"), desk.path("b.glb")]);
    assert_eq!(alone.names("animations"), ["wave", "clap"]);
    assert!(["meshes", "materials", "images"].iter().all(|list| alone.json.get(list).is_none()));
    let track = |glb: &Glb| glb.track(1, glb.role("leftLowerArm"), "rotation").unwrap();
    assert!(track(&alone) == track(&whole));
    desk.refused(
        &["bake", "wave", "--body", "sumo", "--body", "pear", "--out", "c.glb"],
        &["one body", "folder"],
    );
}

#[test]
fn a_folder_is_baked_for_several_bodies_despite_a_bad_clip() {
    let desk = Desk::new();
    desk.write("clips/more/broken.bvh", "HIERARCHY");
    desk.bake(
        "clips/more/hips.glb",
        &["hands-on-hips", "--to", "1", "--correction", "off", "--animation-only"],
    );
    desk.bake("clips/moves.glb", &["wave", "clap", "--to", "0.5", "--correction", "off", "--animation-only"]);
    let args =
        ["bake", "clips", "--body", "sumo", "--body", "random:3", "--animation-only", "--out", "clips/baked"];
    // The second run must not take the first one's results for clips.
    for run in [desk.run(&args), desk.run(&args)] {
        assert!(
            run.status == Some(2) && run.err.contains("broken.bvh") && run.out.lines().count() == 6,
            "{run:#?}"
        );
    }
    let expected = ["random-3", "sumo"].map(|body| {
        ["more/hips", "moves/clap", "moves/wave"]
            .map(|clip| desk.path(&format!("clips/baked/{body}/{clip}.glb")))
    });
    assert_eq!(files_under(desk.path("clips/baked")), expected.concat());
    desk.bake("one.glb", &["clips/more/hips.glb", "--body", "sumo", "--animation-only"]);
    assert!(desk.read("one.glb") == desk.read("clips/baked/sumo/more/hips.glb"));
}

#[test]
fn markup_and_slots_travel_in_extras_and_come_back() {
    let desk = Desk::new();
    desk.bake("wave.glb", &["wave", "--correction", "off", "--animation-only"]);
    let length = Clip::built_in("wave").unwrap().duration();
    let take =
        "left = [{ slot = 'holster', from = 0.1, to = 0.9 }]\nevents = [{ name = 'hello', at = 0.75 }]";
    desk.write("wave.markup.toml", format!("format = 1\n[take.wave]\nlength = {length}\n{take}"));
    desk.write("own.toml", "format = 1\n[slots]\nholster = { position = [0.16, 0.85, 0.03], zone = 0.3 }");
    let args = ["wave.glb", "--slots-file", "own.toml", "--body", "sumo", "--wear", "puffer", "--extras"];
    let baked = desk.bake("out.glb", &args);
    validate(&[desk.path("out.glb")]);
    assert_eq!(
        Markup::load(desk.path("out.glb"), "wave"),
        Markup::load(desk.path("wave.markup.toml"), "wave")
    );

    let character = Character::load(desk.path("out.glb")).unwrap();
    let body = Body::new(&character, &Shape::default()).unwrap();
    let slots = baked.json["scenes"][0]["extras"]["akimbo_slots"]["slots"].as_object().unwrap();
    for name in ["holster", "hip.side.left", "mouth"] {
        let stated: Vec3 = serde_json::from_value(slots[name]["position"].clone()).unwrap();
        let found = Vec3::from(Frame::new(&character).slot(&body, name).unwrap());
        assert!(found.distance(stated) < 0.002, "{name}: {found} for {stated}");
    }
    let again = desk.bake("again.glb", &["out.glb", "--character", "out.glb", "--from", "0.5", "--extras"]);
    let markup = &again.json["animations"][0]["extras"]["akimbo_markup"];
    assert_eq!((&markup["left"][0]["slot"], &markup["left"][0]["from"]), (&json!("holster"), &json!(0.0)));
    assert_eq!(markup["events"], json!([{ "name": "hello", "at": 0.25 }]));

    let mut damaged = baked;
    damaged.json["animations"][0]["extras"]["akimbo_markup"]["left"][0]["weight"] = json!(7);
    desk.write("bad.glb", damaged.to_bytes());
    desk.refused(&["bake", "bad.glb", "--out", "b.glb"], &["bad.glb", "extras.akimbo_markup", "weight is 7"]);
}

#[test]
fn a_vrm_is_written_only_of_a_vrm_and_a_bake_warns_of_takes_that_it_leaves_out() {
    let (Some(vrm), Some(rogue)) = (shared("data/characters/vrm/Godette_vrm_v4.vrm"), shared(ROGUE)) else {
        return;
    };
    let (desk, original) = (Desk::new(), Glb::new(&std::fs::read(&vrm).unwrap()));
    let baked = desk.bake("a.vrm", &["wave", "--character", &vrm, "--body", "pear", "--to", "1"]);
    validate(&[desk.path("a.vrm")]);
    assert_eq!(
        (&baked.json["extensions"], hierarchy(&baked)),
        (&original.json["extensions"], hierarchy(&original))
    );
    desk.refused(&["bake", "wave", "--out", "b.vrm"], &["b.vrm", "is no VRM", ".glb"]);
    let run = desk.ok(&["bake", "wave", "--character", &rogue, "--correction", "off", "--out", "c.glb"]);
    assert!(run.err.contains("Rogue.glb, its own takes are left out"), "{run:#?}");
}
