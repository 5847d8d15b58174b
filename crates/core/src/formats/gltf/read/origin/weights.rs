//! glTF asks that a vertex's weights add up to 1, and Akimbo plays them so. Draco's rounding and some exporters leave
//! them otherwise.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use gltf::json::accessor::ComponentType;
use serde_json::Value;

use crate::body::origin::Rows;
use crate::formats::gltf::references::{index, list};

/// How far each weight of a vertex may leave its sum from 1, as the Khronos validator has it.
const ROUNDING: f32 = 2e-7;

/// Scales those that do not, and leaves the others their numbers.
pub(super) fn balance(json: &Value, accessors: &mut BTreeMap<usize, Arc<Rows>>) {
    let primitives = list(&json["meshes"]).iter().flat_map(|mesh| list(&mesh["primitives"]));
    let sets = |primitive: &Value| -> BTreeSet<usize> {
        (0..).map_while(|set| index(&primitive["attributes"][format!("WEIGHTS_{set}")])).collect()
    };
    for sets in primitives.map(sets).collect::<BTreeSet<_>>() {
        // For each vertex, its sum and how far that may be from 1.
        let mut sums: Vec<(f32, f32)> = Vec::new();
        for rows in sets.iter().filter_map(|set| accessors.get(set)) {
            sums.resize(sums.len().max(rows.numbers.len() / 4), (0.0, 0.0));
            for ((sum, slack), row) in sums.iter_mut().zip(rows.numbers.chunks(4)) {
                row.iter()
                    .filter(|&&weight| weight > 0.0)
                    .for_each(|weight| (*sum, *slack) = (*sum + weight, *slack + ROUNDING));
            }
        }
        let is_off = |&(sum, slack): &(f32, f32)| sum > 0.0 && (sum - 1.0).abs() > slack;
        if !sums.iter().any(is_off) {
            continue;
        }
        for set in &sets {
            let Some(rows) = accessors.get_mut(set).map(Arc::make_mut) else { continue };
            (rows.component, rows.normalized) = (ComponentType::F32, false);
            for (row, (sum, _)) in rows.numbers.chunks_mut(4).zip(&sums).filter(|(_, sum)| is_off(sum)) {
                row.iter_mut().for_each(|weight| *weight = weight.max(0.0) / sum);
            }
        }
    }
}
