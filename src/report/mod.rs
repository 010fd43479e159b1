//! Shows results, to people and to programs.
//!
//! `cli` makes an [`Output`] and hands it a result as a [`Reported`]. `commands` and `grade` use
//! little more than [`warn`]. Each format is a row of [`Format::traits`].

mod actions;
pub(crate) mod class;
mod console;
pub(crate) mod failure;
mod github;
pub(crate) mod human;
mod junit;
mod live;
mod log;
mod markdown;
mod mutants;
mod output;
mod page;
mod problems;
mod reported;
mod stress;
pub(crate) mod style;
mod test_list;
mod verification;

use std::io::{self, Write};
use std::path::Path;

pub(crate) use self::log::start_log;
pub(crate) use console::{Console, complain, inform, warn};
pub(crate) use live::Live;
pub(crate) use mutants::generated;
pub(crate) use output::{Output, is_report};
pub(crate) use reported::Reported;
use test_list::TestList;
#[cfg(test)]
pub(crate) use verification::Document as VerifyDocument;

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Format {
    Human,
    Json,
    #[value(alias = "xml")]
    Junit,
    Github,
    #[value(alias = "md")]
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

impl Verbosity {
    /// How many items of a list are shown. `-v` shows them all.
    fn cap(self, usual: usize) -> usize {
        if self == Self::Verbose { usize::MAX } else { usual }
    }
}

/// All that the rest of the judge knows of a format.
struct Traits {
    /// The extension of its files. A format without one goes only to stdout.
    extension: Option<&'static str>,
    /// A pattern for the start of each file that the judge writes in this format.
    start: Option<&'static str>,
    /// How many failures it shows at length.
    most_details: usize,
    write: fn(Reported, &mut dyn Write) -> io::Result<()>,
}

impl Format {
    fn traits(self) -> Traits {
        let file = |extension, start, write| Traits {
            extension: Some(extension),
            start: Some(start),
            most_details: usize::MAX,
            write,
        };
        match self {
            // The human log is printed by `Output`, as it starts while the cases run.
            Self::Human => Traits {
                extension: None,
                start: None,
                most_details: human::MOST_DETAILS,
                write: |_, _| Ok(()),
            },
            Self::Github => Traits {
                extension: None,
                start: None,
                most_details: markdown::MOST_DETAILS,
                write: github::write,
            },
            Self::Json => file(
                "json",
                r#"\A\{\s*"version":\s*\d+,\s*"(?:summary|submissions|seed)":"#,
                |reported, out| reported.json(out),
            ),
            Self::Junit => file("xml", "<testsuites name=\"judge\"", |reported, out| {
                junit::write(&TestList::of(reported), out)
            }),
            Self::Markdown => Traits {
                most_details: markdown::MOST_DETAILS,
                ..file("md", r"\A## [✅❌] \d+ passed, \d+ failed", markdown::write)
            },
            Self::Html => {
                file("html", "<title>judge</title>|content=\"judge\"", |reported, out| {
                    reported.html(out)
                })
            }
        }
    }

    fn all() -> impl Iterator<Item = Self> {
        <Self as clap::ValueEnum>::value_variants().iter().copied()
    }

    pub(crate) fn of_file(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?.to_lowercase();
        Self::all().find(|format| format.traits().extension == Some(&extension))
    }

    /// The extensions of all formats, such as ".json, .xml".
    pub(crate) fn extensions() -> String {
        Vec::from_iter(
            Self::all().filter_map(|format| Some(format!(".{}", format.traits().extension?))),
        )
        .join(", ")
    }

    fn render(self, reported: Reported, out: &mut dyn Write) -> io::Result<()> {
        (self.traits().write)(reported, out)
    }

    fn is_for_people(self) -> bool {
        matches!(self, Self::Human | Self::Github)
    }
}

/// Writes JSON on one line that is also safe in a script element, on a terminal and in a CI log.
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
