//! Export of a scene: baked as `akimbo bake` would, or as a picture.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use akimbo_core::formats::clip::ClipFile;
use akimbo_core::formats::gltf::{Bake, Baked};
use akimbo_core::formats::store;
use akimbo_core::{Correction, Result};
use egui::Key;

use super::open_scene::OpenScene;
use super::staging::Staging;
use super::view::SceneView;
use crate::lineup::export::{check, file_name, photograph, unused, write_picture};
use crate::menus::{command, command_shift};
use crate::{Menu, Menus, Studio};

const WHOLE: &str = "Export the scene";
const EACH: &str = "Export each actor and object";
const PICTURE: &str = "Export a picture of the scene";

pub(super) fn menus(menus: &mut Menus, studio: &mut Studio, open: &OpenScene) {
    let (name, is_current) = (&open.staging.loaded.name, open.is_current());
    if menus.item(Menu::File, "Export GLB…", command(Key::E), is_current) {
        studio.dialogs.save(WHOLE, file_name(&[name], "glb"));
    }
    if menus.item(Menu::File, "Export a GLB for every actor…", None, is_current) {
        studio.dialogs.folder(EACH);
    }
    if menus.item(Menu::File, "Export picture…", command_shift(Key::E), true) {
        studio.dialogs.save(PICTURE, file_name(&[name], "png"));
    }
    menus.gap(Menu::File);
}

/// Starts what has been given a place.
pub(super) fn update(studio: &mut Studio, staging: &Arc<Staging>, view: &SceneView) {
    if let Some(path) = studio.dialogs.answer(WHOLE) {
        release_earlier_export(&path, studio, staging);
        if studio.messages.report(check(&path, &["glb"])).is_some() {
            start(studio, staging, move |staging, level| {
                let baked = Bake::default().scene(&staging.loaded, &staging.performances(level))?;
                Ok(vec![(Target::Chosen(path), baked)])
            });
        }
    }
    if let Some(folder) = studio.dialogs.answer(EACH) {
        start(studio, staging, move |staging, level| bake_each(staging, level, &folder));
    }
    if let Some(path) = studio.dialogs.answer(PICTURE)
        && studio.messages.report(check(&path, &["png", "jpg", "jpeg"])).is_some()
    {
        let credit = staging.slots.credits().join("  ·  ");
        let picture = photograph(studio, view.size, &credit, |ui, studio, room| {
            view.draw(ui, studio, staging, room, 1.0);
        });
        write_picture(studio, path, picture);
    }
}

/// The project's list reads every clip in its folders, earlier exports too.
fn release_earlier_export(path: &Path, studio: &Studio, staging: &Staging) {
    let is_own = |own: &Path| same_file::is_same_file(own, path).unwrap_or(false);
    let is_export = || {
        ClipFile::open(path, studio.document.access())
            .is_ok_and(|file| file.is_baked() && !file.markup_path().exists())
    };
    store::release_if(path, |_| {
        !staging.recipe.file.files().any(is_own) && !studio.document.is_read_from(path) && is_export()
    });
}

enum Target {
    Chosen(PathBuf),
    /// A folder, and the name of an actor or an object.
    Within(PathBuf, String),
}

fn bake_each(staging: &Staging, level: Correction, folder: &Path) -> Result<Vec<(Target, Baked)>> {
    let (loaded, performances) = (&staging.loaded, staging.performances(level));
    let target = |name: &String| Target::Within(folder.to_owned(), name.clone());
    let actors =
        loaded.scene.actors().iter().zip(&performances).enumerate().map(|(index, (actor, performance))| {
            Ok((target(&actor.name), Bake::default().actor(loaded, index, performance)?))
        });
    let objects = loaded.scene.objects().iter().enumerate();
    actors
        .chain(objects.map(|(index, object)| Ok((target(&object.name), Bake::object(loaded, index)?))))
        .collect()
}

/// The actors fit only each other, so no file is written until all are baked.
fn start(
    studio: &mut Studio,
    staging: &Arc<Staging>,
    bake: impl FnOnce(&Staging, Correction) -> Result<Vec<(Target, Baked)>> + Send + 'static,
) {
    let (staging, level) = (Arc::clone(staging), studio.lineup.level);
    studio.lineup.writing.push(studio.jobs.start("Exporting", move |progress| {
        let (files, mut news, mut warnings) = (bake(&staging, level)?, String::new(), BTreeSet::new());
        let count = if progress.is_cancelled() { 0 } else { files.len() };
        for (target, baked) in files.into_iter().take(count) {
            let path;
            (path, news) = match target {
                Target::Chosen(path) => (path.clone(), format!("Exported {}", path.display())),
                Target::Within(folder, name) => (
                    unused(&folder, &staging.loaded.name, &name),
                    format!("Exported {} to {}", crate::widgets::counted(count, "file"), folder.display()),
                ),
            };
            store::write_back(&path, &baked.bytes)?;
            warnings.extend(baked.warnings);
        }
        Ok(std::iter::once(news).chain(warnings).collect::<Vec<_>>().join("; "))
    }));
}
