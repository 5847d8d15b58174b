//! `akimbo preview`, judged by the pixels that it writes.

use image::{Rgb, RgbImage, imageops};

use crate::support::{Desk, TEAPOT, shared};

/// A sumo whose skin is a colour that nothing else has, so that it can be counted.
const GREEN_SUMO: &str = "format = 1\n[sliders]\nweight = 1.0\n[colors]\nskin = \"#00ff00\"\n";

/// Runs `preview` with these words, and opens the picture.
#[track_caller]
fn draw(desk: &Desk, words: &str) -> RgbImage {
    let args: Vec<&str> = ["preview", "--out", "x.png"].into_iter().chain(words.split_whitespace()).collect();
    let run = desk.ok(&args);
    assert_eq!(run.out, "x.png\n");
    assert!(!run.err.contains("error"), "{run:#?}");
    image::open(desk.path("x.png")).unwrap().into_rgb8()
}

/// The panels of a picture, row by row: the large boxes that the page's colour parts.
fn panels(picture: &RgbImage) -> Vec<RgbImage> {
    let page = picture.get_pixel(0, 0);
    let runs = |line: Vec<&Rgb<u8>>| {
        let marked: Vec<(u32, bool)> = (0..).zip(line.into_iter().map(|pixel| pixel != page)).collect();
        let runs = marked.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1 && run.len() > 30);
        runs.map(|run| (run[0].0, run.len() as u32)).collect::<Vec<_>>()
    };
    let columns = runs((0..picture.width()).map(|x| picture.get_pixel(x, 30)).collect());
    let rows = runs((0..picture.height()).map(|y| picture.get_pixel(columns[0].0 + 1, y)).collect());
    let cells = rows.iter().flat_map(|row| columns.iter().map(move |column| (column, row)));
    cells
        .map(|(&(x, width), &(y, height))| imageops::crop_imm(picture, x, y, width, height - 12).to_image())
        .collect()
}

fn count(image: &RgbImage, test: fn([u8; 3]) -> bool) -> usize {
    image.pixels().filter(|pixel| test(pixel.0)).count()
}

fn is_green([red, green, blue]: [u8; 3]) -> bool {
    green > 60 && green / 2 > red.max(blue)
}

/// The share of pixels that plainly differ.
fn difference(a: &RgbImage, b: &RgbImage) -> f32 {
    let differs = |(a, b): &(&Rgb<u8>, &Rgb<u8>)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 24);
    a.pixels().zip(b.pixels()).filter(differs).count() as f32 / (a.width() * a.height()) as f32
}

fn gif_frames(bytes: &[u8]) -> Vec<gif::Frame<'static>> {
    gif::DecodeOptions::new().read_info(bytes).unwrap().into_iter().map(Result::unwrap).collect()
}

#[test]
fn the_hands_are_lost_in_the_middle_panel_and_back_in_the_last() {
    let desk = Desk::new();
    desk.write("green.toml", GREEN_SUMO);
    let picture = draw(&desk, "hands-on-hips --body green.toml --size 600x320");
    assert_eq!(picture.dimensions(), (600, 320));
    let skin: Vec<usize> = panels(&picture).iter().map(|panel| count(panel, is_green)).collect();
    assert!(skin.len() == 3 && skin[0] == 0 && skin[1] > 1000 && skin[2] > skin[1] + 100, "{skin:?}");

    let [_, before, after] =
        &panels(&draw(&desk, "hands-on-hips --body green.toml --size 600x320 --correction off"))[..]
    else {
        panic!("not three panels")
    };
    assert_eq!(difference(before, after), 0.0);
}

