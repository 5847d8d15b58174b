//! The desktop: one event loop, which runs the studio's window or the plain player's.

mod controls;
mod player;
mod screen;
mod studio;

use akimbo_core::{Error, Result, Topic};
use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

pub use self::controls::Controls;
pub use self::player::play_in_window;
pub use self::studio::run;

/// Connects to the desktop, which a process can do only once.
pub fn open_display() -> Result<EventLoop<()>> {
    let mut builder = EventLoop::builder();
    // The default menu's Quit ends the process without a word to its windows. Without it, Cmd+Q is a key like any other.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    builder.build().map_err(|error| {
        let remedy = "run on a desktop; on Debian or Ubuntu a window needs \
            `apt-get install libxkbcommon-x11-0 libxcursor1 libxi6`, and `xvfb` gives a virtual display";
        Error::graphics("there is no display to open a window on", remedy)
            .with_source(error)
            .about(Topic::Window)
    })
}

/// The work of one open window. An error closes it.
trait WindowHandler: Sized {
    /// Returns whether the window stays open.
    fn handle(&mut self, events: &ActiveEventLoop, event: &WindowEvent) -> Result<bool>;

    /// The same when a sleep that it asked for is over.
    fn wake(&mut self, _: &ActiveEventLoop) -> Result<bool> {
        Ok(true)
    }

    /// Its last word, whatever has closed it.
    fn close(self, outcome: Result<()>) -> Result<()> {
        outcome
    }
}

/// Opens a window once the desktop is ready, and ends the event loop when that window closes.
struct Application<Open, Handler> {
    open: Option<Open>,
    window: Option<Handler>,
    outcome: Result<()>,
}

impl<Open: FnOnce(&ActiveEventLoop) -> Result<Handler>, Handler: WindowHandler> Application<Open, Handler> {
    fn new(open: Open) -> Self {
        Self { open: Some(open), window: None, outcome: Ok(()) }
    }

    fn step(&mut self, events: &ActiveEventLoop, work: impl FnOnce(&mut Handler) -> Result<bool>) {
        let Some(stays_open) = self.window.as_mut().map(work) else { return };
        // The surface must go while its display is still open.
        if let Some(window) = self.window.take_if(|_| stays_open != Ok(true)) {
            self.outcome = window.close(stays_open.map(drop));
            events.exit();
        }
    }
}

impl<Open: FnOnce(&ActiveEventLoop) -> Result<Handler>, Handler: WindowHandler> ApplicationHandler
    for Application<Open, Handler>
{
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if let Some(open) = self.open.take() {
            self.outcome =
                open(events).map(|window| self.window = Some(window)).inspect_err(|_| events.exit());
        }
    }

    fn new_events(&mut self, events: &ActiveEventLoop, cause: StartCause) {
        if matches!(cause, StartCause::ResumeTimeReached { .. }) {
            self.step(events, |window| window.wake(events));
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.step(events, |window| Ok(event != WindowEvent::Destroyed && window.handle(events, &event)?));
    }

    /// The system may end the program without asking, as from the Dock or at logout.
    fn exiting(&mut self, events: &ActiveEventLoop) {
        self.step(events, |_| Ok(false));
    }
}
