//! The `[[group]]` tables of `judge.toml`.

use serde::Deserialize;

use super::Filter;
use super::toml_values::{Amount, Argument};
use crate::base::text::{brief, count, suggestion};
use crate::base::{Combine, Error, Group, Member, Result, Scheme, Worth};
use crate::inputs::{InputTable, Schema};

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct GroupTable {
    /// The group's name. Its cases are those in the folder of this name.
    name: String,
    /// Chooses the group's cases in place of that folder.
    filter: Option<Filter>,
    /// What the group is worth.
    points: Option<Amount>,
    /// Gives "all" the points or none, a share for "each" case, or the "min" that a case earns.
    #[serde(default)]
    scoring: Scoring,
    /// Earlier groups that must pass for this one to score.
    #[serde(default)]
    requires: Vec<String>,
    /// Stops an all-or-nothing group at its first failure.
    #[serde(default)]
    fail_fast: bool,
    /// Whether students see only the group's score. By default they see its cases if another group is hidden.
    hidden: Option<bool>,
    /// Narrower bounds for the declared inputs.
    #[serde(default)]
    input: Vec<InputTable>,
    /// Conditions that every input of the group keeps.
    #[serde(default)]
    assume: Vec<String>,
    /// The validator's arguments for the group's cases.
    validator_args: Option<Vec<Argument>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum Scoring {
    #[default]
    All,
    Each,
    Min,
}

#[derive(Debug, Clone)]
pub(crate) struct GroupSettings {
    pub name: String,
    pub filter: Filter,
    /// The declaration as the group narrows it, if it does.
    pub schema: Option<Schema>,
    pub validator_arguments: Option<Vec<String>>,
    pub(super) points: Option<f64>,
    scoring: Scoring,
    requires: Vec<String>,
    fail_fast: bool,
    pub(super) hidden: Option<bool>,
}

impl GroupTable {
    /// Checks the table against the `earlier` groups. An error is only a cause, to which the caller
    /// adds the place and the next step.
    pub(super) fn settings(
        self,
        earlier: &[GroupSettings],
        declared: &Schema,
    ) -> std::result::Result<GroupSettings, String> {
        let Self { name, scoring, requires, fail_fast, hidden, .. } = self;
        let is_earlier = |name: &String| earlier.iter().any(|group| group.name == *name);
        if name.trim().is_empty() || is_earlier(&name) {
            return Err(format!("each group needs a name of its own, which {name:?} isn't"));
        }
        if let Some(unknown) = requires.iter().find(|text| !is_earlier(text)) {
            let meant = suggestion(unknown, earlier.iter().map(|group| &*group.name));
            return Err(format!(
                "`{name}` requires `{unknown}`, which is no group above it{meant}"
            ));
        }
        if fail_fast && scoring != Scoring::All {
            return Err(format!(
                "`{name}` can't have `fail_fast`, as every case of it bears on its score"
            ));
        }
        let narrows = !self.input.is_empty() || !self.assume.is_empty();
        let schema = narrows.then(|| declared.within(&self.input, &self.assume)).transpose();
        Ok(GroupSettings {
            filter: self.filter.unwrap_or_else(|| Filter::of_names([name.clone()])),
            schema: schema.map_err(|cause| format!("in the group `{name}`, {cause}"))?,
            validator_arguments: self
                .validator_args
                .map(|all| all.into_iter().map(Into::into).collect()),
            points: self.points.map(|points| points.0),
            name,
            scoring,
            requires,
            fail_fast,
            hidden,
        })
    }
}

impl GroupSettings {
    fn with_cases(&self, case_names: &[&str]) -> Result<Group> {
        let members: Vec<&&str> =
            case_names.iter().filter(|name| self.filter.matches(name)).collect();
        if members.is_empty() {
            let next_step = format!(
                "add cases that `{}` matches, or correct its `filter`; a [[generate]] table can make them",
                self.filter
            );
            return Err(Error::new(format!("the group `{}` has no cases", self.name), next_step));
        }
        let points = self.points.unwrap_or(0.0);
        let (combine, each) = match self.scoring {
            Scoring::All => (Combine::All, points),
            Scoring::Each => (Combine::Sum, points / members.len() as f64),
            Scoring::Min => (Combine::Min, points),
        };
        Ok(Group {
            name: self.name.clone(),
            members: members
                .iter()
                .map(|name| Member::Case(name.to_string(), Worth::UpTo(each)))
                .collect(),
            combine,
            stops: self.fail_fast,
            requires: self.requires.clone(),
            most: Some(points),
            is_listed: true,
            ..Group::default()
        })
    }
}

pub(super) fn have_points(groups: &[GroupSettings]) -> bool {
    groups.iter().any(|group| group.points.is_some())
}

/// `total` is what the settings say that the points come to.
pub(super) fn scheme(
    groups: &[GroupSettings],
    total: Option<f64>,
    case_names: &[&str],
) -> Result<Scheme> {
    let members = groups.iter().map(|group| group.with_cases(case_names).map(Member::Group));
    let root = Group { members: members.collect::<Result<_>>()?, most: total, ..Group::default() };
    Ok(Scheme { root, is_scored: have_points(groups), ..Scheme::default() })
}

/// Names the cases that no group has, if there are any.
pub(crate) fn ungrouped(scheme: &Scheme, case_names: &[&str]) -> Option<String> {
    let groups = scheme.root.with_descendants();
    let grouped: std::collections::HashSet<&str> =
        scheme.root.cases().map(|(name, _)| name).collect();
    let others: Vec<&str> =
        case_names.iter().copied().filter(|name| !grouped.contains(name)).collect();
    (!others.is_empty() && groups.len() > 1).then(|| {
        format!("{} in no group: {}", count(others.len(), "case"), brief(others.join(", "), 300))
    })
}
