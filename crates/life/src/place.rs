//! Places: where a Sim stands, sits or lies to use an object, and who has claimed them.
//!
//! There is no table of reservations. A place is taken while some Sim is in it or on the way, so none can leak.

use std::f32::consts::FRAC_PI_4;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::catalogue::{Form, Interaction, Kind, Place, Posture, Tag};
use super::lot::{Object, ObjectId};
use super::sim::{Sim, SimId};
use super::world::World;

/// How far a wide body may stand back from the point that a place names, in metres.
pub(super) const LEEWAY: f32 = 0.35;
/// How far from a loose thing a Sim may stand to take it.
const REACHES: [f32; 3] = [0.55, 0.85, 1.15];
/// How far ahead of a seat the table that it is drawn up to may be.
const AT_TABLE: f32 = 0.7;

/// A loose thing has one place, which is wherever it can be reached from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlaceId {
    pub object: ObjectId,
    /// Into its kind's places.
    pub index: u8,
}

/// A place, in the lot's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub posture: Posture,
    /// As [`Place::seat`].
    pub seat: Option<Vec3>,
    /// Radians about +Y.
    pub facing: f32,
    pub hands: Option<Vec3>,
    /// X and Z of the head of one who lies.
    pub pillow: Vec2,
}

/// Where a Sim is going.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Berth {
    pub place: Option<PlaceId>,
    pub focus: Option<ObjectId>,
    /// On the Sim's navmesh.
    pub stand: Vec2,
    pub facing: Option<f32>,
    /// The length of the route there.
    pub metres: f32,
}

/// The unit vector, in X and Z, of a facing.
pub fn heading(facing: f32) -> Vec2 {
    Vec2::new(libm::sinf(facing), libm::cosf(facing))
}

pub fn facing(toward: Vec2) -> f32 {
    libm::atan2f(toward.x, toward.y)
}

/// Eight points round a centre.
pub(super) fn ring(centre: Vec2, radius: f32) -> impl Iterator<Item = Vec2> {
    (0..8).map(move |eighth| centre + heading(eighth as f32 * FRAC_PI_4) * radius)
}

/// Which places to look among.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Among {
    Free,
    All,
}

