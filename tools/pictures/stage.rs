//! What the stage shows, for `stage.md` and `house.md`.

use akimbo_core::formats::model::Model;
use akimbo_life::PhaseKind;
use akimbo_life::content::{self, Content};
use akimbo_life::sim::EVERYDAY;
use akimbo_life::time::TICKS_PER_DAY;
use akimbo_render::{Camera, Canvas, Daylight, Piece, Renderer, Scene};
use akimbo_stage::scenery::{Cutaway, Furnishing, Layout, SceneryBuilder};
use akimbo_stage::{Stage, TailoringMode};
use glam::{Affine3A, IVec2, Quat, UVec2, Vec3};
use image::{RgbaImage, imageops};

use crate::{Result, keep};

/// Of the usual household: the wispy one, the sumo and the child.
const SIMS: [&str; 3] = ["Linus", "Mei", "Pip"];
/// The acts that furniture does not hide.
const SHOWN: [&str; 11] =
    ["cook", "eat", "wash", "wipe", "drink", "read", "watch", "game", "type", "chess", "pinball"];
const COLUMNS: u32 = 6;
const CELL: UVec2 = UVec2::new(230, 260);

/// A row for each Sim, with the middle of each of its first acts at a piece of furniture.
pub fn acts() -> Result {
    let mut world = content::usual_world(1)?;
    let (mut renderer, mut canvas) = (Renderer::headless()?, Canvas::default());
    let mut stage =
        Stage { has_bubbles: false, ..Stage::new(TailoringMode::Blocking, &[], &Default::default())? };
    stage.scenery.cutaway = Cutaway::Down;
    let (mut sheet, mut shown) =
        (RgbaImage::new(CELL.x * COLUMNS, CELL.y * SIMS.len() as u32), SIMS.map(|_| Vec::new()));
    for _ in 0..30 * TICKS_PER_DAY {
        world.step();
        for (row, (name, clips)) in (0..).zip(SIMS.iter().zip(&mut shown)) {
            let Some(sim) = world.present().find(|sim| sim.name() == *name && &*sim.outfit == EVERYDAY)
            else {
                continue;
            };
            let (phase, column) = (&sim.phase, clips.len() as u32);
            let is_midway = phase.kind == PhaseKind::Play && world.tick == phase.start + phase.length / 2;
            let is_shown = phase.clip.as_deref().is_some_and(|clip| SHOWN.contains(&clip));
            if !is_midway || !is_shown || clips.contains(&phase.clip) || column == COLUMNS {
                continue;
            }
            clips.push(phase.clip.clone());
            stage.animator.update(&world, 0.0);
            let posed =
                stage.animator.sims().find(|posed| posed.id == sim.id).ok_or("a Sim was not posed")?;
            let (feet, facing) = (posed.figure.placement.translation, posed.figure.placement.matrix3.z_axis);
            let target = posed.head.midpoint(feet.into());
            let camera = Camera { target, yaw: facing.x.atan2(facing.z) + 1.1, pitch: 0.5, distance: 5.0 };
            let scene = Scene { daylight: Daylight::at(12.0), ..stage.scene(&world, 0.0, camera)? };
            let cell = canvas.image(&mut renderer, &scene, CELL - 4, &[])?;
            imageops::replace(&mut sheet, &cell, (column * CELL.x + 2).into(), (row * CELL.y + 2).into());
        }
    }
    keep("stage", sheet)
}

/// Every model of the catalogue, the tallest at the back. Small ones are enlarged.
pub fn furniture() -> Result {
    let (mut builder, mut layout) = (SceneryBuilder::default(), Layout::new(IVec2::new(28, 24)));
    layout.floors.fill(Some("sand".into()));
    let mut all: Vec<_> = Content::plain()?.kinds.iter().map(|kind| builder.models.of(kind)).collect();
    let size = |model: &Model| model.still.extent()[1] - model.still.extent()[0];
    all.retain(|model| size(model).max_element() < 3.0 && model.still.triangle_count() > 0);
    all.sort_by(|a, b| size(b).y.total_cmp(&size(a).y));
    let (mut props, mut x, mut z) = (Vec::new(), 0.5, 1.0);
    for model in all {
        let scale = (0.45 / size(&model).max_element()).max(1.0);
        let width = size(&model).x * scale + 0.35;
        if x + width > 15.0 {
            (x, z) = (0.5, z + if size(&model).y > 0.3 { 2.4 } else { 1.6 });
        }
        let at = Vec3::new(6.0 + x + width / 2.0, -model.still.extent()[0].y.min(0.0) * scale, 6.0 + z);
        let placement =
            Affine3A::from_scale_rotation_translation(Vec3::splat(scale), Quat::from_rotation_y(-0.3), at);
        props.extend(Piece::effects(&model, placement, true, 1.0));
        layout.furniture.push(Furnishing { model, placement });
        x += width;
    }
    let camera =
        Camera { target: Vec3::new(13.4, 0.4, z / 2.0 + 7.1), yaw: 0.0, pitch: 0.62, distance: 23.0 };
    let scene =
        Scene { props, ..Scene::amid(builder.of_layout(&layout, Cutaway::Near, Vec3::ONE)?, 14.5, camera) };
    keep(
        "furniture",
        Canvas::default().image(&mut Renderer::headless()?, &scene, UVec2::new(1400, 900), &[])?,
    )
}
