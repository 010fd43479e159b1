//! Declares the shapes that lie inside all lists: numbers, letters, strings and bigints.

use super::bounds::{constant, read_alphabet};
use super::tables::{WrittenBound, WrittenChoices, WrittenExtent};
use super::{Checked, Declared, Declarer, InputTable};
use crate::base::text::{brief, count};
use crate::inputs::expression::{self, Expression, Form, Kind};
use crate::inputs::random::Purpose;
use crate::inputs::shape::{Allowed, Alphabet, Digits, Pattern, Scalar, Shape, Text, whole_range};
use crate::inputs::{Base, Syntax, Type, UNSTATED_LENGTH, Value, bigint, sort};

impl Declarer {
    pub(in crate::inputs) fn scalar(
        &mut self,
        table: &InputTable,
        base: Base,
    ) -> Checked<Declared> {
        let allowed = match (&table.one_of, &table.range, &table.alphabet) {
            (Some(choices), ..) => Allowed::OneOf(self.choices(choices, base)?),
            (_, _, Some(written)) if base == Base::Char => {
                Allowed::Alphabet(read_alphabet(written)?)
            }
            (_, Some(range), _) if base.is_integer() || base == Base::Float => {
                Allowed::Range(self.pair(range, base, [Purpose::Floor, Purpose::Ceiling])?)
            }
            _ => Allowed::Any,
        };
        let (mut scalar, kind) = self.scalar_of(base, allowed);
        if let Shape::Scalar(scalar) = &mut scalar {
            scalar.decimals = table.decimals.map(usize::from);
        }
        Ok((scalar, kind))
    }

    fn scalar_of(&mut self, base: Base, allowed: Allowed) -> Declared {
        let id = self.new_shape(Purpose::Free);
        let whole = whole_range(base).map(|end| end.as_float().unwrap_or(0.0));
        let letter = Kind::new(Form::Letter, [0.0; 2]);
        let form = match base {
            Base::Float => Form::Float,
            Base::Char => Form::Letter,
            Base::String => Form::List(letter.into()),
            _ => Form::Whole,
        };
        let span = match &allowed {
            Allowed::Range([least, most]) => [least.kind.span[0], most.kind.span[1]],
            _ if base == Base::Bool => [0.0, 1.0],
            _ => whole,
        };
        if let (Base::String, Allowed::OneOf(list)) = (base, &allowed) {
            let is_word = |text: &Value| text.words().split_whitespace().eq([text.words()]);
            let source =
                if let Form::List(item) = &list.kind.form { item.depends_on.first() } else { None };
            let are_words = match constant(list) {
                Some(texts) => texts.items().iter().all(is_word),
                None => source.is_some_and(|source| self.layout.is_word(*source)),
            };
            self.layout.note_text(id, !are_words, !are_words);
        }
        (
            Shape::Scalar(Scalar { id, base, allowed, decimals: None }),
            Kind { form, span, depends_on: vec![id] },
        )
    }

    fn choices(&mut self, choices: &WrittenChoices, base: Base) -> Checked<Expression> {
        let ty = Type { base, depth: 0 };
        let written = match choices {
            WrittenChoices::Values(written) if written.is_empty() => {
                return Err("`one_of` is empty".into());
            }
            WrittenChoices::Values(written) => written,
            WrittenChoices::Expression(text) => {
                let list = expression::parse(text, &mut self.names)?.into_set()?;
                let Form::List(item) = &list.kind.form else { unreachable!("a set is a list") };
                let fits = match (&item.form, base) {
                    (Form::List(inner), Base::String) => matches!(inner.form, Form::Letter),
                    (Form::Whole, _) => base.is_integer(),
                    (Form::Float, Base::Float) | (Form::Letter, Base::Char) => true,
                    _ => false,
                };
                let misfit = format!("each item of `{text}` is {}, which is no {ty}", item.noun());
                return if fits { Ok(list) } else { Err(misfit) };
            }
        };
        let typed = written.iter().map(|bound| {
            bound
                .literal()
                .conform(ty)
                .ok_or_else(|| format!("`one_of` has {}, which is no {ty}", bound.literal()))
        });
        let mut values: Vec<Value> = typed.collect::<Checked<_>>()?;
        let text = Value::List(values.clone()).brief();
        sort(&mut values);
        values.dedup();
        let mut list = Expression::constant(Value::List(values));
        list.text = text;
        Ok(list)
    }

