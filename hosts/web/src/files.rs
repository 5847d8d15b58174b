//! Characters and clips from files, and bakes of them.

use akimbo::{Animation, BakeOptions, Body, Clip, Markup};
use wasm_bindgen::prelude::*;

/// A rigged mesh with its sliders and slots.
#[wasm_bindgen]
pub struct Character(pub(crate) akimbo::Character);

/// What `Character.bake` gives.
#[wasm_bindgen(getter_with_clone)]
pub struct Baked {
    /// A GLB file.
    pub bytes: Vec<u8>,
    /// What was amiss in the files, or is left out.
    pub warnings: Vec<String>,
}

#[wasm_bindgen]
impl Character {
    /// Reads a GLB or a VRM, or a glTF file with its data embedded.
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, bytes: &[u8]) -> Result<Self, JsError> {
        Ok(Self(akimbo::Character::from_bytes(name, bytes)?))
    }

    /// `neutral` first.
    pub fn presets(&self) -> Vec<String> {
        self.0.preset_names().map(str::to_owned).collect()
    }

    /// The sliders' names.
    pub fn sliders(&self) -> Vec<String> {
        self.0.slider_names().map(str::to_owned).collect()
    }

    /// Their groups, in the same order.
    pub fn groups(&self) -> Vec<String> {
        self.0.sliders().map(|slider| slider.group.to_owned()).collect()
    }

    /// The least, the most and the default of each.
    pub fn ranges(&self) -> Vec<f32> {
        self.0.sliders().flat_map(|slider| [slider.min, slider.max, slider.default]).collect()
    }

    /// Their values in a preset.
    pub fn values(&self, preset: &str) -> Result<Vec<f32>, JsError> {
        let shape = self.0.preset(preset)?;
        Ok(self.0.sliders().map(|slider| shape.slider(slider.name).unwrap_or(slider.default)).collect())
    }

    /// What was amiss in it, but not enough to refuse it.
    pub fn warnings(&self) -> Vec<String> {
        self.0.warnings().to_vec()
    }

    /// One shape with one take, as a file that plays without Akimbo.
    pub fn bake(
        &self,
        take: &Take,
        preset: &str,
        sliders: Vec<String>,
        values: &[f32],
        correction: &str,
    ) -> Result<Baked, JsError> {
        let body = Body::new(&self.0, &crate::shape(&self.0, preset, &sliders, values)?)?;
        let animation = Animation::new(&self.0, &take.clip, take.markup.as_ref())?;
        let mut options = BakeOptions::default();
        options.correction = crate::correction(correction)?;
        let baked = akimbo::bake(&body, std::slice::from_ref(&animation), options)?;
        Ok(Baked { bytes: baked.bytes, warnings: [animation.warnings(), &baked.warnings].concat() })
    }
}

/// One take of a clip's file, with any markup that it carries.
#[wasm_bindgen]
pub struct Take {
    clip: Clip,
    markup: Option<Markup>,
}

#[wasm_bindgen]
impl Take {
    /// Reads a BVH, GLB or VRMA file; without a `take`, its first.
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, bytes: &[u8], take: Option<String>) -> Result<Self, JsError> {
        let clip = Clip::from_bytes(name, bytes, take.as_deref())?;
        Ok(Self { markup: Markup::carried(name, bytes, clip.name())?, clip })
    }

    /// Those of all the takes in a file.
    pub fn names(name: &str, bytes: &[u8]) -> Result<Vec<String>, JsError> {
        Ok(Clip::takes_in(name, bytes)?)
    }
}
