//! A rig from the engine's arrays.

use std::ffi::c_char;

use akimbo::{HostMesh, HostMorph, HostRigBuilder, Transform};

use crate::pointers::{array, give, shared, text};
use crate::status::{AkimboStatus, Result, bad, guarded};
use crate::{AkimboRig, AkimboTransform};

/// A bone, or anything that a bone or a mesh hangs from.
#[derive(Debug)]
#[repr(C)]
pub struct AkimboNode {
    /// Roles are guessed from names and places.
    pub name: *const c_char,
    /// Its place among the nodes, before or after this one; or -1.
    pub parent: i32,
    /// In any pose, as the bind pose comes from the skins.
    pub local: AkimboTransform,
    /// A VRM role, such as "leftHand", in place of the guess; or null.
    pub role: *const c_char,
    /// Whether it swings with all that hang from it, as hair does; and then how, each from 0 to 1. 0.5 suits most.
    pub swings: bool,
    /// How firmly it keeps its shape.
    pub stiffness: f32,
    /// How soon it comes to rest.
    pub damping: f32,
}

/// A morph target, which becomes a slider.
#[derive(Debug)]
#[repr(C)]
pub struct AkimboMorph {
    /// Targets of one name move together.
    pub name: *const c_char,
    /// Three numbers for each vertex.
    pub shifts: *const f32,
    /// That at which the engine draws it at rest.
    pub weight: f32,
}

/// The vertices of one mesh or surface, in its own space. Zero it, and set what it has.
#[derive(Debug)]
#[repr(C)]
pub struct AkimboMesh {
    /// The node that it is on, which carries it if it has no skin.
    pub node: usize,
    /// The length of each array that has something for each vertex.
    pub vertex_count: usize,
    /// Three numbers for each vertex.
    pub positions: *const f32,
    /// The same, or null.
    pub normals: *const f32,
    /// A multiple of three.
    pub index_count: usize,
    /// Triangles: counter-clockwise seen from outside, or clockwise in a left-handed rig.
    pub indices: *const u32,
    /// How many nodes carry it; 0 for a rigid mesh.
    pub skin_count: usize,
    /// Those nodes.
    pub skin_nodes: *const u32,
    /// Sixteen numbers for each of them, column after column.
    pub inverse_binds: *const f32,
    /// How many joints each vertex has: 4 or 8, or 0 for a rigid mesh.
    pub influences: usize,
    /// That many places in the skin for each vertex.
    pub joints: *const u16,
    /// One for each of those.
    pub weights: *const f32,
    /// It may be 0.
    pub morph_count: usize,
    /// Its morph targets.
    pub morphs: *const AkimboMorph,
}

/// A character as the engine holds it: in any unit, and with any axis up. Leave out the node by which the game moves it.
#[derive(Debug)]
#[repr(C)]
pub struct AkimboRigInfo {
    /// For messages.
    pub name: *const c_char,
    /// Whether the engine's axes are, as Unity's are. That holds for all that it gives and gets.
    pub left_handed: bool,
    /// At least 1.
    pub node_count: usize,
    /// A pose has a transform for each, in this order.
    pub nodes: *const AkimboNode,
    /// At least 1.
    pub mesh_count: usize,
    /// The skin, and any garments, hair and props.
    pub meshes: *const AkimboMesh,
}

/// Finds the roles, makes the body sliders and places the slots. It blocks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn akimbo_rig_new(
    info: *const AkimboRigInfo,
    out: *mut *mut AkimboRig,
) -> AkimboStatus {
    // SAFETY: the caller keeps the header's rules.
    guarded(|| unsafe { give(out, || Ok(AkimboRig::new(builder(shared(info, "info")?)?.build()?))) })
}

unsafe fn builder(info: &AkimboRigInfo) -> Result<HostRigBuilder> {
    // SAFETY: the caller keeps the header's rules, for every pointer that `info` leads to.
    unsafe {
        let mut builder = HostRigBuilder::new(text(info.name, "name")?);
        if info.left_handed {
            builder = builder.left_handed();
        }
        for node in array(info.nodes, info.node_count, "nodes")? {
            let (name, AkimboTransform { translation, rotation, scale }) =
                (text(node.name, "name")?, node.local);
            builder = builder.node(
                name,
                usize::try_from(node.parent).ok(),
                Transform { translation, rotation, scale },
            );
            if !node.role.is_null() {
                builder = builder.role(text(node.role, "role")?, name);
            }
            if node.swings {
                builder = builder.springs(name, node.stiffness, node.damping);
            }
        }
        array(info.meshes, info.mesh_count, "meshes")?
            .iter()
            .try_fold(builder, |builder, own| Ok(builder.mesh(mesh(own)?)))
    }
}

unsafe fn mesh(mesh: &AkimboMesh) -> Result<HostMesh> {
    if !mesh.index_count.is_multiple_of(3) {
        return Err(bad(format!("`index_count` is {}, and no multiple of three", mesh.index_count)));
    }
    if ![0, 4, 8].contains(&mesh.influences) {
        return Err(bad(format!("`influences` is {}, and not 0, 4 or 8", mesh.influences)));
    }
    let shares = mesh.vertex_count.saturating_mul(mesh.influences);
    // SAFETY: the caller keeps the header's rules. A row has the layout of its numbers.
    unsafe {
        let vectors =
            |numbers: *const f32, name| array(numbers.cast(), mesh.vertex_count, name).map(<[_]>::to_vec);
        let nodes = array(mesh.skin_nodes, mesh.skin_count, "skin_nodes")?.iter().map(|&node| node as usize);
        let binds = array(mesh.inverse_binds.cast(), mesh.skin_count, "inverse_binds")?;
        let morph = |morph: &AkimboMorph| {
            let (name, shifts) = (text(morph.name, "name")?.to_owned(), vectors(morph.shifts, "shifts")?);
            Ok(HostMorph { name, shifts, weight: morph.weight })
        };
        Ok(HostMesh {
            node: mesh.node,
            positions: vectors(mesh.positions, "positions")?,
            normals: if mesh.normals.is_null() { Vec::new() } else { vectors(mesh.normals, "normals")? },
            triangles: array(mesh.indices.cast(), mesh.index_count / 3, "indices")?.to_vec(),
            skin: nodes.zip(binds.iter().copied()).collect(),
            joints: array(mesh.joints, shares, "joints")?.to_vec(),
            weights: array(mesh.weights, shares, "weights")?.to_vec(),
            morphs: array(mesh.morphs, mesh.morph_count, "morphs")?
                .iter()
                .map(morph)
                .collect::<Result<_>>()?,
        })
    }
}
