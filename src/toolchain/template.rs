//! Fills the `{placeholders}` in a command's words and in a driver's code. `Placeholders` holds each
//! name with its value.

use std::ffi::{OsStr, OsString};

use crate::base::Limits;
use crate::base::units::MIB;

/// Each collection is quick and small with the serial collector. A small young generation leaves
/// most of the heap for one large array. The VM's own messages must stay out of the answer.
const JVM_OPTIONS: [&str; 10] = [
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-XX:NewRatio=7",
    "-XX:+ExitOnOutOfMemoryError",
    "-XX:+DisplayVMOutputToStderr",
    "-Xmx{heap_mib}m",
    "-Xss{stack_kib}k",
    "-Dfile.encoding=UTF-8",
    "-DONLINE_JUDGE=true",
    "-Xshare:auto",
];

#[derive(Debug, Clone, Default, serde::Serialize)]
pub(super) struct Placeholders(Vec<(&'static str, Vec<OsString>)>);

impl Placeholders {
    pub(super) fn set(&mut self, name: &'static str, value: impl AsRef<OsStr>) {
        self.set_list(name, vec![value.as_ref().into()]);
    }

    /// A list fills a placeholder that is a whole word with several words.
    pub(super) fn set_list(&mut self, name: &'static str, values: Vec<OsString>) {
        self.0.retain(|(known, _)| *known != name);
        self.0.push((name, values));
    }

    /// A runtime needs some of the memory limit for itself, and some of the stack for native code.
    pub(super) fn with_limits(&self, limits: &Limits) -> Self {
        let mut values = self.clone();
        let memory = limits.memory / MIB;
        let heap = memory.saturating_sub(48 + memory / 32).max(memory / 2).max(8);
        values.set("memory_mib", memory.max(heap).to_string());
        values.set("heap_mib", heap.to_string());
        values.set("heap_hex", format!("{:x}", heap * MIB));
        values.set("stack_kib", (limits.stack().min(1024 * MIB) / 2048).to_string());
        values
    }

    pub(super) fn words(&self, templates: &[String]) -> Vec<OsString> {
        let mut words = Vec::new();
        for template in templates {
            match template.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
                Some("jvm_options") => {
                    words.extend(JVM_OPTIONS.map(|option| self.fill(option)));
                    words.extend_from_slice(self.get("more_jvm_options").unwrap_or_default());
                }
                name => match name.and_then(|name| self.get(name)) {
                    Some(values) => words.extend_from_slice(values),
                    None => words.push(self.fill(template)),
                },
            }
        }
        words
    }

    /// Fills a template in one pass, so that braces in a value stay text. Unknown names stay as they are.
    pub(super) fn fill(&self, template: &str) -> OsString {
        let mut pieces = template.split('{');
        let mut filled = OsString::from(pieces.next().unwrap_or_default());
        for piece in pieces {
            match piece
                .split_once('}')
                .and_then(|(name, rest)| Some((self.get(name)?.first()?, rest)))
            {
                Some((value, rest)) => filled.extend([value, OsStr::new(rest)]),
                None => filled.extend(["{", piece].map(OsStr::new)),
            }
        }
        filled
    }

    pub(super) fn fill_text(&self, template: &str) -> String {
        self.fill(template).to_string_lossy().into_owned()
    }

    fn get(&self, name: &str) -> Option<&[OsString]> {
        self.0.iter().find(|(known, _)| *known == name).map(|(_, values)| &values[..])
    }
}
