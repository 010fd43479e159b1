//! Shows results, to people and to programs. Every format is rendered from the saved result alone.

mod actions;
pub(crate) mod class;
mod console;
pub(crate) mod failure;
mod github;
mod html;
pub(crate) mod human;
mod junit;
mod live;
mod markdown;
mod output;
mod sheet;
pub(crate) mod stress;
pub(crate) mod style;
mod verification;

use std::io::{self, Write};
use std::path::Path;

pub(crate) use console::{Console, complain, prompt, warn};
pub(crate) use live::Live;
pub(crate) use output::Output;
use sheet::Sheet;

use crate::model::{Run, Verification};

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Format {
    Human,
    Json,
    Junit,
    /// The human log, with annotations and a step summary for GitHub Actions
    Github,
    Markdown,
    Html,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Verbosity {
    Quiet,
    #[default]
    Normal,
    Verbose,
}

#[derive(Clone, Copy)]
pub(crate) enum Subject<'a> {
    Run(&'a Run),
    Verification(&'a Verification),
}

impl Format {
    pub(crate) fn of_file(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "json" => Some(Self::Json),
            "xml" => Some(Self::Junit),
            "md" => Some(Self::Markdown),
            "html" => Some(Self::Html),
            _ => None,
        }
    }

    fn is_for_people(self) -> bool {
        matches!(self, Self::Human | Self::Github)
    }
}

impl Subject<'_> {
    /// What follows the rows that a run prints as it goes.
    fn human(self, verbosity: Verbosity) -> String {
        match self {
            Self::Run(run) => human::ending(run, verbosity),
            Self::Verification(verification) => verification::human(verification, verbosity),
        }
    }

    /// For the formats that aren't [`Format::is_for_people`].
    fn render(self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match (format, self) {
            (Format::Json, Self::Run(run)) => json(run, out),
            (Format::Json, Self::Verification(verification)) => {
                verification::json(verification, out)
            }
            (Format::Junit, _) => junit::write(&Sheet::of(self), out),
            (Format::Html, Self::Run(run)) => html::write(run, out),
            _ => out.write_all(self.markdown(markdown::LARGEST).as_bytes()),
        }
    }

    fn markdown(self, most_bytes: usize) -> String {
        markdown::render(&Sheet::of(self), most_bytes)
    }
}

/// One line, which is also safe in a script element, on a terminal and in a CI log.
pub(crate) fn json(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    struct Inert;
    impl serde_json::ser::Formatter for Inert {
        fn write_string_fragment<W: ?Sized + Write>(
            &mut self,
            out: &mut W,
            fragment: &str,
        ) -> io::Result<()> {
            let mut start = 0;
            for (at, c) in fragment.char_indices().filter(|&(at, c)| {
                c == '<' || c.is_control() || (c == '[' && fragment[..at].ends_with("##"))
            }) {
                write!(out, "{}\\u{:04x}", &fragment[start..at], u32::from(c))?;
                start = at + c.len_utf8();
            }
            out.write_all(&fragment.as_bytes()[start..])
        }
    }
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, Inert))?;
    writeln!(out)
}
