//! The ways in which a build can end without a program.

use std::fmt;

use super::{Program, language};
use crate::base::{Error, ProgramSpec};

/// Why there is no program.
#[derive(Debug)]
pub(crate) enum BuildFailure {
    Rejected(Rejection),
    /// No compiler for it is installed, or its language is unknown.
    Unsupported(Error),
    Cancelled,
    Error(Error),
}

/// A build that failed by the fault of its source.
#[derive(Debug, Default)]
pub(crate) struct Rejection {
    /// The compiler's message.
    pub message: String,
    /// Roughly how many errors the compiler reported.
    pub(super) errors: usize,
    /// The source is fine, but is no whole program.
    pub(super) has_no_main: bool,
    /// Says how the judge calls the function, if the source is one.
    pub wanted: Option<String>,
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.wanted.iter().try_for_each(|wanted| write!(f, "\n{wanted}"))
    }
}

impl<E: Into<Error>> From<E> for BuildFailure {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

impl BuildFailure {
    pub(super) fn rejected(message: String) -> Self {
        Self::Rejected(Rejection { message, errors: 1, ..Rejection::default() })
    }

    pub(crate) fn reworded(self, reword: impl Fn(&str) -> String) -> Self {
        match self {
            Self::Rejected(rejection) => {
                Self::Rejected(Rejection { message: reword(&rejection.message), ..rejection })
            }
            Self::Unsupported(error) => Self::Unsupported(error.reworded(reword)),
            Self::Error(error) => Self::Error(error.reworded(reword)),
            Self::Cancelled => Self::Cancelled,
        }
    }

    /// In an old package, a `.py` file with Python 2's syntax is in an unsupported language, and isn't
    /// faulty.
    pub(crate) fn in_package(self) -> Self {
        match self {
            Self::Rejected(Rejection { message, .. })
                if message.contains("Missing parentheses in call to") =>
            {
                Self::Unsupported(language::python_2())
            }
            other => other,
        }
    }

    /// The error for a program that must build, such as a checker. `role` says what the program is for.
    pub(crate) fn into_error(self, role: &str, spec: &ProgramSpec) -> Error {
        match self {
            Self::Rejected(message) => Error::new(
                format!("the {role} {} doesn't build:\n{message}", spec.label()),
                format!("fix the {role}"),
            ),
            Self::Cancelled => {
                Error::new(format!("interrupted while building the {role}"), "run it again")
            }
            Self::Unsupported(error) | Self::Error(error) => error,
        }
    }
}

pub(crate) type Built = std::result::Result<Program, BuildFailure>;
