//! Where the words that put a region there stand in the text.

use std::ops::Range;

use super::attribution::Tokens;
use super::names::rhyme_scheme;
use super::{Analysis, Region};
use crate::engine::features::vocabulary::UNKNOWN;
use crate::engine::features::word_parts::Occurrence;
use crate::engine::features::{Builtin, Remainder, WordId};
use crate::engine::model::{Matcher, Pattern, Summary, Weighing, stretched};
use crate::engine::numeric::add_scaled;
use crate::engine::order::Sort;
use crate::engine::text::Step;

const MOST_MARKS: usize = 8;
const MOST_STEPS: usize = 64;
/// A word is marked if it gives at least this share of what the weightiest does.
const TELLING: f32 = 0.3;

/// A word that puts a region there.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mark {
    /// UTF-8 byte offsets.
    pub span: Range<usize>,
    /// In lower case, and without any markup inside it.
    pub word: String,
    /// Whether it counts as a hard word, so that listing it among the easy words would help.
    pub is_hard: bool,
}

/// What counts for a region, and for how much.
struct Causes {
    /// Each named channel, with the points for one unit of it.
    channels: Vec<(Builtin, f32)>,
    /// For each pattern, the points for one unit of its words.
    leans: Vec<f32>,
    /// For each pattern whose words count, how they are weighed.
    weighings: Vec<Option<Weighing>>,
    is_rhyme: bool,
}

struct Blamed {
    id: WordId,
    span: Range<usize>,
    is_hard: bool,
    blame: f32,
}

impl Causes {
    fn of(analysis: &Analysis, region: &Region) -> Self {
        let (model, own) = (&*analysis.model, region.shapelet - 1);
        let mut causes = Self {
            channels: Vec::new(),
            leans: vec![0.0; model.patterns.len()],
            weighings: Vec::new(),
            is_rhyme: false,
        };
        match analysis.matcher(own) {
            Matcher::Learned(_, Summary::Mean) => {
                for vote in analysis.votes.iter().filter(|vote| analysis.matcher(vote.pattern).form().is_stepwise()) {
                    causes.leans[vote.pattern] = vote.lean(region.supports, region.against);
                }
            }
            Matcher::Learned(_, Summary::Arc(shape)) => {
                let is_up = (stretched(shape, analysis.steps.len())[region.steps.start] > 0.0) == region.is_high;
                causes.leans[own] = if is_up { 1.0 } else { -1.0 };
            }
            Matcher::Learned(..) => causes.leans[own] = f32::from(region.is_high),
            Matcher::Figure(figure) if region.is_high => {
                causes.is_rhyme = rhyme_scheme(model, figure).is_some();
                let high = figure.tracks.iter().filter(|track| track.bands.iter().all(|band| band.high.is_infinite()));
                causes
                    .channels
                    .extend(high.filter_map(|track| Some((*model.features.builtin.get(track.channel)?, 1.0))));
            }
            _ => {}
        }
        let leaning = model.patterns.iter().zip(&causes.leans).filter(|&(_, &lean)| lean != 0.0);
        for (pattern, lean) in leaning {
            for curve in pattern.matcher.learned().iter().flat_map(|channel| &channel.curves) {
                let slope = lean * curve.slope(model.scale(curve.channel));
                causes.channels.extend(model.features.builtin.get(curve.channel).map(|&channel| (channel, slope)));
            }
        }
        causes.channels.retain(|&(channel, slope)| Occurrence::can_move(channel, slope > 0.0));
        let weighing = |(pattern, &lean): (&Pattern, &f32)| {
            Some(pattern.matcher.learned()?.words.as_ref().filter(|_| lean != 0.0)?.weighing)
        };
        causes.weighings = model.patterns.iter().zip(&causes.leans).map(weighing).collect();
        causes
    }

    /// In the order of the text. An arc's phase may be half of a book, and its words are sought only where it is strongest.
    fn strongest_steps(&self, analysis: &Analysis, region: &Region) -> Vec<usize> {
        let mut steps: Vec<usize> = region.own_steps.clone().collect();
        if steps.len() > MOST_STEPS {
            let mut points = vec![0.0; steps.len()];
            for (course, &lean) in analysis.decision.courses.columns().zip(&self.leans) {
                add_scaled(&mut points, lean, &course[region.own_steps.clone()]);
            }
            let points = |step: &usize| points[step - region.own_steps.start];
            steps.select_nth_unstable_by(MOST_STEPS, |a, b| points(b).total_cmp(&points(a)).then(a.cmp(b)));
            steps.truncate(MOST_STEPS);
            steps.sort_unstable();
        }
        steps
    }
}

