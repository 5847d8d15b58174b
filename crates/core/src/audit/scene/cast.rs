//! An actor's skin in the world, and the points of it at which it meets others.

use glam::{Affine3A, Vec3A};

use crate::audit::Surface;
use crate::audit::playback::Sample;
use crate::audit::posed::PosedSurface;
use crate::audit::probes::spread;
use crate::rig::{Part, Segment};

/// For a trunk, which puts them about 4 cm apart; and for any other part.
const TRUNK_PROBES: usize = 400;
const PART_PROBES: usize = 120;
const SEAT_PROBES: usize = 600;
/// The share of a thigh, from the hip, that one sits on. The rest may touch a seat's edge while the body hovers.
const SAT_ON: f32 = 0.4;

pub(super) struct Member<'a> {
    surface: &'a Surface,
    placement: Affine3A,
    /// Vertices of the skin, for each part that has any.
    probes: Vec<(Part, Vec<u32>)>,
    /// Those that may bear one who sits or lies, with what covers them.
    seat: Vec<u32>,
}

/// A member in one frame.
pub(super) struct Posed<'a> {
    member: &'a Member<'a>,
    pub sample: Sample<'a>,
    /// In the world, as all points here are.
    pub skin: PosedSurface<'a>,
}

impl<'a> Member<'a> {
    pub fn new(surface: &'a Surface, placement: Affine3A) -> Self {
        let (patches, positions) = (&surface.underside.patches, &surface.positions);
        let probes = patches.iter().filter(|patch| !patch.skin.is_empty()).map(|patch| {
            let count = if patch.part == Part::Trunk { TRUNK_PROBES } else { PART_PROBES };
            (patch.part, spread(patch.skin.iter().copied(), positions, count))
        });
        let bears = |part: Part, vertex: u32| match part {
            Part::Leg(side, Segment::Upper) => {
                let leg = &surface.rig.legs[side.index()];
                let [hip, knee] =
                    [leg.upper, leg.lower].map(|it| Vec3A::from(surface.body.skeleton().position(it)));
                (positions[vertex as usize] - hip.lerp(knee, SAT_ON)).dot(knee - hip) < 0.0
            }
            _ => part == Part::Trunk,
        };
        let seat = patches.iter().flat_map(|patch| {
            patch.skin.iter().chain(&patch.cover).copied().filter(|&vertex| bears(patch.part, vertex))
        });
        Self { surface, placement, probes: probes.collect(), seat: spread(seat, positions, SEAT_PROBES) }
    }

    pub fn posed(&'a self, sample: Sample<'a>) -> Posed<'a> {
        let mut skin = PosedSurface::at_rest(self.surface);
        skin.skin(&sample.palette.iter().map(|&joint| self.placement * joint).collect::<Vec<_>>());
        Posed { member: self, sample, skin }
    }
}

impl Posed<'_> {
    /// Each part, with its points.
    pub fn parts(&self) -> impl Iterator<Item = (Part, Vec<Vec3A>)> {
        self.member.probes.iter().map(|(part, vertices)| (*part, self.skin.points(vertices)))
    }

    /// The points by which a part rests on something.
    pub fn resting(&self, part: Part) -> Vec<Vec3A> {
        match self.member.probes.iter().find(|(known, _)| *known == part) {
            _ if part == Part::Trunk => self.skin.points(&self.member.seat),
            Some((_, vertices)) => self.skin.points(vertices),
            None => Vec::new(),
        }
    }

    /// The name of its slot that is nearest to a point.
    pub fn nearest_slot(&self, point: Vec3A) -> Option<String> {
        self.sample.nearest_slot(self.member.placement.inverse().transform_point3a(point), |_| true)
    }
}
