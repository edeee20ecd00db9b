//! Picks and ranks the passages that decide a verdict.

use std::ops::Range;

use super::decision::{self, Decision};
use super::{Analysis, Grounds, Region, TOP_REGIONS, Verdict};
use crate::engine::model::Pattern;
use crate::engine::numeric::{argmax, quantile};

/// Matches that run on for more steps than this are shown as several regions.
const LONGEST_MATCH: usize = 8;
/// The same for passages strong in evidence, whose steps each stand alone.
const LONGEST_PASSAGE: usize = 3;
/// A step is strong in evidence when this share of the text's steps are weaker, or it has half of the top lead.
const STRONG: f32 = 0.75;
const MOST_REGIONS: usize = 40;

pub(super) fn find(analysis: &Analysis, verdict: Verdict, decision: &Decision) -> Vec<Region> {
    let Verdict { class, rival, .. } = verdict;
    let (tree, wanted) = (analysis.model.tree(), &analysis.wanted);
    let passed = || decision.path.iter().zip(&decision.matches).filter(|(test, _)| test.passed);
    let mut regions = Vec::new();
    for (test, windows) in passed() {
        let Some(supports) = tree.split(test.shapelet).map(|split| tree.class_supported(split)) else { continue };
        if if wanted.is_empty() { supports == class } else { !wanted.contains(&supports) } {
            let against = wanted.first().copied().unwrap_or(rival);
            regions.extend(matched(analysis, windows, test.shapelet, supports, against));
        }
    }
    let shapelet_for = |class| {
        let asks_for_class =
            |number| tree.split(number).is_some_and(|split| split.pattern == Pattern::Evidence { class });
        passed().map(|(test, _)| test.shapelet).find(|&number| asks_for_class(number))
    };
    if regions.is_empty() {
        let unwanted: Vec<usize> = (0..analysis.evidence.channels()).filter(|class| !wanted.contains(class)).collect();
        regions =
            if wanted.is_empty() { strong(analysis, &[class], &[rival]) } else { strong(analysis, &unwanted, wanted) };
        regions.iter_mut().for_each(|region| region.shapelet = shapelet_for(region.supports));
    }
    let mut regions = ranked(regions, MOST_REGIONS);
    if wanted.is_empty() && regions.len() >= TOP_REGIONS {
        let mut opposing = strong(analysis, &[rival], &[class]);
        opposing.retain(|region| !regions.iter().any(|other| overlap(region, other)));
        regions.extend(ranked(opposing, TOP_REGIONS));
    }
    regions
}

impl Analysis {
    /// The passages that match one shapelet, strongest first, whether or not it is on this text's path.
    pub fn matches(&self, shapelet: usize) -> Vec<Region> {
        let tree = self.model.tree();
        let Some(split) = tree.split(shapelet).filter(|_| self.verdict.is_ok()) else { return Vec::new() };
        let (test, windows) = decision::test(split, shapelet, &self.percentiles, &self.evidence);
        let supports = tree.class_supported(split);
        let regions = match test.against {
            Some(rival) => strong(self, &[supports], &[rival]),
            None => matched(self, &windows, shapelet, supports, usize::from(supports == 0)),
        };
        ranked(regions.into_iter().map(|region| Region { shapelet: Some(shapelet), ..region }).collect(), MOST_REGIONS)
    }
}

fn overlap(a: &Region, b: &Region) -> bool {
    a.steps.start < b.steps.end && b.steps.start < a.steps.end
}

/// The strongest `count` that do not overlap.
fn ranked(mut regions: Vec<Region>, count: usize) -> Vec<Region> {
    regions.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    let mut kept: Vec<Region> = Vec::new();
    for region in regions {
        if kept.len() < count && !kept.iter().any(|other| overlap(&region, other)) {
            kept.push(region);
        }
    }
    kept
}

fn region(analysis: &Analysis, steps: Range<usize>, supports: usize, against: usize, strength: f32) -> Region {
    let (first, last) = (&analysis.steps[steps.start], &analysis.steps[steps.end - 1]);
    let (span, first_line, last_line) = (first.start..last.end, first.line, last.last_line);
    Region {
        steps,
        span,
        first_line,
        last_line,
        supports,
        against,
        shapelet: None,
        strength,
        grounds: Grounds::default(),
    }
}

/// Merges the windows that overlap or touch.
fn matched(
    analysis: &Analysis,
    windows: &[(Range<usize>, f32)],
    shapelet: usize,
    supports: usize,
    against: usize,
) -> Vec<Region> {
    let mut runs: Vec<(Range<usize>, f32)> = Vec::new();
    for (window, distance) in windows {
        match runs.last_mut() {
            Some((run, closeness)) if window.start <= run.end && window.end - run.start <= LONGEST_MATCH => {
                (run.end, *closeness) = (window.end, closeness.max(1.0 / (1.0 + distance)));
            }
            _ => runs.push((window.clone(), 1.0 / (1.0 + distance))),
        }
    }
    let evidence = |class, steps: &Range<usize>| analysis.evidence.column(class)[steps.clone()].iter().sum::<f32>();
    let region = |(steps, closeness): (Range<usize>, f32)| {
        let strength = if analysis.evidence.channels() > 0 {
            evidence(supports, &steps) - evidence(against, &steps)
        } else {
            closeness
        };
        Region { shapelet: Some(shapelet), ..region(analysis, steps, supports, against, strength) }
    };
    runs.into_iter().map(region).collect()
}

/// The runs of steps that most favour one of `classes` over all of `rivals`.
fn strong(analysis: &Analysis, classes: &[usize], rivals: &[usize]) -> Vec<Region> {
    let evidence = &analysis.evidence;
    if evidence.channels() == 0 || classes.is_empty() {
        return Vec::new();
    }
    let best = |among: &[usize], step: usize| among[argmax(among.iter().map(|&class| evidence.column(class)[step]))];
    let contest = |step: usize| {
        let (class, rival) = (best(classes, step), best(rivals, step));
        (step, class, rival, evidence.column(class)[step] - evidence.column(rival)[step])
    };
    let mut contests: Vec<_> = (0..evidence.steps()).map(contest).collect();
    let mut leads: Vec<f32> = contests.iter().map(|&(.., lead)| lead).collect();
    let bar = quantile(&mut leads, STRONG).min(quantile(&mut leads, 1.0) / 2.0);
    contests.retain(|&(.., lead)| lead >= bar && lead > 0.0);
    let block = |step: usize| analysis.steps[step].block;
    let runs = contests.chunk_by(|a, b| a.0 + 1 == b.0 && a.1 == b.1 && block(a.0) == block(b.0));
    let passage = |run: &[(usize, usize, usize, f32)]| {
        let (first, class, rival, _) = run[0];
        region(analysis, first..first + run.len(), class, rival, run.iter().map(|&(.., lead)| lead).sum())
    };
    runs.flat_map(|run| run.chunks(LONGEST_PASSAGE)).map(passage).collect()
}
