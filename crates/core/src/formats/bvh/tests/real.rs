//! Real capture from several tools, played on a rig that none of it was made for.

use std::path::Path;
use std::sync::Arc;

use akimbo_testing::shared;
use glam::Vec3;

use super::read;
use crate::motion::{Clip, retarget};
use crate::rig::{Role, Side, Skeleton};

fn load(path: &Path) -> Clip {
    read(&std::fs::read_to_string(path).unwrap(), path.file_stem().unwrap().to_str().unwrap()).unwrap()
}

fn clips(folder: &str) -> Vec<Clip> {
    let entries = shared(folder).into_iter().flat_map(|folder| std::fs::read_dir(folder).unwrap());
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
        .iter()
        .filter(|path| path.extension().is_some_and(|end| end == "bvh"))
        .map(|path| load(path))
        .collect()
}

/// MakeHuman's neutral skeleton, which rests in A-pose.
fn other_rig() -> Option<Arc<Skeleton>> {
    Some(crate::formats::makehuman::load(&shared("data/makehuman")?, &Default::default()).unwrap().skeleton)
}

fn paths<const N: usize>(clip: &Clip, roles: [Role; N]) -> Vec<[Vec3; N]> {
    let joints = roles.map(|role| clip.skeleton.role(role).unwrap());
    let places = |&time: &f32| {
        let model = clip.skeleton.to_model(&clip.pose_at(time));
        joints.map(|joint| model[joint.index()].translation.into())
    };
    clip.frame_times().iter().map(places).collect()
}

fn quantile(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values[(values.len() as f32 * share) as usize]
}

#[test]
fn every_file_plays_upright_at_human_size_on_the_floor() {
    let Some(onto) = other_rig() else { return };
    for source in
        ["data/mocap/cmu", "data/mocap/exporters", "data/makehuman/poses"].into_iter().flat_map(clips)
    {
        assert_eq!(source.skeleton.roles().missing(), [], "{}", source.name);
        for clip in [&source, &retarget(&source, &onto).unwrap()] {
            let path = paths(clip, [Role::Head, Role::Foot(Side::Left), Role::Foot(Side::Right)]);
            let head = quantile(path.iter().map(|[head, ..]| head.y), 0.5);
            let ankle = quantile(path.iter().map(|[_, left, right]| left.y.min(right.y)), 0.1);
            assert!(
                (0.6..2.0).contains(&head) && (0.0..0.2).contains(&ankle),
                "{}: {head} {ankle}",
                clip.name
            );
        }
    }
}

#[test]
fn no_file_starts_with_a_jump() {
    for clip in clips("data/mocap/exporters") {
        for pair in paths(&clip.excerpt(0.0, 0.2).unwrap(), Side::BOTH.map(Role::Hand)).windows(2) {
            let speed = pair[0][0].distance(pair[1][0]).max(pair[0][1].distance(pair[1][1])) * clip.rate;
            assert!(speed < 3.0, "{}: {speed} m/s", clip.name);
        }
    }
}

#[test]
fn two_conversions_of_one_walk_play_alike() {
    let Some(onto) = other_rig() else { return };
    let [plain, other] = ["cmu/02_01_walk", "exporters/mb_02_01_walk"].map(|name| {
        let clip = retarget(&load(&shared(&format!("data/mocap/{name}.bvh")).unwrap()), &onto).unwrap();
        paths(&clip, [Role::Head, Role::Foot(Side::Left), Role::Hand(Side::Right)])
    });
    let apart =
        |(a, b): (&[Vec3; 3], &[Vec3; 3])| (0..3).map(|role| a[role].distance(b[role])).fold(0.0, f32::max);
    let worst = plain.iter().zip(other.iter().step_by(2)).map(apart).fold(0.0, f32::max);
    assert!(worst < 0.03, "{worst} m apart");
}

/// On each frame, how fast the slower of heel and ball travels over the next tenth of a second, and how
/// high the lower one is.
fn footwork(clip: &Clip, side: Side) -> Vec<(f32, f32)> {
    let skeleton = &clip.skeleton;
    let [ankle, toes] = [Role::Foot(side), Role::Toes(side)].map(|role| skeleton.role(role).unwrap());
    let ball = skeleton.position(toes);
    let heel = skeleton.position(ankle).lerp(ball, -0.3).with_y(0.0);
    let sole = |&time: &f32| {
        let model = skeleton.to_model(&clip.pose_at(time));
        let foot = model[ankle.index()] * skeleton.rest_model()[ankle.index()].inverse();
        [heel, ball].map(|point| foot.transform_point3(point) - Vec3::Y * point.y)
    };
    let span = (0.1 * clip.rate) as usize;
    let step = |path: &[[Vec3; 2]]| {
        let [heel, ball] = [0, 1].map(|part| (path[span][part] - path[0][part]).with_y(0.0).length() / 0.1);
        (heel.min(ball), path[0][0].y.min(path[0][1].y))
    };
    clip.frame_times().iter().map(sole).collect::<Vec<_>>().windows(span + 1).map(step).collect()
}

#[test]
fn feet_that_the_actor_plants_stay_on_the_floor_and_do_not_slide() {
    let Some(onto) = other_rig() else { return };
    let mut all = Vec::new();
    // The actor's slide, the character's slide and the character's distance from the floor, in millimetres.
    let means = |planted: &[Vec3]| 1000.0 * planted.iter().sum::<Vec3>() / planted.len() as f32;
    for source in clips("data/mocap/cmu") {
        let played = retarget(&source, &onto).unwrap();
        let steps = Side::BOTH.map(|side| footwork(&source, side).into_iter().zip(footwork(&played, side)));
        let planted: Vec<Vec3> = (steps.into_iter().flatten())
            .filter(|&((speed, height), _)| speed < 0.15 && height < 0.03)
            .map(|((actor, _), (slide, height))| Vec3::new(actor, slide, height.abs()))
            .collect();
        let [actor, slide, height] = means(&planted).to_array();
        assert!(slide < actor && height < 5.0, "{}: {actor} {slide} {height}", source.name);
        all.extend(planted);
    }
    let [actor, slide, height] = means(&all).to_array();
    println!("the actors slide {actor:.1} mm/s, the character {slide:.1} mm/s, {height:.1} mm off the floor");
    assert!(slide < 0.5 * actor && height < 2.0);
}
