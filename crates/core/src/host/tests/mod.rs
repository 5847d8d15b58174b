//! A host's character, held against the one that its file gives.

mod engine;

use std::sync::OnceLock;

use glam::{Affine3A, Quat, Vec3};

use self::engine::Engine;
use super::*;
use crate::contact::Performance;
use crate::formats::gltf::Bake;
use crate::{Animation, Body, Clip, Correction, Frame, Live, Pose, Shape};

const HIPS: &str = "hands-on-hips";

/// The character's own nodes and meshes, with a built-in clip.
fn with_clip(character: &Character) -> Vec<u8> {
    let body = Body::new(character, &Shape::default()).unwrap();
    let animation = Animation::new(character, &Clip::built_in(HIPS).unwrap(), None).unwrap();
    Bake::default().glb(&body, &[(HIPS, &Performance::new(&body, &animation, Correction::Slots))]).unwrap()
}

fn adult() -> Engine {
    static FILE: OnceLock<Vec<u8>> = OnceLock::new();
    Engine::new(FILE.get_or_init(|| with_clip(&Character::built_in("adult").unwrap())))
}

fn sumo(rig: &HostRig) -> HostBody {
    HostBody::new(rig, &rig.character().preset("sumo").unwrap()).unwrap()
}

fn correct(engine: &mut Engine, corrector: &mut Corrector) {
    engine.nodes = corrector.correct(engine.nodes.iter().copied(), 1.0 / 30.0).unwrap().to_vec();
}

/// Plays a take on `sumo` through the host and through the file's own character, and holds every vertex within 1 mm.
fn agrees_with_its_file(name: &str, bytes: &[u8], take: &str) {
    let (mut engine, character) = (Engine::new(bytes), Character::from_bytes(name, bytes).unwrap());
    let (rig, skeleton) = (engine.builder().build().unwrap(), character.skeleton());
    assert_eq!(rig.character().skeleton().roles().iter().count(), skeleton.roles().iter().count(), "{name}");
    let (host_body, body) = (sumo(&rig), Body::new(&character, &character.preset("sumo").unwrap()).unwrap());
    let (clip, meshes) = (Clip::from_bytes(name, bytes, Some(take)).unwrap(), body.meshes());
    let hips = rig.node("hips").unwrap();
    let mut corrector = Corrector::new(&host_body);
    let (mut pose, mut frame, mut live) = (Pose::new(&character), Frame::new(&character), Live::new(&body));
    for tick in 0..(clip.duration * 30.0).min(45.0) as u16 {
        let time = f32::from(tick) / 30.0;
        engine.play(take, time);
        correct(&mut engine, &mut corrector);
        pose.set_locals(&character, clip.pose_at(time).into_iter());
        frame.solve(&body, &pose);
        live.correct(&mut frame, &pose, 1.0 / 30.0);
        if tick % 11 != 0 {
            continue;
        }
        let to_model = frame.model()[character.joint("hips").unwrap().index()] * engine.world(hips).inverse();
        let palette: Vec<Affine3A> = frame.palette(&body).collect();
        let own = meshes.iter().flat_map(|shaped| shaped.positions.iter().zip(&shaped.mesh.influences));
        let own = own.map(|(&at, by)| {
            by.iter().map(|(joint, weight)| palette[joint.index()].transform_point3(at) * weight).sum()
        });
        let (own, theirs): (Vec<Vec3>, _) = (own.collect(), engine.skinned(host_body.geometry()));
        assert_eq!(own.len(), theirs.len(), "{name}");
        let gaps =
            own.iter().zip(theirs).map(|(own, theirs)| own.distance(to_model.transform_point3(theirs)));
        let (vertex, worst) = gaps.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        assert!(worst < 1e-3, "{name} at {time}: vertex {vertex} is {worst} off");
    }
}

#[test]
fn other_makers_rigs_play_through_a_host_as_they_do_from_their_files() {
    let Some(folder) = akimbo_testing::shared("data/characters") else { return };
    // Props on bones, and feet on the root; a rigid robot, a hundred times too large, with no hands.
    for (file, take) in [("kaykit/Rogue.glb", "Walking_A"), ("robot/RobotExpressive.glb", "Dance")] {
        agrees_with_its_file(file, &std::fs::read(folder.join(file)).unwrap(), take);
    }
    for file in ["mesh2motion/human-male.glb", "vrm/Godette_vrm_v4.vrm"] {
        agrees_with_its_file(file, &with_clip(&Character::load(folder.join(file)).unwrap()), HIPS);
    }
}

