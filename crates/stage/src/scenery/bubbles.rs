//! What floats over the house for the player: thought bubbles, and the marks of calls and jobs.

use std::sync::Arc;

use akimbo_core::formats::model::Model;
use akimbo_life::catalogue::Catalogue;
use akimbo_life::content::library;
use akimbo_life::sim::Picture;
use akimbo_life::world::World;
use akimbo_render::{Camera, Piece};
use glam::{Affine3A, Quat, Vec3, Vec4};

use super::builder::{placement, seconds};
use super::{Models, SceneryBuilder};
use crate::Animator;

/// A bubble's radius for each metre from the eye, so that it keeps its size on screen; and its least.
const RADIUS: (f32, f32) = (0.017, 0.18);
/// Signs are drawn this share of the way from the eye to their place, where nothing can hide them.
const NEARNESS: f32 = 0.12;
/// Ticks over which a bubble pops up, and away.
const POP: f32 = 2.5;

struct Bubble {
    picture: Arc<Model>,
    /// What it rises from.
    over: Vec3,
    /// From 0 to 1.
    size: f32,
    crossed: bool,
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

impl Bubble {
    /// Of bubbles that overlap, that with the higher `rank` is behind. `time` rocks the picture.
    fn pieces(&self, camera: Camera, rank: usize, time: f32, models: &mut Models) -> Vec<Piece> {
        let (eye, rotation) = (camera.eye(), camera.rotation());
        let radius = (RADIUS.0 * eye.distance(self.over)).max(RADIUS.1) * self.size.max(0.01);
        let middle = self.over + rotation * Vec3::new(0.85, 1.8, 0.0) * radius;
        let share = NEARNESS * (1.0 + 0.08 * (rank % 32) as f32);
        let towards = (eye - middle).normalize();
        let place = Affine3A::from_scale_rotation_translation(
            Vec3::splat(radius * share),
            Quat::from_rotation_arc(rotation * Vec3::Z, towards) * rotation,
            eye.lerp(middle, share),
        );
        let [least, most] = self.picture.still.extent();
        let turn = Quat::from_rotation_x(0.38) * Quat::from_rotation_y(0.2 * (1.7 * time).sin() - 0.35);
        // Flattened, so that it does not poke through the bubble's back.
        let picture = Affine3A::from_scale(Vec3::new(1.0, 1.0, 0.6) * 1.85 / least.distance(most).max(0.01))
            * Affine3A::from_quat(turn)
            * Affine3A::from_translation(-least.midpoint(most));
        let mut parts = vec![(models.get("bubble"), place), (Arc::clone(&self.picture), place * picture)];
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
        for posed in animator.sims() {
            let Some(sim) = world.sim(posed.id) else { continue };
            if let Some(thought) =
                sim.thought.filter(|thought| (thought.since..thought.until).contains(&world.tick))
            {
                let ticks = ((world.tick - thought.since + 1) as f32 + between)
                    .min((thought.until - world.tick) as f32 - between);
                let (picture, size) =
                    (models.picture(thought.picture, &world.catalogue), (ticks / POP).min(1.0).sqrt());
                bubbles.push(Bubble { picture, over: posed.head, size, crossed: thought.thwarted });
            } else if sim.phase.asleep {
                let (picture, size) = (models.get("snooze"), 0.7 + 0.05 * (2.0 * time).sin());
                bubbles.push(Bubble { picture, over: posed.head, size, crossed: false });
            }
        }
        for object in world.lot.objects() {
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
            bubbles.push(Bubble { picture: models.get(name), over, size, crossed: false });
        }
        bubbles
            .iter()
            .enumerate()
            .flat_map(|(rank, bubble)| bubble.pieces(camera, rank, time, models))
            .collect()
    }
}
