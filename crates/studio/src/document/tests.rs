//! The document without its interface.

use std::fs;

use akimbo_core::body::SlotEdit;
use akimbo_core::formats::builtin;

use super::*;

const MARKUP: &str = r#"# Signed off.
format = 1

[take.wave]
length = 4.0
left = [
    # At rest.
    { slot = "hip.side.left", from = 0, to = 1 },  # keep
]

[take.other]
length = 1.0
"#;

/// A folder with a clip and its markup, and a document that has them open.
struct Desk {
    folder: tempfile::TempDir,
    document: Document,
}

impl Desk {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let document = Document::new(Some(folder.path().join("state"))).unwrap();
        let mut desk = Self { folder, document };
        desk.write("wave.glb", builtin::clip_bytes("wave").unwrap());
        desk.write("wave.markup.toml", MARKUP);
        desk.open("wave.glb");
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        file::whole(&self.folder.path().join(name))
    }

    /// As another program would, a while ago.
    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
        let earlier = std::time::SystemTime::now() - watch::INTERVAL;
        fs::File::options().write(true).open(self.path(name)).unwrap().set_modified(earlier).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn open(&mut self, name: &str) {
        self.document.open(self.path(name));
        self.document.wait();
    }

    /// Lets the document look at its files.
    fn pause(&mut self) {
        self.document.watched_at -= watch::INTERVAL;
        self.document.tick(false, false);
        self.document.wait();
    }

    fn trim(&mut self, to: f32) {
        self.document.edit_markup("Trim span", |markup| markup.hands[0][0].to = to);
        self.document.tick(false, false);
    }

    fn end(&self) -> f32 {
        self.document.animation().markup().hands[0][0].to
    }

    fn errors(&mut self) -> Vec<String> {
        let notices = self.document.take_notices().into_iter();
        notices
            .filter_map(|notice| if let Notice::Error(error) = notice { Some(error.summary()) } else { None })
            .collect()
    }

    /// Stops without closing, and starts again.
    fn crash(&mut self) {
        self.document.write_journal_now();
        self.document.journal = None;
        self.document = Document::new(Some(self.path("state"))).unwrap();
    }

    /// One edit to each kind of part.
    fn edit_everything(&mut self) {
        self.trim(2.0);
        let document = &mut self.document;
        document.edit_body(document.selected().id, "Shape", |shape| *shape = shape.clone().wearing("coat"));
        document.add_body("Ada", akimbo_core::Shape::default().with_slider("weight", 0.9));
        document.remove_body(document.bodies()[1].id);
        let edit = SlotEdit { position: Some(glam::vec3(-0.17, 0.85, 0.0)), zone: Some(0.3) };
        document.edit_slots("Add slot", |edits| edits.slots.extend([("holster".into(), edit)]));
        document.tick(false, false);
    }

    fn state(&self) -> String {
        let document = &self.document;
        let bodies: Vec<_> = document.bodies().iter().map(|test| (&test.name, test.body.shape())).collect();
        format!("{bodies:?} {:?} {:?}", document.markup(), document.character().slot_edits())
    }
}

#[test]
fn every_edit_is_undone_and_redone() {
    let mut desk = Desk::new();
    let before = desk.state();
    desk.edit_everything();
    let after = desk.state();
    (0..5).for_each(|_| desk.document.undo());
    assert_eq!(
        (desk.state(), desk.document.is_modified(), desk.document.undo_label()),
        (before, false, None)
    );
    (0..5).for_each(|_| desk.document.redo());
    assert_eq!((desk.state(), desk.errors()), (after, vec![]));
    assert!(desk.document.bodies().iter().all(|test| test.body.character().is(desk.document.character())));
}

#[test]
fn a_drag_is_one_step_and_can_be_called_off() {
    let mut desk = Desk::new();
    let drag = |document: &mut Document, ends: [f32; 3]| {
        for to in ends {
            document.edit_markup("Trim span", |markup| markup.hands[0][0].to = to);
            document.tick(true, false);
        }
    };
    drag(&mut desk.document, [1.1, 1.2, 1.3]);
    desk.document.tick(false, false);
    drag(&mut desk.document, [2.1, 2.2, 2.3]);
    desk.document.cancel_drag();
    assert_eq!(desk.end(), 1.3);
    desk.document.undo();
    assert_eq!((desk.end(), desk.document.undo_label()), (1.0, None));
}

#[test]
fn undoing_an_edit_to_another_clip_goes_back_to_it() {
    let mut desk = Desk::new();
    desk.trim(2.0);
    desk.document.open("clap");
    desk.document.wait();
    assert!(desk.document.unsaved_markup(&desk.path("wave.glb")).is_some());
    desk.document.undo();
    desk.document.wait();
    assert_eq!((desk.document.source().file(), desk.end()), (Some(&*desk.path("wave.glb")), 1.0));
}

