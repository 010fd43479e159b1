//! The keys of a declaration as `judge.toml` has them: which types each fits, and how a group may narrow it.

use serde::Deserialize;

use crate::schema::layout::Gap;
use crate::schema::{Type, Value};

/// An `[[input]]`, an input of a block, or a column.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct InputTable {
    pub(in crate::schema) name: String,
    #[serde(rename = "type")]
    pub(in crate::schema) ty: Option<Type>,
    pub(in crate::schema) size: Option<Vec<WrittenExtent>>,
    pub(in crate::schema) range: Option<Vec<WrittenBound>>,
    pub(in crate::schema) alphabet: Option<String>,
    pub(in crate::schema) pattern: Option<String>,
    pub(in crate::schema) one_of: Option<WrittenChoices>,
    pub(in crate::schema) distinct: bool,
    pub(in crate::schema) sorted: bool,
    pub(in crate::schema) rectangular: bool,
    pub(in crate::schema) columns: Option<Vec<InputTable>>,
    pub(in crate::schema) commands: Option<Vec<CommandTable>>,
    pub(in crate::schema) graph: Option<GraphTable>,
    pub(in crate::schema) input: Option<Vec<InputTable>>,
    pub(in crate::schema) assume: Vec<String>,
    pub(in crate::schema) separator: Option<Gap>,
    pub(in crate::schema) new_line: Option<bool>,
    pub(in crate::schema) counted: Option<bool>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::schema) struct CommandTable {
    pub name: String,
    #[serde(default)]
    pub columns: Vec<InputTable>,
    pub when: Option<String>,
    pub returns: Option<Type>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::schema) struct GraphTable {
    pub nodes: Vec<WrittenBound>,
    pub kind: GraphKind,
    pub directed: Option<bool>,
    pub multi: Option<bool>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(in crate::schema) enum GraphKind {
    Tree,
    Connected,
    Dag,
    Simple,
    Any,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FunctionTable {
    pub(super) name: Option<String>,
    pub(super) returns: Option<Type>,
    pub(super) changes: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(
    untagged,
    expecting = "a size is a number, an expression in quotes or a [min, max] pair of those"
)]
pub(in crate::schema) enum WrittenExtent {
    One(WrittenBound),
    Pair(Vec<WrittenBound>),
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(untagged, expecting = "a bound is a number or an expression in quotes")]
pub(in crate::schema) enum WrittenBound {
    Int(i64),
    Float(f64),
    Expression(String),
}

#[derive(Debug, Clone, Deserialize)]
#[serde(untagged, expecting = "`one_of` is a list of values, or an earlier list's name in quotes")]
pub(in crate::schema) enum WrittenChoices {
    Expression(String),
    Values(Vec<WrittenBound>),
}

impl WrittenBound {
    /// The bound as a plain value, for `one_of`, where a string is a string and not an expression.
    pub(super) fn literal(&self) -> Value {
        match self {
            Self::Int(number) => Value::Int(*number),
            Self::Float(number) => Value::Float(*number),
            Self::Expression(text) => Value::Text(text.clone()),
        }
    }
}

impl InputTable {
    pub(in crate::schema) fn without_rules(&self) -> Self {
        let method = |own: &CommandTable| CommandTable {
            columns: own.columns.iter().map(Self::without_rules).collect(),
            when: None,
            ..own.clone()
        };
        let is_class = self.ty.is_some_and(|ty| ty.base == crate::schema::Base::Call);
        let commands =
            self.commands.as_ref().filter(|_| is_class).map(|all| all.iter().map(method).collect());
        Self { name: self.name.clone(), ty: self.ty, commands, ..Self::default() }
    }

    pub(super) fn size_at(&self, level: usize) -> Option<&WrittenExtent> {
        self.size.as_ref()?.get(level)
    }

    pub(in crate::schema) fn has_rows(&self) -> bool {
        self.columns.is_some() || self.commands.is_some() || self.graph.is_some()
    }

    /// Refuses a key that means nothing for this type, or beside another.
    pub(super) fn check_keys(&self, ty: Type) -> Result<(), String> {
        use crate::schema::Base::*;
        let is_string = ty.base == String;
        let is_line = is_string && self.has_rows();
        let misplaced = [
            (
                self.range.is_some() && !is_line && matches!(ty.base, Bool | String | Char | Block),
                "`range` applies to numbers",
            ),
            (
                self.alphabet.is_some() && !is_string && ty.base != Char,
                "`alphabet` applies to strings",
            ),
            (self.pattern.is_some() && !is_string, "`pattern` applies to strings"),
            (
                self.one_of.is_some() && matches!(ty.base, Bool | Block),
                "`one_of` applies to numbers and strings",
            ),
            (self.size.is_some() && ty.dimensions() == 0, "`size` applies to lists and strings"),
            (
                (self.distinct || self.sorted) && ty.dimensions() == 0,
                "`distinct` and `sorted` apply to lists",
            ),
            (
                self.rectangular && ty.dimensions() < 2,
                "`rectangular` applies to lists of lists or of strings",
            ),
            (
                self.columns.is_some()
                    && (ty.dimensions() == 0 || ty.base.has_nodes() || ty.base == Block),
                "`columns` applies to rows, such as those of int[][], and to lines of words in string[]",
            ),
            (
                self.commands.is_some() && !is_string && ty.base != Call,
                "`commands` applies to lines of words in string[], and to call[]",
            ),
            (
                self.graph.is_some() && (ty.depth != 2 || !ty.base.is_integer()),
                "`graph` applies to int[][] and long[][]",
            ),
            (self.input.is_some() && ty.base != Block, "inputs of its own belong to a block"),
            (
                (self.separator.is_some() || self.counted.is_some())
                    && ty.depth == 0
                    && !ty.base.has_nodes(),
                "`separator` and `counted` apply to lists",
            ),
        ];
        if let Some((_, rule)) = misplaced.iter().find(|(is_broken, _)| *is_broken) {
            return Err(format!("{rule}, but the type is {ty}"));
        }
        let has_values = self.range.is_some() || self.alphabet.is_some() || self.pattern.is_some();
        let clashes = [
            (
                self.one_of.is_some() && has_values,
                "`one_of` takes the place of `range`, `alphabet` and `pattern`",
            ),
            (
                self.commands.is_some() && self.columns.is_some(),
                "with `commands`, each command has its own `columns`",
            ),
            (
                self.separator.is_some() && (self.has_rows() || ty.base == Block),
                "`separator` applies to single values; each row has a line",
            ),
            (
                ty.base == Call && (ty.depth != 1 || self.commands.is_none()),
                "a class's calls are a call[], whose `commands` are its methods",
            ),
            (
                ty.base != Call
                    && self.commands.iter().flatten().any(|command| command.returns.is_some()),
                "only the `commands` of a call[] have `returns`",
            ),
            (
                ty.base == Block && self.input.as_ref().is_none_or(Vec::is_empty),
                "a block needs inputs of its own, as [[input.input]]",
            ),
        ];
        clashes
            .iter()
            .find(|(is_broken, _)| *is_broken)
            .map_or(Ok(()), |(_, rule)| Err(rule.to_string()))
    }
}

/// Applies a group's changes to the tables of the same names.
pub(in crate::schema) fn narrow_each(
    tables: &mut [InputTable],
    changes: &[InputTable],
) -> Result<(), String> {
    for change in changes {
        let table = tables.iter_mut().find(|own| own.name == change.name);
        narrow(
            table.ok_or_else(|| format!("`{}` is no declared input; a column or a block's input goes under `columns` or `input` of its own", change.name))?,
            change.clone(),
        )?;
    }
    Ok(())
}

fn narrow(table: &mut InputTable, change: InputTable) -> Result<(), String> {
    let name = &change.name;
    let changes_form = change.ty.is_some_and(|ty| Some(ty) != table.ty)
        || change.commands.is_some()
        || change.separator.is_some()
        || change.new_line.is_some()
        || change.counted.is_some()
        || change.graph.is_some() && table.graph.is_none();
    if changes_form {
        return Err(format!("`{name}` can only be narrowed, and keeps its type and its form"));
    }
    for (level, extent) in change.size.into_iter().flatten().enumerate() {
        // A case writes a list's length unless the size is exact. So an exact size must stay exact,
        // and a range must stay a range.
        match (table.size.as_mut().and_then(|own| own.get_mut(level)), extent) {
            (Some(WrittenExtent::One(own)), WrittenExtent::One(same)) if *own == same => {}
            (Some(WrittenExtent::One(_)), _) => {
                return Err(format!("`{name}` has an exact size; narrow the number that gives it"));
            }
            (Some(own), WrittenExtent::One(exact)) => *own = WrittenExtent::Pair(vec![exact; 2]),
            (Some(own), pair) => *own = pair,
            (None, _) => return Err(format!("`{name}` has no declared size to narrow")),
        }
    }
    if change.one_of.is_some() {
        (table.range, table.alphabet, table.pattern) = Default::default();
    }
    table.one_of = change.one_of.or(table.one_of.take());
    table.range = change.range.or(table.range.take());
    table.alphabet = change.alphabet.or(table.alphabet.take());
    table.pattern = change.pattern.or(table.pattern.take());
    table.graph = change.graph.or(table.graph.take());
    table.distinct |= change.distinct;
    table.sorted |= change.sorted;
    table.rectangular |= change.rectangular;
    table.assume.extend(change.assume);
    narrow_each(
        table.columns.as_deref_mut().unwrap_or_default(),
        &change.columns.unwrap_or_default(),
    )?;
    narrow_each(table.input.as_deref_mut().unwrap_or_default(), &change.input.unwrap_or_default())
}
