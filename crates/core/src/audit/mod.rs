//! Exact measurement of a clip on the skinned mesh.
//!
//! Nothing here shares the solver's stand-ins for the body: every figure comes from the triangles that a baked
//! file would hold. A [`Reference`] notes what the clip does on its source body, and then measures any
//! [`Surface`] against that.

mod arms;
#[cfg(feature = "cache")]
mod cache;
mod feet;
mod finding;
#[cfg(feature = "cache")]
pub mod fingerprint;
mod jumps;
mod meaning;
mod playback;
mod posed;
mod probes;
mod reach;
mod reference;
mod runs;
mod shell;
mod solid;
mod sunk;
mod surface;
mod thighs;
mod topology;
mod triangle;

#[cfg(feature = "cache")]
pub use cache::Cache;
pub use finding::{Audit, Finding, Kind, Tolerances, Totals};
pub use reference::{Reference, Settings};
pub use sunk::Sunk;
pub use surface::Surface;

/// Millimetres in a metre. Geometry is in metres, and what people read is in millimetres.
const MM: f32 = 1000.0;