#[test]
fn real_mocap_on_makehuman_differs_only_at_the_arms_and_carries_its_credit() {
    let (Some(clip), Some(character)) = (shared(TEAPOT), shared("data/makehuman")) else { return };
    let desk = Desk::new();
    let words = ["--body", "sumo", "--from", "8", "--to", "9", "--size", "600x340", "--out", "abc.png"];
    desk.ok(&[&["preview", &clip, "--character", &character], &words[..]].concat());
    let picture = image::open(desk.path("abc.png")).unwrap().into_rgb8();
    let [neutral, before, after] = &panels(&picture)[..] else { panic!("not three panels") };
    assert!(difference(neutral, before) > 0.1);
    assert!((0.005..0.08).contains(&difference(before, after)), "{}", difference(before, after));
    let foot = imageops::crop_imm(&picture, 0, 322, 600, 18).to_image();
    assert!(count(&foot, |[red, ..]| red < 200) > 100);
}

#[test]
fn a_sheet_has_a_panel_for_each_clip_body_view_and_moment() {
    let desk = Desk::new();
    desk.write("green.toml", GREEN_SUMO);
    let sheet =
        panels(&draw(&desk, "--body wispy --body green.toml --view front --view side --size 300x360"));
    let skin: Vec<usize> = sheet.iter().map(|panel| count(panel, is_green)).collect();
    assert!(matches!(skin[..], [0, front, 0, side] if front > side && side > 0), "{skin:?}");

    let strips = panels(&draw(&desk, "wave cheer --strip 3 --size 360x360"));
    assert_eq!(strips.len(), 6);
    assert!(strips.windows(2).all(|pair| difference(&pair[0], &pair[1]) > 0.002));
}

#[test]
fn the_camera_keeps_a_travelling_body_in_view() {
    let Some(clip) = shared("data/mocap/cmu") else { return };
    let is_walk = |path: &std::path::PathBuf| path.to_string_lossy().contains("walk");
    let walk = crate::support::files_under(clip).into_iter().find(is_walk).unwrap();
    let desk = Desk::new();
    desk.write("green.toml", GREEN_SUMO);
    desk.write("walk.bvh", std::fs::read(walk).unwrap());
    for panel in panels(&draw(
        &desk,
        "walk.bvh --body green.toml --strip 4 --view side --correction off --size 640x240",
    )) {
        let green = panel.enumerate_pixels().filter(|(.., pixel)| is_green(pixel.0));
        let places: Vec<(u32, u32)> = green.map(|(x, y, _)| (x, y)).collect();
        assert!(places.iter().all(|&(x, _)| (1..panel.width() - 1).contains(&x)));
        assert!(places[places.len() - 1].1 - places[0].1 > panel.height() / 2);
    }
}

#[test]
fn focus_comes_closer_and_slots_show_as_dots() {
    let desk = Desk::new();
    desk.write("green.toml", GREEN_SUMO);
    let picture =
        |more: &str| draw(&desk, &format!("hands-on-hips --body green.toml --strip 1 --size 300x360 {more}"));
    let (plain, dotted) = (picture("--correction slots"), picture("--correction slots --slots"));
    let is_gold = |[red, green, blue]: [u8; 3]| red > 200 && (150..215).contains(&green) && blue < 70;
    assert!(count(&dotted, is_gold) > count(&plain, is_gold) + 8);
    assert!(count(&picture("--correction slots --focus face"), is_green) > 2 * count(&plain, is_green));
}

#[test]
fn time_counts_in_the_whole_clip() {
    let desk = Desk::new();
    let picture =
        |more: &str| draw(&desk, &format!("wave --correction off --view front --size 300x160 {more}"));
    let whole = picture("--time 1");
    assert!(difference(&whole, &picture("--from 0.5 --time 1")) < 0.001);
    assert!(difference(&whole, &picture("--time 0")) > 0.01);
}

#[test]
fn a_gif_lasts_as_long_as_the_clip_and_moves_in_order() {
    let desk = Desk::new();
    desk.ok(&["preview", "wave", "--to", "1", "--size", "240x128", "--out", "x.gif"]);
    let frames = gif_frames(&desk.read("x.gif"));
    assert_eq!(frames.iter().map(|frame| frame.delay).sum::<u16>(), 100);
    let redrawn =
        |frame: &gif::Frame| frame.buffer.iter().filter(|&&index| Some(index) != frame.transparent).count();
    assert_eq!(redrawn(&frames[0]), 240 * 128);
    assert!(frames[5..].iter().all(|frame| (1..240 * 128 / 6).contains(&redrawn(frame))));
}

