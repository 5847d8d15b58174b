//! Places: where a Sim stands, sits or lies to use an object, and who has claimed them.
//!
//! There is no table of reservations. A place is taken while some Sim is in it or on the way, so none can leak.

use std::f32::consts::FRAC_PI_4;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{LotView, Object, ObjectId};
use crate::catalogue::{Form, Interaction, Kind, Place, Posture, Tag};
use crate::layout::RoomId;
use crate::person::Physique;
use crate::sim::{PhaseKind, Sim, SimId, Sims};
use crate::{Choice, Target};

/// How far a wide body may stand back from the point that a place names, in metres.
pub(crate) const LEEWAY: f32 = 0.35;
/// How far from a loose thing a Sim may stand to take it.
const REACHES: [f32; 3] = [0.55, 0.85, 1.15];
/// How far ahead of a seat the table that it is drawn up to may be.
const AT_TABLE: f32 = 0.7;

/// Metres that one who joins others keeps from each of them.
const ELBOW_ROOM: f32 = 0.75;
/// And that one who leans over a table keeps from the body of one who sits at it.
const SEATED_ROOM: f32 = 0.15;
/// The share of their radii within which two who stand are inside each other.
const CROWDED: f32 = 0.9;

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
pub struct Approach {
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
pub(crate) fn ring(centre: Vec2, radius: f32) -> impl Iterator<Item = Vec2> {
    (0..8).map(move |eighth| centre + heading(eighth as f32 * FRAC_PI_4) * radius)
}

/// Which places to look among.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Among {
    Free,
    All,
}

/// Finds one Sim the nearest place that serves, by route.
pub(crate) struct Finder<'a> {
    pub view: LotView<'a>,
    pub sims: &'a Sims,
    pub sim: &'a Sim,
    pub among: Among,
}

