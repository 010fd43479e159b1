//! Writes the code that calls a file's function or class, from the templates in a driver's table.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::callee::Callee;
use super::outline::{Definition, Outline, Sizes};
use super::template::Placeholders;
use crate::inputs::{Annotation, Base, Call, Function, Parameter, Schema, Type};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Glue {
    call: Calls,
    /// For each input: its part of `{reads}`, of `{arguments}` and of the signature's `{parameters}`.
    /// The last has the declared `{type}`, and the others the `{own_type}`, where that is understood.
    read: String,
    argument: String,
    parameter: String,
    /// A start of a parameter's type that is left out of `{own_type}`, and what `{reference}` then is.
    by_reference: Option<(String, String)>,
    /// What `{owner}` is made of: each `{name}` around the function or its class, and then the `{class}`.
    namespace: String,
    owner: String,
    static_owner: Option<String>,
    signature: String,
    /// How the declared types are spelled. `list`, `flat_list` and `changed` hold an `{item}`, and
    /// `nothing` is for a function without a result.
    types: BTreeMap<String, String>,
    /// For C, in which a list of `{item}`s with a `{depth}` is a `{pointer_type}` with `{sizes}` after it.
    /// A result has `{size_count}` sizes.
    sizes: BTreeMap<Sizes, SizeTemplates>,
}

/// A list's sizes in the signature and in the call, and the same for a list that is returned.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SizeTemplates {
    parameter: String,
    argument: String,
    result: String,
    returned: String,
}

/// What `{call}` becomes, for each kind of call. `{result}` is the name of the answer's base type.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Calls {
    returns: String,
    /// `{changed}` is the argument's index.
    changes: String,
    /// The call of a class, in which `{reads}` and `{arguments}` are the constructor's.
    methods: String,
    /// Each method's part of `{methods}`. A call has its `{declared_name}`.
    method: String,
}

impl Glue {
    /// What the file should define, for a message.
    pub(super) fn signature(&self, schema: &Schema, function: &Function) -> String {
        let (changed, returns) = match function.call {
            Call::Returns => (None, Some(function.returns)),
            Call::Changes { input, is_counted } => {
                (Some(input), is_counted.then_some(Type { base: Base::Int, depth: 0 }))
            }
            Call::Methods(ref methods) => {
                let show = |name, inputs| format!("{name}({})", self.parameters(inputs, None));
                let methods: Vec<_> =
                    methods.iter().map(|method| show(&method.name, &method.inputs)).collect();
                let class = show(&function.name, schema.parameters());
                return format!("the class {class}, with {}", methods.join(", "));
            }
        };
        let nothing = self.types.get("nothing").map_or("void", String::as_str);
        let mut values = Placeholders::default();
        values.set("name", &function.name);
        values.set("type", returns.map_or(nothing.into(), |ty| self.spell(ty)));
        values.set("parameters", self.parameters(schema.parameters(), changed));
        values.set(
            "result_sizes",
            returns.and_then(|ty| self.usual_sizes(ty)).map_or("", |templates| &templates.result),
        );
        values.fill_text(&self.signature).trim_end().into()
    }

    fn parameters(&self, inputs: &[Parameter], changed: Option<usize>) -> String {
        let fill = |(index, input): (usize, &Parameter)| {
            let around = self.types.get("changed").filter(|_| changed == Some(index));
            let ty =
                around.map_or("{item}", String::as_str).replace("{item}", &self.spell(input.ty));
            let sizes = self.usual_sizes(input.ty).map_or("", |templates| &templates.parameter);
            self.parameter
                .replace("{sizes}", sizes)
                .replace("{input}", &input.name)
                .replace("{type}", &ty)
        };
        inputs.iter().enumerate().map(fill).collect::<Vec<_>>().join(", ")
    }

    fn usual_sizes(&self, ty: Type) -> Option<&SizeTemplates> {
        self.sizes.get(&[Sizes::None, Sizes::Length, Sizes::Rows][ty.depth.min(2)])
    }

