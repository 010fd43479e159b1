//! A list of rows whose first two columns are the ends of an edge.

use std::collections::HashSet;
use std::ops::Range;

use super::links::{Components, Edge, TopologicalOrder, breadth_first};
use super::skeleton::Skeleton;
use crate::base::text::count;
use crate::inputs::declare::{Declared, Declarer, GraphKind, GraphTable, InputTable};
use crate::inputs::expression::{Expression, Occurrences, Scope};
use crate::inputs::random::{Extreme, Maker, Odds, Purpose};
use crate::inputs::shape::{Checked, List, Shape, ShapeRules, Structure, Violation};
use crate::inputs::{ShapeId, Type, Value};

/// The most columns that an edge's row gets from `size` alone.
const WIDEST_ROW: f64 = 100.0;
const LABELS_IN_ORDER: Odds = Odds(1, 3);
const ONLY_RANDOM_EDGES: Odds = Odds(1, 2);

#[derive(Debug)]
struct Graph {
    /// The first and the last label.
    nodes: [Expression; 2],
    kind: GraphKind,
    /// Whether an edge differs from its reverse. In a directed tree, edges lead away from the first node.
    directed: bool,
    /// Whether edges may repeat. They may then be loops too, except in a tree or a dag.
    multi: bool,
}

pub(super) fn declare(
    declarer: &mut Declarer,
    table: &InputTable,
    keys: &GraphTable,
    ty: Type,
) -> Result<Declared, String> {
    let mut nodes = None;
    // The nodes are read inside the list, so that they can depend on its length.
    let (list, kind) = declarer.outer_list(table, ty, 0, |declarer| {
        nodes = Some(declarer.pair(&keys.nodes, ty.base, [Purpose::Size; 2])?);
        declarer.row(table, ty, |width| columns(table, keys, width))
    })?;
    let (is_dag, is_any) = (keys.kind == GraphKind::Dag, keys.kind == GraphKind::Any);
    if is_dag && keys.directed == Some(false)
        || keys.multi == Some(true) && matches!(keys.kind, GraphKind::Tree | GraphKind::Simple)
    {
        return Err(
            "a dag is always directed, and a tree or a simple graph is never `multi`".into()
        );
    }
    let graph = Graph {
        nodes: nodes.expect("they were read with the row"),
        kind: keys.kind,
        directed: keys.directed.unwrap_or(is_dag),
        multi: keys.multi.unwrap_or(is_any),
    };
    Ok((Shape::structured(list, graph), kind))
}

/// The key `columns` may leave out an edge's two ends, and the other columns too if `range` covers them.
fn columns(
    table: &InputTable,
    keys: &GraphTable,
    stated_width: Option<f64>,
) -> Result<Vec<InputTable>, String> {
    let mut columns = table.columns.clone().unwrap_or_default();
    let width = stated_width.map(|width| width.clamp(2.0, WIDEST_ROW) as usize);
    let width = width.unwrap_or(columns.len() + 2 * usize::from(columns.len() < 2));
    if columns.len() + 2 == width || columns.is_empty() {
        columns.splice(0..0, vec![InputTable::default(); width - columns.len()]);
    }
    if columns.len() < 2 {
        return Err("each row of a graph starts with the two ends of an edge".into());
    }
    for end in columns.iter_mut().take(2) {
        end.range.get_or_insert_with(|| keys.nodes.clone());
    }
    Ok(columns)
}

/// The labels of one graph's nodes.
#[derive(Clone, Copy)]
struct Labels {
    first: i64,
    count: usize,
}

impl Labels {
    /// Reads the rows as edges between nodes numbered from 0. A label out of range counts as the
    /// nearest node.
    fn edges(self, rows: &[Value]) -> Vec<Edge> {
        let node = |row: &Value, side: usize| {
            let label = row.items().get(side).and_then(Value::as_int).unwrap_or(self.first);
            (label.max(self.first).abs_diff(self.first) as usize).min(self.count.saturating_sub(1))
        };
        rows.iter().map(|row| [node(row, 0), node(row, 1)]).collect()
    }

    fn label(self, node: usize) -> i64 {
        self.first.saturating_add_unsigned(node as u64)
    }

    fn write(self, row: &mut Value, edge: Edge) {
        row.edit(|columns| {
            columns.iter_mut().zip(edge).for_each(|(end, node)| *end = Value::Int(self.label(node)))
        });
    }
}

