//! Batches of texts with the same number of tokens.
//!
//! Nothing is padded, so no work is wasted and a text's result does not depend on its companions. rust-bert's
//! classifier needs this to be right at all, since it does not mask padding.

use crate::engine::order::Sort;

/// Indices into `lengths`, longest first. A batch has at most `max_tokens`, unless it is a single text.
pub(super) fn plan(lengths: &[usize], max_tokens: usize) -> Vec<Vec<usize>> {
    let mut order: Vec<usize> = (0..lengths.len()).collect();
    order.sort_falling(|&text| lengths[text]);
    order
        .chunk_by(|&a, &b| lengths[a] == lengths[b])
        .flat_map(|equals| equals.chunks((max_tokens / lengths[equals[0]].max(1)).max(1)))
        .map(<[usize]>::to_vec)
        .collect()
}

/// Each batch's results, back in the order of the texts.
pub(super) fn reassemble<T>(batches: &[Vec<usize>], results: Vec<Vec<T>>) -> Vec<T> {
    let mut placed: Vec<_> = batches.iter().flatten().zip(results.into_iter().flatten()).collect();
    placed.sort_rising(|&(&text, _)| text);
    placed.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_hold_one_length_and_come_back_in_order() {
        let batches = plan(&[3, 9, 3, 0, 3], 6);
        assert_eq!(batches, [vec![1], vec![0, 2], vec![4], vec![3]]);
        assert_eq!(reassemble(&batches, batches.clone()), [0, 1, 2, 3, 4]);
    }
}
