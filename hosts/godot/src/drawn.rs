//! Draws a part in a body's shape.
//!
//! It goes straight to the rendering server, and sets no property of the part's node. So a scene that is saved in the
//! editor keeps its own meshes and skins.

use akimbo::HostGeometry;
use godot::classes::mesh::{ArrayFormat, ArrayType, BlendShapeMode, PrimitiveType};
use godot::classes::{ArrayMesh, RenderingServer, Skeleton3D, Skin, SkinReference};
use godot::prelude::*;

use crate::read::{Part, array};

/// Dropping it gives the part its own mesh back, so a part has one at a time.
pub struct Drawn {
    part: Part,
    _mesh: Gd<ArrayMesh>,
    _skin: Option<Gd<SkinReference>>,
}

impl Drawn {
    /// `surfaces` has one for each of the part's.
    pub fn new(part: &Part, skeleton: &mut Gd<Skeleton3D>, surfaces: &[HostGeometry]) -> Self {
        let mut mesh = ArrayMesh::new_gd();
        if let Some(own) = part.arrays() {
            mesh.set_blend_shape_mode(own.get_blend_shape_mode());
            (0..own.get_blend_shape_count())
                .for_each(|shape| mesh.add_blend_shape(&own.get_blend_shape_name(shape)));
        }
        (0..).zip(surfaces).for_each(|(surface, geometry)| add_surface(&mut mesh, part, surface, geometry));
        let binds = surfaces.iter().map(|surface| &surface.inverse_binds).find(|binds| !binds.is_empty());
        let skin = part
            .skin(skeleton)
            .zip(binds)
            .and_then(|(own, binds)| skeleton.register_skin(&rebound(&own, binds)));
        draw(part, mesh.get_rid(), skin.clone());
        Self { part: part.clone(), _mesh: mesh, _skin: skin }
    }
}

impl Drop for Drawn {
    fn drop(&mut self) {
        if self.part.instance.is_instance_valid() {
            let own = self.part.instance.get_mesh().map_or(Rid::Invalid, |mesh| mesh.get_rid());
            draw(&self.part, own, None);
        }
    }
}

/// A new base makes the server forget the rest.
fn draw(part: &Part, mesh: Rid, skin: Option<Gd<SkinReference>>) {
    let (mut server, mut instance) = (RenderingServer::singleton(), part.instance.clone());
    let own = instance.get_instance();
    instance.set_base(mesh);
    let skin = skin.or_else(|| instance.get_skin_reference());
    server.instance_attach_skeleton(own, skin.map_or(Rid::Invalid, |skin| skin.get_skeleton()));
    for surface in 0..instance.get_surface_override_material_count() {
        if let Some(material) = instance.get_surface_override_material(surface) {
            server.instance_set_surface_override_material(own, surface, material.get_rid());
        }
    }
    for shape in 0..instance.get_blend_shape_count() {
        server.instance_set_blend_shape_weight(own, shape, instance.get_blend_shape_value(shape));
    }
}

fn rebound(own: &Gd<Skin>, binds: &[[[f32; 4]; 4]]) -> Gd<Skin> {
    let mut skin = own.duplicate_resource();
    for (bind, columns) in (0..).zip(binds) {
        let [x, y, z, origin] = columns.map(|[x, y, z, _]| Vector3::new(x, y, z));
        skin.set_bind_pose(bind, Transform3D::from_cols(x, y, z, origin));
    }
    skin
}

fn add_surface(mesh: &mut Gd<ArrayMesh>, part: &Part, surface: i32, geometry: &HostGeometry) {
    let packed =
        |rows: &[[f32; 3]]| rows.iter().copied().map(Vector3::from_array).collect::<PackedVector3Array>();
    let mut arrays = part.mesh.surface_get_arrays(surface);
    let mut targets: Vec<VarArray> =
        part.mesh.surface_get_blend_shape_arrays(surface).iter_shared().collect();
    for (kind, rows) in [(ArrayType::VERTEX, &geometry.positions), (ArrayType::NORMAL, &geometry.normals)] {
        if rows.is_empty() {
            continue;
        }
        let (before, after) = (array::<PackedVector3Array>(&arrays, kind), packed(rows));
        // Such targets hold whole vertices, which must go along.
        for target in targets.iter_mut().filter(|_| mesh.get_blend_shape_mode() == BlendShapeMode::NORMALIZED)
        {
            let mut moved = array::<PackedVector3Array>(target, kind);
            let changes = after.as_slice().iter().zip(before.as_slice());
            moved
                .as_mut_slice()
                .iter_mut()
                .zip(changes)
                .for_each(|(own, (&after, &before))| *own += after - before);
            target.set(kind.ord() as usize, &moved.to_variant());
        }
        arrays.set(kind.ord() as usize, &after.to_variant());
    }
    let shapes: Array<AnyArray> = targets.into_iter().map(VarArray::upcast_any_array).collect();
    let (primitive, format) = part.arrays().map_or((PrimitiveType::TRIANGLES, 0), |own| {
        (own.surface_get_primitive_type(surface), own.surface_get_format(surface).ord())
    });
    let flags = ArrayFormat::from_ord(format & !ArrayFormat::FLAG_COMPRESS_ATTRIBUTES.ord());
    let lods = lods(part, surface, geometry.positions.len());
    mesh.add_surface_from_arrays_ex(primitive, &arrays).blend_shapes(&shapes).lods(&lods).flags(flags).done();
    mesh.surface_set_material(surface, part.mesh.surface_get_material(surface).as_ref());
}

/// The indices of each coarser level, which only the server still has.
fn lods(part: &Part, surface: i32, vertices: usize) -> VarDictionary {
    let stored = RenderingServer::singleton().mesh_get_surface(part.mesh.get_rid(), surface);
    let levels = stored.get("lods").and_then(|levels| levels.try_to::<VarArray>().ok()).unwrap_or_default();
    let mut lods = VarDictionary::new();
    for level in levels.iter_shared().filter_map(|level| level.try_to::<VarDictionary>().ok()) {
        let bytes: PackedByteArray = level.get_or_nil("index_data").try_to().unwrap_or_default();
        let index = |bytes: &[u8]| bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | i32::from(byte));
        let indices: PackedInt32Array =
            bytes.as_slice().chunks(if vertices <= 1 << 16 { 2 } else { 4 }).map(index).collect();
        lods.set(&level.get_or_nil("edge_length"), &indices);
    }
    lods
}
