//! A body's vertices as plain arrays, for the caller's own renderer.

use akimbo_core::body::ShapedMesh;

/// One mesh of a [`Body`](crate::Body), shaped, in model space at rest.
/// [`Frame::skinning_matrices`](crate::Frame::skinning_matrices) pose it.
/// A character's own meshes have the same vertices in the same order on every body.
#[derive(Debug, Clone)]
pub struct Geometry(pub(crate) ShapedMesh);

impl Geometry {
    /// The mesh's or the garment's name.
    pub fn name(&self) -> &str {
        &self.0.mesh.name
    }

    /// Metres.
    pub fn positions(&self) -> &[[f32; 3]] {
        bytemuck::cast_slice(&self.0.positions)
    }

    /// Of unit length.
    pub fn normals(&self) -> &[[f32; 3]] {
        bytemuck::cast_slice(&self.0.normals)
    }

    /// Texture coordinates, from the image's top left. Empty if the mesh has none.
    pub fn uvs(&self) -> &[[f32; 2]] {
        bytemuck::cast_slice(&self.0.mesh.uvs)
    }

    /// The joints that carry each vertex, strongest first.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = [u16; 4]> {
        self.0.mesh.influences.iter().map(|influence| influence.joints)
    }

    /// The weights of those joints, which sum to 1.
    pub fn weights(&self) -> impl ExactSizeIterator<Item = [f32; 4]> {
        self.0.mesh.influences.iter().map(|influence| influence.weights)
    }

    /// Counter-clockwise seen from outside, without those that garments hide.
    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        self.0.sections.iter().flat_map(|section| section.triangles.iter().copied())
    }
}