impl World {
    /// None for a loose thing, or an object that is gone.
    pub fn spot(&self, id: PlaceId) -> Option<Spot> {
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

    /// X and Z of a Sim's body: its seat if it has one, and otherwise its position.
    pub fn whereabouts(&self, sim: &Sim) -> Vec2 {
        self.seat(sim).map_or(sim.position, |seat| Vec2::new(seat.x, seat.z))
    }

    pub(super) fn seat(&self, sim: &Sim) -> Option<Vec3> {
        self.spot(sim.place?)?.seat
    }

    /// Whether some Sim is in one of its places or attends to it, so that a TV is on or a tap runs.
    pub fn is_in_use(&self, object: ObjectId) -> bool {
        self.present()
            .any(|sim| sim.place.is_some_and(|place| place.object == object || sim.focus == Some(object)))
    }

    /// Every place that a Sim is in or has reserved. One may come twice.
    pub fn claims(&self, id: SimId) -> impl Iterator<Item = PlaceId> {
        let sim = &self[id];
        let berths = sim.act.iter().flat_map(|act| [act.claim, act.errand.map(|errand| errand.berth)]);
        berths.flatten().filter_map(|berth| berth.place).chain(sim.place)
    }

    fn is_free(&self, place: PlaceId, kind: &Kind, asker: SimId) -> bool {
        let clashes = |claim: PlaceId| claim == place || (kind.private && claim.object == place.object);
        !self.present().any(|other| other.id != asker && self.claims(other.id).any(clashes))
    }

    /// The nearest place that serves for an interaction with an object.
    pub(super) fn berth_for(
        &self,
        sim: &Sim,
        interaction: &Interaction,
        target: &Object,
        among: Among,
    ) -> Option<Berth> {
        let vantage = interaction.from.as_ref().and_then(|from| {
            let sees = |seat: &Object, place: &Place| self.faces(seat, place, target, from.within.0);
            self.nearest_place(sim, among, self.lot.objects(), |object, kind, place| {
                (place.is_some_and(|place| is_tagged(kind, place, from.place) && sees(object, place)))
                    .then_some(target.id)
            })
        });
        vantage.or_else(|| {
            self.nearest_place(sim, among, std::slice::from_ref(target), |_, kind, place| {
                let serves =
                    interaction.place.zip(place).is_none_or(|(tag, place)| is_tagged(kind, place, tag));
                serves.then_some(target.id)
            })
        })
    }

    /// The nearest place with a tag; with `facing`, only one that is drawn up to an object with that tag.
    pub(super) fn find_place(&self, sim: &Sim, tag: Tag, facing: Option<Tag>, among: Among) -> Option<Berth> {
        self.nearest_place(sim, among, self.lot.objects(), |object, kind, place| {
            let place = place.filter(|place| is_tagged(kind, place, tag))?;
            let Some(facing) = facing else { return Some(object.id) };
            let is_faced = |other: &&Object| {
                self.catalogue[other.kind].has(facing) && self.faces(object, place, other, AT_TABLE)
            };
            self.lot.objects().iter().find(is_faced).map(|table| table.id)
        })
    }

    /// The nearest thing with a tag, or supplier of one, among `objects`.
    pub(super) fn find_source(&self, sim: &Sim, tag: Tag, objects: &[Object], among: Among) -> Option<Berth> {
        self.nearest_place(sim, among, objects, |object, _, _| self.yields(object, tag).map(|_| object.id))
    }

    /// Whether an object lies ahead of a place, within so many metres, with no wall between.
    fn faces(&self, object: &Object, place: &Place, other: &Object, within: f32) -> bool {
        let Some(seat) = place.seat.map(|seat| object.point(seat)) else { return false };
        let (seat, bounds) = (Vec2::new(seat.x, seat.z), other.bounds(&self.catalogue[other.kind]));
        let toward = bounds.nearest(seat) - seat;
        toward.length() <= within
            && toward.normalize_or_zero().dot(heading(object.facing() + place.facing.to_radians())) > 0.8
            && self.layout.is_open(seat, other.position)
    }

    /// By route. `focus` says whether a place serves, and what the Sim would attend to there.
    fn nearest_place(
        &self,
        sim: &Sim,
        among: Among,
        objects: &[Object],
        focus: impl Fn(&Object, &Kind, Option<&Place>) -> Option<ObjectId>,
    ) -> Option<Berth> {
        let mut doors = Vec::new();
        for object in objects {
            let kind = &self.catalogue[object.kind];
            let loose = (kind.form == Form::Loose).then_some(None);
            for (index, place) in loose.into_iter().chain(kind.places.iter().map(Some)).enumerate() {
                let id = PlaceId { object: object.id, index: index as u8 };
                let focus = focus(object, kind, place);
                if focus.is_none() || (among == Among::Free && !self.is_free(id, kind, sim.id)) {
                    continue;
                }
                let facing = place.map(|place| object.facing() + place.facing.to_radians());
                let berth = |stand: Vec2| {
                    let metres = stand.distance(sim.position);
                    (object, Berth { place: Some(id), focus, stand, facing, metres })
                };
                match place {
                    _ if sim.place == Some(id) => return Some(berth(sim.position).1),
                    Some(place) => doors
                        .extend(place.from.iter().map(|[x, z]| berth(object.to_lot(Vec2::new(x.0, z.0))))),
                    None => doors.extend(self.reach(sim, object.position, &REACHES).map(berth)),
                }
            }
        }
        // No route is shorter than a straight line, so most are never worked out.
        doors.sort_by(|a, b| a.1.metres.total_cmp(&b.1.metres));
        let mut best: Option<Berth> = None;
        for (object, door) in doors {
            if best.is_some_and(|best| best.metres <= door.metres) {
                break;
            }
            let stand = self.layout.footing(door.stand, sim.person.physique.radius, LEEWAY);
            let Some(stand) = stand.filter(|&stand| self.layout.is_open(stand, object.position)) else {
                continue;
            };
            let facing = door.facing.or_else(|| Some(facing(object.position - stand)));
            let berth =
                self.berth_at(sim, stand).map(|at| Berth { stand, facing, metres: at.metres, ..door });
            best = best.into_iter().chain(berth).min_by(|a, b| a.metres.total_cmp(&b.metres));
        }
        best
    }

    /// A bare point of the Sim's navmesh, if there is a route to it.
    pub(super) fn berth_at(&self, sim: &Sim, stand: Vec2) -> Option<Berth> {
        let metres = self.layout.distance(sim.position, stand, sim.person.physique.radius)?;
        Some(Berth { place: None, focus: None, stand, facing: None, metres })
    }

    /// Where the Sim can stand, at the first of `distances` that allows it, with a clear line to `point`.
    pub(super) fn reach(&self, sim: &Sim, point: Vec2, distances: &[f32]) -> Option<Vec2> {
        let mesh = self.layout.mesh(sim.person.physique.radius);
        distances.iter().find_map(|&distance| {
            let straight = (sim.position - point).try_normalize().map(|away| point + away * distance);
            let mut stands: Vec<Vec2> = straight.into_iter().chain(ring(point, distance)).collect();
            stands.sort_by(|a, b| {
                a.distance_squared(sim.position).total_cmp(&b.distance_squared(sim.position))
            });
            stands.into_iter().find(|&stand| {
                mesh.contains(stand)
                    && self.layout.is_open(stand, point)
                    && mesh.connects(sim.position, stand)
            })
        })
    }
}

/// A place with tags of its own answers only to those; one without answers to its object's.
fn is_tagged(kind: &Kind, place: &Place, tag: Tag) -> bool {
    if place.tags.is_empty() { kind.has(tag) } else { place.tags.contains(&tag) }
}
