//! The commands, and how the arguments choose one.

use std::ffi::OsString;
use std::path::Path;

use clap::{CommandFactory, Parser, Subcommand};

use super::options::Common;
use super::{
    add, bless, class, examples, friends4block, generate, init, merge, output, run, stress,
    try_out, verify,
};
use crate::base::text;

/// Grades a solution on input/expected pairs, under time and memory limits.
#[derive(Parser)]
#[command(
    name = "judge",
    version,
    args_conflicts_with_subcommands = true,
    args_override_self = true,
    max_term_width = 100
)]
#[command(after_help = examples::TOP)]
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
    #[command(after_help = examples::RUN)]
    Run(run::Args),
    /// Find the smallest input on which a solution disagrees with the reference
    #[command(after_help = examples::STRESS)]
    Stress(stress::Args),
    /// Run a solution once on stdin, and show its output, time and memory
    #[command(after_help = examples::TRY)]
    Try(try_out::Args),
    /// Check the suite: inputs are valid, right solutions pass, wrong ones fail
    #[command(after_help = examples::VERIFY)]
    Verify(verify::Args),
    /// Grade each student's submission, in a sandbox, and write a gradebook and feedback
    #[command(after_help = examples::CLASS)]
    Class(class::Args),
    /// Join the JSON reports of shards into one result
    #[command(after_help = examples::MERGE)]
    Merge(merge::Args),
    /// Add a case; its expected output comes from the reference
    #[command(after_help = examples::ADD)]
    Add(add::Args),
    /// Write missing expected files from the reference
    #[command(after_help = examples::BLESS)]
    Bless(bless::Args),
    /// Write the cases that the settings ask for, from generators or the declared inputs
    #[command(after_help = examples::GENERATE)]
    Generate(generate::Args),
    /// Write a starting judge.toml and cases/ here, or the bundled problem
    #[command(after_help = examples::INIT)]
    Init(init::Args),
    /// Solve or explain a Friends 4 Block board read from stdin
    #[command(subcommand, after_help = examples::FRIENDS4BLOCK)]
    Friends4block(friends4block::Action),
    /// Print the completion script for a shell
    #[command(after_help = examples::COMPLETIONS)]
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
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
        let parsed = mistyped_command(&words).map_or_else(|| Self::try_parse_from(&words), Err);
        parsed.unwrap_or_else(|error| {
            if error.use_stderr() {
                output::void_reports_named_in(&words, &error);
            }
            error.exit()
        })
    }
}

/// The error for a misspelt command such as `judge strees`, which clap would take for a path.
fn mistyped_command(words: &[OsString]) -> Option<clap::Error> {
    let is_plain =
        |word: &&str| word.chars().all(char::is_alphanumeric) && !Path::new(word).exists();
    let word = words.get(1)?.to_str().filter(is_plain)?;
    let cli = Cli::command();
    let meant = text::closest(word, cli.get_subcommands().map(clap::Command::get_name))
        .filter(|meant| *meant != word)?;
    let message =
        format!("`{word}` is neither a command nor a path; did you mean `judge {meant}`?\n");
    Some(clap::Error::raw(clap::error::ErrorKind::InvalidSubcommand, message))
}

/// Finds the command's name in a line such as `judge -s mine.py stress`, where clap would take it for a path.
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
