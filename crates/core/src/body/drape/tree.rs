//! A tree of boxes, for finding the skin near a point of cloth and the cloth along a ray.

use glam::Vec3A;

const LEAF: usize = 4;

/// The lowest and the highest corner.
pub(super) type Bounds = [Vec3A; 2];

pub(super) struct Tree {
    /// Each node's items are a run of these, which its children halve.
    items: Vec<(Bounds, usize)>,
    /// The root is at 1, and a node's children at twice its index and the next.
    nodes: Vec<Bounds>,
}

impl Tree {
    pub fn new(boxes: impl Iterator<Item = Bounds>) -> Self {
        let items: Vec<(Bounds, usize)> = boxes.zip(0..).collect();
        let nodes = vec![[Vec3A::ZERO; 2]; 2 * items.len().div_ceil(LEAF).next_power_of_two()];
        let mut tree = Self { items, nodes };
        split(&mut tree.items, &mut tree.nodes, 1);
        tree
    }

    /// Visits the index of every box that `meets`, which must hold of any larger box too.
    pub fn search(&self, meets: &impl Fn(Bounds) -> bool, visit: &mut impl FnMut(usize)) {
        self.descend(&self.items, 1, meets, visit);
    }

    fn descend(
        &self,
        items: &[(Bounds, usize)],
        node: usize,
        meets: &impl Fn(Bounds) -> bool,
        visit: &mut impl FnMut(usize),
    ) {
        if items.len() <= LEAF {
            items.iter().filter(|(bounds, _)| meets(*bounds)).for_each(|&(_, index)| visit(index));
        } else if meets(self.nodes[node]) {
            let (low, high) = items.split_at(items.len() / 2);
            self.descend(low, 2 * node, meets, visit);
            self.descend(high, 2 * node + 1, meets, visit);
        }
    }
}

fn split(items: &mut [(Bounds, usize)], nodes: &mut [Bounds], node: usize) {
    if items.len() > LEAF {
        let grow = |[low, high]: Bounds, ([from, to], _): &(Bounds, usize)| [low.min(*from), high.max(*to)];
        nodes[node] = items.iter().fold(items[0].0, grow);
        let (axis, half) = ((nodes[node][1] - nodes[node][0]).max_position(), items.len() / 2);
        let middle = |([low, high], _): &(Bounds, usize)| low[axis] + high[axis];
        items.select_nth_unstable_by(half, |a, b| middle(a).total_cmp(&middle(b)));
        let (low, high) = items.split_at_mut(half);
        split(low, nodes, 2 * node);
        split(high, nodes, 2 * node + 1);
    }
}
