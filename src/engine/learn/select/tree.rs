//! Chooses the size of a plain tree, by how each does on texts that it was not grown on.

use crate::engine::learn::fit::grow::Grown;
use crate::engine::learn::fit::split::Questions;
use crate::engine::learn::prepare::folds::FoldSet;

/// With fewer texts than this, a tie with the scorecard is too easily luck.
const TEXTS_FOR_A_TIE: usize = 100;

pub struct Choice {
    pub tree: Grown,
    pub leaves: usize,
    /// Each text's class under a tree that was grown without its fold.
    pub verdicts: Vec<usize>,
}

/// The tree with the fewest leaves that comes within half a standard error of the best.
pub fn choose(questions: &Questions, held_out: FoldSet, most_leaves: usize) -> Choice {
    let sample = questions.sample;
    let trials: Vec<_> = sample
        .data
        .plan
        .other_folds(held_out)
        .map(|fold| (fold, Grown::new(questions, held_out | fold, most_leaves)))
        .collect();
    let verdicts = |leaves: usize| {
        let verdict = |row: usize| {
            let trial = trials.iter().find(|(fold, _)| *fold == sample.fold(row));
            trial.map_or(0, |(_, tree)| tree.leaf_of(questions, row, leaves).class)
        };
        (0..sample.labels.len()).map(verdict).collect::<Vec<_>>()
    };
    let rows = sample.rows_outside(held_out);
    let errors_at = |leaves| {
        let verdicts = verdicts(leaves);
        rows.iter().filter(|&&row| verdicts[row] != sample.labels[row]).count() as f32
    };
    let errors: Vec<f32> = (2..=most_leaves).map(errors_at).collect();
    let least = errors.iter().copied().fold(f32::INFINITY, f32::min);
    let enough = least + 0.5 * (least * (1.0 - least / rows.len() as f32)).sqrt();
    let leaves = 2 + errors.iter().position(|&errors| errors <= enough).unwrap_or_default();
    Choice { tree: Grown::new(questions, held_out, leaves), leaves, verdicts: verdicts(leaves) }
}

impl Choice {
    /// Whether it gives every class, and is as accurate as a scorecard with these cross-validated verdicts.
    pub fn is_as_good(&self, questions: &Questions, held_out: FoldSet, others: &[usize]) -> bool {
        let (sample, rows) = (questions.sample, questions.sample.rows_outside(held_out));
        let only = |right: &[usize], wrong: &[usize]| {
            rows.iter().filter(|&&row| right[row] == sample.labels[row] && wrong[row] != sample.labels[row]).count()
        };
        let (wins, losses) = (only(&self.verdicts, others), only(others, &self.verdicts));
        // The size was chosen on these same texts, so each further leaf has to win a little more.
        let ties = wins >= losses + 2 * self.leaves.saturating_sub(sample.classes()) && rows.len() >= TEXTS_FOR_A_TIE;
        // A sign test: two standard deviations of a fair coin.
        let clearly_wins = wins as f32 - losses as f32 > 2.0 * ((wins + losses) as f32).sqrt();
        (ties || clearly_wins) && (0..sample.classes()).all(|class| self.tree.gives(class))
    }
}
