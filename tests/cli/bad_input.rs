//! Bad input gets exit status 2, the cause and the remedy, and leaves no file behind.

use crate::support::{Desk, TEAPOT, shared};

#[track_caller]
fn refused(desk: &Desk, args: &[&str], words: &[&str]) {
    desk.refused(&[&["bake", "--out", "out.glb"], args].concat(), words);
    assert!(!desk.path("out.glb").exists());
}

#[test]
fn a_missing_file_is_named() {
    let desk = Desk::new();
    for args in [
        &["gone.bvh"][..],
        &["wave", "--character", "gone.glb"],
        &["wave", "--character", "gone.zip"],
        &["wave", "--body", "gone.toml"],
        &["wave", "--wear", "gone.glb"],
    ] {
        refused(&desk, args, &[args[args.len() - 1], "no such file", "check the path"]);
    }
    desk.refused(&["info", "gone.bvh"], &["gone.bvh", "no such file"]);
    desk.refused(&["markup", "gone.bvh"], &["gone.bvh", "no such file"]);
    desk.refused(&["bake", "wave", "--out", "gone/a.glb"], &["folder does not exist"]);
}

#[test]
fn a_cut_file_is_named() {
    let Some(clip) = shared(TEAPOT) else { return };
    let desk = Desk::new();
    desk.bake("whole.glb", &["wave", "--correction", "off"]);
    let glb = desk.read("whole.glb");
    for length in [0, 10, 300, glb.len() / 2] {
        desk.write("cut.glb", &glb[..length]);
        refused(&desk, &["cut.glb"], &["cut.glb"]);
        refused(&desk, &["wave", "--character", "cut.glb"], &["cut.glb"]);
    }
    desk.write("cut.bvh", &std::fs::read(clip).unwrap()[..900]);
    refused(&desk, &["cut.bvh"], &["cut.bvh", "line "]);
    desk.write("cut.toml", "format = 1\n[sliders]\nweight =");
    refused(&desk, &["wave", "--body", "cut.toml"], &["cut.toml: line 3"]);
    desk.write("cut.zip", b"PK\x03\x04\x14\0");
    refused(&desk, &["wave", "--character", "cut.zip"], &["cut.zip", "not a whole zip"]);
}

#[test]
fn a_file_of_the_wrong_kind_is_named() {
    let desk = Desk::new();
    for name in ["notes.txt", "notes.bvh", "notes.glb", "notes.fbx", "empty/notes.txt"] {
        desk.write(name, "Buy milk.\n");
    }
    refused(&desk, &["notes.txt"], &["notes.txt", "not a clip", "BVH"]);
    refused(&desk, &["notes.bvh"], &["notes.bvh"]);
    refused(&desk, &["notes.glb"], &["notes.glb"]);
    refused(&desk, &["notes.fbx"], &["notes.fbx", "FBX"]);
    refused(&desk, &["./empty"], &["a folder"]);
    refused(&desk, &["wave", "--character", "notes.bvh"], &["notes.bvh", "not a character"]);
    refused(&desk, &["wave", "--character", "empty"], &["empty", "not MakeHuman's data"]);
    refused(&desk, &["wave", "--body", "notes.txt"], &["notes.txt", "not a valid body file"]);
    desk.refused(&["bake", "wave", "--out", "a.png"], &["a.png", ".glb"]);
}

#[test]
fn an_unknown_name_gets_the_nearest() {
    let desk = Desk::new();
    desk.write("body.toml", "format = 1\n\n[sliders]\nheight = 0.5\nwieght = 1\n");
    refused(
        &desk,
        &["wave", "--body", "body.toml"],
        &["body.toml: line 5: unknown slider `wieght`", "`weight`"],
    );
    refused(&desk, &["wave", "--body", "summo"], &["unknown body", "`sumo`"]);
    refused(&desk, &["wave", "--wear", "pufer"], &["unknown garment", "`puffer`"]);
    refused(&desk, &["wave", "--character", "chlid"], &["`chlid`", "adult, child"]);
    desk.write("worn.toml", "format = 1\nwear = [\"pufer\"]\n");
    refused(&desk, &["wave", "--body", "worn.toml"], &["worn.toml: unknown garment `pufer`"]);
    refused(&desk, &["hands-on-hip"], &["unknown clip", "`hands-on-hips`"]);
    refused(&desk, &["wave", "--take", "waves"], &["unknown take", "`wave`"]);
}

#[test]
fn a_body_file_for_another_character_says_so() {
    let Some(sumo) = shared("bodies/sumo.toml") else { return };
    refused(
        &Desk::new(),
        &["wave", "--body", &sumo],
        &["sumo.toml: line 5: unknown slider `gender`", "--character"],
    );
}

#[test]
fn a_value_outside_its_range_gets_the_range() {
    let desk = Desk::new();
    for value in ["9", "nan", "-inf"] {
        desk.write("body.toml", format!("format = 1\n[sliders]\nweight = {value}\n"));
        refused(
            &desk,
            &["wave", "--body", "body.toml"],
            &["line 3", "outside its range", "choose a value from"],
        );
    }
    for range in [["--from", "900"], ["--to", "900"], ["--from", "-1"], ["--to", "nan"]] {
        refused(
            &desk,
            &[&["wave"], &range[..]].concat(),
            &["outside the clip", "choose times between 0 and"],
        );
    }
    refused(&desk, &["wave", "--from", "1", "--to", "0.5"], &["backwards"]);
}

#[test]
fn a_file_from_a_newer_akimbo_says_so() {
    let desk = Desk::new();
    desk.write("body.toml", "format = 2\n");
    refused(&desk, &["wave", "--body", "body.toml"], &["format 2", "upgrade"]);
}

#[test]
fn bad_usage_exits_with_2() {
    let desk = Desk::new();
    for args in [
        &["bake", "wave"][..],
        &["bake", "wave", "--out", "a.glb", "--correction", "most"],
        &["info", "--loud"],
    ] {
        let run = desk.run(args);
        assert!(run.status == Some(2) && run.out.is_empty() && run.err.contains("--help"), "{run:#?}");
    }
}

#[test]
fn a_closed_pipe_is_no_fault() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Desk::new().command(&["info", "--json"]).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
