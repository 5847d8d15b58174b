//! What is under the pointer.

use akimbo_core::body::Ray;
use akimbo_core::formats::model::Model;
use akimbo_life::Target;
use akimbo_life::catalogue::Form;
use akimbo_life::lot::ObjectId;
use akimbo_stage::scenery::placement;
use egui::Pos2;
use glam::{Affine3A, Vec3, Vec3Swizzles};

use super::game::Game;
use crate::Pane;

/// Metres round a loose thing within which it counts as hit, as it may be only a few pixels wide.
const SMALL: f32 = 0.2;

impl Game {
    /// The nearest Sim or object, or else the floor.
    pub fn pick(&mut self, pane: &Pane, at: Pos2) -> Option<Target> {
        let ray = pane.ray(at);
        let sims = self.stage.animator.sims().filter_map(|sim| {
            let radius = self.world.sim(sim.id)?.person.physique.radius;
            let (feet, crown) = (Vec3::from(sim.figure.placement.translation), sim.head - Vec3::Y * 0.2);
            let beads = (1..=6).filter_map(|step| passes(ray, feet.lerp(crown, step as f32 / 6.0), radius));
            Some((beads.reduce(f32::min)?, Target::Sim(sim.id)))
        });
        let mut hits: Vec<_> = sims.collect();
        hits.extend(self.pick_object(ray).map(|(distance, id)| (distance, Target::Object(id))));
        let nearest = hits.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.map(|(_, target)| target).or_else(|| {
            pane.floor(at)
                .map(|point| point.xz())
                .filter(|point| self.world.lot.index(point.floor().as_ivec2()).is_some())
                .map(Target::Spot)
        })
    }

    /// The nearest object, and how far along the ray it is.
    pub fn pick_object(&mut self, ray: Ray) -> Option<(f32, ObjectId)> {
        let Self { world, stage, .. } = self;
        let hits = world.lot.objects().iter().filter_map(|object| {
            let (kind, place) =
                (&world.catalogue[object.kind], stage.animator.shift(object.id) * placement(world, object));
            let origin = place.translation.into();
            let small = passes(ray, origin, SMALL).filter(|_| kind.form == Form::Loose);
            // Most objects are nowhere near the ray.
            passes(ray, origin + Vec3::Y, 2.5 + f32::from(kind.size[0].max(kind.size[1])) / 2.0)?;
            Some((small.or_else(|| strikes(ray, &stage.scenery.models.of(kind), place))?, object.id))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

/// How far along the ray a ball begins, roughly, if the ray passes through it.
fn passes(ray: Ray, centre: Vec3, radius: f32) -> Option<f32> {
    let along = (centre - ray.origin).dot(ray.direction);
    ((ray.origin + ray.direction * along).distance(centre) < radius).then_some(along - radius)
}

fn strikes(ray: Ray, model: &Model, place: Affine3A) -> Option<f32> {
    let back = place.inverse();
    let ray =
        Ray { origin: back.transform_point3(ray.origin), direction: back.transform_vector3(ray.direction) };
    let [least, most] = model.still.extent();
    passes(ray, least.midpoint(most), least.distance(most) / 2.0)?;
    model.triangles().filter_map(|triangle| Some(ray.hit(triangle)?.distance)).reduce(f32::min)
}
