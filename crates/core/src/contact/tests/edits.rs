//! The animator's edits: they give the pose that was dragged, on the bodies that they are for, and change nothing else.

use glam::{Quat, Vec3, Vec3A};

use super::{adult, audit, built_in, furthest, palm, preset, times};
use crate::audit::Kind;
use crate::contact::edit::skin_turn;
use crate::contact::{Anchor, Edit, Grab, Lane, Mark, Performance, Poser, Scene, SceneActor, Scope, Span};
use crate::rig::{Part, Side};
use crate::{Animation, Body, Correction, Frame, Shape};

const RIGHT: Lane = Lane::Hand(Side::Right);
const LEFT_LEG: Lane = Lane::Leg(Side::Left);
const NOW: f32 = 2.0;

fn full(body: &Body, animation: &Animation) -> Performance {
    Performance::new(body, animation, Correction::Full)
}

fn at(performance: &Performance, time: f32) -> Frame {
    performance.player().at(time).clone()
}

fn grab(performance: &Performance, lane: Lane) -> Grab {
    let (body, animation) = (performance.body(), performance.animation());
    Grab::new(body, animation, NOW, lane, at(performance, NOW).model(), Edit::default()).unwrap()
}

fn points(performance: &Performance, lane: Lane) -> (Vec3, Option<Vec3>) {
    Grab::points(performance.body().humanoid().unwrap(), lane, at(performance, NOW).model())
}

fn edited(animation: &Animation, lane: Lane, edit: Edit, [from, to]: [f32; 2]) -> Animation {
    let mut markup = animation.markup().clone();
    markup.lane_mut(lane).push(Span {
        fade_in: 0.5,
        fade_out: 0.5,
        ..Span::new(Anchor::Edit(edit), from, to)
    });
    animation.remarked(animation.character(), markup).unwrap()
}

fn with(plain: &Performance, lane: Lane, edit: Edit) -> Performance {
    plain.with_edits_of(&edited(plain.animation(), lane, edit, [1.5, 2.5]))
}

/// `rub-belly` on sumo, and an edit that lays the hand on a slot.
fn laid_on(slot: &str) -> (Performance, Edit, Vec3) {
    let plain = full(&preset("sumo"), &built_in(&adult(), "rub-belly"));
    let place = Vec3::from(at(&plain, NOW).slot(plain.body(), slot).unwrap());
    let edit = grab(&plain, RIGHT).moved(place, Some(Part::Trunk));
    (plain, edit, place)
}

fn faults(performance: &Performance) -> Vec<Kind> {
    let findings = audit(performance.body(), performance.animation(), Correction::Full).findings;
    findings.into_iter().map(|finding| finding.kind).filter(|kind| kind.is_fault()).collect()
}

fn is_same(a: &Frame, b: &Frame) -> bool {
    a.local_joints().eq(b.local_joints())
}

#[test]
fn a_hand_lies_where_it_is_put_and_all_else_stays_to_the_bit() {
    let (plain, edit, place) = laid_on("chest.front.left");
    let mended = with(&plain, RIGHT, edit);
    assert!(points(&plain, RIGHT).0.distance(place) > 0.1);
    assert!(points(&mended, RIGHT).0.distance(place) < 0.04, "{}", points(&mended, RIGHT).0 - place);
    // No edit excuses an arm that it raises.
    assert_eq!(faults(&mended), [Kind::Drift; 2]);

    let rig = plain.body().humanoid().unwrap();
    for time in times(plain.animation()) {
        let (before, after) = (at(&plain, time), at(&mended, time));
        assert!((0.96..3.04).contains(&time) || is_same(&before, &after), "{time}");
        for joint in [rig.head, rig.arms[0].limb.end, rig.legs[0].end, rig.legs[1].end] {
            assert_eq!(before.model()[joint.index()], after.model()[joint.index()], "{time}");
        }
    }
}

