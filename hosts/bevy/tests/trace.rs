//! Plays the GLB that it is given through Bevy's animation, and prints a trace for `akimbo-reference hands`. Then it changes the
//! character's entities, and takes its body away.
#![allow(clippy::unwrap_used, reason = "a panic is this test's failure")]

use std::path::PathBuf;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::settings::WgpuSettings;
use bevy::time::TimeUpdateStrategy;
use bevy::winit::WinitPlugin;
use bevy_akimbo::{AkimboBody, AkimboPlugin, Correction, Shaped};

fn main() {
    let file = PathBuf::from(std::env::args().nth(1).unwrap());
    let (folder, name) =
        (file.parent().unwrap().display().to_string(), file.file_name().unwrap().display().to_string());
    let correction =
        if std::env::args().any(|it| it == "slots") { Correction::Slots } else { Correction::Live };
    let mut app = headless(folder);
    let assets = app.world().resource::<AssetServer>().clone();
    // Else each part would load the file again, and Bevy would spawn the scene anew.
    let file: Handle<Gltf> = assets.load(name.clone());
    until(&mut app, |_| assets.is_loaded_with_dependencies(&file));
    let (graph, clip) = AnimationGraph::from_clip(assets.load(format!("{name}#Animation0")));
    let scene = WorldAssetRoot(assets.load(format!("{name}#Scene0")));
    let place = Transform::from_xyz(3.0, 1.0, -2.0).with_rotation(Quat::from_rotation_y(1.0));
    let hero = app.world_mut().spawn((scene, place)).id();
    until(&mut app, |world| !meshes(world).is_empty());
    let originals = meshes(app.world_mut());

    let (graph, mut players) =
        (assets.add(graph), app.world_mut().query_filtered::<Entity, With<AnimationPlayer>>());
    let players: Vec<Entity> = players.iter(app.world()).collect();
    for &entity in &players {
        let mut player = AnimationPlayer::default();
        player.play(clip);
        app.world_mut().entity_mut(entity).insert((player, AnimationGraphHandle(graph.clone())));
    }
    app.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(0.0);
    (0..5).for_each(|_| app.update());

    // Time waits for each new body, so that every machine plays the same frames.
    app.world_mut().entity_mut(hero).insert(AkimboBody { correction, ..default() });
    let mut played = 0;
    while played < 180 {
        let weight = (played / 10) as f32 / 16.0 - 0.0625;
        app.world_mut().get_mut::<AkimboBody>(hero).unwrap().set("weight", weight);
        app.update();
        let world = app.world();
        let Some(shaped) = world.get::<Shaped>(hero) else { continue };
        let shown = shaped.body().shape().slider("weight").unwrap();
        let time = world.get::<AnimationPlayer>(players[0]).unwrap().animation(clip).unwrap().seek_time();
        let wrists = ["leftHand", "rightHand"].map(|role| {
            let wrist = world.get::<GlobalTransform>(shaped.joint(role).unwrap()).unwrap().translation();
            place
                .compute_affine()
                .inverse()
                .transform_point3(wrist)
                .to_array()
                .map(|it| it.to_string())
                .join(" ")
        });
        println!("frame {time} {} {shown} {}", world.resource::<Time>().delta_secs(), wrists.join(" "));
        played += u32::from(shown == weight);
        app.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(f32::from(shown == weight));
        if shown != weight {
            std::thread::sleep(Duration::from_millis(50));
        }
    }
    assert!(meshes(app.world_mut()).iter().all(|mesh| !originals.contains(mesh)), "every mesh is shaped");

    let hand = app.world().get::<Shaped>(hero).unwrap().joint("leftHand").unwrap();
    let ball = app.world_mut().resource_mut::<Assets<Mesh>>().add(Sphere::new(0.03));
    let held = app.world_mut().spawn((Mesh3d(ball.clone()), ChildOf(hand))).id();
    until(&mut app, |world| {
        // A game that sets this on every frame must not keep the body from coming.
        world.entity_mut(held).insert(Visibility::Inherited);
        world.get::<Mesh3d>(held).unwrap().0 != ball
    });
    app.world_mut().despawn(held);
    app.update();
    app.world_mut().entity_mut(hero).remove::<AkimboBody>();
    app.update();
    assert_eq!(meshes(app.world_mut()), originals, "they are given back");
    assert!(app.world().get::<Shaped>(hero).is_none());
}

fn headless(file_path: String) -> App {
    let render =
        RenderPlugin { render_creation: WgpuSettings { backends: None, ..default() }.into(), ..default() };
    let mut app = App::new();
    app.add_plugins((
        DefaultPlugins.set(render).set(AssetPlugin { file_path, ..default() }).disable::<WinitPlugin>(),
        AkimboPlugin,
    ));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / 60.0)));
    app.finish();
    app.cleanup();
    app
}

fn meshes(world: &mut World) -> Vec<(Entity, AssetId<Mesh>)> {
    let mut all: Vec<_> =
        world.query::<(Entity, &Mesh3d)>().iter(world).map(|(entity, mesh)| (entity, mesh.id())).collect();
    all.sort();
    all
}

fn until(app: &mut App, is_done: impl Fn(&mut World) -> bool) {
    let start = Instant::now();
    while !is_done(app.world_mut()) {
        assert!(start.elapsed() < Duration::from_secs(300), "it never came");
        app.update();
    }
}
