//! Sliders for a character that came without them: its own morph targets, and body sliders made for its shape.
//!
//! A made slider is a smooth field over space, not an offset along normals. So it needs no connected mesh: seams
//! stay shut, and layers of cloth keep their order. `assets/sliders.toml` holds the shapes.

mod anatomy;
mod column;
mod recipe;
mod skin;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use self::anatomy::Anatomy;
use self::recipe::{Recipes, SliderRecipe};
use self::skin::Region;
use super::{CharacterData, Mesh, Ramp, Recipe, Shape, Slider, SliderId, Target, TargetRule, props};
use crate::map::map_of;
use crate::rig::Humanoid;

/// The group of the sliders that are a character's own morph targets.
const MORPHS: &str = "morphs";

/// Gives a character the body sliders and presets that it lacks. If it has no sliders at all, each of its morph
/// targets becomes one first. A second call changes nothing.
pub fn sliders(data: &mut CharacterData) {
    if data.sliders.is_empty() {
        add_own_morphs(data, Recipes::get());
    }
    body_sliders(data);
}

/// As [`sliders`], but leaves its morph targets to clips.
pub(crate) fn body_sliders(data: &mut CharacterData) {
    let recipes = Recipes::get();
    let lacking: Vec<&SliderRecipe> =
        recipes.sliders.iter().filter(|recipe| find(data, &recipe.name).is_none()).collect();
    if !lacking.is_empty() {
        add_made(data, &lacking);
    }
    for (name, values) in &recipes.presets {
        let set = |shape: Shape, (name, value): (&String, &f32)| match find(data, name) {
            Some(slider) => shape.with_slider(&slider.name, value.clamp(slider.min, slider.max)),
            None => shape,
        };
        let shape = values.iter().fold(Shape::default(), set);
        data.presets.entry(name.clone()).or_insert(shape);
    }
    if data.random.is_none() {
        // A morph target is as likely to be a grimace as a build, so random people leave them alone.
        let groups = data.sliders.iter().map(|slider| &slider.group).filter(|group| *group != MORPHS);
        let spread = map_of(groups.map(|group| (group.clone(), recipes.spread)));
        data.random = Some(Recipe { spread, ..Recipe::default() });
    }
}

fn find<'a>(data: &'a CharacterData, name: &str) -> Option<&'a Slider> {
    data.sliders.iter().find(|slider| slider.name.eq_ignore_ascii_case(name))
}

/// Each starts at the weight that it was saved with. Clips still play these targets, less as the slider moves away.
fn add_own_morphs(data: &mut CharacterData, recipes: &Recipes) {
    let mut holders: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for mesh in &data.meshes {
        for (index, morph) in mesh.morphs.iter().enumerate().filter(|(_, morph)| !morph.shifts.is_empty()) {
            holders.entry(morph.name.clone()).or_default().push((Arc::clone(mesh), index));
        }
    }
    for (name, holders) in holders {
        if find(data, &name).is_some() {
            continue;
        }
        let made = recipes.sliders.iter().find(|recipe| recipe.name.eq_ignore_ascii_case(&name));
        let (group, min) = made.map_or((MORPHS, 0.0), |recipe| (&recipe.group, -1.0));
        let slider = SliderId(data.sliders.len());
        let target = move || {
            let shifts = holders.iter().flat_map(|(mesh, index)| {
                mesh.morphs[*index]
                    .shifts
                    .iter()
                    .map(|&(vertex, shift)| (mesh.points[vertex as usize], shift))
            });
            Ok(Target::from_iter(map_of(shifts)))
        };
        let default = data.saved_weight(&name).unwrap_or(0.0);
        let (min, max) = (default.min(min), default.max(1.0));
        let whole = Ramp { slider, knots: vec![(min, min - default), (default, 0.0), (max, max - default)] };
        data.targets.push(TargetRule::lazy(1.0, vec![whole], Box::new(target)));
        let below = (default > 0.0).then_some((default - 1.0, -1.0));
        let knots = below.into_iter().chain([(default, 0.0), (default + 1.0, -1.0)]).collect();
        data.gains.push((name.clone(), Ramp { slider, knots }));
        data.sliders.push(Slider { name, group: group.to_owned(), min, max, default });
    }
}

