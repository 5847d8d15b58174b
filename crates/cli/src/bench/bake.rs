//! How the time and the memory of `akimbo bake` grow with a file's takes, frames and joints.
//!
//! Each bake is a process of its own, so that its peak owes nothing to the making of its files or to an earlier one.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use akimbo_core::body::CharacterData;
use akimbo_core::contact::{self, Performance};
use akimbo_core::formats::gltf::Bake;
use akimbo_core::formats::store;
use akimbo_core::motion::{Curve, JointCurves, frame_times};
use akimbo_core::rig::{JointId, Role, Skeleton};
use akimbo_core::{Animation, Body, Character, Clip, Correction, Error, Result, Shape};
use glam::{Quat, Vec3};

use super::{Bench, memory};

const RATE: f32 = 30.0;
/// The clips are on the adult's rig. Each is baked onto that, and onto the child's.
const RIGS: [(&str, &str); 2] = [("adult", "own"), ("child", "other")];
const USUAL: Size = Size { takes: 40, frames: 45, joints: 70 };
const TEN_MINUTES: Size = Size { takes: 1, frames: 18_000, joints: 500 };

#[derive(Clone, Copy)]
struct Size {
    takes: usize,
    /// Of each take.
    frames: usize,
    joints: usize,
}

struct Cost {
    seconds: f64,
    /// `None` where the system does not say.
    peak_mb: Option<f64>,
}

pub(super) fn measure(bench: &mut Bench) -> Result<()> {
    let size @ Size { takes, frames, joints } = Size { takes: bench.scaled(USUAL.takes), ..USUAL };
    let usual = costs(size)?;
    record(bench, "usual", &format!("{takes} takes, {frames} frames, {joints} joints"), &usual, ["s", "MB"]);
    if !bench.is_long {
        return Ok(());
    }
    for (what, size) in [
        ("takes", Size { takes: 10 * takes, ..size }),
        ("frames", Size { frames: 10 * frames, ..size }),
        ("joints", Size { joints: 10 * joints, ..size }),
    ] {
        let ratio = |(large, usual): (Cost, &Cost)| Cost {
            seconds: large.seconds / usual.seconds,
            peak_mb: large.peak_mb.zip(usual.peak_mb).map(|(large, usual)| large / usual),
        };
        let ratios: Vec<Cost> = costs(size)?.into_iter().zip(&usual).map(ratio).collect();
        record(bench, what, &format!("ten times the {what}"), &ratios, ["times"; 2]);
    }
    record(bench, "ten_minutes", "ten minutes of 500 joints", &costs(TEN_MINUTES)?, ["s", "MB"]);
    Ok(())
}

