//! The shapes that are a list with constraints on its items as a whole, such as a graph or a binary
//! tree. `declare` creates them, and other modules use them only through the trait `Structure` in
//! `shape/structure.rs`.
//!
//! To add one, give it a file here that declares it and implements that trait, and name that file
//! below. If a new key in `judge.toml` selects it, that key goes in `declare/tables.rs`.

mod graph;
mod links;
mod skeleton;
mod tree;

use super::declare::{Checked, Declared, Declarer, InputTable};
use super::{Base, Type};

impl Declarer {
    /// Declares this level of the input's lists as a structure, if the table asks for one there.
    pub(super) fn structure(
        &mut self,
        table: &InputTable,
        ty: Type,
        level: usize,
    ) -> Option<Checked<Declared>> {
        if let Some(keys) = &table.graph {
            return Some(graph::declare(self, table, keys, ty));
        }
        (ty.base == Base::BinaryTree && level == ty.depth)
            .then(|| tree::declare(self, table, level))
    }
}
