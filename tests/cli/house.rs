//! `akimbo live --out`.

use crate::support::Desk;

#[test]
fn a_gif_of_the_house_moves_and_a_still_of_its_night_is_darker_than_its_day() {
    let desk = Desk::new();
    desk.ok(&["live", "--out", "house.gif", "--size", "240x136", "--seconds", "0.8", "--days", "0.2"]);
    let bytes = desk.read("house.gif");
    let mut decoder = gif::DecodeOptions::new().read_info(bytes.as_slice()).unwrap();
    assert_eq!((decoder.width(), decoder.height()), (240, 136));
    let colors = decoder.global_palette().unwrap().to_vec();
    let mut frames = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        frames.push(
            frame
                .buffer
                .iter()
                .copied()
                .filter(|&index| Some(index) != frame.transparent)
                .collect::<Vec<_>>(),
        );
    }
    assert_eq!((frames.len(), frames[0].len()), (10, 240 * 136));
    let redrawn: usize = frames[1..].iter().map(Vec::len).sum();
    assert!(redrawn > 0 && redrawn < frames[0].len(), "{redrawn}");

    desk.ok(&["live", "--out", "night.png", "--size", "240x136", "--days", "0.75"]);
    let night = image::load_from_memory(&desk.read("night.png")).unwrap().into_rgb8();
    let day: u32 = frames[0].iter().map(|&index| u32::from(colors[3 * usize::from(index) + 1])).sum();
    assert!(night.pixels().map(|pixel| u32::from(pixel[1])).sum::<u32>() < day * 4 / 5);
}

#[test]
fn a_bad_picture_is_refused_before_anything_is_drawn() {
    let desk = Desk::new();
    desk.refused(&["live", "--out", "house.bmp"], &["gif"]);
    desk.refused(&["live", "--out", "house.gif", "--seconds", "9000"], &["9000 seconds"]);
    desk.refused(&["live", "--out", "absent/house.png"], &["folder"]);
}
