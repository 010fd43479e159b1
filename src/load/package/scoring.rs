//! An ICPC package's folders of cases as a tree of groups, by the legacy rules or those of 2025-09.

use std::path::Path;

use super::data::GROUP_FILE;
use super::yaml::Yaml;
use crate::base::{Accepts, Combine, Group, Member, Result, Scheme, Worth, groups_of};

#[derive(Debug, Clone)]
pub(super) struct FolderScoring {
    /// The YAML files under `data/`, each with the name of its group.
    pub files: Vec<(String, Yaml)>,
    pub is_legacy: bool,
    /// For a legacy package: the output validator scores every case.
    pub has_custom_score: bool,
    pub is_least_best: bool,
}

impl FolderScoring {
    pub(super) fn scheme(&self, case_names: &[&str], is_scored: bool) -> Result<Scheme> {
        let mut root = match (self.is_legacy, is_scored) {
            (true, _) => self.legacy_group("", case_names, is_scored)?,
            (_, true) => self.whole(case_names)?,
            _ => Group { members: cases(case_names, Worth::Nothing), ..Group::default() },
        };
        if is_scored {
            list_the_subtasks(&mut root);
        }
        let Self { is_legacy, is_least_best, .. } = *self;
        Ok(Scheme {
            root,
            is_scored,
            needs_acceptance: is_legacy,
            has_loose_bounds: is_legacy,
            is_least_best,
        })
    }

    fn own_file(&self, group: &str) -> Option<&Yaml> {
        self.files.iter().rfind(|(name, _)| name == group).map(|(_, yaml)| yaml)
    }

    /// The file of the nearest group, from this one up, that has the key.
    fn inherited(&self, group: &str, key: &str) -> Option<&Yaml> {
        let mut above =
            Path::new(group).ancestors().filter_map(|name| self.own_file(name.to_str()?));
        above.find(|yaml| yaml.has(key))
    }

    fn legacy_group(&self, name: &str, case_names: &[&str], is_scored: bool) -> Result<Group> {
        let file = |key: &str| self.inherited(name, key);
        let number = |key: &str| file(key).map_or(Ok(None), |yaml| yaml.number(key));
        let mut group = Group {
            name: name.into(),
            takes_worst_failure: true,
            stops: file("on_reject").is_none_or(|yaml| yaml.text("on_reject") != Some("continue")),
            failure_points: number("reject_score")?.unwrap_or(0.0),
            ..Group::default()
        };
        // An inherited range is ignored unless the validator gives the scores, because it says
        // little about a group whose own points are known.
        let is_telling = |yaml: &&Yaml| {
            self.has_custom_score
                || self.own_file(name).is_some_and(|node| node.path() == yaml.path())
        };
        if let Some(yaml) = file("range").filter(is_telling) {
            let Some(&[least, most]) = yaml.numbers("range")?.as_deref() else {
                return Err(yaml.refuse("`range` is not two numbers".into()));
            };
            [group.least, group.most] = [least, most].map(|end| end.is_finite().then_some(end));
        }
        let flags =
            file("grader_flags").and_then(|yaml| yaml.words("grader_flags")).unwrap_or_default();
        flags.iter().for_each(|flag| apply_flag(flag, &mut group));
        if group.accepts == Accepts::All
            && flags.iter().any(|flag| flag == "accept_if_any_accepted")
        {
            group.accepts = Accepts::Any;
        }
        let worth = match number("accept_score")?.unwrap_or(1.0) {
            _ if !is_scored => Worth::Nothing,
            usual => Worth::Open((!self.has_custom_score).then_some(usual)),
        };
        let ignores_sample = name.is_empty() && flags.iter().any(|flag| flag == "ignore_sample");
        for (inner, own_cases) in members(name, case_names) {
            group.members.push(match inner {
                None => Member::Case(own_cases[0].into(), worth),
                Some(inner) => Member::Group(Group {
                    is_ignored: ignores_sample
                        && inner == "sample"
                        && own_cases.len() < case_names.len(),
                    ..self.legacy_group(inner, own_cases, is_scored)?
                }),
            });
        }
        Ok(group)
    }

    /// The root group of a 2025-09 package, whose samples never count.
    fn whole(&self, case_names: &[&str]) -> Result<Group> {
        let mut root = Group::default();
        for (name, own_cases) in members("", case_names) {
            root.members.push(Member::Group(match name {
                Some("secret") => self.group("secret", own_cases)?,
                other => Group {
                    name: other.unwrap_or_default().into(),
                    members: cases(own_cases, Worth::Nothing),
                    is_ignored: true,
                    ..Group::default()
                },
            }));
        }
        let groups = root.with_descendants();
        for group in &groups {
            // A package may have no samples, and then they can't fail.
            let is_unknown = |name: &&String| {
                *name != "sample" && groups.iter().all(|group| group.name != **name)
            };
            if let (Some(unknown), Some(yaml)) =
                (group.requires.iter().find(is_unknown), self.own_file(&group.name))
            {
                return Err(yaml.refuse(format!(
                    "`require_pass` names `{unknown}`, which is no group with cases"
                )));
            }
        }
        if groups.iter().all(|group| group.name != "sample") {
            root.members.insert(
                0,
                Member::Group(Group {
                    name: "sample".into(),
                    is_ignored: true,
                    ..Group::default()
                }),
            );
        }
        Ok(root)
    }

