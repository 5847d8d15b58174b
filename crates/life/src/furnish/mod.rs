//! Auto-furnish: lays out a room by scoring every position of each piece against what its plan asks for.
//!
//! Pieces go in one at a time, each to its best position that leaves the room usable. An early choice can spoil a
//! later one, so the whole room is tried several times with a little chance in the scores, and the best is kept.

mod room;
mod score;
#[cfg(test)]
mod tests;

use akimbo_core::{Error, Result};
use glam::IVec2;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use room::Room;

use super::catalogue::{Catalogue, Form, Piece, RoomPlanId};
use super::lot::Lot;
use super::{Build, State};

const TRIES: usize = 24;
/// The most points that chance adds to a position.
const CHANCE: f32 = 2.5;
/// What the first piece of a plan adds to a layout's score just by being there; the second adds half, and so on.
const PRESENCE: f32 = 200.0;

impl State {
    /// The purchases that floor and furnish the room around a tile, as far as funds go. What the room already holds counts
    /// toward the plan and stays where it is. Another `seed` may give another layout.
    pub fn furnishing(&self, plan: RoomPlanId, tile: IVec2, seed: u64) -> Result<Vec<Build>> {
        let (catalogue, mut random) = (&*self.catalogue, Pcg32::seed_from_u64(seed));
        let room = Room::around(tile, &self.lot, &self.layout)?;
        let mut owned: Vec<_> = room.furniture(&self.lot, catalogue).map(|(object, _)| object.kind).collect();
        let is_lacking = |piece: &&Piece| {
            owned.iter().position(|&kind| kind == piece.kind).map(|at| owned.remove(at)).is_none()
        };
        let pieces: Vec<&Piece> = catalogue[plan].pieces.iter().filter(is_lacking).collect();

        let laid = room.tiles.iter().find_map(|&tile| self.lot.floor(tile));
        let finish = Some(laid.map_or_else(|| catalogue[plan].floor.clone(), Into::into));
        let bare: Vec<IVec2> =
            room.tiles.iter().copied().filter(|&tile| self.lot.floor(tile).is_none()).collect();
        let strips =
            bare.chunk_by(|a, b| *a + IVec2::X == *b).map(|strip| [strip[0], strip[strip.len() - 1] + 1]);
        let floors: Vec<Build> =
            strips.map(|corners| Build::Floor { corners, finish: finish.clone() }).collect();
        let funds = self.funds - self.quote(&Build::All(floors.clone()))?;
        let layouts =
            (0..TRIES).map(|_| lay_out(&pieces, &room, self.lot.clone(), funds, catalogue, &mut random));
        match layouts.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, purchases)) if !purchases.is_empty() => Ok([floors, purchases].concat()),
            _ if pieces.is_empty() => {
                Err(Error::new("this room has all that it needs", "choose another room"))
            }
            _ => Err(Error::new(
                "there is no floor or no money for more furniture",
                "clear some floor, or earn more",
            )),
        }
    }
}

/// One layout's score and purchases.
fn lay_out(
    pieces: &[&Piece],
    room: &Room,
    mut lot: Lot,
    mut funds: i64,
    catalogue: &Catalogue,
    random: &mut Pcg32,
) -> (f32, Vec<Build>) {
    let (mut total, mut purchases) = (0.0, Vec::new());
    for (rank, piece) in pieces.iter().enumerate() {
        let kind = &catalogue[piece.kind];
        if kind.category.is_none() || i64::from(kind.price) > funds {
            continue;
        }
        let others: Vec<_> = room
            .furniture(&lot, catalogue)
            .map(|(object, kind)| score::Placement::of(object, kind))
            .collect();
        let positions = room.tiles.iter().flat_map(|&at| (0..4).map(move |turn| (at, turn)));
        let scored = positions.filter_map(|(at, turn)| {
            let points = score::points(piece, &score::Placement::new(kind, at, turn), room, &lot, &others)?;
            Some((points + random.random_range(0.0..CHANCE), points, at, turn))
        });
        let mut scored: Vec<_> = scored.collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));

        let unusable = room.unusable(&lot, catalogue);
        for (_, points, at, turn) in scored {
            let Ok(object) = lot.furnish(piece.kind, at, turn, catalogue) else { continue };
            if kind.form == Form::Flat || room.unusable(&lot, catalogue) <= unusable {
                total += points + PRESENCE / (rank + 1) as f32;
                funds -= i64::from(kind.price);
                purchases.push(Build::Buy { kind: piece.kind, at, turn });
                break;
            }
            lot.remove(object);
        }
    }
    (total, purchases)
}
