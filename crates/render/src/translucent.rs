//! Orders blended triangles from the farthest to the nearest.

use std::ops::Range;

use akimbo_core::QuickMap;

/// Where the triangles of several sections mingle, each change of section is a draw. So depth is cut into this many
/// slabs, and within one a section's triangles stay together.
const SLABS: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Facet {
    /// Its material's, which counts before its distance from the eye.
    pub order: i32,
    pub distance: f32,
    pub section: usize,
    pub corners: [u32; 3],
}

/// A section, and which of the sorted indices are drawn with it.
type Run = (usize, Range<u32>);

pub(super) fn sorted(mut facets: Vec<Facet>) -> (Vec<[u32; 3]>, Vec<Run>) {
    facets.sort_by(|a, b| a.order.cmp(&b.order).then(b.distance.total_cmp(&a.distance)));
    for layer in facets.chunk_by_mut(|a, b| a.order == b.order) {
        for slab in layer.chunks_mut(layer.len().div_ceil(SLABS)) {
            let mut ranks = QuickMap::default();
            slab.iter().enumerate().for_each(|(rank, facet)| _ = ranks.entry(facet.section).or_insert(rank));
            slab.sort_by_key(|facet| ranks[&facet.section]);
        }
    }
    let mut end = 0;
    let runs = facets.chunk_by(|a, b| a.section == b.section).map(|run| {
        let start = end;
        end = start + 3 * run.len() as u32;
        (run[0].section, start..end)
    });
    (facets.iter().map(|facet| facet.corners).collect(), runs.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mingled_sections_take_few_draws_and_no_triangle_strays_beyond_its_slab() {
        let facet = |n: u32| Facet { order: 0, distance: n as f32, section: n as usize % 3, corners: [n; 3] };
        let (triangles, runs) = sorted((0..3200).map(facet).collect());
        assert!(runs.len() <= 3 * SLABS && runs.last().unwrap().1.end == 9600);
        assert!(triangles.iter().rev().zip(0..).all(|(corners, place)| corners[0].abs_diff(place) < 100));
        for (section, run) in runs {
            assert!(run.into_iter().all(|index| triangles[index as usize / 3][0] as usize % 3 == section));
        }
    }
}
