//! Finds the declared function or class in a file, and tells such a file from a program that reads stdin.

use super::outline::{Definition, Outline, Owner};
use crate::inputs::{
    ANY_NAME, Annotation, Base, Function, Method, Parameter, Schema, Signature, Type, USUAL_NAME,
    is_same_name,
};

/// What a driver calls.
#[derive(Debug, Clone, Default)]
pub(super) struct Callee {
    /// The name of the function or the class, as the file spells it.
    pub name: String,
    /// The function, or the class's constructor, whose last owner is the class. A class that has
    /// none gets one without parameters.
    pub definition: Definition,
    /// One for each declared method, in the same order.
    pub methods: Vec<Definition>,
    /// Why it can't be called as it is declared.
    pub mismatch: Option<Mismatch>,
}

#[derive(Debug, Clone)]
pub(super) enum Mismatch {
    /// The file has other parameters or methods than the declared ones.
    Signature(String),
    /// A value wouldn't fit its parameter.
    TooNarrow(String),
}

impl Callee {
    pub(super) fn find(outline: &Outline, schema: &Schema, function: &Function) -> Option<Self> {
        let inputs = schema.parameters();
        if !function.methods().is_empty() {
            return Self::class(outline, inputs, function);
        }
        let usual = schema.called.first().filter(|_| defines_called(outline, schema));
        let chosen = (function.name == ANY_NAME && usual.is_none())
            .then(|| outline.choose(inputs.len()))
            .flatten();
        let name = chosen.map_or(usual.unwrap_or(&function.name).as_str(), |chosen| &chosen.name);
        let mut candidates = outline.named(name);
        // Among the functions of that name, only overloads of the chosen one may take its place.
        candidates
            .retain(|definition| chosen.is_none_or(|chosen| definition.owners == chosen.owners));
        let found = best(outline, candidates, name, inputs);
        let mismatch = found.and_then(|found| mismatch(outline, found, name, inputs));
        let bound = if name == ANY_NAME { USUAL_NAME } else { name };
        if (found.is_none() || mismatch.is_some()) && outline.binds(bound) {
            let definition = Definition::named(bound);
            return Some(Self { name: bound.into(), definition, ..Self::default() });
        }
        let mut definition = found?.clone();
        if !is_same_name(&definition.name, name) {
            definition.name = name.into();
        }
        Some(Self { name: definition.name.clone(), definition, methods: Vec::new(), mismatch })
    }

    fn class(outline: &Outline, inputs: &[Parameter], function: &Function) -> Option<Self> {
        let has_methods = |class: &Signature| {
            let has =
                |name| class.methods.iter().any(|signature| is_same_name(&signature.name, name));
            function.methods().iter().all(|method| has(&method.name))
        };
        let wanted = match function.name.as_str() {
            ANY_NAME => outline.signatures().into_iter().find(has_methods)?.name,
            name => name.into(),
        };
        let is_member = |definition: &&Definition| {
            definition.class().is_some_and(|class| is_same_name(class, &wanted))
        };
        let members = outline.functions().iter().filter(is_member);
        let member = members.min_by_key(|definition| {
            (definition.class() != Some(&wanted), definition.owners.len())
        })?;
        let name = member.class()?;
        let members =
            || outline.functions().iter().filter(|definition| definition.owners == member.owners);

        let constructors = members().filter(|definition| definition.is_constructor).collect();
        let constructor = best(outline, constructors, name, inputs);
        let mut mismatches =
            vec![constructor.and_then(|definition| mismatch(outline, definition, name, inputs))];
        let mut find_method = |method: &Method| {
            let mut candidates = outline.named(&method.name);
            candidates.retain(|definition| definition.owners == member.owners);
            // Go's `get` may be a private helper of `Get`, so the first spelling of the name counts.
            let spelled = candidates.first().map_or(&method.name, |definition| &definition.name);
            let found = best(outline, candidates, spelled, &method.inputs);
            mismatches.push(match found {
                Some(definition) => mismatch(outline, definition, &definition.name, &method.inputs),
                None if outline.is_dynamic() => None,
                None => {
                    Some(Mismatch::Signature(format!("`{name}` has no method `{}`", method.name)))
                }
            });
            found.cloned().unwrap_or_else(|| implied(&method.name, &member.owners))
        };
        let methods = function.methods().iter().map(&mut find_method).collect();
        let mut definition = constructor.cloned().unwrap_or_else(|| implied(name, &member.owners));
        definition.is_constructor = true;
        let mismatch = mismatches.into_iter().flatten().next();
        Some(Self { name: name.into(), definition, methods, mismatch })
    }