#[test]
fn a_save_keeps_comments_and_an_undo_brings_back_those_of_a_deleted_span() {
    let mut desk = Desk::new();
    desk.trim(2.5);
    desk.document.save();
    assert_eq!(desk.read("wave.markup.toml"), MARKUP.replace("to = 1 ", "to = 2.50 "));
    desk.document.edit_markup("Delete span", |markup| markup.hands[0].clear());
    desk.document.save();
    (0..2).for_each(|_| desk.document.undo());
    desk.document.save();
    assert_eq!((desk.read("wave.markup.toml"), desk.document.is_modified()), (MARKUP.to_owned(), false));
}

#[test]
fn a_project_gives_everything_a_file_and_can_be_moved() {
    let mut desk = Desk::new();
    desk.edit_everything();
    desk.document.open("clap");
    desk.document.wait();
    desk.trim(0.125);
    desk.document.save();
    assert!(desk.document.wants_project_path && desk.document.is_modified());
    desk.document.save_as(&desk.path("game.toml"));
    assert_eq!((desk.errors(), desk.document.is_modified()), (vec![], false));
    let text = desk.read("game.project.toml");
    assert!(
        text.contains(r#"["wave.glb", "clips/clap.glb"]"#) && text.contains("\"bodies/Ada.toml\""),
        "{text}"
    );

    let (state, elsewhere) = (desk.state(), tempfile::tempdir().unwrap());
    fs::rename(desk.folder.path(), elsewhere.path().join("moved")).unwrap();
    desk.document = Document::new(None).unwrap();
    ["game.project.toml", "clips/clap.glb"]
        .into_iter()
        .for_each(|name| desk.document.open(elsewhere.path().join("moved").join(name)));
    desk.document.wait();
    assert_eq!((desk.errors(), desk.state(), desk.document.is_modified()), (vec![], state, false));
}

#[test]
fn files_that_change_outside_are_reloaded() {
    let mut desk = Desk::new();
    desk.write("ada.toml", "format = 1\n[sliders]\nweight = 0.1");
    desk.open("ada.toml");
    desk.document.save_as(&desk.path("a.project.toml"));

    desk.write("wave.markup.toml", MARKUP.replace("to = 1 ", "to = 3 "));
    desk.write("ada.toml", "format = 1\n[sliders]\nweight = 0.7");
    desk.write("a.project.toml", "format = 1\nclips = ['.']\nbodies = ['ada.toml', 'pear']");
    desk.pause();
    assert_eq!((desk.end(), desk.document.bodies().len()), (3.0, 2));
    assert_eq!(desk.document.bodies()[0].body.shape().sliders["weight"], 0.7);
    assert_eq!((desk.errors(), desk.document.is_modified()), (vec![], false));

    desk.write("wave.glb", builtin::clip_bytes("clap").unwrap());
    desk.pause();
    assert_eq!(desk.document.animation().clip().name(), "clap");
}

#[test]
fn a_change_on_both_sides_is_never_overwritten_unasked() {
    let theirs = MARKUP.replace("to = 1 ", "to = 3 ");
    let clash = || {
        let mut desk = Desk::new();
        desk.trim(2.0);
        // So lately that the document has not looked yet.
        fs::write(desk.path("wave.markup.toml"), &theirs).unwrap();
        desk.document.save();
        assert_eq!((desk.read("wave.markup.toml"), desk.end()), (theirs.clone(), 2.0));
        let part = desk.document.conflict().unwrap().0;
        (desk, part)
    };
    let (mut desk, part) = clash();
    desk.document.take_theirs(part);
    assert_eq!((desk.end(), desk.document.is_modified()), (3.0, false));
    desk.document.undo();
    assert_eq!(desk.end(), 2.0);

    let (mut desk, part) = clash();
    desk.document.keep_mine(part);
    desk.document.save();
    assert_eq!(desk.read("wave.markup.toml"), MARKUP.replace("to = 1 ", "to = 2.00 "));
    assert_eq!(desk.read("wave.markup.toml.1.bak"), theirs);
}

#[test]
fn changes_to_other_takes_and_to_comments_merge() {
    let mut desk = Desk::new();
    desk.trim(2.0);
    let theirs = MARKUP.replace("length = 1.0", "length = 1.5  # retimed");
    desk.write("wave.markup.toml", &theirs);
    desk.document.save();
    assert_eq!(desk.read("wave.markup.toml"), theirs.replace("to = 1 ", "to = 2.00 "));
}

#[test]
fn a_bad_file_gives_a_message_and_leaves_the_work_alone() {
    let mut desk = Desk::new();
    desk.edit_everything();
    let state = desk.state();
    for name in ["a.bvh", "b.glb", "c.toml", "d.project.toml", "e.slots.toml", "f.zip", "wave.markup.toml"] {
        desk.write(name, "format = 1\nnonsense");
        desk.open(name);
        desk.document.proceed();
        let errors = desk.errors();
        assert!(errors.len() == 1 && errors[0].contains(name), "{name}: {errors:?}");
        assert_eq!(desk.state(), state);
    }
    desk.document.save();
    assert_eq!(desk.read("wave.markup.toml"), "format = 1\nnonsense");
    desk.document.keep_mine(desk.document.conflict().unwrap().0);
    desk.document.save();
    assert_eq!(desk.read("wave.markup.toml"), MARKUP.replace("to = 1 ", "to = 2.00 "));
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let mut desk = Desk::new();
    let mut permissions = fs::metadata(desk.path("wave.markup.toml")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(desk.path("wave.markup.toml"), permissions).unwrap();
    desk.trim(2.0);
    desk.document.save();
    assert!(desk.errors()[0].contains("read-only") && desk.document.is_modified());
}

#[test]
fn what_would_lose_edits_waits_for_an_answer() {
    let mut desk = Desk::new();
    desk.trim(2.0);
    desk.document.new_project();
    desk.document.wait();
    assert_eq!((desk.end(), desk.document.pending.is_some()), (2.0, true));
    desk.document.request_close();
    assert!(!desk.document.is_closed());
    desk.document.save();
    assert!(desk.document.is_closed());
    assert_eq!(fs::read_dir(desk.path("state/recovery")).unwrap().count(), 0);
}

#[test]
fn another_character_keeps_the_clip_and_its_edits() {
    let mut desk = Desk::new();
    desk.trim(2.0);
    desk.document.open("child");
    desk.document.wait();
    assert_eq!((desk.errors(), desk.document.character_source(), desk.end()), (vec![], "child", 2.0));
    desk.document.undo();
    assert_eq!((desk.end(), desk.document.is_modified()), (1.0, false));
}

#[test]
fn every_edit_comes_back_after_a_crash_but_not_to_a_second_studio() {
    let mut desk = Desk::new();
    desk.document.save_as(&desk.path("a.project.toml"));
    desk.edit_everything();
    desk.document.write_journal_now();
    assert!(Document::new(Some(desk.path("state"))).unwrap().journal.as_ref().unwrap().offer().is_none());

    let (state, unsaved) = (desk.state(), desk.document.unsaved.len());
    for _ in 0..2 {
        desk.crash();
        recover(&mut desk.document);
        desk.document.wait();
        assert_eq!(
            (desk.errors(), desk.state(), desk.document.unsaved.len()),
            (vec![], state.clone(), unsaved)
        );
    }
    desk.document.save();
    assert_eq!(desk.read("wave.markup.toml"), MARKUP.replace("to = 1 ", "to = 2.00 "));
    desk.crash();
    assert!(desk.document.journal.as_ref().unwrap().offer().is_none());
}

fn recover(document: &mut Document) {
    if let Some(record) = document.journal.as_mut().unwrap().adopt() {
        document.request(super::request::Request::Recover(record.into()));
    }
}

#[test]
fn the_sample_journal_of_format_1_is_recovered() {
    let home = tempfile::tempdir().unwrap();
    let journal = home.path().join("recovery/run-sample.json");
    std::fs::create_dir(home.path().join("recovery")).unwrap();
    std::fs::write(&journal, include_str!("../../../../tests/formats/1.recovery.json")).unwrap();
    std::fs::write(journal.with_extension("lock"), "").unwrap();
    let mut document = Document::new(Some(home.path().into())).unwrap();
    let built_in = document.markup().clone();
    recover(&mut document);
    document.wait();
    assert!(document.is_modified() && *document.markup() != built_in && !journal.exists());
}

#[test]
fn recovered_edits_do_not_overwrite_what_has_changed_since() {
    let mut desk = Desk::new();
    desk.trim(2.0);
    desk.crash();
    desk.write("wave.markup.toml", MARKUP.replace("to = 1 ", "to = 3 "));
    recover(&mut desk.document);
    desk.document.wait();
    assert_eq!((desk.end(), desk.document.conflict().is_some()), (2.0, true));
}

#[test]
fn a_project_reads_outside_its_folder_only_with_leave() {
    let mut desk = Desk::new();
    fs::create_dir(desk.path("game")).unwrap();
    desk.write("game/a.project.toml", "format = 1\nclips = ['../wave.glb']");
    desk.open("game/a.project.toml");
    assert!(
        matches!(&desk.document.pending, Some(Pending::Allow(_, places)) if *places == [desk.path("wave.glb")])
    );
    desk.document.proceed();
    desk.document.wait();
    assert_eq!((desk.errors(), desk.document.title()), (vec![], "wave in a".to_owned()));
}

#[test]
fn a_character_warns_of_its_first_take_only_if_that_is_what_plays() {
    let Some(rogue) = akimbo_testing::shared("data/characters/kaykit/Rogue.glb") else { return };
    let warns = [None, Some("wave")].map(|clip| {
        let mut document = Document::new(None).unwrap();
        document.open(&rogue);
        clip.into_iter().for_each(|clip| document.open(clip));
        document.wait();
        format!("{:?}", document.take_notices()).contains("playing the first take")
    });
    assert_eq!(warns, [true, false]);
}
