//! `akimbo check`: measures clips on many bodies, and says where they go wrong.

pub(crate) mod accepted;
mod args;
mod checked_body;
mod json;
mod junit;
mod outcome;
mod plan;
mod progress;
mod report;
mod scene;
mod search;
mod take;
mod text;

use std::process::ExitCode;

use akimbo_core::formats::store;
use akimbo_core::{Access, Result};

use self::accepted::Accepted;
pub(super) use self::args::Args;
use self::outcome::Outcome;
use self::plan::Plan;
use super::{BAD_INPUT, output};

/// The exit status when a fault is found that nobody has accepted.
const FAULTS: u8 = 1;

pub(super) fn run(given: &Args, access: &Access) -> Result<ExitCode> {
    let args = &given.with_project(access)?;
    args.report.as_deref().map(report::prepare).transpose()?;
    args.junit.iter().try_for_each(|path| output::check_target(path, &["xml"]))?;
    let mut plan = Plan::new(args, given, access)?;
    args.junit
        .iter()
        .chain(args.accepted.iter().filter(|_| args.accept))
        .try_for_each(|path| store::check(path))?;
    let mut accepted = args.accepted.as_deref().map(|path| Accepted::read(path, args.accept)).transpose()?;
    let mut outcome = plan.run(accepted.as_ref());
    if let Some(accepted) = accepted.as_mut().filter(|_| args.accept) {
        accept_faults(&plan, &mut outcome, accepted)?;
    }

    outcome.errors.iter().for_each(|(_, error)| output::error(error));
    match args.json {
        true => json::print(&outcome)?,
        // A summary of nothing would only bury the errors.
        false if outcome.cases.is_empty() && !outcome.errors.is_empty() => {}
        false => output::print(text::write(&outcome))?,
    }
    if let Some(path) = &args.junit {
        store::write(path, junit::write(&outcome).as_bytes())?;
    }
    if let Some(folder) = &args.report {
        report::write(folder, &outcome, args.correction.level(), &plan)?;
    }
    Ok(match (outcome.errors.len(), outcome.summary().faults) {
        (0, 0) => ExitCode::SUCCESS,
        (0, _) => ExitCode::from(FAULTS),
        _ => ExitCode::from(BAD_INPUT),
    })
}

fn accept_faults(plan: &Plan, outcome: &mut Outcome, accepted: &mut Accepted) -> Result<()> {
    for case in &mut outcome.cases {
        for reported in case.findings.iter_mut().filter(|reported| reported.fails()) {
            accepted.add(&plan.sources[case.clip], &outcome.bodies[case.body], &reported.finding);
            reported.is_accepted = true;
        }
    }
    accepted.save()
}
