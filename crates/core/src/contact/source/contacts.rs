//! A clip's contacts: which place each hand rests on in each frame, read from its source body.

use std::cell::OnceCell;

use glam::{Affine3A, Vec3A};

use super::palms::{Hand, PROPPED, Palm};
use super::spots::{ALMOST, Near, chosen, doubt_strays};
use super::study::{Played, Posed};
use super::{Atlas, filter};
use crate::body::Body;
use crate::contact::hull::{ArmProbes, Balls, Hull, Nearest, Pin, Probe, SEGMENTS};
use crate::motion::{lasting, smoothed};
use crate::rig::{Part, Segment, Side, smoothstep};

/// A hand nearer to the body than the first is touching it, and one further than the second is not. Metres.
const TOUCHING: [f32; 2] = [0.022, 0.04];

/// A palm or a finger lies on what it stays on for twice this many frames.
const SETTLING: usize = 6;

/// Metres: a point this far inside is deep, and a wrist this near to the skin tells where the hand went in.
const DEEP: f32 = 0.025;
const ENTRY: f32 = 0.1;
/// The least cosine between two normals on one side of the trunk.
const SAME_SIDE: f32 = 0.5;

/// A place that every body of the character has.
#[derive(Debug, Clone, Copy)]
pub(in crate::contact) enum Spot {
    /// On the trunk, the head or a leg: this far from a pin, in the rest pose.
    Skin(Pin, Vec3A),
    /// On the other arm: a point and the way out there, in [the frame](ArmProbes::frame) of one segment.
    Arm(Segment, Vec3A, Vec3A),
}

#[derive(Debug, Clone, Copy)]
pub(in crate::contact) struct Contact {
    pub spot: Spot,
    /// If it was read from another body than the character's: the point of the hand that touches, in the hand's
    /// [frame](ArmProbes::frame).
    pub by: Option<Vec3A>,
    /// Metres from the hand to the spot; 0 for a hand that is sunk.
    pub gap: f32,
    /// From 0 to 1: how surely this is a touch.
    pub weight: f32,
    /// From the palm to the spot, in model space.
    pub(super) toward: Vec3A,
}

/// One arm in one frame.
#[derive(Debug, Clone)]
pub(in crate::contact) struct ArmContacts {
    /// The nearest first.
    pub touches: Vec<Contact>,
    pub palm: Palm,
    /// Radians by which the upper arm is raised from the trunk's way down.
    pub lift: f32,
    /// Where the character is the source: the metres by which each segment is inside the body, and each point of what
    /// the hand holds.
    pub depths: [f32; 3],
    pub prop_depths: Vec<f32>,
}

/// Reads the contacts of a clip on a body, as places on the character's neutral one.
pub(super) struct ArmReader<'a> {
    source: &'a Played<'a>,
    neutral: &'a Body,
    atlas: OnceCell<Option<Atlas>>,
    hull: Hull,
    arms: [ArmProbes; 2],
    hands: [Hand; 2],
    /// Metres from each segment's joint within which it lies.
    reaches: [[f32; 3]; 2],
    /// `None` unless depths are wanted.
    props: Option<[Vec<Probe>; 2]>,
    frames: Vec<[ArmContacts; 2]>,
}

/// The segments of the other arm, each with the way back to where it rests.
type OtherArm = [(Balls, Affine3A); 3];

impl<'a> ArmReader<'a> {
    /// `None` if the arms carry no skin. `has_fingers` says whether the clip poses them.
    pub fn new(source: &'a Played, neutral: &'a Body, wants_depths: bool, has_fingers: bool) -> Option<Self> {
        let (Played { body, rig, meshes, .. }, skeleton) = (source, source.body.skeleton());
        let arms = meshes.arms(body)?;
        Some(Self {
            atlas: OnceCell::new(),
            hull: Hull::new(body, rig, meshes.clone()),
            hands: [0, 1].map(|side| Hand::new(skeleton, &rig.arms[side], &arms[side], has_fingers)),
            reaches: arms.each_ref().map(|arm| arm.segments.each_ref().map(|it| it.reach(skeleton))),
            props: wants_depths.then(|| Side::BOTH.map(|side| ArmProbes::of_props(body, side))),
            frames: Vec::new(),
            source,
            neutral,
            arms,
        })
    }

