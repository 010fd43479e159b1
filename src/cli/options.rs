//! The flags that several commands share, and what they ask for.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use crate::base::files;
use crate::base::units::{AllowedError, Size, Time};
use crate::base::{
    AnyOrder, FileName, Mode, NamedFiles, ProgramKind, ProgramSpec, Protocol, ReadAs,
    SeveralAnswers, Site, Style,
};
use crate::load::{Adjustment, CompareTable, Flags, LimitsTable, Request};
use crate::report::{self, Verbosity};

#[derive(clap::Args)]
#[command(next_help_heading = "General")]
pub(super) struct Common {
    /// Settings to use in place of the nearest judge.toml
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// When to use colour: auto, always or never
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        hide_possible_values = true
    )]
    color: clap::ColorChoice,
    /// Show only the names of failures and the summary
    #[arg(short, long, global = true, overrides_with = "verbose")]
    quiet: bool,
    /// Show every case, failure and inference; -vv also logs what the judge does
    #[arg(short, long, global = true, action = clap::ArgAction::Count)]
    verbose: u8,
}

impl Common {
    pub(super) fn apply(&self) {
        if self.verbose > 1 {
            report::start_log();
        }
        match self.color {
            clap::ColorChoice::Auto => {}
            clap::ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
            clap::ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
        }
    }

