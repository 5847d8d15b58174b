//! A small engine that reads a GLB with the `gltf` crate alone, plays its keys and skins its meshes.

use glam::{Affine3A, Quat, Vec3};
use gltf::Gltf;
use gltf::animation::util::ReadOutputs;
use serde_json::Value;

use crate::host::mesh::affine;
use crate::host::{HostGeometry, HostMesh, HostMorph, HostRigBuilder};
use crate::rig::Transform;

pub struct Engine {
    file: Gltf,
    pub parents: Vec<Option<usize>>,
    pub nodes: Vec<Transform>,
    pub meshes: Vec<HostMesh>,
}

impl Engine {
    pub fn new(bytes: &[u8]) -> Self {
        let file = Gltf::from_slice_without_validation(bytes).unwrap();
        let blob = |_: gltf::Buffer| file.blob.as_deref();
        let (mut parents, mut nodes, mut meshes) = (vec![None; file.nodes().len()], Vec::new(), Vec::new());
        for node in file.nodes() {
            node.children().for_each(|child| parents[child.index()] = Some(node.index()));
            let (translation, rotation, scale) = node.transform().decomposed();
            let rotation = Quat::from_array(rotation);
            nodes.push(Transform { translation: translation.into(), rotation, scale: scale.into() });
            let skin = node.skin().map_or(Vec::new(), |skin| {
                let binds = skin.reader(blob).read_inverse_bind_matrices().unwrap();
                skin.joints().map(|joint| joint.index()).zip(binds).collect()
            });
            let mut last = None;
            for primitive in node.mesh().iter().flat_map(|mesh| mesh.primitives()) {
                let reader = primitive.reader(blob);
                let indices: Vec<u32> = reader.read_indices().unwrap().into_u32().collect();
                // Surfaces that share their vertices are one mesh.
                let vertices = primitive.get(&gltf::Semantic::Positions).map(|accessor| accessor.index());
                if std::mem::replace(&mut last, vertices) == vertices {
                    let mesh: &mut HostMesh = meshes.last_mut().unwrap();
                    mesh.triangles.extend(indices.as_chunks::<3>().0);
                    continue;
                }
                let morph = |(number, (shifts, ..)): (usize, (Option<_>, _, _))| {
                    let (name, shifts) = (format!("{}.{number}", node.index()), Vec::from_iter(shifts?));
                    Some(HostMorph { name, shifts, weight: 0.0 })
                };
                meshes.push(HostMesh {
                    node: node.index(),
                    positions: reader.read_positions().unwrap().collect(),
                    normals: reader.read_normals().into_iter().flatten().collect(),
                    triangles: indices.as_chunks().0.to_vec(),
                    skin: skin.clone(),
                    joints: reader
                        .read_joints(0)
                        .into_iter()
                        .flat_map(|it| it.into_u16())
                        .flatten()
                        .collect(),
                    weights: reader
                        .read_weights(0)
                        .into_iter()
                        .flat_map(|it| it.into_f32())
                        .flatten()
                        .collect(),
                    morphs: reader.read_morph_targets().enumerate().filter_map(morph).collect(),
                });
            }
        }
        Self { parents, nodes, meshes, file }
    }

    pub fn builder(&self) -> HostRigBuilder {
        let node = |builder: HostRigBuilder, node: gltf::Node| {
            let extras = node.extras().as_ref().map(|extras| extras.get().parse::<Value>().unwrap());
            let builder = builder
                .stated_role(node.index(), extras.unwrap_or_default()["role"].as_str().unwrap_or_default());
            builder.node(
                node.name().unwrap_or_default(),
                self.parents[node.index()],
                self.nodes[node.index()],
            )
        };
        let builder = self.file.nodes().fold(HostRigBuilder::new("hero"), node);
        self.meshes.iter().cloned().fold(builder, HostRigBuilder::mesh)
    }

    /// Writes only what the take animates, as engines do.
    pub fn play(&mut self, take: &str, time: f32) {
        let take = self.file.animations().find(|animation| animation.name() == Some(take)).unwrap();
        for channel in take.channels() {
            let reader = channel.reader(|_| self.file.blob.as_deref());
            let times: Vec<f32> = reader.read_inputs().unwrap().collect();
            let next = times.partition_point(|&key| key <= time);
            let (a, b) = (next.saturating_sub(1), next.min(times.len() - 1));
            let is_step = channel.sampler().interpolation() == gltf::animation::Interpolation::Step;
            let share = if a == b || is_step { 0.0 } else { (time - times[a]) / (times[b] - times[a]) };
            let mixed = |keys: Vec<[f32; 3]>| Vec3::from(keys[a]).lerp(keys[b].into(), share);
            let node = &mut self.nodes[channel.target().node().index()];
            match reader.read_outputs().unwrap() {
                ReadOutputs::Translations(keys) => node.translation = mixed(keys.collect()),
                ReadOutputs::Scales(keys) => node.scale = mixed(keys.collect()),
                ReadOutputs::Rotations(keys) => {
                    let keys: Vec<Quat> = keys.into_f32().map(Quat::from_array).collect();
                    node.rotation = keys[a].slerp(keys[b], share);
                }
                ReadOutputs::MorphTargetWeights(_) => {}
            }
        }
    }

    pub fn world(&self, node: usize) -> Affine3A {
        self.parents[node].map_or(Affine3A::IDENTITY, |parent| self.world(parent))
            * self.nodes[node].to_affine()
    }

    /// Every vertex of every mesh, in the scene.
    pub fn skinned(&self, geometry: &[HostGeometry]) -> Vec<Vec3> {
        let mut all = Vec::new();
        for (mesh, shaped) in self.meshes.iter().zip(geometry) {
            let binds = mesh.skin.iter().zip(&shaped.inverse_binds);
            let palette: Vec<Affine3A> =
                binds.map(|((node, _), bind)| self.world(*node) * affine(bind)).collect();
            for (vertex, &position) in shaped.positions.iter().enumerate() {
                let share = |place: usize| {
                    palette[usize::from(mesh.joints[place])].transform_point3(position.into())
                        * mesh.weights[place]
                };
                all.push(match palette.is_empty() {
                    true => self.world(mesh.node).transform_point3(position.into()),
                    false => {
                        let places = 4 * vertex..4 * vertex + 4;
                        places.clone().map(share).sum::<Vec3>() / mesh.weights[places].iter().sum::<f32>()
                    }
                });
            }
        }
        all
    }

    /// The same character as a left-handed engine imports it.
    pub fn mirrored(mut self) -> Self {
        let flip = |vector: &mut [f32; 3]| vector[0] = -vector[0];
        for node in &mut self.nodes {
            node.translation.x *= -1.0;
            node.rotation =
                Quat::from_vec4(glam::Vec4::from(node.rotation) * glam::vec4(1.0, -1.0, -1.0, 1.0));
        }
        for mesh in &mut self.meshes {
            let shifts = mesh.morphs.iter_mut().flat_map(|morph| &mut morph.shifts);
            mesh.positions.iter_mut().chain(&mut mesh.normals).chain(shifts).for_each(flip);
            mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
            for (_, bind) in &mut mesh.skin {
                (1..4)
                    .for_each(|other| (bind[0][other], bind[other][0]) = (-bind[0][other], -bind[other][0]));
            }
        }
        self
    }
}
