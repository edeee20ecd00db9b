//! The passages to mend, where something is wanted of a text.
//!
//! First come the steps that are past the model's bar when each is read by itself. If the text would fail even without
//! those, the fewest further passages without which it would pass follow.

use std::ops::Range;

use super::regions::{Run, is_of_stanzas, of_run, region, whole_matches};
use super::votes::Vote;
use super::{Analysis, Region};
use crate::engine::features::vocabulary::Terms;
use crate::engine::features::{Measured, TextTerms};
use crate::engine::model::{Contest, Courses, Decision, Form, Goal, Weigher};
use crate::engine::numeric::{add_scaled, argmax, mean};
use crate::engine::order::Sort;

/// The model is applied to what is left of the text at most this often.
const MOST_TRIALS: usize = 10;
/// The search follows the points of so many trials. After those it only halves, which cannot be misled.
const GUIDED_TRIALS: usize = 3;
/// It is not worth a trial to spare one finding in this many.
const NOT_WORTH_SPARING: usize = 32;
/// A shorter step, such as a link in a list, leaves a writer nothing to mend, so the others that pull come first.
const MENDABLE_WORDS: u32 = 4;
const LEAST_STRENGTH: f32 = 1e-3;

/// A text that the model can be applied to again.
pub(super) struct Rereading<'a> {
    pub measured: &'a Measured,
    pub terms: &'a [Terms],
    pub weigher: &'a mut Weigher,
}

/// Some steps that could go, and how far they pull the text away.
struct Suspect {
    steps: Range<usize>,
    pull: f32,
    /// Where they are the whole match of a figure or a passage.
    matched: Option<Box<Region>>,
}

/// What the model says of a text without some of its suspects.
struct Trial {
    passes: bool,
    /// How many would have to go, by its points.
    suggested: Option<usize>,
}

pub(super) fn find(analysis: &Analysis, goal: &Goal, text: &mut Rereading) -> Vec<Region> {
    let mut is_marked = vec![false; analysis.steps.len()];
    let mut findings = Vec::new();
    let own = analysis.model.own_points(text.measured, text.terms, &analysis.decision.courses, text.weigher);
    let mut points = Vec::new();
    for (own, step) in own.iter().flat_map(|own| (0..own.steps()).map(move |step| (own, step))) {
        points.clear();
        points.extend(own.row(step));
        if let Some(contest) = goal.is_clearly_missed(&points).then(|| goal.contest(&points)).flatten() {
            is_marked[step] = true;
            findings.extend(of_step(analysis, step, contest, goal.shortfall(&points)));
        } else if let Some((row, Contest { class, against })) = goal.overlong(text.measured.step_words[step]) {
            is_marked[step] = true;
            findings.push(Region {
                strength: LEAST_STRENGTH,
                ..region(analysis, step..step + 1, row, true, class, against)
            });
        }
    }
    findings.iter_mut().for_each(|finding| finding.is_clear = true);
    findings.sort_falling(|finding| finding.strength);
    if !goal.is_met(&analysis.decision) {
        let weakest = findings.last().map_or(f32::MAX, |last| last.strength);
        let further = further(analysis, goal, text, &is_marked);
        findings
            .extend(further.into_iter().map(|finding| Region { strength: finding.strength.min(weakest), ..finding }));
    }
    findings
}

fn further(analysis: &Analysis, goal: &Goal, text: &mut Rereading, is_marked: &[bool]) -> Vec<Region> {
    let mut left = Left::new(analysis, text.measured);
    (0..is_marked.len()).filter(|&step| is_marked[step]).for_each(|step| left.remove(step));
    let is_any_marked = is_marked.contains(&true);
    let whole = if goal.shortfall(&left.points()) > 0.0 { left.points() } else { analysis.log_odds.clone() };
    let Some(contest) = goal.contest(&whole) else { return Vec::new() };
    let excess = goal.excess(&whole);
    let suspects = suspects(analysis, &excess, contest, is_marked, &text.measured.step_words);

    // The steps' evidence gives a first count, which is exact for levels. Words and tests need the model to confirm it.
    let mut expected = 0;
    while expected < suspects.len() && left.can_be_judged() && excess(&left.points()) > 0.0 {
        suspects[expected].steps.clone().for_each(|step| left.remove(step));
        expected += 1;
    }
    let trial = |count: usize| {
        if count == 0 && !is_any_marked {
            return Trial { passes: false, suggested: None };
        }
        let mut is_gone = is_marked.to_vec();
        suspects[..count].iter().for_each(|suspect| is_gone[suspect.steps.clone()].fill(true));
        let kept: Vec<usize> = (0..is_gone.len()).filter(|&step| !is_gone[step]).collect();
        let Some(decision) = text.decide_on(analysis, &kept) else { return Trial { passes: true, suggested: None } };
        let (passes, points) = (goal.is_met(&decision), decision.points.as_ref());
        // A tree's tests may overrule the points.
        let total =
            points.map(|(_, points)| excess(points) * kept.len() as f32).filter(|&total| passes == (total <= 0.0));
        Trial { passes, suggested: total.map(|total| balancing(&suspects, count, total)) }
    };
    let count = fewest(expected, suspects.len(), trial).max(usize::from(!is_any_marked));
    let finding = |suspect: Suspect| match suspect.matched {
        Some(matched) => Some(Region { strength: suspect.pull, ..*matched }),
        None => {
            let own: Vec<f32> = analysis.evidence.row(suspect.steps.start).collect();
            let own_contest = goal.contest(&own).filter(|_| suspect.pull > 0.0);
            of_step(analysis, suspect.steps.start, own_contest.unwrap_or(contest), suspect.pull)
        }
    };
    suspects.into_iter().take(count).filter_map(finding).collect()
}

