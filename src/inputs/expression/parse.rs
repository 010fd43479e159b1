//! The grammar of formulas, which is Python's, with `^` for a power.
//!
//! It gives a tree in which names aren't looked up yet. `typing` does that for a declaration, and
//! `load` does it for the constraints in a statement.

use std::ops::Range;

use super::tokens::{self, Token};
use super::{Operator, Relation};
use crate::base::text::brief;

/// Parsing and evaluation recurse, and these keep both well within a worker's stack.
const MOST_TOKENS: usize = 200;
const DEEPEST: usize = 40;
/// A chain such as `a < b < c` holds `b` twice, so chains inside chains double in size at each level.
const MOST_OPERATIONS: usize = 1000;

pub(super) const TOO_DEEP: &str = "it is nested too deeply";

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

#[derive(Debug, Clone)]
pub(crate) struct Syntax {
    /// As it was written.
    pub text: String,
    pub node: Node,
    /// The operands, as each kind of node describes them.
    pub parts: Vec<Syntax>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Node {
    Whole(i128),
    Float(f64),
    Text(String),
    Name(String),
    /// `-x` is `0 - x`, `not x` is `0 == x`, and `a < b < c` is `a < b and b < c`.
    Binary(Operator),
    /// A function of the parts.
    Call(String),
    /// `list[index]`
    At,
    /// `owner.NAME`
    Member(String),
    /// `item for NAME in list`
    Each(String),
}

type Parsed = Result<Syntax, String>;

impl Syntax {
    /// `is_name` says whether a keyword such as `in` is the name of an input.
    pub(crate) fn parse(text: &str, is_name: impl Fn(&str) -> bool) -> Parsed {
        let tokens = tokens::split(text, is_name)?;
        if tokens.len() > MOST_TOKENS {
            return Err(format!("it has more than {MOST_TOKENS} parts; split it up"));
        }
        let mut parser = Parser { text, tokens, next: 0, depth: 0 };
        let whole = parser.expression(0)?;
        parser.peek().map_or(Ok(whole), |_| Err(parser.unexpected("an operator")))
    }

    fn operations(&self) -> usize {
        1 + self.parts.iter().map(Self::operations).sum::<usize>()
    }
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(Token, Range<usize>)>,
    next: usize,
    /// How many calls of `expression` are under way.
    depth: usize,
}

impl Parser<'_> {
    fn peek(&self) -> Option<&Token> {
        self.tokens.get(self.next).map(|(token, _)| token)
    }

    fn eat(&mut self, symbol: &'static str) -> bool {
        let is_next = self.peek() == Some(&Token::Symbol(symbol));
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
        let Some(Token::Name(name)) = self.peek().cloned() else {
            return Err(self.unexpected("a name"));
        };
        self.next += 1;
        Ok(name)
    }

    /// A node whose text is that of the tokens from `start` up to the current one.
    fn since(&self, start: usize, node: Node, parts: Vec<Syntax>) -> Syntax {
        let text = &self.text[self.tokens[start].1.start..self.tokens[self.next - 1].1.end];
        Syntax { text: text.into(), node, parts }
    }

    /// Parses an expression whose operators bind at least as tightly as `loosest`.
    fn expression(&mut self, loosest: u8) -> Parsed {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(TOO_DEEP.into());
        }
        let start = self.next;
        let mut left = self.operand()?;
        // The right side of the last comparison. In `a < b < c`, the next comparison needs `b` again.
        let mut middle: Option<Syntax> = None;
        while let Some(&(symbol, operator, binding)) =
            OPERATORS.iter().find(|(symbol, _, binding)| *binding >= loosest && self.eat(symbol))
        {
            let right =
                self.expression(if operator == Operator::Power { SIGN } else { binding + 1 })?;
            let compared = (binding == COMPARISON).then(|| right.clone());
            let (operator, right) = match middle.filter(|_| binding == COMPARISON) {
                Some(middle) => {
                    let text = format!("{} {symbol} {}", middle.text, right.text);
                    let node = Node::Binary(operator);
                    (Operator::And, Syntax { text, node, parts: vec![middle, right] })
                }
                None => (operator, right),
            };
            (left, middle) =
                (self.since(start, Node::Binary(operator), vec![left, right]), compared);
            if left.operations() > MOST_OPERATIONS {
                return Err(TOO_DEEP.into());
            }
        }
        self.depth -= 1;
        Ok(left)
    }

    fn operand(&mut self) -> Parsed {
        let start = self.next;
        for (symbol, operator, binding) in [
            ("-", Operator::Subtract, SIGN),
            ("not", Operator::Compare(Relation::Equal), COMPARISON),
        ] {
            if self.eat(symbol) {
                let zero = Syntax { text: "0".into(), node: Node::Whole(0), parts: Vec::new() };
                let parts = vec![zero, self.expression(binding)?];
                return Ok(self.since(start, Node::Binary(operator), parts));
            }
        }
        let (mut node, mut parts) = self.atom()?;
        loop {
            let operand = self.since(start, node, parts);
            if self.eat("[") {
                (node, parts) = (Node::At, vec![operand, self.expression(0)?]);
                self.expect("]")?;
            } else if self.eat(".") {
                (node, parts) = (Node::Member(self.name()?), vec![operand]);
            } else {
                return Ok(operand);
            }
        }
    }

    fn atom(&mut self) -> Result<(Node, Vec<Syntax>), String> {
        let token = self.peek().cloned();
        self.next += 1;
        let leaf = match token {
            Some(Token::Whole(number)) => Node::Whole(number),
            Some(Token::Float(number)) => Node::Float(number),
            Some(Token::Text(text)) => Node::Text(text),
            Some(Token::Name(name)) if self.eat("(") => {
                let mut arguments = vec![self.argument()?];
                while self.eat(",") {
                    arguments.push(self.argument()?);
                }
                return self.expect(")").map(|()| (Node::Call(name), arguments));
            }
            Some(Token::Name(name)) => Node::Name(name),
            Some(Token::Symbol("(")) => {
                let mut items = vec![self.argument()?];
                while self.eat(",") {
                    items.push(self.expression(0)?);
                }
                return self.expect(")").map(|()| match <[Syntax; 1]>::try_from(items) {
                    Ok([inner]) => (inner.node, inner.parts),
                    Err(items) => (Node::Call("tuple".into()), items),
                });
            }
            _ => {
                self.next -= 1;
                return Err(self.unexpected("a number or a name"));
            }
        };
        Ok((leaf, Vec::new()))
    }

    fn argument(&mut self) -> Parsed {
        let (start, item) = (self.next, self.expression(0)?);
        if !self.eat("for") {
            return Ok(item);
        }
        let name = self.name()?;
        self.expect("in")?;
        let list = self.expression(0)?;
        if self.eat("for") {
            return Err(
                "there can be only one `for`; nest them, as in all(all(… for j in b) for i in a)"
                    .into(),
            );
        }
        Ok(self.since(start, Node::Each(name), vec![item, list]))
    }
}