fn record(bench: &mut Bench, key: &str, label: &str, costs: &[Cost], [time, memory]: [&'static str; 2]) {
    for (cost, (_, rig)) in costs.iter().zip(RIGS) {
        bench.record(
            &format!("{key}_{rig}_time"),
            &format!("{label}, {rig} rig: time"),
            time,
            vec![cost.seconds],
        );
        if let Some(peak) = cost.peak_mb {
            bench.record(
                &format!("{key}_{rig}_memory"),
                &format!("{label}, {rig} rig: memory"),
                memory,
                vec![peak],
            );
        }
    }
}

/// One for each of [`RIGS`].
fn costs(size: Size) -> Result<Vec<Cost>> {
    let folder = tempfile::tempdir().map_err(failed)?;
    let clips = write_takes(folder.path(), size)?;
    let cost = |(name, _): (&str, &str)| {
        let character = folder.path().join(format!("{name}.glb"));
        store::write(&character, &Bake::default().glb(&with_hair(name, size.joints)?, &[])?)?;
        bake(&clips, &character, &folder.path().join("baked.glb"))
    };
    RIGS.into_iter().map(cost).collect()
}

fn bake(clips: &Path, character: &Path, out: &Path) -> Result<Cost> {
    let mut command = Command::new(std::env::current_exe().map_err(failed)?);
    command.args(["bake", "--all-takes"]).arg(clips).arg("--character").arg(character).arg("--out").arg(out);
    let (start, mut peak_mb) = (Instant::now(), None);
    let mut child = command.stdout(Stdio::null()).spawn().map_err(failed)?;
    // A process that has ended no longer tells its peak.
    loop {
        std::thread::sleep(Duration::from_millis(2));
        peak_mb = memory::peak_mb(child.id()).or(peak_mb);
        match child.try_wait().map_err(failed)? {
            Some(status) if status.success() => {
                return Ok(Cost { seconds: start.elapsed().as_secs_f64(), peak_mb });
            }
            Some(status) => return Err(Error::new(format!("a bake ended with {status}"), REMEDY)),
            None => {}
        }
    }
}

const REMEDY: &str = "free some memory and some room for temporary files, and try again";

fn failed(error: std::io::Error) -> Error {
    Error::io("a bake cannot be timed", error, REMEDY)
}

/// One of the cast, with strands of hair that bring its joints to so many.
fn with_hair(name: &str, count: usize) -> Result<Body> {
    const STRAND: usize = 5;
    let cast = Character::built_in(name)?;
    let (data, own) = (cast.data(), cast.skeleton().len());
    let hair = (own..count).map(|index| {
        let mut joint = data.skeleton.joint(JointId(0)).clone();
        joint.name = format!("hair{index}");
        joint.parent = match (index - own) % STRAND {
            0 => data.skeleton.role(Role::Head),
            _ => Some(JointId(index as u16 - 1)),
        };
        joint.rest.translation = Quat::from_rotation_y(index as f32) * Vec3::new(0.01, 0.03, 0.0);
        joint
    });
    let joints = data.skeleton.joints().iter().cloned().chain(hair).collect();
    let skeleton = Arc::new(Skeleton::new(joints)?.with_roles(data.skeleton.roles().clone()));
    let plain = CharacterData::plain(name.to_owned(), skeleton, data.points.clone(), data.meshes.clone());
    Body::new(&contact::character(plain)?, &Shape::default())
}

/// The adult walks, and all its hair sways.
fn write_takes(folder: &Path, size: Size) -> Result<PathBuf> {
    let (body, walk) = (with_hair(RIGS[0].0, size.joints)?, Clip::built_in("walk")?);
    let (skeleton, duration) = (body.character().skeleton(), size.frames as f32 / RATE);
    let times = frame_times(duration, RATE);
    let looped = || times.iter().map(|time| time % walk.duration);
    let curves = |id: JointId| {
        let (index, joint) = (id.index(), skeleton.joint(id));
        let keyed = walk.skeleton.find(&joint.name).map(|own| walk.joints[own.index()].clone());
        let JointCurves { translation, rotation, .. } = keyed.unwrap_or_default();
        let sway =
            |time: f32| joint.rest.rotation * Quat::from_rotation_x(0.1 * (3.0 * time + index as f32).sin());
        let turn = |time| rotation.as_ref().map_or_else(|| sway(time), |curve| curve.sample(time));
        let moved =
            |curve: Curve<Vec3>| Curve::linear(&times, looped().map(|time| curve.sample(time)).collect());
        let rotation = Some(Curve::linear(&times, looped().map(turn).collect()));
        JointCurves { translation: translation.map(moved), rotation, scale: None }
    };
    let joints = skeleton.ids().map(curves).collect();
    let clip = Clip { duration, joints, ..Clip::at_rest("walk", Arc::clone(skeleton)) };
    let performance =
        Performance::new(&body, &Animation::new(body.character(), &clip, None)?, Correction::Off);
    let names: Vec<String> = (0..size.takes).map(|take| format!("walk {take}")).collect();
    let takes: Vec<_> = names.iter().map(|name| (name.as_str(), &performance)).collect();
    let path = folder.join("takes.glb");
    store::write(&path, &Bake::default().glb(&body, &takes)?).map(|()| path)
}
