//! All that parts must stay out of, behind one distance query.

use glam::{Affine3A, Vec3A};

use crate::contact::SceneObject;
use crate::contact::hull::{Around, Hull, Nearest};

/// The puppets' hulls, and objects that stand still in the world.
#[derive(Default)]
pub(in crate::contact) struct Obstacles {
    /// By puppet, each with its first joint. There may be none.
    hulls: Vec<(Hull, u16)>,
    objects: Vec<SceneObject>,
    /// What is being asked about: whose hulls, which objects are near, and how far the others are at least.
    whose: Whose,
    near: Vec<usize>,
    others: f32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(in crate::contact) enum Whose {
    #[default]
    All,
    /// One puppet's hull alone.
    Own(usize),
    /// All but that; and those without the objects.
    Others(usize),
    Partners(usize),
}

impl Whose {
    fn has_hull(self, puppet: usize) -> bool {
        match self {
            Self::All => true,
            Self::Own(own) => own == puppet,
            Self::Others(own) | Self::Partners(own) => own != puppet,
        }
    }
}

impl Obstacles {
    pub fn new(objects: &[SceneObject]) -> Self {
        Self { objects: objects.to_vec(), ..Self::default() }
    }

    /// With the hull of the next puppet.
    pub fn with(mut self, hull: Hull, first_joint: u16) -> Self {
        self.hulls.push((hull, first_joint));
        self
    }

    pub fn hull(&mut self, puppet: usize) -> &mut Hull {
        &mut self.hulls[puppet].0
    }

    /// Moves the objects to where they are this `share` of the way through their scene.
    pub fn go_to(&mut self, share: f32) {
        self.objects.iter_mut().for_each(|object| object.go_to(share));
    }

    /// Whether a puppet may meet anything but itself.
    pub(super) fn has_others(&self) -> bool {
        self.hulls.len() > 1 || !self.objects.is_empty()
    }

    /// Prepares [`Obstacles::around`] for points inside a sphere, in the pose of `palette`.
    pub fn focus(&mut self, whose: Whose, palette: &[Affine3A], centre: Vec3A, radius: f32, range: f32) {
        (self.whose, self.others) = (whose, f32::MAX);
        for (_, (hull, first)) in
            self.hulls.iter_mut().enumerate().filter(|(puppet, _)| whose.has_hull(*puppet))
        {
            hull.focus(&palette[usize::from(*first)..], centre, radius, range);
        }
        self.near.clear();
        for (index, object) in
            self.objects.iter().enumerate().filter(|_| matches!(whose, Whose::All | Whose::Others(_)))
        {
            match object.clearance(centre) - radius {
                gap if gap < range => self.near.push(index),
                gap => self.others = self.others.min(gap),
            }
        }
    }

    /// Surfaces further than `range` are only promised to be that far.
    #[inline]
    pub fn around(&mut self, palette: &[Affine3A], point: Vec3A, range: f32) -> Around {
        let (mut all, whose) = (Around { clearance: self.others, ..Around::NOTHING }, self.whose);
        for (_, (hull, first)) in
            self.hulls.iter_mut().enumerate().filter(|(puppet, _)| whose.has_hull(*puppet))
        {
            let own = hull.around(&palette[usize::from(*first)..], point, range);
            all.clearance = all.clearance.min(own.clearance);
            for mut surface in own.surfaces.into_iter().flatten() {
                surface.influence = surface.influence.after(*first);
                all.add(surface, range);
            }
        }
        for object in self.near.iter().map(|&index| &self.objects[index]) {
            let gap = object.clearance(point);
            if gap > range {
                all.clearance = all.clearance.min(gap);
            } else if let Some((distance, way_out)) = object.nearest(point) {
                all.add(Nearest::still(distance, way_out), range);
            }
        }
        all
    }

    /// The same for a lone point.
    pub fn probe(&mut self, whose: Whose, palette: &[Affine3A], point: Vec3A, range: f32) -> Around {
        self.focus(whose, palette, point, 0.0, range);
        self.around(palette, point, range)
    }

    /// The height of the highest top of an object that lies under a point.
    pub fn top_under(&self, point: Vec3A) -> Option<f32> {
        self.objects.iter().filter_map(|object| object.top_under(point)).reduce(f32::max)
    }
}
