//! The meshes of one body, made ready for its hull, its probes and its outline.

use std::sync::Arc;

use glam::Vec3;

use super::surfel::Face;
use super::{ArmProbes, BulkProbes, LegProbes, Outline, sheets};
use crate::body::{Body, Derived, Influence, ShapedMesh};
use crate::rig::{Humanoid, Part, Segment, Side};

/// Cloning is cheap.
#[derive(Clone)]
pub(in crate::contact) struct BodyMeshes {
    /// Without props.
    pub all: Arc<[ShapedMesh]>,
    /// By region, without arms and capes.
    pub(super) faces: Arc<[Vec<Face>; 6]>,
    /// What has been measured of them.
    pub(super) measures: Arc<Derived>,
}

impl BodyMeshes {
    /// Given its [solid meshes](Body::solid_meshes).
    pub fn new(mut meshes: Vec<ShapedMesh>, rig: &Humanoid) -> Self {
        meshes.iter_mut().for_each(|shaped| shaped.normals = outward_normals(shaped));
        let mut faces = faces_by_region(&meshes, rig);
        sheets::comb(&meshes, &mut faces[0]);
        sheets::drop_capes(&meshes, &mut faces);
        Self { all: meshes.into(), faces: faces.into(), measures: Arc::default() }
    }

    /// `None` if a segment of an arm carries neither skin nor cloth. Here and below, `body` is the one that they are of.
    pub fn arms(&self, body: &Body) -> Option<[ArmProbes; 2]> {
        let both = || {
            Some([
                ArmProbes::new(body, &self.all, Side::Left)?,
                ArmProbes::new(body, &self.all, Side::Right)?,
            ])
        };
        Option::clone(&self.measures.get(both))
    }

    pub fn legs(&self, body: &Body, rig: &Humanoid) -> LegProbes {
        LegProbes::clone(&self.measures.get(|| LegProbes::new(body, rig, &self.all)))
    }

    pub fn bulk(&self, body: &Body, rig: &Humanoid) -> Arc<BulkProbes> {
        self.measures.get(|| BulkProbes::new(body, rig, &self.all))
    }

    pub fn outline(&self, body: &Body, rig: &Humanoid) -> Arc<Outline> {
        self.measures.get(|| Outline::new(body, rig, self))
    }

    /// The mesh and the corners of each triangle that is no cape's. Any corner of an arm's may be on the arm.
    pub fn triangles<'a>(&'a self, rig: &'a Humanoid) -> impl Iterator<Item = (u32, [u32; 3])> {
        let arms = (0..).zip(self.all.iter()).flat_map(move |(index, ShapedMesh { mesh, .. })| {
            let is_arm =
                move |it: &u32| matches!(rig.part(mesh.influences[*it as usize].owner()), Part::Arm(..));
            mesh.triangles().filter(move |corners| corners.iter().any(is_arm)).map(move |it| (index, it))
        });
        self.faces.iter().flatten().map(|face| (face.mesh, face.vertices)).chain(arms)
    }
}

/// From the triangles themselves, since a file's normals may be bent for shading, or plainly wrong.
pub(super) fn outward_normals(shaped: &ShapedMesh) -> Vec<Vec3> {
    let centre = shaped.positions.iter().sum::<Vec3>() / shaped.positions.len() as f32;
    let cones = shaped.mesh.triangles().map(|triangle| {
        let [a, b, c] = triangle.map(|vertex| shaped.positions[vertex as usize] - centre);
        a.dot(b.cross(c))
    });
    let (volume, all) = cones.fold((0.0, 0.0), |(volume, all), cone| (volume + cone, all + cone.abs()));
    let is_inside_out = volume < -0.2 * all;
    let normals = shaped.mesh.smooth_normals(&shaped.positions).into_iter();
    normals.map(|normal| if is_inside_out { -normal } else { normal }).collect()
}

/// The head, the trunk, the thighs and the shins. Skin that a garment hides is among them, and fills
/// whatever the garment leaves open.
fn faces_by_region(meshes: &[ShapedMesh], rig: &Humanoid) -> [Vec<Face>; 6] {
    let mut faces: [Vec<Face>; 6] = Default::default();
    for (index, ShapedMesh { mesh, .. }) in meshes.iter().enumerate() {
        let region = |influence: &Influence| match rig.part(influence.owner()) {
            Part::Head => Some(0),
            Part::Trunk => Some(1),
            Part::Leg(side, Segment::Upper) => Some(2 + side.index()),
            Part::Leg(side, _) => Some(4 + side.index()),
            Part::Arm(..) => None,
        };
        let regions: Vec<Option<usize>> = mesh.influences.iter().map(region).collect();
        let regions = |vertices: [u32; 3]| vertices.map(|vertex| regions[vertex as usize]);
        let mut is_seam = vec![false; mesh.positions.len()];
        for vertices in
            mesh.triangles().filter(|&vertices| matches!(regions(vertices), [a, b, c] if a != b || a != c))
        {
            vertices.into_iter().for_each(|vertex| is_seam[vertex as usize] = true);
        }
        for vertices in mesh.triangles() {
            if let [Some(first), Some(_), Some(_)] = regions(vertices) {
                let is_rim = vertices.iter().any(|&vertex| is_seam[vertex as usize]);
                faces[first].push(Face { mesh: index as u32, vertices, is_rim, away_from: None });
            }
        }
    }
    faces
}
