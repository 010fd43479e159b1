//! Works out from the examples and the signatures which function is called, with which inputs, and
//! what its answer is.
//!
//! The [`Problem`] here is only that part of a `load::Problem`. Each of its inputs is a [`Slot`].

use super::Sources;
use super::conclusion::Conclusion;
use super::examples::{Calls, Cell, Example, MOST_INPUTS, Row};
use super::prose::Prose;
use super::types::{self, Hint, Typed};
use crate::base::{Error, Evidence, Inference, Inferred, ReadAs, Result, Setting, Style, text};
use crate::inputs::{
    ANY_NAME, Annotation, Base, InputTable, Schema, Signature, Type, USUAL_NAME, Value,
    is_same_name,
};

const MOST_METHODS: usize = 100;

const SITE_ONLY: &str =
    "only the site can build that, so write a program that does, and grade it on stdin";

#[derive(Default)]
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
    /// What is sure about the examples.
    pub inferences: Vec<Inference>,
    /// What is in doubt about the answers.
    pub guesses: Vec<Inferred<Setting>>,
    /// For a program that reads stdin, its `[[input]]` tables with only the keys that give their
    /// layout. The innermost tables correspond to the slots, in order.
    pub layout: Vec<InputTable>,
}

/// One input, such as a function's parameter or a variable on stdin, with the values that the
/// examples give it.
pub(super) struct Slot {
    pub name: String,
    /// What the source files call it.
    pub other_names: Vec<String>,
    pub ty: Type,
    pub is_fixed: bool,
    pub method: Option<usize>,
    pub values: Vec<Value>,
    pub subscripts: Subscripts,
    /// If the slot is inside a repeated block, such as one of several tests, the name of that list
    /// of blocks.
    pub block: Option<String>,
}

/// How a statement writes the subscripts of a slot.
#[derive(Clone, Copy, Default)]
pub(super) struct Subscripts {
    pub first: i128,
    /// Whether the first subscript selects the row that the slot is in, as in `M_i` for the M of
    /// each row.
    pub starts_with_row: bool,
}

impl Slot {
    pub(super) fn new(name: String, ty: Type, values: Vec<Value>) -> Self {
        let (other_names, is_fixed, method, subscripts, block) = Default::default();
        Self { name, other_names, ty, is_fixed, method, values, subscripts, block }
    }

    /// The expression for the slot's numbers or strings. Those of a tree are one column of its nodes.
    pub(super) fn items(&self) -> String {
        let column = if self.ty.base == Base::BinaryTree { ".value" } else { "" };
        format!("{}{column}", self.name)
    }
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
        let mut reader = Reader { calls, sources, prose, problem: Self::default() };
        reader.conclude(Conclusion::Style(Style::Function), None);
        if calls.is_numbered {
            reader.conclude(Conclusion::NumberColumn, None);
        }
        if is_class { reader.class() } else { reader.function() }?;
        Ok(reader.problem)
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
}

/// Builds the problem up from the examples.
struct Reader<'a> {
    calls: &'a Calls,
    sources: &'a Sources,
    prose: &'a Prose<'a>,
    problem: Problem,
}

