//! Secondary motion on the built-in cast. Files' own chains are tested with their readers.

mod cloth;
mod flesh;
mod runtime;

use glam::{Affine3A, Vec3};

use crate::body::ShapedMesh;
use crate::contact::Performance;
use crate::{Animation, Body, Character, Clip, Correction, Markup, Shape};

fn adult() -> Character {
    static ADULT: std::sync::OnceLock<Character> = std::sync::OnceLock::new();
    ADULT.get_or_init(|| Character::built_in("adult").unwrap()).clone()
}

fn dressed(preset: &str, garments: &[&str]) -> Body {
    let wear = garments.iter().map(|&garment| garment.to_owned()).collect();
    Body::new(&adult(), &Shape { wear, ..adult().preset(preset).unwrap() }).unwrap()
}

fn built_in(name: &str) -> Animation {
    Animation::new(&adult(), &Clip::built_in(name).unwrap(), Some(&Markup::built_in(name).unwrap())).unwrap()
}

fn performing(body: &Body, clip: &str) -> Performance {
    Performance::new(body, &built_in(clip), Correction::Full)
}

fn skinned(shaped: &ShapedMesh, palette: &[Affine3A]) -> Vec<Vec3> {
    let vertices = shaped.positions.iter().zip(&shaped.mesh.influences);
    vertices.map(|(&at, influence)| influence.blend(palette).transform_point3(at)).collect()
}

fn furthest(a: &[Vec3], b: &[Vec3]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}
