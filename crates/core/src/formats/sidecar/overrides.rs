//! What a character file says in place of a guess.

use std::path::PathBuf;

use akimbo_testing::shared;
use serde_json::{Value, json};

use super::{SliderTable, setup};
use crate::formats::file;
use crate::rig::{Role, Side};
use crate::{Animation, Body, Character, Clip, Frame, Pose, Result, Shape};

/// A copy of one of the shared characters, with a character file beside it.
struct Desk(tempfile::TempDir, PathBuf);

impl Desk {
    fn new(model: &str) -> Option<Self> {
        let (folder, source) = (tempfile::tempdir().unwrap(), shared(&format!("data/characters/{model}"))?);
        let path = folder.path().join("my hérø").with_extension(source.extension().unwrap());
        std::fs::write(&path, file::read(&source).unwrap()).unwrap();
        Some(Self(folder, path))
    }

    fn load(&self, text: &str) -> Result<Character> {
        std::fs::write(self.1.with_extension("character.toml"), format!("format = 1\n{text}")).unwrap();
        Character::load(&self.1)
    }
}

fn joint_of(skeleton: &crate::rig::Skeleton, role: Role) -> Option<&str> {
    skeleton.role(role).map(|joint| &*skeleton.joint(joint).name)
}

#[test]
fn roles_and_height_replace_the_guess_for_the_character_and_for_its_own_clips() {
    let Some(desk) = Desk::new("kaykit/Rogue.glb") else { return };
    let rogue = desk.load("height = 1.2\n[roles]\nLEFTHAND = \"Wrist.L\"\nleftToes = \"\"").unwrap();
    let skeleton = rogue.skeleton();
    assert_eq!(
        [Role::Hand(Side::Left), Role::Toes(Side::Left)].map(|role| joint_of(skeleton, role)),
        [Some("wrist.l"), None]
    );
    assert!((rogue.neutral_points().iter().map(|point| point.y).fold(0.0, f32::max) - 1.2).abs() < 0.02);
    assert_eq!(Clip::load(&desk.1, Some("Idle")).unwrap().skeleton, *skeleton);
    assert_eq!(Character::load(desk.1.with_extension("character.toml")).unwrap().skeleton(), skeleton);
}

