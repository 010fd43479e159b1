//! Another way to build or run a solution, for a run that may have failed only because of the usual way.
//!
//! It is built when a case first needs it, so most runs never pay for it.

use std::sync::{Arc, Mutex, PoisonError};

use super::language::PYPY_NAME;
use super::{BuildFailure, Built, Program};
use crate::base::{Error, LanguageSpecs, ProgramSpec, Result, Style};
use crate::exec::Runner;
use crate::inputs::Schema;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Change {
    /// Builds without the sanitizers, which take time and memory of their own.
    NoChecks,
    /// Runs Python with PyPy. It holds the name of the site that offers PyPy.
    PyPy(&'static str),
    /// Gives the JVM the whole memory limit as its heap. Usually some is left for the JVM itself.
    WholeHeap,
}

/// Builds a program with these languages.
type Build = fn(&LanguageSpecs, &ProgramSpec, &Schema, Style, &mut dyn Runner) -> Built;

#[derive(Debug)]
pub(super) struct SecondTry {
    change: Change,
    spec: ProgramSpec,
    languages: LanguageSpecs,
    build: Build,
    /// The aliases that the first program got after its build, which the second needs too.
    pub aliases: Vec<(String, String)>,
    built: Mutex<Option<Result<Arc<Program>>>>,
}

impl SecondTry {
    pub(super) fn new(
        change: Change,
        spec: &ProgramSpec,
        languages: &LanguageSpecs,
        build: Build,
    ) -> Box<Self> {
        let (mut spec, languages) = (spec.clone(), languages.clone());
        match change {
            Change::NoChecks => (spec.hints.is_under_test, spec.hints.debug) = (false, false),
            Change::PyPy(_) => spec.hints.language = Some(PYPY_NAME.into()),
            Change::WholeHeap => spec.hints.has_whole_heap = true,
        }
        let (aliases, built) = Default::default();
        Box::new(Self { change, spec, languages, build, aliases, built })
    }
}

impl Program {
    pub(crate) fn possible_change(&self) -> Option<Change> {
        self.second_try.as_ref().map(|second_try| second_try.change)
    }

    /// This program with its [`Self::possible_change`], in the same role and folder.
    pub(crate) fn changed(&self, schema: &Schema, runner: &mut dyn Runner) -> Result<Arc<Self>> {
        let second_try = self.second_try.as_ref().expect("only a possible change is asked for");
        let mut built = second_try.built.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = &*built {
            return known.clone();
        }
        let style = if self.calling.is_function { Style::Function } else { Style::Stdin };
        let new = match (second_try.build)(
            &second_try.languages,
            &second_try.spec,
            schema,
            style,
            runner,
        ) {
            Err(BuildFailure::Cancelled) => return Err(Error::interrupted()),
            Err(build_failure) => Err(build_failure.into_error("solution", &second_try.spec)),
            Ok(program) => Ok(Arc::new(Self {
                role: self.role,
                folder: self.folder.clone(),
                ..program.with_aliases(&second_try.aliases)
            })),
        };
        built.insert(new).clone()
    }
}
