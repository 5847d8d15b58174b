//! A GLB in the making: its JSON, and the binary data that the JSON points into. A bake, an FBX file or a host's rig on its
//! way in, and the cast's builder all write through it.

use glam::{Affine3A, Mat4};
use gltf::json::accessor::{ComponentType, GenericComponentType};
use gltf::json::animation::{self, Interpolation, Property, Sampler};
use gltf::json::buffer::{Stride, Target, View};
use gltf::json::extras::RawValue;
use gltf::json::scene::UnitQuaternion;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Animation, Buffer, Extras, Index, Node, Root, Scene, Skin};
#[cfg(feature = "fbx")]
use gltf::json::{Image, Texture, image::MimeType, texture};
use serde_json::Value;

use super::super::container::{self, unwritable};
use super::super::shape;
use crate::body::origin::Rows;
use crate::rig::Transform;
use crate::{Error, Result};

/// A kind of number that an accessor can hold.
pub trait Component: bytemuck::Pod + Into<f64> {
    const TYPE: ComponentType;
}

macro_rules! components {
    ($($number:ty: $kind:ident),*) => {
        $(impl Component for $number { const TYPE: ComponentType = ComponentType::$kind; })*
    };
}
components!(u8: U8, i16: I16, u16: U16, u32: U32, f32: F32);

/// What data is for, which decides what its accessor and its buffer view say of it.
#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    Positions,
    Joints,
    /// Any other attribute.
    Vertices,
    Indices,
    Times,
    Other,
}

impl Usage {
    fn target(self) -> Option<Target> {
        match self {
            Self::Positions | Self::Joints | Self::Vertices => Some(Target::ArrayBuffer),
            Self::Indices => Some(Target::ElementArrayBuffer),
            Self::Times | Self::Other => None,
        }
    }
}

/// One property of one node, and its keys.
pub struct Channel {
    pub node: usize,
    pub path: Property,
    pub input: Index<Accessor>,
    pub output: Index<Accessor>,
    pub interpolation: Interpolation,
}

#[derive(Default)]
pub struct Builder {
    pub root: Root,
    binary: Vec<u8>,
}

impl Builder {
    /// If the generator's name starts with `Akimbo`, the scene is read as it stands, and never resized or turned.
    pub fn new(generator: &str) -> Self {
        let mut builder = Self::default();
        builder.root.asset.generator = Some(generator.to_owned());
        builder
    }

    pub fn view(&mut self, bytes: &[u8], target: Option<Target>) -> Index<View> {
        let start = self.binary.len();
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.root.push(View {
            buffer: Index::new(0),
            byte_offset: Some(start.into()),
            byte_length: bytes.len().into(),
            byte_stride: None,
            target: target.map(Valid),
            name: None,
            extensions: None,
            extras: None,
        })
    }

    /// An accessor, in a buffer view of its own.
    pub fn rows<T: Component, const N: usize>(
        &mut self,
        rows: &[[T; N]],
        usage: Usage,
    ) -> Result<Index<Accessor>> {
        if !rows.iter().flatten().all(|&value| Into::<f64>::into(value).is_finite()) {
            return Err(not_finite());
        }
        let buffer_view = Some(self.view(bytemuck::cast_slice(rows.as_flattened()), usage.target()));
        Ok(self.root.push(Accessor { buffer_view, ..describe(rows, usage) }))
    }

