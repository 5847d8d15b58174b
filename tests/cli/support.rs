//! Runs the program in an empty folder of its own, and finds the data that tests read.

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const TEAPOT: &str = "data/mocap/cmu/29_03_teapot.bvh";

/// An empty folder to work in, removed when dropped.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Makes the file's folder too.
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    /// Copies a file from anywhere.
    pub fn copy(&self, from: &str, name: &str) {
        self.write(name, std::fs::read(from).unwrap());
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// The program, to be run here, with no display.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_akimbo"));
        command.args(args).current_dir(self.0.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        let output = self.command(args).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            args: args.join(" "),
            status: output.status.code(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> Run {
        let run = self.run(args);
        assert_eq!(run.status, Some(0), "{run:#?}");
        run
    }

    /// Runs a command that must exit with 2 and print only an error: a cause, a remedy, and all of `words`.
    #[track_caller]
    pub fn refused(&self, args: &[&str], words: &[&str]) {
        let run = self.run(args);
        assert_eq!((run.status, run.out.as_str()), (Some(2), ""), "{run:#?}");
        assert!(
            ["error: ", "\n  help: "].iter().chain(words).all(|word| run.err.contains(word)),
            "{words:?} in {run:#?}"
        );
    }
}

#[derive(Debug)]
pub struct Run {
    #[expect(dead_code, reason = "a failed assertion prints it")]
    args: String,
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

/// A path in the shared data beside the checkout. Without it the test is skipped, or fails in CI.
pub fn shared(path: &str) -> Option<String> {
    present(&format!("../shared/{path}"))
}

/// A path from the checkout's root, if it exists.
fn present(path: &str) -> Option<String> {
    akimbo_testing::present(path).map(|path| path.display().to_string())
}

/// Whether a program that `tools/test` installs is there. Without it the test is skipped, or fails in CI.
pub fn installed(program: &str) -> bool {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let is_there = std::env::split_paths(&folders).any(|folder| folder.join(program).is_file());
    is_there || present(program).is_some()
}

/// Asserts that the Khronos validator finds no error in any of the files.
pub fn validate(files: &[PathBuf]) {
    if present("target/validator/node_modules/gltf-validator").is_some() {
        let output = Command::new(format!("{ROOT}/tools/validate-glb")).args(files).output().unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
        );
    }
}

/// Every file below a folder, in order.
pub fn files_under(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let entries = folder.as_ref().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<PathBuf> =
        entries.flat_map(|path| if path.is_dir() { files_under(path) } else { vec![path] }).collect();
    files.sort();
    files
}
