//! Each reader with its samples, its kind of damage, and what must hold of whatever it accepts.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use akimbo_core::body::{CharacterData, generate};
use akimbo_core::formats::gltf::Document;
use akimbo_core::formats::project::Project;
use akimbo_core::formats::{body, bvh, file, makehuman, markup, sidecar, slots};
use akimbo_core::{
    Animation, Body, Character, Clip, Error, Frame, Markup, Pose, Result, Shape, Tailoring, contact,
};
use akimbo_testing::shared;
use rand_pcg::Pcg32;

use super::{compressed, mutate, scene};
#[cfg(feature = "life")]
use super::{content, stored};

pub(super) struct Target {
    pub name: &'static str,
    /// `None` without the shared data.
    pub samples: fn() -> Option<Vec<Sample>>,
    /// Given the sample that the input came from, and a folder of its own.
    pub read: fn(&Sample, &[u8], &Path) -> Result<()>,
}

pub(super) struct Sample {
    /// Its file's name, which may tell its kind.
    pub name: String,
    pub bytes: Vec<u8>,
    pub damage: fn(&mut Vec<u8>, &mut Pcg32),
}

pub(super) const TARGETS: &[Target] = &[
    Target { name: "bvh", samples: bvh_samples, read: read_bvh },
    Target { name: "gltf", samples: gltf_samples, read: read_model },
    Target { name: "draco", samples: compressed::draco_samples, read: compressed::read_draco },
    Target { name: "ktx2", samples: compressed::ktx2_samples, read: compressed::read_ktx2 },
    Target { name: "fbx", samples: fbx_samples, read: read_model },
    Target { name: "toml", samples: toml_samples, read: read_toml },
    Target { name: "scene", samples: scene::samples, read: scene::read },
    #[cfg(feature = "life")]
    Target { name: "content", samples: content::samples, read: content::read },
    Target { name: "makehuman", samples: makehuman_samples, read: read_makehuman },
    #[cfg(feature = "life")]
    Target { name: "stored", samples: stored::samples, read: stored::read },
];

static ADULT: LazyLock<Character> = LazyLock::new(|| Character::built_in("adult").unwrap());
static WAVE: LazyLock<Clip> = LazyLock::new(|| Clip::built_in("wave").unwrap().excerpt(1.0, 1.2).unwrap());
/// What the sample of a tailoring file was solved for.
static TAILORED: LazyLock<(Body, Animation)> = LazyLock::new(|| {
    let (clip, markup) =
        (Clip::built_in("hands-on-hips").unwrap(), Markup::built_in("hands-on-hips").unwrap());
    let hips = Animation::new(&ADULT, &clip, Some(&markup)).unwrap().excerpt(2.0, 2.1).unwrap();
    (Body::new(&ADULT, &ADULT.preset("sumo").unwrap()).unwrap(), hips)
});
static MAKEHUMAN: LazyLock<CharacterData> =
    LazyLock::new(|| makehuman::load(&shared("data/makehuman").unwrap(), &Default::default()).unwrap());
const FIGURE: &str = "data/gltf/samples/RiggedFigure/glTF-Binary/RiggedFigure.glb";

pub(super) fn sample(path: &Path, damage: fn(&mut Vec<u8>, &mut Pcg32)) -> Sample {
    let name = path.file_name().unwrap().to_string_lossy().into_owned();
    Sample { name, bytes: file::read(path).unwrap(), damage }
}

pub(super) fn own(name: &str) -> PathBuf {
    akimbo_testing::root("tests/formats").join(name)
}

/// Whatever loads must play without a panic. A long clip or a large mesh only takes longer, so it is passed over.
fn play(character: &Character, clip: &Clip, shape: &Shape) -> Result<()> {
    if clip.duration() * clip.rate > 300.0 {
        return Ok(());
    }
    let animation = Animation::new(character, clip, None)?;
    let (mut pose, mut frame) = (Pose::new(character), Frame::new(character));
    animation.sample(clip.duration() / 2.0, &mut pose);
    frame.solve(&Body::new(character, shape)?, &pose);
    Ok(())
}

/// The first frames of real files.
fn bvh_samples() -> Option<Vec<Sample>> {
    let names = [
        "cmu/02_03_run",
        "exporters/fair1_dab",
        "exporters/max_metres_131_01_walk",
        "exporters/mb_02_01_walk",
    ];
    let short = |name: &&str| {
        let mut sample = sample(&shared(&format!("data/mocap/{name}.bvh"))?, mutate::text);
        let text = String::from_utf8_lossy(&sample.bytes).into_owned();
        let header = text.lines().position(|line| line.starts_with("Frame Time"))?;
        sample.bytes = text.lines().take(header + 5).collect::<Vec<_>>().join("\n").into_bytes();
        Some(sample)
    };
    names.iter().map(short).collect()
}

