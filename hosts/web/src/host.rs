//! A rig from arrays, its bodies, and the call a frame.

use akimbo::{HostBody, HostGeometry, HostMesh, HostMorph, HostRig, HostRigBuilder, Transform};
use wasm_bindgen::prelude::*;

use crate::files::Character;
use crate::rows;

/// Gathers the arrays of a `Rig`.
#[wasm_bindgen]
#[derive(Default)]
pub struct RigBuilder {
    /// Each with its parent and its stated role.
    nodes: Vec<(String, Option<usize>, String)>,
    meshes: Vec<HostMesh>,
    roles: Vec<(String, String)>,
    springs: Vec<(String, f32, f32)>,
}

#[wasm_bindgen]
impl RigBuilder {
    /// One with no mesh.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a node, whose parent may be -1.
    pub fn node(&mut self, name: String, parent: i32, stated_role: String) {
        self.nodes.push((name, usize::try_from(parent).ok(), stated_role));
    }

    /// Adds a rigid mesh.
    pub fn mesh(
        &mut self,
        node: usize,
        positions: &[f32],
        normals: &[f32],
        indices: &[u32],
    ) -> Result<(), JsError> {
        self.meshes.push(HostMesh {
            node,
            positions: rows(positions, "`positions`")?,
            normals: rows(normals, "`normals`")?,
            triangles: rows(indices, "`indices`")?,
            ..HostMesh::default()
        });
        Ok(())
    }

    /// Gives the last mesh a skin.
    pub fn skin(
        &mut self,
        nodes: &[u32],
        binds: &[f32],
        joints: Vec<u16>,
        weights: Vec<f32>,
    ) -> Result<(), JsError> {
        if binds.len() != 16 * nodes.len() {
            return Err(JsError::new("`inverseBinds` needs 16 numbers for each of the skin's nodes"));
        }
        let mesh = self.last()?;
        mesh.skin = nodes
            .iter()
            .map(|&node| node as usize)
            .zip(bytemuck::cast_slice(binds).iter().copied())
            .collect();
        (mesh.joints, mesh.weights) = (joints, weights);
        Ok(())
    }

    /// Gives the last mesh a morph target.
    pub fn morph(&mut self, name: String, shifts: &[f32], weight: f32) -> Result<(), JsError> {
        self.last()?.morphs.push(HostMorph { name, shifts: rows(shifts, "`shifts`")?, weight });
        Ok(())
    }

    /// Gives a VRM role to the node of this name.
    pub fn role(&mut self, role: String, node: String) {
        self.roles.push((role, node));
    }

    /// Lets the node of this name swing, with all below it.
    pub fn springs(&mut self, node: String, stiffness: f32, damping: f32) {
        self.springs.push((node, stiffness, damping));
    }

    /// `pose` has ten numbers for each node.
    pub fn build(&mut self, name: &str, pose: &mut [f32]) -> Result<Rig, JsError> {
        let locals = transforms(pose)?;
        if locals.len() != self.nodes.len() {
            return Err(JsError::new("each node needs a transform in the pose"));
        }
        let mut builder = HostRigBuilder::new(name);
        for (number, ((name, parent, role), &local)) in self.nodes.iter().zip(&*locals).enumerate() {
            builder = builder.node(name, *parent, local).stated_role(number, role);
        }
        builder = self.roles.iter().fold(builder, |builder, (role, node)| builder.role(role, node));
        builder = self.springs.iter().fold(builder, |builder, own| builder.springs(&own.0, own.1, own.2));
        Ok(Rig(self.meshes.drain(..).fold(builder, HostRigBuilder::mesh).build()?))
    }

    fn last(&mut self) -> Result<&mut HostMesh, JsError> {
        self.meshes.last_mut().ok_or_else(|| JsError::new("add the mesh first"))
    }
}

/// An engine's nodes and meshes.
#[wasm_bindgen]
pub struct Rig(HostRig);

#[wasm_bindgen]
impl Rig {
    /// For its sliders and presets.
    pub fn character(&self) -> Character {
        Character(self.0.character().clone())
    }