    /// The same, for rows whose kind is not known until a file has been read.
    pub(super) fn stored(&mut self, rows: &Rows, usage: Usage) -> Result<Index<Accessor>> {
        let Rows { width, component, normalized, .. } = *rows;
        if !rows.numbers.iter().all(|number| number.is_finite()) {
            return Err(not_finite());
        }
        let (size, is_signed) =
            (component.size(), matches!(component, ComponentType::I8 | ComponentType::I16));
        let one =
            if normalized { (u32::MAX >> (32 - 8 * size + usize::from(is_signed))) as f32 } else { 1.0 };
        let is_attribute = usage.target() == Some(Target::ArrayBuffer);
        let stride = (width * size).next_multiple_of(if is_attribute { 4 } else { 1 });
        let mut bytes = Vec::with_capacity(rows.numbers.len() / width * stride);
        for row in rows.numbers.chunks(width) {
            for &number in row {
                let word = match component {
                    ComponentType::F32 => number.to_bits(),
                    _ => (number * one).round() as i64 as u32,
                };
                bytes.extend(&word.to_le_bytes()[..size]);
            }
            bytes.resize(bytes.len().next_multiple_of(stride), 0);
        }
        let view = self.view(&bytes, usage.target());
        self.root.buffer_views[view.value()].byte_stride = (stride != width * size).then_some(Stride(stride));
        let bound = |pick: fn(f32, f32) -> f32| {
            let column = |column| rows.numbers.iter().copied().skip(column).step_by(width).reduce(pick);
            matches!(usage, Usage::Positions | Usage::Times).then(|| (0..width).filter_map(column).collect())
        };
        Ok(self.root.push(Accessor {
            buffer_view: Some(view),
            count: (rows.numbers.len() / width).into(),
            type_: Valid(shape(width)),
            component_type: Valid(GenericComponentType(component)),
            normalized,
            min: bound(f32::min),
            max: bound(f32::max),
            name: rows.name.clone(),
            extras: to_extras(&rows.extras),
            ..describe::<f32, 1>(&[], usage)
        }))
    }

    pub fn indices(&mut self, indices: &[u32]) -> Result<Index<Accessor>> {
        // The greatest value of a type is kept for restarting strips.
        let short = |&index: &u32| Some([u16::try_from(index).ok().filter(|&index| index < u16::MAX)?]);
        match indices.iter().map(short).collect::<Option<Vec<_>>>() {
            Some(rows) => self.rows(&rows, Usage::Indices),
            None => self.rows(indices.as_chunks::<1>().0, Usage::Indices),
        }
    }

    /// `joints` are nodes, each with its inverse bind matrix.
    pub fn skin(&mut self, joints: impl IntoIterator<Item = (usize, Affine3A)>) -> Result<Index<Skin>> {
        let joint =
            |(node, bind): (usize, Affine3A)| (Index::new(node as u32), Mat4::from(bind).to_cols_array());
        let (joints, matrices): (Vec<_>, Vec<_>) = joints.into_iter().map(joint).unzip();
        let inverse_bind_matrices = Some(self.rows(&matrices, Usage::Other)?);
        let skin = Skin {
            joints,
            inverse_bind_matrices,
            skeleton: None,
            name: None,
            extensions: None,
            extras: None,
        };
        Ok(self.root.push(skin))
    }

    pub fn animation(&mut self, name: &str, channels: &[Channel], extras: &Value) {
        let split = |(index, &Channel { node, path, input, output, interpolation }): (u32, &Channel)| {
            let (node, path, interpolation) = (Index::new(node as u32), Valid(path), Valid(interpolation));
            let target = animation::Target { node, path, extensions: None, extras: None };
            (
                animation::Channel { sampler: Index::new(index), target, extensions: None, extras: None },
                Sampler { input, output, interpolation, extensions: None, extras: None },
            )
        };
        let (channels, samplers) = (0..).zip(channels).map(split).unzip();
        let (name, extras) = (Some(name.to_owned()), to_extras(extras));
        self.root.push(Animation { name, channels, samplers, extras, extensions: None });
    }

    /// `file` is a media type and the file's bytes. Without it, the image still needs a `uri`.
    #[cfg(feature = "fbx")]
    pub(crate) fn image(&mut self, name: Option<&str>, file: Option<(&str, &[u8])>) -> Index<Image> {
        let (mime_type, buffer_view) =
            file.map(|(kind, bytes)| (MimeType(kind.into()), self.view(bytes, None))).unzip();
        let name = name.map(str::to_owned);
        self.root.push(Image { name, mime_type, buffer_view, uri: None, extensions: None, extras: None })
    }

