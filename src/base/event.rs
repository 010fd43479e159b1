//! What the judge tells whoever is watching, while it works.

use super::{CaseResult, ProblemRun, Setup, Verdict};

pub(crate) enum Event<'a> {
    Warning(&'a str),
    /// A choice that the judge has made by itself.
    Note(&'a str),
    /// What is about to be graded, and under which limits.
    Started(&'a Setup),
    /// Work of unknown length, such as a build. It lasts until the next work, or `Idle`.
    Activity(&'a str),
    /// An `Activity` that is also worth a line in a log.
    Step(&'a str),
    /// How far some `Counting` has got, for a log that shows no progress bar.
    Milestone(&'a str),
    /// Work on this many cases, each of which ends with `Progress`.
    Counting(usize),
    /// These cases are graded next, and each is then given as a `Case`.
    Listing(&'a [&'a str]),
    /// Some case has ended.
    Progress(Verdict),
    /// The next case in the suite's order.
    Case(&'a CaseResult),
    /// The next of many problems, in their order, and how many there are.
    Problem(&'a ProblemRun, usize),
    Idle,
}

pub(crate) type Listener<'a> = &'a (dyn Fn(Event) + Sync);
