//! A character's choice among its model's nodes: those that it hides, and those that make its line.

use std::{collections::HashMap, sync::Arc};

use super::{
    Draw, Model,
    error::{Result, fault},
    listing,
};

/// Some nodes of one model, with all that is below them.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Branches {
    names: Arc<[String]>,
    /// By node. Empty if there are none.
    covered: Arc<[bool]>,
}

impl Branches {
    /// Each finds one of the nodes, and no other.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    fn has(&self, node: usize) -> bool {
        self.covered.get(node) == Some(&true)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct NodeChoice {
    pub hidden: Branches,
    /// With none, every node makes the line.
    pub outlined: Branches,
}

impl NodeChoice {
    pub(super) fn shows(&self, draw: &Draw) -> bool {
        !self.hidden.has(draw.node)
    }

    pub(super) fn outlines(&self, draw: &Draw) -> bool {
        self.outlined.names.is_empty() || self.outlined.has(draw.node)
    }
}

/// A row in the list of a model's nodes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ModelNode {
    /// Its name in the file, or its number if it has none.
    pub name: String,
    /// What finds it alone: its name, or its number if another node has that name too.
    pub key: String,
    /// How many listed nodes are above it.
    pub depth: usize,
    /// Whether it or a node above it is hidden.
    pub is_hidden: bool,
    /// Whether it or a node above it is among those that alone make the line.
    pub is_outlined: bool,
}

impl Model {
    /// Every node of that name, or else of that name in any letter case, or else the node of that number.
    pub fn find_nodes(&self, wanted: &str) -> Result<Vec<usize>> {
        let (names, lowercase) = (&self.tree.names, wanted.to_lowercase());
        let matching = |matches: &dyn Fn(usize) -> bool| {
            Some((0..names.len()).filter(|&node| matches(node)).collect::<Vec<_>>())
                .filter(|it| !it.is_empty())
        };
        let found = matching(&|node| names[node] == wanted)
            .or_else(|| matching(&|node| names[node].to_lowercase() == lowercase))
            .or_else(|| matching(&|node| wanted.parse() == Ok(node)));
        found.ok_or_else(|| {
            let mut drawn: Vec<_> = self.draws.iter().map(|draw| names[draw.node].as_str()).collect();
            drawn.dedup();
            fault!("the model has no node {wanted:?}; those with meshes are {}", listing(drawn.into_iter()))
        })
    }

    /// The draws of the nodes that a name finds, and of all below them.
    pub fn draws_under(&self, name: &str) -> Result<Vec<usize>> {
        let branches = self.branches(self.find_nodes(name)?);
        Ok(self.draws_where(|draw| branches.has(draw.node)))
    }

    fn node_keys(&self) -> impl Fn(usize) -> String {
        let (names, mut counts) = (&self.tree.names, HashMap::<_, usize>::new());
        names.iter().for_each(|name| *counts.entry(name).or_default() += 1);
        move |node| if counts[&names[node]] == 1 { names[node].clone() } else { node.to_string() }
    }

    pub fn branches(&self, mut tops: Vec<usize>) -> Branches {
        if tops.is_empty() {
            return Branches::default();
        }
        tops.sort_unstable();
        tops.dedup();
        let mut covered = vec![false; self.tree.nodes.len()];
        for &node in &self.tree.order {
            let is_below = self.tree.nodes[node].parent.is_some_and(|parent| covered[parent]);
            covered[node] = is_below || tops.binary_search(&node).is_ok();
        }
        Branches { names: tops.into_iter().map(self.node_keys()).collect(), covered: covered.into() }
    }

    /// Those that have a mesh, or that fork toward several, each before those below it. A skeleton's chains would
    /// bury them.
    pub fn list_nodes(&self, choice: &NodeChoice) -> Vec<ModelNode> {
        let (tree, key) = (&self.tree, self.node_keys());
        // A mesh of its own counts for two ways that lead to one.
        let mut ways = vec![0; tree.nodes.len()];
        self.draws.iter().for_each(|draw| ways[draw.node] = 2);
        for &node in tree.order.iter().rev() {
            // So does a choice, which could not be taken back if it had no row.
            let starts =
                |it: &Branches| it.has(node) && !tree.nodes[node].parent.is_some_and(|parent| it.has(parent));
            if ways[node] > 0 && (starts(&choice.hidden) || starts(&choice.outlined)) {
                ways[node] = 2;
            }
            if let Some(parent) = tree.nodes[node].parent.filter(|_| ways[node] > 0) {
                ways[parent] += 1;
            }
        }
        let mut depths = vec![0; tree.nodes.len()];
        let rows = tree.order.iter().filter_map(|&node| {
            let depth = tree.nodes[node].parent.map_or(0, |it| depths[it] + usize::from(ways[it] > 1));
            depths[node] = depth;
            (ways[node] > 1).then(|| ModelNode {
                name: tree.names[node].clone(),
                key: key(node),
                depth,
                is_hidden: choice.hidden.has(node),
                is_outlined: choice.outlined.has(node),
            })
        });
        rows.collect()
    }
}
