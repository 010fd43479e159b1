//! The grammar of expressions, which is Python's, with `^` for a power.

use std::ops::Range;

use super::tokens::{self, Token};
use super::typing::{self, Checked};
use super::{Builtin, Expression, Frame, Names, Operator, Relation};
use crate::base::text::brief;
use crate::inputs::Value;

/// Parsing and evaluation recurse, and these keep both well within a worker's stack.
const MOST_TOKENS: usize = 200;
const DEEPEST: usize = 40;
/// A chain such as `a < b < c` holds `b` twice, so chains inside chains double in size at each level.
const MOST_OPERATIONS: usize = 1000;

const COMPARISON: u8 = 3;
const SIGN: u8 = 6;

/// Each operator's symbol, its meaning, and how tightly it binds.
const OPERATORS: [(&str, Operator, u8); 14] = [
    ("or", Operator::Or, 1),
    ("and", Operator::And, 2),
    ("<", Operator::Compare(Relation::Below), COMPARISON),
    ("<=", Operator::Compare(Relation::AtMost), COMPARISON),
    ("==", Operator::Compare(Relation::Equal), COMPARISON),
    ("!=", Operator::Compare(Relation::Unequal), COMPARISON),
    (">=", Operator::Compare(Relation::AtLeast), COMPARISON),
    (">", Operator::Compare(Relation::Above), COMPARISON),
    ("+", Operator::Add, 4),
    ("-", Operator::Subtract, 4),
    ("*", Operator::Multiply, 5),
    ("/", Operator::Divide, 5),
    ("%", Operator::Remainder, 5),
    ("^", Operator::Power, 7),
];

const BUILTINS: [(&str, Builtin); 10] = [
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
];

pub(in crate::inputs) fn parse(text: &str, names: &mut Names) -> Checked {
    let whole = |names: &mut Names| {
        let tokens = tokens::split(text, |word| typing::field(word, names).is_some())?;
        if tokens.len() > MOST_TOKENS {
            return Err(format!("it has more than {MOST_TOKENS} parts; split it up"));
        }
        let mut parser = Parser { text, tokens, next: 0, depth: 0, names };
        let expression = parser.expression(0)?;
        parser.peek(0).map_or(Ok(expression), |_| Err(parser.unexpected("an operator")))
    };
    let depth = names.len();
    let parsed = whole(names);
    names.truncate(depth);
    let is_one_name = text.chars().all(|c| c.is_alphanumeric() || c == '_') && !text.is_empty();
    parsed.map_err(|cause| match is_one_name {
        true => cause,
        false => format!("in `{}`, {cause}", brief(text, 80)),
    })
}

fn operations(expression: &Expression) -> usize {
    1 + expression.operands().iter().map(operations).sum::<usize>()
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(Token, Range<usize>)>,
    next: usize,
    /// How many calls of `expression` are under way.
    depth: usize,
    names: &'a mut Names,
}

