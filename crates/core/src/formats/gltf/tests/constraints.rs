//! Skin on VRM's helper joints.

use glam::{Affine3A, Quat, Vec3};
use serde_json::{Value, json};

use super::edited::{Edited, MAN, baked, checked, last_pose, performance, skinned};
use crate::contact::{Actor, Correction, Crowd, Performance};
use crate::rig::{Part, Segment, Side};
use crate::{Animation, Body, Clip, Frame, Pose};

const AIM: &str = "cases/skeletons/aim.vrm";

/// Adds a helper that rests as its `twin` does, under that one or under its parent.
fn add_helper(file: &mut Edited, name: &str, twin: &str, parent: &str, constraint: Value) -> usize {
    let extensions = json!({ "VRMC_node_constraint": { "specVersion": "1.0", "constraint": constraint } });
    let mut node = json!({ "name": name, "extensions": extensions });
    if twin != parent {
        for key in ["translation", "rotation"] {
            node[key] = file.node(twin)[key].clone();
        }
    }
    file.add(node, Some(file.find(parent)))
}

/// How far each of these joints has turned from its rest at the end of the file's take, in its own frame.
fn turns<const N: usize>(file: &Edited, names: [&str; N]) -> [Quat; N] {
    let character = file.character();
    let mut player = performance(&character, "neutral", &file.take(None), Correction::Off).1.player();
    let model = player.at(1.0).model();
    names.map(|name| {
        let joint = character.joint(name).unwrap().index();
        Quat::from_affine3a(&(character.skeleton().rest_model()[joint].inverse() * model[joint])).normalize()
    })
}

fn assert_near(found: Quat, wanted: Quat) {
    assert!(found.angle_between(wanted) < 5e-3, "{found}, not {wanted}");
}

#[test]
fn a_sleeve_that_aims_at_the_elbow_follows_the_corrected_arm_in_play_and_in_a_bake() {
    let (Some(file), Some(man)) = (Edited::open(AIM), Edited::open(MAN)) else { return };
    let (character, clip) =
        (file.character(), Clip::built_in("hands-on-hips").unwrap().excerpt(0.0, 2.0).unwrap());
    assert_eq!(character.warnings(), [""; 0]);
    let helper = character.joint("J_Aim_L_TopsUpperArm").unwrap();
    assert_eq!(character.humanoid().unwrap().part(helper), Part::Arm(Side::Left, Segment::Upper));
    let playing = performance(&character, "sumo", &clip, Correction::Full);
    let plain = performance(&man.character(), "sumo", &clip, Correction::Full);
    // The sleeve does not roll with the arm, so its skin is the plain man's turned about the bone.
    let from_elbow = |playing: &(Body, Performance)| {
        let elbow = playing.0.character().joint("lowerarm_l").unwrap();
        let elbow: Vec3 = playing.1.player().at(2.0).model()[elbow.index()].translation.into();
        let vertices =
            skinned(playing, 2.0).remove(0).into_iter().zip(&character.data().meshes[0].influences);
        let sleeve = vertices.filter(|(_, by)| by.owner() == helper && by.weights[0] > 0.99);
        sleeve.map(|(at, _)| at.distance(elbow)).collect::<Vec<f32>>()
    };
    let (found, wanted) = (from_elbow(&playing), from_elbow(&plain));
    let off = found.iter().zip(wanted).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
    assert!(found.len() > 10 && off < 0.005, "{off} m, of {} vertices", found.len());
    let aims = |sleeve: Affine3A, elbow: Affine3A| {
        sleeve.matrix3.y_axis.angle_between(elbow.translation - sleeve.translation) < 0.01
    };
    let model = playing.1.player().at(2.0).model().to_vec();
    assert!(aims(model[helper.index()], model[character.joint("lowerarm_l").unwrap().index()]));
    let bake = baked(&playing);
    let sleeve = last_pose(&bake, "J_Aim_L_TopsUpperArm")[0];
    assert!(
        aims(sleeve, last_pose(&bake, "lowerarm_l")[0]) && sleeve.abs_diff_eq(model[helper.index()], 1e-3)
    );
    let audit = checked(&character, "sumo", "hands-on-hips");
    assert!(
        audit.totals.touches_held > 20 && audit.findings.iter().all(|one| !one.kind.is_fault()),
        "{audit:?}"
    );
}

