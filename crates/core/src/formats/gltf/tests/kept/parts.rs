//! Attributes, textures, `extras` and extensions, on the neutral body and on others.

use akimbo_testing::shared;
use glam::{Vec2, Vec3};
use serde_json::{Value, json};

use super::plain::{Plain, index, list};
use super::{Desk, bake, body};
use crate::formats::gltf::Container::Glb;
use crate::{Body, Character, Shape};

fn holder(file: &Plain) -> usize {
    list(&file.json["nodes"]).iter().position(|node| node["mesh"] == 0).unwrap()
}

/// Those of `file` that are not just what any other body changes.
fn missing_but_for_shape(file: &Plain, baked: &Plain) -> Vec<String> {
    let changed = ["/generator", "/POSITION", "/NORMAL", "/TANGENT", "/translation", "/inverseBindMatrices"];
    file.missing_from(baked)
        .into_iter()
        .filter(|part| !changed.iter().any(|end| part.ends_with(end)))
        .collect()
}

/// `eight.glb`, with something of everything else.
fn furnished() -> Option<Plain> {
    let mut file = Plain::open(&shared("cases/kept/eight.glb")?);
    let (times, colors) = (file.add_floats("SCALAR", 2, &[0.0, 1.0]), file.add_floats("VEC4", 2, &[0.5; 8]));
    let (places, notes) = (file.add_floats("VEC3", 2, &[0.0; 6]), file.add_view(b"notes"));
    let lamp =
        file.push("nodes", json!({ "camera": 0, "extensions": { "KHR_lights_punctual": { "light": 0 } } }));
    file.push("materials", json!({ "name": "red", "extensions": { "KHR_materials_sheen": { "sheenColorTexture": { "index": 0 } } } }));
    file.push("cameras", json!({ "type": "perspective", "perspective": { "yfov": 0.7, "znear": 0.1 } }));
    file.push("scenes", json!({ "name": "lamp alone", "nodes": [lamp] }));
    let json = &mut file.json;
    json["scenes"][0]["nodes"].as_array_mut().unwrap().push(json!(lamp));
    (json["accessors"][times]["min"], json["accessors"][times]["max"]) = (json!([0.0]), json!([1.0]));
    let pointer = json!({ "KHR_animation_pointer": { "pointer": "/materials/0/pbrMetallicRoughness/baseColorFactor" } });
    json["animations"] = json!([{
        "name": "blush",
        "samplers": [{ "input": times, "output": places }, { "input": times, "output": colors }],
        "channels": [
            { "sampler": 0, "target": { "node": lamp, "path": "translation" } },
            { "sampler": 1, "target": { "path": "pointer", "extensions": pointer } },
        ],
    }]);
    json["meshes"][0]["primitives"][0]["extensions"] =
        json!({ "KHR_materials_variants": { "mappings": [{ "material": 1, "variants": [0] }] } });
    json["extensions"] = json!({
        "KHR_lights_punctual": { "lights": [{ "type": "point" }] },
        "KHR_materials_variants": { "variants": [{ "name": "red" }] },
        "STUDIO_notes": { "node": lamp, "bufferView": notes },
    });
    json["extensionsUsed"] = json!([
        "KHR_animation_pointer",
        "KHR_lights_punctual",
        "KHR_materials_sheen",
        "KHR_materials_variants",
        "STUDIO_notes"
    ]);
    for path in [
        "",
        "/asset",
        "/scenes/0",
        "/nodes/3",
        "/meshes/0",
        "/meshes/0/primitives/0",
        "/materials/0",
        "/skins/0",
        "/textures/0",
        "/images/0",
        "/samplers/0",
        "/animations/0",
        "/accessors/0",
        "/cameras/0",
    ] {
        json.pointer_mut(path).unwrap()["extras"]["owner"] = json!(path);
    }
    Some(file)
}

#[test]
fn every_attribute_extra_and_extension_is_kept_on_any_body() {
    let (Some(file), desk) = (furnished(), Desk::new()) else { return };
    let path = desk.save("in.gltf", &file);
    let is_keyed_anew = |part: &String| {
        part.starts_with("/animations/0/channels") || part.starts_with("/animations/0/samplers")
    };
    for preset in ["neutral", "sumo"] {
        let baked = bake(&body(&path, preset, |shape| shape), Some(&path), Glb);
        let out = desk.open("out.glb", &baked);
        let mut missing =
            if preset == "sumo" { missing_but_for_shape(&file, &out) } else { file.missing_from(&out) };
        missing.retain(|part| !is_keyed_anew(part) && part != "/asset/generator");
        assert_eq!((missing, baked.warnings), (vec![], vec![]), "{preset}");
        let animation = &out.json["animations"][0];
        let pointer = list(&animation["channels"])
            .iter()
            .find(|channel| channel["target"]["path"] == "pointer")
            .unwrap();
        assert_eq!(
            out.rows(&animation["samplers"][index(&pointer["sampler"])]["output"]).unwrap(),
            [[0.5; 4]; 2]
        );
    }
}

