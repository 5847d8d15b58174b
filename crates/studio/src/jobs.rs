//! Work in the background, with progress, that can be cancelled.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use akimbo_core::Error;

use super::widgets::{Icon, icon_button};
use super::{Messages, theme};

/// A job that ends sooner is never shown.
const NOTICEABLE: Duration = Duration::from_millis(300);
/// How often the window wakes to look at running jobs.
const POLL_INTERVAL: Duration = Duration::from_millis(60);

/// What a job and the interface tell each other.
pub(super) struct Progress {
    label: String,
    started: Instant,
    /// The bits of an `f32` from 0 to 1.
    share: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Progress {
    pub fn set(&self, done: usize, total: usize) {
        self.share.store((done as f32 / total.max(1) as f32).to_bits(), Relaxed);
    }

    /// Long work asks between its steps, and returns early. What it then returns is thrown away.
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}

/// The result to come. Dropping it cancels the work.
pub(super) struct Job<T> {
    result: Receiver<T>,
    progress: Arc<Progress>,
}

impl<T> Job<T> {
    /// The result, once, when there is one.
    pub fn take(&self) -> Option<T> {
        self.result.try_recv().ok()
    }

    /// The result of the job in `slot`, which is emptied once that has ended in any way.
    pub fn finish(slot: &mut Option<Self>) -> Option<T> {
        let result = slot.as_ref()?.take();
        slot.take_if(|job| result.is_some() || job.is_cancelled());
        result
    }

    /// Whether the user cancelled it, or it broke down: no result will come.
    pub fn is_cancelled(&self) -> bool {
        self.progress.is_cancelled()
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.is_cancelled.store(true, Relaxed);
    }
}

#[derive(Default)]
pub(super) struct Jobs {
    running: Vec<(Weak<Progress>, std::thread::JoinHandle<()>)>,
}

impl Jobs {
    /// Runs `work` on a thread of its own. `label` stands in the status bar, as in "Checking 300 clips".
    pub fn start<T: Send + 'static>(
        &mut self,
        label: impl Into<String>,
        work: impl FnOnce(&Progress) -> T + Send + 'static,
    ) -> Job<T> {
        let (label, started) = (label.into(), Instant::now());
        let progress = Arc::new(Progress { label, started, share: 0.into(), is_cancelled: false.into() });
        let ((sender, result), shared) = (channel(), Arc::clone(&progress));
        let run = move || {
            let outcome = work(&shared);
            if !shared.is_cancelled() {
                drop(sender.send(outcome));
            }
        };
        match std::thread::Builder::new().name("akimbo-job".into()).spawn(run) {
            Ok(thread) => self.running.push((Arc::downgrade(&progress), thread)),
            Err(_) => progress.is_cancelled.store(true, Relaxed),
        }
        Job { result, progress }
    }

    pub fn is_idle(&self) -> bool {
        self.running.is_empty()
    }

    /// Forgets the jobs that have ended, and keeps the window awake until their results have been seen.
    pub fn update(&mut self, ctx: &egui::Context, messages: &mut Messages) {
        for (progress, thread) in self.running.extract_if(.., |(_, thread)| thread.is_finished()) {
            if let (Err(_), Some(progress)) = (thread.join(), progress.upgrade()) {
                progress.is_cancelled.store(true, Relaxed);
                let cause = format!("`{}` broke down, which is a fault in Akimbo", progress.label);
                messages.fail(&Error::new(cause, "your work is unharmed; please report it with the files"));
            }
            ctx.request_repaint();
        }
        if !self.running.is_empty() {
            ctx.request_repaint_after(POLL_INTERVAL);
        }
    }

    /// A bar and a cancel button for each job, from right to left.
    pub fn show(&self, ui: &mut egui::Ui) {
        let running = self.running.iter().filter_map(|(progress, _)| progress.upgrade());
        for job in running.filter(|job| !job.is_cancelled() && job.started.elapsed() > NOTICEABLE).take(2) {
            if icon_button(ui, Icon::Close, &format!("Cancel: {}", job.label), false).clicked() {
                job.is_cancelled.store(true, Relaxed);
            }
            let bar = egui::ProgressBar::new(f32::from_bits(job.share.load(Relaxed)));
            ui.add(bar.desired_width(90.0).desired_height(6.0).fill(theme::ACCENT));
            ui.weak(&job.label);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finish(jobs: &mut Jobs, messages: &mut Messages) {
        while !jobs.is_idle() {
            std::thread::sleep(Duration::from_millis(1));
            jobs.update(&egui::Context::default(), messages);
        }
    }

    #[test]
    fn a_result_comes_once_and_a_dropped_job_is_told_to_stop() {
        let mut jobs = Jobs::default();
        let sum = jobs.start("Adding", |_| 2 + 2);
        drop(jobs.start("Waiting", |progress| {
            while !progress.is_cancelled() {
                std::thread::yield_now();
            }
        }));
        finish(&mut jobs, &mut Messages::default());
        assert_eq!((sum.take(), sum.take()), (Some(4), None));
    }

    #[test]
    fn a_job_that_panics_is_reported_and_spares_the_studio() {
        let (mut jobs, mut messages) = (Jobs::default(), Messages::default());
        let job: Job<()> = jobs.start("Falling", |_| panic!("on purpose"));
        finish(&mut jobs, &mut messages);
        assert!(job.is_cancelled() && messages.failures()[0].contains("Falling"));
    }
}
