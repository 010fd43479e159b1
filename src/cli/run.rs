//! `judge run`: grades a solution.

use std::path::PathBuf;

use super::options::{self, Common, JudgingFlags, SolutionFlags};
use super::output::OutputFlags;
use super::selection::SelectionFlags;
use crate::base::{Graded, Result, Status, text};
use crate::commands::run::{Choices, Grading, SpeedGate, WatchStep};
use crate::exec::{self, Cancel};
use crate::grade::{Plan, Until};
use crate::report::{self, Console, Output, Reported, Verbosity};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Folders of cases or of problems, a solution, either file of a pair, a package, or a statement (- for stdin) [default: the settings' cases, cases/ or test/]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Stop at the first failure
    #[arg(long)]
    fail_fast: bool,
    /// Grade again when the solution, the cases or the settings change
    #[arg(long)]
    watch: bool,
    /// Run each case this often; one whose verdict varies fails as flaky
    #[arg(long, value_name = "N", default_value = "1", hide_default_value = true, value_parser = clap::value_parser!(u32).range(1..))]
    repeat: u32,
    /// Fail if the solution is slower than it was at this git revision
    #[arg(long, value_name = "REV")]
    baseline: Option<String>,
    /// The ratio of times from which --baseline fails [default: 1.5]
    #[arg(long, value_name = "RATIO", requires = "baseline", value_parser = ratio)]
    max_slowdown: Option<f64>,
    #[command(flatten)]
    solution: SolutionFlags,
    #[command(flatten)]
    selection: SelectionFlags,
    #[command(flatten)]
    judging: JudgingFlags,
    #[command(flatten)]
    output: OutputFlags,
}

const USUAL_SLOWDOWN: f64 = 1.5;

fn ratio(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|number: &f64| *number > 1.0 && number.is_finite())
        .ok_or("expected a number above 1, such as 1.5")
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
        keeps_inputs: output.has_page(),
        verbose: common.verbosity() == Verbosity::Verbose,
        reruns: args.repeat as usize - 1,
        ..Plan::default()
    };
    let rerun = |choices: &Choices| rerun(args, common, choices);
    let speed_gate = args
        .baseline
        .as_ref()
        .map(|baseline| SpeedGate::new(baseline, args.max_slowdown.unwrap_or(USUAL_SLOWDOWN)));
    let grading = Grading {
        selection: args.selection.selection(&request),
        request,
        plan,
        speed_gate,
        rerun: &rerun,
    };
    if !args.watch {
        return finish(
            &grading.run(&Cancel::default(), &|event| live.hear(event)),
            &output,
            console,
        );
    }
    let on_step = |step: WatchStep| match step {
        WatchStep::Graded(run) => drop(finish(run, &output, console).map_err(report::complain)),
        WatchStep::Waiting => report::inform("watching for changes; Ctrl-C to stop"),
        WatchStep::Changed => {
            report::inform("\n── changed; grading again ──");
            output.mark_failed_until_written();
        }
    };
    grading.watch(output.files(), on_step, &|event| live.hear(event)).map(|()| Status::Error)
}

/// Reports a run. One that couldn't start is reported too, so that an old report isn't taken for
/// its result.
pub(super) fn finish(graded: &Graded, output: &Output, console: &Console) -> Result<Status> {
    if let Some(error) = graded.error() {
        report::complain(error);
    }
    let reported = Reported::from(graded);
    output
        .deliver(reported, console, || exec::caught_signal().is_some())
        .map(|()| reported.status())
}

fn rerun(args: &Args, common: &Common, choices: &Choices) -> [String; 2] {
    let config = common.config.as_ref().or(choices.settings_file.as_ref());
    let words = [
        args.solution.words(),
        options::flag("-s", choices.solution.as_deref().map(text::relative)),
        options::flag("--repeat", (args.repeat > 1).then(|| args.repeat.to_string())),
        args.judging.words(),
        options::flag("-t", choices.time_limit.map(|limit| limit.as_secs_f64().to_string())),
        options::flag("--config", config.map(|path| text::relative(path))),
    ];
    [options::judge_command().into(), options::join(&words.concat())]
}
