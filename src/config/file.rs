//! The format of `judge.toml`.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use super::generation::GenerateTable;
use super::groups::GroupTable;
use super::known::VerifyTable;
use super::written::{Amount, WrittenProgram};
use super::{Filter, Settings};
use crate::files;
use crate::model::units::{MIB, Size, Time, Tolerance};
use crate::model::{
    AnyOrder, Drafted, Error, FileName, LanguageSpecs, Mode, NamedFiles, Protocol, Result, Rules,
    SeveralAnswers, text,
};
use crate::schema::{Culprit, FunctionTable, InputTable, Schema};

const LARGEST_FILE: u64 = MIB;

/// People often write these at the top of the file.
const LIMITS_KEYS: &str = "time memory output";
const COMPARE_KEYS: &str = "mode tolerance ignore_case any_order several_answers allow_prompts";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    cases: Option<PathBuf>,
    solution: Option<WrittenProgram>,
    reference: Option<WrittenProgram>,
    explain: Option<WrittenProgram>,
    generator: Option<WrittenProgram>,
    validator: Option<WrittenProgram>,
    checker: Option<WrittenProgram>,
    interactor: Option<WrittenProgram>,
    input_file: Option<FileName>,
    output_file: Option<FileName>,
    #[serde(default)]
    allow_stdio: bool,
    sandbox: Option<bool>,
    #[serde(default)]
    readable: Vec<PathBuf>,
    #[serde(default)]
    provided: Vec<PathBuf>,
    #[serde(default)]
    verify: VerifyTable,
    #[serde(default)]
    protocol: Protocol,
    #[serde(default)]
    limits: LimitsTable,
    #[serde(default)]
    compare: CompareTable,
    #[serde(default, rename = "override")]
    overrides: Vec<Override>,
    #[serde(default)]
    language: LanguageSpecs,
    function: Option<Spanned<FunctionTable>>,
    #[serde(default)]
    input: Vec<Spanned<InputTable>>,
    #[serde(default)]
    assume: Vec<Spanned<String>>,
    #[serde(default)]
    drafted: bool,
    #[serde(default)]
    group: Vec<Spanned<GroupTable>>,
    points: Option<Amount>,
    checker_points: Option<Spanned<Amount>>,
    #[serde(default)]
    generate: Vec<GenerateTable>,
}

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of limits")]
pub(crate) struct LimitsTable {
    pub time: Option<Time>,
    pub memory: Option<Size>,
    pub output: Option<Size>,
}

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a table, such as [compare] with mode = \"tokens\" under it"
)]
pub(crate) struct CompareTable {
    pub mode: Option<Mode>,
    pub tolerance: Option<Tolerance>,
    pub ignore_case: Option<bool>,
    pub any_order: Option<AnyOrder>,
    pub several_answers: Option<SeveralAnswers>,
    pub allow_prompts: Option<bool>,
}

