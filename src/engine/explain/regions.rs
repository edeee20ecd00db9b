//! Picks and ranks the passages that decide a verdict. Each is the whole match of one pattern.

use std::ops::Range;

use super::votes::{self, Vote};
use super::{Analysis, Attribution, Region, TOP_REGIONS, Verdict};
use crate::engine::features::Builtin;
use crate::engine::model::{Form, Matcher, Summary, stretched};
use crate::engine::numeric::{argmax, mean, quantile};
use crate::engine::order::Sort;
use crate::engine::text::Unit;

/// Steps that each match a level or a theme are marked together, up to this many.
const LONGEST_RUN: usize = 3;
/// Such a step stands out when this share of the text's steps are weaker, or it has half of the top lead.
const STRONG: f32 = 0.75;
const MOST_REGIONS: usize = 40;
/// A pattern with less than this share of the leading one's points has no matches marked.
const FAINT: f32 = 0.125;
/// An arc's phases are where its shape is at least this far from its middle, as a share of the farthest.
const PHASE: f32 = 0.45;
/// A channel that looks back this many steps or fewer has those steps in its match.
const LONGEST_REACH: usize = 3;

pub(super) fn find(analysis: &Analysis, verdict: Verdict) -> Vec<Region> {
    let Verdict { class, rival, .. } = verdict;
    let regions = speaking_for(analysis, class, rival, Vec::new(), MOST_REGIONS);
    let count = if regions.len() >= TOP_REGIONS { regions.len() + TOP_REGIONS } else { 0 };
    speaking_for(analysis, rival, class, regions, count)
}

/// Adds to `regions`, up to `count`, the passages that favour one class over another.
fn speaking_for(
    analysis: &Analysis,
    class: usize,
    against: usize,
    mut regions: Vec<Region>,
    count: usize,
) -> Vec<Region> {
    let first = regions.len();
    if first >= count {
        return regions;
    }
    let strongest = |among: &[usize]| among[argmax(among.iter().map(|&class| analysis.log_odds[class]))];
    let form = |vote: &Vote| analysis.matcher(vote.pattern).form();
    let (stepwise, shaped): (Vec<&Vote>, Vec<&Vote>) = analysis.votes.iter().partition(|vote| form(vote).is_stepwise());
    let says_where = |vote: &&&Vote| !is_of_stanzas(analysis, vote.pattern);
    let stepwise_lead: f32 = stepwise.iter().filter(says_where).map(|vote| vote.lead(class, against).max(0.0)).sum();

    // A figure that the rival has too, as sonnets and ballads both have abab, still tells the verdict from other classes.
    let is_verse_verdict = analysis.model.unit == Unit::Line && first == 0;
    let contest = |vote: &Vote| {
        let beaten = (0..analysis.log_odds.len()).filter(|&other| vote.lead(class, other) > 0.0);
        match beaten.collect::<Vec<_>>() {
            beaten if beaten.contains(&against) => Some(against),
            beaten
                if is_verse_verdict
                    && form(vote) == Form::Figure
                    && 2 * beaten.len() >= analysis.log_odds.len() - 1 =>
            {
                Some(strongest(&beaten))
            }
            _ => None,
        }
    };
    let present = shaped.iter().copied().filter(|vote| vote.amount > 0.0 || form(vote) == Form::Arc);
    let mut present: Vec<_> =
        present.filter_map(|vote| contest(vote).map(|against| (vote, against, vote.lead(class, against)))).collect();
    present.sort_falling(|&(.., lead)| lead);
    let top_lead = present.first().map_or(0.0, |&(.., lead)| lead).max(stepwise_lead);
    // A whole match needs room, which single steps can find around it. A faint one is not to crowd them out, and an
    // arc, which takes up most of a text, is marked only where it leads.
    for (vote, against, lead) in present {
        let is_marked = match form(vote) {
            Form::Arc => lead >= top_lead && regions.is_empty(),
            Form::Figure if is_verse_verdict && regions.is_empty() => true,
            _ => lead >= top_lead * FAINT,
        };
        if is_marked {
            deal(analysis, whole_matches(analysis, vote, class, against).into_iter(), lead, count, &mut regions);
        }
    }
    // An arc makes a step count for more or less by where it stands.
    let arcs = shaped.iter().copied().filter(|vote| form(vote) == Form::Arc);
    let runs = strong_runs(analysis, &stepwise.iter().copied().chain(arcs).collect::<Vec<_>>(), class, against);
    for is_choosy in [true, false] {
        if is_choosy || regions.len() == first {
            let named = runs.iter().filter_map(|run| of_run(analysis, &stepwise, run, is_choosy));
            deal(analysis, named, stepwise_lead.max(1e-3), count, &mut regions);
        }
    }
    regions[first..].sort_falling(|region| region.strength);
    // A reader knows verse by its figures, so the strongest is always among the regions that are shown.
    let figure = regions.iter().position(|region| analysis.matcher(region.shapelet - 1).form() == Form::Figure);
    if let Some(place) = figure.filter(|&place| is_verse_verdict && place >= TOP_REGIONS) {
        regions[TOP_REGIONS - 1..=place].rotate_right(1);
    }
    regions.truncate(count);
    regions
}

