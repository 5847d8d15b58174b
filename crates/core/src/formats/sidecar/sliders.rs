//! Turns a model's morph targets into sliders, and makes its joints follow them.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use crate::body::{CharacterData, Ramp, Slider, SliderId, Target, TargetRule, answering};
use crate::{Error, Result};

/// No slider may take its target further than this many times over.
const MAX_WEIGHT: f32 = 100.0;

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SliderTable {
    pub name: String,
    /// The morph target's name, if it is not the slider's.
    pub morph: Option<String>,
    pub group: Option<String>,
    pub range: Option<[f32; 2]>,
    /// For a morph that clips play, the share that it gains at each end of the range.
    #[serde(default)]
    pub gains: BTreeMap<String, [f32; 2]>,
}

impl SliderTable {
    pub fn morph(&self) -> &str {
        self.morph.as_deref().unwrap_or(&self.name)
    }
}

/// The morph target `NAME` follows the slider's value, `NAME+` its part above 0 and `NAME-` its part below.
/// It starts at the weight that the model was saved with.
pub(super) fn add(data: &mut CharacterData, table: SliderTable) -> Result<()> {
    let morph = whole_name(data, table.morph());
    let SliderTable { name, group, range, gains, .. } = table;
    let [min, max] = range.unwrap_or([-1.0, 1.0]);
    if !((-MAX_WEIGHT..=0.0).contains(&min) && (0.0..=MAX_WEIGHT).contains(&max)) {
        let cause = format!("slider `{name}` runs from {min} to {max}");
        return Err(Error::new(cause, format!("give it a range that holds 0 and lies within ±{MAX_WEIGHT}")));
    }
    if data.sliders.iter().any(|slider| slider.name.eq_ignore_ascii_case(&name)) {
        return Err(Error::new(format!("slider `{name}` is listed twice"), "remove one of them"));
    }
    let slider = SliderId(data.sliders.len());
    let both = Ramp { slider, knots: vec![(min, min), (max, max)] };
    let saved = |suffix: &str| data.saved_weight(&format!("{morph}{suffix}"));
    let default =
        saved("").or(saved("+")).or(saved("-").map(|weight| -weight)).unwrap_or(0.0).clamp(min, max);
    let before = data.targets.len();
    for (suffix, ramp) in [("", both), ("+", Ramp::toward(slider, max)), ("-", Ramp::toward(slider, min))] {
        let target = take_morph(data, &format!("{morph}{suffix}"));
        data.targets
            .extend(target.map(|target| TargetRule::loaded(1.0, vec![ramp.counted_from(default)], target)));
    }
    if data.targets.len() == before {
        return Err(Error::unknown("morph target", &morph, morph_names(data)));
    }
    for (morph, [low, high]) in gains {
        let morph = whole_name(data, &morph);
        if morph_names(data).all(|known| known != morph) {
            return Err(Error::unknown("morph target", &morph, morph_names(data)));
        }
        if ![low, high].iter().all(|gain| gain.abs() <= MAX_WEIGHT) {
            let cause = format!("slider `{name}` gives `{morph}` gains of {low} and {high}");
            return Err(Error::new(cause, format!("keep them within ±{MAX_WEIGHT}")));
        }
        let knots = [(min, low), (0.0, 0.0), (max, high)]
            .map(|(end, gain)| (end, if end == 0.0 { 0.0 } else { gain }));
        data.gains.push((morph, Ramp { slider, knots: knots.into() }));
    }
    data.sliders.push(Slider { name, group: group.unwrap_or_else(|| "body".to_owned()), min, max, default });
    Ok(())
}

/// That of the morph target, or the pair of them, which `given` stands for.
fn whole_name(data: &CharacterData, given: &str) -> String {
    let names: Vec<&str> = morph_names(data).map(|name| name.trim_end_matches(['+', '-'])).collect();
    let first = answering(names.iter().copied(), given).first().map(|&index| names[index]);
    first.filter(|_| !names.contains(&given)).unwrap_or(given).to_owned()
}

fn morph_names(data: &CharacterData) -> impl Iterator<Item = &str> {
    data.meshes.iter().flat_map(|mesh| &mesh.morphs).map(|morph| morph.name.as_str())
}

/// Removes a morph target from every mesh that has it, so that clips no longer play it.
fn take_morph(data: &mut CharacterData, name: &str) -> Option<Target> {
    let mut shifts: Option<Target> = None;
    for mesh in data.meshes.iter_mut().map(Arc::make_mut) {
        for morph in mesh.morphs.extract_if(.., |morph| morph.name == name) {
            let by_point =
                morph.shifts.into_iter().map(|(vertex, shift)| (mesh.points[vertex as usize], shift));
            shifts.get_or_insert_default().extend(by_point);
        }
    }
    // Vertices along a seam share a point, and the last one speaks for it.
    let mut shifts = shifts?;
    shifts.reverse();
    shifts.sort_by_key(|&(point, _)| point);
    shifts.dedup_by_key(|&mut (point, _)| point);
    Some(shifts)
}

/// Takes the mesh of this name out of the picture. Each joint follows those of its vertices that it carries.
pub(super) fn follow_markers(data: &mut CharacterData, name: &str) -> Result<()> {
    let names = || data.meshes.iter().map(|mesh| mesh.name.as_str());
    let index =
        names().position(|known| known == name).ok_or_else(|| Error::unknown("mesh", name, names()))?;
    if data.meshes.len() == 1 {
        let cause = format!("`{name}` is the model's only mesh, and joint markers are not drawn");
        return Err(Error::new(cause, "give the markers a mesh of their own"));
    }
    let markers = data.meshes.remove(index);
    for (influence, &point) in markers.influences.iter().zip(&markers.points) {
        data.joint_points[influence.owner().index()].push(point);
    }
    Ok(())
}
