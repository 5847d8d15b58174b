//! The album's page: taking pictures, keeping suggested ones, captions, order and export.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use akimbo_core::formats::{file, store};
use akimbo_core::{Error, Result};
use akimbo_life::album::{Album, Moment, Page};
use akimbo_life::content::album;
use akimbo_life::time::{TICKS_PER_MINUTE, Tick};
use akimbo_render::{Camera, Canvas};
use akimbo_stage::comic;
use egui::{Button, ColorImage, Image, TextEdit, TextureHandle, Ui};
use glam::Vec3;

use super::game::Game;
use crate::{Graphics, Studio, widgets};

const EXPORT: &str = "Export the comic";
const MOST_SUGGESTED: usize = 6;
/// A suggested picture is taken this long after its moment, when the Sim's face and hands have caught up.
const DELAY: Tick = 12;
/// The least time between two suggestions, and the furthest back that a moment is looked for.
const REST: Tick = 20 * TICKS_PER_MINUTE;
const LONGEST_CAPTION: usize = 400;

#[derive(Default)]
pub(super) struct AlbumPanel {
    canvas: Canvas,
    /// By the address of the picture, which each entry keeps alive.
    textures: HashMap<usize, (Arc<[u8]>, TextureHandle)>,
    /// With their weights. They are not saved.
    suggested: Vec<(f32, Page)>,
    /// Moments up to this tick have been looked for.
    watched: Tick,
    coming: Option<(Tick, Moment)>,
    /// The player has asked for a picture of the view.
    pub is_wanted: bool,
}

impl AlbumPanel {
    /// Call once a frame, whichever page shows. `camera` is the player's.
    pub fn update(&mut self, game: &mut Game, camera: Camera, studio: &mut Studio) -> Result<()> {
        if let Some(path) = studio.dialogs.answer(EXPORT) {
            export(&game.album, &path)?;
            studio.messages.tell(format!("Saved {}", path.display()));
        }
        if std::mem::take(&mut self.is_wanted) {
            let caption = game.sim().map_or(String::new(), |sim| game.world.sentence(sim) + ".");
            let page = self.photograph(game, camera, caption, &mut studio.graphics)?;
            game.album.pages.push(page);
        }
        let now = game.world.tick;
        if now > self.watched && self.coming.is_none() {
            let since = self.watched.max(now.saturating_sub(REST));
            self.coming = game.world.moment(since).map(|moment| (now + DELAY, moment));
            self.watched = now;
        }
        let Some((due, moment)) = self.coming.take_if(|(due, _)| *due <= now) else { return Ok(()) };
        // In a hurried game the moment may be long over.
        let can_draw = now < due + 2 * DELAY && studio.graphics.draws_views;
        let Some(head) = game.head(moment.sim).filter(|_| can_draw) else { return Ok(()) };
        let yaw = game.world[moment.sim].facing + 0.9;
        let camera = Camera { target: head - Vec3::Y * 0.6, yaw, pitch: 0.4, distance: 5.5 };
        let page = self.photograph(game, camera, moment.caption, &mut studio.graphics)?;
        self.suggested
            .insert(self.suggested.partition_point(|other| other.0 > moment.weight), (moment.weight, page));
        self.suggested.truncate(MOST_SUGGESTED);
        self.watched = now + REST;
        Ok(())
    }

    fn photograph(
        &mut self,
        game: &mut Game,
        camera: Camera,
        caption: String,
        graphics: &mut Graphics,
    ) -> Result<Page> {
        let scene = game.stage.scene(&game.world, game.clock.between, camera)?;
        let image = self.canvas.image(&mut graphics.renderer, &scene, comic::PICTURE, &[])?;
        Ok(Page { tick: game.world.tick, caption, picture: akimbo_render::jpeg(image)?.into() })
    }

    pub fn show(&mut self, ui: &mut Ui, album: &mut Album, studio: &mut Studio) {
        self.textures.retain(|_, (picture, _)| Arc::strong_count(picture) > 1);
        ui.horizontal(|ui| {
            self.is_wanted |= widgets::primary_button(ui, "Take a picture").clicked();
            let export = ui.add_enabled(!album.pages.is_empty(), Button::new("Export…"));
            if export.on_hover_text("As .html or .png").clicked() {
                studio.dialogs.save(EXPORT, "comic.html");
            }
        });
        text(ui, TextEdit::singleline(&mut album.title).hint_text("Title"), "Title");
        for index in 0..album.pages.len() {
            if self.page(ui, &mut album.pages, index) {
                break;
            }
        }
        widgets::section(ui, "Moments worth keeping");
        if self.suggested.is_empty() {
            ui.weak("Pictures turn up here when something moves a Sim.");
        }
        for (index, (_, page)) in self.suggested.clone().into_iter().enumerate() {
            self.picture(ui, &page);
            ui.label(&page.caption);
            if button(ui, "Keep", &format!("Keep moment {}", index + 1), true) {
                self.suggested.remove(index);
                album.pages.push(page);
            }
        }
    }

    /// Returns whether the order of the pages has changed.
    fn page(&mut self, ui: &mut Ui, pages: &mut Vec<Page>, index: usize) -> bool {
        let number = index + 1;
        widgets::section(ui, &format!("{number}. {}", album::date(&pages[index])));
        self.picture(ui, &pages[index]);
        let caption = TextEdit::multiline(&mut pages[index].caption).desired_rows(1).hint_text("Caption");
        text(ui, caption, &format!("Caption {number}"));
        let buttons = [("Earlier", index > 0), ("Later", number < pages.len()), ("Remove", true)];
        let clicks = ui.horizontal(|ui| {
            buttons.map(|(label, can)| button(ui, label, &format!("{label}: page {number}"), can))
        });
        match clicks.inner {
            [true, ..] => pages.swap(index - 1, index),
            [_, true, _] => pages.swap(index, number),
            // It goes among the suggestions, so that a slip loses nothing.
            [.., true] => self.suggested.insert(0, (f32::INFINITY, pages.remove(index))),
            _ => return false,
        }
        true
    }

    fn picture(&mut self, ui: &mut Ui, page: &Page) {
        let load = || {
            let image = comic::picture(page).unwrap_or_else(|_| image::RgbaImage::new(3, 2));
            let size = [image.width() as usize, image.height() as usize];
            let image = ColorImage::from_rgba_unmultiplied(size, &image);
            (Arc::clone(&page.picture), ui.ctx().load_texture("page", image, egui::TextureOptions::LINEAR))
        };
        let (_, texture) = self.textures.entry(page.picture.as_ptr().addr()).or_insert_with(load);
        ui.add(Image::new(&*texture).max_width(ui.available_width()).corner_radius(4));
    }
}

fn text(ui: &mut Ui, edit: TextEdit, name: &str) {
    ui.add(edit.char_limit(LONGEST_CAPTION).desired_width(f32::INFINITY)).accessible_name(name);
}

/// `name` tells it from its like on other pages.
fn button(ui: &mut Ui, label: &str, name: &str, is_enabled: bool) -> bool {
    ui.add_enabled(is_enabled, Button::new(label)).accessible_name(name).clicked()
}

fn export(album: &Album, path: &Path) -> Result<()> {
    match file::extension(path).as_str() {
        "html" | "htm" => store::write(path, album::html(album).as_bytes()),
        "png" => store::write(path, &akimbo_render::png(comic::comic(album)?)?),
        _ => {
            Err(Error::new("a comic is a web page or a picture", "end its name in .html or .png")
                .in_file(path))
        }
    }
}
