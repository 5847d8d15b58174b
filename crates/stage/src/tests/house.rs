//! The stage as its callers use it: on a living world, on plain cues, and with content of a user's own.

use std::collections::BTreeSet;
use std::fs;

use akimbo_core::rig::Side;
use akimbo_life::catalogue::Leaf;
use akimbo_life::content;
use akimbo_life::{Build, Command, Person, Phase, PhaseKind, SimId, World};
use akimbo_mind::tree::Tree;
use glam::{Vec2, Vec3};

use super::trial::{self, CATALOGUE, person};
use crate::{Animator, Cue, TailoringMode, reading};

fn cue(person: &Person) -> Cue<'_> {
    Cue::new(SimId(0), &person.look, person.age, Vec2::ZERO, 0.0)
}

fn playing<'a>(person: &'a Person, clip: &str) -> Cue<'a> {
    Cue { phase: Phase { kind: PhaseKind::Play, clip: Some(clip.into()), ..Phase::default() }, ..cue(person) }
}

fn perform(animator: &mut Animator, cue: &Cue, ticks: std::ops::Range<u32>) {
    ticks.for_each(|tick| animator.perform(std::slice::from_ref(cue), tick, 0.0));
}

fn garments(animator: &Animator) -> Vec<String> {
    let meshes =
        animator.sims().next().unwrap().figure.model.meshes().iter().filter(|shaped| shaped.is_garment);
    meshes.map(|shaped| shaped.mesh.name.clone()).collect()
}

#[test]
fn every_clip_and_prop_that_the_content_names_exists() {
    let mut animator = trial::animator();
    let leaves = CATALOGUE.interactions.iter().flat_map(|interaction| interaction.tree.nodes());
    let plays =
        leaves.filter_map(|leaf| if let Tree::Leaf(Leaf::Play(play)) = leaf { Some(play) } else { None });
    let gaits = CATALOGUE
        .traits
        .iter()
        .flat_map(|one| &one.gait)
        .flat_map(|gait| gait.clip.iter().chain(&gait.stumble));
    let idles =
        CATALOGUE.traits.iter().map(|one| &one.idles).chain(CATALOGUE.emotions.iter().map(|one| &one.idles));
    let complaints = CATALOGUE.motives.iter().flat_map(|motive| &motive.complaint);
    let clips = plays
        .flat_map(|play| play.partner.play.iter().chain([&play.clip]))
        .chain(gaits)
        .chain(idles.flatten());
    let noted = animator.library.notes.acts.keys().cloned();
    let names: BTreeSet<String> = clips.chain(complaints).map(|name| name.to_string()).chain(noted).collect();
    let adult = animator.library.neutral.body.character().clone();
    for name in names {
        let act = animator.library.try_act(&name, false, &adult).unwrap().unwrap();
        let mut models = act.notes.props.iter().flat_map(|prop| prop.model.iter().chain(&prop.by_place));
        assert!(models.all(|model| trial::model(model).triangles().count() > 0));
    }
}

#[test]
fn a_morning_in_the_house_is_acted_with_every_sim_whole_and_where_life_has_it() {
    let mut world = content::usual_world(3).unwrap();
    let (mut animator, mut seen) =
        (Animator::new(TailoringMode::Background, &[], &Default::default()).unwrap(), BTreeSet::new());
    for _ in 0..2400 {
        world.step();
        animator.update(&world, 0.5);
        assert_eq!(animator.sims().count(), world.present().count());
        for posed in animator.sims() {
            let (sim, at) = (&world[posed.id], posed.figure.placement.translation);
            assert!(
                posed.figure.palette.iter().all(|joint| joint.is_finite()) && posed.head.is_finite(),
                "{sim:?}"
            );
            let strays =
                [sim.position, world.whereabouts(sim)].map(|place| place.distance(Vec2::new(at.x, at.z)));
            assert!(strays[0].min(strays[1]) < 1.1, "{strays:?} {:?}", sim.phase);
            seen.insert(format!("{:?}", sim.phase.kind));
        }
    }
    assert!(animator.take_warnings().is_empty());
    assert!(["Walk", "Enter", "Play", "Exit"].iter().all(|phase| seen.contains(*phase)), "{seen:?}");
}