#[test]
fn an_edit_carries_to_the_same_place_on_other_bodies_and_keeps_the_clip_s_motion() {
    let (plain, edit, _) = laid_on("chest.front.left");
    let animation = edited(plain.animation(), RIGHT, edit, [1.5, 2.5]);
    for body in ["neutral", "wispy", "pear"].map(preset) {
        let performance = full(&body, &animation);
        let place = Vec3::from(at(&performance, NOW).slot(&body, "chest.front.left").unwrap());
        assert!(points(&performance, RIGHT).0.distance(place) < 0.04);
        assert!(!faults(&performance).contains(&Kind::HandSunk));
        let path = [1.5, 1.75, 2.25, 2.5].map(|time| palm(&body, &at(&performance, time), Side::Right));
        assert!(path.iter().any(|point| point.distance(path[0]) > 0.04));
    }
}

#[test]
fn a_hand_that_is_dragged_into_the_body_stays_out_and_one_lifted_off_has_lost_its_touch() {
    let (plain, ..) = laid_on("belly.front");
    let moved = |by: f32| {
        with(&plain, RIGHT, grab(&plain, RIGHT).moved(points(&plain, RIGHT).0 + Vec3::Z * by, None))
    };
    assert!(!faults(&moved(-0.1)).contains(&Kind::HandSunk));
    let lifted = with(&plain, RIGHT, grab(&plain, RIGHT).moved(Vec3::new(-0.5, 1.2, 0.3), None));
    assert!(points(&lifted, RIGHT).0.distance(Vec3::new(-0.5, 1.2, 0.3)) < 0.01);
    let findings = audit(plain.body(), lifted.animation(), Correction::Full).findings;
    assert!(findings.iter().any(|it| matches!(it.kind, Kind::LostTouch | Kind::OutOfReach)), "{findings:?}");
}

#[test]
fn a_hand_goes_as_far_as_it_is_sent_and_rubs_there_without_a_jump() {
    let plain = full(&preset("sumo"), &built_in(&adult(), "rub-belly"));
    let (left, far) = (Lane::Hand(Side::Left), Vec3::new(0.2, 1.7, 0.3));
    let mut markup = plain.animation().markup().clone();
    let key = Span::new(Anchor::Edit(grab(&plain, left).moved(far, None)), NOW, NOW);
    markup.lane_mut(left).push(Span { fade_in: 1.1, fade_out: 1.1, ..key });
    let key =
        plain.with_edits_of(&plain.animation().remarked(plain.animation().character(), markup).unwrap());
    assert!(points(&key, left).0.distance(far) < 0.02, "{}", points(&key, left).0);

    for slot in ["hip.side.right", "collarbone.left"] {
        let lasting = edited(plain.animation(), RIGHT, laid_on(slot).1, [0.0, plain.duration()]);
        let findings = audit(plain.body(), &lasting, Correction::Full).findings;
        let mut rubbing = findings.iter().filter(|it| it.to >= 1.0 && it.from <= 3.3);
        assert!(rubbing.all(|it| it.kind == Kind::Drift), "{slot}: {findings:?}");
    }
}

#[test]
fn a_hand_a_foot_and_the_hips_turn_as_far_as_they_are_turned() {
    let plain = full(&preset("pear"), &built_in(&adult(), "wave"));
    let (body, by) = (plain.body(), Quat::from_rotation_y(0.3));
    let rig = body.humanoid().unwrap();
    for (lane, joint) in [(RIGHT, rig.arms[1].limb.end), (LEFT_LEG, rig.legs[0].end), (Lane::Root, rig.hips)]
    {
        let turned = with(&plain, lane, grab(&plain, lane).turned(by));
        let [before, after] = [&plain, &turned].map(|it| skin_turn(body, at(it, NOW).model(), joint));
        assert!(after.angle_between(by * before) < 0.04, "{lane:?}: {}", after.angle_between(by * before));
        assert!(points(&turned, lane).0.distance(points(&plain, lane).0) < 0.01, "{lane:?}");
    }
}

