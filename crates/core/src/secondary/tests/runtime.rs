//! What a game relies on.

use super::*;
use crate::formats::gltf::Bake;
use crate::secondary::SpringRig;
use crate::{Frame, Pose, Springs};

const OUTFIT: [&str; 2] = ["skirt", "hair-ponytail"];

/// A runner, in a game's loop.
struct Game {
    springs: Springs,
    animation: Animation,
    pose: Pose,
    frame: Frame,
    time: f32,
}

impl Game {
    fn new(preset: &str) -> Self {
        let (springs, animation) =
            (Springs::new(&dressed(preset, &OUTFIT)), built_in("run").in_place().unwrap().0);
        Self { springs, animation, pose: Pose::new(&adult()), frame: Frame::new(&adult()), time: 0.0 }
    }

    /// `place` is where it is at a time.
    fn run(&mut self, frames: usize, seconds: f32, place: impl Fn(f32) -> Vec3) {
        for _ in 0..frames {
            self.time += seconds;
            self.animation.sample(self.time, &mut self.pose);
            self.frame.solve(self.springs.body(), &self.pose);
            self.springs.set_placement(Affine3A::from_translation(place(self.time)));
            self.frame.swing(&mut self.springs, seconds);
        }
    }

    fn joints(&self) -> Vec<Vec3> {
        let added = self.springs.rig().added().iter().zip(self.springs.added());
        added.map(|(joint, skin)| skin.transform_point3(joint.at)).collect()
    }
}

#[test]
fn a_frame_allocates_nothing() {
    let mut game = Game::new("sumo");
    assert_eq!(
        allocation_counter::measure(|| game.run(20, 1.0 / 30.0, |time| Vec3::Z * time)).count_total,
        0
    );
}

#[test]
fn it_is_much_the_same_at_any_frame_rate() {
    // Thirty poses a second say less of where a runner's legs went.
    for (preset, clip, speed, percent) in
        [("neutral", "walk", 1.3, 100), ("sumo", "walk", 1.3, 100), ("neutral", "run", 3.0, 50)]
    {
        let game = || Game { animation: built_in(clip).in_place().unwrap().0, ..Game::new(preset) };
        let (mut slow, mut fast, mut gaps) = (game(), game(), Vec::new());
        [&mut slow, &mut fast].into_iter().for_each(|game| game.run(1, 0.0, |_| Vec3::ZERO));
        for _ in 0..18 {
            slow.run(5, 1.0 / 30.0, |time| Vec3::Z * speed * time);
            fast.run(24, 1.0 / 144.0, |time| Vec3::Z * speed * time);
            gaps.extend(slow.joints().iter().zip(fast.joints()).map(|(a, b)| a.distance(b)));
        }
        gaps.sort_by(f32::total_cmp);
        let gap = |percent: usize| gaps[(gaps.len() - 1) * percent / 100];
        println!("{preset}, {clip}: median, nine in ten and most {:.4?}", [50, 90, 100].map(gap));
        assert!(gap(percent) < 0.02, "{preset}, {clip}: {}", gap(percent));
    }
}

#[test]
fn a_teleport_flings_nothing_and_a_dash_is_felt() {
    let after = |place: fn(f32) -> Vec3| {
        let mut game = Game::new("neutral");
        game.run(70, 1.0 / 60.0, place);
        game.joints()
    };
    let still = after(|_| Vec3::ZERO);
    assert!(furthest(&still, &after(|time| Vec3::X * if time > 1.0 { 5000.0 } else { 0.0 })) < 0.03);
    assert!(furthest(&still, &after(|time| Vec3::X * 5.0 * (time - 1.0).max(0.0))) > 0.06);
}

#[test]
fn no_time_and_no_number_leaves_a_trace() {
    let mut game = Game::new("sumo");
    for seconds in [0.0, -1.0, 1e9, f32::NAN, f32::INFINITY, 1e-7] {
        game.run(3, 1.0 / 60.0, |_| Vec3::ZERO);
        game.springs.set_placement(Affine3A::ZERO);
        game.frame.swing(&mut game.springs, seconds);
        assert!(game.joints().iter().all(|at| at.length() < 3.0), "{seconds}");
    }
    game.springs.follow(|_| Affine3A::NAN, 1.0 / 60.0);
    game.run(1, 1.0 / 60.0, |_| Vec3::ZERO);
    assert!(game.joints().iter().all(|at| at.length() < 3.0));
}

#[test]
fn a_bake_has_what_is_shown_and_loops() {
    let body = dressed("sumo", &OUTFIT);
    let (performance, meshes) = (performing(&body, "run"), SpringRig::meshes(&body));
    let bytes = Bake::default().glb(&body, &[("run", &performance)]).unwrap();
    let (baked, clip) =
        (Character::from_bytes("a.glb", &bytes).unwrap(), Clip::from_bytes("a.glb", &bytes, None).unwrap());
    let (skeleton, own) = (baked.skeleton(), Body::new(&baked, &Shape::default()).unwrap());
    let played = |time: f32| {
        let model = skeleton.to_model(&clip.pose_at(time));
        let palette: Vec<_> =
            model.iter().zip(own.inverse_binds()).map(|(&joint, &bind)| joint * bind).collect();
        own.meshes().iter().map(|shaped| skinned(shaped, &palette)).collect::<Vec<_>>()
    };
    let time = clip.frame_times()[7];
    for (read, shaped) in played(time).iter().zip(&meshes) {
        let shown = skinned(shaped, &performance.player().shown(time).1);
        let off = |at: &Vec3| shown.iter().map(|own| own.distance(*at)).fold(f32::MAX, f32::min);
        let most = read.iter().step_by(37).map(off).fold(0.0, f32::max);
        assert!(most < 0.001, "{} is {most} m off", shaped.mesh.name);
    }
    for curves in performance.added_curves().unwrap() {
        let [start, end] =
            [0.0, clip.duration].map(|time| curves.sample(time, crate::rig::Transform::IDENTITY));
        assert!(start.to_affine().abs_diff_eq(end.to_affine(), 1e-4));
    }
}

#[test]
fn with_no_correction_nothing_swings_and_a_bake_has_no_more_joints() {
    let body = dressed("sumo", &OUTFIT);
    let performance = Performance::new(&body, &built_in("run"), Correction::Off);
    assert_eq!(performance.player().shown(0.2).1.len(), body.skeleton().len());
    let bytes = Bake::default().glb(&body, &[("run", &performance)]).unwrap();
    assert_eq!(Character::from_bytes("a.glb", &bytes).unwrap().skeleton().len(), body.skeleton().len());
}
