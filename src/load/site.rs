//! Finds a problem's site, and applies what that site does wherever nothing else is stated.

use super::statement::quoted;
use crate::base::{
    ALL_LANGUAGES, Allowance, Allowances, AnyCase, Evidence, Inference, Inferred, Rules, Scaled,
    Setting, Sign, Site, text,
};

/// A problem's site, the evidence for it, and the allowances that replace the site's own.
#[derive(Debug, Clone, Default)]
pub(crate) struct SiteChoice {
    pub site: Option<&'static Site>,
    /// `None` if the user has stated the site.
    pub evidence: Option<Evidence>,
    pub allowances: Allowances,
}

impl SiteChoice {
    pub(super) fn stated(site: Option<&'static Site>, allowances: Allowances) -> Self {
        Self { site, evidence: None, allowances }
    }

    pub(super) fn over(self, mut outer: Self) -> Self {
        for (language, allowance) in self.allowances {
            let merged = outer.allowances.entry(language).or_default();
            *merged = allowance.or(*merged);
        }
        match self.site {
            Some(_) => Self { allowances: outer.allowances, ..self },
            None => outer,
        }
    }

    /// Adds the site and the allowances that the statement shows. What the user has stated wins.
    pub(super) fn over_statement(self, text: &str, file: &str, is_function: bool) -> Self {
        let shown = self.site.is_none().then(|| detect_site(text, file, is_function)).flatten();
        let (site, evidence) = shown.unzip();
        let allowances = self.site.or(site).map(|site| allowances_in(text, site));
        self.over(Self { site, evidence, allowances: allowances.unwrap_or_default() })
    }

    pub(crate) fn title(&self) -> Option<String> {
        self.site?.title.clone()
    }

    /// This choice as the lines of a `judge.toml`.
    pub(super) fn settings(&self) -> String {
        let mut keys = self.site.map(Site::assignment).unwrap_or_default();
        for (language, allowance) in &self.allowances {
            let is_bare = language.chars().all(|letter| letter.is_ascii_alphanumeric());
            let language = if is_bare { language.clone() } else { quoted(language) };
            for (limit, scaled) in [("time", allowance.time), ("memory", allowance.memory)] {
                keys.extend(scaled.map(|Scaled { times, plus }| {
                    format!("allowance.{language}.{limit} = {{ times = {times}, plus = {plus} }}\n")
                }));
            }
        }
        keys
    }

    /// Gives the rules the site's time limit and comparison, and lists what follows from an inferred site.
    pub(super) fn apply(&self, rules: &mut Rules) -> Vec<Inference> {
        let Some((site, title)) = self.site.zip(self.title()) else { return Vec::new() };
        let evidence = Evidence::file(format!("{title}'s comparison"));
        let modes = Vec::from_iter(site.compare.iter().copied().map(Setting::Mode));
        if let ([value, others @ ..], false) = (&modes[..], rules.given.mode) {
            rules.infer(&Inferred { value: *value, others: others.into(), evidence });
        }
        match site.any_case.filter(|_| !rules.given.fixed_case) {
            Some(AnyCase::All) => rules.state(Setting::IgnoreCase(true)),
            Some(AnyCase::YesNo) => rules.compare.any_yes_no = true,
            None => {}
        }
        if let Some(time) = site.time.filter(|_| !rules.given.time) {
            rules.limits.time = time.0;
        }
        Vec::from_iter(self.evidence.as_ref().map(|evidence| Inference {
            what: format!("the site {title}"),
            evidence: evidence.place.clone(),
            sure: true,
        }))
    }

    pub(super) fn has_allowances(&self) -> bool {
        !self.allowances.is_empty() || self.site.is_some_and(|site| !site.allowance.is_empty())
    }

    pub(super) fn allowance(&self, language: &str) -> Allowance {
        let of_site = self.site.and_then(|site| site.allowance.get(language));
        let all = [self.allowances.get(language), self.allowances.get(ALL_LANGUAGES), of_site];
        all.into_iter().flatten().fold(Allowance::default(), |first, next| first.or(*next))
    }
}

fn detect_site(text: &str, file: &str, is_function: bool) -> Option<(&'static Site, Evidence)> {
    let sites = || Site::all().iter().filter(|site| site.takes_functions == is_function);
    let first = |text: &str, signs: fn(&Site) -> Vec<Sign>| {
        let is_there = |sign: &Sign| sign.iter().all(|part| text.contains(part));
        sites().find_map(|site| Some((site, signs(site).into_iter().find(is_there)?)))
    };
    // A link in the title leads to the problem itself, and any other may lead anywhere.
    let title = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let (site, sign) = first(text, |site| site.signs.clone())
        .or_else(|| {
            first(title, |site| site.hosts.iter().map(|host| vec![format!("{host}/")]).collect())
        })
        .or_else(|| first(text, |site| site.weak_signs.clone()))?;
    let line = sign.first().and_then(|part| text.lines().position(|line| line.contains(part)));
    Some((site, line.map_or(Evidence::file(file), |at| Evidence::line(file, at + 1, ""))))
}

/// The allowances that the page states itself, which replace those of its site.
fn allowances_in(page: &str, site: &Site) -> Allowances {
    let mut allowances = Allowances::new();
    let none_if = |words: &Option<String>| {
        words.as_ref().filter(|words| page.contains(*words)).map(|_| Scaled::default())
    };
    let all = allowances.entry(ALL_LANGUAGES.into()).or_default();
    (all.time, all.memory) = (none_if(&site.no_extra_time), none_if(&site.no_extra_memory));
    for (language, names) in &site.page_names {
        let of_language = allowances.entry(language.clone()).or_default();
        let mentions = names.iter().flat_map(|name| page.split(name.as_str()).skip(1));
        for found in mentions.filter_map(|rest| {
            let rest = rest.strip_prefix(": ")?;
            text::regex(r"\A([\d.]+) (초|MB)")
                .captures(&rest[..text::boundary(rest.as_bytes(), 20)])
        }) {
            let plus = found[1].parse().ok().filter(|number| Scaled::AMOUNTS.contains(number));
            let limit =
                if &found[2] == "MB" { &mut of_language.memory } else { &mut of_language.time };
            *limit = limit.or(plus.map(|plus| Scaled { times: 0.0, plus }));
        }
    }
    allowances.retain(|_, allowance| *allowance != Allowance::default());
    allowances
}
