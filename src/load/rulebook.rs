//! The rules of each case: from the settings, under a time limit that the judge may have worked out.

use std::time::Duration;

use super::Settings;
use crate::base::Rules;

#[derive(Clone, Copy)]
pub(crate) struct Rulebook<'a> {
    settings: &'a Settings,
    /// Takes the place of every time limit in the settings.
    pub time_limit: Option<Duration>,
}

impl<'a> Rulebook<'a> {
    pub(crate) fn new(settings: &'a Settings) -> Self {
        Self { settings, time_limit: None }
    }

    pub(crate) fn with_time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// These rules with the extra time that a legacy package allows a submission that would otherwise be too
    /// slow.
    pub(crate) fn with_safety_margin(self) -> Option<Self> {
        let package = self.settings.package.as_ref().filter(|own| own.gives_extra_time)?;
        Some(self.with_time_limit(self.rules().limits.time.mul_f64(package.margins.above)))
    }

    /// The rules of cases that no override names.
    pub(crate) fn rules(&self) -> Rules {
        let mut rules = self.settings.rules.clone();
        // If every group gives the validator arguments, it may not work without any. The last group usually
        // has the widest bounds.
        let of_groups: Option<Vec<_>> =
            self.settings.groups.iter().map(|own| own.validator_arguments.as_ref()).collect();
        if let Some(&arguments) = of_groups.as_ref().and_then(|all| all.last()) {
            rules.validator_arguments.insert(String::new(), arguments.clone());
        }
        self.with_flags(rules)
    }

    /// Later overrides win over earlier ones, and flags over all.
    pub(crate) fn rules_for(&self, case_name: &str) -> Rules {
        let Settings { package, overrides, rules, .. } = self.settings;
        let own =
            package.as_ref().and_then(|package| package.rules_for(case_name)).unwrap_or(rules);
        let matching = overrides.iter().filter(|(filter, _)| filter.matches(case_name));
        let mut rules = matching.fold(own.clone(), |rules, (_, change)| change.apply(rules));
        let mut groups = self.settings.groups_with(case_name);
        if let Some(arguments) = groups.find_map(|group| group.validator_arguments.clone()) {
            rules.validator_arguments.insert(String::new(), arguments);
        }
        self.with_flags(rules)
    }

    /// Whether a student may learn only its score. Of a package, that is all but the samples.
    pub(crate) fn is_hidden(&self, case_name: &str) -> bool {
        match self.settings.package {
            Some(_) => !case_name.starts_with("sample/"),
            None => self.settings.groups_with(case_name).any(|group| group.hidden),
        }
    }

    fn with_flags(&self, rules: Rules) -> Rules {
        let mut rules = self.settings.flags.apply(rules);
        rules.limits.time = self.time_limit.unwrap_or(rules.limits.time);
        rules
    }
}