#[test]
fn each_slip_is_named_with_the_nearest_right_word() {
    let Some(desk) = Desk::new("kenney_fbx/characterMedium.fbx") else { return };
    for (text, expected) in [
        ("hieght = 2", "did you mean `height`?"),
        ("roles.leftHnad = \"LeftHand\"", "did you mean `leftHand`?"),
        (
            "roles.leftHand = \"LetfHand\"",
            "character.toml: role `leftHand`: unknown joint `LetfHand`\n  help: did you mean `LeftHand`?",
        ),
        ("roles.leftHand = \"RightHandIndex1\"", "does not hang from `LeftForeArm`"),
        ("roles = { neck = \"Head\", head = \"Head\" }", "give each joint one role"),
        ("garments = [\"charcterMedium\"]", "did you mean `characterMedium`?"),
        ("garments = [\"characterMedium\"]", "no mesh is left for the body"),
        ("clips_made_on = \"atlete\"", "did you mean `athlete`?"),
        ("up = \"Y\"\nforward = \"-y\"", "along one axis"),
        ("up = \"north\"", "is not one of +X"),
        ("height = 180", "give it in metres"),
        ("textures.skin = \"../skin.png\"", "outside its own folder"),
        ("model = \"../other.glb\"", "outside its own folder"),
    ] {
        let error = desk.load(text).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_texture_colours_a_material_that_the_model_leaves_plain() {
    let Some(desk) = Desk::new("kenney_fbx/characterMedium.fbx") else { return };
    image::RgbaImage::new(2, 2).save(desk.0.path().join("skin.png")).unwrap();
    let painted = desk.load("textures.skin = \"skin.png\"").unwrap();
    assert!(painted.data().meshes[0].sections[0].material.texture().is_some());
}

#[test]
fn a_mesh_that_is_a_garment_is_worn_where_it_was_modelled_and_may_come_off() {
    let Some(desk) = Desk::new("kaykit/Rogue.glb") else { return };
    let cape = |character: &Character, shape: &Shape| {
        let meshes = Body::new(character, shape).unwrap().meshes();
        meshes.into_iter().find(|shaped| shaped.mesh.name == "Rogue_Cape")
    };
    let modelled = cape(&desk.load("").unwrap(), &Shape::default()).unwrap();
    let worn = cape(&desk.load("garments = [\"Rogue_Cape\"]").unwrap(), &Shape::default()).unwrap();
    assert!(worn.is_garment && !modelled.is_garment);
    assert!(worn.positions.iter().zip(&modelled.positions).all(|(a, b)| a.distance(*b) < 1e-3));
    let optional = desk.load("garments = [\"Rogue_Cape\"]\nalways_worn = []").unwrap();
    assert!(
        cape(&optional, &Shape::default()).is_none()
            && cape(&optional, &Shape::default().wearing("Rogue_Cape")).is_some()
    );
}

#[test]
fn only_the_morphs_that_are_listed_are_sliders() {
    let Some(desk) = Desk::new("robot/RobotExpressive.glb") else { return };
    let has = |text: &str, name: &str| desk.load(text).unwrap().slider_names().any(|known| known == name);
    let listed = "sliders = [{ name = \"temper\", morph = \"Angry\", range = [0, 1] }]";
    assert!(has("", "Sad") && has(listed, "temper") && has(listed, "weight"));
    assert!(!has(listed, "Sad") && !has("sliders = []", "Sad"));
}

#[test]
fn the_body_that_the_clips_were_made_on_is_not_corrected_and_the_others_keep_their_shapes() {
    let Some(desk) = Desk::new("mesh2motion/human-male.glb") else { return };
    let (usual, heavy) = (desk.load("").unwrap(), desk.load("clips_made_on = \"sumo\"").unwrap());
    let body =
        |character: &Character, name: &str| Body::new(character, &character.preset(name).unwrap()).unwrap();
    for name in ["neutral", "sumo", "wispy"] {
        let [a, b] =
            [&usual, &heavy].map(|character| body(character, name).meshes().swap_remove(0).positions);
        assert!(a.iter().zip(&b).all(|(a, b)| a.distance(*b) < 1e-4), "{name}");
    }
    let (clip, markup) =
        (Clip::built_in("hands-on-hips").unwrap(), crate::Markup::built_in("hands-on-hips").unwrap());
    // On the model's own skeleton, as its own clips are.
    let clip = Animation::new(&usual, &clip, None).unwrap().clip().clone();
    let shift = |character: &Character, name: &str| {
        let (body, animation) =
            (body(character, name), Animation::new(character, &clip, Some(&markup)).unwrap());
        let (mut pose, mut frame) = (Pose::new(character), Frame::new(character));
        animation.sample(2.0, &mut pose);
        frame.solve(&body, &pose);
        let corrected = frame.slot(&body, "palm.left").unwrap()[0];
        frame.solve_uncorrected(&body, &pose);
        corrected - frame.slot(&body, "palm.left").unwrap()[0]
    };
    let shifts = [shift(&usual, "sumo"), shift(&heavy, "sumo"), shift(&heavy, "neutral")];
    assert!(shifts[0] > 0.01 && shifts[1].abs() < 0.001 && shifts[2] < -0.01, "{shifts:?}");
}

#[test]
fn a_set_up_is_written_among_the_files_other_keys_and_comments_and_reads_back() {
    let old = b"format = 1 # ours\r\nsliders = [\r\n  { name = \"fat\", group = \"build\" }, # keep\r\n]\r\n[presets.a]\r\n";
    let path = std::path::Path::new("a.character.toml");
    let (mut new, _) = setup(path, old, None, &Default::default()).unwrap();
    assert_eq!(new.rewrite(Some(old)).unwrap().as_bytes(), old);
    new.roles.extend([(Role::Head, Some("j7".to_owned())), (Role::Jaw, None)]);
    (new.height, new.up, new.garments) = (Some(1.5), super::Axis::all().last(), vec!["Hat".to_owned()]);
    let added = SliderTable {
        name: "grin".to_owned(),
        morph: Some("m1".to_owned()),
        range: Some([0.0, 1.0]),
        ..SliderTable::default()
    };
    new.sliders.get_or_insert_default().push(added);
    let text = new.rewrite(Some(old)).unwrap();
    assert_eq!(setup(path, text.as_bytes(), None, &Default::default()).unwrap().0, new);
    assert!(["# ours\r\n", "# keep", "[presets.a]"].iter().all(|kept| text.contains(kept)), "{text}");
}

#[test]
fn feet_on_the_root_are_hung_from_the_legs_and_move_as_they_were_keyed() {
    let Some(source) = shared("data/gltf/samples/RiggedFigure/glTF-Embedded/RiggedFigure.gltf") else {
        return;
    };
    let folder = tempfile::tempdir().unwrap();
    let whole = Character::load(&source).unwrap();
    let [shin, foot] =
        [Role::LowerLeg, Role::Foot].map(|role| joint_of(whole.skeleton(), role(Side::Left)).unwrap());
    let mut gltf: Value = serde_json::from_slice(&file::read(&source).unwrap()).unwrap();
    let nodes = gltf["nodes"].as_array_mut().unwrap();
    let index = json!(nodes.iter().position(|node| node["name"] == foot).unwrap());
    for children in nodes.iter_mut().filter_map(|node| node.get_mut("children")?.as_array_mut()) {
        children.retain(|child| *child != index);
    }
    nodes[0]["children"].as_array_mut().unwrap().push(index);
    let path = folder.path().join("loose.gltf");
    std::fs::write(&path, gltf.to_string()).unwrap();
    let keyed = Clip::load(&path, None).unwrap();
    std::fs::write(
        path.with_extension("character.toml"),
        format!("format = 1\nroles = {{ leftLowerLeg = \"{shin}\", leftFoot = \"{foot}\" }}"),
    )
    .unwrap();
    let (character, clip) = (Character::load(&path).unwrap(), Clip::load(&path, None).unwrap());
    assert!(character.humanoid().is_some());
    let place = |clip: &Clip| {
        clip.skeleton.to_model(&clip.pose_at(clip.duration()))[clip.skeleton.find(foot).unwrap().index()]
            .translation
    };
    assert!(clip.skeleton == *character.skeleton() && place(&clip).distance(place(&keyed)) < 1e-4);
}
