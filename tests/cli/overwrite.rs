//! No output replaces an input, or anything else that is not the command's own.

use std::process::Stdio;

use crate::support::{Desk, ROOT, files_under, shared};

fn clip(name: &str) -> String {
    format!("{ROOT}/assets/clips/{name}.glb")
}

/// The command must be refused, and leave every file as it was.
#[track_caller]
fn spares_all(desk: &Desk, args: &[&str], words: &[&str]) {
    let contents =
        || files_under(desk.path("")).into_iter().map(|path| (std::fs::read(&path).unwrap(), path));
    let before: Vec<_> = contents().collect();
    desk.refused(args, words);
    assert!(contents().eq(before), "{args:?}");
}

#[test]
fn no_file_that_a_run_reads_is_replaced_however_it_is_reached() {
    let desk = Desk::new();
    desk.bake("hero.glb", &["wave"]);
    for garment in ["worn.glb", "spare.glb"] {
        desk.copy(&format!("{ROOT}/assets/wardrobe/coat.glb"), garment);
    }
    image::RgbImage::new(2, 2).save(desk.path("skin.png")).unwrap();
    desk.write(
        "hero.character.toml",
        "format = 1\ntextures = { skin = 'skin.png' }\nwardrobe = { coat = 'spare.glb' }",
    );
    desk.write("dressed.toml", "format = 1\nwear = ['worn.glb']");
    desk.write("own.toml", "format = 1\n[slots.holster]\nposition = [0.2, 0.9, 0.0]");
    for (args, input) in [
        (&["bake", "wave", "--character", "hero.character.toml"][..], "hero.glb"),
        (&["bake", "wave", "--character", "hero.glb"], "spare.glb"),
        (&["bake", "wave", "--body", "dressed.toml"], "worn.glb"),
        (&["preview", "wave", "--character", "hero.glb"], "skin.png"),
        (&["markup", "wave", "--force", "--slots-file", "own.toml"], "own.toml"),
        (&["markup", "wave", "--force", "--character", "hero.glb"], "hero.character.toml"),
    ] {
        spares_all(&desk, &[args, &["--out", input]].concat(), &[input, "one of the inputs"]);
    }
}

#[test]
fn a_search_does_not_replace_the_body_that_it_starts_from() {
    let desk = Desk::new();
    desk.write("found/wave.worst.toml", "format = 1\n# Tuned by hand.\n[sliders]\nweight = 0.5");
    let args = [
        "check",
        "wave",
        "--no-cache",
        "--body",
        "found/wave.worst.toml",
        "--search",
        "found",
        "--trials",
        "2",
    ];
    spares_all(&desk, &args, &["wave.worst.toml", "one of the inputs"]);
}

#[test]
fn a_bake_into_its_own_folder_replaces_its_earlier_results_and_no_clip() {
    let (desk, args) = (Desk::new(), ["bake", "clips/", "--animation-only", "--out", "clips/"]);
    desk.copy(&clip("wave"), "clips/wave.glb");
    desk.copy(&clip("clap"), "clips/neutral/wave.glb");
    spares_all(&desk, &args, &["neutral/wave.glb", "one of the inputs"]);
    desk.bake("clips/neutral/wave.glb", &["clap", "--animation-only"]);
    spares_all(&desk, &args, &["neutral/wave.glb", "one of the inputs"]);

    desk.copy(&clip("clap"), "clips/neutral/clap.glb");
    std::fs::remove_file(desk.path("clips/neutral/wave.glb")).unwrap();
    for _ in 0..2 {
        let mut written: Vec<String> = desk.ok(&args).out.lines().map(str::to_owned).collect();
        written.sort();
        assert_eq!(written, ["clips/neutral/neutral/clap.glb", "clips/neutral/wave.glb"]);
    }
    desk.write("clips/neutral/wave.markup.toml", "format = 1");
    spares_all(&desk, &args, &["neutral/wave.glb", "one of the inputs"]);
}

#[test]
fn a_folder_of_its_own_among_the_clips_is_baked_anew_whatever_it_holds() {
    let (desk, args) = (Desk::new(), ["bake", ".", "--animation-only", "--out", "baked/"]);
    desk.copy(&clip("wave"), "hello.glb");
    desk.ok(&args);
    desk.bake("baked/all.glb", &["wave", "clap", "--animation-only"]);
    desk.copy(&clip("clap"), "hello.glb");
    assert_eq!(desk.ok(&args).out, "baked/neutral/hello.glb\n");
}

#[test]
fn a_report_replaces_only_a_report() {
    let (desk, args) =
        (Desk::new(), ["check", "wave", "--body", "pear", "--to", "0.2", "--no-cache", "--report", "site"]);
    desk.write("site/index.html", "<h1>Our game</h1>");
    desk.write("site/worst-01.png", "our own picture");
    spares_all(&desk, &args, &["index.html", "not a report"]);

    std::fs::remove_file(desk.path("site/index.html")).unwrap();
    desk.ok(&[&args[..], &["--body", "wispy"]].concat());
    desk.ok(&args);
    assert_eq!(desk.text("site/worst-01.png"), "our own picture");
    assert_eq!(
        files_under(desk.path("site")),
        ["index.html", "worst-01.png", "worst-02.png"].map(|name| desk.path(&format!("site/{name}")))
    );
    assert!(desk.text("site/index.html").contains("worst-02.png"));
}

