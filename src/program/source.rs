//! Reads a source file, and finds its classes and functions without parsing its language.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

use crate::files;
use crate::model::Result;
use crate::model::units::MIB;

const LARGEST_SOURCE: u64 = 16 * MIB;

/// A name in any script, which `\w` isn't.
pub(super) const NAME: &str = r"[^\s!-#%-/:-@\[-^`{-~]+";

#[derive(Clone)]
pub(super) struct Source {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub text: String,
    /// Compilers can't take the file as it is: it isn't UTF-8, or isn't on disk.
    pub needs_copy: bool,
}

impl Source {
    /// Korean Windows saves sources as CP949. Any other legacy text is read as Western, which loses no byte.
    pub(super) fn read(path: &Path) -> Result<Self> {
        let bytes = files::read(path, LARGEST_SOURCE)?;
        let cleaned = files::clean_bytes(bytes.clone())?;
        let needs_copy = str::from_utf8(&bytes).is_err();
        let text = String::from_utf8(cleaned).unwrap_or_else(|error| {
            let korean = encoding_rs::EUC_KR
                .decode_without_bom_handling_and_without_replacement(error.as_bytes());
            korean
                .unwrap_or_else(|| {
                    encoding_rs::WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0
                })
                .into_owned()
        });
        Ok(Self { path: path.into(), bytes, text, needs_copy })
    }

    /// A text of the judge's own.
    pub(super) fn sample(text: &str, extension: &str) -> Self {
        let path = Path::new("/sample").with_extension(extension);
        Self { path, bytes: text.into(), text: text.into(), needs_copy: true }
    }

    pub(super) fn outline(&self) -> Outline {
        let has_hash_comments =
            self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("py"));
        Outline { code: blank_literals(&self.text, has_hash_comments) }
    }
}

/// A source with its comments and string contents turned to blanks.
pub(super) struct Outline {
    pub code: String,
}

/// Each pattern is compiled once, since a folder may have thousands of sources.
pub(super) fn regex(pattern: &str) -> Regex {
    thread_local!(static COMPILED: RefCell<HashMap<String, Regex>> = RefCell::default());
    let compile = || Regex::new(pattern).expect("the built-in patterns are valid");
    COMPILED
        .with_borrow_mut(|compiled| compiled.entry(pattern.into()).or_insert_with(compile).clone())
}

impl Outline {
    /// The first public top-level type, which Java wants the file to be named after.
    pub(super) fn public_class(&self) -> Option<&str> {
        let pattern =
            regex(&format!(r"\bpublic\s+(?:\w+\s+)*?(?:class|interface|enum|record)\s+({NAME})"));
        let mut found = pattern.captures_iter(&self.code).filter_map(|captures| captures.get(1));
        found.find(|name| self.open_braces(name.start()).is_empty()).map(|name| name.as_str())
    }

    /// The types that it defines, each with whether it is at the top level.
    pub(super) fn types(&self) -> Vec<(&str, bool)> {
        let pattern = regex(&format!(r"\b(?:class|interface|enum|record)\s+({NAME})"));
        let names = pattern.captures_iter(&self.code).filter_map(|captures| captures.get(1));
        names.map(|name| (name.as_str(), self.open_braces(name.start()).is_empty())).collect()
    }

    pub(super) fn package(&self) -> Option<&str> {
        Some(regex(r"(?m)^\s*package\s+([^\s;]+)").captures(&self.code)?.get(1)?.as_str())
    }

    /// The JVM's name for the class around this offset; `outside` is the class of top-level code.
    pub(super) fn jvm_class_at(&self, offset: usize, outside: &str) -> String {
        let package = self.package().map(|package| format!("{package}."));
        let owners = self.owners(offset);
        package.unwrap_or_default()
            + &if owners.is_empty() { outside.into() } else { owners.join("$") }
    }

