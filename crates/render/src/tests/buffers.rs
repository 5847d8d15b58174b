//! What the renderer keeps on the GPU: shared meshes, and the pages of its pool.

use super::*;

#[test]
fn a_thousand_bodies_share_their_mesh_and_each_keeps_its_shape() {
    let mut studio = Studio::new();
    let mesh = Arc::new(sheet(4, plain(RED), |uv| Vec3::new(uv.x - 0.5, 0.5 - uv.y, 0.0)));
    let spot = |index: usize| Vec3::new((index % 40) as f32 - 19.5, (index / 40) as f32 + 1.0, 0.0) * 0.1;
    // Each body stands on its own spot by its vertices alone.
    let mut upload = |index: usize, color| {
        let mut body = shaped(Arc::clone(&mesh));
        body.positions.iter_mut().for_each(|position| *position = spot(index) + *position * 0.07);
        body.sections[0].material = plain(color);
        let model = Model::of_meshes(vec![body]);
        model.upload(&mut studio.0, 0.0).unwrap();
        model
    };
    let mut models: Vec<Model> = (0..1000).map(|index| upload(index, RED)).collect();
    for index in (0..1000).step_by(3) {
        models[index] = upload(index, GREEN);
    }
    let first = models[0].upload(&mut studio.0, 0.0).unwrap();
    let part = &first.meshes[0];
    assert_eq!((Arc::strong_count(&part.shared), Arc::strong_count(&part.sections[0].indices)), (1000, 1000));
    assert_eq!((part.vertices.slice().size(), studio.0.store.pool.page_count()), (25 * 12, 1));

    let viewport = Viewport { size: UVec2::new(400, 280), ..WHOLE };
    let crowd = Bounds::around([spot(0), spot(999)]).grown(0.1);
    let camera = Camera { target: crowd.center(), ..FRONT }.backed_to_show([crowd.max], viewport.aspect());
    let shot = studio.shoot(View { viewport, ..view(camera, models.iter().map(Figure::at_rest).collect()) });
    for index in 0..1000 {
        assert!([is_green, is_red, is_red][index % 3](shot.at(spot(index))), "body {index}");
    }
    drop((models, first));
    assert_eq!((studio.0.store.pool.page_count(), Arc::strong_count(&mesh)), (0, 1));
}

#[test]
fn a_thousand_different_bodies_of_the_cast_fit_the_buffers() {
    let (mut studio, character) = (Studio::new(), akimbo_core::Character::built_in("adult").unwrap());
    let body = |seed: usize| {
        let shape = akimbo_core::Shape { wear: Vec::new(), ..character.random_shape(seed as u64) };
        Model::new(&akimbo_core::Body::new(&character, &shape).unwrap())
    };
    let models: Vec<Model> = (0..1000).map(body).collect();
    let uploads: Vec<_> = models.iter().map(|model| model.upload(&mut studio.0, 0.0).unwrap()).collect();
    let own_bytes: u64 =
        uploads.iter().flat_map(|model| &model.meshes).map(|part| part.vertices.slice().size()).sum();
    assert!(studio.0.store.pool.page_count() as u64 <= own_bytes.div_ceil(16 << 20) + 1);
    assert!(own_bytes < 300 << 20, "{own_bytes}");
    assert_eq!(Arc::strong_count(&uploads[0].meshes[0].shared), 1000);

    // The first and the last lie in different pages, and each still draws as it does alone.
    for seed in [0, 999] {
        let alone = body(seed);
        let [a, b] = [&models[seed], &alone]
            .map(|model| studio.shoot(view(FRONT, vec![Figure::at_rest(model)])).image);
        assert!(a == b);
    }
}

#[test]
fn a_model_is_drawn_alike_by_the_renderer_that_replaces_a_lost_one() {
    let (model, mut lost) = (model([ball(MIDDLE, 0.5, plain(RED))]), Studio::new());
    let before = lost.shoot(view(FRONT, vec![Figure::at_rest(&model)]));
    lost.0.gpu.device.destroy();
    let after = Studio::new().shoot(view(FRONT, vec![Figure::at_rest(&model)]));
    assert!(is_red(after.at(MIDDLE)) && after.image == before.image);
}

#[test]
fn the_pool_grows_by_pages_and_fills_its_gaps_first() {
    let Studio(Renderer { gpu, store, .. }) = &mut Studio::new();
    let body = vec![0; 5 << 20];
    let mut blocks: Vec<_> = (0..6).map(|_| store.pool.store(gpu, &body).unwrap()).collect();
    blocks.remove(1);
    blocks.push(store.pool.store(gpu, &body).unwrap());
    assert_eq!(store.pool.page_count(), 2);
    let error = store.pool.store(gpu, &vec![0; gpu::BINDING_BYTES + 4]).err().unwrap();
    assert!(error.cause().contains("MiB"));
}
