//! `akimbo [FILE...]`: the studio's real window, and what stands in for it where there is no display.

use crate::support::Desk;

#[test]
fn a_misspelt_command_or_a_bad_file_is_refused() {
    let desk = Desk::new();
    desk.refused(&["previw", "wave", "--out", "a.png"], &["did you mean `preview`?"]);
    desk.refused(&["absent.bvh"], &["absent.bvh", "no such file"]);
}

#[test]
fn with_no_display_the_files_are_previewed() {
    let desk = Desk::new();
    desk.ok(&["bake", "wave", "--to", "0.2", "--animation-only", "--out", "short.glb"]);
    let run = desk.ok(&["short.glb"]);
    assert!(run.out.ends_with("akimbo-preview.gif\n") && run.err.contains("no display"), "{run:#?}");
    assert!(desk.read("akimbo-preview.gif").starts_with(b"GIF89a"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_body_is_edited_and_saved_with_the_mouse_and_keys_in_a_resized_window() {
    use crate::display::{Display, eventually};

    const SIZE: [usize; 2] = [1280, 720];
    const BODY: &str = "# The baker.\nformat = 1\n\n[sliders]\nheight = 0.2  # taller than the oven\n";
    let desk = Desk::new();
    desk.write("mo.toml", BODY);
    desk.write("game.project.toml", "format = 1\nclips = [\"hands-on-hips\"]\nbodies = [\"mo.toml\"]\n");
    let display = Display::start(&desk, SIZE);
    let mut program = display.run(&["game.project.toml"]);
    let title = |wanted: &str| {
        let is_it = |title: &String| title.trim_end() == wanted;
        eventually(wanted, || display.ask("search --name Akimbo getwindowname").filter(is_it));
    };
    // Where the view's sky ends on the right, in a row just under the toolbar.
    let sky_ends = |what: &str, test: &dyn Fn(usize) -> bool| {
        let is_sky = |pixel: &[u8]| pixel[0] > 150 && pixel[2] < 130;
        let end = || display.rows(100)[4 * SIZE[0] * 99..].chunks(4).rposition(is_sky);
        eventually(what, || end().filter(|&end| test(end)))
    };
    title("hands-on-hips in game - Akimbo");
    sky_ends("Preview", &|end| end > 1250);

    display.act("mousemove 640 710 search --name Akimbo windowfocus --sync");
    display.act("key Home ctrl+2");
    let wide = sky_ends("Create", &|end| end < 1100);
    display.act("search --name Akimbo windowsize --sync 1000 600");
    sky_ends("a narrower Create", &|end| end < wide - 150);

    // From the middle of the first slider to beyond its end.
    display.act("mousemove 100 184 mousedown 1 mousemove 150 184 mousemove 400 190 mouseup 1");
    title("* hands-on-hips in game - Akimbo");
    assert_eq!(desk.text("mo.toml"), BODY);
    display.act("key ctrl+s");
    title("hands-on-hips in game - Akimbo");
    let saved = format!("{BODY}weight = 1.0\n");
    assert_eq!(desk.text("mo.toml"), saved);

    // With an unsaved edit, closing asks, and Escape goes back to work.
    display.act("key ctrl+z");
    title("* hands-on-hips in game - Akimbo");
    display.act("key ctrl+q");
    let is_veiled = || display.rows(100)[4 * (SIZE[0] * 99 + 260)] < 150;
    eventually("the question", || is_veiled().then_some(()));
    display.act("key Escape");
    eventually("the view again", || (!is_veiled()).then_some(()));
    display.act("key ctrl+shift+z");
    title("hands-on-hips in game - Akimbo");
    display.act("key ctrl+q");
    assert_eq!((program.status(), desk.text("mo.toml")), (Some(0), saved));
}
