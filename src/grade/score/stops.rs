//! Which cases needn't run, since each of their groups has stopped at an earlier failure.

use std::collections::HashMap;

use crate::base::{Accepts, CaseResult, Combine, Group, Member, Scheme};

/// A group, and the position of a member in it.
type Position = (usize, usize);

/// Which groups stop at their first failure. None of these changes a score.
#[derive(Clone, Copy, Default)]
pub(crate) enum Stopping {
    #[default]
    AsStated,
    /// No group stops, since every verdict of the solution matters.
    Never,
    /// Every all-or-nothing group stops too.
    Eagerly,
}

#[derive(Default)]
pub(crate) struct Stops<'a> {
    groups: Vec<Node>,
    positions: HashMap<&'a str, Vec<Position>>,
}

struct Node {
    parent: Option<Position>,
    stops: bool,
    /// One failed member is enough to fail it in its parent.
    passes_failure_on: bool,
    last_needed: usize,
}

impl<'a> Stops<'a> {
    pub(crate) const REASON: &'static str = "an earlier case of its group failed";

    pub(crate) fn new(scheme: &'a Scheme, stopping: Stopping) -> Self {
        let mut stops = Self::default();
        stops.add(&scheme.root, None, stopping);
        stops
    }

    fn add(&mut self, group: &'a Group, parent: Option<Position>, stopping: Stopping) {
        let index = self.groups.len();
        self.groups.push(Node {
            parent,
            stops: match stopping {
                Stopping::AsStated => group.stops,
                Stopping::Never => false,
                Stopping::Eagerly => group.stops || group.combine == Combine::All,
            },
            passes_failure_on: group.accepts == Accepts::All && !group.is_ignored,
            last_needed: usize::MAX,
        });
        for (position, member) in group.members.iter().enumerate() {
            match member {
                Member::Case(name, _) => {
                    self.positions.entry(name).or_default().push((index, position))
                }
                Member::Group(inner) => self.add(inner, Some((index, position)), stopping),
            }
        }
    }

    /// Failures may come in any order, since each bears only on the cases after it.
    pub(crate) fn note(&mut self, result: &CaseResult) {
        let positions = self
            .positions
            .get(result.name.as_str())
            .filter(|_| result.verdict.is_failure() && !result.is_known_failure());
        for &start in positions.into_iter().flatten() {
            let mut place = Some(start);
            while let Some((index, position)) = place {
                let node = &mut self.groups[index];
                if node.stops {
                    node.last_needed = node.last_needed.min(position);
                }
                place = node.parent.filter(|_| node.passes_failure_on);
            }
        }
    }

    pub(crate) fn is_needed(&self, case_name: &str) -> bool {
        let is_open = |&start: &Position| {
            std::iter::successors(Some(start), |(index, _)| self.groups[*index].parent)
                .all(|(index, position)| position <= self.groups[index].last_needed)
        };
        self.positions.get(case_name).is_none_or(|positions| positions.iter().any(is_open))
    }

    /// Call this with the results in the suite's order. One that turns out not to be needed becomes
    /// a skip, so that the report is the same for any number of threads or shards.
    pub(crate) fn apply(&mut self, result: CaseResult) -> CaseResult {
        self.note(&result);
        if self.is_needed(&result.name) { result } else { result.skipped(Self::REASON) }
    }
}
