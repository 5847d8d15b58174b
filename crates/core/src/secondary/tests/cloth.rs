//! Skirts and coats, measured on the mesh as it is drawn.

use glam::{EulerRot, Quat};
use rayon::prelude::*;

use super::*;
use crate::body::Ray;
use crate::contact::{ObjectMesh, SceneObject};
use crate::motion::{Curve, frame_times};
use crate::rig::{Part, Role, Segment, Side, smoothstep};
use crate::secondary::SpringRig;

const GARMENTS: [&str; 3] = ["skirt", "dress", "coat"];
/// Metres by which a leg must stand out of the cloth to count.
const SHOWING: f32 = 0.001;

/// A body in one garment, in one pose.
struct Posed<'a> {
    body: &'a Body,
    meshes: &'a [ShapedMesh],
    palette: Vec<Affine3A>,
    skin: Vec<Vec3>,
    cloth: SceneObject,
}

fn drawn(shaped: &ShapedMesh) -> impl Iterator<Item = [usize; 3]> {
    shaped.sections.iter().flat_map(|section| &section.triangles).map(|corners| corners.map(|it| it as usize))
}

impl<'a> Posed<'a> {
    fn new(body: &'a Body, meshes: &'a [ShapedMesh], palette: Vec<Affine3A>) -> Self {
        let (garment, waist) = (meshes.last().unwrap(), 1.1);
        let (skin, cloth) = (skinned(&meshes[0], &palette), skinned(garment, &palette));
        let hangs = |corners: &[usize; 3]| {
            let at = garment.mesh.positions[corners[0]];
            at.y < waist && at.x.abs() < 0.33
        };
        let cloth = ObjectMesh::new(drawn(garment).filter(hangs).map(|corners| corners.map(|it| cloth[it])));
        Self { body, meshes, palette, skin, cloth: SceneObject::new("cloth", &cloth, Affine3A::IDENTITY) }
    }

    /// Each drawn vertex of a thigh or a shin, with how far down its bone it is, and the way and the distance from there.
    fn legs(&self) -> impl Iterator<Item = (usize, Segment, f32, Vec3, f32)> {
        let (rig, skeleton) = (self.body.humanoid().unwrap(), self.body.skeleton());
        let vertices: std::collections::BTreeSet<usize> = drawn(&self.meshes[0]).flatten().collect();
        vertices.into_iter().filter_map(move |vertex| {
            let owner = self.body.character().data().meshes[0].influences[vertex].owner();
            let Part::Leg(side, segment) = rig.part(owner) else { return None };
            let leg = &rig.legs[side.index()];
            let bone = *[[leg.upper, leg.lower], [leg.lower, leg.end]].get(segment as usize)?;
            let [start, end] =
                bone.map(|it| self.palette[it.index()].transform_point3(skeleton.position(it)));
            let along =
                ((self.skin[vertex] - start).dot(end - start) / start.distance_squared(end)).clamp(0.0, 1.0);
            let (way, distance) = (self.skin[vertex] - start.lerp(end, along)).normalize_and_length();
            Some((vertex, segment, along, way, distance))
        })
    }

    /// Whether cloth lies between a leg's bone and skin that nothing else covers. What rests on the `ground` is hidden by that.
    fn shows_a_leg(&self, ground: f32) -> bool {
        let all = std::cell::LazyCell::new(|| {
            let triangles = self.meshes.iter().flat_map(|shaped| {
                let places = skinned(shaped, &self.palette);
                drawn(shaped).map(move |corners| corners.map(|it| places[it]))
            });
            triangles.collect::<Vec<_>>()
        });
        let is_covered = |ray: Ray| {
            all.iter()
                .filter_map(|&corners| ray.hit(corners))
                .any(|hit| (0.002..0.15).contains(&hit.distance))
        };
        self.legs().any(|(vertex, _, _, way, distance)| {
            let origin = self.skin[vertex];
            let depth = self.cloth.meets(Ray { origin, direction: -way });
            depth.is_some_and(|depth| (SHOWING..distance).contains(&depth))
                && !(way.y < -0.3 && (origin.y - ground).abs() < 0.02)
                && self.cloth.meets(Ray { origin, direction: way }).is_none()
                && !is_covered(Ray { origin, direction: way })
        })
    }

    /// How far the cloth is over the tops of the thighs of the `plain` skin: on the whole, and at most.
    fn over_the_lap(&self, plain: &ShapedMesh) -> [f32; 2] {
        let (skin, lap) = (skinned(plain, &self.palette), self.legs());
        let rig = self.body.humanoid().unwrap();
        let up = |vertex: usize| {
            let leg = &rig.legs[usize::from(plain.positions[vertex].x < 0.0)];
            let [hip, knee] = [leg.upper, leg.lower]
                .map(|it| self.palette[it.index()].transform_point3(self.body.skeleton().position(it)));
            Vec3::Y.reject_from(knee - hip).normalize()
        };
        let lap = lap.filter(|&(vertex, segment, along, way, _)| {
            segment == Segment::Upper && along > 0.45 && way.dot(up(vertex)) > 0.95
        });
        let gaps = lap.filter_map(|(vertex, .., direction, _)| {
            self.cloth.meets(Ray { origin: skin[vertex], direction })
        });
        let gaps: Vec<f32> = gaps.collect();
        assert!(!gaps.is_empty(), "no cloth lies on the lap");
        [gaps.iter().sum::<f32>() / gaps.len() as f32, gaps.iter().copied().fold(0.0, f32::max)]
    }
}

