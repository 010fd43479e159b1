//! `judge stress`: finds the smallest input on which a solution fails.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::ExitStatus;
use super::context::Context;
use super::options::{self, Common, JudgingFlags, SolutionFlags};
use crate::engine::{Evidence, Problem, Start};
use crate::exec::{self, Cancel, Runner};
use crate::files::Blob;
use crate::model::text::{self, escape_lines};
use crate::model::units::{Time, millis, show_bytes};
use crate::model::{Error, FORMAT_VERSION, Result, Verdict};
use crate::program::Unbuilt;
use crate::report::stress::{StressFailure, StressReport};
use crate::report::{self, Console, Verbosity, failure, human};
use crate::stress::{Counterexample, Find, Progress, Stress, Trial};
use crate::suite::{Case, NewCase};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The existing cases, which are tried first [default: the cases folder]
    path: Option<PathBuf>,
    /// Repeats a search: the same seed finds the same input [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop after this many inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// Stop searching after this long [default: 10s, or no limit with --runs]
    #[arg(long = "for", value_name = "TIME")]
    duration: Option<Time>,
    /// Write the find as a case, under found/ in the cases folder
    #[arg(long)]
    save: bool,
    /// Prints an input, given a seed as its first argument [default: made from the declared inputs]
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// What goes to stdout
    #[arg(long, default_value = "human")]
    format: Format,
    #[command(flatten)]
    solution: SolutionFlags,
    #[command(flatten)]
    judging: JudgingFlags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Human,
    Json,
}

pub(super) fn stress(args: &Args, common: &Common, console: &mut Console) -> Result<ExitStatus> {
    exec::catch_signals();
    let mut context =
        Context::new(args.path.as_slice(), common, &args.judging, &Cancel::default())?;
    args.solution.apply(&mut context.settings);
    context.settings.validates_on_use = true;
    let generator =
        args.generator.as_deref().map(options::file).or(context.settings.generator.clone());
    if generator.is_none() && context.settings.schema.inputs.is_empty() {
        return Err(Error::new(
            "nothing to make inputs from",
            "declare them with [[input]] in judge.toml, or pass --generator FILE",
        ));
    }
    if args.save {
        context.refuse_packages()?;
    }
    let cases = context.cases_if_any(args.path.is_some())?;
    let seed = args.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
    if args.format == Format::Human && context.verbosity != Verbosity::Quiet {
        console.print(&human::header(&context.setup()?));
    }
    context.settle_time_limit()?;
    let (generator, problem) = (context.tool("generator", generator.as_ref())?, context.problem()?);
    let reference = (context.settings.reference.is_some() || !problem.has_own_judge())
        .then(|| context.reference(&problem))
        .transpose()?;
    let solution = match context.build_solution(&problem) {
        Ok(solution) => solution,
        Err(Unbuilt::Rejected(message)) => {
            return report_build_failure(args, seed, &context, message, console);
        }
        Err(other) => return Err(other.into_error("solution", &context.solution()?)),
    };

    let started = Instant::now();
    let spinner = report::progress_bar(None, context.verbosity != Verbosity::Quiet);
    let listener = |progress: Progress| match progress {
        Progress::Searching { runs } => spinner.set_message(format!(
            "{runs} runs, {:.0} a second",
            runs as f64 / started.elapsed().as_secs_f64()
        )),
        Progress::Shrinking { bytes } => {
            spinner.set_message(format!("found a failure; shrinking it, now {}", show_bytes(bytes)))
        }
        Progress::Warning(warning) => spinner.suspend(|| report::warn(&warning)),
    };
    let rules = context.settings.rules();
    let trial = Trial {
        problem: &problem,
        solution: &solution,
        reference: reference.as_ref(),
        rules: rules.clone(),
        start: Start::Warm,
    };
    let duration =
        args.duration.map(|time| time.0).or(args.runs.is_none().then_some(Duration::from_secs(10)));
    let stress = Stress {
        trial,
        generator: generator.as_ref(),
        settings: &context.settings,
        cases: &cases,
        seed,
        most_runs: args.runs,
        duration,
        listener: &listener,
    };
    let (tried, found) = stress.run(&mut context.pool)?;
    spinner.finish_and_clear();

    let describe = |Counterexample { find, standing, first_bytes }: Counterexample| {
        let evidence = Evidence {
            program: &solution,
            input: &find.input,
            expected: Some(&find.expected),
            attempt: &find.attempt,
            rules: &rules,
        };
        let detail = problem.describe(
            &evidence,
            context.verbosity == Verbosity::Verbose,
            &mut Runner::new(Cancel::never()),
        )?;
        let saved = (args.save && find.failure.verdict != Verdict::Ce)
            .then(|| save(&find, &problem, &cases, &context))
            .transpose()?;
        let text_of = |blob: &Blob| {
            blob.slice(0, 16 << 20).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
        };
        Ok::<_, Error>(StressFailure {
            verdict: find.failure.verdict,
            input: text_of(&find.input.text)?,
            expected: text_of(&find.expected)?,
            actual: text_of(&find.attempt.output)?,
            message: find.failure.message,
            standing,
            was_saved_before: saved.as_ref().is_some_and(|(_, before)| *before),
            saved: saved.map(|(path, _)| text::path(&path)),
            first_bytes,
            detail,
        })
    };
    let failure = found.map(describe).transpose()?;
    let report = StressReport {
        version: FORMAT_VERSION,
        seed,
        runs: tried.runs(),
        tried,
        wall_ms: millis(started.elapsed()),
        interrupted: context.pool.is_cancelled(),
        failure,
    };
    match args.format {
        Format::Human => console.print(&report.human(&command(args, common, &context, seed))),
        Format::Json => console.write(|out| report::json(&report, out)),
    }
    Ok(if report.failure.is_some() { ExitStatus::Failed } else { ExitStatus::Passed })
}

