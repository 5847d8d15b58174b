//! One body's triangles, sorted into what each limb may hit.

use std::sync::OnceLock;

use glam::Vec3A;

use super::probes::Probes;
use super::shell::{Shell, ShellPose};
use super::solid::{SkinPoint, Solid};
use super::underside::Underside;
use super::{skirt, topology, triangle};
use crate::body::{Influence, ShapedMesh};
use crate::contact::Pin;
use crate::rig::{Humanoid, JointId, Part, Segment, Side};
use crate::{Body, Error, Result, Topic};

/// How far off a garment's face, in metres, to ask whether it lies in the open.
const STEP_M: f32 = 0.001;

/// Which triangles a piece holds. One that joins an arm to the trunk belongs to neither.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Region {
    /// With the head and the legs.
    Trunk,
    Arm(Side),
    /// The trunk with the head, and one leg: for the skin only, without a skirt that may be part of it.
    Torso,
    Leg(Side),
}

impl Region {
    const OF_CLOTH: [Self; 3] = [Self::Trunk, Self::Arm(Side::Left), Self::Arm(Side::Right)];
    const OF_SKIN_ONLY: [Self; 3] = [Self::Torso, Self::Leg(Side::Left), Self::Leg(Side::Right)];

    pub fn holds(self, part: Part) -> bool {
        match self {
            Self::Trunk => !matches!(part, Part::Arm(..)),
            Self::Arm(side) => matches!(part, Part::Arm(other, _) if other == side),
            Self::Torso => matches!(part, Part::Trunk | Part::Head),
            Self::Leg(side) => matches!(part, Part::Leg(other, _) if other == side),
        }
    }
}

/// One region of one layer: the skin, a garment, the hair or the eyes.
#[derive(Debug)]
pub(super) struct Piece {
    pub region: Region,
    /// Whether every body of the character has it, as it has no garment.
    pub is_own: bool,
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
    /// As a mesh has them.
    pub(super) all_weights: Vec<Vec<(JointId, f32)>>,
    /// The first vertex of each mesh.
    starts: Vec<u32>,
    pub(super) pieces: Vec<Piece>,
    pub(super) probes: [Probes; 2],
    pub(super) underside: Underside,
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
        let next = |start: &mut u32, shaped: &ShapedMesh| {
            Some(std::mem::replace(start, *start + shaped.positions.len() as u32))
        };
        let starts: Vec<u32> = meshes.iter().scan(0, next).collect();
        let mut all_weights = Vec::new();
        for (shaped, &start) in meshes.iter().zip(&starts).filter(|(one, _)| !one.mesh.all_weights.is_empty())
        {
            all_weights.resize(start as usize, Vec::new());
            all_weights.extend_from_slice(&shaped.mesh.all_weights);
        }
        let (skin, others) = layers(&meshes, &starts, &rig);

        let own = meshes.iter().filter(|shaped| !shaped.is_garment);
        let neutral: Vec<Vec3A> =
            own.flat_map(|shaped| &shaped.mesh.positions).map(|&at| at.into()).collect();
        let hangs = skirt::hanging(&skin, &neutral, &parts, body.character().skeleton(), &rig);
        let flesh: Layer = skin
            .iter()
            .copied()
            .filter(|triangle| triangle.iter().all(|&vertex| !hangs[vertex as usize]))
            .collect();

        let is_flesh = used(flesh.iter(), positions.len());
        let is_drawn = used(skin.iter().chain(others.iter().flat_map(|(layer, _)| layer)), positions.len());
        let drawn = || (0..).zip(parts.iter().copied()).filter(|&(n, _)| is_drawn[n as usize]);
        // Shoes that are one of the character's own meshes may be all the feet that it has.
        let is_shoe =
            |n: u32, part| (n as usize) < neutral.len() && matches!(part, Part::Leg(_, Segment::End));
        let underside = Underside::new(
            drawn().map(|(n, part)| (n, part, is_flesh[n as usize] || is_shoe(n, part))),
            &neutral,
        );
        let owned: Vec<(u32, Part)> = drawn().filter(|&(n, _)| is_flesh[n as usize]).collect();
        let probes = Side::BOTH
            .map(|side| Probes::new(side, &owned, &positions, (&neutral, body.character().skeleton()), &rig));

