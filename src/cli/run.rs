//! `judge run`: grades a solution.

use std::path::PathBuf;
use std::time::Instant;

use super::Status;
use super::context::Context;
use super::options::{self, Common, JudgingFlags, SolutionFlags};
use crate::config::Filter;
use crate::engine::{self, Batch, Failure};
use crate::exec::{self, Cancel};
use crate::model::units::millis;
use crate::model::{Error, Result, Run, Setup, Verdict, text};
use crate::program::Unbuilt;
use crate::report::human::{self, Listing};
use crate::report::{self, Console, Format, Live, Verbosity};
use crate::suite::Case;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Folders of cases, or either file of a pair [default: the settings' cases, cases/ or test/]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    solution: SolutionFlags,
    #[command(flatten)]
    judging: JudgingFlags,
    /// Only the cases whose name or group matches; may repeat
    #[arg(long, value_name = "GLOB", help_heading = "Which cases")]
    filter: Vec<Filter>,
    /// Stop at the first failure
    #[arg(long, help_heading = "Which cases")]
    fail_fast: bool,
    /// What goes to stdout
    #[arg(long, default_value = "human", help_heading = "Reports")]
    format: Format,
}

pub(super) fn run(args: &Args, common: &Common, console: &mut Console) -> Result<Status> {
    exec::catch_signals();
    let started = Instant::now();
    let mut context = Context::new(&args.paths, common, &args.judging, &Cancel::default())?;
    args.solution.apply(&mut context.settings);
    let cases = select(context.cases()?, &args.filter)?;
    let setup = setup(args, common, &context)?;
    let verbosity = if args.format == Format::Human { context.verbosity } else { Verbosity::Quiet };
    if verbosity != Verbosity::Quiet {
        console.print(&human::header(&setup));
    }
    let mut run = grade(args, &mut context, &cases, setup, verbosity, console)?;
    run.wall_ms = millis(started.elapsed());
    run.interrupted = context.pool.is_cancelled();
    match args.format {
        Format::Human => console.print(&human::ending(&run, verbosity)),
        Format::Json => console.write(|out| report::json(&run, out)),
    }
    Ok(status(&run))
}

fn select(mut cases: Vec<Case>, filters: &[Filter]) -> Result<Vec<Case>> {
    if let Some(idle) =
        filters.iter().find(|filter| !cases.iter().any(|case| filter.matches(&case.name)))
    {
        let cause =
            format!("the filter `{idle}` matches none of the {}", text::count(cases.len(), "case"));
        return Err(Error::new(
            cause,
            format!("names look like `{}`, and `*` stands for any text", cases[0].name),
        ));
    }
    cases.retain(|case| {
        filters.is_empty() || filters.iter().any(|filter| filter.matches(&case.name))
    });
    Ok(cases)
}

fn setup(args: &Args, common: &Common, context: &Context) -> Result<Setup> {
    // The settings apply to all paths, but only the first would find them again.
    let config =
        common.config.as_ref().or(context.settings.file.as_ref().filter(|_| args.paths.len() > 1));
    let is_outside = !context.paths[0].starts_with(&context.settings.folder);
    let config = config
        .or(context.settings.file.as_ref().filter(|_| is_outside))
        .map(|path| text::relative(path));
    let words =
        [args.solution.words(), args.judging.words(), options::flag("--config", config)].concat();
    Ok(Setup { rerun: [options::own_command().into(), options::join(&words)], ..context.setup()? })
}

fn grade(
    args: &Args,
    context: &mut Context,
    cases: &[Case],
    setup: Setup,
    verbosity: Verbosity,
    console: &mut Console,
) -> Result<Run> {
    let built = context.build_solution().and_then(|solution| Ok((solution, context.problem()?)));
    let all = |failure: Failure| {
        cases.iter().map(|case| engine::unrun(case, &context.settings, &failure)).collect()
    };
    let (solution, problem) = match built {
        Ok(both) => both,
        Err(Unbuilt::Rejected(message)) => {
            let failure = Failure { verdict: Verdict::Ce, message: first_error(&message) };
            return Ok(Run { build_error: Some(message), ..Run::new(setup, all(failure)) });
        }
        Err(Unbuilt::Error(error) | Unbuilt::Unsupported(error))
            if !context.pool.is_cancelled() =>
        {
            return Err(error);
        }
        Err(_) => return Ok(Run::new(setup, all(Failure::skipped()))),
    };
    let listing = Listing::new(cases.iter().map(|case| case.name.as_str()), verbosity);
    let bar = report::progress_bar(Some(cases.len()), context.verbosity != Verbosity::Quiet);
    let mut live = Live::new(console, listing, bar);
    let (fail_fast, verbose) = (args.fail_fast, context.verbosity == Verbosity::Verbose);
    let batch = Batch {
        problem: &problem,
        solution: &solution,
        settings: &context.settings,
        cases,
        fail_fast,
        verbose,
    };
    let results = batch.run(&mut context.pool, |event| live.hear(event));
    live.finish();
    let mut run = Run::new(setup, results?);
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
fn first_error(message: &str) -> String {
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

pub(super) fn status(run: &Run) -> Status {
    let is_unjudged =
        run.error.is_some() || run.cases.iter().any(|case| case.verdict == Verdict::Je);
    match run.summary {
        _ if is_unjudged || run.interrupted => Status::Untrusted,
        summary if summary.failed > 0 => Status::Failed,
        summary if summary.passed > 0 && summary.passed == summary.total => Status::Passed,
        _ => Status::Untrusted,
    }
}