    /// Reads the next frame.
    pub fn read(&mut self, posed: &Posed) {
        let arms = [0, 1].map(|side| self.arm(side, posed));
        self.frames.push(arms);
    }

    pub fn finish(mut self) -> Vec<[ArmContacts; 2]> {
        for side in 0..2 {
            doubt_strays(&mut self.frames, side);
            // A hand that only brushes past does not settle.
            let settled = |values: &[f32]| smoothed(&lasting(values, SETTLING), 2);
            self.frames.iter_mut().for_each(|it| it[side].palm.is_posed = self.hands[side].is_posed);
            filter(&mut self.frames, |it| &mut it[side].palm.flat, settled);
            filter(&mut self.frames, |it| &mut it[side].palm.touch, settled);
            (0..5).for_each(|digit| filter(&mut self.frames, |it| &mut it[side].palm.tips[digit], settled));
        }
        self.frames
    }

    fn arm(&mut self, side: usize, posed @ Posed { model, palette }: &Posed) -> ArmContacts {
        let lift = self.source.rig.lift(Side::BOTH[side], model);
        let mut arm = ArmContacts {
            touches: Vec::new(),
            palm: Palm::default(),
            lift,
            depths: [0.0; 3],
            prop_depths: Vec::new(),
        };
        if let Some(props) = &self.props {
            arm.prop_depths = self.hull.depths(palette, &props[side]);
            for (depth, it) in arm.depths.iter_mut().zip(&self.arms[side].segments) {
                *depth = self.hull.depths(palette, &it.balls[..it.coarse]).into_iter().fold(0.0, f32::max);
            }
        }
        let at =
            |side: usize, segment: usize| model[self.arms[side].segments[segment].joint.index()].translation;
        let (wrist, reach) = (at(side, 2), self.reaches[side][2] + PROPPED[1]);
        let is_near =
            [0, 1, 2].map(|it| wrist.distance(at(1 - side, it)) < reach + self.reaches[1 - side][it]);
        self.hull.focus(palette, wrist, 0.0, reach);
        if self.hull.is_far() && !is_near.contains(&true) {
            return arm;
        }
        let other = [0, 1, 2].map(|index| {
            let segment = &self.arms[1 - side].segments[index];
            let balls = if is_near[index] { segment.balls_in(palette) } else { Balls::default() };
            (balls, palette[segment.joint.index()].inverse())
        });
        let spots = self.near_spots(side, posed, &other);
        if !spots.is_empty() {
            (arm.palm, arm.touches) = (self.palm(side, posed, &other), self.touches(side, posed, spots));
        }
        arm
    }

    fn touches(&self, side: usize, Posed { model, palette }: &Posed, spots: Vec<Near>) -> Vec<Contact> {
        let (Played { body, rig, .. }, meshes) = (self.source, &self.source.meshes.all);
        let is_own = body.identity() == self.neutral.identity();
        let into_hand = self.arms[side].frame(Segment::End, model, palette).inverse();
        let palm = model[rig.arms[side].limb.end.index()].transform_point3a(rig.arms[side].palm);
        let contact = |(near, share): (Near, f32)| {
            let weight =
                Some(share * smoothstep(TOUCHING[1], TOUCHING[0], near.gap)).filter(|&it| it > 0.0)?;
            let spot = match near.spot {
                // Another body of the character need not wear what the neutral one does.
                Spot::Skin(pin, beside) if !is_own || meshes[pin.mesh as usize].is_garment => {
                    let (part, point) =
                        (rig.part(pin.influence(meshes).owner()), pin.position(meshes) + beside);
                    let atlas = self.atlas.get_or_init(|| Atlas::new(body, self.neutral)).as_ref()?;
                    Spot::Skin(atlas.find(part, point.into())?, Vec3A::ZERO)
                }
                spot => spot,
            };
            let by = (!is_own).then(|| into_hand.transform_point3a(near.point));
            Some(Contact { spot, by, gap: near.gap.max(0.0), weight, toward: near.place - palm })
        };
        chosen(spots).filter_map(contact).collect()
    }