fn read_bvh(_: &Sample, bytes: &[u8], _: &Path) -> Result<()> {
    let clip = bvh::read(&file::text(bytes)?, "take", &[])?;
    assert!(clip.duration().is_finite() && clip.pose_at(0.0).iter().all(|local| local.is_finite()));
    play(&ADULT, &clip, &Shape::default())
}

fn gltf_samples() -> Option<Vec<Sample>> {
    let binary = ["RiggedSimple", "RiggedFigure", "AnimatedMorphCube", "InterpolationTest", "BoxAnimated"];
    let binary = binary.map(|name| format!("data/gltf/samples/{name}/glTF-Binary/{name}.glb"));
    let vrm = ["idle_loop.vrma", "VRMC_vrm_expressions_isBinary_Overrides.vrm"]
        .map(|name| format!("data/characters/vrm/{name}"));
    let embedded = ["SimpleSkin", "SimpleSparseAccessor"]
        .map(|name| format!("data/gltf/samples/{name}/glTF-Embedded/{name}.gltf"));
    let binary = binary.iter().chain(&vrm).map(|path| Some(sample(&shared(path)?, mutate::glb)));
    let embedded = embedded.iter().map(|path| Some(sample(&shared(path)?, mutate::text)));
    binary.chain(embedded).chain([Some(meshopt_sample())]).collect()
}

/// A triangle whose positions and indices are compressed.
fn meshopt_sample() -> Sample {
    let positions = meshopt::encode_vertex_buffer(&[[0.0_f32; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]).unwrap();
    let indices = meshopt::encode_index_buffer(&[0, 1, 2], 3).unwrap();
    let view = |offset: usize, length: usize, stride: usize, mode: &str| {
        let packed = serde_json::json!({
            "buffer": 0, "byteOffset": offset, "byteLength": length, "byteStride": stride, "count": 3, "mode": mode,
        });
        serde_json::json!({ "buffer": 1, "byteLength": 3 * stride, "extensions": { "EXT_meshopt_compression": packed } })
    };
    let document = serde_json::json!({
        "asset": { "version": "2.0" }, "buffers": [{}, {}], "nodes": [{ "mesh": 0 }],
        "bufferViews": [view(0, positions.len(), 12, "ATTRIBUTES"), view(positions.len(), indices.len(), 2, "TRIANGLES")],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3 },
            { "bufferView": 1, "componentType": 5123, "type": "SCALAR", "count": 3 },
        ],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
    });
    let bytes = mutate::join_glb(&document, &[positions, indices].concat());
    Sample { name: "packed.glb".to_owned(), bytes, damage: mutate::glb }
}

fn fbx_samples() -> Option<Vec<Sample>> {
    let binary = shared("data/characters/kenney_fbx/characterMedium.fbx")?;
    let text = || sample(&own("arm.fbx"), mutate::text);
    Some(vec![text(), text(), text(), sample(&binary, mutate::bytes)])
}

pub(super) fn alone(_: &Path) -> Result<Vec<u8>> {
    Err(Error::new("there is no such file", "embed it"))
}

fn read_model(sample: &Sample, bytes: &[u8], _: &Path) -> Result<()> {
    let document = Document::parse(sample.name.as_ref(), bytes, &alone)?;
    let (data, clip) = (document.character(), document.clip(None));
    if let Ok(clip) = &clip {
        assert!(clip.duration().is_finite() && clip.rate > 0.0);
        play(&ADULT, clip, &Shape::default()).ok();
    }
    match data {
        Ok(data) => play_own(data, clip.as_ref().ok()),
        Err(error) => clip.map(drop).map_err(|_| error),
    }
}

pub(super) fn play_own(mut data: CharacterData, clip: Option<&Clip>) -> Result<()> {
    for mesh in &data.meshes {
        let count = mesh.positions.len();
        assert!(mesh.triangles().flatten().all(|vertex| (vertex as usize) < count));
        assert!(mesh.positions.iter().all(|position| position.is_finite()) && mesh.influences.len() == count);
        assert!(
            mesh.influences
                .iter()
                .flat_map(|one| one.joints)
                .all(|joint| usize::from(joint) < data.skeleton.len())
        );
    }
    if data.points.len() > 20_000 {
        return Ok(());
    }
    generate::sliders(&mut data);
    let character = contact::character(data)?;
    let sumo = character.preset("sumo")?;
    clip.into_iter().chain([&*WAVE]).for_each(|clip| drop(play(&character, clip, &sumo)));
    Ok(())
}

fn toml_samples() -> Option<Vec<Sample>> {
    shared(FIGURE)?;
    let kinds = [
        "1.accepted",
        "adult.body",
        "figure.character",
        "1.garment",
        "1.markup",
        #[cfg(feature = "life")]
        "1.model",
        "1.project",
        "1.slots",
        "1.tailoring",
    ];
    Some(kinds.map(|kind| sample(&own(&format!("{kind}.toml")), mutate::text)).into())
}

