use std::path::PathBuf;

use akimbo_testing::shared;
use glam::Vec3;

use crate::body::MapKind;
use crate::motion::retarget;
use crate::{Character, Clip};

fn arm() -> PathBuf {
    akimbo_testing::root("tests/formats/arm.fbx")
}

#[test]
fn units_axes_and_pre_rotations_give_the_pose_that_was_keyed() {
    let (character, clip) = (Character::load(arm()).unwrap(), Clip::load(arm(), Some("flex")).unwrap());
    assert_eq!((clip.name(), clip.duration(), clip.rate), ("Rig|Flex", 1.0, 30.0));
    let (skeleton, mesh) = (character.skeleton(), &character.data().meshes[0]);
    let forearm = skeleton.find("rig:Fore Arm").unwrap();
    let cuff = mesh.positions.iter().position(|at| at.distance(Vec3::new(0.3, 1.0, -0.2)) < 1e-5).unwrap();
    assert_eq!(mesh.influences[cuff].owner(), forearm);
    let posed = |time: f32| {
        let skin = skeleton.to_model(&clip.pose_at(time))[forearm.index()]
            * skeleton.rest_model()[forearm.index()].inverse();
        skin.transform_point3(mesh.positions[cuff])
    };
    assert!(posed(0.0).distance(mesh.positions[cuff]) < 1e-5);
    assert!(posed(1.0).distance(Vec3::new(0.5, 1.0, 0.0)) < 1e-5, "{}", posed(1.0));
}

#[test]
fn a_blend_shape_is_a_morph_target_with_its_curve() {
    let (character, clip) = (Character::load(arm()).unwrap(), Clip::load(arm(), None).unwrap());
    let morph = &character.data().meshes[0].morphs[0];
    assert!(morph.name == "bulge" && morph.shifts[0].1.distance(Vec3::Y * 0.05) < 1e-6);
    assert!(clip.morphs[0].0 == "bulge" && (clip.morphs[0].1.sample(0.5) - 0.5).abs() < 1e-4);
    assert_eq!(clip.warnings(), [""; 0], "the empty take is left out");
}

#[test]
fn a_texture_is_sought_by_its_bare_name_and_never_outside_the_folder() {
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("model/ARM.FBX");
    let paint = |name: &str| {
        std::fs::create_dir_all(home.path().join(name).parent().unwrap()).unwrap();
        image::RgbaImage::new(2, 2)
            .save_with_format(home.path().join(name), image::ImageFormat::Png)
            .unwrap();
    };
    paint("model/unused.png");
    paint("maps/cloth.tga");
    std::fs::copy(arm(), &path).unwrap();
    let material = |character: &Character| character.data().meshes[0].sections[0].material.clone();
    let bare = Character::load(&path).unwrap();
    assert!(bare.warnings()[0].contains("`cloth.tga`, which is missing"));
    assert!(material(&bare).texture().is_none() && material(&bare).color[0] > 0.5);
    paint("model/textures/cloth.png");
    assert!(material(&Character::load(&path).unwrap()).texture().is_some());
}

#[test]
fn a_clip_without_a_mesh_plays_on_its_own_rig_as_it_was_keyed_and_on_the_cast() {
    let Some(folder) = shared("data/characters/kenney_fbx") else { return };
    let (own, adult) =
        (Character::load(folder.join("characterMedium.fbx")).unwrap(), Character::built_in("adult").unwrap());
    let run = Clip::load(folder.join("run.fbx"), None).unwrap();
    assert_eq!(run.name(), "Root|Run");
    assert!(own.skeleton().position(own.skeleton().find("Hips").unwrap()).x.abs() < 1e-3);
    let rotation = |clip: &Clip| clip.joints[clip.skeleton.find("LeftLeg").unwrap().index()].rotation.clone();
    assert_eq!(rotation(&retarget(&run, own.skeleton()).unwrap()), rotation(&run));
    let played = retarget(&run, adult.skeleton()).unwrap();
    for &time in played.frame_times().iter() {
        let lowest =
            adult.skeleton().to_model(&played.pose_at(time)).into_iter().map(|joint| joint.translation.y);
        assert!(lowest.fold(f32::MAX, f32::min) > -0.03, "at {time} s");
    }
}

