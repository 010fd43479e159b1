//! Works out each case's limits and comparison from the tables of `judge.toml` and from the flags.

use std::time::Duration;

use serde::Deserialize;

use super::toml_values::OneOrMany;
use super::{FILE_NAME, Filter, Problem, Scoring};
use crate::base::units::{AllowedError, Size, Time};
use crate::base::{AnyOrder, Evidence, Inferred, Mode, ReadAs, Rules, Setting, SeveralAnswers};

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

#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(
    deny_unknown_fields,
    expecting = "a table, such as [compare] with mode = \"tokens\" under it"
)]
pub(crate) struct CompareTable {
    /// Which differences in white space count.
    pub mode: Option<Mode>,
    /// The absolute or relative error that a number may have, such as 1e-6, or only one kind, such as "absolute:1e-3".
    #[cfg_attr(test, schemars(with = "Option<crate::base::units::Tolerance>"))]
    pub tolerance: Option<AllowedError>,
    /// Whether upper and lower case count as the same.
    pub ignore_case: Option<bool>,
    /// What may come in any order: the outer items with true, the "inner" ones, or "all".
    pub any_order: Option<AnyOrder>,
    /// Whether other answers than the expected one may be right: any with true, or only its "orders".
    pub several_answers: Option<SeveralAnswers>,
    /// Lets a program print prompts and labels around its answer.
    pub allow_prompts: Option<bool>,
    /// What the expected answers stand for, where a statement leaves that open.
    pub read_as: Option<OneOrMany<ReadAs>>,
    /// Open questions. A case is JE where their readings disagree, until a key or a flag settles them.
    #[serde(default)]
    pub guess: Vec<GuessTable>,
}

#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct GuessTable {
    /// The file and the line that are in doubt.
    evidence: String,
    /// What that line says.
    #[serde(default)]
    quote: String,
    /// Values of one key, with the likeliest first.
    readings: Vec<Setting>,
}

impl CompareTable {
    pub(crate) fn reading_as(readings: &[ReadAs]) -> Self {
        Self { read_as: Some(OneOrMany::Many(readings.into())), ..Self::default() }
    }
}

/// Other limits or another comparison for some cases. The keys may stand directly in this table, or in
/// `limits` and `compare`.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct Override {
    /// The cases that this applies to, as for --filter.
    filter: Filter,
    /// Why the solution is known to fail these cases. They then fail the run only if they pass.
    known_failure: Option<String>,
    time: Option<Time>,
    memory: Option<Size>,
    output: Option<Size>,
    mode: Option<Mode>,
    #[cfg_attr(test, schemars(with = "Option<crate::base::units::Tolerance>"))]
    tolerance: Option<AllowedError>,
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
                ..CompareTable::default()
            },
            known_failure: self.known_failure,
        };
        let in_tables = Adjustment::of(self.limits, self.compare);
        [(self.filter.clone(), in_tables), (self.filter, direct)]
    }
}

/// A change to some of the rules.
#[derive(Debug, Clone, Default)]
pub(crate) struct Adjustment {
    pub limits: LimitsTable,
    pub compare: CompareTable,
    known_failure: Option<String>,
}

impl Adjustment {
    pub(crate) fn of(limits: LimitsTable, compare: CompareTable) -> Self {
        Self { limits, compare, known_failure: None }
    }

    /// The keys that it sets, as far as they are a [`Setting`], which can also be inferred.
    pub(crate) fn settings(&self) -> Vec<Setting> {
        let Self { limits, compare, .. } = self;
        let several = compare.several_answers.map(|several| several == SeveralAnswers::Any);
        let keys = [
            limits.time.map(|time| Setting::Time(time.0)),
            limits.memory.map(|size| Setting::Memory(size.0)),
            compare.mode.map(Setting::Mode),
            compare.tolerance.map(Setting::Tolerance),
            compare.ignore_case.map(Setting::IgnoreCase),
            compare.any_order.map(Setting::AnyOrder),
            several.map(Setting::SeveralAnswers),
        ];
        let readings = compare.read_as.clone().into_iter().flat_map(OneOrMany::into_vec);
        keys.into_iter().flatten().chain(readings.map(Setting::ReadAs)).collect()
    }

