//! A string: a list of letters, which may have to match a pattern or be the digits of a `bigint`.

use super::{Allowed, Checked, List, Pattern, Scalar, Shape, ShapeRules, Violation};
use crate::base::text::brief;
use crate::inputs::Value;
use crate::inputs::bigint::{canonical, compare, split};
use crate::inputs::expression::{Expression, Scope};
use crate::inputs::random::{Extreme, Maker};

#[derive(Debug, Clone)]
pub(in crate::inputs) struct Text {
    pub letters: List,
    pub pattern: Option<Pattern>,
    /// Present if the letters are the digits of a `bigint`.
    pub number: Option<Box<Digits>>,
}

impl ShapeRules for Text {
    fn check(&self, value: &Value, scope: &Scope) -> Checked {
        let Value::Text(text) = value else { return Err(Violation::new("is no string".into())) };
        if let Some(number) = &self.number {
            return number.check(text, scope);
        }
        self.letters.check_length(text.chars().count(), scope)?;
        if let Shape::Scalar(Scalar { allowed: Allowed::Alphabet(alphabet), .. }) =
            &*self.letters.item
            && let Some(letter) = text.chars().find(|letter| !alphabet.allows(*letter))
        {
            let written = alphabet.written.as_deref().unwrap_or_default();
            return Err(Violation::new(format!("holds {letter:?}, but its alphabet is {written}")));
        }
        if let Some(pattern) = self.pattern.as_ref().filter(|pattern| !pattern.matches(text)) {
            let complaint =
                format!("is {}, which doesn't match {}", value.brief(), pattern.written);
            return Err(Violation::new(complaint));
        }
        let letters = || text.chars().map(Value::Char).collect::<Vec<_>>();
        self.letters.orders.iter().try_for_each(|order| order.check(&letters()))
    }

    fn generate(&self, scope: &Scope, maker: &mut Maker) -> Option<Value> {
        let mut text = Value::text_of(&self.letters.generate_items(scope, maker)?);
        if let (Some(number), Value::Text(digits)) = (&self.number, &mut text) {
            number.give_sign(digits, scope, maker);
        }
        // The repair happens here and not later, so that an arrangement copies strings that match already.
        if self.pattern.is_some() || self.number.is_some() {
            self.repair(&mut text, scope, maker)?;
        }
        Some(text)
    }

    fn repair(&self, value: &mut Value, scope: &Scope, maker: &mut Maker) -> Option<()> {
        if !matches!(value, Value::Text(_)) {
            *value = self.generate(scope, maker)?;
        }
        if self.check(value, scope).is_ok() {
            return Some(());
        }
        if let (Some(number), Value::Text(text)) = (&self.number, &mut *value) {
            return number.repair(text, scope, maker);
        }
        value.edit(|letters| self.letters.repair_items(letters, scope, maker))??;
        if let (Some(pattern), Value::Text(text)) = (&self.pattern, value) {
            let rng = Some(&mut *maker.rng).filter(|_| !maker.is_shrinking);
            *text = pattern.nearest(text, self.letters.lengths(scope)?, rng)?;
        }
        Some(())
    }
}

/// The constraints of a `bigint`. It is generated, mutated and shrunk as a string of digits, and
/// `repair` turns any such string into a number within the range.
#[derive(Debug, Clone)]
pub(in crate::inputs) struct Digits {
    pub range: Option<[Expression; 2]>,
}

impl Digits {
    fn ends(&self, scope: &Scope) -> Option<[String; 2]> {
        let end = |end: &Expression| {
            let term = end.evaluate(scope)?;
            Some(term.value().map_or_else(|| term.to_string(), |digits| digits.words()))
        };
        self.range.as_ref().and_then(|[least, most]| Some([end(least)?, end(most)?]))
    }

    pub(super) fn check(&self, text: &str, scope: &Scope) -> Checked {
        let is_within = |[least, most]: [String; 2]| {
            compare(&least, text).is_le() && compare(text, &most).is_le()
        };
        let rule = match &self.range {
            _ if canonical(text).is_none_or(|word| word != text) => "which is no bigint".into(),
            Some([least, most]) if !self.ends(scope).is_some_and(is_within) => {
                format!("but must be from {} to {}", least.text, most.text)
            }
            _ => return Ok(()),
        };
        Err(Violation::new(format!("is {}, {rule}", brief(text, 60))))
    }

    pub(super) fn give_sign(&self, digits: &mut String, scope: &Scope, maker: &mut Maker) {
        let is_negative = match self.ends(scope) {
            Some([least, _]) if !least.starts_with('-') => false,
            Some([_, most]) if compare(&most, "0").is_le() => true,
            _ => maker.plan.extreme != Some(Extreme::Highest) && maker.rng.bool(),
        };
        if is_negative {
            digits.insert(0, '-');
        }
    }

    pub(super) fn repair(&self, text: &mut String, scope: &Scope, maker: &mut Maker) -> Option<()> {
        let sign = split(text).0.to_string();
        let mut digits: String = text.chars().filter(char::is_ascii_digit).collect();
        // A leading zero becomes a 1, so that the number keeps its length.
        if digits.len() > 1 && digits.starts_with('0') {
            digits.replace_range(..1, "1");
        }
        *text = canonical(&format!("{sign}{digits}"))?;
        if self.range.is_none() {
            return Some(());
        }
        let ends = self.ends(scope).filter(|[least, most]| compare(least, most).is_le())?;
        let broken_end =
            |text: &str| match (compare(text, &ends[0]).is_lt(), compare(text, &ends[1]).is_gt()) {
                (false, false) => None,
                (_, is_above) => Some(&ends[usize::from(is_above)]),
            };
        let Some(end) = broken_end(text) else { return Some(()) };
        // Clamping would make most numbers equal to an end, so first the lengths around that end's are tried.
        let (sign, len) = (split(end).0, split(end).1.len());
        let resized = |len| {
            canonical(&sign.chars().chain(digits.chars().cycle().take(len)).collect::<String>())
        };
        let lengths = [len, len - 1, len + 1].into_iter().filter(|_| !maker.is_shrinking);
        *text = lengths
            .filter_map(resized)
            .find(|text| broken_end(text).is_none())
            .unwrap_or_else(|| end.clone());
        Some(())
    }
}
