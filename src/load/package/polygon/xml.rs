//! An element of `problem.xml`, which knows its file so that it can name it in an error.

use std::path::{Component, Path, PathBuf};

use roxmltree::Node;

use crate::base::{Error, ProgramSpec, Result};

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    node: Node<'a, 'a>,
    path: &'a Path,
}

impl<'a> Element<'a> {
    pub(super) fn new(node: Node<'a, 'a>, path: &'a Path) -> Self {
        Self { node, path }
    }

    pub(super) fn path(self) -> &'a Path {
        self.path
    }

    /// The elements that a path of names, such as `tests/test`, leads to.
    pub(super) fn all(self, names: &str) -> impl Iterator<Item = Self> + use<'a> {
        let nodes = names.split('/').fold(vec![self.node], |parents, name| {
            parents.iter().flat_map(Node::children).filter(|node| node.has_tag_name(name)).collect()
        });
        nodes.into_iter().map(move |node| Self { node, ..self })
    }

    pub(super) fn needed(self, name: &str) -> Result<Self> {
        let cause = || format!("<{}> has no <{name}>", self.node.tag_name().name());
        self.all(name).next().ok_or_else(|| self.refuse(cause()))
    }

    pub(super) fn attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name)
    }

    pub(super) fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    pub(super) fn points(self) -> Result<Option<f64>> {
        let number = |text: &str| {
            let points = text.parse().ok().filter(|number| (0.0..=1e9).contains(number));
            points.ok_or_else(|| self.refuse(format!("`{text}` is no number of points")))
        };
        self.attribute("points").map(number).transpose()
    }

    /// A path that the package gives, which must stay inside it.
    pub(super) fn file(self, relative: &str) -> Result<PathBuf> {
        if !Path::new(relative).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(self.refuse(format!("the path `{relative}` leads outside the package")));
        }
        Ok(self.path.with_file_name(relative))
    }

    /// The program that this element's `<source>` names.
    pub(super) fn program(self) -> Result<ProgramSpec> {
        let source = self.needed("source")?;
        let path =
            source.attribute("path").ok_or_else(|| source.refuse("<source> has no path".into()))?;
        let mut spec =
            ProgramSpec::in_package(self.file(path)?, self.path.parent().unwrap_or(self.path));
        let compiler = source.attribute("type").unwrap_or_default();
        spec.hints.prefers_pypy = compiler.contains("pypy");
        if ["python.2", "python.pypy2"].iter().any(|old| compiler.starts_with(old)) {
            spec.hints.language = Some("python2".into());
        }
        Ok(spec)
    }

    pub(super) fn refuse(self, cause: String) -> Error {
        let line = self.node.document().text_pos_at(self.node.range().start).row;
        Error::new(cause, "correct it, or download the package again")
            .at_line(self.path, line as usize)
    }
}
