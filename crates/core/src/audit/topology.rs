//! How triangles join, whatever seams split their vertices.

use std::collections::BTreeMap;

use glam::Vec3A;

/// Vertices nearer than this, in metres, are at one place.
const WELD_M: f32 = 1e-6;

/// For each vertex, the first one at the same place.
pub(super) fn welds(positions: &[Vec3A]) -> Vec<u32> {
    let cell = |position: &Vec3A| (position / WELD_M).round().as_ivec3().to_array();
    let mut cells: Vec<([i32; 3], u32)> = positions.iter().map(cell).zip(0..).collect();
    cells.sort_unstable();
    let mut welds = vec![0; positions.len()];
    for place in cells.chunk_by(|a, b| a.0 == b.0) {
        place.iter().for_each(|&(_, vertex)| welds[vertex as usize] = place[0].1);
    }
    welds
}

/// Keeps the first of the faces that share three places. A face and its back would cancel in a winding number.
pub(super) fn without_copies(triangles: Vec<[u32; 3]>, welds: &[u32]) -> Vec<[u32; 3]> {
    let key = |(index, triangle): (usize, &[u32; 3])| {
        let mut places = triangle.map(|vertex| welds[vertex as usize]);
        places.sort_unstable();
        (places, index)
    };
    let mut keys: Vec<_> = triangles.iter().enumerate().map(key).collect();
    keys.sort_unstable();
    keys.dedup_by_key(|&mut (places, _)| places);
    keys.into_iter().map(|(_, index)| triangles[index]).collect()
}

/// The triangles, in groups that are connected by way of the vertices that `joins` accepts. Those without one are left out.
pub(super) fn pieces(
    triangles: &[[u32; 3]],
    welds: &[u32],
    joins: impl Fn(u32) -> bool,
) -> Vec<Vec<[u32; 3]>> {
    let root = |parents: &mut [u32], mut vertex: u32| {
        while parents[vertex as usize] != vertex {
            parents[vertex as usize] = parents[parents[vertex as usize] as usize];
            vertex = parents[vertex as usize];
        }
        vertex
    };
    let joints = |triangle: [u32; 3]| triangle.into_iter().filter(|&vertex| joins(vertex));
    let mut parents = welds.to_vec();
    for &triangle in triangles {
        for (a, b) in joints(triangle).zip(joints(triangle).skip(1)) {
            let (a, b) = (root(&mut parents, a), root(&mut parents, b));
            parents[b as usize] = a;
        }
    }
    let mut pieces: BTreeMap<u32, Vec<[u32; 3]>> = BTreeMap::new();
    for &triangle in triangles {
        if let Some(vertex) = joints(triangle).next() {
            pieces.entry(root(&mut parents, vertex)).or_default().push(triangle);
        }
    }
    pieces.into_values().collect()
}

/// The vertices of the edges that no opposite edge closes, in connected groups.
pub(super) fn rims(triangles: &[[u32; 3]], welds: &[u32]) -> Vec<Vec<u32>> {
    // An edge is its lower end, its higher end and, in the last bit, its direction.
    let key = |a: u32, b: u32| u64::from(a.min(b)) << 33 | u64::from(a.max(b)) << 1 | u64::from(a < b);
    let mut edges = Vec::with_capacity(3 * triangles.len());
    for triangle in triangles {
        let [a, b, c] = triangle.map(|vertex| welds[vertex as usize]);
        edges.extend([key(a, b), key(b, c), key(c, a)]);
    }
    edges.sort_unstable();
    let is_open = |uses: &&[u64]| 2 * uses.iter().filter(|&key| key & 1 == 1).count() != uses.len();
    let mut neighbours: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
    for uses in edges.chunk_by(|a, b| a >> 1 == b >> 1).filter(is_open) {
        let (a, b) = ((uses[0] >> 33) as u32, (uses[0] >> 1) as u32);
        neighbours.entry(a).or_default().push(b);
        neighbours.entry(b).or_default().push(a);
    }
    let mut rims = Vec::new();
    while let Some((first, mut waiting)) = neighbours.pop_first() {
        let mut rim = vec![first];
        while let Some(vertex) = waiting.pop() {
            if let Some(next) = neighbours.remove(&vertex) {
                rim.push(vertex);
                waiting.extend(next);
            }
        }
        rims.push(rim);
    }
    rims
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seam_is_no_opening_and_a_back_face_is_dropped() {
        let positions = [Vec3A::ZERO, Vec3A::X, Vec3A::Y, Vec3A::Z, Vec3A::X];
        let welds = welds(&positions);
        let closed = without_copies(vec![[0, 2, 1], [0, 4, 3], [0, 3, 2], [1, 2, 3], [3, 2, 4]], &welds);
        assert!(closed.len() == 4 && closed.contains(&[1, 2, 3]));
        assert!(rims(&closed, &welds).is_empty());
        assert_eq!(rims(&closed[1..], &welds).iter().map(Vec::len).collect::<Vec<_>>(), [3]);
    }
}
