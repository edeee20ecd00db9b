//! Applies models that were learned without a fold to that fold, as `classify` would, and records how they did.

use std::collections::BTreeMap;

use super::calibrate;
use crate::engine::learn::prepare::Prepared;
use crate::engine::learn::prepare::examples::Example;
use crate::engine::learn::prepare::folds::FoldSet;
use crate::engine::model::{Calibration, Courses, HeldOut, Model, ScoreError, Weigher, fingerprint};
use crate::engine::numeric::{mean, wilson_interval};

/// Folds are held out until this many texts, and as many groups as this if all were of one size, have been tested.
const TESTED_TEXTS: usize = 100;
const TESTED_GROUPS: usize = 30;

/// A model of named channels alone is quick to learn, so all of its folds are tested.
pub fn folds_to_test(data: &Prepared, is_quick: bool) -> Vec<FoldSet> {
    let is_enough = |folds: FoldSet| {
        let texts = data.sampled_inside(folds);
        !is_quick && texts.len() >= TESTED_TEXTS && data.plan.independent(&texts) >= TESTED_GROUPS
    };
    data.plan.other_folds(0).take_while(|&fold| data.can_hold_out && !is_enough(fold - 1)).collect()
}

/// How one model did on one fold.
pub struct Trial {
    /// Each text, with its class if it got one.
    verdicts: Vec<(usize, Option<usize>)>,
    /// For the texts and for their openings.
    outcomes: Vec<([f32; Calibration::INPUTS], bool)>,
    /// Each text's score and the true one, where the model gives scores.
    scores: Vec<(f32, f32)>,
    has_scorecard: bool,
}

impl Trial {
    pub fn new(model: &Model, data: &Prepared, fold: FoldSet) -> Self {
        let (mut outcomes, mut weigher) = (Vec::new(), Weigher::default());
        let mut classify = |text: usize, example: &Example| {
            model.domain.check(&example.measured.stats, &model.features).ok()?;
            let decision = model.decide(&example.measured, example.kept_terms(), &mut weigher, Courses::Dropped);
            outcomes.push((decision.grounds, decision.class == data.plan.labels[text]));
            Some((decision.class, decision.score))
        };
        let (mut verdicts, mut scores) = (Vec::new(), Vec::new());
        for text in data.sampled_inside(fold) {
            let (class, score) = classify(text, &data.examples.all[text]).unzip();
            verdicts.push((text, class));
            scores.extend(score.flatten().zip(data.grading.as_ref().map(|grading| grading.targets[text])));
        }
        for (&text, example) in data.excerpts.iter().flat_map(|excerpts| excerpts.texts.iter().zip(&excerpts.examples))
        {
            if data.plan.is_in(text, fold) {
                classify(text, example);
            }
        }
        Self { verdicts, outcomes, scores, has_scorecard: model.scorecard.is_some() }
    }
}

/// Gives the model its confidence and its report. `others` are cross-validated classes for texts that no trial had.
pub fn record(model: &mut Model, data: &Prepared, trials: &[Trial], others: impl Iterator<Item = (usize, usize)>) {
    let (plan, has_scorecard) = (&data.plan, model.scorecard.is_some());
    let alike = trials.iter().filter(|trial| trial.has_scorecard == has_scorecard);
    let outcomes: Vec<_> = alike.flat_map(|trial| &trial.outcomes).copied().collect();
    let prior = if has_scorecard { calibrate::BY_POINTS } else { calibrate::BY_LEAF };
    let all_groups = if data.can_hold_out { plan.groups.iter().max().map_or(0, |last| last + 1) } else { plan.classes };
    model.calibration = calibrate::fit(&outcomes, prior, all_groups);

    let tested: Vec<_> = trials.iter().flat_map(|trial| &trial.verdicts).copied().collect();
    let accuracy_of = |class: Option<usize>| {
        let own = tested.iter().filter(|&&(text, _)| class.is_none_or(|class| class == plan.labels[text]));
        let hits: Vec<f32> = own.map(|&(text, verdict)| f32::from(verdict == Some(plan.labels[text]))).collect();
        (!hits.is_empty()).then(|| mean(&hits))
    };
    let hits: Vec<_> =
        tested.iter().map(|&(text, verdict)| (plan.groups[text], verdict == Some(plan.labels[text]))).collect();
    let groups = independent_trials(hits);
    model.report.held_out = accuracy_of(None).map(|accuracy| HeldOut {
        texts: tested.len(),
        groups: Some(groups),
        accuracy,
        interval: wilson_interval(accuracy, groups),
        recalls: (0..plan.classes).map(|class| accuracy_of(Some(class))).collect(),
        score_error: ScoreError::of(&trials.iter().flat_map(|trial| &trial.scores).copied().collect::<Vec<_>>()),
    });

    // Every training text is listed, so that none is ever taken for a new one.
    let mut verdicts = vec![None; plan.labels.len()];
    let known = others.map(|(text, class)| (text, Some(class))).chain(tested);
    known.filter(|_| data.can_hold_out).for_each(|(text, class)| verdicts[text] = class.map(|class| class as u8));
    let sources = data.examples.all.iter().zip(verdicts).collect::<Vec<_>>();
    let of_source = |chunks: &[(&Example, Option<u8>)]| {
        let votes = |class: &Option<u8>| chunks.iter().filter(|(_, own)| own == class).count();
        (
            fingerprint(&chunks[0].0.piece.document.text),
            chunks.iter().map(|&(_, class)| class).max_by_key(votes).flatten(),
        )
    };
    let by_text: BTreeMap<_, _> =
        sources.chunk_by(|a, b| a.0.piece.source == b.0.piece.source).map(of_source).collect();
    model.report.verdicts = by_text.into_iter().collect();
}

/// How many independent trials some verdicts amount to, each given with its group and whether it was right.
///
/// At most one for each group, and fewer where large groups tend to be right or wrong as a whole. A few groups cannot
/// show that they do not, so they are taken to.
fn independent_trials(mut hits: Vec<(usize, bool)>) -> usize {
    hits.sort_unstable();
    let rate =
        |hits: &[(usize, bool)]| mean(&hits.iter().map(|&(_, is_right)| f32::from(is_right)).collect::<Vec<_>>());
    let (groups, texts, accuracy) =
        (hits.chunk_by(|a, b| a.0 == b.0).collect::<Vec<_>>(), hits.len() as f32, rate(&hits));
    let within: f32 = groups.iter().map(|group| group.len() as f32 * rate(group) * (1.0 - rate(group))).sum();
    let within = within / (texts - groups.len() as f32).max(1.0);
    let plural = groups.iter().filter(|group| group.len() > 1).count().max(1) as f32;
    // The intraclass correlation, at the top of its own margin of error.
    let correlation = (1.0 - within / (accuracy * (1.0 - accuracy)).max(1e-6) + 2.0 / plural.sqrt()).clamp(0.0, 1.0);
    let usual_size = groups.iter().map(|group| group.len().pow(2) as f32).sum::<f32>() / texts.max(1.0);
    groups.len().min((texts / (1.0 + (usual_size - 1.0) * correlation) + 0.01) as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_group_is_at_most_one_trial_and_a_large_one_outweighs_the_rest() {
        assert_eq!(independent_trials((0..60).map(|text| (text / 10, text < 50)).collect()), 6);
        assert_eq!(independent_trials((0..60).map(|text| (text, text < 50)).collect()), 60);
        // One group of 90 that is all right, beside ten single texts.
        assert_eq!(independent_trials((0..100_usize).map(|text| (text.saturating_sub(89), text < 95)).collect()), 1);
    }
}