fn report_build_failure(
    args: &Args,
    seed: u64,
    context: &Context,
    message: String,
    console: &mut Console,
) -> Result<ExitStatus> {
    if args.format == Format::Human {
        console.print(&format!(
            "{}{}\n",
            failure::heading(Verdict::Ce, &context.solution()?.label()),
            escape_lines(&message)
        ));
        return Ok(ExitStatus::Failed);
    }
    console.write(|out| report::json(&StressReport::unbuilt(seed, message), out));
    Ok(ExitStatus::Failed)
}

/// The case that holds the input, and whether it was there already.
fn save(
    find: &Find,
    problem: &Problem,
    cases: &[Case],
    context: &Context,
) -> Result<(PathBuf, bool)> {
    let content = problem.stored(&find.input)?;
    let wanted = find.input.text.to_vec()?;
    let holds_it = |case: &&Case| {
        let input = case.input(false).and_then(|content| problem.input(content, case.file()));
        input.is_ok_and(|input| {
            input.text.len() == wanted.len() as u64
                && input.text.to_vec().is_ok_and(|bytes| bytes == wanted)
        })
    };
    let given =
        Some(&context.paths[0]).filter(|path| context.settings.file.is_none() && path.is_dir());
    let folder = given.cloned().unwrap_or_else(|| context.settings.cases_folder());
    let in_folder = if folder.is_dir() {
        crate::suite::discover(std::slice::from_ref(&folder), None, true)?.cases
    } else {
        Vec::new()
    };
    if let Some(case) =
        cases.iter().chain(&in_folder).filter(|case| case.expected_file().is_some()).find(holds_it)
    {
        return Ok((case.file().into(), true));
    }
    let hash = blake3::hash(&wanted).to_hex();
    let named = |digits: usize| NewCase::named(&folder, &Path::new("found").join(&hash[..digits]));
    let case = named(8).or_else(|_| named(16))?;
    case.write(&content, &find.expected)?;
    Ok((case.input, false))
}

/// The command that finds the same input again.
fn command(args: &Args, common: &Common, context: &Context, seed: u64) -> String {
    let words = [
        vec!["stress".into()],
        args.path.iter().map(Into::into).collect(),
        args.solution.words(context.settings.style),
        args.judging.words(),
        options::flag("--generator", args.generator.as_ref()),
        options::flag("--config", common.config.as_ref()),
        options::flag("--runs", args.runs.map(|runs| runs.to_string())),
        options::flag("--for", args.duration.map(|time| time.0.as_secs_f64().to_string())),
        options::flag("--seed", Some(seed.to_string())),
    ];
    format!("{} {}", options::own_command(), options::join(&words.concat()))
}