#[test]
fn most_scenes_are_made_when_their_sims_set_off() {
    let mut world = content::usual_world(3).unwrap();
    let mut animator = Animator::new(TailoringMode::Background, &[], &Default::default()).unwrap();
    let mut late = 0;
    for _ in 0..2400 {
        world.step();
        let (before, cues) = (animator.library.scenes.count(), reading::cues(&world, &mut animator.shapes));
        animator.perform(&cues, world.tick, 0.5);
        late += animator.library.scenes.count() - before;
        animator.update(&world, 0.5);
    }
    let all = animator.library.scenes.count();
    assert!(all >= 10 && late * 4 <= all, "{late} of {all} were not foreseen");
}

#[test]
fn the_households_physiques_are_those_of_their_bodies() {
    let (world, mut animator) = (content::usual_world(1).unwrap(), trial::animator());
    let misfit = |sim: &akimbo_life::Sim| {
        let (saved, measured) =
            (sim.person.physique, animator.physique(&sim.person.look, sim.person.age).unwrap());
        let differs =
            (saved.radius - measured.radius).abs() > 0.06 || (saved.height - measured.height).abs() > 0.12;
        differs.then(|| format!("{}: {measured:?}", sim.name()))
    };
    assert_eq!(world.sims.iter().filter_map(misfit).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_stride_grows_with_speed_and_a_fast_sim_runs() {
    let (neutral, mut animator) = (person("neutral"), trial::animator());
    let [slow, brisk, fast] = [0.6, 1.5, 3.0].map(|speed| {
        let (mut widest, mut flies) = (0.0_f32, false);
        for frame in 0..120 {
            let mut cue = cue(&neutral);
            (cue.position.y, cue.phase.kind) = ((frame / 3) as f32 * speed / 10.0, PhaseKind::Walk);
            animator.perform(&[cue], frame / 3, (frame % 3) as f32 / 3.0);
            let posed = animator.states[&SimId(0)].posed();
            let [left, right] = posed.measured.rig.legs.each_ref().map(|leg| posed.at(leg.end));
            let lifts = Side::BOTH.map(|side| crate::feet::Foot::of(&posed, side).lift);
            if frame > 60 {
                (widest, flies) =
                    (widest.max((left.z - right.z).abs()), flies || lifts[0].min(lifts[1]) > 0.02);
            }
        }
        (widest, flies)
    });
    assert!(brisk.0 > slow.0 + 0.1 && brisk.0 < 0.8, "{slow:?} {brisk:?}");
    assert_eq!([slow.1, brisk.1, fast.1], [false, false, true]);
}

#[test]
fn an_outfit_changes_the_clothes_and_the_slots_follow() {
    let (mut dressed, mut animator) = (person("sumo"), trial::animator());
    dressed.look.outfits.insert("everyday".into(), vec!["puffer".into()]);
    let [day, night, work] = ["everyday", "sleep", "work"].map(|outfit| {
        perform(&mut animator, &Cue { outfit, ..playing(&dressed, "rub-belly") }, 0..20);
        (garments(&animator), animator.states[&SimId(0)].posed().palm(Side::Right).at.z)
    });
    assert_eq!(day.0, ["puffer", "hair-bun"]);
    assert_eq!(night.0, ["pyjama-bottoms", "pyjama-top", "hair-bun"]);
    assert!(work.0.contains(&"shirt".into()) && day.1 > night.1 + 0.015, "{day:?} {night:?} {work:?}");
}

#[test]
fn the_face_shows_the_mood_and_the_head_turns_to_what_is_attended_to() {
    let (neutral, mut animator) = (person("neutral"), trial::animator());
    let mut weight = |mood: f32, morph: &str| {
        perform(&mut animator, &Cue { mood, ..cue(&neutral) }, 0..20);
        let posed = animator.sims().next().unwrap();
        let mut names = posed.figure.model.meshes().iter().flat_map(|shaped| &shaped.mesh.morphs);
        posed.figure.morphs[names.position(|known| known.name == morph).unwrap()]
    };
    assert!(weight(1.0, "smile") > 0.4 && weight(-1.0, "smile") < 0.1);
    assert!(weight(-1.0, "sad") > 0.5 && weight(1.0, "sad") < 0.01);
    let [left, right] = [2.0, -2.0].map(|x| {
        perform(
            &mut animator,
            &Cue { attends: Some(Vec3::new(x, 1.5, 2.0)), ..playing(&neutral, "listen") },
            0..20,
        );
        let posed = animator.states[&SimId(0)].posed();
        (posed.rotation(posed.measured.rig.head) * Vec3::Z).x
    });
    assert!(left > 0.4 && right < -0.4, "{left} {right}");
}

#[test]
fn a_leap_in_time_puts_a_sim_straight_where_it_is() {
    let (neutral, mut animator) = (person("neutral"), trial::animator());
    for (tick, x) in [(500, 0.0), (20, 7.0), (9000, -3.0)] {
        animator.perform(&[Cue { position: Vec2::X * x, ..cue(&neutral) }], tick, 0.3);
        assert_eq!(animator.sims().next().unwrap().figure.placement.translation.x, x);
    }
}

#[test]
fn one_whose_bed_is_sold_while_time_is_stopped_stands_on_the_floor() {
    let (mut world, mut animator) = (content::usual_world(3).unwrap(), trial::animator());
    let (id, bed) = loop {
        world.step();
        let sleepers = world.present().filter(|sim| sim.phase.asleep);
        if let Some(found) = sleepers.filter_map(|sim| Some((sim.id, sim.place?.object))).next() {
            break found;
        }
    };
    let mut head = |world: &World| {
        animator.update(world, 0.5);
        let sim = animator.sims().find(|sim| sim.id == id).unwrap();
        sim.head.y / animator.states[&id].measured.crown
    };
    assert!(head(&world) < 0.8);
    world.apply(Command::Build(Build::Sell(bed))).unwrap();
    assert!(head(&world) > 0.9);
}

#[test]
fn what_cannot_be_read_is_stood_in_for_and_reported_once() {
    let (mut odd, mut animator) = (person("neutral"), trial::animator());
    odd.look.body = "gigantic".into();
    perform(&mut animator, &playing(&odd, "moonwalk"), 0..5);
    let warnings: Vec<String> =
        animator.take_warnings().iter().map(|warning| warning.cause().to_owned()).collect();
    assert_eq!(warnings, ["unknown body `gigantic`", "unknown clip `moonwalk`"]);
    assert_eq!(animator.sims().count(), 1);
}

#[test]
fn a_content_folder_adds_acts_clips_items_and_outfits() {
    let folder = tempfile::tempdir().unwrap();
    let (folders, notes) = ([folder.path().to_owned()], folder.path().join("stage/acts.toml"));
    ["stage", "clips"].iter().for_each(|name| fs::create_dir(folder.path().join(name)).unwrap());
    fs::copy(akimbo_testing::root("assets/clips/wave.glb"), folder.path().join("clips/hail.glb")).unwrap();
    let sample = fs::read_to_string(akimbo_testing::root("tests/formats/1.acts.toml")).unwrap();
    // As an editor on Windows saves it.
    fs::write(&notes, format!("\u{feff}{}", sample.replace('\n', "\r\n"))).unwrap();

    let (neutral, mut animator) =
        (person("neutral"), Animator::new(TailoringMode::Blocking, &folders, &Default::default()).unwrap());
    perform(&mut animator, &Cue { outfit: "party", ..playing(&neutral, "toast") }, 0..5);
    assert_eq!((garments(&animator).len(), &*animator.props()[0].model), (3, "snack"));
    perform(&mut animator, &playing(&neutral, "hail"), 0..12);
    assert!(
        animator.states[&SimId(0)].posed().palm(Side::Right).at.y > 1.4
            && animator.take_warnings().is_empty()
    );

    for (fault, line) in [("hand = \"rigt\"", "line 6"), ("radius = nan", "line 6"), ("carry = 3", "line 9")]
    {
        let key = fault.split(' ').next().unwrap();
        let good = ["hand = \"right\"", "radius = 0.04", "carry = \"carry-cup\""]
            .into_iter()
            .find(|good| good.starts_with(key));
        fs::write(&notes, sample.replace(good.unwrap(), fault)).unwrap();
        let error =
            Animator::new(TailoringMode::Blocking, &folders, &Default::default()).err().unwrap().to_string();
        assert!(error.contains("acts.toml") && error.contains(line), "{error}");
    }
    fs::write(&notes, sample.replace("drink", "drnk")).unwrap();
    let error = crate::check(&folders).unwrap_err().to_string();
    assert!(
        ["acts.toml", "act `toast`", "did you mean `drink`"].iter().all(|part| error.contains(part)),
        "{error}"
    );
}
