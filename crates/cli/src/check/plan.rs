//! Every clip on every body: what one run will do, and the doing of it on all cores.

use std::path::{Path, PathBuf};

use akimbo_core::audit::{Cache, Finding, Surface, Totals};
use akimbo_core::formats::source::{self, Source};
use akimbo_core::formats::{builtin, file, store};
use akimbo_core::{Access, Body, Result, Shape};
use rayon::prelude::*;

use super::Args;
use super::accepted::Accepted;
use super::checked_body::{self, CheckedBody};
use super::outcome::{Case, Outcome, ReportedFinding};
use super::progress::{ClipProgress, Progress};
use super::scene::{CheckedActor, CheckedScene};
use super::search::{Badness, Search};
use super::take::{CheckedTake, Measured, RunContext};
use crate::{options, output};

pub(super) struct Plan<'a> {
    context: RunContext<'a>,
    access: &'a Access,
    /// Of this shard. They are the outcome's clips, in order.
    pub sources: Vec<Source>,
    /// For each source, the name of the body that a search finds for it.
    worst_names: Vec<String>,
    /// They are the outcome's bodies, in order: the searches' and the scenes' are added as they end.
    bodies: Vec<CheckedBody>,
    search: Option<(Search, &'a Path)>,
}

enum Row {
    Clip(ClipResults),
    Scene(Vec<CheckedActor>),
}

/// One clip's results.
struct ClipResults {
    is_stale: bool,
    /// By body, and then on `worst`.
    measured: Vec<Measured>,
    worst: Option<Body>,
}

impl<'a> Plan<'a> {
    /// Refuses what would spoil every case. `given` are the arguments before a project added its own.
    pub fn new(args: &'a Args, given: &Args, access: &'a Access) -> Result<Self> {
        let built_in = if args.built_in { builtin::clip_names() } else { Vec::new() };
        let sources = source::batch(&args.clips, &built_in, args.clip.take.as_ref(), access);
        let has_clips = !sources.iter().all(Source::is_scene);
        if !has_clips {
            given.refuse_flags_of_clips()?;
        } else if !sources.iter().any(Source::is_scene) {
            args.scene.refuse()?;
        }
        let character = args.character.load(access)?;
        let neutral = CheckedBody::new("neutral", Body::new(&character, &Shape::default())?);
        Surface::require_humanoid(&neutral.body)?;
        let bodies = if has_clips { checked_body::list(args, &character)? } else { Vec::new() };
        let search = args.search.as_deref().map(|folder| {
            let search = Search::new(&character, args.trials.into())?;
            store::make_folder(folder)?;
            Ok((search, folder))
        });
        let is_batch = options::is_batch(&args.clips, &sources);
        let (index, count) = args.shard.unwrap_or((1, 1));
        let (worst_names, sources): (Vec<String>, _) =
            worst_names(&sources).into_iter().zip(sources).skip(index - 1).step_by(count).unzip();
        let search = search.transpose()?;
        if let Some((_, folder)) = &search {
            worst_names.iter().try_for_each(|name| store::check(&worst_file(folder, name)))?;
        }
        let context = RunContext { args, is_batch, neutral, cache: cache(args) };
        Ok(Self { context, access, sources, worst_names, bodies, search })
    }

    pub fn run(&mut self, accepted: Option<&Accepted>) -> Outcome {
        let args = self.context.args;
        let trials = self.search.as_ref().map_or(0, |_| args.trials.into());
        let progress = Progress::new(self.sources.len(), self.bodies.len().max(1) + trials);
        let row = |(source, worst): (&Source, &String)| {
            let progress = progress.begin(source.name());
            match source.is_scene() {
                true => self.scene(source)?.measure(&self.context).map(Row::Scene),
                false => self.row(source, worst, &progress).map(Row::Clip),
            }
        };
        let rows: Vec<Result<Row>> = self.sources.par_iter().zip(&self.worst_names).map(row).collect();

        let (start, common) = (args.clip.from.unwrap_or(0.0), self.bodies.len());
        let (mut cases, mut errors, mut characters) = (Vec::new(), Vec::new(), Vec::new());
        for (clip, (source, row)) in self.sources.iter().zip(rows).enumerate() {
            // Each with its body, its actor, and whether its markup is stale.
            let mut results = Vec::new();
            match row {
                Err(error) => errors.push((source.name(), output::with_flag(error))),
                Ok(Row::Clip(ClipResults { is_stale, measured, worst })) => {
                    let indices = (0..common).chain([self.bodies.len()]);
                    self.bodies.extend(worst.map(|body| CheckedBody::new(&self.worst_names[clip], body)));
                    // Stale markup is no body's fault, and is told once.
                    results.extend(
                        indices.zip(measured).map(|(body, it)| (it, body, None, is_stale && body == 0)),
                    );
                }
                Ok(Row::Scene(actors)) => {
                    for CheckedActor { name, body, is_stale, measured } in actors {
                        characters.push(body.body.character().data().name.clone());
                        let known = (common..self.bodies.len()).find(|&it| self.bodies[it].name == body.name);
                        results.push((measured, known.unwrap_or(self.bodies.len()), Some(name), is_stale));
                        self.bodies.extend(known.is_none().then_some(body));
                    }
                }
            }
            for (Measured { audit, is_cached }, body, actor, is_stale) in results {
                let judge = accepted.map(|accepted| accepted.judge(source, &self.bodies[body].name));
                let reported = |finding| {
                    let finding = for_reading(finding, start);
                    ReportedFinding {
                        is_accepted: judge.as_ref().is_some_and(|accepts| accepts(&finding)),
                        finding,
                    }
                };
                let findings = is_stale
                    .then_some(Finding::STALE)
                    .into_iter()
                    .chain(audit.findings)
                    .map(reported)
                    .collect();
                let [deepest_hand_mm, pop_mm] =
                    [audit.totals.deepest_hand_mm, audit.totals.pop_mm].map(tenths);
                let totals = Totals { deepest_hand_mm, pop_mm, ..audit.totals };
                cases.push(Case { clip, body, actor, totals, findings, is_cached });
            }
        }
        // A run of scenes alone has no character but theirs.
        if common > 0 || characters.is_empty() {
            characters = vec![self.context.neutral.body.character().data().name.clone()];
        }
        characters.sort();
        characters.dedup();
        Outcome {
            character: characters.join(", "),
            correction: args.correction.correction.clone(),
            tolerances: args.settings().tolerances,
            start,
            clips: self.sources.iter().map(Source::name).collect(),
            bodies: self.bodies.iter().map(|checked| checked.name.clone()).collect(),
            cases,
            errors,
        }
    }

