//! Reads Biovision Hierarchy motion capture.

mod hierarchy;
mod rows;
mod stand;
mod take;
#[cfg(test)]
mod tests;
mod words;

use std::sync::Arc;

use self::hierarchy::Hierarchy;
use self::rows::Rows;
use self::take::{Keys, Take};
use self::words::Words;
use crate::Result;
use crate::motion::{Clip, Curve, JointCurves};
use crate::rig::{Overrides, cast};

#[cfg(test)]
fn read(text: &str, name: &str) -> Result<Clip> {
    read_with_roles(text, name, &[])
}

/// The take in `text`, called `name`. A humanoid comes out with its roles, in metres at human size, Y up
/// and on the floor, with its rest pose facing +Z. The caller names the file in any error.
pub fn read_with_roles(text: &str, name: &str, overrides: &Overrides) -> Result<Clip> {
    let mut words = Words::new(text);
    let hierarchy = Hierarchy::read(&mut words)?;
    let rows = Rows::read(&mut words, &hierarchy)?;
    let mut take = Take::new(hierarchy, &rows);
    let mut warnings = rows.warnings;

    let roles = cast(take.skeleton()?, None, overrides)?.0.roles().clone();
    stand::mend_rest_pose(&mut take, &roles)?;
    match take.drop_lead_in() {
        0 => {}
        1 => warnings.push("the first frame is a reference pose, and is left out".to_owned()),
        count => {
            warnings.push(format!("the first {count} frames lead in from a reference pose, and are left out"))
        }
    }
    stand::stand_up(&mut take, &roles)?;

    let skeleton = Arc::new(take.skeleton()?.with_roles(roles));
    let times: Arc<[f32]> = (0..take.frames).map(|frame| frame as f32 / take.rate).collect();
    let curves = |keys: Keys| JointCurves {
        translation: (!keys.places.is_empty()).then(|| Curve::linear(&times, keys.places)),
        rotation: (!keys.rotations.is_empty()).then(|| Curve::linear(&times, keys.rotations)),
        scale: None,
    };
    Ok(Clip {
        name: name.to_owned(),
        skeleton,
        duration: times[take.frames - 1],
        rate: take.rate,
        joints: take.keys.into_iter().map(curves).collect(),
        morphs: Vec::new(),
        warnings,
    })
}
