//! The results of running a suite on mutants of its reference. `verify` and `generate` report them.

use serde::Serialize;

use super::text::count;

#[derive(Debug, Clone, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Mutants {
    /// Those that don't build aren't counted.
    pub total: usize,
    pub killed: usize,
    pub survivors: Vec<Survivor>,
}

/// A mutant that passes every case.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Survivor {
    #[serde(flatten)]
    pub change: ChangedLine,
    /// The start of a valid input on which it is wrong. Without one it may be equivalent to the reference.
    pub input: Option<String>,
    /// Why the search came to no result, or which guess its input depends on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct ChangedLine {
    pub file: String,
    pub line: usize,
    /// The token or the statement, and what took its place.
    pub from: String,
    pub to: String,
    /// The whole line, without its indentation.
    pub before: String,
    pub after: String,
}

impl Mutants {
    pub(crate) fn wrong_survivors(&self) -> usize {
        self.survivors.iter().filter(|survivor| survivor.input.is_some()).count()
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.total += other.total;
        self.killed += other.killed;
        self.survivors.extend(other.survivors);
    }

    pub(crate) fn summary(&self) -> String {
        let mut summary = format!("{} of {} killed", self.killed, count(self.total, "mutant"));
        let wrong = self.wrong_survivors();
        for (number, what) in
            [(wrong, "shown to be wrong"), (self.survivors.len() - wrong, "perhaps equivalent")]
        {
            summary.extend((number > 0).then(|| format!("; {} {what}", count(number, "survivor"))));
        }
        summary
    }
}

impl Survivor {
    /// What the search has shown, as the end of a sentence about the mutant.
    pub(crate) fn finding(&self) -> String {
        match (&self.input, &self.doubt) {
            (Some(_), _) => "passes every case, but is wrong on the input below".into(),
            (_, Some(doubt)) => format!("passes every case; {doubt}"),
            _ => "passes every case, and no search told it from the reference".into(),
        }
    }

    /// The changed line before and after the mutation, followed by the counterexample if there is
    /// one.
    pub(crate) fn diff(&self) -> String {
        let ChangedLine { before, after, .. } = &self.change;
        let input = self.input.iter().map(|text| format!("{}\n", text.trim_end()));
        format!("- {before}\n+ {after}\n{}", input.collect::<String>())
    }
}