/// Other limits or another comparison for some cases. The keys may stand directly in this table, or in
/// `limits` and `compare`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Override {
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
    fn adjustments(self) -> [(Filter, Adjustment); 2] {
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

pub(super) fn read(path: &Path) -> Result<Settings> {
    parse(&files::clean_bytes(files::read(path, LARGEST_FILE)?)?, path)
}

pub(super) fn parse(bytes: &[u8], path: &Path) -> Result<Settings> {
    let line_of =
        |offset: usize| 1 + memchr::memchr_iter(b'\n', &bytes[..offset.min(bytes.len())]).count();
    let text = str::from_utf8(bytes).map_err(|error| {
        Error::new("the text isn't UTF-8", "save the file as UTF-8")
            .at_line(path, line_of(error.valid_up_to()))
    })?;
    let document: Document = toml::from_str(text).map_err(|error| {
        explain(error.message()).at_line(path, line_of(error.span().map_or(0, |span| span.start)))
    })?;

    let folder = path.parent().unwrap_or(path).to_path_buf();
    let locate = |relative: &Path| files::absolute(&folder.join(relative));
    let spec = |program: Option<WrittenProgram>| Some(program?.spec(&folder));
    let refuse = |start: usize| {
        move |cause| Error::new(cause, "correct the declaration").at_line(path, line_of(start))
    };
    let inputs = document.input.iter().map(|table| table.get_ref().clone()).collect();
    let assume = document.assume.iter().map(|rule| rule.get_ref().clone()).collect();
    let mut schema = Schema::declare(inputs, assume).map_err(|(culprit, cause)| match culprit {
        Culprit::Input(index) => refuse(document.input[index].span().start)(cause),
        Culprit::Assumption(index) => refuse(document.assume[index].span().start)(cause),
    })?;
    if let Some(table) = document.function {
        let refuse = refuse(table.span().start);
        schema.declare_function(table.into_inner()).map_err(refuse)?;
    }
    if document.drafted {
        schema.mark_as_drafted();
    }
    let mut groups = Vec::new();
    for table in document.group {
        let line = line_of(table.span().start);
        let group = table.into_inner().settings(&groups, &schema);
        groups.push(
            group.map_err(|cause| Error::new(cause, "correct the group").at_line(path, line))?,
        );
    }
    if let Some(zero) = document.checker_points.as_ref().filter(|own| own.get_ref().0 == 0.0) {
        let error =
            Error::new("`checker_points` is 0", "give what the checker gives for a full answer");
        return Err(error.at_line(path, line_of(zero.span().start)));
    }
    Ok(Settings {
        groups,
        total_points: document.points.map(|points| points.0),
        checker_points: document.checker_points.map(|points| points.get_ref().0),
        generate: document.generate,
        file: Some(path.into()),
        cases: document.cases.as_deref().map(locate),
        solution: spec(document.solution),
        reference: spec(document.reference),
        explain: spec(document.explain),
        generator: spec(document.generator),
        validators: spec(document.validator).into_iter().collect(),
        validates_on_use: true,
        checkers: spec(document.checker).into_iter().collect(),
        interactor: spec(document.interactor),
        named_files: NamedFiles {
            input: document.input_file,
            output: document.output_file,
            allow_stdio: document.allow_stdio,
        },
        sandbox: document.sandbox,
        readable: document.readable.iter().map(|path| locate(path)).collect(),
        provided: document.provided.iter().map(|path| locate(path)).collect(),
        verify: document.verify,
        package: None,
        protocol: document.protocol,
        languages: document.language,
        schema,
        drafted: document.drafted.then(|| Drafted::from_comments(text)),
        style: None,
        rules: Adjustment { limits: document.limits, compare: document.compare }
            .apply(Rules::default()),
        overrides: document.overrides.into_iter().flat_map(Override::adjustments).collect(),
        flags: Adjustment::default(),
        folder,
    })
}

/// serde words it as "unknown field `x`, expected one of `a`, `b`".
fn explain(message: &str) -> Error {
    let what = [("unknown field", "key"), ("unknown variant", "value")]
        .into_iter()
        .find(|(start, _)| message.starts_with(start));
    let names: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    let (Some((_, what)), [unknown, known @ ..]) = (what, &names[..]) else {
        return Error::new(message, "correct that line");
    };
    let tables = [("limits", LIMITS_KEYS), ("compare", COMPARE_KEYS)];
    let home =
        tables.iter().find(|(_, keys)| what == "key" && keys.split(' ').any(|key| key == *unknown));
    let next_step = match (home, text::closest(unknown, known.iter().copied())) {
        (Some((table, _)), _) => format!("put it under [{table}]"),
        (_, Some(close)) => format!("did you mean `{close}`? Known here: {}", known.join(", ")),
        _ => format!("use one of these here: {}", known.join(", ")),
    };
    Error::new(format!("unknown {what} `{unknown}`"), next_step)
}
