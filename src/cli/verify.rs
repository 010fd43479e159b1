//! `judge verify`: checks a suite, a package or a folder of packages.

use std::path::{Path, PathBuf};

use super::ExitStatus;
use super::context::Context;
use super::options::{self, Common, JudgingFlags};
use super::output::OutputFlags;
use crate::config;
use crate::exec::{self, Cancel};
use crate::model::text::{self, escape, shell_word};
use crate::model::{self, Check, Error, Result, Verification};
use crate::report::{self, Console, Format, Subject, Verbosity};
use crate::verify::{Checklist, Verifier};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A folder of cases, an ICPC package, or a folder of packages [default: the cases folder]
    path: Option<PathBuf>,
    #[command(flatten)]
    judging: JudgingFlags,
    #[command(flatten)]
    output: OutputFlags,
}

pub(super) fn verify(args: &Args, common: &Common, console: &mut Console) -> Result<ExitStatus> {
    if args.output.uses(Format::Html) {
        return Err(Error::new("verify has no HTML report", "use json, junit or markdown"));
    }
    exec::catch_signals();
    args.output.begin(common.verbosity(), console);
    let top = crate::files::absolute(args.path.as_deref().unwrap_or(Path::new(".")));
    let packages = if common.config.is_some() { Vec::new() } else { config::packages_under(&top) };
    let mut all = Checklist::default();
    if packages.is_empty() {
        all = verify_one(args.path.as_slice(), "", args, common);
    }
    for package in packages.iter().take_while(|_| exec::caught_signal().is_none()) {
        let name = package.strip_prefix(&top).unwrap_or(package).to_string_lossy();
        let Checklist { checks, notes } =
            verify_one(std::slice::from_ref(package), &name, args, common);
        all.checks.extend(
            checks
                .into_iter()
                .map(|check| Check { name: format!("{name}/{}", check.name), ..check }),
        );
        all.notes.extend(notes.into_iter().map(|note| format!("{name}: {note}")));
    }

    let verification = Verification::new(all.checks, all.notes, exec::caught_signal().is_some());
    args.output.deliver(Subject::Verification(&verification), common.verbosity(), console)?;
    let has =
        |status: model::Status| verification.checks.iter().any(|check| check.status == status);
    Ok(match () {
        () if has(model::Status::Error) => ExitStatus::Untrusted,
        () if has(model::Status::Failed) => ExitStatus::Failed,
        () if has(model::Status::Passed) => ExitStatus::Passed,
        () => ExitStatus::Untrusted,
    })
}

/// `name` is that of a package among several. A suite that can't be checked is one failed check.
fn verify_one(paths: &[PathBuf], name: &str, args: &Args, common: &Common) -> Checklist {
    let spinner = report::progress_bar(None, common.verbosity() != Verbosity::Quiet);
    let listener = |step: &str| spinner.set_message(escape(format!("checking {name} {step}")));
    let mut checklist = Checklist::default();
    let mut check = || {
        let mut context = Context::new(paths, common, &args.judging, &Cancel::default())?;
        context.verbosity = Verbosity::Quiet;
        let cases = context.cases()?;
        listener("the validators and checkers");
        let problem = context.problem_with(&context.settings.validators.clone(), &mut checklist)?;
        let words = [
            paths.iter().map(|path| text::relative(path).into()).collect(),
            args.judging.words(),
            options::flag("--config", common.config.as_ref()),
        ];
        let stress =
            format!("{} stress {}", options::own_command(), options::join(&words.concat()));
        let close_hole = |file: &Path| {
            format!("{} -s {} --save", stress.trim_end(), shell_word(text::relative(file)))
        };
        let Context { settings, builder, pool, .. } = &mut context;
        let verifier = Verifier {
            problem: &problem,
            builder,
            settings,
            cases,
            pool,
            listener: &listener,
            checklist: &mut checklist,
        };
        verifier.run(!name.is_empty(), &close_hole)
    };
    if let Err(error) = check()
        && exec::caught_signal().is_none()
    {
        checklist.checks.push(Check::new("suite", model::Status::Error, error));
    }
    checklist
}
