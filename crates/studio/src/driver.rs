//! Drives the whole studio through its widgets, as a user would, with no window.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use akimbo_render::Gpu;
use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, Pos2, Rect, TexturesDelta};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node, TestRenderer};
use image::RgbaImage;

use super::app::App;
use super::graphics::FORMAT;
use super::{Dialogs, Graphics, Launch, Studio, theme};

/// For a slow machine; no measure of speed.
const TIMEOUT: Duration = Duration::from_secs(240);

/// Keeps egui's textures until a picture is taken, which the studio's own device draws.
struct TextureQueue(Rc<RefCell<TexturesDelta>>);

impl TestRenderer for TextureQueue {
    fn handle_delta(&mut self, delta: &mut TexturesDelta) {
        self.0.borrow_mut().append(std::mem::take(delta));
    }

    fn render(&mut self, _: &egui::Context, _: &egui::FullOutput) -> Result<RgbaImage, String> {
        Err("use Driver::picture".into())
    }
}

impl Drop for TextureQueue {
    fn drop(&mut self) {
        self.0.borrow_mut().clear();
    }
}

/// A studio of 1280x720 points, whose steps last a thirtieth of a second. Widgets are found by accessible name.
///
/// It is for tests and tools, so it panics at whatever it cannot find or do.
pub struct Driver {
    pub(crate) harness: Harness<'static, App>,
    textures: Rc<RefCell<TexturesDelta>>,
    folder: tempfile::TempDir,
}

