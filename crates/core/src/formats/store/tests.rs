use super::*;

fn names(folder: &Path) -> BTreeSet<String> {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
#[cfg(unix)]
fn a_file_that_was_read_is_not_replaced_by_any_of_its_names() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::create_dir(path("art")).unwrap();
    std::fs::write(path("art/hero.glb"), "model").unwrap();
    std::os::unix::fs::symlink("art", path("linked")).unwrap();
    std::os::unix::fs::symlink("art/hero.glb", path("alias.glb")).unwrap();
    check(&path("art/hero.glb")).unwrap();
    file::read(&path("alias.glb")).unwrap();
    for name in ["art/hero.glb", "linked/hero.glb", "alias.glb", "art/../art/hero.glb"] {
        assert!(check(&path(name)).is_err() && write(&path(name), b"bake").is_err(), "{name}");
    }
    release_if(&path("art/hero.glb"), |old| old == b"a save");
    assert!(write(&path("art/hero.glb"), b"bake").is_err());
    release_if(&path("art/hero.glb"), |old| old == b"model");
    write(&path("alias.glb"), b"bake").unwrap();
    assert_eq!(std::fs::read(path("art/hero.glb")).unwrap(), b"bake");
}

#[test]
fn edits_made_at_once_all_count() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tally");
    let mark = || update(&path, |old| Ok(Some("x".repeat(old.unwrap_or_default().len() + 1)))).unwrap();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| (0..10).for_each(|_| mark()));
        }
    });
    assert_eq!(std::fs::read(&path).unwrap().len(), 80);
    assert_eq!(names(folder.path()), ["tally".to_owned()].into());
}

#[test]
fn a_sweep_takes_abandoned_drafts_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let (abandoned, live) = (".akimbo-0123456789abcdef.draft", ".akimbo-fedcba9876543210.draft");
    let others = [live, ".akimbo-backup", ".akimbo-notes.draft"];
    others.iter().chain([&abandoned]).for_each(|name| std::fs::write(folder.path().join(name), "").unwrap());
    let writer = std::fs::File::open(folder.path().join(live)).unwrap();
    writer.lock().unwrap();
    check(&folder.path().join("out.glb")).unwrap();
    assert_eq!(names(folder.path()), others.map(str::to_owned).into());
}
