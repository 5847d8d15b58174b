//! The walkable floor, cut into rectangles.

use glam::Vec2;
use pathfinding::undirected::connected_components::connected_components;

use super::Rect;

#[derive(Debug, Clone, Copy)]
pub(super) struct Cell {
    pub rect: Rect,
    /// The same for all cells that can be walked between.
    pub region: usize,
}

/// Covers what `blocks` leave free of `bounds`.
pub(super) fn cut(bounds: Rect, blocks: &[Rect]) -> Vec<Cell> {
    let edges = blocks.iter().chain([&bounds]).flat_map(|rect| [rect.min.x, rect.max.x]);
    let mut cuts: Vec<f32> = edges.filter(|x| (bounds.min.x..=bounds.max.x).contains(x)).collect();
    cuts.sort_by(f32::total_cmp);
    cuts.dedup();
    let mut blocks = blocks.to_vec();
    blocks.sort_by(|a, b| a.min.y.total_cmp(&b.min.y));

    let mut rects: Vec<Rect> = Vec::new();
    for &[left, right] in cuts.array_windows() {
        let across = blocks.iter().filter(|block| block.min.x < right && block.max.x > left);
        for (near, far) in gaps(bounds, across) {
            let goes_on = |rect: &&mut Rect| (rect.max.x, rect.min.y, rect.max.y) == (left, near, far);
            match rects.iter_mut().rfind(goes_on) {
                Some(rect) => rect.max.x = right,
                None => rects.push(Rect { min: Vec2::new(left, near), max: Vec2::new(right, far) }),
            }
        }
    }
    with_regions(&rects)
}

/// The free stretches along Z of one strip, whose blocks come in order.
fn gaps<'a>(bounds: Rect, blocks: impl Iterator<Item = &'a Rect>) -> Vec<(f32, f32)> {
    let (mut gaps, mut near) = (Vec::new(), bounds.min.y);
    for block in blocks {
        gaps.push((near, block.min.y.min(bounds.max.y)));
        near = near.max(block.max.y);
    }
    gaps.push((near, bounds.max.y));
    gaps.retain(|(near, far)| near < far);
    gaps
}

fn with_regions(rects: &[Rect]) -> Vec<Cell> {
    let meet = |a: &Rect, b: &Rect| {
        (a.max.x == b.min.x || b.max.x == a.min.x) && a.min.y < b.max.y && b.min.y < a.max.y
    };
    let all: Vec<usize> = (0..rects.len()).collect();
    let neighbours = |&own: &usize| (0..rects.len()).filter(move |&other| meet(&rects[own], &rects[other]));
    let mut cells: Vec<Cell> = rects.iter().map(|&rect| Cell { rect, region: 0 }).collect();
    for (region, members) in connected_components(&all, neighbours).iter().enumerate() {
        members.iter().for_each(|&member| cells[member].region = region);
    }
    cells
}
