//! The rules of contact, held on the built-in cast.

mod crowd;
mod edits;
mod fingers;
mod layers;
mod live;
mod packed;
mod props;
mod runtime;
mod saved;
mod scenes;
mod slots;
mod source;
mod stance;
mod tailoring;
mod unseen;

use glam::Vec3A;

use super::{Anchor, Animation, Correction, Frame, Markup, Performance, Span};
use crate::audit::{Audit, Reference, Settings, Surface};
use crate::body::CharacterData;
use crate::rig::{Humanoid, Side};
use crate::{Body, Character, Clip, Shape};

fn adult() -> Character {
    static ADULT: std::sync::OnceLock<Character> = std::sync::OnceLock::new();
    ADULT.get_or_init(|| Character::built_in("adult").unwrap()).clone()
}

/// The built-in adult before its slots are placed.
fn adult_data() -> CharacterData {
    crate::formats::character::built_in("adult", &Default::default()).unwrap()
}

fn audit(body: &Body, animation: &Animation, level: Correction) -> Audit {
    let neutral = Surface::new(&Body::new(body.character(), &Shape::default()).unwrap()).unwrap();
    let reference = Reference::new(&neutral, animation.clone(), Settings::default()).unwrap();
    reference.audit(&Surface::new(body).unwrap(), level).unwrap()
}

fn preset(name: &str) -> Body {
    Body::new(&adult(), &adult().preset(name).unwrap()).unwrap()
}

fn built_in(character: &Character, name: &str) -> Animation {
    Animation::new(character, &Clip::built_in(name).unwrap(), Some(&Markup::built_in(name).unwrap())).unwrap()
}

/// A built-in clip with other markup.
fn marked(character: &Character, name: &str, hands: [Vec<Span>; 2]) -> Animation {
    let clip = Clip::built_in(name).unwrap();
    Animation::new(character, &clip, Some(&Markup { length: clip.duration(), hands, ..Markup::default() }))
        .unwrap()
}

fn always(anchor: Anchor) -> Span {
    Span { anchor, from: 0.0, to: 100.0, weight: 1.0, fade_in: 0.0, fade_out: 0.0 }
}

fn slot(name: &str) -> Span {
    always(Anchor::Slot(name.to_owned()))
}

fn frame(body: &Body, animation: &Animation, correction: Correction, time: f32) -> Frame {
    Performance::new(body, animation, correction).player().at(time).clone()
}

fn palm(body: &Body, frame: &Frame, side: Side) -> Vec3A {
    let arm = body.humanoid().unwrap().arm(side);
    frame.model()[arm.limb.end.index()].transform_point3a(arm.palm)
}

/// The furthest that a joint of one frame is from the same joint of another.
fn furthest(a: &Frame, b: &Frame) -> f32 {
    a.model().iter().zip(b.model()).map(|(a, b)| a.translation.distance(b.translation)).fold(0.0, f32::max)
}

/// Thirty times a second.
fn times(animation: &Animation) -> Vec<f32> {
    crate::motion::frame_times(animation.duration(), 30.0).to_vec()
}
