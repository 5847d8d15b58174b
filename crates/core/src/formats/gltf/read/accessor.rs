//! Typed numbers out of buffer views: strided, normalised or sparse, and always within bounds.

use std::cell::Cell;

use glam::{Affine3A, Mat4, Vec3};

use super::Document;
use super::schema::{Accessor, damaged, item};
use crate::Result;
use crate::formats::limits;

#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn from_code(code: u32) -> Result<Self> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(damaged(format!("{code} is not a component type"))),
        })
    }

    fn bytes(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    fn decode(self, bytes: &[u8]) -> f64 {
        match self {
            Self::I8 => bytes[0].cast_signed().into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            Self::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }

    /// What a stored number stands for.
    fn value(self, stored: f64, normalized: bool) -> f32 {
        let one: f64 = match self {
            Self::I8 if normalized => i8::MAX.into(),
            Self::U8 if normalized => u8::MAX.into(),
            Self::I16 if normalized => i16::MAX.into(),
            Self::U16 if normalized => u16::MAX.into(),
            _ => return stored as f32,
        };
        (stored / one).max(-1.0) as f32
    }
}

/// Reads accessors for one job. It counts the numbers read, since a small file can name the same large
/// accessor any number of times.
pub(super) struct Accessors<'a> {
    document: &'a Document<'a>,
    numbers: Cell<usize>,
}

impl<'a> Accessors<'a> {
    pub fn new(document: &'a Document<'a>) -> Self {
        Self { document, numbers: Cell::new(0) }
    }

    /// Counts numbers that are about to be made.
    pub fn spend(&self, numbers: usize) -> Result<()> {
        self.numbers.set(self.numbers.get().saturating_add(numbers));
        limits::at_most(self.numbers.get(), limits::GLTF_NUMBERS, "numbers")
    }

    /// Rows of `N` finite numbers.
    pub fn rows<const N: usize>(&self, index: usize) -> Result<Vec<[f32; N]>> {
        let accessor = self.accessor(index)?;
        let rows = self.read(index, |component, stored| component.value(stored, accessor.normalized))?;
        if !rows.as_flattened().iter().all(|value| value.is_finite()) {
            return Err(damaged("the data holds a NaN or an infinity").at(format!("accessor {index}")));
        }
        Ok(rows)
    }

    pub fn vectors(&self, index: usize) -> Result<Vec<Vec3>> {
        Ok(self.rows(index)?.into_iter().map(Vec3::from_array).collect())
    }

    pub fn matrices(&self, index: usize) -> Result<Vec<Affine3A>> {
        Ok(self.rows(index)?.iter().map(|row| Affine3A::from_mat4(Mat4::from_cols_array(row))).collect())
    }

    pub fn integers<const N: usize>(&self, index: usize) -> Result<Vec<[u32; N]>> {
        self.read(index, |_, stored| stored as u32)
    }

    /// RGB or RGBA, as RGBA.
    pub fn colors(&self, index: usize) -> Result<Vec<[f32; 4]>> {
        match self.accessor(index)?.shape.as_str() {
            "VEC3" => Ok(self.vectors(index)?.iter().map(|color| color.extend(1.0).to_array()).collect()),
            _ => self.rows(index),
        }
    }

    /// The corners of the box that an accessor of positions declares, which needs none of its data.
    pub fn corners(&self, index: usize) -> Option<[Vec3; 8]> {
        let accessor = self.accessor(index).ok()?;
        let component = Component::from_code(accessor.component_type).ok()?;
        let ends = [*accessor.min.first_chunk::<3>()?, *accessor.max.first_chunk()?];
        let coordinate =
            |end: usize, axis: usize| component.value(ends[end][axis].into(), accessor.normalized);
        Some(std::array::from_fn(|corner| {
            Vec3::from_array(std::array::from_fn(|axis| coordinate(corner >> axis & 1, axis)))
        }))
    }

    /// How many items an accessor claims.
    pub fn count(&self, index: usize) -> Option<usize> {
        Some(self.accessor(index).ok()?.count)
    }

    fn accessor(&self, index: usize) -> Result<&'a Accessor> {
        item(&self.document.json.accessors, index, "accessor")
    }

    fn read<T: Copy + Default, const N: usize>(
        &self,
        index: usize,
        convert: impl Fn(Component, f64) -> T,
    ) -> Result<Vec<[T; N]>> {
        let accessor = self.accessor(index)?;
        let read = || {
            let shapes = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
            if !shapes.contains(&(accessor.shape.as_str(), N)) {
                return Err(damaged(format!(
                    "its type is `{}` where rows of {N} are needed",
                    accessor.shape
                )));
            }
            self.spend(accessor.count.saturating_mul(N))?;
            let component = Component::from_code(accessor.component_type)?;
            let convert = |row: [f64; N]| row.map(|stored| convert(component, stored));
            let mut rows: Vec<[T; N]> = match accessor.buffer_view {
                Some(view) => {
                    self.stored(view, accessor.byte_offset, accessor.count, component)?.map(convert).collect()
                }
                None => {
                    limits::at_most(accessor.count, limits::VERTICES, "rows without data")?;
                    vec![[T::default(); N]; accessor.count]
                }
            };
            if let Some(sparse) = &accessor.sparse {
                let (indices, values) = (&sparse.indices, &sparse.values);
                let kind = Component::from_code(indices.component_type)?;
                self.spend(sparse.count)?;
                let places = self.stored(indices.buffer_view, indices.byte_offset, sparse.count, kind)?;
                let values = self.stored(values.buffer_view, values.byte_offset, sparse.count, component)?;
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
        view: usize,
        offset: usize,
        count: usize,
        component: Component,
    ) -> Result<impl Iterator<Item = [f64; N]>> {
        let (bytes, stride) = self.document.view(view)?;
        let row_bytes = N * component.bytes();
        let stride = stride.unwrap_or(0).max(row_bytes);
        let length =
            count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(row_bytes));
        let bytes = bytes.get(offset..).and_then(|rest| rest.get(..length));
        let bytes = bytes.ok_or_else(|| damaged(format!("it runs past the end of buffer view {view}")))?;
        let decode =
            move |row: &[u8]| std::array::from_fn(|n| component.decode(&row[n * component.bytes()..]));
        Ok(bytes.chunks(stride).map(decode))
    }
}
