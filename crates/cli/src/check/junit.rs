//! The outcome as JUnit XML: a suite for each clip, and a test for each body.

use akimbo_core::audit::Finding;
use akimbo_core::formats::html::escape;

use super::outcome::{Case, Outcome};
use super::text;

pub(super) fn write(outcome: &Outcome) -> String {
    let (summary, errors) = (outcome.summary(), outcome.errors.len());
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    xml += &format!(
        "<testsuites name=\"akimbo check\" {}>\n",
        counts(summary.cases + errors, summary.failed_cases, errors)
    );
    for cases in outcome.cases.chunk_by(|a, b| a.clip == b.clip) {
        let clip = &outcome.clips[cases[0].clip];
        let failures = cases.iter().filter(|case| case.faults().next().is_some()).count();
        let tests = cases.iter().map(|case| test(clip, &outcome.bodies[case.body], &details(case)));
        xml += &suite(clip, &counts(cases.len(), failures, 0), &tests.collect::<String>());
    }
    for (clip, error) in &outcome.errors {
        let details =
            format!("<error message=\"{}\">{}</error>", escape(error.cause()), escape(&error.to_string()));
        xml += &suite(clip, &counts(1, 0, 1), &test(clip, "read", &details));
    }
    xml + "</testsuites>\n"
}

fn counts(tests: usize, failures: usize, errors: usize) -> String {
    format!("tests=\"{tests}\" failures=\"{failures}\" errors=\"{errors}\"")
}

fn suite(clip: &str, counts: &str, tests: &str) -> String {
    format!("  <testsuite name=\"{}\" {counts}>\n{tests}  </testsuite>\n", escape(clip))
}

fn test(clip: &str, name: &str, details: &str) -> String {
    format!("    <testcase classname=\"{}\" name=\"{}\">{details}</testcase>\n", escape(clip), escape(name))
}

fn details(case: &Case) -> String {
    let line = |finding: &Finding| escape(&text::line(finding)) + "\n";
    let mut details = String::new();
    if let Some(worst) = case.faults().max_by(|a, b| a.mm.total_cmp(&b.mm)) {
        let (kind, message) = (worst.kind.name(), escape(&worst.describe()));
        let lines: String = case.faults().map(line).collect();
        details += &format!("<failure type=\"{kind}\" message=\"{message}\">{lines}</failure>");
    }
    if case.warnings().next().is_some() {
        details += &format!("<system-out>{}</system-out>", case.warnings().map(line).collect::<String>());
    }
    details
}
