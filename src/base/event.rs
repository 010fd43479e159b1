//! The progress events that a command sends to its listener while it works.

use super::{CaseResult, ProblemRun, Setup, Verdict};

pub(crate) enum Event<'a> {
    Warning(&'a str),
    /// A choice that the judge has made by itself.
    Note(&'a str),
    /// What is about to be graded, and under which limits.
    Started(&'a Setup),
    /// Work of unknown length, such as a build, has started. It lasts until other work starts, or
    /// until `Idle`.
    Activity(&'a str),
    /// An `Activity` that is also worth a line in a log.
    Step(&'a str),
    /// Says how far the work of a `Counting` has got, for a log that has no progress bar.
    Milestone(&'a str),
    /// Work on this many cases has started. Each of them ends with a `Progress`.
    Counting(usize),
    /// The names of the cases that are graded next. Each result then comes as a `Case`.
    Listing(&'a [&'a str]),
    /// Some case has ended.
    Progress(Verdict),
    /// The next case in the suite's order.
    Case(&'a CaseResult),
    /// The result of the next of many problems, in their order, and the number of problems.
    Problem(&'a ProblemRun, usize),
    Idle,
}

pub(crate) type Listener<'a> = &'a (dyn Fn(Event) + Sync);