fn read_toml(sample: &Sample, bytes: &[u8], folder: &Path) -> Result<()> {
    static FIGURE_ITSELF: LazyLock<Character> =
        LazyLock::new(|| Character::load(shared(FIGURE).unwrap()).unwrap());
    let (text, path, model) = (file::text(bytes)?, folder.join(&sample.name), folder.join("1.glb"));
    if !model.exists() {
        std::fs::copy(shared(FIGURE).unwrap(), &model).unwrap();
    }
    match sample.name.split('.').nth(1).unwrap() {
        "accepted" => crate::check::accepted::count(&text).map(drop),
        "body" => {
            let shape = body::parse_for(&text, &path, &ADULT)?;
            let again = body::parse(&body::rewrite(Some(bytes), &shape, &path)?, &path, &Default::default());
            assert_eq!(again.map(|again| again.sliders).as_ref(), Ok(&shape.sliders));
            play(&ADULT, &WAVE, &shape)
        }
        "character" => play_own(sidecar::complete(&path, bytes, Some(&model), &Default::default())?, None),
        "garment" => {
            std::fs::write(
                &path,
                text.replace("leftUpperArm", "arm_joint_L_1").replace("rightUpperArm", "arm_joint_R_1"),
            )
            .unwrap();
            let data = FIGURE_ITSELF.data();
            (data.garments)(&model.to_string_lossy(), data).map(drop)
        }
        "markup" => {
            let takes = markup::parse(&text)?;
            assert_eq!(markup::parse(&markup::write(&takes)).map(|again| again.len()), Ok(takes.len()));
            let sample = |markup| {
                Animation::new(&ADULT, &WAVE, Some(markup))
                    .map(|played| played.sample(0.1, &mut Pose::new(&ADULT)))
            };
            takes.values().try_for_each(sample)
        }
        #[cfg(feature = "life")]
        "model" => {
            std::fs::write(&path, bytes).unwrap();
            akimbo_life::content::library()?
                .model(&sample.name, Some((folder, &Default::default())))
                .map(drop)
        }
        "project" => Project::parse(&text, &path, &Default::default())?
            .rewrite(Some(bytes), &path, &Default::default())
            .map(drop),
        "tailoring" => {
            let (sumo, hips) = &*TAILORED;
            let tailoring = Tailoring::from_bytes(&sample.name, bytes, sumo, hips)?;
            tailoring.sample(0.05, 1.0, &mut Pose::new(&ADULT));
            Ok(())
        }
        _ => play(&slots::apply(&text, &ADULT)?, &WAVE, &Shape::default()),
    }
}

/// A garment's three files and a target, all small.
fn makehuman_samples() -> Option<Vec<Sample>> {
    shared("data/makehuman")?;
    let sample = |&(name, text): &(&str, &str)| Sample {
        name: name.to_owned(),
        bytes: text.into(),
        damage: mutate::text,
    };
    Some(HAT.iter().chain([&("a.target", "# a target\n12 .1 0 -.25\n13379 1 2 3\n")]).map(sample).collect())
}

const HAT: [(&str, &str); 3] = [
    (
        "hat.mhclo",
        "basemesh hm08\nobj_file hat.obj\nmaterial hat.mhmat\nz_depth 50\nx_scale 5399 11998 1.4\ny_scale 791 881 2.3\n\
         z_scale 962 5320 1.9\nverts 0\n881\n791 881 962 0.5 0.25 0.25 0 0.1 0\n5399\n11998\ndelete_verts\n5 - 9 12\n",
    ),
    (
        "hat.obj",
        "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 1\nf 1/1 2/2 3/1 4/2\nf -1//1 -2//1 -3//1\n",
    ),
    ("hat.mhmat", "diffuseColor 0.5 0.25 1\ntransparent True\ndiffuseTexture hat.png\n"),
];

fn read_makehuman(sample: &Sample, bytes: &[u8], folder: &Path) -> Result<()> {
    if sample.name.ends_with(".target") {
        let target = makehuman::sliders::parse_target(&file::text(bytes)?, 13_380)?;
        assert!(target.iter().all(|&(point, shift)| point < 13_380 && shift.is_finite()));
        return Ok(());
    }
    for (name, text) in HAT {
        std::fs::write(folder.join(name), if name == sample.name { bytes } else { text.as_bytes() }).unwrap();
    }
    let garment = (MAKEHUMAN.garments)(&folder.join(HAT[0].0).to_string_lossy(), &MAKEHUMAN)?;
    assert!(
        garment.mesh.triangles().flatten().all(|vertex| (vertex as usize) < garment.mesh.positions.len())
    );
    assert!(garment.hides.iter().all(|&point| (point as usize) < MAKEHUMAN.points.len()));
    Ok(())
}
