//! What is called, with which inputs, and what its answer is: from the examples and the signatures.

use super::examples::{Calls, Cell, Example, MOST_INPUTS, Row};
use super::types::{self, Hint, Inferred};
use super::wording::Wording;
use crate::base::{Error, Result, text};
use crate::inputs::{
    ANY_NAME, Annotation, Base, Schema, Signature, Type, USUAL_NAME, Value, is_same_name,
};

const MOST_METHODS: usize = 100;

const SITE_ONLY: &str =
    "only the site can build that, so write a program that does, and grade it on stdin";

/// What the source files say of themselves.
#[derive(Default)]
pub(crate) struct Sources {
    /// The name of the statement's file, for evidence.
    pub statement: String,
    /// The signatures that the solution offers, and then those of the reference, each with the
    /// likeliest first.
    pub offered: Vec<Vec<Signature>>,
    /// Whether the solution is a function and not a stdin program.
    pub is_function: bool,
}

pub(super) struct Problem {
    /// The name of the function or the class.
    pub name: String,
    /// The function's or the constructor's parameters, and then those of each method.
    pub slots: Vec<Slot>,
    pub methods: Vec<(String, Option<Type>)>,
    pub returns: Option<Type>,
    /// The slot whose value after the call is the answer.
    pub changes: Option<usize>,
    pub examples: Vec<Example>,
}

/// A parameter, with the values that the examples give it.
pub(super) struct Slot {
    pub name: String,
    /// What the source files call it.
    pub other_names: Vec<String>,
    pub ty: Type,
    pub is_fixed: bool,
    pub method: Option<usize>,
    pub values: Vec<Value>,
}

impl Slot {
    /// The expression for the slot's numbers or strings. Those of a tree are one column of its nodes.
    pub(super) fn items(&self) -> String {
        let column = if self.ty.base == Base::BinaryTree { ".value" } else { "" };
        format!("{}{column}", self.name)
    }
}

/// The statement's prose, in lower case.
pub(super) struct Prose<'a> {
    pub sentences: &'a [String],
    pub wording: &'a Wording,
}

impl Problem {
    pub(super) fn of(calls: &Calls, sources: &Sources, prose: &Prose) -> Result<Self> {
        if calls.rows[0].inputs.len() > MOST_INPUTS {
            return Err(Error::new(
                format!("its examples have more than {MOST_INPUTS} inputs"),
                "put them in a list",
            ));
        }
        let is_class = calls.rows.iter().all(|row| class_calls(row).is_some());
        if is_class {
            Self::class(&calls.rows, sources, prose)
        } else {
            Self::function(calls, sources, prose)
        }
    }

