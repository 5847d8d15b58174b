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
use crate::motion::{Clip, Curve, JointCurves};
use crate::rig::{Overrides, assign_roles};

/// The take in `text`, called `name`. A humanoid comes out with its roles, in metres at human size, Y up
/// and on the floor, with its rest pose facing +Z. The caller names the file in any error.
pub fn read(text: &str, name: &str, overrides: &Overrides) -> Result<Clip> {
    let mut words = Words::new(text);
    let hierarchy = Hierarchy::read(&mut words)?;
    let rows = Rows::read(&mut words, &hierarchy)?;
    let mut motion = Motion::new(hierarchy, &rows);
    let mut warnings = rows.warnings;

    let roles = assign_roles(motion.skeleton()?, None, overrides)?.0.roles().clone();
    upright::repair_rest_pose(&mut motion, &roles)?;
    match motion.drop_lead_in() {
        0 => {}
        1 => warnings.push("the first frame is a reference pose, and is left out".to_owned()),
        count => {
            warnings.push(format!("the first {count} frames lead in from a reference pose, and are left out"))
        }
    }
    upright::stand_up(&mut motion, &roles)?;

    let skeleton = Arc::new(motion.skeleton()?.with_roles(roles));
    let times: Arc<[f32]> = (0..motion.frames).map(|frame| frame as f32 / motion.rate).collect();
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