#[test]
fn with_no_arguments_it_writes_the_preview_and_prints_its_path() {
    let desk = Desk::new();
    let path = desk.ok(&[]).out;
    assert!(path.ends_with("akimbo-preview.gif\n"), "{path}");
    assert_eq!(std::fs::read(path.trim_end()).unwrap(), desk.read("akimbo-preview.gif"));
    assert!(gif_frames(&desk.read("akimbo-preview.gif")).len() > 40);
}

#[test]
fn a_character_that_is_no_humanoid_is_drawn_too() {
    let Some(soldier) = shared("data/characters/kenney_mini/character-soldier.glb") else { return };
    let desk = Desk::new();
    let words = ["--slots", "--focus", "face", "--size", "300x160", "--out", "x.jpg"];
    desk.ok(&[&["preview", &soldier, "--character", &soldier], &words[..]].concat());
    let picture = image::open(desk.path("x.jpg")).unwrap().into_rgb8();
    assert!(count(&imageops::crop_imm(&picture, 0, 20, 300, 100).to_image(), |[.., blue]| blue < 130) > 1000);
}

#[test]
fn bad_requests_are_refused_and_leave_no_file() {
    let desk = Desk::new();
    for (words, expected) in [
        ("wave --out x.bmp", ".png"),
        ("wave --out nowhere/x.png", "folder"),
        ("wav --out x.png", "wave"),
        ("wave --body somu --out x.png", "sumo"),
        ("wave --time 99 --out x.png", "between 0.00"),
        ("wave --from 1 --time 0.5 --out x.png", "between 1.00"),
        ("wave --time nan --out x.png", "outside"),
        ("wave --strip 9999 --out x.png", "9999 panels"),
        ("wave --strip 40 --size 64x64 --out x.png", "--size"),
        ("wave --window", "display"),
    ] {
        desk.refused(&["preview"].into_iter().chain(words.split(' ')).collect::<Vec<_>>(), &[expected]);
    }
    for words in
        ["wave", "wave --out x.png --size 0x0", "wave --out x.png --view top", "--out x.png --strip 0"]
    {
        assert_eq!(
            desk.run(&["preview"].into_iter().chain(words.split(' ')).collect::<Vec<_>>()).status,
            Some(2)
        );
    }
    assert_eq!(desk.path("").read_dir().unwrap().count(), 0);
}

#[test]
fn without_a_graphics_driver_it_says_what_to_install() {
    let desk = Desk::new();
    // This backend is not compiled in, so there is no adapter.
    let output = desk.command(&["preview", "--out", "x.png"]).env("WGPU_BACKEND", "noop").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("mesa-vulkan-drivers"));
}

/// A body whose skin is another colour that nothing else has.
const MAGENTA: &str = "format = 1\n[colors]\nskin = \"#ff00ff\"\n";

fn is_magenta([red, green, blue]: [u8; 3]) -> bool {
    red.min(blue) > 60 && red.min(blue) / 2 > green
}

/// The columns of the pixels that pass a test, ascending.
fn columns(image: &RgbImage, test: fn([u8; 3]) -> bool) -> Vec<u32> {
    let mut columns: Vec<u32> =
        image.enumerate_pixels().filter(|(.., pixel)| test(pixel.0)).map(|(x, ..)| x).collect();
    columns.sort();
    columns
}

fn desk_with_two_bodies() -> Desk {
    let desk = Desk::new();
    desk.write("green.toml", GREEN_SUMO);
    desk.write("magenta.toml", MAGENTA);
    desk
}

