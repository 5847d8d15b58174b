//! Commands. Each is declared once, on every frame, and that gives it both its menu item and its shortcut.

use egui::{Button, Event, Key, KeyboardShortcut, Modifiers, Ui};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Menu {
    File,
    /// Within File.
    Recent,
    Edit,
    View,
    Play,
    Help,
}

pub(super) type Shortcut = Option<KeyboardShortcut>;

pub(super) const fn key(key: Key) -> Shortcut {
    Some(KeyboardShortcut::new(Modifiers::NONE, key))
}

pub(super) const fn shift(key: Key) -> Shortcut {
    Some(KeyboardShortcut::new(Modifiers::SHIFT, key))
}

/// With Ctrl, or Command on a Mac.
pub(super) const fn command(key: Key) -> Shortcut {
    Some(KeyboardShortcut::new(Modifiers::COMMAND, key))
}

pub(super) const fn command_shift(key: Key) -> Shortcut {
    Some(KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key))
}

struct Item {
    menu: Menu,
    /// Empty for a gap.
    label: String,
    shortcut: Shortcut,
    is_enabled: bool,
    /// `None` unless it is a switch.
    is_on: Option<bool>,
}

/// One frame's commands, in the order in which they were declared.
pub struct Menus {
    ctx: egui::Context,
    items: Vec<Item>,
    /// What was clicked on the frame before.
    clicked: Option<(Menu, String)>,
}

impl Menus {
    pub fn new(ctx: &egui::Context, clicked: Option<(Menu, String)>) -> Self {
        Self { ctx: ctx.clone(), items: Vec::new(), clicked }
    }

    pub fn ctx(&self) -> &egui::Context {
        &self.ctx
    }

    /// Returns whether to carry it out now. The first to declare a shortcut gets its key.
    pub fn item(&mut self, menu: Menu, label: &str, shortcut: Shortcut, is_enabled: bool) -> bool {
        self.add(Item { menu, label: label.to_owned(), shortcut, is_enabled, is_on: None })
    }

    /// One of several, ticked if `is_on`. Returns whether it has just been chosen.
    pub fn choice(&mut self, menu: Menu, label: &str, shortcut: Shortcut, is_on: bool) -> bool {
        self.add(Item { menu, label: label.to_owned(), shortcut, is_enabled: true, is_on: Some(is_on) })
    }

    pub fn switch(&mut self, menu: Menu, label: &str, shortcut: Shortcut, is_on: &mut bool) {
        *is_on ^= self.choice(menu, label, shortcut, *is_on);
    }

    /// A line between groups. There is never one at an end, nor two together.
    pub fn gap(&mut self, menu: Menu) {
        self.items.push(Item { menu, label: String::new(), shortcut: None, is_enabled: false, is_on: None });
    }

    /// A second key for a command, which no menu shows.
    pub fn pressed(&self, shortcut: Shortcut) -> bool {
        let Some(shortcut) = shortcut.filter(|shortcut| self.is_free(shortcut)) else { return false };
        let is_it = |event: &Event| {
            matches!(event, Event::Key { key, pressed: true, modifiers, .. }
                if *key == shortcut.logical_key && modifiers.matches_exact(shortcut.modifiers))
        };
        self.ctx
            .input_mut(|input| input.events.iter().position(is_it).map(|at| input.events.remove(at)))
            .is_some()
    }

    fn add(&mut self, item: Item) -> bool {
        let is_clicked = self.clicked.take_if(|(menu, label)| (*menu, &*label) == (item.menu, &item.label));
        let is_chosen = item.is_enabled && (is_clicked.is_some() || self.pressed(item.shortcut));
        if is_chosen {
            self.ctx.request_repaint();
        }
        self.items.push(item);
        is_chosen
    }

    /// Whether no dialog, text field or focused widget has a better claim to the keys.
    fn is_free(&self, shortcut: &KeyboardShortcut) -> bool {
        use Key::*;
        let key = shortcut.logical_key;
        if self.ctx.memory(|memory| memory.top_modal_layer().is_some()) {
            false
        } else if self.ctx.text_edit_focused() {
            shortcut.modifiers.command && !matches!(key, A | C | V | X | Y | Z | ArrowLeft | ArrowRight)
        } else {
            !(self.ctx.egui_wants_keyboard_input() && matches!(key, Enter | Space | ArrowLeft | ArrowRight))
        }
    }

    /// Draws the menus that hold anything, and returns what was clicked.
    pub fn show(&self, ui: &mut Ui) -> Option<(Menu, String)> {
        let mut clicked = None;
        for menu in [Menu::File, Menu::Edit, Menu::View, Menu::Play, Menu::Help] {
            let is_used = self.items.iter().any(|item| item.menu == menu && !item.label.is_empty());
            ui.add_enabled_ui(is_used, |ui| {
                ui.menu_button(format!("{menu:?}"), |ui| {
                    let room = ui.ctx().content_rect().height() - 60.0;
                    egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
                        self.list(ui, menu, &mut clicked);
                    });
                });
            });
        }
        clicked.inspect(|_| ui.ctx().request_repaint())
    }

    fn list(&self, ui: &mut Ui, menu: Menu, clicked: &mut Option<(Menu, String)>) {
        ui.set_min_width(230.0);
        ui.spacing_mut().item_spacing.y = 1.0;
        let (mut is_first, mut wants_gap, mut has_recent) = (true, false, false);
        for item in &self.items {
            if (menu, item.menu) == (Menu::File, Menu::Recent) && !std::mem::replace(&mut has_recent, true) {
                let button = Button::new((blank(), "Open recent")).right_text("▸");
                egui::containers::menu::SubMenuButton::from_button(button)
                    .ui(ui, |ui| self.list(ui, Menu::Recent, clicked))
                    .0
                    .accessible_name("Open recent");
            } else if item.menu == menu && item.label.is_empty() {
                wants_gap = !is_first;
            } else if item.menu == menu {
                if std::mem::take(&mut wants_gap) {
                    ui.separator();
                }
                is_first = false;
                if item.show(ui) {
                    *clicked = Some((menu, item.label.clone()));
                }
            }
        }
    }
}

impl Item {
    fn show(&self, ui: &mut Ui) -> bool {
        let keys = self.shortcut.map(|shortcut| ui.ctx().format_shortcut(&shortcut)).unwrap_or_default();
        let button = Button::new((blank(), &self.label)).shortcut_text(keys);
        let response = ui.add_enabled(self.is_enabled, button);
        response.widget_info(|| egui::WidgetInfo {
            selected: self.is_on,
            ..egui::WidgetInfo::labeled(egui::accesskit::Role::MenuItem, self.is_enabled, &self.label)
        });
        if self.is_on == Some(true) {
            let centre = response.rect.left_center() + egui::vec2(10.0, 0.0);
            super::widgets::Icon::Tick.paint(ui.painter(), centre, super::theme::ACCENT);
        }
        response.clicked()
    }
}

/// Room for a tick.
fn blank() -> egui::Atom<'static> {
    egui::Atom { size: Some(egui::vec2(15.0, 0.0)), ..Default::default() }
}
