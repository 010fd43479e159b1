//! `judge merge`: joins the JSON reports of shards.

use std::path::PathBuf;

use super::options::Common;
use super::output::OutputFlags;
use crate::model::{Result, Status};
use crate::report::Console;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The JSON report of every shard; or of one whole run, to render it again
    #[arg(required = true, value_name = "REPORT.json")]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputFlags,
}

pub(super) fn merge(args: &Args, common: &Common, console: &Console) -> Result<Status> {
    let output = args.output.output(common);
    // A report that is read may also be written, so none is touched before all are read.
    let run = crate::run::merge(&args.reports);
    let live = output.begin(console);
    crate::run::replay(&run, &|event| live.hear(event));
    super::run::finish(&run, &output, console)
}
