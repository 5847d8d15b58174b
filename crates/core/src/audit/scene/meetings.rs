//! One actor among the others: what of it is inside them, and which of its contacts with them it holds.

use glam::Vec3A;

use super::Engaged;
use super::cast::Posed;
use super::object::ObjectSurface;
use crate::audit::floor::is_free;
use crate::audit::playback::time_of;
use crate::audit::runs::{Excess, Runs};
use crate::audit::solid::Gap;
use crate::audit::surface::Region;
use crate::audit::{Audit, Finding, FloorPart, Kind, MM, Settings, Tolerances, Totals};
use crate::contact::{Scene, SceneContact, Touched};
use crate::rig::{Part, Segment, Side};

/// Seconds before and after a contact in which a hand, or a body that sits, is on its way.
const ON_THE_WAY: f32 = 0.5;

const ARMS: [Region; 2] = [Region::Arm(Side::Left), Region::Arm(Side::Right)];
const FLESH: [Region; 3] = [Region::Torso, Region::Leg(Side::Left), Region::Leg(Side::Right)];

/// Everybody and everything in one frame.
pub(super) struct World<'a> {
    pub actors: &'a [Posed<'a>],
    pub objects: &'a [ObjectSurface<'a>],
}

pub(super) struct Meetings<'a> {
    scene: &'a Scene,
    actor: usize,
    /// Its own.
    contacts: Vec<SceneContact>,
    tolerances: Tolerances,
    /// By actor, and then by object.
    runs: Vec<Runs>,
    totals: Totals,
    /// The sum of each frame's worst depth or miss.
    sum_mm: f32,
    engaged: Vec<Engaged>,
}

/// One part beyond a tolerance, in one frame.
struct Fault {
    kind: Kind,
    part: Part,
    /// As [`Meetings::runs`] is indexed.
    other: usize,
    excess: Excess,
}

impl<'a> Meetings<'a> {
    pub fn new(scene: &'a Scene, actor: usize, contacts: &[SceneContact], settings: Settings) -> Self {
        let others = scene.actors().len() + scene.objects().len();
        Self {
            scene,
            actor,
            contacts: contacts.iter().copied().filter(|contact| contact.actor == actor).collect(),
            tolerances: settings.tolerances,
            runs: (0..others).map(|_| Runs::new(settings.stride)).collect(),
            totals: Totals::default(),
            sum_mm: 0.0,
            engaged: Vec::new(),
        }
    }

    pub fn sample(&mut self, world: &World) {
        let own = &world.actors[self.actor];
        let (time, parts) = (time_of(own.sample.number), own.parts().collect::<Vec<_>>());
        let mut faults = self.in_partners(world, &parts);
        faults.extend(self.in_objects(world, &parts, time));
        faults.retain(|fault| !is_free(&own.sample, fault.part));
        let has = |kinds: &[Kind]| u32::from(faults.iter().any(|fault| kinds.contains(&fault.kind)));
        self.totals.scene_samples += 1;
        self.totals.partner_sunk += has(&[Kind::PartnerSunk]);
        self.totals.object_sunk += has(&[Kind::ObjectSunk, Kind::SeatSunk]);
        for contact in
            self.contacts_at(time, 0.0).filter(|it| !is_free(&own.sample, it.by)).collect::<Vec<_>>()
        {
            faults.extend(self.miss(world, &contact, &faults));
        }
        self.sum_mm += faults.iter().map(|fault| fault.excess.mm).fold(0.0, f32::max);
        for Fault { kind, part, other, excess } in faults {
            let (piece, side) = FloorPart::of(part);
            let slot = || world.actors.get(other).unwrap_or(own).nearest_slot(excess.point);
            self.runs[other].add(kind, side, own.sample.number, Excess { part: Some(piece), ..excess }, slot);
        }
        self.engaged.push(self.engagement(world, &parts, time));
    }

    fn contacts_at(&self, time: f32, margin: f32) -> impl Iterator<Item = SceneContact> {
        self.contacts.iter().copied().filter(move |it| (it.from - margin..=it.to + margin).contains(&time))
    }

    /// The millimetres by which a part may be inside another actor or an object.
    fn depth(&self, kind: Kind, part: Part) -> f32 {
        match (kind, part) {
            (_, Part::Arm(_, Segment::End)) => self.tolerances.hold_sunk,
            (Kind::PartnerSunk, _) => self.tolerances.partner_sunk,
            (Kind::SeatSunk, _) => self.tolerances.seat,
            _ => self.tolerances.object_sunk,
        }
    }

    fn sunk(&self, kind: Kind, part: Part, other: usize, gap: Gap) -> Option<Fault> {
        let excess = Excess::sunk(gap.point, -gap.distance * MM, self.depth(kind, part), 0.0)?;
        Some(Fault { kind, part, other, excess })
    }