    pub(super) fn verbosity(&self) -> Verbosity {
        match (self.quiet, self.verbose) {
            (true, _) => Verbosity::Quiet,
            (_, 1..) => Verbosity::Verbose,
            _ => Verbosity::Normal,
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Solution")]
pub(super) struct SolutionFlags {
    /// A source file or folder, which is built for you, or an executable
    #[arg(short, long, value_name = "FILE")]
    solution: Vec<PathBuf>,
    /// A command line, split as a shell would but run without one
    #[arg(short, long, value_name = "CMD", conflicts_with_all = ["solution", "language", "debug"], value_parser = split_command)]
    command: Vec<Words>,
    #[command(flatten)]
    build: BuildFlags,
}

#[derive(clap::Args)]
pub(super) struct BuildFlags {
    /// How a source is called: stdin or function [default: detected]
    #[arg(long, value_name = "STYLE", hide_possible_values = true)]
    style: Option<Style>,
    /// The source's language, such as pypy [default: by its extension]
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// Build with run-time checks, so that a crash or undefined behaviour is RE with its line
    #[arg(long)]
    debug: bool,
}

impl BuildFlags {
    pub(super) fn apply(&self, flags: &mut Flags) {
        (flags.style, flags.language, flags.debug) =
            (self.style, self.language.clone(), self.debug);
    }
}

#[derive(Clone)]
struct Words(Vec<String>);

fn split_command(line: &str) -> Result<Words, String> {
    match shell_words::split(line) {
        Ok(words) if words.is_empty() => Err("the command is empty".into()),
        Ok(words) => Ok(Words(words)),
        Err(error) => Err(error.to_string()),
    }
}

impl SolutionFlags {
    pub(super) fn apply(&self, flags: &mut Flags) {
        let command = last(
            "-c",
            self.command.iter().map(|words| spec_here(ProgramKind::Command(words.0.clone()))),
        );
        flags.solution = last_file("-s", &self.solution).or(command);
        self.build.apply(flags);
    }

    pub(super) fn words(&self) -> Vec<OsString> {
        let command = self.command.last().map(|words| shell_words::join(&words.0));
        [
            flag("-s", self.solution.last()),
            flag("-c", command),
            flag("--style", self.build.style.and_then(value_name_of)),
            flag("--language", self.build.language.as_ref()),
            Vec::from_iter(self.build.debug.then(|| "--debug".into())),
        ]
        .concat()
    }
}

/// What any command that runs programs takes.
#[derive(clap::Args)]
#[command(next_help_heading = "Judging")]
pub(super) struct JudgingFlags {
    /// Judge as atcoder, baekjoon, codeforces, kattis, leetcode, programmers or none [default: inferred]
    #[arg(long, value_name = "NAME", value_parser = Site::named)]
    site: Option<&'static Site>,
    /// CPU time per case: 2, 0.5, 2s, 500ms [default: 5s]
    #[arg(short, long, value_name = "TIME")]
    time_limit: Option<Time>,
    /// Resident memory: 256, 256MB, 1GiB [default: 1GiB]
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<Size>,
    /// Size of the output [default: 64MiB]
    #[arg(long, value_name = "SIZE")]
    output_limit: Option<Size>,
    /// Compare outputs by lines, by tokens, or exact [default: lines]
    #[arg(long, value_name = "MODE", hide_possible_values = true)]
    compare: Option<Mode>,
    /// Error allowed in numbers: 1e-6, absolute:1e-3, relative:1e-6 or none
    #[arg(long, value_name = "EPS")]
    tolerance: Option<AllowedError>,
    /// Ignore the case of ASCII letters
    #[arg(long, value_name = "BOOL", require_equals = true, hide_possible_values = true)]
    ignore_case: Option<Option<bool>>,
    /// A result's items, or an output's lines, may come in any order: true, false, inner or all
    #[arg(long, value_name = "WHICH", require_equals = true, hide_possible_values = true)]
    any_order: Option<Option<AnyOrder>>,
    /// An answer that differs may be right too, and is JE
    #[arg(long, value_name = "BOOL", require_equals = true, hide_possible_values = true)]
    several_answers: Option<Option<bool>>,
    /// What a statement's answers are: returned or in-place, number or string, output or explanation
    #[arg(long, value_name = "READING", hide_possible_values = true)]
    read_as: Vec<ReadAs>,
    /// Prompts and labels may stand around the answer
    #[arg(long)]
    allow_prompts: bool,
    /// The solution reads this file in place of stdin
    #[arg(long, value_name = "NAME")]
    input_file: Option<FileName>,
    /// The solution writes this file in place of stdout
    #[arg(long, value_name = "NAME")]
    output_file: Option<FileName>,
    /// With those files named, stdin and stdout are right too
    #[arg(long)]
    allow_stdio: bool,
    /// Confine solutions to their own files [default: only for class]
    #[arg(long, overrides_with = "no_sandbox")]
    sandbox: bool,
    /// Run solutions with all your rights
    #[arg(long)]
    no_sandbox: bool,
    /// The trusted solution, which gives the expected outputs
    #[arg(long, value_name = "FILE")]
    reference: Vec<PathBuf>,
    /// Decides whether an output is right, in place of the comparison
    #[arg(long, value_name = "FILE")]
    checker: Vec<PathBuf>,
    /// Talks to the solution, in an interactive problem
    #[arg(long, value_name = "FILE")]
    interactor: Vec<PathBuf>,
    /// Says by its exit code whether an input is valid
    #[arg(long, value_name = "FILE")]
    validator: Vec<PathBuf>,
    /// How those three answer: testlib, kattis or cms [default: testlib]
    #[arg(long, value_name = "NAME", hide_possible_values = true)]
    protocol: Option<Protocol>,
    /// Cases to run at once [default: the cores available]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl JudgingFlags {
    fn rules(&self) -> Adjustment {
        let several =
            |flag| if flag == Some(false) { SeveralAnswers::No } else { SeveralAnswers::Any };
        Adjustment::of(
            LimitsTable {
                time: self.time_limit,
                memory: self.memory_limit,
                output: self.output_limit,
            },
            CompareTable {
                mode: self.compare,
                tolerance: self.tolerance,
                ignore_case: self.ignore_case.map(|flag| flag.unwrap_or(true)),
                any_order: self.any_order.map(|order| order.unwrap_or(AnyOrder::Outer)),
                several_answers: self.several_answers.map(several),
                allow_prompts: self.allow_prompts.then_some(true),
                ..CompareTable::reading_as(&self.read_as)
            },
        )
    }

    pub(super) fn request(&self, paths: &[PathBuf], common: &Common) -> Request {
        let flags = Flags {
            reference: last_file("--reference", &self.reference),
            checker: last_file("--checker", &self.checker),
            interactor: last_file("--interactor", &self.interactor),
            validator: last_file("--validator", &self.validator),
            site: self.site,
            protocol: self.protocol,
            named_files: NamedFiles {
                input: self.input_file.clone(),
                output: self.output_file.clone(),
                allow_stdio: self.allow_stdio,
            },
            sandbox: (self.sandbox || self.no_sandbox).then_some(self.sandbox),
            rules: self.rules(),
            ..Flags::default()
        };
        Request {
            paths: paths.into(),
            config: common.config.clone(),
            flags,
            jobs: self.jobs(),
            ..Request::default()
        }
    }

    fn jobs(&self) -> usize {
        self.jobs.map_or_else(
            || std::thread::available_parallelism().map_or(1, usize::from),
            usize::from,
        )
    }

    /// The flags that bear on a verdict, to repeat in another command.
    pub(super) fn words(&self) -> Vec<OsString> {
        let size =
            |size: Option<Size>| size.map(|size| (size.0 as f64 / f64::from(1 << 20)).to_string());
        let mut words = [
            flag("--site", self.site.map(|site| &site.name)),
            flag("-t", self.time_limit.map(|time| time.0.as_secs_f64().to_string())),
            flag("--memory-limit", size(self.memory_limit)),
            flag("--output-limit", size(self.output_limit)),
            flag("--compare", self.compare.and_then(value_name_of)),
            flag("--tolerance", self.tolerance.map(|tolerance| tolerance.to_string())),
            flag("--input-file", self.input_file.as_ref().map(|name| &name.0)),
            flag("--output-file", self.output_file.as_ref().map(|name| &name.0)),
            flag("--reference", self.reference.last()),
            flag("--checker", self.checker.last()),
            flag("--interactor", self.interactor.last()),
            flag("--validator", self.validator.last()),
            flag("--protocol", self.protocol.and_then(value_name_of)),
        ]
        .concat();
        let compare = CompareTable { mode: None, tolerance: None, ..self.rules().compare };
        let settings = Adjustment::of(LimitsTable::default(), compare).settings();
        words.extend(settings.into_iter().map(|setting| setting.flag().into()));
        let switches = [
            ("--allow-prompts", self.allow_prompts),
            ("--allow-stdio", self.allow_stdio),
            ("--sandbox", self.sandbox),
            ("--no-sandbox", self.no_sandbox),
        ];
        words.extend(switches.into_iter().filter(|(_, is_on)| *is_on).map(|(name, _)| name.into()));
        words
    }
}

pub(super) fn flag(name: &str, value: Option<impl Into<OsString>>) -> Vec<OsString> {
    value.map_or(Vec::new(), |value| vec![name.into(), value.into()])
}

pub(super) fn join(words: &[OsString]) -> String {
    words.iter().map(crate::base::text::shell_word).collect::<Vec<_>>().join(" ")
}

fn value_name_of(value: impl ValueEnum) -> Option<String> {
    Some(value.to_possible_value()?.get_name().into())
}

fn spec_here(kind: ProgramKind) -> ProgramSpec {
    ProgramSpec::new(kind, &files::absolute(Path::new(".")))
}

pub(super) fn last_file(flag: &str, paths: &[PathBuf]) -> Option<ProgramSpec> {
    last(flag, paths.iter().map(|path| spec_here(ProgramKind::File(files::absolute(path)))))
}

/// Returns the last program of a repeated flag. It warns of the others, since the user may have
/// expected all to be used.
fn last(flag: &str, programs: impl Iterator<Item = ProgramSpec>) -> Option<ProgramSpec> {
    let mut programs: Vec<ProgramSpec> = programs.collect();
    let last = programs.pop()?;
    for ignored in programs.iter().filter(|other| **other != last) {
        report::warn(&format!(
            "{flag} is given more than once: {} is used, and {} is ignored",
            last.label(),
            ignored.label()
        ));
    }
    Some(last)
}

/// What the user types to start the judge.
pub(super) fn judge_command() -> &'static str {
    let is_in_target =
        std::env::args_os().next().is_some_and(|path| Path::new(&path).starts_with("target"));
    if is_in_target && std::env::var_os("CARGO").is_some() { "cargo run --" } else { "judge" }
}
