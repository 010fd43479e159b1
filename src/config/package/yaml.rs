//! Reads a package's YAML files leniently.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::files;
use crate::model::units::MIB;
use crate::model::{Error, Result};

#[derive(Clone)]
pub(super) struct Yaml {
    pub path: PathBuf,
    value: Value,
}

impl Yaml {
    /// A missing file is an empty one.
    pub(super) fn read(path: &Path) -> Result<Self> {
        // Old files have authors' names in Latin-1.
        let bytes = if path.symlink_metadata().is_ok() {
            files::clean_bytes(files::read(path, MIB)?)?
        } else {
            Vec::new()
        };
        let text = String::from_utf8_lossy(&bytes);
        let is_empty = text
            .lines()
            .all(|line| matches!(line.trim_start().as_bytes(), [] | [b'#', ..] | b"---"));
        let options = serde_saphyr::options! { duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins, non_finite_float_policy: serde_saphyr::NonFiniteFloatPolicy::AsString };
        let value = if is_empty {
            Ok(Value::Null)
        } else {
            serde_saphyr::from_str_with_options(&text, options)
        };
        match value {
            Ok(value @ (Value::Null | Value::Object(_))) => Ok(Self { path: path.into(), value }),
            Ok(_) => Err(Error::new("expected `key: value` lines", "correct the file").at(path)),
            Err(error) => {
                Err(Error::new(format!("not YAML: {error}"), "correct the file").at(path))
            }
        }
    }

    pub(super) fn get(&self, key: &str) -> Option<&Value> {
        self.value.get(key).filter(|value| !value.is_null())
    }

    pub(super) fn child(&self, key: &str) -> Self {
        Self { path: self.path.clone(), value: self.get(key).cloned().unwrap_or_default() }
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (&str, Self)> {
        self.value
            .as_object()
            .into_iter()
            .flat_map(|map| map.keys())
            .map(|key| (key.as_str(), self.child(key)))
    }

    /// A list, or one string of words.
    pub(super) fn words(&self, key: &str) -> Option<Vec<String>> {
        let word = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        match self.get(key)? {
            Value::Array(items) => Some(items.iter().map(word).collect()),
            Value::Object(_) => None,
            scalar => Some(word(scalar).split_whitespace().map(String::from).collect()),
        }
    }

    pub(super) fn positive(&self, key: &str) -> Result<Option<f64>> {
        let Some(value) = self.get(key) else { return Ok(None) };
        let number = value
            .as_f64()
            .or_else(|| value.as_str()?.parse().ok())
            .filter(|number| (1e-3..=1e6).contains(number));
        number
            .map(Some)
            .ok_or_else(|| self.refuse(format!("`{key}` is {value}, not a positive number")))
    }

    pub(super) fn refuse(&self, cause: String) -> Error {
        Error::new(cause, "correct it").at(&self.path)
    }
}