    /// The name for the input that holds a class's calls. It must differ from the parameters' names.
    pub(super) fn name_of_calls(&self) -> &'static str {
        if self.slots.iter().any(|slot| slot.name == "calls") { "method_calls" } else { "calls" }
    }

    /// The types of the answers.
    pub(super) fn results(&self) -> Vec<Type> {
        let own = self.changes.map(|slot| self.slots[slot].ty).or(self.returns);
        let constructor = Type { base: Base::Call, depth: 0 };
        [own.unwrap_or(constructor)]
            .into_iter()
            .chain(self.methods.iter().filter_map(|method| method.1))
            .collect()
    }

    fn function(calls: &Calls, sources: &Sources, prose: &Prose) -> Result<Self> {
        let count = calls.rows[0].inputs.len();
        let mut names: Vec<&str> = calls.names.iter().map(String::as_str).collect();
        names.resize(count, "");
        let signatures: Vec<&Signature> =
            sources.offered.iter().filter_map(|own| Signature::choose(own, count)).collect();
        let name = if prose.wording.has("solution_function", prose.sentences) {
            USUAL_NAME
        } else {
            ANY_NAME
        };
        let own = sources
            .offered
            .first()
            .filter(|own| sources.is_function && Signature::choose(own, count).is_none());
        if let Some(misfit) = own
            .and_then(|own| own.first())
            .filter(|misfit| misfit.name != USUAL_NAME && name == ANY_NAME)
        {
            let cause = match misfit.methods.is_empty() {
                true => format!(
                    "the examples have {}, but `{}` takes {}",
                    text::count(count, "input"),
                    misfit.name,
                    misfit.parameters.len()
                ),
                false => format!(
                    "the examples are of a function, but the file has only the class `{}`",
                    misfit.name
                ),
            };
            return Err(Error::new(
                cause,
                format!(
                    "check that this is the file for this statement; if the others set up a hidden API or link nodes, {SITE_ONLY}"
                ),
            ));
        }
        let order = column_order(&names, signatures.first().copied());
        let names: Vec<&str> = order.iter().map(|&column| names[column]).collect();
        let columns: Vec<Vec<&Cell>> = order
            .iter()
            .map(|&column| calls.rows.iter().map(|row| &row.inputs[column]).collect())
            .collect();
        let slots = slots(&names, &columns, &signatures, None, prose)?;

        let answers: Vec<&Cell> = calls.rows.iter().map(|row| &row.answer).collect();
        let holds_answers = |slot: &Slot| {
            (slot.ty.depth > 0 || slot.ty.base.has_nodes())
                && answers.iter().all(|cell| cell.typed(slot.ty).is_some())
        };
        let is_void = match signatures
            .iter()
            .map(|own| &own.returns)
            .find(|returns| **returns != Annotation::Unstated)
        {
            Some(returns) => *returns == Annotation::Nothing && name == ANY_NAME,
            // A function that lacks its `return` by mistake must not be taken for one that changes its input.
            None if name == ANY_NAME
                && !prose.sentences.is_empty()
                && signatures.first().is_some_and(|own| own.lacks_return)
                && !prose.wording.has("returns", prose.sentences) =>
            {
                true
            }
            None => prose.wording.has("returns_nothing", prose.sentences),
        };
        let changes = match &calls.counted {
            Some(counted) => slots.iter().position(|slot| slot.name == *counted),
            None => slots.iter().position(holds_answers).filter(|_| is_void),
        };
        let returns = match changes {
            Some(_) => calls.counted.as_ref().map(|_| Type { base: Base::Int, depth: 0 }),
            None => Some(result_type(&signatures, &answers, &slots)?),
        };
        let ty = changes.map(|slot| slots[slot].ty).or(returns);
        let example = |(index, answer): (usize, &&Cell)| {
            let values: Vec<Value> = slots.iter().map(|slot| slot.values[index].clone()).collect();
            let expected =
                ty.and_then(|ty| answer.typed(ty)).unwrap_or_else(|| answer.value.clone());
            Example { input: Schema::row(&values) + "\n", expected: format!("{expected}\n") }
        };
        let examples = answers.iter().enumerate().map(example).collect();
        Ok(Self { name: name.into(), slots, methods: Vec::new(), returns, changes, examples })
    }

    fn class(rows: &[Row], sources: &Sources, prose: &Prose) -> Result<Self> {
        let calls: Vec<(&str, Vec<Cell>, Cell)> =
            rows.iter().filter_map(class_calls).flatten().collect();
        let name = calls[0].0;
        let classes: Vec<&Signature> = sources
            .offered
            .iter()
            .flatten()
            .filter(|own| !own.methods.is_empty() && is_same_name(&own.name, name))
            .collect();
        let mut called: Vec<&str> = Vec::new();
        for (method, ..) in &calls {
            called.extend((!called.contains(method)).then_some(method));
            if called.len() > MOST_METHODS {
                return Err(Error::new(
                    format!("its examples call more than {MOST_METHODS} methods"),
                    "grade a program that reads stdin",
                ));
            }
        }
        let mut problem = Self {
            name: name.into(),
            slots: Vec::new(),
            methods: Vec::new(),
            returns: None,
            changes: None,
            examples: Vec::new(),
        };
        for (index, method) in called.into_iter().enumerate() {
            let own: Vec<_> = calls.iter().filter(|call| call.0 == method).collect();
            let count = own[0].1.len();
            if count > MOST_INPUTS || own.iter().any(|call| call.1.len() != count) {
                return Err(Error::new(
                    format!(
                        "the examples call `{method}` with too many arguments, or with different numbers of them"
                    ),
                    "give each call of that method the same arguments as its signature has",
                ));
            }
            let of_class = |class: &&'_ Signature| -> Option<Signature> {
                let found = if index == 0 {
                    Some(*class)
                } else {
                    class.methods.iter().find(|own| is_same_name(&own.name, method))
                };
                found
                    .filter(|own| own.accepts(count))
                    .map(|own| Signature { is_checked: class.is_checked, ..own.clone() })
            };
            let signatures: Vec<Signature> = classes.iter().filter_map(of_class).collect();
            let signatures: Vec<&Signature> = signatures.iter().collect();
            let columns: Vec<Vec<&Cell>> =
                (0..count).map(|at| own.iter().map(|call| &call.1[at]).collect()).collect();
            problem.slots.extend(slots(
                &vec![""; count],
                &columns,
                &signatures,
                index.checked_sub(1),
                prose,
            )?);
            let results: Vec<&Cell> =
                own.iter().map(|call| &call.2).filter(|cell| cell.value != Value::Null).collect();
            let returns = (!results.is_empty())
                .then(|| result_type(&signatures, &results, &[]))
                .transpose()?;
            problem.methods.extend((index > 0).then(|| (method.to_string(), returns)));
        }
        let example = |row: &Row| Example {
            input: row.inputs.iter().map(|list| format!("{}\n", list.value)).collect(),
            expected: format!("{}\n", row.answer.value),
        };
        problem.examples = rows.iter().map(example).collect();
        Ok(problem)
    }
}

/// Each call's name, arguments and result, if the row is a class's two lists.
fn class_calls(row: &Row) -> Option<Vec<(&str, Vec<Cell>, Cell)>> {
    let [names, arguments] = &row.inputs[..] else { return None };
    let (names, arguments, results) =
        (names.value.items(), arguments.value.items(), row.answer.value.items());
    if names.len() < 2
        || names.len() != arguments.len()
        || names.len() != results.len()
        || results[0] != Value::Null
    {
        return None;
    }
    let call = |at: usize| match (&names[at], &arguments[at]) {
        (Value::Text(name), Value::List(own)) => Some((
            name.as_str(),
            own.iter().cloned().map(Cell::from).collect(),
            results[at].clone().into(),
        )),
        _ => None,
    };
    (0..names.len()).map(call).collect()
}