impl Parser<'_> {
    fn peek(&self, ahead: usize) -> Option<&Token> {
        self.tokens.get(self.next + ahead).map(|(token, _)| token)
    }

    fn eat(&mut self, symbol: &'static str) -> bool {
        let is_next = self.peek(0) == Some(&Token::Symbol(symbol));
        self.next += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, symbol: &'static str) -> Result<(), String> {
        if self.eat(symbol) { Ok(()) } else { Err(self.unexpected(&format!("`{symbol}`"))) }
    }

    fn unexpected(&self, wanted: &str) -> String {
        match self.tokens.get(self.next) {
            Some((_, place)) => {
                format!("expected {wanted}, but found `{}`", brief(&self.text[place.start..], 20))
            }
            None => format!("expected {wanted}, but it ends"),
        }
    }

    fn name(&mut self) -> Result<String, String> {
        let Some(Token::Name(name)) = self.peek(0).cloned() else {
            return Err(self.unexpected("a name"));
        };
        self.next += 1;
        Ok(name)
    }

    /// Sets the expression's text to that of the tokens from `start` up to the current one.
    fn since(&self, start: usize, expression: Checked) -> Checked {
        let text = &self.text[self.tokens[start].1.start..self.tokens[self.next - 1].1.end];
        Ok(Expression { text: text.into(), ..expression? })
    }

    /// Parses an expression whose operators bind at least as tightly as `loosest`.
    fn expression(&mut self, loosest: u8) -> Checked {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(typing::TOO_DEEP.into());
        }
        let start = self.next;
        let mut left = self.operand()?;
        // The right side of the last comparison. In `a < b < c`, the next comparison needs `b` again.
        let mut middle: Option<Expression> = None;
        while let Some(&(symbol, operator, binding)) =
            OPERATORS.iter().find(|(symbol, _, binding)| {
                self.peek(0) == Some(&Token::Symbol(symbol)) && *binding >= loosest
            })
        {
            self.next += 1;
            let right =
                self.expression(if operator == Operator::Power { SIGN } else { binding + 1 })?;
            let compared = (binding == COMPARISON).then(|| right.clone());
            let joined = match middle.filter(|_| binding == COMPARISON) {
                Some(middle) => {
                    let text = format!("{} {symbol} {}", middle.text, right.text);
                    let link = Expression { text, ..typing::binary(operator, middle, right)? };
                    typing::binary(Operator::And, left, link)
                }
                None => typing::binary(operator, left, right),
            };
            (left, middle) = (self.since(start, joined)?, compared);
            if operations(&left) > MOST_OPERATIONS {
                return Err(typing::TOO_DEEP.into());
            }
        }
        self.depth -= 1;
        Ok(left)
    }

    fn operand(&mut self) -> Checked {
        let start = self.next;
        for (symbol, operator, binding) in [
            ("-", Operator::Subtract, SIGN),
            ("not", Operator::Compare(Relation::Equal), COMPARISON),
        ] {
            if self.eat(symbol) {
                let operand = self.expression(binding)?;
                return self.since(start, typing::binary(operator, typing::number(0), operand));
            }
        }
        let mut operand = self.atom()?;
        loop {
            operand = self.since(start, Ok(operand))?;
            if self.eat("[") {
                let index = self.expression(0)?;
                self.expect("]")?;
                operand = typing::at(operand, index)?;
            } else if self.eat(".") {
                operand = typing::column(operand, &self.name()?, self.names.len())?;
            } else {
                return Ok(operand);
            }
        }
    }

    fn atom(&mut self) -> Checked {
        let token = self.peek(0).cloned();
        self.next += 1;
        match token {
            Some(Token::Whole(number)) => Ok(typing::number(number)),
            Some(Token::Float(number)) => Ok(Expression::constant(Value::Float(number))),
            Some(Token::Text(text)) => Ok(Expression::constant(Value::Text(text))),
            Some(Token::Name(name)) if self.eat("(") => self.call(&name),
            Some(Token::Name(name)) => typing::name(&name, self.names),
            Some(Token::Symbol("(")) => {
                let inner = self.expression(0)?;
                self.expect(")").map(|()| inner)
            }
            _ => {
                self.next -= 1;
                Err(self.unexpected("a number or a name"))
            }
        }
    }

    fn call(&mut self, name: &str) -> Checked {
        let &(_, builtin) = BUILTINS.iter().find(|(known, _)| *known == name).ok_or_else(|| {
            format!("`{name}` is no function: there are {}", BUILTINS.map(|row| row.0).join(", "))
        })?;
        let own_list = match (self.peek(0), self.peek(1)) {
            (Some(Token::Name(list)), Some(Token::Symbol(")" | ","))) => {
                typing::own_list(list, self.names)
            }
            _ => None,
        };
        let call = match (builtin, own_list) {
            (Builtin::Len, Some(frame)) => {
                self.next += 1;
                typing::own_length(frame, self.names)
            }
            (Builtin::Count, Some(frame)) => {
                self.next += 1;
                self.expect(",")?;
                let item = self.expression(0)?;
                typing::count_earlier(frame, item, self.names)
            }
            _ => {
                let mut arguments = vec![self.argument()?];
                while self.eat(",") {
                    arguments.push(self.argument()?);
                }
                typing::call(name, builtin, arguments)?
            }
        };
        self.expect(")").map(|()| call)
    }

    /// In `x * x for x in a`, the end is read first, since it says what `x` is.
    fn argument(&mut self) -> Checked {
        let (start, mut depth) = (self.next, 0);
        let end = self.tokens[start..].iter().position(|(token, _)| {
            match token {
                Token::Symbol("(" | "[") => depth += 1,
                Token::Symbol(")" | "]") => depth -= 1,
                _ => {}
            }
            depth < 0 || depth == 0 && matches!(token, Token::Symbol("," | "for"))
        });
        let Some(clause) = end.filter(|end| self.peek(*end) == Some(&Token::Symbol("for"))) else {
            return self.expression(0);
        };
        self.next += clause + 1;
        let name = self.name()?;
        self.expect("in")?;
        let list = self.expression(0)?;
        if self.eat("for") {
            return Err(
                "there can be only one `for`; nest them, as in all(all(… for j in b) for i in a)"
                    .into(),
            );
        }
        let (end, frame) = (std::mem::replace(&mut self.next, start), self.names.len());
        typing::check_depth(frame)?;
        self.names.push(Frame::Fields(vec![(name, typing::item_kind(&list)?.clone())]));
        let item = self.expression(0)?;
        self.names.pop();
        self.expect("for")?;
        self.next = end;
        self.since(start, Ok(typing::each(frame, list, item)))
    }
}
