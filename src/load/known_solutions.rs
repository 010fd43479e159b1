//! The `[verify]` table of `judge.toml`: the solutions whose results are known.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use toml::Value;

use super::expectation::{ANY, Expectation, FAILURES, Requirement, WantedScore};
use super::pattern::{Kind, expand};
use super::{Filter, GroupSettings, Problem, groups};
use crate::base::{Error, ProgramKind, ProgramSpec, Protocol, Result, Verdict, Wanted, text};

/// The solutions whose results are known. Files are given as patterns, as in a shell.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(super) struct VerifyTable {
    /// Solutions that must pass every case.
    accepted: Vec<String>,
    /// Solutions that must fail some case.
    rejected: Vec<String>,
    /// Solutions whose results are stated more exactly.
    solution: Vec<SolutionTable>,
}

#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct SolutionTable {
    /// The solution's file, or a pattern for several.
    file: String,
    /// The verdict that it must get, or a list of verdicts.
    #[cfg_attr(test, schemars(with = "Option<super::toml_values::OneOrMany<String>>"))]
    verdict: Option<WantedResult>,
    /// The score that it must get, or a [min, max] pair.
    #[cfg_attr(test, schemars(with = "Option<super::toml_values::OneOrMany<f64>>"))]
    score: Option<WantedResult>,
    /// A verdict or a score for each group that is named.
    #[cfg_attr(test, schemars(with = "BTreeMap<String, serde_json::Value>"))]
    #[serde(default)]
    groups: BTreeMap<String, WantedResult>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "Value")]
enum WantedResult {
    Verdicts(Vec<Verdict>),
    /// The least and the most points.
    Points([f64; 2]),
}

impl TryFrom<Value> for WantedResult {
    type Error = &'static str;

    fn try_from(written: Value) -> std::result::Result<Self, Self::Error> {
        let items = written.as_array().map_or(std::slice::from_ref(&written), Vec::as_slice);
        let number =
            |item: &Value| item.as_float().or(item.as_integer().map(|number| number as f64));
        let verdict = |item: &Value| {
            let word = item.as_str()?;
            ANY.into_iter().find(|verdict| verdict.to_string().eq_ignore_ascii_case(word))
        };
        let verdicts = items.iter().map(verdict).collect::<Option<Vec<_>>>();
        match (items.iter().map(number).collect::<Option<Vec<_>>>().as_deref(), verdicts) {
            (Some(&[points]), _) if points.is_finite() => Ok(Self::Points([points; 2])),
            (Some(&[least, most]), _) if least <= most => Ok(Self::Points([least, most])),
            (None, Some(verdicts)) => Ok(Self::Verdicts(verdicts)),
            _ => Err(
                "expected a verdict (AC, WA, TLE, MLE, OLE or RE) or a list of them, or else a score or a [min, max] pair of scores",
            ),
        }
    }
}

impl Problem {
    /// The solutions whose results are known.
    pub(crate) fn expectations(&self) -> Result<Vec<Expectation>> {
        match self.package() {
            Some(package) => Ok(package.submissions.clone()),
            None => self
                .listed_solutions()
                .map_err(|error| error.at_unless_placed(self.settings_place())),
        }
    }

    fn listed_solutions(&self) -> Result<Vec<Expectation>> {
        let mut found: Vec<Expectation> = Vec::new();
        let kinds = [
            (&self.verify.accepted, Wanted::Accepted, Requirement::of(&[Verdict::Ac])),
            (&self.verify.rejected, Wanted::AnyFailure, Requirement::new(&ANY, &FAILURES)),
        ];
        for (patterns, wanted, requirement) in kinds {
            for pattern in patterns {
                for path in expand(&self.folder, pattern, Kind::Solution)? {
                    let known = self.entry(&mut found, &path);
                    if known.requirements.is_empty() {
                        known.requirements.push(requirement.clone());
                    } else if known.wanted() != wanted {
                        let next_step = "correct [verify] in the settings";
                        return Err(
                            Error::new("listed as both accepted and rejected", next_step).at(&path)
                        );
                    }
                }
            }
        }
        for table in &self.verify.solution {
            for path in expand(&self.folder, &table.file, Kind::Solution)? {
                self.add_requirements(table, self.entry(&mut found, &path)).map_err(|cause| {
                    Error::new(
                        format!("the [[verify.solution]] for `{}` {cause}", table.file),
                        "correct that table in the settings",
                    )
                })?;
            }
        }
        Ok(found)
    }

