//! What floats over the house for the player: thoughts, speech, and the marks of calls and jobs. Each is put where it
//! hides no Sim.

use std::sync::Arc;

use akimbo_core::formats::model::Model;
use akimbo_life::catalogue::Catalogue;
use akimbo_life::content::library;
use akimbo_life::layout::RoomId;
use akimbo_life::sim::{Picture, SimId};
use akimbo_life::world::World;
use akimbo_render::{Camera, Piece};
use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::builder::{placement, seconds};
use super::{Cutaway, Models, SceneryBuilder};
use crate::Animator;

/// A bubble's radius for each metre from the eye, so that it keeps its size on screen; and its least.
const RADIUS: (f32, f32) = (0.017, 0.18);
/// Signs are drawn this share of the way from the eye to their place, where nothing can hide them.
const NEARNESS: f32 = 0.12;
/// Ticks over which a bubble pops up, and away.
const POP: f32 = 2.5;
/// A bubble may stand so many of its radii to the right of what it rises from, in any of so many rows above that.
const ASIDE: [f32; 4] = [0.85, -0.85, 2.2, -2.2];
const ROWS: usize = 7;

struct Bubble {
    picture: Arc<Model>,
    /// What it rises from.
    over: Vec3,
    /// From 0 to 1.
    size: f32,
    crossed: bool,
    is_spoken: bool,
    sim: Option<SimId>,
}

impl Models {
    /// What stands for a thought.
    pub fn picture(&mut self, picture: Picture, catalogue: &Catalogue) -> Arc<Model> {
        match picture {
            Picture::Object(kind) => self.of(&catalogue[kind]),
            Picture::Sim(_) => self.get("speech"),
            Picture::Topic(topic) => self.get(&catalogue[topic].picture),
            Picture::Reply(rule) => self.get(catalogue[rule].shows.as_deref().unwrap_or("speech")),
            Picture::Motive(motive) => {
                let name = format!("motive-{}", catalogue.name(motive));
                let is_known = library().is_ok_and(|library| library.names().any(|known| known == name));
                self.get(if is_known { &name } else { "star" })
            }
        }
    }
}

/// A disc on the screen: the tangents of its angles right and up from the camera's axis, and of its radius.
#[derive(Clone, Copy)]
struct Disc {
    middle: Vec2,
    radius: f32,
}

impl Disc {
    fn seen(camera: Camera, point: Vec3, radius: f32) -> Self {
        let seen = camera.rotation().inverse() * (point - camera.eye());
        let depth = (-seen.z).max(0.1);
        Self { middle: seen.truncate() / depth, radius: radius / depth }
    }

    fn overlap(self, other: Self) -> f32 {
        (self.radius + other.radius - self.middle.distance(other.middle)).max(0.0)
    }

    /// The placement of a model of radius 1 that fills it, at a depth.
    fn placement(self, camera: Camera, depth: f32) -> Affine3A {
        let toward = self.middle.extend(-1.0);
        let turn = camera.rotation() * Quat::from_rotation_arc(Vec3::NEG_Z, toward.normalize());
        Affine3A::from_scale_rotation_translation(
            Vec3::splat(self.radius * depth),
            turn,
            camera.eye() + camera.rotation() * toward * depth,
        )
    }
}

impl Bubble {
    /// The first of its places that hides nothing, with that which it had `before` tried first; or else the one that
    /// hides least.
    fn perch(&self, camera: Camera, taken: &[Disc], before: Option<usize>) -> (usize, Disc) {
        let over = Disc::seen(camera, self.over, RADIUS.1);
        let radius = over.radius.max(RADIUS.0);
        let disc = |perch: usize| {
            let (row, aside) = (perch / ASIDE.len(), ASIDE[perch % ASIDE.len()]);
            Disc { middle: over.middle + Vec2::new(aside, 1.8 + 1.2 * row as f32) * radius, radius }
        };
        let hidden = |perch: usize| {
            taken
                .iter()
                .map(|other| other.overlap(Disc { radius: radius * 1.12, ..disc(perch) }))
                .sum::<f32>()
        };
        let perches = before.into_iter().chain(0..ROWS * ASIDE.len());
        let best = perches.min_by(|&a, &b| hidden(a).total_cmp(&hidden(b))).unwrap_or(0);
        (best, disc(best))
    }

