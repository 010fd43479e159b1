//! `judge generate`: writes the cases that the settings ask for.

use super::options::{Common, JudgingFlags};
use crate::base::text::escape;
use crate::base::{Result, Status};
use crate::commands::generate::{Change, Generated};
use crate::exec;
use crate::report::{Console, Live, Verbosity};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The problem's folder [default: that of the nearest judge.toml]
    path: Option<std::path::PathBuf>,
    #[command(flatten)]
    judging: JudgingFlags,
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
        if common.verbosity() != Verbosity::Quiet {
            console.print(&format!("{verb} {}\n", escape(name)));
        }
    };
    let request = args.judging.request(args.path.as_slice(), common);
    let Generated { changes, up_to_date, notes, survivors } =
        crate::commands::generate::generate(&request, &changed, &|event| live.hear(event))?;
    for (label, lines) in [("note", &notes), ("not caught", &survivors)] {
        lines.iter().for_each(|line| console.print(&format!("{label}: {}\n", escape(line))));
    }
    let [written, rewritten, removed] = [Change::Written, Change::Rewritten, Change::Removed]
        .map(|kind| changes.iter().filter(|change| **change == kind).count());
    console.print(&format!(
        "{written} written, {rewritten} rewritten, {removed} removed, {up_to_date} up to date\n"
    ));
    Ok(if survivors.is_empty() { Status::Passed } else { Status::Failed })
}
