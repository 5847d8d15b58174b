//! `akimbo check --report`.

use crate::support::{Desk, ROOT, shared};

const BURIED: [&str; 11] = [
    "--body",
    "sumo",
    "--correction",
    "off",
    "--from",
    "1",
    "--to",
    "1.3",
    "--no-cache",
    "--report",
    "out/page",
];

/// The values of an attribute, in the order of the page.
fn values<'a>(page: &'a str, attribute: &str) -> Vec<&'a str> {
    page.split(&format!(" {attribute}=\"")).skip(1).map(|rest| rest.split('"').next().unwrap()).collect()
}

#[test]
fn the_page_maps_clips_against_bodies_and_shows_the_worst_frame() {
    let desk = Desk::new();
    let run = desk.run(&[&["check", "hands-on-hips", "--body", "neutral"], &BURIED[..]].concat());
    assert_eq!(run.status, Some(1), "{run:#?}");
    let page = desk.text("out/page/index.html");
    let row = page.lines().find(|line| line.contains("<th scope=\"row\">hands-on-hips")).unwrap();
    assert!(matches!(values(row, "class")[..], ["clean" | "noted", "heat2" | "heat3"]), "{row}");
    assert!(page.contains("hands-on-hips on sumo</b> at 1."));

    // Offline: every link is to the page itself, and every picture lies beside it.
    let places = values(&page, "id");
    assert!(values(&page, "href").iter().all(|link| places.contains(&link.strip_prefix('#').unwrap())));
    assert_eq!(values(&page, "src"), ["worst-01.png"]);
    let picture = image::open(desk.path("out/page/worst-01.png")).unwrap().into_rgb8();
    let third = picture.width() / 3;
    let differs =
        |&(x, y): &(u32, u32)| picture[(third + x, y)][2].abs_diff(picture[(2 * third + x, y)][2]) > 40;
    assert!((0..third).flat_map(|x| (0..300).map(move |y| (x, y))).filter(differs).count() > 3000);
}

#[test]
fn a_fault_of_the_trunk_alone_has_its_heat_and_its_picture() {
    let Some(moves) = shared("data/characters/mesh2motion/human-addon-animations.glb") else { return };
    let (desk, free) = (Desk::new(), "[{ hold = 'free', from = 0, to = 2 }]");
    desk.copy(&moves, "moves.glb");
    desk.write(
        "moves.markup.toml",
        format!("format = 1\n[take.Pushup]\nlength = 1.5\nleft = {free}\nright = {free}"),
    );
    desk.run(&[&["check", "moves.glb", "--take", "Pushup"], &BURIED[..4], &BURIED[8..]].concat());
    let page = desk.text("out/page/index.html");
    for words in ["<td class=\"heat", " s: body is ", "frames under the floor", "<img src=\"worst-01.png"] {
        assert!(page.contains(words), "{words} in {page}");
    }
}

#[test]
#[cfg(unix)]
fn file_names_stay_text_and_the_page_stands_without_a_graphics_driver() {
    let desk = Desk::new();
    desk.write(
        "clips/<b>Tom & \"Jo\".glb",
        std::fs::read(format!("{ROOT}/assets/clips/hands-on-hips.glb")).unwrap(),
    );
    desk.write("clips/<i>cut.bvh", "HIERARCHY");
    let mut command = desk.command(&[&["check", "clips"], &BURIED[..]].concat());
    let output = command.env("WGPU_BACKEND", "noop").output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("the report lacks pictures"));
    let page = desk.text("out/page/index.html");
    for part in ["&lt;b&gt;Tom &amp; &quot;Jo&quot;", "&lt;i&gt;cut.bvh", "hand sunk", "mesa-vulkan-drivers"]
    {
        assert!(page.contains(part), "{part}");
    }
    assert!(["<b>Tom", "<i>", "<img", "<script"].iter().all(|part| !page.contains(part)));
}

#[test]
fn a_folder_that_cannot_be_made_is_refused_before_the_work() {
    let desk = Desk::new();
    desk.write("out", "a file");
    desk.refused(&[&["check", "hands-on-hips"], &BURIED[..]].concat(), &["--report"]);
}
