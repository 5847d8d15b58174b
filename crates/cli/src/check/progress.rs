//! Progress on standard error: a bar on a terminal, and a line for each clip in a log.

use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering};

use indicatif::ProgressBar;

use crate::output;

pub(super) struct Progress {
    bar: ProgressBar,
    clips: usize,
    clips_done: AtomicUsize,
    steps_a_clip: usize,
}

/// One clip's share. It counts as whole when dropped, however many steps the clip took.
pub(super) struct ClipProgress<'a> {
    progress: &'a Progress,
    name: String,
    steps: AtomicUsize,
}

impl Progress {
    pub fn new(clips: usize, steps_a_clip: usize) -> Self {
        let bar = output::progress_bar("{bar:30} {pos}/{len}, {eta} left  {wide_msg}", clips * steps_a_clip);
        Self { bar, clips, clips_done: AtomicUsize::new(0), steps_a_clip }
    }

    pub fn begin(&self, name: String) -> ClipProgress<'_> {
        let name = output::as_text(&name);
        self.bar.set_message(name.clone());
        ClipProgress { progress: self, name, steps: AtomicUsize::new(0) }
    }
}

impl ClipProgress<'_> {
    pub fn step(&self) {
        self.steps.fetch_add(1, Ordering::Relaxed);
        self.progress.bar.inc(1);
    }
}

impl Drop for ClipProgress<'_> {
    fn drop(&mut self) {
        let Progress { bar, clips, clips_done, steps_a_clip } = self.progress;
        bar.inc(steps_a_clip.saturating_sub(*self.steps.get_mut()) as u64);
        let done = clips_done.fetch_add(1, Ordering::Relaxed) + 1;
        if bar.is_hidden() && *clips > 1 {
            let _ = writeln!(std::io::stderr().lock(), "[{done}/{clips}] {}", self.name);
        }
    }
}