impl Reader<'_> {
    /// Records a conclusion. Its evidence is the sentence, or the examples if there is none.
    fn conclude(&mut self, conclusion: Conclusion, sentence: Option<Evidence>) {
        self.problem
            .inferences
            .push(conclusion.at(sentence.as_ref().unwrap_or(&self.calls.evidence)));
    }

    fn guess(&mut self, readings: [ReadAs; 2], evidence: Evidence) {
        let [value, other] = readings.map(Setting::ReadAs);
        self.problem.guesses.push(Inferred::guess(value, other, evidence));
    }

    fn is_stated(&self, reading: ReadAs) -> bool {
        self.sources.stated.contains(&Setting::ReadAs(reading))
    }

    fn function(&mut self) -> Result<()> {
        let Self { calls, sources, prose, .. } = *self;
        let count = calls.rows[0].inputs.len();
        let mut names: Vec<&str> = calls.names.iter().map(String::as_str).collect();
        names.resize(count, "");
        let signatures: Vec<&Signature> = sources
            .offered
            .iter()
            .filter_map(|signatures| Signature::choose(signatures, count))
            .collect();
        let is_named = prose.has("solution_function");
        self.problem.name = if is_named { USUAL_NAME } else { ANY_NAME }.into();
        if sources.is_function && !is_named {
            refuse_other_arity(sources.offered.first().map_or(&[], Vec::as_slice), &names)?;
        }
        let order = column_order(&names, signatures.first().copied());
        let names: Vec<&str> = order.iter().map(|&column| names[column]).collect();
        if !order.is_sorted() {
            self.conclude(
                Conclusion::ColumnOrder(names.iter().map(|&name| name.into()).collect()),
                None,
            );
        }
        let columns: Vec<Vec<&Cell>> = order
            .iter()
            .map(|&column| calls.rows.iter().map(|row| &row.inputs[column]).collect())
            .collect();
        self.problem.slots = self.slots(&names, &columns, &signatures, None)?;

        let answers: Vec<&Cell> = calls.rows.iter().map(|row| &row.answer).collect();
        self.problem.changes = self.changed_slot(&signatures, &answers)?;
        self.problem.returns = match self.problem.changes {
            Some(_) => calls.counted.as_ref().map(|_| Type { base: Base::Int, depth: 0 }),
            None => Some(self.returned_type(&signatures, &answers)?),
        };
        let ty = self.problem.results()[0];
        let example = |(index, answer): (usize, &&Cell)| {
            let values = self.problem.slots.iter().map(|slot| slot.values[index].clone());
            let expected = answer.typed(ty).unwrap_or_else(|| answer.value.clone());
            Example {
                input: Schema::row(&Vec::from_iter(values)) + "\n",
                expected: format!("{expected}\n"),
            }
        };
        self.problem.examples = answers.iter().enumerate().map(example).collect();
        Ok(())
    }

    /// The argument whose value after the call is the answer, if that isn't what the function returns.
    fn changed_slot(
        &mut self,
        signatures: &[&Signature],
        answers: &[&Cell],
    ) -> Result<Option<usize>> {
        let (prose, slots) = (self.prose, &self.problem.slots);
        let in_place = prose.find_unless("in_place", "optional");
        let nothing = match in_place {
            Some(_) => prose.find("returns_nothing"),
            None => prose.find_unless("returns_nothing", "special_case"),
        };
        let is_silent = !prose.sentences.is_empty() && !prose.has("returns");
        let is_void = match stated_result(signatures) {
            _ if self.is_stated(ReadAs::Returned) => false,
            _ if self.is_stated(ReadAs::InPlace) || nothing.is_some() => true,
            _ if self.problem.name == USUAL_NAME => false,
            _ if is_silent && in_place.is_some() => true,
            Some(returns) => *returns == Annotation::Nothing,
            // A function that lacks its `return` by mistake must not be taken for one that changes its input.
            None => is_silent && signatures.first().is_some_and(|signature| signature.lacks_return),
        };
        let holds_answers = |slot: &Slot| match &self.calls.counted {
            Some(counted) => slot.name == *counted,
            None => {
                is_void
                    && (slot.ty.depth > 0 || slot.ty.base.has_nodes())
                    && answers.iter().all(|cell| cell.typed(slot.ty).is_some())
            }
        };
        // Of several such arguments, the statement names the one to change.
        let fitting = Vec::from_iter((0..slots.len()).filter(|&at| holds_answers(&slots[at])));
        let is_named = |at: &&usize| prose.find_about("is_changed", &slots[**at].name).is_some();
        let changed = match (fitting.iter().find(is_named), &fitting[..]) {
            (None, [first, second, ..]) => {
                let (first, second) = (&slots[*first].name, &slots[*second].name);
                return Err(Error::undecided(
                    format!("undecided: the answer may be `{first}` or `{second}` after the call"),
                    format!("add a sentence such as `Modify {first} in place.`"),
                ));
            }
            (named, all) => named.or(all.first()).copied(),
        };
        let has_list = slots.iter().any(|slot| slot.ty.depth > 0);
        match (changed, in_place) {
            (Some(at), in_place) => {
                self.conclude(Conclusion::Changes(slots[at].name.clone()), nothing.or(in_place));
            }
            (None, _) if self.is_stated(ReadAs::InPlace) => {
                return Err(Error::new(
                    "the outputs don't show an argument after the call",
                    "write each with the count and the list, as in `Output: 2, nums = [1,2]`",
                ));
            }
            (None, Some(at)) if has_list => self.guess([ReadAs::Returned, ReadAs::InPlace], at),
            _ => {}
        }
        Ok(changed)
    }

    fn returned_type(&mut self, signatures: &[&Signature], answers: &[&Cell]) -> Result<Type> {
        let may_be_string = types::may_be_strings(answers) && !self.is_stated(ReadAs::Number);
        let said = self.prose.find("returns_string").filter(|_| may_be_string);
        let described = match said.is_some() || may_be_string && self.is_stated(ReadAs::String) {
            true => Some(Base::String),
            false => {
                self.problem.slots.iter().map(|slot| slot.ty.base).find(|base| base.has_nodes())
            }
        };
        let ty = result_type(signatures, answers, described)?;
        if stated_result(signatures).is_none() {
            // A table that puts other strings in quotes would do so for these.
            let mut cells = self.calls.rows.iter().flat_map(|row| &row.inputs);
            let has_quotes =
                cells.any(|cell| cell.bare.is_none() && matches!(cell.value, Value::Text(_)));
            match may_be_string && ty.base.is_integer() && !has_quotes {
                true => self.guess([ReadAs::Number, ReadAs::String], self.calls.evidence.clone()),
                false => self.conclude(Conclusion::Type("the answer".into(), ty), said),
            }
        }
        Ok(ty)
    }

    fn class(&mut self) -> Result<()> {
        let (rows, sources) = (&self.calls.rows, self.sources);
        let calls: Vec<(&str, Vec<Cell>, Cell)> =
            rows.iter().filter_map(class_calls).flatten().collect();
        let name = calls[0].0;
        let classes: Vec<&Signature> = sources
            .offered
            .iter()
            .flatten()
            .filter(|signature| {
                !signature.methods.is_empty() && is_same_name(&signature.name, name)
            })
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
        self.problem.name = name.into();
        for (index, method) in called.into_iter().enumerate() {
            let of_method: Vec<_> = calls.iter().filter(|call| call.0 == method).collect();
            let count = of_method[0].1.len();
            if count > MOST_INPUTS || of_method.iter().any(|call| call.1.len() != count) {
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
                    class.methods.iter().find(|signature| is_same_name(&signature.name, method))
                };
                found.filter(|signature| signature.accepts(count)).map(|signature| Signature {
                    has_checked_types: class.has_checked_types,
                    ..signature.clone()
                })
            };
            let signatures: Vec<Signature> = classes.iter().filter_map(of_class).collect();
            let signatures: Vec<&Signature> = signatures.iter().collect();
            let columns: Vec<Vec<&Cell>> =
                (0..count).map(|at| of_method.iter().map(|call| &call.1[at]).collect()).collect();
            let slots =
                self.slots(&vec![""; count], &columns, &signatures, index.checked_sub(1))?;
            self.problem.slots.extend(slots);
            let results: Vec<&Cell> = of_method
                .iter()
                .map(|call| &call.2)
                .filter(|cell| cell.value != Value::Null)
                .collect();
            let returns = (!results.is_empty())
                .then(|| result_type(&signatures, &results, None))
                .transpose()?;
            self.problem.methods.extend((index > 0).then(|| (method.to_string(), returns)));
        }
        let example = |row: &Row| Example {
            input: row.inputs.iter().map(|list| format!("{}\n", list.value)).collect(),
            expected: format!("{}\n", row.answer.value),
        };
        self.problem.examples = rows.iter().map(example).collect();
        Ok(())
    }

    fn slots(
        &mut self,
        names: &[&str],
        columns: &[Vec<&Cell>],
        signatures: &[&Signature],
        method: Option<usize>,
    ) -> Result<Vec<Slot>> {
        let prose = self.prose;
        let mut slots: Vec<Slot> = Vec::new();
        for (at, (stated, cells)) in names.iter().zip(columns).enumerate() {
            let parameters_at = || {
                signatures.iter().filter_map(|signature| {
                    Some((signature.parameters.get(at)?, signature.has_checked_types))
                })
            };
            let is_usable = |name: &&str| {
                name.starts_with(char::is_alphabetic)
                    && name.chars().all(|c| c.is_alphanumeric() || c == '_')
                    && slots.iter().all(|slot| slot.name != *name)
            };
            let name = [*stated]
                .into_iter()
                .chain(parameters_at().map(|(parameter, _)| &*parameter.name))
                .find(is_usable);
            let name = name.map_or_else(|| format!("input{}", at + 1), String::from);
            let hints: Vec<Hint> = parameters_at()
                .map(|(parameter, has_checked_types)| Hint {
                    annotation: &parameter.ty,
                    has_checked_types,
                })
                .collect();
            refuse_foreign(&hints, &format!("`{name}` is"))?;
            let nodes = [
                ("tree_name", "binary_tree", Base::BinaryTree),
                ("list_name", "linked_list", Base::LinkedList),
            ];
            let (described, sentence) = match types::may_be_strings(cells) {
                true => prose.find_about("is_string", &name).map(|at| (Base::String, at)),
                false => nodes.into_iter().find_map(|(label, cue, base)| {
                    Some((base, prose.wording.is(label, &name).then(|| prose.find(cue))??))
                }),
            }
            .unzip();
            let Typed { ty, is_fixed } = types::infer(&hints, cells, described)
                .ok_or_else(|| mixed(&format!("`{name}`"), cells))?;
            if hints.iter().all(|hint| *hint.annotation == Annotation::Unstated) {
                self.conclude(Conclusion::Type(format!("`{name}`"), ty), sentence);
            }
            if !ty.base.has_nodes() && hints.first().is_some_and(Hint::wants_nodes) && ty.depth == 0
            {
                return Err(Error::new(
                    format!("`{name}` is a node, which the examples give only by its value"),
                    SITE_ONLY,
                ));
            }
            let values = cells.iter().filter_map(|cell| cell.typed(ty)).collect();
            let other_names =
                parameters_at().map(|(parameter, _)| parameter.name.clone()).collect();
            slots.push(Slot { other_names, is_fixed, method, ..Slot::new(name, ty, values) });
        }
        Ok(slots)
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
        (Value::Text(name), Value::List(values)) => Some((
            name.as_str(),
            values.iter().cloned().map(Cell::from).collect(),
            results[at].clone().into(),
        )),
        _ => None,
    };
    (0..names.len()).map(call).collect()
}

