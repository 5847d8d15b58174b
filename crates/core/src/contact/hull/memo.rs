//! A grid whose cells learn their nearest surfel when they are first asked.

use glam::{UVec3, Vec3A};

use crate::body::Bounds;

pub(super) struct Memo {
    origin: Vec3A,
    side: f32,
    size: UVec3,
    /// The surfel's place among the exposed plus 1, or 0 if not yet known.
    pub cells: Vec<u32>,
}

impl Memo {
    pub fn new(bounds: Bounds, side: f32) -> Self {
        /// Along one axis. Only a mesh far larger than its skeleton has coarser cells for it.
        const MOST_CELLS: f32 = 200.0;
        let side = side.max((bounds.high - bounds.low).max_element() / MOST_CELLS);
        let size = ((bounds.high - bounds.low) / side).as_uvec3() + 1;
        Self { origin: bounds.low, side, size, cells: vec![0; size.element_product() as usize] }
    }

    /// The cell nearest to a point, and its centre.
    #[inline]
    pub fn cell(&self, point: Vec3A) -> (usize, Vec3A) {
        let cell = ((point - self.origin) / self.side).as_uvec3().min(self.size - 1);
        let index = (cell.y * self.size.z + cell.z) * self.size.x + cell.x;
        (index as usize, self.origin + (cell.as_vec3a() + 0.5) * self.side)
    }
}
