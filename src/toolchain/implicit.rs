//! Adds the imports and classes, such as `ListNode`, that a site like LeetCode gives a solution without
//! being asked. It covers those that depend on what the file itself uses and defines.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::callee::Callee;
use super::embedded;
use super::language::Retry;
use super::outline::Outline;
use super::recipe::Recipe;
use super::template::Placeholders;
use crate::base::text::regex;
use crate::inputs::Annotation;

/// The `site` table of a driver.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Implicit {
    /// The code of each type. It joins `{provided}` if the file mentions the type and doesn't define it.
    types: BTreeMap<String, String>,
    /// Joins `{provided}` if the file has no entry point.
    main: String,
    /// For each declared type, an embedded file. It joins `{adapters}` if the call passes that type.
    adapters: BTreeMap<String, String>,
    packages: Packages,
    /// Each of these imports joins `{packages}`, unless its pattern finds one in the file that clashes.
    imports: BTreeMap<String, String>,
    prelude: Option<Prelude>,
}

/// Imports for a language that takes only those which are used.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Packages {
    /// Each package's `{path}`, which ends in its `{name}`, and any one `{member}` of it.
    members: BTreeMap<String, String>,
    /// A package's part of `{packages}` and of `{package_uses}`.
    import: String,
    r#use: String,
    /// Matches each import that the file has.
    own_imports: String,
    /// Matches the file's own declaration of `{name}`, in the code outside braces.
    declaration: String,
}

/// Imports that are a matter of the compiler's flags.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Prelude {
    /// A file with this word goes without.
    unless: String,
    flags: Vec<String>,
    /// The retry for a file whose own names clash with the imported ones.
    retry: Retry,
    /// What the build then starts with, and may be compiled ahead.
    first_lines: String,
}

impl Implicit {
    pub(super) fn provide(&self, outline: &Outline, callee: &Callee, values: &mut Placeholders) {
        let is_lacking = |name: &str| outline.mentions(name) && !outline.defines_type(name);
        let types = self.types.iter().filter(|(name, _)| is_lacking(name)).map(|(_, code)| code);
        let provided = types.chain((!outline.has_main()).then_some(&self.main));
        values.set("provided", provided.map(|code| format!("{code}\n")).collect::<String>());

        let passed: Vec<&str> = (callee.methods.iter().chain([&callee.definition]))
            .flat_map(|definition| {
                definition
                    .arguments
                    .iter()
                    .map(|argument| &argument.written)
                    .chain([&definition.returns])
            })
            .filter_map(|written| match outline.annotation(written) {
                Annotation::Known(ty) => Some(ty.base.name()),
                _ => None,
            })
            .collect();
        let adapters = self.adapters.iter().filter(|(base, _)| passed.contains(&base.as_str()));
        values.set("adapters", adapters.map(|(_, name)| embedded::file(name)).collect::<String>());
    }

    /// `text` is the outline's source. Without `has_imports`, the file gets no package.
    pub(super) fn import(
        &self,
        outline: &Outline,
        text: &str,
        has_imports: bool,
        values: &mut Placeholders,
    ) {
        let packages = &self.packages;
        let (mut imports, mut uses) = (String::new(), String::new());
        for (path, member) in packages.members.iter().filter(|_| has_imports) {
            let name = path.rsplit('/').next().unwrap_or(path);
            if outline.mentions(&format!("{name} .")) && !packages.is_bound(name, outline, text) {
                imports += &packages.import.replace("{path}", path);
                uses += &packages.r#use.replace("{name}", name).replace("{member}", member);
            }
        }
        let fits = |clash: &str| has_imports && !regex(clash).is_match(&outline.code);
        imports.extend(
            self.imports.iter().filter(|import| fits(import.1)).map(|import| import.0.as_str()),
        );
        values.set("packages", imports);
        values.set("package_uses", uses);
    }

    pub(super) fn add_prelude(&self, outline: &Outline, recipe: &mut Recipe) {
        // A command from the settings has chosen its own standard.
        let applies = |prelude: &&Prelude| {
            !outline.mentions(&prelude.unless) && !recipe.language.has_custom_build
        };
        let Some(prelude) = self.prelude.as_ref().filter(applies) else { return };
        recipe.steps[0].extend_from_slice(&prelude.flags);
        recipe.first_lines = Some(prelude.first_lines.clone());
        let retries = &mut recipe.language.retries;
        retries.retain(|retry| !retry.flags.iter().all(|flag| prelude.flags.contains(flag)));
        retries.insert(0, prelude.retry.clone());
    }
}

impl Packages {
    /// Whether the file imports or declares the name itself.
    fn is_bound(&self, name: &str, outline: &Outline, text: &str) -> bool {
        let has_name =
            |import: &str| import.split(|c: char| !c.is_alphanumeric()).any(|word| word == name);
        // The outline's code has the text's offsets, but nothing inside its strings.
        regex(&self.own_imports)
            .find_iter(&outline.code)
            .any(|found| has_name(&text[found.range()]))
            || regex(&self.declaration.replace("{name}", name))
                .is_match(&outside_braces(&outline.code))
    }
}

fn outside_braces(code: &str) -> String {
    let mut depth = 0_usize;
    let is_outside = |letter: &char| {
        match letter {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0
    };
    code.chars().filter(is_outside).collect()
}
