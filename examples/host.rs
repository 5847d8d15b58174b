//! Akimbo inside an engine that has its own nodes, meshes and animation. Each plugin in `hosts/` does just this.

use akimbo::{
    Animation, Body, Character, Clip, Corrector, Frame, HostBody, HostMesh, HostRigBuilder, Pose, Shape,
    Transform,
};

fn main() -> akimbo::Result<()> {
    // The built-in adult stands in for what your engine has loaded.
    let theirs = Character::built_in("adult")?;
    let (neutral, mut frame) = (Body::new(&theirs, &Shape::default())?, Frame::new(&theirs));
    let skin = neutral.geometry().remove(0);
    let inverse = |joint| glam::Mat4::from_cols_array_2d(&joint).inverse().to_cols_array_2d();

    // Once a model.
    let mut builder = HostRigBuilder::new("hero");
    for ((name, parent), local) in theirs.joint_names().zip(theirs.joint_parents()).zip(frame.transforms()) {
        builder = builder.node(name, parent, local);
    }
    let mesh = HostMesh {
        positions: skin.positions().to_vec(),
        normals: skin.normals().to_vec(),
        triangles: skin.triangles().collect(),
        skin: frame.joints().map(inverse).enumerate().collect(),
        joints: skin.joints().flatten().collect(),
        weights: skin.weights().flatten().collect(),
        ..HostMesh::default()
    };
    let rig = builder.mesh(mesh).build()?;

    // Once a shape, on any thread. Its positions, normals and inverse binds replace the mesh's.
    let sumo = HostBody::new(&rig, &rig.character().preset("sumo")?)?;
    assert_eq!(sumo.geometry()[0].positions.len(), skin.positions().len());

    // Every frame, after the engine's animation.
    let clip = Animation::new(&theirs, &Clip::built_in("hands-on-hips")?, None)?;
    let (mut corrector, mut pose) = (Corrector::new(&sumo), Pose::new(&theirs));
    for tick in 0..120 {
        clip.sample(tick as f32 / 60.0, &mut pose);
        frame.solve(&neutral, &pose);
        let mut nodes: Vec<Transform> = frame.transforms().collect();
        corrector.correct(&mut nodes, 1.0 / 60.0)?;
    }

    let across = |frame: &Frame, body| frame.slot(body, "palm.left").map_or(0.0, |[x, _, _]| x);
    let moved = across(corrector.frame(), sumo.body()) - across(&frame, &neutral);
    println!("the left hand went {:.0} cm further out", moved * 100.0);
    assert!(moved > 0.05);
    Ok(())
}
