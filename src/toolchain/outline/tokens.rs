//! A source as tokens, and ways to step through them. Any index may be asked for, also past the end.

use std::ops::Range;

/// The most steps that are taken to find the end of a header, which keeps reading linear.
const LONGEST_HEADER: usize = 200;
/// In bytes. After an unclosed bracket, the whole rest of the file could pass for a type.
pub(super) const LONGEST_TYPE: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Word,
    /// A number, a string or a regex.
    Literal,
    Symbol,
    Open,
    Close,
}

#[derive(Debug, Clone)]
pub(super) struct Token {
    pub kind: Kind,
    pub bytes: Range<usize>,
    /// For a bracket, the index of the matching one, or of the last token inside if it is never
    /// closed. Any other token is its own partner.
    pub partner: usize,
    /// The number of brackets around it.
    pub depth: u32,
    /// The token's column, if it is the first of its line.
    pub indent: Option<u16>,
}

#[derive(Debug, Default)]
pub(super) struct Tokens {
    pub text: String,
    pub list: Vec<Token>,
    /// The bytes of each comment, in order.
    pub comments: Vec<Range<usize>>,
    /// The bytes of each preprocessor line, which has no tokens.
    pub directives: Vec<Range<usize>>,
    /// Whether a bracket, a string or a comment is left open.
    pub is_broken: bool,
}

impl Tokens {
    pub(super) fn len(&self) -> usize {
        self.list.len()
    }

    pub(super) fn at(&self, index: usize) -> &str {
        self.list.get(index).map_or("", |token| &self.text[token.bytes.clone()])
    }

    /// The token `steps` before this one.
    pub(super) fn behind(&self, index: usize, steps: usize) -> &str {
        index.checked_sub(steps).map_or("", |index| self.at(index))
    }

    pub(super) fn is(&self, index: usize, kind: Kind) -> bool {
        self.list.get(index).is_some_and(|token| token.kind == kind)
    }

    pub(super) fn word(&self, index: usize) -> Option<&str> {
        self.is(index, Kind::Word).then(|| self.at(index))
    }

    pub(super) fn depth(&self, index: usize) -> u32 {
        self.list.get(index).map_or(0, |token| token.depth)
    }

    pub(super) fn indent(&self, index: usize) -> Option<u16> {
        self.list.get(index)?.indent
    }

    /// The next token, or the one after the brackets that open here.
    pub(super) fn after(&self, index: usize) -> usize {
        self.list.get(index).map_or(index, |token| token.partner.max(index)) + 1
    }

    /// What the brackets that open here hold.
    pub(super) fn inside(&self, open: usize) -> Range<usize> {
        let last = self.after(open) - 1;
        let is_closed = self.is(last, Kind::Close) && self.list[last].partner == open;
        open + 1..last + usize::from(!is_closed)
    }

    /// Steps from `start` to the end of the surrounding brackets. A pair of inner brackets is one step.
    pub(super) fn siblings(&self, start: usize) -> impl Iterator<Item = usize> {
        let depth = self.depth(start);
        std::iter::successors(Some(start), |&index| Some(self.after(index))).take_while(
            move |&at| at < self.len() && !self.is(at, Kind::Close) && self.depth(at) == depth,
        )
    }

    /// Like `siblings`, but only as far as a function's header can reach.
    pub(super) fn ahead(&self, start: usize) -> impl Iterator<Item = usize> {
        self.siblings(start).take(LONGEST_HEADER)
    }

    /// Like `ahead`, but backwards and without `start` itself.
    pub(super) fn back(&self, start: usize) -> impl Iterator<Item = usize> {
        let before = |&index: &usize| {
            let (index, token) = (index.checked_sub(1)?, self.list.get(index - 1)?);
            (token.kind != Kind::Open).then_some(token.partner.min(index))
        };
        std::iter::successors(Some(start), before).skip(1).take(LONGEST_HEADER)
    }

    /// Skips the `<...>` that starts here, if one does.
    pub(super) fn after_generics(&self, start: usize) -> usize {
        if self.at(start) != "<" {
            return start;
        }
        let mut open = 0;
        let closes = |&index: &usize| {
            open += i32::from(self.at(index) == "<") - i32::from(self.at(index) == ">");
            open == 0
        };
        self.ahead(start).find(closes).map_or(start, |close| close + 1)
    }

    /// Splits a list at its own commas.
    pub(super) fn items(&self, list: Range<usize>) -> Vec<Range<usize>> {
        let (mut items, mut start, mut at) = (Vec::new(), list.start, list.start);
        let mut is_in_default = false;
        while at < list.end {
            match self.at(at) {
                "," => {
                    items.push(start..at);
                    (start, is_in_default) = (at + 1, false);
                }
                "=" => is_in_default = true,
                _ => {}
            }
            // In a default value, `<` is a comparison unless it touches the name before it.
            let is_comparison =
                is_in_default && self.list[at - 1].bytes.end != self.list[at].bytes.start;
            let skipped = if is_comparison { at } else { self.after_generics(at) };
            at = skipped.max(self.after(at));
        }
        items.push(start..list.end);
        items.retain(|item| !item.is_empty());
        items
    }

    /// Whether the tokens from here are those of the phrase, which has spaces between them.
    pub(super) fn starts(&self, index: usize, phrase: &str) -> bool {
        phrase.starts_with(self.at(index))
            && phrase.split(' ').zip(index..).all(|(part, at)| self.at(at) == part)
    }

    /// The text of these tokens, on one line and without comments, cut to `LONGEST_TYPE`.
    pub(super) fn written(&self, range: Range<usize>) -> String {
        let mut text = String::new();
        for index in range.clone().take_while(|&index| index < self.len()) {
            if index > range.start && self.list[index - 1].bytes.end < self.list[index].bytes.start
            {
                text.push(' ');
            }
            text += self.at(index);
            if text.len() > LONGEST_TYPE {
                text.truncate(text.floor_char_boundary(LONGEST_TYPE));
                break;
            }
        }
        text
    }

    /// The comment that stands last between this token and the one before it.
    pub(super) fn comment_before(&self, index: usize) -> Option<&str> {
        let start = self.list.get(index)?.bytes.start;
        let earlier = self.comments.partition_point(|comment| comment.start < start);
        let comment = self.comments[..earlier].last()?;
        (index == 0 || self.list[index - 1].bytes.end <= comment.start)
            .then(|| &self.text[comment.clone()])
    }
}
