//! Partners and furniture, measured on the skinned mesh by the audit.

use std::f32::consts::PI;
use std::sync::{Arc, Mutex};

use akimbo_testing::shared;
use glam::{Affine3A, Vec3};

use super::{adult, built_in, furthest, palm, preset};
use crate::audit::{Audit, Kind, Settings, audit_scene};
use crate::contact::{Mark, ObjectMesh, Performance, Scene, SceneActor, SceneObject, Touched};
use crate::formats::scene::{ActorEntry, ObjectEntry, SceneFile};
use crate::rig::{Part, Segment, Side};
use crate::{Access, Body, Character, Correction, Frame, Pose, Shape, TailoringCache};

const PRESETS: [&str; 6] = ["neutral", "wispy", "sumo", "athlete", "pear", "big-head"];

fn actor(name: &str, body: &Body, clip: &str, at: Vec3, turn: f32) -> SceneActor {
    SceneActor {
        mark: Some(Mark { at, turn }),
        ..SceneActor::new(name, body, &built_in(body.character(), clip))
    }
}

fn facing(clip: &str, bodies: [&Body; 2], apart: f32) -> Scene {
    let actors =
        vec![actor("a", bodies[0], clip, Vec3::ZERO, 0.0), actor("b", bodies[1], clip, Vec3::Z * apart, PI)];
    Scene::new(actors, Vec::new()).unwrap()
}

fn block(name: &str, centre: Vec3, size: Vec3) -> SceneObject {
    let face = |(axis, sign): (usize, f32)| {
        let [normal, across, up] = [0, 1, 2].map(|step| Vec3::AXES[(axis + step) % 3]);
        let corner = |x: f32, y: f32| ((normal + across * x) * sign + up * y) * size / 2.0;
        [
            [corner(-1.0, -1.0), corner(1.0, -1.0), corner(1.0, 1.0)],
            [corner(-1.0, -1.0), corner(1.0, 1.0), corner(-1.0, 1.0)],
        ]
    };
    let mesh = ObjectMesh::new((0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]).flat_map(face));
    SceneObject::new(name, &mesh, Affine3A::from_translation(centre))
}

fn audits(scene: &Scene, correction: Correction) -> Vec<Audit> {
    audit_scene(scene, &Performance::of_scene(scene, correction), Settings::default()).unwrap()
}

fn count(audits: &[Audit], kinds: &[Kind]) -> usize {
    audits.iter().flat_map(|audit| &audit.findings).filter(|finding| kinds.contains(&finding.kind)).count()
}

fn at(performance: &Performance, time: f32) -> Frame {
    performance.player().at(time).clone()
}

#[test]
fn two_who_embrace_hold_each_other_and_are_not_in_each_other() {
    let scene = facing("hug", [&preset("sumo"), &preset("wispy")], 0.6);
    assert!(count(&audits(&scene, Correction::Off), &[Kind::PartnerSunk]) > 0);
    let full = audits(&scene, Correction::Full);
    assert_eq!(
        count(&full, &[Kind::PartnerSunk, Kind::LostHold, Kind::FootSlide]),
        0,
        "{:#?}",
        full[0].findings
    );
    assert!(full.iter().all(|audit| audit.totals.holds > 20));
}

#[test]
fn a_handshake_closes_from_too_far_off_and_the_taller_stoops() {
    let child = Body::new(&Character::built_in("child").unwrap(), &Shape::default()).unwrap();
    let scene = facing("handshake", [&preset("athlete"), &child], 1.3);
    assert!(count(&audits(&scene, Correction::Off), &[Kind::LostHold]) > 0);
    assert_eq!(
        count(&audits(&scene, Correction::Full), &[Kind::PartnerSunk, Kind::LostHold, Kind::FootSlide]),
        0
    );
    let head = |correction| {
        let tall = &Performance::of_scene(&scene, correction)[0];
        at(tall, 1.6).slot(tall.body(), "head.top").unwrap()[1]
    };
    assert!(head(Correction::Full) < head(Correction::Off) - 0.03);
}

#[test]
fn a_scene_is_solved_alike_wherever_it_stands_and_whoever_else_is_in_it() {
    let (sumo, wispy) = (preset("sumo"), preset("wispy"));
    let plain = Performance::of_scene(&facing("handshake", [&sumo, &wispy], 1.1), Correction::Full);
    let (origin, turn) = (Vec3::new(7.0, 2.0, -3.0), 1.0);
    let there = origin + glam::Quat::from_rotation_y(turn) * Vec3::Z * 1.1;
    let mut actors =
        vec![actor("a", &sumo, "handshake", origin, turn), actor("b", &wispy, "handshake", there, turn + PI)];
    // Among three, `partner` names nobody.
    for (own, other) in [(0, "b"), (1, "a")] {
        let mut markup = actors[own].animation.markup().clone();
        for span in markup.spans_mut() {
            if let crate::contact::Anchor::Foreign { of, .. } = &mut span.anchor {
                *of = other.to_owned();
            }
        }
        actors[own].animation = actors[own].animation.remarked(&adult(), markup).unwrap();
    }
    actors.push(actor("c", &sumo, "wave", origin + Vec3::X * 5.0, 0.0));
    let moved = Performance::of_scene(&Scene::new(actors, Vec::new()).unwrap(), Correction::Full);
    for (plain, moved) in plain.iter().zip(&moved) {
        let [here, there] = [plain, moved].map(|it| palm(it.body(), &at(it, 1.6), Side::Right));
        assert!(here.distance(there) < 0.02, "{here} {there}");
    }
}

