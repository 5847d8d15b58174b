//! Tailorings as files.

use super::*;
use crate::contact::{Anchor, Pose, Tailoring, tailor};

const SAMPLE: &str = include_str!("../../../../../tests/formats/1.tailoring.toml");

fn hips() -> Animation {
    built_in(&adult(), "hands-on-hips").excerpt(2.0, 2.1).unwrap()
}

fn played(body: &Body, tailoring: &Tailoring, time: f32) -> Frame {
    let (mut pose, mut frame) = (Pose::new(&adult()), Frame::new(&adult()));
    tailoring.sample(time, 1.0, &mut pose);
    frame.solve(body, &pose);
    frame
}

#[test]
fn a_saved_tailoring_plays_bit_for_bit_on_a_body_that_was_built_anew() {
    let (tailoring, body) = (tailor(&preset("sumo"), &built_in(&adult(), "sleep")), preset("sumo"));
    let text = tailoring.to_toml().unwrap();
    let read = Tailoring::from_bytes("a", text.as_bytes(), &body, &built_in(&adult(), "sleep")).unwrap();
    for time in [0.0, 0.71, 2.0] {
        assert_eq!(played(&body, &read, time).model(), played(&body, &tailoring, time).model());
    }
}

#[test]
fn format_1_opens() {
    let body = preset("sumo");
    let read = Tailoring::from_bytes("a", SAMPLE.as_bytes(), &body, &hips()).unwrap();
    let moved = furthest(&played(&body, &read, 0.05), &frame(&body, &hips(), Correction::Off, 0.05));
    assert!(moved > 0.05, "{moved}");
}

#[test]
fn one_of_anything_else_and_a_damaged_one_are_refused_with_the_cause() {
    let (sumo, shape) = (preset("sumo"), adult().preset("sumo").unwrap());
    let dressed = Body::new(&adult(), &shape.wearing("coat")).unwrap();
    let child = Body::new(&Character::built_in("child").unwrap(), &Shape::default()).unwrap();
    let remarked = hips().remarked(&adult(), Markup::default()).unwrap();
    let mut moved = hips().markup().clone();
    moved.hands[0][0].anchor = Anchor::Slot("hip.front.left".into());
    let moved = hips().remarked(&adult(), moved).unwrap();
    let clap = built_in(&adult(), "clap").excerpt(1.0, 1.1).unwrap();
    let cut = SAMPLE.replacen("frames = \"eN", "frames = \"eNAAAA", 1);
    for (text, body, animation, cause) in [
        (SAMPLE, &preset("pear"), hips(), "other sliders"),
        (SAMPLE, &dressed, hips(), "other garments"),
        (SAMPLE, &child, hips(), "another character"),
        (SAMPLE, &sumo, remarked, "other markup"),
        (SAMPLE, &sumo, moved, "other markup"),
        (SAMPLE, &sumo, clap, "another clip"),
        (&cut, &sumo, hips(), "damaged"),
        (&SAMPLE.replace("count = 4", "count = 4000000000000"), &sumo, hips(), "another length"),
        (&SAMPLE.replace("format = 1", "format = 2"), &sumo, hips(), "format 2"),
    ] {
        let error =
            Tailoring::from_bytes("hips.toml", text.as_bytes(), body, &animation).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("hips.toml"), "{error}");
    }
}
