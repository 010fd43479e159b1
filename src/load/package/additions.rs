//! What an ICPC package adds to its programs before they are built: constants and included files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use regex_lite::Captures;

use super::programs::{entries, language_of_code};
use super::yaml::Yaml;
use crate::base::Result;

#[derive(Debug, Clone, Default)]
pub(crate) struct Additions {
    /// The constants' values, under the keys `name` and `name.variant`.
    constants: BTreeMap<String, String>,
    /// The folders under `include/`, by language.
    included: BTreeMap<String, PathBuf>,
    /// The time limit for building a submission.
    pub build_time: Option<Duration>,
}

impl Additions {
    pub(super) fn read(root: &Path, problem: &Yaml) -> Result<Self> {
        let mut constants = BTreeMap::new();
        for (name, constant) in problem.child("constants").entries() {
            let value = constant.as_text().or(constant.text("value")).map(String::from);
            for key in [name.to_string(), format!("{name}.value")] {
                constants.extend(value.clone().map(|value| (key, value)));
            }
            for (variant, node) in constant.entries() {
                constants
                    .extend(node.as_text().map(|text| (format!("{name}.{variant}"), text.into())));
            }
        }
        let language =
            |folder: &Path| Some(language_of_code(folder.file_name()?.to_str()?).to_string());
        let folders = entries(&root.join("include")).into_iter().filter(|path| path.is_dir());
        Ok(Self {
            constants,
            included: folders.filter_map(|folder| Some((language(&folder)?, folder))).collect(),
            build_time: problem
                .child("limits")
                .positive("compilation_time")?
                .map(Duration::from_secs_f64),
        })
    }

    /// Replaces each `{{name}}` by its constant. A name that is no constant stays as it is, and so
    /// do bytes that aren't UTF-8.
    pub(crate) fn with_constants(&self, bytes: Vec<u8>) -> Vec<u8> {
        if self.constants.is_empty() {
            return bytes;
        }
        let mention = crate::base::text::regex(r"\{\{([\w.]+)\}\}");
        let value = |found: &Captures| {
            self.constants.get(&found[1]).map_or(found[0].to_string(), Clone::clone)
        };
        // A source may have comments in another encoding than UTF-8.
        let replaced = bytes.utf8_chunks().flat_map(|chunk| {
            [mention.replace_all(chunk.valid(), value).as_bytes(), chunk.invalid()].concat()
        });
        replaced.collect()
    }

    pub(crate) fn has_constants(&self) -> bool {
        !self.constants.is_empty()
    }

    pub(crate) fn has_included_files(&self) -> bool {
        !self.included.is_empty()
    }

    /// The folder whose files join a submission in this language.
    pub(crate) fn included(&self, language: &str) -> Option<&Path> {
        self.included.get(language).or(self.included.get("default")).map(PathBuf::as_path)
    }
}
