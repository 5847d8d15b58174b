//! Buffer views that are compressed with meshopt, under either of the extension's names.

use gltf::json::buffer::View;
use serde::Deserialize;

use super::json::damaged;
use crate::Result;

/// Where a view's compressed bytes lie, and what they unpack to. The `gltf` crate does not know this extension,
/// which `Black_M_1_Casual.glb` needs.
#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct MeshoptView {
    pub buffer: usize,
    pub byte_offset: usize,
    pub byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

impl MeshoptView {
    pub fn of(view: &View) -> Result<Option<Self>> {
        let mut extensions = view.extensions.iter().flat_map(|all| &all.others);
        let found = extensions.find(|(name, _)| name.ends_with("_meshopt_compression"));
        let packed = found.map(|(_, value)| Self::deserialize(value)).transpose();
        packed.map_err(|error| damaged(format!("its meshopt compression is not valid: {error}")))
    }

    pub fn unpacked_bytes(&self) -> usize {
        self.count.saturating_mul(self.byte_stride)
    }

    #[cfg(not(feature = "meshopt"))]
    pub fn unpack(&self, _: &[u8]) -> Result<Vec<u8>> {
        let Self { mode, filter, .. } = self;
        let kind = filter.as_ref().unwrap_or(mode).to_lowercase();
        Err(crate::Error::unsupported(
            format!("the data is compressed with meshopt ({kind}), which this build of Akimbo does not read"),
            "build it with the feature `meshopt`, or unpack the file with `gltf-transform copy in.glb out.glb`",
        ))
    }

    /// The decoders abort on sizes that the specification forbids, so only those that it allows reach them.
    #[cfg(feature = "meshopt")]
    pub fn unpack(&self, bytes: &[u8]) -> Result<Vec<u8>> {
        use meshopt::{decode_index_buffer as triangles, decode_index_sequence as indices};
        fn plain<T: bytemuck::Pod>(numbers: meshopt::Result<Vec<T>>) -> Option<Vec<u8>> {
            Some(bytemuck::cast_slice(&numbers.ok()?).to_vec())
        }
        /// No encoding is denser than this many bytes in one.
        const BEST_RATIO: usize = 2048;
        let Self { count, byte_stride: stride, .. } = *self;
        let unpacked = match (self.mode.as_str(), stride) {
            _ if count == 0 || self.unpacked_bytes() / BEST_RATIO > bytes.len() => None,
            ("ATTRIBUTES", _) => {
                attributes(bytes, count, stride).and_then(|words| plain(Ok(self.unfiltered(words)?)))
            }
            ("TRIANGLES", 2) if count % 3 == 0 => plain(triangles::<u16>(bytes, count)),
            ("TRIANGLES", 4) if count % 3 == 0 => plain(triangles::<u32>(bytes, count)),
            ("INDICES", 2) => plain(indices::<u16>(bytes, count)),
            ("INDICES", 4) => plain(indices::<u32>(bytes, count)),
            _ => None,
        };
        unpacked.ok_or_else(|| damaged("its meshopt compression is damaged"))
    }

    #[cfg(feature = "meshopt")]
    fn unfiltered(&self, mut words: Vec<u32>) -> Option<Vec<u32>> {
        use bytemuck::cast_slice_mut as rows;
        match (self.filter.as_deref().unwrap_or("NONE"), self.byte_stride) {
            ("NONE", _) => {}
            ("OCTAHEDRAL", 4) => meshopt::decode_filter_oct::<i8>(rows(&mut words)),
            ("OCTAHEDRAL", 8) => meshopt::decode_filter_oct::<i16>(rows(&mut words)),
            ("QUATERNION", 8) => meshopt::decode_filter_quat(rows(&mut words)),
            ("EXPONENTIAL", _) => meshopt::decode_filter_exp::<1>(rows(&mut words)),
            ("COLOR", 4) => meshopt::decode_filter_color::<u8>(rows(&mut words)),
            ("COLOR", 8) => meshopt::decode_filter_color::<u16>(rows(&mut words)),
            _ => return None,
        }
        Some(words)
    }
}

/// The crate takes a row's size from its type, so each stride that the specification allows has a type.
#[cfg(feature = "meshopt")]
fn attributes(bytes: &[u8], count: usize, stride: usize) -> Option<Vec<u32>> {
    #[derive(Clone)]
    struct Row<const N: usize>([u32; N]);
    impl<const N: usize> Default for Row<N> {
        fn default() -> Self {
            Self([0; N])
        }
    }
    fn decode<const N: usize>(bytes: &[u8], count: usize) -> Option<Vec<u32>> {
        let rows = meshopt::decode_vertex_buffer::<Row<N>>(bytes, count).ok()?;
        Some(rows.into_iter().map(|row| row.0).collect::<Vec<_>>().into_flattened())
    }
    macro_rules! by_words {
        ($($words:literal)*) => {
            match stride / 4 {
                $($words if stride % 4 == 0 => decode::<$words>(bytes, count),)*
                _ => None,
            }
        };
    }
    by_words!(
        1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40
        41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
    )
}