    /// The requirements that this solution can meet only by failing a case. They come from its
    /// wanted verdicts, and from wanted scores that are below the full points.
    pub(crate) fn failures_wanted(&self, known: &Expectation) -> Vec<Requirement> {
        let mut all: Vec<Requirement> = known.requirements.clone();
        all.retain(|rule| !rule.required.contains(&Verdict::Ac));
        // In the Kattis protocol, an answer may lose points and pass all the same.
        let may_pass = self.programs.protocol == Protocol::Kattis;
        for WantedScore { groups: named, range } in known.scores.iter().filter(|_| !may_pass) {
            let is_meant = |group: &&GroupSettings| {
                named.as_ref().is_none_or(|own_name| own_name.matches_itself(&group.name))
            };
            let meant: Vec<&GroupSettings> = self.scoring.groups.iter().filter(is_meant).collect();
            if range[1] < meant.iter().filter_map(|group| group.points).sum() {
                let only = meant.first().filter(|_| named.is_some());
                let (group, scope) =
                    only.map(|group| (group.name.clone(), group.filter.clone())).unzip();
                let is_new = all.iter().all(|rule| group.is_some() && rule.group != group);
                all.extend(is_new.then(|| Requirement {
                    scope,
                    group,
                    ..Requirement::new(&ANY, &FAILURES)
                }));
            }
        }
        all
    }

    fn entry<'a>(&self, found: &'a mut Vec<Expectation>, path: &Path) -> &'a mut Expectation {
        let at = found
            .iter()
            .position(|expectation| expectation.program.path() == Some(path))
            .unwrap_or_else(|| {
                let name = path.strip_prefix(&self.folder).unwrap_or(path).to_string_lossy().into();
                let program = ProgramSpec::new(ProgramKind::File(path.into()), &self.folder);
                found.push(Expectation::new(name, program, Vec::new()));
                found.len() - 1
            });
        &mut found[at]
    }

    fn add_requirements(
        &self,
        table: &SolutionTable,
        known: &mut Expectation,
    ) -> std::result::Result<(), String> {
        if matches!(table.verdict, Some(WantedResult::Points(_)))
            || matches!(table.score, Some(WantedResult::Verdicts(_)))
        {
            return Err("has a score as its `verdict`, or a verdict as its `score`".into());
        }
        let whole = table.verdict.iter().chain(&table.score).map(|wanted| Ok((None, wanted)));
        let by_group = table.groups.iter().map(|(name, wanted)| {
            let group = self.scoring.groups.iter().find(|group| group.name == *name);
            match group {
                None if !self.scoring.groups.is_empty() => {
                    let meant = text::suggestion(
                        name,
                        self.scoring.groups.iter().map(|group| &*group.name),
                    );
                    Err(format!("names `{name}`, which is no [[group]]{meant}"))
                }
                // Without groups in the settings, each folder of cases counts as a group.
                None => Ok((Some((name, Filter::of_names([name.clone()]))), wanted)),
                Some(group) => Ok((Some((name, group.filter.clone())), wanted)),
            }
        });
        let all_wanted = whole.chain(by_group).collect::<std::result::Result<Vec<_>, _>>()?;
        if all_wanted.is_empty() {
            return Err("has no `verdict`, `score` or `groups`".into());
        }
        for (group, wanted) in all_wanted {
            let (group, scope) = group.map(|(name, filter)| (name.clone(), filter)).unzip();
            match wanted {
                // The first requirement is the one that the report shows as wanted.
                WantedResult::Verdicts(verdicts) if scope.is_none() => {
                    known.requirements.insert(0, Requirement::of(verdicts))
                }
                WantedResult::Verdicts(verdicts) => known.requirements.push(Requirement {
                    scope,
                    group,
                    ..Requirement::of(verdicts)
                }),
                WantedResult::Points(range) if groups::have_points(&self.scoring.groups) => {
                    let groups = group.map(|name| Filter::of_names([name]));
                    known.scores.push(WantedScore { groups, range: *range });
                }
                WantedResult::Points(_) => {
                    return Err("wants a score, but no [[group]] has points".into());
                }
            }
        }
        Ok(())
    }
}
