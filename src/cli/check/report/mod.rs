//! `--report DIR`: a page that opens offline, with a heat map and pictures of the worst frames.

mod page;

use std::path::Path;

use super::outcome::{Case, Outcome};
use crate::audit::Finding;
use crate::body::Body;
use crate::cli::output;
use crate::cli::preview::{evidence, quieten_driver};
use crate::contact::{Animation, Correction};
use crate::formats::file;
use crate::render::{Renderer, png};
use crate::{Error, Result};

const MOST_PICTURES: usize = 12;
/// Of a run without faults, in which pictures only show what the correction did.
const MOST_CLEAN_PICTURES: usize = 3;

/// One drawn frame.
struct Picture {
    /// An index into the outcome's cases.
    case: usize,
    file: String,
    /// Seconds from the start of the whole clip.
    time: f32,
}

/// Comes first. Makes the folder, so that a path that cannot be written is refused before the long work.
pub(super) fn prepare(folder: &Path) -> Result<()> {
    quieten_driver();
    std::fs::create_dir_all(folder).map_err(|error| {
        let remedy = "give `--report` a folder that you may write to";
        Error::new(format!("the report's folder cannot be made: {error}"), remedy).in_file(folder)
    })
}

/// Writes `index.html` and its pictures. If they cannot be drawn, the page says why and stands without them.
pub(super) fn write(
    folder: &Path,
    outcome: &Outcome,
    correction: Correction,
    stage: &dyn Fn(&Case) -> Result<(Body, Animation)>,
) -> Result<()> {
    // After a check of the uncorrected clip, "after" shows what the correction would do.
    let correction = if correction == Correction::Off { Correction::Full } else { correction };
    let mut pictures = Vec::new();
    let drawing = Renderer::headless().and_then(|mut renderer| {
        for (rank, index) in (1..).zip(worst_cases(outcome)) {
            let case = &outcome.cases[index];
            let place = worst_fault(case).and_then(|fault| Some((fault.time - outcome.start, fault.side?)));
            let (image, time) = evidence(&mut renderer, stage(case)?, correction, place)?;
            let name = format!("worst-{rank:02}.png");
            file::write(&folder.join(&name), &png(image)?)?;
            pictures.push(Picture { case: index, file: name, time: outcome.start + time });
        }
        Ok(())
    });
    if let Err(error) = &drawing {
        output::warn(format_args!("the report lacks pictures: {error}"));
    }
    file::write(&folder.join("index.html"), page::page(outcome, &pictures, drawing.err().as_ref()).as_bytes())
}

/// The largest fault of an arm that nobody has accepted.
fn worst_fault(case: &Case) -> Option<&Finding> {
    case.faults().filter(|fault| fault.side.is_some()).max_by(|a, b| a.mm.total_cmp(&b.mm))
}

/// Worst first; but every clip has its turn before any has a second, so that one does not fill the page.
fn worst_cases(outcome: &Outcome) -> Vec<usize> {
    let cases = || outcome.cases.iter().enumerate();
    let mut ranked: Vec<_> =
        cases().filter_map(|(index, case)| Some((index, worst_fault(case)?.mm))).collect();
    let mut most = MOST_PICTURES;
    if ranked.is_empty() {
        ranked = cases().map(|(index, case)| (index, case.totals.deepest_hand_mm)).collect();
        most = MOST_CLEAN_PICTURES;
    }
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut turns = vec![0; outcome.clips.len()];
    let take_turn = |(place, &(index, _)): (usize, &(usize, f32))| {
        let turn = &mut turns[outcome.cases[index].clip];
        *turn += 1;
        (*turn, place)
    };
    let mut chosen: Vec<(u32, usize)> = ranked.iter().enumerate().map(take_turn).collect();
    chosen.sort_unstable();
    chosen.truncate(most);
    chosen.sort_unstable_by_key(|&(_, place)| place);
    chosen.into_iter().map(|(_, place)| ranked[place].0).collect()
}
