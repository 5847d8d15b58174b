//! Content folders, lots, households and saves, as files.

use std::path::Path;

use super::*;
use crate::content::{household, library, lot, save};

fn sample(name: &str) -> String {
    akimbo_testing::root("tests/formats").join(name).display().to_string()
}

fn folder_with(text: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("mod.toml"), text).unwrap();
    folder
}

#[test]
fn every_built_in_object_is_sound_and_has_its_model() {
    for kind in &plain().kinds {
        library().unwrap().model(&kind.model, None).unwrap();
    }
}

#[test]
fn a_folder_alone_adds_a_real_model_that_sims_use() {
    let Some(model) = akimbo_testing::shared("data/furniture/loungeChair.glb") else { return };
    let folder = folder_with(
        &std::fs::read_to_string(sample("1.content.toml"))
            .unwrap()
            .replace("\"armchair\"", "\"loungeChair.glb\""),
    );
    std::fs::copy(model, folder.path().join("loungeChair.glb")).unwrap();
    let catalogue = Content::catalogue(&[folder.path().to_owned()], &Default::default()).unwrap();
    let mut world =
        new_world(catalogue.clone(), DEFAULT_LOT, DEFAULT_HOUSEHOLD, 0, &Default::default()).unwrap();
    let chair = world.buy("massage-chair", [11, 8], 0);
    let kind = &catalogue[world.lot.object(chair).unwrap().kind];
    assert!(
        library()
            .unwrap()
            .model(&kind.model, kind.folder.as_deref().zip(Some(&Default::default())))
            .unwrap()
            .triangles()
            .count()
            > 20
    );
    world.until(2 * 24 * 60, |world| world.residents().any(|sim| world.done(sim.id, "get-massage") > 0));
}

#[test]
fn bad_content_is_reported_by_file_and_line() {
    let act = |rest: &str| format!("[interactions.x]\nlabel = 'X'\n{rest}");
    let object = |rest: &str| format!("[objects.x]\nlabel = 'X'\n{rest}");
    let cases = [
        (act("steps = [{ put = true }]\nadvertises = { hungre = 5 }"), 5, "did you mean `hunger`?"),
        (act("steps = [{ put = true }]\nadvertises = { fun = nan }"), 5, "not a number"),
        (act("steps = [{ put = true }]\non = 'fridg'"), 5, "did you mean `fridge`?"),
        (act("steps = [{ put = true }]\nwhen = { agee = 'child' }"), 5, "`agee`"),
        (act("steps = [\n{ go = 'target' },\n{ play = 'sit' },\n]"), 6, "needs `minutes`"),
        (act("steps = [\n{ go = 'target', put = true },\n]"), 5, "only one of"),
        (act("steps = [\n{ then = { moodlet = 'nope' } },\n]"), 5, "unknown moodlet `nope`"),
        (act("steps = [\n{ play = 'dnace', minutes = 1 },\n]"), 5, "did you mean `dance`?"),
        (act("steps = []"), 2, "no steps"),
        (act("steps = [{ run = 'x' }]"), 2, "run themselves"),
        (object("prize = 4"), 4, "unknown field `prize`"),
        (object("size = [0, 1]"), 2, "impossible size"),
        (object("model = 'lost.glb'"), 2, "lost.glb"),
        (object("model = 'sofa'\nplaces = [{ posture = 'sit', from = [[0, 1]] }]"), 2, "no `seat`"),
        ("[motives.x]\nlabel = 'X'\nurgency = [[5, 1], [0, 2]]".into(), 4, "x rises"),
        ("[motives.evil]\nlabel = 'X'".into(), 2, "already adds a motive"),
        ("[tuning]\nurgent = -50\ndistress = 'low'".into(), 4, "tuning"),
        ("\n[objects.x".into(), 3, "content file"),
    ];
    for (text, line, words) in cases {
        let folder = folder_with(&format!("format = 1\n{text}"));
        let error =
            Content::catalogue(&[folder.path().to_owned()], &Default::default()).unwrap_err().to_string();
        assert!(
            error.contains(&format!("mod.toml: line {line}: ")) && error.contains(words),
            "{text}\n{error}"
        );
    }
    assert!(
        Content::catalogue(&["no-such-folder".into()], &Default::default())
            .unwrap_err()
            .to_string()
            .starts_with("no-such-folder: ")
    );
}

