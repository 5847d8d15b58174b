//! Akimbo's WGSL. A module of several files is joined here, as WGSL has no imports.

macro_rules! with_common {
    ($($file:literal),+) => {
        concat!(include_str!("common.wgsl"), $(include_str!($file)),+)
    };
}

pub static DETAILED_FIGURE: &str =
    with_common!("figure.wgsl", "surface.wgsl", "light.wgsl", "material.wgsl", "detailed_light.wgsl");
pub static DETAILED_SCENERY: &str =
    with_common!("figure.wgsl", "surface.wgsl", "scenery.wgsl", "material.wgsl", "detailed_scenery.wgsl");
pub static DOTS: &str = with_common!("dots.wgsl");
pub static FIGURE: &str = with_common!("figure.wgsl", "surface.wgsl", "light.wgsl");
pub static FLOOR: &str = with_common!("floor.wgsl");
pub static LABEL: &str = with_common!("label.wgsl");
pub static OCCLUSION: &str = with_common!("occlusion.wgsl");
pub static PATCH: &str = include_str!("patch.wgsl");
pub static SCENERY: &str = with_common!("figure.wgsl", "surface.wgsl", "scenery.wgsl", "crowd.wgsl");
pub static SHAPING: &str = include_str!("shaping.wgsl");
