//! From the results of cases to a score, by a `Scheme`. Nothing here runs a program or reads a file.
//!
//! `load` turns the groups of `judge.toml`, of ICPC packages and of Polygon into that one tree.
//! `Batch` asks this module which cases to skip, and `commands` asks it for scores.

mod credit;
mod stops;

use std::collections::{HashMap, HashSet};

pub(crate) use credit::Worths;
pub(crate) use stops::{Stopping, Stops};

use crate::base::{
    Accepts, CaseResult, Combine, Earned, Group, GroupScore, Member, Points, Run, Scheme, Score,
    Verdict, Worth,
};

/// The order of `worst_error` in ICPC packages.
const WORST_FIRST: [Verdict; 6] =
    [Verdict::Ce, Verdict::Re, Verdict::Mle, Verdict::Tle, Verdict::Ole, Verdict::Wa];

pub(crate) struct Assessment<'a> {
    pub score: Score,
    /// The case that gives the submission its verdict, unless that is AC.
    pub failure: Option<&'a CaseResult>,
    /// The points of each group that was judged.
    groups: HashMap<&'a str, Points>,
    /// Notes on the groups that lost their points because another group failed.
    pub notes: Vec<String>,
}

/// What a case or a group got.
#[derive(Clone, Copy)]
struct Subtotal<'a> {
    points: f64,
    failure: Option<&'a CaseResult>,
    is_full: bool,
}

struct Assessor<'a> {
    results: HashMap<&'a str, &'a CaseResult>,
    /// The groups that have passed, and so meet the requirements of others.
    passed: HashSet<&'a str>,
    groups: HashMap<&'a str, Points>,
    /// Each group that has lost its points, with the required one that failed.
    unmet: Vec<(&'a str, &'a str)>,
}

/// Computes the score. Returns `None` if a case that counts has no verdict.
pub(crate) fn assess<'a>(scheme: &'a Scheme, results: &'a [CaseResult]) -> Option<Assessment<'a>> {
    let results: HashMap<_, _> = results.iter().map(|case| (case.name.as_str(), case)).collect();
    let passed = passed_groups(&scheme.root, &results);
    let mut assessor = Assessor { results, passed, groups: HashMap::new(), unmet: Vec::new() };
    let Subtotal { points, failure, .. } = assessor.subtotal(&scheme.root)?;
    let Assessor { groups, unmet, .. } = assessor;
    let mut notes = Vec::from_iter(
        unmet
            .iter()
            .map(|(name, required)| format!("{name} scores 0, since it requires {required}")),
    );
    let is_forfeited = scheme.needs_acceptance && failure.is_some() && points != 0.0;
    if is_forfeited {
        notes.push(
            "the score is 0, since the package doesn't accept the submission as a whole".into(),
        );
    }
    let earned = |group: &Group, points| Earned { points, max: most(group).map(Points::from) };
    let listed = scheme.listed_groups().map(|group| GroupScore {
        name: group.name.clone(),
        unmet_requirement: unmet.iter().find(|pair| pair.0 == group.name).map(|pair| pair.1.into()),
        earned: earned(group, groups.get(group.name.as_str()).copied().unwrap_or(0.0.into())),
    });
    let total = earned(&scheme.root, if is_forfeited { 0.0 } else { points }.into());
    Some(Assessment { score: Score { total, groups: listed.collect() }, failure, groups, notes })
}

/// Adds the score to a run of the whole suite.
pub(crate) fn scored(scheme: &Scheme, mut run: Run) -> Run {
    if !scheme.is_scored || run.error.is_some() {
        return run;
    }
    match assess(scheme, &run.cases) {
        Some(Assessment { score, notes, .. }) => {
            run.notes.extend(notes);
            run.score = Some(score);
        }
        None => run.notes.push("there is no score, since some cases have no verdict".into()),
    }
    run
}

/// The groups whose cases all pass, and whose required groups pass too.
fn passed_groups<'a>(root: &'a Group, results: &HashMap<&str, &CaseResult>) -> HashSet<&'a str> {
    let is_accepted = |name| results.get(name).is_some_and(|case| case.verdict == Verdict::Ac);
    let mut groups = root.with_descendants();
    groups.retain(|group| group.cases().all(|(name, _)| is_accepted(name)));
    loop {
        let passed: HashSet<&str> = groups.iter().map(|group| group.name.as_str()).collect();
        let before = groups.len();
        groups.retain(|group| group.requires.iter().all(|name| passed.contains(name.as_str())));
        if groups.len() == before {
            return passed;
        }
    }
}

