//! What the other modules share: files, the cache, units, errors and the types of results.
//!
//! Every module but `friends4block` uses it, and it uses none of them.

mod class;
mod digest;
mod drafted;
mod error;
mod event;
pub(crate) mod files;
#[cfg(test)]
pub(crate) mod fuzz;
mod inference;
mod mutants;
pub(crate) mod prompts;
mod result;
mod rules;
mod runs;
mod scheme;
mod score;
mod search;
mod site;
mod spec;
pub(crate) mod text;
pub(crate) mod units;
mod verification;

pub(crate) use class::*;
pub(crate) use digest::digest;
pub(crate) use drafted::{Doubt, Drafted};
pub(crate) use error::{Error, ErrorKind, Result};
pub(crate) use event::{Event, Listener};
pub(crate) use inference::{Evidence, Inference, Inferred, Reading};
pub(crate) use mutants::{ChangedLine, Mutants, Survivor};
pub(crate) use result::*;
pub(crate) use rules::*;
pub(crate) use runs::{Graded, ProblemRun, Runs};
pub(crate) use scheme::*;
pub(crate) use score::*;
pub(crate) use search::*;
pub(crate) use site::{AnyCase, Sign, Site};
pub(crate) use spec::*;
pub(crate) use verification::*;
