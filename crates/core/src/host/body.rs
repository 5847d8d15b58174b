//! One shape of a host's character.

use std::sync::Arc;

use super::{HostGeometry, HostRig};
use crate::secondary::SpringRig;
use crate::{Body, Error, Live, Result, Shape};

/// A [`Body`] that is measured for `live`, with the host's meshes in its shape. Cloning is cheap.
#[derive(Debug, Clone)]
pub struct HostBody {
    rig: HostRig,
    body: Body,
    geometry: Arc<[HostGeometry]>,
}

impl HostBody {
    pub fn new(rig: &HostRig, shape: &Shape) -> Result<Self> {
        if let Some(garment) = shape.wear.first() {
            let cause = format!("a host draws only its own meshes, and the shape wears `{garment}`");
            return Err(Error::unsupported(cause, "give the garment to the rig as one more mesh"));
        }
        let body = Body::new(rig.character(), shape)?;
        // The body keeps what these measure, so that a frame never waits for it.
        Live::new(&body);
        let meshes = body.meshes();
        SpringRig::of_shaped(&body, &meshes);
        let geometry =
            rig.0.meshes.iter().map(|mesh| mesh.shaped(&body, &meshes, rig.0.handedness)).collect();
        Ok(Self { rig: rig.clone(), body, geometry })
    }

    pub fn rig(&self) -> &HostRig {
        &self.rig
    }

    pub fn body(&self) -> &Body {
        &self.body
    }

    /// One for each of the rig's meshes, in their order.
    pub fn geometry(&self) -> &[HostGeometry] {
        &self.geometry
    }
}
