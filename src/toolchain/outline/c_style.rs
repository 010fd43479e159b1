//! Recognises the conventions by which C code passes lists and imitates classes.
//!
//! A list is a pointer with its sizes in further parameters, as in `int* nums, int numsSize`. Those are
//! folded into one argument, whose type is then written `int[]`. A class is a struct with functions
//! such as `bagCreate()` and `bagPut(Bag* obj)`.

use super::Outline;
use super::definition::{Access, Argument, Definition, Owner, Sizes};
use crate::base::text::regex;
use crate::inputs::{Annotation, Base, Type};

impl Outline {
    pub(super) fn with_c_conventions(mut self) -> Self {
        let mut functions = std::mem::take(&mut self.items.functions);
        let classes: Vec<(String, String)> = functions.iter().filter_map(class_made_by).collect();
        for definition in
            functions.iter_mut().filter(|definition| definition.name != self.syntax.main)
        {
            definition.symbol = Some(definition.name.clone());
            if let Some((class, prefix)) =
                classes.iter().find(|(class, _)| is_member(definition, class))
            {
                make_member(definition, class, prefix);
            }
            self.fold_result(definition);
            definition.arguments = self.folded(&definition.arguments);
        }
        self.items.functions = functions;
        self
    }

    /// The function that frees an object of the class.
    pub(in crate::toolchain) fn destructor(&self, class: &str) -> Option<&str> {
        let frees = |definition: &&Definition| {
            definition.class() == Some(class) && definition.access == Access::Private
        };
        self.functions().iter().filter(frees).find_map(|definition| definition.symbol.as_deref())
    }

    /// A pointer that is returned has its sizes in the last parameters.
    fn fold_result(&self, definition: &mut Definition) {
        let is_out = |argument: &Argument, stars| {
            self.pointer(&argument.written) == Some(("int".into(), stars))
        };
        let Some((item, stars)) = self.pointer(&definition.returns) else { return };
        let (sizes, count) = match &definition.arguments[..] {
            [.., size, columns] if is_out(size, 1) && is_out(columns, 2) => (Sizes::Rows, 2),
            [.., size] if is_out(size, 1) && !are_columns(&size.name) => (Sizes::Length, 1),
            _ => (Sizes::None, 0),
        };
        definition.arguments.truncate(definition.arguments.len() - count);
        (definition.returns, definition.result_sizes) = (as_list(&item, stars, count), sizes);
    }

    fn folded(&self, mut rest: &[Argument]) -> Vec<Argument> {
        let mut arguments = Vec::new();
        while let [first, after @ ..] = rest {
            let (mut own, mut count) = (first.clone(), 0);
            if let Some((item, stars)) = self.pointer(&first.written) {
                // A string needs no length, so only a name can show that it has one.
                let is_length = |next: &Argument| {
                    self.is_integer(&next.written)
                        && (item != "char" || stars > 1 || is_length_of(&first.name, &next.name))
                };
                let has_columns = |next: &Argument| stars > 1 && are_columns(&next.name);
                (own.sizes, count) = match after {
                    [length, columns, ..] if is_length(length) && has_columns(columns) => (
                        if self.is_integer(&columns.written) { Sizes::Grid } else { Sizes::Rows },
                        2,
                    ),
                    [length, ..] if is_length(length) => (Sizes::Length, 1),
                    _ => (Sizes::None, 0),
                };
                own.written = as_list(&item, stars, count);
            }
            arguments.push(own);
            rest = &after[count..];
        }
        arguments
    }

    /// What a type points to, and through how many pointers. The pointer to a node is the item itself.
    fn pointer(&self, written: &str) -> Option<(String, usize)> {
        let written = self.without_aliases(written);
        let words = written.split(['*', '[']).next()?.split_whitespace();
        let item = Vec::from_iter(words.filter(|word| *word != "const")).join(" ");
        let Annotation::Known(ty) = self.annotation(&item) else { return None };
        let stars = written.matches(['*', '[']).count();
        match ty.base.has_nodes() {
            true => (stars > 1).then(|| (item + "*", stars - 1)),
            false => (stars > 0).then_some((item, stars)),
        }
    }

    fn is_integer(&self, written: &str) -> bool {
        let ty = self.annotation(written);
        matches!(ty, Annotation::Known(Type { base: Base::Int | Base::Long, depth: 0 }))
    }
}

/// Writes a pointer type as a list. If a `char` has more pointers than sizes, the innermost pointer is
/// a string.
fn as_list(item: &str, stars: usize, sizes: usize) -> String {
    match item == "char" && stars > sizes {
        true => format!("char*{}", "[]".repeat(stars - 1)),
        false => format!("{item}{}", "[]".repeat(stars)),
    }
}

fn is_length_of(list: &str, name: &str) -> bool {
    let ending = name.strip_prefix(list).map(|rest| rest.trim_start_matches('_').to_lowercase());
    ending.is_some_and(|ending| ["size", "len", "length"].contains(&ending.as_str()))
}

/// LeetCode writes `gridColSize`, and Programmers `grid_cols` or `grid_col_len`.
fn are_columns(name: &str) -> bool {
    regex("(?i)col(umn)?s?_?(sizes?|len)?$").is_match(name)
}

/// The class of which this is the constructor, and what its functions' names start with.
fn class_made_by(function: &Definition) -> Option<(String, String)> {
    let prefix = function.name.strip_suffix("Create")?;
    let class = function.returns.strip_suffix('*')?.split_whitespace().last()?;
    class.eq_ignore_ascii_case(prefix).then(|| (class.into(), prefix.into()))
}

fn is_member(function: &Definition, class: &str) -> bool {
    let takes_it = |first: &Argument| first.written.split([' ', '*']).any(|word| word == class);
    let Some((start, name)) = function.name.split_at_checked(class.len()) else { return false };
    start.eq_ignore_ascii_case(class)
        && name.starts_with(|c: char| c.is_ascii_uppercase())
        && (name == "Create" || function.arguments.first().is_some_and(takes_it))
}

fn make_member(function: &mut Definition, class: &str, prefix: &str) {
    function.owners = vec![Owner { name: class.into(), is_class: true }];
    function.name.drain(..prefix.len());
    function.name[..1].make_ascii_lowercase();
    function.is_constructor = function.name == "create";
    if function.is_constructor {
        function.name = class.into();
    } else {
        function.receiver = Some(function.arguments.remove(0).written);
    }
    if function.name == "free" && function.arguments.is_empty() {
        function.access = Access::Private;
    }
}
