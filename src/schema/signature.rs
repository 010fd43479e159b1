//! What a source file says of a function or a class that it defines.

use super::Type;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Signature {
    /// As the file spells it.
    pub name: String,
    /// Without `self`. For a class, those of its constructor.
    pub parameters: Vec<Formal>,
    pub returns: Annotation,
    /// The public methods of a class. A function has none.
    pub methods: Vec<Signature>,
    /// The compiler holds it to its types. Otherwise an `int` may be any number, and a `string` a `char`.
    pub is_checked: bool,
    /// Its body returns no value, in a language that doesn't mind.
    pub lacks_return: bool,
}

/// A parameter, as a source file has it.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Formal {
    pub name: String,
    pub ty: Annotation,
    /// It has a default value, or takes any number of arguments.
    pub is_optional: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) enum Annotation {
    #[default]
    Unstated,
    /// As in `void` and `-> None`.
    Nothing,
    Known(Type),
    /// A type that the judge has no values of, by its name.
    Foreign(String),
}

impl Signature {
    pub(crate) fn accepts(&self, count: usize) -> bool {
        let required = self.parameters.iter().filter(|formal| !formal.is_optional).count();
        (required..=self.parameters.len()).contains(&count)
    }

    /// The function to call with so many inputs, among a file's functions with the likeliest first.
    pub(crate) fn choose(offered: &[Self], inputs: usize) -> Option<&Self> {
        offered.iter().find(|own| own.methods.is_empty() && own.accepts(inputs))
    }
}