    /// Each is stored once.
    #[cfg(feature = "fbx")]
    pub(crate) fn texture(
        &mut self,
        source: Index<Image>,
        sampler: Option<Index<texture::Sampler>>,
    ) -> Index<Texture> {
        match self.root.textures.iter().position(|known| (known.source, known.sampler) == (source, sampler)) {
            Some(known) => Index::new(known as u32),
            None => self.root.push(Texture { source, sampler, name: None, extensions: None, extras: None }),
        }
    }

    /// `parents` has an item for each node. Those with none are the roots of the scene.
    pub fn finish(
        mut self,
        parents: impl IntoIterator<Item = Option<usize>>,
        extras: &Value,
    ) -> Result<Vec<u8>> {
        let mut nodes = Vec::new();
        for (node, parent) in (0..).map(Index::new).zip(parents) {
            parent
                .map_or(&mut nodes, |parent| self.root.nodes[parent].children.get_or_insert_default())
                .push(node);
        }
        self.root.scene =
            Some(self.root.push(Scene { nodes, extras: to_extras(extras), name: None, extensions: None }));
        let (json, binary) = self.into_parts()?;
        join(json, binary)
    }

    /// Its JSON and its binary data.
    pub(super) fn into_parts(mut self) -> Result<(Value, Vec<u8>)> {
        let byte_length = self.binary.len().into();
        self.root.push(Buffer { byte_length, uri: None, name: None, extensions: None, extras: None });
        // By way of text, which gives each `f32` its fewest digits.
        let mut json: Value = self.root.to_string().and_then(|text| text.parse()).map_err(unwritable)?;
        // The crate spells this default out for every channel, which makes a small clip 4% larger.
        let animations = json.get_mut("animations").and_then(Value::as_array_mut).into_iter().flatten();
        let samplers =
            animations.filter_map(|animation| animation.get_mut("samplers")?.as_array_mut()).flatten();
        for sampler in samplers.filter_map(Value::as_object_mut) {
            sampler.retain(|_, value| *value != "LINEAR");
        }
        Ok((json, self.binary))
    }
}

/// The two as a GLB.
pub(super) fn join(mut json: Value, binary: Vec<u8>) -> Result<Vec<u8>> {
    // So that the bytes do not depend on whether serde_json keeps the order of keys.
    json.sort_all_objects();
    container::join(json.to_string().as_bytes(), binary)
}

fn not_finite() -> Error {
    let remedy = "check the character and the clip for scales of 0 and for huge numbers";
    Error::new("the result holds a NaN or an infinity", remedy)
}

/// The accessor of these rows, but for where they are stored. Integers are fractions, unless they are indices.
pub fn describe<T: Component, const N: usize>(rows: &[[T; N]], usage: Usage) -> Accessor {
    let bound = |pick: fn(f64, f64) -> f64| {
        let column = |column: usize| rows.iter().map(|row| row[column].into()).reduce(pick);
        matches!(usage, Usage::Positions | Usage::Times).then(|| (0..N).filter_map(column).collect())
    };
    Accessor {
        count: rows.len().into(),
        type_: Valid(const { shape(N) }),
        component_type: Valid(GenericComponentType(T::TYPE)),
        normalized: T::TYPE != ComponentType::F32 && !matches!(usage, Usage::Joints | Usage::Indices),
        min: bound(f64::min),
        max: bound(f64::max),
        buffer_view: None,
        byte_offset: None,
        sparse: None,
        name: None,
        extensions: None,
        extras: None,
    }
}

pub(crate) fn node(name: Option<&str>, local: Transform) -> Node {
    Node {
        name: name.map(str::to_owned),
        translation: Some(local.translation.to_array()),
        rotation: Some(UnitQuaternion(local.rotation.to_array())),
        scale: Some(local.scale.to_array()),
        ..Node::default()
    }
}

/// None unless it is an object with something in it.
pub fn to_extras(json: &Value) -> Extras {
    json.as_object()
        .filter(|fields| !fields.is_empty())
        .and_then(|_| RawValue::from_string(json.to_string()).ok())
}