    /// An arm in a trunk is the fault of the arm's owner. Arms meet cloth too, and the rest only skin.
    fn in_partners(&self, world: &World, parts: &[(Part, Vec<Vec3A>)]) -> Vec<Fault> {
        let mut faults = Vec::new();
        for (other, partner) in world.actors.iter().enumerate().filter(|&(other, _)| other != self.actor) {
            for (part, points) in parts {
                let regions =
                    if let Part::Arm(..) = part { [Region::Trunk, ARMS[0], ARMS[1]] } else { FLESH };
                let gap = partner.skin.least(points, regions, -self.depth(Kind::PartnerSunk, *part) / MM);
                faults.extend(gap.and_then(|gap| self.sunk(Kind::PartnerSunk, *part, other, gap)));
            }
        }
        faults
    }

    fn in_objects(&self, world: &World, parts: &[(Part, Vec<Vec3A>)], time: f32) -> Vec<Fault> {
        let Tolerances { hold_sunk, object_sunk, seat, .. } = self.tolerances;
        let (skin, least) = (&world.actors[self.actor].skin, hold_sunk.min(object_sunk).min(seat) / MM);
        let mut faults = Vec::new();
        for (index, object) in world.objects.iter().enumerate() {
            let is_seat =
                self.contacts_at(time, 0.0).any(|it| (it.by, it.on) == (Part::Trunk, Touched::Object(index)));
            let within =
                parts.iter().filter_map(|(part, points)| Some((*part, object.deepest(points, least)?)));
            let pierced = FLESH.into_iter().chain(ARMS);
            let pierced =
                pierced.filter_map(|region| skin.pierced(region, least, |bounds| object.probes(bounds)));
            faults.extend(within.chain(pierced).filter_map(|(part, gap)| {
                let sits = is_seat && FloorPart::of(part).0 == FloorPart::Body;
                self.sunk(
                    if sits { Kind::SeatSunk } else { Kind::ObjectSunk },
                    part,
                    world.actors.len() + index,
                    gap,
                )
            }));
        }
        faults
    }

    /// Counts a contact, and gives its fault if it is lost. One that is `sunk` is not held, and has its fault already.
    fn miss(&mut self, world: &World, contact: &SceneContact, sunk: &[Fault]) -> Option<Fault> {
        let points = world.actors[self.actor].resting(contact.by);
        let is_seat = contact.by == Part::Trunk && matches!(contact.on, Touched::Object(_));
        let (other, gap) = match contact.on {
            Touched::Actor(other, part) => (other, world.actors[other].skin.closest(&points, part)?),
            Touched::Object(index) => {
                (world.actors.len() + index, world.objects[index].closest(&points, f32::INFINITY, is_seat)?)
            }
        };
        let is_sunk =
            sunk.iter().any(|it| it.other == other && FloorPart::of(it.part) == FloorPart::of(contact.by));
        let Totals { holds, holds_held, seats, seats_held, .. } = &mut self.totals;
        let (kind, tolerance, all, held) = match is_seat {
            true => (Kind::LostSeat, self.tolerances.seat, seats, seats_held),
            false => (Kind::LostHold, self.tolerances.lost_hold, holds, holds_held),
        };
        let mm = gap.distance * MM;
        *all += 1;
        *held += u32::from(mm <= tolerance && !is_sunk);
        (mm > tolerance && !is_sunk).then(|| Fault {
            kind,
            part: contact.by,
            other,
            excess: Excess::at(gap.point, mm),
        })
    }

    fn engagement(&self, world: &World, parts: &[(Part, Vec<Vec3A>)], time: f32) -> Engaged {
        let is_by = |part: Part| self.contacts_at(time, ON_THE_WAY).any(|contact| contact.by == part);
        let reach = self.tolerances.lost_support / MM;
        let is_borne = |(part, points): &&(Part, Vec<Vec3A>)| {
            is_by(Part::Trunk)
                || is_by(*part)
                || world.objects.iter().any(|object| object.closest(points, reach, true).is_some())
        };
        Engaged {
            hands: Side::BOTH.map(|side| is_by(Part::Arm(side, Segment::End))),
            borne: parts.iter().filter(is_borne).map(|(part, _)| FloorPart::of(*part)).collect(),
        }
    }

    /// `frames` is the length of the scene.
    pub fn finish(self, frames: usize) -> (Audit, Vec<Engaged>) {
        let actors = self.scene.actors().iter().map(|actor| &actor.name);
        let names = actors.chain(self.scene.objects().iter().map(|object| &object.name));
        let findings = self.runs.into_iter().zip(names).flat_map(|(runs, name)| {
            runs.finish(frames).into_iter().map(|finding| Finding { other: Some(name.clone()), ..finding })
        });
        let severity = self.sum_mm / self.totals.scene_samples.max(1) as f32;
        (Audit { totals: self.totals, findings: findings.collect(), severity }, self.engaged)
    }
}
