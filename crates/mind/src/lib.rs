//! Four ways for a character to decide. Nothing here knows about bodies or Sims, so a game can use it alone.
//!
//! | Module | You write | Each character keeps | Trace |
//! |---|---|---|---|
//! | [`machine`] | States and ordered transitions | A [`machine::Cursor`] | The transition that fired |
//! | [`tree`] | Sequences, selectors and decorators | A [`tree::Progress`] | Every node visited |
//! | [`utility`] | A curve for each need | Its last choice | Every option's score and chance |
//! | [`plan`] | Actions with conditions, effects and costs | The steps left | Every state searched |
//!
//! What you write is shared and can be loaded with serde. What a character keeps is a small value that can be
//! cloned and saved. Time is counted in ticks, chance comes from the caller, and the arithmetic is `libm`'s,
//! so the same input gives the same decision on every machine.

#![warn(missing_docs)]

pub mod machine;
pub mod plan;
#[cfg(test)]
mod tests;
pub mod tree;
pub mod utility;
