//! A model without some of its nodes.

use std::sync::Arc;

use super::{
    Model,
    error::{Result, fault},
    listing,
};

/// For each node of the model that gave it out, whether it is left out.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Hidden(Vec<bool>);

impl Model {
    pub fn nothing_hidden(&self) -> Hidden {
        Hidden(vec![false; self.tree.nodes.len()])
    }

    /// Adds every node of that name, or else of that name in any letter case, or else the node of that number.
    pub fn hide(&self, wanted: &str, hidden: &mut Hidden) -> Result<()> {
        let (names, lowercase) = (&self.tree.names, wanted.to_lowercase());
        let matching = |matches: &dyn Fn(usize) -> bool| {
            Some((0..names.len()).filter(|&node| matches(node)).collect::<Vec<_>>())
                .filter(|it| !it.is_empty())
        };
        let found = matching(&|node| names[node] == wanted)
            .or_else(|| matching(&|node| names[node].to_lowercase() == lowercase))
            .or_else(|| matching(&|node| wanted.parse() == Ok(node)));
        let found = found.ok_or_else(|| {
            let mut drawn: Vec<_> = self.all_draws.iter().map(|draw| names[draw.node].as_str()).collect();
            drawn.dedup();
            fault!("the model has no node {wanted:?}; those with meshes are {}", listing(drawn.into_iter()))
        })?;
        found.into_iter().for_each(|node| hidden.0[node] = true);
        Ok(())
    }

    /// The whole model, less the meshes at and below those nodes. Hidden joints still move what remains.
    pub fn without(&self, Hidden(mut hidden): Hidden) -> Self {
        for &node in &self.tree.order {
            hidden[node] |= self.tree.nodes[node].parent.is_some_and(|parent| hidden[parent]);
        }
        let draws = self.all_draws.iter().filter(|draw| !hidden[draw.node]).copied().collect();
        Self { draws, ..self.clone() }
    }

    /// Whether both come from one loading of a file.
    pub fn is_kin(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.tree, &other.tree)
    }

    pub fn shows_the_same(&self, other: &Self) -> bool {
        self.is_kin(other) && self.draws == other.draws
    }

    pub fn is_whole(&self) -> bool {
        self.draws.len() == self.all_draws.len()
    }
}
