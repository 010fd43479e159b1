//! Declares a function from its signature and its case files, where there is no statement.

use super::draft::{Declaration, quoted};
use super::examples::{Calls, Example};
use super::problem::{Problem, Prose, Slot, Sources};
use super::wording::Wording;
use crate::base::{Error, Result};
use crate::inputs::{ANY_NAME, Annotation, Base, Signature, Type};

/// The types that are tried for the answer, in this order, if the signature doesn't state one.
const LIKELY_RESULTS: [&str; 7] =
    ["long", "float", "bool", "long[][]", "long[]", "float[]", "string"];

/// The text of a `judge.toml` under which all these cases can be read.
pub(crate) fn declare(cases: &[Example], sources: &Sources) -> Result<String> {
    let offered = sources.offered.first().map_or(&[][..], Vec::as_slice);
    let functions = offered.iter().filter(|own| own.methods.is_empty());
    let typed = functions.clone().find_map(|own| by_signature(own, cases));
    typed.or_else(|| by_literals(cases, sources, functions.clone().next())).ok_or_else(|| {
        let name = offered.first().map_or("", |own| &own.name);
        let next_step = "write each input as literals, such as `[1, 2], 3`, or declare [function] and [[input]] in judge.toml";
        Error::new(format!("the solution is a function, but the cases can't be read as arguments and results of `{name}`"), next_step)
    })
}

fn stated(annotation: &Annotation, signature: &Signature) -> Option<Type> {
    match *annotation {
        Annotation::Known(ty) if ty.base == Base::Int && !signature.is_checked => {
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
        .and_then(|own| stated(&own.returns, own))
        .into_iter()
        .chain(likely.clone().filter(is_literal))
        .chain(likely.filter(suits_lines));
    candidates.find(|ty| cases.iter().all(|case| !ty.readings(&case.expected).is_empty()))
}

fn by_signature(signature: &Signature, cases: &[Example]) -> Option<String> {
    let required = signature.parameters.iter().filter(|formal| !formal.is_optional);
    let slots = required.map(|formal| {
        let ty = stated(&formal.ty, signature)?;
        Some(Slot {
            name: formal.name.clone(),
            other_names: Vec::new(),
            ty,
            is_fixed: true,
            method: None,
            values: Vec::new(),
        })
    });
    let slots: Vec<Slot> = slots.collect::<Option<_>>()?;
    let is_void = signature.returns == Annotation::Nothing;
    let changes =
        slots.iter().position(|slot| is_void && (slot.ty.depth > 0 || slot.ty.base.has_nodes()));
    let returns = if changes.is_some() { None } else { Some(result_type(Some(signature), cases)?) };
    let problem = Problem {
        name: ANY_NAME.into(),
        slots,
        methods: Vec::new(),
        returns,
        changes,
        examples: cases.to_vec(),
    };

    // In plain text, a list follows its own length, or an earlier number gives it, or nothing does.
    let numbers =
        problem.slots.iter().filter(|slot| slot.ty.depth == 0 && slot.ty.base.is_integer());
    let layouts = [None]
        .into_iter()
        .chain(numbers.map(|slot| Some(("size", &*slot.name))))
        .chain([Some(("counted", ""))]);
    let declared = |layout: Option<(&'static str, &str)>| {
        let mut declaration = Declaration::of_types(&problem);
        for (slot, keys) in
            problem.slots.iter().zip(&mut declaration.slots).filter(|(slot, _)| slot.ty.depth > 0)
        {
            let inner = ", [0, \"10^9\"]".repeat(slot.ty.dimensions() - 1);
            keys.extend(layout.map(|(key, name)| {
                (
                    key,
                    if name.is_empty() {
                        "false".into()
                    } else {
                        format!("[{}{inner}]", quoted(name))
                    },
                )
            }));
        }
        declaration.schema().map(|_| declaration.around(""))
    };
    layouts.into_iter().find_map(declared)
}

fn by_literals(
    cases: &[Example],
    sources: &Sources,
    likeliest: Option<&Signature>,
) -> Option<String> {
    let prose = Prose { sentences: &[], wording: Wording::of("") };
    let of = |cases: &[Example]| Problem::of(&Calls::of_cases(cases)?, sources, &prose).ok();
    let mut problem = of(cases).or_else(|| {
        let inputs: Vec<Example> =
            cases.iter().map(|case| Example { expected: "0".into(), ..case.clone() }).collect();
        Some(Problem { returns: Some(result_type(likeliest, cases)?), ..of(&inputs)? })
    })?;
    let count = problem.slots.len();
    if problem.methods.is_empty() && !sources.offered.iter().flatten().any(|own| own.accepts(count))
    {
        return None;
    }
    // Other cases may hold larger numbers than these.
    for slot in problem.slots.iter_mut().filter(|slot| !slot.is_fixed && slot.ty.base == Base::Int)
    {
        slot.ty.base = Base::Long;
    }
    Some(Declaration::of_types(&problem).around(""))
}
