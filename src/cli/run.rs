//! `judge run`: grades a solution.

use std::path::PathBuf;

use super::options::{self, Common, JudgingFlags, SolutionFlags};
use super::output::OutputFlags;
use super::selection::SelectionFlags;
use crate::base::{Result, Run, Status, text};
use crate::commands::run::{Choices, Grading, WatchStep};
use crate::exec::{self, Cancel};
use crate::grade::{Plan, Until};
use crate::report::{self, Console, Output, Reported, Verbosity};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Folders of cases, either file of a pair, a package, or a statement (- for stdin) [default: the settings' cases, cases/ or test/]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Stop at the first failure
    #[arg(long)]
    fail_fast: bool,
    /// Grade again when the solution, the cases or the settings change
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    solution: SolutionFlags,
    #[command(flatten)]
    selection: SelectionFlags,
    #[command(flatten)]
    judging: JudgingFlags,
    #[command(flatten)]
    output: OutputFlags,
}

pub(super) fn run(args: &Args, common: &Common, console: &Console) -> Result<Status> {
    exec::catch_signals();
    let output = args.output.output(common);
    let live = output.begin(console);
    let mut request = args.judging.request(&args.paths, common);
    args.solution.apply(&mut request.flags);
    let plan = Plan {
        until: if args.fail_fast { Until::Failure } else { Until::End },
        most_details: output.most_details(),
        verbose: common.verbosity() == Verbosity::Verbose,
        ..Plan::default()
    };
    let rerun = |choices: &Choices| rerun(args, common, choices);
    let grading = Grading { request, selection: args.selection.selection(), plan, rerun: &rerun };
    if !args.watch {
        return finish(
            &grading.run(&Cancel::default(), &|event| live.hear(event)),
            &output,
            console,
        );
    }
    let on_step = |step: WatchStep| match step {
        WatchStep::Graded(run) => drop(finish(run, &output, console).map_err(report::complain)),
        WatchStep::Waiting => report::prompt("watching for changes; Ctrl-C to stop"),
        WatchStep::Changed => {
            report::prompt("\n── changed; grading again ──");
            output.void_until_delivered();
        }
    };
    grading.watch(output.files(), on_step, &|event| live.hear(event)).map(|()| Status::Error)
}

/// Reports a run, even one that never took place: an old report must not stand for it.
pub(super) fn finish(run: &Run, output: &Output, console: &Console) -> Result<Status> {
    if let Some(error) = &run.error {
        report::complain(error);
    }
    output
        .deliver(Reported::Run(run), console, || exec::caught_signal().is_some())
        .map(|()| run.status())
}

fn rerun(args: &Args, common: &Common, choices: &Choices) -> [String; 2] {
    let config = common.config.as_ref().or(choices.settings_file.as_ref());
    let words = [
        args.solution.words(),
        args.judging.words(),
        options::flag("-t", choices.time_limit.map(|limit| limit.as_secs_f64().to_string())),
        options::flag("--config", config.map(|path| text::relative(path))),
    ];
    [options::own_command().into(), options::join(&words.concat())]
}
