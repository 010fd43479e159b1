//! `judge generate`: writes the cases that the settings ask for.

use super::options::{Common, JudgingFlags};
use crate::base::text::escape;
use crate::base::{Result, Status};
use crate::commands::generate::Change;
use crate::exec;
use crate::report::{self, Console, Live, Verbosity};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The problem's folder [default: that of the nearest judge.toml]
    path: Option<std::path::PathBuf>,
    /// Also add small, varied cases, and a case for each mutant of the reference that the others miss
    #[arg(long)]
    mutants: bool,
    /// What goes to stdout
    #[arg(long, default_value = "human")]
    format: Format,
    #[command(flatten)]
    judging: JudgingFlags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Human,
    Json,
}

pub(super) fn generate(args: &Args, common: &Common, console: &Console) -> Result<Status> {
    exec::catch_signals();
    let live = Live::new(console, common.verbosity(), true);
    let changed = |change: Change, name: &str| {
        let verb = match change {
            Change::Written => "wrote",
            Change::Rewritten => "rewrote",
            Change::Removed => "removed",
        };
        if common.verbosity() != Verbosity::Quiet && args.format == Format::Human {
            console.print(&format!("{verb} {}\n", escape(name)));
        }
    };
    let request = args.judging.request(args.path.as_slice(), common);
    let generated =
        crate::commands::generate::generate(&request, args.mutants, &changed, &|event| {
            live.hear(event)
        })?;
    console.print(&match args.format {
        Format::Human => report::generated(&generated),
        Format::Json => format!("{:#}\n", serde_json::json!(generated)),
    });
    Ok(generated.status())
}
