//! The studio is killed in the middle of an edit, and then of a save.

use std::process::Command;

use crate::display::{Display, Running, eventually};
use crate::support::{Desk, ROOT, files_under};

const SPAN: &str = "{ slot = \"hip.side.left\", from = 1.00, to = 2.00 }";
/// Bytes. The system kills a program that writes past its limit on a file's size, so a markup file twice this
/// long stops it at the same point of saving on any machine.
const LIMIT: usize = 1 << 20;

fn start(desk: &Desk, display: &Display) -> Running {
    // Whatever runs the tests may have passed on that the limit's signal is ignored.
    let mut command = Command::new("env");
    command.args(["--default-signal=XFSZ", env!("CARGO_BIN_EXE_akimbo"), "game/a.project.toml"]);
    command
        .current_dir(desk.path(""))
        .env_remove("WAYLAND_DISPLAY")
        .env("XDG_CACHE_HOME", desk.path("cache"));
    let program = display.spawn(command);
    eventually("the project", || title(display).filter(|title| title.contains(" in a ")));
    display.act("mousemove 600 520 search --name Akimbo windowfocus --sync");
    program
}

fn title(display: &Display) -> Option<String> {
    display.ask("search --name Akimbo getwindowname")
}

/// Presses keys that do no harm if repeated, until the title says that there are unsaved edits, or are none.
#[track_caller]
fn press_until(display: &Display, keys: &str, is_unsaved: bool) {
    eventually(keys, || {
        let is_so = title(display)?.starts_with('*') == is_unsaved;
        if !is_so {
            display.act(&format!("key --delay 150 {keys}"));
        }
        is_so.then_some(())
    });
}

#[test]
fn the_file_is_whole_and_the_edits_come_back() {
    let desk = Desk::new();
    let notes = "# Notes from the review.\n".repeat(2 * LIMIT / 25);
    let original = format!("format = 1\n[take.hips]\nlength = 5.00\nleft = [{SPAN}]  # ours\n{notes}");
    desk.write("game/hips.glb", std::fs::read(format!("{ROOT}/assets/clips/hands-on-hips.glb")).unwrap());
    desk.write("game/hips.markup.toml", &original);
    desk.write("game/a.project.toml", "format = 1\nclips = ['hips.glb']\nbodies = ['neutral']");
    let is_whole = || desk.text("game/hips.markup.toml") == original;
    let sizes = |folder: &str, part: &str| -> Vec<usize> {
        let files = files_under(desk.path(folder)).into_iter();
        let named = files.filter(|path| path.file_name().unwrap().to_string_lossy().contains(part));
        named.map(|path| path.metadata().unwrap().len() as usize).collect()
    };
    let display = Display::start(&desk, [1280, 720]);

    // In Markup, the span is made to end with the clip. Then it is grabbed and moved, and never put down.
    let mut program = start(&desk, &display);
    press_until(&display, "ctrl+4 End ctrl+a e", true);
    let moved = "from = 0.00, to = 4.00";
    eventually("a note of the move", || {
        display.act("mousemove 900 520 sleep 0.3 key g sleep 0.3 mousemove 400 520 sleep 0.3 mousemove 120 520 sleep 1");
        let mut notes = files_under(desk.path("home/recovery")).into_iter();
        notes.find(|path| {
            path.extension().is_some_and(|extension| extension == "json")
                && std::fs::read_to_string(path).is_ok_and(|text| text.contains(moved))
        })
    });
    assert!(Command::new("kill").args(["-KILL", &program.id().to_string()]).status().unwrap().success());
    assert!(program.status().is_none() && is_whole());

    let mut program = start(&desk, &display);
    press_until(&display, "Return", true);
    let limits = [format!("--pid={}", program.id()), format!("--fsize={LIMIT}"), "--core=0".to_owned()];
    assert!(Command::new("prlimit").args(limits).status().expect("this test needs util-linux").success());
    display.act("key ctrl+s");
    assert!(program.status().is_none() && is_whole());
    assert_eq!(sizes("game", ".akimbo-"), [LIMIT], "it did not die half way through the writing");

    let mut program = start(&desk, &display);
    press_until(&display, "Return", true);
    press_until(&display, "ctrl+s", false);
    display.act("key ctrl+q");
    assert_eq!(program.status(), Some(0));
    assert!(desk.text("game/hips.markup.toml") == original.replace("from = 1.00, to = 2.00", moved));
    assert_eq!((sizes("game", ".akimbo-"), sizes("home/recovery", "")), (vec![], vec![]));
}
