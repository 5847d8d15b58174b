//! The keys of a character file that say how to understand the model, which the studio edits.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::Deserialize;
use toml_edit::{InlineTable, Item, Table, Value};

use super::FORMAT;
use super::sliders::SliderTable;
use crate::formats::gltf::Hints;
use crate::formats::rewrite;
use crate::rig::Role;
use crate::{Error, Result};

/// Heights that a character may be given, in metres.
pub const HEIGHTS: std::ops::RangeInclusive<f32> = 0.05..=50.0;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Setup {
    /// Joints' names; `None` takes a role away.
    pub roles: BTreeMap<Role, Option<String>>,
    /// Which of a model's several people plays.
    pub person: Option<String>,
    pub height: Option<f32>,
    pub up: Option<Axis>,
    pub forward: Option<Axis>,
    /// Meshes of the model.
    pub garments: Vec<String>,
    /// Without a list, those of `garments`.
    pub always_worn: Option<Vec<String>>,
    /// Without a list, every morph target is a slider.
    pub sliders: Option<Vec<SliderTable>>,
    /// Image files, by the materials that they colour.
    pub textures: BTreeMap<String, String>,
    pub clips_made_on: Option<String>,
}

/// One of a file's six directions, written as `"+Z"`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Axis(usize);

impl Axis {
    const NAMES: [&str; 6] = ["+X", "+Y", "+Z", "-X", "-Y", "-Z"];

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::NAMES.len()).map(Self)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self.0]
    }

    fn direction(self) -> Vec3 {
        Vec3::AXES[self.0 % 3] * if self.0 < 3 { 1.0 } else { -1.0 }
    }
}

impl TryFrom<String> for Axis {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let is_it = |axis: &Self| {
            axis.name().trim_start_matches('+').eq_ignore_ascii_case(text.trim().trim_start_matches('+'))
        };
        Self::all().find(is_it).ok_or_else(|| format!("`{text}` is not one of {}", Self::NAMES.join(", ")))
    }
}

/// The table `roles`, in which a role's name may have any letter case, and `""` is no joint.
pub(super) fn roles(table: BTreeMap<String, String>) -> Result<BTreeMap<Role, Option<String>>> {
    let names: Vec<String> = Role::all().map(Role::name).collect();
    let entry = |(name, joint): (String, String)| {
        let role = Role::all().zip(&names).find(|(_, known)| known.eq_ignore_ascii_case(&name));
        let unknown = || Error::unknown("role", &name, names.iter().map(String::as_str)).at("table `roles`");
        Ok((role.ok_or_else(unknown)?.0, Some(joint).filter(|joint| !joint.is_empty())))
    };
    table.into_iter().map(entry).collect()
}

impl Setup {
    /// What the model's reader must know.
    pub fn hints(&self) -> Result<Hints> {
        if let Some(height) = self.height.filter(|height| !HEIGHTS.contains(height)) {
            let remedy = format!("give it in metres, from {} to {}", HEIGHTS.start(), HEIGHTS.end());
            return Err(Error::new(format!("a character cannot be {height} m tall"), remedy).at("`height`"));
        }
        let [up, forward] = [self.up, self.forward].map(|axis| axis.map(Axis::direction));
        if up.zip(forward).is_some_and(|(up, forward)| up.dot(forward) != 0.0) {
            return Err(Error::new("`up` and `forward` lie along one axis", "change one of them"));
        }
        let (roles, person) = (self.roles.clone().into_iter().collect(), self.person.clone());
        Ok(Hints { roles, person, height: self.height, up, forward, joints: Vec::new() })
    }

    /// The text of the character file with this set-up, and with the other keys and the comments of the `old` one.
    pub fn rewrite(&self, old: Option<&[u8]>) -> Result<String> {
        rewrite::document(old, FORMAT, |root| {
            rewrite::set_or_remove(root, "person", self.person.as_deref().map(Value::from));
            rewrite::set_or_remove(root, "height", self.height.map(rewrite::decimal));
            rewrite::set_or_remove(root, "up", self.up.map(|axis| axis.name().into()));
            rewrite::set_or_remove(root, "forward", self.forward.map(|axis| axis.name().into()));
            rewrite::set_or_remove(root, "clips_made_on", self.clips_made_on.as_deref().map(Value::from));
            let list = |names: &Vec<String>| Value::from_iter(names);
            rewrite::set_or_remove(
                root,
                "garments",
                Some(&self.garments).filter(|all| !all.is_empty()).map(list),
            );
            rewrite::set_or_remove(root, "always_worn", self.always_worn.as_ref().map(list));
            match &self.sliders {
                Some(sliders) => set_sliders(root, sliders),
                None => rewrite::set_or_remove(root, "sliders", None),
            }
            let roles =
                self.roles.iter().map(|(role, joint)| (role.name(), joint.clone().unwrap_or_default()));
            set_table(root, "roles", roles.collect());
            set_table(root, "textures", self.textures.clone().into_iter().collect());
        })
    }
}

fn set_table(root: &mut Table, key: &str, entries: Vec<(String, String)>) {
    if !entries.is_empty() || root.contains_key(key) {
        let table = rewrite::table(root, key);
        let keys: Vec<String> = entries.iter().map(|(key, _)| rewrite::spelling(table, key)).collect();
        rewrite::set_all(
            table,
            keys.iter().zip(entries).map(|(key, entry)| (&**key, entry.1.into())).collect(),
        );
    }
}

/// A slider that the file has already keeps its other keys, and its comments.
fn set_sliders(root: &mut Table, sliders: &[SliderTable]) {
    let old = root.remove("sliders").and_then(|item| item.into_value().ok());
    let mut array = old.and_then(|old| old.as_array().cloned()).unwrap_or_default();
    let row = |slider: &SliderTable| {
        let morph =
            |table: &InlineTable| table.get("morph").or(table.get("name"))?.as_str().map(str::to_owned);
        let is_it =
            |value: &Value| value.as_inline_table().and_then(morph).as_deref() == Some(slider.morph());
        let index = array.iter().position(is_it);
        let mut table =
            index.and_then(|index| array.get(index)?.as_inline_table().cloned()).unwrap_or_default();
        rewrite::set(&mut table, "name", slider.name.as_str().into());
        rewrite::set_or_remove(&mut table, "morph", slider.morph.as_deref().map(Value::from));
        rewrite::set_or_remove(
            &mut table,
            "range",
            slider.range.map(|ends| Value::from_iter(ends.map(rewrite::decimal))),
        );
        (index, Value::from(table))
    };
    let rows = sliders.iter().map(row).collect();
    rewrite::set_rows(&mut array, rows, true);
    root.insert("sliders", Item::Value(array.into()));
}
