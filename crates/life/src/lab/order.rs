//! Every change that a user can make to a scene.

use std::mem::discriminant;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::heist::Errand;
use super::sight::Sight;
use crate::think::{Design, Drive, Kind, Settings};
use crate::time::Tick;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Order {
    // To a brain.
    Brain(Kind),
    Brake(bool),
    Inertia(f32),
    Wander(f32),
    /// Retunes the need of the same name.
    Drive(Drive),

    // At home.
    /// Switches a need on or off.
    Need(String, bool),
    /// Sets a need's level.
    Level(String, f32),

    // In the heist.
    FightCost(u32),
    Cover([f32; 5]),
    /// Takes the hero over, or hands it back to its planner.
    Play(bool),
    Hero(Errand),

    // To the survivor's enemies.
    Patrol([Vec2; 2]),
    Dismiss(u32),
    Sight(Sight),
    Timeout(Tick),

    // To the pet.
    Press(String),
}

impl Order {
    /// Whether its numbers are in range. Orders arrive in share codes, so this is asked of each.
    pub fn is_sane(&self) -> bool {
        let is_near = |point: &Vec2| point.abs().cmplt(Vec2::splat(1000.0)).all();
        match self {
            Self::Level(_, level) => (0.0..=100.0).contains(level),
            Self::Cover(weights) => weights.iter().all(|weight| (0.0..=100.0).contains(weight)),
            Self::Hero(Errand::Walk(to) | Errand::Run(to) | Errand::Throw(to)) => is_near(to),
            Self::Patrol(ends) => ends.iter().all(is_near),
            Self::Sight(sight) => sight.is_sane(),
            _ => true,
        }
    }

    /// Whether it sets up the scene, and so is kept when the scene starts again.
    pub fn is_setting(&self) -> bool {
        !matches!(self, Self::Level(..) | Self::Hero(_) | Self::Press(_))
    }

    /// Whether it leaves nothing of an earlier order of the same tick, as when a slider is dragged.
    pub fn replaces(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::Drive(new), Self::Drive(old)) => new.name == old.name,
            (Self::Need(new, _), Self::Need(old, _)) | (Self::Level(new, _), Self::Level(old, _)) => {
                new == old
            }
            (Self::Patrol(_) | Self::Dismiss(_) | Self::Press(_), _) => false,
            _ => discriminant(self) == discriminant(earlier),
        }
    }

    /// The brain as this order leaves it. There is none if it is not an order to a brain, or makes nonsense.
    pub(super) fn tune(&self, settings: &Settings) -> Option<Design> {
        let mut settings = settings.clone();
        match self {
            Self::Brain(kind) => settings.kind = *kind,
            Self::Brake(is_on) => settings.brake = *is_on,
            Self::Inertia(points) => settings.inertia = *points,
            Self::Wander(points) => settings.wander = *points,
            Self::Drive(drive) => {
                *settings.needs.iter_mut().find(|need| need.name == drive.name)? = drive.clone()
            }
            _ => return None,
        }
        settings.try_into().ok()
    }
}
