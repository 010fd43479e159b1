//! How settings and flags name programs and describe languages.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::units::Time;
use super::{Site, text};

/// A program as the user named it, not yet built.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct ProgramSpec {
    pub kind: ProgramKind,
    /// The absolute folder in which the program was named: the current one, or that of the settings.
    pub folder: PathBuf,
    /// The file or folder that a package's program consists of. The program sees no other files.
    pub own_files: Option<PathBuf>,
    pub hints: BuildHints,
    /// Present if the program is built and run in the sandbox.
    pub confinement: Option<Confinement>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Confinement {
    /// What it may read besides the system and its toolchain.
    pub readable: Vec<PathBuf>,
    /// Real paths that must lie outside all that it may read.
    pub secrets: Arc<[PathBuf]>,
}

/// What a package, a class, a site or a flag says about how a program is built.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct BuildHints {
    /// A name in the table of languages, which wins over the files' endings.
    pub language: Option<String>,
    /// The class in which a JVM starts.
    pub main_class: Option<String>,
    /// The file in which a folder's program starts, relative to that folder.
    pub main_file: Option<PathBuf>,
    pub build_time: Option<Duration>,
    pub prefers_pypy: bool,
    /// The program is a student's submission.
    pub is_submission: bool,
    pub site: Option<&'static Site>,
    /// The program is the solution under test, so it gets its site's run-time checks.
    pub is_under_test: bool,
    /// The program gets all of its language's run-time checks.
    pub debug: bool,
    /// The runtime gets the whole memory limit as its heap, for a second try.
    pub has_whole_heap: bool,
}

/// What a checker's points mean.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub(crate) struct Crediting {
    /// The problem has points, so the score files of the Kattis protocol are read.
    pub is_scored: bool,
    /// What the checker gives for a full answer. Without it, its points are those of the case.
    pub full_points: Option<f64>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum ProgramKind {
    /// A source file or an executable; absolute.
    File(PathBuf),
    Command(Vec<String>),
}

impl ProgramSpec {
    pub(crate) fn new(kind: ProgramKind, folder: &Path) -> Self {
        let (own_files, hints, confinement) = Default::default();
        Self { kind, folder: folder.into(), own_files, hints, confinement }
    }

    pub(crate) fn in_package(path: PathBuf, package: &Path) -> Self {
        Self { own_files: Some(path.clone()), ..Self::new(ProgramKind::File(path), package) }
    }

    /// `None` for a command.
    pub(crate) fn path(&self) -> Option<&Path> {
        if let ProgramKind::File(path) = &self.kind { Some(path) } else { None }
    }

    /// The file's name without its folders, or the whole command.
    pub(crate) fn name(&self) -> String {
        match &self.kind {
            ProgramKind::File(path) => {
                path.file_name().unwrap_or_default().to_string_lossy().into()
            }
            ProgramKind::Command(_) => self.label(),
        }
    }

    pub(crate) fn label(&self) -> String {
        match &self.kind {
            ProgramKind::File(path) => text::path(path),
            ProgramKind::Command(words) => {
                shell_words::join(words.iter().map(|word| word.replace("{judge}", "judge")))
            }
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum, Serialize)]
pub(crate) enum Style {
    /// A program that reads stdin and prints its answer
    Stdin,
    /// A file that defines the declared function
    Function,
}

/// The files that a solution reads and writes in its working folder, in place of stdin and stdout.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub(crate) struct NamedFiles {
    pub input: Option<FileName>,
    pub output: Option<FileName>,
    /// The solution may use stdin and stdout all the same.
    pub allow_stdio: bool,
}

impl NamedFiles {
    pub(crate) fn are_used(&self) -> bool {
        self.input.is_some() || self.output.is_some()
    }
}

/// A name without a folder.
#[derive(Debug, Clone, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(try_from = "String")]
pub(crate) struct FileName(pub String);

impl FromStr for FileName {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        if ["", ".", ".."].contains(&name) || name.contains(['/', '\0']) || name.len() > 255 {
            return Err(format!("{name:?} is not a file's name without a folder, such as sum.in"));
        }
        Ok(Self(name.into()))
    }
}

impl TryFrom<String> for FileName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

/// How checkers, interactors and validators are called, and how they answer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, clap::ValueEnum, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Protocol {
    /// Exit code 0 accepts
    #[default]
    Testlib,
    /// Exit code 42 accepts, as in ICPC packages
    Kattis,
    /// A checker prints a score from 0 to 1
    Cms,
}

/// A row of the language table. A row in the settings replaces only the keys that it has.
#[derive(Debug, Clone, Default, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct LanguageSpec {
    /// The endings of the language's files, without the dot.
    pub extensions: Option<Vec<String>>,
    /// The words of the command that builds a source file.
    pub build: Option<Vec<String>>,
    /// The words of the command that runs it.
    pub run: Option<Vec<String>>,
    /// How long a build may take.
    pub build_time: Option<Time>,
    /// Further flags for the compiler, or for the interpreter if nothing is compiled.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<String>,
    /// Folders in which C and C++ look for headers, and Python for modules.
    #[serde(default, skip_serializing)]
    #[cfg_attr(test, schemars(!skip_serializing))]
    pub include: Vec<PathBuf>,
}

impl LanguageSpec {
    /// Merges this row into an inherited one. Its own keys win, but flags and include folders are
    /// joined.
    pub(crate) fn over(self, inherited: Self) -> Self {
        Self {
            extensions: self.extensions.or(inherited.extensions),
            build: self.build.or(inherited.build),
            run: self.run.or(inherited.run),
            build_time: self.build_time.or(inherited.build_time),
            flags: [inherited.flags, self.flags].concat(),
            include: [self.include, inherited.include].concat(),
        }
    }
}

pub(crate) type LanguageSpecs = BTreeMap<String, LanguageSpec>;
