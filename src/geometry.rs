//! A body's vertices as plain arrays, for the caller's own renderer.

use akimbo_core::body::{self, ShapedMesh};
use ref_cast::{RefCastCustom, ref_cast_custom};

use crate::Material;

/// One mesh of a [`Body`](crate::Body), shaped, in model space at rest.
/// [`Frame::skinning_matrices`](crate::Frame::skinning_matrices) pose it.
/// A character's own meshes have the same vertices in the same order on every body.
#[derive(Debug, Clone)]
pub struct Geometry(pub(crate) ShapedMesh);

/// The triangles of a [`Geometry`] that share a material.
#[derive(Debug, RefCastCustom)]
#[repr(transparent)]
pub struct Section(body::Section);

/// A morph target that clips play, such as a blink. Sliders are in the positions already.
#[derive(Debug, RefCastCustom)]
#[repr(transparent)]
pub struct Morph(body::Morph);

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

    /// For a [`Map`](crate::Map) that lies otherwise than its material's colour. Empty if none does.
    pub fn second_uvs(&self) -> &[[f32; 2]] {
        bytemuck::cast_slice(&self.0.mesh.second_uvs)
    }

    /// Linear RGBA. Empty if the mesh has none.
    pub fn colors(&self) -> &[[f32; 4]] {
        &self.0.mesh.colors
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

    /// The same triangles, by material.
    pub fn sections(&self) -> impl ExactSizeIterator<Item = &Section> {
        self.0.sections.iter().map(Section::wrap)
    }

    /// Its morph targets, which are the same on every body.
    pub fn morphs(&self) -> impl ExactSizeIterator<Item = &Morph> {
        self.0.mesh.morphs.iter().map(Morph::wrap)
    }

    /// Whether it is one of the garments, and not of the character's own meshes.
    pub fn is_garment(&self) -> bool {
        self.0.is_garment
    }
}

impl Section {
    /// Counter-clockwise seen from outside.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.0.triangles
    }

    /// How they look.
    pub fn material(&self) -> &Material {
        Material::wrap(&self.0.material)
    }

    #[ref_cast_custom]
    fn wrap(inner: &body::Section) -> &Self;
}

impl Morph {
    /// Its place among [`Character::morph_names`](crate::Character::morph_names) is that of its weight among
    /// [`Frame::morph_weights`](crate::Frame::morph_weights). A garment's may be none of those, and then has no weight.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The vertices that it moves, ascending, and how far at a weight of 1. They are moved before they are skinned.
    pub fn deltas(&self) -> impl ExactSizeIterator<Item = (u32, [f32; 3])> {
        self.0.shifts.iter().map(|&(vertex, shift)| (vertex, shift.into()))
    }

    #[ref_cast_custom]
    fn wrap(inner: &body::Morph) -> &Self;
}
