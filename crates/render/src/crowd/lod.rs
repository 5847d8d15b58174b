//! The levels of detail of the crowd's meshes. Most meshes are the same in many outfits, and are simplified once.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use akimbo_core::QuickMap;
use meshopt::SimplifyOptions;

use crate::lod::Simplifier;

/// How far each level may stray from the one before, in metres.
pub(super) const ERRORS: [f32; 5] = [0.0, 0.002, 0.006, 0.016, 0.04];
/// From this level on, seams may move and small parts such as buttons may go.
const ROUGH_LEVEL: usize = 3;

/// The indices of each level's triangles.
pub(super) type Levels = [Vec<u32>; ERRORS.len()];

/// The meshes that have been simplified, or that some thread is simplifying, by all that decides the result.
#[derive(Default)]
pub(super) struct LodCache(Mutex<QuickMap<Vec<u8>, Arc<OnceLock<Levels>>>>);

impl LodCache {
    pub fn levels(&self, vertices: &Simplifier, mut indices: Vec<u32>) -> Levels {
        if indices.is_empty() {
            return Levels::default();
        }
        let [positions, attributes] = vertices.bytes();
        let key = [positions, attributes, bytemuck::cast_slice(&indices)].concat();
        let known = Arc::clone(self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default());
        let simplify = |level: usize| {
            let rough = SimplifyOptions::Permissive | SimplifyOptions::Prune;
            let options = if level < ROUGH_LEVEL { SimplifyOptions::None } else { rough };
            indices = vertices.simplify(&indices, ERRORS[level], options);
            indices.clone()
        };
        known.get_or_init(|| std::array::from_fn(simplify)).clone()
    }
}

#[cfg(test)]
mod tests {
    use akimbo_core::{Body, Character};

    use super::*;

    #[test]
    fn a_mesh_is_simplified_once_and_another_shape_of_it_anew() {
        let (adult, cache) = (Character::built_in("adult").unwrap(), LodCache::default());
        let levels = |cache: &LodCache, preset: &str| {
            let skin = &Body::new(&adult, &adult.preset(preset).unwrap()).unwrap().meshes()[0];
            let mut vertices = Simplifier::default();
            (0..skin.positions.len()).for_each(|vertex| vertices.add(skin, vertex, [1.0; 4]));
            cache.levels(&vertices, skin.sections[0].triangles.concat())
        };
        let [first, sumo, again] = ["neutral", "sumo", "neutral"].map(|preset| levels(&cache, preset));
        assert_eq!(cache.0.lock().unwrap().len(), 2);
        assert!(first.is_sorted_by(|finer, coarser| finer.len() > coarser.len()));
        assert!(again == first && sumo != first && sumo == levels(&LodCache::default(), "sumo"));
    }
}
