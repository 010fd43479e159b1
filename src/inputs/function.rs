//! The function or the class that the judge calls, and what counts as its answer.
//!
//! A class's input is written as on LeetCode: a list of the methods' names, and a list of their
//! arguments.

use serde::Serialize;

use super::{Parameter, Schema, Type, Value};

/// As a function's name, it stands for whichever function a file offers.
pub(crate) const ANY_NAME: &str = "*";

/// The name of every function on Programmers, and of none on LeetCode.
pub(crate) const USUAL_NAME: &str = "solution";

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Function {
    /// The function's name, or the class's if `call` has methods.
    pub name: String,
    /// The type of the answer, which `call` says how to get.
    pub returns: Type,
    pub call: Call,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) enum Call {
    Returns,
    /// The answer is this argument after the call. If it `is_counted`, the function returns how many
    /// of its first items count.
    Changes {
        input: usize,
        is_counted: bool,
    },
    /// The last input is a list of calls on one object, and the others are its constructor's
    /// arguments. The answer is `null` and then the result of each call.
    Methods(Vec<Method>),
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Method {
    pub name: String,
    pub inputs: Vec<Parameter>,
    pub returns: Option<Type>,
}

/// Ignores case and underscores, since languages differ in them: `twoSum`, `two_sum` and `TwoSum` are
/// one name.
pub(crate) fn is_same_name(a: &str, b: &str) -> bool {
    let letters = |name: &str| name.replace('_', "").to_lowercase();
    letters(a) == letters(b)
}

impl Function {
    /// The methods of a class. A function has none.
    pub(crate) fn methods(&self) -> &[Method] {
        if let Call::Methods(methods) = &self.call { methods } else { &[] }
    }

    pub(super) fn method_of(&self, call: &Value) -> Option<&Method> {
        let Value::Text(name) = call.items().first()? else { return None };
        self.methods().iter().find(|method| method.name == *name)
    }

    /// Extracts the answer from what a driver sent back for these inputs.
    pub(crate) fn answer(&self, sent: Value, inputs: &[Value]) -> Value {
        let Value::List(mut parts) = sent else { return sent };
        match self.call {
            Call::Changes { is_counted, .. } if parts.len() == 2 => {
                let (changed, returned) = (parts.swap_remove(1), parts.swap_remove(0));
                let count = returned.as_int().and_then(|count| usize::try_from(count).ok());
                match count.and_then(|count| changed.items().get(..count)) {
                    _ if !is_counted => changed,
                    Some(first) => Value::List(first.to_vec()),
                    None => Value::Other(format!("a count of {}", returned.brief())),
                }
            }
            Call::Methods(_) => {
                let calls = inputs.last().map_or(&[][..], Value::items);
                for (call, result) in calls.iter().zip(parts.iter_mut().skip(1)) {
                    match self.method_of(call).and_then(|method| method.returns) {
                        None => *result = Value::Null,
                        Some(ty) => *result = result.conform(ty).unwrap_or_else(|| result.clone()),
                    }
                }
                Value::List(parts)
            }
            _ => Value::List(parts),
        }
    }

    fn two_lists(&self, values: &[Value]) -> [Value; 2] {
        let (calls, first) =
            values.split_last().map_or((&[][..], values), |(calls, first)| (calls.items(), first));
        let (mut names, mut arguments) =
            (vec![Value::Text(self.name.clone())], vec![Value::List(first.to_vec())]);
        for (name, values) in calls.iter().filter_map(|call| call.items().split_first()) {
            names.push(name.clone());
            arguments.push(Value::List(values.to_vec()));
        }
        [Value::List(names), Value::List(arguments)]
    }

    pub(super) fn two_lines(&self, values: &[Value]) -> String {
        self.two_lists(values).map(|list| format!("{list}\n")).concat()
    }

    /// Turns LeetCode's two lists into the inputs: the constructor's arguments, and then the list of calls.
    pub(super) fn inputs_from(&self, lists: &[Value]) -> Result<Vec<Value>, String> {
        let [Value::List(names), Value::List(arguments)] = lists else {
            return Err(
                "a class takes two lists: the names of the calls, and their arguments".into()
            );
        };
        if names.len() != arguments.len() {
            return Err(format!(
                "there are {} names of calls, but {} lists of arguments",
                names.len(),
                arguments.len()
            ));
        }
        if names.first() != Some(&Value::Text(self.name.clone())) {
            return Err(format!("the first call must be \"{}\"", self.name));
        }
        let call = |(name, arguments): (&Value, &Value)| {
            Value::List([std::slice::from_ref(name), arguments.items()].concat())
        };
        let calls = names.iter().zip(arguments).skip(1).map(call).collect();
        Ok([arguments[0].items(), &[Value::List(calls)]].concat())
    }
}

impl Schema {
    /// The parameters of the function, or of the class's constructor.
    pub(crate) fn parameters(&self) -> &[Parameter] {
        &self.inputs[..self.inputs.len() - usize::from(self.class().is_some())]
    }

    pub(super) fn class(&self) -> Option<&Function> {
        self.function.as_ref().filter(|function| !function.methods().is_empty())
    }

    /// Writes the values as literals between commas, as in a statement's table of examples.
    pub(crate) fn row(values: &[Value]) -> String {
        values.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")
    }

    /// The input on one line, as its site takes it.
    pub(crate) fn example(&self, values: &[Value]) -> String {
        match self.class() {
            Some(class) => Self::row(&class.two_lists(values)),
            None => Self::row(values),
        }
    }
}
