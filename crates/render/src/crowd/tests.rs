use std::sync::Arc;

use akimbo_core::{Animation, Clip, Frame, Pose};
use glam::{Affine3A, Quat};
use image::RgbaImage;

use super::shaping::SHAPE_BYTES;
use super::*;
use crate::{Canvas, Figure, Model, Scene, Scenery};

const SIZE: UVec2 = UVec2::new(320, 320);

/// Members who stand in rows three metres apart, each at its own moment of a wave.
struct Trial {
    renderer: Renderer,
    crowd: CrowdModel,
    order: JointOrder,
    frames: Vec<Frame>,
}

fn place(member: usize) -> [Vec2; 2] {
    [Vec2::new((member % 8) as f32, (member / 8) as f32) * 3.0, Vec2::from_angle(member as f32)]
}

fn camera_on(member: usize, distance: f32) -> Camera {
    let [at, facing] = place(member);
    Camera { target: Vec3::new(at.x, 0.9, at.y), yaw: facing.x.atan2(facing.y) + 0.5, pitch: 0.3, distance }
}

fn blank_ground<'a>(camera: Camera) -> Scene<'a> {
    Scene::amid(Arc::new(Scenery::bare(Vec::new(), [255, 0, 255])), 11.0, camera)
}

impl Trial {
    fn new(count: usize) -> Self {
        let (renderer, adult) = (Renderer::headless().unwrap(), Character::built_in("adult").unwrap());
        let presets: Vec<_> = adult.data().presets.values().collect();
        // Every fourth has an extreme figure, and every third is dressed as the first is.
        let body = |member: usize| {
            let mut shape = adult.random_shape(member as u64);
            if member % 4 == 1 {
                shape.sliders.extend(presets[member / 4 % presets.len()].sliders.clone());
            }
            if member.is_multiple_of(3) {
                shape.wear = adult.random_shape(0).wear;
                shape.colors.clear();
            }
            Body::new(&adult, &shape).unwrap()
        };
        let bodies: Vec<Body> = (0..count).map(body).collect();
        let wave = Animation::new(&adult, &Clip::built_in("wave").unwrap(), None).unwrap();
        let frame = |(member, body): (usize, &Body)| {
            let (mut pose, mut frame) = (Pose::new(&adult), Frame::new(&adult));
            wave.sample((0.3 * member as f32) % wave.duration(), &mut pose);
            frame.solve(body, &pose);
            frame
        };
        let frames = bodies.iter().enumerate().map(frame).collect();
        let order = JointOrder::new(&bodies[0], bodies[0].humanoid().unwrap());
        Self {
            crowd: CrowdModel::new(&renderer.gpu, &adult, bodies, &order).unwrap(),
            renderer,
            order,
            frames,
        }
    }

    fn cull(&self, camera: Camera) -> Vec<Visible> {
        cull((0..self.frames.len()).map(|member| place(member)[0]), camera, SIZE)
    }

    fn picture(&mut self, camera: Camera, visible: &[Visible]) -> (RgbaImage, CrowdFrame) {
        let mut skinnings: Vec<Skinning> = self.frames.iter().map(|_| Skinning::default()).collect();
        for seen @ &Visible { member, .. } in visible {
            skinnings[member].set(
                &self.frames[member],
                &self.crowd.bodies[member],
                &self.order,
                seen.is_fine(),
            );
        }
        let pose = |member: usize| (&skinnings[member], place(member));
        let frame = self.crowd.frame(&self.renderer, visible, Quality::BEST, pose).unwrap();
        let scene = Scene { crowd: Some(&frame), ..blank_ground(camera) };
        (Canvas::default().image(&mut self.renderer, &scene, SIZE, &[]).unwrap(), frame)
    }

    fn alone(&mut self, member: usize, camera: Camera) -> RgbaImage {
        let mut visible = self.cull(camera);
        visible.retain(|seen| seen.member == member);
        self.picture(camera, &visible).0
    }

    /// The positions that the GPU has worked out for the only member that it holds.
    fn shape(&self, member: usize) -> Vec<Vec3> {
        let (gpu, outfits) = (&self.renderer.gpu, &self.crowd.outfits);
        let size = SHAPE_BYTES * u64::from(outfits.all[outfits.worn[member]].levels[0].vertices);
        let copy = gpu.blank("copy", BufferUsages::COPY_DST | BufferUsages::MAP_READ, size as usize).unwrap();
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(&self.crowd.shaper.shapes, 0, &copy, 0, size);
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

#[test]
fn the_gpu_gives_each_member_the_shape_that_its_body_has() {
    let (mut trial, mut errors) = (Trial::new(24), Vec::new());
    for member in 0..24 {
        trial.alone(member, camera_on(member, 3.0));
        let meshes = trial.crowd.bodies[member].meshes();
        let exact: Vec<Vec3> = meshes.iter().flat_map(|shaped| shaped.positions.iter().copied()).collect();
        let error =
            |at: &Vec3| exact.iter().map(|exact| exact.distance_squared(*at)).fold(1.0, f32::min).sqrt();
        errors.extend(trial.shape(member).iter().step_by(23).map(error));
    }
    errors.sort_by(f32::total_cmp);
    let [median, most, worst] =
        [0.5, 0.99, 1.0].map(|share| 1e3 * errors[((errors.len() - 1) as f32 * share) as usize]);
    println!("from the exact mesh: a median of {median} mm, 99% within {most}, and the worst {worst}");
    assert!(median < 0.2 && most < 5.0);
}

#[test]
fn a_member_looks_as_it_does_when_drawn_as_a_figure_near_and_far() {
    let mut trial = Trial::new(6);
    for (member, distance) in (0..6).zip([4.5, 4.5, 9.0, 9.0, 20.0, 40.0]) {
        let camera = camera_on(member, distance);
        let crowded = trial.alone(member, camera);

        let (body, frame, [at, facing]) = (&trial.crowd.bodies[member], &trial.frames[member], place(member));
        let (model, turn) = (Model::new(body), Quat::from_rotation_y(facing.x.atan2(facing.y)));
        let figure = Figure {
            model: &model,
            palette: &frame.palette(body).collect::<Vec<_>>(),
            morphs: &model.morph_weights(frame.morph_weights()),
            placement: Affine3A::from_rotation_translation(turn, Vec3::new(at.x, 0.0, at.y)),
        };
        let scene = Scene { figures: vec![figure], ..blank_ground(camera) };
        let plain = Canvas::default().image(&mut trial.renderer, &scene, SIZE, &[]).unwrap();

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
    let (mut trial, camera) = (Trial::new(60), camera_on(27, 14.0));
    let seen = trial.cull(camera);
    let (culled, near) = trial.picture(camera, &seen);
    assert!((2..45).contains(&seen.len()), "{}", seen.len());

    let shown = |member| {
        let known = seen.iter().find(|seen| seen.member == member);
        known.copied().unwrap_or(Visible { member, pixels: 20.0, is_framed: false })
    };
    assert!(trial.picture(camera, &(0..60).map(shown).collect::<Vec<_>>()).0 == culled);

    let camera = camera_on(27, 200.0);
    let all = trial.cull(camera);
    let (_, far) = trial.picture(camera, &all);
    assert_eq!(all.len(), 60);
    let triangles = [near.triangle_count() / seen.len(), far.triangle_count() / 60];
    assert!(
        triangles[1] * 5 < triangles[0] && far.draw_count() < 2 * 60,
        "{triangles:?}, {}",
        far.draw_count()
    );
}