#[test]
fn a_later_file_replaces_an_entry_or_one_key_of_the_tuning() {
    let catalogue =
        modded("[tuning]\nurgent = -30\n[moodlets.cosy]\nlabel = 'Toasty'\nmood = 1\nminutes = 1");
    assert_eq!((catalogue.tuning.urgent.0, catalogue.tuning.distress.0), (-30.0, -80.0));
    assert_eq!(catalogue[catalogue.id::<crate::catalogue::MoodletId>("cosy").unwrap()].label, "Toasty");
    assert_ne!(catalogue.version, plain().version);
}

#[test]
fn every_built_in_lot_is_the_same_after_saving_and_loading() {
    let (folder, catalogue) = (tempfile::tempdir().unwrap(), plain());
    let path = folder.path().join("lot.toml");
    for name in lot::built_in_names() {
        let original = lot::find(&name, &catalogue).unwrap();
        lot::save(&original, &catalogue, &path).unwrap();
        assert_eq!(lot::find(path.to_str().unwrap(), &catalogue).unwrap(), original);
    }
}

#[test]
fn a_bad_lot_or_household_is_reported_by_line() {
    let faults = [
        ("walls = [\n[0, 0, 3, 3],\n]", "line 5: a wall runs along"),
        ("\nfloors = [{ area = [0, 0, 9, 1], finish = 'wood' }]", "line 5: that is off the lot"),
        (
            "objects = [\n{ kind = 'bed', at = [0, 0] },\n{ kind = 'bin', at = [1, 0] },\n]",
            "line 6: Bin would be on top of Single bed",
        ),
        ("objects = [\n{ kind = 'bedd', at = [0, 0] },\n]", "line 5: "),
    ];
    for (text, words) in faults {
        let error = lot::parse("a.toml", &format!("format = 1\nname = 'A'\nsize = [5, 5]\n{text}"), &plain())
            .unwrap_err();
        assert!(error.to_string().contains(&format!("a.toml: {words}")), "{error}");
    }
    let folder = folder_with("format = 1\n[[sims]]\nname = 'A'\n[[sims]]\nname = 'B'\ncareer = 'school'");
    let error = household::settle(
        folder.path().join("mod.toml").to_str().unwrap(),
        &mut yard(0).state,
        &Default::default(),
    )
    .unwrap_err();
    assert!(error.to_string().contains("line 4: B is the wrong age"), "{error}");
}

#[test]
fn the_samples_of_format_1_open_and_play() {
    let mut world =
        new_world(plain(), &sample("1.lot.toml"), &sample("1.household.toml"), 0, &Default::default())
            .unwrap();
    let mut saved =
        save::read(Path::new(&sample("1.save.json")), plain(), &Default::default()).unwrap().world;
    for world in [&mut world, &mut saved] {
        world.until(24 * 60, |world| world.residents().all(|sim| sim.tally.meals > 1));
    }
}

#[test]
fn a_damaged_save_is_refused_and_one_from_other_content_warns() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.json");
    let extra = modded("[motives.thirst]\nlabel = 'Thirst'");
    let mut world = cottage(0);
    world.pass(200);
    save::write(&world, &Default::default(), &path).unwrap();

    let save::Loaded { world: mut adapted, warning, .. } =
        save::read(&path, extra, &Default::default()).unwrap();
    assert!(warning.is_some() && adapted.present().all(|sim| sim.level(adapted.motive("thirst")).is_some()));
    assert_eq!(adapted.level(SimId(1), "hunger"), world.level(SimId(1), "hunger"));
    adapted.pass(600);

    let text = std::fs::read_to_string(&path).unwrap();
    let faults = [
        (text[..text.len() / 2].to_owned(), "not a whole saved game"),
        (text.replace("Linus", "Minus"), "changed since"),
        (text.replacen("\"format\":1", "\"format\":2", 1), "format 2"),
    ];
    for (text, words) in faults {
        std::fs::write(&path, text).unwrap();
        assert!(save::read(&path, plain(), &Default::default()).unwrap_err().cause().contains(words));
    }
    save::write(&adapted, &Default::default(), &path).unwrap();
    assert!(
        save::read(&path, plain(), &Default::default()).unwrap_err().topic()
            == Some(&akimbo_core::Topic::OtherContent)
    );
}
