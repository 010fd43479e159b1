//! Turns a formula's syntax into an expression: looks up its names, refuses parts that don't fit, and
//! works out each part's [`Kind`].

use std::collections::HashSet;

use super::parse::TOO_DEEP;
use super::{
    Builtin, Expression, Form, Frame, Kind, Names, Node, Operation, Operator, Relation, Syntax,
};
use crate::base::text::brief;
use crate::inputs::Value;
use crate::inputs::value::position;

type Typed = Result<Expression, String>;

const ANY: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

const BUILTINS: [(&str, Builtin); 14] = [
    ("len", Builtin::Len),
    ("sum", Builtin::Sum),
    ("min", Builtin::Min),
    ("max", Builtin::Max),
    ("abs", Builtin::Abs),
    ("count", Builtin::Count),
    ("all", Builtin::All),
    ("any", Builtin::Any),
    ("range", Builtin::Range),
    ("set", Builtin::Set),
    ("prime", Builtin::Prime),
    ("subsequence", Builtin::Subsequence),
    ("permutation", Builtin::Permutation),
    ("tuple", Builtin::Tuple),
];

pub(in crate::inputs) fn parse(text: &str, names: &mut Names) -> Typed {
    let syntax = Syntax::parse(text, |word| field(word, names).is_some());
    let is_one_name = text.chars().all(|c| c.is_alphanumeric() || c == '_') && !text.is_empty();
    syntax.and_then(|syntax| resolve(&syntax, names)).map_err(|cause| match is_one_name {
        true => cause,
        false => format!("in `{}`, {cause}", brief(text, 80)),
    })
}

fn resolve(Syntax { text, node, parts }: &Syntax, names: &mut Names) -> Typed {
    let frame = names.len();
    let mut part = |at: usize| resolve(&parts[at], names);
    let built = match node {
        Node::Whole(whole) => number(*whole),
        Node::Float(float) => Expression::constant(Value::Float(*float)),
        Node::Text(string) => Expression::constant(Value::Text(string.clone())),
        Node::Name(text) => name(text, names)?,
        Node::Binary(operator) => binary(*operator, part(0)?, part(1)?)?,
        Node::Call(name) => resolve_call(name, parts, names)?,
        Node::At => at(part(0)?, part(1)?)?,
        Node::Member(name) => column(part(0)?, name, frame)?,
        Node::Each(name) => {
            let list = part(1)?;
            check_depth(frame)?;
            names.push(Frame::Fields(vec![(name.clone(), item_kind(&list)?.clone())]));
            let item = resolve(&parts[0], names);
            names.pop();
            each(frame, list, item?)
        }
    };
    Ok(Expression { text: text.clone(), ..built })
}

/// Inside a list's own keys, `len` and `count` of that list have meanings of their own.
fn resolve_call(name: &str, arguments: &[Syntax], names: &mut Names) -> Typed {
    let &(_, builtin) = BUILTINS.iter().find(|(known, _)| *known == name).ok_or_else(|| {
        format!("`{name}` is no function: there are {}", BUILTINS.map(|row| row.0).join(", "))
    })?;
    match (builtin, own_list(&arguments[0].text, names), arguments) {
        (Builtin::Len, Some(frame), [_]) => {
            Ok(build(Operation::OwnLength(frame), length_in(frame, names), 1 << frame))
        }
        (Builtin::Count, Some(frame), [_, item]) => {
            let kind = Kind::new(Form::Whole, [0.0, length_in(frame, names).span[1]]);
            Ok(build(
                Operation::CountEarlier(frame, resolve(item, names)?.into()),
                kind,
                1 << frame,
            ))
        }
        _ => {
            let arguments = arguments.iter().map(|argument| resolve(argument, names));
            call(name, builtin, arguments.collect::<Result<_, _>>()?)
        }
    }
}

/// An expression notes the frames that it reads as the bits of a `u64`, so there can't be more.
pub(in crate::inputs) fn check_depth(frame: usize) -> Result<(), String> {
    if frame < 62 { Ok(()) } else { Err(TOO_DEEP.into()) }
}

/// `own_frames` are the frames that the operation itself reads. Those of its operands are added.
fn build(operation: Operation, kind: Kind, own_frames: u64) -> Expression {
    let built = Expression { text: String::new(), operation, kind, frames: 0 };
    let frames = built.operands().iter().fold(own_frames, |all, operand| all | operand.frames);
    Expression { frames, ..built }
}

/// The kind of a condition, which is 0 or 1.
fn truth() -> Kind {
    Kind::new(Form::Whole, [0.0, 1.0])
}

fn number(number: i128) -> Expression {
    let built = build(Operation::Number(number), Kind::new(Form::Whole, [number as f64; 2]), 0);
    Expression { text: number.to_string(), ..built }
}