        let welds = topology::welds(&positions);
        let piece = |layer: &[[u32; 3]], region: Region, is_skin: bool, is_own: bool| {
            let is_held =
                |triangle: &[u32; 3]| triangle.iter().all(|&vertex| region.holds(parts[vertex as usize]));
            let shell = Shell::new(layer.iter().copied().filter(is_held).collect(), &positions, &welds)?;
            let mut rest = ShellPose::default();
            shell.refit(&positions, &mut rest);
            let unknown = if is_skin || region != Region::Trunk { 0 } else { shell.triangles.len() };
            Some(Piece { region, is_own, shell, rest, exposed: vec![OnceLock::new(); unknown] })
        };
        let of_skin = Region::OF_CLOTH.map(|region| piece(&skin, region, true, true)).into_iter();
        let of_skin = of_skin.chain(Region::OF_SKIN_ONLY.map(|region| piece(&flesh, region, true, true)));
        let of_cloth = others
            .iter()
            .flat_map(|(layer, is_own)| Region::OF_CLOTH.map(|region| piece(layer, region, false, *is_own)));
        let pieces = of_skin.chain(of_cloth).flatten().collect();
        Ok(Self {
            body: body.clone(),
            rig,
            positions,
            influences,
            all_weights,
            starts,
            pieces,
            probes,
            underside,
        })
    }

    pub(super) fn skin_point(&self, pin: &Pin) -> SkinPoint {
        SkinPoint {
            corners: pin.vertices.map(|vertex| self.starts[pin.mesh as usize] + vertex),
            weights: pin.barycentric,
        }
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

/// Triangles, by the numbers of their vertices among all of a body's.
type Layer = Vec<[u32; 3]>;

/// For each of `count` vertices, whether one of the triangles has it.
fn used<'a>(triangles: impl Iterator<Item = &'a [u32; 3]>, count: usize) -> Vec<bool> {
    let mut is_used = vec![false; count];
    triangles.flatten().for_each(|&vertex| is_used[vertex as usize] = true);
    is_used
}

/// The skin's triangles, hidden ones too; and the drawn ones of each other mesh, with whether it is the character's own.
///
/// The skin is the mesh with most of the hands, if it has the forearms and the trunk too. A character that is cut into
/// pieces has all of them as one skin.
fn layers(meshes: &[ShapedMesh], starts: &[u32], rig: &Humanoid) -> (Layer, Vec<(Layer, bool)>) {
    let count = |shaped: &ShapedMesh, part: Part| {
        shaped.mesh.influences.iter().filter(|influence| rig.part(influence.owner()) == part).count()
    };
    let both = |shaped, segment| Side::BOTH.map(|side| count(shaped, Part::Arm(side, segment)));
    let own = meshes.iter().enumerate().filter(|(_, shaped)| !shaped.is_garment);
    let whole = own.max_by_key(|(_, shaped)| both(shaped, Segment::End).iter().sum::<usize>()).filter(
        |(_, shaped)| {
            let arms = [Segment::End, Segment::Lower].map(|segment| both(shaped, segment));
            count(shaped, Part::Trunk) > 0 && !arms.as_flattened().contains(&0)
        },
    );
    let (mut skin, mut others) = (Vec::new(), Vec::new());
    for (index, (shaped, start)) in meshes.iter().zip(starts).enumerate() {
        let numbered = |triangle: [u32; 3]| triangle.map(|vertex| start + vertex);
        if whole.map_or(!shaped.is_garment, |(whole, _)| whole == index) {
            skin.extend(shaped.mesh.triangles().map(numbered));
        } else {
            let drawn = shaped.sections.iter().flat_map(|section| &section.triangles);
            others.push((drawn.copied().map(numbered).collect(), !shaped.is_garment));
        }
    }
    (skin, others)
}
