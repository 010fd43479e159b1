//! Declares a function from its signature and its case files, where there is no statement.

use super::conclusion::Conclusion;
use super::draft::Declaration;
use super::examples::{Calls, Example};
use super::problem::{Problem, Slot};
use super::prose::Prose;
use super::wording::Wording;
use super::{Sources, Statement};
use crate::base::{Error, Evidence, Result, Style};
use crate::inputs::{
    ANY_NAME, Annotation, Base, InputTable, Signature, Type, WrittenBound, WrittenExtent,
};

/// The types that are tried for the answer, in this order, if the signature doesn't state one.
const LIKELY_RESULTS: [&str; 7] =
    ["long", "float", "bool", "long[][]", "long[]", "float[]", "string"];

/// A declaration under which all these cases can be read. `source` is the file with the signature.
pub(crate) fn declare(
    cases: &[Example],
    sources: &Sources,
    source: &Evidence,
) -> Result<Statement> {
    let offered = sources.offered.first().map_or(&[][..], Vec::as_slice);
    let functions = offered.iter().filter(|signature| signature.methods.is_empty());
    let typed = functions
        .clone()
        .find_map(|signature| by_signature(signature, cases, source))
        .transpose()?;
    typed.or_else(|| by_literals(cases, sources, functions.clone().next(), source)).ok_or_else(|| {
        let name = offered.first().map_or("", |signature| &signature.name);
        let next_step = "write each input as literals, such as `[1, 2], 3`, or declare [function] and [[input]] in judge.toml";
        Error::new(format!("the solution is a function, but the cases can't be read as arguments and results of `{name}`"), next_step)
    })
}

fn stated(annotation: &Annotation, signature: &Signature) -> Option<Type> {
    match *annotation {
        Annotation::Known(ty) if ty.base == Base::Int && !signature.has_checked_types => {
            Some(Type { base: Base::Long, ..ty })
        }
        Annotation::Known(ty) => Some(ty),
        _ => None,
    }
}

fn result_type(signature: Option<&Signature>, cases: &[Example]) -> Option<Type> {
    let has_lines = cases.iter().any(|case| case.expected.trim().contains('\n'));
    let is_literal = |ty: &Type| cases.iter().all(|case| ty.read_literal(&case.expected).is_some());
    let likely = LIKELY_RESULTS
        .into_iter()
        .chain(["string[]", "string[][]"])
        .filter_map(|name| name.parse::<Type>().ok());
    // Any text can be read as a string, and one line of numbers as a table with one row.
    let suits_lines = |ty: &Type| {
        ty.dimensions() < 2 && (!has_lines || ty.base != Base::String)
            || ty.dimensions() == 2 && has_lines
    };
    let mut candidates = signature
        .and_then(|signature| stated(&signature.returns, signature))
        .into_iter()
        .chain(likely.clone().filter(is_literal))
        .chain(likely.filter(suits_lines));
    candidates.find(|ty| cases.iter().all(|case| !ty.readings(&case.expected).is_empty()))
}

fn by_signature(
    signature: &Signature,
    cases: &[Example],
    source: &Evidence,
) -> Option<Result<Statement>> {
    let required = signature.parameters.iter().filter(|parameter| !parameter.is_optional());
    let slots = required.map(|parameter| {
        let ty = stated(&parameter.ty, signature)?;
        Some(Slot { is_fixed: true, ..Slot::new(parameter.name.clone(), ty, Vec::new()) })
    });
    let slots: Vec<Slot> = slots.collect::<Option<_>>()?;
    let is_void = signature.returns == Annotation::Nothing;
    let changes =
        slots.iter().position(|slot| is_void && (slot.ty.depth > 0 || slot.ty.base.has_nodes()));
    let returns = if changes.is_some() { None } else { Some(result_type(Some(signature), cases)?) };
    let conclusions = [
        Some(Conclusion::Style(Style::Function)),
        changes.map(|at| Conclusion::Changes(slots[at].name.clone())),
        returns
            .filter(|_| signature.returns == Annotation::Unstated)
            .map(|ty| Conclusion::Type("the answer".into(), ty)),
    ];
    let problem = Problem {
        name: ANY_NAME.into(),
        slots,
        returns,
        changes,
        examples: cases.to_vec(),
        inferences: conclusions
            .into_iter()
            .flatten()
            .map(|conclusion| conclusion.at(source))
            .collect(),
        ..Problem::default()
    };

    with_layout(&problem)
}

/// Declares the function with a layout that fits the cases. In a plain-text input, a list may
/// follow its own length, take its length from an earlier number, or have no length at all. It is
/// an error if two layouts read the cases differently.
fn with_layout(problem: &Problem) -> Option<Result<Statement>> {
    let declared = |set: &dyn Fn(&mut InputTable, usize)| {
        let mut declaration = Declaration::of_types(problem);
        let tables = problem.slots.iter().zip(&mut declaration.slots);
        for (slot, table) in tables.filter(|(slot, _)| slot.ty.depth > 0) {
            set(table, slot.ty.dimensions());
        }
        Statement::declared(&declaration)
    };
    let sized_by = |length: &Slot| {
        let outer = WrittenExtent::One(WrittenBound::Expression(length.name.clone()));
        let any = WrittenExtent::Pair([0, 1_000_000_000].map(WrittenBound::Int).into());
        declared(&|table, dimensions| {
            table.size = Some([vec![outer.clone()], vec![any.clone(); dimensions - 1]].concat());
        })
    };
    let numbers =
        problem.slots.iter().filter(|slot| slot.ty.depth == 0 && slot.ty.base.is_integer());
    let mut readings = declared(&|_, _| {}).into_iter().chain(numbers.filter_map(sized_by));
    let Some(first) = readings.next() else {
        return declared(&|table, _| table.counted = Some(false)).map(Ok);
    };
    let values = |statement: &Statement| {
        let read = |case: &Example| Some(statement.schema.read(case.input.as_bytes()).ok()?.values);
        Vec::from_iter(problem.examples.iter().map(read))
    };
    Some(match readings.all(|other| values(&other) == values(&first)) {
        true => Ok(first),
        false => Err(Error::undecided(
            "undecided: the cases can be read in two ways, which give a list different lengths",
            "write each input as literals, such as `[1, 2], 3`, or declare its `size` in an [[input]]",
        )),
    })
}

fn by_literals(
    cases: &[Example],
    sources: &Sources,
    likeliest: Option<&Signature>,
    source: &Evidence,
) -> Option<Statement> {
    let prose = Prose { sentences: &[], evidence: &[], wording: Wording::of("") };
    let of = |cases: &[Example]| {
        let calls = Calls { evidence: source.clone(), ..Calls::of_cases(cases)? };
        Problem::of(&calls, sources, &prose).ok()
    };
    let mut problem = of(cases).or_else(|| {
        let inputs: Vec<Example> =
            cases.iter().map(|case| Example { expected: "0".into(), ..case.clone() }).collect();
        Some(Problem { returns: Some(result_type(likeliest, cases)?), ..of(&inputs)? })
    })?;
    let count = problem.slots.len();
    if problem.methods.is_empty()
        && !sources.offered.iter().flatten().any(|signature| signature.accepts(count))
    {
        return None;
    }
    // Other cases may hold larger numbers than these.
    for slot in problem.slots.iter_mut().filter(|slot| !slot.is_fixed && slot.ty.base == Base::Int)
    {
        slot.ty.base = Base::Long;
    }
    Statement::declared(&Declaration::of_types(&problem))
}