fn field(name: &str, names: &Names) -> Option<Expression> {
    names.iter().enumerate().rev().find_map(|(frame, known)| {
        let Frame::Fields(fields) = known else { return None };
        let index = fields.iter().position(|(text, _)| text == name)?;
        Some(build(Operation::Field { frame, index }, fields[index].1.clone(), 1 << frame))
    })
}

/// The frame of the list with this name, if the expression stands inside it.
fn own_list(wanted: &str, names: &Names) -> Option<usize> {
    let is_it =
        |frame: &Frame| matches!(frame, Frame::Item { name: Some(name), .. } if name == wanted);
    names.iter().rposition(is_it).filter(|_| field(wanted, names).is_none())
}

fn length_in(frame: usize, names: &Names) -> Kind {
    match &names[frame] {
        Frame::Item { length, .. } => length.clone(),
        Frame::Fields(_) => unreachable!("only a list's frame is asked for its length"),
    }
}

fn name(name: &str, names: &Names) -> Typed {
    let list = names.iter().rposition(|frame| matches!(frame, Frame::Item { .. }));
    match (field(name, names), name, list) {
        (Some(field), ..) => Ok(field),
        (_, "index", Some(frame)) => {
            let length = length_in(frame, names);
            let kind = Kind { span: [0.0, length.span[1] - 1.0], ..length };
            Ok(build(Operation::Index(frame), kind, 1 << frame))
        }
        (_, "true" | "True", _) => Ok(number(1)),
        (_, "false" | "False", _) => Ok(number(0)),
        _ if own_list(name, names).is_some() => Err(format!(
            "`{name}` can be used in its own keys only as len({name}) or count({name}, …); put other rules in `assume`"
        )),
        _ => Err(format!("`{name}` is not the name of an earlier input")),
    }
}

fn misfit(operand: &Expression, wanted: &str) -> String {
    format!("`{}` is {}, where {wanted} is needed", operand.text, operand.kind.noun())
}

fn require_number(operand: &Expression) -> Result<(), String> {
    if operand.kind.is_number() { Ok(()) } else { Err(misfit(operand, "a number")) }
}

fn item_kind(list: &Expression) -> Result<&Kind, String> {
    if let Form::List(item) = &list.kind.form { Ok(item) } else { Err(misfit(list, "a list")) }
}

fn at(list: Expression, index: Expression) -> Typed {
    if !index.kind.is_whole() {
        return Err(misfit(&index, "a whole number"));
    }
    let kind = match &list.kind.form {
        Form::Row(columns) => {
            let column = position(index.kind.span[0] as i64, columns.len())
                .map(|at| &columns[at])
                .or(columns.last());
            column.map_or_else(|| Kind::new(Form::Whole, ANY), |(_, kind)| kind.clone())
        }
        _ => item_kind(&list)?.clone(),
    };
    Ok(build(Operation::At([list, index].into()), kind, 0))
}

/// Builds `owner.name`. For a row, that is one column's value. For a list of rows, it is the list
/// of that column's values, which takes the free `frame` for its loop.
fn column(owner: Expression, name: &str, frame: usize) -> Typed {
    let unknown = || format!("`{}` has no column `{name}`", owner.text);
    match &owner.kind.form {
        Form::Row(columns) => {
            let index = columns.iter().position(|(text, _)| text == name).ok_or_else(unknown)?;
            at(owner, number(index as i128))
        }
        Form::List(item) if matches!(item.leaf().form, Form::Row(_)) => {
            check_depth(frame)?;
            let row = build(Operation::Field { frame, index: 0 }, (**item).clone(), 1 << frame);
            let item = column(Expression { text: owner.text.clone(), ..row }, name, frame + 1)?;
            Ok(each(frame, owner, item))
        }
        _ => Err(unknown()),
    }
}

fn each(frame: usize, list: Expression, item: Expression) -> Expression {
    let kind = Kind { form: Form::List(item.kind.clone().into()), ..list.kind.clone() };
    let built = build(Operation::Each(frame, [list, item].into()), kind, 0);
    Expression { frames: built.frames & !(1 << frame), ..built }
}

/// The kind of a number that is calculated from these operands.
fn joined(operands: &[&Kind], span: [f64; 2]) -> Kind {
    let form = if operands.iter().all(|kind| kind.is_whole()) { Form::Whole } else { Form::Float };
    // Without dropping repeats, `len(a) + len(a)` would double the list from each input to the next.
    let mut seen = HashSet::new();
    let depends_on = operands
        .iter()
        .flat_map(|kind| kind.depends_on.clone())
        .filter(|shape| seen.insert(*shape))
        .collect();
    Kind { form, span: if span.iter().any(|end| end.is_nan()) { ANY } else { span }, depends_on }
}