#[test]
fn an_elbow_or_a_knee_swings_while_its_hand_or_foot_keeps_its_contact() {
    for (clip, lane, by) in [("hands-on-hips", RIGHT, Vec3::Z * 0.08), ("sit", LEFT_LEG, Vec3::X * 0.08)] {
        let plain = full(&preset("athlete"), &built_in(&adult(), clip));
        let (end, middle) = points(&plain, lane);
        let swung = with(&plain, lane, grab(&plain, lane).swung(middle.unwrap() + by));
        let (new_end, new_middle) = points(&swung, lane);
        assert!(
            (new_middle.unwrap() - middle.unwrap()).dot(by.normalize()) > 0.05,
            "{clip}: {middle:?} {new_middle:?}"
        );
        assert!(new_end.distance(end) < 0.03, "{clip}: {}", new_end - end);
        assert_eq!(faults(&swung), [], "{clip}");
    }
}

#[test]
fn the_hips_shift_over_planted_feet_and_a_foot_does_not_go_under_the_floor() {
    let plain = full(&preset("sumo"), &built_in(&adult(), "hands-on-hips"));
    let moved =
        |lane, by: Vec3| with(&plain, lane, grab(&plain, lane).moved(points(&plain, lane).0 + by, None));
    let travel = |edited: &Performance, lane| points(edited, lane).0 - points(&plain, lane).0;
    let by = Vec3::new(0.04, -0.08, -0.05);
    let crouched = moved(Lane::Root, by);
    assert!(
        travel(&crouched, Lane::Root).distance(by) < 0.002 && travel(&crouched, LEFT_LEG).length() < 0.005
    );
    assert!(
        !faults(&crouched)
            .iter()
            .any(|kind| matches!(kind, Kind::FloorSunk | Kind::LostSupport | Kind::HandSunk))
    );

    let by = Vec3::new(0.05, 0.1, 0.1);
    assert!(travel(&moved(LEFT_LEG, by), LEFT_LEG).distance(by) < 0.005);
    assert!(!faults(&moved(LEFT_LEG, Vec3::NEG_Y * 0.1)).contains(&Kind::FloorSunk));
}

#[test]
fn solving_only_the_edits_gives_the_tailoring_and_one_frame_comes_near_it() {
    let (plain, edit, _) = laid_on("ribs.front.right");
    let quick = with(&plain, RIGHT, edit);
    let (whole, mut poser) =
        (full(plain.body(), quick.animation()), Poser::new(plain.body(), plain.animation()).unwrap());
    assert!(times(plain.animation()).into_iter().all(|time| is_same(&at(&quick, time), &at(&whole, time))));
    let sketch = plain.sketched(&mut poser, quick.animation(), NOW);
    assert!(points(&sketch, RIGHT).0.distance(points(&whole, RIGHT).0) < 0.01);
    assert!(furthest(&at(&sketch, NOW), &at(&whole, NOW)) < 0.04);
}

#[test]
fn a_scoped_edit_fades_in_with_its_slider_and_leaves_other_bodies_to_the_bit() {
    let (plain, edit, _) = laid_on("ribs.front.right");
    let scope = Scope::proposed(plain.body(), &["neutral", "wispy"].map(preset));
    assert_eq!(scope, Scope::Slider { name: "weight".into(), range: [0.3, 1.0] });
    let scoped = edited(plain.animation(), RIGHT, Edit { scope, ..edit }, [1.5, 2.5]);
    let [plain, scoped] = [plain.animation(), &scoped].map(|it| it.excerpt(1.5, 2.5).unwrap());
    let (sumo, mut path) = (adult().preset("sumo").unwrap(), Vec::<Vec3A>::new());
    for step in 0..=100 {
        let sliders = sumo.sliders.iter().map(|(name, value)| (name.clone(), value * step as f32 / 100.0));
        let body = Body::new(&adult(), &Shape { sliders: sliders.collect(), ..sumo.clone() }).unwrap();
        let performance = full(&body, &scoped);
        path.push(palm(&body, &at(&performance, 0.5), Side::Right));
        if step <= 30 && step % 10 == 0 {
            let unedited = full(&body, &plain);
            assert!(
                times(&plain).into_iter().all(|time| is_same(&at(&performance, time), &at(&unedited, time)))
            );
        }
    }
    let jump = path.windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, f32::max);
    println!("the hand's largest step: {:.1} mm", 1000.0 * jump);
    assert!(jump < 0.01, "{jump}");
}

