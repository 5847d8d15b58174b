use std::sync::Arc;

use akimbo_core::TailoringCache;
use akimbo_stage::scenery::{Daylight, Scenery};
use glam::Affine3A;
use image::RgbaImage;

use super::shaping::SHAPE_BYTES;
use super::*;
use crate::{Actor, Canvas, Scene};

const SIZE: UVec2 = UVec2::new(320, 320);

struct Trial {
    renderer: Renderer,
    park: Park,
    throng: Throng,
}

impl Trial {
    fn new(count: usize) -> Self {
        let renderer = Renderer::headless().unwrap();
        let park = Park::new(count, 5, TailoringCache::with_spawner(0, drop), || {}).unwrap();
        Self { throng: Throng::new(&renderer, &park).unwrap(), renderer, park }
    }

    fn at(&self, visitor: usize, distance: f32) -> Camera {
        let [at, facing] = self.park.mark(visitor);
        Camera {
            target: Vec3::new(at.x, 0.9, at.y),
            yaw: facing.x.atan2(facing.y) + 0.5,
            pitch: 0.3,
            distance,
        }
    }

    /// Of the visitors that are `chosen`, on a blank ground.
    fn picture(&mut self, camera: Camera, chosen: impl Fn(usize) -> bool) -> RgbaImage {
        self.throng.cull(&self.park, camera, SIZE, Quality::BEST);
        self.throng.sights.retain(|sight| chosen(sight.visitor));
        self.park.pose(&self.throng.sights);
        let (mut canvas, crowd) = (Canvas::default(), Some((&mut self.throng, &self.park)));
        canvas
            .draw_crowded(&mut self.renderer, &scene(camera, Vec::new()), crowd, SIZE, Quality::BEST)
            .unwrap();
        canvas.read(&mut self.renderer, &[]).unwrap()
    }

    /// The positions that the GPU has worked out for the only visitor that it holds.
    fn shape(&self) -> Vec<Vec3> {
        let (gpu, visitor) = (&self.renderer.gpu, self.throng.sights[0].visitor);
        let size = SHAPE_BYTES
            * u64::from(self.throng.patterns.all[self.throng.patterns.worn[visitor]].levels[0].vertices);
        let usage = BufferUsages::COPY_DST | BufferUsages::MAP_READ;
        let copy = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        });
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(&self.throng.shaper.shapes, 0, &copy, 0, size);
        gpu.queue.submit([encoder.finish()]);
        copy.map_async(wgpu::MapMode::Read, .., drop);
        gpu.wait().unwrap();
        let shapes: Vec<[i16; 6]> = bytemuck::pod_collect_to_vec(&copy.get_mapped_range(..).unwrap());
        shapes
            .iter()
            .map(|shape| Vec3::from_array([0, 1, 2].map(|axis| shape[axis].into())) * 3.0 / 32767.0)
            .collect()
    }
}

fn scene(camera: Camera, actors: Vec<Actor>) -> Scene {
    let scenery = Arc::new(Scenery::bare(Vec::new(), [255, 0, 255]));
    Scene { camera, daylight: Daylight::at(11.0), scenery, actors, props: Vec::new() }
}

#[test]
fn the_gpu_gives_each_visitor_the_shape_that_its_body_has() {
    let (mut trial, mut errors) = (Trial::new(24), Vec::new());
    for visitor in 0..24 {
        trial.picture(trial.at(visitor, 3.0), |other| other == visitor);
        let meshes = trial.park.visitors[visitor].body.meshes();
        let exact: Vec<Vec3> = meshes.iter().flat_map(|shaped| shaped.positions.iter().copied()).collect();
        let error =
            |at: &Vec3| exact.iter().map(|exact| exact.distance_squared(*at)).fold(1.0, f32::min).sqrt();
        errors.extend(trial.shape().iter().step_by(23).map(error));
    }
    errors.sort_by(f32::total_cmp);
    let [median, most, worst] =
        [0.5, 0.99, 1.0].map(|share| 1e3 * errors[((errors.len() - 1) as f32 * share) as usize]);
    println!("from the exact mesh: a median of {median} mm, 99% within {most}, and the worst {worst}");
    assert!(median < 0.2 && most < 5.0);
}