impl Driver {
    /// `home` holds what outlasts a run; without it, each driver has its own.
    pub fn launch(launch: Launch, home: Option<&Path>) -> Self {
        let (folder, textures) = (tempfile::tempdir().expect("no temporary folder"), Rc::default());
        let home = home.map_or_else(|| folder.path().join(".home"), Path::to_owned);
        let (graphics, dialogs) =
            (|| Graphics::new(Gpu::headless()?, FORMAT), Dialogs::in_window(folder.path().into()));
        let mut studio = Studio::start(graphics, dialogs, home).expect("the studio did not start");
        (studio.graphics.draws_views, studio.tailoring) = (false, akimbo_stage::TailoringMode::Blocking);
        let show = |ui: &mut egui::Ui, app: &mut App| {
            // The harness leaves a margin that the window lacks.
            let whole = ui.ctx().content_rect();
            let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(whole));
            ui.set_clip_rect(whole);
            app.show(&mut ui);
        };
        let builder =
            Harness::builder().with_size([1280.0, 720.0]).with_step_dt(1.0 / 30.0).with_max_steps(1);
        let builder = builder.with_context_setup(theme::apply).renderer(TextureQueue(Rc::clone(&textures)));
        Self { harness: builder.build_ui_state(show, App::new(studio, launch)), textures, folder }
    }

    pub(crate) fn studio(&mut self) -> &mut Studio {
        &mut self.harness.state_mut().studio
    }

    /// A path in a folder of the driver's own, where its dialogs start.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Enough frames for an event to take effect and be seen. Fails if an input lacks a name.
    #[track_caller]
    pub fn step(&mut self) {
        self.harness.run_steps(3);
        self.harness.check_accessibility();
    }

    /// Steps until no job is running.
    #[track_caller]
    pub fn settle(&mut self) {
        self.wait_for("the end of all jobs", |driver| {
            (0..3).all(|_| {
                driver.harness.step();
                driver.studio().jobs.is_idle() && driver.studio().document.busy().is_none()
            })
        });
        // For cameras to arrive, and tailoring to fade in.
        self.harness.run_steps(8);
    }

    #[track_caller]
    pub fn wait_for(&mut self, what: &str, mut test: impl FnMut(&mut Self) -> bool) {
        let started = Instant::now();
        while !test(self) {
            assert!(started.elapsed() < TIMEOUT, "waited in vain for {what}");
            std::thread::sleep(Duration::from_millis(25));
            self.harness.step();
        }
        self.step();
    }

    /// Whether any widget's name or text holds these words.
    pub fn shows(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }

    /// The widget of this name. Of several, an input wins over a label, and then the last, as a dialog's is.
    #[track_caller]
    pub fn node<'a>(&'a self, name: &'a str) -> Node<'a> {
        let found = self.harness.query_all_by_label(name);
        let found = found.max_by_key(|node| node.accesskit_node().role() != Role::Label);
        let names =
            || self.harness.root().children_recursive().filter_map(|node| node.accesskit_node().label());
        found.unwrap_or_else(|| panic!("no widget is named `{name}` among {:?}", names().collect::<Vec<_>>()))
    }

    #[track_caller]
    pub fn rect(&self, name: &str) -> Rect {
        self.node(name).rect()
    }

    /// Scrolls to it first.
    #[track_caller]
    pub fn click(&mut self, name: &str) {
        self.node(name).scroll_to_me();
        self.harness.run_steps(3);
        self.click_at(self.rect(name).center());
    }

    #[track_caller]
    pub fn click_at(&mut self, at: Pos2) {
        self.harness.hover_at(at);
        [true, false].into_iter().for_each(|pressed| self.button(at, pressed));
        self.step();
    }

    /// Any other input, such as a move of the pointer.
    pub fn send(&mut self, event: Event) {
        self.harness.event(event);
        self.step();
    }

    #[track_caller]
    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.harness.hover_at(from);
        self.button(from, true);
        (1..=4).for_each(|step| self.harness.hover_at(from.lerp(to, step as f32 / 4.0)));
        self.button(to, false);
        self.step();
    }

    pub(crate) fn button(&self, pos: Pos2, pressed: bool) {
        let (button, modifiers) = (egui::PointerButton::Primary, Modifiers::NONE);
        self.harness.event(Event::PointerButton { pos, button, pressed, modifiers });
    }

    #[track_caller]
    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.step();
    }

    /// Replaces the text of a field.
    #[track_caller]
    pub fn type_into(&mut self, name: &str, text: &str) {
        self.node(name).focus();
        self.harness.run_steps(2);
        self.press(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Text(text.into()));
        self.step();
    }

    /// Opens a workspace by its tab.
    #[track_caller]
    pub fn tab(&mut self, title: &str) {
        if self.harness.query_by_role_and_label(Role::Tab, title).is_none() {
            self.click("Studio");
        }
        self.click_at(self.harness.get_by_role_and_label(Role::Tab, title).rect().center());
    }

    /// Chooses an item, as in `menu("File", "Open…")`.
    #[track_caller]
    pub fn menu(&mut self, menu: &str, item: &str) {
        let buttons = self.harness.get_all_by_label(menu).map(|node| node.rect().center());
        self.click_at(buttons.min_by(|a, b| a.y.total_cmp(&b.y)).expect("no such menu"));
        self.click_at(self.harness.get_by_role_and_label(Role::MenuItem, item).rect().center());
    }

    /// Answers the file dialog that stands open.
    #[track_caller]
    pub fn choose(&mut self, path: &Path) {
        self.type_into("Path", &path.to_string_lossy());
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// Opens a file from the File menu.
    pub fn open(&mut self, path: &Path) {
        self.menu("File", "Open…");
        self.choose(path);
        self.wait_for("the file", |driver| driver.studio().document.busy().is_none());
    }

    /// Pixels to a point. The window keeps its size in points.
    pub fn set_density(&mut self, density: f32) {
        let viewports = &mut self.harness.input_mut().viewports;
        viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(density);
        self.harness.run_steps(2);
    }

    /// The whole window, with `density` pixels to a point.
    pub fn picture(&mut self, density: f32) -> RgbaImage {
        self.set_density(density);
        self.studio().graphics.draws_views = true;
        self.harness.step();
        let ctx = self.harness.ctx.clone();
        let shapes = crate::graphics::tessellate(&ctx, self.harness.output().shapes.clone(), density);
        let graphics = &mut self.harness.state_mut().studio.graphics;
        graphics.draws_views = false;
        let picture =
            graphics.picture(&mut self.textures.borrow_mut(), &shapes, ctx.content_rect().size(), density);
        self.set_density(1.0);
        picture.expect("the window was not drawn")
    }

    /// The window after so many frames with its views drawn, in which they fill and sharpen.
    pub fn picture_after(&mut self, frames: usize) -> RgbaImage {
        self.studio().graphics.draws_views = true;
        self.harness.run_steps(frames);
        self.picture(1.0)
    }
}