    /// The node that is the joint of this name or VRM role.
    pub fn node(&self, joint: &str) -> Option<usize> {
        self.0.node(joint)
    }

    /// One shape of it.
    pub fn body(&self, preset: &str, sliders: Vec<String>, values: &[f32]) -> Result<Body, JsError> {
        Ok(Body(HostBody::new(&self.0, &crate::shape(self.0.character(), preset, &sliders, values)?)?))
    }
}

/// One shape of a `Rig`.
#[wasm_bindgen]
pub struct Body(HostBody);

#[wasm_bindgen]
impl Body {
    /// Three numbers for each vertex of a mesh.
    pub fn positions(&self, mesh: usize) -> Result<Vec<f32>, JsError> {
        Ok(self.mesh(mesh)?.positions.as_flattened().to_vec())
    }

    /// The same, or none if the mesh had none.
    pub fn normals(&self, mesh: usize) -> Result<Vec<f32>, JsError> {
        Ok(self.mesh(mesh)?.normals.as_flattened().to_vec())
    }

    /// Sixteen numbers for each node of its skin.
    pub fn binds(&self, mesh: usize) -> Result<Vec<f32>, JsError> {
        Ok(self.mesh(mesh)?.inverse_binds.as_flattened().as_flattened().to_vec())
    }

    fn mesh(&self, mesh: usize) -> Result<&HostGeometry, JsError> {
        self.0.geometry().get(mesh).ok_or_else(|| JsError::new(&format!("the rig has no mesh {mesh}")))
    }
}

/// One instance's call a frame.
#[wasm_bindgen]
pub struct Corrector(akimbo::Corrector);

#[wasm_bindgen]
impl Corrector {
    /// It starts at `live`.
    #[wasm_bindgen(constructor)]
    pub fn new(body: &Body) -> Self {
        Self(akimbo::Corrector::new(&body.0))
    }

    /// Goes on with another shape of the same rig.
    #[wasm_bindgen(js_name = setBody)]
    pub fn set_body(&mut self, body: &Body) -> Result<(), JsError> {
        Ok(self.0.set_body(&body.0)?)
    }

    /// By its name.
    #[wasm_bindgen(js_name = setCorrection)]
    pub fn set_correction(&mut self, correction: &str) -> Result<(), JsError> {
        crate::correction(correction).map(|correction| self.0.set_correction(correction))
    }

    /// Metres over the soles at rest, or none.
    #[wasm_bindgen(js_name = setFloor)]
    pub fn set_floor(&mut self, height: Option<f32>) {
        self.0.set_floor(height);
    }

    /// Whether the neutral body is corrected too.
    #[wasm_bindgen(js_name = setClean)]
    pub fn set_clean(&mut self, cleans: bool) {
        self.0.set_clean(cleans);
    }

    /// The 16 numbers of a matrix.
    #[wasm_bindgen(js_name = setPlacement)]
    pub fn set_placement(&mut self, matrix: &[f32]) -> Result<(), JsError> {
        let matrix: [f32; 16] = matrix.try_into().map_err(|_| JsError::new("a placement has 16 numbers"))?;
        self.0.set_placement(bytemuck::cast(matrix));
        Ok(())
    }

    /// Forgets earlier frames.
    pub fn reset(&mut self) {
        self.0.reset();
    }

    /// In place.
    pub fn correct(&mut self, pose: &mut [f32], seconds: f32) -> Result<(), JsError> {
        Ok(self.0.correct(transforms(pose)?, seconds)?)
    }

    /// Takes the last correction off, in place.
    pub fn restore(&mut self, pose: &mut [f32]) -> Result<(), JsError> {
        Ok(self.0.restore(transforms(pose)?)?)
    }
}

fn transforms(pose: &mut [f32]) -> Result<&mut [Transform], JsError> {
    bytemuck::try_cast_slice_mut(pose).map_err(|_| JsError::new("a pose needs ten numbers for each node"))
}
