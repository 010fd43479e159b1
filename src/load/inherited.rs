//! What the `judge.toml` at the top of a repository passes down to the problems below it.

use std::path::PathBuf;

use super::{Adjustment, CompareTable, Exclusion, SiteChoice};
use crate::base::{LanguageSpecs, Rules};

#[derive(Clone, Default)]
pub(super) struct Inherited {
    /// The changes of each settings file, from the outermost file inwards.
    pub rules: Vec<Adjustment>,
    pub site_choice: SiteChoice,
    pub languages: LanguageSpecs,
    pub sandbox: Option<bool>,
    pub readable: Vec<PathBuf>,
    pub excluded: Vec<Exclusion>,
}

impl Inherited {
    pub(super) fn over(self, outer: Self) -> Self {
        let mut languages = outer.languages;
        for (name, language) in self.languages {
            let merged = language.over(languages.remove(&name).unwrap_or_default());
            languages.insert(name, merged);
        }
        Self {
            rules: [outer.rules, self.rules].concat(),
            site_choice: self.site_choice.over(outer.site_choice),
            languages,
            sandbox: self.sandbox.or(outer.sandbox),
            readable: [outer.readable, self.readable].concat(),
            excluded: [outer.excluded, self.excluded].concat(),
        }
    }

    /// Drops the site and the comparison. If a settings file also describes a problem, those two
    /// belong to that problem alone.
    pub(super) fn without_comparison(self) -> Self {
        let limits =
            |adjustment: &Adjustment| Adjustment::of(adjustment.limits, CompareTable::default());
        let site_choice = SiteChoice::stated(None, self.site_choice.allowances);
        Self { rules: self.rules.iter().map(limits).collect(), site_choice, ..self }
    }

    pub(super) fn applied_to(&self, rules: Rules) -> Rules {
        self.rules.iter().fold(rules, |rules, adjustment| adjustment.apply(rules))
    }
}