    pub(super) fn apply(&self, mut rules: Rules) -> Rules {
        for GuessTable { evidence, quote, readings } in &self.compare.guess {
            let [value, others @ ..] = &readings[..] else { continue };
            let evidence = Evidence { place: evidence.clone(), quote: quote.clone() };
            rules.infer(&Inferred { value: *value, others: others.into(), evidence });
        }
        self.settings().into_iter().for_each(|setting| rules.state(setting));
        if self.compare.several_answers == Some(SeveralAnswers::Orders) {
            let [stated, all] = [rules.compare.any_order, AnyOrder::All].map(Setting::AnyOrder);
            let quote = "several_answers = \"orders\"".into();
            rules.infer(&Inferred::guess(stated, all, Evidence { place: FILE_NAME.into(), quote }));
        }
        rules.known_failure = self.known_failure.clone().or(rules.known_failure);
        let Rules { limits, compare, .. } = &mut rules;
        limits.output = self.limits.output.map_or(limits.output, |size| size.0);

        compare.allow_prompts = self.compare.allow_prompts.unwrap_or(compare.allow_prompts);
        rules
    }
}

/// The layers from which a case's rules are made. Later overrides win over earlier ones, and flags
/// win over all.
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
    /// The language whose allowance applies.
    language: Option<&'a str>,
}

impl<'a> Rulebook<'a> {
    pub(crate) fn new(problem: &'a Problem) -> Self {
        Self { problem, time_limit: None, language: problem.language.as_deref() }
    }

    pub(crate) fn for_language(self, language: Option<&'a str>) -> Self {
        Self { language, ..self }
    }

    pub(crate) fn with_time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// These rules with the extra time that a legacy package allows a submission that would otherwise be too
    /// slow.
    pub(crate) fn with_safety_margin(self) -> Option<Self> {
        let package = self.problem.package().filter(|package| package.gives_extra_time)?;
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
            .map(|group| group.validator_arguments.as_ref())
            .collect();
        if let Some(&arguments) = of_groups.as_ref().and_then(|all| all.last()) {
            rules.validator_arguments.insert(String::new(), arguments.clone());
        }
        self.with_flags(rules)
    }

    /// Whether the site calls a function on all cases in one process.
    pub(crate) fn shares_process(&self) -> bool {
        self.problem.site_choice.site.is_some_and(|site| site.shares_process)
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

    /// Whether students see only this case's score. A case is hidden unless the teacher has chosen
    /// to show it.
    pub(crate) fn is_hidden(&self, case_name: &str) -> bool {
        let Scoring { groups, shows_all_cases, .. } = &self.problem.scoring;
        let by_default = !groups.iter().any(|group| group.hidden == Some(true));
        let own = || self.problem.scoring.groups_with(case_name).map(|group| group.hidden);
        match self.problem.package() {
            _ if *shows_all_cases => false,
            Some(_) => !case_name.starts_with("sample/"),
            None => {
                own().any(|flag| flag == Some(true)) || own().all(|flag| flag.unwrap_or(by_default))
            }
        }
    }

    /// False if no case allows prompts.
    pub(crate) fn may_allow_prompts(&self) -> bool {
        let overrides = &self.problem.rules.overrides;
        self.rules().compare.allow_prompts
            || overrides.iter().any(|pair| pair.1.compare.allow_prompts == Some(true))
    }

    /// Applies the language's allowance and then the flags, so a limit that a flag gives is not
    /// extended.
    fn with_flags(&self, mut rules: Rules) -> Rules {
        let Problem { site_choice, rules: RuleTable { flags, .. }, .. } = self.problem;
        let allowed = |language| site_choice.allowance(language).applied_to(rules.limits);
        if let Some(language) = self.language {
            rules.pypy_memory = flags.limits.memory.is_none().then(|| allowed("pypy").memory);
            rules.limits = allowed(language);
        }
        let mut rules = flags.apply(rules);
        rules.limits.time = self.time_limit.unwrap_or(rules.limits.time);
        rules
    }
}
