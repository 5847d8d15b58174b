//! All that parts must stay out of, behind one distance query.

use glam::{Affine3A, Vec3A};

use crate::contact::hull::{Around, Hull};

/// Hulls whose joints are the solver's, each from some first joint on.
#[derive(Default)]
pub(in crate::contact) struct Obstacles(Vec<(Hull, u16)>);

impl Obstacles {
    pub fn with(mut self, hull: Hull, first_joint: u16) -> Self {
        self.0.push((hull, first_joint));
        self
    }

    /// Prepares [`Obstacles::around`] for points inside a sphere, in the pose of `palette`.
    pub fn focus(&mut self, palette: &[Affine3A], centre: Vec3A, radius: f32, range: f32) {
        for (hull, first) in &mut self.0 {
            hull.focus(&palette[usize::from(*first)..], centre, radius, range);
        }
    }

    /// Surfaces further than `range` are only promised to be that far.
    #[inline]
    pub fn around(&mut self, palette: &[Affine3A], point: Vec3A, range: f32) -> Around {
        let mut all = Around::NOTHING;
        for (hull, first) in &mut self.0 {
            let own = hull.around(&palette[usize::from(*first)..], point, range);
            all.clearance = all.clearance.min(own.clearance);
            for mut surface in own.surfaces.into_iter().flatten() {
                surface.influence.joints.iter_mut().for_each(|joint| *joint += *first);
                all.add(surface, range);
            }
        }
        all
    }

    /// The same for a lone point.
    pub fn probe(&mut self, palette: &[Affine3A], point: Vec3A, range: f32) -> Around {
        self.focus(palette, point, 0.0, range);
        self.around(palette, point, range)
    }
}
