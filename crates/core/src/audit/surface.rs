//! One body's triangles, sorted into what each limb may hit.

use std::sync::OnceLock;

use glam::Vec3A;

use super::probes::Probes;
use super::shell::{Shell, ShellPose};
use super::solid::Solid;
use super::{topology, triangle};
use crate::body::{Influence, ShapedMesh};
use crate::rig::{Humanoid, Part, Segment, Side};
use crate::{Body, Error, Result, Topic};

/// How far off a garment's face, in metres, to ask whether it lies in the open.
const STEP_M: f32 = 0.001;

/// Which triangles a piece holds. One that joins an arm to the trunk belongs to neither.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Region {
    /// With the head and the legs.
    Trunk,
    Arm(Side),
    /// The trunk alone, and a thigh alone: for the skin only.
    Belly,
    Thigh(Side),
}

impl Region {
    const OF_CLOTH: [Self; 3] = [Self::Trunk, Self::Arm(Side::Left), Self::Arm(Side::Right)];
    const OF_SKIN_ONLY: [Self; 3] = [Self::Belly, Self::Thigh(Side::Left), Self::Thigh(Side::Right)];

    pub fn holds(self, part: Part) -> bool {
        match self {
            Self::Trunk => !matches!(part, Part::Arm(..)),
            Self::Arm(side) => matches!(part, Part::Arm(other, _) if other == side),
            Self::Belly => part == Part::Trunk,
            Self::Thigh(side) => part == Part::Leg(side, Segment::Upper),
        }
    }
}

/// One region of one layer: the skin, a garment, the hair or the eyes.
#[derive(Debug)]
pub(super) struct Piece {
    pub region: Region,
    pub is_skin: bool,
    pub shell: Shell,
    pub rest: ShellPose,
    /// By triangle, worked out when first asked. Empty where every triangle counts.
    exposed: Vec<OnceLock<bool>>,
}

/// A body made ready to be measured. It serves any number of clips and threads.
#[derive(Debug)]
pub struct Surface {
    pub(super) body: Body,
    pub(super) rig: Humanoid,
    /// Of all its meshes, at rest. The character's own come first, so their numbers suit every body.
    pub(super) positions: Vec<Vec3A>,
    pub(super) influences: Vec<Influence>,
    pub(super) pieces: Vec<Piece>,
    pub(super) probes: [Probes; 2],
}

impl Surface {
    /// Fails for a character that is not a humanoid.
    pub fn new(body: &Body) -> Result<Self> {
        let rig = Self::require_humanoid(body)?.clone();
        let meshes = body.solid_meshes(&rig);
        let positions: Vec<Vec3A> =
            meshes.iter().flat_map(|shaped| &shaped.positions).map(|&at| at.into()).collect();
        let influences: Vec<Influence> =
            meshes.iter().flat_map(|shaped| &shaped.mesh.influences).copied().collect();
        let parts: Vec<Part> = influences.iter().map(|influence| rig.part(influence.owner())).collect();
        let (skin, others) = layers(&meshes, &rig);

        let mut is_used = vec![false; positions.len()];
        skin.as_flattened().iter().for_each(|&vertex| is_used[vertex as usize] = true);
        let owned: Vec<(u32, Part)> =
            (0..).zip(parts.iter().copied()).filter(|&(n, _)| is_used[n as usize]).collect();
        let probes = Side::BOTH.map(|side| Probes::new(side, &owned, &positions, body.skeleton(), &rig));

        let welds = topology::welds(&positions);
        let piece = |layer: &[[u32; 3]], region: Region, is_skin: bool| {
            let is_held =
                |triangle: &[u32; 3]| triangle.iter().all(|&vertex| region.holds(parts[vertex as usize]));
            let shell = Shell::new(layer.iter().copied().filter(is_held).collect(), &positions, &welds)?;
            let mut rest = ShellPose::default();
            shell.refit(&positions, &mut rest);
            let unknown = if is_skin || region != Region::Trunk { 0 } else { shell.triangles.len() };
            Some(Piece { region, is_skin, shell, rest, exposed: vec![OnceLock::new(); unknown] })
        };
        let of_skin =
            Region::OF_CLOTH.into_iter().chain(Region::OF_SKIN_ONLY).map(|region| piece(&skin, region, true));
        let of_cloth =
            others.iter().flat_map(|layer| Region::OF_CLOTH.map(|region| piece(layer, region, false)));
        let pieces = of_skin.chain(of_cloth).flatten().collect();
        Ok(Self { body: body.clone(), rig, positions, influences, pieces, probes })
    }

    /// The one way in which [`Surface::new`] fails, without its work.
    pub fn require_humanoid(body: &Body) -> Result<&Humanoid> {
        body.humanoid().ok_or_else(|| {
            let (name, missing) = (&body.character().data().name, body.skeleton().roles().missing_names());
            let cause =
                format!("{name} is not a whole humanoid, so it cannot be checked; it lacks {missing}");
            Error::unsupported(cause, "choose a character with two arms and two legs")
                .about(Topic::NotHumanoid)
        })
    }

    /// False for a face that its own garment buries, such as a suit's trousers under its jacket. Measuring to
    /// that would hide how deep a hand is.
    pub(super) fn is_exposed(&self, piece: &Piece, index: usize) -> bool {
        let in_the_open = || {
            let solid = Solid { shell: &piece.shell, fit: &piece.rest, positions: &self.positions };
            let corners = piece.shell.corners(index, &self.positions);
            let centre = corners.into_iter().sum::<Vec3A>() / 3.0;
            let step = triangle::area(corners).normalize_or_zero() * STEP_M;
            solid.winding(centre + step) <= 0.5 || solid.winding(centre - step) <= 0.5
        };
        piece.exposed.get(index).is_none_or(|known| *known.get_or_init(in_the_open))
    }
}

/// The skin's triangles, hidden ones too, and the drawn triangles of each other mesh.
///
/// The skin is the mesh with both hands. A character that is cut into pieces has all of them as one skin.
fn layers(meshes: &[ShapedMesh], rig: &Humanoid) -> (Vec<[u32; 3]>, Vec<Vec<[u32; 3]>>) {
    let hand_vertices = |shaped: &ShapedMesh| {
        let owners = shaped.mesh.influences.iter().map(|influence| rig.part(influence.owner()));
        let [left, right] = Side::BOTH
            .map(|side| owners.clone().filter(|&part| part == Part::Arm(side, Segment::End)).count());
        (!shaped.is_garment && left > 0 && right > 0).then_some(left + right)
    };
    let whole =
        meshes.iter().enumerate().filter_map(|(index, shaped)| Some((hand_vertices(shaped)?, index))).max();
    let (mut skin, mut others, mut start) = (Vec::new(), Vec::new(), 0);
    for (index, shaped) in meshes.iter().enumerate() {
        let numbered = |triangle: [u32; 3]| triangle.map(|vertex| start + vertex);
        if whole.map_or(!shaped.is_garment, |(_, whole)| whole == index) {
            skin.extend(shaped.mesh.triangles().map(numbered));
        } else {
            others.push(
                shaped
                    .sections
                    .iter()
                    .flat_map(|section| &section.triangles)
                    .copied()
                    .map(numbered)
                    .collect(),
            );
        }
        start += shaped.positions.len() as u32;
    }
    (skin, others)
}