    pub(super) fn fits(&self) -> bool {
        !matches!(self.mismatch, Some(Mismatch::Signature(_)))
    }
}

/// A member that the file doesn't show, such as an inherited one.
fn implied(name: &str, owners: &[Owner]) -> Definition {
    let mut definition = Definition::named(name);
    definition.owners = owners.to_vec();
    definition
}

fn best<'a>(
    outline: &Outline,
    candidates: Vec<&'a Definition>,
    name: &str,
    inputs: &[Parameter],
) -> Option<&'a Definition> {
    candidates.into_iter().min_by_key(|definition| {
        let has_type = |(input, written): (&Parameter, &str)| {
            outline.annotation(written) == Annotation::Known(input.ty)
        };
        let typed = inputs
            .iter()
            .zip(definition.arguments.iter().map(|argument| argument.written.as_str()));
        (
            !definition.accepts(inputs.len()),
            definition.name != name,
            !outline.returns_a_value(definition),
            definition.class() != Some("Solution"),
            definition.owners.len(),
            inputs.len() - typed.filter(|pair| has_type(*pair)).count(),
        )
    })
}

fn mismatch(
    outline: &Outline,
    definition: &Definition,
    name: &str,
    inputs: &[Parameter],
) -> Option<Mismatch> {
    if !definition.accepts(inputs.len()) {
        let cause = format!("`{name}` has other parameters than the declared inputs");
        return Some(Mismatch::Signature(cause));
    }
    let (input, argument) = inputs.iter().zip(&definition.arguments).find(|(input, argument)| {
        let is_int =
            matches!(outline.annotation(&argument.written), Annotation::Known(ty) if ty.base == Base::Int);
        outline.is_statically_typed() && input.ty.base == Base::Long && is_int
    })?;
    let parameter = if argument.name.is_empty() { &input.name } else { &argument.name };
    Some(Mismatch::TooNarrow(format!(
        "the parameter `{parameter}` of `{name}` is `{}`, which can't hold the declared {}",
        argument.written, input.ty
    )))
}

/// Whether the file has one of the functions that the cases call by name.
pub(super) fn defines_called(outline: &Outline, schema: &Schema) -> bool {
    schema.called.iter().any(|name| !outline.named(name).is_empty() || outline.binds(name))
}

/// Whether the file is to be called, or else run with the input on stdin.
pub(super) fn is_function(outline: &Outline, callee: Option<&Callee>, schema: &Schema) -> bool {
    let reads_stdin = outline.reads_stdin();
    let can_run_alone = match outline.is_script() {
        // A script with a function of the declared arity most likely has the wrong name for it.
        true => !outline
            .functions()
            .iter()
            .any(|definition| definition.arguments.len() == schema.parameters().len()),
        false => outline.can_start(),
    };
    let Some(callee) = callee else {
        return !reads_stdin && (!can_run_alone || outline.is_bare_function());
    };
    let definition = &callee.definition;
    let is_unused = outline.is_unused(&callee.name);
    let is_guessed = schema.function.as_ref().is_some_and(|function| function.name == ANY_NAME)
        && callee.methods.is_empty()
        && !schema.called.contains(&callee.name)
        && !is_same_name(&callee.name, USUAL_NAME)
        && definition.class().is_none();
    match (is_guessed, callee.fits()) {
        // Only its number of parameters tells this function from any helper of a stdin program.
        (true, true) => !reads_stdin || outline.is_idle(),
        (true, false) => outline.is_bare_function(),
        // A function of that name with other types is a stdin program's helper.
        (false, true) => !reads_stdin || takes_the_inputs(outline, definition, schema),
        (false, false) => !(reads_stdin || (definition.accepts(0) && can_run_alone && !is_unused)),
    }
}

/// Whether each parameter's type, where the file states one, is of its input's kind.
fn takes_the_inputs(outline: &Outline, definition: &Definition, schema: &Schema) -> bool {
    let kind = |ty: Type| (ty.dimensions(), matches!(ty.base, Base::String | Base::Char));
    let mut pairs = schema.parameters().iter().zip(&definition.arguments);
    pairs.all(|(input, argument)| match outline.annotation(&argument.written) {
        Annotation::Known(ty) => kind(ty) == kind(input.ty),
        Annotation::Foreign(_) => !outline.is_statically_typed(),
        _ => true,
    })
}
