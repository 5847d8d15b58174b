//! Typed numbers out of buffer views: strided, normalised or sparse, and always within bounds.
//!
//! The `gltf` crate's readers panic on an empty or mistyped accessor, and read neither the quantized positions nor
//! the compressed views of `Black_M_1_Casual.glb`.

use glam::{Affine3A, Mat4, Vec3};
use gltf::json::accessor::ComponentType::{self, F32, I8, I16, U8, U16, U32};
use gltf::json::accessor::Type;
use gltf::json::buffer::View;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Value};

use super::Document;
use super::json::{damaged, item, size, valid};
use crate::Result;
use crate::formats::gltf::shape;
use crate::formats::limits;

fn decode(component: ComponentType, bytes: &[u8]) -> f64 {
    match component {
        I8 => bytes[0].cast_signed().into(),
        U8 => bytes[0].into(),
        I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
        U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
        U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
    }
}

/// What a stored number stands for.
fn normalize(component: ComponentType, stored: f64, normalized: bool) -> f32 {
    let one: f64 = match component {
        I8 if normalized => i8::MAX.into(),
        U8 if normalized => u8::MAX.into(),
        I16 if normalized => i16::MAX.into(),
        U16 if normalized => u16::MAX.into(),
        _ => return stored as f32,
    };
    (stored / one).max(-1.0) as f32
}

impl Document<'_> {
    /// Counts numbers that are about to be made, since a small file can name the same large accessor any number
    /// of times.
    pub(super) fn charge(&self, numbers: usize) -> Result<()> {
        self.numbers.set(self.numbers.get().saturating_add(numbers));
        limits::at_most(self.numbers.get(), limits::GLTF_NUMBERS, "numbers")
    }

    /// Rows of `N` finite numbers.
    pub(super) fn rows<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f32; N]>> {
        let accessor = self.accessor(index)?;
        let rows =
            self.decoded(index, |component, stored| normalize(component, stored, accessor.normalized))?;
        if !rows.as_flattened().iter().all(|value| value.is_finite()) {
            return Err(damaged("the data holds a NaN or an infinity").at(format!("accessor {index}")));
        }
        Ok(rows)
    }

    pub(super) fn vectors(&self, index: Index<Accessor>) -> Result<Vec<Vec3>> {
        Ok(self.rows(index)?.into_iter().map(Vec3::from_array).collect())
    }

    pub(super) fn matrices(&self, index: Index<Accessor>) -> Result<Vec<Affine3A>> {
        Ok(self.rows(index)?.iter().map(|row| Affine3A::from_mat4(Mat4::from_cols_array(row))).collect())
    }

    pub(super) fn integers<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[u32; N]>> {
        self.decoded(index, |_, stored| stored as u32)
    }

    /// RGB or RGBA, as RGBA.
    pub(super) fn colors(&self, index: Index<Accessor>) -> Result<Vec<[f32; 4]>> {
        match self.accessor(index)?.type_ {
            Valid(Type::Vec3) => {
                Ok(self.vectors(index)?.iter().map(|color| color.extend(1.0).to_array()).collect())
            }
            _ => self.rows(index),
        }
    }

    /// The corners of the box that an accessor of positions declares, which needs none of its data.
    pub(super) fn corners(&self, index: Index<Accessor>) -> Option<[Vec3; 8]> {
        let accessor = self.accessor(index).ok()?;
        let component = valid(accessor.component_type, "componentType").ok()?.0;
        let end = |row: &Option<Value>, axis: usize| Some(row.as_ref()?[axis].as_f64()? as f32);
        let ends = [&accessor.min, &accessor.max].map(|row| Some([end(row, 0)?, end(row, 1)?, end(row, 2)?]));
        let ends = [ends[0]?, ends[1]?]
            .map(|end| end.map(|at| normalize(component, at.into(), accessor.normalized)));
        Some(std::array::from_fn(|corner| {
            Vec3::from_array([0, 1, 2].map(|axis| ends[corner >> axis & 1][axis]))
        }))
    }

    /// How many items an accessor claims.
    pub(super) fn row_count(&self, index: Index<Accessor>) -> Result<usize> {
        Ok(size(self.accessor(index)?.count))
    }

    fn accessor(&self, index: Index<Accessor>) -> Result<&Accessor> {
        item(&self.json.accessors, index.value(), "accessor")
    }

    fn decoded<T: Copy + Default, const N: usize>(
        &self,
        index: Index<Accessor>,
        convert: impl Fn(ComponentType, f64) -> T,
    ) -> Result<Vec<[T; N]>> {
        let accessor = self.accessor(index)?;
        let read = || {
            let (kind, count) = (valid(accessor.type_, "type")?, size(accessor.count));
            if kind != const { shape(N) } {
                let kind = format!("{kind:?}").to_uppercase();
                return Err(damaged(format!("its type is `{kind}` where rows of {N} are needed")));
            }
            self.charge(count.saturating_mul(N))?;
            let component = valid(accessor.component_type, "componentType")?.0;
            let convert = |row: [f64; N]| row.map(|stored| convert(component, stored));
            let mut rows: Vec<[T; N]> = match accessor.buffer_view {
                Some(view) => {
                    self.stored(view, size(accessor.byte_offset), count, component)?.map(convert).collect()
                }
                None => {
                    limits::at_most(count, limits::VERTICES, "rows without data")?;
                    vec![[T::default(); N]; count]
                }
            };
            if let Some(sparse) = &accessor.sparse {
                let (indices, values, count) = (&sparse.indices, &sparse.values, size(sparse.count));
                let kind = valid(indices.component_type, "sparse.indices.componentType")?.0;
                self.charge(count)?;
                let places = self.stored(indices.buffer_view, size(indices.byte_offset), count, kind)?;
                let values = self.stored(values.buffer_view, size(values.byte_offset), count, component)?;
                for ([place], value) in places.zip(values) {
                    let beyond = || damaged(format!("the sparse index {place} lies past the last row"));
                    *rows.get_mut(place as usize).ok_or_else(beyond)? = convert(value);
                }
            }
            Ok(rows)
        };
        read().map_err(|error| error.at(format!("accessor {index}")))
    }

    fn stored<const N: usize>(
        &self,
        view: Index<View>,
        offset: usize,
        count: usize,
        component: ComponentType,
    ) -> Result<impl Iterator<Item = [f64; N]>> {
        let (bytes, stride) = self.view(view.value())?;
        let row_bytes = N * component.size();
        let stride = stride.unwrap_or(0).max(row_bytes);
        let length =
            count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(row_bytes));
        let bytes = bytes.get(offset..).and_then(|rest| rest.get(..length));
        let bytes = bytes.ok_or_else(|| damaged(format!("it runs past the end of buffer view {view}")))?;
        let row = move |row: &[u8]| std::array::from_fn(|n| decode(component, &row[n * component.size()..]));
        Ok(bytes.chunks(stride).map(row))
    }
}
