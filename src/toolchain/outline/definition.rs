//! What a source says of a function, in its own spelling.

use std::ops::Range;

#[derive(Debug, Clone, Default)]
pub(in crate::toolchain) struct Definition {
    pub name: String,
    /// What the compiler knows it by, if that is another name.
    pub symbol: Option<String>,
    /// The namespaces and types around it, outermost first.
    pub owners: Vec<Owner>,
    pub arguments: Vec<Argument>,
    /// The result's type as written, or empty. For Go's named result `(answer int)`, it is just `int`.
    pub returns: String,
    pub result_sizes: Sizes,
    /// The parameter that takes the object, as written: `&mut self`, `self`, or the type in Go's `(t *T)`.
    pub receiver: Option<String>,
    /// Whether it belongs to a class but is called without an object.
    pub is_static: bool,
    pub is_constructor: bool,
    pub(super) access: Access,
    /// Whether the function is the file's whole export. Such a function can be called by any name.
    pub(super) is_default_export: bool,
    /// The index of the token that names it.
    pub(super) at: usize,
    /// The body's tokens without the braces, or `None` if the function is only declared.
    pub(super) body: Option<Range<usize>>,
    /// Whether the body is one expression, whose value is the result.
    pub(super) is_expression: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(in crate::toolchain) struct Owner {
    pub name: String,
    /// False for a namespace or a module.
    pub is_class: bool,
}

/// A parameter, other than the receiver.
#[derive(Debug, Clone, Default)]
pub(in crate::toolchain) struct Argument {
    /// The name is empty if the parameter has none, or if it is a destructuring pattern.
    pub name: String,
    /// The type as written, such as `&mut Vec<i32>`, perhaps in a doc comment. It is empty if none
    /// is given.
    pub written: String,
    /// The label that a Swift call puts before the argument.
    pub label: Option<String>,
    pub has_default: bool,
    /// Whether the parameter takes any number of values, as `*args` does.
    pub is_rest: bool,
    pub sizes: Sizes,
}

/// What further parameters tell of a list in C.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(in crate::toolchain) enum Sizes {
    #[default]
    None,
    Length,
    /// The number of rows, and the length of each.
    Rows,
    /// The number of rows, and one length for all.
    Grid,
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
    /// A function of which only the name is known.
    pub(in crate::toolchain) fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// The name of the class that the function belongs to.
    pub(in crate::toolchain) fn class(&self) -> Option<&str> {
        self.owners.last().filter(|owner| owner.is_class).map(|owner| owner.name.as_str())
    }

    pub(in crate::toolchain) fn accepts(&self, count: usize) -> bool {
        let required =
            self.arguments.iter().filter(|argument| !argument.has_default && !argument.is_rest);
        required.count() <= count
            && (count <= self.arguments.len()
                || self.arguments.iter().any(|argument| argument.is_rest))
    }
}
