//! The outcome for a person to read: every new fault, the warnings in brief, and a summary.

use std::collections::BTreeMap;

use akimbo_core::audit::{Finding, Kind};

use super::outcome::{Case, Outcome};
use crate::output::{as_text, counted};

pub(super) fn write(outcome: &Outcome) -> String {
    let mut text = String::new();
    for cases in outcome.cases.chunk_by(|a, b| a.clip == b.clip) {
        let clip = as_text(&outcome.clips[cases[0].clip]);
        for case in cases.iter().filter(|case| case.faults().next().is_some()) {
            text += &format!("{clip} on {}\n", as_text(&outcome.bodies[case.body]));
            text.extend(case.faults().map(|finding| format!("  fault    {}\n", as_text(&line(finding)))));
        }
        let warnings = warnings(outcome, cases);
        if !warnings.is_empty() {
            text += &format!("{clip}\n{warnings}");
        }
    }
    let gap = if text.is_empty() { "" } else { "\n" };
    text + gap + &summary(outcome)
}

/// Such as "8.17 to 9.00 s: left hand sunk 34 mm at hip.side.left (worst at 8.50 s)".
pub(super) fn line(finding: &Finding) -> String {
    let Finding { from, to, time, .. } = finding;
    match finding.kind {
        Kind::StaleMarkup => format!("{}; `akimbo markup --retime` scales its times", finding.describe()),
        _ if from == to => format!("{time:.2} s: {}", finding.describe()),
        _ => format!("{from:.2} to {to:.2} s: {} (worst at {time:.2} s)", finding.describe()),
    }
}

/// One clip's worst warning of each kind. They come by the dozen, and would bury the faults.
fn warnings(outcome: &Outcome, cases: &[Case]) -> String {
    let mut kinds: BTreeMap<Kind, Vec<(&Finding, usize)>> = BTreeMap::new();
    for case in cases {
        case.warnings().for_each(|finding| kinds.entry(finding.kind).or_default().push((finding, case.body)));
    }
    let worst = |all: &Vec<(&Finding, usize)>| {
        let &(finding, body) = all.iter().max_by(|a, b| a.0.mm.total_cmp(&b.0.mm))?;
        let more = if all.len() > 1 { format!(", and {} lesser", all.len() - 1) } else { String::new() };
        Some(format!("  warning  {} on {}{more}\n", as_text(&line(finding)), as_text(&outcome.bodies[body])))
    };
    kinds.values().filter_map(worst).collect()
}

fn summary(outcome: &Outcome) -> String {
    let summary = outcome.summary();
    let totals = summary.totals;
    let percent = |part: u32, whole: u32| 100.0 * f64::from(part) / f64::from(whole.max(1));
    let mut verdict = vec![
        counted(summary.faults, "new fault"),
        format!("{} accepted", summary.accepted),
        counted(summary.warnings, "warning"),
    ];
    if !outcome.errors.is_empty() {
        verdict.push(format!("{} not checked", counted(outcome.errors.len(), "clip")));
    }
    let mut lines = vec![
        format!("Tolerances {}", outcome.tolerances.describe()),
        format!(
            "Of {}: {:.1}% sunk hands, {:.1}% sunk forearms, {:.1}% sunk upper arms; {} of {} touches held",
            counted(totals.samples as usize, "sample"),
            percent(totals.hand_sunk, totals.samples),
            percent(totals.forearm_sunk, totals.samples),
            percent(totals.upper_arm_sunk, totals.samples),
            totals.touches_held,
            totals.touches,
        ),
        format!(
            "Of {}: {:.1}% in the trunk, {:.1}% in the other leg",
            counted(totals.leg_samples as usize, "leg sample"),
            percent(totals.thigh_sunk, totals.leg_samples),
            percent(totals.leg_sunk, totals.leg_samples),
        ),
        format!(
            "Of {}: {:.1}% under the floor; {} of {} supports held",
            counted(totals.floor_samples as usize, "frame"),
            percent(totals.floor_sunk, totals.floor_samples),
            totals.supports_held,
            totals.supports,
        ),
        format!(
            "{} of {} failed with `{}` ({} unchanged): {}",
            summary.failed_cases,
            counted(summary.cases, "case"),
            outcome.correction,
            summary.cached,
            verdict.join(", ")
        ),
    ];
    if totals.scene_samples > 0 {
        let together = format!(
            "Of {}: {:.1}% in a partner, {:.1}% in an object; {} of {} holds and {} of {} seats held",
            counted(totals.scene_samples as usize, "actor's frame"),
            percent(totals.partner_sunk, totals.scene_samples),
            percent(totals.object_sunk, totals.scene_samples),
            totals.holds_held,
            totals.holds,
            totals.seats_held,
            totals.seats,
        );
        lines.insert(lines.len() - 1, together);
    }
    lines.join("\n")
}