impl<'a> Assessor<'a> {
    fn subtotal(&mut self, group: &'a Group) -> Option<Subtotal<'a>> {
        let mut parts: Vec<Subtotal> = Vec::new();
        for member in &group.members {
            let part = match member {
                Member::Group(inner) if inner.is_ignored => continue,
                Member::Group(inner) => self.subtotal(inner)?,
                Member::Case(name, worth) => self.subtotal_case(name, *worth, group)?,
            };
            parts.push(part);
            if part.failure.is_some() && (group.stops || group.combine == Combine::All) {
                break;
            }
        }
        let mut is_full = parts.iter().all(|part| part.is_full);
        let mut points = match group.combine {
            Combine::All => group.most.filter(|_| is_full).unwrap_or(0.0),
            combine => combined(combine, parts.iter().map(|part| part.points).collect()),
        };
        let unmet = group.requires.iter().find(|name| !self.passed.contains(name.as_str()));
        if let Some(required) = unmet {
            self.unmet.extend((points != 0.0).then_some((&*group.name, &**required)));
            (points, is_full) = (0.0, false);
        }
        self.groups.insert(&group.name, points.into());
        Some(Subtotal { points, failure: deciding_failure(group, &parts), is_full })
    }

    fn subtotal_case(&self, name: &str, worth: Worth, group: &Group) -> Option<Subtotal<'a>> {
        let result = *self.results.get(name)?;
        let failure = match result.verdict {
            Verdict::Je | Verdict::Skip => return None,
            verdict => verdict.is_failure().then_some(result),
        };
        let points = credit::points(result, worth).unwrap_or(group.failure_points);
        let is_short = matches!(worth, Worth::UpTo(most) if Points::from(points) < most.into());
        Some(Subtotal { points, failure, is_full: failure.is_none() && !is_short })
    }
}

fn deciding_failure<'a>(group: &Group, parts: &[Subtotal<'a>]) -> Option<&'a CaseResult> {
    let mut failures = parts.iter().filter_map(|part| part.failure);
    match group.accepts {
        Accepts::Always => None,
        Accepts::Any if parts.iter().any(|part| part.failure.is_none()) => None,
        _ if group.takes_worst_failure => {
            failures.min_by_key(|case| WORST_FIRST.iter().position(|worst| *worst == case.verdict))
        }
        _ => failures.next(),
    }
}

fn combined(combine: Combine, points: Vec<f64>) -> f64 {
    let (count, all) = (points.len().max(1), points.into_iter());
    match combine {
        Combine::Sum | Combine::All => all.sum(),
        Combine::Average => all.sum::<f64>() / count as f64,
        Combine::Min => all.reduce(f64::min).unwrap_or(0.0),
        Combine::Max => all.reduce(f64::max).unwrap_or(0.0),
    }
}

fn most(group: &Group) -> Option<f64> {
    group.most.or_else(|| attainable(group))
}

/// The most points that the group's members can earn together, or `None` if a member has no
/// maximum.
fn attainable(group: &Group) -> Option<f64> {
    let most_of = |member: &Member| match member {
        Member::Group(inner) if inner.is_ignored => None,
        Member::Group(inner) => Some(attainable(inner).or(inner.most)),
        Member::Case(_, Worth::UpTo(points) | Worth::Open(Some(points))) => Some(Some(*points)),
        Member::Case(_, Worth::Open(None)) => Some(None),
        Member::Case(..) => Some(Some(0.0)),
    };
    let all: Option<Vec<f64>> = group.members.iter().filter_map(most_of).collect();
    if group.combine == Combine::All { group.most } else { Some(combined(group.combine, all?)) }
}

/// A message for each group whose members' points don't add up to its own.
pub(crate) fn point_mismatches(scheme: &Scheme) -> Vec<String> {
    let mismatch = |group: &Group| {
        let [stated, attainable] = [group.most?, attainable(group)?].map(Points::from);
        let name = if group.name.is_empty() { "all groups" } else { &group.name };
        (stated != attainable && !group.is_ignored && !group.members.is_empty())
            .then(|| format!("the points of {name} add up to {attainable}, not {stated}"))
    };
    let groups = scheme.root.with_descendants().into_iter().filter(|_| scheme.is_scored);
    groups.filter_map(mismatch).collect()
}

impl Assessment<'_> {
    pub(crate) fn points_of(&self, group: &Group) -> Points {
        self.groups.get(group.name.as_str()).copied().unwrap_or(0.0.into())
    }

    /// Whether no submission could score better.
    pub(crate) fn is_best(&self, scheme: &Scheme) -> bool {
        let best = if scheme.is_least_best { scheme.root.least } else { most(&scheme.root) };
        best.map(Points::from) == Some(self.score.total.points)
    }

    /// Says which group's points lie outside its stated bounds, if one's do.
    pub(crate) fn out_of_bounds(&self, scheme: &Scheme) -> Option<String> {
        scheme.root.with_descendants().into_iter().find_map(|group| {
            let points = *self.groups.get(group.name.as_str())?;
            let below = group.least.map(Points::from).filter(|least| points < *least);
            let bound = below.or(group.most.map(Points::from).filter(|most| points > *most))?;
            let name = if group.name.is_empty() { "all" } else { &group.name };
            Some(format!("it scores {points} in {name}, which passes the bound of {bound}"))
        })
    }
}

#[cfg(test)]
mod tests;