impl Finder<'_> {
    /// Where the Sim would go to be at the target of a choice.
    pub fn target(&self, choice: Choice) -> Option<Approach> {
        let Self { view, sim, .. } = *self;
        let (interaction, radius) = (&view.catalogue[choice.interaction], sim.person.physique.radius);
        match choice.target {
            Target::Own => {
                Some(Approach { place: None, focus: None, stand: sim.position, facing: None, metres: 0.0 })
            }
            Target::Object(object) => self.object(interaction, view.lot.object(object)?),
            Target::Spot(point) => view.approach(sim, view.layout.footing(point, radius, 0.6)?),
            Target::Sim(other) => {
                let other = Some(&self.sims[other]).filter(|other| other.is_here())?;
                if interaction.beside {
                    return self.beside(other, interaction.apart);
                }
                let girth = radius + other.person.physique.radius - 2.0 * Physique::default().radius;
                let apart = interaction.apart + girth.max(0.0) * 0.7;
                let distances = [apart, apart * 0.85, apart * 1.15];
                let stand = view
                    .reach(sim, other.position, &distances, |at| self.is_vacant(at, None, Some(other.id)))?;
                Some(Approach { facing: Some(facing(other.position - stand)), ..view.approach(sim, stand)? })
            }
        }
    }

    /// A gap in the ring round another Sim and those who stand talking with it.
    fn beside(&self, other: &Sim, apart: f32) -> Option<Approach> {
        let Self { view, sims, sim, .. } = *self;
        let circle = view.circle(sims, other).filter(|each| each.place.is_none() && other.place.is_none());
        let places: Vec<Vec2> = circle.chain([other]).map(|each| view.whereabouts(each)).collect();
        let middle = places.iter().sum::<Vec2>() / places.len() as f32;
        let is_roomy = |point: Vec2| {
            let mut others = sims.present().filter(|each| each.id != sim.id && each.place.is_none());
            others.all(|each| {
                each.bound_for().map_or(each.position, |goal| goal.stand).distance(point) > ELBOW_ROOM
            }) && self.is_vacant(point, None, None)
        };
        let stand = view.reach(sim, middle, &[apart * 0.8, apart, apart * 1.25], is_roomy)?;
        Some(Approach { facing: Some(facing(middle - stand)), ..view.approach(sim, stand)? })
    }

    fn object(&self, interaction: &Interaction, target: &Object) -> Option<Approach> {
        let room =
            self.view.bathroom_of(target.id).filter(|_| interaction.private && self.among == Among::Free);
        let is_there = |place: PlaceId| self.view.bathroom_of(place.object) == room;
        if room.is_some()
            && self.sims.present().any(|other| other.id != self.sim.id && other.claims().any(is_there))
        {
            return None;
        }
        let vantage = interaction.from.as_ref().and_then(|from| {
            let sees = |seat: &Object, place: &Place| self.view.faces(seat, place, target, from.within.0);
            self.nearest(self.view.lot.objects(), |object, kind, place| {
                (place.is_some_and(|place| is_tagged(kind, place, from.place) && sees(object, place)))
                    .then_some(target.id)
            })
        });
        vantage.or_else(|| {
            self.nearest(std::slice::from_ref(target), |_, kind, place| {
                let serves =
                    interaction.place.zip(place).is_none_or(|(tag, place)| is_tagged(kind, place, tag));
                serves.then_some(target.id)
            })
        })
    }

    /// A place with a tag; with `facing`, only one that is drawn up to an object with that tag.
    pub fn place(&self, tag: Tag, facing: Option<Tag>) -> Option<Approach> {
        let view = self.view;
        self.nearest(view.lot.objects(), |object, kind, place| {
            let place = place.filter(|place| is_tagged(kind, place, tag) && !object.is_broken())?;
            let Some(facing) = facing else { return Some(object.id) };
            let is_faced = |other: &&Object| {
                view.catalogue[other.kind].has(facing) && view.faces(object, place, other, AT_TABLE)
            };
            view.lot.objects().iter().find(is_faced).map(|table| table.id)
        })
    }

    /// A thing with a tag, or a supplier of one, among `objects`.
    pub fn source(&self, tag: Tag, objects: &[Object]) -> Option<Approach> {
        self.nearest(objects, |object, _, _| {
            object.yields(tag, self.view.catalogue).filter(|_| !object.is_broken()).map(|_| object.id)
        })
    }

    /// Where to stand for a loose thing: if it can be helped, not over one who sits by it.
    fn within_reach(&self, thing: Vec2) -> Option<Vec2> {
        let Self { view, sims, sim, .. } = *self;
        let is_roomy = |point: Vec2| {
            sims.present().filter(|other| other.id != sim.id && other.place.is_some()).all(|other| {
                let room = sim.person.physique.radius + other.person.physique.radius;
                view.whereabouts(other).distance(point) > room + SEATED_ROOM
            })
        };
        let is_vacant = |point: Vec2| self.is_vacant(point, None, None);
        view.reach(sim, thing, &REACHES, |point| is_roomy(point) && is_vacant(point))
            .or_else(|| view.reach(sim, thing, &REACHES, is_vacant))
    }

    /// Whether the Sim could stand at a point, for this place or partner if any, and not be inside another who is busy there.
    pub fn is_vacant(&self, point: Vec2, place: Option<PlaceId>, partner: Option<SimId>) -> bool {
        let Self { view, sims, sim, among } = *self;
        let is_there = |other: &Sim| {
            let room = CROWDED * (sim.person.physique.radius + other.person.physique.radius);
            other.id != sim.id
                && Some(other.id) != partner
                && other.position.distance(point) < room
                && other.act.is_some()
                && other.phase.kind != PhaseKind::Walk
                && view.seat(other).is_none()
                // Two places are as far apart as their furniture has them.
                && place.and(other.place).is_none()
        };
        among != Among::Free || !sims.present().any(is_there)
    }

    fn is_free(&self, place: PlaceId, kind: &Kind) -> bool {
        let clashes = |claim: PlaceId| claim == place || (kind.private && claim.object == place.object);
        !self.sims.present().any(|other| other.id != self.sim.id && other.claims().any(clashes))
    }

    /// `focus` says whether a place serves, and what the Sim would attend to there.
    fn nearest(
        &self,
        objects: &[Object],
        focus: impl Fn(&Object, &Kind, Option<&Place>) -> Option<ObjectId>,
    ) -> Option<Approach> {
        let Self { view, sim, among, .. } = *self;
        let mut doors = Vec::new();
        let closed: Vec<RoomId> = view.closed_rooms(self.sims, sim.id).collect();
        for object in objects {
            let kind = &view.catalogue[object.kind];
            let loose = (kind.form == Form::Loose).then_some(None);
            for (index, place) in loose.into_iter().chain(kind.places.iter().map(Some)).enumerate() {
                let id = PlaceId { object: object.id, index: index as u8 };
                let focus = focus(object, kind, place);
                let is_free =
                    || self.is_free(id, kind) && !closed.contains(&view.layout.room(object.position));
                if focus.is_none() || (among == Among::Free && !is_free()) {
                    continue;
                }
                let facing = place.map(|place| object.facing() + place.facing.to_radians());
                let door = |stand: Vec2| {
                    let metres = stand.distance(sim.position);
                    (object, Approach { place: Some(id), focus, stand, facing, metres })
                };
                match place {
                    _ if sim.place == Some(id) => return Some(door(sim.position).1),
                    Some(place) => {
                        doors.extend(place.from.iter().map(|[x, z]| door(object.to_lot(Vec2::new(x.0, z.0)))))
                    }
                    None => doors.extend(self.within_reach(object.position).map(door)),
                }
            }
        }
        // No route is shorter than a straight line, so most are never worked out.
        doors.sort_by(|a, b| a.1.metres.total_cmp(&b.1.metres));
        let mut best: Option<Approach> = None;
        for (object, door) in doors {
            if best.is_some_and(|best| best.metres <= door.metres) {
                break;
            }
            let stand = view.layout.footing(door.stand, sim.person.physique.radius, LEEWAY);
            let will_do =
                |&at: &Vec2| view.layout.is_open(at, object.position) && self.is_vacant(at, door.place, None);
            let Some(stand) = stand.filter(will_do) else { continue };
            let facing = door.facing.or_else(|| Some(facing(object.position - stand)));
            let found =
                view.approach(sim, stand).map(|at| Approach { stand, facing, metres: at.metres, ..door });
            best = best.into_iter().chain(found).min_by(|a, b| a.metres.total_cmp(&b.metres));
        }
        best
    }
}

/// A place with tags of its own answers only to those; one without answers to its object's.
fn is_tagged(kind: &Kind, place: &Place, tag: Tag) -> bool {
    if place.tags.is_empty() { kind.has(tag) } else { place.tags.contains(&tag) }
}
