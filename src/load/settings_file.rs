//! The format of `judge.toml`. Editors show the comments on its keys, through the published schema.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::generation::GenerateTable;
use super::groups::GroupTable;
use super::inherited::Inherited;
use super::known_solutions::VerifyTable;
use super::rules::Override;
use super::toml_errors::explain;
use super::toml_values::{Amount, WrittenProgram};
use super::{
    Adjustment, CompareTable, Exclusion, Filter, Interface, LimitsTable, Problem, Programs,
    RuleTable, Sandbox, Scoring, SiteChoice, find,
};
use crate::base::units::MIB;
use crate::base::{
    Allowances, Doubt, Drafted, Error, FileName, LanguageSpecs, NamedFiles, Protocol, Result,
    Rules, Site, files,
};
use crate::inputs::{FaultyPart, FunctionTable, InputTable, Schema};
use crate::toolchain::Builder;

const LARGEST_FILE: u64 = MIB;

/// A `judge.toml` that has only these keys describes no problem of its own. It applies to all the
/// problems below it.
const SHARED_KEYS: [&str; 9] = [
    "problems",
    "exclude",
    "site",
    "allowance",
    "limits",
    "compare",
    "language",
    "sandbox",
    "readable",
];

/// The settings of `judge`. Paths are relative to this file.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Document {
    /// The folders that are problems, as patterns such as "leetcode/*". By default the judge looks for them.
    problems: Option<Vec<String>>,
    /// Patterns of the problems, solutions and cases to leave out.
    exclude: Option<Filter>,
    /// The folder to grade. By default it is `cases`, or else `test`.
    cases: Option<PathBuf>,
    /// The program to grade.
    solution: Option<WrittenProgram>,
    /// The trusted solution, which gives the expected outputs.
    reference: Option<WrittenProgram>,
    /// A program that gets a failing input on stdin. What it prints is shown with the failure.
    explain: Option<WrittenProgram>,
    /// A program that prints an input, given a seed.
    generator: Option<WrittenProgram>,
    /// A program that says whether an input is valid.
    validator: Option<WrittenProgram>,
    /// A program that decides whether an answer is right, in place of a comparison.
    checker: Option<WrittenProgram>,
    /// A program that talks with the solution while it runs.
    interactor: Option<WrittenProgram>,
    /// The file that a solution reads in place of stdin.
    input_file: Option<FileName>,
    /// The file that a solution writes in place of stdout.
    output_file: Option<FileName>,
    /// Lets a solution use stdin and stdout in place of the named files.
    #[serde(default)]
    allow_stdio: bool,
    /// Whether solutions are built and run in the sandbox.
    sandbox: Option<bool>,
    /// What a solution in the sandbox may read, besides the system and its toolchain.
    #[serde(default)]
    readable: Vec<PathBuf>,
    /// Files that are copied into a solution's folder, such as a header.
    #[serde(default)]
    provided: Vec<PathBuf>,
    /// The solutions whose results `judge verify` checks.
    #[serde(default)]
    verify: VerifyTable,
    /// How checkers, interactors and validators are called, and how they answer.
    #[serde(default)]
    protocol: Protocol,
    /// The site whose way of judging applies, such as "codeforces".
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    site: Option<&'static Site>,
    /// What a language, or "all", gets in place of the limits. It wins over the site's.
    #[serde(default)]
    #[cfg_attr(test, schemars(skip_serializing_if = "Allowances::is_empty"))]
    allowance: Allowances,
    /// What a solution may use on each case.
    #[serde(default)]
    limits: LimitsTable,
    /// How an output is compared with the expected one.
    #[serde(default)]
    compare: CompareTable,
    /// Other limits or another comparison for some cases.
    #[serde(default, rename = "override")]
    overrides: Vec<Override>,
    /// Adds a language, or changes how one is built and run.
    #[serde(default)]
    language: LanguageSpecs,
    /// The function that a solution defines.
    #[cfg_attr(test, schemars(with = "Option<FunctionTable>"))]
    function: Option<Spanned<FunctionTable>>,
    /// The parameters of the function, or the parts of a program's stdin.
    #[cfg_attr(test, schemars(with = "Vec<InputTable>"))]
    #[serde(default)]
    input: Vec<Spanned<InputTable>>,
    /// Conditions that every input keeps, such as "n * m <= 10^5".
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    #[serde(default)]
    assume: Vec<Spanned<String>>,
    /// Makes the declared inputs guide a search without being enforced.
    #[serde(default)]
    drafted: bool,
    /// What the drafted inputs leave in doubt. It counts only beside `drafted = true`.
    #[serde(default)]
    doubt: Vec<Doubt>,
    /// Subtasks, each with its own points or bounds.
    #[cfg_attr(test, schemars(with = "Vec<GroupTable>"))]
    #[serde(default)]
    group: Vec<Spanned<GroupTable>>,
    /// The total that the points of all groups must come to.
    points: Option<Amount>,
    /// What the checker gives for a full answer.
    #[cfg_attr(test, schemars(with = "Option<Amount>"))]
    checker_points: Option<Spanned<Amount>>,
    /// The cases that `judge generate` writes.
    #[serde(default)]
    generate: Vec<GenerateTable>,
}

/// Reads a `judge.toml`, along with what it inherits from the nearest one above it.
pub(super) fn read(path: &Path) -> Result<Problem> {
    let bytes = files::clean_bytes(files::read(path, LARGEST_FILE)?)?;
    let above = path.parent().and_then(Path::parent).and_then(find::nearest);
    let outer = above.filter(|other| other != path).map(|path| read(&path)).transpose()?;
    parse_below(&bytes, path, outer.map(|problem| problem.passed_down).unwrap_or_default())
}

