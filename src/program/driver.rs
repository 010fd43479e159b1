//! A language's function driver, as `drivers/LANGUAGE.toml` describes it, and how it joins a build.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::callee::Callee;
use super::embedded::{self, file};
use super::lacks::TooOld;
use super::language::{Language, Retry};
use super::outline::Outline;
use super::recipe::Recipe;
use super::source::{Source, regex};
use super::template::Values;
use crate::schema::{Base, Call, Function, Schema, Type};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Driver {
    /// The embedded files that decode arguments and encode the result.
    files: Vec<String>,
    /// For a function, in place of the `run` of the language's server.
    server: Vec<String>,
    /// Whether the compiler must be given those files, or finds them by itself.
    compiles_driver: bool,
    /// The name of the copy of the user's file, unless the language has a rule for it.
    copy: Option<String>,
    /// That copy's content, around the user's `{code}`.
    wrap: Option<String>,
    /// Matches a start of the file that imports can't precede. That is then `{head}`, and not in `{code}`.
    head: Option<String>,
    /// What `{imports}` becomes there: what LeetCode gives a file without being asked. Programmers gives
    /// nothing, and its functions are all called `solution`.
    imports: String,
    /// The name and content of the file that is built and run in place of the copy.
    entry: Option<(String, String)>,
    /// What `{main}` becomes.
    main: Vec<String>,
    /// Added to the language's build command, and to its retries.
    flags: Vec<String>,
    retries: Vec<Retry>,
    /// Commands that follow it.
    steps: Vec<Vec<String>>,
    /// Added to the language's.
    too_old: Vec<TooOld>,
    /// For each input: its part of `{reads}`, of `{arguments}` and of the signature's `{parameters}`.
    read: String,
    argument: String,
    parameter: String,
    /// What precedes the function's name if it is in a `{class}`.
    owner: String,
    signature: String,
    /// The smallest function, `solution`, which takes nothing and returns an `int`.
    sample: String,
    /// How the declared types are spelled in a signature, and to the driver.
    types: BTreeMap<String, String>,
    wire_types: BTreeMap<String, String>,
}

impl Driver {
    pub(super) fn of(language: &Language) -> Option<Self> {
        let table = embedded::find(&format!("{}.toml", language.name))?;
        Some(toml::from_str(&table).expect("the embedded tables are valid"))
    }

    pub(super) fn signature(&self, schema: &Schema, function: &Function) -> String {
        let mut values = Values::default();
        values.set("name", &function.name);
        values.set("type", spell(&self.types, function.returns));
        values.set("parameters", self.per_input(schema, &self.parameter, &[]).join(", "));
        values.fill_text(&self.signature)
    }

    fn per_input(&self, schema: &Schema, template: &str, labels: &[String]) -> Vec<String> {
        let fill = |(index, input): (usize, &crate::schema::Parameter)| {
            let mut values = Values::default();
            values.set("index", index.to_string());
            values.set("input", &input.name);
            values.set("label", labels.get(index).map_or("", String::as_str));
            values.set("type", spell(&self.types, input.ty));
            values.set("wire_type", spell(&self.wire_types, input.ty));
            values.fill_text(template)
        };
        schema.inputs.iter().enumerate().map(fill).collect()
    }

    pub(super) fn sample_recipe(&self, language: &Language) -> Recipe {
        let source = Source::sample(&self.sample, &language.extensions[0]);
        let outline = source.outline(&language.name);
        let definition = outline.functions().first().cloned().unwrap_or_default();
        let callee = Callee { name: definition.name.clone(), definition, ..Callee::default() };
        let function = Function {
            name: callee.name.clone(),
            returns: Type { base: Base::Int, depth: 0 },
            call: Call::Returns,
        };
        self.recipe(language, source, &outline, &callee, &Schema::default(), &function)
    }

    /// The language's own build, of a copy of the source with the driver around it.
    pub(super) fn recipe(
        &self,
        language: &Language,
        source: Source,
        outline: &Outline,
        callee: &Callee,
        schema: &Schema,
        function: &Function,
    ) -> Recipe {
        let mut recipe = Recipe::empty(language, source.path.parent().unwrap_or(Path::new("/")));
        recipe.has_driver = true;
        let outer_class = recipe.outer_class(&source);
        let mut glue = Values::default();
        let definition = &callee.definition;
        let labels = definition.arguments.iter().map(|own| own.label.as_ref());
        let labels: Vec<String> =
            labels.map(|label| label.map_or(String::new(), |label| format!("{label}: "))).collect();
        glue.set("name", &callee.name);
        glue.set("reads", self.per_input(schema, &self.read, &[]).join("\n    "));
        glue.set("arguments", self.per_input(schema, &self.argument, &labels).join(", "));
        glue.set(
            "owner",
            definition.class().map_or(String::new(), |class| self.owner.replace("{class}", class)),
        );
        let has_imports = callee.name != "solution";
        glue.set("imports", if has_imports { &self.imports } else { "" });
        let head = self.head.as_ref().and_then(|head| regex(head).find(&outline.code));
        let (head, code) = source.text.split_at(head.map_or(0, |head| head.end()));
        glue.set("head", head);
        glue.set("code", code);
        let text =
            self.wrap.as_ref().map_or_else(|| source.text.clone(), |wrap| glue.fill_text(wrap));

        if let Some((name, content)) = &self.entry {
            recipe.files.insert(name.clone(), glue.fill_text(content));
            recipe.inputs.push(name.into());
        }
        recipe.language.env.insert("JUDGE_SOURCE".into(), "{original}".into());
        recipe.values.set("original", &source.path);
        let name = self.copy.clone().or_else(|| recipe.required_name(outline)).unwrap_or_default();
        // A C++ entry includes the copy, which mustn't be compiled again by itself.
        if !self.entry.as_ref().is_some_and(|(_, content)| content.contains(&name)) {
            recipe.inputs.push(name.clone().into());
        }
        // The driver itself leads imports to the original's neighbours.
        recipe.language.import_path = None;
        recipe.copy(name, &text, source);
        recipe.files.extend(self.files.iter().map(|name| (name.clone(), file(name))));
        recipe.inputs.extend(self.files.iter().filter(|_| self.compiles_driver).map(Into::into));
        if let Some(server) = recipe.language.server.as_mut().filter(|_| !self.server.is_empty()) {
            server.run.clone_from(&self.server);
        }

        recipe.values.set("name", &callee.name);
        recipe.values.set("owner", outline.jvm_class_of(definition, &outer_class));
        let kind = match function.call {
            Call::Returns => "returns",
            Call::Changes { .. } => "changes",
            Call::Methods(_) => "methods",
        };
        recipe.values.set("kind", kind);
        recipe.values.set_list(
            "declared",
            schema.parameters().iter().map(|input| input.ty.to_string().into()).collect(),
        );
        recipe.values.set_list("main", recipe.values.words(&self.main));
        recipe.language.too_old.extend_from_slice(&self.too_old);
        if let Some(build) = recipe.steps.first_mut() {
            build.extend_from_slice(&self.flags);
            recipe.language.retries.splice(0..0, self.retries.clone());
            recipe.steps.extend_from_slice(&self.steps);
        }
        recipe
    }
}

fn spell(names: &BTreeMap<String, String>, ty: Type) -> String {
    if ty.depth == 0 {
        return names.get(ty.base.name()).cloned().unwrap_or_default();
    }
    let flat = names.get("flat_list").filter(|_| ty.depth == 1 && ty.base != Base::String);
    flat.or(names.get("list"))
        .map_or(String::new(), |list| list.replace("{item}", &spell(names, ty.element())))
}
