//! Models by name, each read once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use akimbo_core::formats::model::Model;
use akimbo_core::{Access, Error};
use akimbo_life::catalogue::Kind;
use akimbo_life::content::library;
use glam::Vec2;

/// Stands in for a model that cannot be read, so that its object can still be seen and sold.
const STAND_IN: &str = "crate";

/// A name, its folder, and the bits of the footprint and height that it is fitted to.
type Key = (String, Option<PathBuf>, [u8; 2], Option<u32>);

#[derive(Default)]
pub struct Models {
    read: HashMap<Key, Arc<Model>>,
    /// By the address of the whole model, and whether its lamps are lit.
    fixed: HashMap<(usize, bool), Arc<Model>>,
    /// Why models could not be read, for the caller to take and report.
    pub faults: Vec<Error>,
    access: Access,
}

impl Models {
    /// `access` is what the models of added content may name.
    pub fn new(access: &Access) -> Self {
        Self { access: access.clone(), ..Self::default() }
    }

    /// A built-in model.
    pub fn get(&mut self, name: &str) -> Arc<Model> {
        self.fitted(name, None, [1, 1], None)
    }

    pub fn of(&mut self, kind: &Kind) -> Arc<Model> {
        self.fitted(&kind.model, kind.folder.as_deref(), kind.size, kind.height.map(|height| height.0))
    }

    /// All of an object that never moves, with its lamps lit or out.
    pub(super) fn fixed(&mut self, kind: &Kind, is_lit: bool) -> Arc<Model> {
        let whole = self.of(kind);
        let is_lit = is_lit || whole.lamps.is_empty();
        let strip = || {
            let mut model = Model::clone(&whole);
            model.still = model.door.take().map_or(model.still, |door| door.frame);
            if !is_lit {
                model.lamps.clear();
                Arc::make_mut(&mut model.still)
                    .vertices
                    .iter_mut()
                    .for_each(|vertex| vertex.paint.night_glow = 0);
            }
            Arc::new(model)
        };
        Arc::clone(self.fixed.entry((Arc::as_ptr(&whole).addr(), is_lit)).or_insert_with(strip))
    }

    pub(super) fn fitted(
        &mut self,
        name: &str,
        folder: Option<&Path>,
        size: [u8; 2],
        height: Option<f32>,
    ) -> Arc<Model> {
        let key = (name.to_owned(), folder.map(Path::to_owned), size, height.map(f32::to_bits));
        let read = || {
            let model = library()
                .and_then(|library| library.model(name, folder.zip(Some(&self.access))))
                .or_else(|fault| {
                    self.faults.push(fault);
                    library()?.model(STAND_IN, None)
                });
            Arc::new(model.unwrap_or_default().fitted(Vec2::from(size.map(f32::from)), height))
        };
        Arc::clone(self.read.entry(key).or_insert_with(read))
    }
}
