//! `akimbo [FILE...]`: the studio, or a preview where there is no display to show it on.

use std::path::PathBuf;

use super::preview;
use crate::Result;
use crate::render::open_display;
use crate::studio::{self, Launch};

pub(super) fn run(files: Vec<PathBuf>) -> Result<()> {
    preview::quieten_driver();
    match open_display() {
        Ok(display) => studio::run(display, Launch { files, workspace: None }),
        Err(_) => preview::run(&preview::greeting()),
    }
}
