//! What a hand holds keeps its aim, and a second hand its grip.

use akimbo_testing::shared;
use rayon::prelude::*;

use super::*;
use crate::audit::Kind;
use crate::contact::Hold;
use crate::formats::clip::ClipFile;
use crate::rig::Transform;

fn weight(animation: &Animation, side: Side, hold: Hold, time: f32) -> f32 {
    let spans =
        animation.markup().hands[side.index()].iter().filter(|span| span.anchor == Anchor::Hold(hold));
    spans.map(|span| span.weight_at(time)).sum()
}

#[test]
fn every_take_of_the_rogue_keeps_its_aim_and_its_grip_on_a_sumo() {
    let Some(path) = shared("data/characters/kaykit/Rogue.glb") else { return };
    let rogue = Character::load(&path).unwrap();
    let [neutral, sumo] =
        ["neutral", "sumo"].map(|name| Body::new(&rogue, &rogue.preset(name).unwrap()).unwrap());
    let sockets = ["handslot.l", "handslot.r"].map(|name| rogue.joint(name).unwrap().index());
    let clips = ClipFile::open(path.as_ref(), &Default::default()).unwrap().clips().unwrap();
    assert_eq!(clips.len(), 76);
    clips.par_iter().for_each(|clip| {
        let animation = Animation::new(&rogue, clip, None).unwrap();
        let mut players =
            [&neutral, &sumo].map(|body| Performance::new(body, &animation, Correction::Full).player());
        let mut gripping = 0;
        for time in times(&animation) {
            let [keyed, played] =
                players.each_mut().map(|player| sockets.map(|it| player.at(time).model()[it]));
            for (keyed, played) in keyed.into_iter().zip(played) {
                let degrees = Transform::from_affine(keyed)
                    .rotation
                    .angle_between(Transform::from_affine(played).rotation);
                assert!(degrees.to_degrees() < 5.0, "{} at {time}", clip.name);
            }
            if clip.name.starts_with("2H_") && weight(&animation, Side::Left, Hold::Grip, time) == 1.0 {
                let [keyed, played] =
                    [keyed, played].map(|[left, right]| (right.inverse() * left).translation);
                assert!(keyed.distance(played) < 0.02, "{} at {time}", clip.name);
                gripping += 1;
            }
        }
        assert!(!clip.name.starts_with("2H_") || 2 * gripping >= times(&animation).len(), "{}", clip.name);
    });
}

#[test]
fn a_clip_without_its_props_shows_them_by_its_fists() {
    let Some(path) = shared("data/characters/quaternius_ual/AnimationLibrary_Godot_Standard.gltf") else {
        return;
    };
    let aims = |take: &str, side| {
        let animation = Animation::new(&adult(), &Clip::load(&path, Some(take)).unwrap(), None).unwrap();
        weight(&animation, side, Hold::Aim, animation.duration() / 2.0)
    };
    assert_eq!([aims("Pistol_Aim_Neutral", Side::Right), aims("Sword_Idle", Side::Right)], [1.0; 2]);
    assert_eq!([aims("Idle_Loop", Side::Right), aims("Walk_Loop", Side::Left)], [0.0; 2]);
}

#[test]
fn markup_can_ask_for_an_aim_and_check_finds_one_that_is_lost() {
    let (body, hold) = (preset("sumo"), || always(Anchor::Hold(Hold::Aim)));
    let [plain, aimed] = [vec![], vec![hold()]].map(|more| {
        marked(&adult(), "rub-belly", [vec![], [vec![slot("belly.front")], more].concat()])
            .excerpt(1.5, 2.5)
            .unwrap()
    });
    let hand = body.humanoid().unwrap().arms[1].limb.end.index();
    let turn =
        |animation, level| Transform::from_affine(frame(&body, animation, level, 0.5).model()[hand]).rotation;
    let degrees = |animation| {
        turn(animation, Correction::Full).angle_between(turn(animation, Correction::Off)).to_degrees()
    };
    assert!(degrees(&plain) > 10.0 && degrees(&aimed) < 1.0, "{} {}", degrees(&plain), degrees(&aimed));

    // The animator's aim, measured on a performance that was not told of it.
    let surfaces = [&preset("neutral"), &body].map(|body| Surface::new(body).unwrap());
    let reference = Reference::new(&surfaces[0], aimed.clone(), Default::default()).unwrap();
    let finds = |animation| {
        let audit =
            reference.measure(&surfaces[1], &Performance::new(&body, animation, Correction::Full)).unwrap();
        audit.findings.iter().any(|finding| finding.kind == Kind::Aim && finding.degrees > Some(10.0))
    };
    assert!(finds(&plain) && !finds(&aimed));
}
