//! Scenes whose faults are known from how they are set up. None is tailored.

use glam::{Affine3A, Quat, Vec3};

use super::audit_scene;
use crate::audit::{Audit, Finding, FloorPart, Kind, Settings};
use crate::contact::{Mark, ObjectMesh, Performance, Scene, SceneActor, SceneObject};
use crate::formats::scene::SceneFile;
use crate::rig::{Role, Side};
use crate::{Access, Animation, Body, Character, Clip, Correction, Markup, Shape};

fn actor(name: &str, clip: &str, at: Vec3, degrees: f32) -> SceneActor {
    let character = Character::built_in("adult").unwrap();
    let animation =
        Animation::new(&character, &Clip::built_in(clip).unwrap(), Some(&Markup::built_in(clip).unwrap()));
    SceneActor {
        name: name.to_owned(),
        body: Body::new(&character, &Shape::default()).unwrap(),
        animation: animation.unwrap().excerpt(0.0, 0.6).unwrap(),
        mark: Some(Mark { at, turn: degrees.to_radians() }),
        direction: Default::default(),
    }
}

/// Its faces look outward, unless its `size` is negative.
fn block(centre: Vec3, size: Vec3) -> SceneObject {
    let face = |(axis, sign): (usize, f32)| {
        let [normal, across, up] = [0, 1, 2].map(|step| Vec3::AXES[(axis + step) % 3]);
        let [a, b, c, d] = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|(x, y): (f32, f32)| ((normal + across * x) * sign + up * y) * size / 2.0);
        [[a, b, c], [a, c, d]]
    };
    let mesh = ObjectMesh::new((0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]).flat_map(face));
    SceneObject::new("block", &mesh, Affine3A::from_translation(centre))
}

fn audit(scene: &Scene) -> Vec<Audit> {
    audit_scene(scene, &Performance::of_scene(scene, Correction::Off), Settings::default()).unwrap()
}

fn worst(audit: &Audit, kind: Kind) -> Option<&Finding> {
    audit.findings.iter().filter(|finding| finding.kind == kind).max_by(|a, b| a.mm.total_cmp(&b.mm))
}

fn built_in(name: &str, from: f32, edit: impl FnOnce(&mut SceneFile)) -> Scene {
    let mut file = SceneFile::find(name, &Access::default()).unwrap();
    edit(&mut file);
    file.load(&Access::default()).unwrap().excerpt(from, from + 0.8).unwrap().scene
}

#[test]
fn two_who_stand_in_each_other_are_found_where_they_are_in_the_world() {
    let here = Vec3::new(3.0, 0.0, -2.0);
    let pair = |apart: f32| {
        let there = here + Quat::from_rotation_y(1.0) * Vec3::Z * apart;
        let turn = 1.0_f32.to_degrees();
        audit(
            &Scene::new(
                vec![actor("a", "idle", here, turn), actor("b", "idle", there, turn + 180.0)],
                vec![],
            )
            .unwrap(),
        )
    };
    assert!(pair(0.8).iter().all(|it| it.findings.is_empty() && it.totals.scene_samples == 4));
    for (audit, other) in pair(0.12).iter().zip(["b", "a"]) {
        let finding = worst(audit, Kind::PartnerSunk).unwrap();
        assert_eq!((finding.other.as_deref(), audit.totals.partner_sunk), (Some(other), 4));
        assert!(
            finding.mm > 50.0 && Vec3::from(finding.point.unwrap()).with_y(0.0).distance(here) < 0.3,
            "{finding:?}"
        );
    }
}

#[test]
fn a_body_is_as_deep_in_a_block_as_the_block_is_moved_into_it() {
    let depth = |front: f32| {
        let wall = block(Vec3::new(0.0, 1.0, front - 1.0), Vec3::splat(2.0));
        let audits = audit(&Scene::new(vec![actor("a", "idle", Vec3::ZERO, 0.0)], vec![wall]).unwrap());
        worst(&audits[0], Kind::ObjectSunk).map(|finding| finding.mm)
    };
    assert_eq!(depth(-0.3), None);
    let (shallow, deep) = (depth(0.0).unwrap(), depth(0.04).unwrap());
    assert!((deep - shallow - 40.0).abs() < 2.0, "{shallow} and {deep}");
}

#[test]
fn a_thin_rail_through_a_thigh_is_found_and_a_room_is_not() {
    let stander = actor("a", "idle", Vec3::ZERO, 0.0);
    let knee = stander.body.skeleton().role_position(Role::LowerLeg(Side::Left)).unwrap();
    let beside = |object| audit(&Scene::new(vec![stander.clone()], vec![object]).unwrap()).remove(0);
    let pierced = beside(block(knee + Vec3::Y * 0.2, Vec3::new(0.01, 0.01, 2.0)));
    let finding = worst(&pierced, Kind::ObjectSunk).unwrap();
    assert!(finding.mm > 35.0 && finding.part == Some(FloorPart::Body), "{finding:?}");
    assert_eq!(beside(block(Vec3::Y * 2.0, Vec3::splat(-4.0))).findings, []);
}

#[test]
fn a_sitter_hovers_over_a_low_seat_and_sinks_into_a_high_one() {
    let on = |rise: f32| audit(&built_in("sitting", 0.0, |file| file.objects[0].at.y = rise)).remove(0);
    // As it is keyed, the clip presses over 2 cm into its seat.
    let (low, right, high) = (on(-0.08), on(-0.02), on(0.04));
    assert!(right.findings.is_empty() && right.totals.seats_held == right.totals.seats, "{right:?}");
    for (audit, kind) in [(&low, Kind::LostSeat), (&high, Kind::SeatSunk)] {
        let finding = worst(audit, kind).unwrap_or_else(|| panic!("{audit:?}"));
        assert!((finding.mm - 60.0).abs() < 20.0 && finding.other.as_deref() == Some("chair"), "{finding:?}");
        assert_eq!((audit.totals.seats, audit.totals.seats_held), (right.totals.seats, 0));
    }
}

#[test]
fn hands_that_do_not_meet_have_lost_their_hold() {
    let apart = |metres: f32| {
        audit(&built_in("shaking-hands", 1.2, |file| file.actors[1].at = Some(Vec3::X * (metres - 0.55))))
    };
    assert!(apart(1.1).iter().all(|it| it.totals.holds > 0 && worst(it, Kind::LostHold).is_none()));
    for audit in apart(1.4) {
        let finding = worst(&audit, Kind::LostHold).unwrap_or_else(|| panic!("{audit:?}"));
        assert_eq!(
            (finding.side, finding.part, audit.totals.holds_held),
            (Some(Side::Right), Some(FloorPart::Hand), 0)
        );
    }
}
