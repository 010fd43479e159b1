//! Makes the JSON Schemas in docs/schemas from the types. This is test code, so that the product builds
//! without the crate that it needs.

use std::borrow::Cow;
use std::path::Path;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use crate::base::units::{Size, Time, Tolerance};
use crate::base::{AnyOrder, Class, Generated, Run, Runs, SeveralAnswers, StressReport};
use crate::inputs::{BASES, Type};
use crate::load;
use crate::report;

/// States the schema of types that are read by code of their own.
macro_rules! written_as {
    ($($ty:ty),+ => $schema:tt) => {$(
        impl JsonSchema for $ty {
            fn schema_name() -> Cow<'static, str> {
                stringify!($ty).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    )+};
}

written_as!(Time, Size, Tolerance => { "type": ["number", "string"] });
written_as!(AnyOrder => { "enum": [true, false, "inner", "all"] });
written_as!(SeveralAnswers => { "enum": [true, false, "orders"] });
written_as!(Type => {
    "type": "string",
    "pattern": format!(r"^({})(\[\])*$", BASES.map(|(name, _)| name).join("|")),
});

/// TOML has no null, so editors shouldn't offer it.
fn remove_null(schema: &mut Schema) {
    for (key, null) in [("type", json!("null")), ("anyOf", json!({ "type": "null" }))] {
        if let Some(Value::Array(choices)) = schema.get_mut(key) {
            choices.retain(|choice| *choice != null);
        }
    }
    if schema.get("default") == Some(&Value::Null) {
        schema.remove("default");
    }
}

fn assert_published<T: JsonSchema>(name: &str, settings: SchemaSettings) {
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.insert("title".into(), format!("judge {name}").into());
    let text = format!("{:#}\n", schema.as_value());
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("docs/schemas/{name}.json"));
    if std::env::var("INSTA_UPDATE").is_ok_and(|when| when == "always") {
        std::fs::write(&path, &text).unwrap();
    }
    let is_current = std::fs::read_to_string(&path).unwrap() == text;
    assert!(is_current, "{name}.json is out of date; run `INSTA_UPDATE=always cargo test`");
}

/// Draft 7 is the one that most editors know.
#[test]
fn the_published_schemas_are_those_of_the_types() {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(remove_null));
    assert_published::<load::Document>("settings", settings);
    let written = || SchemaSettings::draft07().for_serialize();
    assert_published::<Run>("run", written());
    assert_published::<Runs>("problems", written());
    assert_published::<StressReport>("stress", written());
    assert_published::<report::VerifyDocument>("verify", written());
    assert_published::<Generated>("generate", written());
    assert_published::<Class>("class", written());
}
