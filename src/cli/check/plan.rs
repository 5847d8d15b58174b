//! Every clip on every body: what one run will do, and the doing of it on all cores.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use akimbo_core::audit::{Cache, Finding, Kind, Surface, Totals};
use akimbo_core::formats::source::{self, Source};
use akimbo_core::formats::{builtin, file, store};
use akimbo_core::{Access, Animation, Body, Result, Shape};
use rayon::prelude::*;

use super::Args;
use super::accepted::Accepted;
use super::outcome::{Case, Outcome, Verdict};
use super::progress::{Progress, Share};
use super::search::{Badness, Search};
use super::subject::{self, Subject};
use super::take::{CheckedTake, Measured, Shared};
use crate::cli::{options, output};

pub(super) struct Plan<'a> {
    shared: Shared<'a>,
    /// Of this shard. They are the outcome's clips, in order.
    pub sources: Vec<Source>,
    /// For each source, the name of the body that a search finds for it.
    worst_names: Vec<String>,
    /// They are the outcome's bodies, in order: the searches' are added as they end.
    subjects: Vec<Subject>,
    search: Option<(Search, &'a Path)>,
}

/// One clip's results.
struct Row {
    is_stale: bool,
    /// By subject, and then on `worst`.
    measured: Vec<Measured>,
    worst: Option<Body>,
}

impl<'a> Plan<'a> {
    /// Refuses what would spoil every case.
    pub fn new(args: &'a Args, access: &Access) -> Result<Self> {
        let character = args.character.load(access)?;
        let neutral = Subject::new("neutral", Body::new(&character, &Shape::default())?);
        Surface::require_humanoid(&neutral.body)?;
        let subjects = subject::list(args, &character)?;
        let search = args.search.as_deref().map(|folder| {
            let search = Search::new(&character, args.trials.into())?;
            store::make_folder(folder)?;
            Ok((search, folder))
        });
        let built_in = if args.built_in { builtin::clip_names() } else { Vec::new() };
        let sources = source::list(&args.clips, &built_in, args.clip.take.as_ref(), access);
        let is_batch = options::is_batch(&args.clips, &sources);
        let (index, count) = args.shard.unwrap_or((1, 1));
        let (worst_names, sources): (Vec<String>, _) =
            worst_names(&sources).into_iter().zip(sources).skip(index - 1).step_by(count).unzip();
        let search = search.transpose()?;
        if let Some((_, folder)) = &search {
            worst_names.iter().try_for_each(|name| store::check(&worst_file(folder, name)))?;
        }
        Ok(Self {
            search,
            shared: Shared { args, is_batch, neutral, cache: cache(args) },
            sources,
            worst_names,
            subjects,
        })
    }

    pub fn run(&mut self, accepted: Option<&Accepted>) -> Outcome {
        let args = self.shared.args;
        let trials = self.search.as_ref().map_or(0, |_| args.trials.into());
        let progress = Progress::new(self.sources.len(), self.subjects.len() + trials);
        let row =
            |(source, worst): (&Source, &String)| self.row(source, worst, &progress.begin(source.name()));
        let rows: Vec<Result<Row>> = self.sources.par_iter().zip(&self.worst_names).map(row).collect();

        let (start, shared) = (args.clip.from.unwrap_or(0.0), self.subjects.len());
        let (mut cases, mut errors) = (Vec::new(), Vec::new());
        for (clip, (source, row)) in self.sources.iter().zip(rows).enumerate() {
            let Ok(row) = row.map_err(|error| errors.push((source.name(), output::with_flag(error)))) else {
                continue;
            };
            let bodies = (0..shared).chain([self.subjects.len()]);
            self.subjects.extend(row.worst.map(|body| Subject::new(&self.worst_names[clip], body)));
            // Stale markup is no body's fault, and is told once.
            let mut stale = row.is_stale.then_some(STALE);
            for (body, Measured { audit, is_cached }) in bodies.zip(row.measured) {
                let judge = accepted.map(|accepted| accepted.judge(source, &self.subjects[body].name));
                let verdict = |finding| {
                    let finding = for_reading(finding, start);
                    Verdict { is_accepted: judge.as_ref().is_some_and(|accepts| accepts(&finding)), finding }
                };
                let findings = stale.take().into_iter().chain(audit.findings).map(verdict).collect();
                let [deepest_hand_mm, pop_mm] =
                    [audit.totals.deepest_hand_mm, audit.totals.pop_mm].map(tenths);
                let totals = Totals { deepest_hand_mm, pop_mm, ..audit.totals };
                cases.push(Case { clip, body, totals, findings, is_cached });
            }
        }
        Outcome {
            character: self.shared.neutral.body.character().data().name.clone(),
            correction: options::level_name(args.correction.level()).to_owned(),
            tolerances: args.settings().tolerances,
            start,
            clips: self.sources.iter().map(Source::name).collect(),
            bodies: self.subjects.iter().map(|subject| subject.name.clone()).collect(),
            cases,
            errors,
        }
    }

