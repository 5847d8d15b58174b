//! The furniture of the built-in scenes. A piece's origin is on the floor under its middle, and its front faces +Z.

use akimbo_core::Result;
use akimbo_core::body::Material;
use akimbo_core::formats::gltf::{Builder, MeshBuilder, untextured};
use glam::Vec3;
use gltf::json::Node;
use gltf::json::mesh::Semantic;
use serde_json::Value;

use crate::Files;

/// Two opposite corners, in millimetres.
type Block = [[i16; 3]; 2];

/// Linear.
const OAK: [f32; 3] = [0.64, 0.34, 0.12];

/// Its seat is as high as the clips have it, and as wide as the broadest preset.
const CHAIR: [Block; 7] = [
    [[-270, 410, -290], [270, 450, 220]],
    [[220, 0, 170], [260, 420, 210]],
    [[-260, 0, 170], [-220, 420, 210]],
    [[220, 0, -320], [260, 880, -280]],
    [[-260, 0, -320], [-220, 880, -280]],
    [[-230, 740, -312], [230, 860, -288]],
    [[-230, 580, -312], [230, 640, -288]],
];

pub fn files() -> Files {
    vec![("chair.glb".to_owned(), glb("chair", &CHAIR).expect("every number of the furniture is finite"))]
}

fn glb(name: &str, blocks: &[Block]) -> Result<Vec<u8>> {
    let (mut positions, mut normals, mut indices) = (Vec::new(), Vec::new(), Vec::new());
    for (normal, corners) in blocks.iter().flat_map(faces) {
        indices.extend([0, 1, 2, 0, 2, 3].map(|corner| positions.len() as u32 + corner));
        positions.extend(corners.map(|corner| corner.to_array()));
        normals.extend([normal.to_array(); 4]);
    }
    let (mut glb, mut mesh) = (Builder::new("Akimbo's tools/cast"), MeshBuilder::default());
    mesh.attribute(&mut glb, Semantic::Positions, &positions)?;
    mesh.attribute(&mut glb, Semantic::Normals, &normals)?;
    let material = glb.root.push(untextured(&Material::plain("oak", OAK)));
    mesh.primitive(Some(glb.indices(&indices)?), Some(material));
    let mesh = Some(mesh.finish(&mut glb, Some(name)));
    glb.root.push(Node { name: Some(name.to_owned()), mesh, ..Node::default() });
    glb.finish([None], &Value::Null)
}

/// Each one's normal, and its corners anticlockwise from outside.
fn faces(block: &Block) -> impl Iterator<Item = (Vec3, [Vec3; 4])> {
    let [least, most] = block.map(|corner| Vec3::from(corner.map(f32::from)) / 1000.0);
    (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]).map(move |(axis, sign)| {
        let [normal, across, up] = [0, 1, 2].map(|step| Vec3::AXES[(axis + step) % 3]);
        let corner = |(x, y): (f32, f32)| {
            Vec3::select(((normal + across * x) * sign + up * y).cmpgt(Vec3::ZERO), most, least)
        };
        (normal * sign + 0.0, [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(corner))
    })
}
