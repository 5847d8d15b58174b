//! Build mode: tools that turn clicks and drags into changes of the lot, each shown as a ghost with its price.

mod ghost;
mod shop;

use std::sync::Arc;

use akimbo_core::Result;
use akimbo_life::catalogue::{KindId, RoomPlanId};
use akimbo_life::layout::RoomId;
use akimbo_life::lot::{Axis, Edge, Lot, ObjectId, Wall, extent};
use akimbo_life::{Build, Command, Target};
use akimbo_render::Piece;
use egui::{Color32, Key, PointerButton};
use glam::{IVec2, Vec2, Vec3Swizzles};

use super::game::Game;
use super::play::highlight;
use crate::{Pane, Studio, theme, widgets};

#[derive(Debug, Clone, Default, PartialEq)]
enum Tool {
    /// Picks furniture up.
    #[default]
    Hand,
    Carry(ObjectId),
    Buy(KindId),
    Sell,
    /// `None` pulls walls down.
    Wall(Option<Wall>),
    /// Four walls.
    Room,
    /// `None` takes floors up.
    Floor(Option<Arc<str>>),
    Furnish(RoomPlanId),
}

/// What auto-furnish was asked: the plan, the room, the attempt, and how many commands the world had had.
type FurnishRequest = (RoomPlanId, RoomId, u64, usize);

#[derive(Default)]
pub(super) struct Builder {
    tool: Tool,
    /// Quarter turns of what is being placed.
    turn: u8,
    /// The point of the floor at which the button went down.
    anchor: Option<Vec2>,
    /// The shop's shelf. Without one, all show.
    shelf: Option<String>,
    /// Seeds auto-furnish.
    attempt: u64,
    proposal: Option<(FurnishRequest, Result<Vec<Build>>)>,
}

impl Builder {
    /// Whether its tool takes the left button's drags.
    pub fn drags(&self) -> bool {
        matches!(self.tool, Tool::Wall(_) | Tool::Room | Tool::Floor(_))
    }

    /// Does what the mouse and keys ask. Adds its ghosts to `signs`, and returns a caption for the pointer.
    pub fn work(
        &mut self,
        pane: &Pane,
        game: &mut Game,
        studio: &mut Studio,
        signs: &mut Vec<Piece>,
    ) -> Option<(String, Color32)> {
        let response = &pane.response;
        studio.messages.hint(self.hint());
        self.take_keys(pane, game, studio);
        let at = pane.pointer()?;
        let point = pane.floor(at)?.xz();
        let is_released = response.clicked()
            || (self.drags() && response.drag_stopped_by(PointerButton::Primary) && self.anchor.is_some());
        if !response.ctx.input(|input| input.pointer.primary_down()) && !is_released {
            self.anchor = None;
        } else if response.ctx.input(|input| input.pointer.primary_pressed() && !input.modifiers.alt) {
            self.anchor = Some(point);
        }

        let mut builds = self.builds(self.anchor.unwrap_or(point), point, game);
        if matches!(self.tool, Tool::Hand | Tool::Sell) {
            let object = game.pick_object(pane.ray(at)).and_then(|(_, id)| game.world.lot.object(id))?;
            let (id, turn, kind) = (object.id, object.turn, &game.world.catalogue[object.kind]);
            let name = kind.is_furniture().then(|| widgets::capitalised(&kind.label))?;
            signs.extend(highlight(game, Target::Object(id)));
            if self.tool == Tool::Hand {
                (self.tool, self.turn) =
                    if is_released { (Tool::Carry(id), turn) } else { (Tool::Hand, self.turn) };
                return Some((name, theme::TEXT));
            }
            builds.push(Build::Sell(id));
        }
        if let Tool::Furnish(plan) = self.tool {
            match self.propose(plan, point, game) {
                Ok(proposed) => builds.clone_from(proposed),
                Err(error) => return Some((widgets::capitalised(error.cause()), theme::FAULT)),
            }
        }
        let build = Build::All(builds);
        let quote = game.world.quote(&build);
        signs.extend(ghost::pieces(&build, quote.is_ok(), game));
        if is_released
            && quote.is_ok()
            && game.apply(Command::Build(build), studio)
            && matches!(self.tool, Tool::Carry(_))
        {
            self.tool = Tool::Hand;
        }
        match quote {
            Ok(0) => None,
            Ok(cost @ 1..) => Some((format!("§{cost}"), theme::TEXT)),
            Ok(refund) => Some((format!("+§{}", -refund), theme::GOOD)),
            Err(error) => Some((widgets::capitalised(error.cause()), theme::FAULT)),
        }
    }

    /// A layout is searched for once, and holds while the pointer stays in its room.
    fn propose(&mut self, plan: RoomPlanId, point: Vec2, game: &Game) -> &Result<Vec<Build>> {
        let world = &game.world;
        let request = (plan, world.layout.room(point), self.attempt, world.history.len());
        self.proposal.take_if(|(old, _)| *old != request);
        let search = || (request, world.furnishing(plan, point.floor().as_ivec2(), self.attempt));
        &self.proposal.get_or_insert_with(search).1
    }