#[test]
fn shards_and_a_person_can_all_add_to_one_accepted_list() {
    let desk = Desk::new();
    let args = [
        "check",
        "hands-on-hips",
        "rub-belly",
        "arms-crossed",
        "facepalm",
        "--body",
        "sumo",
        "--correction",
        "off",
    ];
    let args = [&args[..], &["--no-cache", "--stride", "1", "--accepted", "ok.toml"]].concat();
    desk.write("ok.toml", "format = 1\n");
    let start = |shard| {
        let mut command = desk.command(&[&args[..], &["--accept", "--shard", shard]].concat());
        command.env("RAYON_NUM_THREADS", "1").stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
    };
    let mut shards = ["1/2", "2/2"].map(start);
    // Each has read the list by the time that it tells of its first clip.
    std::io::Read::read_exact(shards[0].stderr.as_mut().unwrap(), &mut [0]).unwrap();
    let mut list = std::fs::File::options().append(true).open(desk.path("ok.toml")).unwrap();
    std::io::Write::write_all(&mut list, b"# Agreed on Monday.\n").unwrap();
    assert!(shards.into_iter().all(|shard| shard.wait_with_output().unwrap().status.success()));
    assert!(desk.text("ok.toml").contains("# Agreed on Monday."));
    desk.ok(&args);
}

#[test]
#[cfg(target_os = "linux")]
fn the_draft_of_a_killed_run_goes_when_the_folder_is_next_written_to() {
    let desk = Desk::new();
    // The system kills a program that writes past its limit on a file's size.
    let mut killed = std::process::Command::new("env");
    killed.args([
        "--default-signal=XFSZ",
        "prlimit",
        "--fsize=4096",
        "--core=0",
        env!("CARGO_BIN_EXE_akimbo"),
    ]);
    let status = killed.args(["bake", "wave", "--out", "a.glb"]).current_dir(desk.path("")).status().unwrap();
    assert_eq!((status.code(), files_under(desk.path("")).len()), (None, 1));
    desk.ok(&["markup", "wave"]);
    assert_eq!(files_under(desk.path("")), [desk.path("wave.markup.toml")]);
}

#[test]
#[cfg(target_os = "linux")]
fn an_output_that_cannot_be_written_is_refused_before_anything_is_read() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("folder.png")).unwrap();
    desk.write("locked.glb", "checked in");
    let read_only = std::os::unix::fs::PermissionsExt::from_mode(0o444);
    std::fs::set_permissions(desk.path("locked.glb"), read_only).unwrap();
    // Not even root can make a file in /proc.
    for (args, out) in [
        (&["bake", "absent.bvh", "--out"][..], "/proc/a.glb"),
        (&["bake", "absent.bvh", "--out"], "locked.glb"),
        (&["preview", "absent.bvh", "--out"], "folder.png"),
        (&["check", "absent.bvh", "--junit"], "/proc/a.xml"),
        (&["live", "--headless", "--lot", "absent.toml", "--save"], "/proc/a.json"),
    ] {
        let run = desk.run(&[args, &[out]].concat());
        assert!(run.status == Some(2) && run.err.contains(out) && !run.err.contains("absent"), "{run:#?}");
    }
}

#[test]
fn markup_on_a_renamed_clip_hides_nothing_and_force_keeps_what_it_cannot_propose() {
    let (desk, Some(case)) = (Desk::new(), shared("cases/renamed")) else { return };
    for name in ["pour_v2.bvh", "pour_v2.markup.toml"] {
        desk.copy(&format!("{case}/{name}"), name);
    }
    spares_all(&desk, &["markup", "pour_v2.bvh"], &["already has"]);
    desk.ok(&["markup", "pour_v2.bvh", "--force"]);
    let text = desk.text("pour_v2.markup.toml");
    let kept =
        ["[take.pour]   # hand-tuned", "hold = \"free\", from = 0, to = 1", "name = \"clink\", at = 0.5"];
    assert!(kept.iter().all(|words| text.contains(words)) && text.contains("slot = "), "{text}");
    assert_eq!(text.matches("[take.").count(), 1);

    desk.write("pour_v2.markup.toml", text.replace("at = 0.5", "at = 0,5"));
    spares_all(&desk, &["markup", "pour_v2.bvh", "--force"], &["pour_v2.markup.toml: line "]);
}

#[test]
fn markup_that_a_file_carries_is_not_hidden_either() {
    let desk = Desk::new();
    desk.copy(&clip("wave"), "wave.glb");
    desk.write(
        "wave.markup.toml",
        "format = 1\n[take.wave]\nlength = 1\nevents = [{ name = 'hello', at = 0.5 }]",
    );
    desk.bake("baked.glb", &["wave.glb", "--extras", "--animation-only"]);
    desk.ok(&["markup", "baked.glb"]);
    assert!(desk.text("baked.markup.toml").contains("hello"));
}

#[test]
fn a_lone_entry_that_is_another_clips_is_neither_taken_nor_parted_from_it() {
    let (desk, Some(bvh)) = (Desk::new(), shared("cases/renamed/pour_v2.bvh")) else { return };
    desk.copy(&bvh, "pour.bvh");
    desk.write("pour.markup.toml", "format = 1\n[take.old]\nlength = 1\n");
    spares_all(&desk, &["markup", "clap", "--out", "pour.markup.toml"], &["pour.bvh", "rename it to `pour`"]);

    let tuned = "format = 1\n[take.pour]\nlength = 1\nleft = [{ slot = 'chin', from = 0, to = 1 }]\n";
    desk.write("pour.markup.toml", tuned);
    desk.copy(&clip("wave"), "pour.glb");
    desk.ok(&["markup", "pour.glb", "--force"]);
    let text = desk.text("pour.markup.toml");
    assert!(text.starts_with(tuned) && text.contains("[take.wave]"), "{text}");
}
