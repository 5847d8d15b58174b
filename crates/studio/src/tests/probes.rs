//! What only a test asks of the driver: a look behind the widgets.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Pos2, Rect};

use crate::Driver;

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl Driver {
    pub(crate) fn new() -> Self {
        Self::launch(Default::default(), None)
    }

    /// All at once. It waits for those that the document opens.
    pub(crate) fn drop_files(&mut self, paths: &[&Path]) {
        for &path in paths {
            self.harness.input_mut().dropped_files.push(Arc::new(Dropped(path.into())));
        }
        self.step();
        self.studio().document.wait();
        self.step();
    }

    /// Long enough after any other click to be taken for two.
    pub(crate) fn double_click_at(&mut self, at: Pos2) {
        self.harness.hover_at(at);
        self.harness.run_steps(20);
        [true, false, true, false].into_iter().for_each(|pressed| self.button(at, pressed));
        self.step();
    }

    /// The place and the pose of the body with this caption, as last drawn.
    pub(crate) fn tile(&self, caption: &str) -> (crate::Pane, akimbo_render::framing::Pose) {
        self.harness.state().studio.lineup.on_screen[caption].clone()
    }

    /// Text that is cut off at a side, or that lies over other text.
    pub(crate) fn flaws(&self) -> Vec<String> {
        let (mut flaws, mut seen) = (Vec::new(), Vec::<(Rect, &str)>::new());
        for clipped in &self.harness.output().shapes {
            let egui::Shape::Text(text) = &clipped.shape else { continue };
            let (ink, words) = (text.visual_bounding_rect(), text.galley.text());
            let clip = clipped.clip_rect.intersect(self.harness.ctx.content_rect());
            // A list may scroll a line out of sight, but nothing scrolls sideways.
            let shown = ink.intersect(clip).shrink(0.5);
            if !words.trim().is_empty()
                && ink.y_range().intersects(clip.y_range())
                && !clip.x_range().expand(1.0).contains(ink.right())
            {
                flaws.push(format!("`{words}` is cut off"));
            }
            if shown.is_positive() && !words.trim().is_empty() {
                let under = seen.iter().filter(|(other, _)| other.intersects(shown));
                flaws.extend(under.map(|(_, other)| format!("`{words}` lies over `{other}`")));
                seen.push((shown, words));
            }
        }
        flaws
    }
}