    /// Of bubbles that overlap, that with the higher `rank` is behind. `time` rocks the picture.
    fn pieces(&self, camera: Camera, disc: Disc, rank: usize, time: f32, models: &mut Models) -> Vec<Piece> {
        let depth = NEARNESS * (1.0 + 0.08 * (rank % 32) as f32) * camera.eye().distance(self.over);
        let (over, size) = (Disc::seen(camera, self.over, 0.0).middle, self.size.max(0.01));
        let disc = Disc { middle: over.lerp(disc.middle, size), radius: disc.radius * size };
        let (place, down) = (disc.placement(camera, depth), (over - disc.middle) / disc.radius);
        let [least, most] = self.picture.still.extent();
        let turn = Quat::from_rotation_x(0.38) * Quat::from_rotation_y(0.2 * (1.7 * time).sin() - 0.35);
        // Flattened, so that it does not poke through the bubble's back.
        let picture = Affine3A::from_scale(Vec3::new(1.0, 1.0, 0.6) * 1.85 / least.distance(most).max(0.01))
            * Affine3A::from_quat(turn)
            * Affine3A::from_translation(-least.midpoint(most));
        let mut parts = vec![(Arc::clone(&self.picture), place * picture)];
        if self.is_spoken {
            let point = Affine3A::from_rotation_z(Vec2::NEG_Y.angle_to(down))
                * Affine3A::from_scale(Vec3::new(1.0, down.length(), 1.0));
            parts.extend([(models.get("speech-bubble"), place), (models.get("speech-tail"), place * point)]);
        } else {
            let puff = |(along, size): (f32, f32)| {
                let middle = down.normalize_or_zero() * (1.0 + (down.length() - 1.0) * along);
                place
                    * Affine3A::from_scale_rotation_translation(
                        Vec3::new(size, size, 1.0),
                        Quat::IDENTITY,
                        middle.extend(0.0),
                    )
            };
            parts.extend(
                [place, puff((0.35, 0.2)), puff((0.8, 0.12))].map(|place| (models.get("bubble"), place)),
            );
        }
        parts.extend(self.crossed.then(|| (models.get("cross"), place)));
        parts.iter().map(|(model, place)| Piece::sign(&model.still, *place, Vec4::ONE)).collect()
    }
}

impl SceneryBuilder {
    pub(crate) fn bubbles(
        &mut self,
        world: &World,
        animator: &Animator,
        between: f32,
        camera: Camera,
    ) -> Vec<Piece> {
        let (mut bubbles, time, models) = (Vec::new(), seconds(world, between), &mut self.models);
        let is_seen =
            |point: Vec2| self.cutaway != Cutaway::Roof || world.layout.room(point) == RoomId::OUTDOORS;
        for posed in animator.sims().filter(|posed| is_seen(posed.head.xz())) {
            let Some(sim) = world.sim(posed.id) else { continue };
            if let Some(thought) =
                sim.thought.filter(|thought| (thought.since..thought.until).contains(&world.tick))
            {
                let ticks = ((world.tick - thought.since + 1) as f32 + between)
                    .min((thought.until - world.tick) as f32 - between);
                let (picture, size) =
                    (models.picture(thought.picture, &world.catalogue), (ticks / POP).min(1.0).sqrt());
                let is_spoken = matches!(thought.picture, Picture::Topic(_) | Picture::Reply(_));
                bubbles.push(Bubble {
                    picture,
                    over: posed.head,
                    size,
                    crossed: thought.thwarted,
                    is_spoken,
                    sim: Some(sim.id),
                });
            } else if sim.phase.asleep {
                let (picture, size) = (models.get("snooze"), 0.7 + 0.05 * (2.0 * time).sin());
                bubbles.push(Bubble {
                    picture,
                    over: posed.head,
                    size,
                    crossed: false,
                    is_spoken: false,
                    sim: Some(sim.id),
                });
            }
        }
        for object in world.lot.objects().iter().filter(|object| is_seen(object.position)) {
            let kind = &world.catalogue[object.kind];
            let (name, size) = if kind.rings.is_some() && world.is_calling(object.id) {
                ("alert", 0.75 + 0.1 * (14.0 * time).sin())
            } else if world.jobs.iter().any(|job| job.choice.target.object() == Some(object.id)) {
                ("wrench", 0.6)
            } else {
                continue;
            };
            let over =
                placement(world, object).transform_point3(Vec3::Y * models.of(kind).still.extent()[1].y);
            bubbles.push(Bubble {
                picture: models.get(name),
                over,
                size,
                crossed: false,
                is_spoken: false,
                sim: None,
            });
        }
        let mut taken: Vec<Disc> =
            animator.bulk().map(|(point, radius)| Disc::seen(camera, point, radius)).collect();
        let (before, mut pieces) = (std::mem::take(&mut self.perches), Vec::new());
        for (rank, bubble) in bubbles.iter().enumerate() {
            let (perch, disc) =
                bubble.perch(camera, &taken, bubble.sim.and_then(|id| before.get(&id).copied()));
            self.perches.extend(bubble.sim.map(|id| (id, perch)));
            taken.push(disc);
            pieces.extend(bubble.pieces(camera, disc, rank, time, models));
        }
        pieces
    }
}