    pub(super) fn text(&mut self, table: &InputTable, level: usize) -> Checked<Declared> {
        let alphabet = table.alphabet.as_deref().map(read_alphabet).transpose()?;
        let letters = alphabet.as_ref().map(|alphabet| &alphabet.letters[..]);
        let pattern =
            table.pattern.as_deref().map(|pattern| Pattern::new(pattern, letters)).transpose()?;
        let allows_blanks = letters
            .is_none_or(|letters| letters.iter().any(|letter| letter.is_whitespace()))
            && pattern.as_ref().is_none_or(Pattern::allows_blanks);
        let from_pattern = pattern
            .as_ref()
            .map(|pattern| Alphabet { written: None, letters: pattern.letters.clone() });
        let allowed = alphabet
            .or(from_pattern)
            .filter(|alphabet| !alphabet.letters.is_empty())
            .map_or(Allowed::Any, Allowed::Alphabet);
        let (mut letters, mut kind) = self.list(table, level, "character", |declarer| {
            Ok(declarer.scalar_of(Base::Char, allowed))
        })?;
        if let Some([fewest, most]) = pattern.as_ref().map(Pattern::lengths) {
            if kind.span[0] > most as f64 || kind.span[1] < fewest as f64 {
                return Err("no string of that size matches the pattern".into());
            }
            kind.span[0] = kind.span[0].max(fewest as f64);
            letters.unstated_length = most.min(fewest.max(letters.unstated_length as usize)) as i64;
        }
        self.layout.note_text(letters.id, allows_blanks, kind.span[0] <= 0.0);
        Ok((Shape::Text(Text { letters, pattern, number: None }), kind))
    }

    /// A bigint is held as a string of digits, whose greatest length follows from its range.
    pub(super) fn bigint(&mut self, table: &InputTable) -> Checked<Declared> {
        let range = match table.range.as_deref() {
            None => None,
            Some([least, most]) => Some([self.bigint_bound(least)?, self.bigint_bound(most)?]),
            Some(other) => {
                return Err(format!("a range is [min, max], not {}", count(other.len(), "value")));
            }
        };
        let constants = range.iter().flatten().filter_map(constant);
        if let [Value::Text(least), Value::Text(most)] = &constants.collect::<Vec<_>>()[..]
            && bigint::compare(least, most).is_gt()
        {
            return Err("the minimum is above the maximum".into());
        }
        // The span of a bigint is that of its length.
        let length =
            |end: &Expression| if end.kind.is_whole() { 19 } else { end.kind.span[1] as i64 };
        let longest = range.iter().flatten().map(length).max().unwrap_or(UNSTATED_LENGTH);
        let lengths = WrittenExtent::Pair([1, longest].map(WrittenBound::Int).into());
        let digits = InputTable {
            size: Some(vec![lengths]),
            alphabet: Some("0-9".into()),
            ..InputTable::default()
        };
        let (mut shape, kind) = self.text(&digits, 0)?;
        if let Shape::Text(text) = &mut shape {
            text.number = Some(Digits { range }.into());
        }
        Ok((shape, Kind::new(Form::BigInt, kind.span)))
    }

    /// Reads one end of the range. A constant is worked out, and held as the text of its digits.
    fn bigint_bound(&mut self, written: &WrittenBound) -> Checked<Expression> {
        let text = match written {
            // TOML reads 1e100 as a float.
            WrittenBound::Float(number) if number.fract() == 0.0 => {
                let written = format!("{number:e}");
                let (mantissa, exponent) = written.split_once('e').unwrap_or_default();
                let decimals = mantissa.split_once('.').map_or(0, |(_, digits)| digits.len());
                format!("{} * 10^({exponent} - {decimals})", mantissa.replace('.', ""))
            }
            other => other.literal().words(),
        };
        let digits = bigint::canonical(&text)
            .or_else(|| bigint::constant(&Syntax::parse(&text, |_| false).ok()?));
        let mut bound = match &digits {
            Some(digits) => Expression::constant(Value::Text(digits.clone())),
            None => expression::parse(&text, &mut self.names)?,
        };
        let is_named =
            !bound.is_constant() && matches!(bound.kind.form, Form::Whole | Form::BigInt);
        bound.text = brief(text, 60);
        match digits.is_some() || is_named {
            true => Ok(bound),
            false => Err(format!(
                "`{}` can't bound a bigint; write a whole number such as 2 * 10^100 - 1, of at most 10^7 digits, or name an earlier one",
                bound.text
            )),
        }
    }
}