#[test]
fn the_proposed_scope_tells_a_body_from_the_others() {
    let all = ["neutral", "wispy", "sumo", "athlete", "pear", "big-head"].map(preset);
    for (index, body) in all.iter().enumerate().skip(1) {
        let others = [&all[..index], &all[index + 1..]].concat();
        let scope = Scope::proposed(body, &others);
        assert!(
            scope.weight(body) == 1.0 && others.iter().all(|other| scope.weight(other) == 0.0),
            "{scope:?}"
        );
    }
    assert_eq!(Scope::proposed(&all[0], &all[1..]), Scope::All);
    let dressed = Body::new(&adult(), &Shape::default().wearing("coat")).unwrap();
    let scope = Scope::proposed(&dressed, &all);
    assert_eq!([scope.weight(&dressed), scope.weight(&all[2])], [1.0, 0.0]);
}

#[test]
fn an_edit_for_some_bodies_outranks_one_for_all_and_a_missing_slider_is_warned_of() {
    let plain = full(&preset("sumo"), &built_in(&adult(), "idle"));
    let lifted = |metres: f32, name: &str| {
        let scope =
            if name.is_empty() { Scope::All } else { Scope::Slider { name: name.into(), range: [0.0, 0.5] } };
        Edit { shift: Some([0.0, metres, 0.0]), scope, ..Edit::default() }
    };
    let edits = [lifted(0.05, "weight"), lifted(0.1, ""), lifted(0.2, "wings")];
    let animation =
        edits.into_iter().fold(plain.animation().clone(), |it, edit| edited(&it, LEFT_LEG, edit, [1.5, 2.5]));
    let rise = points(&plain.with_edits_of(&animation), LEFT_LEG).0.y - points(&plain, LEFT_LEG).0.y;
    assert!((rise - 0.05).abs() < 0.005, "{rise}");
    assert!(matches!(animation.warnings(), [only] if only.contains("`wings`")));
}

#[test]
fn an_edited_loop_still_closes() {
    let plain = full(&preset("sumo"), &built_in(&adult(), "idle"));
    let edit = grab(&plain, RIGHT).moved(Vec3::new(-0.5, 1.1, 0.2), None);
    let looped = plain.with_edits_of(&edited(plain.animation(), RIGHT, edit, [0.0, 1.0]));
    assert!(furthest(&at(&looped, 0.0), &at(&plain, 0.0)) > 0.1);
    assert!(furthest(&at(&looped, 0.0), &at(&looped, plain.duration())) < 0.002);
}

#[test]
fn an_edit_plays_in_a_scene_and_leaves_the_other_actor_alone() {
    let (plain, edit, place) = laid_on("chest.front.left");
    let both = |animation: &Animation| {
        let actor = |name, animation, x| SceneActor {
            mark: Some(Mark { at: Vec3::X * x, turn: 1.0 }),
            ..SceneActor::new(name, plain.body(), animation)
        };
        let scene =
            Scene::new(vec![actor("a", plain.animation(), 0.0), actor("b", animation, 2.0)], Vec::new());
        Performance::of_scene(&scene.unwrap(), Correction::Full)
    };
    let (before, after) =
        (both(plain.animation()), both(&edited(plain.animation(), RIGHT, edit, [1.5, 2.5])));
    assert!(is_same(&at(&before[0], NOW), &at(&after[0], NOW)));
    assert!(points(&after[1], RIGHT).0.distance(place) < 0.04);
}

#[test]
fn a_clip_s_contacts_are_listed_by_lane() {
    let runs = built_in(&adult(), "rub-belly").contact_runs();
    let during = |lane| {
        runs.iter().filter(move |run| run.lane == lane && run.from < NOW && NOW < run.to).map(|run| run.what)
    };
    assert!(during(RIGHT).eq(["hand on the body"]) && during(LEFT_LEG).eq(["foot on the floor"]), "{runs:?}");
}
