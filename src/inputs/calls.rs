//! A class's input as LeetCode spells it: a list of the methods' names, and a list of their arguments.

use super::{Function, Schema, Value};

impl Schema {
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

impl Function {
    fn two_lists(&self, values: &[Value]) -> [Value; 2] {
        let (calls, first) =
            values.split_last().map_or((&[][..], values), |(calls, first)| (calls.items(), first));
        let (mut names, mut arguments) =
            (vec![Value::Text(self.name.clone())], vec![Value::List(first.to_vec())]);
        for (name, own) in calls.iter().filter_map(|call| call.items().split_first()) {
            names.push(name.clone());
            arguments.push(Value::List(own.to_vec()));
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
        let call = |(name, own): (&Value, &Value)| {
            Value::List([std::slice::from_ref(name), own.items()].concat())
        };
        let calls = names.iter().zip(arguments).skip(1).map(call).collect();
        Ok([arguments[0].items(), &[Value::List(calls)]].concat())
    }
}
