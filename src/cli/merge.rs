//! `judge merge`: joins the JSON reports of shards.

use std::path::{Path, PathBuf};

use super::class::{self, ClassOutputFlags};
use super::options::Common;
use super::output;
use crate::base::{Error, Result, Run, Status};
use crate::commands::shards;
use crate::report::{self, Console, Format, Output};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The JSON report of every shard; or of one whole run or class, to render it again
    #[arg(required = true, value_name = "REPORT.json")]
    reports: Vec<PathBuf>,
    /// What goes to stdout [default: human; github in GitHub Actions]
    #[arg(long, help_heading = "Reports")]
    format: Option<Format>,
    #[arg(long, value_name = "FILE", value_parser = report_file, help_heading = "Reports")]
    #[arg(help = format!("Also write a report ({}, or for a class .csv); may repeat", Format::extensions()))]
    report: Vec<String>,
    #[command(flatten)]
    of_class: ClassOutputFlags,
}

fn report_file(path: &str) -> std::result::Result<String, String> {
    class::report_file(path)
        .map(drop)
        .or_else(|_| output::report_file(path).map(drop))
        .map(|()| path.into())
}

/// An input report may also be an output, so nothing is written until all have been read.
pub(super) fn merge(args: &Args, common: &Common, console: &Console) -> Result<Status> {
    if shards::kind_of(&args.reports) == shards::Kind::Class {
        return merge_class(args, common, console);
    }
    let files: Vec<_> = args.report.iter().flat_map(|path| output::report_file(path)).collect();
    let mut run = crate::commands::run::merge(&args.reports);
    if run.error().is_none() && (files.len() < args.report.len() || args.of_class.are_used()) {
        let cause =
            "a gradebook and feedback are for a class, and these reports are of one solution";
        run = Run::failed(&Error::new(cause, "leave those flags out")).into();
    }
    let output = Output::new(args.format, files, common.verbosity());
    let live = output.begin(console);
    crate::commands::run::replay(&run, &|event| live.hear(event));
    super::run::finish(&run, &output, console)
}

fn merge_class(args: &Args, common: &Common, console: &Console) -> Result<Status> {
    let refuse = |next_step: String| Error::new("a class has no report in this format", next_step);
    let files = args.report.iter().map(|path| {
        class::report_file(path).map_err(|next_step| refuse(next_step).at(Path::new(path)))
    });
    let format = match args.format {
        None | Some(Format::Human | Format::Github) => report::class::Format::Human,
        Some(Format::Json) => report::class::Format::Json,
        Some(Format::Html) => report::class::Format::Html,
        Some(_) => return Err(refuse("give --format human, json or html".into())),
    };
    let output = args.of_class.output(format, files.collect::<Result<_>>()?, common);
    class::finish(&crate::commands::class::merge(&args.reports), &output, console)
}
