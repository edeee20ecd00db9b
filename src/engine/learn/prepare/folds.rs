//! Splits texts into folds that keep each group whole and each class in proportion.

use crate::engine::numeric::argmax;
use crate::engine::order::Sort;

/// The texts that are learned from: each one's class, group and fold.
pub struct Folds {
    pub classes: usize,
    pub labels: Vec<usize>,
    pub groups: Vec<usize>,
    pub folds: Vec<usize>,
    pub fold_count: usize,
}

/// A set of folds, a bit for each.
pub type FoldSet = u32;

impl Folds {
    /// `groups` are numbered from 0. There are `fold_count` folds, or one for each group if that is fewer.
    pub fn new(classes: usize, labels: Vec<usize>, groups: Vec<usize>, fold_count: usize, seed: u64) -> Self {
        let mut members = vec![Vec::new(); groups.iter().max().map_or(0, |last| last + 1)];
        groups.iter().enumerate().for_each(|(text, &group)| members[group].push(text));
        members.retain(|texts| !texts.is_empty());
        fastrand::Rng::with_seed(seed).shuffle(&mut members);
        members.sort_falling(|texts| texts.len());
        let mut plan =
            Self { classes, folds: vec![0; labels.len()], labels, groups, fold_count: fold_count.min(members.len()) };
        let sizes = plan.class_sizes(0..plan.labels.len());
        // The share of each class that each fold has so far.
        let mut filled = vec![vec![0.0_f32; classes]; plan.fold_count];
        for texts in members {
            let crowding = |fold: &Vec<f32>| {
                texts.iter().map(|&text| fold[plan.labels[text]]).sum::<f32>() + 1e-5 * fold.iter().sum::<f32>()
            };
            let fold = argmax(filled.iter().map(|fold| -crowding(fold)));
            for text in texts {
                plan.folds[text] = fold;
                filled[fold][plan.labels[text]] += 1.0 / sizes[plan.labels[text]] as f32;
            }
        }
        plan
    }

    pub fn class_sizes(&self, texts: impl IntoIterator<Item = usize>) -> Vec<u32> {
        let mut sizes = vec![0; self.classes];
        texts.into_iter().for_each(|text| sizes[self.labels[text]] += 1);
        sizes
    }

    /// How many independent trials some texts amount to: their groups, and fewer where those differ in size (Kish).
    pub fn independent(&self, texts: &[usize]) -> usize {
        let mut groups: Vec<usize> = texts.iter().map(|&text| self.groups[text]).collect();
        groups.sort_unstable();
        texts.len().pow(2) / groups.chunk_by(|a, b| a == b).map(|group| group.len().pow(2)).sum::<usize>().max(1)
    }

    pub fn is_in(&self, text: usize, folds: FoldSet) -> bool {
        folds >> self.folds[text] & 1 == 1
    }

    pub fn inside(&self, folds: FoldSet) -> Vec<usize> {
        (0..self.labels.len()).filter(|&text| self.is_in(text, folds)).collect()
    }

    pub fn outside(&self, folds: FoldSet) -> Vec<usize> {
        self.inside(!folds)
    }

    /// Each single fold that is not one of `folds`.
    pub fn other_folds(&self, folds: FoldSet) -> impl Iterator<Item = FoldSet> + use<> {
        (0..self.fold_count).map(|fold| 1 << fold).filter(move |fold| fold & folds == 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_stay_whole_and_classes_in_proportion() {
        let labels = (0..48).map(|text| usize::from(text >= 40)).collect();
        let plan = Folds::new(2, labels, (0..48).map(|text| text / 2).collect(), 4, 7);
        assert!(plan.folds.chunks(2).all(|pair| pair[0] == pair[1]));
        assert!(plan.other_folds(0).all(|fold| plan.class_sizes(plan.inside(fold)) == [10, 2]));
    }
}
