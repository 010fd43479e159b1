//! Loads a problem that has no declaration in a `judge.toml`, from a statement or from a function's
//! signature.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::cases::{self, Case, Files};
use super::statement::{self, Depth, Example, Sources, Statement};
use super::{Interface, Origin, Policy, Problem, Request, RuleTable, Rulebook, SiteChoice};
use crate::base::{
    AnyOrder, Error, Event, Evidence, Listener, ProgramSpec, Result, Rules, Style, files, text,
};
use crate::inputs::{Call, python};

pub(super) const EXTENSIONS: [&str; 5] = ["md", "markdown", "html", "htm", "txt"];
const STDIN: &str = "-";

/// The types of a function's inputs are inferred from at most this many cases.
const MOST_SAMPLES: usize = 50;
const LARGEST_SAMPLE: u64 = 1 << 20;

/// The path that is a statement, if one is.
pub(super) fn statement_among(paths: &[PathBuf]) -> Result<Option<&Path>> {
    let is_statement = |path: &&PathBuf| {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_case = || {
            let cases = cases::discover_or_none(&[files::absolute(path)]);
            // An input may lack its expected file, and a statement may have "input" in its name.
            let is_lone_input = || {
                extension == "txt"
                    && cases::may_be_case(Path::new(path.file_name().unwrap_or_default()))
                    && !is_readable_statement(path)
            };
            cases.iter().any(|case| case.expected_file().is_some()) || is_lone_input()
        };
        *path == Path::new(STDIN)
            || EXTENSIONS.contains(&&*extension) && path.is_file() && !is_case()
    };
    match paths.iter().find(is_statement) {
        Some(path) if paths.len() > 1 => Err(Error::new(
            "not a case file, and a statement is graded by itself",
            "name it alone, with the solution after -s",
        )
        .at(path)),
        found => Ok(found.map(PathBuf::as_path)),
    }
}

pub(super) fn is_readable_statement(path: &Path) -> bool {
    files::read(path, statement::LARGEST)
        .is_ok_and(|bytes| statement::has_examples(&files::decode_text(bytes)))
}

fn sources(solution: Option<&ProgramSpec>, style: Option<Style>, problem: &Problem) -> Sources {
    let Problem { programs, builder, .. } = problem;
    let offered =
        solution.into_iter().chain(&programs.reference).map(|spec| builder.signatures(spec));
    let is_bare = || solution.is_some_and(|spec| builder.is_bare_function(spec));
    let is_function = style.map_or_else(is_bare, |style| style == Style::Function);
    let stated = problem.rules.flags.settings();
    Sources { offered: offered.collect(), is_function, stated, ..Sources::default() }
}

pub(super) fn load(statement: &Path, request: &Request, policy: Policy) -> Result<Problem> {
    let path = files::absolute(statement);
    let depth = if policy == Policy::Search { Depth::Rules } else { Depth::Types };
    let beside = request.beside_statement(&path, policy)?;
    let (read, site_choice) = read_with_site(statement, &beside, depth)?;
    let Statement { schema, drafted, rules, examples, inferences, settings, notes, undrafted } =
        read;
    if let Some(error) = undrafted.filter(|_| beside.programs.generator.is_none()) {
        return Err(error);
    }
    Ok(Problem {
        origin: Origin::Statement { examples: as_cases(examples, statement), settings, notes },
        interface: Interface { schema, drafted, ..beside.interface },
        rules: RuleTable { base: rules, ..beside.rules },
        inferences,
        site_choice,
        ..beside
    })
}

pub(crate) fn read_statement(path: &Path, beside: &Problem, depth: Depth) -> Result<Statement> {
    Ok(read_with_site(path, beside, depth)?.0)
}

fn read_with_site(path: &Path, beside: &Problem, depth: Depth) -> Result<(Statement, SiteChoice)> {
    // Stdin can be read only once, and `--watch` asks again.
    static PIPED: OnceLock<Result<Vec<u8>>> = OnceLock::new();
    let read_stdin = || {
        if std::io::stdin().is_terminal() {
            eprintln!("Paste the statement, then press Ctrl-D on an empty line.");
        }
        Ok(files::read_stream(std::io::stdin(), Path::new("stdin"), statement::LARGEST)?
            .to_vec()?)
    };
    let (bytes, name) = match path == Path::new(STDIN) {
        true => (PIPED.get_or_init(read_stdin).clone()?, Path::new("stdin")),
        false => (files::read(path, statement::LARGEST)?, path),
    };
    let text = files::decode_text(files::clean_bytes(bytes)?);
    let sources = sources(beside.programs.solution.as_ref(), beside.interface.style, beside);
    let rules = beside.passed_down.applied_to(Rules::default());
    let sources = Sources { statement: text::path(name), rules, ..sources };
    let mut read = statement::read(&text, &sources, depth).map_err(|error| error.at(name))?;
    let is_function = read.schema.function.is_some();
    let site_choice =
        beside.site_choice.clone().over_statement(&text, &sources.statement, is_function);
    let parts = [site_choice.settings(), read.settings];
    read.settings = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n");
    Ok((read, site_choice))
}

fn as_cases(examples: Vec<Example>, statement: &Path) -> Vec<Case> {
    let file =
        if statement == Path::new(STDIN) { statement.into() } else { files::absolute(statement) };
    let case = |(Example { input, expected }, number)| {
        Case::new(
            format!("example-{number}"),
            Files::Example { statement: file.clone(), input, expected },
        )
    };
    examples.into_iter().zip(1..).map(case).collect()
}