impl Graph {
    fn labels(&self, edges: usize, scope: &Scope) -> Option<Labels> {
        let occurrences = Occurrences::default();
        let scope = scope.item(&[], edges, &occurrences);
        let (first, last) = (self.nodes[0].whole(&scope)?, self.nodes[1].whole(&scope)?);
        Some(Labels { first, count: last.saturating_sub(first).saturating_add(1).max(0) as usize })
    }

    fn is_connected(&self) -> bool {
        matches!(self.kind, GraphKind::Tree | GraphKind::Connected)
    }

    fn allows_loops(&self) -> bool {
        self.multi && !matches!(self.kind, GraphKind::Tree | GraphKind::Dag)
    }

    /// Edges with the same key repeat each other.
    fn key(&self, [a, b]: Edge) -> Edge {
        if self.directed { [a, b] } else { [a.min(b), a.max(b)] }
    }

    /// The fewest and the most edges that this many nodes can have.
    fn capacity(&self, nodes: usize) -> (usize, usize) {
        let (spanning, pairs) =
            (nodes.saturating_sub(1), nodes.saturating_mul(nodes.saturating_sub(1)));
        let most = match self.kind {
            GraphKind::Tree => spanning,
            _ if self.multi && (pairs > 0 || nodes == 1 && self.allows_loops()) => usize::MAX,
            kind if self.directed && kind != GraphKind::Dag => pairs,
            _ => pairs / 2,
        };
        (if self.is_connected() { spanning } else { 0 }, most)
    }

    /// Keeps the edges that break no rule, and gives `None` for the others.
    fn valid_edges(&self, edges: Vec<Edge>) -> Vec<Option<Edge>> {
        let mut seen = HashSet::new();
        let mut is_sound = |edge: &Edge| {
            (edge[0] != edge[1] || self.allows_loops())
                && (self.multi || seen.insert(self.key(*edge)))
        };
        edges.into_iter().map(|edge| Some(edge).filter(&mut is_sound)).collect()
    }

    /// Connects the graph by adding edges between its components. They go into the free slots
    /// first, and then replace edges that lie on cycles.
    fn connect(&self, slots: &mut [Option<Edge>], nodes: usize, maker: &mut Maker) {
        let mut components = Components::new(nodes);
        let mut spare: Vec<usize> = (0..slots.len())
            .filter(|&at| !slots[at].is_some_and(|edge| components.join(edge)))
            .collect();
        spare.sort_by_key(|&at| slots[at].is_none());
        for node in 1..nodes {
            if components.find(node) == node
                && let Some(at) = spare.pop()
            {
                let edge = [if maker.is_shrinking { 0 } else { maker.rng.usize(..node) }, node];
                components.join(edge);
                slots[at] = Some(edge);
            }
        }
    }

    /// Fills the free slots with new edges: random ones, and where those are taken, the next free pair.
    fn fill(
        &self,
        slots: &mut [Option<Edge>],
        nodes: usize,
        order: Option<&TopologicalOrder>,
        maker: &mut Maker,
    ) {
        let mut seen: HashSet<Edge> = slots.iter().flatten().map(|edge| self.key(*edge)).collect();
        let mut pairs = (0..nodes).flat_map(|a| (0..nodes).map(move |b| [a, b]));
        for slot in slots.iter_mut().filter(|slot| slot.is_none()) {
            let random = [(); 4].map(|()| [maker.rng.usize(..nodes), maker.rng.usize(..nodes)]);
            let any = self.multi.then_some([[0, 1], [1, 0]]).into_iter().flatten();
            *slot = random.into_iter().chain(any).chain(&mut pairs).find(|&edge| {
                edge[0] != edge[1]
                    && edge[0].max(edge[1]) < nodes
                    && order.is_none_or(|order| order.leads_forward(edge))
                    && (seen.insert(self.key(edge)) || self.multi)
            });
        }
    }
}