#[test]
fn another_body_is_baked_where_akimbo_has_it_whatever_space_its_file_is_in() {
    for name in [
        "cases/kept/eight.glb",
        "data/gltf/samples/CesiumMan/glTF-Binary/CesiumMan.glb",
        "data/characters/valid/Black_M_1_Casual.glb",
        "data/characters/kenney_fbx/characterMedium.fbx",
    ] {
        let (Some(path), desk) = (shared(name), Desk::new()) else { return };
        let is_readable = cfg!(all(feature = "fbx", feature = "meshopt")) || name.starts_with("cases");
        for preset in ["sumo", "big-head"].into_iter().filter(|_| is_readable) {
            let body = body(&path, preset, |shape| shape);
            desk.open("out.glb", &bake(&body, None, Glb));
            let again =
                Body::new(&Character::load(desk.path("out.glb")).unwrap(), &Shape::default()).unwrap();
            for (was, is) in body.meshes().iter().zip(again.meshes()) {
                let moved = was
                    .positions
                    .iter()
                    .zip(&is.positions)
                    .map(|(was, is)| was.distance(*is))
                    .fold(0.0, f32::max);
                let turned =
                    was.normals.iter().zip(&is.normals).filter(|(was, is)| was.dot(**is) < 0.98).count();
                assert!(
                    moved < 2e-4 && turned * 100 <= was.normals.len(),
                    "{name}, {preset}: {moved} m, {turned} normals"
                );
            }
        }
    }
}

/// For each vertex of the first primitive: its normal, and the direction in which `u` grows across the surface.
fn directions_of_u(file: &Plain) -> Vec<(Vec3, Vec3)> {
    let primitive = &file.json["meshes"][0]["primitives"][0];
    let [positions, normals] =
        ["POSITION", "NORMAL"].map(|name| file.vectors(&primitive["attributes"][name]));
    let uvs = file.rows(&primitive["attributes"]["TEXCOORD_0"]).unwrap();
    let mut sums = vec![Vec3::ZERO; positions.len()];
    for corners in file.rows(&primitive["indices"]).unwrap().chunks(3) {
        let [a, b, c] = [0, 1, 2].map(|corner| corners[corner][0] as usize);
        let [first, second] = [b, c].map(|other| Vec2::from_slice(&uvs[other]) - Vec2::from_slice(&uvs[a]));
        let along = ((positions[b] - positions[a]) * second.y - (positions[c] - positions[a]) * first.y)
            * first.perp_dot(second).signum();
        [a, b, c].into_iter().for_each(|vertex| sums[vertex] += along);
    }
    normals
        .into_iter()
        .zip(sums)
        .map(|(normal, sum)| (normal, sum.reject_from(normal).normalize_or(normal.any_orthonormal_vector())))
        .collect()
}

#[test]
fn tangents_follow_the_texture_on_another_body() {
    let (Some(path), desk) = (shared("cases/kept/eight.glb"), Desk::new()) else { return };
    let mut file = Plain::open(&path);
    // A slanting projection, so that every triangle has an area in the texture.
    let positions = file.vectors(&file.json["meshes"][0]["primitives"][0]["attributes"]["POSITION"]);
    let uvs: Vec<f32> = positions.iter().flat_map(|at| [at.x + 0.3 * at.z, at.y + 0.2 * at.z]).collect();
    file.json["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"] =
        json!(file.add_floats("VEC2", positions.len(), &uvs));
    let stale: Vec<Vec3> = directions_of_u(&file).into_iter().map(|(_, along)| along).collect();
    let numbers: Vec<f32> = stale.iter().flat_map(|along| along.extend(-1.0).to_array()).collect();
    file.json["meshes"][0]["primitives"][0]["attributes"]["TANGENT"] =
        json!(file.add_floats("VEC4", stale.len(), &numbers));

    let out =
        desk.open("out.glb", &bake(&body(&desk.save("in.gltf", &file), "sumo", |shape| shape), None, Glb));
    let accessor = &out.json["meshes"][0]["primitives"][0]["attributes"]["TANGENT"];
    let (tangents, wanted) = (out.vectors(accessor), directions_of_u(&out));
    assert!(out.rows(accessor).unwrap().iter().all(|row| row[3] == -1.0));
    assert!(tangents.iter().zip(&wanted).all(|(tangent, (normal, _))| tangent.dot(*normal).abs() < 1e-3));
    let astray = |tangents: &[Vec3]| {
        tangents.iter().zip(&wanted).filter(|(one, (_, along))| one.angle_between(*along) > 0.1).count()
    };
    println!(
        "astray of {}: {} if left as they were, {} as baked",
        stale.len(),
        astray(&stale),
        astray(&tangents)
    );
    assert!(astray(&tangents) * 4 < astray(&stale) && astray(&tangents) * 20 < stale.len());
}

