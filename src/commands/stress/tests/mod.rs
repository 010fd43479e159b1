mod generation;
mod shrinking;

use crate::inputs::Value;

fn numbers(value: &Value) -> Vec<i64> {
    value.leaves().filter_map(Value::as_int).collect()
}

fn rows(value: &Value) -> Vec<Vec<i64>> {
    value.items().iter().map(numbers).collect()
}

fn text(value: &Value) -> &str {
    if let Value::Text(text) = value { text } else { "" }
}