    fn hint(&self) -> &'static str {
        match self.tool {
            Tool::Hand => "Click furniture to pick it up  ·  Drag to pan  ·  Right-drag to orbit",
            Tool::Carry(_) => {
                "Click to put it down  ·  R or right-click turns it  ·  Delete sells it  ·  Escape puts it back"
            }
            Tool::Buy(_) => "Click to buy  ·  R or right-click turns it  ·  Escape stops",
            Tool::Furnish(_) => {
                "Point at a room, and click to buy  ·  R tries another layout  ·  Escape stops"
            }
            Tool::Sell => "Click furniture to sell it  ·  Escape stops",
            Tool::Wall(_) => {
                "Click one edge, or drag along a grid line  ·  Middle-drag to pan  ·  Escape stops"
            }
            Tool::Room | Tool::Floor(_) => {
                "Drag from corner to corner  ·  Middle-drag to pan  ·  Escape stops"
            }
        }
    }

    fn take_keys(&mut self, pane: &Pane, game: &mut Game, studio: &mut Studio) {
        let ctx = &pane.response.ctx;
        let pressed = |key| !ctx.egui_wants_keyboard_input() && ctx.input(|input| input.key_pressed(key));
        if pressed(Key::R) || pane.response.secondary_clicked() {
            (self.turn, self.attempt) = ((self.turn + 1) % 4, self.attempt + 1);
        }
        if let Tool::Carry(id) = self.tool
            && (game.world.lot.object(id).is_none()
                || (pressed(Key::Delete) && game.apply(Command::Build(Build::Sell(id)), studio)))
        {
            self.tool = Tool::Hand;
        }
        if pressed(Key::Escape) {
            (self.tool, self.anchor) = (Tool::Hand, None);
        }
    }

    /// What a drag between two points of the floor would do.
    fn builds(&self, from: Vec2, to: Vec2, game: &Game) -> Vec<Build> {
        let (lot, turn) = (&game.world.lot, self.turn);
        let corner = |point: Vec2| point.round().as_ivec2().clamp(IVec2::ZERO, lot.size);
        let tile = |point: Vec2| point.floor().as_ivec2().clamp(IVec2::ZERO, lot.size - 1);
        let first_tile = |kind: KindId| {
            (to - extent(&game.world.catalogue[kind], turn).as_vec2() / 2.0).round().as_ivec2()
        };
        let (min, max) = (tile(from.min(to)), tile(from.max(to)) + 1);
        match self.tool {
            Tool::Hand | Tool::Sell | Tool::Furnish(_) => Vec::new(),
            Tool::Buy(kind) => vec![Build::Buy { kind, at: first_tile(kind), turn }],
            Tool::Carry(object) => Vec::from_iter(lot.object(object).map(|held| Build::Move {
                object,
                at: first_tile(held.kind),
                turn,
            })),
            Tool::Floor(ref finish) => vec![Build::Floor { corners: [min, max], finish: finish.clone() }],
            Tool::Room => room(lot, min, max),
            Tool::Wall(wall) if from.distance(to) < 0.6 || corner(from) == corner(to) => {
                vec![Build::Wall { corners: nearest_edge(to, lot), wall }]
            }
            Tool::Wall(wall) => {
                let step = corner(to) - corner(from);
                let step = if step.x.abs() > step.y.abs() { step.with_y(0) } else { step.with_x(0) };
                vec![Build::Wall { corners: [corner(from), corner(from) + step], wall }]
            }
        }
    }
}

fn nearest_edge(point: Vec2, lot: &Lot) -> [IVec2; 2] {
    let off = (point - point.round()).abs();
    let along = if off.y < off.x { IVec2::X } else { IVec2::Y };
    let start = (point - along.as_vec2() / 2.0).round().as_ivec2().clamp(IVec2::ZERO, lot.size - along);
    [start, start + along]
}

/// A wall for each bare metre round a rectangle, so that the doors and windows on its line stay.
fn room(lot: &Lot, min: IVec2, max: IVec2) -> Vec<Build> {
    let sides = [(Axis::X, min, max.x - min.x), (Axis::X, min.with_y(max.y), max.x - min.x)];
    let sides =
        sides.into_iter().chain([min, min.with_x(max.x)].map(|start| (Axis::Z, start, max.y - min.y)));
    let mut runs: Vec<[IVec2; 2]> = Vec::new();
    for (along, start, length) in sides {
        let step = if along == Axis::X { IVec2::X } else { IVec2::Y };
        let edges: Vec<_> =
            (0..length).map(|metre| Edge { along, corner: (start + step * metre).into() }).collect();
        let bare = edges.split(|&edge| lot.wall(edge).is_some());
        runs.extend(bare.filter_map(|run| Some([run.first()?.ends()[0], run.last()?.ends()[1]])));
    }
    runs.into_iter().map(|corners| Build::Wall { corners, wall: Some(Wall::Plain) }).collect()
}
