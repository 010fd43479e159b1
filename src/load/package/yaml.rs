//! Reads a package's YAML files leniently. Every scalar stays the text that was written, so that
//! the arguments `n`, `1e9` and `007` reach a program as they are.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use granit_parser::{Event, Parser, ScalarStyle};

use crate::base::files;
use crate::base::units::MIB;
use crate::base::{Error, Result};

const DEEPEST: usize = 100;
/// The most keys that `<<` may copy in one file. Without a limit, aliases could multiply them
/// without end.
const MOST_MERGED: usize = 1_000_000;

#[derive(Debug, Clone)]
pub(super) struct Yaml {
    path: Arc<Path>,
    node: Node,
}

/// An alias shares its anchor's node, so it takes no room.
#[derive(Debug, Clone, Default)]
enum Node {
    #[default]
    Null,
    Text(Arc<str>),
    List(Arc<[Node]>),
    Map(Arc<[(Arc<str>, Node)]>),
}

impl Yaml {
    /// A missing file reads as an empty one.
    pub(super) fn read(path: &Path) -> Result<Self> {
        Self::read_with(path, |bytes| bytes)
    }

    /// `change` may rewrite the file's bytes before they are parsed.
    pub(super) fn read_with(path: &Path, change: impl Fn(Vec<u8>) -> Vec<u8>) -> Result<Self> {
        let bytes = if path.symlink_metadata().is_ok() {
            change(files::clean_bytes(files::read(path, MIB)?)?)
        } else {
            Vec::new()
        };
        // Old files have authors' names in Latin-1.
        match parse(&String::from_utf8_lossy(&bytes)) {
            Ok(node @ (Node::Null | Node::Map(_))) => Ok(Self { path: path.into(), node }),
            Ok(_) => {
                Err(Error::new("expected `key: value` lines", "write one setting on each line")
                    .at(path))
            }
            Err(error) => Err(Error::new(
                format!("not YAML: {error}"),
                "check the file's indentation, quotes and brackets",
            )
            .at(path)),
        }
    }

    fn get(&self, key: &str) -> Option<&Node> {
        let node = self.node.pairs().iter().find(|(text, _)| **text == *key).map(|(_, node)| node);
        node.filter(|node| !matches!(node, Node::Null))
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub(super) fn is_empty(&self) -> bool {
        match &self.node {
            Node::Text(text) => text.is_empty(),
            Node::List(items) => items.is_empty(),
            _ => self.node.pairs().is_empty(),
        }
    }

    pub(super) fn child(&self, key: &str) -> Self {
        Self { path: self.path.clone(), node: self.get(key).cloned().unwrap_or_default() }
    }

    /// The keys and values of a map, in the file's order.
    pub(super) fn entries(&self) -> impl Iterator<Item = (&str, Self)> {
        self.node
            .pairs()
            .iter()
            .map(|(key, node)| (&**key, Self { path: self.path.clone(), node: node.clone() }))
    }

    pub(super) fn as_text(&self) -> Option<&str> {
        self.node.text()
    }

    pub(super) fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }

    /// The words under a key, which may be written as a list or as one string.
    pub(super) fn words(&self, key: &str) -> Option<Vec<String>> {
        match self.get(key)? {
            Node::List(items) => {
                Some(items.iter().map(|item| item.text().unwrap_or("null").into()).collect())
            }
            scalar => Some(scalar.text()?.split_whitespace().map(String::from).collect()),
        }
    }

    /// The numbers under a key, which may be written as a list or as one string. `inf` counts as a
    /// number.
    pub(super) fn numbers(&self, key: &str) -> Result<Option<Vec<f64>>> {
        let number = |word: &String| {
            let number = word.replace(".inf", "inf").replace('_', "").parse::<f64>().ok();
            number
                .filter(|number| !number.is_nan())
                .ok_or_else(|| self.refuse(format!("`{key}` has `{word}`, which is no number")))
        };
        self.words(key).map(|words| words.iter().map(number).collect()).transpose()
    }

