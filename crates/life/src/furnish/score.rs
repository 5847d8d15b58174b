//! How well one position meets what a piece asks for.

use glam::{IVec2, Vec2};

use super::room::{Room, SIDES};
use crate::catalogue::{Amounts, Form, Kind, Piece, Posture, Tag};
use crate::lot::{Edge, Lot, Object, Wall, extent, tiles};

/// A piece of furniture in one position.
pub(super) struct Placement<'a> {
    kind: &'a Kind,
    /// Its first tile, and the corner beyond its last.
    min: IVec2,
    max: IVec2,
    front: IVec2,
    /// Toward a bed's head, or away from anything else's front.
    back: IVec2,
}

impl<'a> Placement<'a> {
    pub fn new(kind: &'a Kind, at: IVec2, turn: u8) -> Self {
        let bed = kind.places.iter().find(|place| place.posture == Posture::Lie);
        let pillow = bed.map_or(Vec2::NEG_Y, |place| place.pillow.into());
        let toward = |side: &usize| pillow.dot(SIDES[*side].as_vec2());
        let back = (0..4).max_by(|a, b| toward(a).total_cmp(&toward(b))).unwrap_or(2);
        let turned = |side: usize| SIDES[(side + usize::from(turn)) % 4];
        Self { kind, min: at, max: at + extent(kind, turn), front: turned(0), back: turned(back) }
    }

    pub fn of(object: &Object, kind: &'a Kind) -> Self {
        Self::new(kind, object.tiles(kind)[0], object.turn)
    }

    fn middle(&self) -> Vec2 {
        (self.min + self.max).as_vec2() * 0.5
    }

    /// The tiles between it and another along X and Z; less than 0 where they overlap.
    fn gaps(&self, other: &Self) -> IVec2 {
        (self.min - other.max).max(other.min - self.max)
    }

    /// The share of one side along which the wall is of a sort.
    fn walled(&self, side: IVec2, lot: &Lot, counts: impl Fn(Wall) -> bool) -> f32 {
        let is_outermost =
            |tile: &IVec2| !((*tile + side).cmpge(self.min) & (*tile + side).cmplt(self.max)).all();
        let walls = tiles(self.min, self.max)
            .filter(is_outermost)
            .filter_map(|tile| lot.wall(Edge::beside(tile, side)));
        walls.filter(|&wall| counts(wall)).count() as f32
            / (self.max - self.min).dot(side.perp().abs()) as f32
    }

    fn is_beside(&self, other: &Self) -> bool {
        let rear = |placement: &Self| placement.min.dot(self.back).max(placement.max.dot(self.back));
        self.back == other.back && rear(self) == rear(other) && self.gaps(other).max_element() == 0
    }

    /// From 0 to 1, if the other lies ahead.
    fn faces(&self, other: &Self, gap: f32) -> Option<f32> {
        let (gaps, toward, across) =
            (self.gaps(other), other.middle() - self.middle(), self.front.perp().abs());
        let is_ahead = toward.dot(self.front.as_vec2()) > 0.0 && gaps.dot(across) < 0;
        // Of a thing that stands against a wall, only the front is worth facing.
        let is_turned_away = gap > 0.0 && other.front != -self.front;
        let miss = (gaps.dot(self.front.abs()) as f32 - gap).abs();
        let aside = toward.dot(across.as_vec2()).abs();
        (is_ahead && !is_turned_away && miss <= gap).then(|| 1.0 / (1.0 + miss + aside))
    }
}

/// `None` if the position will not do at all.
pub(super) fn points(
    piece: &Piece,
    own: &Placement,
    room: &Room,
    lot: &Lot,
    others: &[Placement],
) -> Option<f32> {
    if own.kind.form == Form::Solid && tiles(own.min, own.max).any(|tile| room.doorsteps.contains(&tile)) {
        return None;
    }
    let tagged = |tag: Tag| others.iter().filter(move |other| other.kind.has(tag));
    let sum = |amounts: &Amounts<Tag>, share: &dyn Fn(&Placement) -> f32| -> f32 {
        amounts.iter().map(|&(tag, points)| points * tagged(tag).map(share).fold(0.0, f32::max)).sum()
    };
    let faces = |other: &Placement| own.faces(other, piece.gap.0);
    let faced = || piece.facing.iter().flat_map(|&(tag, _)| tagged(tag));
    if faced().next().is_some() && !faced().any(|other| faces(other).is_some()) {
        return None;
    }
    let walls = SIDES.map(|side| own.walled(side, lot, |wall| wall != Wall::Door));
    let windows = SIDES.map(|side| own.walled(side, lot, |wall| wall == Wall::Window));
    let bounds = room.bounds;
    let off_centre =
        2.0 * own.middle().distance(bounds.min.midpoint(bounds.max)) / bounds.min.distance(bounds.max);
    Some(
        piece.wall.0 * own.walled(own.back, lot, |wall| wall != Wall::Door)
            + piece.corner.0 * walls[0].max(walls[2]) * walls[1].max(walls[3])
            + piece.centre.0 * (1.0 - off_centre)
            + piece.window.0 * windows.into_iter().fold(0.0, f32::max)
            + sum(&piece.beside, &|other| f32::from(own.is_beside(other)))
            + sum(&piece.near, &|other| 1.0 / (1.0 + own.middle().distance(other.middle()) / 2.0))
            + sum(&piece.facing, &|other| faces(other).unwrap_or(0.0)),
    )
}
