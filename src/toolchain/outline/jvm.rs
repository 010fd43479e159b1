//! The names that the JVM has for a source's classes.

use super::{Definition, Outline};

impl Outline {
    /// The first public top-level type, which Java wants the file to be named after.
    pub(in crate::toolchain) fn public_class(&self) -> Option<&str> {
        let found = self.items.types.iter().find(|ty| ty.is_public && ty.is_top_level);
        found.map(|ty| ty.name.as_str())
    }

    /// The class that holds this function; `outside` is the class of top-level code.
    pub(in crate::toolchain) fn jvm_class_of(
        &self,
        function: &Definition,
        outside: &str,
    ) -> String {
        let package = self.package().map(|package| format!("{package}."));
        let owners: Vec<&str> = function.owners.iter().map(|owner| owner.name.as_str()).collect();
        package.unwrap_or_default()
            + &if owners.is_empty() { outside.into() } else { owners.join("$") }
    }

    fn mains(&self) -> impl Iterator<Item = &Definition> {
        let is_main = |definition: &&Definition| {
            definition.name == "main"
                && (definition.returns == "void" || self.syntax.function.is_some())
        };
        self.functions().iter().filter(is_main)
    }

    /// Returns the class to run. Of several `main` methods, it prefers the classic form, then the
    /// outermost, then the public class's. Without any, the public class may still inherit one.
    pub(in crate::toolchain) fn jvm_main_class(&self, outside: &str) -> String {
        let public = self.public_class();
        let rank = |main: &&Definition| {
            let takes_strings =
                main.arguments.iter().any(|argument| argument.written.contains("String"));
            let is_classic = main.is_static && takes_strings;
            let outermost = main.owners.first().map(|owner| owner.name.as_str());
            let is_public = outermost == Some(public.unwrap_or("Main"));
            (outermost.is_some() && !is_classic, main.owners.len(), !is_public)
        };
        let class = match self.mains().min_by_key(rank) {
            Some(main) => self.jvm_class_of(main, outside),
            None => self.jvm_class_of(&Definition::default(), public.unwrap_or(outside)),
        };
        class.trim_end_matches("$Companion").into()
    }

    /// Whether `main` stands outside any class, as the compact source files of JDK 25 allow.
    pub(in crate::toolchain) fn has_classless_main(&self) -> bool {
        self.mains().any(|main| {
            let is_classic = main.is_static && !main.arguments.is_empty();
            main.returns == "void" && main.owners.is_empty() && !is_classic
        })
    }
}
