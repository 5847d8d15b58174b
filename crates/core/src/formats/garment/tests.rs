//! The built-in wardrobe, measured on its triangles, and garment files as users bring them.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use glam::{Affine3A, Vec3, Vec3A};

use crate::body::{Ray, ShapedMesh, nearest_triangle};
use crate::contact::Performance;
use crate::rig::Part;
use crate::{Access, Animation, Body, Character, Clip, Correction, Shape};

static ADULT: LazyLock<Character> = LazyLock::new(|| {
    let access = Access::to([home("assets/wardrobe")]).unwrap();
    Character::load_with(&home("assets/cast/adult.glb"), &access).unwrap()
});
const OUTFITS: [&[&str]; 10] = [
    &["shoes", "trousers", "tee", "puffer", "hair-curls", "beanie"],
    &["boots", "skirt", "sweater", "hair-bob", "hat"],
    &["boots", "trousers", "shirt", "coat", "hair-bun", "hat"],
    &["shoes", "bermudas", "tee", "hoodie", "hair-ponytail", "beanie"],
    &["trousers", "shirt", "sweater", "hair-short", "hat"],
    &["shoes", "dress", "coat"],
    &["slippers", "pyjama-bottoms", "pyjama-top"],
    &["running-shoes", "leggings", "running-shorts", "track-top"],
    &["loafers", "slacks", "polo", "blazer"],
    &["flats", "leggings", "skirt", "roll-neck"],
];

fn home(path: &str) -> PathBuf {
    akimbo_testing::root(path)
}

fn dressed(preset: &str, garments: &[&str]) -> Body {
    let bare = Shape { wear: Vec::new(), ..ADULT.preset(preset).unwrap() };
    let shape = garments.iter().fold(bare, |shape, name| shape.wearing(name));
    Body::new(&ADULT, &shape).unwrap()
}

fn triangles(mesh: &ShapedMesh) -> Vec<[Vec3; 3]> {
    let drawn = mesh.sections.iter().flat_map(|section| &section.triangles);
    drawn.map(|corners| corners.map(|vertex| mesh.positions[vertex as usize])).collect()
}

/// The drawn vertices of `inner` that stand more than a millimetre outside `outer`. Along the normal of the
/// `skin` that they were modelled over, its outside lies just behind them, and nothing of it lies before them.
/// A hand that swings past a coat has not come through it, so an arm is held against sleeves only.
fn pokes(skin: &ShapedMesh, inner: &ShapedMesh, outer: &ShapedMesh) -> Vec<Vec3> {
    const NEAR: f32 = 0.015;
    let mut drawn: Vec<u32> =
        inner.sections.iter().flat_map(|s| s.triangles.as_flattened()).copied().collect();
    drawn.sort_unstable();
    drawn.dedup();
    let cloth = triangles(outer);
    let bounds = |&[a, b, c]: &[Vec3; 3]| [a.min(b).min(c) - NEAR, a.max(b).max(c) + NEAR].map(Vec3A::from);
    let boxes: Vec<[Vec3A; 2]> = cloth.iter().map(bounds).collect();
    let [low, high] = boxes.iter().fold(boxes[0], |[low, high], [from, to]| [low.min(*from), high.max(*to)]);
    let on_arm = |shaped: &ShapedMesh, vertex: u32| {
        matches!(
            ADULT.humanoid().unwrap().part(shaped.mesh.influences[vertex as usize].owner()),
            Part::Arm(..)
        )
    };
    let corners = outer.sections.iter().flat_map(|section| &section.triangles);
    let sleeves: Vec<bool> =
        corners.map(|corners| corners.iter().any(|&vertex| on_arm(outer, vertex))).collect();
    let is_out = |&vertex: &u32| {
        let (origin, is_arm) = (inner.positions[vertex as usize], on_arm(inner, vertex));
        let holds = |[low, high]: [Vec3A; 2]| Vec3A::from(origin).clamp(low, high) == origin.into();
        if !holds([low, high]) || !boxes.iter().copied().any(holds) {
            return false;
        }
        let home = inner.mesh.positions[vertex as usize];
        let ways = skin.mesh.positions.iter().map(|at| at.distance_squared(home)).zip(&skin.normals);
        let ray = Ray { origin, direction: *ways.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1 };
        let is_behind = |(&[a, b, c], &bounds): (&[Vec3; 3], _)| {
            holds(bounds)
                && (b - a).cross(c - a).normalize_or_zero().dot(ray.direction) > 0.5
                && ray.hit([a, b, c]).is_some_and(|hit| (-NEAR..-0.001).contains(&hit.distance))
        };
        let is_before = |&triangle: &[Vec3; 3]| ray.hit(triangle).is_some_and(|hit| hit.distance > -0.001);
        let mut own = cloth.iter().zip(&boxes).zip(&sleeves).filter(|&(_, &is_sleeve)| is_sleeve || !is_arm);
        own.any(|(triangle, _)| is_behind(triangle)) && !cloth.iter().any(is_before)
    };
    drawn.into_iter().filter(is_out).map(|vertex| inner.positions[vertex as usize]).collect()
}