#[test]
fn images_that_core_gltf_lacks_keep_their_bytes() {
    for (name, extension) in [
        ("cases/materials/ktx.glb", "KHR_texture_basisu"),
        ("data/characters/valid/Black_M_1_Casual.glb", "EXT_texture_webp"),
    ] {
        let Some(path) = shared(name).filter(|_| cfg!(feature = "meshopt")) else { return };
        let file = Plain::open(&path);
        let out = Plain::new(&bake(&body(&path, "pear", |shape| shape), None, Glb).bytes, &path);
        assert!(out.image(0) == file.image(0) && list(&out.json["extensionsRequired"]) == [extension]);
        assert_eq!(
            (&out.json["textures"], &out.json["materials"]),
            (&file.json["textures"], &file.json["materials"])
        );
    }
}

#[test]
fn a_garment_keeps_its_whole_material_and_its_attributes() {
    let (Some(path), desk) = (shared("cases/materials/pbr-vest.glb"), Desk::new()) else { return };
    let mut vest = Plain::open(&path);
    let count = index(&vest.json["accessors"][0]["count"]);
    let (wind, flare) = (
        vest.add_floats("SCALAR", count, &vec![0.25; count]),
        vest.add_floats("VEC3", count, &vec![0.01; 3 * count]),
    );
    for primitive in vest.json["meshes"][0]["primitives"].as_array_mut().unwrap() {
        (primitive["attributes"]["_WIND"], primitive["targets"]) =
            (json!(wind), json!([{ "POSITION": flare }]));
    }
    vest.json["meshes"][0]["extras"] = json!({ "targetNames": ["flare"], "price": 3 });
    vest.json["asset"]["copyright"] = json!("Ada");
    vest.json["cameras"] = json!([{ "type": "perspective", "perspective": { "yfov": 0.7, "znear": 0.1 } }]);
    let adult = Character::built_in("adult").unwrap();
    let shape = adult.preset("sumo").unwrap().wearing(desk.save("vest.gltf", &vest).to_str().unwrap());
    let body = Body::new(&adult, &shape).unwrap();
    let baked = bake(&body, None, Glb);
    assert_eq!(baked.warnings, ["in a bake of vest.gltf, the garment's cameras are left out"]);

    let out = desk.open("out.glb", &baked);
    let node = list(&out.json["nodes"]).iter().position(|node| node["name"] == "vest").unwrap();
    let mesh = &out.json["meshes"][index(&out.json["nodes"][node]["mesh"])];
    let material = &out.json["materials"][index(&mesh["primitives"][0]["material"])];
    for map in [
        "/normalTexture",
        "/pbrMetallicRoughness/baseColorTexture",
        "/pbrMetallicRoughness/metallicRoughnessTexture",
    ] {
        let image = |file: &Plain, material: &Value| {
            file.image(index(
                &file.json["textures"][index(&material.pointer(map).unwrap()["index"])]["source"],
            ))
        };
        assert!(image(&out, material) == image(&vest, &vest.json["materials"][0]), "{map}");
    }
    assert_eq!(out.rows(&mesh["primitives"][0]["attributes"]["_WIND"]).unwrap(), vec![[0.25]; count]);
    assert_eq!(out.vectors(&mesh["primitives"][0]["targets"][0]["POSITION"]), vec![Vec3::splat(0.01); count]);
    assert_eq!(
        (&mesh["extras"], &out.json["asset"]["copyright"]),
        (&vest.json["meshes"][0]["extras"], &json!("vest: Ada"))
    );
    assert_eq!(list(&out.json["skins"]).len(), 1);
    let worn = body.meshes().into_iter().find(|shaped| shaped.mesh.name == "vest").unwrap();
    assert!(out.skinned(node).iter().zip(&worn.positions).all(|(is, was)| is.distance(*was) < 1e-4));
}

