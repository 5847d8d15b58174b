//! Hashes of all that decides a result. They are taken from what was loaded, not from files, so they see
//! a changed buffer beside a glTF file or a changed target in a character's folder.

use std::fmt::Debug;

use blake3::{Hash, Hasher};
use bytemuck::{NoUninit, cast_slice};

use super::Settings;
use crate::Result;
use crate::body::{Body, Mesh, Shape};
use crate::contact::{Correction, Markup, Scene};
use crate::motion::{Clip, Curve, Keyed, MadeOn};

/// For small values. Rust prints a float with every digit that tells it from another.
pub fn of(value: impl Debug) -> Hash {
    blake3::hash(format!("{value:?}").as_bytes())
}

pub fn of_body(body: &Body) -> Hash {
    let mut hasher = Hasher::new();
    hasher
        .update(of((body.skeleton(), body.slots(), body.character().slots(), body.is_neutral())).as_bytes());
    hasher.update(of(&body.character().data().constraints).as_bytes());
    for shaped in body.meshes() {
        add(&mut hasher, &[shaped.is_garment]);
        add(&mut hasher, &shaped.positions);
        add_skin(&mut hasher, &shaped.mesh);
        shaped.sections.iter().for_each(|section| add(&mut hasher, &section.triangles));
    }
    hasher.finalize()
}

/// Which part of a take is measured, and how.
#[derive(Debug, Default)]
pub struct Method {
    /// From and to, in seconds.
    pub part: (Option<f32>, Option<f32>),
    pub correction: Correction,
    pub cleans: bool,
    pub settings: Settings,
}

/// Of all that decides a result or a warning but the body. `neutral` is the hash of the neutral one.
pub fn of_take(clip: &Clip, markup: Option<&Markup>, neutral: Hash, method: &Method) -> Hash {
    let Method { part, correction, cleans, settings } = method;
    of((of_clip(clip), markup, neutral, part, correction, cleans, settings))
}

/// Of all that decides a result in a scene. `takes` are by actor, whole and as their files have them.
pub fn of_scene<'a>(
    scene: &Scene,
    takes: impl Iterator<Item = (&'a Clip, Option<&'a Markup>)>,
    method: &Method,
) -> Result<Hash> {
    let mut hasher = Hasher::new();
    for (actor, (clip, markup)) in scene.actors().iter().zip(takes) {
        let neutral = of_body(&Body::new(actor.body.character(), &Shape::default())?);
        let take = of_take(clip, markup, neutral, method);
        hasher.update(of((&actor.name, actor.mark, take, of_body(&actor.body))).as_bytes());
    }
    for object in scene.objects() {
        hasher.update(of((&object.name, object.placement)).as_bytes());
        add(&mut hasher, object.mesh.triangles());
    }
    Ok(hasher.finalize())
}

fn of_clip(clip: &Clip) -> Hash {
    let mut hasher = Hasher::new();
    hasher.update(
        of((&clip.name, &clip.skeleton, clip.duration, clip.rate, &clip.made_on, &clip.warnings)).as_bytes(),
    );
    if let MadeOn::Mesh(own) = &clip.made_on {
        for mesh in &own.meshes {
            add(&mut hasher, &mesh.positions);
            add_skin(&mut hasher, mesh);
        }
    }
    for curves in &clip.joints {
        add_curve(&mut hasher, curves.translation.as_ref());
        add_curve(&mut hasher, curves.rotation.as_ref());
        add_curve(&mut hasher, curves.scale.as_ref());
    }
    hasher.finalize()
}

/// All that a mesh is on every body.
fn add_skin(hasher: &mut Hasher, mesh: &Mesh) {
    add(hasher, &mesh.points);
    add(hasher, &mesh.influences.iter().map(|influence| influence.joints).collect::<Vec<_>>());
    add(hasher, &mesh.influences.iter().map(|influence| influence.weights).collect::<Vec<_>>());
    for all in &mesh.all_weights {
        add(hasher, &all.iter().map(|&(joint, weight)| [f32::from(joint.0), weight]).collect::<Vec<_>>());
    }
    mesh.sections.iter().for_each(|section| add(hasher, &section.triangles));
}

fn add_curve<T: Keyed + NoUninit>(hasher: &mut Hasher, curve: Option<&Curve<T>>) {
    add(hasher, curve.map(|curve| curve.interpolation() as u8).as_slice());
    if let Some(curve) = curve {
        add(hasher, curve.times());
        add(hasher, curve.values());
    }
}

/// With its length, so that no two series of lists run together alike.
fn add<T: NoUninit>(hasher: &mut Hasher, list: &[T]) {
    hasher.update(&list.len().to_le_bytes()).update(cast_slice(list));
}
