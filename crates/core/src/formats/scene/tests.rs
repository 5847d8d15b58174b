//! Scene files, read, written and loaded.

use std::path::Path;

use glam::Vec3;

use super::{ObjectEntry, SceneFile};
use crate::contact::{Correction, Performance};
use crate::formats::builtin;
use crate::{Access, ErrorKind, Result};

const WAVE: &str = "[[actor]]\nclip = 'wave'\n";

fn parse(text: &str) -> Result<SceneFile> {
    SceneFile::parse(&format!("format = 1\n{text}"), Path::new("set/a.scene.toml"), &Access::default())
}

#[test]
fn the_sample_loads_and_keeps_its_comments() {
    let (path, access) = (akimbo_testing::root("tests/formats/1.scene.toml"), Access::default());
    let (text, mut file) =
        (std::fs::read_to_string(&path).unwrap(), SceneFile::find(&path, &access).unwrap());
    let loaded = file.load(&access).unwrap();
    let ([a, b], [stool, toy]) = (loaded.scene.actors(), loaded.scene.objects()) else { panic!("{file:?}") };
    assert_eq!((loaded.name.as_str(), &loaded.warnings[..]), ("1", &[][..]));
    assert_eq!((a.mark, a.body.shape().wear.last().unwrap().as_str()), (None, "coat"));
    assert_eq!(b.body.character().data().name, "child");
    let ahead = loaded.scene.placement(1).transform_point3(Vec3::Z);
    assert!(ahead.abs_diff_eq(Vec3::new(0.5, 0.0, 0.5), 1e-5), "{ahead}");
    assert_eq!((stool.name.as_str(), toy.placement.matrix3.y_axis.y), ("stool", 0.5));

    assert_eq!(file.rewrite(Some(text.as_bytes()), &path).unwrap(), text);
    file.recast("A", "wispy").unwrap();
    assert_eq!(file.rewrite(Some(text.as_bytes()), &path).unwrap(), text.replace("sumo", "wispy"));
}

#[test]
fn a_saved_scene_reads_the_same_from_another_folder() {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().canonicalize().unwrap();
    let mut file = SceneFile::pair(["lead.bvh", "follow.bvh"].map(|name| folder.join("mocap").join(name)));
    file.actors[1].turn = Some(180.0);
    file.objects.push(ObjectEntry { scale: 1.25, ..ObjectEntry::new("seat", "chair") });
    let path = folder.join("dance.scene.toml");
    file.save(&path).unwrap();
    assert!(
        std::fs::read_to_string(&path)
            .unwrap()
            .contains("\n\n[[actor]]\nname = \"b\"\nclip = \"mocap/follow.bvh\"\n")
    );
    let again = SceneFile::find(&path, &Access::default()).unwrap();
    assert_eq!((again.name(), again.actors, again.objects), ("dance".to_owned(), file.actors, file.objects));
}

#[test]
fn a_fault_names_its_line_and_its_cause() {
    let object = |keys: &str| format!("{WAVE}[[object]]\nmodel = 'chair'\n{keys}");
    for (text, words) in [
        (String::new(), "no actor"),
        (WAVE.repeat(5), "5 actors are over the limit of 4"),
        (format!("{WAVE}{WAVE}name = 'a'"), "line 4: two in the scene are named `a`"),
        (format!("{WAVE}bodi = 'sumo'"), "did you mean `body`"),
        (format!("{WAVE}at = [0, 0,5, 0]"), "decimal comma"),
        (format!("{WAVE}turn = nan"), "line 2: `at` or `turn` is not finite"),
        (format!("{WAVE}body = ' '"), "line 2: an entry is empty"),
        (object("scale = -1"), "line 4: the `scale` is -1"),
        (object("name = 'a'"), "line 4: two in the scene"),
    ] {
        let error = parse(&text).unwrap_err().to_string();
        assert!(error.starts_with("set/a.scene.toml: ") && error.contains(words), "{error}");
    }
    let error = parse(&format!("{WAVE}body = 'summo'")).unwrap().load(&Access::default()).unwrap_err();
    assert!(error.to_string().starts_with("set/a.scene.toml: actor `a`: unknown"), "{error}");
}

#[test]
fn no_entry_leads_out_of_the_folder() {
    for keys in [
        "character = '../a.glb'",
        "body = '../a.toml'",
        "wear = ['../a.glb']",
        "[[object]]\nmodel = '../a.glb'",
    ] {
        assert_eq!(parse(&format!("{WAVE}{keys}")).unwrap_err().kind(), ErrorKind::NotAllowed, "{keys}");
    }
    assert_eq!(parse("[[actor]]\nclip = '..\\a.bvh'").unwrap_err().kind(), ErrorKind::NotAllowed);
}