#[test]
fn a_sitter_rests_on_a_seat_of_any_height_and_its_hands_on_the_table() {
    for (name, seat, table) in [("wispy", 0.36, 0.64), ("sumo", 0.45, 0.8), ("pear", 0.62, 0.9)] {
        let stool = block("stool", Vec3::new(0.0, seat - 0.02, -0.36), Vec3::new(0.5, 0.04, 0.4));
        let top = block("table", Vec3::new(0.0, table - 0.015, 0.3), Vec3::new(1.2, 0.03, 0.62));
        let scene =
            Scene::new(vec![actor("a", &preset(name), "type", Vec3::ZERO, 0.0)], vec![stool, top]).unwrap();
        let on = |by: Part| scene.contacts().iter().find(|it| it.by == by).map(|it| it.on);
        assert_eq!(on(Part::Trunk), Some(Touched::Object(0)));
        assert_eq!(Side::BOTH.map(|side| on(Part::Arm(side, Segment::End))), [Some(Touched::Object(1)); 2]);
        let kinds = [Kind::LostSeat, Kind::SeatSunk, Kind::ObjectSunk, Kind::LostHold];
        assert!(count(&audits(&scene, Correction::Off), &kinds) > 0);
        let full = audits(&scene, Correction::Full);
        assert_eq!(count(&full, &kinds), 0, "{name}: {:#?}", full[0].findings);
    }
}

#[test]
fn a_leg_goes_round_a_post() {
    let seat = block("seat", Vec3::new(0.0, 0.4, -0.36), Vec3::new(0.5, 0.1, 0.4));
    let post = block("post", Vec3::new(0.16, 0.35, 0.03), Vec3::new(0.04, 0.7, 0.04));
    let scene =
        Scene::new(vec![actor("a", &preset("neutral"), "sit", Vec3::ZERO, 0.0)], vec![seat, post]).unwrap();
    assert!(count(&audits(&scene, Correction::Off), &[Kind::ObjectSunk]) > 0);
    assert_eq!(
        count(&audits(&scene, Correction::Full), &[Kind::ObjectSunk, Kind::LostSeat, Kind::SeatSunk]),
        0
    );
}

#[test]
fn a_captured_sitter_rests_on_three_seats_on_every_preset() {
    assert_rests("cmu/14_27_sit_high_stool", [0.0, -0.18], 4.0);
}

#[test]
fn so_does_one_whose_heels_are_tucked_in() {
    assert_rests("legs/14_28_stool_heels_tucked", [0.0, -0.19], 4.5);
}

/// With where the clip has its hips, and a time from which it is seated.
fn assert_rests(clip: &str, hips: [f32; 2], from: f32) {
    let Some(data) = shared("data") else { return };
    let access = Access::to([&data]).unwrap();
    // Each model's scale, and the middle of its seat.
    let seats = [
        ("stoolBar", 1.8, [0.135, -0.115]),
        ("chair", 2.1, [0.1, -0.085]),
        ("loungeSofa", 1.6, [0.3, -0.13]),
    ];
    for (model, scale, middle) in seats {
        let actors = vec![ActorEntry::new("a", data.join(format!("mocap/{clip}.bvh")).to_str().unwrap())];
        let entry = ObjectEntry::new("seat", data.join(format!("furniture/{model}.glb")).to_str().unwrap());
        let at = Vec3::new(hips[0] - middle[0] * scale, 0.0, hips[1] - middle[1] * scale);
        let file =
            SceneFile { actors, objects: vec![ObjectEntry { at, scale, ..entry }], ..SceneFile::default() };
        let scene = file.load(&access).unwrap().excerpt(from, from + 1.5).unwrap().scene;
        for name in PRESETS {
            let character = scene.actors()[0].body.character();
            let body = Body::new(character, &character.preset(name).unwrap()).unwrap();
            let audit = audits(&scene.recast(0, &body).unwrap(), Correction::Full).remove(0);
            assert!(audit.totals.seats >= 5, "{clip} on {model}");
            assert_eq!(
                audit.totals.seats_held, audit.totals.seats,
                "{clip} on {model} as {name}: {:#?}",
                audit.findings
            );
        }
    }
}

