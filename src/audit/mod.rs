//! Exact measurement of a clip on the skinned mesh.
//!
//! Nothing here shares the solver's stand-ins for the body: every figure comes from the triangles that a baked
//! file would hold. A [`Reference`] notes what the clip does on the neutral body, and then measures any
//! [`Surface`] against that.

mod arms;
#[cfg(feature = "studio")]
mod cache;
mod feet;
mod finding;
#[cfg(feature = "studio")]
pub(crate) mod fingerprint;
mod jumps;
mod playback;
mod posed;
mod probes;
mod reference;
mod runs;
mod shell;
mod solid;
mod sunk;
mod surface;
mod thighs;
mod topology;
mod triangle;

#[cfg(feature = "studio")]
pub(crate) use cache::Cache;
pub(crate) use finding::{Audit, Finding, Kind, Tolerances, Totals};
pub(crate) use reference::{Reference, Settings};
pub(crate) use sunk::Sunk;
pub(crate) use surface::Surface;

/// Millimetres in a metre. Geometry is in metres, and what people read is in millimetres.
const MM: f32 = 1000.0;