    /// The hull is still focused on the hand, by [`ArmReader::near_spots`].
    fn palm(&mut self, side: usize, Posed { model, palette }: &Posed, other: &OtherArm) -> Palm {
        let frame = self.arms[side].frame(Segment::End, model, palette);
        self.hands[side].read(&self.source.rig.arms[side], palette, frame, |point| {
            let on_body = self.hull.around(palette, point, PROPPED[1]).surfaces[0]
                .map(|it| (it.distance, it.normal, false));
            let on_arm = other.iter().filter_map(|(balls, to_rest)| {
                let (gap, way_out) = balls.surface_near(to_rest, point, PROPPED[1])?;
                Some((gap, way_out, true))
            });
            on_arm.chain(on_body).min_by(|a, b| a.0.total_cmp(&b.0))
        })
    }

    fn near_spots(
        &mut self,
        side: usize,
        Posed { model, palette }: &Posed,
        segments: &OtherArm,
    ) -> Vec<Near> {
        let (own, other) = (&self.arms[side].segments[2], &self.arms[1 - side]);
        let (points, hand) = (own.points_in(palette), &palette[own.joint.index()]);
        self.hull.focus(palette, hand.transform_point3a(points.centre), points.radius, ENTRY);
        // The skin nearest to a finger that is deep in the trunk may be on any side of it, and on a wider body that is far
        // away. The hand went in where its wrist is. Round a head or a limb it does wrap.
        let entry = self.hull.around(palette, model[own.joint.index()].translation, ENTRY).surfaces[0];
        let entry = entry.filter(|it| self.source.rig.part(it.influence.owner()) == Part::Trunk);
        let is_beyond = |it: &Nearest| {
            it.distance < -DEEP && entry.is_some_and(|entry| entry.normal.dot(it.normal) < SAME_SIDE)
        };
        let (mut range, mut found) = (TOUCHING[1], Vec::<Near>::new());
        for point in (0..own.points.len()).map(|index| hand.transform_point3a(points.centre_of(index))) {
            // Whatever is much further than the nearest so far will have no weight.
            range = found.last().map_or(range, |near| range.min(near.gap + ALMOST).max(0.0));
            if let Some(surface) =
                self.hull.around(palette, point, range).surfaces[0].filter(|it| !is_beyond(it))
            {
                let spot = Spot::Skin(self.hull.pin(&surface), surface.beside);
                found.push(Near {
                    gap: surface.distance,
                    spot,
                    point,
                    place: point - surface.normal * surface.distance,
                });
            }
            for (segment, (balls, to_rest)) in SEGMENTS.into_iter().zip(segments) {
                let Some((ball, mut gap)) = balls.nearest_within(to_rest.transform_point3a(point), range)
                else {
                    continue;
                };
                let probes = &other.segments[segment as usize];
                let centre = palette[probes.joint.index()].transform_point3a(balls.centre_of(ball));
                let mut way_out = (point - centre).normalize_or_zero();
                if gap < 0.0 && segment == Segment::End {
                    // A hand is a slab, so the way out is through one of the two faces that its ball touches.
                    let probe = &probes.balls[ball];
                    let face = (probe.influence.blend(palette).transform_point3a(probe.position) - centre)
                        .normalize_or_zero();
                    let height = face.dot(point - centre);
                    (way_out, gap) =
                        (face * height.signum(), gap.midpoint(height.abs() - balls.radius_of(ball)));
                }
                let (place, into) = (point - way_out * gap, other.frame(segment, model, palette).inverse());
                let spot =
                    Spot::Arm(segment, into.transform_point3a(place), into.transform_vector3a(way_out));
                found.push(Near { gap, spot, point, place });
            }
        }
        found
    }
}
