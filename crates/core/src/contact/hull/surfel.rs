//! Surfels: small discs spread evenly over skin and cloth, each skinned like a vertex.

use glam::{Vec3, Vec3A};

use crate::body::{ShapedMesh, WideInfluence};

/// A place on a mesh, which is the same piece of skin on every body.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pin {
    /// Among a body's solid meshes.
    pub mesh: u32,
    pub vertices: [u32; 3],
    pub barycentric: Vec3,
}

impl Pin {
    pub fn position(&self, meshes: &[ShapedMesh]) -> Vec3A {
        self.mix(&meshes[self.mesh as usize].positions)
    }

    pub fn influence(&self, meshes: &[ShapedMesh]) -> WideInfluence {
        meshes[self.mesh as usize].mesh.influence_at(self.vertices, self.barycentric)
    }

    pub(super) fn mix(&self, values: &[Vec3]) -> Vec3A {
        (0..3)
            .map(|corner| Vec3A::from(values[self.vertices[corner] as usize]) * self.barycentric[corner])
            .sum()
    }
}

/// A triangle of one mesh.
#[derive(Debug, Clone, Copy)]
pub(super) struct Face {
    pub mesh: u32,
    pub vertices: [u32; 3],
    /// Whether it lies where its region ends and the body goes on.
    pub is_rim: bool,
    /// A point that it counts as facing away from, whichever way it stands.
    pub away_from: Option<Vec3>,
}

/// In the body's rest pose.
#[derive(Debug, Clone, Copy)]
pub(super) struct Surfel {
    pub position: Vec3A,
    pub normal: Vec3A,
    pub pin: Pin,
    pub is_rim: bool,
}

impl Surfel {
    /// How far along a ray's line it comes out through this surfel, one of those `spacing` apart, if it does.
    #[inline]
    pub fn exit(&self, origin: Vec3A, direction: Vec3A, spacing: f32) -> Option<f32> {
        let offset = self.position - origin;
        let along = offset.dot(direction);
        let is_met = offset.length_squared() - along * along < 0.8 * spacing * spacing;
        (is_met && self.normal.dot(direction) > 0.2).then_some(along)
    }
}

/// About one surfel for each cube of side `spacing` that each mesh crosses.
pub(super) fn spread(meshes: &[ShapedMesh], faces: &[Face], spacing: f32) -> Vec<Surfel> {
    /// A triangle far larger than any on a person is cut no finer than this.
    const MOST_CUTS: f32 = 64.0;
    /// In spacings.
    const ABOVE_HAIR: f32 = 1.3;
    let mut pins = Vec::with_capacity(2 * faces.len());
    let mut ranks: Vec<(u64, u32)> = Vec::with_capacity(2 * faces.len());
    for face @ &Face { mesh, vertices, .. } in faces {
        let [a, b, c] = vertices.map(|vertex| Vec3A::from(meshes[mesh as usize].positions[vertex as usize]));
        let longest = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a)).sqrt();
        let cuts = (longest / spacing).ceil().clamp(1.0, MOST_CUTS);
        // The two faces of an ear, or of a hem, may share a cube.
        let normal = (b - a).cross(c - a);
        let facing = u64::from(normal.dot(Vec3A::new(0.8, 0.36, 0.48)) > 0.0);
        for barycentric in grid(cuts as u32) {
            let place = (a * barycentric.x + b * barycentric.y + c * barycentric.z) / spacing;
            let cube = place
                .floor()
                .as_ivec3()
                .to_array()
                .iter()
                .fold(0, |key, &axis| key << 14 | (axis as u64 & 0x3fff));
            let off_centre = ((place - place.floor() - 0.5).length_squared() * 255.0) as u64;
            ranks.push((((u64::from(mesh) << 1 | facing) << 42 | cube) << 8 | off_centre, pins.len() as u32));
            pins.push((Pin { mesh, vertices, barycentric }, face));
        }
    }
    ranks.sort_unstable();
    ranks.dedup_by_key(|(rank, _)| *rank >> 8);
    let surfel = |&(_, index): &(u64, u32)| {
        let (pin, &Face { is_rim, away_from, .. }): (Pin, &Face) = pins[index as usize];
        let shaped = &meshes[pin.mesh as usize];
        let [a, b, c] = pin.vertices.map(|vertex| Vec3A::from(shaped.positions[vertex as usize]));
        let (smooth, flat) =
            (pin.mix(&shaped.normals).normalize_or(Vec3A::Y), (b - a).cross(c - a).normalize_or_zero());
        // At a sharp edge, or where faces lie back to back, the smooth normal says little of this face.
        let normal = if smooth.dot(flat).abs() > 0.1 || flat == Vec3A::ZERO { smooth } else { flat };
        let position = pin.position(meshes);
        let radial = away_from.map(|centre| (position - Vec3A::from(centre)).normalize_or(normal));
        // A hand would dip between the strips, unless it kept a little above them.
        let (position, normal) =
            radial.map_or((position, normal), |normal| (position + normal * spacing * ABOVE_HAIR, normal));
        Surfel { position, normal, pin, is_rim }
    };
    ranks.iter().map(surfel).collect()
}

/// Barycentric weights, spread evenly over a triangle whose edges are each cut into so many pieces.
pub(super) fn grid(cuts: u32) -> impl Iterator<Item = Vec3> {
    (0..cuts).flat_map(move |row| (0..cuts - row).map(move |column| [row, column])).map(move |steps| {
        let [u, v] = steps.map(|step| (step as f32 + 1.0 / 3.0) / cuts as f32);
        Vec3::new(1.0 - u - v, u, v)
    })
}