#[test]
fn what_cannot_be_read_is_left_out_with_a_warning() {
    let (Some(path), desk) = (shared("cases/kept/eight.glb"), Desk::new()) else { return };
    let mut file = Plain::open(&path);
    file.json["images"][0] = json!({ "name": "lost", "uri": "lost.png" });
    file.json["accessors"][11]["byteOffset"] = json!(1 << 30);
    let baked = bake(&body(&desk.save("in.gltf", &file), "neutral", |shape| shape), None, Glb);
    let out = desk.open("out.glb", &baked);
    let [image, tangent] = &baked.warnings[..] else { panic!("{:?}", baked.warnings) };
    assert!(image.contains("image `lost` is left out") && tangent.contains("`TANGENT` is left out"));
    assert!(out.json["materials"][0]["pbrMetallicRoughness"].get("baseColorTexture").is_none());
}

#[test]
fn a_mesh_that_the_body_lacks_goes_with_its_node_and_a_coarse_one_stays_in_its_place() {
    let (adult, desk) = (Character::built_in("adult").unwrap(), Desk::new());
    let triangles = [0, 2].map(|detail| {
        let baked = bake(&Body::new(&adult, &Shape { detail, ..Shape::default() }).unwrap(), None, Glb);
        let out = desk.open("out.glb", &baked);
        let names: Vec<&Value> = list(&out.json["meshes"]).iter().map(|mesh| &mesh["name"]).collect();
        assert!(names == ["skin", "features"] && baked.warnings.is_empty(), "{:?}", baked.warnings);
        assert!(list(&out.json["nodes"]).iter().all(|node| node["name"] != "joints"));
        assert!(out.json["extensionsUsed"].is_null());
        out.rows(&out.json["meshes"][0]["primitives"][0]["indices"]).unwrap().len()
    });
    assert!(triangles[1] * 2 < triangles[0]);
}

#[test]
fn a_skin_stays_on_its_joints_where_they_have_moved() {
    let (Some(path), desk) = (shared("data/characters/mesh2motion/human-male.glb"), Desk::new()) else {
        return;
    };
    let body = body(&path, "sumo", |shape| shape);
    let out = desk.open("out.glb", &bake(&body, None, Glb));
    assert!(body.skeleton() != body.character().skeleton());
    assert!(
        out.skinned(holder(&out))
            .iter()
            .zip(&body.meshes()[0].positions)
            .all(|(is, was)| is.distance(*was) < 1e-4)
    );
}

#[test]
fn a_second_armature_stays_a_root_of_the_scene_and_follows_the_first() {
    let (Some(path), Some(clip), desk) =
        (shared("cases/skeletons/shirt.glb"), shared("cases/first-key/zero.glb"), Desk::new())
    else {
        return;
    };
    let mut file = Plain::open(&path);
    // Without the nodes that hold the armatures, each one's top joint is a root.
    let tops: Vec<usize> = list(&file.json["scenes"][0]["nodes"]).iter().map(index).collect();
    let roots: Vec<Value> =
        tops.iter().flat_map(|&top| list(&file.json["nodes"][top]["children"]).to_vec()).collect();
    tops.into_iter().for_each(|top| file.json["nodes"][top] = json!({}));
    file.json["scenes"][0]["nodes"] = json!(roots);
    let mut out = desk.open(
        "out.glb",
        &bake(&body(&desk.save("in.gltf", &file), "neutral", |shape| shape), Some(&clip), Glb),
    );
    assert_eq!(file.missing_from(&out), ["/asset/generator"]);

    let animation = out.json["animations"][0].clone();
    for channel in list(&animation["channels"]) {
        let keys = out.rows(&animation["samplers"][index(&channel["sampler"])]["output"]).unwrap();
        out.json["nodes"][index(&channel["target"]["node"])][channel["target"]["path"].as_str().unwrap()] =
            json!(keys.last());
    }
    let [first, second] = [0, 1].map(|skin| list(&file.json["skins"][skin]["joints"]).iter().map(index));
    assert!(first.clone().any(|joint| out.world(joint).w_axis.distance(file.world(joint).w_axis) > 0.1));
    assert!(first.zip(second).all(|(one, copy)| out.world(one).abs_diff_eq(out.world(copy), 1e-3)));
}
