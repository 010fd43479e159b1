//! A driver is the judge's code that reads a test case's arguments, calls the solution's function and
//! writes its result. This file reads the table `drivers/LANGUAGE.toml`, and adds the driver to a
//! build.
//!
//! `glue` has the table's keys that write the call, and `implicit` those for what a site provides.

use std::ffi::OsStr;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;

use serde::Deserialize;

use super::callee::Callee;
use super::embedded::{self, file};
use super::glue::Glue;
use super::implicit::Implicit;
use super::language::{Language, Retry};
use super::outline::Outline;
use super::recipe::Recipe;
use super::source::Source;
use super::too_old::TooOld;
use crate::base::text::regex;
use crate::inputs::{Base, Call, Function, Schema, Type, USUAL_NAME};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Driver {
    /// The embedded files that decode arguments and encode the result.
    files: Vec<String>,
    /// The command of the language's server when it runs a function.
    server: Vec<String>,
    /// Whether the compiler must be given those files, or finds them by itself.
    compiles_driver: bool,
    /// The name of the copy of the user's file, unless the language has a rule for it.
    copy: Option<String>,
    /// That copy's content, around the user's `{code}`.
    wrap: Option<String>,
    /// Matches a start of the file that imports can't precede. That is then `{head}`, and not in `{code}`.
    /// `{head_lines}` is its line breaks alone.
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
    /// The smallest function, `solution`, which takes nothing and returns an `int`.
    sample: String,
    site: Implicit,
    #[serde(flatten)]
    glue: Glue,
}

impl Driver {
    pub(super) fn of(language: &Language) -> Option<Self> {
        let table = embedded::find(&format!("{}.toml", language.name))?;
        Some(toml::from_str(&table).expect("the embedded tables are valid"))
    }

    pub(super) fn signature(&self, schema: &Schema, function: &Function) -> String {
        self.glue.signature(schema, function)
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
        let mut glue = self.glue.values(outline, callee, schema, function);
        let has_imports = callee.name != USUAL_NAME;
        glue.set("imports", if has_imports { &self.imports } else { "" });
        self.site.provide(outline, callee, &mut glue);
        self.site.import(outline, &source.text, has_imports, &mut glue);
        let head = self.head.as_ref().and_then(|head| regex(head).find(&outline.code));
        let end = head.map_or(0, |head| head.end());
        let (head, code) = source.split_at(end);
        glue.set("head", OsStr::from_bytes(head));
        glue.set("head_lines", "\n".repeat(source.text[..end].matches('\n').count()));
        glue.set("code", OsStr::from_bytes(code));
        let code =
            self.wrap.as_ref().map_or(source.code().into(), |wrap| glue.fill(wrap).into_vec());

        if let Some((name, content)) = &self.entry {
            recipe.files.insert(name.clone(), glue.fill(content).into_vec());
            recipe.inputs.push(name.into());
        }
        recipe.language.env.insert("JUDGE_SOURCE".into(), "{original}".into());

        let name = self.copy.clone().or_else(|| recipe.required_name(outline)).unwrap_or_default();
        // A C++ entry includes the copy, which mustn't be compiled again by itself.
        if !self.entry.as_ref().is_some_and(|(_, content)| content.contains(&name)) {
            recipe.inputs.push(name.clone().into());
        }
        // The driver itself leads imports to the original's neighbours.
        recipe.language.import_path = None;
        recipe.copy(name, code, source);
        recipe.files.extend(self.files.iter().map(|name| (name.clone(), file(name).into())));
        recipe.inputs.extend(self.files.iter().filter(|_| self.compiles_driver).map(Into::into));
        if let Some(server) = recipe.language.server.as_mut().filter(|_| !self.server.is_empty()) {
            server.run.clone_from(&self.server);
        }

        recipe.values.set("name", &callee.name);
        recipe.values.set("owner", outline.jvm_class_of(&callee.definition, &outer_class));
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
            if has_imports {
                self.site.add_prelude(outline, &mut recipe);
            }
        }
        recipe
    }
}