#[test]
fn captured_dancers_keep_their_holds_in_one_world() {
    let Some(pairs) = shared("data/mocap/pairs") else { return };
    let mut file = SceneFile::pair(["A", "B"].map(|it| pairs.join(format!("salsa_02_{it}.bvh"))));
    file.recast("a", "sumo").unwrap();
    file.recast("b", "wispy").unwrap();
    let scene = file.load(&Access::to([&pairs]).unwrap()).unwrap().excerpt(2.0, 5.5).unwrap().scene;
    let holds = |actor, side, on| {
        let by = Part::Arm(side, Segment::End);
        scene.contacts().iter().any(|it| (it.actor, it.by, it.on) == (actor, by, on) && it.to - it.from > 2.0)
    };
    assert!(holds(0, Side::Right, Touched::Actor(1, Part::Trunk)));
    assert!(holds(1, Side::Left, Touched::Actor(0, Part::Arm(Side::Right, Segment::Upper))));
    assert!(holds(0, Side::Left, Touched::Actor(1, Part::Arm(Side::Right, Segment::End))));
    for Audit { totals, .. } in audits(&scene, Correction::Full) {
        assert!(totals.holds_held * 10 >= totals.holds * 9 && totals.holds > 20, "{totals:?}");
        assert!(totals.partner_sunk * 10 <= totals.scene_samples, "{totals:?}");
    }
}

#[test]
fn a_cached_scene_fades_in_without_a_jump_and_plays_without_allocating() {
    let scene = facing("hug", [&preset("sumo"), &preset("pear")], 0.6);
    let tasks = Arc::new(Mutex::new(Vec::new()));
    let queue = Arc::clone(&tasks);
    let mut cache = TailoringCache::with_spawner(1 << 20, move |task| queue.lock().unwrap().push(task));
    let (body, mut pose, mut frame) = (&scene.actors()[0].body, Pose::new(&adult()), Frame::new(&adult()));
    assert!(!cache.prepare_scene(&scene));
    let mut frames: Vec<Frame> = Vec::new();
    for tick in 0..40 {
        if tick == 5 {
            tasks.lock().unwrap().drain(..).for_each(|task| task());
        }
        let allocations = allocation_counter::measure(|| {
            cache.sample_scene(&scene, 0, 2.0, &mut pose);
            frame.solve(body, &pose);
            cache.advance(1.0 / 60.0);
        });
        assert_eq!(allocations.count_total, 0);
        frames.push(frame.clone());
    }
    let whole = furthest(&frames[0], &frames[39]);
    assert!(whole > 0.05 && frames.windows(2).all(|pair| furthest(&pair[0], &pair[1]) < 0.2 * whole));
    scene.tailor().sample(0, 2.0, 1.0, &mut pose);
    frame.solve(body, &pose);
    assert!(cache.prepare_scene(&scene) && furthest(&frame, &frames[39]) < 1e-5);
}

#[test]
fn the_coarse_round_has_the_stance_of_the_result() {
    let scene = facing("hug", [&preset("sumo"), &preset("sumo")], 0.6);
    let coarse = std::cell::OnceCell::new();
    let done = scene.tailor_in_rounds(Some(&|round| drop(coarse.set(round))));
    let hips = |sample: &dyn Fn(&mut Pose)| {
        let (body, mut pose, mut frame) =
            (&scene.actors()[0].body, Pose::new(&adult()), Frame::new(&adult()));
        sample(&mut pose);
        frame.solve(body, &pose);
        Vec3::from(frame.slot(body, "back.lower").unwrap())
    };
    let [coarse, done] =
        [coarse.get().unwrap(), &done].map(|round| hips(&|pose| round.sample(0, 2.0, 1.0, pose)));
    assert!(coarse.distance(done) < 0.01 && hips(&|pose| scene.sample(0, 2.0, pose)).distance(done) > 0.04);
}

#[test]
fn a_scene_that_cannot_be_played_is_refused() {
    let one = |name: &str, at: Vec3| actor(name, &preset("neutral"), "idle", at, 0.0);
    let flat = SceneObject {
        placement: Affine3A::from_scale(Vec3::new(1.0, 0.0, 1.0)),
        ..block("flat", Vec3::ZERO, Vec3::ONE)
    };
    let child = Body::new(&Character::built_in("child").unwrap(), &Shape::default()).unwrap();
    for (actors, objects, cause) in [
        (vec![], vec![], "no actor"),
        (["a", "b", "c", "d", "e"].map(|name| one(name, Vec3::ZERO)).into(), vec![], "limit of 4"),
        (vec![one("a", Vec3::ZERO), one("a", Vec3::X)], vec![], "named `a`"),
        (vec![one("a", Vec3::NAN)], vec![], "not within"),
        (vec![one("a", Vec3::ZERO)], vec![flat], "scaled evenly"),
        (vec![SceneActor { body: child, ..one("a", Vec3::ZERO) }], vec![], "one character"),
    ] {
        assert!(Scene::new(actors, objects).unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn actors_in_one_place_and_an_empty_object_give_finite_poses() {
    let actors = ["a", "b"].map(|name| actor(name, &preset("pear"), "shrug", Vec3::ZERO, 0.0));
    let nothing =
        SceneObject::new("nothing", &ObjectMesh::new([[Vec3::NAN; 3], [Vec3::ZERO; 3]]), Affine3A::IDENTITY);
    let scene = Scene::new(actors.into(), vec![nothing, block("room", Vec3::Y, Vec3::ONE)]).unwrap();
    for performance in Performance::of_scene(&scene, Correction::Full) {
        assert!(at(&performance, 1.0).model().iter().all(Affine3A::is_finite));
    }
}
