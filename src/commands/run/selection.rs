//! Which of the cases a run takes: by name, by their last result, or by shard.

use super::last_failures::LastFailures;
use crate::base::{Error, Result, Shard, text};
use crate::commands::shards;
use crate::load::cases::Case;
use crate::load::{Filter, Problem};

pub(crate) struct Selection {
    pub filters: Vec<Filter>,
    pub only_failed: bool,
    /// The K and N of `--shard K/N`.
    pub shard: Option<(usize, usize)>,
}

impl Selection {
    /// Choosing no case is an error, except in a shard.
    pub(super) fn select(
        &self,
        all: &[Case],
        problem: &Problem,
    ) -> Result<(Vec<Case>, Option<Shard>)> {
        let mut cases = all.to_vec();
        if let Some(idle) =
            self.filters.iter().find(|filter| !cases.iter().any(|case| filter.matches(&case.name)))
        {
            let cause = format!(
                "the filter `{idle}` matches none of the {}",
                text::count(cases.len(), "case")
            );
            return Err(Error::new(
                cause,
                format!("names look like `{}`, and `*` stands for any text", cases[0].name),
            ));
        }
        cases.retain(|case| {
            self.filters.is_empty() || self.filters.iter().any(|filter| filter.matches(&case.name))
        });
        if self.only_failed {
            let failed = LastFailures::of(&problem.folder).files;
            cases.retain(|case| failed.contains(&*case.file().to_string_lossy()));
            if cases.is_empty() {
                return Err(Error::new(
                    "no failures to rerun: none of these cases failed when it last ran",
                    "run without --failed",
                ));
            }
        }
        let Some((index, count)) = self.shard else { return Ok((cases, None)) };
        let shard = Shard {
            index,
            count,
            cases: cases.len(),
            suite: shards::fingerprint(&cases, problem, &()),
            scheme: None,
        };
        Ok((cases.into_iter().skip(index - 1).step_by(count).collect(), Some(shard)))
    }
}