    pub(super) fn number(&self, key: &str) -> Result<Option<f64>> {
        match self.numbers(key)?.as_deref() {
            None if !self.has(key) => Ok(None),
            Some(&[number]) if number.is_finite() => Ok(Some(number)),
            _ => Err(self.refuse(format!("`{key}` is not one number"))),
        }
    }

    pub(super) fn positive(&self, key: &str) -> Result<Option<f64>> {
        match self.number(key)? {
            Some(number) if !(1e-3..=1e6).contains(&number) => {
                Err(self.refuse(format!("`{key}` is {number}, not a number from 0.001 to 1000000")))
            }
            number => Ok(number),
        }
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn refuse(&self, cause: String) -> Error {
        Error::new(cause, "change that value in the file, or remove its key").at(&self.path)
    }
}

impl Node {
    fn pairs(&self) -> &[(Arc<str>, Self)] {
        if let Self::Map(pairs) = self { pairs } else { &[] }
    }

    fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Builds a map from alternating keys and values. A later key wins, and any key wins over those
    /// that `<<` brings.
    fn map(parts: &[Self], merged: &mut usize) -> Self {
        let own = parts
            .chunks_exact(2)
            .filter_map(|pair| Some((pair[0].text()?.into(), pair[1].clone())));
        let (merges, own): (Vec<_>, Vec<_>) =
            own.partition(|(key, _): &(Arc<str>, Self)| &**key == "<<");
        let sources = merges.iter().flat_map(|(_, node)| match node {
            Self::List(maps) => maps,
            map => std::slice::from_ref(map),
        });
        let inherited = sources.rev().flat_map(Self::pairs);
        let inherited = inherited.take_while(|_| {
            *merged += 1;
            *merged <= MOST_MERGED
        });
        let (mut pairs, mut positions) = (Vec::new(), HashMap::<Arc<str>, usize>::new());
        for pair in inherited.cloned().chain(own) {
            match *positions.entry(pair.0.clone()).or_insert(pairs.len()) {
                new if new == pairs.len() => pairs.push(pair),
                old => pairs[old] = pair,
            }
        }
        Self::Map(pairs.into())
    }
}

/// Parses the first YAML document in the text.
fn parse(text: &str) -> std::result::Result<Node, String> {
    // The lists and maps that have begun: each one's anchor, and its parts so far.
    let mut open: Vec<(usize, Vec<Node>)> = Vec::new();
    let (mut anchors, mut merged) = (HashMap::new(), 0);
    for event in Parser::new_from_str(text) {
        let (anchor, node) = match event.map_err(|error| error.to_string())?.0 {
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                open.push((anchor_id, Vec::new()));
                if open.len() > DEEPEST {
                    return Err(format!("it is nested more than {DEEPEST} deep"));
                }
                continue;
            }
            Event::SequenceEnd { .. } => {
                open.pop().map(|(at, parts)| (at, Node::List(parts.into()))).unwrap_or_default()
            }
            Event::MappingEnd { .. } => open
                .pop()
                .map(|(at, parts)| (at, Node::map(&parts, &mut merged)))
                .unwrap_or_default(),
            Event::Scalar { value, style: ScalarStyle::Plain { .. }, anchor_id, .. }
                if ["", "~", "null"].contains(&&*value) =>
            {
                (anchor_id, Node::Null)
            }
            Event::Scalar { value, anchor_id, .. } => (anchor_id, Node::Text(value.into())),
            Event::Alias { anchor_id, .. } => {
                (0, anchors.get(&anchor_id).cloned().unwrap_or_default())
            }
            _ => continue,
        };
        if merged > MOST_MERGED {
            return Err(format!("`<<` copies more than {MOST_MERGED} keys"));
        }
        anchors.insert(anchor, node.clone());
        match open.last_mut() {
            Some((_, parts)) => parts.push(node),
            None => return Ok(node),
        }
    }
    Ok(Node::Null)
}