    /// The types around this offset, outermost first.
    pub(super) fn owners(&self, offset: usize) -> Vec<&str> {
        let pattern = regex(&format!(
            r"\b(?:class|struct|interface|enum|record|object|impl)\s+({NAME})|\bobject\s*$"
        ));
        let owner = |brace: usize| {
            let start = self.code[..brace].rfind([';', '{', '}']).map_or(0, |end| end + 1);
            let header = &self.code[start..brace];
            let found = pattern.captures_iter(header).last()?;
            // Without semicolons, a bodiless class may stand just before a function.
            let is_function =
                header[found.get(0)?.end()..].split_whitespace().any(|word| word == "fun");
            Some(found.get(1).map_or("Companion", |name| name.as_str())).filter(|_| !is_function)
        };
        self.open_braces(offset).into_iter().filter_map(owner).collect()
    }

    fn open_braces(&self, offset: usize) -> Vec<usize> {
        let mut open = Vec::new();
        for (at, brace) in self.code[..offset].match_indices(['{', '}']) {
            if brace == "{" {
                open.push(at);
            } else {
                open.pop();
            }
        }
        open
    }

    /// Where the entry point of a JVM program is. Of several, it is one in the classic form, in the
    /// public class, and as far out as possible.
    pub(super) fn jvm_main(&self) -> Option<usize> {
        let pattern = regex(r"\b(static\b[\w\s]*?)?\b(?:void|fun)\s+main\s*\(([^)]*)");
        let rank = |found: &regex_lite::Captures| {
            let at = found.get(2).map_or(0, |parameters| parameters.start());
            let owners = self.owners(at);
            let is_classic = found.get(1).is_some() && found[2].contains("String");
            let is_public =
                owners.first().is_some_and(|owner| *owner == self.public_class().unwrap_or("Main"));
            (!owners.is_empty() && !is_classic, owners.len(), !is_public, at)
        };
        pattern.captures_iter(&self.code).map(|found| rank(&found)).min().map(|(.., at)| at)
    }

    /// Without a `main` of its own, a class may still inherit one.
    pub(super) fn jvm_main_class(&self, outside: &str) -> String {
        let class = match self.jvm_main() {
            Some(at) => self.jvm_class_at(at, outside),
            None => self.jvm_class_at(0, self.public_class().unwrap_or(outside)),
        };
        class.trim_end_matches("$Companion").into()
    }

    /// As in the compact source files of JDK 25.
    pub(super) fn has_classless_main(&self) -> bool {
        let main = regex(r"(static\s+)?\bvoid\s+main\s*\(\s*(\w)?");
        let is_classless = |found: regex_lite::Captures| {
            let is_classic = found.get(1).is_some() && found.get(2).is_some();
            !is_classic
                && found.get(0).is_some_and(|whole| self.open_braces(whole.start()).is_empty())
        };
        main.captures_iter(&self.code).any(is_classless)
    }
}

fn blank_literals(text: &str, has_hash_comments: bool) -> String {
    let comment = if has_hash_comments {
        r"#[^\n]*|'''(?:\\.|.)*?'''"
    } else {
        r"//[^\n]*|/\*.*?\*/|`(?:\\.|[^`\\])*`"
    };
    // A quote after `&` or `<` opens a Rust lifetime, unless it closes after one character.
    let pattern = format!(
        r#"(?s){comment}|"""(?:\\.|.)*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|([&<]'\w+\b[^'])|'(?:\\.|[^'\\\n])*'"#
    );
    let blank = |found: &regex_lite::Captures| -> String {
        let literal = &found[0];
        if found.get(1).is_some() {
            return literal.into();
        }
        let is_string = literal.starts_with(['"', '\'', '`']);
        let keeps = |at: usize| is_string && (at == 0 || at == literal.len() - 1);
        literal
            .bytes()
            .enumerate()
            .map(|(at, byte)| if byte == b'\n' || keeps(at) { char::from(byte) } else { ' ' })
            .collect()
    };
    regex(&pattern).replace_all(text, blank).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_java_classes_among_comments_and_strings() {
        let text = r#"package a.b; // public class Wrong {
            class Outer { String s = "} class X {"; char c = '}';
              public static class 안쪽 { public static void main(String[] a) {} } }
            public final class Named {}"#;
        let outline = Outline { code: blank_literals(text, false) };
        assert_eq!(outline.public_class(), Some("Named"));
        assert_eq!(outline.jvm_class_at(outline.jvm_main().unwrap(), "Main"), "a.b.Outer$안쪽");
    }
}
