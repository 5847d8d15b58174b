//! Writes the skeleton and skinned models as a small GLB: 8-bit weights and tints, and sparse 16-bit morph targets.

use akimbo_core::Result;
use akimbo_core::body::Material;
use akimbo_core::formats::gltf::{Builder, MeshBuilder, Usage, describe, to_extras, untextured};
use glam::{Affine3A, Vec3};
use gltf::json::accessor::sparse::{Indices, Sparse, Values};
use gltf::json::accessor::{ComponentType, IndexComponentType};
use gltf::json::mesh::Semantic;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Node};
use serde_json::{Value, json};

use crate::math::linear;
use crate::model::{Fabric, LEAST_SHIFT_M, Model, Morph, Section};
use crate::skeleton::Skeleton;

/// A file in which joint `n` is node `n`. The nodes that `add` puts after them are roots of the scene.
pub fn glb(skeleton: &Skeleton, add: impl FnOnce(&mut Builder) -> Result<()>) -> Vec<u8> {
    let mut glb = Builder::new("Akimbo's tools/cast");
    for joint in &skeleton.joints {
        let origin = joint.parent.map_or(Vec3::ZERO, |parent| skeleton.joints[parent].at);
        glb.root.push(Node {
            name: Some(joint.name.clone()),
            translation: Some((joint.at - origin).to_array().map(rounded)),
            extras: to_extras(&json!({ "role": joint.name })).filter(|_| joint.is_humanoid()),
            ..Node::default()
        });
    }
    let written = add(&mut glb).and_then(|()| {
        let parents = (0..glb.root.nodes.len()).map(|node| skeleton.joints.get(node)?.parent);
        glb.finish(parents, &Value::Null)
    });
    written.expect("every number of the cast is finite")
}

/// Without normals a file is a fifth smaller, and Akimbo shades it smooth. `finish` may change each material.
pub fn models(
    skeleton: &Skeleton,
    models: &[Model],
    has_normals: bool,
    finish: fn(&mut Material),
) -> Vec<u8> {
    glb(skeleton, |glb| {
        let skin =
            glb.skin(skeleton.joints.iter().map(|joint| Affine3A::from_translation(-joint.at)).enumerate())?;
        glb.root.skins[skin.value()].skeleton = Some(Index::new(0));
        for model in models {
            let mut mesh = vertices(glb, model, has_normals)?;
            for Section { fabric: Fabric(name, color, roughness), triangles } in &model.sections {
                let mut material = Material::plain(name, linear(*color).to_array().map(rounded));
                material.roughness = rounded(*roughness);
                finish(&mut material);
                let material = glb.root.push(untextured(&material));
                mesh.primitive(Some(glb.indices(triangles.as_flattened())?), Some(material));
            }
            let (name, mesh) = (Some(model.name.clone()), Some(mesh.finish(glb, Some(&model.name))));
            glb.root.push(Node { name, mesh, skin: Some(skin), ..Node::default() });
        }
        Ok(())
    })
}

fn vertices(glb: &mut Builder, model: &Model, has_normals: bool) -> Result<MeshBuilder> {
    let rows = |vectors: &[Vec3]| vectors.iter().map(Vec3::to_array).collect::<Vec<_>>();
    let color = |tint: &Vec3| tint.extend(1.0).to_array().map(|channel| (channel * 255.0).round() as u8);
    let (joints, weights): (Vec<_>, Vec<_>) = model.weights.iter().map(|weights| weights.packed()).unzip();
    let mut mesh = MeshBuilder::default();
    mesh.attribute(glb, Semantic::Positions, &rows(&model.positions))?;
    if has_normals {
        mesh.attribute(glb, Semantic::Normals, &rows(&model.normals()))?;
    }
    mesh.attribute(glb, Semantic::Colors(0), &model.tints.iter().map(color).collect::<Vec<_>>())?;
    mesh.attribute(glb, Semantic::Joints(0), &joints)?;
    mesh.attribute(glb, Semantic::Weights(0), &weights)?;
    model.morphs.iter().for_each(|morph| mesh.target(&morph.name, sparse_shifts(glb, morph), 0.0));
    Ok(mesh)
}

/// In 16 bits, which resolve 0.03 mm.
fn sparse_shifts(glb: &mut Builder, morph: &Morph) -> Index<Accessor> {
    let (mut rows, mut indices, mut values) = (vec![[0; 3]; morph.shifts.len()], Vec::new(), Vec::new());
    for (vertex, shift) in morph.shifts.iter().enumerate().filter(|(_, shift)| shift.length() > LEAST_SHIFT_M)
    {
        rows[vertex] = (shift * f32::from(i16::MAX)).to_array().map(|steps| steps.round() as i16);
        indices.extend(u16::try_from(vertex).expect("a model has under 65,536 vertices").to_le_bytes());
        values.extend(rows[vertex].map(i16::to_le_bytes).as_flattened());
    }
    let (count, byte_offset) = ((indices.len() / 2).into(), Default::default());
    let (buffer_view, component_type) =
        (glb.view(&indices, None), Valid(IndexComponentType(ComponentType::U16)));
    let indices = Indices { buffer_view, byte_offset, component_type, extensions: None, extras: None };
    let values = Values { buffer_view: glb.view(&values, None), byte_offset, extensions: None, extras: None };
    let sparse = Some(Sparse { count, indices, values, extensions: None, extras: None });
    glb.root.extensions_used = vec!["KHR_mesh_quantization".to_owned()];
    glb.root.extensions_required = glb.root.extensions_used.clone();
    glb.root.push(Accessor { sparse, ..describe(&rows, Usage::Positions) })
}

/// To six decimals, which keeps the JSON short.
fn rounded(value: f32) -> f32 {
    ((f64::from(value) * 1e6).round() / 1e6 + 0.0) as f32
}
