//! Grown trees as plain arrays.

use crate::grow::Node;
use crate::table::Table;

/// One entry a node. A row that passes a node's test goes to `child`, any other to `child + 1`.
#[derive(Debug, Default, PartialEq)]
pub struct Tree {
    /// 0 at a leaf.
    pub child: Vec<u32>,
    pub column: Vec<u16>,
    /// A number passes if it is at most this.
    pub threshold: Vec<f32>,
    /// Where each node's passing categories end. A numeric test has none.
    pub categories_end: Vec<u32>,
    pub categories: Vec<u8>,
}

impl Tree {
    /// The nodes that can be reached, level by level, and their old numbers in that order.
    pub(crate) fn new(table: &Table, nodes: &[Node]) -> (Self, Vec<usize>) {
        let mut tree = Self::default();
        let mut order = vec![0];
        while let Some(&node) = order.get(tree.child.len()) {
            let (mut first, mut column, mut threshold) = (0, 0, 0.0);
            if let Some((split, child)) = nodes[node].branch {
                (first, column) = (order.len(), split.column);
                order.extend([child, child + 1]);
                match &table.columns[column].cuts {
                    Some(cuts) => threshold = cuts[split.passing.iter().count() - 1],
                    None => tree.categories.extend(split.passing.iter()),
                }
            }
            tree.child.push(first as u32);
            tree.column.push(column as u16);
            tree.threshold.push(threshold);
            tree.categories_end.push(tree.categories.len() as u32);
        }
        (tree, order)
    }
}