/// All the unmarked steps, alone or in whole matches, with no overlap. Those that pull hardest come first.
fn suspects(
    analysis: &Analysis,
    excess: impl Fn(&[f32]) -> f32,
    contest: Contest,
    is_marked: &[bool],
    step_words: &[u32],
) -> Vec<Suspect> {
    let Contest { class, against } = contest;
    let mut points = Vec::new();
    let mut pull = |step: usize| {
        points.clear();
        points.extend(analysis.evidence.row(step));
        excess(&points)
    };
    let pulls: Vec<f32> = (0..is_marked.len()).map(&mut pull).collect();
    let is_whole = |vote: &&Vote| matches!(analysis.matcher(vote.pattern).form(), Form::Figure | Form::Passage);
    let pulling = analysis.votes.iter().filter(is_whole).filter(|vote| vote.lead(class, against) > 0.0);
    let matches = pulling.flat_map(|vote| whole_matches(analysis, vote, class, against)).map(|matched| Suspect {
        steps: matched.steps.clone(),
        pull: pulls[matched.steps.clone()].iter().sum(),
        matched: Some(Box::new(matched)),
    });
    let singles = pulls.iter().enumerate().map(|(step, &pull)| Suspect { steps: step..step + 1, pull, matched: None });
    let worth = |suspect: &Suspect| {
        let words: u32 = step_words[suspect.steps.clone()].iter().sum();
        if suspect.pull > 0.0 && words < MENDABLE_WORDS { suspect.pull / 100.0 } else { suspect.pull }
    };
    let mut ranked: Vec<_> = matches.chain(singles).map(|suspect| (worth(&suspect), suspect)).collect();
    ranked.sort_falling(|&(worth, _)| worth);
    let (mut is_taken, mut apart) = (is_marked.to_vec(), Vec::new());
    for (_, suspect) in ranked {
        if !is_taken[suspect.steps.clone()].contains(&true) {
            is_taken[suspect.steps.clone()].fill(true);
            apart.push(suspect);
        }
    }
    apart
}

/// How many suspects must go, where the steps that are left without `count` of them pull by `total` in all.
fn balancing(suspects: &[Suspect], mut count: usize, mut total: f32) -> usize {
    while count > 0 && total + suspects[count - 1].pull <= 0.0 {
        count -= 1;
        total += suspects[count].pull;
    }
    while count < suspects.len() && total > 0.0 {
        total -= suspects[count].pull;
        count += 1;
    }
    count
}

/// The least count up to `most` that passes, searched for outwards from `expected`. That, where none is found.
fn fewest(expected: usize, most: usize, mut trial: impl FnMut(usize) -> Trial) -> usize {
    let (mut failing, mut passing) = (None, None);
    let (mut count, mut stride) = (expected, 1 + expected / 16);
    for tried in 1..=MOST_TRIALS {
        let Trial { passes, suggested } = trial(count);
        *(if passes { &mut passing } else { &mut failing }) = Some(count);
        let untried = failing.map_or(0, |failing| failing + 1)..passing.unwrap_or(most + 1);
        let slack = count / NOT_WORTH_SPARING;
        let is_near = slack > 0 && passes && suggested.is_some_and(|suggested| suggested.abs_diff(count) <= slack);
        let is_hemmed_in = passing.is_some() && untried.len() <= slack;
        if untried.is_empty() || is_near || is_hemmed_in {
            break;
        }
        let next = match (suggested.filter(|_| tried <= GUIDED_TRIALS), failing, passing) {
            (Some(suggested), ..) => suggested + slack / 2,
            (None, Some(failing), Some(passing)) => failing.midpoint(passing),
            (None, ..) => {
                let step = stride;
                stride *= 2;
                if passes { count.saturating_sub(step) } else { count + step }
            }
        };
        count = next.clamp(untried.start, untried.end - 1);
    }
    passing.unwrap_or(expected)
}