/// Returns the column for each parameter. A table may list them in another order, under the same names.
fn column_order(names: &[&str], signature: Option<&Signature>) -> Vec<usize> {
    let by_name = signature.filter(|own| own.name == USUAL_NAME).and_then(|own| {
        let columns = own
            .parameters
            .iter()
            .take(names.len())
            .map(|formal| names.iter().position(|name| *name == formal.name));
        columns.collect::<Option<Vec<usize>>>()
    });
    let is_whole = |order: &Vec<usize>| (0..names.len()).all(|column| order.contains(&column));
    by_name.filter(is_whole).unwrap_or_else(|| (0..names.len()).collect())
}

fn slots(
    names: &[&str],
    columns: &[Vec<&Cell>],
    signatures: &[&Signature],
    method: Option<usize>,
    prose: &Prose,
) -> Result<Vec<Slot>> {
    let mut slots: Vec<Slot> = Vec::new();
    for (at, (stated, cells)) in names.iter().zip(columns).enumerate() {
        let formals =
            || signatures.iter().filter_map(|own| Some((own.parameters.get(at)?, own.is_checked)));
        let is_usable = |name: &&str| {
            name.starts_with(char::is_alphabetic)
                && name.chars().all(|c| c.is_alphanumeric() || c == '_')
                && slots.iter().all(|slot| slot.name != *name)
        };
        let name =
            [*stated].into_iter().chain(formals().map(|(formal, _)| &*formal.name)).find(is_usable);
        let name = name.map_or_else(|| format!("input{}", at + 1), String::from);
        let hints: Vec<Hint> = formals()
            .map(|(formal, is_checked)| Hint { annotation: &formal.ty, is_checked })
            .collect();
        refuse_foreign(&hints, &format!("`{name}` is"))?;
        let is_named = |label: &str, cue: &str| {
            prose.wording.is(label, &name) && prose.wording.has(cue, prose.sentences)
        };
        let nodes = [
            ("tree_name", "binary_tree", Base::BinaryTree),
            ("list_name", "linked_list", Base::LinkedList),
        ];
        let nodes =
            nodes.into_iter().find(|(label, cue, _)| is_named(label, cue)).map(|(.., base)| base);
        let Inferred { ty, is_fixed } =
            types::infer(&hints, cells, nodes).ok_or_else(|| mixed(&format!("`{name}`"), cells))?;
        if !ty.base.has_nodes() && hints.first().is_some_and(Hint::wants_nodes) && ty.depth == 0 {
            return Err(Error::new(
                format!("`{name}` is a node, which the examples give only by its value"),
                SITE_ONLY,
            ));
        }
        let values = cells.iter().filter_map(|cell| cell.typed(ty)).collect();
        let other_names = formals().map(|(formal, _)| formal.name.clone()).collect();
        slots.push(Slot { name, other_names, ty, is_fixed, method, values });
    }
    Ok(slots)
}

fn result_type(signatures: &[&Signature], answers: &[&Cell], slots: &[Slot]) -> Result<Type> {
    let hints: Vec<Hint> = signatures
        .iter()
        .map(|own| Hint { annotation: &own.returns, is_checked: own.is_checked })
        .collect();
    refuse_foreign(&hints, "the result is")?;
    let nodes = slots.iter().map(|slot| slot.ty.base).find(|base| base.has_nodes());
    let ty = types::infer(&hints, answers, nodes).ok_or_else(|| mixed("the answer", answers))?.ty;
    if ty.dimensions() == 0 && hints.first().is_some_and(Hint::wants_nodes) {
        return Err(Error::new(
            "the result is a node, which the examples give only by its value",
            SITE_ONLY,
        ));
    }
    // The reference's signature comes last. If it needs 64 bits, then the solution's `int` is a mistake.
    let long = Type { base: Base::Long, ..ty };
    let needs_long = hints.last().is_some_and(|own| *own.annotation == Annotation::Known(long));
    Ok(if ty.base == Base::Int && needs_long { long } else { ty })
}

fn refuse_foreign(hints: &[Hint], what: &str) -> Result<()> {
    match hints.first().map(|hint| hint.annotation) {
        // A type with a blank in it is probably a syntax error, which the build reports better.
        Some(Annotation::Foreign(name)) if !name.contains(char::is_whitespace) => Err(Error::new(
            format!("{what} a `{name}`, a type that the judge has no values of"),
            SITE_ONLY,
        )),
        _ => Ok(()),
    }
}

fn mixed(what: &str, cells: &[&Cell]) -> Error {
    let shown: Vec<String> = cells.iter().take(3).map(|cell| cell.value.brief()).collect();
    Error::new(
        format!("{what} has values of no one type: {}", shown.join(", ")),
        "mend the examples, or grade a program that reads stdin",
    )
}