#[cfg(test)]
pub(super) fn parse(bytes: &[u8], path: &Path) -> Result<Problem> {
    parse_below(bytes, path, Inherited::default())
}

fn parse_below(bytes: &[u8], path: &Path, inherited: Inherited) -> Result<Problem> {
    let line_of =
        |offset: usize| 1 + memchr::memchr_iter(b'\n', &bytes[..offset.min(bytes.len())]).count();
    let text = str::from_utf8(bytes).map_err(|error| {
        Error::new("the text isn't UTF-8", "save the file as UTF-8")
            .at_line(path, line_of(error.valid_up_to()))
    })?;
    let document: Document = toml::from_str(text).map_err(|error| {
        let line = line_of(error.span().map_or(0, |span| span.start));
        let is_valid = |text: &str| toml::from_str::<Document>(text).is_ok();
        explain(error.message(), text.lines().nth(line - 1).unwrap_or(""), is_valid)
            .at_line(path, line)
    })?;

    let folder = path.parent().unwrap_or(path).to_path_buf();
    let locate = |relative: &Path| files::absolute(&folder.join(relative));
    let spec = |program: Option<WrittenProgram>| Some(program?.spec(&folder));
    let refuse = |start: usize| {
        move |cause| Error::new(cause, "correct the declaration").at_line(path, line_of(start))
    };
    let inputs = document.input.iter().map(|table| table.get_ref().clone()).collect();
    let assume = document.assume.iter().map(|rule| rule.get_ref().clone()).collect();
    let mut schema =
        Schema::declare(inputs, assume).map_err(|(faulty_part, cause)| match faulty_part {
            FaultyPart::Input(index) => refuse(document.input[index].span().start)(cause),
            FaultyPart::Assumption(index) => refuse(document.assume[index].span().start)(cause),
        })?;
    if let Some(table) = document.function {
        let refuse = refuse(table.span().start);
        schema.declare_function(table.into_inner()).map_err(refuse)?;
    }
    let drafted = document.drafted.then(|| {
        schema.mark_as_from_statement();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Drafted { doubts: [document.doubt, Doubt::in_comments(text, &name)].concat() }
    });
    let mut groups = Vec::new();
    for table in document.group {
        let line = line_of(table.span().start);
        let group = table.into_inner().settings(&groups, &schema);
        groups.push(
            group.map_err(|cause| Error::new(cause, "correct the group").at_line(path, line))?,
        );
    }
    if let Some(zero) = document.checker_points.as_ref().filter(|amount| amount.get_ref().0 == 0.0)
    {
        let error =
            Error::new("`checker_points` is 0", "give what the checker gives for a full answer");
        return Err(error.at_line(path, line_of(zero.span().start)));
    }
    let keys: BTreeMap<String, IgnoredAny> = toml::from_str(text).unwrap_or_default();
    let is_shared = keys.keys().all(|key| SHARED_KEYS.contains(&key.as_str()));
    let mut languages = document.language;
    languages
        .values_mut()
        .flat_map(|language| &mut language.include)
        .for_each(|path| *path = locate(path));
    let is_top = is_shared || document.problems.is_some() || document.exclude.is_some();
    let own = Inherited {
        rules: vec![Adjustment::of(document.limits, document.compare)],
        site_choice: SiteChoice::stated(document.site, document.allowance),
        languages,
        sandbox: document.sandbox,
        readable: document.readable.iter().map(|path| locate(path)).collect(),
        excluded: Vec::from_iter(
            document.exclude.map(|filter| Exclusion { filter, from: vec![folder.clone()] }),
        ),
    };
    let whole = own.over(inherited.clone());
    let (rules, builder) = (whole.applied_to(Rules::default()), Builder::new(&whole.languages));
    Ok(Problem {
        file: Some(path.into()),
        cases: document.cases.as_deref().map(locate),
        programs: Programs {
            solution: spec(document.solution),
            reference: spec(document.reference),
            explain: spec(document.explain),
            generator: spec(document.generator),
            validators: spec(document.validator).into_iter().collect(),
            checkers: spec(document.checker).into_iter().collect(),
            interactor: spec(document.interactor),
            protocol: document.protocol,
        },
        inferences: drafted.iter().flat_map(Drafted::inferences).collect(),
        interface: Interface {
            schema,
            drafted,
            named_files: NamedFiles {
                input: document.input_file,
                output: document.output_file,
                allow_stdio: document.allow_stdio,
            },
            ..Interface::default()
        },
        rules: RuleTable {
            overrides: document.overrides.into_iter().flat_map(Override::adjustments).collect(),
            ..rules.into()
        },
        scoring: Scoring {
            groups,
            total_points: document.points.map(|points| points.0),
            checker_points: document.checker_points.map(|points| points.get_ref().0),
            ..Scoring::default()
        },
        sandbox: Sandbox {
            provided: document.provided.iter().map(|path| locate(path)).collect(),
            is_wanted: whole.sandbox,
            readable: whole.readable.clone(),
        },
        builder: builder.map_err(|error| error.at(path))?,
        site_choice: whole.site_choice.clone(),
        excluded: whole.excluded.clone(),
        is_declared: !is_shared,
        listed: document.problems,
        passed_down: match is_top {
            false => inherited,
            true if is_shared => whole,
            true => whole.without_comparison(),
        },
        generate: document.generate,
        verify: document.verify,
        folder,
        ..Problem::default()
    })
}
