//! The functions and classes that a file offers to a judge, with the likeliest first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::definition::Access;
use super::syntax::Form;
use super::{Definition, Outline};
use crate::inputs::{Annotation, Signature, SourceParameter, USUAL_NAME, is_same_name};

/// The class that the sites put a function in.
const HOLDER: &str = "Solution";

/// Functions are ranked by size only up to this many tokens. Of larger ones, the first in the file wins.
const SMALL: usize = 50;

/// How unlikely a function or a class is to be the solution. The fields are compared in order, and
/// the lowest rank wins.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    has_other_name: bool,
    is_private: bool,
    is_outside_holder: bool,
    /// If `Solution` is a class with a constructor, the class as a whole ranks before its methods.
    is_held_function: bool,
    access: Access,
    is_called: bool,
    is_mentioned: bool,
    /// Larger is likelier, since an unused helper is usually small. Inside `Solution` the size is
    /// ignored, because the site's own method stands first.
    size: Reverse<usize>,
}

/// The names that functions and classes use, other than their own.
#[derive(Default)]
struct Uses<'a> {
    called: HashSet<&'a str>,
    called_on_object: HashSet<&'a str>,
    mentioned: HashSet<&'a str>,
}

impl Outline {
    pub(in crate::toolchain) fn signatures(&self) -> Vec<Signature> {
        let uses = self.uses();
        let functions = self.offered_functions(&uses).into_iter();
        let mut all: Vec<_> =
            functions.map(|(rank, definition)| (rank, self.signature(definition))).collect();
        all.extend(self.offered_classes(&uses));
        all.sort_by(|a, b| a.0.cmp(&b.0));
        all.into_iter().map(|(_, signature)| signature).collect()
    }

    /// Picks the function to call with this many inputs, where the declaration names none. If no
    /// function takes that many, it picks the likeliest.
    pub(in crate::toolchain) fn choose(&self, inputs: usize) -> Option<&Definition> {
        let functions = self.offered_functions(&self.uses());
        let offered: Vec<Signature> =
            functions.iter().map(|(_, definition)| self.signature(definition)).collect();
        let chosen = Signature::choose(&offered, inputs);
        let index = offered.iter().position(|signature| Some(signature) == chosen);
        functions.get(index.unwrap_or(0)).map(|(_, definition)| *definition)
    }

    /// The functions of this name in any spelling, or else the one that the file exports as a whole.
    pub(in crate::toolchain) fn named(&self, name: &str) -> Vec<&Definition> {
        let functions = || self.functions().iter().filter(|definition| !definition.is_constructor);
        let mut found: Vec<_> =
            functions().filter(|definition| is_same_name(&definition.name, name)).collect();
        found.sort_by_key(|definition| definition.access == Access::Private);
        if found.is_empty() {
            found.extend(functions().filter(|definition| definition.is_default_export));
        }
        found
    }

    fn signature(&self, function: &Definition) -> Signature {
        let stated = |written: &str| match written {
            "" => Annotation::Unstated,
            _ => self.annotation(written),
        };
        let parameters = function.arguments.iter().map(|argument| SourceParameter {
            name: argument.name.clone(),
            ty: stated(&argument.written),
            has_default: argument.has_default,
            is_rest: argument.is_rest,
        });
        Signature {
            name: function.name.clone(),
            parameters: parameters.collect(),
            returns: match function.is_expression {
                true => stated(&function.returns),
                false => self.annotation(&function.returns),
            },
            methods: Vec::new(),
            has_checked_types: self.syntax.has_checked_types,
            lacks_return: !self.returns_a_value(function),
        }
    }

    /// The class that only holds the function: `Solution`, or else one without a constructor that is named
    /// after it or has all the file's functions.
    fn holder(&self) -> &str {
        let functions = || self.functions().iter();
        let methods = functions().filter(|definition| !definition.is_constructor);
        let outermost = methods.map(|definition| {
            Some(definition.owners.iter().find(|owner| owner.is_class)?.name.as_str())
        });
        let classes = BTreeSet::from_iter(outermost);
        if self.reads_stdin() || functions().any(|definition| definition.class() == Some(HOLDER)) {
            return HOLDER;
        }
        let is_holder = |class: &&str| {
            (classes.len() == 1 || class.contains(HOLDER))
                && !functions().any(|definition| {
                    definition.is_constructor && definition.class() == Some(class)
                })
        };
        classes.iter().flatten().copied().find(is_holder).unwrap_or(HOLDER)
    }

