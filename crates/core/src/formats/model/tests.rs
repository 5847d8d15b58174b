use std::sync::LazyLock;

use super::*;
use crate::Result;

fn library() -> &'static Library {
    static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
        let folder = akimbo_testing::root("assets/life");
        let paths = std::fs::read_dir(folder.join("models")).unwrap().map(|entry| entry.unwrap().path());
        let files: Vec<_> = paths.map(|path| (std::fs::read(&path).unwrap(), path)).collect();
        let style = std::fs::read(folder.join("scenery/style.toml")).unwrap();
        Library::new(&style, files.iter().map(|(bytes, path)| (path.as_path(), bytes.as_slice()))).unwrap()
    });
    &LIBRARY
}

fn parsed(shapes: &str) -> Result<Model> {
    shapes::parse(&format!("format = 1\nshapes = [\n{shapes}\n]"), &library().style, &mut |name| {
        library().model(name, None)
    })
}

#[test]
fn every_built_in_model_loads_and_is_light() {
    let names = library().names().collect::<Vec<_>>();
    assert!(names.len() >= 60);
    for name in names {
        let model = library().model(name, None).unwrap_or_else(|error| panic!("{error}"));
        assert!(model.triangle_count() < 3000, "{name}: {}", model.triangle_count());
        assert!(
            model.still.vertices.iter().all(|v| v.position.is_finite() && v.normal.is_normalized()),
            "{name}"
        );
    }
}

#[test]
fn copies_repeat_mirror_and_take_colours_in_turn() {
    let shape = r##"{ box = [10, 20, 10], at = [20, 5, 0], repeat = [2, 30, 0, 0], mirror = "x", color = "#ff0000 #0000ff" }"##;
    let still = parsed(shape).unwrap().still;
    let [least, most] = still.extent();
    assert!(
        least.abs_diff_eq(Vec3::new(-0.55, 0.05, -0.05), 1e-5)
            && most.abs_diff_eq(Vec3::new(0.55, 0.25, 0.05), 1e-5)
    );
    assert_eq!(still.triangle_count(), 4 * 12);
    assert!(still.vertices.iter().all(|v| (v.paint.color == [0, 0, 255]) == (v.position.x.abs() > 0.35)));
}

#[test]
fn a_door_is_part_of_the_shut_model_and_turns_about_its_hinge() {
    let with = |door: &str| {
        let text = format!("format = 1\nshapes = [{{ box = [80, 80, 40], color = 'oak' }}]\n[door]\n{door}");
        shapes::parse(&text, &library().style, &mut |name| library().model(name, None))
    };
    let leaf = "shapes = [{ box = [80, 80, 2], at = [0, 0, 21], color = 'red' }]\nhandle = [40, 50, 20]";
    let model = with(&format!("{leaf}\nhinge = [-40, 0, 20]\nturn = [0, -90, 0]")).unwrap();
    let door = model.door.unwrap();
    assert_eq!([&model.still, &door.frame, &door.leaf].map(|part| part.triangle_count()), [24, 12, 12]);
    assert!(door.opened(1.0).transform_point3(door.handle).abs_diff_eq(Vec3::new(-0.4, 0.5, 1.0), 1e-5));
    let curtain = with(&format!("{leaf}\nhinge = [-40, 0, 20]\nstretch = [3, 1, 1]")).unwrap().door.unwrap();
    assert!(curtain.opened(0.5).transform_point3(door.handle).abs_diff_eq(Vec3::new(1.2, 0.5, 0.2), 1e-5));
    for (door, cause) in [
        (leaf.to_owned(), "nothing that moves"),
        (format!("{leaf}\nslide = [nan, 0, 0]"), "range"),
        (format!("{leaf}\nstretch = [2, 0, 1]"), "range"),
    ] {
        let error = with(&door).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("line 3"), "{error}");
    }
}

#[test]
fn a_bad_shape_is_reported_at_its_line() {
    for (shape, cause) in [
        (r#"{ ball = 3, color = "oka" }"#, "unknown colour"),
        ("{ ball = 3 }", "no colour"),
        (r#"{ ball = nan, color = "oak" }"#, "out of range"),
        (r#"{ ball = 3, box = [1, 1, 1], color = "oak" }"#, "of several"),
        (r#"{ cylinder = [3], color = "oak" }"#, "two or three"),
        (r#"{ ball = 3, ring = 900000, color = "oak" }"#, "over the limit"),
        (r#"{ model = "soffa" }"#, "unknown model"),
        (r#"{ bal = 3, color = "oak" }"#, "unknown field"),
    ] {
        let error = parsed(&format!("{{ ball = 1, color = \"oak\" }},\n{shape}")).unwrap_err().to_string();
        assert!(error.starts_with("line 4") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_folders_model_comes_first_and_may_not_hold_itself() {
    let folder = tempfile::tempdir().unwrap();
    let models = folder.path().join("models");
    std::fs::create_dir(&models).unwrap();
    std::fs::copy(akimbo_testing::root("tests/formats/1.model.toml"), models.join("sofa.toml")).unwrap();
    std::fs::write(models.join("loop.toml"), "format = 1\nshapes = [{ model = \"loop\" }]").unwrap();
    let own = library().model("sofa", Some((folder.path(), &Default::default()))).unwrap();
    assert_eq!((own.lamps.len(), own.effects.len()), (1, 3));
    assert!(
        library()
            .model("loop", Some((folder.path(), &Default::default())))
            .unwrap_err()
            .cause()
            .contains("models within models")
    );
}

#[test]
fn a_gltf_model_is_fitted_to_its_footprint_or_height() {
    let Some(folder) = akimbo_testing::shared("data/furniture") else { return };
    let sofa = library().model("loungeSofa.glb", Some((&folder, &Default::default()))).unwrap();
    let [least, most] = sofa.clone().fitted(Vec2::new(2.0, 1.0), None).still.extent();
    assert!(least.y.abs() < 1e-5 && (most.x - 0.94).abs() < 1e-4 && most.z <= 0.44, "{most}");
    let [_, most] = sofa.fitted(Vec2::ONE, Some(0.8)).still.extent();
    assert!((most.y - 0.8).abs() < 1e-4 && most.x < 0.4401, "{most}");
}
