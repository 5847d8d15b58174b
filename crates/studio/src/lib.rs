//! The studio: an egui application around the renderer, with one folder a workspace.
//!
//! [`App`](app::App) draws the frame: menus, tabs, the status bar and dialogs. The open [`Workspace`] fills the
//! rest, and reaches all that workspaces share through the [`Studio`].

mod app;
mod create;
mod dialogs;
mod document;
#[cfg(any(test, feature = "driver"))]
mod driver;
mod graphics;
mod headless;
mod help;
mod jobs;
mod journal;
mod lab;
mod lineup;
mod live;
mod markup;
mod menus;
mod messages;

mod preview;
mod project;
mod recent;
mod scene;
mod setup;
mod slots;
mod start;
#[cfg(test)]
mod tests;
mod theme;
mod transport;
mod viewport;
mod widgets;
mod window;
mod workspace;

use std::path::PathBuf;

use akimbo_core::{Access, Result};
use akimbo_render::{Gpu, device_lost};
use akimbo_stage::TailoringMode;

use self::dialogs::Dialogs;
use self::document::Document;
#[cfg(any(test, feature = "driver"))]
pub use self::driver::Driver;
use self::graphics::Graphics;
pub use self::headless::{Headless, open_for_preview};
use self::jobs::{Job, Jobs};
pub use self::lab::Lab;
use self::lineup::Lineup;
pub use self::live::{AUTONOMY, Live};
use self::menus::{Menu, Menus};
use self::messages::Messages;
use self::recent::Recent;
use self::transport::Transport;
use self::viewport::{Pane, Viewport};
pub use self::window::{Controls, open_display, play_in_window, run};
use self::workspace::Workspace;

/// What the studio starts with.
#[derive(Default)]
pub struct Launch {
    /// Opened in order, as if dropped on the window.
    pub files: Vec<PathBuf>,
    /// What the user has allowed files to name so far.
    pub access: Access,
    /// A workspace that the command line has set up. It replaces the usual one of its title, and opens first.
    pub workspace: Option<Box<dyn Workspace>>,
}

/// All that workspaces share.
pub struct Studio {
    document: Document,
    graphics: Graphics,
    jobs: Jobs,
    messages: Messages,
    dialogs: Dialogs,
    transport: Transport,
    lineup: Lineup,
    recent: Recent,
    /// The folder for what outlasts a run.
    home: PathBuf,
    /// Whether the user is being asked about closing. Nothing should change meanwhile.
    is_closing: bool,
    /// Where the results of checks are kept, if anywhere.
    cache: Option<PathBuf>,
    /// Whether the lab waits for its bodies to be made, rather than show them when they come.
    tailoring: TailoringMode,
    /// The title of the workspace to show from the next frame on.
    wanted: Option<&'static str>,
    /// Create has asked for its body to be moved into the house.
    is_moving_in: bool,
}

impl Studio {
    /// Reads the cast on another thread while `graphics` opens the device, as both take a while. `home` is the
    /// folder for what outlasts a run, such as recent files.
    fn start(graphics: impl FnOnce() -> Result<Graphics>, dialogs: Dialogs, home: PathBuf) -> Result<Self> {
        let (document, graphics) = std::thread::scope(|scope| {
            let (document, graphics) = (scope.spawn(|| Document::new(Some(home.clone()))), graphics());
            (document.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), graphics)
        });
        let (document, graphics) = (document?, graphics?);
        Ok(Self {
            lineup: Lineup::new(&document),
            document,
            graphics,
            jobs: Jobs::default(),
            messages: Messages::default(),
            dialogs,
            transport: Transport::default(),
            recent: Recent::read(&home),
            home,
            is_closing: false,
            cache: None,
            tailoring: TailoringMode::Background,
            wanted: None,
            is_moving_in: false,
        })
    }

    /// Goes on with a new graphics device, in place of one that was lost.
    fn replace_device(&mut self, gpu: Gpu, format: wgpu::TextureFormat) -> Result<()> {
        self.graphics.replace_device(gpu, format)?;
        self.messages.retract(&device_lost());
        self.messages
            .warn("The graphics device was lost, and has been opened again. Your work is as it was.");
        Ok(())
    }

    /// Switches to the workspace of this title.
    fn go_to(&mut self, title: &'static str) {
        self.wanted = Some(title);
    }
}
