use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Source, batch, list};
use crate::contact::Performance;
use crate::formats::gltf::Bake;
use crate::motion::MadeOn;
use crate::{Access, Animation, Body, Character, Clip, Correction, Shape};

/// The adult with so many short takes, each with its markup in it and beside it.
fn write_takes(path: &Path, count: usize) -> PathBuf {
    let adult = Character::built_in("adult").unwrap();
    let clip = Clip::built_in("wave").unwrap().excerpt(1.0, 1.1).unwrap();
    let (body, animation) =
        (Body::new(&adult, &Shape::default()).unwrap(), Animation::new(&adult, &clip, None).unwrap());
    let performance = Performance::new(&body, &animation, Correction::Off);
    let names: Vec<String> = (0..count).map(|take| format!("take{take}")).collect();
    let takes: Vec<_> = names.iter().map(|name| (name.as_str(), &performance)).collect();
    std::fs::write(path, Bake { extras: true, ..Bake::default() }.glb(&body, &takes).unwrap()).unwrap();
    let entries = names.iter().step_by(2).map(|name| format!("take.{name}.length = 0.1\n"));
    std::fs::write(path.with_extension("markup.toml"), format!("format = 1\n{}", String::from_iter(entries)))
        .unwrap();
    path.to_owned()
}

fn read(source: &Source) -> Clip {
    let file = source.open(&Access::default()).unwrap();
    let clip = file.clip(source.take.as_deref()).unwrap();
    assert!(file.markup(&clip).unwrap().is_some() && file.stray_takes().unwrap().is_empty());
    clip
}

#[test]
fn ten_times_the_takes_allocate_at_most_ten_times_as_much_and_share_one_mesh() {
    let [few, many] = [6, 60].map(|count| {
        let folder = tempfile::tempdir().unwrap();
        write_takes(&folder.path().join("moves.glb"), count);
        let mut clips = Vec::new();
        let memory = allocation_counter::measure(|| {
            clips.extend(batch(&[folder.path().to_owned()], &[], None, &Access::default()).iter().map(read));
        });
        let mesh = |clip: &Clip| match &clip.made_on {
            MadeOn::Mesh(mesh) => Arc::as_ptr(mesh),
            _ => panic!("`{}` has no mesh", clip.name),
        };
        assert!(clips.len() == count && clips.iter().all(|clip| mesh(clip) == mesh(&clips[0])));
        memory.bytes_total
    });
    assert!(many <= 10 * few, "{many} bytes against {few}");
}

#[test]
fn a_batch_lets_go_of_a_file_after_its_last_take_and_a_list_never_holds_one() {
    let (folder, access) = (tempfile::tempdir().unwrap(), Access::default());
    let given = [write_takes(&folder.path().join("moves.glb"), 2)];
    let (batch, list) = (batch(&given, &[], None, &access), list(&given, &[], None, &access));
    assert_eq!(batch, list);
    std::fs::remove_file(&given[0]).unwrap();
    assert!(list[0].open(&access).is_err());
    assert_eq!(batch.iter().map(|source| read(source).name).collect::<Vec<_>>(), ["take0", "take1"]);
    assert!(batch[0].open(&access).is_err());
}

#[test]
fn a_file_that_is_named_and_in_a_named_folder_is_listed_once() {
    let folder = tempfile::tempdir().unwrap();
    let given = [write_takes(&folder.path().join("moves.glb"), 2), folder.path().to_owned()];
    let takes = |chosen: Option<&String>| {
        Vec::from_iter(batch(&given, &[], chosen, &Access::default()).into_iter().filter_map(|one| one.take))
    };
    assert_eq!(takes(None), ["take0", "take1"]);
    assert_eq!(takes(Some(&"take1".to_owned())), ["take1"]);
}
