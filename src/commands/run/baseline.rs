//! `--baseline`: times the solution and its version at a git revision in turns.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::git::Revision;
use crate::base::{Baseline, CaseResult, Error, Result, Run, Verdict, files, text};
use crate::commands::open;
use crate::grade::Plan;
use crate::grade::grader::Grader;
use crate::grade::pool::Pool;
use crate::load::cases::Case;
use crate::load::{Policy, Request};
use crate::toolchain::Program;

/// Other work on the machine only ever adds time, so each case counts with its quickest run. A solution that
/// looks slower gets more rounds in which to show that it isn't.
const FEWEST_ROUNDS: usize = 3;
const MOST_ROUNDS: usize = 12;

pub(crate) struct SpeedGate {
    name: String,
    max_slowdown: f64,
    /// The revision, with the folder of its copy.
    copy: OnceLock<Result<(Revision, PathBuf)>>,
}

impl SpeedGate {
    pub(crate) fn new(revision: &str, max_slowdown: f64) -> Self {
        Self { name: revision.into(), max_slowdown, copy: OnceLock::new() }
    }

    pub(super) fn copy(&self, start: &Path) -> Result<&(Revision, PathBuf)> {
        let copy = || {
            Revision::find(&self.name, start)
                .and_then(|revision| revision.copy().map(|folder| (revision, folder)))
        };
        self.copy.get_or_init(copy).as_ref().map_err(Error::clone)
    }

    /// Adds the times to a run that has passed on these cases, or a note on why there are none.
    pub(super) fn compare(
        &self,
        run: &mut Run,
        cases: &[Case],
        request: &Request,
        new: &Grader,
        pool: &mut Pool,
    ) -> Result<()> {
        let (Revision { name, top, .. }, copy) = self.copy(&new.problem.folder)?;
        let moved = |path: &Path| {
            Some(files::absolute(&copy.join(path.canonicalize().ok()?.strip_prefix(top).ok()?)))
        };
        let problem = open(request, Policy::Grade, &|_| {})?.with_solution_from(request, moved)?;
        let (spec, own) = (problem.solution()?, new.problem.solution()?);
        if let Some(path) =
            spec.path().filter(|path| !path.exists() && !own.path().is_some_and(files::is_compiled))
        {
            let path = text::path(&top.join(path.strip_prefix(copy).unwrap_or(path)));
            run.notes.push(format!("{path} is new since {name}, so its speed isn't compared"));
            return Ok(());
        }
        let code = problem.builder.files_of(&spec);
        if code.is_empty()
            || code
                .iter()
                .any(|path| !path.exists() || path.starts_with(top) && !path.starts_with(copy))
        {
            let cause = format!("the solution isn't made of the files that git has for {name}");
            return Err(Error::new(
                cause,
                "name its source or its project with -s, by a relative path",
            ));
        }
        let mut old = Grader::new(&problem, cases, pool, &|_| {})?;
        old.rulebook.time_limit = new.rulebook.time_limit;
        let role = format!("solution at {name}");
        let programs = [
            old.solution(&spec, pool).map_err(|failure| failure.into_error(&role, &own))?,
            new.solution(&own, pool).map_err(|failure| failure.into_error("solution", &own))?,
        ];
        let passed =
            cases.iter().zip(&run.cases).filter(|(_, result)| result.verdict == Verdict::Ac);
        let times = self.time(passed.map(|(case, _)| case).collect(), [&old, new], &programs, pool);
        old.check_case_files().and(new.check_case_files())?;
        run.baseline = times?;
        run.notes.extend(run.baseline.is_none().then(|| {
            format!("at {name} it passed none of the cases, so its speed isn't compared")
        }));
        Ok(())
    }

    /// The old solution comes first in both pairs.
    fn time(
        &self,
        cases: Vec<&Case>,
        graders: [&Grader; 2],
        programs: &[Program; 2],
        pool: &mut Pool,
    ) -> Result<Option<Baseline>> {
        let mut quickest = vec![[f64::INFINITY; 2]; cases.len()];
        let mut old_failures: Vec<CaseResult> = Vec::new();
        let mut baseline = None;
        for round in 0..MOST_ROUNDS {
            for (case, times) in cases
                .iter()
                .zip(&mut quickest)
                .filter(|(_, pair)| round == 0 || pair[0].is_finite())
            {
                for side in [round % 2, 1 - round % 2] {
                    let batch = graders[side].batch(
                        &programs[side],
                        std::slice::from_ref(case),
                        Plan::default(),
                    );
                    match batch.run(pool, &|_| {})?.remove(0) {
                        CaseResult { verdict: Verdict::Skip, .. } => {
                            return Err(Error::interrupted());
                        }
                        case if case.verdict == Verdict::Ac => {
                            times[side] = times[side].min(case.wall_ms.max(case.cpu_ms));
                        }
                        case if side == 0 => old_failures.push(case),
                        CaseResult { name, verdict, .. } => {
                            let cause = format!(
                                "the solution passed `{name}`, but got {verdict} when it was timed"
                            );
                            return Err(Error::new(cause, "find its flaky cases with --repeat"));
                        }
                    }
                }
            }
            let [old_ms, new_ms] = [0, 1].map(|side| {
                quickest.iter().filter(|pair| pair[0].is_finite()).map(|pair| pair[side]).sum()
            });
            let Self { name, max_slowdown, .. } = self;
            baseline = (old_ms > 0.0).then(|| Baseline {
                revision: name.clone(),
                old_ms,
                new_ms,
                max_slowdown: *max_slowdown,
            });
            if baseline.as_ref().is_none_or(|baseline| {
                round + 1 >= FEWEST_ROUNDS && baseline.slowdown() < max_slowdown.sqrt()
            }) {
                break;
            }
        }
        // A program that crashes on every case may only lack a file that git ignores.
        let has_run = old_failures
            .iter()
            .any(|case| !matches!(case.verdict, Verdict::Re | Verdict::Ce | Verdict::Je));
        match old_failures.first().filter(|_| baseline.is_none() && !has_run) {
            Some(case) => {
                let cause = format!(
                    "the solution at {} runs on no case: {}",
                    self.name,
                    case.message.as_deref().unwrap_or_default()
                );
                Err(Error::new(cause, "choose a revision at which it works"))
            }
            None => Ok(baseline),
        }
    }
}