#[test]
fn a_visitor_looks_as_it_does_when_drawn_the_plain_way_near_and_far() {
    let mut trial = Trial::new(6);
    for (visitor, distance) in (0..6).zip([4.5, 4.5, 9.0, 9.0, 20.0, 40.0]) {
        let camera = trial.at(visitor, distance);
        // Posed finely first, so that the plain way has every joint.
        trial.park.pose(&[Sight { visitor, pixels: 130.0, is_framed: true }]);
        let (rows, body) =
            (trial.park.visitors[visitor].skinning.rows.clone(), trial.park.visitors[visitor].body.clone());
        let crowded = trial.picture(camera, |other| other == visitor);

        let matrix = |joint: usize| {
            let [x, y, z] = [0, 1, 2].map(|row| rows[3 * trial.park.order.places(joint as u16)[0] + row]);
            Affine3A::from_mat4(glam::Mat4::from_cols(x, y, z, Vec4::W).transpose())
        };
        let palette: Vec<Affine3A> = (0..body.skeleton().len()).map(matrix).collect();
        let weights: &[f32] = bytemuck::cast_slice(&rows[trial.park.order.first_morph_row()..]);
        let weight =
            |name: &str| weights[body.character().morph_names().position(|known| known == name).unwrap()];
        let morphs: Vec<f32> = body
            .meshes()
            .iter()
            .flat_map(|shaped| &shaped.mesh.morphs)
            .map(|morph| weight(&morph.name))
            .collect();
        let [at, facing] = trial.park.mark(visitor);
        let turn = glam::Quat::from_rotation_y(facing.x.atan2(facing.y));
        let placement = Affine3A::from_rotation_translation(turn, Vec3::new(at.x, 0.0, at.y));
        let actors = vec![Actor { body: &body, palette: &palette, morphs: &morphs, placement }];
        let plain = Canvas::default()
            .image(&mut trial.renderer, &scene(camera, actors), SIZE, Quality::BEST)
            .unwrap();

        let covered = plain.pixels().filter(|pixel| pixel[1] > 0).count();
        let differs = |(a, b): &(&image::Rgba<u8>, &image::Rgba<u8>)| {
            (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 70)
        };
        let different = plain.pixels().zip(crowded.pixels()).filter(differs).count();
        println!("at {distance} m, {different} of {covered} pixels differ");
        assert!(covered > 100 && different * 20 < covered);
    }
}

#[test]
fn culling_drops_only_what_cannot_be_seen_and_distance_drops_triangles() {
    let mut trial = Trial::new(60);
    let camera = trial.at(0, 14.0);
    let culled = trial.picture(camera, |_| true);
    let (seen, near) = (trial.throng.sights.clone(), trial.throng.drawn);
    assert!((2..45).contains(&seen.len()), "{}", seen.len());

    let sight = |visitor| {
        let known = seen.iter().find(|sight| sight.visitor == visitor);
        known.copied().unwrap_or(Sight { visitor, pixels: 20.0, is_framed: false })
    };
    trial.throng.sights = (0..60).map(sight).collect();
    trial.park.pose(&trial.throng.sights);
    let (mut canvas, crowd) = (Canvas::default(), Some((&mut trial.throng, &trial.park)));
    canvas.draw_crowded(&mut trial.renderer, &scene(camera, Vec::new()), crowd, SIZE, Quality::BEST).unwrap();
    assert!(canvas.read(&mut trial.renderer, &[]).unwrap() == culled);

    trial.picture(trial.at(0, 200.0), |_| true);
    let far = trial.throng.drawn;
    assert_eq!(trial.throng.sights.len(), 60);
    assert!(far.triangles / 60 * 5 < near.triangles / seen.len() && far.draws < 2 * 60, "{near:?}, {far:?}");
}