/// Sits down on the floor, with its legs out before it.
fn floor_sitting() -> Animation {
    let skeleton = adult().skeleton().clone();
    let mut clip = Clip { duration: 2.5, ..Clip::at_rest("floor", skeleton.clone()) };
    let times = clip.frame_times();
    let shares = || times.iter().map(|&time| smoothstep(0.1, 1.5, time));
    let hips = skeleton.role(Role::Hips).unwrap();
    let path = shares().map(|share| skeleton.joint(hips).rest.translation - Vec3::Y * 0.8 * share * share);
    clip.joints[hips.index()].translation = Some(Curve::linear(&times, path.collect()));
    for side in Side::BOTH {
        for (role, bend, spread) in [(Role::UpperLeg(side), -1.57, 0.07), (Role::LowerLeg(side), 0.14, 0.0)] {
            let turn = Quat::from_euler(EulerRot::YXZ, spread * side.sign(), bend, 0.0);
            let turns = shares().map(|share| Quat::IDENTITY.slerp(turn, share)).collect();
            clip.joints[skeleton.role(role).unwrap().index()].rotation = Some(Curve::linear(&times, turns));
        }
    }
    Animation::new(&adult(), &clip, None).unwrap()
}

/// Every preset in each garment.
fn wearers() -> Vec<Body> {
    adult().preset_names().flat_map(|preset| GARMENTS.map(|garment| dressed(preset, &[garment]))).collect()
}

/// Of each body in each animation.
const FRAMES: usize = 60;

/// In how many frames a leg shows through these `meshes` of the bodies.
fn showing(bodies: &[Body], animation: &Animation, meshes: fn(&Body) -> Vec<ShapedMesh>) -> usize {
    let count = |body: &Body| {
        let (plain, meshes) = (body.meshes().swap_remove(0), meshes(body));
        let mut player = Performance::new(body, animation, Correction::Full).player();
        let shows = |frame: &usize| {
            // Most fall between two keys.
            let palette = player.shown((*frame as f32 + 0.37) / FRAMES as f32 * animation.duration()).1;
            // The lowest of the seat and the thighs, which is where a chair would be.
            let skin = skinned(&plain, &palette).into_iter().zip(&plain.mesh.positions);
            let seat = skin.filter(|(_, at)| (0.68..1.0).contains(&at.y) && at.x.abs() < 0.25);
            let ground = seat.map(|(at, _)| at.y).fold(f32::MAX, f32::min).max(0.0);
            Posed::new(body, &meshes, palette).shows_a_leg(ground)
        };
        (0..FRAMES).filter(shows).count()
    };
    bodies.par_iter().map(count).sum()
}

fn animations() -> [Animation; 4] {
    [built_in("walk"), built_in("run"), built_in("sit-down"), floor_sitting()]
}

#[test]
fn a_leg_shows_through_in_under_one_frame_of_a_hundred() {
    let bodies = wearers();
    let counts = animations().map(|animation| showing(&bodies, &animation, SpringRig::meshes));
    println!("{counts:?} of {} each", FRAMES * bodies.len());
    assert!(counts.iter().all(|count| count * 100 < FRAMES * bodies.len()), "{counts:?}");
}

/// The presets with plain weights, and then bodies and captures that nothing is tuned to.
#[test]
#[ignore = "a measurement"]
fn plain_weights_and_unseen_cases() {
    println!("plain: {:?}", animations().map(|animation| showing(&wearers(), &animation, Body::meshes)));
    let wearing = |seed: u64| {
        let shape =
            Shape { wear: vec![GARMENTS[seed as usize % 3].to_owned()], ..adult().random_shape(100 + seed) };
        Body::new(&adult(), &shape).unwrap()
    };
    let bodies: Vec<Body> = (0..12).map(wearing).collect();
    for name in ["cmu/02_01_walk", "cmu/02_03_run", "cmu/14_31_sit_hands_on_thighs", "legs/13_29_deep_squats"]
    {
        let Some(path) = akimbo_testing::shared(&format!("data/mocap/{name}.bvh")) else { return };
        let clip = Clip::load(path, None).unwrap();
        let animation = Animation::new(&adult(), &clip.excerpt(0.0, clip.duration.min(5.0)).unwrap(), None);
        let counts = [Body::meshes, SpringRig::meshes]
            .map(|meshes| showing(&bodies, animation.as_ref().unwrap(), meshes));
        println!("{name}: plain and swung, {counts:?} of {}", FRAMES * bodies.len());
        assert!(counts[1] <= counts[0]);
    }
}

