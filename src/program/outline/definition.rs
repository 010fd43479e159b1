//! What a source says of a function, in its own spelling.

use std::ops::Range;

#[derive(Debug, Clone, Default)]
pub(in crate::program) struct Definition {
    pub name: String,
    /// The namespaces and types around it, outermost first.
    pub owners: Vec<Owner>,
    pub arguments: Vec<Argument>,
    /// As written, or empty. Of Go's `(answer int)`, it is the type alone.
    pub returns: String,
    /// As written, where it is a parameter: `&mut self`, `self`, or the type in Go's `(t *T)`.
    pub receiver: Option<String>,
    /// It is in a class, and is called without an object.
    pub is_static: bool,
    pub is_constructor: bool,
    pub(super) access: Access,
    /// The file exports it as a whole, so it answers to any name.
    pub(super) is_default_export: bool,
    /// The index of the token that names it.
    pub(super) at: usize,
    /// Tokens, without the braces. `None` for a declaration.
    pub(super) body: Option<Range<usize>>,
    /// Its body is one expression, which is its result.
    pub(super) is_expression: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(in crate::program) struct Owner {
    pub name: String,
    /// Otherwise it is a namespace or a module.
    pub is_class: bool,
}

/// A parameter, other than the receiver.
#[derive(Debug, Clone, Default)]
pub(in crate::program) struct Argument {
    /// Empty if it has none, or is a pattern.
    pub name: String,
    /// Its type, such as `&mut Vec<i32>` or `inout [Int]`, perhaps from a doc comment. Empty without one.
    pub written: String,
    /// What a Swift call puts before it.
    pub label: Option<String>,
    pub has_default: bool,
    /// It takes any number of values.
    pub is_rest: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Access {
    Public,
    #[default]
    Unstated,
    Private,
}

impl Access {
    pub(super) fn of(modifier: &str) -> Option<Self> {
        match modifier {
            "public" | "pub" | "internal" => Some(Self::Public),
            "private" | "protected" | "fileprivate" => Some(Self::Private),
            _ => None,
        }
    }
}

impl Definition {
    /// One of which nothing else is known.
    pub(in crate::program) fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// The type that it is a member of.
    pub(in crate::program) fn class(&self) -> Option<&str> {
        self.owners.last().filter(|owner| owner.is_class).map(|owner| owner.name.as_str())
    }

    pub(in crate::program) fn accepts(&self, count: usize) -> bool {
        let required = self.arguments.iter().filter(|own| !own.has_default && !own.is_rest);
        required.count() <= count
            && (count <= self.arguments.len() || self.arguments.iter().any(|own| own.is_rest))
    }
}
