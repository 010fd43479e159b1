//! `judge stress`: finds the smallest input on which a solution fails.

use std::path::PathBuf;

use super::options::{self, Common, JudgingFlags, SolutionFlags};
use super::output::OutputFlags;
use crate::base::units::Time;
use crate::base::{Result, Status};
use crate::commands::stress::Goal;
use crate::exec;
use crate::report::{Console, Reported, Verbosity};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The existing cases, which are tried first, or a statement [default: the cases folder]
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
    /// Write a sure find as a case, under found/ in the cases folder
    #[arg(long)]
    save: bool,
    /// Look for crashes and passed limits only, and check no answer
    #[arg(long, conflicts_with = "reference")]
    no_reference: bool,
    /// Prints an input, given a seed as its first argument [default: made from the declared inputs]
    #[arg(long, value_name = "FILE")]
    generator: Vec<PathBuf>,
    #[command(flatten)]
    solution: SolutionFlags,
    #[command(flatten)]
    judging: JudgingFlags,
    #[command(flatten)]
    output: OutputFlags,
}

pub(super) fn stress(args: &Args, common: &Common, console: &Console) -> Result<Status> {
    exec::catch_signals();
    let mut request = args.judging.request(args.path.as_slice(), common);
    args.solution.apply(&mut request.flags);
    request.flags.generator = options::last_file("--generator", &args.generator);
    let goal = Goal {
        seed: args.seed.unwrap_or_else(|| fastrand::u64(..1_000_000)),
        most_runs: args.runs,
        duration: args.duration.map(|time| time.0),
        checks_answers: !args.no_reference,
        saves: args.save,
        verbose: common.verbosity() == Verbosity::Verbose,
    };
    let output = args.output.output(common);
    let searched = {
        let live = output.begin(console);
        crate::commands::stress::stress(&request, goal, &|event| live.hear(event))
    };
    let mut report = searched.inspect_err(|error| output.write_failed_reports(error))?;
    report.command = command(args, common, goal.seed);
    output
        .deliver(Reported::Search(&report), console, || exec::caught_signal().is_some())
        .map(|()| report.status())
}

/// The command that finds the same input again.
fn command(args: &Args, common: &Common, seed: u64) -> String {
    let words = [
        vec!["stress".into()],
        args.path.iter().map(Into::into).collect(),
        args.solution.words(),
        args.judging.words(),
        options::flag("--generator", args.generator.last()),
        args.no_reference.then(|| "--no-reference".into()).into_iter().collect(),
        options::flag("--config", common.config.as_ref()),
        options::flag("--runs", args.runs.map(|runs| runs.to_string())),
        options::flag("--for", args.duration.map(|time| time.0.as_secs_f64().to_string())),
        options::flag("--seed", Some(seed.to_string())),
    ];
    format!("{} {}", options::judge_command(), options::join(&words.concat()))
}
