//! Exact measurement of a clip on the skinned mesh.
//!
//! Nothing here shares the solver's stand-ins for the body: every figure comes from the triangles that a baked
//! file would hold. A [`Reference`] notes what the clip does on its source body, and then measures any
//! [`Surface`] against that. [`audit_scene`] does so for each actor of a scene, and measures how they meet.

mod arms;
#[cfg(feature = "cache")]
mod cache;
mod feet;
mod finding;
#[cfg(feature = "cache")]
pub mod fingerprint;
mod floor;
mod jumps;
mod limbs;
mod meaning;
mod playback;
mod posed;
mod probes;
mod reach;
mod reference;
mod runs;
mod scene;
mod shell;
mod skirt;
mod solid;
mod sunk;
mod surface;
#[cfg(test)]
mod tests;
mod tolerances;
mod topology;
mod totals;
mod triangle;
mod underside;

#[cfg(feature = "cache")]
pub use cache::Cache;
pub use finding::{Finding, Kind};
pub use reference::{Reference, Settings};
pub use scene::audit_scene;
pub use sunk::Sunk;
pub use surface::Surface;
pub use tolerances::Tolerances;
pub use totals::{Audit, Totals};
pub use underside::FloorPart;

/// Millimetres in a metre. Geometry is in metres, and what people read is in millimetres.
const MM: f32 = 1000.0;
