//! Build mode: changing the lot while Sims live on it.

use std::sync::Arc;

use akimbo_core::{Error, Result};
use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::edit::Edit;
use super::layout::Layout;
use super::place::ring;
use super::{Lot, ObjectId, Wall, no_such_object};
use crate::act::items;
use crate::catalogue::{Catalogue, Form, KindId};
use crate::{PhaseKind, Sim, SimId, State, Venue};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Build {
    /// Between two corners of one grid line. `None` pulls it down.
    Wall {
        corners: [IVec2; 2],
        wall: Option<Wall>,
    },
    /// Between two opposite corners. `None` leaves bare ground.
    Floor {
        corners: [IVec2; 2],
        finish: Option<Arc<str>>,
    },
    /// `at` is the tile with the least X and Z that it will cover.
    Buy {
        kind: KindId,
        at: IVec2,
        turn: u8,
    },
    Move {
        object: ObjectId,
        at: IVec2,
        turn: u8,
    },
    Sell(ObjectId),
    /// All of them or none, as one step to undo.
    All(Vec<Build>),
}

impl Build {
    /// Changes a lot, and returns the cost.
    fn change(&self, lot: &mut Lot, catalogue: &Catalogue) -> Result<i64> {
        let prices = &catalogue.tuning.prices;
        Ok(match *self {
            Self::Wall { corners, wall } => {
                let price = wall.map_or(0, |wall| match wall {
                    Wall::Plain => prices.wall,
                    Wall::Door => prices.door,
                    Wall::Window => prices.window,
                });
                i64::from(lot.draw_wall(corners, wall, catalogue)?) * i64::from(price)
            }
            Self::Floor { corners, ref finish } => {
                i64::from(lot.lay_floor(corners, finish.clone())?)
                    * i64::from(finish.as_ref().map_or(0, |_| prices.floor))
            }
            Self::Buy { kind, .. } if catalogue[kind].category.is_none() => {
                return Err(Error::new(
                    format!("{} is not for sale", catalogue[kind].label),
                    "choose another object",
                ));
            }
            Self::Buy { kind, at, turn } => {
                lot.furnish(kind, at, turn, catalogue).map(|_| catalogue[kind].price.into())?
            }
            Self::Move { object, at, turn } => lot.shift(object, at, turn, catalogue).map(|()| 0)?,
            Self::All(ref builds) => {
                builds.iter().map(|build| build.change(lot, catalogue)).sum::<Result<_>>()?
            }
            Self::Sell(object) => {
                let kind = &catalogue[lot.remove(object).ok_or_else(no_such_object)?.kind];
                if !kind.is_furniture() {
                    return Err(Error::new(
                        format!("{} cannot be sold", kind.label),
                        "have a Sim clear it away",
                    ));
                }
                -((kind.price as f32 * prices.resale.0) as i64)
            }
        })
    }
}

impl State {
    /// What a change would cost, or why it cannot be made. A sale costs less than nothing.
    pub fn quote(&self, build: &Build) -> Result<i64> {
        self.plan(build).map(|(cost, _)| cost)
    }

    fn plan(&self, build: &Build) -> Result<(i64, Lot)> {
        if self.venue != Venue::Home {
            return Err(Error::new("this lot is not the household's", "go home to build"));
        }
        let mut lot = self.lot.clone();
        let cost = build.change(&mut lot, &self.catalogue)?;
        self.afford(cost).map(|()| (cost, lot))
    }

    fn afford(&self, cost: i64) -> Result<()> {
        if cost > self.funds.max(0) {
            let cause = format!("that costs §{cost}, and there is only §{}", self.funds);
            return Err(Error::new(cause, "earn more, or sell something"));
        }
        Ok(())
    }
}

pub(crate) fn build(state: &mut State, build: &Build) -> Result<()> {
    let (cost, lot) = state.plan(build)?;
    let undo = make(state, &Edit::between(&state.lot, &lot, cost))?;
    if !undo.is_empty() {
        state.edits.record(undo, state.tick);
    }
    Ok(())
}

