//! Text as people save it is read rightly or refused, and what a file says is never obeyed by the terminal.

use crate::glb::list;
use crate::support::{Desk, shared};

fn case(name: &str) -> Option<String> {
    shared(&format!("cases/text/{name}"))
}

#[test]
fn another_encoding_is_refused_at_its_line_and_never_written_back() {
    let (Some(clip), Some(household)) = (case("jp-sjis.bvh"), case("cp1252.household.toml")) else { return };
    let (desk, list) = (Desk::new(), case("sjis.accepted.toml").unwrap());
    desk.refused(&["bake", &clip, "--out", "a.glb"], &["jp-sjis.bvh: line 2:", "UTF-8", "Shift JIS"]);
    desk.refused(&["live", "--headless", "--household", &household], &["household.toml: line 4:", "UTF-8"]);
    desk.copy(&list, "ok.toml");
    let check = ["check", "rub-belly", "--body", "sumo", "--correction", "off", "--no-cache"];
    desk.refused(
        &[&check[..], &["--accepted", "ok.toml", "--accept"]].concat(),
        &["ok.toml: line 2:", "UTF-8"],
    );
    assert!(desk.read("ok.toml") == std::fs::read(list).unwrap());
}

#[test]
fn a_decimal_comma_in_a_list_is_refused_at_its_line() {
    let Some(folder) = case("comma-mod") else { return };
    Desk::new().refused(&["live", "--headless", "--content", &folder], &["c.toml: line 9:", "decimal comma"]);
}

#[test]
fn a_slip_in_a_look_is_found_without_a_window() {
    let (desk, Some(path)) = (Desk::new(), case("typo.household.toml")) else { return };
    let text = std::fs::read_to_string(&path).unwrap().replace("paer", "pear");
    for (right, slip) in [("pear", "paer"), ("dress", "dres"), ("hair", "hiar")] {
        desk.write("own.toml", text.replace(right, slip));
        let words = ["own.toml: line 6:", slip, &format!("did you mean `{right}`?")];
        desk.refused(&["live", "--headless", "--household", "own.toml"], &words);
    }
}

#[test]
fn a_rate_in_place_of_a_frame_time_is_refused() {
    let Some(path) = case("ft30.bvh") else { return };
    Desk::new().refused(&["info", &path], &["line 187:", "frames a second", "0.033333"]);
}

#[test]
fn limbs_that_names_find_only_in_part_are_found_by_shape() {
    let (desk, Some(plain)) = (Desk::new(), case("jp-utf8.bvh")) else { return };
    let limbs = |path: &str| -> Vec<String> {
        let joints = desk.ok(&["info", path, "--json"]).json()["joints"].take();
        let is_limb = |role: &&str| ["Arm", "Leg", "Hand", "Foot"].iter().any(|end| role.ends_with(end));
        list(&joints)
            .iter()
            .map(|joint| joint["role"].as_str().filter(is_limb).unwrap_or("").to_owned())
            .collect()
    };
    let expected = limbs(&plain);
    assert_eq!(expected.iter().filter(|role| !role.is_empty()).count(), 12);
    for name in ["dup.bvh", "jp-mixed.bvh"] {
        assert_eq!(limbs(&case(name).unwrap()), expected, "{name}");
    }
    // Whichever joint takes its parent's name.
    let text = std::fs::read_to_string(case("dup.bvh").unwrap()).unwrap();
    for (name, parent) in [
        ("LeftForeArm", "LeftArm"),
        ("LeftArm", "LeftShoulder"),
        ("LeftHand", "LeftForeArmTwist"),
        ("LeftLeg", "LeftUpLeg"),
        ("LeftFoot", "LeftLeg"),
        ("LeftUpLeg", "LHipJoint"),
    ] {
        let renamed = |line: &str| {
            if line.ends_with(&format!(" {name}")) { line.replace(name, parent) } else { line.into() }
        };
        desk.write("a.bvh", text.lines().map(|line| renamed(line) + "\n").collect::<String>());
        assert_eq!(limbs("a.bvh"), expected, "{name}");
    }
}

#[test]
fn a_name_cannot_drive_the_terminal_or_forge_a_line() {
    let (desk, Some(path)) = (Desk::new(), case("esc-take.glb")) else { return };
    let mut glb = desk.bake("a.glb", &["rub-belly", "--animation-only"]);
    let (take, name) = (glb.json["animations"][0].clone(), "a\u{9b}2J\r\u{202e}\nforged");
    glb.json["animations"].as_array_mut().unwrap().push(take);
    glb.json["animations"][1]["name"] = name.into();
    desk.write("own.glb", glb.to_bytes());
    for file in [&*path, "own.glb"] {
        let check = ["check", file, "--body", "sumo", "--correction", "off", "--no-cache"];
        let unknown = ["bake", file, "--take", "zzzzzz", "--out", "a.glb"];
        let runs =
            [&["info", file][..], &["info", file, "--json"], &check, &unknown].map(|args| desk.run(args));
        let printed: String = runs.iter().flat_map(|run| [&*run.out, &run.err]).collect();
        assert!(
            !printed.contains(|letter: char| letter.is_control() && letter != '\n' || letter == '\u{202e}')
        );
        assert!(printed.contains("\\u00") && !printed.contains("\nforged"), "{printed}");
    }
    assert_eq!(desk.ok(&["info", "own.glb", "--json"]).json()["takes"][1]["name"], name);
}

#[test]
fn a_slip_in_a_households_body_file_is_reported_in_that_file() {
    let desk = Desk::new();
    desk.write("ada.toml", "format = 1\n[sliders]\nwieght = 0.5");
    for (body, place) in
        [("'ada.toml'", "ada.toml: line 3:"), ("\"format = 1\\nsliders.wieght = 1\"", "own.toml: line 2:")]
    {
        desk.write("own.toml", format!("format = 1\n[[sims]]\nname = 'Ada'\nlook.body = {body}"));
        desk.refused(&["live", "--headless", "--household", "own.toml"], &[place, "did you mean `weight`?"]);
    }
}
