//! What a source file says of a function or a class that it defines. `toolchain` finds it, and `load`
//! takes types from it.

use super::Type;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Signature {
    /// The name as the file spells it.
    pub name: String,
    /// The parameters without `self`. For a class, they are its constructor's.
    pub parameters: Vec<SourceParameter>,
    pub returns: Annotation,
    /// The public methods of a class. A function has none.
    pub methods: Vec<Signature>,
    /// Whether a compiler enforces the types. If not, an `int` may be any number, and a `string` a `char`.
    pub has_checked_types: bool,
    /// Whether the body never returns a value, in a language where that isn't an error.
    pub lacks_return: bool,
}

/// A parameter, as a source file has it.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct SourceParameter {
    pub name: String,
    pub ty: Annotation,
    pub has_default: bool,
    /// It takes any number of arguments.
    pub is_rest: bool,
}

impl SourceParameter {
    pub(crate) fn is_optional(&self) -> bool {
        self.has_default || self.is_rest
    }
}

/// The type that a source gives to a parameter or a result.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) enum Annotation {
    #[default]
    Unstated,
    /// The function returns nothing, as `void` and `-> None` say.
    Nothing,
    Known(Type),
    /// A type that the judge has no values of, by its name.
    Foreign(String),
}

impl Signature {
    pub(crate) fn accepts(&self, count: usize) -> bool {
        let required = self.parameters.iter().filter(|parameter| !parameter.is_optional()).count();
        (required..=self.parameters.len()).contains(&count)
    }

    /// The function to call with so many inputs, among a file's functions with the likeliest first.
    pub(crate) fn choose(offered: &[Self], inputs: usize) -> Option<&Self> {
        offered.iter().find(|signature| signature.methods.is_empty() && signature.accepts(inputs))
    }
}
