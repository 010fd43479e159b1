//! The forms that generated graphs and binary trees take.

use fastrand::Rng;

use super::links::Edge;
use crate::inputs::random::{Extreme, Maker, weighted};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Skeleton {
    Path,
    Star,
    /// A path with a leg on each node. For a binary tree, a zigzag.
    Caterpillar,
    Balanced,
    /// Each node hangs from one of the last few.
    Deep,
    Random,
}

impl Skeleton {
    pub(super) fn pick(maker: &mut Maker) -> Self {
        use Skeleton::*;
        match maker.plan.extreme {
            Some(Extreme::Random) => Random,
            Some(Extreme::Ascending) => Path,
            Some(Extreme::Highest) => Star,
            Some(Extreme::Descending) => Caterpillar,
            Some(Extreme::Lowest) => Deep,
            Some(Extreme::Alternating) => Balanced,
            None => weighted(
                maker.rng,
                &[(2, Path), (1, Star), (2, Caterpillar), (1, Balanced), (3, Deep), (7, Random)],
            ),
        }
    }

    /// A tree, each of whose edges leads from a lower node to a higher one.
    pub(super) fn tree(self, nodes: usize, rng: &mut Rng) -> Vec<Edge> {
        let spine = nodes.div_ceil(2);
        let parent = |node: usize| match self {
            Self::Path => node - 1,
            Self::Star => 0,
            Self::Caterpillar => node.checked_sub(spine).unwrap_or(node - 1),
            Self::Balanced => (node - 1) / 2,
            Self::Deep => rng.usize(node.saturating_sub(3)..node),
            Self::Random => rng.usize(..node),
        };
        (1..nodes).map(parent).zip(1..).map(Edge::from).collect()
    }

    /// For the nodes of a binary tree from left to right: a number that is lower the nearer one is to the root.
    pub(super) fn depths(self, nodes: usize, rng: &mut Rng) -> Vec<usize> {
        let depth = |node: usize| match self {
            Self::Path => node,
            Self::Star => node.abs_diff(nodes / 2),
            Self::Caterpillar => 2 * node.min(nodes - 1 - node) + usize::from(node > nodes / 2),
            Self::Balanced => 64 - (node + 1).trailing_zeros() as usize,
            Self::Deep => nodes - node + rng.usize(..3),
            Self::Random => rng.usize(..2 * nodes),
        };
        (0..nodes).map(depth).collect()
    }
}
