//! Legs, upper arms and the floor, on the built-in cast and without tailoring.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::{Audit, Finding, FloorPart, Kind, Reference, Settings, Sunk, Surface};
use crate::body::{CharacterData, Influence, Mesh, Section};
use crate::contact::{Anchor, Hold, Lane, Performance, Span};
use crate::motion::Curve;
use crate::rig::{JointId, Side};
use crate::{Animation, Body, Character, Clip, Correction, Markup, Shape};

const LEGS: [Lane; 2] = [Lane::Leg(Side::Left), Lane::Leg(Side::Right)];

fn adult() -> Character {
    static ADULT: std::sync::OnceLock<Character> = std::sync::OnceLock::new();
    ADULT.get_or_init(|| Character::built_in("adult").unwrap()).clone()
}

fn surface(character: &Character, shape: &Shape) -> Surface {
    Surface::new(&Body::new(character, shape).unwrap()).unwrap()
}

/// A built-in clip with these lanes left free, and no other markup.
fn animation(character: &Character, name: &str, free: &[Lane]) -> Animation {
    let (anchor, mut markup) = (Anchor::Hold(Hold::Free), Markup::default());
    let span = Span { anchor, from: 0.0, to: 100.0, weight: 1.0, fade_in: 0.0, fade_out: 0.0 };
    free.iter().for_each(|&lane| markup.lane_mut(lane).push(span.clone()));
    Animation::new(character, &Clip::built_in(name).unwrap(), Some(&markup)).unwrap()
}

fn edited(animation: &Animation, edit: impl FnOnce(&mut Clip)) -> Animation {
    let mut clip = animation.clip().clone();
    edit(&mut clip);
    Animation::new(animation.character(), &clip, Some(animation.markup())).unwrap()
}

/// By the metres that `by` gives for each time.
fn raised(animation: &Animation, by: impl Fn(f32) -> f32) -> Animation {
    let hips = animation.character().humanoid().unwrap().hips.index();
    edited(animation, |clip| {
        let times = clip.frame_times();
        let places = times.iter().map(|&time| clip.pose_at(time)[hips].translation + Vec3::Y * by(time));
        clip.joints[hips].translation = Some(Curve::linear(&times, places.collect()));
    })
}

/// With the left leg swung in, through the right.
fn crossed(animation: &Animation) -> Animation {
    let hip = animation.character().humanoid().unwrap().legs[0].upper.index();
    edited(animation, |clip| {
        let turn = &mut clip.joints[hip].rotation;
        *turn = turn.take().map(|curve| curve.map(|turn| Quat::from_rotation_z(-0.3) * turn));
    })
}

/// What is `played` on a body, against what was `meant`.
fn measured(meant: &Animation, played: &Animation, shape: &Shape) -> Audit {
    let [neutral, body] = [&Shape::default(), shape].map(|shape| surface(meant.character(), shape));
    let reference = Reference::new(&neutral, meant.clone(), Settings::default()).unwrap();
    reference.measure(&body, &Performance::new(&body.body, played, Correction::Off)).unwrap()
}

fn on_neutral(meant: &Animation, played: &Animation) -> Audit {
    measured(meant, played, &Shape::default())
}

fn sunk(surface: &Surface, animation: &Animation, time: f32) -> Vec<Sunk> {
    let mut player = Performance::new(&surface.body, animation, Correction::Off).player();
    surface.sunk(&player.at(time).palette(&surface.body).collect::<Vec<_>>())
}

fn found(audit: &Audit, kind: Kind) -> Vec<&Finding> {
    audit.findings.iter().filter(|finding| finding.kind == kind).collect()
}

fn lanes(audit: &Audit, kind: Kind) -> Vec<Lane> {
    let has = |&lane: &Lane| found(audit, kind).iter().any(|finding| finding.lane() == Some(lane));
    Lane::ALL.into_iter().filter(has).collect()
}

#[test]
fn a_body_that_is_lowered_is_under_the_floor_and_one_that_is_raised_loses_its_supports() {
    let idle = animation(&adult(), "idle", &[]).excerpt(0.0, 1.0).unwrap();
    let level = on_neutral(&idle, &idle);
    assert_eq!([level.totals.floor_samples, level.totals.supports, level.totals.supports_held], [7, 14, 14]);
    for (by, kind, under, words) in [
        (-0.05, Kind::FloorSunk, 7, "left foot is 50 mm under the floor"),
        (0.05, Kind::LostSupport, 0, "left foot floats 50 mm over the floor"),
    ] {
        let audit = on_neutral(&idle, &raised(&idle, |_| by));
        assert_eq!((lanes(&audit, kind), audit.findings.len()), (LEGS.to_vec(), 2), "{audit:?}");
        let first = Finding { mm: (audit.findings[0].mm / 10.0).round() * 10.0, ..audit.findings[0].clone() };
        assert!(kind.is_fault() && first.describe().starts_with(words), "{first:?}");
        assert_eq!([audit.totals.floor_sunk, audit.totals.supports_held], [under, 0]);
        assert!((45.0..55.0).contains(&(audit.severity - level.severity)), "{audit:?}");
    }
    for by in [-0.01, 0.02] {
        assert_eq!(on_neutral(&idle, &raised(&idle, |_| by)).findings, []);
    }
}