/// If the program to run is a function, and the settings declare none, adds a declaration that is
/// inferred from its signature.
pub(super) fn with_signature(problem: Problem) -> Result<Problem> {
    let (program, style) = match problem.policy {
        Policy::Grade => (problem.programs.solution.clone(), problem.interface.style),
        Policy::Answer => (problem.programs.reference.clone(), None),
        _ => return Ok(problem),
    };
    declared_by(problem, program.as_ref(), style)
}

fn declared_by(
    problem: Problem,
    program: Option<&ProgramSpec>,
    style: Option<Style>,
) -> Result<Problem> {
    let Some(Statement { schema, drafted, inferences, .. }) =
        from_signature(&problem, program, style)?
    else {
        return Ok(problem);
    };
    let interface = Interface { schema, drafted, is_from_signature: true, ..problem.interface };
    Ok(Problem { interface, inferences: [problem.inferences, inferences].concat(), ..problem })
}

fn from_signature(
    problem: &Problem,
    solution: Option<&ProgramSpec>,
    style: Option<Style>,
) -> Result<Option<Statement>> {
    let Problem { programs, interface, builder, paths, .. } = problem;
    let is_declared = !interface.schema.inputs.is_empty();
    if is_declared || problem.package().is_some() || programs.interactor.is_some() {
        return Ok(None);
    }
    let is_bare = solution.is_some_and(|spec| builder.is_bare_function(spec));
    if !style.map_or(is_bare, |style| style == Style::Function) {
        return Ok(None);
    }
    let is_small = |case: &&Case| {
        case.paths()
            .all(|path| path.metadata().is_ok_and(|metadata| metadata.len() <= LARGEST_SAMPLE))
    };
    let text_of =
        |blob: files::Blob| String::from_utf8(files::clean_bytes(blob.to_vec().ok()?).ok()?).ok();
    let example = |case: &Case| {
        Some(Example {
            input: text_of(case.input(false).ok()?)?,
            expected: text_of(case.expected(false).ok()?)?,
        })
    };
    let cases = cases::discover_or_none(paths);
    let read = cases.iter().filter(is_small).filter_map(|case| Some((case.file(), example(case)?)));
    let (files, samples): (Vec<&Path>, Vec<Example>) = read.take(MOST_SAMPLES).unzip();
    let sources = sources(solution, style, problem);
    if cases.is_empty() || sources.offered.first().is_none_or(Vec::is_empty) {
        return Ok(None);
    }
    // Python evaluates a call itself. In other languages, calls of one function give its arguments.
    let called = cases::called_names(&cases);
    if !called.is_empty()
        && (called.len() > 1 || solution.is_some_and(|spec| builder.evaluates_calls(spec)))
    {
        return Ok(None);
    }
    let label = solution.map(ProgramSpec::label).filter(|_| !problem.policy.is_marking());
    let evidence = Evidence::file(label.unwrap_or("the submissions".into()));
    let declare = |samples: &[Example]| statement::declare(samples, &sources, &evidence);
    let as_arguments = |example: &Example| Example {
        input: python::as_arguments(&example.input),
        ..example.clone()
    };
    let has_tuples = !called.is_empty()
        || samples
            .iter()
            .any(|example| text::regex(r"(?:\A|[,\[] ?)\([^()]*,").is_match(&example.input));
    let samples = if has_tuples { samples.iter().map(as_arguments).collect() } else { samples };
    declare(&samples).map(Some).map_err(|error| {
        // The error names the first case that can't be read together with those before it.
        let is_unreadable = |&last: &usize| declare(&samples[..=last]).is_err();
        error.at((0..samples.len()).find(is_unreadable).map_or(&paths[0], |at| files[at]))
    })
}

impl Problem {
    /// Adds a declaration that is inferred from the function in this source. `judge class` uses it
    /// when most students hand in a function.
    pub(crate) fn with_signature_of(
        self,
        source: &ProgramSpec,
        usual_name: String,
    ) -> Result<Self> {
        let style = self.interface.style.or(Some(Style::Function));
        let mut problem = declared_by(self, Some(source), style)?;
        let schema = &mut problem.interface.schema;
        schema.called.extend(schema.function.is_some().then_some(usual_name));
        Ok(problem)
    }

    /// Says what was inferred, where the user might expect something else.
    pub(crate) fn report_inferences(&self, listener: Listener) {
        if let Origin::Statement { notes, .. } = &self.origin {
            let order = Rulebook::new(self).rules().compare.any_order;
            let any_order = (order != AnyOrder::No).then_some("the answer may be in any order");
            for note in notes.iter().map(String::as_str).chain(any_order) {
                listener(Event::Note(&format!("note: {note}")));
            }
        }
        let Interface { schema, drafted, is_from_signature, .. } = &self.interface;
        let Some(function) = schema.function.as_ref().filter(|_| drafted.is_some()) else { return };
        if *is_from_signature {
            let inputs: Vec<String> =
                schema.inputs.iter().map(|input| format!("{}: {}", input.name, input.ty)).collect();
            let note = format!(
                "note: the solution is called as a function of ({}); --style stdin runs it as a program",
                inputs.join(", ")
            );
            listener(Event::Note(&note));
        }
        if let Call::Changes { input, .. } = function.call {
            listener(Event::Note(&format!(
                "note: the answer is `{}` after the call",
                schema.inputs[input].name
            )));
        }
    }
}
