//! All that a renderer of your own needs: materials, textures, morph targets and skinning, here on the processor.

use akimbo::{Animation, Body, Character, Clip, Frame, Geometry, Pose, tailor};

fn main() -> akimbo::Result<()> {
    let character = Character::built_in("adult")?;
    let shape = character.preset("pear")?.wearing("coat").with_color("coat", [255, 0, 0]);
    let body = Body::new(&character, &shape)?;

    // Once a body: upload these.
    let meshes = body.geometry();
    for mesh in &meshes {
        println!(
            "{}: {} vertices, {} morph targets",
            mesh.name(),
            mesh.positions().len(),
            mesh.morphs().len()
        );
        for section in mesh.sections() {
            let (material, triangles) = (section.material(), section.triangles().len());
            let size = material.texture().and_then(|texture| texture.pixels()).map(|(size, _rgba)| size);
            println!(
                "  {triangles} triangles of {}: {:?}, texture {size:?}",
                material.name(),
                material.color()
            );
        }
    }
    let mut materials = meshes.iter().flat_map(Geometry::sections).map(|section| section.material());
    assert!(materials.any(|material| material.name() == "coat" && material.color() == [1.0, 0.0, 0.0, 1.0]));
    assert!(meshes[0].morphs().any(|morph| morph.deltas().len() > 0));

    // Every frame.
    let wave = Animation::new(&character, &Clip::built_in("wave")?, None)?;
    let (mut pose, mut frame) = (Pose::new(&character), Frame::new(&character));
    tailor(&body, &wave).sample(1.5, 1.0, &mut pose);
    frame.solve(&body, &pose);
    let top = posed(&meshes[0], &body, &frame).into_iter().map(|[_, y, _]| y).fold(0.0, f32::max);
    println!("the waving hand reaches {top:.2} m");
    assert!(top > 1.6);
    Ok(())
}

/// What a vertex shader does: morph targets first, and then the joints.
fn posed(mesh: &Geometry, body: &Body, frame: &Frame) -> Vec<[f32; 3]> {
    let mut positions = mesh.positions().to_vec();
    for (name, weight) in body.character().morph_names().zip(frame.morph_weights()) {
        for (vertex, delta) in mesh.morphs().filter(|morph| morph.name() == name).flat_map(|it| it.deltas()) {
            (0..3).for_each(|axis| positions[vertex as usize][axis] += delta[axis] * weight);
        }
    }
    let matrices: Vec<_> = frame.skinning_matrices(body).collect();
    let skin = |([x, y, z], (joints, weights)): ([f32; 3], ([u16; 4], [f32; 4]))| {
        std::array::from_fn(|row| {
            let by = |matrix: &[[f32; 4]; 4]| {
                matrix[0][row] * x + matrix[1][row] * y + matrix[2][row] * z + matrix[3][row]
            };
            joints
                .iter()
                .zip(weights)
                .map(|(&joint, weight)| by(&matrices[usize::from(joint)]) * weight)
                .sum()
        })
    };
    positions.into_iter().zip(mesh.joints().zip(mesh.weights())).map(skin).collect()
}
