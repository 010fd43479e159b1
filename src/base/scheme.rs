//! The groups of a suite, and how the results of their cases add up to a score, whichever format
//! the problem came in.

use serde::{Deserialize, Serialize};

/// A shard's report holds one, so that merged shards can be scored.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct Scheme {
    pub root: Group,
    /// False if its groups decide only the verdict, and where judging stops.
    pub is_scored: bool,
    /// A submission that the root doesn't accept scores 0, whatever its groups got.
    pub needs_acceptance: bool,
    /// A group's stated `most` need not be what its members come to.
    pub has_loose_bounds: bool,
    pub is_least_best: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct Group {
    pub name: String,
    /// In the suite's order. A case may be a member of several groups.
    pub members: Vec<Member>,
    pub combine: Combine,
    pub accepts: Accepts,
    /// The group's verdict is that of its worst failure, not of its first.
    pub takes_worst_failure: bool,
    /// The members after its first failure don't count, and aren't run.
    pub stops: bool,
    /// The group has no part in its parent's result.
    pub is_ignored: bool,
    /// The group scores 0 unless every case of these groups passes.
    pub requires: Vec<String>,
    /// What a failed case scores.
    pub failure_points: f64,
    /// The bounds of the group's score, where the problem states them.
    pub least: Option<f64>,
    pub most: Option<f64>,
    /// The group has a row in reports.
    pub is_listed: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Member {
    Case(String, Worth),
    Group(Group),
}

/// What a case scores when it passes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Worth {
    /// Nothing, whatever the checker gives.
    Nothing,
    /// This many points, of which the checker may give a part.
    UpTo(f64),
    /// Whatever the checker gives, and else this much. Without it, the checker must give points.
    Open(Option<f64>),
    /// The case only passes or fails, and the checker must give no points.
    PassOrFail,
}

/// How a group's points come from those of its members.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Combine {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    /// The group's `most` if every member passes in full, and else 0.
    All,
}

/// Which members must be accepted for a group to be.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Accepts {
    #[default]
    All,
    Any,
    Always,
}

impl Group {
    /// This group and all the groups below it, each before its members.
    pub(crate) fn with_descendants(&self) -> Vec<&Self> {
        let below = self.members.iter().flat_map(|member| match member {
            Member::Group(group) => group.with_descendants(),
            Member::Case(..) => Vec::new(),
        });
        [self].into_iter().chain(below).collect()
    }

    /// The cases of this group and of all the groups below it.
    pub(crate) fn cases(&self) -> impl Iterator<Item = (&str, Worth)> {
        let members = self.with_descendants().into_iter().flat_map(|group| &group.members);
        members.filter_map(|member| match member {
            Member::Case(name, worth) => Some((name.as_str(), *worth)),
            Member::Group(_) => None,
        })
    }
}

impl Scheme {
    pub(crate) fn listed_groups(&self) -> impl Iterator<Item = &Group> {
        self.root.with_descendants().into_iter().filter(|group| group.is_listed)
    }
}

/// The groups of a case, outermost first. They are the folders in its name: `large/random/7` is in
/// `large` and in `large/random`.
pub(crate) fn groups_of(case_name: &str) -> impl DoubleEndedIterator<Item = &str> {
    case_name.match_indices('/').map(|(end, _)| &case_name[..end])
}

/// The innermost group that is at most `depth` folders deep.
pub(crate) fn group_of(case_name: &str, depth: usize) -> Option<&str> {
    groups_of(case_name).take(depth).last()
}
