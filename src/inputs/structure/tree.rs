//! A binary tree. Its draft lists the nodes from left to right, each as its value and its depth, and
//! the shallowest node of any stretch is that stretch's root. So any edit of the list leaves a tree, and
//! a sorted list is a search tree.

use std::collections::VecDeque;

use super::skeleton::Skeleton;
use crate::inputs::declare::{Declared, Declarer, InputTable};
use crate::inputs::expression::{Form, Kind, Scope};
use crate::inputs::random::Maker;
use crate::inputs::shape::{
    Checked, Field, List, Packing, PassedAs, Row, Shape, ShapeRules, Structure, Violation,
};
use crate::inputs::{Base, Type, Value};

#[derive(Debug)]
struct Tree;

pub(super) fn declare(
    declarer: &mut Declarer,
    table: &InputTable,
    level: usize,
) -> Result<Declared, String> {
    let (list, kind) = declarer.list(table, level, "node", |declarer| {
        let (value, kind) = declarer.scalar(table, Base::Int)?;
        let (depth, _) = declarer.scalar(&InputTable::default(), Base::Long)?;
        let field = |name: &str, base, shape: Shape| Field {
            id: shape.id().expect("it is a scalar"),
            name: name.into(),
            ty: Type { base, depth: 0 },
            shape,
        };
        let fields = vec![field("value", Base::Int, value), field("depth", Base::Long, depth)];
        let row = Row { fields, assumptions: Vec::new(), passed_as: PassedAs::Columns };
        Ok((Shape::Row(row), Kind::new(Form::Row(vec![("value".into(), kind)]), [2.0; 2])))
    })?;
    Ok((Shape::structured(list, Tree), kind))
}

type Children = [Option<usize>; 2];

/// Works out the root and each node's children from the nodes' depths.
fn structure(nodes: &[Value]) -> (Option<usize>, Vec<Children>) {
    let depth = |node: usize| nodes[node].items().get(1).and_then(Value::as_int);
    let (mut children, mut right_edge) = (vec![[None; 2]; nodes.len()], Vec::<usize>::new());
    for node in 0..nodes.len() {
        while let Some(deeper) = right_edge.pop_if(|last| depth(*last) > depth(node)) {
            children[node][0] = Some(deeper);
        }
        if let Some(&parent) = right_edge.last() {
            children[parent][1] = Some(node);
        }
        right_edge.push(node);
    }
    (right_edge.first().copied(), children)
}

/// Each node with its depth, from left to right. A tree can be too deep for recursion.
fn in_order(root: Option<usize>, children: &[Children]) -> Vec<(usize, usize)> {
    let (mut found, mut above, mut next) = (Vec::new(), Vec::new(), root.map(|root| (root, 0)));
    loop {
        while let Some((node, depth)) = next {
            above.push((node, depth));
            next = children[node][0].map(|left| (left, depth + 1));
        }
        let Some((node, depth)) = above.pop() else { return found };
        found.push((node, depth));
        next = children[node][1].map(|right| (right, depth + 1));
    }
}

fn set_depths(nodes: &mut [Value], depths: impl IntoIterator<Item = usize>) {
    for (node, depth) in nodes.iter_mut().zip(depths) {
        node.edit(|columns| columns[1] = Value::Int(depth as i64));
    }
}

impl Tree {
    /// Writes the tree level by level, with `null` for each missing child except at the end.
    fn pack(nodes: &[Value]) -> Value {
        let (root, children) = structure(nodes);
        let (mut queue, mut levels) = (VecDeque::from([root]), Vec::new());
        while let Some(place) = queue.pop_front() {
            levels.push(place.map_or(Value::Null, |node| nodes[node].items()[0].clone()));
            queue.extend(place.iter().flat_map(|node| children[*node]));
        }
        while levels.pop_if(|last| *last == Value::Null).is_some() {}
        Value::List(levels)
    }

    fn unpack(levels: &[Value]) -> Checked<Value> {
        let (mut values, mut children) = (Vec::new(), Vec::<Children>::new());
        for (at, value) in levels.iter().enumerate().filter(|(_, value)| **value != Value::Null) {
            if let Some(place) = at.checked_sub(1) {
                let orphan =
                    || Violation::new(format!("is {value}, but has no parent")).in_item(at);
                children.get_mut(place / 2).ok_or_else(orphan)?[place % 2] = Some(values.len());
            }
            values.push(value);
            children.push([None; 2]);
        }
        let node = |(node, depth): (usize, usize)| {
            Value::List(vec![values[node].clone(), Value::Int(depth as i64)])
        };
        Ok(Value::List(
            in_order(values.first().map(|_| 0), &children).into_iter().map(node).collect(),
        ))
    }
}

impl Structure for Tree {
    fn check(&self, list: &List, value: &Value, scope: &Scope) -> Checked {
        // A node's position in the draft would mean nothing to the user, so the message leaves it out.
        list.check(value, scope).map_err(|broken| match broken.path[..] {
            [] => broken,
            _ => Violation::new(format!("has a value that {}", broken.complaint)),
        })
    }

    fn generate(&self, list: &List, scope: &Scope, maker: &mut Maker) -> Option<Value> {
        let mut nodes = list.generate_items(scope, maker)?;
        list.repair_items(&mut nodes, scope, maker)?;
        let depths = Skeleton::pick(maker).depths(nodes.len(), maker.rng);
        set_depths(&mut nodes, depths);
        Some(Value::List(nodes))
    }

    fn repair(
        &self,
        list: &List,
        value: &mut Value,
        scope: &Scope,
        maker: &mut Maker,
    ) -> Option<()> {
        let Value::List(nodes) = value else { return None };
        list.repair_items(nodes, scope, maker)?;
        let (root, children) = structure(nodes);
        set_depths(nodes, in_order(root, &children).into_iter().map(|(_, depth)| depth));
        Some(())
    }

    fn packing(&self) -> Option<Packing> {
        Some(Packing { word: Base::BinaryTree, pack: Self::pack, unpack: Self::unpack })
    }

    fn ordered_column(&self) -> Option<(usize, String)> {
        Some((0, "value from left to right".into()))
    }
}
