//! Asks for a path: in the desktop's own dialog where there is one, and else within the window.

mod browser;
pub(super) mod questions;

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::task::Poll;
use std::time::{Duration, Instant};

use self::browser::Browser;

/// A desktop's dialog that gives up sooner than this was never shown.
const NEVER_SHOWN: Duration = Duration::from_millis(400);

#[derive(Debug, Clone, Copy, PartialEq)]
enum Purpose {
    Open,
    Save,
    Folder,
}

#[derive(Debug, Clone)]
struct Question {
    title: String,
    purpose: Purpose,
    /// In lower case. None allows any file.
    extensions: Vec<String>,
    folder: PathBuf,
    name: String,
}

enum Asking {
    Desktop(Question, Receiver<(Option<PathBuf>, Duration)>),
    InWindow(Browser),
}

/// One question at a time. Its title is also the key to its answer.
pub(super) struct Dialogs {
    has_desktop: bool,
    asking: Option<Asking>,
    answered: Option<(String, PathBuf)>,
    /// Where the next question starts.
    folder: PathBuf,
}

impl Dialogs {
    pub fn in_window(folder: PathBuf) -> Self {
        Self { has_desktop: false, asking: None, answered: None, folder }
    }

    /// On Linux the desktop's dialogs are reached through its session bus.
    pub fn on_desktop() -> Self {
        let has_desktop =
            !cfg!(target_os = "linux") || std::env::var_os("DBUS_SESSION_BUS_ADDRESS").is_some();
        Self { has_desktop, ..Self::in_window(std::env::current_dir().unwrap_or_default()) }
    }

    /// Asks for a file that exists.
    pub fn open(&mut self, title: &str, extensions: &[&str]) {
        self.ask(title, Purpose::Open, extensions, Path::new(""));
    }

    /// Asks where to write, and whether to replace a file that is there. `suggestion` is a name or a whole
    /// path, and its extension is added to an answer that has none.
    pub fn save(&mut self, title: &str, suggestion: impl AsRef<Path>) {
        let extension = akimbo_core::formats::file::extension(suggestion.as_ref());
        self.ask(title, Purpose::Save, &[&extension], suggestion.as_ref());
    }

    pub fn folder(&mut self, title: &str) {
        self.ask(title, Purpose::Folder, &[], Path::new(""));
    }

    /// The path chosen in the dialog of this title, once. Ask on every frame.
    pub fn answer(&mut self, title: &str) -> Option<PathBuf> {
        self.answered.take_if(|(asked, _)| asked == title).map(|(_, path)| path)
    }

    /// Whether a question stands open, or its answer has yet to be taken.
    pub fn is_busy(&self) -> bool {
        self.asking.is_some() || self.answered.is_some()
    }

    fn ask(&mut self, title: &str, purpose: Purpose, extensions: &[&str], suggestion: &Path) {
        let suggestion = self.folder.join(suggestion);
        let (folder, name) = match (purpose, suggestion.parent(), suggestion.file_name()) {
            (Purpose::Save, Some(folder), Some(name)) => (folder.into(), name.to_string_lossy().into()),
            _ => (self.folder.clone(), String::new()),
        };
        let extensions = extensions.iter().filter(|text| !text.is_empty()).map(|&text| text.into()).collect();
        let question = Question { title: title.into(), purpose, extensions, folder, name };
        self.asking = Some(match self.has_desktop {
            true => Asking::Desktop(question.clone(), ask_desktop(&question)),
            false => Asking::InWindow(Browser::new(question)),
        });
    }

    pub fn show(&mut self, ctx: &egui::Context) {
        // An answer that nobody took on the frame after is no longer wanted.
        self.answered = None;
        let (question, outcome) = match &mut self.asking {
            None => return,
            Some(Asking::InWindow(browser)) => {
                let outcome = browser.show(ctx);
                (&browser.question, outcome)
            }
            Some(Asking::Desktop(question, answer)) => match answer.try_recv() {
                Err(TryRecvError::Empty) => return ctx.request_repaint_after(Duration::from_millis(100)),
                Ok((Some(path), _)) => (&*question, Poll::Ready(Some(question.completed(path)))),
                Ok((None, taken)) if taken > NEVER_SHOWN => (&*question, Poll::Ready(None)),
                _ => {
                    self.asking = Some(Asking::InWindow(Browser::new(question.clone())));
                    self.has_desktop = false;
                    return ctx.request_repaint();
                }
            },
        };
        let Poll::Ready(chosen) = outcome else { return };
        if let Some(path) = chosen {
            self.folder = path.parent().unwrap_or(&path).to_owned();
            self.answered = Some((question.title.clone(), path));
        }
        self.asking = None;
        ctx.request_repaint();
    }
}

impl Question {
    /// With the usual extension, if it is to be written and has none.
    fn completed(&self, path: PathBuf) -> PathBuf {
        match self.extensions.first() {
            Some(usual) if self.purpose == Purpose::Save && path.extension().is_none() && !path.exists() => {
                path.with_extension(usual)
            }
            _ => path,
        }
    }
}

/// The dialog is made on this thread, as macOS demands, and awaited on another.
fn ask_desktop(question: &Question) -> Receiver<(Option<PathBuf>, Duration)> {
    let mut dialog = rfd::AsyncFileDialog::new().set_title(&question.title).set_directory(&question.folder);
    if question.purpose == Purpose::Open && !question.extensions.is_empty() {
        dialog = dialog.add_filter("Supported files", &question.extensions).add_filter("All files", &["*"]);
    }
    let answer: Pin<Box<dyn Future<Output = Option<rfd::FileHandle>> + Send>> = match question.purpose {
        Purpose::Open => Box::pin(dialog.pick_file()),
        Purpose::Save => Box::pin(dialog.set_file_name(&question.name).save_file()),
        Purpose::Folder => Box::pin(dialog.pick_folder()),
    };
    let ((sender, receiver), asked) = (channel(), Instant::now());
    let wait = move || sender.send((pollster::block_on(answer).map(PathBuf::from), asked.elapsed()));
    // Without a thread the sender is dropped, which reads as a dialog that was never shown.
    drop(std::thread::Builder::new().name("akimbo-dialog".into()).spawn(wait));
    receiver
}
