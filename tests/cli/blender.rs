//! Blender, which shares no code with Akimbo, plays a baked file as Akimbo does.

use std::process::Command;

use akimbo::{Animation, Body, Character, Clip, Frame, Pose, tailor};
use glam::{Mat4, Vec3};

use crate::support::{Desk, TEAPOT, installed, shared};

const FRAMES: [u32; 3] = [0, 13, 30];

/// Prints, for each file and frame, the places of the bones that it is asked for, in glTF's axes.
const SCRIPT: &str = r#"
import bpy, json, numpy, sys
numpy.bool = bool  # Debian 12 has a NumPy that is newer than its importer
frames, files = json.loads(sys.argv[-1])
for path, bones in files:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = 30
    bpy.ops.import_scene.gltf(filepath=path)
    [rig] = [thing for thing in bpy.data.objects if thing.type == "ARMATURE"]
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        for bone in bones:
            x, y, z = rig.matrix_world @ rig.pose.bones[bone].head
            print("PLACE", json.dumps([x, z, -y]))
"#;

#[test]
fn blender_puts_the_hands_within_a_millimetre() {
    let (Some(clip), Some(folder), true) = (shared(TEAPOT), shared("data/characters"), installed("blender"))
    else {
        return;
    };
    let (desk, mut files, mut expected) = (Desk::new(), Vec::new(), Vec::new());
    let [rogue, kenney] =
        ["kaykit/Rogue.glb", "kenney_fbx/characterMedium.fbx"].map(|name| format!("{folder}/{name}"));
    for (name, given, flags) in [
        ("adult.glb", "adult", &[][..]),
        ("rogue.glb", &rogue, &[]),
        ("kenney.glb", &kenney, &[]),
        ("alone.glb", "adult", &["--animation-only"]),
    ] {
        let args = [&clip, "--character", given, "--body", "sumo", "--from", "8", "--to", "9"];
        let baked = desk.bake(name, &[&args, flags].concat());
        let hands = ["leftHand", "rightHand"].map(|role| baked.names("nodes")[baked.role(role)].to_owned());

        let character = Character::built_in(given).or_else(|_| Character::load(given)).unwrap();
        let body = Body::new(&character, &character.preset("sumo").unwrap()).unwrap();
        let whole = Animation::new(&character, &Clip::load(&clip, None).unwrap(), None).unwrap();
        let tailoring = tailor(&body, &whole.excerpt(8.0, 9.0).unwrap());
        let (mut pose, mut frame) = (Pose::new(&character), Frame::new(&character));
        for number in FRAMES {
            tailoring.sample(number as f32 / 30.0, 1.0, &mut pose);
            frame.solve(&body, &pose);
            for hand in &hands {
                let joint =
                    frame.joints().nth(character.joint_names().position(|name| name == hand).unwrap());
                expected.push((name, Mat4::from_cols_array_2d(&joint.unwrap()).w_axis.truncate()));
            }
        }
        files.push((desk.path(name), hands));
    }

    let job = serde_json::json!([FRAMES, files]).to_string();
    let flags = ["--background", "--factory-startup", "-noaudio", "--python-exit-code", "1", "--python-expr"];
    // Blender takes its Python's packages from beside the first one on the path, and Debian's must be that.
    let path = format!("/usr/bin:{}", std::env::var("PATH").unwrap());
    let output =
        Command::new("blender").env("PATH", path).args(flags).args([SCRIPT, "--", &job]).output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let places: Vec<[f32; 3]> =
        printed.lines().filter_map(|line| serde_json::from_str(line.strip_prefix("PLACE ")?).ok()).collect();
    assert_eq!(places.len(), expected.len(), "{printed}");
    for (place, (name, expected)) in places.into_iter().zip(expected) {
        let miss = expected.distance(Vec3::from(place));
        println!("{name}: {:.4} mm", miss * 1000.0);
        assert!(miss < 0.001, "{name}: Blender has a hand {miss} m away");
    }
}
