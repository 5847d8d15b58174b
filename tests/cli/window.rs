//! `akimbo preview --window`, on a virtual display with a real mouse and keyboard.

use crate::display::{Display, eventually};
use crate::support::Desk;

const WIDTH: usize = 480;
const HEIGHT: usize = 300;

/// The pixels above the timeline.
fn panels(display: &Display) -> Vec<u8> {
    display.rows(HEIGHT - HEIGHT / 12)
}

/// Waits for a picture that is whole, and so the same when read again.
#[track_caller]
fn other_than(display: &Display, old: &[u8], what: &str) -> Vec<u8> {
    eventually(what, || Some(panels(display)).filter(|screen| screen != old && *screen == panels(display)))
}

#[test]
fn the_window_orbits_zooms_scrubs_plays_and_closes() {
    let desk = Desk::new();
    let display = Display::start(&desk, [WIDTH, HEIGHT]);
    let (blank, size) = (panels(&display), format!("{WIDTH}x{HEIGHT}"));
    let mut program =
        display.run(&["preview", "wave", "--body", "sumo", "--window", "--time", "0", "--size", &size]);
    let first = other_than(&display, &blank, "anything");
    assert!(first.chunks(4).filter(|pixel| pixel[0] / 2 > pixel[2]).count() > 5000, "no blue sky");
    display.act("mousemove 240 100 search --name Akimbo windowfocus --sync");

    for (what, action, undo) in [
        ("an orbit", "mousedown 1 mousemove 300 110 mouseup 1", "key BackSpace"),
        ("a zoom", "click 4", "key BackSpace"),
        ("a later moment", "mousemove 240 290 click 1", "key Home"),
        ("the next frames", "key Right Right Right Right", "key Home"),
    ] {
        display.act(action);
        other_than(&display, &first, what);
        display.act(undo);
        eventually("the first picture again", || (panels(&display) == first).then_some(()));
    }
    display.act("key space");
    let playing = other_than(&display, &first, "motion");
    other_than(&display, &playing, "more motion");

    display.act("key Escape");
    assert_eq!(program.status(), Some(0));
}
