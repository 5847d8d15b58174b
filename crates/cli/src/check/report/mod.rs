//! `--report DIR`: a page that opens offline, with a heat map and pictures of the worst frames.

mod page;

use std::path::Path;

use akimbo_core::audit::Finding;
use akimbo_core::contact::Correction;
use akimbo_core::formats::{file, store};
use akimbo_core::{Error, Result};

use super::outcome::{Case, Outcome};
use super::plan::Plan;
use crate::output;

const PAGE: &str = "index.html";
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

/// Comes first, so that a page that cannot be written is refused before the long work.
pub(super) fn prepare(folder: &Path) -> Result<()> {
    #[cfg(feature = "render")]
    crate::preview::quieten_driver();
    let remedy = "give `--report` a folder that you may write to";
    store::make_folder(folder).map_err(|error| error.with_remedy(remedy))?;
    earlier_pictures(folder).map(drop)
}

/// The pictures of the report that the folder holds. Refuses a page that is anything else.
fn earlier_pictures(folder: &Path) -> Result<Vec<String>> {
    let path = folder.join(PAGE);
    let old = file::read_if_present(&path)?;
    let foreign = || {
        let remedy = "give `--report` a folder of its own";
        Error::new("this page is not a report of Akimbo's, and would be replaced", remedy).in_file(&path)
    };
    let pictures = old.map_or(Some(Vec::new()), |old| page::pictures_of(&old)).ok_or_else(foreign)?;
    store::release(&path);
    store::check(&path).map(|()| pictures)
}

/// Writes `index.html` and its pictures. If they cannot be drawn, the page says why and stands without them.
pub(super) fn write(folder: &Path, outcome: &Outcome, checked: Correction, plan: &Plan) -> Result<()> {
    // After a check of the uncorrected clip, "after" shows what the correction would do.
    let correction = if checked == Correction::Off { Correction::Full } else { checked };
    let earlier = earlier_pictures(folder)?;
    let is_own = |name: &String| earlier.contains(name) && store::guard(&folder.join(name)).is_ok();
    let names = (1..).map(|rank| format!("worst-{rank:02}.png"));
    let names = names.filter(|name| is_own(name) || !folder.join(name).exists());
    let (mut pictures, mut files) = (Vec::new(), Vec::new());
    let drawing = painter().and_then(|mut draw| {
        for (index, name) in worst_cases(outcome).into_iter().zip(names) {
            let case = &outcome.cases[index];
            let place =
                worst_fault(case).map(|fault| Finding { time: fault.time - outcome.start, ..fault.clone() });
            let (png, time) = draw(plan, case, [correction, checked], place.as_ref())?;
            files.push((folder.join(&name), png));
            pictures.push(Picture { case: index, file: name, time: outcome.start + time });
        }
        Ok(())
    });
    if let Err(error) = &drawing {
        output::warn(format_args!("the report lacks pictures: {error}"));
    }
    // The page goes first, as it tells the next run which pictures are its own.
    store::write(&folder.join(PAGE), page::page(outcome, &pictures, drawing.err().as_ref()).as_bytes())?;
    for name in earlier.iter().filter(|name| is_own(name)) {
        let _ = std::fs::remove_file(folder.join(name));
    }
    files.iter().try_for_each(|(path, png)| store::write(path, png))
}

/// Makes a PNG of a case, at a fault if one is given. The levels are the one that it shows as corrected, and the
/// one that was checked. It also returns the time shown.
type Painter = Box<dyn FnMut(&Plan, &Case, [Correction; 2], Option<&Finding>) -> Result<(Vec<u8>, f32)>>;

#[cfg(feature = "render")]
fn painter() -> Result<Painter> {
    let mut renderer = akimbo_render::Renderer::headless()?;
    Ok(Box::new(move |plan, case, levels, fault| {
        let (image, time) = match case.actor {
            Some(_) => {
                let place = fault.map(|fault| (fault.time, fault.point.map(Into::into)));
                let scene = plan.scene(&plan.sources[case.clip])?;
                crate::preview::scene_evidence(&mut renderer, &scene.loaded, levels, place)?
            }
            None => crate::preview::evidence(&mut renderer, plan.body_and_animation(case)?, levels, fault)?,
        };
        Ok((akimbo_render::png(image)?, time))
    }))
}

#[cfg(not(feature = "render"))]
fn painter() -> Result<Painter> {
    Err(Error::new("this build of Akimbo cannot draw", "install it with the feature `render`"))
}

/// The largest fault of the body that nobody has accepted.
fn worst_fault(case: &Case) -> Option<&Finding> {
    case.faults().filter(|fault| fault.lane().is_some()).max_by(|a, b| a.mm.total_cmp(&b.mm))
}

/// Worst first; but every clip has its turn before any has a second, so that one does not fill the page.
fn worst_cases(outcome: &Outcome) -> Vec<usize> {
    let cases = || outcome.cases.iter().enumerate();
    let mut ranked: Vec<_> =
        cases().filter_map(|(index, case)| Some((index, worst_fault(case)?.mm))).collect();
    let mut most = MOST_PICTURES;
    if ranked.is_empty() {
        ranked = cases().map(|(index, case)| (index, case.totals.deepest_hand_mm)).collect();
        // One picture shows all of a scene's actors.
        ranked.dedup_by_key(|(index, _)| {
            let case = &outcome.cases[*index];
            (case.clip, case.actor.is_none().then_some(case.body))
        });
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