    /// A case's body and animation, to draw it. It reads the clip again.
    pub fn stage(&self, case: &Case) -> Result<(Body, Animation)> {
        Ok((
            self.subjects[case.body].body.clone(),
            CheckedTake::read(&self.shared, &self.sources[case.clip])?.animation()?,
        ))
    }

    fn row(&self, source: &Source, worst_name: &str, progress: &Share) -> Result<Row> {
        let take = CheckedTake::read(&self.shared, source)?;
        let measure = |subject: &Subject| take.measure(subject).inspect(|_| progress.step());
        let mut measured = self.subjects.par_iter().map(measure).collect::<Result<Vec<_>>>()?;
        let starts = self
            .subjects
            .iter()
            .zip(&measured)
            .map(|(subject, one)| (subject.body.shape(), Badness::of(&one.audit)));
        let mut worst = None;
        if let (Some((search, folder)), Some((shape, start))) =
            (&self.search, starts.max_by(|a, b| a.1.total_cmp(&b.1)))
        {
            let subject = |shape: &Shape| {
                Body::new(self.shared.neutral.body.character(), shape)
                    .map(|body| Subject::new(worst_name, body))
            };
            let badness = |shape: &Shape| Ok(Badness::of(&measure(&subject(shape)?)?.audit));
            let shape = search.worst((shape.clone(), start), badness)?;
            shape.save(worst_file(folder, worst_name))?;
            let found = subject(&shape)?;
            measured.push(take.measure(&found)?);
            worst = Some(found.body);
        }
        Ok(Row { is_stale: take.is_stale, measured, worst })
    }
}

const STALE: Finding =
    Finding { kind: Kind::StaleMarkup, side: None, from: 0.0, to: 0.0, time: 0.0, mm: 0.0, slot: None };

/// In the whole clip's time, and without idle digits.
fn for_reading(finding: Finding, start: f32) -> Finding {
    let [from, to, time] =
        [finding.from, finding.to, finding.time].map(|time| ((start + time) * 1000.0).round() / 1000.0);
    Finding { from, to, time, mm: tenths(finding.mm), ..finding }
}

fn tenths(mm: f32) -> f32 {
    (mm * 10.0).round() / 10.0
}

/// Such as `wave.worst`: distinct, and safe as a file's name whatever a take is called.
fn worst_names(sources: &[Source]) -> Vec<String> {
    let mut taken = BTreeSet::new();
    let name = |source: &Source| {
        let words = [Some(file::stem(&source.clip)), source.take.clone()].into_iter().flatten();
        let stem =
            words.collect::<Vec<_>>().join("-").replace(|c: char| !c.is_alphanumeric() && c != '_', "-");
        let stem: String = stem.chars().take(60).collect();
        let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}-{number}")));
        names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default() + ".worst"
    };
    sources.iter().map(name).collect()
}

fn worst_file(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}.toml"))
}

fn cache(args: &Args) -> Option<Cache> {
    let folder = args.cache.clone().or_else(Cache::usual_folder).filter(|_| !args.no_cache)?;
    let unusable = |error| output::warn(format_args!("{}: results are not kept: {error}", folder.display()));
    Cache::open(folder.clone()).map_err(unusable).ok()
}