/// Where the left wrist is after a second and a half on `sumo`.
fn wrist(mut engine: Engine, rig: &HostRig, level: Correction) -> Vec3 {
    let mut corrector = Corrector::new(&sumo(rig));
    corrector.set_correction(level);
    for tick in 0..45 {
        engine.play(HIPS, tick as f32 / 30.0);
        correct(&mut engine, &mut corrector);
    }
    engine.world(rig.node("leftHand").unwrap()).translation.into()
}

#[test]
fn centimetres_z_up_and_a_lift_off_the_floor_change_nothing() {
    let (plain, mut odd) = (adult(), adult());
    let rig = plain.builder().build().unwrap();
    let [off, slots, live] =
        [Correction::Off, Correction::Slots, Correction::Live].map(|level| wrist(adult(), &rig, level));
    assert!(slots.x > off.x + 0.03 && live.x > off.x + 0.03, "{off} {slots} {live}");

    let rotation = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
    let top = Transform { translation: Vec3::Z * 6.0, rotation, scale: Vec3::splat(100.0) };
    let count = odd.nodes.len();
    odd.parents.iter_mut().for_each(|parent| *parent = parent.or(Some(count)));
    odd.parents.push(None);
    odd.nodes.push(top);
    let rig = odd.builder().node("top", None, top).build().unwrap();
    let found = top.to_affine().inverse().transform_point3(wrist(odd, &rig, Correction::Live));
    assert!(found.distance(live) < 1e-3, "{found} {live}");
}

#[test]
fn the_order_in_which_an_engine_stores_vertices_and_triangles_moves_no_hand() {
    let mut shuffled = adult();
    shuffled.meshes.reverse();
    for mesh in &mut shuffled.meshes {
        let last = mesh.positions.len() as u32 - 1;
        let shifts = mesh.morphs.iter_mut().map(|morph| &mut morph.shifts);
        [&mut mesh.positions, &mut mesh.normals].into_iter().chain(shifts).for_each(|rows| rows.reverse());
        mesh.joints.as_chunks_mut::<4>().0.reverse();
        mesh.weights.as_chunks_mut::<4>().0.reverse();
        mesh.triangles =
            mesh.triangles.iter().rev().map(|&[a, b, c]| [last - b, last - c, last - a]).collect();
    }
    let [plain, shuffled] = [adult(), shuffled].map(|engine| {
        let rig = engine.builder().build().unwrap();
        wrist(engine, &rig, Correction::Live)
    });
    assert!(plain.distance(shuffled) < 1e-4, "{plain} {shuffled}");
}

#[test]
fn a_left_handed_host_gets_the_mirror_image() {
    let builders = [adult().builder(), adult().mirrored().builder().left_handed()];
    let bodies = builders.map(|builder| sumo(&builder.build().unwrap()));
    let (mut right, mut left) = (adult(), adult());
    [&mut right, &mut left].into_iter().for_each(|engine| engine.play(HIPS, 2.0));
    let mut left = left.mirrored();
    correct(&mut right, &mut Corrector::new(&bodies[0]));
    correct(&mut left, &mut Corrector::new(&bodies[1]));
    let pairs = right.skinned(bodies[0].geometry()).into_iter().zip(left.skinned(bodies[1].geometry()));
    let worst = pairs.map(|(right, left)| right.distance(left.with_x(-left.x))).fold(0.0, f32::max);
    assert!(worst < 1e-3, "{worst}");
    let [right, left] = bodies.each_ref().map(|body| Vec3::from(body.geometry()[0].normals[100]));
    assert!(right.distance(left.with_x(-left.x)) < 1e-3);
}

#[test]
fn the_neutral_body_has_the_hosts_own_arrays() {
    let engine = adult();
    let body = HostBody::new(&engine.builder().build().unwrap(), &Shape::default()).unwrap();
    for (mesh, shaped) in engine.meshes.iter().zip(body.geometry()) {
        assert_eq!(mesh.positions, shaped.positions);
        assert!(mesh.skin.iter().map(|(_, bind)| bind).eq(&shaped.inverse_binds));
        assert!(
            mesh.normals.iter().zip(&shaped.normals).all(|(&a, &b)| Vec3::from(a).distance(b.into()) < 1e-3)
        );
    }
}

