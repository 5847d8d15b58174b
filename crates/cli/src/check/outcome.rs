//! All that one run of `check` found, as the console, JSON, JUnit and the report page show it.

use akimbo_core::Error;
use akimbo_core::audit::{Finding, Tolerances, Totals};

/// One clip on one body, or one actor of a scene.
#[derive(Debug, Clone)]
pub(super) struct Case {
    /// Indices into the outcome's lists.
    pub clip: usize,
    pub body: usize,
    /// Its name in the scene.
    pub actor: Option<String>,
    pub totals: Totals,
    /// In order of time. Times count from the start of the whole clip, as markup's do.
    pub findings: Vec<ReportedFinding>,
    pub is_cached: bool,
}

#[derive(Debug, Clone)]
pub(super) struct ReportedFinding {
    pub finding: Finding,
    pub is_accepted: bool,
}

impl ReportedFinding {
    /// Whether it is a fault that nobody has accepted.
    pub fn fails(&self) -> bool {
        self.finding.kind.is_fault() && !self.is_accepted
    }
}

impl Case {
    pub fn faults(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|reported| reported.fails()).map(|reported| &reported.finding)
    }

    pub fn warnings(&self) -> impl Iterator<Item = &Finding> {
        let open = self.findings.iter().filter(|reported| !reported.is_accepted);
        open.map(|reported| &reported.finding).filter(|finding| !finding.kind.is_fault())
    }
}

#[derive(Debug, Clone)]
pub(super) struct Outcome {
    pub character: String,
    /// `off`, `slots` or `full`.
    pub correction: String,
    pub tolerances: Tolerances,
    /// Where the checked part of each clip starts, in seconds.
    pub start: f32,
    pub clips: Vec<String>,
    /// A body that the search found has a case for its own clip only, and an actor's for scenes only.
    pub bodies: Vec<String>,
    /// By clip, then by body.
    pub cases: Vec<Case>,
    /// Each clip that could not be checked, and why.
    pub errors: Vec<(String, Error)>,
}

/// The whole run in figures.
#[derive(Debug, Default, serde::Serialize)]
pub(super) struct Summary {
    pub cases: usize,
    pub cached: usize,
    pub failed_cases: usize,
    /// New ones only.
    pub faults: usize,
    pub accepted: usize,
    pub warnings: usize,
    #[serde(flatten)]
    pub totals: Totals,
}

impl Outcome {
    pub fn summary(&self) -> Summary {
        let mut summary = Summary { cases: self.cases.len(), ..Summary::default() };
        for case in &self.cases {
            summary.cached += usize::from(case.is_cached);
            summary.failed_cases += usize::from(case.faults().next().is_some());
            summary.faults += case.faults().count();
            summary.accepted += case.findings.iter().filter(|reported| reported.is_accepted).count();
            summary.warnings += case.warnings().count();
            summary.totals.add(&case.totals);
        }
        summary
    }
}
