//! `judge verify`: checks a suite, a package or a folder of packages.

use std::path::{Path, PathBuf};

use super::options::{self, Common, JudgingFlags};
use super::output::OutputFlags;
use crate::base::text::{self, shell_word};
use crate::base::{Result, Status};
use crate::exec;
use crate::report::{Console, Reported};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A folder of cases, an ICPC or Polygon package, its zip file, or a folder of packages [default: the cases folder]
    path: Option<PathBuf>,
    #[command(flatten)]
    judging: JudgingFlags,
    #[command(flatten)]
    output: OutputFlags,
}

pub(super) fn verify(args: &Args, common: &Common, console: &Console) -> Result<Status> {
    let output = args.output.output(common);
    exec::catch_signals();
    let live = output.begin(console);
    let words = [
        vec!["stress".into()],
        args.path.iter().map(|path| text::relative(path).into()).collect(),
        args.judging.words(),
        options::flag("--config", common.config.as_ref()),
    ];
    let stress = format!("{} {}", options::own_command(), options::join(&words.concat()));
    let close_hole =
        |file: &Path| format!("{stress} -s {} --save", shell_word(text::relative(file)));
    let request = args.judging.request(args.path.as_slice(), common);
    let verification =
        crate::commands::verify::verify(&request, &close_hole, &|event| live.hear(event));
    output
        .deliver(Reported::Verification(&verification), console, || exec::caught_signal().is_some())
        .map(|()| verification.status())
}
