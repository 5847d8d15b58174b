//! A virtual display, with a real mouse and keyboard.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::support::Desk;

/// Of tenths of a second: patience for a slow machine, not a measure of speed.
const TRIES: usize = 900;

/// Ends its process when the test ends, however it does.
pub struct Running(Child);

impl Running {
    pub fn id(&self) -> u32 {
        self.0.id()
    }

    /// Waits for it to end, and gives its exit status.
    #[track_caller]
    pub fn status(&mut self) -> Option<i32> {
        eventually("the program's end", || self.0.try_wait().unwrap()).code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // Unlike `Child::kill`, this lets Xvfb remove its socket.
        if self.0.try_wait().unwrap().is_none() {
            Command::new("kill")
                .arg(self.0.id().to_string())
                .status()
                .map(drop)
                .or_else(|_| self.0.kill())
                .unwrap();
        }
        self.0.wait().unwrap();
    }
}

pub struct Display<'a> {
    desk: &'a Desk,
    name: String,
    size: [usize; 2],
    _server: Running,
}

impl<'a> Display<'a> {
    /// Xvfb picks a free number, and keeps its screen in a file.
    pub fn start(desk: &'a Desk, [width, height]: [usize; 2]) -> Self {
        let mut server = Command::new("Xvfb")
            .args([
                "-displayfd",
                "1",
                "-nolisten",
                "tcp",
                "-nocursor",
                "-screen",
                "0",
                &format!("{width}x{height}x24"),
                "-fbdir",
            ])
            .arg(desk.path(""))
            .stdout(Stdio::piped())
            .spawn()
            .map(Running)
            .expect("this test needs Xvfb, which tools/test installs");
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { desk, name: format!(":{number}"), size: [width, height], _server: server }
    }

    /// Starts the program on it, with no desktop's dialogs and a home of its own.
    pub fn run(&self, args: &[&str]) -> Running {
        self.spawn(self.desk.command(args))
    }

    pub fn spawn(&self, mut command: Command) -> Running {
        command
            .env("DISPLAY", &self.name)
            .env_remove("DBUS_SESSION_BUS_ADDRESS")
            .env("WINIT_X11_SCALE_FACTOR", "1");
        Running(command.env("AKIMBO_HOME", self.desk.path("home")).spawn().unwrap())
    }

    /// What xdotool prints for these words; `None` if it fails.
    pub fn ask(&self, words: &str) -> Option<String> {
        let output =
            Command::new("xdotool").args(words.split(' ')).env("DISPLAY", &self.name).output().unwrap();
        output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
    }

    #[track_caller]
    pub fn act(&self, words: &str) {
        assert!(self.ask(words).is_some(), "xdotool {words}");
    }

    /// The top rows of the screen, four bytes a pixel, blue first.
    pub fn rows(&self, count: usize) -> Vec<u8> {
        let (file, [width, height]) = (self.desk.read("Xvfb_screen0"), self.size);
        file[file.len() - 4 * width * height..][..4 * width * count].to_vec()
    }
}

/// Tries until there is an answer.
#[track_caller]
pub fn eventually<T>(what: &str, mut answer: impl FnMut() -> Option<T>) -> T {
    let found = (0..TRIES).find_map(|_| {
        sleep(Duration::from_millis(100));
        answer()
    });
    assert!(found.is_some(), "waited in vain for {what}");
    found.unwrap()
}
