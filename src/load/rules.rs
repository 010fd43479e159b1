//! Each case's limits and comparison: how the settings and the flags state them, and what that comes to.

use std::time::Duration;

use serde::Deserialize;

use super::{Filter, Problem};
use crate::base::units::{Size, Time, Tolerance};
use crate::base::{AnyOrder, Mode, Rules, SeveralAnswers};

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a table of limits")]
pub(crate) struct LimitsTable {
    /// CPU time, such as 2 or "500ms". A plain number means seconds.
    pub time: Option<Time>,
    /// Resident memory, such as 256 or "1GiB". A plain number means MiB.
    pub memory: Option<Size>,
    /// The size of the output, such as "64MiB".
    pub output: Option<Size>,
}

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(
    deny_unknown_fields,
    expecting = "a table, such as [compare] with mode = \"tokens\" under it"
)]
pub(crate) struct CompareTable {
    /// Which differences in white space count.
    pub mode: Option<Mode>,
    /// The absolute or relative error that a number may have, such as 1e-6.
    pub tolerance: Option<Tolerance>,
    /// Whether upper and lower case count as the same.
    pub ignore_case: Option<bool>,
    /// What may come in any order: the outer items with true, the "inner" ones, or "all".
    pub any_order: Option<AnyOrder>,
    /// Whether other answers than the expected one may be right: any with true, or only its "orders".
    pub several_answers: Option<SeveralAnswers>,
    /// Lets a program print prompts and labels around its answer.
    pub allow_prompts: Option<bool>,
}

/// Other limits or another comparison for some cases. The keys may stand directly in this table, or in
/// `limits` and `compare`.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct Override {
    /// The cases that this applies to, as for --filter.
    filter: Filter,
    time: Option<Time>,
    memory: Option<Size>,
    output: Option<Size>,
    mode: Option<Mode>,
    tolerance: Option<Tolerance>,
    ignore_case: Option<bool>,
    any_order: Option<AnyOrder>,
    several_answers: Option<SeveralAnswers>,
    allow_prompts: Option<bool>,
    #[serde(default)]
    limits: LimitsTable,
    #[serde(default)]
    compare: CompareTable,
}

impl Override {
    /// The changes from the inner tables, and then those from the direct keys, which win.
    pub(super) fn adjustments(self) -> [(Filter, Adjustment); 2] {
        let Self { time, memory, output, mode, tolerance, ignore_case, any_order, .. } = self;
        let Self { several_answers, allow_prompts, .. } = self;
        let direct = Adjustment {
            limits: LimitsTable { time, memory, output },
            compare: CompareTable {
                mode,
                tolerance,
                ignore_case,
                any_order,
                several_answers,
                allow_prompts,
            },
        };
        let in_tables = Adjustment { limits: self.limits, compare: self.compare };
        [(self.filter.clone(), in_tables), (self.filter, direct)]
    }
}

/// A change to some of the rules.
#[derive(Debug, Clone, Default)]
pub(crate) struct Adjustment {
    pub limits: LimitsTable,
    pub compare: CompareTable,
}

impl Adjustment {
    pub(super) fn apply(&self, mut rules: Rules) -> Rules {
        let Rules { limits, compare, .. } = &mut rules;
        limits.time = self.limits.time.map_or(limits.time, |time| time.0);
        limits.memory = self.limits.memory.map_or(limits.memory, |size| size.0);
        limits.output = self.limits.output.map_or(limits.output, |size| size.0);
        compare.mode = self.compare.mode.unwrap_or(compare.mode);
        compare.ignore_case = self.compare.ignore_case.unwrap_or(compare.ignore_case);
        compare.any_order = self.compare.any_order.unwrap_or(compare.any_order);
        compare.several_answers = self.compare.several_answers.unwrap_or(compare.several_answers);
        compare.allow_prompts = self.compare.allow_prompts.unwrap_or(compare.allow_prompts);
        if let Some(Tolerance(bound)) = self.compare.tolerance {
            (compare.absolute_tolerance, compare.relative_tolerance) = (Some(bound), Some(bound));
        }
        rules
    }
}

/// Later overrides win over earlier ones, and flags over all.
#[derive(Debug, Clone, Default)]
pub(super) struct RuleTable {
    pub base: Rules,
    pub overrides: Vec<(Filter, Adjustment)>,
    pub flags: Adjustment,
}

impl From<Rules> for RuleTable {
    fn from(base: Rules) -> Self {
        Self { base, ..Self::default() }
    }
}

/// Gives each case's rules, under a time limit that the judge may have worked out.
#[derive(Clone, Copy)]
pub(crate) struct Rulebook<'a> {
    problem: &'a Problem,
    /// Takes the place of every time limit in the problem.
    pub time_limit: Option<Duration>,
}

impl<'a> Rulebook<'a> {
    pub(crate) fn new(problem: &'a Problem) -> Self {
        Self { problem, time_limit: None }
    }

    pub(crate) fn with_time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// These rules with the extra time that a legacy package allows a submission that would otherwise be too
    /// slow.
    pub(crate) fn with_safety_margin(self) -> Option<Self> {
        let package = self.problem.package().filter(|own| own.gives_extra_time)?;
        Some(self.with_time_limit(self.rules().limits.time.mul_f64(package.margins.above)))
    }

    /// The rules of cases that no override names.
    pub(crate) fn rules(&self) -> Rules {
        let mut rules = self.problem.rules.base.clone();
        // If every group gives the validator arguments, it may not work without any. The last group usually
        // has the widest bounds.
        let of_groups: Option<Vec<_>> = self
            .problem
            .scoring
            .groups
            .iter()
            .map(|own| own.validator_arguments.as_ref())
            .collect();
        if let Some(&arguments) = of_groups.as_ref().and_then(|all| all.last()) {
            rules.validator_arguments.insert(String::new(), arguments.clone());
        }
        self.with_flags(rules)
    }

    pub(crate) fn rules_for(&self, case_name: &str) -> Rules {
        let RuleTable { base, overrides, .. } = &self.problem.rules;
        let own =
            self.problem.package().and_then(|package| package.rules_for(case_name)).unwrap_or(base);
        let matching = overrides.iter().filter(|(filter, _)| filter.matches(case_name));
        let mut rules = matching.fold(own.clone(), |rules, (_, change)| change.apply(rules));
        let mut groups = self.problem.scoring.groups_with(case_name);
        if let Some(arguments) = groups.find_map(|group| group.validator_arguments.clone()) {
            rules.validator_arguments.insert(String::new(), arguments);
        }
        self.with_flags(rules)
    }

    /// Whether a student may learn only its score. Of a package, that is all but the samples.
    pub(crate) fn is_hidden(&self, case_name: &str) -> bool {
        match self.problem.package() {
            Some(_) => !case_name.starts_with("sample/"),
            None => self.problem.scoring.groups_with(case_name).any(|group| group.hidden),
        }
    }

    fn with_flags(&self, rules: Rules) -> Rules {
        let mut rules = self.problem.rules.flags.apply(rules);
        rules.limits.time = self.time_limit.unwrap_or(rules.limits.time);
        rules
    }
}