    fn group(&self, name: &str, case_names: &[&str]) -> Result<Group> {
        let (file, is_secret) = (self.own_file(name), name == "secret");
        let combine = match file.and_then(|yaml| Some((yaml, yaml.text("score_aggregation")?))) {
            None if is_secret => Combine::Sum,
            None | Some((_, "pass-fail")) => Combine::All,
            Some((_, "sum")) => Combine::Sum,
            Some((_, "min")) => Combine::Min,
            Some((yaml, other)) => {
                return Err(yaml.refuse(format!(
                    "`score_aggregation` is `{other}`, not pass-fail, sum or min"
                )));
            }
        };
        let most = match file.filter(|yaml| yaml.has("max_score")) {
            Some(yaml) if yaml.text("max_score") == Some("unbounded") => None,
            Some(yaml) => yaml.number("max_score")?,
            None => is_secret.then_some(100.0),
        };
        let worth = match (combine, most, file) {
            (Combine::All, None, Some(yaml)) => {
                return Err(yaml.refuse("a pass-fail group needs a `max_score`".into()));
            }
            (Combine::All, ..) => Worth::PassOrFail,
            (Combine::Sum, Some(most), _) => Worth::UpTo(most / case_names.len() as f64),
            (_, most, _) => most.map_or(Worth::Open(None), Worth::UpTo),
        };
        let requires = file.and_then(|yaml| yaml.words("require_pass")).unwrap_or_default();
        let mut group = Group {
            name: name.into(),
            combine,
            least: Some(0.0),
            most,
            requires,
            ..Group::default()
        };
        let is_group = |inner: &str| {
            is_secret && self.own_file(inner).is_some_and(|node| node.path().ends_with(GROUP_FILE))
        };
        let parts = members(name, case_names);
        if !parts.iter().any(|(inner, _)| inner.is_some_and(is_group)) {
            return Ok(Group { members: cases(case_names, worth), ..group });
        }
        // Cases that lie beside the groups are left out of the scheme, and reports name them as
        // belonging to no group.
        for (inner, own_cases) in parts {
            if let Some(inner) = inner.filter(|inner| is_group(inner)) {
                group.members.push(Member::Group(self.group(inner, own_cases)?));
            }
        }
        Ok(group)
    }
}

/// An unknown flag is ignored, as it is by problemtools.
fn apply_flag(flag: &str, group: &mut Group) {
    match flag {
        "sum" => group.combine = Combine::Sum,
        "avg" => group.combine = Combine::Average,
        "min" => group.combine = Combine::Min,
        "max" => group.combine = Combine::Max,
        "always_accept" => group.accepts = Accepts::Always,
        "worst_error" | "no_errors" | "first_error" => {
            (group.accepts, group.takes_worst_failure) = (Accepts::All, flag != "first_error")
        }
        _ => {}
    }
}

fn cases(names: &[&str], worth: Worth) -> Vec<Member> {
    names.iter().map(|name| Member::Case(name.to_string(), worth)).collect()
}

/// Splits a group's cases into its members. A case directly in the group comes alone and without a
/// name, and the cases of a subfolder come together under that folder's name.
fn members<'a>(group: &str, case_names: &'a [&'a str]) -> Vec<(Option<&'a str>, &'a [&'a str])> {
    let folder = |case: &'a str| groups_of(case).find(|inner| inner.len() > group.len());
    let parts = case_names.chunk_by(|a, b| folder(a).is_some() && folder(a) == folder(b));
    parts.map(|part| (folder(part[0]), part)).collect()
}

/// Marks the groups that get a row in a report. These are the groups inside `secret`, or else the
/// top groups that are worth points.
fn list_the_subtasks(root: &mut Group) {
    fn inner(group: &mut Group) -> impl Iterator<Item = &mut Group> {
        group.members.iter_mut().filter_map(|member| match member {
            Member::Group(inner) if !inner.is_ignored => Some(inner),
            _ => None,
        })
    }
    for top in inner(root) {
        let subtasks = inner(top).map(|subtask| subtask.is_listed = true).count();
        top.is_listed = subtasks == 0
            && top.most != Some(0.0)
            && top.cases().any(|(_, worth)| worth != Worth::Open(Some(0.0)));
    }
}