#[test]
fn what_two_share_is_loaded_once() {
    let chair = "[[object]]\nmodel = 'chair'\n";
    let file = parse(&format!("{WAVE}{WAVE}body = 'sumo'\n{chair}{chair}")).unwrap();
    let loaded = file.load(&Access::default()).unwrap();
    let [a, b] = loaded.scene.actors() else { panic!("{file:?}") };
    assert!(
        a.body.character().is(b.body.character()) && std::ptr::eq(a.animation.clip(), b.animation.clip())
    );
    assert_eq!(loaded.models[0].identity(), loaded.models[1].identity());
    assert_eq!(file.objects[1].name, "chair.2");
}

#[test]
fn a_model_keeps_its_origin_and_size_though_it_is_a_person_in_centimetres() {
    let Some(path) = akimbo_testing::shared("data/gltf/samples/RiggedFigure/glTF-Binary/RiggedFigure.glb")
    else {
        return;
    };
    let mut glb = gltf::Glb::from_slice(&std::fs::read(&path).unwrap())
        .map(|glb| gltf::Glb {
            header: glb.header,
            json: glb.json.into_owned().into(),
            bin: glb.bin.map(|bin| bin.into_owned().into()),
        })
        .unwrap();
    let mut json: serde_json::Value = serde_json::from_slice(&glb.json).unwrap();
    let top = serde_json::json!({ "children": json["scenes"][0]["nodes"], "scale": [100, 100, 100] });
    json["scenes"][0]["nodes"] = serde_json::json!([json["nodes"].as_array().unwrap().len()]);
    json["nodes"].as_array_mut().unwrap().push(top);
    glb.json = json.to_string().into_bytes().into();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("giant.glb"), glb.to_vec().unwrap()).unwrap();
    let top = |model: &Path| {
        let mut file = parse(WAVE).unwrap();
        file.objects.push(ObjectEntry::new("statue", &model.to_string_lossy()));
        let scene = file.load(&Access::default()).unwrap().scene;
        scene.objects()[0].mesh.triangles().as_flattened().iter().map(|corner| corner.y).fold(0.0, f32::max)
    };
    let ratio = top(&folder.path().join("giant.glb")) / top(&path);
    assert!((ratio - 100.0).abs() < 0.01, "{ratio}");
}

#[test]
fn markup_that_names_nobody_gets_a_warning() {
    let warnings = |count| {
        parse(&"[[actor]]\nclip = 'hug'\n".repeat(count)).unwrap().load(&Access::default()).unwrap().warnings
    };
    assert_eq!([1, 2, 3].map(|count| warnings(count).len()), [1, 0, 3]);
    assert!(warnings(1)[0].contains("the markup of `a` has a hand on `partner`"));
}

#[test]
fn another_character_comes_without_the_old_ones_body_and_clothes() {
    let mut file = parse(&format!("{WAVE}body = 'sumo'\nwear = ['coat']")).unwrap();
    let mut cast = |body| {
        file.recast("a", body).unwrap();
        let actor = &file.actors[0];
        format!("{} {} {:?}", actor.character, actor.body, actor.wear)
    };
    assert_eq!(cast("stout.toml"), "adult stout.toml [\"coat\"]");
    assert_eq!(cast("child"), "child neutral []");
    assert_eq!(cast("random:3"), "child random:3 []");
    assert_eq!(cast("hero.glb"), "hero.glb neutral []");
    assert_eq!(file.recast("z", "sumo").unwrap_err().kind(), ErrorKind::UnknownName);
}

#[test]
fn a_part_shows_what_the_whole_does_then_though_a_clip_is_shorter() {
    let text =
        ["sit", "walk", "sit-down"].map(|clip| format!("[[actor]]\nclip = '{clip}'\nturn = 0\n")).concat();
    let whole = parse(&text).unwrap().load(&Access::default()).unwrap();
    let part = whole.excerpt(3.1, 5.6).unwrap();
    assert!((part.scene.duration() - 2.5).abs() < 1e-4);
    let [wholes, parts] = [&whole, &part].map(|it| Performance::of_scene(&it.scene, Correction::Off));
    for (whole, part) in wholes.iter().zip(&parts) {
        let (mut whole, mut part) = (whole.player(), part.player());
        for time in [0.0, 0.9, 2.4] {
            let pairs = whole.at(3.1 + time).model().iter().zip(part.at(time).model());
            let worst = pairs.map(|(a, b)| a.translation.distance(b.translation)).fold(0.0, f32::max);
            assert!(worst < 0.01, "{worst} at {time}");
        }
    }
    assert!(
        [(2.0, 7.0), (-1.0, 2.0), (3.0, 2.0), (f32::NAN, 2.0)]
            .iter()
            .all(|&(from, to)| whole.excerpt(from, to).is_err())
    );
}

#[test]
fn every_built_in_scene_loads_with_no_warning_and_loops() {
    assert_eq!(builtin::scene_names(), ["hugging", "shaking-hands", "sitting"]);
    for name in builtin::scene_names() {
        let loaded = SceneFile::find(name.to_uppercase(), &Access::default())
            .unwrap()
            .load(&Access::default())
            .unwrap();
        assert!(SceneFile::is_scene(&name) && loaded.scene.is_loop() && loaded.warnings.is_empty(), "{name}");
    }
}
