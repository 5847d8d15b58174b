//! What a caller asks to have drawn. World space, metres, with the floor at y = 0.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, IVec2, Vec2, Vec3};

use crate::crowd::CrowdFrame;
use crate::{Camera, Daylight, Model, Piece};

/// All that one camera sees at one moment.
#[derive(Clone)]
pub struct Scene<'a> {
    pub camera: Camera,
    pub daylight: Daylight,
    pub figures: Vec<Figure<'a>>,
    /// Without it the figures stand on a plain floor, under lights that take only their direction from `daylight`.
    pub scenery: Option<Arc<Scenery>>,
    /// The rigid things that move amid the scenery. Those that are translucent are drawn last, in this order.
    pub props: Vec<Piece>,
    /// More figures amid the scenery.
    pub crowd: Option<&'a CrowdFrame>,
    /// Markers for the figures on the plain floor. Later dots cover earlier ones.
    pub dots: Vec<Dot>,
}

impl Scene<'_> {
    /// An empty floor, lit to flatter.
    pub fn new(camera: Camera) -> Self {
        let daylight = Daylight { toward: camera.key_light(), ..Daylight::at(12.0) };
        let (figures, props, dots) = Default::default();
        Self { camera, daylight, figures, scenery: None, props, crowd: None, dots }
    }

    /// Scenery with nothing in it that moves, at an hour of the day.
    pub fn amid(scenery: Arc<Scenery>, hour: f32, camera: Camera) -> Self {
        Self { scenery: Some(scenery), daylight: Daylight::at(hour), ..Self::new(camera) }
    }
}

/// A model in one pose and place.
#[derive(Clone, Copy)]
pub struct Figure<'a> {
    pub model: &'a Model,
    /// For each joint, its pose in model space times the inverse of its rest pose. Joints beyond the end stay at rest.
    pub palette: &'a [Affine3A],
    /// One weight for each morph of each of the model's meshes, in order. Those beyond the end are 0.
    pub morphs: &'a [f32],
    /// From model space to the world.
    pub placement: Affine3A,
}

impl<'a> Figure<'a> {
    /// At the origin.
    pub fn at_rest(model: &'a Model) -> Self {
        Self { model, palette: &[], morphs: &[], placement: Affine3A::IDENTITY }
    }

    /// From rest to the world, for each joint and then without end.
    pub(crate) fn joints(&self) -> impl Iterator<Item = Affine3A> {
        let palette = self.palette.iter().copied().chain(self.model.carried(self.palette));
        palette.chain(std::iter::repeat(Affine3A::IDENTITY)).map(|joint| self.placement * joint)
    }
}

/// All that stands still. A [`Canvas`](crate::Canvas) draws it again when it is given another `Arc`.
pub struct Scenery {
    pub pieces: Vec<Piece>,
    pub light_map: Arc<LightMap>,
    /// sRGB. Shows where there is no piece.
    pub background: [u8; 3],
}

impl Scenery {
    /// Pieces alone, with no shade round them and no lamps.
    pub fn bare(pieces: Vec<Piece>, background: [u8; 3]) -> Self {
        let map = LightMap { min: Vec2::ZERO, max: Vec2::ONE, size: IVec2::ONE, texels: vec![[u8::MAX, 0]] };
        Self { pieces, light_map: Arc::new(map), background }
    }
}

/// Soft light as a small picture from above. One look at it lights any point, so that lamps and the shade round
/// pieces cost a frame nothing, however many there are.
pub struct LightMap {
    /// X and Z of the corners that it spans.
    pub min: Vec2,
    pub max: Vec2,
    pub size: IVec2,
    /// Row by row: how much sky the floor sees, and half the lamplight.
    pub texels: Vec<[u8; 2]>,
}

/// A round marker, such as a slot.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Dot {
    pub center: Vec3,
    pub radius: f32,
    /// sRGB and opacity.
    pub color: [u8; 4],
    /// The share of its opacity that it keeps behind a figure.
    pub hidden_opacity: f32,
}