#[test]
fn each_free_lane_excuses_only_its_own_part_of_the_floor() {
    let under = |free: &[Lane]| {
        let idle = animation(&adult(), "idle", free).excerpt(0.0, 0.5).unwrap();
        on_neutral(&idle, &raised(&idle, |_| -1.2))
    };
    let all = under(&[]);
    let body = all.findings.iter().find(|finding| finding.part == Some(FloorPart::Body)).unwrap();
    assert!(body.side.is_none() && body.describe().starts_with("body is "), "{body:?}");
    for free in Lane::ALL {
        let others: Vec<Lane> = Lane::ALL.into_iter().filter(|&lane| lane != free).collect();
        assert_eq!(lanes(&under(&[free]), Kind::FloorSunk), others);
    }
    let none = under(&Lane::ALL);
    assert_eq!((none.findings, none.totals), Default::default());
}

#[test]
fn a_clip_has_no_floor_within_half_a_second_of_going_far_under_it() {
    let idle = animation(&adult(), "idle", &[]).excerpt(0.0, 3.0).unwrap();
    let dive = |depth: f32| {
        let meant = raised(&idle, |time| if time > 1.99 { -depth } else { 0.0 });
        let audit = on_neutral(&meant, &raised(&meant, |_| -0.05));
        (audit.totals.floor_samples, found(&audit, Kind::FloorSunk)[0].to)
    };
    assert_eq!([dive(0.1), dive(0.14)], [(19, 3.0), (9, 40.0 / 30.0)]);
}

#[test]
fn what_the_animator_keyed_may_stay_unless_the_clip_is_cleaned_or_another_character_plays_it() {
    let keyed = crossed(&raised(&animation(&adult(), "idle", &[]).excerpt(0.0, 1.0).unwrap(), |_| -0.05));
    assert_eq!(on_neutral(&keyed, &keyed).findings, []);
    let wispy = measured(&keyed, &keyed, &adult().preset("wispy").unwrap());
    assert_eq!(lanes(&wispy, Kind::LegSunk), []);

    let cleaned = on_neutral(&keyed.cleaned(), &keyed);
    assert_eq!([Kind::LegSunk, Kind::FloorSunk].map(|kind| lanes(&cleaned, kind)), [LEGS; 2], "{cleaned:?}");
    let child = Animation::new(&Character::built_in("child").unwrap(), keyed.clip(), None).unwrap();
    assert_eq!(lanes(&on_neutral(&child, &child), Kind::LegSunk), LEGS);
}

#[test]
fn a_leg_in_the_other_is_a_fault_unless_it_is_free() {
    for free in [0, 1, 2] {
        let idle = animation(&adult(), "idle", &LEGS[..free]).excerpt(0.0, 1.0).unwrap();
        let audit = on_neutral(&idle, &crossed(&idle));
        assert_eq!(lanes(&audit, Kind::LegSunk), LEGS[free..]);
        assert_eq!([audit.totals.leg_samples, audit.totals.leg_sunk], [14 - 7 * free as u32; 2]);
        assert_eq!(audit.severity > on_neutral(&idle, &idle).severity + 25.0, free < 2);
    }
}

#[test]
fn a_seated_sumo_has_thighs_and_upper_arms_in_the_trunk_at_the_depths_that_are_shown() {
    let sumo = adult().preset("sumo").unwrap();
    let seated = |free: &[Lane]| animation(&adult(), "sit-down", free);
    let (animation, surface) = (seated(&[]), surface(&adult(), &sumo));
    let audit = measured(&animation, &animation, &sumo);
    for kind in [Kind::ThighSunk, Kind::UpperArmSunk] {
        let finding = found(&audit, kind)[0];
        let sunk = sunk(&surface, &animation, finding.time);
        let deepest = sunk.iter().filter(|sunk| sunk.is_of(finding)).map(|sunk| sunk.mm).fold(0.0, f32::max);
        assert!(kind.is_fault() && (deepest - finding.mm).abs() < 0.5, "{deepest} for {finding:?}");
    }
    let free = seated(&[Lane::Hand(Side::Left), Lane::Leg(Side::Right)]);
    let audit = measured(&free, &free, &sumo);
    assert_eq!(lanes(&audit, Kind::UpperArmSunk), [Lane::Hand(Side::Right)]);
    assert_eq!(lanes(&audit, Kind::ThighSunk), [Lane::Leg(Side::Left)]);
}

