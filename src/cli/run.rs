//! `judge run`: grades a solution.

use std::path::PathBuf;
use std::time::Instant;

use super::context::Context;
use super::last_failures::LastFailures;
use super::options::{self, Common, JudgingFlags, SolutionFlags};
use super::output::OutputFlags;
use super::selection::SelectionFlags;
use super::{ExitStatus, watch};
use crate::engine::{self, Batch, Failure, Until};
use crate::exec::{self, Cancel};
use crate::model::units::millis;
use crate::model::{Error, Result, Run, Setup, Verdict, text};
use crate::program::Unbuilt;
use crate::report::human::{self, Listing};
use crate::report::{self, Console, Live, Subject, Verbosity};
use crate::suite::Case;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Folders of cases, either file of a pair, or an ICPC package [default: the settings' cases, cases/ or test/]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Stop at the first failure
    #[arg(long)]
    fail_fast: bool,
    /// Grade again whenever the solution, the cases or the settings change
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    solution: SolutionFlags,
    #[command(flatten)]
    selection: SelectionFlags,
    #[command(flatten)]
    judging: JudgingFlags,
    #[command(flatten)]
    pub output: OutputFlags,
}

impl Args {
    pub(super) fn context(&self, common: &Common, cancel: &Cancel) -> Result<Context> {
        let mut context = Context::new(&self.paths, common, &self.judging, cancel)?;
        self.solution.apply(&mut context.settings);
        Ok(context)
    }
}

pub(super) fn run(args: &Args, common: &Common, console: &mut Console) -> Result<ExitStatus> {
    exec::catch_signals();
    if args.watch {
        return watch::watch(args, common, console);
    }
    let run = grade(args, common, &Cancel::default(), console);
    finish(&run, &args.output, common, console)
}

/// Reports a run, even one that never took place: an old report must not stand for it.
pub(super) fn finish(
    run: &Run,
    output: &OutputFlags,
    common: &Common,
    console: &mut Console,
) -> Result<ExitStatus> {
    if let Some(error) = &run.error {
        report::complain(error);
    } else if run.cases.is_empty() {
        report::complain("this shard has no cases; use no more shards than there are cases");
    }
    output.deliver(Subject::Run(run), common.verbosity(), console)?;
    let is_unjudged =
        run.error.is_some() || run.cases.iter().any(|case| case.verdict == Verdict::Je);
    Ok(match run.summary {
        _ if is_unjudged || run.interrupted => ExitStatus::Untrusted,
        summary if summary.failed > 0 => ExitStatus::Failed,
        summary if summary.passed > 0 && summary.passed == summary.total => ExitStatus::Passed,
        _ => ExitStatus::Untrusted,
    })
}

pub(super) fn grade(args: &Args, common: &Common, cancel: &Cancel, console: &mut Console) -> Run {
    let started = Instant::now();
    let verbosity = args.output.begin(common.verbosity(), console);
    let mut attempt = || {
        let mut context = args.context(common, cancel)?;
        let (cases, shard) = args.selection.select(&context)?;
        context.solution()?;
        let was_inferred = context.settle_time_limit()?;
        if verbosity != Verbosity::Quiet {
            console.print(&human::header(&context.setup()?));
        }
        let run = match judge(args, &mut context, &cases, verbosity, console) {
            Ok(run) => run,
            Err(_) if cancel.is_set() => without_running(&cases, &context, &Failure::skipped()),
            Err(Unbuilt::Rejected(message)) => Run {
                build_error: Some(message.clone()),
                ..without_running(&cases, &context, &Failure::new(Verdict::Ce, gist(&message)))
            },
            Err(other) => {
                let error = other.into_error("solution", &context.solution()?).to_string();
                Run {
                    error: Some(error.clone()),
                    ..without_running(
                        &cases,
                        &context,
                        &Failure::new(Verdict::Je, text::first_line(&error)),
                    )
                }
            }
        };
        if run.error.is_none() {
            LastFailures::of(&context).record(&cases, &run.cases);
        }
        Ok(Run { setup: setup(args, common, &context, was_inferred)?, shard, ..run })
    };
    let run = attempt().unwrap_or_else(|error: Error| Run::failed(&error));
    Run { wall_ms: millis(started.elapsed()), interrupted: cancel.is_set(), ..run }
}

fn setup(
    args: &Args,
    common: &Common,
    context: &Context,
    limit_was_inferred: bool,
) -> Result<Setup> {
    // The settings apply to all paths, but a case elsewhere wouldn't find them again.
    let is_elsewhere = context.paths.iter().any(|path| !path.starts_with(&context.settings.folder));
    let config = common.config.as_ref().or(context.settings.file.as_ref().filter(|_| is_elsewhere));
    let inferred =
        limit_was_inferred.then(|| context.settings.rules().limits.time.as_secs_f64().to_string());
    let words = [
        args.solution.words(context.settings.style),
        args.judging.words(),
        options::flag("-t", inferred),
        options::flag("--config", config.map(|path| text::relative(path))),
    ];
    Ok(Setup {
        rerun: [options::own_command().into(), options::join(&words.concat())],
        ..context.setup()?
    })
}

fn without_running(cases: &[Case], context: &Context, failure: &Failure) -> Run {
    Run::new(cases.iter().map(|case| engine::unrun(case, &context.settings, failure)).collect())
}

fn judge(
    args: &Args,
    context: &mut Context,
    cases: &[Case],
    verbosity: Verbosity,
    console: &mut Console,
) -> std::result::Result<Run, Unbuilt> {
    let problem = context.problem()?;
    let solution = context.build_solution(&problem)?;
    let listing = Listing::new(cases.iter().map(|case| case.name.as_str()), verbosity);
    let bar = report::progress_bar(Some(cases.len()), context.verbosity != Verbosity::Quiet);
    let mut live = Live::new(console, listing, bar);
    let until = if args.fail_fast { Until::Failure } else { Until::End };
    let verbose = context.verbosity == Verbosity::Verbose;
    let batch = Batch {
        problem: &problem,
        solution: &solution,
        settings: &context.settings,
        cases,
        until,
        verbose,
        most_details: usize::MAX,
    };
    let results = batch.run(&mut context.pool, |event| live.hear(event));
    live.finish();
    let mut run = Run::new(results?);
    // An interpreter finds out only when it runs that the function can't be called.
    if run.cases.iter().all(|case| matches!(case.verdict, Verdict::Ce | Verdict::Skip)) {
        run.build_error = run
            .cases
            .iter()
            .find(|case| case.verdict == Verdict::Ce)
            .and_then(|case| case.message.clone());
    }
    Ok(run)
}

/// Every case carries this, so it is only the gist of the compiler's message.
fn gist(message: &str) -> String {
    let line = message
        .lines()
        .find(|line| line.to_lowercase().contains("error"))
        .or(message.lines().next());
    let signature = message.lines().last().filter(|last| last.starts_with("the judge calls"));
    format!(
        "the build failed: {}",
        [line, signature].into_iter().flatten().map(str::trim).collect::<Vec<_>>().join("; ")
    )
}
