//! Rigid, coloured triangles: what furniture, walls and floors are drawn from.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3};

/// How a surface takes and gives light.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Paint {
    /// sRGB.
    pub color: [u8; 3],
    pub opacity: u8,
    /// How far it shows its own colour whatever the light, as a screen does.
    pub glow: u8,
    /// The same while the lamps are lit, as a lampshade does.
    pub night_glow: u8,
    pub gloss: u8,
    /// Fills the GPU's eight bytes.
    pub padding: u8,
}

impl Paint {
    pub const fn matt(color: [u8; 3]) -> Self {
        Self { color, opacity: u8::MAX, glow: 0, night_glow: 0, gloss: 0, padding: 0 }
    }

    /// With every channel multiplied by `factor`.
    pub fn shaded(self, factor: f32) -> Self {
        Self { color: self.color.map(|level| (f32::from(level) * factor) as u8), ..self }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub paint: Paint,
}

/// Triangles are counter-clockwise seen from outside.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Surface {
    pub vertices: Vec<Vertex>,
    pub opaque: Vec<[u32; 3]>,
    /// Those that let light through, which are drawn last.
    pub panes: Vec<[u32; 3]>,
}

impl Surface {
    pub fn corners(&self, triangle: &[u32; 3]) -> [Vec3; 3] {
        triangle.map(|vertex| self.vertices[vertex as usize].position)
    }

    pub fn triangle_count(&self) -> usize {
        self.opaque.len() + self.panes.len()
    }

    /// The least and greatest corner of the box round it, which is the origin if it is empty.
    pub fn extent(&self) -> [Vec3; 2] {
        let positions = || self.vertices.iter().map(|vertex| vertex.position);
        [positions().reduce(Vec3::min), positions().reduce(Vec3::max)].map(Option::unwrap_or_default)
    }

    /// Adds a copy of `other`, moved by a transform that may stretch and mirror it.
    pub fn add(&mut self, other: &Self, transform: Affine3A) {
        let start = self.vertices.len() as u32;
        let turn = transform.matrix3.inverse().transpose();
        self.vertices.extend(other.vertices.iter().map(|vertex| Vertex {
            position: transform.transform_point3(vertex.position),
            normal: (turn * vertex.normal).normalize_or(Vec3::Y),
            ..*vertex
        }));
        let mirrored = transform.matrix3.determinant() < 0.0;
        let moved = |&[a, b, c]: &[u32; 3]| if mirrored { [a, c, b] } else { [a, b, c] }.map(|v| start + v);
        self.opaque.extend(other.opaque.iter().map(moved));
        self.panes.extend(other.panes.iter().map(moved));
    }

    pub fn transformed(&self, transform: Affine3A) -> Self {
        let mut moved = Self::default();
        moved.add(self, transform);
        moved
    }

    /// Adds a flat, convex face, given counter-clockwise, with a paint for each corner.
    pub fn face(&mut self, corners: &[(Vec3, Paint)]) {
        let [(a, _), (b, _), (c, _), ..] = *corners else { return };
        let (start, normal) = (self.vertices.len() as u32, (b - a).cross(c - a).normalize_or(Vec3::Y));
        self.vertices.extend(corners.iter().map(|&(position, paint)| Vertex { position, normal, paint }));
        (2..corners.len() as u32).for_each(|corner| self.join([start, start + corner - 1, start + corner]));
    }

    /// Adds a triangle over vertices that are there, unless it has no area.
    pub(super) fn join(&mut self, triangle: [u32; 3]) {
        let [a, b, c] = triangle.map(|vertex| self.vertices[vertex as usize]);
        let [ab, ac] = [b, c].map(|corner| corner.position - a.position);
        if ab.cross(ac).length() > 1e-5 * (ab.length_squared() + ac.length_squared()) {
            if a.paint.opacity == u8::MAX { &mut self.opaque } else { &mut self.panes }.push(triangle);
        }
    }

    /// Adds a skin over closed rings of equally many points and normals. Seen from the last ring, each
    /// runs counter-clockwise.
    pub(super) fn loft(&mut self, rings: &[Vec<(Vec3, Vec3)>], paint: Paint) {
        let (start, count) = (self.vertices.len() as u32, rings.first().map_or(0, Vec::len) as u32);
        let vertex = |&(position, normal): &(Vec3, Vec3)| Vertex { position, normal, paint };
        self.vertices.extend(rings.iter().flatten().map(vertex));
        for ring in (1..rings.len() as u32).map(|ring| start + ring * count) {
            for (point, next) in (0..count).map(|point| (point, (point + 1) % count)) {
                self.join([ring - count + point, ring - count + next, ring + next]);
                self.join([ring - count + point, ring + next, ring + point]);
            }
        }
    }
}