impl Structure for Graph {
    fn check(&self, list: &List, value: &Value, scope: &Scope) -> Checked {
        list.check(value, scope)?;
        let rows = value.items();
        let labels = self.labels(rows.len(), scope);
        let labels = labels.ok_or_else(|| Violation::new("has no number of nodes".into()))?;
        let edges = labels.edges(rows);
        let blame = |at: Option<usize>, complaint: &str| match at {
            Some(at) => {
                Err(Violation::new(format!("is {}, {complaint}", rows[at].brief())).in_item(at))
            }
            None => Ok(()),
        };
        let is_stray = |at: &usize| {
            (0..2).any(|side| rows[*at].items()[side] != Value::Int(labels.label(edges[*at][side])))
        };
        let last = labels.label(labels.count) - 1;
        let stray = (0..rows.len()).find(|at| labels.count == 0 || is_stray(at));
        blame(stray, &format!("but the nodes are {} to {last}", labels.first))?;
        let hint = if self.kind == GraphKind::Tree { "" } else { "; `multi = true` allows that" };
        let own_loop = edges.iter().position(|[a, b]| a == b && !self.allows_loops());
        blame(
            own_loop,
            &format!(
                "which joins a node to itself{}",
                if self.kind == GraphKind::Dag { "" } else { hint }
            ),
        )?;
        blame(
            self.valid_edges(edges.clone()).iter().position(Option::is_none),
            &format!("which repeats an earlier edge{hint}"),
        )?;
        if self.kind == GraphKind::Dag {
            let order = TopologicalOrder::of(&edges);
            blame(
                edges.iter().position(|edge| !order.leads_forward(*edge)),
                "which closes a cycle",
            )?;
        }
        if !self.is_connected() {
            return Ok(());
        }
        if labels.count > rows.len() + 1 {
            let edges = count(rows.len(), "edge");
            return Err(Violation::new(format!(
                "has {edges}, too few to connect {} nodes",
                labels.count
            )));
        }
        let mut components = Components::new(labels.count);
        let closing: Vec<usize> =
            (0..edges.len()).filter(|at| !components.join(edges[*at])).collect();
        blame(
            closing.first().copied().filter(|_| self.kind == GraphKind::Tree),
            "which closes a cycle",
        )?;
        if let Some(node) = (0..labels.count).find(|node| components.find(*node) != 0) {
            let (node, first) = (labels.label(node), labels.first);
            return Err(Violation::new(format!("doesn't connect node {node} to node {first}")));
        }
        if self.kind == GraphKind::Tree && self.directed && labels.count > 0 {
            let (parents, _) = breadth_first(labels.count, &edges, vec![0]);
            blame(
                edges.iter().position(|&[from, to]| parents[to] != Some(from)),
                "which leads towards the root",
            )?;
        }
        Ok(())
    }

    fn generate(&self, list: &List, scope: &Scope, maker: &mut Maker) -> Option<Value> {
        let mut rows = list.generate_items(scope, maker)?;
        let labels = self.labels(rows.len(), scope)?;
        let (fewest, most) = self.capacity(labels.count);
        let len = rows.len().clamp(fewest, most.max(fewest));
        list.resize(&mut rows, len, scope, maker)?;
        let has_skeleton = self.is_connected()
            || maker.plan.extreme.is_some()
            || !ONLY_RANDOM_EDGES.hit(maker.rng);
        // Any graph may keep the ends that its rows' arrangement has given it.
        if !has_skeleton && self.kind == GraphKind::Any {
            return Some(Value::List(rows));
        }
        let linked = labels.count.min(2 * len);
        let mut edges = Skeleton::pick(maker)
            .tree(if has_skeleton { linked.min(len + 1) } else { 0 }, maker.rng);
        while edges.len() < len {
            let [a, b] = [(); 2].map(|()| maker.rng.usize(..linked.max(1)));
            edges.push(if self.kind == GraphKind::Dag { [a.min(b), a.max(b)] } else { [a, b] });
        }
        let is_orderly = maker.plan.extreme.map_or_else(
            || LABELS_IN_ORDER.hit(maker.rng),
            |extreme| extreme == Extreme::Ascending,
        );
        let mut names: Vec<usize> =
            (0..linked.max(1)).map(|node| node * (labels.count / linked.max(1))).collect();
        if !is_orderly {
            // A path or a star from the first node is the hard one for a search that starts there.
            let kept = usize::from(maker.plan.extreme.is_some() || maker.rng.bool());
            maker.rng.shuffle(&mut names[kept..]);
            maker.rng.shuffle(&mut edges);
        }
        for (row, [a, b]) in rows.iter_mut().zip(edges) {
            let is_turned = !is_orderly && !self.directed && maker.rng.bool();
            labels.write(row, if is_turned { [names[b], names[a]] } else { [names[a], names[b]] });
        }
        Some(Value::List(rows))
    }

