//! Reads Biovision Hierarchy motion capture.

mod hierarchy;
mod motion;
mod rows;
#[cfg(test)]
mod tests;
mod upright;
mod words;

use std::sync::Arc;

use self::hierarchy::Hierarchy;
use self::motion::{Keys, Motion};
use self::rows::Rows;
use self::words::Words;
use crate::Result;
use crate::motion::{Clip, Curve, JointCurves, lead_in, lead_in_warning, stood_up};
use crate::rig::{Overrides, assign_roles, doubts};

/// The take in `text`, called `name`. A humanoid comes out with its roles, in metres at human size, Y up
/// and on the floor, with its rest pose facing +Z. The caller names the file in any error.
pub fn read(text: &str, name: &str, overrides: &Overrides) -> Result<Clip> {
    let mut words = Words::new(text);
    let hierarchy = Hierarchy::read(&mut words)?;
    let rows = Rows::read(&mut words, &hierarchy)?;
    let mut motion = Motion::new(hierarchy, &rows);
    let mut warnings = rows.warnings;

    let roles = assign_roles(motion.skeleton()?, None, overrides)?.0.roles().clone();
    let saved = motion.skeleton()?.with_roles(roles.clone());
    if let Some(standing) = stood_up(&saved, &motion.samples()) {
        motion.rest_in(&standing);
    }
    if let Some(count) = lead_in(&saved, &motion.times(), |frame| motion.pose(frame), true) {
        motion.drop_first(count);
        warnings.push(lead_in_warning(count));
    }
    upright::stand_up(&mut motion, &roles)?;

    let skeleton = Arc::new(motion.skeleton()?.with_roles(roles));
    if overrides.is_empty() {
        warnings.extend(doubts(&skeleton, false));
    }
    let times = motion.times();
    let curves = |keys: Keys| JointCurves {
        translation: (!keys.translations.is_empty()).then(|| Curve::linear(&times, keys.translations)),
        rotation: (!keys.rotations.is_empty()).then(|| Curve::linear(&times, keys.rotations)),
        scale: None,
    };
    Ok(Clip {
        duration: times[motion.frames - 1],
        rate: motion.rate,
        joints: motion.keys.into_iter().map(curves).collect(),
        warnings,
        ..Clip::at_rest(name, skeleton)
    })
}
