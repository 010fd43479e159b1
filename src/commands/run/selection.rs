//! Which of the cases a run takes: by name, by their last result, or by shard.

use super::last_failures::LastFailures;
use crate::base::{Error, Result, Shard, text};
use crate::commands::shards;
use crate::load::cases::Case;
use crate::load::repository::Target;
use crate::load::{Exclusion, Filter, Problem};

pub(crate) struct Selection {
    pub filters: Vec<Filter>,
    pub excluded: Vec<Exclusion>,
    pub only_failed: bool,
    /// The revision of `--changed`.
    pub changed_since: Option<String>,
    /// The K and N of `--shard K/N`.
    pub shard: Option<(usize, usize)>,
}

/// Among many problems, a case also goes by its name after its problem's path.
pub(super) fn matches(filter: &Filter, case: &Case, among_many: Option<&Target>) -> bool {
    filter.matches(&case.name)
        || among_many
            .is_some_and(|target| filter.matches(&format!("{}/{}", target.path(), case.name)))
}

pub(super) fn no_failures() -> Error {
    Error::new(
        "no failures to rerun: none of these cases failed when it last ran",
        "run without --failed",
    )
}

impl Selection {
    /// Among many problems, patterns match only paths. One such as `1*` is meant for problems, and
    /// must not drop the cases of that name from all of them.
    fn excludes(&self, case: &Case, problem: &Problem, among_many: Option<&Target>) -> bool {
        let covers = |exclusion: &Exclusion| {
            exclusion.covers(case.file()) || exclusion.covers(&problem.folder.join(&case.name))
        };
        self.excluded.iter().chain(&problem.excluded).any(covers)
            || among_many.is_none()
                && self.excluded.iter().any(|exclusion| exclusion.filter.matches(&case.name))
    }

    pub(super) fn keep(
        &self,
        all: &[Case],
        problem: &Problem,
        among_many: Option<&Target>,
    ) -> Vec<Case> {
        let failures = self.only_failed.then(|| LastFailures::of(problem));
        let is_kept = |case: &&Case| {
            (self.filters.is_empty()
                || self.filters.iter().any(|filter| matches(filter, case, among_many)))
                && failures.as_ref().is_none_or(|failures| failures.has(case))
                && !self.excludes(case, problem, among_many)
        };
        all.iter().filter(is_kept).cloned().collect()
    }

    /// Choosing no case is an error, except in a shard. Many problems are dealt out to shards whole.
    pub(super) fn select(
        &self,
        all: &[Case],
        problem: &Problem,
        among_many: Option<&Target>,
    ) -> Result<(Vec<Case>, Option<Shard>)> {
        let matches_nothing = |filter: &&Filter| {
            among_many.is_none() && !all.iter().any(|case| filter.matches(&case.name))
        };
        if let Some(idle) = self.filters.iter().find(matches_nothing) {
            let cause = format!(
                "the filter `{idle}` matches none of the {}",
                text::count(all.len(), "case")
            );
            return Err(Error::new(
                cause,
                format!("names look like `{}`, and `*` stands for any text", all[0].name),
            ));
        }
        let cases = self.keep(all, problem, among_many);
        match self.shard.filter(|_| among_many.is_none()) {
            _ if cases.is_empty() && self.only_failed => Err(no_failures()),
            _ if cases.is_empty() => {
                Err(Error::new("every case is excluded", "correct `exclude` or --exclude"))
            }
            None => Ok((cases, None)),
            Some((index, count)) => {
                let suite = shards::fingerprint(&cases, problem, &());
                let shard = Shard { index, count, cases: cases.len(), suite, scheme: None };
                Ok((cases.into_iter().skip(index - 1).step_by(count).collect(), Some(shard)))
            }
        }
    }
}