#[test]
fn a_scene_is_seen_side_on_before_and_after_and_from_either_side() {
    let desk = desk_with_two_bodies();
    let scene = "shaking-hands --actor a=green.toml --actor b=magenta.toml --size 520x260";
    let middles = |panel: &RgbImage| {
        [is_green, is_magenta].map(|test| columns(panel, test)).map(|all| all[all.len() / 2])
    };
    let [before, after] = &panels(&draw(&desk, scene))[..] else { panic!("not two panels") };
    assert!(difference(before, after) > 0.002);
    assert!([before, after].map(middles).iter().all(|[first, second]| first + 30 < *second));

    let sides = panels(&draw(&desk, &format!("{scene} --correction off --view front --view back")));
    let [[a, b], [c, d]] = [&sides[0], &sides[1]].map(middles);
    assert!(a < b && d < c, "{a} {b} {c} {d}");
}

#[test]
fn the_camera_keeps_both_dancers_whole_and_in_view() {
    let desk = desk_with_two_bodies();
    for name in ["A", "B"] {
        let Some(clip) = shared(&format!("data/mocap/pairs/salsa_05_{name}.bvh")) else { return };
        desk.write(&format!("{name}.bvh"), std::fs::read(clip).unwrap());
    }
    let actors =
        "[[actor]]\nclip = 'A.bvh'\nbody = 'green.toml'\n[[actor]]\nclip = 'B.bvh'\nbody = 'magenta.toml'";
    desk.write("salsa.scene.toml", format!("format = 1\n{actors}"));
    let strip = panels(&draw(&desk, "salsa.scene.toml --strip 5 --correction off --size 1100x240"));
    assert_eq!(strip.len(), 5);
    for panel in strip {
        for all in [is_green, is_magenta].map(|test| columns(&panel, test)) {
            assert!(all.len() > 300 && all[0] > 0 && all[all.len() - 1] < panel.width() - 1);
        }
    }
}

#[test]
fn objects_stand_where_the_scene_puts_them_and_twins_differ() {
    let desk = desk_with_two_bodies();
    let picture = |more: &str| {
        desk.write(
            "x.scene.toml",
            format!("format = 1\n[[actor]]\nclip = 'idle'\nbody = 'green.toml'\n{more}"),
        );
        panels(&draw(&desk, "x.scene.toml --view front --strip 1 --correction off --size 300x260")).remove(0)
    };
    let middle = |panel: &RgbImage| Some(columns(panel, is_green)).map(|all| all[all.len() / 2]).unwrap();
    let [left, right] =
        [-1.5, 1.5].map(|x| picture(&format!("[[object]]\nmodel = 'chair'\nat = [{x}, 0, 0]")));
    assert!(middle(&left) > 180 && middle(&right) < 110, "the chair must be in view beside the actor");

    let twins = picture("[[actor]]\nclip = 'idle'\nbody = 'green.toml'\nat = [1.5, 0, 0]");
    let [first, second] = [0, 1].map(|half| {
        let half = imageops::crop_imm(&twins, half * twins.width() / 2, 0, twins.width() / 2, twins.height())
            .to_image();
        let greens: Vec<usize> =
            half.pixels().filter(|pixel| is_green(pixel.0)).map(|pixel| pixel[1].into()).collect();
        greens.iter().sum::<usize>() / greens.len()
    });
    assert!(first > second + 40, "{first} {second}");
}

#[test]
fn a_scene_plays_as_a_gif_and_refuses_what_is_for_clips() {
    let desk = Desk::new();
    for (words, expected) in [
        ("hugging --body sumo", "--actor"),
        ("hugging --wear coat", "--wear"),
        ("hugging --character child", "--character"),
        ("hugging --take x", "--take"),
        ("hugging wave", "by itself"),
        ("hugging --actor c=sumo", "actor"),
        ("hugging --time 99", "between 0.00"),
        ("wave --actor a=sumo", "--body"),
    ] {
        desk.refused(
            &["preview", "--out", "x.png"].into_iter().chain(words.split(' ')).collect::<Vec<_>>(),
            &[expected],
        );
    }
    assert_eq!(desk.path("").read_dir().unwrap().count(), 0);
    desk.ok(&[
        "preview", "sitting", "--actor", "a=pear", "--to", "0.5", "--size", "240x128", "--out", "x.gif",
    ]);
    assert_eq!(gif_frames(&desk.read("x.gif")).iter().map(|frame| frame.delay).sum::<u16>(), 50);
}