/// A character that is modelled as this body of the adult, with all that it wears in its one mesh. `cloth` is
/// given each vertex of a garment.
fn modelled(shape: &Shape, cloth: impl Fn(Vec3, Influence) -> Influence) -> Character {
    let (body, mut mesh, mut triangles) = (Body::new(&adult(), shape).unwrap(), Mesh::default(), Vec::new());
    for shaped in body.meshes() {
        let start = mesh.positions.len() as u32;
        triangles.extend(shaped.mesh.triangles().map(|corners| corners.map(|vertex| start + vertex)));
        for (&at, &influence) in shaped.positions.iter().zip(&shaped.mesh.influences) {
            mesh.points.push(mesh.positions.len() as u32);
            mesh.positions.push(at);
            mesh.influences.push(if shaped.is_garment { cloth(at, influence) } else { influence });
        }
    }
    mesh.sections = vec![Section { triangles, ..adult().data().meshes[0].sections[0].clone() }];
    let (skeleton, points) = (Arc::clone(body.skeleton()), mesh.positions.clone());
    crate::contact::character(CharacterData::plain("modelled".into(), skeleton, points, vec![Arc::new(mesh)]))
        .unwrap()
}

#[test]
fn a_skirt_or_a_coat_s_tails_in_the_character_s_own_mesh_are_no_legs_and_no_trunk() {
    let rig = adult().humanoid().unwrap().clone();
    let hips = adult().skeleton().position(rig.hips).y;
    let carriers: [Option<[JointId; 2]>; 3] =
        [None, Some([rig.hips; 2]), Some(rig.legs.map(|leg| leg.upper))];
    for (garment, carriers) in ["dress", "coat"].into_iter().flat_map(|name| carriers.map(|it| (name, it))) {
        let shape = Shape { wear: vec![garment.to_owned()], ..Shape::default() };
        let character = modelled(&shape, |at, own| match carriers.filter(|_| at.y < hips) {
            Some(carriers) => Influence::rigid(carriers[usize::from(at.x < 0.0)]),
            None => own,
        });
        let idle = animation(&character, "idle", &[]).excerpt(0.0, 0.5).unwrap();
        for clip in ["walk", "sit", "exercise"] {
            let played = animation(&character, clip, &[]).cleaned();
            let totals = on_neutral(&played, &played).totals;
            let sunk = [totals.thigh_sunk, totals.leg_sunk, totals.floor_sunk];
            assert_eq!(sunk, [0; 3], "{clip} in {garment} on {carriers:?}");
        }
        assert_eq!(lanes(&on_neutral(&idle, &crossed(&idle)), Kind::LegSunk), LEGS, "{garment}");
    }
}

#[test]
fn legs_that_are_modelled_inside_each_other_are_not_the_clip_s_doing() {
    let mut data = modelled(&Shape::default(), |_, own| own).data().meshes[0].as_ref().clone();
    let skeleton = Arc::clone(&adult().data().skeleton);
    let rig = adult().humanoid().unwrap().clone();
    for (at, influence) in data.positions.iter_mut().zip(&data.influences) {
        if let crate::rig::Part::Leg(side, _) = rig.part(influence.owner()) {
            at.x -= 0.07 * side.sign();
        }
    }
    let points = data.positions.clone();
    let data = CharacterData::plain("stout".into(), skeleton, points, vec![Arc::new(data)]);
    let stout = crate::contact::character(data).unwrap();
    let rest =
        Animation::new(&stout, &Clip::at_rest("rest", Arc::clone(&stout.data().skeleton)), None).unwrap();
    let sunk = sunk(&surface(&stout, &Shape::default()), &rest, 0.0);
    assert!(sunk.iter().any(|sunk| sunk.kind == Kind::LegSunk && sunk.mm > 30.0));
    assert_eq!(on_neutral(&rest.cleaned(), &rest).findings, []);
}

#[test]
fn a_cartoon_s_low_belly_is_no_skirt() {
    let Some(path) = akimbo_testing::shared("data/characters/kaykit/Rogue.glb") else { return };
    let (rogue, stab) =
        (Character::load(&path).unwrap(), Clip::load(&path, Some("2H_Melee_Attack_Stab")).unwrap());
    let stab = Animation::new(&rogue, &stab, Some(&Markup::default())).unwrap();
    let sunk = sunk(&surface(&rogue, &rogue.preset("sumo").unwrap()), &stab, 1.0 / 3.0);
    // Without the belly's underside, the depth would be the 40 cm to its sides.
    let deepest =
        sunk.iter().filter(|sunk| sunk.kind == Kind::ThighSunk).map(|sunk| sunk.mm).fold(0.0, f32::max);
    assert!((50.0..54.0).contains(&deepest), "{deepest}");
}
