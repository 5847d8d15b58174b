//! `akimbo live --crowd`.

use crate::display::{Display, eventually};
use crate::support::Desk;

#[test]
fn a_seed_gives_one_picture_and_a_gif_of_it_moves() {
    let desk = Desk::new();
    for (name, seed) in [("a.png", "1"), ("b.png", "1"), ("c.png", "2")] {
        assert_eq!(
            desk.ok(&["live", "--crowd", "12", "--seed", seed, "--size", "200x120", "--out", name])
                .out
                .trim(),
            name
        );
    }
    assert!(desk.read("a.png") == desk.read("b.png") && desk.read("a.png") != desk.read("c.png"));

    desk.ok(&["live", "--crowd", "12", "--size", "200x120", "--seconds", "0.4", "--out", "park.gif"]);
    let bytes = desk.read("park.gif");
    let (mut decoder, mut redrawn) =
        (gif::DecodeOptions::new().read_info(bytes.as_slice()).unwrap(), Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        redrawn.push(frame.buffer.iter().filter(|&&index| Some(index) != frame.transparent).count());
    }
    assert!(
        redrawn.len() == 5 && redrawn[1..].iter().all(|pixels| (1..redrawn[0] / 2).contains(pixels)),
        "{redrawn:?}"
    );
}

#[test]
fn a_bad_count_or_a_flag_of_the_house_is_refused() {
    let desk = Desk::new();
    for count in ["0", "20001", "many", "1.5", "99999999999999999999999"] {
        let output = desk.run(&["live", "--crowd", count]);
        assert!(output.status == Some(2) && output.err.contains("from 1 to 20000"), "{}", output.err);
    }
    for flag in ["--headless", "--days=1", "--lot=park"] {
        let output = desk.run(&["live", "--crowd", "5", flag]);
        assert!(output.status == Some(2) && output.err.contains("cannot be used with"), "{}", output.err);
    }
    desk.refused(&["live", "--crowd", "5"], &["no display", "--out"]);
}

#[test]
fn the_window_plays_shows_its_overlay_pauses_roams_and_closes() {
    const SIZE: [usize; 2] = [480, 300];
    let desk = Desk::new();
    let display = Display::start(&desk, SIZE);
    let mut program = display.run(&["live", "--crowd", "20", "--size", "480x300"]);
    let screen = || display.rows(SIZE[1]);
    let plate = || screen().chunks(4).filter(|pixel| pixel[..3] == [72, 52, 44]).count();
    eventually("the overlay", || (plate() > 10_000).then_some(()));

    display.act("mousemove 300 200 search --name Akimbo windowfocus --sync key space");
    let still = |what, old: &[u8]| {
        eventually(what, || {
            let first = screen();
            std::thread::sleep(std::time::Duration::from_secs(1));
            (first != old && first == screen()).then_some(first)
        })
    };
    let paused = still("a pause", &[]);
    display.act("key Up Up Up");
    let moved = still("a step over the floor", &paused);
    display.act("mousedown 3 mousemove 380 220 mouseup 3");
    still("a drag over the floor", &moved);

    display.act("key Escape");
    assert_eq!(program.status(), Some(0));
}