/// Returns the column for each parameter. A table may list them in another order, under the same names.
fn column_order(names: &[&str], signature: Option<&Signature>) -> Vec<usize> {
    let by_name =
        signature.filter(|signature| signature.name == USUAL_NAME).and_then(|signature| {
            let columns = signature
                .parameters
                .iter()
                .take(names.len())
                .map(|parameter| names.iter().position(|name| *name == parameter.name));
            columns.collect::<Option<Vec<usize>>>()
        });
    let is_whole = |order: &Vec<usize>| (0..names.len()).all(|column| order.contains(&column));
    by_name.filter(is_whole).unwrap_or_else(|| (0..names.len()).collect())
}

/// The result type in the first signature that states one.
fn stated_result<'a>(signatures: &[&'a Signature]) -> Option<&'a Annotation> {
    signatures
        .iter()
        .map(|signature| &signature.returns)
        .find(|returns| **returns != Annotation::Unstated)
}

/// Fails as undecided if the file's function takes another number of inputs than the examples have.
/// The file may be right all the same, since the examples may also give values that the site sets
/// up itself.
fn refuse_other_arity(offered: &[Signature], names: &[&str]) -> Result<()> {
    let (inputs, chosen) = (names.len(), Signature::choose(offered, names.len()));
    let Some(unfit) = chosen.or(offered.first()).filter(|signature| signature.name != USUAL_NAME)
    else {
        return Ok(());
    };
    // A later parameter with a default, and with another name than its input, is the solution's own.
    let is_helper = |&at: &usize| {
        let (parameter, input) = (&unfit.parameters[at], names[at]);
        parameter.has_default && !input.is_empty() && !is_same_name(&parameter.name, input)
    };
    let taken = chosen.map_or(Some(unfit.parameters.len()), |_| (1..inputs).find(is_helper));
    let Some(taken) = taken else { return Ok(()) };
    let name = &unfit.name;
    let cause = match unfit.methods.is_empty() {
        true if chosen.is_some() => format!(
            "the examples give `{}`, but `{name}` has the optional `{}` in its place",
            names[taken], unfit.parameters[taken].name
        ),
        true => format!(
            "the examples have {}, but `{name}` takes {taken}",
            text::count(inputs, "input")
        ),
        false => {
            format!("the examples are of a function, but the file has only the class `{name}`")
        }
    };
    let may_lack_self = chosen.is_none()
        && !unfit.has_checked_types
        && unfit.methods.is_empty()
        && taken + 1 == inputs;
    let and_self = if may_lack_self { ", and that a Python method has `self` first" } else { "" };
    Err(Error::undecided(
        cause,
        format!(
            "check that this is the file for this statement{and_self}; if the other inputs set up a hidden API or link nodes, {SITE_ONLY}"
        ),
    ))
}

fn result_type(
    signatures: &[&Signature],
    answers: &[&Cell],
    described: Option<Base>,
) -> Result<Type> {
    let hints: Vec<Hint> = signatures
        .iter()
        .map(|signature| Hint {
            annotation: &signature.returns,
            has_checked_types: signature.has_checked_types,
        })
        .collect();
    refuse_foreign(&hints, "the result is")?;
    let ty =
        types::infer(&hints, answers, described).ok_or_else(|| mixed("the answer", answers))?.ty;
    if ty.dimensions() == 0 && hints.first().is_some_and(Hint::wants_nodes) {
        return Err(Error::new(
            "the result is a node, which the examples give only by its value",
            SITE_ONLY,
        ));
    }
    // The reference's signature comes last. If it needs 64 bits, then the solution's `int` is a mistake.
    let long = Type { base: Base::Long, ..ty };
    let needs_long = hints.last().is_some_and(|hint| *hint.annotation == Annotation::Known(long));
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