    /// The placeholders for a driver's `wrap` and `entry`.
    pub(super) fn values(
        &self,
        outline: &Outline,
        callee: &Callee,
        schema: &Schema,
        function: &Function,
    ) -> Placeholders {
        let methods = function.methods().iter().zip(&callee.methods).map(|(method, definition)| {
            let mut values = self.one_call(outline, definition, &method.inputs, method.returns);
            values.set("declared_name", &method.name);
            values.fill_text(&self.call.method)
        });
        let (inputs, result) = (schema.parameters(), Some(function.returns));
        let mut values = self.one_call(outline, &callee.definition, inputs, result);
        values.set("name", &callee.name);
        values.set("destructor", outline.destructor(&callee.name).unwrap_or("(void)"));
        values.set("methods", methods.collect::<Vec<_>>().join("\n"));
        let template = match function.call {
            Call::Returns => &self.call.returns,
            Call::Changes { input, .. } => {
                values.set("changed", input.to_string());
                &self.call.changes
            }
            Call::Methods(_) => &self.call.methods,
        };
        values.set("call", values.fill(template));
        values
    }

    fn one_call(
        &self,
        outline: &Outline,
        definition: &Definition,
        inputs: &[Parameter],
        result: Option<Type>,
    ) -> Placeholders {
        let each: Vec<Placeholders> = (inputs.iter().enumerate())
            .map(|(index, input)| self.one_argument(outline, definition, index, input.ty))
            .collect();
        let all = |template| each.iter().map(|one| one.fill_text(template)).collect::<Vec<_>>();
        let class = definition.class();
        let around = &definition.owners[..definition.owners.len() - usize::from(class.is_some())];
        let mut path: String =
            around.iter().map(|owner| self.namespace.replace("{name}", &owner.name)).collect();
        path.extend(class);
        let owner = match &self.static_owner {
            _ if class.is_none() => "{class}",
            Some(owner) if definition.is_static => owner,
            _ => &self.owner,
        };
        let mut values = Placeholders::default();
        values.set("name", &definition.name);
        values.set("owner", owner.replace("{class}", &path));
        values.set("class", path);
        values.set("result", result.map_or("", |ty| ty.base.name()));
        values.set("reads", all(&self.read).join("\n    "));
        let mut arguments = all(&self.argument);
        arguments.extend(
            self.sizes.get(&definition.result_sizes).map(|templates| templates.returned.clone()),
        );
        values.set("arguments", arguments.join(", "));
        values.set(
            "more_arguments",
            arguments.iter().map(|argument| format!(", {argument}")).collect::<String>(),
        );
        values.set("symbol", definition.symbol.as_ref().unwrap_or(&definition.name));
        values.set("size_count", (definition.result_sizes as u8).to_string());
        set_item(&mut values, &definition.returns);
        values
    }

    fn one_argument(
        &self,
        outline: &Outline,
        definition: &Definition,
        index: usize,
        declared: Type,
    ) -> Placeholders {
        let argument = definition.arguments.get(index).cloned().unwrap_or_default();
        let (written, reference) = (self.by_reference.as_ref())
            .and_then(|(start, mark)| Some((argument.written.strip_prefix(start)?, mark.as_str())))
            .unwrap_or((&argument.written, ""));
        let own_type = match outline.annotation(written) {
            // An alias may be private to the class.
            Annotation::Known(_) => outline.without_aliases(written),
            _ => self.spell(declared),
        };
        let mut values = Placeholders::default();
        values.set("index", index.to_string());
        values.set(
            "label",
            argument.label.as_ref().map_or(String::new(), |label| format!("{label}: ")),
        );
        values.set("reference", reference);
        let sizes =
            self.sizes.get(&argument.sizes).map(|templates| values.fill(&templates.argument));
        values.set("sizes", sizes.unwrap_or_default());
        set_item(&mut values, &own_type);
        values.set("own_type", own_type);
        values
    }

    fn spell(&self, ty: Type) -> String {
        if ty.depth == 0 {
            return self.types.get(ty.base.name()).cloned().unwrap_or_default();
        }
        let is_flat = ty.depth == 1 && ty.base != Base::String && !ty.base.has_nodes();
        let list = self.types.get("flat_list").filter(|_| is_flat).or(self.types.get("list"));
        list.map_or(String::new(), |list| list.replace("{item}", &self.spell(ty.element())))
    }
}

/// Takes apart a type of C such as `int[][]`.
fn set_item(values: &mut Placeholders, written: &str) {
    values.set("item", written.trim_end_matches("[]"));
    values.set("depth", written.matches("[]").count().to_string());
    values.set("pointer_type", written.replace("[]", "*"));
}