/// Adds up to `count` of one pattern's matches that overlap no region. Places are dealt to the patterns in proportion
/// to their points: a second match has half the strength of the first, a third a third. An arc's phases are one match.
fn deal(
    analysis: &Analysis,
    matches: impl Iterator<Item = Region>,
    lead: f32,
    count: usize,
    regions: &mut Vec<Region>,
) {
    let before = regions.len();
    for region in matches {
        let rank = regions.len() - before + 1;
        if rank > count {
            break;
        }
        if !regions.iter().any(|other| overlap(&region, other)) {
            let is_phase = analysis.matcher(region.shapelet - 1).form() == Form::Arc;
            regions.push(Region { strength: if is_phase { lead } else { lead / rank as f32 }, ..region });
        }
    }
}

impl Analysis {
    /// The passages that match one pattern, by its number, whether or not it is on this text's path. The best come
    /// first, and each has the strength of the pattern in the whole text.
    pub fn matches(&self, shapelet: usize) -> Vec<Region> {
        let Some(pattern) = shapelet.checked_sub(1).filter(|&pattern| pattern < self.decision.findings.len()) else {
            return Vec::new();
        };
        let (class, against) = super::rules::contest(&self.model, pattern);
        let parts = votes::parts(&self.model, &self.decision, pattern, self.model.patterns[pattern].usual);
        let weights = (0..self.model.classes.len()).map(|other| f32::from(other == class)).collect();
        let (strength, matcher) = (mean(&parts), self.matcher(pattern));
        let vote = Vote { pattern, weights, parts, amount: 1.0 };
        let found = if matches!(matcher, Matcher::Learned(_, Summary::Mean)) {
            let runs = strong_runs(self, &[&vote], class, against);
            runs.into_iter()
                .map(|run| region(self, reaching(self, pattern, run.steps), pattern, true, class, against))
                .collect()
        } else {
            whole_matches(self, &vote, class, against)
        };
        let mut regions: Vec<Region> = Vec::new();
        for region in found {
            if regions.len() < MOST_REGIONS && !regions.iter().any(|other| overlap(&region, other)) {
                regions.push(Region { strength, ..region });
            }
        }
        regions
    }

    /// Whether some steps show a level or a theme that speaks for one class over another, clearly enough to say so.
    pub(super) fn shows(&self, vote: &Vote, steps: &Range<usize>, class: usize, against: usize) -> bool {
        let is_high = vote.lean(class, against) > 0.0;
        let Matcher::Learned(channel, _) = self.matcher(vote.pattern) else {
            return is_high && vote.parts[steps.clone()].iter().all(|&part| part > 0.0);
        };
        if self.matcher(vote.pattern).form() == Form::Theme {
            let value = mean(&self.decision.courses.column(vote.pattern)[steps.clone()]);
            return if is_high { value > 0.0 } else { value < 0.0 };
        }
        channel
            .curves
            .iter()
            .any(|curve| self.stands_out(curve.channel, steps, curve.rises() == is_high, class, against))
    }

    /// Whether a channel lies beyond what is usual for `against`, on the side of `class`. A model may also count a
    /// channel only to offset a related one, which is no reason that a reader could use.
    pub(super) fn stands_out(
        &self,
        channel: usize,
        steps: &Range<usize>,
        is_high: bool,
        class: usize,
        against: usize,
    ) -> bool {
        let (declared, usual) = (self.model.channel(channel), self.model.usual(channel, against));
        let [value, low, high] =
            [self.mean_of(channel, steps), usual.range[0], usual.range[1]].map(|value| declared.rounded(value));
        let tells_apart = is_high == (self.model.usual(channel, class).mean > usual.mean);
        tells_apart
            && steps.end > self.model.features.reach(channel)
            && if is_high { value > high } else { value < low }
    }

    /// Over those of the steps that can have a value.
    pub(super) fn mean_of(&self, channel: usize, steps: &Range<usize>) -> f32 {
        mean(&self.series.column(channel)[self.model.features.reach(channel).clamp(steps.start, steps.end)..steps.end])
    }
}

/// A stanza's length is true of all its lines, and a form's of all the poem's, so they mark none in particular.
pub(super) fn is_of_stanzas(analysis: &Analysis, pattern: usize) -> bool {
    if analysis.model.unit != Unit::Line {
        return false;
    }
    let (features, channels) = (&analysis.model.features, analysis.matcher(pattern).channels());
    let is_period = |&channel: &usize| features.builtin.get(channel) == Some(&Builtin::Period);
    channels.iter().any(is_period) || matches!(channels[..], [channel] if features.is_of_stanzas(channel))
}

fn overlap(a: &Region, b: &Region) -> bool {
    a.steps.start < b.steps.end && b.steps.start < a.steps.end
}

