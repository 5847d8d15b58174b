//! The outcome as JSON. docs/animator/check.md promises every key.

use akimbo_core::Result;
use akimbo_core::audit::{self, Tolerances, Totals};
use serde::Serialize;

use super::outcome::{self, Outcome, Summary};
use crate::output;

#[derive(Serialize)]
struct Run<'a> {
    format: u32,
    character: &'a str,
    correction: &'a str,
    tolerances_mm: Tolerances,
    tolerances_degrees: Angles,
    totals: Summary,
    cases: Vec<Case<'a>>,
    errors: Vec<Failure<'a>>,
}

#[derive(Serialize)]
struct Angles {
    drift: f32,
    aim: f32,
}

#[derive(Serialize)]
struct Case<'a> {
    clip: &'a str,
    body: &'a str,
    actor: Option<&'a str>,
    cached: bool,
    #[serde(flatten)]
    totals: Totals,
    findings: Vec<Finding<'a>>,
}

#[derive(Serialize)]
struct Finding<'a> {
    #[serde(flatten)]
    finding: &'a audit::Finding,
    fails: bool,
    accepted: bool,
}

#[derive(Serialize)]
struct Failure<'a> {
    clip: &'a str,
    message: String,
}

pub(super) fn print(outcome: &Outcome) -> Result<()> {
    let run = Run {
        format: 1,
        character: &outcome.character,
        correction: &outcome.correction,
        tolerances_mm: outcome.tolerances,
        tolerances_degrees: Angles { drift: outcome.tolerances.drift, aim: outcome.tolerances.aim },
        totals: outcome.summary(),
        cases: outcome.cases.iter().map(|each| case(outcome, each)).collect(),
        errors: outcome
            .errors
            .iter()
            .map(|(clip, error)| Failure { clip, message: error.to_string() })
            .collect(),
    };
    output::print_json(&run)
}

fn case<'a>(outcome: &'a Outcome, case: &'a outcome::Case) -> Case<'a> {
    let findings = case.findings.iter().map(|reported| Finding {
        finding: &reported.finding,
        fails: reported.fails(),
        accepted: reported.is_accepted,
    });
    Case {
        clip: &outcome.clips[case.clip],
        body: &outcome.bodies[case.body],
        actor: case.actor.as_deref(),
        cached: case.is_cached,
        totals: case.totals,
        findings: findings.collect(),
    }
}
