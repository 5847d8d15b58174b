//! `akimbo preview --window`, on a virtual display with a real mouse and keyboard.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::support::Desk;

const WIDTH: usize = 480;
const HEIGHT: usize = 300;
/// Of tenths of a second: patience for a slow machine, not a measure of speed.
const TRIES: usize = 900;

/// Ends its process when the test ends, however it does.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        // Unlike `Child::kill`, this lets Xvfb remove its socket.
        if self.0.try_wait().unwrap().is_none() {
            Command::new("kill")
                .arg(self.0.id().to_string())
                .status()
                .map(drop)
                .or_else(|_| self.0.kill())
                .unwrap();
        }
        self.0.wait().unwrap();
    }
}

struct Display<'a> {
    desk: &'a Desk,
    name: String,
    _server: Running,
}

impl<'a> Display<'a> {
    /// Xvfb picks a free number, and keeps its screen in a file.
    fn start(desk: &'a Desk) -> Self {
        let mut server = Command::new("Xvfb")
            .args([
                "-displayfd",
                "1",
                "-nolisten",
                "tcp",
                "-nocursor",
                "-screen",
                "0",
                &format!("{WIDTH}x{HEIGHT}x24"),
                "-fbdir",
            ])
            .arg(desk.path(""))
            .stdout(Stdio::piped())
            .spawn()
            .map(Running)
            .expect("this test needs Xvfb, which tools/test installs");
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { desk, name: format!(":{number}"), _server: server }
    }

    fn act(&self, words: &str) {
        assert!(
            Command::new("xdotool")
                .args(words.split(' '))
                .env("DISPLAY", &self.name)
                .status()
                .unwrap()
                .success()
        );
    }

    /// The pixels above the timeline, four bytes each.
    fn panels(&self) -> Vec<u8> {
        let file = self.desk.read("Xvfb_screen0");
        file[file.len() - 4 * WIDTH * HEIGHT..][..4 * WIDTH * (HEIGHT - HEIGHT / 12)].to_vec()
    }

    #[track_caller]
    fn wait_for(&self, what: &str, test: impl Fn(&[u8]) -> bool) -> Vec<u8> {
        let mut screens = (0..TRIES).map(|_| {
            sleep(Duration::from_millis(100));
            self.panels()
        });
        let found = screens.find(|screen| test(screen));
        assert!(found.is_some(), "the window never showed {what}");
        found.unwrap()
    }

    /// Waits for a picture that is whole, and so the same when read again.
    #[track_caller]
    fn wait_for_other_than(&self, old: &[u8], what: &str) -> Vec<u8> {
        self.wait_for(what, |screen| screen != old && screen == self.panels())
    }
}

#[test]
fn the_window_orbits_zooms_scrubs_plays_and_closes() {
    let desk = Desk::new();
    let display = Display::start(&desk);
    let (blank, size) = (display.panels(), format!("{WIDTH}x{HEIGHT}"));
    let mut command =
        desk.command(&["preview", "wave", "--body", "sumo", "--window", "--time", "0", "--size", &size]);
    let mut program = Running(command.env("DISPLAY", &display.name).spawn().unwrap());
    let first = display.wait_for_other_than(&blank, "anything");
    assert!(first.chunks(4).filter(|pixel| pixel[0] / 2 > pixel[2]).count() > 5000, "no blue sky");
    display.act("mousemove 240 100 search --name Akimbo windowfocus --sync");

    for (what, action, undo) in [
        ("an orbit", "mousedown 1 mousemove 300 110 mouseup 1", "key BackSpace"),
        ("a zoom", "click 4", "key BackSpace"),
        ("a later moment", "mousemove 240 290 click 1", "key Home"),
        ("the next frames", "key Right Right Right Right", "key Home"),
    ] {
        display.act(action);
        display.wait_for_other_than(&first, what);
        display.act(undo);
        display.wait_for("the first picture again", |screen| screen == first);
    }
    display.act("key space");
    let playing = display.wait_for_other_than(&first, "motion");
    display.wait_for_other_than(&playing, "more motion");

    display.act("key Escape");
    let status = (0..TRIES).find_map(|_| {
        sleep(Duration::from_millis(100));
        program.0.try_wait().unwrap()
    });
    assert_eq!(status.and_then(|status| status.code()), Some(0));
}