pub(super) fn region(
    analysis: &Analysis,
    steps: Range<usize>,
    pattern: usize,
    is_high: bool,
    supports: usize,
    against: usize,
) -> Region {
    let (first, last) = (&analysis.steps[steps.start], &analysis.steps[steps.end - 1]);
    Region {
        span: first.start..last.end,
        first_line: first.line,
        last_line: last.last_line,
        own_steps: steps.clone(),
        steps,
        supports,
        against,
        shapelet: pattern + 1,
        is_high,
        strength: 0.0,
        is_clear: false,
        words: Vec::new(),
        attribution: Attribution::default(),
    }
}

/// The matches of a figure or a passage, or the phases of an arc. A pattern that is absent has none.
pub(super) fn whole_matches(analysis: &Analysis, vote: &Vote, class: usize, against: usize) -> Vec<Region> {
    let (finding, is_high) = (&analysis.decision.findings[vote.pattern], vote.amount > 0.0);
    let mut windows = finding.windows.clone();
    match analysis.matcher(vote.pattern) {
        Matcher::Learned(_, Summary::Arc(shape)) if finding.value.is_some_and(|value| (value > 0.0) == is_high) => {
            windows = phases(&stretched(shape, analysis.steps.len()));
        }
        _ if !is_high => windows.clear(),
        // A match within one stanza or paragraph is the one that a reader would point to.
        _ => windows.sort_rising(|steps| analysis.steps[steps.start].block != analysis.steps[steps.end - 1].block),
    }
    windows.into_iter().map(|steps| region(analysis, steps, vote.pattern, is_high, class, against)).collect()
}

/// The runs of heights that are well above 0, or well below.
pub(super) fn phases(heights: &[f32]) -> Vec<Range<usize>> {
    let least = PHASE * heights.iter().fold(0.0_f32, |most, height| most.max(height.abs()));
    let side = |step: usize| i8::from(heights[step] >= least) - i8::from(heights[step] <= -least);
    let steps: Vec<usize> = (0..heights.len()).collect();
    steps
        .chunk_by(|&a, &b| side(a) == side(b))
        .filter(|run| side(run[0]) != 0)
        .map(|run| run[0]..run[0] + run.len())
        .collect()
}

pub(super) struct Run {
    pub steps: Range<usize>,
    pub class: usize,
    pub against: usize,
    pub lead: f32,
}

/// The runs of steps that `votes` most give to one class over another, strongest first.
fn strong_runs(analysis: &Analysis, votes: &[&Vote], class: usize, against: usize) -> Vec<Run> {
    let evidence = votes::evidence(&vec![0.0; analysis.start.len()], votes.iter().copied(), analysis.steps.len());
    let lead = |step: usize| evidence.column(class)[step] - evidence.column(against)[step];
    let mut leads: Vec<f32> = (0..evidence.steps()).map(lead).collect();
    let bar = quantile(&mut leads, STRONG).min(quantile(&mut leads, 1.0) / 2.0);
    let steps: Vec<usize> = (0..evidence.steps()).filter(|&step| lead(step) >= bar && lead(step) > 0.0).collect();
    let runs = steps.chunk_by(|&a, &b| a + 1 == b && analysis.steps[a].block == analysis.steps[b].block);
    let join = |run: &[usize]| Run {
        steps: run[0]..run[0] + run.len(),
        class,
        against,
        lead: run.iter().copied().map(lead).sum(),
    };
    let mut runs: Vec<Run> = runs.flat_map(|run| run.chunks(LONGEST_RUN)).map(join).collect();
    runs.sort_falling(|run| run.lead);
    runs
}

/// A run as a match of the pattern that gives most to it. `is_choosy` asks for one that the steps clearly show.
pub(super) fn of_run(analysis: &Analysis, votes: &[&Vote], run: &Run, is_choosy: bool) -> Option<Region> {
    let Run { ref steps, class, against, .. } = *run;
    let worth = |vote: &Vote| {
        let is_vague = analysis.matcher(vote.pattern).is_leftover() || is_of_stanzas(analysis, vote.pattern);
        vote.lean(class, against) * mean(&vote.parts[steps.clone()]) * if is_vague { 0.01 } else { 1.0 }
    };
    let mut ranked: Vec<(f32, &Vote)> =
        votes.iter().map(|&vote| (worth(vote), vote)).filter(|&(worth, _)| worth > 0.0).collect();
    ranked.sort_falling(|&(worth, _)| worth);
    let is_level = |vote: &Vote| matches!(analysis.matcher(vote.pattern), Matcher::Learned(channel, _) if !channel.curves.is_empty());
    let &(_, vote) = ranked
        .iter()
        .find(|(_, vote)| analysis.shows(vote, steps, class, against) || (!is_choosy && is_level(vote)))?;
    let whole = reaching(analysis, vote.pattern, steps.clone());
    Some(Region {
        own_steps: steps.clone(),
        ..region(analysis, whole, vote.pattern, vote.lean(class, against) > 0.0, class, against)
    })
}

/// With the steps before them that a level looks back to.
fn reaching(analysis: &Analysis, pattern: usize, steps: Range<usize>) -> Range<usize> {
    let reach = match analysis.matcher(pattern).channels()[..] {
        [channel] => analysis.model.features.reach(channel),
        _ => 0,
    };
    steps.start.saturating_sub(if reach <= LONGEST_REACH { reach } else { 0 })..steps.end
}
