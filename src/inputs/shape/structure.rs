//! What the other modules need to know of a graph, a binary tree or any other shape in `inputs/structure`.

use std::fmt::Debug;
use std::ops::Range;
use std::sync::Arc;

use super::{Checked, List, Shape, ShapeRules};
use crate::inputs::expression::Scope;
use crate::inputs::random::Maker;
use crate::inputs::{Base, ShapeId, Value};

/// Rules on a list's items as a whole. The first three methods are those of every shape, and also get the
/// `list`, whose own methods see to the length and to each item.
pub(in crate::inputs) trait Structure: Debug + Send + Sync {
    fn check(&self, list: &List, value: &Value, scope: &Scope) -> Checked;

    fn generate(&self, list: &List, scope: &Scope, maker: &mut Maker) -> Option<Value>;

    fn repair(
        &self,
        list: &List,
        value: &mut Value,
        scope: &Scope,
        maker: &mut Maker,
    ) -> Option<()>;

    /// Is `None` if a solution gets the items as the draft has them.
    fn packing(&self) -> Option<Packing> {
        None
    }

    /// The column that `distinct` and `sorted` compare, with its name in messages. If there is none, they
    /// compare whole items.
    fn ordered_column(&self) -> Option<(usize, String)> {
        None
    }

    /// Whether the items refer to nodes whose number follows this axis.
    fn has_nodes_along(&self, _axis: ShapeId) -> bool {
        false
    }

    /// Adapts the items when such an axis loses these nodes.
    fn remove_nodes(&self, _items: &mut Vec<Value>, _nodes: Range<usize>, _scope: &Scope) {}
}

/// Converts between a draft's items and the flat list that a solution gets.
#[derive(Clone, Copy)]
pub(in crate::inputs) struct Packing {
    /// The type that reads one value of the flat list from plain text.
    pub word: Base,
    pub pack: fn(&[Value]) -> Value,
    pub unpack: fn(&[Value]) -> Checked<Value>,
}

#[derive(Debug, Clone)]
pub(in crate::inputs) struct Structured {
    pub list: List,
    pub rules: Arc<dyn Structure>,
}

impl Shape {
    pub(in crate::inputs) fn structured(list: List, rules: impl Structure + 'static) -> Self {
        Self::Structured(Structured { list, rules: Arc::new(rules) })
    }

    pub(in crate::inputs) fn structure(&self) -> Option<&dyn Structure> {
        if let Self::Structured(structured) = self { Some(&*structured.rules) } else { None }
    }

    pub(in crate::inputs) fn packing(&self) -> Option<Packing> {
        self.structure()?.packing()
    }
}

impl ShapeRules for Structured {
    fn check(&self, value: &Value, scope: &Scope) -> Checked {
        self.rules.check(&self.list, value, scope)
    }

    fn generate(&self, scope: &Scope, maker: &mut Maker) -> Option<Value> {
        self.rules.generate(&self.list, scope, maker)
    }

    fn repair(&self, value: &mut Value, scope: &Scope, maker: &mut Maker) -> Option<()> {
        self.rules.repair(&self.list, value, scope, maker)
    }
}