#[test]
fn nodes_that_nothing_rewrites_are_corrected_once_and_can_be_restored_with_no_allocation() {
    let mut engine = adult();
    let mut corrector = Corrector::new(&sumo(&engine.builder().build().unwrap()));
    corrector.set_correction(Correction::Slots);
    engine.play(HIPS, 2.0);
    let keyed = engine.nodes.clone();
    correct(&mut engine, &mut corrector);
    let once = engine.nodes.clone();
    assert_ne!(once, keyed);
    (0..20).for_each(|_| correct(&mut engine, &mut corrector));
    assert_eq!(engine.nodes, once);

    corrector.set_correction(Correction::Live);
    let allocations = allocation_counter::measure(|| {
        let corrected = corrector.correct(once.iter().copied(), 0.02).unwrap();
        engine.nodes.copy_from_slice(corrected);
        assert_eq!(corrector.uncorrected(engine.nodes.iter().copied()).unwrap(), keyed);
    });
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn bad_arrays_and_poses_get_errors_that_name_the_cause() {
    type Fault = fn(&mut Engine);
    let faults: [(Fault, &str); 10] = [
        (|engine| engine.parents[3] = Some(9999), "its parent is node 9999"),
        (|engine| engine.parents[3] = Some(3), "loop"),
        (|engine| engine.nodes[3].scale.x = f32::NAN, "NaN"),
        (|engine| engine.meshes[0].node = 9999, "node 9999"),
        (|engine| engine.meshes[0].triangles[0][0] = u32::MAX, "a triangle uses vertex"),
        (|engine| engine.meshes[0].normals.truncate(5), "5 normals"),
        (|engine| engine.meshes[0].positions[0][0] = f32::INFINITY, "positions hold a NaN"),
        (|engine| engine.meshes[0].weights.truncate(5), "5 weights"),
        (|engine| engine.meshes[0].joints[0] = 9999, "joint 9999"),
        (|engine| engine.meshes.clear(), "no triangles"),
    ];
    for (fault, cause) in faults {
        let mut engine = adult();
        fault(&mut engine);
        let error = engine.builder().build().unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    let mut engine = adult();
    assert!(engine.builder().role("leftWing", "hips").build().unwrap_err().cause().contains("leftWing"));
    let [rig, other] = [(); 2].map(|()| engine.builder().build().unwrap());
    assert!(HostBody::new(&rig, &Shape::default().wearing("coat")).unwrap_err().cause().contains("coat"));
    let mut corrector = Corrector::new(&sumo(&rig));
    assert!(corrector.set_body(&sumo(&other)).is_err());
    assert!(
        corrector.correct(engine.nodes[1..].iter().copied(), 0.1).unwrap_err().cause().contains("transforms")
    );
    engine.nodes[5].translation.y = f32::NAN;
    assert!(corrector.correct(engine.nodes.iter().copied(), 0.1).unwrap_err().cause().contains("node 5"));
}

#[test]
fn the_neutral_body_plays_as_keyed_unless_it_is_to_be_cleaned() {
    let mut engine = adult();
    let rig = engine.builder().build().unwrap();
    let (body, hand) = (HostBody::new(&rig, &Shape::default()).unwrap(), rig.node("leftHand").unwrap());
    let moved = [false, true].map(|cleans| {
        let mut corrector = Corrector::new(&body);
        corrector.set_clean(cleans);
        engine.play(HIPS, 2.0);
        // The arm is pushed into the body.
        engine.nodes[rig.node("leftUpperArm").unwrap()].rotation = Quat::from_rotation_z(-1.2);
        let keyed = engine.world(hand).translation;
        correct(&mut engine, &mut corrector);
        keyed.distance(engine.world(hand).translation)
    });
    assert!(moved[0] < 1e-4 && moved[1] > 0.01, "{moved:?}");
}

#[test]
fn springs_feel_the_engine_move_the_character_and_come_back_to_rest() {
    let mut engine = adult();
    let rig = engine.builder().springs("jaw", 0.5, 0.5).build().unwrap();
    let (mut corrector, jaw) = (Corrector::new(&sumo(&rig)), rig.node("jaw").unwrap());
    let mut turn = |frame: u16| {
        corrector.set_placement(Affine3A::from_translation(Vec3::X * 0.1 * f32::from(frame.clamp(5, 10))));
        correct(&mut engine, &mut corrector);
        engine.nodes[jaw].rotation.xyz().length()
    };
    let turns: Vec<f32> = (0..70).map(&mut turn).collect();
    assert!(turns[4] < 1e-3 && turns[6] > 0.05 && turns[69] < 1e-3, "{turns:?}");
    assert!(adult().builder().springs("jaws", 0.5, 0.5).build().unwrap_err().to_string().contains("jaw"));
}