pub(crate) fn undo(state: &mut State) -> Result<()> {
    let nothing = || Error::new("there is nothing to undo", "sell it, or pull it down");
    let (tick, edit) = state.edits.undo.last().cloned().ok_or_else(nothing)?;
    let redo = make(state, &edit)?;
    state.edits.undo.pop();
    state.edits.redo.push((tick, redo));
    Ok(())
}

pub(crate) fn redo(state: &mut State) -> Result<()> {
    let nothing = || Error::new("there is nothing to redo", "make the change again");
    let (tick, edit) = state.edits.redo.last().cloned().ok_or_else(nothing)?;
    let undo = make(state, &edit)?;
    state.edits.redo.pop();
    state.edits.undo.push((tick, undo));
    Ok(())
}

/// Makes an edit while Sims live on the lot, and returns the one that would take it back.
fn make(state: &mut State, edit: &Edit) -> Result<Edit> {
    state.afford(edit.cost)?;
    let mut lot = state.lot.clone();
    edit.apply(&mut lot);
    let (layout, back) = (Layout::new(&lot, &state.catalogue), Edit::between(&lot, &state.lot, -edit.cost));
    if let Some(sim) = state.present().find(|sim| refuge(sim, &state.layout, &layout).is_none()) {
        return Err(Error::new(format!("{} is in the way", sim.name()), "wait, or choose another spot"));
    }
    // Those who are disturbed may drop things.
    edit.reserve(&mut state.lot);
    for (object, after) in &edit.objects {
        match after {
            Some(_) => items::evict(state, *object, None),
            None => items::take_away(state, *object, None),
        }
    }
    edit.apply(&mut state.lot);
    state.funds -= edit.cost;
    if edit.moves_anything() {
        adopt(state, layout);
    }
    Ok(back)
}

/// Removes any object, furniture too, for no money.
pub(crate) fn demolish(state: &mut State, object: ObjectId, by: Option<SimId>) {
    let was_furniture =
        state.lot.object(object).is_some_and(|object| state.catalogue[object.kind].is_furniture());
    items::take_away(state, object, by);
    if was_furniture {
        state.edits = Default::default();
        adopt(state, Layout::new(&state.lot, &state.catalogue));
    }
}

/// Where a Sim can stand in a new layout: where it is, or a step or two off through no wall, old or new.
fn refuge(sim: &Sim, old: &Layout, new: &Layout) -> Option<Vec2> {
    let (from, radius) = (sim.position, sim.person.physique.radius);
    let around = [0.4, 0.8, 1.2, 1.6].into_iter().flat_map(|metres| ring(from, metres));
    let clear = around.filter(|&point| new.mesh(radius).contains(point) && new.is_open(from, point));
    new.footing(from, radius, 1.0).into_iter().chain(clear).find(|&point| old.is_open(from, point))
}

/// Sims step out of what now covers them and plan their way again, and things that have lost their table fall to
/// the floor.
fn adopt(State { sims, lot, layout, catalogue, tick, .. }: &mut State, new: Layout) {
    for sim in sims.iter_mut().filter(|sim| sim.is_here()) {
        sim.position = refuge(sim, layout, &new).unwrap_or(sim.position);
        let Some(act) = &mut sim.act else { continue };
        act.claim = None;
        if act.errand.take().is_some() && sim.phase.kind == PhaseKind::Walk {
            sim.interrupt(*tick);
        }
    }
    *layout = Arc::new(new);
    let top = |position: Vec2| {
        let mut under =
            lot.furniture(catalogue).filter(|(object, kind)| object.bounds(kind).contains(position));
        under.find_map(|(_, kind)| kind.surface).map_or(0.0, |height| height.0)
    };
    let loose = lot
        .objects()
        .iter()
        .filter(|object| catalogue[object.kind].form == Form::Loose && object.height > 0.0);
    for (id, height) in loose.map(|object| (object.id, top(object.position))).collect::<Vec<_>>() {
        lot.object_mut(id).into_iter().for_each(|object| object.height = height);
    }
}