    fn offered_functions(&self, uses: &Uses) -> Vec<(Rank, &Definition)> {
        let holder = self.holder();
        let rank = |definition: &Definition| {
            let (name, is_solution) =
                (definition.name.as_str(), is_same_name(&definition.name, USUAL_NAME));
            let is_held = definition.owners.iter().any(|owner| owner.name == holder)
                && [Some(holder), Some("Companion")].contains(&definition.class());
            let runs_by_itself =
                self.is_main(definition) || (self.syntax.form == Form::Go && name == "init");
            let is_offered = definition.class().is_none() || is_held || is_solution;
            (is_offered && !definition.is_constructor && !runs_by_itself).then(|| Rank {
                has_other_name: !is_solution,
                is_private: definition.access == Access::Private,
                is_outside_holder: !is_held,
                is_held_function: is_held,
                access: definition.access,
                is_called: uses.called.contains(name)
                    || (is_held && uses.called_on_object.contains(name)),
                is_mentioned: uses.mentioned.contains(name),
                size: Reverse(if is_held { 0 } else { size(definition).min(SMALL) }),
            })
        };
        let mut ranked: Vec<_> = self
            .functions()
            .iter()
            .filter_map(|definition| Some((rank(definition)?, definition)))
            .collect();
        ranked.sort_by(|a, b| a.0.cmp(&b.0));
        ranked
    }

    fn offered_classes(&self, uses: &Uses) -> Vec<(Rank, Signature)> {
        let mut classes: BTreeMap<&str, Vec<&Definition>> = BTreeMap::new();
        for definition in self.functions() {
            let is_nested = definition.owners.iter().rev().skip(1).any(|owner| owner.is_class);
            if let Some(class) =
                definition.class().filter(|_| !is_nested && !self.is_main(definition))
            {
                classes.entry(class).or_default().push(definition);
            }
        }
        let offer = |(name, members): (&str, Vec<&Definition>)| {
            // A few Go classes have only lowercase methods, which their own package can call.
            let hides_nothing = self.syntax.form == Form::Go
                && members.iter().all(|definition| {
                    definition.is_constructor || definition.access == Access::Private
                })
                && members.iter().any(|definition| definition.is_constructor);
            let public = || {
                members
                    .iter()
                    .filter(|definition| hides_nothing || definition.access != Access::Private)
            };
            let constructor = public()
                .filter(|definition| definition.is_constructor)
                .max_by_key(|definition| definition.arguments.len());
            let parameters = constructor
                .map(|definition| self.signature(definition).parameters)
                .unwrap_or_default();
            let methods: Vec<_> = public()
                .filter(|definition| !definition.is_constructor)
                .map(|definition| self.signature(definition))
                .collect();
            if methods.is_empty() || (name == HOLDER && parameters.is_empty()) {
                return None;
            }
            let is_used = uses.mentioned.contains(name);
            let rank = Rank {
                has_other_name: true,
                is_private: false,
                is_outside_holder: name != HOLDER,
                is_held_function: false,
                access: Access::Unstated,
                is_called: is_used,
                is_mentioned: is_used,
                size: Reverse(
                    members.iter().map(|definition| size(definition)).sum::<usize>().min(SMALL),
                ),
            };
            let (name, has_checked_types) = (name.into(), self.syntax.has_checked_types);
            Some((
                rank,
                Signature { name, parameters, methods, has_checked_types, ..Signature::default() },
            ))
        };
        classes.into_iter().filter_map(offer).collect()
    }

    fn uses(&self) -> Uses<'_> {
        let (tokens, mut uses) = (&self.tokens, Uses::default());
        for definition in self.functions().iter().filter(|definition| !self.is_main(definition)) {
            let is_own = |word: &str| {
                word == definition.name || definition.owners.iter().any(|owner| owner.name == word)
            };
            for at in definition.at..definition.body.as_ref().map_or(0, |body| body.end) {
                let Some(word) = tokens.word(at).filter(|word| !is_own(word)) else { continue };
                let is_call = tokens.at(at + 1) == "(";
                if tokens.behind(at, 1) != "." {
                    uses.mentioned.insert(word);
                    uses.called.extend(is_call.then_some(word));
                } else if ["self", "this"].contains(&tokens.behind(at, 2)) {
                    uses.called_on_object.insert(word);
                }
            }
        }
        for ty in self.items.types.iter().filter(|ty| ty.is_top_level) {
            // A generic class is part of a library, even if nothing uses it.
            if tokens.at(ty.tokens.start + 2) == "<" {
                uses.mentioned.insert(&ty.name);
            }
            // A class may be used by another's fields alone.
            let words = ty.tokens.clone().filter_map(|at| tokens.word(at));
            let is_class = |word: &&str| word.starts_with(char::is_uppercase) && *word != ty.name;
            uses.mentioned.extend(words.filter(is_class));
        }
        uses
    }
}

fn size(function: &Definition) -> usize {
    function.body.as_ref().map_or(0, ExactSizeIterator::len)
}
