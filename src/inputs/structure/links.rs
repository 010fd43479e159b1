//! Graph algorithms: connected components, breadth-first search and topological order. Nodes are
//! numbered from 0.

/// An edge's two ends.
pub(super) type Edge = [usize; 2];

/// Disjoint sets of nodes (union-find). Each set is named by its lowest node.
pub(super) struct Components(Vec<usize>);

impl Components {
    pub(super) fn new(nodes: usize) -> Self {
        Self((0..nodes).collect())
    }

    pub(super) fn find(&mut self, mut node: usize) -> usize {
        while self.0[node] != node {
            self.0[node] = self.0[self.0[node]];
            node = self.0[node];
        }
        node
    }

    /// Joins the sets of the edge's ends. Returns false if they were one set already.
    pub(super) fn join(&mut self, [a, b]: Edge) -> bool {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b);
        a != b
    }
}

/// Searches breadth first from `starts`, along edges in either direction. Returns each node's
/// parent, and the nodes in the order reached. A start is its own parent, and a node out of reach
/// has none.
pub(super) fn breadth_first(
    nodes: usize,
    edges: &[Edge],
    starts: Vec<usize>,
) -> (Vec<Option<usize>>, Vec<usize>) {
    let mut neighbours = vec![Vec::new(); nodes];
    for &[a, b] in edges {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    let (mut parents, mut order, mut done) = (vec![None; nodes], starts, 0);
    order.iter().for_each(|&start| parents[start] = Some(start));
    while let Some(&node) = order.get(done) {
        for &next in &neighbours[node] {
            if parents[next].is_none() {
                parents[next] = Some(node);
                order.push(next);
            }
        }
        done += 1;
    }
    (parents, order)
}

/// An order of all nodes in which each edge leads forward, but for some edges that lie on cycles.
/// It takes room only for the nodes that have an edge, since there may be a billion others.
pub(super) struct TopologicalOrder {
    linked: Vec<usize>,
    finished: Vec<usize>,
}

impl TopologicalOrder {
    pub(super) fn of(edges: &[Edge]) -> Self {
        let mut linked: Vec<usize> = edges.iter().flatten().copied().collect();
        linked.sort_unstable();
        linked.dedup();
        let place = |node: usize| linked.partition_point(|at| *at < node);
        let mut onward = vec![Vec::new(); linked.len()];
        edges.iter().rev().for_each(|&[from, to]| onward[place(from)].push(place(to)));
        let (mut is_seen, mut finished, mut clock) =
            (vec![false; linked.len()], vec![0; linked.len()], 0);
        for start in 0..linked.len() {
            let mut path =
                Vec::from_iter((!std::mem::replace(&mut is_seen[start], true)).then_some(start));
            while let Some(&node) = path.last() {
                match onward[node].pop() {
                    Some(next) => {
                        path.extend((!std::mem::replace(&mut is_seen[next], true)).then_some(next))
                    }
                    None => {
                        clock += 1;
                        finished[node] = clock;
                        path.pop();
                    }
                }
            }
        }
        Self { linked, finished }
    }

    pub(super) fn leads_forward(&self, [from, to]: Edge) -> bool {
        let key = |node: usize| {
            (self.linked.binary_search(&node).map_or(0, |at| self.finished[at]), node)
        };
        key(from) > key(to)
    }
}