fn binary(operator: Operator, left: Expression, right: Expression) -> Typed {
    let ([a, b], [c, d]) = (left.kind.span, right.kind.span);
    let corners = |apply: fn(f64, f64) -> f64| {
        let all = [apply(a, c), apply(a, d), apply(b, c), apply(b, d)];
        [f64::min, f64::max].map(|pick| all.into_iter().fold(all[0], pick))
    };
    // A bigint is held as text, whose order isn't that of numbers.
    let is_bigint = |side: &Expression| matches!(side.kind.form, Form::BigInt);
    let is_equality = matches!(operator, Operator::Compare(Relation::Equal | Relation::Unequal));
    if [&left, &right].into_iter().any(is_bigint)
        && !(is_equality && is_bigint(&left) && is_bigint(&right))
    {
        return Err("a bigint can only be compared with another by == or !=, or stand alone in another's `range`".into());
    }
    let is_comparison = matches!(operator, Operator::Compare(_));
    if !is_comparison || left.kind.is_number() || right.kind.is_number() {
        require_number(&left).and_then(|()| require_number(&right))?;
    }
    let span = match operator {
        Operator::Add => Some([a + c, b + d]),
        Operator::Subtract => Some([a - d, b - c]),
        Operator::Multiply => Some(corners(|x, y| x * y)),
        Operator::Divide if c > 0.0 && left.kind.is_whole() && right.kind.is_whole() => {
            Some(corners(|x, y| (x / y).floor()))
        }
        Operator::Remainder if c > 0.0 => Some([0.0, d]),
        Operator::Power if a >= 0.0 && c >= 0.0 => Some(corners(f64::powf)),
        Operator::Divide | Operator::Remainder | Operator::Power => Some(ANY),
        Operator::Compare(_) | Operator::And | Operator::Or => None,
    };
    let kind = span.map_or(truth(), |span| joined(&[&left.kind, &right.kind], span));
    Ok(build(Operation::Binary(operator, [left, right].into()), kind, 0))
}

fn call(name: &str, builtin: Builtin, arguments: Vec<Expression>) -> Typed {
    let numbers_in = |list: &Expression| match item_kind(list)?.leaf() {
        leaf if leaf.is_number() => Ok(Kind::new(leaf.form.clone(), leaf.span)),
        Kind { form: Form::Row(_), .. } => {
            Err(format!("`{0}` has columns; name one, as in {name}({0}.NAME)", list.text))
        }
        _ => Err(misfit(list, "a list of numbers")),
    };
    let kind = match (builtin, &arguments[..]) {
        (Builtin::Len, [list]) => {
            item_kind(list).map(|_| Kind { form: Form::Whole, ..list.kind.clone() })?
        }
        (Builtin::Sum, [list]) => {
            let item = numbers_in(list)?;
            Kind { span: [if item.span[0] < 0.0 { ANY[0] } else { 0.0 }, ANY[1]], ..item }
        }
        (Builtin::Min | Builtin::Max, [list]) => numbers_in(list)?,
        (Builtin::Min | Builtin::Max, _) => {
            arguments.iter().try_for_each(require_number)?;
            let kinds: Vec<&Kind> = arguments.iter().map(|argument| &argument.kind).collect();
            let pick = if builtin == Builtin::Min { f64::min } else { f64::max };
            let end = |side: usize| kinds.iter().map(|kind| kind.span[side]).fold(f64::NAN, pick);
            joined(&kinds, [end(0), end(1)])
        }
        (Builtin::Abs, [number]) => {
            require_number(number)?;
            joined(&[&number.kind], [0.0, number.kind.span[1].max(-number.kind.span[0])])
        }
        (Builtin::All | Builtin::Any, [list]) => numbers_in(list).map(|_| truth())?,
        (Builtin::Count, [list, _]) => {
            item_kind(list).map(|_| Kind::new(Form::Whole, [0.0, ANY[1]]))?
        }
        (Builtin::Range, [_] | [_, _]) => {
            arguments.iter().try_for_each(require_number)?;
            Kind::new(Form::List(Kind::new(Form::Whole, ANY).into()), [0.0, ANY[1]])
        }
        (Builtin::Set, [list]) => {
            Kind::new(Form::List(item_kind(list)?.clone().into()), [0.0, list.kind.span[1]])
        }
        (Builtin::Prime, [number]) if number.kind.is_whole() => truth(),
        (Builtin::Prime, [other]) => return Err(misfit(other, "a whole number")),
        (Builtin::Subsequence | Builtin::Permutation, [part, whole]) => {
            item_kind(part).and(item_kind(whole)).map(|_| truth())?
        }
        (Builtin::Tuple, _) => {
            arguments.iter().try_for_each(require_number)?;
            let item =
                joined(&Vec::from_iter(arguments.iter().map(|expression| &expression.kind)), ANY);
            Kind::new(Form::List(item.into()), [arguments.len() as f64; 2])
        }
        _ => return Err(format!("{name} can't take {} arguments", arguments.len())),
    };
    Ok(build(Operation::Call(builtin, arguments), kind, 0))
}

impl Expression {
    /// The different items of this list, in order.
    pub(in crate::inputs) fn into_set(self) -> Typed {
        let text = self.text.clone();
        Ok(Self { text, ..call("set", Builtin::Set, vec![self])? })
    }
}
