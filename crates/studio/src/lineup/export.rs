//! Export of what a gallery shows: a picture of it, or its bodies as baked GLBs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use akimbo_core::formats::clip::ClipFile;
use akimbo_core::formats::{file, gltf, store};
use akimbo_core::{Error, Result};
use akimbo_render::{jpeg, png};
use egui::{Align2, Key, Rect, Ui, Vec2};
use image::RgbaImage;

use super::{Entry, Gallery};
use crate::document::BodyId;
use crate::menus::{command, command_shift};
use crate::{Job, Menu, Menus, Studio, theme, widgets};

const PICTURE: &str = "Export a picture";
const ONE: &str = "Export the selected body with the clip";
const ALL: &str = "Export every body with the clip";
/// Pixels to a point of the window.
const DENSITY: f32 = 2.0;

/// Writing goes on when its workspace is left, so the line-up holds it. Each gives what to tell the user.
pub(crate) type Writing = Job<Result<String>>;

pub(super) fn menus(menus: &mut Menus, studio: &mut Studio) {
    let Studio { document, dialogs, .. } = studio;
    let (take, body) = (document.animation().clip().name(), &document.selected().name);
    if menus.item(Menu::File, "Export GLB…", command(Key::E), true) {
        dialogs.save(ONE, file_name(&[take, body], "glb"));
    }
    if menus.item(Menu::File, "Export a GLB for every body…", None, true) {
        dialogs.folder(ALL);
    }
    if menus.item(Menu::File, "Export picture…", command_shift(Key::E), true) {
        dialogs.save(PICTURE, file_name(&[take], "png"));
    }
    menus.gap(Menu::File);
}

/// Starts the GLBs that have been given a place, and returns that of a picture.
pub(super) fn update(studio: &mut Studio) -> Option<PathBuf> {
    let Studio { document, dialogs, messages, .. } = studio;
    let mut targets = Vec::new();
    if let Some(path) = dialogs.answer(ONE) {
        // The project's list reads every clip in its folders, earlier exports too.
        let is_export = || {
            ClipFile::open(&path, document.access())
                .is_ok_and(|file| file.is_baked() && !file.markup_path().exists())
        };
        store::release_if(&path, |_| !document.is_read_from(&path) && is_export());
        let checked = check(&path, &["glb"]).map(|()| (document.selected().id, path));
        targets.extend(messages.report(checked));
    }
    if let Some(folder) = dialogs.answer(ALL) {
        let take = document.animation().clip().name();
        targets.extend(document.bodies().iter().map(|test| (test.id, unused(&folder, take, &test.name))));
    }
    let picture = dialogs
        .answer(PICTURE)
        .filter(|path| messages.report(check(path, &["png", "jpg", "jpeg"])).is_some());
    if !targets.is_empty() {
        bake(studio, targets);
    }
    picture
}

pub(crate) fn write_picture(studio: &mut Studio, path: PathBuf, picture: Result<RgbaImage>) {
    studio.lineup.writing.push(studio.jobs.start("Exporting the picture", move |_| {
        let encode = if file::extension(&path) == "png" { png } else { jpeg };
        store::write(&path, &encode(picture?)?).map(|()| format!("Exported {}", path.display()))
    }));
}

/// Bakes the very performances that are on screen, as `akimbo bake` would.
fn bake(studio: &mut Studio, targets: Vec<(BodyId, PathBuf)>) {
    let Studio { document, lineup, jobs, .. } = studio;
    let bodies = targets.into_iter().filter_map(|(id, path)| Some((&document.body(id)?.body, path)));
    let work: Vec<_> = bodies.map(|(body, path)| (Arc::clone(&lineup.member(body).results), path)).collect();
    let level = lineup.level;
    lineup.writing.push(jobs.start("Exporting", move |progress| {
        let mut warnings = BTreeSet::new();
        for (done, (results, path)) in work.iter().enumerate() {
            let (performance, take) = (results.performance(level), results.clip.animation.clip().name());
            let take = gltf::BakedTake { name: take, performance: &performance, extras: &Default::default() };
            let baked = gltf::Bake::default().file(&results.measured.body, &[take], gltf::Container::Glb)?;
            if progress.is_cancelled() {
                break;
            }
            // It was checked when it was chosen. The project's list may have read it again since.
            store::write_back(path, &baked.bytes)?;
            warnings.extend(baked.warnings);
            progress.set(done + 1, work.len());
        }
        let exported = match &work[..] {
            [(_, path), _, ..] => {
                format!("Exported {} files to {}", work.len(), path.with_file_name("").display())
            }
            _ => format!(
                "Exported {}",
                work.iter().map(|(_, path)| path.display().to_string()).collect::<String>()
            ),
        };
        Ok(std::iter::once(exported).chain(warnings).collect::<Vec<_>>().join("; "))
    }));
}

/// Refuses a file of another kind, and one of those that the work is read from.
pub(crate) fn check(path: &Path, extensions: &[&str]) -> Result<()> {
    if !extensions.contains(&file::extension(path).as_str()) {
        let remedy = format!("end its name in .{}", extensions.join(" or ."));
        return Err(Error::new("this kind of file cannot be exported", remedy).in_file(path));
    }
    store::check(path)
}

/// Safe as a file's name, whatever a take or a body is called.
pub(crate) fn file_name(words: &[&str], extension: &str) -> String {
    let stem = words.join("-").replace(|letter: char| !letter.is_alphanumeric() && letter != '_', "-");
    format!("{stem}.{extension}")
}

/// Nobody has been asked about the files of a folder, so none is replaced.
pub(crate) fn unused(folder: &Path, take: &str, body: &str) -> PathBuf {
    let numbered = (2..).map(|number: u32| file_name(&[take, body, &number.to_string()], "glb"));
    let names = std::iter::once(file_name(&[take, body], "glb")).chain(numbered);
    names.map(|name| folder.join(name)).find(|path| !path.exists()).unwrap_or_default()
}

impl Gallery {
    /// The tiles with their overlays and captions, sharper than on screen, over the character's credit.
    pub(super) fn photograph(
        &mut self,
        studio: &mut Studio,
        entries: &[Entry],
        size: Vec2,
    ) -> Result<RgbaImage> {
        let credit = studio.document.character().data().credit.clone().unwrap_or_default();
        photograph(studio, size, &credit, |ui, studio, room| {
            drop(self.draw(ui, studio, entries, room, false))
        })
    }
}

/// What `draw` puts in a room of this size, over a credit that may be empty.
pub(crate) fn photograph(
    studio: &mut Studio,
    size: Vec2,
    credit: &str,
    mut draw: impl FnMut(&Ui, &mut Studio, Rect),
) -> Result<RgbaImage> {
    let room = Rect::from_min_size(egui::pos2(5.0, 5.0), size);
    let whole = size + egui::vec2(10.0, if credit.is_empty() { 10.0 } else { 28.0 });
    crate::graphics::photograph(studio, whole, DENSITY, |ui, studio| {
        draw(ui, studio, room);
        let foot = room.center_bottom() + egui::vec2(0.0, 5.0);
        widgets::text(ui.painter(), foot, Align2::CENTER_TOP, credit, 12.0, theme::WEAK);
    })
}
