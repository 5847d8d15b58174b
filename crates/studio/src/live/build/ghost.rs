//! What a change would look like, before it is made.

use std::f32::consts::FRAC_PI_2;
use std::sync::{Arc, LazyLock};

use akimbo_core::formats::model::{Paint, Surface};
use akimbo_life::Build;
use akimbo_life::catalogue::KindId;
use akimbo_life::lot::{HALF_WALL, Wall, extent};
use akimbo_render::{OVER_FLOOR, Piece};
use akimbo_stage::scenery::WALL_HEIGHT;
use glam::{Affine3A, IVec2, Quat, Vec2, Vec3, Vec4};

use crate::live::game::Game;
use crate::live::play::tint;
use crate::live::upright;
use crate::theme;

static CUBE: LazyLock<Arc<Surface>> =
    LazyLock::new(|| Arc::new(Surface::block(Vec3::ONE, 0.0, Paint::matt([255; 3]))));

/// Green if the change `is_allowed`, and red if not.
pub(super) fn pieces(build: &Build, is_allowed: bool, game: &mut Game) -> Vec<Piece> {
    let colour = tint(if is_allowed { theme::GOOD } else { theme::FAULT });
    let mut furniture = |kind: KindId, at: IVec2, turn: u8| {
        let kind = &game.world.catalogue[kind];
        let corners = [at, at + extent(kind, turn)];
        let middle = corners[0].as_vec2().midpoint(corners[1].as_vec2());
        let place = upright(Vec3::new(middle.x, 0.04, middle.y), f32::from(turn) * FRAC_PI_2, 1.0);
        let piece = Piece::new(&game.stage.scenery.models.of(kind).still, place);
        let tint = if is_allowed { Vec4::ONE } else { colour };
        vec![
            slab(corners, 0.0, OVER_FLOOR, colour),
            Piece { tint, highlight: 0.4, casts_shadow: false, ..piece },
        ]
    };
    match *build {
        Build::Buy { kind, at, turn } => furniture(kind, at, turn),
        Build::Move { object, at, turn } => {
            game.world.lot.object(object).map_or_else(Vec::new, |held| furniture(held.kind, at, turn))
        }
        Build::Floor { corners, .. } => vec![slab(corners, 0.0, OVER_FLOOR, colour)],
        Build::Wall { corners, wall } => {
            let colour = if wall.is_none() { tint(theme::GOLD) } else { colour };
            let height = if wall == Some(Wall::Door) { 2.15 } else { WALL_HEIGHT };
            vec![slab(corners, HALF_WALL + 0.02, height, colour)]
        }
        Build::All(ref builds) => builds.iter().flat_map(|build| pieces(build, is_allowed, game)).collect(),
        Build::Sell(_) => Vec::new(),
    }
}

/// A translucent box on the floor between two corners, grown by `margin`.
fn slab(corners: [IVec2; 2], margin: f32, height: f32, colour: Vec4) -> Piece {
    let [a, b] = corners.map(|corner| corner.as_vec2());
    let (size, middle): (Vec2, _) = ((b - a).abs() + 2.0 * margin, a.midpoint(b));
    let place = Affine3A::from_scale_rotation_translation(
        Vec3::new(size.x, height, size.y),
        Quat::IDENTITY,
        Vec3::new(middle.x, 0.0, middle.y),
    );
    Piece::sign(&CUBE, place, colour.with_w(0.55))
}
