//! One primitive's Draco stream, decoded within the limits.

use draco_core::{
    DataType, DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder, PointAttribute, PointIndex,
};
use gltf::json::Accessor;
use gltf::json::accessor::ComponentType::{self, F32, I8, I16, U8, U16, U32};

use super::super::json::{damaged, valid};
use crate::formats::limits;
use crate::{Error, Result};

pub(super) struct Stream(Mesh);

impl Stream {
    /// Its attributes may take `most_bytes`.
    pub fn decode(bytes: &[u8], most_bytes: usize) -> Result<Self> {
        let ceilings = DecodeLimits::default()
            .with_max_faces(limits::DRACO_TRIANGLES as u64)
            .with_max_decoded_bytes(most_bytes as u64);
        let mut mesh = Mesh::new();
        let decoded =
            MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(ceilings), &mut mesh);
        decoded.map_err(|error| match error.kind() {
            ErrorKind::LimitExceeded if error.message().contains("faces") => {
                limits::over(limits::DRACO_TRIANGLES, "triangles")
            }
            ErrorKind::LimitExceeded => limits::over(limits::UNPACKED_BYTES, "unpacked bytes"),
            ErrorKind::UnsupportedVersion | ErrorKind::BitstreamVersionUnsupported => Error::unsupported(
                "it is compressed with another Draco than glTF's, which is 2.2",
                "export it again",
            ),
            _ => damaged("its Draco compression is damaged").with_source(error),
        })?;
        limits::at_most(mesh.num_points(), limits::VERTICES, "vertices").map(|()| Self(mesh))
    }

    pub fn vertices(&self) -> usize {
        self.0.num_points()
    }

    /// Of its attributes, as they were decoded.
    pub fn bytes(&self) -> usize {
        (0..self.0.num_attributes()).map(|index| self.0.attribute(index).buffer().data_size()).sum()
    }

    /// Three for each triangle.
    pub fn indices(&self) -> Vec<u32> {
        self.0.faces().iter().flatten().map(|point| point.0).collect()
    }

    /// An attribute for each vertex, without gaps, in the type that its `accessor` states.
    pub fn rows(&self, id: u32, accessor: &Accessor) -> Result<Vec<u8>> {
        let component = valid(accessor.component_type, "componentType")?.0;
        let width = valid(accessor.type_, "type")?.multiplicity();
        let attribute =
            self.0.attribute_by_unique_id(id).filter(|one| usize::from(one.num_components()) >= width);
        let attribute = attribute
            .ok_or_else(|| damaged(format!("its Draco data has no attribute {id} with rows of {width}")))?;
        if attribute.data_type() != data_type(component) {
            return Ok(self.converted(attribute, width, component, accessor.normalized));
        }
        let (stride, length) = (attribute.byte_stride() as usize, width * component.size());
        let mut rows = Vec::with_capacity(self.vertices() * length);
        for vertex in 0..self.vertices() as u32 {
            let start = (attribute.mapped_index(PointIndex(vertex)).0 as usize).saturating_mul(stride);
            let row = attribute.buffer().data().get(start..).and_then(|rest| rest.get(..length));
            rows.extend(
                row.ok_or_else(|| damaged(format!("its Draco data has no value for vertex {vertex}")))?,
            );
        }
        Ok(rows)
    }

    /// Between integers, the numbers stay. To or from floats, so do the fractions that integers stand for.
    fn converted(
        &self,
        attribute: &PointAttribute,
        width: usize,
        to: ComponentType,
        normalized: bool,
    ) -> Vec<u8> {
        let scale = match (attribute.data_type(), to) {
            (from, F32) if attribute.normalized() => one(from).recip(),
            (DataType::Float32 | DataType::Float64, _) if normalized => one(data_type(to)),
            _ => 1.0,
        };
        let bytes = |value: f32| match to {
            F32 => (value * scale).to_le_bytes(),
            _ => ((value * scale).round() as i32).to_le_bytes(),
        };
        let values = attribute.read_f32s(self.vertices(), width).into_iter();
        values.flat_map(|value| bytes(value).into_iter().take(to.size())).collect()
    }
}

fn data_type(component: ComponentType) -> DataType {
    match component {
        I8 => DataType::Int8,
        U8 => DataType::Uint8,
        I16 => DataType::Int16,
        U16 => DataType::Uint16,
        U32 => DataType::Uint32,
        F32 => DataType::Float32,
    }
}

/// What stands for 1 in a normalised attribute.
fn one(kind: DataType) -> f32 {
    match kind {
        DataType::Int8 => i8::MAX.into(),
        DataType::Uint8 => u8::MAX.into(),
        DataType::Int16 => i16::MAX.into(),
        DataType::Uint16 => u16::MAX.into(),
        _ => 1.0,
    }
}
