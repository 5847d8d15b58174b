//! Characters whose skin is stored in an odd way, against the same man stored plainly.

use super::edited::{Edited, MAN, assert_checked_alike, gap, performance, skinned};
use crate::contact::Correction;
use crate::{Character, Clip};

fn man_and(name: &str) -> Option<[Character; 2]> {
    Some([Edited::open(MAN)?, Edited::open(name)?].map(|file| file.character()))
}

#[test]
fn normals_that_are_noise_change_no_correction() {
    let Some([man, noisy]) = man_and("cases/normals/shuffled.glb") else { return };
    let clip = Clip::built_in("hands-on-hips").unwrap();
    let [a, b] = [&man, &noisy].map(|one| skinned(&performance(one, "sumo", &clip, Correction::Full), 2.0));
    assert!(gap(&a[0], &b[0]) < 1e-4);
    assert_checked_alike(&man, &noisy);
}

#[test]
fn hands_in_a_mesh_of_their_own_get_the_same_findings() {
    let Some([whole, split]) = man_and("cases/split-skin/split.glb") else { return };
    assert_checked_alike(&whole, &split);
}
