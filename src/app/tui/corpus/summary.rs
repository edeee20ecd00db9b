//! How many texts have each verdict, and how verdicts compare with true labels.

use std::collections::{BTreeMap, BTreeSet};

use super::{Class, Row};

#[derive(Default)]
pub struct Summary {
    pub verdicts: BTreeMap<Class, Tally>,
    /// The true labels among the texts that have a verdict.
    pub truths: BTreeSet<Class>,
    pub without_verdict: usize,
    pub unwanted: usize,
    /// Texts that the model was trained on. They are counted by the verdicts that they got when held out.
    pub training: usize,
    pub right: usize,
    pub wrong: usize,
    /// The texts whose verdict the last training changed.
    pub moved: usize,
    /// The texts that the labels file has a row for.
    pub labels_set: usize,
}

/// The texts of one verdict.
#[derive(Default)]
pub struct Tally {
    pub texts: usize,
    pub by_truth: BTreeMap<Class, usize>,
}

impl Summary {
    pub fn of(rows: &[Row]) -> Self {
        let (mut summary, mut pairs) = (Self::default(), BTreeMap::<_, usize>::new());
        for row in rows {
            summary.moved += usize::from(row.has_moved());
            summary.labels_set += usize::from(row.label.is_set);
            let Some(outcome) = &row.outcome else { continue };
            summary.unwanted += usize::from(outcome.is_unwanted);
            summary.training += usize::from(outcome.is_training);
            let truth = row.label.class.as_ref().filter(|_| outcome.judged.is_some());
            match outcome.judged.as_ref().or(outcome.class()) {
                Some(class) => *pairs.entry((class, truth)).or_default() += 1,
                None => summary.without_verdict += 1,
            }
        }
        for ((class, truth), texts) in pairs {
            let tally = summary.verdicts.entry(class.clone()).or_default();
            tally.texts += texts;
            if let Some(truth) = truth {
                tally.by_truth.insert(truth.clone(), texts);
                summary.truths.insert(truth.clone());
                *if truth == class { &mut summary.right } else { &mut summary.wrong } += texts;
            }
        }
        summary
    }
}
