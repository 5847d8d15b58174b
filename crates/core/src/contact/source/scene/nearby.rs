//! All that one hand may be holding or resting on in one frame.

use glam::Vec3A;

use super::{Held, Source, Target};
use crate::contact::hull::{Hull, SEGMENTS};
use crate::contact::{Anchor, Hold, Scene, SceneObject, Touched};
use crate::rig::{Part, Segment, Side, smoothstep};

/// Metres from a palm within which surfaces are looked for.
const RANGE: f32 = 0.17;
/// The points of a hand that are looked at.
const POINTS: usize = 12;
/// Metres from the middle of a palm to what it lies on, and to that of a hand that it holds.
const PALM: f32 = 0.022;
const CLASP: f32 = 0.04;
/// Metres by which a top may be higher or lower than the clip's, for a hand that seems to rest, and one that markup puts there.
const TABLE: [f32; 2] = [0.22, 0.45];
/// Metres: a hand that is further under a top than this stays under it, unless markup holds it in the world.
const UNDER: f32 = 0.12;

#[derive(Clone)]
pub(super) struct Hand {
    pub near: Vec<Near>,
    pub palm: Vec3A,
    /// From 0 to 1: how surely it hangs at the side, or lies on its own body.
    pub idle: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Near {
    /// An arm is its `Upper` part, and the rest of a body its trunk.
    pub on: Touched,
    /// Metres, on a person of standard size.
    pub gap: f32,
    /// The palm, as what it is on sees it.
    pub seen: Vec3A,
    pub held: Held,
    /// The weight of the markup's spans that put it there.
    pub written: f32,
}

pub(super) fn read(
    (scene, objects): (&Scene, &[SceneObject]),
    sources: &[Source],
    hulls: &mut [Hull],
    own: usize,
    side: usize,
) -> Hand {
    let source = &sources[own];
    let (arm, palm) = (&source.played.rig.arms[side], source.palm(side));
    let (probes, palette) = (&source.arms[side].segments[2].points, &source.posed.palette);
    let posed =
        probes.iter().take(POINTS).map(|it| it.influence.blend(palette).transform_point3a(it.position));
    let reader = Reader {
        points: posed.map(|point| source.placement.transform_point3a(point)).collect(),
        facing: (source.placement.matrix3
            * palette[arm.limb.end.index()].matrix3
            * Vec3A::from(arm.palm_facing))
        .normalize_or_zero(),
        shoulder: source.at(arm.limb.upper),
        source,
        side,
        palm,
    };
    let mut near = Vec::new();
    for (other, partner) in sources.iter().enumerate().filter(|&(other, _)| other != own) {
        let first = near.len();
        if source.is_near(partner) {
            near.extend(reader.on_body(other, partner, &mut hulls[partner.hull]));
            near.extend(
                Side::BOTH.into_iter().flat_map(|side| reader.on_arm(other, partner, side)).flatten(),
            );
        }
        for (slot, weight) in
            reader.written(|of| scene.find_partner(source.number, of) == Some(partner.number))
        {
            let Some(named) = reader.on_slot(other, partner, slot, &near[first..]) else { continue };
            near.retain(|it| it.on != named.on || it.written > weight);
            near.push(Near { written: weight, ..named });
        }
    }
    near.extend(source.actor.direction.work.is_none().then(|| reader.on_top(objects)).flatten());
    let hanging = (source.at(arm.limb.end) - reader.shoulder).y / -source.arm();
    let touches = source
        .actor
        .animation
        .contacts()
        .map_or(&[][..], |it| &it.arms[it.frame_at(source.time)][side].touches);
    let idle = touches.iter().map(|touch| touch.weight).fold(smoothstep(0.8, 0.92, hanging), f32::max);
    near.retain(|_| reader.holds(Hold::Free) < 0.5);
    Hand { near, palm, idle }
}

/// One hand in the world.
struct Reader<'a> {
    source: &'a Source<'a>,
    side: usize,
    points: Vec<Vec3A>,
    palm: Vec3A,
    facing: Vec3A,
    shoulder: Vec3A,
}

