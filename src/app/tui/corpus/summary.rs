//! How many texts have each verdict, and how verdicts compare with true labels.

use std::collections::{BTreeMap, BTreeSet};

use super::{Class, Row};
use crate::engine::model::ScoreError;
use crate::engine::phrases::count;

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
    pub has_scores: bool,
    /// How far off the scores are, where the true ones are known.
    pub score_error: Option<String>,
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
        summary.has_scores = rows.iter().any(|row| row.outcome.as_ref().is_some_and(|outcome| outcome.score.is_some()));
        summary.score_error = score_error(rows);
        summary
    }
}

/// A model scores its own training texts too well, so for those its held-out error stands.
fn score_error(rows: &[Row]) -> Option<String> {
    let (mut pairs, mut held_out, mut spread) = (Vec::new(), None, 1.0);
    for (row, outcome) in rows.iter().filter_map(|row| Some((row, row.outcome.as_ref()?))) {
        let Some((score, grades)) = outcome.score.as_ref().and_then(|score| Some((score, score.model.grades()?)))
        else {
            continue;
        };
        spread = grades.spread;
        if outcome.is_training {
            held_out = score.model.report().held_out.as_ref().and_then(|own| own.score_error);
        } else {
            let truth = grades.true_score(row.label.class.as_ref().map(|class| class.place), score.number);
            pairs.extend(truth.map(|truth| (score.given, truth)));
        }
    }
    match ScoreError::of(&pairs) {
        Some(error) => Some(format!("the scores of {} are {}", count(pairs.len(), "text"), error.text(spread))),
        None => held_out.map(|error| format!("held-out scores were {}", error.text(spread))),
    }
}