    /// Those of a case, to draw it. It reads the clip again.
    #[cfg(feature = "render")]
    pub fn body_and_animation(&self, case: &Case) -> Result<(Body, akimbo_core::Animation)> {
        let animation = CheckedTake::read(&self.context, &self.sources[case.clip])?.animation()?;
        Ok((self.bodies[case.body].body.clone(), animation))
    }

    /// It reads the scene anew.
    pub fn scene(&self, source: &Source) -> Result<CheckedScene> {
        CheckedScene::read(&self.context, source, self.access)
    }

    fn row(&self, source: &Source, worst_name: &str, progress: &ClipProgress) -> Result<ClipResults> {
        let take = CheckedTake::read(&self.context, source)?;
        let measure = |checked: &CheckedBody| take.measure(checked).inspect(|_| progress.step());
        let mut measured = self.bodies.par_iter().map(measure).collect::<Result<Vec<_>>>()?;
        let starts = self.bodies.iter().zip(&measured);
        let starts = starts.map(|(checked, one)| (checked.body.shape(), Badness::of(&one.audit)));
        let mut worst = None;
        if let (Some((search, folder)), Some((shape, start))) =
            (&self.search, starts.max_by(|a, b| a.1.total_cmp(&b.1)))
        {
            let checked = |shape: &Shape| {
                Body::new(self.context.neutral.body.character(), shape)
                    .map(|body| CheckedBody::new(worst_name, body))
            };
            let badness = |shape: &Shape| Ok(Badness::of(&measure(&checked(shape)?)?.audit));
            let shape = search.worst((shape.clone(), start), badness)?;
            shape.save(worst_file(folder, worst_name))?;
            let found = checked(&shape)?;
            measured.push(take.measure(&found)?);
            worst = Some(found.body);
        }
        Ok(ClipResults { is_stale: take.is_stale, measured, worst })
    }
}

/// In the whole clip's time, and without idle digits.
fn for_reading(finding: Finding, start: f32) -> Finding {
    let [from, to, time] =
        [finding.from, finding.to, finding.time].map(|time| ((start + time) * 1000.0).round() / 1000.0);
    Finding { from, to, time, mm: tenths(finding.mm), degrees: finding.degrees.map(tenths), ..finding }
}

fn tenths(mm: f32) -> f32 {
    (mm * 10.0).round() / 10.0
}

/// Such as `wave.worst`: distinct, and safe as a file's name whatever a take is called.
fn worst_names(sources: &[Source]) -> Vec<String> {
    let name = |source: &Source| {
        let words = [Some(file::stem(&source.clip)), source.take.clone()].into_iter().flatten();
        let stem =
            words.collect::<Vec<_>>().join("-").replace(|c: char| !c.is_alphanumeric() && c != '_', "-");
        stem.chars().take(60).collect()
    };
    output::distinct(sources.iter().map(name), "-").into_iter().map(|name| name + ".worst").collect()
}

fn worst_file(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}.toml"))
}

fn cache(args: &Args) -> Option<Cache> {
    let folder = args.cache.clone().or_else(Cache::usual_folder).filter(|_| !args.no_cache)?;
    let unusable = |error| output::warn(format_args!("{}: results are not kept: {error}", folder.display()));
    Cache::open(folder.clone()).map_err(unusable).ok()
}