#[cfg(feature = "models")]
#[test]
fn seated_cloth_lies_on_the_lap_and_stays_out_of_the_chair() {
    let access = crate::Access::default();
    let scene =
        crate::formats::scene::SceneFile::find("sitting", &access).unwrap().load(&access).unwrap().scene;
    let measure = |body: &Body| {
        let scene =
            scene.recast(0, &Body::new(scene.actors()[0].body.character(), body.shape()).unwrap()).unwrap();
        let (performance, chair) =
            (Performance::of_scene(&scene, Correction::Full).remove(0), &scene.objects()[0]);
        let (body, placement) = (performance.body(), performance.placement());
        let palette: Vec<_> =
            performance.player().shown(1.0).1.into_iter().map(|it| placement * it).collect();
        let down = |at: Vec3| chair.meets(Ray { origin: at, direction: Vec3::NEG_Y }).map(|way| at.y - way);
        let over = Vec3::from(chair.placement.translation) + Vec3::Y * 0.6;
        let (top, plain) = (down(over).unwrap(), body.meshes());
        let sunk = |shaped: &ShapedMesh| {
            let low = skinned(shaped, &palette).into_iter().filter(|at| at.y < top && at.y > top - 0.2);
            let under = low.filter(|at| down(at.with_y(top + 0.01)).is_some_and(|own| own > top - 0.01));
            under.map(|at| top - at.y).fold(0.0, f32::max)
        };
        [&plain, &SpringRig::meshes(body)].map(|meshes| {
            let [mean, most] = Posed::new(body, meshes, palette.clone()).over_the_lap(&plain[0]);
            glam::Vec4::new(mean, most, sunk(meshes.last().unwrap()), sunk(&plain[0]))
        })
    };
    let all: Vec<[glam::Vec4; 2]> = wearers().par_iter().map(measure).collect();
    let [plain, swung] =
        [0, 1].map(|kind| all.iter().map(|it| it[kind]).fold(glam::Vec4::ZERO, glam::Vec4::max));
    println!(
        "over the lap, on the whole and at most, and cloth and skin in the seat: plain {plain:.3}, swung {swung:.3}"
    );
    // Cloth lies under the thighs, which the seat's edge presses into.
    assert!(swung.x < 0.03 && all.iter().all(|[_, swung]| swung.z < swung.w + 0.03), "{all:.3?}");
}

#[test]
fn a_body_at_rest_shows_its_garments_as_they_were_modelled() {
    for preset in ["wispy", "sumo", "pear"] {
        let body = dressed(preset, &["dress", "coat", "hair-ponytail"]);
        let mut palette = vec![Affine3A::IDENTITY; body.skeleton().len()];
        crate::Springs::new(&body).swing(&mut palette, 0.0);
        for shaped in &SpringRig::meshes(&body) {
            let moved = furthest(&skinned(shaped, &palette), &shaped.positions);
            assert!(moved < 0.015, "{} on {preset} is {moved} m off", shaped.mesh.name);
        }
    }
}

#[test]
fn a_hand_presses_a_skirt_to_the_leg() {
    let body = dressed("wispy", &["dress"]);
    let (mut springs, rig) = (crate::Springs::new(&body), body.humanoid().unwrap());
    let knots = springs.rig().added().iter().enumerate().filter(|(_, joint)| joint.name.starts_with("skirt"));
    let (number, at) =
        knots.map(|(number, it)| (number, it.at)).max_by(|a, b| a.1.x.total_cmp(&b.1.x)).unwrap();
    let (hand, thigh) = (rig.arms[0].limb.end, body.skeleton().position(rig.legs[0].lower).x);
    let palm = body.skeleton().rest_model()[hand.index()].transform_point3a(rig.arms[0].palm);
    let mut palette = vec![Affine3A::IDENTITY; body.skeleton().len()];
    for time in frame_times(1.0, 60.0).iter() {
        palette[hand.index()].translation =
            glam::Vec3A::from(at.with_x(at.x + 0.1 + (thigh - at.x - 0.02) * time)) - palm;
        springs.swing(&mut palette, 1.0 / 60.0);
    }
    let pressed = springs.added()[number].transform_point3(at).x - thigh;
    assert!(at.x - thigh > 0.1 && (0.03..0.08).contains(&pressed), "from {} to {pressed}", at.x - thigh);
}

#[test]
fn trousers_and_short_hair_get_no_joints_and_every_shape_gets_the_same() {
    let names = |preset, garments| -> Vec<String> {
        SpringRig::of(&dressed(preset, garments)).added().iter().map(|joint| joint.name.clone()).collect()
    };
    assert_eq!(names("sumo", &["trousers", "puffer", "hair-bun", "hat"]), names("wispy", &[]));
    let long = ["coat", "hair-ponytail"];
    assert_eq!(names("sumo", &long), names("wispy", &long));
    assert!(["skirt1_1", "hair1_2"].iter().all(|name| names("sumo", &long).contains(&(*name).to_owned())));
}
