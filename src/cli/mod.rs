//! Parses the command line, calls one of `commands`, and maps its result to an exit status.
//!
//! Only the binary's `main` calls it. Each command has a file here with its flags, and `options`
//! and `output` have the flags that several share.

mod add;
mod args;
mod bless;
mod class;
mod examples;
mod friends4block;
mod generate;
#[cfg(test)]
mod generated_docs;
mod init;
mod merge;
mod options;
mod output;
mod run;
mod selection;
mod stress;
mod try_out;
mod verify;

use std::process::ExitCode;

use args::{Cli, Command};

use crate::base::{Result, Status};
use crate::commands::author::BundledProblem;
use crate::exec;
use crate::report::{self, Console};

/// Runs `judge` with this process's arguments.
///
/// Call it from `main` and nowhere else: the judge starts its own binary again as a helper process.
pub fn main(bundled: &BundledProblem) -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|first| first == exec::helper::ARGUMENT) {
        // A helper ends when the judge closes its socket, so there is nobody to report an error to.
        let _ = exec::helper::serve();
        return ExitCode::SUCCESS;
    }
    exec::unblock_signals();
    let console = Console::default();
    // The bundled solver starts once for each case, so it bypasses clap, which in a debug build
    // takes longer than solving does.
    let result = if std::env::args_os().skip(1).eq(["friends4block", "solve"]) {
        friends4block::play(friends4block::Action::Solve, &console)
    } else {
        dispatch(Cli::from_arguments(), bundled, &console)
    };
    let result = result.and_then(|status| console.finish().map(|()| status));
    let status = match result.map_err(report::complain) {
        Ok(Status::Passed) => 0,
        Ok(Status::Failed) => 1,
        Ok(Status::Error | Status::Skipped) | Err(()) => 2,
    };
    ExitCode::from(exec::caught_signal().map_or(status, |signal| 128 + signal))
}

fn dispatch(cli: Cli, bundled: &BundledProblem, console: &Console) -> Result<Status> {
    let common = &cli.common;
    common.apply();
    match cli.command.unwrap_or(Command::Run(cli.run)) {
        Command::Run(args) => run::run(&args, common, console),
        Command::Stress(args) => stress::stress(&args, common, console),
        Command::Try(args) => try_out::try_out(&args, common, console),
        Command::Verify(args) => verify::verify(&args, common, console),
        Command::Class(args) => class::class(&args, common, console),
        Command::Merge(args) => merge::merge(&args, common, console),
        Command::Completions { shell } => {
            console.write(|out| out.write_all(&Cli::completions(shell)));
            Ok(Status::Passed)
        }
        Command::Add(args) => add::add(&args, common, console),
        Command::Bless(args) => bless::bless(&args, common, console),
        Command::Generate(args) => generate::generate(&args, common, console),
        Command::Init(args) => init::init(&args, bundled, common, console),
        Command::Friends4block(action) => friends4block::play(action, console),
    }
}