impl Tokens<'_> {
    /// `masked` is the prose of `rest`, which leads back to the source.
    pub fn mark(&self, analysis: &mut Analysis, masked: &str, rest: &Remainder) {
        let steps = if rest.is_whole() { &analysis.steps } else { &self.measured.steps };
        let regions = analysis.regions[..self.worded].iter();
        let mut marks: Vec<_> = regions.map(|region| self.marks(analysis, region, masked, steps)).collect();
        marks.iter_mut().flatten().for_each(|mark| mark.span = rest.source_span(mark.span.clone()));
        analysis.regions.iter_mut().zip(marks).for_each(|(region, marks)| region.words = marks);
    }

    /// In the order of the text. `steps` are those of `masked`.
    fn marks(&self, analysis: &Analysis, region: &Region, masked: &str, steps: &[Step]) -> Vec<Mark> {
        let (causes, mut words) = (Causes::of(analysis, region), Vec::new());
        if causes.channels.is_empty() && !causes.is_rhyme && causes.weighings.iter().all(Option::is_none) {
            return Vec::new();
        }
        causes
            .strongest_steps(analysis, region)
            .into_iter()
            .for_each(|step| self.blame(analysis, &causes, step, masked, &steps[step], &mut words));
        let least = TELLING * words.iter().fold(0.0_f32, |most, word| most.max(word.blame));
        words.retain(|word| word.blame >= least);
        words.sort_falling(|word| word.blame);
        words.truncate(if causes.is_rhyme { region.own_steps.len() } else { MOST_MARKS });
        words.sort_rising(|word| word.span.start);
        // In a script without spaces, characters side by side are read as one word.
        let mark = |run: &[Blamed]| Mark {
            span: run[0].span.start..run[run.len() - 1].span.end,
            word: run.iter().map(|word| self.interner.text(word.id)).collect(),
            is_hard: run[0].is_hard,
        };
        words.chunk_by(|a, b| a.span.end == b.span.start).map(mark).collect()
    }

    /// Adds those of a step's words that count for the region at all.
    fn blame(
        &self,
        analysis: &Analysis,
        causes: &Causes,
        step: usize,
        masked: &str,
        place: &Step,
        words: &mut Vec<Blamed>,
    ) {
        let (length, mut last) = (self.measured.step_words[step].max(1) as f32, None);
        let mut of_terms = self.blame_terms(analysis, causes, step).into_iter();
        let mut kept = self.measured.tokens_of(step).iter().copied();
        place.visit_tokens(masked, |written, span| {
            let (of_term, id) = (of_terms.next(), kept.next().or_else(|| self.interner.find(written)));
            let Some(id) = id else { return };
            let Some(word) = Occurrence::new(self.interner, id, written, last.is_none()) else { return };
            let parts = causes
                .channels
                .iter()
                .map(|&(channel, slope)| slope.abs() * word.part_in(channel, slope > 0.0, length));
            let of_channels: f32 = parts.sum();
            let blame = of_channels + of_term.filter(|_| word.is_avoidable()).unwrap_or_default();
            last = Some((id, span.clone()));
            if blame > 0.0 && !causes.is_rhyme {
                words.push(Blamed { id, span, is_hard: word.is_hard() && of_channels > blame / 2.0, blame });
            }
        });
        words.extend(last.filter(|_| causes.is_rhyme).map(|(id, span)| Blamed {
            id,
            span,
            is_hard: false,
            blame: 1.0,
        }));
    }

    /// For each token of a step, its points from the lists of words. A pair's are shared by its two words.
    fn blame_terms(&self, analysis: &Analysis, causes: &Causes, step: usize) -> Vec<f32> {
        let model = &*analysis.model;
        let Some(words) = &model.words else { return Vec::new() };
        let terms = self.terms.of(step..step + 1, self.measured, &words.vocabulary);
        let (index, mut blames, mut size) = (model.word_index(), vec![0.0; terms.len()], 0.0);
        for (at, own) in terms.iter().enumerate() {
            for (earlier, &term) in own.iter().enumerate().filter(|&(_, &term)| term != UNKNOWN) {
                let mut points = 0.0;
                index.visit(term, |pattern, weight| {
                    let value = match causes.weighings[pattern] {
                        Some(Weighing::InText) => weight * f32::from(words.importance[term as usize]),
                        Some(Weighing::InStep) => weight,
                        None => 0.0,
                    };
                    size += value.abs();
                    points += value * causes.leans[pattern];
                });
                blames[at] += points / 2.0;
                blames[at - earlier] += points / 2.0;
            }
        }
        // The channels' values at this step give the unit, which depends on the rest of the text.
        let counted = (0..causes.leans.len()).filter(|&pattern| causes.weighings[pattern].is_some());
        let unit =
            counted.map(|pattern| analysis.decision.courses.column(pattern)[step].abs()).sum::<f32>() / size.max(1e-12);
        blames.iter_mut().for_each(|blame| *blame *= unit);
        blames
    }
}