#[test]
fn maps_in_tga_files_are_drawn_and_become_pngs_in_a_bake() {
    let home = tempfile::tempdir().unwrap();
    let one_red_pixel = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 0, 0, 255];
    std::fs::write(home.path().join("cloth.tga"), one_red_pixel).unwrap();
    let links =
        ["NormalMap", "SpecularColor", "EmissiveColor"].map(|map| format!("C: \"OP\",12,11, \"{map}\"\n"));
    let text = std::fs::read_to_string(arm()).unwrap().replace("lambert", "phong");
    let text = text.replace("Connections:  {\n", &format!("Connections:  {{\n{}", links.concat()));
    std::fs::write(home.path().join("arm.fbx"), text).unwrap();
    let character = Character::load(home.path().join("arm.fbx")).unwrap();
    let material = &character.data().meshes[0].sections[0].material;
    for kind in [MapKind::Color, MapKind::Normal, MapKind::Specular, MapKind::Emissive] {
        assert_eq!(material.map(kind).unwrap().texture.pixels().unwrap().as_raw(), &[255, 0, 0, 255]);
    }
    let kept = &character.data().origin.contents.as_ref().unwrap().images[0];
    assert_eq!(kept.media_type, "image/png");
    assert_eq!(image::load_from_memory(&kept.bytes).unwrap().into_rgb8().into_raw(), [255, 0, 0]);
}

/// The arm, with each of these texts replaced by the next.
fn edited_arm(edits: &[(&str, &str)]) -> Character {
    let text = std::fs::read_to_string(arm()).unwrap();
    let text = edits.iter().fold(text, |text, (old, new)| text.replace(old, new));
    Character::from_bytes("arm.fbx", text.as_bytes()).unwrap()
}

#[test]
fn shape_keys_keep_their_dots_and_vertex_colours_become_linear() {
    let Some(path) = shared("cases/materials/vc.fbx") else { return };
    let character = Character::load(path).unwrap();
    assert!(character.morph_names().eq(["Heavy", "eye.blink.left", "mouth.smile.left"]));
    let colors = &character.data().meshes[0].colors;
    let is_right = |color: &[f32; 4]| Vec3::from_slice(color).abs_diff_eq(Vec3::new(0.2, 0.05, 0.01), 0.003);
    assert!(!colors.is_empty() && colors.iter().all(is_right), "{:?}", colors.first());
}

#[test]
fn a_stored_file_may_name_a_shape_key_by_its_last_word() {
    let Some(path) = shared("cases/materials/vc.fbx") else { return };
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("a.fbx");
    std::fs::copy(path, &model).unwrap();
    let shape = crate::Shape::default().with_slider("left", 0.5);
    let character = Character::load(&model).unwrap();
    let values = character.slider_names().zip(character.slider_values(&shape).unwrap());
    let moved: Vec<&str> = values.filter(|&(_, value)| value == 0.5).map(|(name, _)| name).collect();
    assert_eq!(moved, ["eye.blink.left", "mouth.smile.left"]);

    let text = "format = 1\n[[sliders]]\nname = 'wink'\nmorph = 'left'";
    std::fs::write(folder.path().join("a.character.toml"), text).unwrap();
    assert!(Character::load(&model).unwrap().morph_names().all(|name| name != "eye.blink.left"));
}

#[test]
fn only_a_deformers_name_is_taken_from_before_a_shapes() {
    for (channel, shape, wanted) in [
        ("shapes.up", "Mesh7", "up"),
        ("blendShape2.brow.up", "blendShape2.brow.up", "brow.up"),
        ("face.brow.up", "brow.up", "brow.up"),
        ("shapes.left", "shapes.left", "shapes.left"),
        ("brow.inner", "Mesh7", "brow.inner"),
    ] {
        let character =
            edited_arm(&[("shapes.bulge", channel), ("Geometry::bulge", &format!("Geometry::{shape}"))]);
        assert_eq!(character.morph_names().collect::<Vec<_>>(), [wanted]);
    }
}

#[test]
fn the_warning_of_a_missing_texture_names_its_material_and_no_file_that_has_no_name() {
    assert!(edited_arm(&[]).warnings()[0].starts_with("material `cloth`"));
    for path in ["", ".", "..\\maps\\"] {
        let character = edited_arm(&[("C:\\art\\maps\\cloth.tga", path), ("..\\maps\\cloth.tga", path)]);
        let warning = &character.warnings()[0];
        assert!(warning.starts_with("material `cloth`") && !warning.contains("the file `"), "{warning}");
    }
}
