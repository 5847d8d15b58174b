//! A body's meshes, which go to a device when it first draws them.

use std::borrow::Cow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use akimbo_core::body::ShapedMesh;
use akimbo_core::secondary::SpringRig;
use akimbo_core::{Body, Result};
use glam::{Affine3A, Vec3, Vec4};

use crate::upload::GpuModel;
use crate::{Gpu, Renderer, lod};

/// Any renderer can draw it, also one that has replaced a lost device. Dropping it frees its memory on all of them.
pub struct Model {
    meshes: Vec<ShapedMesh>,
    /// The body, if it has joints for what swings. They are drawn, though the meshes know nothing of them.
    rig: Option<(Body, Arc<SpringRig>)>,
    /// For each morph of each mesh, its place among the character's. A garment may have others.
    morphs: Vec<Option<usize>>,
    /// No other model has had this number.
    pub(crate) serial: u64,
    /// Each with its device and its level of detail.
    uploads: Mutex<Vec<(Gpu, usize, Arc<GpuModel>)>>,
}

impl Model {
    pub fn new(body: &Body) -> Self {
        let meshes = body.meshes();
        let place = |name: &str| body.character().morph_names().position(|known| known == name);
        let morphs = meshes.iter().flat_map(|shaped| &shaped.mesh.morphs).map(|morph| place(&morph.name));
        let rig =
            Some((body.clone(), SpringRig::of_shaped(body, &meshes))).filter(|it| !it.1.added().is_empty());
        Self { morphs: morphs.collect(), rig, ..Self::of_meshes(meshes) }
    }

    pub(crate) fn of_meshes(meshes: Vec<ShapedMesh>) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let serial = MADE.fetch_add(1, Ordering::Relaxed);
        Self { meshes, rig: None, morphs: Vec::new(), serial, uploads: Mutex::default() }
    }

    /// Before it is first drawn.
    pub(crate) fn tinted(mut self, tint: Vec3) -> Self {
        for section in self.meshes.iter_mut().flat_map(|shaped| &mut shaped.sections) {
            section.material.color = (Vec4::from(section.material.color) * tint.extend(1.0)).into();
        }
        self
    }

    pub fn meshes(&self) -> &[ShapedMesh] {
        &self.meshes
    }

    /// The skinning matrices of its added joints, if a `palette` has only the character's own. Nothing then swings.
    pub(crate) fn carried(&self, palette: &[Affine3A]) -> impl Iterator<Item = Affine3A> {
        let rig = self.rig.iter().filter(|(body, _)| palette.len() == body.skeleton().len());
        rig.flat_map(|(_, rig)| rig.added()).map(|joint| joint.carried(palette))
    }

    /// Turns the weights of the character's morphs into a [`Figure`](crate::Figure)'s.
    pub fn morph_weights(&self, weights: &[f32]) -> Vec<f32> {
        self.morphs.iter().map(|morph| morph.map_or(0.0, |morph| weights[morph])).collect()
    }

    /// The coarsest level of detail that is within `error` metres.
    pub(crate) fn upload(&self, renderer: &mut Renderer, error: f32) -> Result<Arc<GpuModel>> {
        let (Renderer { gpu, store, layouts, .. }, level) =
            (renderer, lod::coarsest_within(&lod::ERRORS, error));
        let mut uploads = self.uploads.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., known)) =
            uploads.iter().find(|known| (known.0.serial, known.1) == (gpu.serial, level))
        {
            return Ok(Arc::clone(known));
        }
        let mut meshes = Cow::Borrowed(&self.meshes[..]);
        self.rig.iter().for_each(|(body, rig)| rig.reweigh(body, meshes.to_mut()));
        let model = Arc::new(store.upload(gpu, layouts, &lod::simplified(&meshes, level))?);
        gpu.check()?;
        uploads.retain(|(gpu, ..)| !gpu.is_lost());
        uploads.push((gpu.clone(), level, Arc::clone(&model)));
        Ok(model)
    }
}
