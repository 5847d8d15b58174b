//! Questions about the lot itself: where its seats are, what can be reached, and how pleasant its rooms are.

use glam::{Vec2, Vec3};

use super::layout::{Layout, RoomId};
use super::place::{Approach, PlaceId, Spot, heading, ring};
use super::{Lot, Object};
use crate::catalogue::{Catalogue, Place, Posture};
use crate::sim::{FULL, Sim};

/// A lot, with all that it takes to read it.
#[derive(Clone, Copy)]
pub(crate) struct LotView<'a> {
    pub catalogue: &'a Catalogue,
    pub lot: &'a Lot,
    pub layout: &'a Layout,
}

impl LotView<'_> {
    pub fn spot(self, id: PlaceId) -> Option<Spot> {
        let object = self.lot.object(id.object)?;
        let place = self.catalogue[object.kind].places.get(usize::from(id.index))?;
        Some(Spot {
            posture: place.posture,
            seat: place.seat.map(|seat| object.point(seat)),
            facing: object.facing() + place.facing.to_radians(),
            hands: place.hands.map(|hands| object.point(hands)),
            pillow: object.to_lot(place.pillow.into()),
        })
    }

    pub fn seat(self, sim: &Sim) -> Option<Vec3> {
        self.spot(sim.place?)?.seat
    }

    pub fn whereabouts(self, sim: &Sim) -> Vec2 {
        self.seat(sim).map_or(sim.position, |seat| Vec2::new(seat.x, seat.z))
    }

    /// Whether a place has a door that its user opens.
    pub fn opens(self, id: PlaceId) -> bool {
        let places = self.lot.object(id.object).map(|object| &self.catalogue[object.kind].places);
        places.and_then(|places| places.get(usize::from(id.index))).is_some_and(|place| place.opens)
    }

    /// Whether that door is drawn from within, as it is where one stands inside.
    pub fn encloses(self, id: PlaceId) -> bool {
        self.opens(id)
            && self.spot(id).is_some_and(|spot| spot.posture == Posture::Stand && spot.seat.is_some())
    }

    /// Whether an object lies ahead of a place, within so many metres, with no wall between.
    pub fn faces(self, object: &Object, place: &Place, other: &Object, within: f32) -> bool {
        let Some(seat) = place.seat.map(|seat| object.point(seat)) else { return false };
        let (seat, bounds) = (Vec2::new(seat.x, seat.z), other.bounds(&self.catalogue[other.kind]));
        let toward = bounds.nearest(seat) - seat;
        toward.length() <= within
            && toward.normalize_or_zero().dot(heading(object.facing() + place.facing.to_radians())) > 0.8
            && self.layout.is_open(seat, other.position)
    }

    /// A bare point of the Sim's navmesh, if there is a route to it.
    pub fn approach(self, sim: &Sim, stand: Vec2) -> Option<Approach> {
        let metres = self.layout.distance(sim.position, stand, sim.person.physique.radius)?;
        Some(Approach { place: None, focus: None, stand, facing: None, metres })
    }

    /// Where the Sim can stand, at the first of `distances` that allows it, with a clear line to `point`.
    /// It looks only among the points that `will_do`.
    pub fn reach(
        self,
        sim: &Sim,
        point: Vec2,
        distances: &[f32],
        will_do: impl Fn(Vec2) -> bool,
    ) -> Option<Vec2> {
        let (from, mesh) = (sim.position, self.layout.mesh(sim.person.physique.radius));
        distances.iter().find_map(|&distance| {
            let straight = (from - point).try_normalize().map(|away| point + away * distance);
            let mut stands: Vec<Vec2> = straight.into_iter().chain(ring(point, distance)).collect();
            stands.sort_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from)));
            stands.into_iter().find(|&stand| {
                will_do(stand)
                    && mesh.contains(stand)
                    && self.layout.is_open(stand, point)
                    && mesh.connects(from, stand)
            })
        })
    }

    pub fn at_feet(self, sim: &Sim) -> Vec2 {
        let ahead = sim.position + heading(sim.facing) * 0.4;
        let mesh = self.layout.mesh(0.0);
        if mesh.contains(ahead) && mesh.sees(sim.position, ahead) { ahead } else { sim.position }
    }

    /// What a target multiplies its interactions' gifts by.
    pub fn quality(self, target: crate::Target) -> f32 {
        target.on(self.lot).map_or(1.0, |object| self.catalogue[object.kind].quality)
    }

    /// How pleasant a room is, from -100 to 100: its decoration, less its dirt and mess.
    pub fn room_score(self, room: RoomId) -> f32 {
        let tuning = &self.catalogue.tuning;
        let (mut good, mut bad) =
            (if room == RoomId::OUTDOORS { tuning.outdoors.0 } else { tuning.indoors.0 }, 0.0);
        for object in self.lot.objects() {
            let shabby = if object.is_broken() { 1.0 } else { object.dirt / FULL };
            let worth = self.catalogue[object.kind].room - shabby * tuning.grime.0;
            if worth != 0.0 && self.layout.room(object.position) == room {
                *(if worth > 0.0 { &mut good } else { &mut bad }) += worth;
            }
        }
        // No amount of decoration hides a mess.
        (good.min(FULL) + bad).max(-FULL)
    }
}