impl Reader<'_> {
    fn spans(&self) -> impl Iterator<Item = (&Anchor, f32)> {
        let spans = self.source.actor.animation.markup().hands[self.side].iter();
        spans.map(|span| (&span.anchor, span.weight_at(self.source.time))).filter(|(_, weight)| *weight > 0.0)
    }

    fn holds(&self, hold: Hold) -> f32 {
        self.source.holds(self.side, hold)
    }

    /// The slots that markup names of some owner, with their weights.
    fn written(&self, is_owner: impl Fn(&str) -> bool) -> impl Iterator<Item = (&str, f32)> {
        self.spans().filter_map(move |(anchor, weight)| match anchor {
            Anchor::Foreign { of, slot } if is_owner(of) => Some((slot.as_str(), weight)),
            _ => None,
        })
    }

    /// `under` gives the signed distance of a point in the partner's space, the way out, and the place.
    fn touching(
        &self,
        (on, partner, origin): (Touched, &Source, Vec3A),
        mut under: impl FnMut(Vec3A) -> Option<(f32, Vec3A, Target)>,
    ) -> Option<Near> {
        let into = partner.placement.inverse();
        let mut under = |point: Vec3A| {
            let (gap, way_out, target) = under(into.transform_point3a(point))?;
            Some((
                point,
                gap * partner.scale,
                (partner.placement.matrix3 * way_out).normalize_or_zero(),
                target,
            ))
        };
        let middle = under(self.palm)?;
        let nearest = self
            .points
            .iter()
            .filter_map(|&point| under(point))
            .fold(middle, |a, b| if b.1 < a.1 { b } else { a });
        // A captured hand's fingers are a guess, and its palm is what holds.
        let is_guessed = self.source.is_guessed();
        let (point, gap, way_out, target) = if is_guessed { middle } else { nearest };
        let offset = if is_guessed { way_out * PALM * self.source.scale } else { self.palm - point };
        let facing = -self.facing.dot(way_out);
        let flat = if is_guessed { smoothstep(-0.6, -0.1, facing) } else { smoothstep(0.35, 0.65, facing) };
        let held = Held { target, offset, flat, stretch: self.stretch(on, partner, point - way_out * gap) };
        Some(self.near(on, partner, origin, nearest.1, held))
    }

    fn near(&self, on: Touched, partner: &Source, origin: Vec3A, gap: f32, held: Held) -> Near {
        let turn = partner.placement.matrix3 * partner.posed.palette[partner.played.rig.hips.index()].matrix3;
        let seen = turn.inverse() * (self.palm - origin);
        Near { on, gap: gap / self.source.scale, seen, held, written: 0.0 }
    }

    /// See [`Held::stretch`].
    fn stretch(&self, on: Touched, partner: &Source, place: Vec3A) -> f32 {
        match on {
            Touched::Actor(_, Part::Arm(side, segment)) => {
                let theirs = partner.at(partner.played.rig.arm(side).limb.upper);
                self.shoulder.distance(theirs)
                    / (self.source.arm() + Held::share_of_arm(segment) * partner.arm())
            }
            _ => self.shoulder.distance(place) / self.source.arm(),
        }
    }

    fn on_body(&self, other: usize, partner: &Source, hull: &mut Hull) -> Option<Near> {
        let (palette, palm) =
            (&partner.posed.palette, partner.placement.inverse().transform_point3a(self.palm));
        hull.focus(palette, palm, 0.25 * self.source.arm() / partner.scale, RANGE);
        self.touching((Touched::Actor(other, Part::Trunk), partner, partner.seat()), |point| {
            let surface = hull.around(palette, point, RANGE).surfaces[0]?;
            Some((surface.distance, surface.normal, Target::Skin(hull.pin(&surface), surface.beside)))
        })
    }

    /// Its arm, and its hand.
    fn on_arm(&self, other: usize, partner: &Source, side: Side) -> [Option<Near>; 2] {
        let (probes, limb) = (&partner.arms[side.index()], &partner.played.rig.arm(side).limb);
        let (model, palette) = (&partner.posed.model, &partner.posed.palette);
        let [arm, hand] =
            [(&SEGMENTS[..2], limb.lower), (&SEGMENTS[2..], limb.end)].map(|(segments, joint)| {
                let reach = RANGE + partner.arm() * if segments.len() > 1 { 0.7 } else { 0.35 };
                (self.palm.distance(partner.at(joint)) < reach).then_some(())?;
                let balls = segments.iter().map(|&segment| {
                    let own = &probes.segments[segment as usize];
                    (segment, own.balls_in(palette), palette[own.joint.index()].inverse())
                });
                let (balls, on): (Vec<_>, _) =
                    (balls.collect(), Touched::Actor(other, Part::Arm(side, segments[0])));
                self.touching((on, partner, partner.at(joint)), |point| {
                    let all = balls.iter().filter_map(|(it, balls, to_rest)| {
                        Some((*it, balls.surface_near(to_rest, point, RANGE)?))
                    });
                    let (segment, (gap, way_out)) = all.min_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
                    let into = probes.frame(segment, model, palette).inverse();
                    let place = into.transform_point3a(point - way_out * gap);
                    Some((gap, way_out, Target::Arm(side, segment, place, into.transform_vector3a(way_out))))
                })
            });
        [
            arm,
            hand.map(|near| Near {
                gap: near.gap,
                ..self.clasp(other, partner, side, self.source.is_guessed())
            }),
        ]
    }

    /// A clasp that is `closed` has its palms together, however far apart the clip has them.
    fn clasp(&self, other: usize, partner: &Source, side: Side, is_closed: bool) -> Near {
        let (on, theirs) = (Touched::Actor(other, Part::Arm(side, Segment::End)), partner.palm(side.index()));
        let offset = (self.palm - theirs).clamp_length_max(if is_closed {
            CLASP * self.source.scale
        } else {
            f32::MAX
        });
        let flat = f32::from(self.source.is_guessed());
        let held =
            Held { target: Target::Palm(side), offset, flat, stretch: self.stretch(on, partner, theirs) };
        self.near(on, partner, theirs, 0.0, held)
    }

    /// Within a slot's zone the hand lies as the source has it, if that is among what is `near`. Else it goes to the slot.
    fn on_slot(&self, other: usize, partner: &Source, name: &str, near: &[Near]) -> Option<Near> {
        let character = partner.neutral.character();
        let (id, body) = (character.find_slot(name)?, partner.played.body);
        let (slot, twin) = (&character.slots()[id.index()], body.character().find_slot(name));
        let place = twin.map(|twin| {
            let at = body.slots()[twin.index()]
                .posed(&body.character().slots()[twin.index()], |it| partner.posed.model[it]);
            partner.placement.transform_point3a(at)
        });
        let is_within = place.is_some_and(|place| place.distance(self.palm) < slot.zone);
        let on = match slot.part {
            Part::Arm(side, Segment::End) => {
                let is_touching = near
                    .iter()
                    .any(|it| matches!(it.held.target, Target::Palm(own) if own == side) && it.gap < PALM);
                return Some(self.clasp(other, partner, side, !is_touching || self.source.is_guessed()));
            }
            Part::Arm(side, _) => Touched::Actor(other, Part::Arm(side, Segment::Upper)),
            _ => Touched::Actor(other, Part::Trunk),
        };
        near.iter().find(|it| it.on == on && is_within).copied().or_else(|| {
            let held = Held { target: Target::Slot(id), offset: Vec3A::ZERO, flat: 1.0, stretch: 0.9 };
            Some(self.near(on, partner, self.palm, 0.0, held))
        })
    }

    /// A clip does not show its table, so a hand that lies still and flat may rest on one of another height.
    fn on_top(&self, objects: &[SceneObject]) -> Option<Near> {
        let lowest = self.points.iter().map(|point| point.y).fold(self.palm.y, f32::min);
        let arm = &self.source.played.rig.arms[self.side].limb;
        let slope = (self.source.at(arm.end) - self.source.at(arm.lower)).normalize_or_zero().y;
        let (is_down, is_held) = (self.facing.y < -0.5, self.holds(Hold::World) > 0.5);
        let on_object = |(index, object): (usize, &SceneObject)| {
            let written: f32 = self.written(|of| of == object.name).map(|(_, weight)| weight).sum();
            let range = TABLE[usize::from(written > 0.0)] * self.source.scale;
            (object.clearance(self.palm) < range).then_some(())?;
            let top =
                object.top_under(self.palm.with_y(lowest + range)).filter(|top| lowest - top < range)?;
            let is_flat = is_down && (is_held || slope.abs() < 0.45) && self.holds(Hold::Aim) < 0.5;
            let gap = match lowest - top {
                height if height < -UNDER && !is_held && written == 0.0 => return None,
                height if height < 0.0 || is_flat => 0.0,
                height => height,
            };
            let (target, flat) = (Target::Top(self.palm.with_y(top), lowest - top), f32::from(is_down));
            let held = Held {
                target,
                offset: Vec3A::ZERO,
                flat,
                stretch: self.shoulder.distance(self.palm) / self.source.arm(),
            };
            // A hand may wipe or write, so only its rise and fall counts against it.
            let seen = Vec3A::Y * 4.0 * self.palm.y;
            Some((top, Near { on: Touched::Object(index), gap, seen, held, written }))
        };
        let all = objects.iter().enumerate().filter_map(on_object);
        all.max_by(|a, b| a.1.written.total_cmp(&b.1.written).then(a.0.total_cmp(&b.0))).map(|(_, near)| near)
    }
}