fn add_made(data: &mut CharacterData, recipes: &[&'static SliderRecipe]) {
    let regions = Region::of_joints(&data.skeleton);
    add_joint_points(data, &regions);
    let facial = facial_morphs(data, &regions);
    let skeleton = Arc::clone(&data.skeleton);
    let (meshes, joint_points) = flesh_and_bones(data);
    // Sliders that were there before may move the points at their defaults.
    let points = data.neutral_points().unwrap_or_else(|_| data.points.clone());
    let anatomy = Arc::new(LazyLock::new(move || Anatomy::new(&skeleton, &meshes, points, &joint_points)));
    for &recipe in recipes {
        let slider = SliderId(data.sliders.len());
        for (end, swell) in [(-1.0, &recipe.less), (1.0, &recipe.more)] {
            let anatomy = Arc::clone(&anatomy);
            let target = Box::new(move || Ok(anatomy.target(swell)));
            data.targets.push(TargetRule::lazy(1.0, vec![Ramp::toward(slider, end)], target));
        }
        let knots = vec![(-1.0, recipe.less.head_scale), (0.0, 0.0), (1.0, recipe.more.head_scale)];
        if knots.iter().any(|&(_, gain)| gain != 0.0) {
            data.gains
                .extend(facial.iter().map(|morph| (morph.clone(), Ramp { slider, knots: knots.clone() })));
        }
        let (name, group) = (recipe.name.clone(), recipe.group.clone());
        data.sliders.push(Slider { name, group, min: -1.0, max: 1.0, default: 0.0 });
    }
}

/// The meshes that swell, and for each joint the points that only move with it: those it follows, and its props'.
fn flesh_and_bones(data: &CharacterData) -> (Vec<Arc<Mesh>>, Vec<Vec<u32>>) {
    let is_prop = Humanoid::new(&data.skeleton)
        .map(|rig| props(data.meshes.iter().map(|mesh| &**mesh), &data.skeleton, &rig));
    let (mut flesh, mut bones) = (Vec::new(), data.joint_points.clone());
    for (index, mesh) in data.meshes.iter().enumerate() {
        match is_prop.as_ref().is_some_and(|is_prop| is_prop[index]) {
            true => bones[mesh.influences[0].owner().index()].extend(&mesh.points),
            false => flesh.push(Arc::clone(mesh)),
        }
    }
    (flesh, bones)
}

/// Gives a point to follow to each joint that starts a limb, and to those in the head, unless it has some.
fn add_joint_points(data: &mut CharacterData, regions: &[Region]) {
    data.joint_points.resize(data.skeleton.len(), Vec::new());
    if data.joint_points.iter().any(|points| !points.is_empty()) {
        return;
    }
    for joint in data.skeleton.ids() {
        let above = data.skeleton.parent(joint).map_or(Region::Trunk, |parent| regions[parent.index()]);
        if regions[joint.index()] != above || above == Region::Head {
            data.joint_points[joint.index()].push(data.points.len() as u32);
            data.points.push(data.skeleton.position(joint));
        }
    }
}

/// The morph targets that move the head more than the rest, and so must grow with it.
fn facial_morphs(data: &CharacterData, regions: &[Region]) -> Vec<String> {
    let mut balances: BTreeMap<&str, f32> = BTreeMap::new();
    for mesh in &data.meshes {
        for morph in &mesh.morphs {
            let vote = |&(vertex, shift): &(u32, glam::Vec3)| {
                let is_head = regions[mesh.influences[vertex as usize].owner().index()] == Region::Head;
                if is_head { shift.length() } else { -shift.length() }
            };
            *balances.entry(&morph.name).or_default() += morph.shifts.iter().map(vote).sum::<f32>();
        }
    }
    balances.into_iter().filter(|&(_, balance)| balance > 0.0).map(|(name, _)| name.to_owned()).collect()
}
