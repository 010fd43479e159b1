//! The commands, and how the arguments choose one.

use std::ffi::OsString;

use clap::{CommandFactory, Parser, Subcommand};

use super::options::Common;
use super::{add, bless, class, friends4block, generate, init, merge, output, run, stress, verify};

/// Grades a solution on input/expected pairs, under time and memory limits.
#[derive(Parser)]
#[command(
    name = "judge",
    version,
    args_conflicts_with_subcommands = true,
    args_override_self = true,
    max_term_width = 100
)]
#[command(after_help = "Examples:
  judge cases/                  grade the solution named in judge.toml
  judge tests/ -s mine.cpp      build and grade a source file; no settings needed
  judge tests/ -c './a.out -x'  grade a command
  judge stress -s mine.py       find the smallest input on which it fails

Exit status: 0 all passed, 1 the solution failed, 2 the run can't be trusted.")]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub run: run::Args,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Grade a solution (the default command)
    Run(run::Args),
    /// Find the smallest input on which a solution disagrees with the reference
    Stress(stress::Args),
    /// Check the suite itself: inputs are valid, right solutions pass, wrong ones are caught
    Verify(verify::Args),
    /// Grade each student's submission, in a sandbox, and write a gradebook and feedback
    Class(class::Args),
    /// Join the JSON reports of shards into one result
    Merge(merge::Args),
    /// Add a case; its expected output comes from the reference
    Add(add::Args),
    /// Write missing expected files from the reference
    Bless(bless::Args),
    /// Write the cases that the settings ask for, from generators or the declared inputs
    Generate(generate::Args),
    /// Write a starting judge.toml and cases/ here, or the bundled problem
    Init(init::Args),
    /// Solve or explain a Friends 4 Block board read from stdin
    #[command(subcommand)]
    Friends4block(friends4block::Action),
    /// Print the completion script for a shell
    Completions { shell: clap_complete::Shell },
}

impl Cli {
    pub(super) fn completions(shell: clap_complete::Shell) -> Vec<u8> {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Self::command(), "judge", &mut script);
        script
    }

    pub(super) fn from_arguments() -> Self {
        let mut words: Vec<OsString> = std::env::args_os().collect();
        if let Some(at) = late_command(&words) {
            words[1..=at].rotate_right(1);
        }
        Self::try_parse_from(&words).unwrap_or_else(|error| {
            if error.use_stderr() {
                output::void_reports_named_in(&words, &error);
            }
            error.exit()
        })
    }
}

/// Where the command's name is in `judge -s mine.py stress`, in which clap would take it for a path.
fn late_command(words: &[OsString]) -> Option<usize> {
    if !words.get(1)?.as_encoded_bytes().starts_with(b"-") {
        return None;
    }
    let cli = Cli::command();
    let takes_value = |word: &str| {
        let options = std::iter::once(&cli)
            .chain(cli.get_subcommands())
            .flat_map(clap::Command::get_arguments);
        options.filter(|option| option.get_action().takes_values()).any(|option| {
            match word.strip_prefix("--") {
                Some(long) => option.get_long() == Some(long),
                None => {
                    option.get_short().is_some_and(|short| word.find(short) == Some(word.len() - 1))
                }
            }
        })
    };
    let mut at = 1;
    while let Some(word) =
        words.get(at)?.to_str().filter(|word| word.starts_with('-') && *word != "--")
    {
        at += if takes_value(word) { 2 } else { 1 };
    }
    cli.find_subcommand(&words[at]).map(|_| at)
}
