//! What a tab of the studio is, and the list of them.

use std::path::Path;

use akimbo_core::Result;

use super::{Menus, Studio};

/// One tab. Only the open one is shown, and so only it runs.
pub trait Workspace {
    /// On its tab, and the name by which [`Studio::go_to`] finds it.
    fn title(&self) -> &'static str;

    /// The name of what it shows in place of the document, and whether that has changes to save.
    fn heading(&self) -> Option<(String, bool)> {
        None
    }

    /// Whether it is for a player, who is spared the tabs, the document's name and the document's commands.
    fn is_for_players(&self) -> bool {
        false
    }

    /// Fills all between the menu bar and the status bar, usually with panels.
    fn show(&mut self, ui: &mut egui::Ui, studio: &mut Studio);

    /// Offers commands before the document does, and so takes the keys of Save and Undo for work of its own.
    fn claims(&mut self, _menus: &mut Menus, _studio: &mut Studio) {}

    /// Offers its commands and carries out the chosen one. Called before `show` on every frame.
    fn menus(&mut self, _menus: &mut Menus, _studio: &mut Studio) {}

    /// Opens a file that was dropped, chosen or named on the command line. `None` leaves it to others.
    fn open(&mut self, _path: &Path, _studio: &mut Studio) -> Option<Result<()>> {
        None
    }

    /// The name of work of its own that closing the studio would lose.
    fn unsaved(&self) -> Option<String> {
        None
    }

    /// Saves what [`Workspace::unsaved`] names, or asks where to. It tells the user of a failure.
    fn save(&mut self, _studio: &mut Studio) {}

    /// Gives its journal what is due. Called on every frame, whether or not it is the open one.
    fn keep_journal(&mut self, _studio: &mut Studio) {}

    /// Gives its journal everything and waits, as the process may end. Says whether there is work to recover.
    fn write_journal_now(&mut self) -> bool {
        false
    }

    /// Empties its journal, as the user has closed the studio.
    fn clear_journal(&mut self) {}

    /// Makes an offer, such as of work that a crash has left, whether or not it is the open one. Says whether it is
    /// asking.
    fn offer(&mut self, _ctx: &egui::Context, _studio: &mut Studio) -> bool {
        false
    }
}

/// In the order of their tabs. All are made at launch, so each leaves its loading until it is first shown.
pub(super) fn all() -> Vec<Box<dyn Workspace>> {
    vec![
        Box::new(super::start::Start::default()),
        Box::new(super::create::Create::default()),
        Box::new(super::preview::Preview::default()),
        Box::new(super::markup::MarkupWorkspace::default()),
        Box::new(super::slots::SlotsWorkspace::default()),
        Box::new(super::project::ProjectWorkspace::default()),
        Box::new(super::setup::SetUp::default()),
        Box::new(super::live::Live::default()),
        Box::new(super::Lab::default()),
        Box::new(super::scene::SceneWorkspace::default()),
    ]
}
