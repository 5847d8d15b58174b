//! A model as a TOML list of shapes, in centimetres and degrees.

use std::sync::Arc;

use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3};
use serde::Deserialize;
use serde_spanned::Spanned;

use super::{Door, Effect, Lamp, Model, Motion, Paint, Style, Surface, When};
use crate::formats::{limits, toml};
use crate::{Error, Result};

const CM: f32 = 0.01;
/// Centimetres: no number in a file may be larger.
const LARGEST: f32 = 10_000.0;
const MOST_COPIES: usize = 256;
const MOST_POINTS: usize = 256;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ModelFile {
    #[serde(rename = "format")]
    _format: i64,
    shapes: Vec<Spanned<ShapeTable>>,
    door: Option<Spanned<DoorTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DoorTable {
    shapes: Vec<Spanned<ShapeTable>>,
    handle: Vec3,
    #[serde(default)]
    hinge: Vec3,
    #[serde(default)]
    turn: Vec3,
    #[serde(default)]
    slide: Vec3,
    stretch: Option<Vec3>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ShapeTable {
    /// Width, height and depth. It stands on `at`, as a cylinder and a lathe do.
    r#box: Option<Vec3>,
    /// The radius, or those of the base and the top, then the height.
    cylinder: Option<Vec<f32>>,
    lathe: Option<Vec<Vec2>>,
    ball: Option<f32>,
    tube: Option<Vec<Vec3>>,
    prism: Option<Vec<Vec2>>,
    model: Option<String>,
    /// Of a box's edges.
    round: Option<f32>,
    /// A tube's diameter, or a prism's depth.
    thick: Option<f32>,
    sides: Option<u32>,
    #[serde(default)]
    at: Vec3,
    /// About X, then Z, then Y.
    #[serde(default)]
    turn: Vec3,
    scale: Option<Vec3>,
    /// A count, and the step from one copy to the next.
    repeat: Option<(usize, f32, f32, f32)>,
    /// How many copies stand round the Y axis through `about`.
    ring: Option<usize>,
    #[serde(default)]
    about: Vec3,
    mirror: Option<Mirror>,
    /// One colour, or several with spaces between them, which copies take in turn.
    color: Option<String>,
    opacity: Option<f32>,
    #[serde(default)]
    gloss: bool,
    #[serde(default)]
    glow: bool,
    /// How far it lights its room at night.
    lamp: Option<f32>,
    #[serde(default)]
    when: When,
    moves: Option<Motion>,
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Mirror {
    X,
    Z,
    Xz,
}

/// `other` gives a model that this one holds.
pub(super) fn parse(
    text: &str,
    style: &Style,
    other: &mut dyn FnMut(&str) -> Result<Model>,
) -> Result<Model> {
    let file: ModelFile = toml::parse(text, "model", 1)?;
    let mut build = |shapes: &[Spanned<ShapeTable>]| -> Result<Model> {
        let mut model = Model::default();
        for shape in shapes {
            let line = || toml::line_of(text, shape.span().start);
            shape.get_ref().add_to(&mut model, style, other).map_err(|error| error.at_line(line()))?;
        }
        Ok(model)
    };
    let mut model = build(&file.shapes)?;
    if let Some(door) = &file.door {
        let leaf = build(&door.get_ref().shapes)?;
        let line = toml::line_of(text, door.span().start);
        door.get_ref().hang(&leaf, &mut model).map_err(|error| error.at_line(line))?;
    }
    if model.triangle_count() == 0 {
        return Err(Error::new("this model has no shape with a surface", "add one to `shapes`"));
    }
    Ok(model)
}

impl DoorTable {
    fn hang(&self, leaf: &Model, model: &mut Model) -> Result<()> {
        let Self { handle, hinge, turn, slide, .. } = *self;
        let stretch = self.stretch.unwrap_or(Vec3::ONE);
        let is_within = |each: &Vec3| each.abs().cmple(Vec3::splat(LARGEST)).all();
        if ![handle, hinge, turn, slide, stretch].iter().all(is_within) || stretch.min_element() <= 0.0 {
            let remedy = format!("keep numbers within {LARGEST}, and a `stretch` above 0");
            return Err(Error::new("a number of this door is out of range", remedy));
        }
        if leaf.still.triangle_count() == 0 || [turn, slide, stretch - 1.0] == [Vec3::ZERO; 3] {
            return Err(Error::new(
                "this door has nothing that moves",
                "give it `shapes`, and a `turn`, a `slide` or a `stretch`",
            ));
        }
        model.door = Some(Door {
            leaf: leaf.still.clone(),
            frame: model.still.clone(),
            hinge: hinge * CM,
            turn: turn.map(f32::to_radians),
            slide: slide * CM,
            stretch,
            handle: handle * CM,
        });
        model.add(leaf, Affine3A::IDENTITY);
        limits::at_most(model.triangle_count(), super::MOST_TRIANGLES, "triangles")
    }
}

impl ShapeTable {
    fn add_to(
        &self,
        model: &mut Model,
        style: &Style,
        other: &mut dyn FnMut(&str) -> Result<Model>,
    ) -> Result<()> {
        self.check()?;
        let inner = self.model.as_deref().map(other).transpose()?;
        let colors =
            self.color.as_deref().unwrap_or_default().split_whitespace().map(|name| style.color(name));
        let colors = colors.collect::<Result<Vec<_>>>()?;
        let placements = self.placements();
        for (copy, &placement) in placements.iter().enumerate() {
            match (&inner, colors.get(copy % colors.len().max(1))) {
                (Some(inner), _) => model.add(inner, placement),
                (None, None) => return Err(Error::new("this shape has no colour", "add `color = \"oak\"`")),
                (None, Some(&color)) => {
                    let solid = self.solid(self.paint(color))?.transformed(placement);
                    self.keep(solid, copy as f32 / placements.len() as f32, model);
                }
            }
            limits::at_most(model.triangle_count(), super::MOST_TRIANGLES, "triangles")?;
        }
        Ok(())
    }

    fn keep(&self, solid: Surface, phase: f32, model: &mut Model) {
        let [least, most] = solid.extent();
        let middle = least.midpoint(most);
        model.lamps.extend(self.lamp.map(|reach| Lamp { position: middle, reach: reach * CM }));
        if self.when == When::Always && self.moves.is_none() {
            Arc::make_mut(&mut model.still).add(&solid, Affine3A::IDENTITY);
        } else {
            model.effects.push(Effect {
                surface: solid.into(),
                when: self.when,
                motion: self.moves,
                middle,
                phase,
            });
        }
    }

    fn check(&self) -> Result<()> {
        let kinds =
            [self.r#box.is_some(), self.cylinder.is_some(), self.lathe.is_some(), self.ball.is_some()];
        let more = [self.tube.is_some(), self.prism.is_some(), self.model.is_some()];
        if kinds.iter().chain(&more).filter(|&&given| given).count() != 1 {
            let remedy = "give it just one of box, cylinder, lathe, ball, tube, prism and model";
            return Err(Error::new("this shape is of no kind, or of several", remedy));
        }
        let (count, x, y, z) = self.repeat.unwrap_or((1, 0.0, 0.0, 0.0));
        let flat: Vec<Vec2> = self.lathe.iter().chain(&self.prism).flatten().copied().collect();
        let path = self.tube.iter().flatten().copied();
        limits::at_most(flat.len() + path.clone().count(), MOST_POINTS, "points")?;
        limits::at_most(count.saturating_mul(self.ring.unwrap_or(1)), MOST_COPIES, "copies")?;
        let places = path.chain(flat.iter().map(|point| point.extend(0.0)));
        let mut places = places.chain([self.at, self.turn, self.about, Vec3::new(x, y, z)]);
        let sizes = self.r#box.iter().chain(&self.scale).flat_map(Vec3::to_array);
        let mut sizes = sizes.chain([self.ball, self.thick, self.lamp, self.opacity].into_iter().flatten());
        let mut radii = self.cylinder.iter().flatten().chain(&self.round);
        if !places.all(|place| place.abs().cmple(Vec3::splat(LARGEST)).all())
            || !sizes.all(|size| (1e-3..=LARGEST).contains(&size))
            || !radii.all(|radius| (0.0..=LARGEST).contains(radius))
            || self.sides.is_some_and(|sides| !(3..=64).contains(&sides))
        {
            let remedy = format!("keep sizes above 0, numbers within {LARGEST}, and `sides` from 3 to 64");
            return Err(Error::new("a number of this shape is out of range", remedy));
        }
        Ok(())
    }

    fn paint(&self, color: [u8; 3]) -> Paint {
        let level = |on: bool| if on { u8::MAX } else { 0 };
        Paint {
            opacity: (255.0 * self.opacity.unwrap_or(1.0)) as u8,
            glow: level(self.glow),
            night_glow: level(self.lamp.is_some()),
            gloss: level(self.gloss),
            ..Paint::matt(color)
        }
    }

    fn solid(&self, paint: Paint) -> Result<Surface> {
        let metres = |points: &[Vec2]| points.iter().map(|&point| point * CM).collect::<Vec<_>>();
        let lathe = |outline: &[Vec2]| Surface::lathe(&metres(outline), self.sides, paint);
        let cone =
            |base, top, height| [[0.0, 0.0], [base, 0.0], [top, height], [0.0, height]].map(Vec2::from);
        let thick = self.thick.unwrap_or(2.0) * CM;
        Ok(match self {
            Self { r#box: Some(size), .. } => {
                Surface::block(size * CM, self.round.unwrap_or(0.0) * CM, paint)
            }
            Self { cylinder: Some(sizes), .. } => match sizes[..] {
                [radius, height] => lathe(&cone(radius, radius, height)),
                [base, top, height] => lathe(&cone(base, top, height)),
                _ => {
                    let remedy = "write [radius, height] or [base radius, top radius, height]";
                    return Err(Error::new("a cylinder takes two or three numbers", remedy));
                }
            },
            Self { lathe: Some(outline), .. } => lathe(outline),
            Self { tube: Some(path), .. } => {
                Surface::tube(&path.iter().map(|&point| point * CM).collect::<Vec<_>>(), thick / 2.0, paint)
            }
            Self { prism: Some(outline), .. } => Surface::prism(&metres(outline), thick, paint),
            Self { ball, .. } => Surface::ball(ball.unwrap_or(1.0) * CM, self.sides, paint),
        })
    }

    /// Of every copy: scaled, turned, put `at`, then repeated, ringed and mirrored.
    fn placements(&self) -> Vec<Affine3A> {
        let [x, y, z] = self.turn.to_array().map(f32::to_radians);
        let turn = Quat::from_euler(EulerRot::YZX, y, z, x);
        let (count, x, y, z) = self.repeat.unwrap_or((1, 0.0, 0.0, 0.0));
        let place = |copy| (self.at + Vec3::new(x, y, z) * copy as f32) * CM;
        let scale = self.scale.unwrap_or(Vec3::ONE);
        let row = (0..count).map(|copy| Affine3A::from_scale_rotation_translation(scale, turn, place(copy)));
        let (ring, about) = (self.ring.unwrap_or(1), Affine3A::from_translation(self.about * CM));
        let spin = |copy| Affine3A::from_rotation_y(std::f32::consts::TAU * copy as f32 / ring as f32);
        let mut copies: Vec<Affine3A> = row
            .flat_map(|one| (0..ring).map(move |copy| about * spin(copy) * about.inverse() * one))
            .collect();
        for (axis, flip) in [(Mirror::X, Vec3::new(-1.0, 1.0, 1.0)), (Mirror::Z, Vec3::new(1.0, 1.0, -1.0))] {
            if self.mirror.is_some_and(|mirror| mirror == axis || mirror == Mirror::Xz) {
                copies.extend(copies.clone().into_iter().map(|copy| Affine3A::from_scale(flip) * copy));
            }
        }
        copies
    }
}