#[test]
fn each_kind_takes_its_part_of_the_turn_by_its_weight_and_after_the_helper_that_it_follows() {
    let Some(mut file) = Edited::open(AIM) else { return };
    let (arm, elbow, sleeve) = (file.find("upperarm_l"), file.find("lowerarm_l"), "J_Aim_L_TopsUpperArm");
    // The first follows the last, which the file lists after it.
    let last = file.list("nodes").len() + 4;
    for (name, parent, constraint) in [
        ("second", "clavicle_l", json!({ "rotation": { "source": last, "weight": 0.5 } })),
        ("whole", "clavicle_l", json!({ "rotation": { "source": arm } })),
        ("roll", "clavicle_l", json!({ "roll": { "source": arm, "rollAxis": "Y", "weight": 0.5 } })),
        (
            "half aim",
            "clavicle_l",
            json!({ "aim": { "source": elbow, "aimAxis": "PositiveY", "weight": 0.25 } }),
        ),
        ("part", "clavicle_l", json!({ "rotation": { "source": arm, "weight": 0.4 } })),
    ] {
        add_helper(&mut file, name, "upperarm_l", parent, constraint);
    }
    add_helper(&mut file, "cuff", sleeve, sleeve, json!({ "rotation": { "source": last - 2 } }));
    let (swing, roll) = (Quat::from_rotation_z(1.0), Quat::from_rotation_y(0.8));
    file.add_take(&[(arm, swing * roll)]);
    let share = |turn: Quat, share: f32| Quat::IDENTITY.slerp(turn, share);
    let wanted = [
        swing,
        swing * roll,
        share(roll, 0.5),
        share(swing, 0.25),
        share(swing * roll, 0.2),
        swing * share(roll, 0.5),
    ];
    for scale in [1.0, 100.0] {
        file.node("Armature")["scale"] = json!([scale, scale, scale]);
        let found = turns(&file, [sleeve, "whole", "roll", "half aim", "second", "cuff"]);
        found.into_iter().zip(wanted).for_each(|(found, wanted)| assert_near(found, wanted));
    }
}

#[test]
fn constraints_that_are_broken_or_in_a_loop_or_on_the_body_leave_the_pose_sound() {
    let Some(mut file) = Edited::open(AIM) else { return };
    let (arm, first) = (file.find("upperarm_l"), file.list("nodes").len());
    for constraint in [
        json!({ "rotation": { "source": first + 1 } }),
        json!({ "rotation": { "source": first } }),
        json!({ "aim": { "source": arm, "aimAxis": "NegativeX" } }),
        json!({ "aim": { "source": 9999, "aimAxis": "PositiveY" } }),
        json!({ "roll": { "source": arm, "rollAxis": "W", "weight": "all" } }),
        json!(7),
    ] {
        add_helper(&mut file, "helper", "upperarm_l", "clavicle_l", constraint);
    }
    file.node("upperarm_r")["extensions"] =
        json!({ "VRMC_node_constraint": { "constraint": { "rotation": { "source": arm } } } });
    file.add_take(&[(arm, Quat::from_rotation_z(1.0))]);
    turns(&file, ["helper", "upperarm_r"]).into_iter().for_each(|turn| assert_near(turn, Quat::IDENTITY));
    let playing = performance(&file.character(), "neutral", &file.take(None), Correction::Off);
    assert!(playing.1.player().at(1.0).model().iter().all(Affine3A::is_finite));
}

#[test]
fn a_crowd_turns_the_helpers_as_a_frame_does() {
    struct Waver(Body, Animation, Vec<Affine3A>);
    impl Actor for Waver {
        fn body(&self) -> &Body {
            &self.0
        }
        fn animate(&mut self, pose: &mut Pose, _: &mut Pose) {
            self.1.sample(1.0, pose);
        }
        fn receive(&mut self, _: &Pose, frame: &mut Frame) {
            self.2 = frame.model().to_vec();
        }
    }
    let Some(character) = Edited::open(AIM).as_ref().map(Edited::character) else { return };
    let (body, playing) =
        performance(&character, "pear", &Clip::built_in("wave").unwrap(), Correction::Slots);
    let mut actors = [Waver(body.clone(), playing.animation().clone(), Vec::new())];
    Crowd::new(&character).solve(&mut actors);
    let (mut pose, mut frame) = (Pose::new(&character), Frame::new(&character));
    playing.animation().sample(1.0, &mut pose);
    frame.solve(&body, &pose);
    assert!(frame.model().iter().zip(&actors[0].2).all(|(a, b)| a.abs_diff_eq(*b, 1e-3)));
    let [sleeve, arm] = ["J_Aim_R_TopsUpperArm", "upperarm_r"]
        .map(|name| actors[0].2[character.joint(name).unwrap().index()]);
    assert!(sleeve.transform_vector3(Vec3::X).angle_between(arm.transform_vector3(Vec3::X)) > 0.1);
}