/// Each pair of meshes of which the inner pokes through the outer, with the count and one place.
fn faults(meshes: &[ShapedMesh], label: &str) -> Vec<String> {
    let pairs =
        (0..meshes.len()).flat_map(|outer| (0..outer).map(move |inner| (&meshes[inner], &meshes[outer])));
    let is_hair = |mesh: &ShapedMesh| mesh.mesh.name.starts_with("hair");
    let fault = |(inner, outer): (&ShapedMesh, &ShapedMesh)| {
        let found = pokes(&meshes[0], inner, outer);
        let (inner, outer) = (&inner.mesh.name, &outer.mesh.name);
        found.first().map(|at| format!("{label}: {} of {inner} through {outer}, as at {at:.3}", found.len()))
    };
    // Ears and brows are meant to show through hair.
    pairs.filter(|(_, outer)| outer.is_garment && !is_hair(outer)).filter_map(fault).collect()
}

#[test]
fn no_skin_pokes_through_any_garment_on_any_preset() {
    assert!(ADULT.data().wardrobe.len() >= 15);
    let mut found = Vec::new();
    for preset in ADULT.preset_names() {
        for garment in &ADULT.data().wardrobe {
            found.extend(faults(&dressed(preset, &[garment]).meshes(), preset));
        }
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn no_layer_pokes_through_another_on_any_preset() {
    let on =
        |preset| OUTFITS.iter().flat_map(move |outfit| faults(&dressed(preset, outfit).meshes(), preset));
    let found: Vec<String> = ADULT.preset_names().flat_map(on).collect();
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn nothing_pokes_through_in_a_walk() {
    let animation =
        Animation::new(&ADULT, &Clip::load(home("assets/clips/walk.glb"), None).unwrap(), None).unwrap();
    let mut found = Vec::new();
    for (preset, outfit) in
        ["neutral", "sumo"].into_iter().flat_map(|preset| OUTFITS.map(|outfit| (preset, outfit)))
    {
        let body = dressed(preset, outfit);
        let mut player = Performance::new(&body, &animation, Correction::Slots).player();
        for share in [0.0, 0.25] {
            let palette: Vec<Affine3A> = player.at(share * animation.duration()).palette(&body).collect();
            let mut meshes = body.meshes();
            for shaped in &mut meshes {
                for (at, influence) in shaped.positions.iter_mut().zip(&shaped.mesh.influences) {
                    *at = influence.blend(&palette).transform_point3(*at);
                }
                shaped.normals = shaped.mesh.smooth_normals(&shaped.positions);
            }
            found.extend(faults(&meshes, preset));
        }
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn the_measure_finds_skin_outside_a_shrunken_garment() {
    let (bare, mut meshes) = (dressed("neutral", &[]).meshes(), dressed("neutral", &["tee"]).meshes());
    let mut tee = meshes.pop().unwrap();
    tee.positions.iter_mut().for_each(|at| at.z *= 0.85);
    assert!(pokes(&bare[0], &bare[0], &tee).len() > 50);
}

#[test]
fn layers_are_in_order_however_they_are_put_on() {
    let meshes = dressed("neutral", &["hat", "puffer", "hair-bob", "trousers", "shirt"]).meshes();
    let worn = meshes.iter().filter(|mesh| mesh.is_garment).map(|mesh| mesh.mesh.name.as_str());
    assert_eq!(worn.collect::<Vec<_>>(), ["trousers", "shirt", "puffer", "hair-bob", "hat"]);
}

#[test]
fn covered_skin_and_cloth_are_not_drawn() {
    let count = |garments: &[&str], name: &str| {
        let meshes = dressed("sumo", garments).meshes();
        triangles(meshes.iter().find(|mesh| mesh.mesh.name == name).unwrap()).len()
    };
    assert!(count(&["puffer"], "skin") + 1500 < count(&[], "skin"));
    assert!(count(&["tee", "puffer"], "tee") < count(&["tee"], "tee") / 2);
    assert_eq!(count(&["hair-bob"], "skin"), count(&[], "skin"));
}

#[test]
fn a_skirt_is_drawn_only_where_it_shows_below_another() {
    let heights = |garments: &[&str]| -> Vec<f32> {
        let inner = dressed("sumo", garments).meshes().into_iter().find(|mesh| mesh.is_garment).unwrap();
        let drawn = inner.sections.iter().flat_map(|section| section.triangles.as_flattened());
        drawn.map(|&vertex| inner.mesh.positions[vertex as usize].y).collect()
    };
    let lowest = |garments| heights(garments).into_iter().fold(f32::MAX, f32::min);
    // The coat is the longer, so all that is left of the dress is what its neck shows.
    assert!(lowest(&["dress", "coat"]) > 1.1, "{}", lowest(&["dress", "coat"]));
    assert!(heights(&["skirt", "coat"]).is_empty());
    // The skirt is a little longer than the dress.
    let hem = heights(&["skirt", "dress"]);
    assert!(lowest(&["skirt", "dress"]) == lowest(&["skirt"]) && hem.iter().all(|&height| height < 0.75));
    // Legs can be seen from below, and a jacket is no skirt.
    assert!(heights(&["trousers", "coat"]).iter().any(|height| (0.65..0.75).contains(height)));
    assert!(heights(&["dress", "puffer"]).iter().any(|height| (0.7..0.8).contains(height)));
}

#[test]
fn the_puffer_shows_no_slivers_of_its_shell_or_its_zips() {
    for preset in ["wispy", "neutral", "sumo"] {
        let puffer = dressed(preset, &["puffer"]).meshes().pop().unwrap();
        let of = |material: &str| {
            let sections = puffer.sections.iter().filter(|section| section.material.name == material);
            triangles(&ShapedMesh { sections: sections.cloned().collect(), ..puffer.clone() })
        };
        let (shell, trim, zip) = (of("puffer"), of("puffer.trim"), of("puffer.zip"));
        let nearest = |cloth: &[[Vec3; 3]], ray: Ray| {
            let hits = cloth.iter().filter_map(|&triangle| ray.hit(triangle)).map(|hit| hit.distance);
            hits.filter(|&distance| distance > 0.0).fold(f32::MAX, f32::min)
        };
        // Between the thighs of one who sits, the inside of its back is in sight.
        let hem = trim.as_flattened().iter().map(|at| at.y).fold(f32::MAX, f32::min);
        for (x, rise) in [(-0.05, 0.05), (0.01, 0.1), (0.05, 0.15)] {
            let ray = Ray { origin: Vec3::new(x, hem + rise, 0.0), direction: Vec3::NEG_Z };
            assert!(nearest(&trim, ray) < nearest(&shell, ray), "{preset}: no lining {rise} m up");
        }
        let lowest = *zip.as_flattened().iter().min_by(|a, b| a.y.total_cmp(&b.y)).unwrap();
        let (.., gap) = nearest_triangle(lowest, shell.iter().map(|&corners| ((), corners))).unwrap();
        assert!(gap < 0.008, "{preset}: the zip ends {gap} m off the shell");
    }
}

#[test]
fn the_puffer_is_five_centimetres_thick_over_trunk_and_hips() {
    let rig = ADULT.humanoid().unwrap();
    let height = |name| ADULT.skeleton().position(ADULT.joint(name).unwrap()).y;
    let band = height("leftUpperLeg")..height("upperChest");
    for preset in ADULT.preset_names() {
        let meshes = dressed(preset, &["puffer"]).meshes();
        let (skin, cloth) = (&meshes[0], triangles(&meshes[meshes.len() - 1]));
        let is_trunk = |&vertex: &usize| {
            band.contains(&skin.mesh.positions[vertex].y)
                && rig.part(skin.mesh.influences[vertex].owner()) == Part::Trunk
        };
        let thickness = |vertex: usize| {
            let ray = Ray { origin: skin.positions[vertex], direction: skin.normals[vertex] };
            let exits = cloth.iter().filter_map(|&triangle| ray.hit(triangle)).filter(|hit| hit.leaves);
            exits.map(|hit| hit.distance).fold(0.0, f32::max)
        };
        let all: Vec<f32> = (0..skin.positions.len()).filter(is_trunk).map(thickness).collect();
        let least = all.iter().copied().fold(f32::MAX, f32::min);
        println!("{preset}: at least {least:.4} m over {} vertices", all.len());
        assert!(all.len() > 300 && least >= 0.05, "{preset}: {least} m");
    }
}

#[test]
fn garments_lift_the_slots_that_they_cover_and_no_others() {
    for preset in ADULT.preset_names() {
        let lift = |garments: &[&str], slot: &str| {
            let index = ADULT.slot(slot).unwrap().index();
            let at = |garments| {
                let body = dressed(preset, garments);
                body.slots()[index].posed(&ADULT.slots()[index], |joint| body.skeleton().rest_model()[joint])
            };
            at(garments).distance(at(&[]))
        };
        for slot in ["hip.side.left", "belly.front", "back.middle"] {
            let [tee, coat, puffer] = ["tee", "coat", "puffer"].map(|garment| lift(&[garment], slot));
            assert!(
                0.004 < tee && tee < coat && coat < puffer && puffer > 0.05,
                "{preset} {slot}: {tee} {coat} {puffer}"
            );
            assert_eq!(lift(&["trousers", "tee", "puffer"], slot), puffer);
        }
        assert!(lift(&["hair-curls"], "head.top") > 0.02);
        for slot in ["palm.left", "nose", "mouth", "chin", "knee.front.right"] {
            assert_eq!(lift(&["puffer", "hat"], slot), 0.0, "{preset} {slot}");
        }
    }
}

#[test]
fn a_hat_presses_hair_and_hair_leaves_a_collar_alone() {
    let inner = |garments: &[&str]| {
        dressed("neutral", garments).meshes().into_iter().find(|mesh| mesh.is_garment).unwrap().positions
    };
    let top = |garments| inner(garments).iter().map(|at| at.y).fold(0.0, f32::max);
    assert!(top(&["hair-bun", "beanie"]) < top(&["hair-bun"]) - 0.02);
    assert_eq!(inner(&["puffer", "hair-short"]), inner(&["puffer"]));
}

#[test]
fn a_skirt_falls_from_wide_hips() {
    for preset in ["pear", "sumo"] {
        let meshes = dressed(preset, &["skirt"]).meshes();
        let skirt = &meshes[meshes.len() - 1];
        let behind = |heights: std::ops::Range<f32>| {
            let band =
                skirt.positions.iter().zip(&skirt.mesh.positions).filter(|(_, was)| heights.contains(&was.y));
            band.map(|(at, _)| -at.z).fold(0.0, f32::max)
        };
        let (hem, seat) = (behind(0.0..0.6), behind(0.85..0.95));
        assert!(hem > seat - 0.01, "{preset}: {hem} at the hem and {seat} at the seat");
    }
}

#[test]
fn a_garment_takes_the_colour_of_its_name() {
    for garment in &ADULT.data().wardrobe {
        let material = if garment.starts_with("hair-") { "hair" } else { garment };
        let shape = Shape::default().wearing(garment).with_color(material, [0, 255, 0]);
        let meshes = Body::new(&ADULT, &shape).unwrap().meshes();
        let sections = &meshes[meshes.len() - 1].sections;
        assert!(sections.iter().any(|section| section.material.color == [0.0, 1.0, 0.0, 1.0]), "{garment}");
    }
}

fn asset(path: &str) -> Vec<u8> {
    fs::read(home(path)).unwrap()
}

/// Wears a file with these bytes and notes over the built-in sweater.
fn wear(model: &[u8], notes: Option<&[u8]>) -> crate::Result<Vec<String>> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my.vest.glb");
    fs::write(&path, model).unwrap();
    notes.inspect(|notes| fs::write(folder.path().join("my.vest.garment.toml"), notes).unwrap());
    let body = Body::new(&ADULT, &Shape::default().wearing(path.to_str().unwrap()).wearing("sweater"))?;
    Ok(body.meshes().iter().filter(|mesh| mesh.is_garment).map(|mesh| mesh.mesh.name.clone()).collect())
}

#[test]
fn a_users_file_is_worn_at_the_layer_that_its_notes_give() {
    let tee = asset("assets/wardrobe/tee.glb");
    assert_eq!(wear(&tee, None).unwrap(), ["sweater", "my.vest"]);
    assert_eq!(wear(&tee, Some(&asset("tests/formats/1.garment.toml"))).unwrap(), ["my.vest", "sweater"]);
}

#[test]
fn bad_files_get_errors_that_name_them() {
    let tee = asset("assets/wardrobe/tee.glb");
    for (notes, expected) in [
        ("layer = 3", "format"),
        ("format = 2", "upgrade Akimbo"),
        ("format = 1\nlayer = \"top\"", "line 2"),
        ("format = 1\nlayers = 3", "layers"),
        ("format = 1\nreveals = [\"leftUperLeg\"]", "did you mean `leftUpperLeg`"),
    ] {
        let error = wear(&tee, Some(notes.as_bytes())).unwrap_err().to_string();
        assert!(error.contains("my.vest.garment.toml") && error.contains(expected), "{error}");
    }
    // The hips' bind position, moved so that the cloth that they carry ends up far from the body.
    let mut far = tee.clone();
    let hips = (-ADULT.skeleton().position(ADULT.joint("hips").unwrap()).y).to_le_bytes();
    let at = far.windows(4).position(|bytes| bytes[1..] == hips[1..]).unwrap();
    far[at..at + 4].copy_from_slice(&90.0_f32.to_le_bytes());
    for (model, expected) in
        [(&b""[..], "glTF"), (&tee[..tee.len() / 2], "help"), (&far, "from the character's skin")]
    {
        let error = wear(model, None).unwrap_err().to_string();
        assert!(error.contains("my.vest.glb") && error.contains(expected), "{error}");
    }
    let error = |name| Body::new(&ADULT, &Shape::default().wearing(name)).unwrap_err().to_string();
    assert!(error("pufer").contains("did you mean `puffer`"));
    assert!(error("nowhere/cape.glb").contains("no such file"));
}