    fn repair(
        &self,
        list: &List,
        value: &mut Value,
        scope: &Scope,
        maker: &mut Maker,
    ) -> Option<()> {
        let Value::List(rows) = value else { return None };
        let (least, most) = list.lengths(scope).filter(|(least, most)| *most >= (*least).max(0))?;
        let stated = (rows.len() as i64).clamp(least.max(0), most) as usize;
        let labels =
            self.labels(if maker.is_shrinking { stated.min(rows.len()) } else { stated }, scope)?;
        let (fewest, most) = self.capacity(labels.count);
        list.resize(rows, stated.clamp(fewest, most.max(fewest)), scope, maker)?;
        if rows.len() < fewest {
            return None;
        }
        let mut edges = labels.edges(rows);
        let order = (self.kind == GraphKind::Dag).then(|| TopologicalOrder::of(&edges));
        let leads_back =
            |edge: &&mut Edge| order.as_ref().is_some_and(|order| !order.leads_forward(**edge));
        edges.iter_mut().filter(leads_back).for_each(|edge| edge.reverse());
        let mut slots = self.valid_edges(edges);
        if self.is_connected() {
            self.connect(&mut slots, labels.count, maker);
        }
        if !maker.is_shrinking && slots.contains(&None) {
            self.fill(&mut slots, labels.count, order.as_ref(), maker);
        }
        let mut edges: Vec<Edge> = slots.iter().flatten().copied().collect();
        if self.kind == GraphKind::Tree && self.directed && labels.count > 0 {
            let (parents, _) = breadth_first(labels.count, &edges, vec![0]);
            edges
                .iter_mut()
                .filter(|[from, to]| parents[*to] != Some(*from))
                .for_each(|edge| edge.reverse());
        }
        let mut slots = slots.into_iter();
        rows.retain(|_| slots.next().flatten().is_some());
        let mut edges = edges.into_iter();
        List::each_item(rows, scope, |row, scope| {
            let [a, b] = edges.next()?;
            // The ends may have ranges of their own, as when the lower must come first.
            [[a, b], [b, a]].into_iter().find_map(|edge| {
                labels.write(row, edge);
                list.item.repair(row, scope, maker)?;
                (labels.edges(std::slice::from_ref(row)) == [edge]).then_some(())
            })
        })?;
        let unordered = list.orders.iter().filter(|order| order.check(rows).is_err());
        for order in unordered.collect::<Vec<_>>() {
            order.spread(&list.item, rows, scope, maker)?;
            order.restore(&list.item, rows, scope, maker)?;
        }
        Some(())
    }

    fn has_nodes_along(&self, axis: ShapeId) -> bool {
        self.nodes[1].depends_on(axis)
    }

    /// Takes these nodes out, and renumbers the rest. Where the graph must stay connected, each is merged
    /// into its nearest neighbour.
    fn remove_nodes(&self, rows: &mut Vec<Value>, gone: Range<usize>, scope: &Scope) {
        let Some(Labels { first, .. }) = self.labels(rows.len(), scope) else { return };
        let labels =
            Labels { first, count: if self.is_connected() { rows.len() + 1 } else { usize::MAX } };
        let edges = labels.edges(rows);
        let mut merged_into: Vec<Option<usize>> = Vec::new();
        if self.is_connected() {
            let staying = (0..labels.count).filter(|node| !gone.contains(node)).collect();
            let (parents, order) = breadth_first(labels.count, &edges, staying);
            merged_into = parents;
            order.into_iter().for_each(|node| {
                merged_into[node] = merged_into[node].and_then(|parent| merged_into[parent])
            });
        }
        let renumbered = |node: usize| {
            let node = if gone.contains(&node) { (*merged_into.get(node)?)? } else { node };
            Some(if node < gone.start { node } else { node - gone.len() })
        };
        let mut edges = edges.into_iter();
        rows.retain_mut(|row| {
            let old = edges.next().unwrap_or_default();
            let new = renumbered(old[0]).zip(renumbered(old[1]));
            let new = new.filter(|(a, b)| a != b || old[0] == old[1]);
            new.map(|edge| labels.write(row, edge.into())).is_some()
        });
    }
}