/// One step, as a match of the pattern that most puts it there, even if that is one that it lacks.
fn of_step(analysis: &Analysis, step: usize, contest: Contest, strength: f32) -> Option<Region> {
    let Contest { class, against } = contest;
    let run = Run { steps: step..step + 1, class, against, lead: strength };
    let is_stepwise = |vote: &&Vote| analysis.matcher(vote.pattern).form().is_stepwise();
    let stepwise: Vec<&Vote> = analysis.votes.iter().filter(is_stepwise).collect();
    let named = [true, false].into_iter().find_map(|is_choosy| of_run(analysis, &stepwise, &run, is_choosy));
    let (pattern, is_high) = named.map(|named| (named.shapelet - 1, named.is_high)).or_else(|| {
        let worth = |vote: &Vote| {
            let lead = vote.lean(class, against) * mean(&vote.parts[run.steps.clone()]);
            if is_of_stanzas(analysis, vote.pattern) { lead.min(lead / 100.0) } else { lead }
        };
        let vote = analysis.votes.get(argmax(analysis.votes.iter().map(worth)))?;
        Some((vote.pattern, vote.lean(class, against) > 0.0))
    })?;
    Some(Region { strength, ..region(analysis, run.steps, pattern, is_high, class, against) })
}

/// The evidence of the steps that are left.
struct Left<'a> {
    analysis: &'a Analysis,
    step_words: &'a [u32],
    sums: Vec<f32>,
    steps: usize,
    words: u32,
}

impl<'a> Left<'a> {
    fn new(analysis: &'a Analysis, text: &'a Measured) -> Self {
        let steps = analysis.steps.len();
        let sums = analysis.log_odds.iter().map(|mean| mean * steps as f32).collect();
        Self { analysis, step_words: &text.step_words, sums, steps, words: text.stats.words }
    }

    fn remove(&mut self, step: usize) {
        self.sums.iter_mut().zip(self.analysis.evidence.row(step)).for_each(|(sum, own)| *sum -= own);
        self.steps -= 1;
        self.words -= self.step_words[step];
    }

    fn can_be_judged(&self) -> bool {
        self.words >= self.analysis.model.least_words().max(1)
    }

    fn points(&self) -> Vec<f32> {
        let mut points = vec![0.0; self.sums.len()];
        add_scaled(&mut points, 1.0 / self.steps.max(1) as f32, &self.sums);
        points
    }
}

impl Rereading<'_> {
    /// The model's decision on only some steps; nothing where they are too few to judge.
    fn decide_on(&mut self, analysis: &Analysis, kept: &[usize]) -> Option<Decision> {
        let excerpt = self.measured.excerpt(kept);
        if excerpt.stats.words < analysis.model.least_words().max(1) {
            return None;
        }
        let mut terms = Vec::with_capacity(self.terms.len());
        if !self.terms.is_empty() {
            for &step in kept {
                terms.extend_from_slice(&self.terms[self.measured.token_span(step..step + 1)]);
            }
        }
        Some(analysis.model.decide(&excerpt, TextTerms::Kept(&terms), self.weigher, Courses::Dropped))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_finds_the_least_count_near_the_expected_one() {
        for suggested in [None, Some(0), Some(10), Some(30)] {
            let search =
                |expected, most, least| fewest(expected, most, |count| Trial { passes: count >= least, suggested });
            assert!((7..14).all(|least| search(10, 40, least) == least), "{suggested:?}");
            assert_eq!([search(0, 5, 0), search(3, 5, 9)], [0, 3]);
        }
    }

    #[test]
    fn a_long_search_takes_few_trials_and_ends_just_above_the_least_count() {
        for least in [200, 640, 900] {
            let mut trials = 0;
            let found = fewest(600, 2000, |count| {
                trials += 1;
                // The points say a tenth less than is true.
                Trial { passes: count >= least, suggested: Some((9 * least + count) / 10) }
            });
            assert!(trials <= 4 && (least..=least + least / 25).contains(&found), "{found} in {trials}");
        }
    }
}
